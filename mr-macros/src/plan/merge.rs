//! How settings combine.

use crate::errors::Errors;
use crate::parse::settings::Settings;
use quote::ToTokens;

/// `own` first, and then what `shared` has under other keys.
fn keyed<T: Clone>(own: &[T], shared: &[T], key: impl Fn(&T) -> String) -> Vec<T> {
    let inherited = shared.iter().filter(|item| !own.iter().any(|mine| key(mine) == key(item)));
    inherited.chain(own).cloned().collect()
}

/// A relation's own settings win, parameter by parameter. `valid`, `when` and `example` add up.
pub fn over(own: &Settings, shared: &Settings) -> Settings {
    Settings {
        domain: keyed(&own.domain, &shared.domain, |bound| bound.target.text.clone()),
        source: keyed(&own.source, &shared.source, |bound| bound.target.text.clone()),
        vars: keyed(&own.vars, &shared.vars, |var| var.name.to_string()),
        types: keyed(&own.types, &shared.types, |(name, _)| name.to_string()),
        valid: [&shared.valid[..], &own.valid].concat(),
        when: [&shared.when[..], &own.when].concat(),
        examples: [&shared.examples[..], &own.examples].concat(),
        tol: own.tol.clone().or_else(|| shared.tol.clone()),
        cases: own.cases.clone().or_else(|| shared.cases.clone()),
        seed: own.seed.clone().or_else(|| shared.seed.clone()),
        timeout_ms: own.timeout_ms.clone().or_else(|| shared.timeout_ms.clone()),
        block_on: own.block_on.clone().or_else(|| shared.block_on.clone()),
        output: own.output.clone().or_else(|| shared.output.clone()),
    }
}

/// What a `compose` attribute says of the source holds for its first part alone.
pub fn composed(own: &Settings, part: &Settings, is_first: bool) -> Settings {
    if is_first {
        return over(own, part);
    }
    let merged = over(&Settings { when: Vec::new(), vars: Vec::new(), ..own.clone() }, part);
    Settings { source: Vec::new(), examples: Vec::new(), ..merged }
}

/// Settings of equal rank, among which nothing may be given twice.
pub fn together<'a>(all: impl IntoIterator<Item = &'a Settings>, errors: &mut Errors) -> Settings {
    let (mut merged, mut seen) = (Settings::default(), Vec::new());
    for settings in all {
        let mut given: Vec<(String, &dyn ToTokens)> = Vec::new();
        given.extend(
            settings
                .domain
                .iter()
                .map(|bound| (format!("the `domain` of `{}`", bound.target.text), &bound.target as _)),
        );
        given.extend(
            settings
                .source
                .iter()
                .map(|bound| (format!("the `source` of `{}`", bound.target.text), &bound.target as _)),
        );
        given.extend(settings.vars.iter().map(|var| (format!("`{}` in `vars`", var.name), &var.name as _)));
        given.extend(settings.types.iter().map(|(name, _)| (format!("the type of `{name}`"), name as _)));
        let single = [
            ("cases", &settings.cases),
            ("seed", &settings.seed),
            ("timeout_ms", &settings.timeout_ms),
            ("block_on", &settings.block_on),
        ];
        given.extend(
            single.into_iter().filter_map(|(key, value)| Some((format!("`{key}`"), value.as_ref()? as _))),
        );
        given.extend(settings.output.iter().map(|name| ("`output`".into(), name as _)));
        given.extend(settings.tol.iter().map(|tol| ("`tol`".into(), &tol.tokens as _)));
        for (what, tokens) in given {
            if seen.contains(&what) {
                errors.at(tokens, format!("{what} is given twice"));
            }
            seen.push(what);
        }
        merged = over(settings, &merged);
    }
    merged
}
