//! The static description of a test.

use super::group::Built;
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

pub fn test(function: &Function, test: &Test, built: &Built, body: &Ident, rt: &TokenStream) -> TokenStream {
    let purpose = match test.purpose {
        Purpose::Relation => quote!(Relation),
        Purpose::Special(_) => quote!(Special),
        Purpose::Discover => quote!(Discover),
    };
    let (name, title, strict, drawn) = (test.name.to_string(), &test.title, built.strict, &built.drawn);
    let (line, column) =
        (quote_spanned!(test.span=> ::core::line!()), quote_spanned!(test.span=> ::core::column!()));
    let examples = test.stages[0].settings.examples.iter().map(|example| &example.text);
    let settings = settings(function, test);
    quote! {
        #rt::Test {
            function: &__MR_FUNCTION,
            name: #name,
            purpose: #rt::Purpose::#purpose,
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

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

fn var(var: &Var) -> String {
    let (of_type, domain) = match &var.origin {
        Origin::Like(target) => (String::new(), format!("like({})", target.text)),
        Origin::Typed { of_type, domain } => (spelling::of_type(of_type), spelling::expression(domain)),
    };
    list([var.name.to_string(), of_type, domain].iter().map(|text| json(text)))
}

/// How many sources and follow-ups a group has. A call on further sources alone is no follow-up.
fn class(function: &Function, test: &Test) -> (usize, usize) {
    let last = &test.stages[test.stages.len() - 1];
    let likes = test
        .stages
        .iter()
        .flat_map(|stage| &stage.settings.vars)
        .filter(|var| matches!(var.origin, Origin::Like(_)));
    let likes: Vec<String> = likes
        .filter(|var| test.stages.iter().any(|stage| uses(stage, &var.name)))
        .map(|var| var.name.to_string())
        .collect();
    let (labels, mut calls) = (function.labels(), Vec::new());
    if let Some(rel) = &last.rel {
        calls = Usage::of(&rel.expr, &last.output(), &labels).arguments;
    }
    let calls: Vec<Vec<String>> = (0..calls.len())
        .filter(|&at| !calls[..at].contains(&calls[at]))
        .map(|at| calls[at].clone())
        .collect();
    let is_source = |call: &&Vec<String>| {
        call.iter().any(|argument| likes.contains(argument))
            && call.iter().zip(&labels).all(|(argument, label)| argument == label || likes.contains(argument))
    };
    let sources = calls.iter().filter(is_source).count();
    (1 + sources.max(usize::from(!likes.is_empty())), usize::from(last.dmo.is_some()) + calls.len() - sources)
}

fn uses(stage: &Stage, name: &impl ToString) -> bool {
    let name = name.to_string();
    stage.dmo.as_ref().is_some_and(|dmo| has_word(&dmo.tokens, &name))
        || stage.rel.as_ref().is_some_and(|rel| has_word(&rel.expr, &name))
}

fn is_deterministic(stage: &Stage) -> bool {
    let mut mutations = stage.dmo.iter().flat_map(|dmo| &dmo.mutations);
    !mutations.any(|mutation| matches!(mutation.change, Change::Shuffle | Change::Rotate))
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
    let own = Some(first).filter(|_| test.composed.is_empty());
    let bounds = |all: &[Assignment]| {
        list(
            all.iter()
                .map(|bound| list([json(&bound.target.text), json(&spelling::expression(&bound.value))])),
        )
    };
    let conditions = |all: &[Written]| list(all.iter().map(|condition| json(&condition.text)));
    let cases = spelling::expression(&first.settings.cases)
        .replace('_', "")
        .parse::<u64>()
        .map_or("null".into(), |cases| cases.to_string());
    let members = [
        ("dmo", json(own.and_then(|stage| stage.dmo.as_ref()).map_or("", |dmo| &dmo.text))),
        ("rel", json(own.and_then(|stage| stage.rel.as_ref()).map_or("", |rel| &rel.text))),
        ("compose", list(test.composed.iter().map(|part| json(part)))),
        ("output", json(&first.output())),
        ("domain", bounds(&first.settings.domain)),
        ("source", bounds(&first.settings.source)),
        ("valid", conditions(&first.settings.valid)),
        ("when", conditions(&first.settings.when)),
        ("vars", list(first.settings.vars.iter().map(var))),
        ("tol", json(first.settings.tol.as_ref().map_or("", |tol| &tol.text))),
        ("cases", cases),
        ("sources", sources.to_string()),
        ("follow_ups", follow_ups.to_string()),
        ("deterministic", test.stages.iter().all(is_deterministic).to_string()),
    ];
    members.map(|(key, value)| format!("\"{key}\":{value}")).join(",")
}
