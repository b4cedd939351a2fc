//! The body of one test: its setup, and then the closure that runs a group.
//!
//! A group draws its inputs, checks them, makes each stage's follow-up, calls the function on the two ends, and judges
//! the relation. A plain relation has one stage, and `compose` has several.

mod draw;

use super::call::Role;
use super::callee::{callee, generics};
use super::constants;
use super::relation::{Op, Sides};
use super::scope::{Emitter, Frame, Use};
use crate::errors::Errors;
use crate::harvest::Harvest;
use crate::lists::{joined, mapped};
use crate::parse::Written;
use crate::parse::dmo::Change;
use crate::parse::settings::{Origin, Settings};
use crate::plan::{Purpose, Stage, Test};
use crate::signature::Function;
use crate::spelling;
use crate::tokens::{any_token, as_call, as_ident, unraw};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, parse_quote};

pub struct Built {
    pub code: TokenStream,
    pub strict: bool,
    /// The types of all that is drawn.
    pub drawn: String,
}

struct Builder<'a> {
    emitter: Emitter<'a>,
    function: &'a Function,
    test: &'a Test,
    /// What runs once, and what runs for each group.
    setup: TokenStream,
    steps: TokenStream,
}

pub fn body(function: &Function, test: &Test, errors: &mut Errors) -> Built {
    let settings = &test.stages[0].settings;
    let mut emitter = Emitter::new(errors);
    emitter.callee = Some(callee(function, test));
    let mut builder =
        Builder { emitter, function, test, setup: generics(function, settings), steps: TokenStream::new() };
    builder.run_settings(settings);
    builder.harvest();
    let frames = mapped(0..test.stages.len(), |at| builder.draw(&test.stages[at], at == 0));
    let verdict = builder.stages(frames);
    let Builder { emitter, setup, steps, .. } = builder;
    let mut drawn = mapped(&emitter.callee().storages, |storage| spelling::of_type(&storage.pointee));
    for stage in &test.stages {
        for var in &stage.settings.vars {
            drawn.push(match &var.origin {
                Origin::Typed { of_type, .. } => spelling::of_type(of_type),
                Origin::Like(_) => "like".into(),
            });
        }
    }
    let hoisted = &emitter.hoisted;
    let code = quote! {
        #setup
        __mr_run.drive(&mut |__mr_group| {
            #hoisted
            #steps
            #verdict
        });
    };
    Built { code, strict: emitter.strict, drawn: joined(&drawn, ", ") }
}

