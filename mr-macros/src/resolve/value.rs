//! Expressions with the language's own arithmetic.
//!
//! An expression is resolved in one of three ways. An *operand* may be the result of that arithmetic, in one of the
//! runtime's number types. A *place* is only borrowed. A *value* is ordinary Rust, into which an operand is settled.

use super::absent::has_try;
use super::scope::{Key, Scope};
use crate::ir::{Conversion, Kind, Term, TypeOf, View};
use mr_syntax::literal::{Literal, has_float_literal};
use mr_syntax::operator::Arithmetic;
use mr_syntax::print;
use mr_syntax::relation::{Comparison, Relation};
use mr_syntax::target::Access;
use mr_syntax::tokens::{as_call, as_ident, bare, has_word, last_name, unraw};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprUnary, Ident, UnOp};

/// Whether the expression has one of the runtime's number types, as far as its form tells.
pub fn is_computed(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Binary(binary) => Arithmetic::of(&binary.op).is_some(),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && Literal::parse(expr).is_none(),
        Expr::MethodCall(call) => is_computed(&call.receiver),
        _ => false,
    }
}

/// Whether it is computed, or is an array, a tuple, a `Some` or an `Ok` with a computed part.
pub fn holds_computed(expr: &Expr) -> bool {
    match (bare(expr), as_call(expr)) {
        (Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }), _) => {
            elems.iter().any(holds_computed)
        }
        (_, Some((name, inner))) => (name == "Some" || name == "Ok") && inner.into_iter().any(holds_computed),
        _ => is_computed(expr),
    }
}

/// Whether a method of this name usually takes `self` by value.
pub fn consumes(method: &Ident) -> bool {
    const PREFIXES: &str = "into try_into unwrap expect map and or ok err zip filter flatten \
                            is_some_and is_ok_and is_none_or is_err_and";
    let name = method.to_string();
    let mut rests = PREFIXES.split_whitespace().filter_map(|prefix| name.strip_prefix(prefix));
    rests.any(|rest| rest.is_empty() || rest.starts_with('_'))
}

pub fn negated(value: Term) -> Kind {
    Kind::Arithmetic {
        operator: Arithmetic::Mul,
        left: value,
        right: Kind::MinusOne.term(),
        if_integers: None,
    }
}

