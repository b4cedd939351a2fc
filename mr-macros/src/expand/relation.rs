//! Boolean expressions: relations, whose comparisons allow for rounding, and preconditions, whose comparisons are exact.

use super::scope::{Emitter, Use};
use crate::lists::mapped;
use crate::plan::usage::COMPARISONS;
use crate::spelling;
use crate::tokens::{Mention, as_call, as_ident, bare, has_word, mentions};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Ident, Stmt, UnOp, parse_quote_spanned};

/// In the order of `COMPARISONS`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Op {
    const ALL: [Op; 6] = [Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge];

    fn opposite(self) -> Op {
        [Op::Ne, Op::Eq, Op::Ge, Op::Gt, Op::Le, Op::Lt][self as usize]
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Op {
        [Op::Eq, Op::Ne, Op::Gt, Op::Ge, Op::Lt, Op::Le][self as usize]
    }

    pub fn code(self) -> TokenStream {
        let name = format_ident!("{}", ["Eq", "Ne", "Lt", "Le", "Gt", "Ge"][self as usize]);
        quote!(__mr::Op::#name)
    }

    fn question(self) -> TokenStream {
        if matches!(self, Op::Eq | Op::Ne) { quote!(__mr::Equality) } else { quote!(__mr::Order) }
    }
}

pub fn comparison_of(op: &BinOp) -> Option<Op> {
    match op {
        BinOp::Eq(_) => Some(Op::Eq),
        BinOp::Ne(_) => Some(Op::Ne),
        BinOp::Lt(_) => Some(Op::Lt),
        BinOp::Le(_) => Some(Op::Le),
        BinOp::Gt(_) => Some(Op::Gt),
        BinOp::Ge(_) => Some(Op::Ge),
        _ => None,
    }
}

/// One comparison in a relation.
pub struct Sides<'e> {
    pub op: Op,
    pub left: &'e Expr,
    pub right: &'e Expr,
    /// Whether the left side was written, and not implied by `eq(..)` or its kin.
    pub shows_left: bool,
    pub span: Span,
}

fn is_error(expr: &Expr) -> bool {
    as_call(expr).is_some_and(|(name, _)| name == "Err")
}

/// `[]`, whose item type nothing would settle.
fn is_empty_array(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Array(array) if array.elems.is_empty())
}

fn has_shorthand(expr: &dyn quote::ToTokens) -> bool {
    mentions(expr).iter().any(is_shorthand)
}

fn is_shorthand(mention: &Mention) -> bool {
    mention.arguments.is_some() && COMPARISONS.contains(&mention.name.as_str())
}

