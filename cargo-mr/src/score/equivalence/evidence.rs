//! What inputs must have done in the code, before equal outputs say that a mutant is equivalent.
//!
//! A mutant may differ only down a branch that no input took, or at an edge that none hit.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::score::instrument::Unit;
use crate::score::model::MutationOperator;
use crate::score::mutate::Change;
use crate::score::prepare::Instrumentation;

/// What one mutant needs.
pub struct Evidence {
    /// The numbers near the change, around which inputs may tell it from the original.
    pub thresholds: Vec<f64>,
    /// The point for `true` of a comparison that must come out differently in the two versions, on some input.
    pub must_turn: Option<usize>,
    /// The points for both outcomes of each comparison that holds the change, or lies in it.
    outcomes: Vec<usize>,
    /// The points of the early exits before the change, on which it has no effect.
    earlier_exits: Vec<usize>,
}

impl Evidence {
    pub fn of(unit: &Unit, change: &Change) -> Self {
        let holds =
            |outer: &Range<usize>, inner: &Range<usize>| outer.start <= inner.start && inner.end <= outer.end;
        let comparisons = || unit.mutations.comparisons.iter().enumerate();
        let innermost =
            comparisons().filter(|(_, it)| holds(it, &change.range)).min_by_key(|(_, it)| it.len());
        // `i != n` for `i < n` rightly never turns, where `i` counts up to `n`.
        let must_turn = innermost.filter(|&(_, comparison)| {
            change.moves_an_edge
                || *comparison != change.range
                || change.operator != MutationOperator::Relational
        });
        let near = comparisons().filter(|(_, it)| holds(it, &change.range) || holds(&change.range, it));

        // The outermost statement around the change may be a loop, which runs its own earlier parts again.
        let statements = || unit.mutations.statements.iter().enumerate();
        let around = statements().filter(|(_, it)| holds(&it.range, &change.range));
        let start = around.map(|(_, it)| it.range.start).min().unwrap_or(0);
        let earlier_exits = statements().filter(|(_, it)| it.exits && it.range.end <= start);
        Self {
            thresholds: change.thresholds.clone(),
            must_turn: must_turn.map(|(number, _)| unit.comparison_point(number, true)),
            outcomes: near
                .flat_map(|(number, _)| [false, true].map(|it| unit.comparison_point(number, it)))
                .collect(),
            earlier_exits: earlier_exits.map(|(number, _)| unit.statement_point(number)).collect(),
        }
    }

    /// What inputs that have `reached` these points have still not done, for a mutant in `unit`.
    pub fn missing(&self, unit: usize, branches: &Branches, reached: &BTreeSet<usize>) -> Option<String> {
        let related = branches.related(unit);
        let mut needed = branches.statements.iter().filter(|it| related.contains(&it.unit));
        if let Some(missed) =
            needed.find(|it| !reached.contains(&it.point) && !self.earlier_exits.contains(&it.point))
        {
            return Some(format!("no input runs {}", missed.place));
        }
        let is_one_sided = self.outcomes.iter().any(|point| !reached.contains(point));
        is_one_sided.then(|| "its comparison has the same outcome on every input".to_owned())
    }
}

/// The statements of the code that one function runs, and the calls in it.
#[derive(Default)]
pub struct Branches {
    statements: Vec<Branch>,
    calls: Vec<(usize, usize)>,
}

struct Branch {
    unit: usize,
    point: usize,
    /// `src/lib.rs:4`
    place: String,
}

impl Branches {
    /// `calls` are pairs of a caller and a callee.
    pub fn new(source: &Instrumentation, units: &BTreeSet<usize>, calls: &[(usize, usize)]) -> Self {
        let mut statements = Vec::new();
        for (id, unit) in source.live_units().filter(|(id, _)| units.contains(id)) {
            statements.extend(unit.mutations.statements.iter().enumerate().map(|(number, statement)| {
                Branch {
                    unit: id,
                    point: unit.statement_point(number),
                    place: format!("{}:{}", source.file_of(unit), statement.line),
                }
            }));
        }
        let calls = calls.iter().filter(|(caller, callee)| units.contains(caller) && units.contains(callee));
        Self { statements, calls: calls.copied().collect() }
    }

    /// The units that get values from `unit`: itself, those that lead to it, and those that it leads to.
    fn related(&self, unit: usize) -> BTreeSet<usize> {
        let follow = |direction: fn((usize, usize)) -> (usize, usize)| {
            let (mut found, mut pending) = (BTreeSet::from([unit]), vec![unit]);
            while let Some(next) = pending.pop() {
                let steps = self.calls.iter().copied().map(direction).filter(|&(from, _)| from == next);
                pending.extend(steps.map(|(_, to)| to).filter(|&to| found.insert(to)));
            }
            found
        };
        &follow(|call| call) | &follow(|(caller, callee)| (callee, caller))
    }
}
