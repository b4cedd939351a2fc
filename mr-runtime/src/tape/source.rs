//! Where generators get their choices: from the random generator, or from a tape.

use crate::base::lists::joined;
use crate::base::random::{index, random};
use crate::base::skip::{Skip, refuse};
use crate::generate::ranges::{End, Ranged, bounds_of};
use crate::generate::{Domain, Draw};
use crate::tape::constants::{Constants, Hints};
use crate::tape::style::{Odds, Style};
use crate::tape::{Choice, Label, Role, Slot, Tape};
use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::any::{Any, TypeId};
use std::ops::{Bound, RangeBounds};
use std::rc::Rc;

/// A recursive value starts to end at this depth, or after this many nodes.
const DEEPEST: usize = 6;
const MOST_NODES: usize = 48;
/// A type that has not ended by this depth never will.
const HOPELESS_DEPTH: usize = 48;

/// The random choices from which a hand-written [`Draw`] builds its value.
pub struct Source {
    pub(crate) state: u64,
    pub(crate) style: Style,
    pub(crate) odds: &'static Odds,
    /// Whether choices are recorded or fed. The passing path tests this one flag.
    pub(crate) careful: bool,
    pub(crate) memory: Memory,
    pub(crate) tape: Tape,
    pub(crate) recording: bool,
    /// Set by a generator whose draws cannot be repeated from the random state alone.
    pub(crate) always_record: bool,
    /// Whether a replayed tape had to be changed to fit.
    pub(crate) misfit: bool,
    /// The path to the value being drawn, if choices are labelled.
    pub(crate) path: Option<Vec<String>>,
    pub(crate) constants: Rc<Constants>,
    /// The user types being drawn, outermost first, and how many recursive nodes the outermost has.
    ancestors: Vec<TypeId>,
    nodes: usize,
    /// The rest of a replayed tape or of a script, last choice first.
    replayed: Option<Vec<Choice>>,
    script: Vec<Option<Choice>>,
    twins: Vec<(TypeId, Vec<Choice>)>,
    pub(crate) texts: Vec<Vec<char>>,
    generators: Vec<(TypeId, Rc<dyn Any>)>,
    ranges: Vec<(String, Rc<dyn Any>)>,
}

/// What the draws of one group know of each other.
#[derive(Default)]
pub(crate) struct Memory {
    pub(crate) ints: [i128; 4],
    pub(crate) ints_seen: usize,
    pub(crate) floats: [f64; 4],
    pub(crate) floats_seen: usize,
    /// Random bits that the whole group shares, for its small alphabet.
    pub(crate) mood: u64,
    /// Whether a distant constant that may be used only once has been.
    pub(crate) went_far: bool,
    /// Whether a float was drawn so tiny that only a gross violation counts.
    pub(crate) speculative: bool,
    /// Whether the kept twins and texts are this group's.
    echoed: bool,
}

pub(crate) enum Fed {
    Fresh,
    /// From a tape, or `None` past its end. Any value inside the limits stands.
    Replayed(Option<Choice>),
    /// From an earlier value that this one imitates. Only a value inside the window stands.
    Scripted(Choice),
}

impl Source {
    /// Draws a value as if it were a parameter with no domain.
    pub fn draw<T: Draw>(&mut self) -> T {
        self.generator(TypeId::of::<T>(), T::__domain).draw(self)
    }

    /// Draws a number, `char` or `Duration` from a range, with the usual share of bounds and special values.
    ///
    /// The test fails if the range is empty.
    pub fn range<T: Ranged + End<T>>(&mut self, range: impl RangeBounds<T>) -> T {
        const MOST_KEPT: usize = 64;
        let (low, high) = bounds_of(&range);
        let spelt = |end| match end {
            Bound::Included(end) | Bound::Excluded(end) => format!("{end:?}"),
            Bound::Unbounded => String::new(),
        };
        let marks = [
            if matches!(low, Bound::Excluded(_)) { "<" } else { "" },
            if matches!(high, Bound::Included(_)) { "=" } else { "" },
        ];
        let text = format!("{}{}..{}{}", spelt(low), marks[0], marks[1], spelt(high));
        let kept = self.ranges.iter().find(|(key, kept)| *key == text && kept.is::<Domain<T>>());
        if let Some(Ok(domain)) = kept.map(|(_, kept)| Rc::clone(kept).downcast::<Domain<T>>()) {
            return domain.draw(self);
        }
        let mut domain = T::range(low, high, &text);
        domain.prepare(Hints::for_any_parameter(&self.constants));
        let domain = Rc::new(domain);
        // Ranges that depend on earlier draws are endless, so a new one takes the last place.
        self.ranges.truncate(MOST_KEPT);
        self.ranges.push((text, domain.clone()));
        domain.draw(self)
    }