impl Emitter<'_> {
    /// A Boolean whose comparisons are exact.
    pub(super) fn condition(&mut self, expr: &Expr) -> TokenStream {
        let span = expr.span();
        match bare(expr) {
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (left, op, right) =
                    (self.condition(&binary.left), &binary.op, self.condition(&binary.right));
                quote!((#left #op #right))
            }
            Expr::Binary(binary) if comparison_of(&binary.op).is_some() => {
                let op = comparison_of(&binary.op).unwrap_or(Op::Eq);
                self.exactly(&Sides {
                    op,
                    left: &binary.left,
                    right: &binary.right,
                    shows_left: true,
                    span: binary.op.span(),
                })
            }
            _ => {
                let value = self.rust(expr);
                quote_spanned!(span=> ({ let __mr_truth: bool = #value; __mr_truth }))
            }
        }
    }

    /// The code of a comparison's sides, and whether both are primitive numbers.
    fn operands(&mut self, left: &Expr, right: &Expr) -> (TokenStream, TokenStream, bool) {
        if let Some(left) = self.primitive(left)
            && let Some(right) = self.primitive(right)
        {
            return (left.code, right.code, true);
        }
        (self.operand(left), self.operand(right), false)
    }

    fn exactly(&mut self, &Sides { op, left, right, span, .. }: &Sides) -> TokenStream {
        if matches!(op, Op::Eq | Op::Ne) && is_empty_array(right) {
            let (left, wanted) = (self.place(left), op == Op::Eq);
            return quote_spanned!(span=> (#left.is_empty() == #wanted));
        }
        // Our own comparison never looks inside an error, and here the user asks for one.
        if matches!(op, Op::Eq | Op::Ne) && (is_error(left) || is_error(right)) {
            let (left, right, wanted) = (self.place(left), self.place(right), op == Op::Eq);
            return quote_spanned!(span=> ((#left == #right) == #wanted));
        }
        let ((left, right, are_primitive), question, op) =
            (self.operands(left, right), op.question(), op.code());
        if are_primitive {
            return quote_spanned!(span=> __mr::test_numbers(#left, #right, #op));
        }
        quote_spanned! {span=>
            (match (&#left, &#right) {
                (__mr_left, __mr_right) => __mr::sides(__mr_left, __mr_right).mr_open::<#question>().mr_plainly(__mr_left, __mr_right, #op),
            })
        }
    }

    pub(super) fn comparison(&mut self, sides: &Sides, negated: bool) -> TokenStream {
        let &Sides { left, right, span, .. } = sides;
        let (of_left, of_right) = (self.usage(left), self.usage(right));
        let is_absent = |side| {
            is_error(side) || is_empty_array(side) || as_ident(side).is_some_and(|name| name == "None")
        };
        if !(of_left.any_output() || of_right.any_output()) || is_absent(left) || is_absent(right) {
            let exact = self.exactly(sides);
            return if negated { quote!((!#exact)) } else { exact };
        }
        let op = if negated { sides.op.opposite() } else { sides.op };
        let sets_calls_apart = (of_left.any_follow_up() || of_right.any_follow_up())
            && (of_left.source || of_right.source || of_left.calls + of_right.calls > 1);
        self.strict |= matches!(op, Op::Ne | Op::Lt | Op::Gt) && (sets_calls_apart || !sides.shows_left);
        let texts = (
            if sides.shows_left { spelling::expression(left) } else { String::new() },
            spelling::expression(right),
        );
        let ((left, right, are_primitive), question, op) =
            (self.operands(left, right), op.question(), op.code());
        let (id, (left_text, right_text), group) = (self.number(), texts, &self.group);
        let site =
            quote!(&__mr::Site { op: #op, left: #left_text, right: #right_text, negated: #negated, id: #id });
        if are_primitive {
            return quote_spanned! {span=>
                ({
                    let __mr_held = __mr::judge_numbers(#left, #right, &mut #group.comparison, #site);
                    __mr_held
                })
            };
        }
        quote_spanned! {span=>
            (match (&#left, &#right) {
                (__mr_left, __mr_right) => {
                    let __mr_held = __mr::sides(__mr_left, __mr_right).mr_open::<#question>().mr_judge(__mr_left, __mr_right, &mut #group.comparison, #site);
                    __mr_held
                }
            })
        }
    }

    /// A whole `rel`.
    pub(super) fn relation(&mut self, expr: &Expr) -> TokenStream {
        self.later_uses = self.output_uses(expr);
        let code = self.scoped(Use::Relation, expr, &mut |emitter| emitter.alternatives(expr));
        self.may_move.clear();
        code
    }

    /// How often `f` and `f2` are used.
    fn output_uses(&self, expr: &Expr) -> [usize; 2] {
        let (mut uses, follow_up) = ([0; 2], format!("{}2", self.output));
        for mention in &mentions(expr) {
            uses[0] += usize::from(mention.name == self.output);
            uses[1] += usize::from(mention.name == follow_up || is_shorthand(mention));
        }
        uses
    }

    /// Starts the next part of a relation. An output's last use may move it, so that it need not be `Clone`.
    fn begin_part(&mut self, part: &Expr) {
        let (uses, names) = (self.output_uses(part), [self.output.clone(), format!("{}2", self.output)]);
        self.may_move.clear();
        for at in 0..2 {
            self.later_uses[at] = self.later_uses[at].saturating_sub(uses[at]);
            if uses[at] == 1 && self.later_uses[at] == 0 {
                self.may_move.push(names[at].clone());
            }
        }
    }

    /// In `a < 0 || eq(f)`, a group that the first part settles has shown nothing, so it is skipped.
    fn alternatives(&mut self, expr: &Expr) -> TokenStream {
        match bare(expr) {
            Expr::Binary(binary) if matches!(binary.op, BinOp::Or(_)) => {
                let (left, right) = (self.alternatives(&binary.left), self.alternatives(&binary.right));
                quote!((#left || #right))
            }
            _ if self.usage(expr).any_follow_up() => self.truth(expr, false),
            _ => {
                let (guard, skip) = (self.truth(expr, false), self.skip(quote!(Vacuous)));
                quote!((if #guard { #skip } else { false }))
            }
        }
    }

    /// Negation is pushed down to the comparisons, so that `!(f2 > f)` allows what `le(f)` does.
    fn truth(&mut self, expr: &Expr, negated: bool) -> TokenStream {
        if let Some((name, operands)) = as_call(expr)
            && let Some(at) = COMPARISONS.iter().position(|known| name == known)
        {
            let follow_up = Ident::new(&format!("{}2", self.output), name.span());
            let [right] = operands[..] else {
                self.errors.at(
                    expr,
                    &format!(
                        "`{name}` takes one operand, which it compares `{follow_up}` with: `{name}({})`",
                        self.output
                    ),
                );
                return quote!(false);
            };
            self.begin_part(expr);
            let left = &parse_quote_spanned!(name.span()=> #follow_up);
            return self.comparison(
                &Sides { op: Op::ALL[at], left, right, shows_left: false, span: name.span() },
                negated,
            );
        }
        match bare(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => self.truth(&unary.expr, !negated),
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (left, right) = (self.truth(&binary.left, negated), self.truth(&binary.right, negated));
                if matches!(binary.op, BinOp::And(_)) != negated {
                    quote!((#left && #right))
                } else {
                    quote!((#left || #right))
                }
            }
            Expr::Binary(binary) if comparison_of(&binary.op).is_some() => {
                let op = comparison_of(&binary.op).unwrap_or(Op::Eq);
                self.begin_part(expr);
                self.comparison(
                    &Sides {
                        op,
                        left: &binary.left,
                        right: &binary.right,
                        shows_left: true,
                        span: binary.op.span(),
                    },
                    negated,
                )
            }
            // Blocks are plain Rust, where `eq(..)` would mean nothing, so one that holds it is a branch of the relation.
            choice @ (Expr::If(syn::ExprIf { else_branch: Some(_), .. })
            | Expr::Block(_)
            | Expr::Match(_))
                if has_shorthand(expr) =>
            {
                let outer = std::mem::replace(&mut self.may_shadow, true);
                let code = self.branches(choice, negated);
                self.may_shadow = outer;
                code
            }
            _ => {
                self.begin_part(expr);
                let plain = self.condition(expr);
                if negated { quote!((!#plain)) } else { plain }
            }
        }
    }

    fn branches(&mut self, choice: &Expr, negated: bool) -> TokenStream {
        match choice {
            Expr::If(syn::ExprIf { cond, then_branch, else_branch: Some((_, otherwise)), .. }) => {
                let condition = if has_word(cond, "let") { self.plain(cond) } else { self.condition(cond) };
                let (then, otherwise) = (self.branch(then_branch, negated), self.truth(otherwise, negated));
                quote!((if #condition { #then } else { #otherwise }))
            }
            Expr::Match(choice) => {
                let value = self.rust(&choice.expr);
                let arms = mapped(&choice.arms, |syn::Arm { pat, body, .. }| {
                    let truth = self.truth(body, negated);
                    quote!(#pat => #truth)
                });
                quote!((match #value { #(#arms,)* }))
            }
            Expr::Block(block) => self.branch(&block.block, negated),
            _ => self.truth(choice, negated),
        }
    }

    fn branch(&mut self, block: &syn::Block, negated: bool) -> TokenStream {
        match block.stmts.split_last() {
            Some((Stmt::Expr(last, None), before)) => {
                let last = self.truth(last, negated);
                quote!(({ #(#before)* #last }))
            }
            _ => self.plain(block),
        }
    }
}
