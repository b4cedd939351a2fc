//! Keeps a search to the text and listed values that a function's own relations keep to.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use mr_runtime::wire::{Scope, Style};

use crate::driver::{Launch, Session};
use crate::inputs::{Part, is_within};
use crate::source::Marker;
use crate::workspace::{Function, Test};

/// The `source` and `domain` arguments that a new relation must take over from those that the function has.
///
/// A search uses only the settings that stand in an attribute of their own. Without these it would call a function
/// with any path, although each of its relations lists two. An input that some relation draws freely needs none.
pub fn inherited<'a>(
    function: &'a Function,
    markers: &[Marker],
    timeout: Duration,
) -> Result<Option<String>> {
    let mut shared = BTreeSet::new();
    for marker in markers.iter().filter(|marker| !marker.arguments.is_relation()) {
        let given = marker.arguments.attribute().settings;
        shared.extend(given.source.into_iter().map(|entry| ("source", entry.target.text)));
        shared.extend(given.domain.into_iter().map(|entry| ("domain", entry.target.text)));
    }
    let own_entries = |test: &'a Test| {
        let entries = [("source", &test.source), ("domain", &test.domain)].into_iter();
        entries
            .flat_map(|(key, entries)| entries.iter().map(move |(target, domain)| (key, target, domain)))
            .filter(|&(key, target, _)| !shared.contains(&(key, target.clone())))
    };
    let is_limited_by_all = |target: &str| {
        let overlaps = |other: &str| is_within(target, other) || is_within(other, target);
        function.relations().all(|test| own_entries(test).any(|(_, other, _)| overlaps(other)))
    };
    let mut found: Vec<(&str, &String, &String)> = Vec::new();
    for test in function.relations() {
        let own: Vec<_> = own_entries(test).filter(|(_, target, _)| is_limited_by_all(target)).collect();
        if own.is_empty() {
            continue;
        }
        let inputs = Session::new(test, Launch::with_timeout(timeout)).shapes(Style::Mixed, Scope::Source)?;
        let parts: Vec<Part> = Part::parameters(test, &inputs).iter().flat_map(Part::with_inner).collect();
        for entry @ (_, target, _) in own {
            let is_numbers =
                parts.iter().find(|it| it.path == *target).is_some_and(|it| it.shape.is_numbers());
            if !is_numbers && found.iter().all(|(_, known, _)| *known != target) {
                found.push(entry);
            }
        }
    }
    let argument = |wanted: &str| {
        let entries = found.iter().filter(|(key, ..)| *key == wanted);
        let entries: Vec<String> =
            entries.map(|(_, target, domain)| format!("{target} = {domain}")).collect();
        (!entries.is_empty()).then(|| format!("{wanted}({})", entries.join(", ").replace('\n', " ")))
    };
    Ok(["domain", "source"]
        .into_iter()
        .filter_map(argument)
        .reduce(|first, second| format!("{first}, {second}")))
}