    /// Picks one of the options. Shrinking prefers the earlier ones, so put first the one that ends a recursion.
    ///
    /// The test fails if there are none.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        if options.is_empty() {
            refuse("`Source::pick` was given no options".into());
        }
        options[self.option(options.len())].clone()
    }

    pub(crate) fn new(seed: u64, constants: Constants) -> Source {
        Source {
            state: SmallRng::seed_from_u64(seed).next_u64(),
            style: Style::Uniform,
            odds: Style::Uniform.odds(),
            careful: false,
            memory: Memory::default(),
            tape: Tape::default(),
            recording: false,
            always_record: false,
            misfit: false,
            path: None,
            constants: Rc::new(constants),
            ancestors: Vec::new(),
            nodes: 0,
            replayed: None,
            script: Vec::new(),
            twins: Vec::new(),
            texts: Vec::new(),
            generators: Vec::new(),
            ranges: Vec::new(),
        }
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.state = SmallRng::seed_from_u64(seed).next_u64();
    }

    /// Starts a fresh group. Call `rest` first if the group before was recorded, replayed or left by a panic.
    #[inline(always)]
    pub(crate) fn begin(&mut self, draw: u64, uniform: bool) {
        let bits = random!(self.state);
        self.style = if uniform { Style::Uniform } else { Style::of_draw(draw, bits) };
        self.odds = self.style.odds();
        self.memory.mood = bits;
        self.memory.ints_seen = 0;
        self.memory.floats_seen = 0;
        self.memory.went_far = false;
        self.memory.speculative = false;
        self.memory.echoed = false;
    }

    pub(crate) fn rest(&mut self, recording: bool) {
        self.tape.clear();
        self.ancestors.clear();
        self.script.clear();
        if let Some(path) = &mut self.path {
            path.clear();
        }
        (self.replayed, self.misfit) = (None, false);
        (self.recording, self.careful) = (recording, recording);
    }

    pub(crate) fn begin_replay(&mut self, choices: &[Choice]) {
        self.rest(true);
        (self.style, self.memory.speculative) = (Style::Uniform, false);
        self.replayed.insert(choices.to_vec()).reverse();
    }

    /// Whether the replayed tape was used up, unchanged.
    pub(crate) fn fitted(&self) -> bool {
        !self.misfit && self.replayed.as_ref().is_none_or(Vec::is_empty)
    }

    pub(crate) fn is_fed(&self) -> bool {
        self.replayed.is_some() || !self.script.is_empty()
    }

    pub(crate) fn fed(&mut self) -> Fed {
        match &mut self.replayed {
            Some(rest) => Fed::Replayed(rest.pop()),
            None => self.script.pop().flatten().map_or(Fed::Fresh, Fed::Scripted),
        }
    }

    pub(crate) fn record(&mut self, choice: Choice, slot: Slot) {
        if self.recording {
            self.tape.choices.push(choice);
            self.tape.slots.push(slot);
            if let Some(path) = &self.path {
                self.tape.labels.push(Label { path: joined(path, ""), options: Vec::new() });
            }
        }
    }

    /// Draws a part of a value, under the next step of its label.
    pub(crate) fn within<T>(
        &mut self,
        step: impl FnOnce() -> String,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(path) = &mut self.path else { return draw(self) };
        path.push(step());
        let value = draw(self);
        self.path.as_mut().and_then(Vec::pop);
        value
    }

    /// Names the options of the choice just made.
    pub(crate) fn name_options(&mut self, names: impl FnOnce() -> Vec<String>) {
        if let Some(label) = self.tape.labels.last_mut() {
            label.options = names();
        }
    }

    /// Random bits that are not recorded. They decide which choices are made, and never a value directly.
    pub(crate) fn bits(&mut self) -> u64 {
        random!(self.state)
    }

    pub(crate) fn roll(&mut self, count: usize) -> usize {
        index!(random!(self.state), count)
    }

    /// Records an index below `count`, which is `fresh` unless a tape says otherwise.
    pub(crate) fn choose(&mut self, count: usize, fresh: usize) -> usize {
        if !self.careful {
            return fresh;
        }
        let last = count as i128 - 1;
        let chosen = match self.fed() {
            Fed::Scripted(_) if self.is_ending() => fresh,
            Fed::Replayed(Some(Choice::Int(index))) | Fed::Scripted(Choice::Int(index))
                if (0..=last).contains(&index) =>
            {
                index as usize
            }
            Fed::Replayed(_) => {
                self.misfit = true;
                0
            }
            _ => fresh,
        };
        let slot =
            Slot { role: Role::Option, simplest: Choice::Int(0), window: (0.0, last as f64), bounded: true };
        self.record(Choice::Int(chosen as i128), slot);
        chosen
    }

    pub(crate) fn below(&mut self, count: usize) -> usize {
        let fresh = self.roll(count);
        self.choose(count, fresh)
    }

    /// Like `below`, but the first option ends a recursion, and the sweep tries each in turn.
    pub(crate) fn option(&mut self, count: usize) -> usize {
        let fresh = match self.style {
            _ if self.is_ending() => 0,
            Style::Sweep(step) if step % 3 == 0 => step as usize / 3 % count,
            _ => self.roll(count),
        };
        self.choose(count, fresh)
    }

    /// Whether a recursive value has grown enough. If first options do not end it, others are tried now and then.
    pub(crate) fn is_ending(&self) -> bool {
        let depth = self.ancestors.len();
        self.nodes > 0
            && depth > 0
            && (depth >= DEEPEST || self.nodes >= MOST_NODES)
            && (depth < 2 * DEEPEST || depth.is_multiple_of(3))
    }

    /// Whether the value being drawn lies inside another of its own type.
    pub(crate) fn is_recursing(&self) -> bool {
        self.nodes > 0 && !self.ancestors.is_empty()
    }

    /// Draws a value of a user's type, which may hold more of the same.
    pub(crate) fn node<T: 'static>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let (id, start) = (TypeId::of::<T>(), self.tape.choices.len());
        if self.ancestors.is_empty() {
            self.nodes = 0;
        } else if self.ancestors.len() > HOPELESS_DEPTH {
            Skip::Undrawable.raise();
        } else if self.ancestors.contains(&id) {
            self.nodes += 1;
        }
        self.ancestors.push(id);
        let value = self.twin(draw);
        self.ancestors.pop();
        if self.recording {
            self.tape.nodes.push((id, start..self.tape.choices.len()));
        }
        value
    }

    /// Draws a value, and also gives the choices that made it.
    pub(crate) fn capture<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> (T, Vec<Choice>) {
        let (was_recording, start) = (self.recording, self.tape.choices.len());
        (self.recording, self.careful) = (true, true);
        let value = draw(self);
        let choices = self.tape.choices[start..].to_vec();
        if !was_recording {
            self.tape.clear();
            (self.recording, self.careful) = (false, false);
        }
        (value, choices)
    }

    /// Draws a value from these choices as far as they fit, and afresh where one is `None`.
    pub(crate) fn imitate<T>(
        &mut self,
        mut script: Vec<Option<Choice>>,
        draw: impl FnOnce(&mut Self) -> T,
    ) -> T {
        script.reverse();
        let was_careful = std::mem::replace(&mut self.careful, true);
        self.script = script;
        let value = draw(self);
        self.script.clear();
        self.careful = was_careful;
        value
    }

    /// In the echo style, makes a compound value equal or similar to an earlier one of its type.
    pub(crate) fn twin<T: 'static>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        if !matches!(self.style, Style::Echo) || self.is_fed() || self.is_recursing() {
            return draw(self);
        }
        self.forget_other_groups();
        let (id, bits) = (TypeId::of::<T>(), self.bits());
        let earlier: Vec<_> = self.twins.iter().filter(|(of, _)| *of == id).collect();
        if earlier.is_empty() || bits & 3 == 0 {
            let (value, choices) = self.capture(draw);
            self.twins.truncate(16);
            self.twins.push((id, choices));
            return value;
        }
        let mut script: Vec<_> = earlier[index!(bits, earlier.len())].1.iter().copied().map(Some).collect();
        if bits & 4 == 0 && !script.is_empty() {
            let changed = self.roll(script.len());
            script[changed] = None;
        }
        self.imitate(script, draw)
    }

    /// Clearing these for every group would cost the passing path, so the first use in a group does it.
    pub(crate) fn forget_other_groups(&mut self) {
        if !std::mem::replace(&mut self.memory.echoed, true) {
            self.twins.clear();
            self.texts.clear();
        }
    }

    /// The one generator that is kept under `key`. Building them on demand is what lets a type hold itself.
    pub(crate) fn generator<T: 'static>(&mut self, key: TypeId, build: fn() -> Domain<T>) -> Rc<Domain<T>> {
        let kept = self.generators.iter().find(|(of, _)| *of == key);
        if let Some(Ok(domain)) = kept.map(|(_, kept)| Rc::clone(kept).downcast()) {
            return domain;
        }
        let mut domain = build();
        domain.prepare(Hints::for_any_parameter(&self.constants));
        let domain = Rc::new(domain);
        self.generators.push((key, domain.clone()));
        domain
    }
}
