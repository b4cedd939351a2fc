//! Artificial violation regions in the unit cube, each of exactly the volume asked for.

use std::f64::consts::PI;

use rand::RngExt;

use crate::space::{Rng, Shape};

/// How many spots a point region has, unless its rate is too high for so few.
const SPOTS: usize = 25;

/// A region that has been given its place.
#[derive(Clone, Debug)]
pub(crate) enum ArtificialRegion {
    Block(Cube),
    Strip(Strip),
    /// A grid with `cells` cells along each axis, some of which hold a spot.
    Spots {
        cells: usize,
        spots: Vec<Option<Cube>>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Cube {
    corner: Vec<f64>,
    side: f64,
}

/// It slopes in two axes, and runs the whole length of any other.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    axes: [usize; 2],
    normal: [f64; 2],
    offset: f64,
    half_width: f64,
}

impl ArtificialRegion {
    pub(crate) fn new(shape: Shape, rate: f64, dimensions: usize, rng: &mut Rng) -> Self {
        match shape {
            Shape::Block => ArtificialRegion::Block(Cube::within(&vec![0.0; dimensions], 1.0, rate, rng)),
            Shape::Strip => ArtificialRegion::Strip(Strip::new(rate, dimensions, rng)),
            Shape::Point => Self::spots(rate, dimensions, rng),
        }
    }

    /// Each spot has a cell of its own, so that no two overlap.
    fn spots(rate: f64, dimensions: usize, rng: &mut Rng) -> Self {
        let total = |cells: usize| cells.pow(dimensions as u32);
        let cells = (2..).find(|&cells| total(cells) >= 4 * SPOTS).expect("the grid grows without end");
        let count = SPOTS.max((rate * total(cells) as f64).ceil() as usize);
        let size = 1.0 / cells as f64;
        let mut spots = vec![None; total(cells)];
        for cell in rand::seq::index::sample(rng, total(cells), count) {
            let origin: Vec<f64> =
                (0..dimensions).map(|axis| (cell / cells.pow(axis as u32) % cells) as f64 * size).collect();
            spots[cell] = Some(Cube::within(&origin, size, rate / count as f64, rng));
        }
        ArtificialRegion::Spots { cells, spots }
    }

    pub(crate) fn contains(&self, point: &[f64]) -> bool {
        match self {
            ArtificialRegion::Block(cube) => cube.contains(point),
            ArtificialRegion::Strip(Strip { axes, normal, offset, half_width }) => {
                (normal[0] * point[axes[0]] + normal[1] * point[axes[1]] - offset).abs() <= *half_width
            }
            ArtificialRegion::Spots { cells, spots } => {
                let along = |position: f64| ((position * *cells as f64) as usize).min(cells - 1);
                let cell = point.iter().rev().fold(0, |cell, &position| cell * cells + along(position));
                spots[cell].as_ref().is_some_and(|spot| spot.contains(point))
            }
        }
    }
}

impl Cube {
    /// A cube of `volume`, anywhere inside the one that has its corner at `origin` and sides of `size`.
    fn within(origin: &[f64], size: f64, volume: f64, rng: &mut Rng) -> Self {
        let side = volume.powf(1.0 / origin.len() as f64);
        Self { corner: origin.iter().map(|low| low + rng.random::<f64>() * (size - side)).collect(), side }
    }

    fn contains(&self, point: &[f64]) -> bool {
        self.corner.iter().zip(point).all(|(&low, position)| (low..=low + self.side).contains(position))
    }
}

impl Strip {
    fn new(rate: f64, dimensions: usize, rng: &mut Rng) -> Self {
        let first = rng.random_range(0..dimensions);
        let axes = [first, (first + rng.random_range(1..dimensions)) % dimensions];
        let normal: [f64; 2] = rng.random_range(0.0..PI).sin_cos().into();
        // A strip that only cut off a corner would be a block, so it passes through the middle of the square.
        let offset: f64 = normal.iter().map(|part| part * rng.random_range(0.25..0.75)).sum();
        let (mut narrow, mut wide) = (0.0, 2.0);
        for _ in 0..50 {
            let middle = (narrow + wide) / 2.0;
            let area = area_below(normal, offset + middle) - area_below(normal, offset - middle);
            *(if area < rate { &mut narrow } else { &mut wide }) = middle;
        }
        Self { axes, normal, offset, half_width: wide }
    }
}

/// The area of the unit square in which `normal · point <= level`.
fn area_below(normal: [f64; 2], level: f64) -> f64 {
    let level = level - normal[0].min(0.0) - normal[1].min(0.0);
    let [a, b] = normal.map(f64::abs);
    let (small, large) = (a.min(b), a.max(b));
    let corner = |depth: f64| if depth <= 0.0 { 0.0 } else { depth * depth / (2.0 * small * large) };
    if level < small {
        corner(level)
    } else if level <= large {
        (level - small / 2.0) / large
    } else {
        1.0 - corner(small + large - level)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn every_region_has_the_volume_asked_for() {
        const DRAWS: usize = 40_000;
        let mut rng = Rng::seed_from_u64(1);
        for shape in [Shape::Block, Shape::Strip, Shape::Point] {
            for dimensions in [1, 2, 3, 10].into_iter().filter(|&count| count > 1 || shape != Shape::Strip) {
                for rate in [0.005, 0.1, 0.6, 1.0] {
                    let region = ArtificialRegion::new(shape, rate, dimensions, &mut rng);
                    let mut draw = || (0..dimensions).map(|_| rng.random()).collect::<Vec<f64>>();
                    let share = (0..DRAWS).filter(|_| region.contains(&draw())).count() as f64 / DRAWS as f64;
                    let deviation = (rate * (1.0 - rate) / DRAWS as f64).sqrt();
                    assert!((share - rate).abs() <= 4.0 * deviation, "{shape} {dimensions} {rate}: {share}");
                }
            }
        }
    }
}
