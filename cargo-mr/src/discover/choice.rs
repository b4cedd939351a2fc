//! Which few of the relations that hold are worth offering.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mr_analysis::discovery::{Candidate, Form};
use mr_syntax::dmo::Dmo;

use crate::score::smallest_cover;

/// The most relations for one function, unless it has more real pieces than this.
const MOST_RELATIONS: usize = 6;
/// Of more laws than that, the first of so many kinds is offered however few mutants it kills.
const SURE_KINDS: usize = 3;

/// A relation that may be offered.
pub struct Contender<'a> {
    pub candidate: &'a Candidate,
    /// The ids of the mutants that it kills.
    pub kills: BTreeSet<usize>,
}

/// Laws come first. Then relations between calls come before facts of one, equalities before inequalities, whole rules before pieces, and simple before complex.
pub fn preference(candidate: &Candidate) -> impl Ord + use<> {
    let Candidate { law, form, complexity, ref when, ref dmo, .. } = *candidate;
    // Laws of one kind stay in the order in which they were proposed.
    let formula = law.is_none().then(|| {
        let conditions = when.as_ref().map_or(0, |when| when.split("&&").count());
        (
            candidate.says_little(),
            dmo.is_empty(),
            form == Form::Inequality,
            when.is_some(),
            complexity + conditions,
            dmo.len(),
        )
    });
    (formula, law)
}

/// The laws, and the fewest others that kill as much as all. `contenders` are in the order of [`preference`], and the
/// result has indices into them.
pub fn by_strength(contenders: &[Contender]) -> Vec<usize> {
    let laws = laws(contenders);
    let killed = killed_by(contenders, &laws);
    let left: Vec<BTreeSet<usize>> = contenders.iter().map(|it| &it.kills - &killed).collect();
    let mut chosen = [laws.clone(), smallest_cover(&left)].concat();
    let mut fixed = laws.len();
    let choice = Choice { contenders, has_many_pieces: most_real_pieces(contenders) > MOST_RELATIONS };
    if !choice.has_room(&chosen) {
        // The second law of a kind gives way to a relation that kills more.
        chosen = laws.clone();
        chosen.dedup_by_key(|law| contenders[*law].candidate.law);
        if laws.len() > MOST_RELATIONS {
            chosen.truncate(SURE_KINDS);
        }
        fixed = chosen.len();
        choice.add_the_strongest(&mut chosen);
    }
    choice.improve(&mut chosen, fixed);
    fill_up(&mut chosen, laws);
    chosen
}

/// Without mutants: the laws, then the best relation for each set of parameters that no law changes, then the best
/// other equalities.
pub fn by_preference(contenders: &[Contender]) -> Vec<usize> {
    let mut chosen = Vec::new();
    let changed = |candidate: &Candidate| -> Vec<String> {
        let mutations = candidate.dmo.parse::<Dmo>().map(|dmo| dmo.mutations).unwrap_or_default();
        mutations.into_iter().map(|mutation| mutation.target.text).collect()
    };
    let is_formula = |candidate: &Candidate| candidate.law.is_none() && !candidate.says_little();
    let formulas = (0..contenders.len()).filter(|&index| is_formula(contenders[index].candidate));
    fill_up(&mut chosen, laws(contenders));
    let mut seen: BTreeSet<_> = chosen.iter().map(|&law| changed(contenders[law].candidate)).collect();
    fill_up(&mut chosen, formulas.clone().filter(|&index| seen.insert(changed(contenders[index].candidate))));
    fill_up(&mut chosen, formulas.filter(|&index| contenders[index].candidate.form != Form::Inequality));
    if chosen.is_empty() {
        chosen.extend((0..contenders.len()).take(1));
    }
    chosen
}

fn laws(contenders: &[Contender]) -> Vec<usize> {
    (0..contenders.len()).filter(|&index| contenders[index].candidate.law.is_some()).collect()
}

fn killed_by(contenders: &[Contender], chosen: &[usize]) -> BTreeSet<usize> {
    chosen.iter().flat_map(|&index| &contenders[index].kills).copied().collect()
}

fn fill_up(chosen: &mut Vec<usize>, others: impl IntoIterator<Item = usize>) {
    for other in others {
        if chosen.len() < MOST_RELATIONS && !chosen.contains(&other) {
            chosen.push(other);
        }
    }
}

/// The real pieces of a rule are the fewest that kill as much as all of its pieces.
fn most_real_pieces(contenders: &[Contender]) -> usize {
    let mut rules: BTreeMap<_, Vec<BTreeSet<usize>>> = BTreeMap::new();
    for Contender { candidate, kills } in contenders {
        if let Some(rule) = candidate.piece_of() {
            rules.entry(rule).or_default().push(kills.clone());
        }
    }
    rules.values().map(|pieces| smallest_cover(pieces).len()).max().unwrap_or_default()
}

