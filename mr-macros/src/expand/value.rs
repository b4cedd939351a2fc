//! Expressions with the language's own arithmetic.
//!
//! An *operand* may be the result of that arithmetic, in one of the runtime's number types. Wherever the user's code
//! takes it, it is *settled* into the Rust type that is expected there.

use super::literal::{has_float_literal, literal};
use super::scope::{Emitter, Use, View};
use crate::errors::nearest;
use crate::lists::{each, holds, lacks, mapped};
use crate::spelling;
use crate::tokens::{as_call, as_ident, bare, copy, has_word, last_name, unraw};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{BinOp, Expr, Ident, Token, UnOp};

#[derive(Clone, Copy)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl ToTokens for Operator {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let name = Ident::new(["Add", "Sub", "Mul", "Div", "Rem"][*self as usize], Span::call_site());
        tokens.extend(quote!(__mr::#name));
    }
}

pub fn arithmetic_operator(op: &BinOp) -> Option<Operator> {
    match op {
        BinOp::Add(_) => Some(Operator::Add),
        BinOp::Sub(_) => Some(Operator::Sub),
        BinOp::Mul(_) => Some(Operator::Mul),
        BinOp::Div(_) => Some(Operator::Div),
        BinOp::Rem(_) => Some(Operator::Rem),
        _ => None,
    }
}

/// Whether the expression's value has one of the runtime's number types, as far as its form tells.
pub fn is_computed(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Binary(binary) => arithmetic_operator(&binary.op).is_some(),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && literal(expr, true).is_none(),
        Expr::MethodCall(call) => is_computed(&call.receiver),
        _ => false,
    }
}

pub fn holds_computed(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            elems.iter().any(holds_computed)
        }
        _ => {
            is_computed(expr)
                || as_call(expr).is_some_and(|(name, inner)| {
                    (name == "Some" || name == "Ok") && inner.iter().any(|inner| holds_computed(inner))
                })
        }
    }
}

