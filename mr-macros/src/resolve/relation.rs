//! Boolean expressions: relations, whose comparisons allow for rounding, and preconditions, whose comparisons are exact.

use super::named_errors::{builds_error, is_error, spells_error};
use super::scope::{Key, Scope, stand_in};
use super::side::unordered;
use crate::ir::{Kind, Site, Term};
use mr_syntax::print;
use mr_syntax::relation::{Branch, Comparison, Form, Guard, Relation, is_shorthand};
use mr_syntax::tokens::{as_call, as_ident, bare, mentions};
use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit::{Visit, visit_expr};
use syn::{Expr, Ident, parse_quote};

/// One comparison.
#[derive(Clone, Copy)]
struct Sides<'e> {
    left: &'e Expr,
    comparison: Comparison,
    right: &'e Expr,
    /// Whether the left side is implied, as by `eq(..)`.
    is_shorthand: bool,
    span: Span,
}

/// `[]`, whose item type nothing would settle.
fn is_empty_array(expr: &Expr) -> bool {
    matches!(bare(expr), Expr::Array(array) if array.elems.is_empty())
}

/// Whether it names the lack of a value, to which no tolerance applies.
fn is_absent(expr: &Expr) -> bool {
    is_empty_array(expr) || as_ident(expr).is_some_and(|name| name == "None")
}

fn negated_if(is_negated: bool, term: Term) -> Term {
    if is_negated { Kind::Not(term).term() } else { term }
}

impl Scope<'_> {
    /// A `when` or a `valid`.
    pub fn precondition(self, expr: &Expr) -> Term {
        self.with_inputs(Key::Precondition, expr, |scope| scope.condition(&Relation::condition(expr)))
    }

    /// A Boolean whose comparisons are exact.
    pub fn condition(self, Relation { expr, form }: &Relation) -> Term {
        match *form {
            Form::And(ref left, ref right) => {
                Kind::And(self.condition(left), self.conditional().condition(right)).term()
            }
            Form::Or(ref left, ref right) => {
                Kind::Or(self.condition(left), self.conditional().condition(right)).term()
            }
            Form::Compare { left, comparison, right, span } => {
                self.exactly(Sides { left, comparison, right, is_shorthand: false, span })
            }
            _ => Kind::Bool(self.value(expr)).at(expr.span()),
        }
    }

    fn exactly(self, Sides { left, comparison, right, span, .. }: Sides) -> Term {
        let wanted = comparison == Comparison::Eq;
        let kind = if !comparison.is_order() && is_empty_array(right) {
            Kind::IsEmpty(self.place(left), wanted)
        } else if !comparison.is_order() && [left, right].into_iter().any(spells_error) {
            // The runtime's comparison never looks inside an error, and here the user asks for one.
            Kind::RustEq(self.place(left), self.place(right), wanted)
        } else {
            Kind::Compare { comparison, left: self.operand(left), right: self.operand(right), site: None }
        };
        kind.at(span)
    }
}

/// Resolves what decides a group, from left to right.
#[derive(Default)]
pub struct Verdict {
    /// See `Test::is_strict`.
    pub is_strict: bool,
    /// Whether a `tol` would apply to any of its comparisons.
    pub allows_tolerance: bool,
    /// How often the rest of the relation reads `f` and `f2`.
    remaining_uses: [usize; 2],
    /// Whether the relation reads the source call alone.
    has_one_call: bool,
    /// Whether one of its alternatives says more of the output than that it is absent.
    reads_present_output: bool,
}

impl Verdict {
    /// A whole `rel`.
    pub fn relation(&mut self, scope: Scope, expr: &Expr) -> Term {
        let Some(relation) = scope.keep(Relation::parse(expr, &scope.frame.output)) else {
            return stand_in();
        };
        self.remaining_uses = output_uses(scope, expr);
        self.has_one_call = !scope.usage(expr).any_follow_up();
        self.reads_present_output = reads_present_output(scope, &relation);
        scope.with_inputs(Key::Rel, expr, |scope| {
            scope.counting_outputs(&relation, |scope| self.alternatives(scope, &relation))
        })
    }

