//! Finds few relations that kill all that the whole set kills.

use std::collections::BTreeSet;

/// The search stops here and keeps its best, since set cover is NP-hard.
const MAX_STEPS: usize = 20_000;

/// The indices, in order, of few `sets` whose union is that of them all.
pub fn smallest_cover(sets: &[BTreeSet<usize>]) -> Vec<usize> {
    let mut needs: Vec<Vec<usize>> = (sets.iter().flatten().collect::<BTreeSet<_>>().into_iter())
        .map(|item| (0..sets.len()).filter(|&set| sets[set].contains(item)).collect())
        .collect();
    needs.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    needs.dedup();
    let mut search = CoverSearch { best: None, steps: 0 };
    search.extend(&mut Vec::new(), &needs.iter().map(Vec::as_slice).collect::<Vec<_>>());
    let mut best = search.best.unwrap_or_default();
    best.sort_unstable();
    best
}

/// A branch-and-bound search, and its smallest cover so far.
struct CoverSearch {
    best: Option<Vec<usize>>,
    steps: usize,
}

impl CoverSearch {
    /// Each of `needs` lists the sets that hold one item not yet covered, scarcest first.
    fn extend(&mut self, chosen: &mut Vec<usize>, needs: &[&[usize]]) {
        let Some(scarcest) = needs.first() else {
            self.best = Some(chosen.clone());
            return;
        };
        let mut options = scarcest.to_vec();
        options.sort_by_cached_key(|set| needs.iter().filter(|need| !need.contains(set)).count());
        for set in options {
            if self.best.as_ref().is_some_and(|best| chosen.len() + 1 >= best.len() || self.steps > MAX_STEPS)
            {
                return;
            }
            self.steps += 1;
            let left: Vec<_> = needs.iter().copied().filter(|need| !need.contains(&set)).collect();
            chosen.push(set);
            self.extend(chosen, &left);
            chosen.pop();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_brute_force_on_every_small_matrix() {
        const SETS: usize = 4;
        const ITEMS: usize = 3;
        for matrix in 0..1_usize << (SETS * ITEMS) {
            let sets: Vec<BTreeSet<usize>> = (0..SETS)
                .map(|set| (0..ITEMS).filter(|item| matrix >> (set * ITEMS + item) & 1 == 1).collect())
                .collect();
            let union = |chosen: &[usize]| chosen.iter().flat_map(|&set| &sets[set]).collect::<BTreeSet<_>>();
            let all = union(&[0, 1, 2, 3]);
            let fewest = (0..1_usize << SETS)
                .map(|mask| (0..SETS).filter(|set| mask >> set & 1 == 1).collect::<Vec<_>>())
                .filter(|chosen| union(chosen) == all)
                .map(|chosen| chosen.len())
                .min();
            let found = smallest_cover(&sets);
            assert_eq!((union(&found), Some(found.len())), (all, fewest), "{sets:?}");
        }
    }

    #[test]
    fn beats_taking_the_largest_first() {
        let sets = [vec![0, 1, 3, 4], vec![0, 1, 2], vec![3, 4, 5]].map(BTreeSet::from_iter);
        assert_eq!(smallest_cover(&sets), [1, 2]);
    }
}
