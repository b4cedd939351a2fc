//! The passes for numbers that fail only while they keep their differences, their ratios or their sum.

use super::numbers::Line;
use super::{Shrinker, is_unsettled};
use crate::base::float::tidy;
use crate::tape::{Choice, ChoiceKind, Slot};

/// How many of the numbers after one are tried as its partner.
const PARTNERS: usize = 8;

/// An unsettled number, and how many steps it lies from its simplest.
#[derive(Clone, Copy)]
struct Member {
    at: usize,
    line: Line,
    steps: u128,
}

fn common_divisor(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// `other`, moved by `sign` times the way from `from` to `to`, if it could be drawn there. In a range of integers it
/// comes round at the ends, as a sum that wraps does.
fn shifted(other: Choice, slot: &Slot, [from, to]: [Choice; 2], sign: i128) -> Option<Choice> {
    let moved = match (other, from, to) {
        (Choice::Int(other), Choice::Int(from), Choice::Int(to)) => {
            let moved = other.checked_add(to.checked_sub(from)?.checked_mul(sign)?)?;
            let (low, width) = (slot.window.low as i128, (slot.window.high - slot.window.low + 1.0) as i128);
            let wraps = slot.window.bounded && width >= 256 && width.count_ones() == 1;
            Choice::Int(if wraps { moved.checked_sub(low)?.rem_euclid(width) + low } else { moved })
        }
        (Choice::Float(other), ..) => {
            Choice::Float(tidy(other + (to.float() - from.float()) * sign as f64, 15))
        }
        _ => return None,
    };
    slot.covers(moved.float()).then_some(moved)
}

impl Shrinker<'_> {
    fn members(&self, places: &[usize]) -> Vec<Member> {
        let member = |&at: &usize| self.line_of(at).map(|(line, steps)| Member { at, line, steps });
        places.iter().filter_map(member).filter(|member| member.steps > 0).collect()
    }

    /// Lowers whole sets of numbers at once: all of them, those that lie close together, and those of each list.
    pub(super) fn lower_together(&mut self) {
        let mut all = self.members(&self.unsettled());
        all.sort_by_key(|member| member.steps);
        let places = |members: &[Member]| members.iter().map(|member| member.at).collect::<Vec<_>>();
        let mut sets = vec![places(&all)];
        sets.extend(all.chunk_by(|a, b| b.steps - a.steps <= b.steps / 8).map(places));
        if self.is_short() {
            sets.extend(self.best.lists.iter().map(|list| {
                let is_inside = |at: &&usize| (list.edges[0]..list.end()).contains(at);
                all.iter().map(|member| &member.at).filter(is_inside).copied().collect()
            }));
        }
        for set in sets.iter().filter(|set| set.len() > 1).take(self.patience()) {
            self.subtract_from_all(set);
            self.divide_all(set);
        }
    }

    fn subtract_from_all(&mut self, places: &[usize]) {
        let members = self.members(places);
        let Some(least) = members.iter().map(|member| member.steps).min() else { return };
        self.slide(least, |choices, left| {
            for Member { at, line, steps } in &members {
                choices[*at] = line.at(steps - least + left);
            }
        });
    }

    fn divide_all(&mut self, places: &[usize]) {
        let members = self.members(places);
        let divisor = members.iter().fold(0, |divisor, member| common_divisor(member.steps, divisor));
        if divisor > 1 {
            self.slide(divisor, |choices, factor| {
                for Member { at, line, steps } in &members {
                    choices[*at] = line.at(steps / divisor * factor);
                }
            });
        }
    }

    /// Like `descend` from `steps`, but only if a step or two back shows that the edit keeps the link.
    fn slide(&mut self, steps: u128, edit: impl Fn(&mut Vec<Choice>, u128)) {
        let length = self.best.choices.len();
        let back = (1..=steps.min(2)).find(|by| self.accepts(|choices| edit(choices, steps - by)));
        if let Some(by) = back.filter(|_| self.best.choices.len() == length) {
            self.descend(steps - by, edit);
        }
    }

    /// Lowers one number while a later one keeps their difference, their sum or their ratio.
    pub(super) fn shift_pairs(&mut self) {
        for first in self.unsettled().into_iter().take(self.patience()) {
            for second in self.partners(first) {
                self.shift(first, second, -1);
                self.shift(first, second, 1);
                self.divide_all(&[first, second]);
            }
        }
    }

    /// The next unsettled numbers, the last number of all, and on a short tape the next ones too. The last saves an
    /// amount from creeping to the end of a list a few places at a time.
    fn partners(&self, first: usize) -> Vec<usize> {
        let later = || {
            (first + 1..self.best.choices.len()).filter(|&at| self.best.slots[at].kind == ChoiceKind::Number)
        };
        let unsettled =
            later().filter(|&at| is_unsettled(&self.best, at)).take(PARTNERS.min(self.patience() / 2));
        let next = later()
            .take(if self.is_short() { PARTNERS } else { 0 })
            .filter(|&at| !is_unsettled(&self.best, at));
        unsettled.chain(later().next_back()).chain(next).collect()
    }

    /// With a `sign` of -1, what the first loses goes to the second. With 1, the second loses as much.
    fn shift(&mut self, first: usize, second: usize, sign: i128) {
        let Some((line, steps)) = self.line_of(first).filter(|&(_, steps)| steps > 0 && self.has(&[second]))
        else {
            return;
        };
        let (one, other, slot) =
            (self.best.choices[first], self.best.choices[second], self.best.slots[second]);
        let edit = |choices: &mut Vec<Choice>, steps: u128| {
            if let Some(moved) = shifted(other, &slot, [one, line.at(steps)], sign) {
                (choices[first], choices[second]) = (line.at(steps), moved);
            }
        };
        // Two amounts may fail when joined, and not on the way there.
        if !(sign < 0 && is_unsettled(&self.best, second) && self.accepts(|choices| edit(choices, 0))) {
            self.slide(steps, edit);
        }
    }
}
