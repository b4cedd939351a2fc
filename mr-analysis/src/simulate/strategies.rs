//! Ways to choose the next source input.

use mr_runtime::__private::Sampler;
use rand::{RngExt, SeedableRng};

use super::nearest::KdTree;
use super::{Domain, MAX_DIMENSIONS};
use crate::space::Rng;

/// A way to choose source inputs. See the [module](super) for an example.
///
/// A point has one position for each axis, from 0 at its low end to 1 at its high end. A trial ends at the
/// first violation, so a strategy may assume that none of its earlier points was one.
pub trait Strategy {
    /// What to call it in results.
    fn name(&self) -> &str;

    /// Forgets any earlier trial and begins a new one. The same `seed` should give the same points.
    fn start(&mut self, domain: &Domain, seed: u64);

    /// Writes the next point. One that lies outside the domain is skipped.
    fn next_point(&mut self, point: &mut [f64]);
}

/// Random testing: independent, uniform points.
#[derive(Clone, Debug)]
pub struct Random(Rng);

impl Default for Random {
    fn default() -> Self {
        Self(Rng::seed_from_u64(0))
    }
}

impl Strategy for Random {
    fn name(&self) -> &str {
        "random"
    }

    fn start(&mut self, _: &Domain, seed: u64) {
        self.0 = Rng::seed_from_u64(seed);
    }

    fn next_point(&mut self, point: &mut [f64]) {
        point.fill_with(|| self.0.random());
    }
}

/// Adaptive random testing with a fixed-size candidate set: of 10 random candidates, it takes the one that is
/// farthest from every earlier point.
#[derive(Clone, Debug, Default)]
pub struct Fscs {
    random: Random,
    earlier: KdTree,
}

impl Strategy for Fscs {
    fn name(&self) -> &str {
        "art"
    }

    fn start(&mut self, domain: &Domain, seed: u64) {
        self.random.start(domain, seed);
        self.earlier.clear(domain.dimensions());
    }

    fn next_point(&mut self, point: &mut [f64]) {
        const CANDIDATES: usize = 10;
        let candidate = &mut [0.0; MAX_DIMENSIONS][..point.len()];
        let mut farthest = -1.0;
        for _ in 0..CANDIDATES {
            self.random.next_point(candidate);
            let distance = self.earlier.nearest(candidate, farthest);
            if distance > farthest {
                farthest = distance;
                point.copy_from_slice(candidate);
            }
        }
        self.earlier.insert(point);
    }
}

/// Halton's low-discrepancy sequence. Each trial enters it at a random place on each axis, so that every point
/// is uniform by itself and trials are independent.
#[derive(Clone, Debug, Default)]
pub struct Halton {
    indices: [u64; MAX_DIMENSIONS],
}

impl Strategy for Halton {
    fn name(&self) -> &str {
        "halton"
    }

    fn start(&mut self, _: &Domain, seed: u64) {
        let mut rng = Rng::seed_from_u64(seed);
        self.indices.fill_with(|| rng.random::<u32>().into());
    }

    fn next_point(&mut self, point: &mut [f64]) {
        const BASES: [u64; MAX_DIMENSIONS] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29];
        for ((position, index), base) in point.iter_mut().zip(&mut self.indices).zip(BASES) {
            *index += 1;
            *position = radical_inverse(*index, base);
        }
    }
}

/// The generator that `cargo test` uses, which mixes uniform points with bounds, round numbers and other special
/// values. With no function at hand, it draws none of a function's constants.
#[derive(Default)]
pub struct DefaultGenerator {
    trial: Option<(Domain, Sampler)>,
}

impl Strategy for DefaultGenerator {
    fn name(&self) -> &str {
        "default"
    }

    fn start(&mut self, domain: &Domain, seed: u64) {
        self.trial = Some((domain.clone(), Sampler::new(seed, &domain.bounds())));
    }

    fn next_point(&mut self, point: &mut [f64]) {
        let (domain, sampler) = self.trial.as_mut().expect("`start` comes first");
        for (axis, (position, value)) in point.iter_mut().zip(sampler.next_point()).enumerate() {
            *position = domain.position(axis, value);
        }
    }
}

/// The digits of `index`, mirrored at the radix point.
fn radical_inverse(mut index: u64, base: u64) -> f64 {
    let (mut mirrored, mut scale) = (0, 1);
    while index > 0 {
        (mirrored, scale, index) = (mirrored * base + index % base, scale * base, index / base);
    }
    mirrored as f64 / scale as f64
}

#[test]
fn the_radical_inverse_mirrors_the_digits() {
    assert_eq!([1, 2, 3, 6].map(|index| radical_inverse(index, 2)), [0.5, 0.25, 0.75, 0.375]);
    assert_eq!(radical_inverse(5, 3), 7.0 / 9.0);
}
