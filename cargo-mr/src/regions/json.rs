//! A map as an entry of `--json`.

use mr_analysis::regions::Outcome;
use serde_json::{Value, json};

use super::RegionMap;
use super::special::Inputs;

impl RegionMap<'_> {
    pub fn json(&self) -> Value {
        let rate = self.sampling.samples.rate();
        let special = self.special.as_ref().ok();
        let object = |inputs: &Inputs| inputs.iter().cloned().collect::<Value>();
        let shown: Vec<Value> = special.iter().flat_map(|special| &special.shown).map(object).collect();
        json!({
            "function": self.test.function.name,
            "module": self.test.function.module,
            "name": self.test.name,
            "rate": rate.value,
            "interval": [rate.low, rate.high],
            "shape": self.shape().map_or("none".to_owned(), |shape| shape.to_string()),
            "samples": self.sampling.samples.len(),
            "held": self.count(Outcome::Held),
            "violated": self.count(Outcome::Violated),
            "panicked": self.sampling.panicked,
            "skipped": self.count(Outcome::Skipped),
            "skipped_by_cause": self.sampling.skipped,
            "axes": self.layout.axes,
            "source_region": self.source_region(),
            "follow_up_shape": self.follow_up_shape().map_or("none".to_owned(), |shape| shape.to_string()),
            "follow_up_region": self.follow_up_region(),
            "example": special.and_then(|special| special.smallest.as_ref()).map(object),
            "special": { "count": self.special_count(), "inputs": shown },
            "no_map": self.no_map(),
            "notes": self.notes(),
        })
    }
}
