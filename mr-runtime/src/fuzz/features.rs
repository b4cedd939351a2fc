//! What a group showed of the code, and which kept group showed each thing best.

use crate::search::mutate::Dice;

/// Counts of an edge up to 8 are told apart, and then each power of two up to 4096.
const COUNT_CLASSES: usize = 8 + 10;
/// A loop that compares items one by one gets credit for this many matches.
const MOST_MATCHES: u32 = 64;

/// The best group so far at one feature.
#[derive(Clone, Copy)]
struct Record {
    /// How far it fell short, and then its size. Lower is better.
    score: (u64, usize),
    holder: usize,
}

/// The records of each edge, or of each comparison. Few of them are ever reached, so a row is made when it is needed.
#[derive(Default)]
struct Table<const N: usize>(Vec<Option<Box<[Option<Record>; N]>>>);

impl<const N: usize> Table<N> {
    fn row(&mut self, place: usize) -> &mut [Option<Record>; N] {
        if self.0.len() <= place {
            self.0.resize_with(place + 1, || None);
        }
        self.0[place].get_or_insert_with(|| Box::new([None; N]))
    }
}

/// The records of one kind of group.
#[derive(Default)]
pub(super) struct Features {
    edges: Table<COUNT_CLASSES>,
    /// The nearest miss, and the most matches.
    comparisons: Table<2>,
    /// How many groups took each edge, and the edges that any did.
    takers: Vec<u64>,
    taken: Vec<usize>,
}

/// The records that one group took.
#[derive(Default)]
pub(super) struct Gains {
    pub(super) records: usize,
    /// The holder of each, if it had one.
    pub(super) losers: Vec<usize>,
    /// The comparisons at which it came nearer than any before it.
    pub(super) nearest_at: Vec<usize>,
    /// Whether it did more than show something known with a shorter tape.
    pub(super) is_progress: bool,
}

impl Gains {
    /// Whether the challenger takes the record by coming nearer.
    fn contest(&mut self, record: &mut Option<Record>, challenger: Record) -> bool {
        let (shortfall, size) = challenger.score;
        let is_nearer = record.is_none_or(|old| shortfall < old.score.0);
        // A tape that is only a little shorter is not worth the change.
        if is_nearer || record.is_some_and(|old| shortfall == old.score.0 && 4 * size < 3 * old.score.1) {
            self.losers.extend(record.replace(challenger).map(|old| old.holder));
            self.records += 1;
            self.is_progress |= is_nearer;
        }
        is_nearer
    }
}

impl Features {
    /// Gives `holder` each record that the group which has just run beats.
    pub(super) fn contest(&mut self, holder: usize, size: usize) -> Gains {
        let mut gains = Gains::default();
        let challenger = |shortfall| Record { score: (shortfall, size), holder };
        for (edge, count) in mr_coverage::edges() {
            gains.contest(&mut self.edges.row(edge)[count_class(count)], challenger(0));
            self.takers.resize(self.edges.0.len(), 0);
            self.taken.extend((self.takers[edge] == 0).then_some(edge));
            self.takers[edge] += 1;
        }
        for comparison in mr_coverage::comparisons() {
            let [nearest, matches] = self.comparisons.row(comparison.site);
            if gains.contest(nearest, challenger(comparison.distance)) {
                gains.nearest_at.push(comparison.site);
            }
            gains.contest(matches, challenger(MOST_MATCHES.saturating_sub(comparison.equal).into()));
        }
        gains
    }

    pub(super) fn edges(&self) -> usize {
        self.taken.len()
    }

    /// A holder of an edge that few groups take. The code behind such an edge is what has been tried least.
    pub(super) fn rare_holder(&self, dice: &mut Dice) -> Option<usize> {
        let sample = (0..dice.size(self.taken.len().min(128))).filter_map(|_| dice.pick(&self.taken));
        let &edge = sample.min_by_key(|&&edge| self.takers[edge])?;
        let records = self.edges.0[edge].as_ref()?;
        dice.find(&records[..], Option::is_some)?.map(|record| record.holder)
    }
}

fn count_class(count: u32) -> usize {
    match count {
        ..=8 => count.saturating_sub(1) as usize,
        _ => ((count - 1).ilog2() as usize + 5).min(COUNT_CLASSES - 1),
    }
}

#[test]
fn counts_fall_into_ever_wider_classes() {
    assert_eq!([1, 8, 9, 16, 17, 4096, 4097, u32::MAX].map(count_class), [0, 7, 8, 8, 9, 16, 17, 17]);
}
