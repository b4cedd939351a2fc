//! Prints calls of the function under test.

use super::built::{check, place, printable};
use super::step::{group, phase, skip};
use super::term::collected;
use crate::ir::{Argument, Call, Callee, Holding, Parameter, Position, Role};
use crate::signature::types::may_share_state;
use crate::signature::{Output, Passing};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Ident, Type};

/// Builds one call's argument. Every argument of every call is made here.
fn build_argument(parameter: &Parameter, value: &Ident, maker: &Argument) -> TokenStream {
    match maker {
        Argument::Cloned if parameter.storage.primitive.is_some() => quote!(#value),
        // A type of the user's may not be `Clone`, which its `Input` has reported then.
        Argument::Cloned if may_share_state(&parameter.storage.pointee) => {
            let input = &parameter.input;
            quote!(#input.clone_of(&#value))
        }
        Argument::Cloned => quote!(::core::clone::Clone::clone(&#value)),
        Argument::Copied(made) | Argument::State(made, _) | Argument::Fixture(made, _) => quote!(#made),
    }
}

/// Whether the argument is a closure that is written in the call itself.
fn is_inline(parameter: &Parameter) -> bool {
    parameter.holding() == Some(Holding::Nothing)
}

/// The statements that build a call's arguments: those that come before the call is entered, and its fixtures.
fn build_arguments(Call { callee, values, arguments, makers, .. }: &Call) -> [TokenStream; 2] {
    let (mut first, mut fixtures) = (TokenStream::new(), TokenStream::new());
    for (at, parameter) in callee.parameters.iter().enumerate() {
        let (argument, built) = (&arguments[at], build_argument(parameter, &values[at], &makers[at]));
        if is_inline(parameter) {
            first.extend(quote!(#argument = ();));
        } else if parameter.fixture().is_none() {
            first.extend(quote!(#argument = #built;));
        } else if callee.executor.is_some() {
            first.extend(quote!(#argument = ::core::option::Option::None;));
            fixtures.extend(quote!(#argument = __mr::Some(#built);));
        } else {
            fixtures.extend(quote!(#argument = #built;));
        }
    }
    [first, fixtures]
}

/// Shows each argument to the observer.
fn pass_arguments(Call { callee, arguments, makers, .. }: &Call, group: &TokenStream) -> TokenStream {
    let pass = |((Parameter { input, .. }, argument), maker): ((&Parameter, &Ident), &Argument)| match maker {
        Argument::Cloned | Argument::Copied(_) => quote!(#input.pass(&mut *#group, &mut #argument);),
        Argument::State(_, name) => {
            let printable = printable(&quote!(#argument));
            quote!(#group.pass_built(#printable, #name);)
        }
        Argument::Fixture(_, text) => quote!(#group.pass_built(::core::option::Option::None, #text);),
    };
    callee.parameters.iter().zip(arguments).zip(makers).map(pass).collect()
}

/// A `&dyn Debug` of a value, or of a stand-in if its type has no `Debug`.
fn debug_or_stand_in(value: &TokenStream) -> TokenStream {
    let printable = printable(value);
    quote!(#printable.unwrap_or(&__mr::Unprintable))
}

/// An expression that makes a call and gives its output.
pub fn call(call: &Call, position: Position) -> TokenStream {
    let Call { callee, arguments, .. } = call;
    let (group, variables) = (group(position), call.variables());
    // Outside a closure they are declared at the start of the group; see `Test::arguments`.
    let declared = position.in_closure.then(|| quote!(#(let mut #variables;)*));
    let ([built, fixtures], passed) = (build_arguments(call), pass_arguments(call, &group));
    let still_valid = call.valid.as_ref().map(|(valid, arguments)| {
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
    let invocation = invocation(call, &fixtures);
    let is_built_state = callee.output != Output::Returned && states(call).any(|(it, _)| it.is_built());
    let output = match is_built_state {
        true => debug_or_stand_in(&quote!(__mr_output)),
        false => quote_spanned!(callee.output_span=> &__mr_output),
    };
    let is_moved = |it: &Parameter| {
        is_built_state
            && it.is_built()
            && it.storage.passing == Passing::Mutable
            && matches!(call.role, Role::Written(_))
    };
    let watched = callee.parameters.iter().zip(arguments).filter(|(it, _)| it.is_watched && !is_moved(it));
    let states = watched.map(|(parameter @ Parameter { label, .. }, argument)| {
        let state = printable(&place(callee, parameter, argument, Passing::Shared));
        quote!(#group.state(#label, #state);)
    });
    let checks = call.watches.iter().map(|watch| check(watch, position));
    let mutable = call.is_magnified.then(|| quote!(mut));
    let nudge = call.is_magnified.then(
        || quote!(__mr::output(__mr::Type::of(&__mr_output)).mr_nudge(&mut __mr_output, &mut *#group);),
    );
    quote!({
        #declared
        #built
        if #group.observed {
            #passed
            #still_valid
            if !#group.enter(&__mr::Call::#role) { #stop }
        }
        #calling
        let #mutable __mr_output = #invocation;
        #judging
        #(#checks)*
        if #group.observed {
            #nudge
            #group.leave(#output);
            #(#states)*
        }
        __mr_output
    })
}

/// The parameters that are passed by `&mut`, each with the variable of its argument.
fn states(Call { callee, arguments, .. }: &Call) -> impl Iterator<Item = (&Parameter, &Ident)> {
    let pairs = callee.parameters.iter().zip(arguments);
    pairs.filter(|(parameter, _)| parameter.storage.passing == Passing::Mutable && !is_inline(parameter))
}

/// What stands in the call for one parameter.
fn passed(call: &Call, at: usize) -> TokenStream {
    let parameter @ Parameter { span, storage, .. } = &call.callee.parameters[at];
    let place = match is_inline(parameter) {
        true => build_argument(parameter, &call.values[at], &call.makers[at]),
        false => place(
            &call.callee,
            parameter,
            &Ident::new(&call.arguments[at].to_string(), *span),
            storage.passing,
        ),
    };
    let is_object =
        parameter.holding() == Some(Holding::Value) && matches!(storage.pointee, Type::TraitObject(_));
    match storage.passing {
        Passing::Value => place,
        Passing::Shared if is_object => quote_spanned!(*span=> __mr::lending(&#place).mr_object(&#place)),
        Passing::Mutable if is_object => {
            quote_spanned!(*span=> __mr::lending(&#place).mr_object_mut(&mut #place))
        }
        Passing::Shared => quote_spanned!(*span=> &#place),
        Passing::Mutable => quote_spanned!(*span=> &mut #place),
    }
}

/// The output of a call. `fixtures` builds those.
fn invocation(call: &Call, fixtures: &TokenStream) -> TokenStream {
    let Callee { path, parameters, .. } = &*call.callee;
    let arguments = (0..parameters.len()).map(|at| passed(call, at));
    let started = quote_spanned!(call.callee.name_span=> #path(#(#arguments),*));
    let finished = match &call.callee.executor {
        None if fixtures.is_empty() => started,
        None => quote!(({ #fixtures #started })),
        Some(executor) if fixtures.is_empty() => quote!(#executor(#started)),
        // A connection may not outlive the runtime that made it, and the executor may start one for each future.
        Some(executor) => quote!(#executor(async { #fixtures #started.await })),
    };
    let states = states(call).map(|(parameter, argument)| state_as_output(call, parameter, argument));
    let state = quote!((#(#states),*));
    let is_watched = parameters.iter().any(|it| it.is_watched && it.storage.passing == Passing::Mutable);
    match call.callee.output {
        Output::Returned if call.callee.may_be_iterator => collected(finished, call.callee.output_span),
        // The output borrows a parameter, which `after(..)` can only read once that loan has ended.
        Output::Returned if call.callee.returns_mutable && is_watched => {
            quote!(__mr::ToOwned::to_owned(&*#finished))
        }
        Output::Returned if call.callee.returns_mutable => quote!(&*#finished),
        Output::Returned => finished,
        Output::State => quote!({ #finished; #state }),
        Output::StateInOk => quote!(#finished.map(|()| #state)),
    }
}

/// A `&mut` parameter as a part of `f`. One that is built need not be `Clone`, so it is moved unless it is read again.
fn state_as_output(call: &Call, parameter: &Parameter, argument: &Ident) -> TokenStream {
    let is_read_again = parameter.is_watched && !matches!(call.role, Role::Written(_));
    if !parameter.is_built() {
        let input = &parameter.input;
        quote!(#input.clone_of(&#argument))
    } else if is_read_again || parameter.holding() == Some(Holding::Reference) {
        let place = place(&call.callee, parameter, argument, Passing::Shared);
        quote!(&#place)
    } else {
        place(&call.callee, parameter, argument, Passing::Value)
    }
}

/// Tells the group whether a follow-up's values differ from the source's.
pub fn note_change(call: &Call, position: Position) -> TokenStream {
    let changed =
        call.callee.parameters.iter().zip(&call.values).filter(|(parameter, new)| parameter.drawn != **new);
    let same: Vec<TokenStream> = changed
        .map(|(parameter @ Parameter { drawn: old, storage, .. }, new)| match storage.primitive {
            _ if parameter.is_built() => quote!(__mr::states(&#old, &#new).mr_same(&#old, &#new)),
            Some(_) => quote!(__mr::is_same(#old, #new)),
            None => quote!(__mr::sameness(__mr::Type::of(&#old)).mr_same()(&#old, &#new)),
        })
        .collect();
    let (group, same) = (group(position), if same.is_empty() { quote!(true) } else { quote!(#(#same)&&*) });
    quote!(if #group.wants_changes { #group.follow_up(#same); })
}

/// `cargo mr score` asks for the source call alone, and counts the arguments that it may change as a part of its output. The
/// returned value is dropped first, since it may borrow one of them.
pub fn stop_after_source(call: &Call, output: &Ident) -> Option<TokenStream> {
    let may_change = |(it, _): &(&Parameter, _)| {
        it.is_watched || (it.storage.passing == Passing::Mutable && !is_inline(it))
    };
    let states: Vec<TokenStream> = (call.callee.parameters.iter().zip(&call.arguments).filter(may_change))
        .map(|(parameter, argument)| match parameter.is_built() {
            true => debug_or_stand_in(&place(&call.callee, parameter, argument, Passing::Shared)),
            false => quote!(&#argument),
        })
        .collect();
    (!states.is_empty() && call.callee.output == Output::Returned).then(|| {
        quote! {
            if __mr_group.observed && __mr_group.stops_at_source() {
                { let __mr_dropped = #output; }
                __mr_group.add_to_output(&(#(#states),*));
                return __mr::Stopped;
            }
        }
    })
}
