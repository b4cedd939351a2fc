//! Calls of the function under test.

use super::scope::{Emitter, Use, copy_of};
use crate::errors::{Errors, listing};
use crate::lists::{holds, joined, mapped};
use crate::parse::dmo::{self, Change, Operator, Target};
use crate::signature::{Output, Passing};
use crate::spelling;
use crate::tokens::{as_call, as_ident, copy, unraw};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::rc::Rc;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, Ident};

/// Which call it is. The source's and the `dmo`'s keep their arguments under known names, for `after` and `after2`.
pub enum Role {
    Source,
    FollowUp,
    Written(String),
}

fn argument_name(call: &str, parameter: usize) -> Ident {
    format_ident!("__mr_{call}_{parameter}")
}

impl Emitter<'_> {
    /// Skips the group unless these values may be passed. Those equal to `checked` have been found inside their domains.
    pub(super) fn admit(
        &self,
        values: &[Ident],
        checked: &[Ident],
        [outside, invalid]: [TokenStream; 2],
    ) -> TokenStream {
        let (outside, invalid) = (self.skip(outside), self.skip(invalid));
        let mut code = TokenStream::new();
        for (at, limits) in self.frame.limits.iter().enumerate() {
            if let Some(limits) = limits
                && checked.get(at) != Some(&values[at])
            {
                let value = &values[at];
                code.extend(quote!(if !#limits.allows(&#value) { #outside }));
            }
        }
        if let Some(valid) = &self.frame.valid {
            let (phase, values) = (self.phase(quote!(Precondition)), &values[..self.frame.limits.len()]);
            code.extend(quote!(#phase if !#valid(#(&#values),*) { #invalid }));
        }
        code
    }

    pub(super) fn admit_follow_up(&self, values: &[Ident]) -> TokenStream {
        self.admit(values, &self.frame.slots, [quote!(FollowUpOutside), quote!(FollowUpInvalid)])
    }

    /// Tells the group whether a follow-up differs from the source.
    pub(super) fn note_change(&self, values: &[Ident]) -> TokenStream {
        let group = &self.group;
        let mut same = Vec::new();
        for (at, old) in self.callee().source.iter().enumerate() {
            let new = &values[at];
            match self.callee().storages[at].primitive {
                _ if old == new => {}
                Some(_) => same.push(quote!(__mr::is_same(#old, #new))),
                None => same.push(quote!(__mr::sameness(__mr::Type::of(&#old)).mr_same()(&#old, &#new))),
            }
        }
        let same = if same.is_empty() { quote!(true) } else { quote!(#(#same)&&*) };
        quote!(if #group.wants_changes { #group.follow_up(#same); })
    }

    /// An expression that makes a call and gives its output.
    pub(super) fn call(&mut self, role: &Role, values: &[Ident]) -> TokenStream {
        let group = self.group.clone();
        let (prefix, role) = match role {
            Role::Source => ("source".to_owned(), quote!(Source)),
            Role::FollowUp => ("follow_up".to_owned(), quote!(FollowUp)),
            Role::Written(text) => (format!("call_{}", self.number()), quote!(Written(#text))),
        };
        let names = mapped(0..self.callee().storages.len(), |at| argument_name(&prefix, at));
        // An output may borrow from its arguments, so they live as long as the group.
        let declared = quote!(#(let mut #names;)*);
        let declared =
            if self.in_closure { declared } else { (self.hoisted.extend(declared), TokenStream::new()).1 };
        let callee = self.callee();
        let (mut copies, mut passes) = (TokenStream::new(), TokenStream::new());
        for (at, name) in names.iter().enumerate() {
            let (input, copy) = (&callee.inputs[at], copy_of(&values[at], callee.storages[at].primitive));
            copies.extend(quote!(#name = #copy;));
            passes.extend(quote!(#input.pass(&mut *#group, &mut #name);));
        }
        let still_valid = self.frame.valid.as_ref().map(|valid| {
            let skip = self.skip(quote!(FollowUpInvalid));
            quote!(if #group.is_nudged() && !#valid(#(&#names),*) { #skip })
        });
        let stop = (!self.in_closure).then(|| quote!(return __mr::Stopped;));
        let invocation = self.invocation(&names);
        let mut states = TokenStream::new();
        for at in callee.mutable() {
            let (label, name) = (&callee.function.parameters[at].label, &names[at]);
            if holds(&callee.watched, label) {
                states.extend(quote!(#group.state(#label, &#name);));
            }
        }
        let (calling, judging) = (self.phase(quote!(Call)), self.phase(quote!(Relation)));
        let output = quote_spanned!(callee.function.signature.output.span()=> &__mr_output);
        quote!({
            #declared
            #copies
            if #group.careful {
                #passes
                #still_valid
                if !#group.enter(&__mr::Call::#role) { #stop }
            }
            #calling
            let __mr_output = #invocation;
            #judging
            if #group.careful {
                #group.leave(#output);
                #states
            }
            __mr_output
        })
    }

    /// For `cargo mr score`, which asks for the source call alone. The output goes first, since it may borrow a state.
    pub(super) fn stop_with_states(&self, output: &Ident) -> Option<TokenStream> {
        let callee = self.callee();
        let states = mapped(callee.mutable(), |at| argument_name("source", at));
        (!states.is_empty() && callee.function.output() == Some(Output::Returned)).then(|| {
            quote! {
                if __mr_group.careful && __mr_group.stops_at_source() {
                    { let __mr_dropped = #output; }
                    __mr_group.add_to_output(&(#(&#states),*));
                    return __mr::Stopped;
                }
            }
        })
    }

    fn invocation(&self, names: &[Ident]) -> TokenStream {
        let callee = self.callee();
        let arguments = mapped(0..names.len(), |at| {
            let name = Ident::new(&names[at].to_string(), callee.function.parameters[at].declared.span());
            match callee.storages[at].passing {
                Passing::Value => quote!(#name),
                Passing::Shared => quote_spanned!(name.span()=> &#name),
                Passing::Mutable => quote_spanned!(name.span()=> &mut #name),
            }
        });
        let path = &callee.path;
        let mut call = quote_spanned!(callee.function.signature.ident.span()=> #path(#(#arguments),*));
        if let Some(block_on) = &callee.block_on {
            call = quote!((#block_on)(#call));
        }
        let states = mapped(callee.mutable(), |at| names[at].clone());
        let state = quote!((#(::core::clone::Clone::clone(&#states)),*));
        match callee.function.output() {
            Some(Output::State) => quote!({ #call; #state }),
            Some(Output::StateInOk) => quote!(#call.map(|()| #state)),
            _ => call,
        }
    }

    /// Whether this is `f(a, b)` with the source's own arguments, which is `f`.
    pub(super) fn is_source_call(&self, expr: &Expr) -> bool {
        let (Some(callee), Some((name, arguments))) = (&self.callee, as_call(expr)) else { return false };
        if unraw(name) != self.output {
            return false;
        }
        let labels = callee.function.labels();
        mapped(&arguments, |argument| spelling::expression(*argument)) == labels
            && !labels.iter().any(|label| holds(&self.locals, label))
    }

    /// The code of `f(..)`, `after(x)` or `after2(x)`, if the call is one of those.
    pub(super) fn own_call(&mut self, call: &ExprCall) -> Option<TokenStream> {
        let name = unraw(as_ident(&call.func)?);
        let has_state = !self.callee.as_ref()?.mutable().is_empty();
        let names_input =
            call.args.len() == 1 && as_ident(&call.args[0]).is_some_and(|name| self.binding(name).is_some());
        if name != self.output && !(matches!(name.as_str(), "after" | "after2") && (has_state || names_input))
        {
            return None;
        }
        if self.purpose != Use::Relation {
            self.errors.at(call, &format!("`{name}(..)` belongs in `rel`, where the calls have been made"));
            return Some(quote!(()));
        }
        Some(if name == self.output {
            self.written_call(call)
        } else {
            self.state(call, if name == "after" { "source" } else { "follow_up" })
        })
    }

    fn state(&mut self, call: &ExprCall, of_call: &str) -> TokenStream {
        let callee = self.callee();
        let mutable = callee.mutable();
        let labels = mapped(&mutable, |&at| callee.function.parameters[at].label.clone());
        let given = spelling::expression(&call.args);
        let Some(place) = labels.iter().position(|label| *label == given) else {
            let known = if mutable.is_empty() {
                "this function has none".into()
            } else {
                format!("write {}", listing(&labels, "or"))
            };
            self.errors.at(
                call,
                &format!(
                    "`{}` takes one `&mut` parameter, and `{given}` is none; {known}",
                    spelling::expression(&call.func)
                ),
            );
            return quote!(());
        };
        let (name, pointee) =
            (argument_name(of_call, mutable[place]), &callee.storages[mutable[place]].pointee);
        quote_spanned!(call.span()=> ({ let __mr_state: &#pointee = &#name; __mr_state }))
    }

    fn written_call(&mut self, call: &ExprCall) -> TokenStream {
        let mut code = self.phase(quote!(Relation));
        let Some(values) = self.arguments(call, &mut code) else { return quote!(()) };
        let (admitted, noted) = (self.admit_follow_up(&values), self.note_change(&values));
        let made = self.call(&Role::Written(spelling::expression(call)), &values);
        quote!(({ #code #admitted #noted #made }))
    }

    /// The variable that holds each argument of `f(..)`. Operators alone name their own targets, as in a `dmo`.
    /// Otherwise each argument fills the next place.
    fn arguments(&mut self, call: &ExprCall, code: &mut TokenStream) -> Option<Vec<Ident>> {
        let (count, labels) = (self.callee().storages.len(), self.callee().function.labels());
        let written = mapped(&call.args, |argument| self.without_nested_operators(argument));
        let is_operator = |argument: &Expr| {
            matches!(argument, Expr::Assign(_))
                || as_call(argument).is_some_and(|(name, _)| Operator::named(&name.to_string()).is_some())
        };
        let mut errors = Errors::default();
        let mutations = mapped(&written, |argument| {
            if is_operator(argument) { errors.keep(dmo::mutations(argument)) } else { None }
        });
        self.errors.keep(errors.finish())?;
        let is_assigned = written.iter().any(|argument| matches!(argument, Expr::Assign(_)));
        let one_each = written.len() == count
            && !is_assigned
            && !mutations
                .iter()
                .any(|mutations| matches!(mutations, Some(mutations) if mutations.len() != 1));
        if !written.is_empty() && mutations.iter().all(Option::is_some) && !one_each {
            let mut all = Vec::new();
            for mutations in mutations {
                all.append(&mut mutations.unwrap_or_default());
            }
            crate::plan::mutated_once(&all, self.errors);
            if let Some(other) = all.iter().find(|mutation| {
                self.binding(&mutation.target.root).is_some_and(|binding| binding.slot >= count)
            }) {
                self.errors.at(
                    &other.target,
                    &format!(
                        "`{}` is no parameter, so give every argument in its place: `{}({})`",
                        other.target.text,
                        self.output,
                        joined(&labels, ", ")
                    ),
                );
            }
            return Some(self.mutate(&all, code));
        }
        let mut places: Vec<Result<Ident, &Expr>> = Vec::new();
        for (at, mutations) in mutations.iter().enumerate() {
            let Some(mutations) = mutations else {
                places.push(Err(&written[at]));
                continue;
            };
            for (slot, new) in self.mutate(mutations, code).iter().enumerate() {
                if *new != self.frame.slots[slot] {
                    places.push(Ok(new.clone()));
                }
            }
        }
        if places.len() + 1 == count && labels[0] == "self" {
            places.insert(0, Ok(self.frame.slots[0].clone()));
        }
        if places.len() != count {
            let (f, given) = (&self.output, places.len());
            self.errors.at(call, &format!("`{f}` is given {given} of its {count} arguments; write `{f}({})`, or operators alone, as in `{f}(Inc({}))`", joined(&labels, ", "), labels.first().map_or("a", String::as_str)));
            return None;
        }
        Some(mapped(0..count, |at| self.argument(at, &places[at], call, code)))
    }

    fn argument(
        &mut self,
        at: usize,
        given: &Result<Ident, &Expr>,
        call: &ExprCall,
        code: &mut TokenStream,
    ) -> Ident {
        let source = self.frame.slots[at].clone();
        let witness = quote!(__mr::Type::of(&#source));
        let value = match given {
            Ok(mutated) if *mutated == source => return source,
            Ok(mutated) => self.convert(&quote!(written), &quote!(#mutated), &witness, call.span()),
            Err(Expr::Infer(_)) => return source,
            Err(expr)
                if as_ident(expr)
                    .and_then(|name| self.binding(name))
                    .is_some_and(|binding| binding.slot == at && binding.path.is_empty()) =>
            {
                return source;
            }
            Err(expr) => self.converted(expr, &witness),
        };
        let (name, value) = (self.fresh("argument"), self.or_skip(value));
        code.extend(quote!(let #name = #value;));
        name
    }

    /// Spells out a numeric operator whose operand is no target, as in `Double(Inc(a))` or `Neg(f)`.
    fn without_nested_operators(&self, argument: &Expr) -> Expr {
        let is_target =
            |operand| Target::read(operand).is_some_and(|target| self.binding(&target.root).is_some());
        match as_call(argument) {
            Some((_, operands))
                if operands.first().is_some_and(|first| {
                    !is_target(first)
                        && as_ident(first)
                            .is_none_or(|name| self.is_output(name) || holds(&self.locals, &unraw(name)))
                }) =>
            {
                spelt_out(argument)
            }
            _ => copy(argument),
        }
    }
}

fn spelt_out(expr: &Expr) -> Expr {
    let Some((name, operands)) = as_call(expr) else { return copy(expr) };
    let span = name.span();
    let change = match (Operator::named(&name.to_string()), &operands[..]) {
        (Some(Operator::Alone(change)), [_]) => change,
        (Some(Operator::With(change, _)), [_, amount]) => change(Rc::new(copy(*amount))),
        _ => return copy(expr),
    };
    let mut value = spelt_out(operands[0]).to_token_stream();
    match &change {
        Change::Add(amount) | Change::Period(amount) => value = quote_spanned!(span=> (#value) + (#amount)),
        Change::Scale(amount) => value = quote_spanned!(span=> (#value) * (#amount)),
        Change::Chain(steps) => {
            for step in steps {
                value = match step {
                    dmo::Step::Inc => quote_spanned!(span=> (#value) + 1),
                    dmo::Step::Dec => quote_spanned!(span=> (#value) - 1),
                    dmo::Step::Double => quote_spanned!(span=> (#value) * 2),
                    dmo::Step::Half => quote_spanned!(span=> (#value) / 2),
                    dmo::Step::Neg => quote_spanned!(span=> -(#value)),
                };
            }
        }
        _ => return copy(expr),
    }
    copy(&value)
}
