//! What `cargo mr discover` prints.

use anyhow::Result;
use console::style;
use mr_analysis::discovery::{Candidate, Engine, Form, Law};
use mr_runtime::wire::CallRole;
use serde_json::{Value, json};

use crate::discover::{Discovery, Held, Miss, SourceStatus, Verified};
use crate::score::Strength;
use crate::{say, text, ui};

/// One fault spoils many relations, so a few near misses say enough.
const NEAR_MISSES_SHOWN: usize = 3;
const SURVIVORS_SHOWN: usize = 5;
const CAVEAT: &str = "A mined relation describes what the code does, bugs included. \
                      A person must confirm that each one is intended.";

/// `Inc(a) => eq(f + b), when a > 1`
pub fn statement(candidate: &Candidate) -> String {
    let settings = [("when", &candidate.when), ("valid", &candidate.valid), ("vars", &candidate.vars)];
    let settings = settings.into_iter().filter_map(|(key, text)| Some(format!(", {key} {}", text.as_ref()?)));
    let further = shown_settings(candidate).chain(&candidate.inherited).map(|setting| format!(", {setting}"));
    format!("{}{}", candidate.claim(), String::from_iter(settings.chain(further)))
        .replace("core::f64::consts::", "")
}

/// An `example` is there only to make a near miss fail, and the counterexample shows it.
fn shown_settings(candidate: &Candidate) -> impl Iterator<Item = &String> {
    candidate.settings.iter().filter(|setting| !setting.starts_with("example("))
}

pub fn function(discovery: &Discovery, all: bool) {
    let function = discovery.function;
    ui::heading(function.signature(), function.location());
    if let Some(problem) = &discovery.problem {
        say!("  {}: {}", style("not searched").red().bold(), problem.message);
    }
    discovery.notes.iter().for_each(|note| say!("  {}: {note}", style("note").cyan().bold()));

    if !discovery.relations.is_empty() {
        let heading = ["support", "complexity", "relation"].map(|title| style(title).dim().to_string());
        let rows = discovery.relations.iter().map(|Verified { candidate, result }| {
            let mut relation = statement(candidate);
            if let Some(law) = candidate.law {
                relation += &style(format!("  ({})", law.name())).dim().to_string();
            }
            if result.status == SourceStatus::Present {
                relation += &style("  (in the source)").dim().to_string();
            }
            [format!("100% of {}", result.groups), candidate.complexity.to_string(), relation]
        });
        ui::table("  ", [heading].into_iter().chain(rows));
        discovery.strength.iter().for_each(strength);
        if discovery.omitted > 0 {
            say!("  left out: {}, which --all keeps", text::count(discovery.omitted, "further candidate"));
        }
    } else if discovery.problem.is_none() {
        say!("  no relation found");
    }

    let shown = if all { usize::MAX } else { NEAR_MISSES_SHOWN };
    for Verified { candidate, result } in discovery.near_misses.iter().take(shown) {
        say!("\n  {}: {}", style("near miss").yellow().bold(), statement(candidate));
        let support = text::fine_percent_down(result.support());
        say!("    held in {support} of {} groups; the simplest counterexample:", result.groups);
        for (role, call) in &result.calls {
            say!("    {:<10} {call}", role_name(*role));
        }
    }
    if let hidden @ 1.. = discovery.near_misses.len().saturating_sub(shown) {
        say!("\n  and {hidden} more, which --all and --json show");
    }
    say!();
}

fn strength(strength: &Strength) {
    let Strength { tried, mutants, violated, survivors } = strength;
    let sample = if tried < mutants { format!(" (a sample of its {mutants})") } else { String::new() };
    let score = style(text::percent_down(strength.score()).to_string()).bold();
    say!(
        "  score {score}: {} of {tried} mutants killed, {violated} by a violation{sample}",
        strength.killed()
    );
    for mutant in survivors.iter().take(SURVIVORS_SHOWN) {
        say!("    {}  {}:{}:{}  {mutant}", style("survives").red(), mutant.file, mutant.line, mutant.column);
    }
    if let hidden @ 1.. = survivors.len().saturating_sub(SURVIVORS_SHOWN) {
        say!("    and {hidden} more, which --json shows");
    }
}

