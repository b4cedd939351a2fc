//! Where generators get their choices: from the random generator, or from a tape.
//!
//! These are the methods for generators. The engine's are in `lifecycle`, and the public ones in `generate::draw`.

use super::constants::Constants;
use super::echo::Originals;
use super::recursion::Recursion;
use super::script::{Reach, Sequel};
use super::stretch::OpenLists;
use super::style::{Odds, Style};
use super::{Choice, List, Node, Slot, Tape};
use crate::base::random::{RandomState, index};
use crate::value::{Path, Step};
use std::any::{Any, TypeId};
use std::collections::VecDeque;
use std::rc::Rc;

/// The random choices from which a hand-written [`Draw`](trait@crate::Draw) or [`Domain`](crate::Domain) builds its value.
pub struct Source {
    // What generators read and write as they come up with values.
    pub(crate) style: Style,
    pub(crate) odds: &'static Odds,
    pub(crate) memory: Memory,
    pub(crate) recursion: Recursion,
    pub(crate) open_lists: OpenLists,
    pub(crate) constants: Rc<Constants>,
    /// The generators that were built during a draw, by their type and by their range as text.
    pub(crate) of_types: Vec<(TypeId, Rc<dyn Any>)>,
    pub(crate) of_ranges: Vec<(String, Rc<dyn Any>)>,
    /// Whether the tape that is replayed is one that the user named, and no edit of ours.
    pub(crate) replays_token: bool,
    /// Whether the value being drawn must share no state with any other, so that expressions are evaluated again.
    pub(crate) builds_anew: bool,

    pub(super) random: RandomState,
    pub(super) originals: Originals,
    pub(super) must_record: bool,

    // All below is empty or false between groups, and while a group is drawn with no tape.
    pub(super) uses_tape: bool,
    pub(super) recording: bool,
    pub(super) tape: Tape,
    /// The path to the value being drawn, if the tape is to keep paths.
    pub(super) path: Option<Path>,
    /// The rest of the tape that is replayed.
    pub(super) replayed: Option<VecDeque<Choice>>,
    /// Whether a replayed choice had to be changed to fit.
    pub(super) altered: bool,
    /// The rest of the choices of a value that is imitated. `None` leaves one to chance.
    pub(super) script: VecDeque<Option<Choice>>,
    pub(super) sequel: Option<Sequel>,
    /// How far beyond their windows the choices of the script may go, if it is a whole group's.
    pub(crate) reach: Option<Reach>,
}

/// What the draws of one group know of each other.
#[derive(Default)]
pub(crate) struct Memory {
    /// The last four integers, in a ring, and how many there were in all.
    pub(crate) ints: [i128; 4],
    pub(crate) ints_seen: usize,
    /// The same for floats.
    pub(crate) floats: [f64; 4],
    pub(crate) floats_seen: usize,
    /// How many options the sweep has decided.
    pub(super) options_swept: usize,
    /// Random bits that all draws of the group share, so that its small values and letters come from one small set.
    pub(crate) shared_bits: u64,
    /// Whether a number has left its window for a constant that allows this once in a group.
    pub(crate) left_window: bool,
    /// Whether the source's originals are still those of an earlier group.
    pub(super) stale_originals: bool,
}

impl Memory {
    #[inline(always)]
    pub(crate) fn note_int(&mut self, value: i128) {
        self.ints[self.ints_seen & 3] = value;
        self.ints_seen += 1;
    }
}

impl Source {
    pub(crate) fn new(seed: u64, constants: Constants) -> Source {
        Source {
            random: RandomState::seeded(seed),
            style: Style::Uniform,
            odds: Style::Uniform.odds(),
            uses_tape: false,
            memory: Memory::default(),
            tape: Tape::default(),
            recording: false,
            must_record: false,
            replays_token: false,
            builds_anew: false,
            altered: false,
            path: None,
            constants: Rc::new(constants),
            recursion: Recursion::default(),
            open_lists: OpenLists::default(),
            originals: Originals::default(),
            replayed: None,
            script: VecDeque::new(),
            sequel: None,
            reach: None,
            of_types: Vec::new(),
            of_ranges: Vec::new(),
        }
    }

