//! Draws the steps of a `history`.

use super::Source;
use crate::base::skip::Skip;
use crate::tape::{Choice, ChoiceKind, List, Slot};
use crate::value::{Step as PathStep, Window};
use std::any::Any;
use std::fmt::Debug;

const MOST_STEPS: usize = 256;

/// A drawn value of any type.
pub(crate) trait Drawn: Any + Debug {}

impl<T: Any + Debug> Drawn for T {}

/// Draws one argument of a step.
pub(crate) type DrawArgument = Box<dyn Fn(&mut Source) -> Box<dyn Drawn>>;

/// One drawn step.
pub struct Step {
    /// Which of the history's closures it runs.
    pub kind: usize,
    pub(crate) arguments: Vec<Box<dyn Drawn>>,
}

impl Step {
    pub fn argument<T: 'static>(&self, at: usize) -> &T {
        let argument: &dyn Any = &*self.arguments[at];
        argument.downcast_ref().expect("an argument is read with the type that it was drawn with")
    }
}

/// How one history picks its steps. An even mix of `push` and `pop` would hardly ever fill a buffer, so each history
/// favours some kinds, leaves others out, and may repeat a kind in runs.
struct Mix {
    /// Each kind, as many times as it is likely.
    urn: Vec<usize>,
    /// In how many of eight cases a step is of the kind before it.
    repeats: usize,
}

impl Mix {
    fn draw(kinds: usize, source: &mut Source) -> Mix {
        let mut urn = Vec::new();
        if source.roll(4) != 0 {
            for kind in 0..kinds {
                urn.extend(std::iter::repeat_n(kind, [0, 1, 1, 3, 8][source.roll(5)]));
            }
        }
        if urn.is_empty() {
            urn.extend(0..kinds);
        }
        Mix { urn, repeats: [0, 0, 4, 7][source.roll(4)] }
    }

    fn next(&self, before: Option<&Step>, source: &mut Source) -> usize {
        match before {
            Some(step) if source.roll(8) < self.repeats => step.kind,
            _ => self.urn[source.roll(self.urn.len())],
        }
    }
}

fn length(source: &mut Source) -> usize {
    let most = match source.roll(32) {
        0..8 => 4,
        8..24 => 16,
        24..31 => 64,
        _ => MOST_STEPS,
    };
    let length = source.dictated(0, |choice| usize::try_from(choice.int()?).ok(), |_| true);
    let length = length.unwrap_or_else(|| source.roll(most + 1));
    // While a tape shrinks, a large number can slide into this place.
    if length > MOST_STEPS {
        Skip::Undrawable.raise();
    }
    let window = Window { low: 0.0, high: MOST_STEPS as f64, bounded: true };
    let slot = Slot { kind: ChoiceKind::Length, simplest: Choice::Int(0), window };
    source.within(|| PathStep::Length, |source| source.record(Choice::Int(length as i128), slot));
    length
}

/// The tape gets a list, in which each item is the kind of a step and then its arguments.
pub(crate) fn steps(kinds: &[Vec<DrawArgument>], source: &mut Source) -> Vec<Step> {
    let (mix, length_at) = (Mix::draw(kinds.len(), source), source.position());
    let length = length(source);
    let (mut steps, mut edges) = (Vec::with_capacity(length), vec![source.position()]);
    for at in 0..length {
        let fresh = mix.next(steps.last(), source);
        let draw = |source: &mut Source| {
            let kind = source.choose(kinds.len(), fresh);
            Step { kind, arguments: kinds[kind].iter().map(|draw| draw(source)).collect() }
        };
        steps.push(source.within(|| PathStep::Index(at), draw));
        edges.push(source.position());
    }
    source.record_list(List { length_at, edges, shortest: 0 });
    steps
}