impl Scope<'_> {
    /// A place or a computed value, which an operator or a comparison only borrows.
    pub fn operand(self, expr: &Expr) -> Term {
        if let Some(literal) = Literal::untyped(expr) {
            return Kind::Literal(literal).at(literal.span);
        }
        let kind = match (bare(expr), as_call(expr)) {
            (Expr::Binary(binary), _) => return self.binary_operand(expr, binary),
            (Expr::Unary(unary), _) if is_computed(expr) => {
                return negated(self.operand(&unary.expr)).at(unary.op.span());
            }
            (Expr::Reference(reference), _) if is_computed(&reference.expr) => {
                return self.operand(&reference.expr);
            }
            (Expr::MethodCall(call), _) if is_computed(expr) => {
                let takes_numbers =
                    ["min", "max", "clamp", "rem_euclid"].iter().any(|name| call.method == name);
                let argument = |it| if takes_numbers { self.owned_operand(it) } else { self.value(it) };
                method(call, self.operand(&call.receiver), call.args.iter().map(argument).collect())
            }
            (Expr::Tuple(tuple), _) if holds_computed(expr) => {
                Kind::Tuple(tuple.elems.iter().map(|part| self.owned_operand(part)).collect())
            }
            (Expr::Array(array), _) if holds_computed(expr) => {
                Kind::ComputedArray(array.elems.iter().map(|item| self.operand(item)).collect())
            }
            (_, Some((name, inner))) if inner.len() == 1 && (name == "Ok" || holds_computed(expr)) => {
                let inner =
                    if holds_computed(inner[0]) { self.operand(inner[0]) } else { self.value(inner[0]) };
                if name == "Ok" { Kind::Ok(inner) } else { Kind::Some(inner) }
            }
            _ => return self.named_number(expr).unwrap_or_else(|| self.place(expr)),
        };
        kind.at(expr.span())
    }

    fn binary_operand(self, expr: &Expr, binary: &ExprBinary) -> Term {
        let ExprBinary { left, op, right, .. } = binary;
        match Arithmetic::of(op) {
            Some(operator) => {
                let (left, right) = (self.operand(left), self.operand(right));
                Kind::Arithmetic { operator, left, right, if_integers: self.ambiguous_division(binary) }
                    .at(op.span())
            }
            // Nothing here would give the literal a type, and an `i32` is too narrow for `1 << 40`.
            None if matches!(op, BinOp::Shl(_)) && Literal::untyped(left).is_some() => {
                Kind::Shift(left.clone(), self.plain(right)).at(expr.span())
            }
            None => self.place(expr),
        }
    }

    /// The error for a division that a reader would expect to truncate, should both operands be integers.
    fn ambiguous_division(self, ExprBinary { left, op, right, .. }: &ExprBinary) -> Option<String> {
        let may_truncate = matches!(op, BinOp::Div(_)) && (self.key == Key::Precondition || self.in_index);
        if !may_truncate || has_float_literal(left) || has_float_literal(right) {
            return None;
        }
        let (left, right) = (print::expression(left), print::expression(right));
        let is_whole = right.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        let exact = if is_whole { format!("{left} / {right}.0") } else { format!("1.0*{left} / {right}") };
        Some(format!(
            "`{left} / {right}` divides integers, which truncates in Rust and not here; write `{{ {left} / {right} }}` to truncate, or `{exact}` to divide exactly"
        ))
    }

    /// An input or an output whose type is known to be a primitive number.
    fn named_number(self, expr: &Expr) -> Option<Term> {
        let name = as_ident(expr).filter(|_| !self.may_shadow && self.key != Key::Setting)?;
        let primitive = match self.binding(name) {
            Some(binding) if matches!(binding.view, View::Value) => binding.primitive,
            None if self.key == Key::Rel && self.is_output(name) => self.subject().callee.returns,
            _ => None,
        };
        Some(Kind::Primitive(Term::variable(name), primitive?).at(name.span()))
    }

    /// An operand that may be moved.
    fn owned_operand(self, expr: &Expr) -> Term {
        if holds_computed(expr) || Literal::untyped(expr).is_some() {
            self.operand(expr)
        } else {
            self.value(expr)
        }
    }

    /// The expression as Rust, without moving or cloning what it names.
    pub fn place(self, expr: &Expr) -> Term {
        let span = expr.span();
        let kind = match bare(expr) {
            Expr::Path(path) => {
                if let Some(name) = as_ident(expr) {
                    self.check_name(name);
                }
                Kind::Verbatim(path.to_token_stream())
            }
            Expr::Field(syn::ExprField { base, member, .. }) => Kind::Field(
                if is_computed(base) { self.operand(base) } else { self.place(base) },
                member.clone(),
            ),
            Expr::Index(index) => Kind::Index(self.place(&index.expr), self.index(&index.index)),
            Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr, .. }) => Kind::Deref(self.place(expr)),
            Expr::Try(tried) if self.owns_try() => return self.tried_place(tried, |inner| self.place(inner)),
            _ if self.is_source_call(expr) => Kind::Place(Ident::new(&self.frame.output, span), Vec::new()),
            _ => Kind::Paren(self.value(expr)),
        };
        kind.at(span)
    }

    /// What stands between the brackets of `xs[..]`.
    pub fn index(self, expr: &Expr) -> Term {
        let inside = Scope { in_index: true, ..self };
        let end = |end: &Option<Box<Expr>>| end.as_deref().map(|end| inside.index(end));
        match bare(expr) {
            Expr::Range(range) => Kind::Range(end(&range.start), range.limits, end(&range.end)).term(),
            _ if is_computed(expr) => Kind::Usize(inside.value(expr)).term(),
            _ => Kind::Paren(inside.value(expr)).term(),
        }
    }

    /// The expression as a Rust value.
    pub fn value(self, expr: &Expr) -> Term {
        let kind = match bare(expr) {
            _ if is_computed(expr) => Kind::Settled(self.operand(expr)),
            _ if self.is_sized_input(expr) => return self.without_moving(expr, self.place(expr)),
            Expr::Path(_)
            | Expr::Field(_)
            | Expr::Index(_)
            | Expr::Unary(ExprUnary { op: UnOp::Deref(_), .. }) => {
                return self.place(expr);
            }
            Expr::Try(_) if self.owns_try() => return self.place(expr),
            Expr::Unary(ExprUnary { op: UnOp::Not(_), expr, .. }) => {
                Kind::Not(Kind::Cloned(self.place(expr)).term())
            }
            Expr::Binary(ExprBinary { op, .. })
                if matches!(op, BinOp::And(_) | BinOp::Or(_)) || Comparison::of(op).is_some() =>
            {
                return self.condition(&Relation::condition(expr));
            }
            Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => {
                Kind::Borrow(self.place(expr))
            }
            Expr::Cast(cast) if is_computed(&cast.expr) => {
                Kind::ComputedCast(self.operand(&cast.expr), cast.ty.clone())
            }
            Expr::Cast(cast) => Kind::Cast(self.value(&cast.expr), cast.ty.clone()),
            Expr::Call(call) => return self.counted_call(call).unwrap_or_else(|| self.function_call(call)),
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Tuple(tuple) => Kind::Tuple(tuple.elems.iter().map(|part| self.value(part)).collect()),
            Expr::Array(array) => Kind::Array(array.elems.iter().map(|item| self.value(item)).collect()),
            Expr::Struct(record) => Kind::Paren(self.struct_literal(record.clone())),
            Expr::If(choice) if !has_word(&choice.cond, "let") => Kind::If {
                condition: self.condition(&Relation::condition(&choice.cond)),
                then: self.plain_block(&choice.then_branch),
                otherwise: choice
                    .else_branch
                    .as_ref()
                    .map(|(_, otherwise)| self.conditional().value(otherwise)),
            },
            _ => return self.plain(expr),
        };
        kind.at(expr.span())
    }

    fn function_call(self, call: &syn::ExprCall) -> Term {
        if self.key == Key::Rel && as_ident(&call.func).is_some_and(|name| name == "unordered") {
            let f = &self.frame.output;
            return self.error(call, format!("`unordered` takes one operand, and is a whole side of `==` or `!=` in the relation that is judged: `eq(unordered({f}))`; for a function of the module, write `self::unordered`"));
        }
        // `from` takes many types, so it cannot say which one a computed value should have.
        let is_generic =
            matches!(&*call.func, Expr::Path(path) if matches!(&*last_name(&path.path), "from" | "try_from"));
        let arguments = call.args.iter().map(|it| if is_generic { self.plain(it) } else { self.value(it) });
        Kind::Function(call.func.clone(), arguments.collect()).at(call.span())
    }

    fn method_call(self, call: &syn::ExprMethodCall) -> Term {
        // An input can be cloned for any method. An output need not be `Clone`, so only for those known to consume it.
        let is_input = as_ident(&call.receiver).is_some_and(|name| self.binding(name).is_some());
        let mut receiver = self.place(&call.receiver);
        if self.is_sized_input(&call.receiver) && (is_input || consumes(&call.method)) {
            receiver = self.without_moving(&call.receiver, receiver);
        }
        let arguments =
            call.args.iter().map(|it| if call.method == "get" { self.index(it) } else { self.value(it) });
        method(call, receiver, arguments.collect()).at(call.span())
    }

    /// The name of the input or output that an expression is, or is a part of.
    pub fn root_of(self, expr: &Expr) -> Option<String> {
        match bare(expr) {
            Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Unary(ExprUnary { op: UnOp::Deref(_), expr, .. }) => self.root_of(expr),
            Expr::Try(tried) if self.owns_try() => self.root_of(&tried.expr),
            _ if self.is_source_call(expr) => Some(self.frame.output.clone()),
            _ => {
                as_ident(expr).filter(|name| self.binding(name).is_some() || self.is_output(name)).map(unraw)
            }
        }
    }

    /// Whether it is a part of an input or output, other than a slice.
    fn is_sized_input(self, expr: &Expr) -> bool {
        self.root_of(expr).is_some()
            && !matches!(bare(expr), Expr::Index(index) if matches!(bare(&index.index), Expr::Range(_)))
    }

    /// Clones `place`, which is `expr` resolved, unless it is a reference or is never read again.
    pub fn without_moving(self, expr: &Expr, place: Term) -> Term {
        let binding = as_ident(expr).and_then(|name| self.binding(name));
        let is_reference = binding.is_some_and(|binding| matches!(binding.view, View::Reference(_)));
        let may_move = self.root_of(expr).is_some_and(|root| self.movable.contains(&root))
            && !self.position.in_closure
            && !matches!(bare(expr), Expr::Index(_) | Expr::Unary(_));
        match bare(expr) {
            Expr::Try(tried) if may_move && as_ident(&tried.expr).is_some() => {
                self.tried(tried, self.place(&tried.expr))
            }
            _ if is_reference || (may_move && !has_try(expr)) => place,
            _ => Kind::Cloned(place).at(expr.span()),
        }
    }

    /// An `Option` of the expression in another type, which is `None` if it does not fit.
    pub fn converted(self, expr: &Expr, to: TypeOf) -> Term {
        let span = expr.span();
        if let Expr::Tuple(tuple) = bare(expr)
            && holds_computed(expr)
        {
            let parts = tuple.elems.iter().enumerate().map(|(at, part)| {
                let to = TypeOf::Part(Box::new(to.clone()), vec![Access::Field(at.into())], span);
                Kind::OrUnwind(self.converted(part, to)).at(span)
            });
            return Kind::Some(Kind::Tuple(parts.collect()).at(span)).at(span);
        }
        let conversion = match self.key {
            _ if is_computed(expr) || Literal::untyped(expr).is_some() => Conversion::Computed,
            Key::Setting | Key::Domain => Conversion::Written,
            _ => Conversion::Derived,
        };
        Kind::Convert(conversion, self.convertible(expr), to).at(span)
    }

    /// What a conversion takes. It takes references too, so outputs and items of a sequence are not cloned.
    pub fn convertible(self, expr: &Expr) -> Term {
        if self.root_of(expr).is_some_and(|root| self.binding_named(&root).is_none())
            || matches!(bare(expr), Expr::Index(_))
        {
            Kind::Borrow(self.place(expr)).term()
        } else if as_call(expr).is_some_and(|(name, _)| name == "Ok") {
            self.operand(expr)
        } else {
            self.owned_operand(expr)
        }
    }
}

fn method(call: &syn::ExprMethodCall, receiver: Term, arguments: Vec<Term>) -> Kind {
    Kind::Method { receiver, name: call.method.clone(), turbofish: call.turbofish.clone(), arguments }
}
