//! What a run has shown. Groups can hold and still show nothing, as when every output is infinite.
//!
//! Groups are watched only until each doubt is put to rest, which takes one or two in most runs. While a doubt stands
//! the search goes on, past the groups that were asked for, so that a rare output is not taken for a missing one.

mod outputs;
mod pins;

use super::Tally;
use crate::exec::{Execution, Executor, Mode, Test};
use outputs::Outputs;
use pins::Pins;

/// Fewer groups than this may be alike by chance, so they prove no doubt.
const FEWEST_ALIKE: u64 = 256;
/// After this many groups with outputs that show nothing, more would be in vain.
const MOST_ALIKE_OUTPUTS: u64 = 50_000;
/// The same for a pinned input. Each such group takes many draws.
const MOST_PINNED: u64 = 2_000;

/// Why groups that held showed nothing.
pub(crate) enum Doubt {
    /// Every output was infinite or absent, as this one is.
    BlankOutputs(String),
    /// Every call gave this output.
    OneOutput(String),
    /// A parameter, or this part of one, had one value. `sample` is the parameter in one of the groups.
    Pinned { part: String, sample: Option<String> },
}

/// The default asks for nothing.
#[derive(Default)]
pub(super) struct Evidence {
    outputs: Outputs,
    pins: Pins,
}

impl Evidence {
    pub(super) fn wanted_of(test: &'static Test) -> Evidence {
        Evidence { outputs: Outputs::wanted_of(test), pins: Pins::wanted_of(test) }
    }

    /// Whether the next group must be recorded, and shown to [`Evidence::add`].
    pub(super) fn is_watching(&self, tally: &Tally) -> bool {
        self.outputs.is_watching() || self.pins.is_watching(tally)
    }

    /// The mode, with all that is wanted of the next group.
    pub(super) fn watch(&self, mode: Mode, tally: &Tally) -> Mode {
        Mode {
            glimpses: self.outputs.is_watching(),
            paths: mode.paths || self.pins.is_watching(tally),
            ..mode
        }
    }

    /// `tally` does not count this group yet.
    pub(super) fn add(&mut self, execution: &Execution, tally: &Tally) {
        self.outputs.add(&execution.glimpses);
        if self.pins.is_watching(tally) {
            self.pins.add(execution);
        }
    }

    pub(super) fn add_outputs(&mut self, glimpses: &[Option<String>]) {
        self.outputs.add(glimpses);
    }

    pub(super) fn is_in_doubt(&self) -> bool {
        self.outputs.is_in_doubt() || self.pins.groups_in_doubt() > 0
    }

    /// Whether a doubt has stood for so long that more groups would not lift it.
    pub(super) fn is_hopeless(&self, tally: &Tally, groups_asked: u64) -> bool {
        (self.outputs.is_in_doubt() && tally.checked >= MOST_ALIKE_OUTPUTS.max(groups_asked))
            || self.pins.groups_in_doubt() >= MOST_PINNED
            || (self.pins.groups_in_doubt() > 0 && tally.checked >= MOST_ALIKE_OUTPUTS.max(groups_asked))
    }

    /// What stands against a run that has ended.
    pub(super) fn doubt(&self, executor: &mut Executor, tally: &Tally) -> Option<Doubt> {
        if self.pins.groups_in_doubt() >= FEWEST_ALIKE {
            return self.pins.doubt(executor);
        }
        self.outputs.doubt().filter(|_| tally.checked >= FEWEST_ALIKE)
    }
}
