//! The static description of a test.

use super::group::Built;
use crate::lists::{holds, joined, mapped};
use crate::parse::Written;
use crate::parse::dmo::Change;
use crate::parse::settings::{Assignment, Origin, Var};
use crate::plan::usage::Usage;
use crate::plan::{Purpose, Stage, Test};
use crate::signature::Function;
use crate::spelling;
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
            attribute: #settings,
            body: #body,
        }
    }
}

fn list(items: &[String]) -> String {
    format!("[{}]", joined(items, ","))
}

fn var(var: &Var) -> TokenStream {
    let (of_type, domain) = match &var.origin {
        Origin::Like(target) => (String::new(), format!("like({})", target.text)),
        Origin::Typed { of_type, domain } => (spelling::of_type(of_type), spelling::expression(domain)),
    };
    let name = var.name.to_string();
    quote!((#name, #of_type, #domain))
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

/// The `Attribute` that the test describes itself by.
fn settings(function: &Function, test: &Test) -> TokenStream {
    let (first, (sources, follow_ups)) = (&test.stages[0], class(function, test));
    let (dmo, rel) = if test.composed.is_empty() {
        (first.dmo.as_ref().map_or("", |dmo| &dmo.text), first.rel.as_ref().map_or("", |rel| &rel.text))
    } else {
        ("", "")
    };
    let bounds = |all: &[Assignment]| {
        let (targets, domains) =
            (all.iter().map(|it| &it.target.text), all.iter().map(|it| spelling::expression(&it.value)));
        quote!(&[#((#targets, #domains)),*])
    };
    let conditions = |all: &[Written]| {
        let texts = all.iter().map(|condition| &condition.text);
        quote!(&[#(#texts),*])
    };
    let settings = &first.settings;
    let (compose, output, vars) = (&test.composed, first.output(), settings.vars.iter().map(var));
    let (domain, source) = (bounds(&settings.domain), bounds(&settings.source));
    let (valid, when) = (conditions(&settings.valid), conditions(&settings.when));
    let tol = settings.tol.as_ref().map_or("", |tol| &tol.text);
    let cases = match spelling::expression(&settings.cases).replace("_", "").parse::<u64>() {
        Ok(cases) => quote!(__mr::Some(#cases)),
        Err(_) => quote!(::core::option::Option::None),
    };
    let deterministic = test.stages.iter().all(is_deterministic);
    quote! {
        __mr::Attribute {
            dmo: #dmo, rel: #rel, compose: &[#(#compose),*], output: #output, domain: #domain, source: #source,
            valid: #valid, when: #when, vars: &[#(#vars),*], tol: #tol, cases: #cases, sources: #sources,
            follow_ups: #follow_ups, deterministic: #deterministic,
        }
    }
}
