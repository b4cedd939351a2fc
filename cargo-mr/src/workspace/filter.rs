//! Choosing functions by name.

use anyhow::{Result, bail};

use super::Function;

/// Keeps the functions that `filter` names. If it names none in full, keeps those whose name contains it,
/// and failing that, those whose path does. Matching nothing is an error that gives the nearest names.
pub fn select(functions: Vec<Function>, filter: Option<&str>) -> Result<Vec<Function>> {
    let Some(filter) = filter else { return Ok(functions) };
    let names: Vec<(&str, &str)> =
        functions.iter().map(|it| (it.module.as_str(), it.name.as_str())).collect();
    let chosen = matching(&names, filter)?;
    Ok(functions.into_iter().zip(chosen).filter_map(|(it, chosen)| chosen.then_some(it)).collect())
}

/// The functions whose name, or the end of whose path, is the whole of `name`. A free function wins over methods.
pub fn named<'a>(functions: &'a [Function], name: &str) -> Vec<&'a Function> {
    let mut found: Vec<&Function> =
        functions.iter().filter(|it| is_named(&it.module, &it.name, name)).collect();
    if found.iter().any(|it| it.name == name) {
        found.retain(|it| it.name == name);
    }
    found
}

/// Whether `wanted` is the whole of a function's name, with or without the end of its module's path.
pub fn is_named(module: &str, name: &str, wanted: &str) -> bool {
    let suffix = format!("::{}", wanted.strip_prefix("crate::").unwrap_or(wanted));
    [name, &plain(name)].iter().any(|name| format!("::{module}::{name}").ends_with(&suffix))
}

fn matching(functions: &[(&str, &str)], filter: &str) -> Result<Vec<bool>> {
    type Rule<'a> = &'a dyn Fn(&str, &str) -> bool;
    let rules: [Rule; 3] = [
        &|module, name| is_named(module, name, filter),
        &|_, name| name.contains(filter),
        &|module, name| format!("{module}::{name}").contains(filter),
    ];
    for rule in rules {
        let chosen: Vec<bool> = functions.iter().map(|(module, name)| rule(module, name)).collect();
        if chosen.contains(&true) {
            return Ok(chosen);
        }
    }

    let names = functions.iter().map(|(_, name)| *name).collect();
    bail!("no function that carries #[metamorphic] matches `{filter}`; {}", nearest(names, filter))
}

/// Says which of `names` are most like `filter`.
pub fn nearest(mut names: Vec<&str>, filter: &str) -> String {
    let last = |path: &str| path.rsplit("::").next().unwrap_or(path).to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&last(name), &last(filter));
    names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)).then(a.cmp(b)));
    names.dedup();
    let nearest: Vec<String> = names.iter().take(3).map(|name| format!("`{name}`")).collect();
    format!("the nearest {} {}", if nearest.len() == 1 { "is" } else { "are" }, nearest.join(", "))
}

/// `Panel::outline` for `<Panel<T> as Outline>::outline`, and `type` for `r#type`.
fn plain(name: &str) -> String {
    let Some((owner, method)) = name.rsplit_once("::") else { return name.replace("r#", "") };
    let owner = owner.strip_prefix('<').and_then(|it| it.split(" as ").next()).unwrap_or(owner);
    format!("{}::{method}", owner.split('<').next().unwrap_or(owner)).replace("r#", "")
}

#[test]
fn a_whole_name_wins_over_a_part() {
    let functions =
        [("shapes", "area"), ("shapes::solid", "area_of"), ("shapes", "<Panel<T> as Outline>::outline")];
    let chosen = |filter| matching(&functions, filter).unwrap();
    assert_eq!(chosen("area"), [true, false, false]);
    assert_eq!(chosen("are"), [true, true, false]);
    assert_eq!(chosen("solid"), [false, true, false]);
    assert_eq!(chosen("shapes::area"), [true, false, false]);
    assert_eq!(chosen("Panel::outline"), [false, false, true]);
    let error = matching(&functions, "aera").unwrap_err().to_string();
    assert!(error.contains("the nearest are `area`, "), "{error}");
}
