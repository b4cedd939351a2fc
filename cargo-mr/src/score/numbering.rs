//! Gives each mutant that compiled its id.

use std::collections::HashMap;
use std::ops::Range;

use super::equivalence::Evidence;
use super::model::Mutant;
use super::prepare::Instrumentation;
use super::switch::Arm;

/// A mutant that compiled, and how to switch it on.
pub struct BuiltMutant {
    pub mutant: Mutant,
    pub unit: usize,
    pub arm: Arm,
    /// What inputs must do before they can show it to be equivalent.
    pub evidence: Evidence,
}

/// The ids given so far, by file, site and new code. Several programs may hold one library, and its mutants have
/// the same ids in each.
#[derive(Default)]
pub struct MutantIds(HashMap<(String, Range<usize>, String), usize>);

impl MutantIds {
    /// The mutants of a program that has compiled, in source order.
    pub fn number(&mut self, source: &Instrumentation) -> Vec<BuiltMutant> {
        let mut built = Vec::new();
        for (number, unit) in source.live_units() {
            let mut changes = Vec::new();
            for (position, site) in unit.mutations.sites.iter().enumerate() {
                let point = unit.site_point(position);
                let arms = (1..).map(|number| Arm { point, number });
                changes.extend(site.changes.iter().zip(arms).map(|(change, arm)| (site, change, arm)));
            }
            changes.sort_by_key(|(_, change, _)| change.start);
            for (site, change, arm) in changes {
                let (file, next) = (source.file_of(unit), self.0.len());
                let key = (file.clone(), site.range.clone(), change.code.clone());
                let mutant = Mutant {
                    id: *self.0.entry(key).or_insert(next),
                    file,
                    line: change.start.line,
                    column: change.start.column + 1,
                    function: unit.title.clone(),
                    operator: change.operator,
                    original: change.original.clone(),
                    replacement: change.replacement.clone(),
                };
                built.push(BuiltMutant { mutant, unit: number, arm, evidence: Evidence::of(unit, change) });
            }
        }
        built
    }
}