    /// Whether the source's output is the one that an example gives.
    pub fn known_output(&mut self, scope: Scope, known: &Expr) -> Term {
        let (f, span) = (Ident::new(&scope.frame.output, known.span()), known.span());
        let sides = Sides {
            left: &parse_quote!(#f),
            comparison: Comparison::Eq,
            right: known,
            is_shorthand: true,
            span,
        };
        self.comparison(Scope { key: Key::Rel, ..scope }, sides, false)
    }

    /// In `a < 0 || eq(f)`, a group that the first part settles has shown nothing, so it is skipped.
    fn alternatives(&mut self, scope: Scope, relation: &Relation) -> Term {
        match &relation.form {
            Form::Or(left, right) => {
                Kind::Or(self.alternatives(scope, left), self.alternatives(scope, right)).term()
            }
            _ if self.shows_something(scope, relation.expr) => self.truth(scope, relation, false),
            _ => Kind::Vacuous(self.truth(scope, relation, false)).term(),
        }
    }

    /// Whether a group counts as checked if this alternative holds.
    fn shows_something(&self, scope: Scope, alternative: &Expr) -> bool {
        let usage = scope.usage(alternative);
        if !self.has_one_call {
            return usage.any_follow_up();
        }
        usage.source && !(self.reads_present_output && asks_if_absent(scope, alternative))
    }

    /// Negation is pushed down to the comparisons, so that `!(f2 > f)` allows what `le(f)` does.
    fn truth(&mut self, scope: Scope, relation: &Relation, is_negated: bool) -> Term {
        let inner = Scope { may_shadow: true, ..scope };
        let kind = match &relation.form {
            Form::Not(relation) => return self.truth(scope, relation, !is_negated),
            Form::And(left, right) | Form::Or(left, right) => {
                let (left, right) =
                    (self.truth(scope, left, is_negated), self.truth(scope, right, is_negated));
                let is_and = matches!(relation.form, Form::And(..)) != is_negated;
                if is_and { Kind::And(left, right) } else { Kind::Or(left, right) }
            }
            Form::If { guard, then, otherwise } => Kind::If {
                condition: match guard {
                    Guard::Condition(condition) => inner.condition(condition),
                    Guard::Let(test) => inner.plain(test),
                },
                then: self.branch(inner, then, is_negated),
                otherwise: Some(self.truth(inner, otherwise, is_negated)),
            },
            Form::Match { value, arms } => {
                let arms = arms
                    .iter()
                    .map(|(pattern, body)| ((*pattern).clone(), self.truth(inner, body, is_negated)));
                Kind::Match(inner.value(value), arms.collect())
            }
            Form::Block(block) => Kind::Paren(self.branch(inner, block, is_negated)),
            Form::Shorthand { .. } | Form::Compare { .. } | Form::Other => {
                return self.leaf(scope, relation, is_negated);
            }
        };
        kind.term()
    }

    fn branch(&mut self, scope: Scope, branch: &Branch, is_negated: bool) -> Term {
        match branch {
            Branch::Ending { statements, last } => {
                Kind::Block(statements.to_vec(), self.truth(scope, last, is_negated)).term()
            }
            Branch::Other(block) => scope.plain_block(block),
        }
    }

    /// A comparison, or other Rust.
    fn leaf(&mut self, scope: Scope, relation: &Relation, is_negated: bool) -> Term {
        let names = [scope.frame.output.clone(), format!("{}2", scope.frame.output)];
        let mut movable = Vec::new();
        for (at, uses) in output_uses(scope, relation.expr).into_iter().enumerate() {
            self.remaining_uses[at] = self.remaining_uses[at].saturating_sub(uses);
            if uses == 1 && self.remaining_uses[at] == 0 {
                movable.push(names[at].clone());
            }
        }
        let scope = Scope { movable: &movable, ..scope };
        scope.with_early_calls(relation.expr, |scope| match relation.form {
            Form::Shorthand { comparison, expected: right, span } => {
                let f2 = Ident::new(&names[1], span);
                let sides = Sides { left: &parse_quote!(#f2), comparison, right, is_shorthand: true, span };
                self.comparison(scope, sides, is_negated)
            }
            Form::Compare { left, comparison, right, span } => self.comparison(
                scope,
                Sides { left, comparison, right, is_shorthand: false, span },
                is_negated,
            ),
            _ => negated_if(is_negated, scope.condition(relation)),
        })
    }

    fn comparison(&mut self, scope: Scope, sides: Sides, is_negated: bool) -> Term {
        let Sides { left, right, is_shorthand, span, .. } = sides;
        let (of_left, of_right) = (scope.usage(left), scope.usage(right));
        if !(of_left.any_output() || of_right.any_output()) || is_absent(left) || is_absent(right) {
            return negated_if(is_negated, scope.exactly(sides));
        }
        let comparison = if is_negated { sides.comparison.negated() } else { sides.comparison };
        let compares_calls = (of_left.any_follow_up() || of_right.any_follow_up())
            && (of_left.source || of_right.source || of_left.calls.len() + of_right.calls.len() > 1);
        let either = |test: &dyn Fn(&Expr) -> bool| test(left) || test(right);
        let is_with_error = !comparison.is_order() && either(&spells_error);
        self.is_strict |= comparison.is_strict() && (compares_calls || is_shorthand) && !either(&is_error);
        self.allows_tolerance |= !comparison.is_strict();
        let (left_term, right_term) = (scope.side(left, comparison), scope.side(right, comparison));
        let site = Site {
            left: if is_shorthand { String::new() } else { print::expression(left) },
            right: print::expression(right),
            is_negated,
            needs_value: comparison == Comparison::Eq && !either(&|side| scope.joins_outputs(side)),
            is_with_error,
            names_errors: !(comparison.is_order() || is_with_error)
                && either(&|side| builds_error(side) || scope.is_constant(side)),
            any_order: either(&|side| unordered(side).is_some()),
            left_is_output: is_shorthand || is_output(scope, left),
            id: scope.context.number(),
            position: scope.position,
        };
        Kind::Compare { comparison, left: left_term, right: right_term, site: Some(site) }.at(span)
    }
}

/// `f.is_none()` or `f.is_err()`.
fn asks_if_absent(scope: Scope, expr: &Expr) -> bool {
    matches!(bare(expr), Expr::MethodCall(call) if (call.method == "is_none" || call.method == "is_err")
        && as_ident(&call.receiver).is_some_and(|name| scope.is_output(name)))
}

fn reads_present_output(scope: Scope, relation: &Relation) -> bool {
    match &relation.form {
        Form::Or(left, right) => reads_present_output(scope, left) || reads_present_output(scope, right),
        _ => scope.usage(relation.expr).source && !asks_if_absent(scope, relation.expr),
    }
}

/// Whether it is an output, or a part of one, as the function returned it.
fn is_output(scope: Scope, expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Field(field) => is_output(scope, &field.base),
        Expr::Index(index) => is_output(scope, &index.expr),
        Expr::Try(inside) => is_output(scope, &inside.expr),
        Expr::Call(call) => as_ident(&call.func).is_some_and(|name| *name == scope.frame.output),
        other => as_ident(other).is_some_and(|name| scope.is_output(name)),
    }
}

/// Whether a relation passes the output `f`, or a follow-up's, to some other function or method.
pub fn passes_on_outputs(rel: &Expr, f: &str) -> bool {
    struct Finder<'f>(&'f str, bool);
    impl Visit<'_> for Finder<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            let (names, f) = (|| mentions(expr), self.0);
            let is_other = match as_call(expr) {
                Some((name, _)) => name != f && !names().first().is_some_and(is_shorthand),
                None => matches!(expr, Expr::Call(_) | Expr::MethodCall(_)),
            };
            self.1 |=
                is_other && names().iter().any(|it| it.name == f || it.name.strip_suffix('2') == Some(f));
            visit_expr(self, expr);
        }
    }
    let mut finder = Finder(f, false);
    finder.visit_expr(rel);
    finder.1
}

/// How often an expression reads `f` and `f2`.
fn output_uses(scope: Scope, expr: &Expr) -> [usize; 2] {
    let (mentions, f) = (mentions(expr), &scope.frame.output);
    let follow_ups = mentions.iter().filter(|it| it.name.strip_suffix('2') == Some(f) || is_shorthand(it));
    [mentions.iter().filter(|mention| mention.name == *f).count(), follow_ups.count()]
}
