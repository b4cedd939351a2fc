//! The static description of a test.

use super::group::Built;
use crate::lists::{holds, joined, mapped};
use crate::parse::Written;
use crate::parse::dmo::Change;
use crate::parse::settings::{Assignment, Origin, Var};
use crate::plan::usage::Usage;
use crate::plan::{Purpose, Stage, Test};
use crate::signature::Function;
use crate::spelling::{self, json};
use crate::tokens::has_word;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::Ident;

pub fn test(function: &Function, test: &Test, built: &Built, body: &Ident) -> TokenStream {
    let purpose = match test.purpose {
        Purpose::Relation => quote!(Relation),
        Purpose::Special(_) => quote!(Special),
        Purpose::Discover => quote!(Discover),
    };
    let (name, title, strict, drawn) = (test.name.to_string(), &test.title, built.strict, &built.drawn);
    let (line, column) =
        (quote_spanned!(test.span=> ::core::line!()), quote_spanned!(test.span=> ::core::column!()));
    let examples = mapped(&test.stages[0].settings.examples, |example| example.text.clone());
    let settings = settings(function, test);
    quote! {
        __mr::Test {
            function: &__MR_FUNCTION,
            name: #name,
            purpose: __mr::Purpose::#purpose,
            line: #line,
            column: #column,
            title: #title,
            drawn: #drawn,
            examples: &[#(#examples),*],
            strict: #strict,
            settings: #settings,
            body: #body,
        }
    }
}

fn list(items: &[String]) -> String {
    format!("[{}]", joined(items, ","))
}

fn var(var: &Var) -> String {
    let (of_type, domain) = match &var.origin {
        Origin::Like(target) => (String::new(), format!("like({})", target.text)),
        Origin::Typed { of_type, domain } => (spelling::of_type(of_type), spelling::expression(domain)),
    };
    list(&[json(&var.name.to_string()), json(&of_type), json(&domain)])
}

/// How many sources and follow-ups a group has. A call on further sources alone is no follow-up.
fn class(function: &Function, test: &Test) -> (usize, usize) {
    let last = &test.stages[test.stages.len() - 1];
    let mut likes = Vec::new();
    for stage in &test.stages {
        for var in &stage.settings.vars {
            if matches!(var.origin, Origin::Like(_)) && test.stages.iter().any(|stage| uses(stage, &var.name))
            {
                likes.push(var.name.to_string());
            }
        }
    }
    let labels = function.labels();
    let calls =
        last.rel.as_ref().map_or(Vec::new(), |rel| Usage::of(&rel.expr, &last.output(), &labels).arguments);
    let (mut seen, mut sources) = (Vec::new(), 0);
    for call in &calls {
        let (mut has_like, mut has_other) = (false, false);
        for (at, argument) in call.iter().enumerate() {
            has_like |= holds(&likes, argument);
            has_other |= !holds(&likes, argument) && at < labels.len() && *argument != labels[at];
        }
        if !holds(&seen, &list(call)) {
            seen.push(list(call));
            sources += usize::from(has_like && !has_other);
        }
    }
    (1 + sources.max(usize::from(!likes.is_empty())), usize::from(last.dmo.is_some()) + seen.len() - sources)
}

fn uses(stage: &Stage, name: &Ident) -> bool {
    let name = name.to_string();
    stage.dmo.as_ref().is_some_and(|dmo| has_word(&dmo.tokens, &name))
        || stage.rel.as_ref().is_some_and(|rel| has_word(&rel.expr, &name))
}

fn is_deterministic(stage: &Stage) -> bool {
    !stage.mutations().iter().any(|mutation| matches!(mutation.change, Change::Shuffle | Change::Rotate))
        && !stage
            .rel
            .as_ref()
            .is_some_and(|rel| has_word(&rel.expr, "Shuffle") || has_word(&rel.expr, "Rotate"))
        && stage
            .settings
            .vars
            .iter()
            .all(|var| matches!(var.origin, Origin::Like(_)) || !uses(stage, &var.name))
}

/// The members that docs/protocol.md lists after `line`.
fn settings(function: &Function, test: &Test) -> String {
    let (first, (sources, follow_ups)) = (&test.stages[0], class(function, test));
    let (dmo, rel) = if test.composed.is_empty() {
        (first.dmo.as_ref().map_or("", |dmo| &dmo.text), first.rel.as_ref().map_or("", |rel| &rel.text))
    } else {
        ("", "")
    };
    let bounds = |all: &[Assignment]| {
        list(&mapped(all, |bound| {
            list(&[json(&bound.target.text), json(&spelling::expression(&bound.value))])
        }))
    };
    let conditions = |all: &[Written]| list(&mapped(all, |condition| json(&condition.text)));
    let cases = spelling::expression(&first.settings.cases)
        .replace("_", "")
        .parse::<u64>()
        .map_or("null".into(), |cases| cases.to_string());
    let members = [
        ("dmo", json(dmo)),
        ("rel", json(rel)),
        ("compose", list(&mapped(&test.composed, |part| json(part)))),
        ("output", json(&first.output())),
        ("domain", bounds(&first.settings.domain)),
        ("source", bounds(&first.settings.source)),
        ("valid", conditions(&first.settings.valid)),
        ("when", conditions(&first.settings.when)),
        ("vars", list(&mapped(&first.settings.vars, var))),
        ("tol", json(first.settings.tol.as_ref().map_or("", |tol| &tol.text))),
        ("cases", cases),
        ("sources", sources.to_string()),
        ("follow_ups", follow_ups.to_string()),
        ("deterministic", test.stages.iter().all(is_deterministic).to_string()),
    ];
    joined(&mapped(&members, |(key, value)| format!("\"{key}\":{value}")), ",")
}
