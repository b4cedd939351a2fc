//! Mapping where a relation is violated.
//!
//! [`RegionMap::of`] learns the axes from a few draws (`layout`), samples them uniformly (`sampling`), has
//! mr-analysis survey the region, and then looks at the follow-ups (`follow_up`) and at special values
//! (`special`). The other modules show a map.

mod crew;
mod describe;
mod follow_up;
mod json;
mod layout;
mod map;
mod panel;
mod plot;
mod prober;
mod sampling;
mod special;
mod svg;
mod table;
mod terminal;

use mr_analysis::regions::Outcome;
use mr_runtime::wire::{Group, Verdict};

pub use layout::Layout;
pub use map::{MapSettings, RegionMap};
pub use plot::PlottedMap;
pub use table::CsvFile;

/// A panic fails the test, so it counts as a violation.
fn outcome(group: &Group) -> Outcome {
    match group.verdict {
        Verdict::Held | Verdict::Excused => Outcome::Held,
        Verdict::Skipped => Outcome::Skipped,
        Verdict::Violated | Verdict::Panicked => Outcome::Violated,
    }
}
