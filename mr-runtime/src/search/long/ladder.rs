//! The lengths that long groups have, in rising order.

use crate::tape::script::Reach;
use std::collections::BTreeMap;
use std::iter::successors;

/// Every ladder rises this far, by an eighth at a time. If the cost is exponential, the step that makes a group costly
/// then multiplies it by about six. Beyond this length the steps double.
const USUAL_TOP: usize = 300;
/// Buffers, masks and narrow counters end at these.
const COMMON_LIMITS: [usize; 4] = [32, 64, 128, 256];
/// A length gets groups for about this many items, and one that the code names for ten times as many.
const ITEMS_OF_RUNG: usize = 300;
/// The smallest of the lengths that the code names are taken, until they add up to this.
const MOST_NAMED_ITEMS: usize = 200_000;
/// A test with fewer groups than this has fewer long ones too.
const AMPLE_GROUPS: u64 = 1000;

/// One length, and how many groups are to have it.
pub(super) struct Rung {
    pub(super) length: usize,
    pub(super) groups: usize,
}

/// `named` has the lengths that the code names, and `groups` is the number of ordinary groups.
pub(super) fn rungs(named: &[usize], groups: u64) -> Vec<Rung> {
    let mut named: Vec<usize> = named.iter().copied().filter(|&it| it <= Reach::WIDEST.length).collect();
    named.sort_unstable();
    let mut items = 0;
    named.retain(|length| {
        items += length;
        items <= MOST_NAMED_ITEMS
    });
    // Twice the length is where a second chunk ends.
    let doubled = named.iter().map(|length| 2 * length).filter(|&length| length <= 10_000);
    let named = named.iter().copied().chain(doubled).flat_map(with_neighbours);
    let mut counts: BTreeMap<usize, usize> =
        named.map(|length| (length, (10 * ITEMS_OF_RUNG / length.max(1)).clamp(2, 32))).collect();

    let top = counts.keys().copied().fold(USUAL_TOP, usize::max);
    let next = |&length: &usize| Some(if length < USUAL_TOP { length + length / 8 } else { 2 * length });
    let steps = successors(Some(Reach::WINDOW.length + 1), next).take_while(|&length| length < top);
    for length in steps.chain([USUAL_TOP]).chain(COMMON_LIMITS.into_iter().flat_map(with_neighbours)) {
        let fewest = if length <= USUAL_TOP { 3 } else { 1 };
        counts.entry(length).or_insert((ITEMS_OF_RUNG / length).max(fewest));
    }
    let share = |count: usize| (count as u64 * groups.min(AMPLE_GROUPS)).div_ceil(AMPLE_GROUPS) as usize;
    let long = counts.into_iter().filter(|&(length, _)| length > Reach::WINDOW.length);
    long.map(|(length, count)| Rung { length, groups: share(count) }).collect()
}

fn with_neighbours(length: usize) -> [usize; 3] {
    [length.saturating_sub(1), length, length + 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(named: &[usize]) -> Vec<usize> {
        rungs(named, 1).iter().inspect(|rung| assert_eq!(rung.groups, 1)).map(|rung| rung.length).collect()
    }

    #[test]
    fn lengths_rise_in_small_steps_to_past_256() {
        let lengths = lengths(&[]);
        assert_eq!((lengths[0], lengths.last()), (17, Some(&USUAL_TOP)));
        assert!(
            lengths.is_sorted_by(|&shorter, &longer| shorter < longer && longer <= shorter + shorter / 8)
        );
    }

    #[test]
    fn a_named_length_comes_with_its_neighbours_and_is_never_jumped_to() {
        let lengths = lengths(&[65_536, 0, 1000, usize::MAX]);
        for length in [999, 1000, 1001, 2000, 2001, 65_535, 65_537] {
            assert!(lengths.contains(&length), "{length}");
        }
        assert!(lengths.is_sorted_by(|&shorter, &longer| longer <= (2 * shorter).min(65_537)));
    }
}
