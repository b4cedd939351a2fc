//! Prints calls of the function under test.

use super::step::{group, phase, skip};
use super::term::collected;
use crate::ir::{Call, Callee, Executor, Parameter, Position, Role};
use crate::signature::{Output, Passing};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;

/// Builds one call's argument from what was drawn for it. Every argument of every call is made here.
fn build_argument(parameter: &Parameter, value: &Ident) -> TokenStream {
    if parameter.storage.primitive.is_some() {
        quote!(#value)
    } else {
        quote!(::core::clone::Clone::clone(&#value))
    }
}

/// An expression that makes a call and gives its output.
pub fn call(call: &Call, position: Position) -> TokenStream {
    let Call { callee, values, arguments, .. } = call;
    let group = group(position);
    // Outside a closure they are declared at the start of the group; see `Test::arguments`.
    let declared = position.in_closure.then(|| quote!(#(let mut #arguments;)*));
    let built =
        callee.parameters.iter().zip(values).map(|(parameter, value)| build_argument(parameter, value));
    let inputs = callee.parameters.iter().map(|parameter| &parameter.input);
    let still_valid = call.valid.as_ref().map(|valid| {
        let skip = skip(quote!(FollowUpInvalid), position);
        quote!(if #group.is_nudged() && !#valid(#(&#arguments),*) { #skip })
    });
    let role = match &call.role {
        Role::Source => quote!(Source),
        Role::FollowUp => quote!(FollowUp),
        Role::Written(text) => quote!(Written(#text)),
    };
    let stop = (!position.in_closure).then(|| quote!(return __mr::Stopped;));
    let (calling, judging) = (phase(quote!(Call), position), phase(quote!(Relation), position));
    let invocation = invocation(call);
    let output = quote_spanned!(callee.output_span=> &__mr_output);
    let watched = callee.parameters.iter().zip(arguments).filter(|(parameter, _)| parameter.is_watched);
    let states = watched.map(|(Parameter { label, .. }, argument)| quote!(#group.state(#label, &#argument);));
    let mutable = call.is_magnified.then(|| quote!(mut));
    let nudge = call.is_magnified.then(
        || quote!(__mr::output(__mr::Type::of(&__mr_output)).mr_nudge(&mut __mr_output, &mut *#group);),
    );
    quote!({
        #declared
        #(#arguments = #built;)*
        if #group.observed {
            #(#inputs.pass(&mut *#group, &mut #arguments);)*
            #still_valid
            if !#group.enter(&__mr::Call::#role) { #stop }
        }
        #calling
        let #mutable __mr_output = #invocation;
        #judging
        if #group.observed {
            #nudge
            #group.leave(#output);
            #(#states)*
        }
        __mr_output
    })
}

/// The arguments that are passed by `&mut`.
fn states(Call { callee, arguments, .. }: &Call) -> Vec<&Ident> {
    let pairs = callee.parameters.iter().zip(arguments);
    pairs.filter(|(parameter, _)| parameter.storage.passing == Passing::Mutable).map(|(_, it)| it).collect()
}

fn invocation(call: &Call) -> TokenStream {
    let Callee { path, parameters, .. } = &*call.callee;
    let arguments =
        parameters.iter().zip(&call.arguments).map(|(Parameter { span, storage, .. }, argument)| {
            let argument = Ident::new(&argument.to_string(), *span);
            match storage.passing {
                Passing::Value => quote!(#argument),
                Passing::Shared => quote_spanned!(*span=> &#argument),
                Passing::Mutable => quote_spanned!(*span=> &mut #argument),
            }
        });
    let started = quote_spanned!(call.callee.name_span=> #path(#(#arguments),*));
    let finished = match &call.callee.executor {
        None => started,
        Some(Executor::BuiltIn) => quote!((__mr::block_on)(#started)),
        Some(Executor::Given(block_on)) => quote!((#block_on)(#started)),
    };
    let states = states(call);
    let state = quote!((#(::core::clone::Clone::clone(&#states)),*));
    match call.callee.output {
        Output::Returned if call.callee.may_be_iterator => collected(finished, call.callee.output_span),
        Output::Returned => finished,
        Output::State => quote!({ #finished; #state }),
        Output::StateInOk => quote!(#finished.map(|()| #state)),
    }
}

/// Tells the group whether a follow-up's values differ from the source's.
pub fn note_change(call: &Call, position: Position) -> TokenStream {
    let changed =
        call.callee.parameters.iter().zip(&call.values).filter(|(parameter, new)| parameter.drawn != **new);
    let same: Vec<TokenStream> = changed
        .map(|(Parameter { drawn: old, storage, .. }, new)| match storage.primitive {
            Some(_) => quote!(__mr::is_same(#old, #new)),
            None => quote!(__mr::sameness(__mr::Type::of(&#old)).mr_same()(&#old, &#new)),
        })
        .collect();
    let (group, same) = (group(position), if same.is_empty() { quote!(true) } else { quote!(#(#same)&&*) });
    quote!(if #group.wants_changes { #group.follow_up(#same); })
}

/// `cargo mr score` asks for the source call alone, and counts the `&mut` arguments as a part of its output. The
/// returned value is dropped first, since it may borrow one of them.
pub fn stop_after_source(call: &Call, output: &Ident) -> Option<TokenStream> {
    let states = states(call);
    (!states.is_empty() && call.callee.output == Output::Returned).then(|| {
        quote! {
            if __mr_group.observed && __mr_group.stops_at_source() {
                { let __mr_dropped = #output; }
                __mr_group.add_to_output(&(#(&#states),*));
                return __mr::Stopped;
            }
        }
    })
}
