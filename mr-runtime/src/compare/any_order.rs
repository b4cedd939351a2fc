//! `unordered(..)`: the same items, as often each, in any order.

use super::{Comparison, Step};
use crate::arithmetic::container::{Container, Maybe};
use crate::arithmetic::tree::NumberTree;
use crate::base::dispatch::{Dispatch, Keep, Peel, Strip, Type, candidates};
use std::collections::VecDeque;
use std::marker::PhantomData;

/// An item with no partner is shown beside the nearest of this many others that have none.
const NEAREST_OF: usize = 32;

impl Comparison {
    pub(super) fn in_any_order<L: Copy, R: Copy>(
        &mut self,
        lefts: &[L],
        rights: &[R],
        mut each: impl FnMut(L, R, &mut Self) -> bool,
    ) -> bool {
        let mut pairs = Pairs { of_left: vec![None; lefts.len()], of_right: vec![None; rights.len()] };
        // Exact comparisons are the cheap ones, and most items have an exact partner.
        let mut trial = self.trial(true);
        pairs.pair_greedily(&mut |left, right| each(lefts[left], rights[right], &mut trial));
        let mut trial = self.trial(self.walk.exact);
        let is_whole = lefts.len() == rights.len()
            && (0..lefts.len()).all(|left| {
                pairs.of_left[left].is_some()
                    || pairs.make_room(left, &mut |left, right| each(lefts[left], rights[right], &mut trial))
            });
        if is_whole && self.notes.is_none() {
            return true;
        }
        // What is left over may differ by rounding, and only the gap between a pair can be excused as that.
        pairs.pair_nearest(&mut |left, right| {
            let held = each(lefts[left], rights[right], &mut trial);
            if held { 0.0 } else { trial.excess.map_or(f64::INFINITY, |excess| excess.amount) }
        });
        let (present, missing) = (format_args!("present"), format_args!("missing"));
        let mut held = self.all(pairs.of_left.iter().enumerate(), |(left, partner), comparison| {
            comparison.step(Step::Index(left), |comparison| match *partner {
                Some(right) => each(lefts[left], rights[right], comparison),
                None => comparison.differ(&present, &missing),
            })
        });
        if let Some(right) = pairs.of_right.iter().position(Option::is_none) {
            held &= self.step(Step::Index(right), |comparison| comparison.differ(&missing, &present));
        }
        if !held {
            self.remark("the items were paired in any order, and this one was left over");
        }
        held
    }
}

/// The partner of each item on either side, by its index.
struct Pairs {
    of_left: Vec<Option<usize>>,
    of_right: Vec<Option<usize>>,
}

fn single(partners: &[Option<usize>]) -> VecDeque<usize> {
    (0..partners.len()).filter(|&at| partners[at].is_none()).collect()
}

impl Pairs {
    fn pair(&mut self, left: usize, right: usize) {
        (self.of_left[left], self.of_right[right]) = (Some(right), Some(left));
    }

    fn pair_greedily(&mut self, fits: &mut dyn FnMut(usize, usize) -> bool) {
        let mut free = single(&self.of_right);
        for left in 0..self.of_left.len() {
            let found = free.iter().position(|&right| fits(left, right));
            if let Some(right) = found.and_then(|at| free.remove(at)) {
                self.pair(left, right);
            }
        }
    }

    /// Finds `start` a partner, if need be by moving others on to new ones: being near is not transitive.
    fn make_room(&mut self, start: usize, fits: &mut dyn FnMut(usize, usize) -> bool) -> bool {
        let mut reached_from = vec![None; self.of_right.len()];
        let mut free_first = Vec::from_iter(0..self.of_right.len());
        free_first.sort_by_key(|&right| self.of_right[right].is_some());
        let mut seeking = VecDeque::from([start]);
        while let Some(left) = seeking.pop_front() {
            for &right in &free_first {
                if reached_from[right].is_some() || !fits(left, right) {
                    continue;
                }
                reached_from[right] = Some(left);
                if let Some(displaced) = self.of_right[right] {
                    seeking.push_back(displaced);
                    continue;
                }
                let mut freed = Some(right);
                while let Some((right, left)) = freed.and_then(|right| Some((right, reached_from[right]?))) {
                    freed = self.of_left[left];
                    self.pair(left, right);
                }
                return true;
            }
        }
        false
    }

    fn pair_nearest(&mut self, distance: &mut dyn FnMut(usize, usize) -> f64) {
        let mut free = single(&self.of_right);
        for left in single(&self.of_left) {
            let distances = free.iter().take(NEAREST_OF).map(|&right| distance(left, right)).enumerate();
            let nearest = distances.min_by(|(_, one), (_, other)| one.total_cmp(other));
            if let Some(right) = nearest.and_then(|(at, _)| free.remove(at)) {
                self.pair(left, right);
            }
        }
    }
}

#[diagnostic::on_unimplemented(
    message = "`unordered` takes a sequence, a set or an iterator, and this is a `{Self}`",
    label = "it has no items to put in order",
    note = "name the part that has, as in `f2.rows == unordered(f.rows)`; a map is in any order already"
)]
pub trait HasItems<'a> {}

#[diagnostic::do_not_recommend]
impl<'a, L: ?Sized + 'a, T: 'a> HasItems<'a> for L where &'a L: IntoIterator<Item = &'a T> {}

#[diagnostic::do_not_recommend]
impl HasItems<'_> for NumberTree {}

/// The items are in an `Option` or `Result`, or in the value itself. `P` takes a reference off.
pub struct Inside<P>(P);
pub struct Itself<P>(P);

type Places = candidates![Inside<Strip>, Inside<Keep>, Itself<Strip>, Itself<Keep>];

/// Checks the operand of `unordered`.
pub fn items<L: ?Sized>(_: &L) -> Dispatch<Places, Type<&L>> {
    Dispatch(PhantomData)
}

impl<'a, Rest, P: Peel<L::Inner>, L: Container<Family = Maybe>> Dispatch<(Inside<P>, Rest), Type<&'a L>> {
    pub fn mr_items(&self, value: &'a L) -> &'a L
    where
        P::Core: HasItems<'a>,
    {
        value
    }
}

impl<'a, Rest, P: Peel<L>, L: ?Sized> Dispatch<(Itself<P>, Rest), Type<&'a L>> {
    pub fn mr_items(&self, value: &'a L) -> &'a L
    where
        P::Core: HasItems<'a>,
    {
        value
    }
}

#[test]
fn items_are_counted_and_may_change_partners() {
    let same = |lefts: &[i32], rights: &[i32]| {
        Comparison::new(super::Tolerance::given(&1, &0, &0)).in_any_order(
            lefts,
            rights,
            |left, right, comparison| comparison.scalars(&left, &right),
        )
    };
    assert!(same(&[], &[]) && same(&[10, 20, 10], &[20, 10, 10]));
    assert!(!same(&[10, 20, 10], &[20, 10, 20]) && !same(&[10], &[10, 10]) && !same(&[10, 10], &[10]));
    assert!(same(&[1, 2, 3], &[4, 3, 2]) && !same(&[1, 2, 3], &[5, 3, 2]));
}
