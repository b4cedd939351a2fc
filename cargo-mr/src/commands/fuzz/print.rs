//! What `cargo mr fuzz` prints.

use console::style;
use mr_runtime::wire::fuzz::Reach;
use serde_json::{Value, json};

use crate::fuzz::{Fault, MissingDomain, Relation, Results, Settings, Verdict};
use crate::text::{self, thousands};
use crate::{say, ui};

pub(super) fn results(&Results { ref relations, time, interrupted }: &Results, settings: &Settings) {
    let failed = relations.iter().filter(|relation| relation.fault.is_some()).count();
    let stopped_at_fault = failed > 0 && !settings.keep_going;
    let was_cut_short = stopped_at_fault || interrupted;
    for relations in relations.chunk_by(|a, b| a.test.function == b.test.function) {
        let function = &relations[0].test.function;
        ui::heading(&function.name, format!("{}:{}", function.file, function.line));
        ui::table("  ", relations.iter().map(row));
        say!();
    }
    missing_domains(relations);
    for relation in relations {
        if let Some(crash) = &relation.unexplained {
            let test = &relation.test.test;
            ui::warn(format_args!(
                "in {test}, {crash}; no input did so again, so look for a leak or other lasting state"
            ));
        }
        match &relation.fault {
            Some(fault) => say!("{}\n", fault.report),
            None if relation.verdict() == Verdict::Unchecked && !was_cut_short => {
                say!("{}\n", unchecked(relation))
            }
            None => {}
        }
    }
    let held = relations.iter().filter(|relation| relation.verdict() == Verdict::Held).count();
    // A search that was cut short says nothing against a relation that it has not checked.
    let ending = match if was_cut_short { failed } else { relations.len() - held } {
        0 if interrupted => style("no fault found until the interrupt".to_owned()).yellow(),
        0 => style("no fault found".to_owned()).green(),
        _ if stopped_at_fault && failed < relations.len() => {
            style(format!("{failed} failed; --keep-going would go on with the others")).red()
        }
        count => style(format!("{count} failed")).red(),
    };
    let checked = thousands(relations.iter().map(|relation| relation.checked).sum::<u64>());
    let (count, seconds) = (text::count(relations.len(), "relation"), time.as_secs_f64());
    say!("{count}, {checked} groups checked in {seconds:.1} s (seed {}): {ending}", settings.seed);
}

fn row(relation: &Relation) -> [String; 5] {
    let verdict = style(format!("{:?}", relation.verdict()).to_lowercase());
    [
        relation.test.name.clone(),
        if relation.fault.is_some() { verdict.red() } else { verdict }.to_string(),
        format!("{} checked", thousands(relation.checked)),
        format!("{} skipped", thousands(relation.all_skipped())),
        format!("{} edges", thousands(relation.edges)),
    ]
}

fn missing_domains(relations: &[Relation]) {
    let relations = Vec::from_iter(relations.iter().filter(|relation| !relation.missing_domains.is_empty()));
    if relations.is_empty() {
        return;
    }
    say!(
        "{}",
        style("A domain may be missing. These lie outside the default window, and do not fail the run:")
            .yellow()
    );
    for relation in relations {
        say!("  {}  {}:{}", relation.test.test, relation.test.function.file, relation.test.line);
        for MissingDomain { what, inputs } in relation.missing_domains.values() {
            say!("    {what}\n      at {}", inputs_in_brief(inputs));
        }
        let Reach { bits, length } = relation.limit;
        let numbers = (bits < Reach::WIDEST.bits).then(|| format!("numbers of {} bits", bits.max(10)));
        let items = (length < Reach::WIDEST.length).then(|| format!("{} items", thousands(length)));
        let limits = Vec::from_iter(numbers.into_iter().chain(items));
        if !limits.is_empty() {
            say!("    from then on the search kept to {}", limits.join(" and "));
        }
    }
    say!(
        "State what the function accepts with `domain(..)`. With `any()` as the domain, these are faults.\n"
    );
}

/// The size of a long input is often what matters, so it is given.
fn inputs_in_brief(inputs: &[(String, String)]) -> String {
    Vec::from_iter(inputs.iter().map(|(name, value)| format!("{name} = {}", text::excerpt(value, 100))))
        .join(", ")
}

fn unchecked(relation: &Relation) -> String {
    let checked = match relation.checked {
        0 => "no group".to_owned(),
        count => format!("{} groups, and no mutation changed any input", thousands(count)),
    };
    let commonest = relation.skipped.iter().max_by_key(|(_, count)| **count);
    let skipped = commonest.map(|(cause, count)| format!("{}: {cause}", thousands(count)));
    relation.report("metamorphic test checked too little", [("checked", Some(checked)), ("skipped", skipped)])
}

pub(super) fn json(Results { relations, time, interrupted }: &Results, seed: u64) -> Value {
    let relations = Vec::from_iter(relations.iter().map(relation_json));
    json!({ "seed": seed, "seconds": time.as_secs_f64(), "interrupted": interrupted, "relations": relations })
}

fn relation_json(relation: &Relation) -> Value {
    let named = |inputs: &[(String, String)]| Value::from_iter(inputs.iter().cloned());
    let fault = |Fault { report, inputs, replay, keep, .. }: &Fault| json!({ "report": report, "inputs": named(inputs), "replay": replay, "keep": keep });
    let missing =
        |MissingDomain { what, inputs }: &MissingDomain| json!({ "what": what, "inputs": named(inputs) });
    json!({
        "function": relation.test.function.name,
        "module": relation.test.function.module,
        "package": relation.test.program.package,
        "name": relation.test.name,
        "test": relation.test.test,
        "verdict": relation.verdict(),
        "checked": relation.checked,
        "skipped": relation.all_skipped(),
        "edges": relation.edges,
        "kept": relation.kept,
        "failure": relation.fault.as_ref().map(fault),
        "missing_domains": Vec::from_iter(relation.missing_domains.values().map(missing)),
    })
}
