//! Prints expressions.
//!
//! The macro sees only how types are spelt. So where the meaning depends on a type, as for `2*f`, the code calls a
//! method such as `mr_apply`, and method lookup in the runtime picks the way that suits. Operands are bound by `match`,
//! which keeps their temporaries alive where `let` would not.

use super::compare::{exactly, judge, note_output, tried};
use super::primitive::{Number, literal};
use super::step::{group, skip, steps};
use super::{call, dispatch};
use crate::ir::{Conversion, Kind, Local, Position, Term, TypeOf, View};
use mr_syntax::operator::{Action, Arithmetic, Edit, Growth, Operator};
use mr_syntax::target::Access;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

impl ToTokens for Term {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(term(self));
    }
}

fn term(whole: &Term) -> TokenStream {
    macro_rules! here {
        ($($code:tt)*) => { quote_spanned!(whole.span=> $($code)*) };
    }
    let span = whole.span;
    match &*whole.kind {
        Kind::Verbatim(tokens) => tokens.clone(),
        Kind::Template(template, terms) => fill(template.to_token_stream(), terms),
        Kind::Paren(inner) => here!((#inner)),
        Kind::Borrow(inner) => here!(&#inner),
        Kind::Deref(inner) => here!((*#inner)),
        Kind::Not(inner) => here!((!#inner)),
        Kind::And(left, right) => here!((#left && #right)),
        Kind::Or(left, right) => here!((#left || #right)),
        Kind::Field(base, member) => here!(#base.#member),
        Kind::Index(base, index) => here!(#base[#index]),
        Kind::Range(start, limits, end) => here!(#start #limits #end),
        Kind::Cast(value, to) => here!(((#value) as #to)),
        Kind::Function(function, arguments) => here!(#function(#(#arguments),*)),
        Kind::Method { receiver, name, turbofish, arguments } => {
            here!(#receiver.#name #turbofish(#(#arguments),*))
        }
        Kind::Tuple(parts) => here!((#(#parts,)*)),
        Kind::Array(items) => here!([#(#items),*]),
        Kind::Some(inner) => here!(::core::option::Option::Some(#inner)),
        Kind::Cloned(place) => here!(::core::clone::Clone::clone(&#place)),
        Kind::If { condition, then, otherwise: None } => here!((if #condition #then)),
        Kind::If { condition, then, otherwise } => here!((if #condition #then else { #otherwise })),
        Kind::Match(value, arms) => {
            let arms = arms.iter().map(|(pattern, body)| quote!(#pattern => #body));
            here!((match #value { #(#arms,)* }))
        }
        Kind::Block(statements, last) => here!({ #(#statements)* #last }),

        Kind::Place(variable, parts) => [variable.to_token_stream(), path(parts)].into_iter().collect(),
        Kind::Primitive(place, _) => term(place),
        Kind::WithInputs(locals, body) => here!({ #(#locals)* let __mr_value = #body; __mr_value }),
        Kind::Domain(domain) => domain.to_token_stream(),
        Kind::Call(before, made, position) => {
            let (before, noted) = (steps(before, *position), call::note_change(made, *position));
            let made = call::call(made, *position);
            here!(({ #before #noted #made }))
        }
        Kind::State(argument, pointee) => here!(({ let __mr_state: &#pointee = &#argument; __mr_state })),
        Kind::Built(built) => built.to_token_stream(),
        Kind::Collected(value) => collected(value, span),
        Kind::Items(place) => {
            let start = on_value(here!(__mr::items(__mr_value)), span);
            here!((*match &#place { __mr_value => #start.mr_items(__mr_value) }))
        }

        Kind::Try(inner, if_absent) => tried(inner, if_absent, span),
        Kind::Counting { read, named, position, body } => {
            let (group, noted) =
                (group(*position), named.iter().map(|output| note_output(output, *position)));
            here!(({ #group.comparison.outputs = __mr::Outputs::reading(#read); #(#noted)* let __mr_value = #body; __mr_value }))
        }
        Kind::Counted(made, position) => {
            let noted = note_output(quote!(__mr_value), *position);
            here!(({ let __mr_value = #made; #noted __mr_value }))
        }
        Kind::Lets(values, body) => {
            let values = values.iter().map(|(variable, value)| quote!(let #variable = #value;));
            here!(({ #(#values)* let __mr_value = #body; __mr_value }))
        }

        Kind::Literal(number) => literal(number),
        Kind::MinusOne => here!(__mr::Minus),
        Kind::Arithmetic { operator, left, right, if_integers } => match Number::of(whole) {
            Some(number) => number.code,
            None => arithmetic(*operator, left, right, if_integers.as_deref(), span),
        },
        Kind::Shift(number, by) => here!((__mr::same_type_as(#number, 0i128) << #by)),
        Kind::ComputedArray(items) => here!(__mr::array(&[#(&#items),*])),
        Kind::Ok(inner) => here!(::core::result::Result::<_, __mr::ErasedError>::Ok(#inner)),
        Kind::Settled(value) => {
            let argument = dispatch::on(here!(&__mr_value), here!(__mr::argument(&__mr_value)), span);
            here!((match #value { __mr_value => #argument.mr_settle(__mr_value) }))
        }
        Kind::ComputedCast(value, to) => here!(__mr::cast::<#to>(&#value)),
        Kind::Usize(value) => here!(__mr::same_type_as(#value, 0usize)),

        Kind::Convert(conversion, value, to) => match (conversion, to) {
            (Conversion::Computed, TypeOf::Value(old))
                if Number::of(old).and(Number::of(value)).is_some() =>
            {
                here!(__mr::fitted(#value, #old))
            }
            (Conversion::Computed | Conversion::Derived, TypeOf::Value(old)) => {
                let function = converter(*conversion);
                here!((match #value { __mr_value => __mr::#function(&__mr_value, #to).mr_replace(__mr_value, &#old) }))
            }
            _ => convert(*conversion, value, to, span),
        },
        Kind::Edit(how, sequence, position) => edit(*how, sequence, *position, span),
        Kind::Grow { growth, sequence, added, added_span, position } => {
            grow(*growth, sequence, added, *position, [span, *added_span])
        }
        Kind::OrSkip(option, position) => {
            let skip = skip(quote!(Misfit), *position);
            here!(match #option { __mr::Some(__mr_value) => __mr_value, _ => #skip })
        }
        Kind::OrUnwind(option) => here!(__mr::or_skip(#option)),
        Kind::OrRefuse(option, text) => here!(__mr::or_refuse(#option, #text)),

        Kind::Bool(value) => here!(({ let __mr_truth: bool = #value; __mr_truth })),
        Kind::Compare { comparison, left, right, site: None } => exactly(*comparison, left, right, span),
        Kind::Compare { comparison, left, right, site: Some(site) } => {
            judge(*comparison, left, right, site, span)
        }
        Kind::IsEmpty(sequence, wanted) => here!((#sequence.is_empty() == #wanted)),
        Kind::RustEq(left, right, wanted) => here!(((#left == #right) == #wanted)),
        Kind::Vacuous(guard) => {
            let skip = skip(quote!(Vacuous), Position::default());
            here!((if #guard { #skip } else { false }))
        }
    }
}

pub fn collected(value: impl ToTokens, span: Span) -> TokenStream {
    let start = on_value(quote_spanned!(span=> __mr::drainable(&__mr_value)), span);
    quote_spanned!(span=> (match #value { __mr_value => #start.mr_take(__mr_value) }))
}

fn on_value(start: TokenStream, span: Span) -> TokenStream {
    dispatch::on(quote_spanned!(span=> &__mr_value), start, span)
}

/// Puts each term in the place of its hole. A hole may be inside a macro, so this works on tokens.
fn fill(template: TokenStream, terms: &[Term]) -> TokenStream {
    let filled = |token| match token {
        TokenTree::Ident(ident) => match Kind::hole_number(&ident) {
            Some(number) => term(&terms[number]),
            None => ident.into_token_stream(),
        },
        TokenTree::Group(group) => {
            let mut filled = Group::new(group.delimiter(), fill(group.stream(), terms));
            filled.set_span(group.span());
            filled.into_token_stream()
        }
        other => other.into(),
    };
    if terms.is_empty() { template } else { template.into_iter().map(filled).collect() }
}

impl ToTokens for Local {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Local { name, place, view } = self;
        tokens.extend(match view {
            View::Value if Number::of(place).is_some() => quote!(let #name = #place;),
            View::Value => quote!(let #name = ::core::clone::Clone::clone(&#place);),
            View::Reference(Some(pointee)) => quote!(let #name: &#pointee = &#place;),
            View::Reference(None) => quote!(let #name = &#place;),
        });
    }
}

/// `.field[index]`. A `[..]` is left in it only where a type is wanted, and any item has that.
pub fn path(parts: &[Access]) -> TokenStream {
    let part = |access: &Access| match access {
        Access::Each => quote!([0]),
        access => access.to_token_stream(),
    };
    parts.iter().map(part).collect()
}

pub fn operator(arithmetic: Arithmetic) -> TokenStream {
    match arithmetic {
        Arithmetic::Add => quote!(__mr::Add),
        Arithmetic::Sub => quote!(__mr::Sub),
        Arithmetic::Mul => quote!(__mr::Mul),
        Arithmetic::Div => quote!(__mr::Div),
        Arithmetic::Rem => quote!(__mr::Rem),
    }
}

fn arithmetic(
    how: Arithmetic,
    left: &Term,
    right: &Term,
    if_integers: Option<&str>,
    span: Span,
) -> TokenStream {
    let operator = operator(how);
    let [division, operands] = [quote!(division), quote!(operands)]
        .map(|start| on_both_sides(quote_spanned!(span=> __mr::#start(__mr_left, __mr_right)), span));
    // A trait that is not implemented for a division of integers makes the compiler print the message.
    let check = if_integers.map(|message| {
        let message = message.replace('{', "{{").replace('}', "}}");
        quote_spanned! {span=>
            #[diagnostic::on_unimplemented(message = #message, label = "say which division is meant")]
            trait Unambiguous {}
            #[diagnostic::do_not_recommend]
            impl Unambiguous for __mr::Unsurprising {}
            let _: &dyn Unambiguous = &#division.mr_division();
        }
    });
    quote_spanned! {span=>
        (match (&#left, &#right) {
            __mr_sides @ (__mr_left, __mr_right) => {
                #check
                #operands.mr_shape::<#operator>().mr_apply(__mr_left, __mr_right)
            }
        })
    }
}

pub fn on_both_sides(start: TokenStream, span: Span) -> TokenStream {
    dispatch::on(quote_spanned!(span=> __mr_sides), start, span)
}

/// An `Option` of a value in another type.
pub fn convert(conversion: Conversion, value: impl ToTokens, to: &TypeOf, span: Span) -> TokenStream {
    convert_by(converter(conversion), value, to, span)
}

fn converter(conversion: Conversion) -> TokenStream {
    match conversion {
        Conversion::Computed => quote!(computed),
        Conversion::Written => quote!(written),
        Conversion::Derived => quote!(derived),
        Conversion::Domain => quote!(given),
    }
}

fn convert_by(function: TokenStream, value: impl ToTokens, to: impl ToTokens, span: Span) -> TokenStream {
    let start = quote_spanned!(span=> __mr::#function(&__mr_pair.0, __mr_pair.1));
    let start = dispatch::on(quote_spanned!(span=> &__mr_pair), start, span);
    quote_spanned!(span=> (match (#value, #to) { __mr_pair => #start.mr_convert(__mr_pair.0) }))
}

/// The runtime has a function for each operator on sequences, which has the operator's name in lower case.
fn runtime_function(action: Action, span: Span) -> Option<Ident> {
    Operator::doing(action).map(|operator| Ident::new(&operator.name.to_lowercase(), span))
}

/// The last argument of an operator that makes random choices.
fn source_for(action: Action, position: Position, span: Span) -> Option<TokenStream> {
    let group = group(position);
    action.is_random().then(|| quote_spanned!(span=> , &mut #group.source))
}

fn edit(edit: Edit, sequence: &Term, position: Position, span: Span) -> TokenStream {
    let action = Action::Edit(edit);
    let (function, source) = (runtime_function(action, span), source_for(action, position, span));
    quote_spanned!(span=> __mr::#function(&#sequence #source))
}

fn grow(
    growth: Growth,
    sequence: &Term,
    added: &Term,
    position: Position,
    [span, added_span]: [Span; 2],
) -> TokenStream {
    let action = Action::Grow(growth);
    let (function, source) = (runtime_function(action, span), source_for(action, position, span));
    let added = match growth.takes_count() {
        true => quote_spanned!(span=> &#added),
        false => convert_by(quote!(addition), added, quote!(&#sequence), added_span),
    };
    quote_spanned!(span=> __mr::#function(&#sequence, #added #source))
}
