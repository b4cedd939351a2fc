//! How settings combine.

use mr_syntax::attribute::{Assignment, Settings};
use mr_syntax::errors::Errors;
use quote::ToTokens;
use std::collections::HashSet;

/// The entries of `shared` that `own` does not replace, and then `own`.
fn overridden<T: Clone, K: PartialEq>(own: &[T], shared: &[T], key: impl Fn(&T) -> &K) -> Vec<T> {
    let kept = shared.iter().filter(|entry| own.iter().all(|mine| key(mine) != key(entry)));
    kept.chain(own).cloned().collect()
}

/// A relation's own settings win, parameter by parameter. `valid`, `when` and `example` add up.
pub fn over(own: &Settings, shared: &Settings) -> Settings {
    // A parameter is either drawn or built, so an entry of one kind replaces those of the other.
    let entries = |mine: &[Assignment], shared: &[Assignment], rivals: &[&[Assignment]]| {
        let mut shared = shared.to_vec();
        shared.retain(|entry| rivals.iter().copied().flatten().all(|it| it.target.root != entry.target.root));
        overridden(mine, &shared, |entry| &entry.target.text)
    };
    Settings {
        domain: entries(&own.domain, &shared.domain, &[&own.fixtures]),
        source: entries(&own.source, &shared.source, &[&own.fixtures]),
        fixtures: entries(&own.fixtures, &shared.fixtures, &[&own.domain, &own.source]),
        vars: overridden(&own.vars, &shared.vars, |var| &var.name),
        types: overridden(&own.types, &shared.types, |given| &given.name),
        valid: [&shared.valid[..], &own.valid].concat(),
        when: [&shared.when[..], &own.when].concat(),
        examples: [&shared.examples[..], &own.examples].concat(),
        tol: own.tol.as_ref().or(shared.tol.as_ref()).cloned(),
        cases: own.cases.as_ref().or(shared.cases.as_ref()).cloned(),
        seed: own.seed.as_ref().or(shared.seed.as_ref()).cloned(),
        timeout_ms: own.timeout_ms.as_ref().or(shared.timeout_ms.as_ref()).cloned(),
        block_on: own.block_on.as_ref().or(shared.block_on.as_ref()).cloned(),
        output: own.output.as_ref().or(shared.output.as_ref()).cloned(),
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

/// Merges settings of equal rank, among which nothing may be given twice.
pub fn together<'a>(all: impl IntoIterator<Item = &'a Settings>, errors: &mut Errors) -> Settings {
    let (mut together, mut seen) = (Settings::default(), HashSet::new());
    let mut given = |what: String, tokens: &dyn ToTokens| {
        if let Some(what) = seen.replace(what) {
            errors.at(tokens, format!("{what} is given twice"));
        }
    };
    for settings in all {
        let Settings { domain, source, cases, seed, timeout_ms, block_on, .. } = settings;
        for (key, entries) in [("domain", domain), ("source", source), ("fixture", &settings.fixtures)] {
            for entry in entries {
                given(format!("the `{key}` of `{}`", entry.target.text), &entry.target);
            }
        }
        for var in &settings.vars {
            given(format!("`{}` in `vars`", var.name), &var.name);
        }
        for entry in &settings.types {
            given(format!("the type of `{}`", entry.name), &entry.name);
        }
        for (key, value) in
            [("cases", cases), ("seed", seed), ("timeout_ms", timeout_ms), ("block_on", block_on)]
        {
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
        // Neither of a fixture and a domain outranks the other here, so both stay, and the clash is reported later.
        let both = |entries: fn(&Settings) -> &Vec<Assignment>| {
            [&entries(&together)[..], entries(settings)].concat()
        };
        let (domain, source, fixtures) =
            (both(|it| &it.domain), both(|it| &it.source), both(|it| &it.fixtures));
        together = Settings { domain, source, fixtures, ..over(settings, &together) };
    }
    together
}
