//! Pieces that are too thin to be a rule of the function.

use mr_runtime::value::Precision;
use mr_syntax::relation::Comparison::{Ge, Gt, Le, Lt};

use super::condition::{Condition, Feature};
use super::slot::{Slot, SlotKind};

/// A stretch that is no wider than this share of its ends is as good as one value.
const THIN: f64 = 0.02;

/// Whether `when` leaves a number one value or one step, or a sequence one length. Such a piece is where an operator
/// crosses a threshold, or a single case that any formula would fit.
pub(super) fn is_sliver(when: &[Condition], slots: &[Slot]) -> bool {
    when.iter().any(|condition| match *condition {
        Condition::Bound(feature, ..) => is_thin(feature, when, slots),
        Condition::Among(..) => false,
    })
}

fn is_thin(feature: Feature, when: &[Condition], slots: &[Slot]) -> bool {
    let bound = |sides: [_; 2]| {
        when.iter().find_map(|condition| match condition {
            Condition::Bound(other, side, bound) if *other == feature && sides.contains(side) => {
                Some(bound.value())
            }
            _ => None,
        })
    };
    let (low, high) = (bound([Ge, Gt]), bound([Le, Lt]));
    let alone = if let Feature::Value(slot) = feature { Some(&slots[slot]) } else { None };
    match (alone, low, high) {
        (Some(Slot { kind: SlotKind::Sequence(_), .. }), _, Some(high)) => high - low.unwrap_or(0.0) <= 1.0,
        // A number with few values selects a case.
        (Some(slot), ..) if !slot.is_quantity() => false,
        (_, Some(low), Some(high)) => {
            let ranges = feature.slots().into_iter().filter_map(|slot| slots[slot].range());
            let step = match feature.precision(slots) {
                Precision::Integer => 1.0,
                _ => ranges.map(|range| (range.high - range.low) / 12.0).fold(1.0, f64::min),
            };
            high - low <= step.max(THIN * low.abs().max(high.abs())) * (1.0 + 1e-9)
        }
        // One value at an end of the domain.
        _ => alone.and_then(Slot::range).is_some_and(|range| {
            high == Some(range.low) && (range.bounded || range.low == 0.0)
                || low == Some(range.high) && range.bounded
        }),
    }
}
