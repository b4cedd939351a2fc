//! Makes new groups from those that passed `when` and `valid`.
//!
//! By chance only the smallest trees are balanced, and only the shortest lists sorted. A small change to a larger one
//! passes far more often, so the values grow from one generation to the next.

mod stock;
mod traits;

use super::{Proposal, Proposer};
use crate::base::skip::Skip;
use crate::exec::{Execution, Executor, Mode, Outcome, Start};
use crate::search::Tally;
use crate::search::mutate::{Dice, Material, grow, make_small, mutate, put_in_order, vary};
use crate::tape::script::{Reach, Script};
use crate::tape::{ChoiceKind, Tape};
use std::rc::Rc;
use stock::Stock;

/// A turn has many groups until there have been this many, and few after that, since each costs ten fresh ones.
const FIRST_GROUPS: u64 = 9000;
const GROUPS_OF_TURN: [u64; 2] = [128, 4];
/// A recursive value may have about as many parts as a fresh one can.
const REACH_OF_TREES: Reach = Reach { length: 48, ..Reach::WINDOW };
/// A group with a new trait is run again with other numbers, about once for each number in it and at most this often.
const MOST_VARIATIONS: usize = 12;

/// A change that may let a refused group pass. `None` says that it has nothing to change.
type Repair = fn(Material, &mut Dice) -> Option<Script>;
const REPAIRS: [Repair; 2] = [put_in_order, make_small];

pub(in crate::search) struct Breed {
    stock: Stock,
    dice: Dice,
    proposed: u64,
    left_in_turn: u64,
    /// The last group that a precondition refused. It may have variants that no valid one has had yet.
    refused: Option<Rc<Tape>>,
    /// What the last group calls for.
    next: Next,
    /// For each repair, how often it was tried and how often that led to a pass.
    repaired: [(u64, u64); REPAIRS.len()],
}

enum Next {
    Nothing,
    Repair(Rc<Tape>),
    /// The group was this repair, which is to be credited if it passes.
    Credit(usize),
    Vary(Rc<Tape>, usize),
}

impl Breed {
    /// `None` unless the groups so far have lists or trees, and preconditions have refused many of them.
    pub(in crate::search) fn wanted(executor: &mut Executor, tally: &Tally, seed: u64) -> Option<Breed> {
        const LOOKS: usize = 16;
        let refused =
            tally.skips().iter().filter(|(skip, _)| is_refusal(*skip)).map(|(_, count)| count).sum::<u64>();
        if executor.sampling.uniform || 4 * refused < tally.draws() {
            return None;
        }
        let state = executor.source.random_state();
        let mut draw = || executor.run(&Start::Fresh { draw: u64::MAX, example: 0 }, Mode::no_calls()).tape;
        // Half of all trees are a single leaf, so most of the others can be refused while most draws pass.
        let is_wanted = (0..LOOKS)
            .map(|_| draw())
            .any(|tape| tape.is_recursive() || (2 * refused >= tally.draws() && !tape.lists.is_empty()));
        executor.source.set_random_state(state);
        is_wanted.then(|| Breed {
            stock: Stock::default(),
            dice: Dice::new(seed),
            proposed: 0,
            left_in_turn: GROUPS_OF_TURN[0],
            refused: None,
            next: Next::Nothing,
            repaired: Default::default(),
        })
    }

    /// `None` asks for a fresh group.
    fn script(&mut self) -> Option<Script> {
        let next = match std::mem::replace(&mut self.next, Next::Nothing) {
            Next::Repair(tape) => self.repair(&tape),
            Next::Vary(tape, left @ 1..) => {
                let script = vary(material(&tape, &tape), &mut self.dice);
                self.next = Next::Vary(tape, left - 1);
                Some(script).filter(|script| !self.stock.has_seen(script))
            }
            _ => None,
        };
        next.or_else(|| self.offspring())
    }

    /// A repair is tried about as often as it has proved worth its while.
    fn repair(&mut self, tape: &Tape) -> Option<Script> {
        let mut best_first: [usize; REPAIRS.len()] = std::array::from_fn(|at| at);
        best_first.sort_by_key(|&at| self.repaired[at].0 / (self.repaired[at].1 + 1));
        best_first.into_iter().find_map(|at| {
            let (tried, passed) = self.repaired[at];
            (self.dice.below(tried as usize + 1) < 8 * (passed as usize + 1)).then_some(())?;
            let script = REPAIRS[at](material(tape, tape), &mut self.dice)?;
            (self.next, self.repaired[at].0) = (Next::Credit(at), tried + 1);
            Some(script)
        })
    }

    fn offspring(&mut self) -> Option<Script> {
        const TRIES: usize = 8;
        if self.dice.one_in(if self.proposed < FIRST_GROUPS / 32 { 2 } else { 32 }) {
            return None;
        }
        (0..TRIES).find_map(|_| {
            let parent = self.stock.pick(&mut self.dice)?;
            let donor = self.refused.clone().filter(|_| self.dice.one_in(8));
            let donor = donor.or_else(|| self.stock.pick(&mut self.dice))?;
            let change = [mutate, vary, vary, vary, grow, grow, grow, grow][self.dice.below(8)];
            Some(change(material(&parent, &donor), &mut self.dice))
                .filter(|script| !self.stock.has_seen(script))
        })
    }
}

fn is_refusal(skip: Skip) -> bool {
    matches!(skip, Skip::When | Skip::SourceInvalid)
}

/// Lists keep to their windows, since only the long groups watch their cost.
fn material<'t>(tape: &'t Tape, donor: &'t Tape) -> Material<'t> {
    let has_lists = !tape.lists.is_empty() || !donor.lists.is_empty();
    Material { tape, donor, clues: &[], reach: if has_lists { Reach::WINDOW } else { REACH_OF_TREES } }
}

impl Proposer for Breed {
    fn next(&mut self, _: &mut Executor) -> Option<Proposal> {
        if self.left_in_turn == 0 {
            self.left_in_turn = GROUPS_OF_TURN[usize::from(self.proposed >= FIRST_GROUPS)];
            return None;
        }
        (self.left_in_turn, self.proposed) = (self.left_in_turn - 1, self.proposed + 1);
        let start = match self.script() {
            Some(script) => Start::Scripted { draw: u64::MAX, script },
            None => Start::Fresh { draw: u64::MAX, example: 0 },
        };
        Some(Proposal::Group(start, Mode::default()))
    }

    fn observe(&mut self, Execution { outcome, tape, .. }: Execution) {
        let tape = Rc::new(tape);
        match outcome {
            Outcome::Held => {
                if let Next::Credit(repair) = self.next {
                    self.repaired[repair].1 += 1;
                }
                if self.stock.offer(&tape, &mut self.dice) {
                    let numbers = tape.slots.iter().filter(|slot| slot.kind == ChoiceKind::Number).count();
                    self.next = Next::Vary(tape, numbers.min(MOST_VARIATIONS));
                }
            }
            Outcome::Skipped(skip) if is_refusal(skip) && matches!(self.next, Next::Nothing) => {
                self.refused = Some(Rc::clone(&tape));
                self.next = Next::Repair(tape);
            }
            _ => {}
        }
    }
}