/// What there is to choose from.
struct Choice<'a> {
    contenders: &'a [Contender<'a>],
    /// Whether a rule has more real pieces than the limit, which then does not count pieces.
    has_many_pieces: bool,
}

impl Choice<'_> {
    fn has_room<'i>(&self, chosen: impl IntoIterator<Item = &'i usize>) -> bool {
        let counts = |&&index: &&usize| !self.has_many_pieces || !self.contenders[index].candidate.is_piece;
        chosen.into_iter().filter(counts).count() <= MOST_RELATIONS
    }

    /// How many mutants each contender would add to those of `chosen`, or 0 if there is no room for it.
    fn gains(&self, chosen: &[usize]) -> Vec<usize> {
        let killed = killed_by(self.contenders, chosen);
        let gain = |(index, it): (usize, &Contender)| match self.has_room(chosen.iter().chain([&index])) {
            true => it.kills.difference(&killed).count(),
            false => 0,
        };
        self.contenders.iter().enumerate().map(gain).collect()
    }

    /// The contender that would add most to `chosen`, and the preferred one of several.
    fn strongest(&self, chosen: &[usize]) -> Option<usize> {
        let gains = self.gains(chosen);
        (0..gains.len()).filter(|&index| gains[index] > 0).min_by_key(|&index| Reverse(gains[index]))
    }

    fn add_the_strongest(&self, chosen: &mut Vec<usize>) {
        while let Some(index) = self.strongest(chosen) {
            chosen.push(index);
        }
    }

    /// Trades each relation after the `fixed` ones for one that kills more, or as much and is preferred, or for none.
    fn improve(&self, chosen: &mut Vec<usize>, fixed: usize) {
        let mut place = fixed;
        while place < chosen.len() {
            let old = chosen.remove(place);
            let best = self.strongest(chosen);
            best.into_iter().for_each(|best| chosen.insert(place, best));
            // Each trade kills more, is preferred or saves a place, so this ends.
            place = if best == Some(old) { place + 1 } else { fixed };
        }
    }
}

#[cfg(test)]
mod tests {
    use mr_analysis::discovery::Law;

    use super::*;

    fn law(law: Law) -> Candidate {
        Candidate::law(law, "law", String::new(), "f(f) == f".to_owned())
    }

    fn formula(dmo: &str, when: Option<&str>) -> Candidate {
        let mut candidate = Candidate::law(Law::Switch, dmo, dmo.to_owned(), "eq(f + 1)".to_owned());
        (candidate.law, candidate.when) = (None, when.map(str::to_owned));
        candidate.is_piece = when.is_some();
        candidate
    }

    fn chosen(choose: fn(&[Contender]) -> Vec<usize>, all: &[(Candidate, Vec<usize>)]) -> Vec<usize> {
        let contenders: Vec<Contender> = all
            .iter()
            .map(|(candidate, kills)| Contender { candidate, kills: kills.iter().copied().collect() })
            .collect();
        let mut chosen = choose(&contenders);
        chosen.sort_unstable();
        chosen
    }

    #[test]
    fn a_law_stays_and_the_simplest_of_the_smallest_sets_joins_it() {
        let kills = [vec![1], vec![2, 3], vec![2, 3, 4], vec![4, 5], vec![1, 4, 5]];
        let mut all = vec![(law(Law::Idempotence), vec![1])];
        all.extend(kills.map(|kills| (formula("Inc(a)", None), kills)));
        assert_eq!(chosen(by_strength, &all), [0, 2, 4]);
    }

    #[test]
    fn with_too_many_the_weakest_go_but_not_the_first_law_of_a_kind() {
        let with_laws = |count| {
            let mut all = vec![(law(Law::Idempotence), vec![]); count];
            all.extend((1..=7).map(|size| (formula("Inc(a)", None), (10 * size..11 * size).collect())));
            chosen(by_strength, &all)
        };
        assert_eq!(with_laws(2), [0, 4, 5, 6, 7, 8]);
        assert_eq!(with_laws(7), [0, 9, 10, 11, 12, 13]);
    }

    #[test]
    fn only_a_rule_with_more_than_six_real_pieces_gets_one_for_each() {
        let piece = |dmo, mutant| (formula(dmo, Some("a > 1")), vec![0, mutant]);
        let one_rule: Vec<_> = (1..=8).map(|mutant| piece("Inc(a)", mutant)).collect();
        assert_eq!(chosen(by_strength, &one_rule).len(), 8);
        let two_rules: Vec<_> =
            (1..=8).map(|mutant| piece(["Inc(a)", "Inc(b)"][mutant % 2], mutant)).collect();
        assert_eq!(chosen(by_strength, &two_rules).len(), 6);
    }

    #[test]
    fn without_mutants_each_parameter_gets_a_relation() {
        let mut all = vec![(formula("Inc(a)", None), vec![]); 7];
        all.push((formula("Double(b)", None), vec![]));
        assert_eq!(chosen(by_preference, &all), [0, 1, 2, 3, 4, 7]);
    }
}