impl Builder<'_> {
    fn run_settings(&mut self, settings: &Settings) {
        for (key, value) in
            &[("cases", &settings.cases), ("seed", &settings.seed), ("timeout_ms", &settings.timeout_ms)]
        {
            if let Some(value) = value {
                let (key, code) = (Ident::new(key, value.span()), self.emitter.operand(value));
                self.setup.extend(quote_spanned!(value.span()=> __mr_run.#key(&#code);));
            }
        }
        if let Some(tol) = &settings.tol {
            let mut amount = |at: usize| {
                tol.amounts[at].as_ref().map_or(quote!(0u8), |amount| self.emitter.operand(amount))
            };
            let (abs, rel, ulps) = (amount(0), amount(1), amount(2));
            let tolerance = if tol.amounts.iter().any(Option::is_some) {
                quote_spanned!(tol.tokens.span()=> given(&#abs, &#rel, &#ulps))
            } else {
                quote!(Exact)
            };
            self.setup.extend(quote!(__mr_run.tolerance = __mr::Tolerance::#tolerance;));
        }
    }

    fn harvest(&mut self) {
        let (mut expressions, mut others) = (Vec::<&Expr>::new(), Vec::new());
        for stage in &self.test.stages {
            for written in &[&stage.settings.valid[..], &stage.settings.when, stage.rel.as_slice()] {
                expressions.append(&mut mapped(*written, |written| &*written.expr));
            }
            for mutation in stage.mutations() {
                if let Change::Add(value)
                | Change::Period(value)
                | Change::Scale(value)
                | Change::Append(value)
                | Change::Prepend(value)
                | Change::Assign(value) = &mutation.change
                {
                    expressions.push(value);
                }
            }
            others.append(&mut stage.settings.var_names());
            others.push(stage.output());
            others.push(stage.output() + "2");
        }
        let harvest = Harvest::of_expressions(self.function, others, &expressions);
        self.setup.extend(constants::code(&harvest, &quote!(__mr_run.constants)));
    }

    fn all_of(&mut self, conditions: &[Written]) -> TokenStream {
        let each = mapped(conditions, |Written { expr, .. }| {
            self.emitter.scoped(Use::Precondition, expr, &mut |emitter| emitter.condition(expr))
        });

        quote!((#((#each))&&*))
    }

    /// Declares the closure for `valid`, and checks a stage's source against all that binds it.
    fn admit_source(&mut self, stage: &Stage, is_first: bool) {
        let (settings, count) = (&stage.settings, self.emitter.callee().storages.len());
        if !settings.valid.is_empty() {
            let (valid, names) = (self.emitter.fresh("valid"), self.emitter.frame.slots[..count].to_vec());
            let types = mapped(&self.emitter.callee().storages, |storage| storage.owned.clone());
            // Inside the closure the parameters' variables are references, under the same names.
            let (outer, places) = (
                std::mem::replace(&mut self.emitter.in_closure, true),
                std::mem::replace(&mut self.emitter.lent_slots, count),
            );
            let condition = self.all_of(&settings.valid);
            (self.emitter.in_closure, self.emitter.lent_slots) = (outer, places);
            self.steps.extend(quote!(let #valid = |#(#names: &#types),*| -> bool { #condition };));
            self.emitter.frame.valid = Some(valid);
        }
        let may_be_outside = !is_first
            || !settings.source.is_empty()
            || !settings.examples.is_empty()
            || settings.domain.iter().any(|entry| !entry.target.steps.is_empty());
        let slots = &self.emitter.frame.slots;
        let causes = if is_first {
            [quote!(SourceOutside), quote!(SourceInvalid)]
        } else {
            [quote!(FollowUpOutside), quote!(FollowUpInvalid)]
        };
        self.steps.extend(self.emitter.admit(slots, if may_be_outside { &[] } else { slots }, causes));
        if !settings.when.is_empty() {
            let (phase, when, skip) = (
                self.emitter.phase(quote!(Precondition)),
                self.all_of(&settings.when),
                self.emitter.skip(quote!(When)),
            );
            self.steps.extend(quote!(#phase if !__mr_group.whole_domain && !#when { #skip }));
        }
    }

    fn call_source(&mut self, frame: &Frame) {
        let outer = std::mem::replace(&mut self.emitter.frame, frame.clone());
        let (f, call) = (
            Ident::new(&self.test.stages[0].output(), Span::call_site()),
            self.emitter.call(&Role::Source, &frame.slots),
        );
        let stop = self.emitter.stop_with_states(&f);
        self.steps.extend(quote!(let #f = #call; #stop));
        self.emitter.frame = outer;
    }

    /// Emits all after the draws, and gives the expression of the verdict.
    fn stages(&mut self, mut frames: Vec<Frame>) -> TokenStream {
        let test = self.test;
        let mut values = self.emitter.callee().source.clone();
        let mut source_is_called = false;
        for (at, stage) in test.stages.iter().enumerate() {
            frames[at].slots[..values.len()].clone_from_slice(&values);
            (self.emitter.frame, self.emitter.output) = (frames[at].clone(), stage.output());
            self.admit_source(stage, at == 0);
            frames[at] = self.emitter.frame.clone();
            let Some(dmo) = &stage.dmo else { continue };
            if self.emitter.usage(&dmo.tokens).source {
                source_is_called = true;
                self.call_source(&frames[0]);
            }
            self.steps.extend(self.emitter.phase(quote!(Mutation)));
            values = self.emitter.mutate(&dmo.mutations, &mut self.steps)[..values.len()].to_vec();
            self.steps.extend(self.emitter.admit_follow_up(&values));
        }
        if !source_is_called {
            self.call_source(&frames[0]);
        }
        let last = &test.stages[test.stages.len() - 1];
        if last.dmo.is_some() {
            let (f2, noted, call) = (
                format_ident!("{}2", last.output()),
                self.emitter.note_change(&values),
                self.emitter.call(&Role::FollowUp, &values),
            );
            self.steps.extend(quote!(#noted let #f2 = #call;));
            self.hand_on_outputs(&frames, &f2);
        }
        let held = match (&test.purpose, &last.rel) {
            (Purpose::Special(known), _) => {
                let f = Ident::new(&last.output(), known.span());
                self.emitter.purpose = Use::Relation;
                self.emitter.comparison(
                    &Sides {
                        op: Op::Eq,
                        left: &parse_quote!(#f),
                        right: known.as_ref(),
                        shows_left: false,
                        span: known.span(),
                    },
                    false,
                )
            }
            (_, Some(rel)) => self.relation(&rel.expr),
            _ => quote!(true),
        };
        quote!(let __mr_held = #held; if __mr_held { __mr::Held } else { __mr::Violated })
    }

    /// In a composition, each `eq(..)` but the last gives the output that the next stage takes for `f`.
    fn hand_on_outputs(&mut self, frames: &[Frame], f2: &Ident) {
        for at in 1..frames.len() {
            let (pair, frame) = (&self.test.stages[at - 1..], &frames[at - 1]);
            let Some((_, operands)) = pair[0].rel.as_ref().and_then(|rel| as_call(&rel.expr)) else {
                continue;
            };
            (self.emitter.frame, self.emitter.output) = (frame.clone(), pair[0].output());
            let (expected, next) = (operands[0], Ident::new(&pair[1].output(), Span::call_site()));
            let value = if as_ident(expected).is_some_and(|name| unraw(name) == pair[0].output()) {
                expected.to_token_stream()
            } else {
                let converted = self.emitter.scoped(Use::Relation, expected, &mut |emitter| {
                    emitter.converted(expected, &quote!(__mr::Type::of(&#f2)))
                });
                self.emitter.or_skip(converted)
            };
            self.steps.extend(quote!(let #next = #value;));
        }
        (self.emitter.frame, self.emitter.output) =
            (frames[frames.len() - 1].clone(), self.test.stages[frames.len() - 1].output());
    }

    fn relation(&mut self, rel: &Expr) -> TokenStream {
        // Two closures that call the function cannot both borrow the group.
        if self.emitter.usage(rel).calls > 0 && any_token(rel, &|token| token.to_string() == "|") {
            self.steps.extend(quote!(let __mr_shared = __mr::RefCell::new(__mr_group);));
            self.emitter.group = quote!((*__mr_shared.borrow_mut()));
        }
        self.emitter.relation(rel)
    }
}
