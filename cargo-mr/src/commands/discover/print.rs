//! What `cargo mr discover` prints.

use anyhow::Result;
use console::style;
use mr_analysis::discovery::{Candidate, Engine, Form};
use serde_json::{Value, json};

use super::Fate;
use crate::discover::{Discovery, Judged, Miss};
use crate::protocol::CallRole;
use crate::{say, text, ui};

/// One fault spoils many relations, so a few near misses say enough.
const NEAR_MISSES_SHOWN: usize = 3;
const CAVEAT: &str = "A mined relation describes what the code does, bugs included. \
                      A person must confirm that each one is intended.";

/// `Inc(a) => eq(f + b), when a > 1`
pub fn statement(candidate: &Candidate) -> String {
    let settings = [("when", &candidate.when), ("valid", &candidate.valid), ("vars", &candidate.vars)];
    let settings = settings.into_iter().filter_map(|(key, text)| Some(format!(", {key} {}", text.as_ref()?)));
    format!("{} => {}{}", candidate.dmo, candidate.rel, settings.collect::<String>())
        .replace("core::f64::consts::", "")
}

pub fn function(discovery: &Discovery, fates: &[Fate], all: bool) {
    let function = discovery.function;
    say!("{}  {}", style(function.signature()).bold(), style(function.location()).dim());
    if let Some(problem) = &discovery.problem {
        say!("  {}: {}", style("not searched").red().bold(), problem.message);
    }
    discovery.notes.iter().for_each(|note| say!("  {}: {note}", style("note").cyan().bold()));

    if !discovery.relations.is_empty() {
        let heading = ["support", "complexity", "relation"].map(|title| style(title).dim().to_string());
        let rows = discovery.relations.iter().zip(fates).map(|(Judged { candidate, evidence }, fate)| {
            let known = if *fate == Fate::Present {
                style("  (in the source)").dim().to_string()
            } else {
                String::new()
            };
            [format!("100% of {evidence}"), candidate.complexity.to_string(), statement(candidate) + &known]
        });
        ui::table("  ", [heading].into_iter().chain(rows));
    } else if discovery.problem.is_none() {
        say!("  no relation found");
    }

    let shown = if all { usize::MAX } else { NEAR_MISSES_SHOWN };
    for Judged { candidate, evidence } in discovery.near_misses.iter().take(shown) {
        say!("\n  {}: {}", style("near miss").yellow().bold(), statement(candidate));
        say!(
            "    held in {} of {} groups; the simplest counterexample:",
            text::fine_percent_down(evidence.support()),
            evidence.groups
        );
        for (role, call) in &evidence.calls {
            say!("    {:<10} {call}", if *role == CallRole::Source { "source" } else { "follow-up" });
        }
    }
    if let hidden @ 1.. = discovery.near_misses.len().saturating_sub(shown) {
        say!("\n  and {hidden} more, which --all and --json show");
    }
    say!();
}

pub fn summary(discoveries: &[Discovery], fates: &[Vec<Fate>], writes: bool) {
    let count = |wanted| fates.iter().flatten().filter(|fate| **fate == wanted).count();
    let (new, present) = (count(Fate::New), count(Fate::Present));
    let near_misses: usize = discoveries.iter().map(|it| it.near_misses.len()).sum();
    let problems = discoveries.iter().filter(|it| it.problem.is_some()).count();
    let mut line = format!(
        "{} in {}",
        text::count(new + present, "relation"),
        text::count(discoveries.len(), "function")
    );
    if present > 0 {
        line += &format!(", {present} in the source already");
    }
    if near_misses > 0 {
        line += &format!(", {}", text::count(near_misses, "near miss"));
    }
    if problems > 0 {
        line += &format!(", {problems} not searched");
    }
    say!("{line}");
    if near_misses > 0 {
        say!(
            "A near miss is often a bug, unless it fails at a threshold that you meant. It is never written."
        );
    }
    if new > 0 {
        say!("{CAVEAT}");
        if !writes {
            say!("Add them one by one with --interactive, or all at once with --write.");
        }
    }
}

pub fn written(discoveries: &[Discovery], fates: &[Vec<Fate>]) {
    if !fates.iter().flatten().any(|fate| *fate == Fate::Written) {
        say!("Nothing was written.");
    }
    for (Discovery { function, .. }, fates) in discoveries.iter().zip(fates) {
        if let count @ 1.. = fates.iter().filter(|fate| **fate == Fate::Written).count() {
            say!(
                "Wrote {} on `{}` in {}.",
                text::count(count, "attribute"),
                function.name,
                function.path.display()
            );
        }
    }
}

pub fn json(discoveries: &[Discovery], fates: &[Vec<Fate>], seed: u64) -> Result<()> {
    let relation = |(it, fate): (&Judged<u64>, &Fate)| {
        entry(&it.candidate, json!({ "support": 1.0, "groups": it.evidence, "status": fate }))
    };
    let near_miss = |Judged { candidate, evidence }: &Judged<Miss>| {
        let calls: Vec<Value> =
            evidence.calls.iter().map(|(role, call)| json!({ "role": role, "call": call })).collect();
        entry(
            candidate,
            json!({ "support": evidence.support(), "groups": evidence.groups, "counterexample": calls }),
        )
    };
    let function = |(discovery, fates): (&Discovery, &Vec<Fate>)| {
        json!({
            "name": discovery.function.name,
            "module": discovery.function.module,
            "package": discovery.function.program.package,
            "file": discovery.function.path,
            "line": discovery.function.line,
            "problem": discovery.problem,
            "notes": discovery.notes,
            "relations": discovery.relations.iter().zip(fates).map(relation).collect::<Vec<_>>(),
            "near_misses": discovery.near_misses.iter().map(near_miss).collect::<Vec<_>>(),
        })
    };
    let functions: Vec<Value> = discoveries.iter().zip(fates).map(function).collect();
    ui::json(&json!({ "seed": seed, "caveat": CAVEAT, "functions": functions }))
}

fn entry(candidate: &Candidate, evidence: Value) -> Value {
    let mut entry = json!({
        "name": candidate.name,
        "dmo": candidate.dmo,
        "rel": candidate.rel,
        "when": candidate.when,
        "valid": candidate.valid,
        "vars": candidate.vars,
        "form": match candidate.form {
            Form::Equality => "equality",
            Form::Implicit => "implicit",
            Form::Inequality => "inequality",
        },
        "complexity": candidate.complexity,
        "engine": if candidate.engine == Engine::Gep { "gep" } else { "templates" },
    });
    if let (Value::Object(fields), Value::Object(more)) = (&mut entry, evidence) {
        fields.extend(more);
    }
    entry
}