    /// Whether choices are recorded or dictated. If not, a generator has only to come up with a value.
    #[inline(always)]
    pub(crate) fn uses_tape(&self) -> bool {
        self.uses_tape
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.recording
    }

    /// Whether the next choices come from a replayed tape or from a value that is imitated.
    pub(crate) fn is_dictated(&self) -> bool {
        self.replayed.is_some() || !self.script.is_empty()
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.replayed.is_some()
    }

    /// The choice that a replayed tape has next.
    pub(crate) fn next_replayed(&self) -> Option<Choice> {
        self.replayed.as_ref()?.front().copied()
    }

    /// Takes the next choice if it is dictated. `None` leaves it to chance.
    ///
    /// `read` gives the value of a choice that the generator could have made. A replayed choice that it refuses is
    /// altered to `simplest`. An imitated one must also be `imitable`.
    pub(crate) fn dictated<T>(
        &mut self,
        simplest: T,
        read: impl FnOnce(Choice) -> Option<T>,
        imitable: impl FnOnce(&T) -> bool,
    ) -> Option<T> {
        let Some(rest) = &mut self.replayed else {
            return read(self.script.pop_front()??).filter(imitable);
        };
        let value = rest.pop_front().and_then(read);
        self.altered |= value.is_none();
        value.or(Some(simplest))
    }

    /// Says that the replayed choices named no value, and another stood in.
    pub(crate) fn note_altered(&mut self) {
        self.altered = true;
    }

    /// The place on the tape of the next choice.
    pub(crate) fn position(&self) -> usize {
        self.tape.choices.len()
    }

    /// Notes that the choices just made are a collection.
    pub(crate) fn record_list(&mut self, list: List) {
        if self.recording {
            self.resume_after(list.length_at);
            self.tape.lists.push(list);
        }
    }

    /// Notes where a proptest value's walk lies.
    #[cfg(feature = "proptest")]
    pub(crate) fn record_walk(&mut self, walk: super::Walk) {
        if self.recording {
            self.tape.walks.push(walk);
        }
    }

    /// Says that a generator's draws cannot be repeated from the random state alone.
    pub(crate) fn require_recording(&mut self) {
        self.must_record = true;
    }

    /// Puts a choice on the tape, if one is kept.
    pub(crate) fn record(&mut self, choice: Choice, slot: Slot) {
        if self.recording {
            self.tape.choices.push(choice);
            self.tape.slots.push(slot);
            if let Some(path) = &self.path {
                self.tape.paths.push(path.clone());
            }
        }
    }

    /// Draws a part of a value, one step further along the path.
    pub(crate) fn within<T>(&mut self, step: impl FnOnce() -> Step, draw: impl FnOnce(&mut Self) -> T) -> T {
        let Some(path) = &mut self.path else { return draw(self) };
        path.0.push(step());
        let value = draw(self);
        if let Some(path) = &mut self.path {
            path.0.pop();
        }
        value
    }

    /// Random bits that are not recorded. They decide which choices are made, and never a value directly.
    #[inline(always)]
    pub(crate) fn bits(&mut self) -> u64 {
        self.random.next_bits()
    }

    /// A random index below `count`, which is not recorded either.
    pub(crate) fn roll(&mut self, count: usize) -> usize {
        index(self.bits(), count)
    }

    /// Draws a value of a user's type, which may hold more of the same.
    pub(crate) fn node<T: 'static>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        self.node_of(TypeId::of::<T>(), draw)
    }

    /// The same, where `of_type` tells which values are alike.
    pub(crate) fn node_of<T: 'static>(&mut self, of_type: TypeId, draw: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.position();
        self.recursion.enter(of_type);
        let value = self.draw_or_echo(draw);
        self.recursion.leave();
        self.record_node(of_type, start);
        value
    }

    /// Notes that the choices from this place on are one value.
    pub(crate) fn record_node(&mut self, of_type: TypeId, start: usize) {
        if self.recording {
            self.resume_after(start);
            self.tape.nodes.push(Node { of_type, choices: start..self.position() });
        }
    }
}
