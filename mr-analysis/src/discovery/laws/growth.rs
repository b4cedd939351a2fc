//! Laws by which one output holds the other: a longer input or a larger count only adds to it, or only takes from it.

use mr_runtime::value::{Precision, ShapeKind, Value};

use super::claim::{Change, Claim};
use super::search::Search;
use super::values::{has_text, is_subset, items, joined};
use crate::discovery::{Law, Stopped};

/// Which of the two outputs holds the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Grows,
    Shrinks,
}

/// Adds 1 to each integer, such as a limit, an offset or a number of copies.
pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    if !search.outputs().all(|it| it.length().is_some()) {
        return Ok(());
    }
    let outline = search.outline;
    for (at, operand) in outline.changeable() {
        if !matches!(operand.shape.kind, ShapeKind::Number(Precision::Integer, _)) {
            continue;
        }
        let groups = search.follow_ups(&[], |_, input, _| {
            let Value::Int(count) = &mut input[at] else { return None };
            count.checked_add(1).map(|next| *count = next)
        })?;
        let mut claims = further_copies(search);
        claims.extend(
            [Direction::Grows, Direction::Shrinks].into_iter().flat_map(|it| containments(search, it)),
        );
        search.propose(at, &Change::by(format!("Inc({})", operand.name)), &groups, &claims);
    }
    Ok(())
}

/// That the output gains one more copy of a sequence among the arguments.
fn further_copies(search: &Search) -> Vec<Claim<'static>> {
    let [f, _] = search.inner_outputs();
    let sequences = search.outline.operands.iter().enumerate();
    let sequences = sequences.filter(|(_, it)| !it.ty.is_empty() && it.collection().is_some());
    let claims = sequences.map(|(at, operand)| {
        let rel = format!("eq([&{f}[..], &{}[..]].concat())", operand.name);
        Claim::partial(Law::Concatenation, rel, move |it| {
            let holds = joined(it.f(), &it.input[at]).as_ref() == Some(it.f2());
            (!holds || it.differs()).then_some(holds)
        })
    });
    claims.collect()
}

/// The ways in which one output may hold the other, strongest first.
pub(super) fn containments(search: &Search, direction: Direction) -> Vec<Claim<'static>> {
    let [f, f2] = search.inner_outputs();
    let (whole, part) = if direction == Direction::Grows { (f2, f) } else { (f, f2) };
    let claim = |rel: String, holds: fn(&Value, &Value) -> bool| {
        Claim::partial(Law::Containment, rel, move |it| {
            let (whole, part) =
                if direction == Direction::Grows { (it.f2(), it.f()) } else { (it.f(), it.f2()) };
            (it.differs() && part.length() != Some(0)).then(|| holds(whole, part))
        })
    };
    let ends = |lend: &str| {
        vec![
            claim(format!("{whole}.starts_with({lend}{part})"), |whole, part| {
                items(whole).starts_with(&items(part))
            }),
            claim(format!("{whole}.ends_with({lend}{part})"), |whole, part| {
                items(whole).ends_with(&items(part))
            }),
        ]
    };
    let mut claims = match search.outputs().next() {
        Some(Value::Str(_)) => {
            return ends("&*")
                .into_iter()
                .chain([claim(format!("{whole}.contains(&*{part})"), has_text)])
                .collect();
        }
        Some(Value::List(_)) => ends("&"),
        Some(Value::Set(_)) if !search.gives_maps() => Vec::new(),
        _ => return Vec::new(),
    };
    // In a closure, `?` would be Rust's own.
    if search.is_absent.is_none() {
        let rel = format!("{part}.iter().all(|it| {whole}.contains(it))");
        claims.push(claim(rel, |whole, part| is_subset(part, whole)));
    }
    claims
}
