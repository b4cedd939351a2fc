//! Prints the statements of a group.

use super::term::path;
use super::{built, call};
use crate::ir::{Admission, Draw, ExampleValue, Phase, Position, Role, Step, WatchedDraw};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

/// An expression that derefs to the runtime's `Group`.
pub fn group(position: Position) -> TokenStream {
    if position.shares_group { quote!((*__mr_shared.borrow_mut())) } else { quote!(__mr_group) }
}

/// Leaves the group, for a cause in the runtime's `Skip`.
pub fn skip(cause: TokenStream, position: Position) -> TokenStream {
    if position.in_closure {
        quote!(__mr::Skip::#cause.raise())
    } else {
        quote!(return __mr::Skipped(__mr::Skip::#cause))
    }
}

/// Enters one of the runtime's `Phase`s.
pub fn phase(phase: TokenStream, position: Position) -> TokenStream {
    let group = group(position);
    quote!(#group.phase = __mr::Phase::#phase;)
}

pub fn steps(steps: &[Step], position: Position) -> TokenStream {
    steps.iter().map(|one| step(one, position)).collect()
}

fn step(step: &Step, position: Position) -> TokenStream {
    match step {
        Step::Enter(Phase::Mutation) => phase(quote!(Mutation), position),
        Step::Enter(Phase::Relation) => phase(quote!(Relation), position),
        Step::Link(link) => quote!(#link),
        Step::Draw(it) => draw(it),
        Step::DrawWatched(it) => draw_watched(it),
        Step::DrawHistory(recipe) => built::recipe(recipe),
        Step::Effect(effect) => quote!(#effect;),
        Step::NoteChange { old, new } => {
            let group = group(position);
            quote!(if #group.wants_changes && !__mr::states(&#old, &#new).mr_same(&#old, &#new) { #group.follow_up(false); })
        }
        Step::DefineValid { variable, parameters, conditions } => {
            let parameters = parameters.iter().map(|(name, of_type)| quote!(#name: &#of_type));
            quote!(let #variable = |#(#parameters),*| -> bool { (#((#conditions))&&*) };)
        }
        Step::Admit(admission) => admit(admission, position),
        Step::When(conditions) => {
            let (phase, skip) = (phase(quote!(Precondition), position), skip(quote!(When), position));
            quote!(#phase if !__mr_group.whole_domain && !(#((#conditions))&&*) { #skip })
        }
        Step::Let(variable, value) => quote!(let #variable = #value;),
        Step::LetMutable(variable, value) => quote!(let mut #variable = #value;),
        Step::Assign { place, value } => quote_spanned!(place.span=> #place = #value;),
        Step::ForEachRow { old, new, old_row, new_row, steps: inside } => {
            let inside = steps(inside, position);
            quote_spanned! {old.span=>
                for (#old_row, #new_row) in __mr::rows(&#old, &mut #new) {
                    use __mr::KnownRow as _;
                    let #old_row = #old_row.mr_known();
                    #inside
                }
            }
        }
        Step::Call(output, it) => {
            let (before, after) = match it.role {
                Role::Source => (None, call::stop_after_source(it, output)),
                _ => (Some(call::note_change(it, position)), None),
            };
            let made = call::call(it, position);
            quote!(#before let #output = #made; #after)
        }
        Step::Tolerance(amounts) => {
            let amounts = amounts.iter().map(|amount| amount.as_ref().map_or(quote!(0u8), |it| quote!(#it)));
            quote!(__mr_group.comparison.set_tolerance(__mr::Tolerance::given(#(&#amounts),*));)
        }
        Step::ShareGroup => quote!(let __mr_shared = __mr::RefCell::new(__mr_group);),
    }
}

fn draw(draw @ Draw { variable, input, examples, parts }: &Draw) -> TokenStream {
    if parts.is_none() && examples.is_empty() {
        return quote!(let #variable = #input.draw(__mr_group););
    }
    [draw_unseen(draw), show(draw)].into_iter().collect()
}

fn draw_watched(WatchedDraw { watch, links, draw }: &WatchedDraw) -> TokenStream {
    let Draw { variable, input, .. } = draw;
    let (links, drawn, shown) = (steps(links, Position::default()), draw_unseen(draw), show(draw));
    quote!(let (#variable, #watch) = #input.watch(__mr_group, |__mr_group: &mut __mr::Group<'_>| { #links #drawn #variable }); #shown)
}

fn draw_unseen(Draw { variable, input, examples, .. }: &Draw) -> TokenStream {
    let (wholes, fields): (Vec<_>, Vec<_>) = examples.iter().partition(|given| given.path.is_empty());
    let mut drawn = quote!(#input.draw_unseen(__mr_group));
    if !wholes.is_empty() {
        let arms = wholes.iter().map(|ExampleValue { example, value, .. }| quote!(#example => #value,));
        drawn = quote!(match __mr_group.example { #(#arms)* _ => #drawn });
    }
    let fields = fields.iter().map(|ExampleValue { example, path: parts, value }| {
        let path = path(parts);
        quote!(if __mr_group.example == #example { #variable #path = #value; })
    });
    quote!(let mut #variable = #drawn; #(#fields)*)
}

fn show(Draw { variable, input, parts, .. }: &Draw) -> TokenStream {
    // Each name that a pattern binds is logged by itself, so that a report can print it as an `example`.
    let show = |(name, place): &(_, _)| quote!(__mr_group.show(#name, &#place, &__mr::abilities(__mr::Type::of(&#place)).mr_abilities()););
    let shown = match parts {
        Some(parts) => parts.iter().map(show).collect(),
        None => quote!(#input.show(__mr_group, &#variable);),
    };
    quote!(if __mr_group.observed { #shown })
}

fn admit(Admission { is_source, links, limits, valid }: &Admission, position: Position) -> TokenStream {
    let [outside, invalid] = match is_source {
        true => [quote!(SourceOutside), quote!(SourceInvalid)],
        false => [quote!(FollowUpOutside), quote!(FollowUpInvalid)],
    }
    .map(|cause| skip(cause, position));
    let limits = limits.iter().map(|(input, value)| quote!(if !#input.allows(&#value) { #outside }));
    let valid = valid.as_ref().map(|(valid, values)| {
        let phase = phase(quote!(Precondition), position);
        quote!(#phase if !#valid(#(&#values),*) { #invalid })
    });
    // A panic in a domain is not the function's, nor the `dmo`'s.
    let building = (!links.is_empty()).then(|| phase(quote!(Domain), position));
    quote!(#building #(#links)* #(#limits)* #valid)
}
