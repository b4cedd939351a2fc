//! How settings combine.

use crate::errors::Errors;
use crate::lists::holds;
use crate::parse::settings::{Assignment, Settings};
use quote::ToTokens;

/// What `shared` has under other keys, and then `own`. With no `key`, both are kept whole.
fn merged<T: Clone>(own: &[T], shared: &[T], key: Option<fn(&T) -> String>) -> Vec<T> {
    let mut merged = Vec::new();
    for item in shared {
        if !matches!(key, Some(key) if own.iter().any(|mine| key(mine) == key(item))) {
            merged.push(item.clone());
        }
    }
    for item in own {
        merged.push(item.clone());
    }
    merged
}

/// A relation's own settings win, parameter by parameter. `valid`, `when` and `example` add up.
pub fn over(own: &Settings, shared: &Settings) -> Settings {
    let target = |bound: &Assignment| bound.target.text.clone();
    Settings {
        domain: merged(&own.domain, &shared.domain, Some(target)),
        source: merged(&own.source, &shared.source, Some(target)),
        vars: merged(&own.vars, &shared.vars, Some(|var| var.name.to_string())),
        types: merged(&own.types, &shared.types, Some(|(name, _)| name.to_string())),
        valid: merged(&own.valid, &shared.valid, None),
        when: merged(&own.when, &shared.when, None),
        examples: merged(&own.examples, &shared.examples, None),
        tol: own.tol.clone().or(shared.tol.clone()),
        cases: own.cases.clone().or(shared.cases.clone()),
        seed: own.seed.clone().or(shared.seed.clone()),
        timeout_ms: own.timeout_ms.clone().or(shared.timeout_ms.clone()),
        block_on: own.block_on.clone().or(shared.block_on.clone()),
        output: own.output.clone().or(shared.output.clone()),
    }
}

/// What a `compose` attribute says of the source holds for its first part alone.
pub fn composed(own: &Settings, part: &Settings, is_first: bool) -> Settings {
    if is_first {
        return over(own, part);
    }
    let both = over(&Settings { when: Vec::new(), vars: Vec::new(), ..own.clone() }, part);
    Settings { source: Vec::new(), examples: Vec::new(), ..both }
}

/// Settings of equal rank, among which nothing may be given twice.
pub fn together(all: &[&Settings], errors: &mut Errors) -> Settings {
    let (mut together, mut seen) = (Settings::default(), Vec::new());
    let mut given = |what: String, tokens: &dyn ToTokens| {
        if holds(&seen, &what) {
            errors.at(tokens, &format!("{what} is given twice"));
        }
        seen.push(what);
    };
    for settings in all {
        for bound in &settings.domain {
            given(format!("the `domain` of `{}`", bound.target.text), &bound.target);
        }
        for bound in &settings.source {
            given(format!("the `source` of `{}`", bound.target.text), &bound.target);
        }
        for var in &settings.vars {
            given(format!("`{}` in `vars`", var.name), &var.name);
        }
        for (name, _) in &settings.types {
            given(format!("the type of `{name}`"), name);
        }
        for (key, value) in &[
            ("cases", &settings.cases),
            ("seed", &settings.seed),
            ("timeout_ms", &settings.timeout_ms),
            ("block_on", &settings.block_on),
        ] {
            if let Some(value) = value {
                given(format!("`{key}`"), value);
            }
        }
        if let Some(name) = &settings.output {
            given("`output`".into(), name);
        }
        if let Some(tol) = &settings.tol {
            given("`tol`".into(), &tol.tokens);
        }
        together = over(settings, &together);
    }
    together
}