impl Emitter<'_> {
    pub(super) fn apply(
        &self,
        operator: Operator,
        left: &TokenStream,
        right: &TokenStream,
        span: Span,
    ) -> TokenStream {
        self.apply_checked(operator, left, right, span, None)
    }

    fn apply_checked(
        &self,
        operator: Operator,
        left: &TokenStream,
        right: &TokenStream,
        span: Span,
        check: Option<TokenStream>,
    ) -> TokenStream {
        // `match` keeps the operands' temporaries alive, where `let` would not.
        quote_spanned! {span=>
            (match (&#left, &#right) {
                (__mr_left, __mr_right) => {
                    #check
                    __mr::operands(__mr_left, __mr_right).mr_shape::<#operator>().mr_apply(__mr_left, __mr_right)
                }
            })
        }
    }

    /// Whether a reader would expect Rust's truncation here, should both operands be integers.
    pub(super) fn is_doubtful_division(&self, division: &syn::ExprBinary) -> bool {
        (self.purpose == Use::Precondition || self.in_index)
            && matches!(division.op, BinOp::Div(_))
            && !has_float_literal(&division.left)
            && !has_float_literal(&division.right)
    }

    /// Fails to compile if both operands turn out to be integers.
    fn division_check(&self, division: &syn::ExprBinary) -> Option<TokenStream> {
        if !self.is_doubtful_division(division) {
            return None;
        }
        let (left, right) = (spelling::expression(&division.left), spelling::expression(&division.right));
        let exact = if right.as_bytes().iter().all(|&byte| byte.is_ascii_digit() || byte == b'_') {
            format!("{left} / {right}.0")
        } else {
            format!("1.0*{left} / {right}")
        };
        let message = format!(
            "`{left} / {right}` divides integers, which truncates in Rust and not here; write `{{ {left} / {right} }}` to truncate, or `{exact}` to divide exactly"
        );
        let message = message.replace("{", "{{").replace("}", "}}");
        Some(quote_spanned! {division.op.span()=>
            #[diagnostic::on_unimplemented(message = #message, label = "say which division is meant")]
            trait Unambiguous {}
            #[diagnostic::do_not_recommend]
            impl Unambiguous for __mr::Unsurprising {}
            let _: &dyn Unambiguous = &__mr::division(__mr_left, __mr_right).mr_division();
        })
    }

    /// A place or a value that is only borrowed, by an operator or a comparison.
    pub(super) fn operand(&mut self, expr: &Expr) -> TokenStream {
        if let Some(number) = self.primitive(expr) {
            return number.code;
        }
        match bare(expr) {
            Expr::Binary(binary) if is_computed(expr) => {
                let (left, right) = (self.operand(&binary.left), self.operand(&binary.right));
                self.apply_checked(
                    arithmetic_operator(&binary.op).unwrap_or(Operator::Add),
                    &left,
                    &right,
                    binary.op.span(),
                    self.division_check(binary),
                )
            }
            // Nothing here would give the literal a type, and an `i32` is too narrow for `1 << 40`.
            Expr::Binary(syn::ExprBinary { left, op: BinOp::Shl(_), right, .. })
                if literal(left, false).is_some() =>
            {
                let by = self.plain(right);
                quote_spanned!(expr.span()=> (__mr::same_type_as(#left, 0i128) << #by))
            }
            Expr::Unary(unary) if is_computed(expr) => {
                let inner = self.operand(&unary.expr);
                self.apply(Operator::Mul, &inner, &quote!(__mr::Minus), unary.op.span())
            }
            Expr::MethodCall(call) if is_computed(expr) => {
                let (receiver, method, turbofish) =
                    (self.operand(&call.receiver), &call.method, &call.turbofish);
                let mixes = matches!(method.to_string().as_str(), "min" | "max" | "clamp" | "rem_euclid");
                let arguments = mapped(&call.args, |argument| {
                    if mixes { self.owned_operand(argument) } else { self.rust(argument) }
                });
                quote!(#receiver.#method #turbofish(#(#arguments),*))
            }
            Expr::Reference(reference) if is_computed(&reference.expr) => self.operand(&reference.expr),
            Expr::Tuple(tuple) if holds_computed(expr) => {
                let parts = mapped(&tuple.elems, |part| self.owned_operand(part));
                quote_spanned!(tuple.span()=> (#(#parts,)*))
            }
            Expr::Array(array) if holds_computed(expr) => {
                let items = mapped(&array.elems, |item| self.operand(item));
                quote_spanned!(array.span()=> __mr::array(&[#(&#items),*]))
            }
            _ => match as_call(expr).as_ref().map(|(name, inner)| (name.to_string(), &inner[..])) {
                Some((name, [inner])) if name == "Ok" || (name == "Some" && holds_computed(inner)) => {
                    let inner = if holds_computed(inner) { self.operand(inner) } else { self.rust(inner) };
                    let wrap = if name == "Ok" {
                        quote!(::core::result::Result::<_, __mr::Failed>::Ok)
                    } else {
                        quote!(::core::option::Option::Some)
                    };
                    quote_spanned!(expr.span()=> #wrap(#inner))
                }
                _ => self.place(expr),
            },
        }
    }

    pub(super) fn owned_operand(&mut self, expr: &Expr) -> TokenStream {
        if holds_computed(expr) || literal(expr, false).is_some() {
            self.operand(expr)
        } else {
            self.rust(expr)
        }
    }

    /// The expression as Rust, without moving or copying what it names.
    pub(super) fn place(&mut self, expr: &Expr) -> TokenStream {
        let span = expr.span();
        match bare(expr) {
            Expr::Path(path) => {
                if let Some(name) = as_ident(expr) {
                    self.check_mention(name);
                }
                path.to_token_stream()
            }
            Expr::Field(syn::ExprField { base, member, .. }) => {
                let base = if is_computed(base) { self.operand(base) } else { self.place(base) };
                quote_spanned!(span=> #base.#member)
            }
            Expr::Index(index) => {
                let (base, at) = (self.place(&index.expr), self.index(&index.index));
                quote_spanned!(span=> #base[#at])
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let inner = self.place(&unary.expr);
                quote_spanned!(span=> (*#inner))
            }
            _ if self.is_source_call(expr) => Ident::new(&self.output, span).into_token_stream(),
            _ => {
                let value = self.rust(expr);
                quote_spanned!(span=> (#value))
            }
        }
    }

    pub(super) fn index(&mut self, expr: &Expr) -> TokenStream {
        let outer = std::mem::replace(&mut self.in_index, true);
        let code = match bare(expr) {
            Expr::Range(range) => {
                let mut index =
                    |end: &Option<Box<Expr>>| if let Some(end) = end { self.index(end) } else { quote!() };
                let (start, limits, end) = (index(&range.start), &range.limits, index(&range.end));
                quote!(#start #limits #end)
            }
            _ if is_computed(expr) => {
                let value = self.rust(expr);
                quote!(__mr::same_type_as(#value, 0usize))
            }
            _ => {
                let value = self.rust(expr);
                quote!((#value))
            }
        };
        self.in_index = outer;
        code
    }

    /// The expression as a Rust value.
    pub(super) fn rust(&mut self, expr: &Expr) -> TokenStream {
        let span = expr.span();
        if is_computed(expr) {
            let value = self.operand(expr);
            return quote_spanned!(span=> (match #value { __mr_value => __mr::argument(&__mr_value).mr_settle(__mr_value) }));
        }
        if self.is_place_in_input(expr) {
            let place = self.place(expr);
            return self.without_moving(expr, place);
        }
        match bare(expr) {
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => self.place(expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.place(expr),
            Expr::Unary(syn::ExprUnary { op: op @ UnOp::Not(_), expr: inner, .. }) => {
                let inner = self.place(inner);
                quote!(#op ::core::clone::Clone::clone(&#inner))
            }
            Expr::Binary(binary)
                if matches!(binary.op, BinOp::And(_) | BinOp::Or(_))
                    || super::relation::comparison_of(&binary.op).is_some() =>
            {
                self.condition(expr)
            }
            Expr::Reference(reference) if reference.mutability.is_none() => {
                let inner = self.place(&reference.expr);
                quote_spanned!(span=> &#inner)
            }
            Expr::Cast(syn::ExprCast { expr: inner, ty, .. }) if is_computed(inner) => {
                let inner = self.operand(inner);
                quote_spanned!(span=> __mr::cast::<#ty>(&#inner))
            }
            Expr::Cast(syn::ExprCast { expr: inner, ty, .. }) => {
                let inner = self.rust(inner);
                quote_spanned!(span=> ((#inner) as #ty))
            }
            Expr::Call(call) => self.function_call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Tuple(tuple) => {
                let parts = self.each_as_rust(&tuple.elems);
                quote_spanned!(span=> (#(#parts,)*))
            }
            Expr::Array(array) => {
                let items = self.each_as_rust(&array.elems);
                quote_spanned!(span=> [#(#items),*])
            }
            Expr::Struct(record) => {
                let mut whole = copy(record);
                if let Expr::Struct(record) = &mut whole {
                    each(&mut record.fields, |field| {
                        (field.expr, field.colon_token) =
                            (Expr::Verbatim(self.rust(&field.expr)), Some(Default::default()));
                    });
                    if let Some(rest) = &mut record.rest {
                        **rest = Expr::Verbatim(self.rust(rest));
                    }
                }
                quote_spanned!(span=> (#whole))
            }
            Expr::If(branch) if !has_word(&branch.cond, "let") => {
                let (condition, then) = (self.condition(&branch.cond), self.plain(&branch.then_branch));
                let Some((_, otherwise)) = &branch.else_branch else {
                    return quote_spanned!(span=> (if #condition #then));
                };
                let otherwise = self.rust(otherwise);
                quote_spanned!(span=> (if #condition #then else { #otherwise }))
            }
            _ => self.plain(expr),
        }
    }

    fn each_as_rust(&mut self, exprs: &Punctuated<Expr, Token![,]>) -> Vec<TokenStream> {
        mapped(exprs, |expr| self.rust(expr))
    }

    fn function_call(&mut self, call: &syn::ExprCall) -> TokenStream {
        if let Some(code) = self.own_call(call) {
            return code;
        }
        // `from` takes many types, so it cannot say which one a computed value should have.
        let is_generic = matches!(&*call.func, Expr::Path(path) if matches!(last_name(&path.path).as_str(), "from" | "try_from"));
        let arguments =
            mapped(
                &call.args,
                |argument| if is_generic { self.plain(argument) } else { self.rust(argument) },
            );
        let function = &call.func;
        quote_spanned!(call.span()=> #function(#(#arguments),*))
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> TokenStream {
        let (method, turbofish) = (&call.method, &call.turbofish);
        // An input can be cloned for any method. An output need not be `Clone`, so it is for those known to consume it.
        let is_input = as_ident(&call.receiver).is_some_and(|name| self.binding(name).is_some());
        let place = self.place(&call.receiver);
        let consumed = self.is_place_in_input(&call.receiver) && (is_input || super::plain::consumes(method));
        let receiver = if consumed { self.without_moving(&call.receiver, place) } else { place };
        let arguments =
            mapped(
                &call.args,
                |argument| if method == "get" { self.index(argument) } else { self.rust(argument) },
            );
        quote_spanned!(call.span()=> #receiver.#method #turbofish(#(#arguments),*))
    }

    /// The input or output that an expression is, or is a part of.
    pub(super) fn root_of(&self, expr: &Expr) -> Option<String> {
        match bare(expr) {
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Index(syn::ExprIndex { expr: inner, .. }) => self.root_of(inner),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.root_of(&unary.expr),
            _ if self.is_source_call(expr) => Some(self.output.clone()),
            _ => {
                as_ident(expr).filter(|name| self.binding(name).is_some() || self.is_output(name)).map(unraw)
            }
        }
    }

    fn is_place_in_input(&self, expr: &Expr) -> bool {
        self.root_of(expr).is_some()
            && !matches!(bare(expr), Expr::Index(index) if matches!(bare(&index.index), Expr::Range(_)))
    }

    pub(super) fn without_moving(&self, expr: &Expr, place: TokenStream) -> TokenStream {
        let is_reference = as_ident(expr)
            .and_then(|name| self.binding(name))
            .is_some_and(|binding| matches!(binding.view, View::Reference(_)));
        let is_last_use =
            self.root_of(expr).is_some_and(|root| holds(&self.may_move, &root)) && !self.in_closure;
        if is_reference || (is_last_use && !matches!(bare(expr), Expr::Index(_) | Expr::Unary(_))) {
            place
        } else {
            quote_spanned!(expr.span()=> ::core::clone::Clone::clone(&#place))
        }
    }

    fn check_mention(&mut self, ident: &Ident) {
        let name = unraw(ident);
        if self.binding(ident).is_some() {
            if self.purpose == Use::Setting {
                self.errors.at(ident, &format!("a domain or setting is worked out before `{name}` is drawn, so it cannot use it; to tie inputs together, use `when` or `valid`"));
            }
        } else if self.is_output(ident) {
            if matches!(self.purpose, Use::Setting | Use::Precondition)
                || (self.purpose == Use::Mutation && name != self.output)
            {
                self.errors.at(ident, &format!("the output `{name}` is not known yet here; test it in `rel`, as in `{} < 0 || eq({0})`", self.output));
            }
        } else if let Some(callee) = self
            .callee
            .as_ref()
            .filter(|_| name.len() > 2 && lacks(&name, char::is_uppercase) && !holds(&self.locals, &name))
        {
            // The module may have an item of this name, so only a near miss is taken for one.
            if let Some(near) = nearest(&name, &self.names_in_scope())
                && !has_word(&callee.function.body, &name)
            {
                self.errors.at(ident, &format!("unknown parameter `{name}`; did you mean `{near}`? For an item of the module, write `self::{name}`"));
            }
        }
    }
}