pub fn summary(discoveries: &[Discovery], writes: bool) {
    let count = |status| discoveries.iter().map(|it| it.count(status)).sum::<usize>();
    let (new, present) = (count(SourceStatus::New), count(SourceStatus::Present));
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
    if discoveries.iter().filter_map(|it| it.strength.as_ref()).any(|it| !it.survivors.is_empty()) {
        say!("A mutant that survives may be equivalent to the original. `cargo mr score` looks into that.");
    }
    if new > 0 {
        say!("{CAVEAT}");
        if !writes {
            say!("Add them one by one with --interactive, or all at once with --write.");
        }
    }
}

pub fn written(discoveries: &[Discovery]) {
    if discoveries.iter().all(|it| it.count(SourceStatus::Written) == 0) {
        say!("Nothing was written.");
    }
    for discovery in discoveries {
        if let count @ 1.. = discovery.count(SourceStatus::Written) {
            let (attributes, function) = (text::count(count, "attribute"), discovery.function);
            say!("Wrote {attributes} on `{}` in {}.", function.name, function.path.display());
        }
    }
}

pub fn json(discoveries: &[Discovery], seed: u64) -> Result<()> {
    let relation = |Verified { candidate, result }: &Verified<Held>| {
        entry(candidate, json!({ "support": 1.0, "groups": result.groups, "status": result.status }))
    };
    let near_miss = |Verified { candidate, result }: &Verified<Miss>| {
        let calls: Vec<Value> = result
            .calls
            .iter()
            .map(|(role, call)| json!({ "role": role_name(*role), "call": call }))
            .collect();
        entry(
            candidate,
            json!({ "support": result.support(), "groups": result.groups, "counterexample": calls }),
        )
    };
    let function = |discovery: &Discovery| {
        json!({
            "name": discovery.function.name,
            "module": discovery.function.module,
            "package": discovery.function.program.package,
            "file": discovery.function.path,
            "line": discovery.function.line,
            "problem": discovery.problem,
            "notes": discovery.notes,
            "relations": discovery.relations.iter().map(relation).collect::<Vec<_>>(),
            "omitted": discovery.omitted,
            "strength": discovery.strength.as_ref().map(|it| json!({
                "mutants": it.mutants,
                "tried": it.tried,
                "killed": it.killed(),
                "violated": it.violated,
                "score": it.score(),
                "survivors": it.survivors,
            })),
            "near_misses": discovery.near_misses.iter().map(near_miss).collect::<Vec<_>>(),
        })
    };
    let functions: Vec<Value> = discoveries.iter().map(function).collect();
    ui::json(&json!({ "seed": seed, "caveat": CAVEAT, "functions": functions }))
}

fn entry(candidate: &Candidate, result: Value) -> Value {
    let mut entry = json!({
        "name": candidate.name,
        "dmo": candidate.dmo,
        "rel": candidate.rel,
        "when": candidate.when,
        "valid": candidate.valid,
        "vars": candidate.vars,
        "inherited": candidate.inherited,
        "settings": shown_settings(candidate).collect::<Vec<_>>(),
        "law": candidate.law.map(Law::name),
        "form": match candidate.form {
            Form::Equality => "equality",
            Form::Implicit => "implicit",
            Form::Inequality => "inequality",
        },
        "complexity": candidate.complexity,
        "engine": if candidate.engine == Engine::Gep { "gep" } else { "templates" },
    });
    if let (Value::Object(fields), Value::Object(more)) = (&mut entry, result) {
        fields.extend(more);
    }
    entry
}

fn role_name(role: CallRole) -> &'static str {
    match role {
        CallRole::Source => "source",
        CallRole::FollowUp => "follow-up",
    }
}
