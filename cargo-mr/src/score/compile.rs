//! Builds the instrumented program, dropping what the compiler rejects until it is accepted.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};
use syn::Expr;

use super::constness::{ConstCallers, make_plain};
use super::instrument::{Part, Unit, instrument};
use super::model::MutationOperator;
use super::mutate::Omission;
use super::prepare::Instrumentation;
use super::sharers::Sharers;
use crate::source::syntax::last_name;
use crate::text;
use crate::workspace::scratch::{Edits, Scratch};
use crate::workspace::{Build, CompileError, ErrorSpan, Program};

/// Errors about moves and borrows, which depend on how control flows.
const FLOW_ERRORS: [&str; 8] = ["E0381", "E0382", "E0384", "E0499", "E0502", "E0503", "E0505", "E0506"];

/// For each instrumented file, what each stretch of its text is.
type Parts = BTreeMap<PathBuf, Vec<(Range<usize>, Part)>>;

/// Afterwards `source` holds only the mutants that compiled. Each round drops something, so this ends.
pub fn compile(scratch: &mut Scratch, program: &Program, source: &mut Instrumentation) -> Result<Build> {
    let (mut sharers, mut const_callers) = (Sharers::default(), ConstCallers::default());
    loop {
        let (mut edits, parts) = write(source, &const_callers);
        sharers.add_to(&mut edits, &source.appendices[&0]);
        let mut build = scratch.build(&edits, &[program])?;
        if build.succeeded {
            return Ok(build);
        }
        if sharers.find(&build.errors, &scratch.root()) {
            continue;
        }
        let has_mended = const_callers.mend(&mut build.errors, &edits, source);
        let blamed =
            narrowest(build.errors.iter().filter_map(|error| blame(error, &parts, &source.units)).collect());
        if !has_mended && blamed.is_empty() {
            bail!(
                "the instrumented copy in {} does not build, and no mutant is the cause:\n{}",
                scratch.root().display(),
                build.failure_text()
            );
        }
        // From the back, so that the numbers of the arms still to go stay right.
        for part in blamed.into_iter().rev() {
            drop_part(source, part);
        }
    }
}

fn write(source: &Instrumentation, const_callers: &ConstCallers) -> (Edits, Parts) {
    let plain = const_callers.plain(source);
    let mut files: BTreeSet<usize> = source.appendices.keys().copied().collect();
    files.extend(source.live_units().map(|(_, unit)| unit.file).chain(plain.iter().map(|(_, it)| it.file)));
    let (mut edits, mut parts) = (Edits::new(), Parts::new());
    for file in files {
        let mut text = source.index.files[file].text.clone();
        plain
            .iter()
            .filter(|(_, it)| it.file == file)
            .for_each(|(_, function)| make_plain(&mut text, function));
        let done = instrument(&text, source.live_units().filter(|(_, unit)| unit.file == file));
        let appendix = source.appendices.get(&file).map_or("", String::as_str);
        edits.insert(source.paths[file].clone(), done.text + appendix);
        parts.insert(source.paths[file].clone(), done.parts);
    }
    (edits, parts)
}

/// The smallest part that could have caused the error.
fn blame(error: &CompileError, parts: &Parts, units: &[Unit]) -> Option<Part> {
    let parts_at = |span: &ErrorSpan| parts.get(&span.path).into_iter().flatten();
    let holds =
        |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
    let innermost = |span: &ErrorSpan| {
        let around = parts_at(span).filter(|(range, _)| holds(range, &span.bytes));
        around.min_by_key(|(range, _)| range.len()).map(|&(_, part)| part)
    };
    let around = || error.spans.iter().filter_map(innermost);
    if let Some(arm) = around().find(|part| matches!(part, Part::Mutant { .. })) {
        return Some(arm);
    }
    if FLOW_ERRORS.contains(&error.code.as_deref().unwrap_or_default())
        && let Some(unit) = around().next().map(Part::unit)
    {
        let in_unit =
            || error.spans.iter().filter(|span| innermost(span).is_some_and(|it| it.unit() == unit));
        let first = in_unit().min_by_key(|span| span.bytes.start)?;
        let end = in_unit().map(|span| span.bytes.end).max()?;
        let later =
            parts_at(first).filter(|(range, part)| range.start > first.bytes.start && part.unit() == unit);
        let suspects =
            later.filter_map(|(range, part)| Some((range.start > end, lost_flow(*part, units)?, *part)));
        if let Some((.., arm)) = suspects.min() {
            return Some(arm);
        }
    }
    // A site inside the faulty expression may have changed its type, or made a value of a place.
    let inside = error.spans.iter().filter(|span| span.primary).flat_map(|span| {
        parts_at(span).filter(|(range, part)| matches!(part, Part::Site { .. }) && holds(&span.bytes, range))
    });
    if let Some(&(_, site)) = inside.max_by_key(|(range, _)| range.len()) {
        return Some(site);
    }
    around().min_by_key(|part| matches!(part, Part::Unit(_)))
}

/// Statements whose deletion can make a move or a borrow wrong far from the mutant, the likelier first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Flow {
    Drop,
    Jump,
    Assignment,
}

fn lost_flow(part: Part, units: &[Unit]) -> Option<Flow> {
    let Part::Mutant { unit, site, change } = part else { return None };
    let change = &units[unit].mutations.sites[site].changes[change];
    match syn::parse_str(&change.original)
        .ok()
        .filter(|_| change.operator == MutationOperator::DeleteStatement)?
    {
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => Some(Flow::Jump),
        Expr::Assign(_) => Some(Flow::Assignment),
        Expr::Call(call) if matches!(&*call.func, Expr::Path(it) if last_name(&it.path) == "drop") => {
            Some(Flow::Drop)
        }
        _ => None,
    }
}

/// Keeps only the smallest kind of part that is blamed in each unit, as one error brings on wider ones.
fn narrowest(blamed: BTreeSet<Part>) -> Vec<Part> {
    let rank = |part: &Part| match *part {
        Part::Mutant { unit, .. } => (unit, 0),
        Part::Site { unit, .. } => (unit, 1),
        Part::Unit(unit) => (unit, 2),
    };
    let ranks: BTreeSet<(usize, u8)> = blamed.iter().map(rank).collect();
    blamed.into_iter().filter(|part| ranks.range((rank(part).0, 0)..rank(part)).next().is_none()).collect()
}

fn drop_part(source: &mut Instrumentation, part: Part) {
    match part {
        Part::Mutant { unit, site, change } => {
            drop(source.units[unit].mutations.sites[site].changes.remove(change))
        }
        Part::Site { unit, site } => {
            let mutations = &mut source.units[unit].mutations;
            if let Some(change) = std::mem::take(&mut mutations.sites[site].changes).first() {
                let what = format!("`{}`", text::fit(&change.original, 40, ".."));
                mutations.omissions.push(Omission {
                    line: change.start.line,
                    what,
                    why: "no switch compiles there",
                });
            }
        }
        Part::Unit(unit) => source.units[unit].skipped = Some("it does not compile once instrumented"),
    }
}
