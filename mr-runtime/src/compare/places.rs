//! A table from places in an output to numbers. `HashMap` would do, but is slow to compile.

#[derive(Default)]
pub(crate) struct Places {
    /// At most half are taken. An entry lies at the first free slot from its place on.
    slots: Vec<Option<(u64, f64)>>,
    count: usize,
}

impl Places {
    /// The slot that holds this place, or that it would take.
    fn slot(&self, place: u64) -> usize {
        let mut at = crate::base::random::scrambled(place) as usize % self.slots.len();
        while matches!(self.slots[at], Some((other, _)) if other != place) {
            at = (at + 1) % self.slots.len();
        }
        at
    }

    pub(crate) fn get(&self, place: u64) -> Option<f64> {
        if self.count == 0 { None } else { Some(self.slots[self.slot(place)]?.1) }
    }

    pub(crate) fn set(&mut self, place: u64, value: f64) {
        if 2 * self.count >= self.slots.len() {
            let slots = crate::base::lists::mapped(0..4 * self.count + 4, |_| None);
            for entry in &std::mem::replace(self, Places { slots, count: 0 }).slots {
                if let &Some((place, value)) = entry {
                    self.set(place, value);
                }
            }
        }
        let at = self.slot(place);
        self.count += usize::from(self.slots[at].is_none());
        self.slots[at] = Some((place, value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::SmallRng};
    use std::collections::HashMap;

    #[test]
    fn it_answers_as_a_hash_map_does() {
        let (mut rng, mut places, mut model) =
            (SmallRng::seed_from_u64(1), Places::default(), HashMap::new());
        for _ in 0..5000 {
            let [asked, given] =
                [(); 2].map(|()| rng.random_range(0..600u64) << (rng.random_range(0..3) * 20));
            assert_eq!(places.get(asked), model.get(&asked).copied());
            let value = rng.random();
            places.set(given, value);
            model.insert(given, value);
        }
    }
}
