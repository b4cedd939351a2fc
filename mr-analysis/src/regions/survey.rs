//! All that is learnt of one region.

use rand::SeedableRng;

use super::Samples;
use super::area::Area;
use super::classify::Classifier;
use super::outline::Outliner;
use super::pieces::{self, Piece};
use super::probe::{Oracle, Probe, Prober};
use crate::space::{AxisKind, Outcome, Rng, Shape};

/// The violations that are sorted into pieces. This bounds the number of probes, whatever the samples.
const MOST_SORTED: usize = 400;
/// The pieces that are described one by one.
const MOST_LISTED: usize = 6;

#[derive(Clone, Debug)]
pub struct Survey {
    pub shape: Shape,
    /// The axes on which a violation depends, the most telling first.
    pub relevant: Vec<usize>,
    /// The largest pieces, in the order of the axes. For scattered points, one area around them all.
    pub parts: Vec<Part>,
    /// The share of the violating samples that lie in none of the parts.
    pub elsewhere: f64,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub area: Area,
    /// The share of the checkable samples in the area that are violated.
    pub fill: f64,
    /// Violations right on its edges.
    pub edges: Vec<Probe>,
}

impl Part {
    pub(super) fn measure(mut area: Area, edges: Vec<Probe>, samples: &Samples) -> Self {
        area.drop_idle_limits(samples.axes());
        let (held, violated) = area.tally(samples);
        Self { area, fill: violated as f64 / (held + violated).max(1) as f64, edges }
    }

    /// Whether the area is the piece, rather than only around it.
    pub fn is_exact(&self) -> bool {
        self.fill >= 0.99
    }
}

impl Survey {
    /// A probe starts from one of the first so many samples of its outcome.
    pub const MOST_PROBED: usize = 10_000;

    /// Surveys the region that uniform `samples` show. There is none if they have no axis or no violation.
    pub fn of<'a>(samples: &'a Samples, oracle: &'a mut Oracle<'a>, seed: u64) -> Option<Self> {
        let violations: Vec<usize> = samples.indices(Outcome::Violated).take(Self::MOST_PROBED).collect();
        if violations.is_empty() || samples.axes().is_empty() {
            return None;
        }
        // Few samples mean a slow function, which should not get many more probes than it had samples.
        let sorted = &violations[..violations.len().min((samples.len() / 20).clamp(50, MOST_SORTED))];
        let mut prober = Prober { samples, oracle };
        let relevant = relevant_axes(&mut prober, seed);
        if relevant.is_empty() {
            // Either all of the domain fails, or the cause is in inputs that are no axis.
            let part = Part::measure(Area::default(), Vec::new(), samples);
            let shape = if part.is_exact() { Shape::Block } else { Shape::Point };
            return Some(Self { shape, relevant, parts: vec![part], elsewhere: 0.0 });
        }
        let is_ordered = |axis: &usize| samples.axes()[*axis].kind != AxisKind::Option;
        let ordered: Vec<usize> = relevant.iter().copied().filter(is_ordered).collect();

        let pieces = pieces::find(&mut prober, sorted, &relevant, &ordered);
        let classifier = Classifier { samples, relevant: &relevant, ordered: &ordered };
        let shape = classifier.shape(&pieces);
        let is_scattered = shape == Shape::Point && pieces.len() > MOST_LISTED;
        let shape =
            if is_scattered && classifier.is_dotted_line(&pieces, sorted) { Shape::Strip } else { shape };
        let listed = if is_scattered {
            vec![violations.clone()]
        } else {
            fill_out(&mut prober, &pieces, &violations[sorted.len()..], &ordered)
        };

        let mut outliner = Outliner { prober: &mut prober, relevant: &relevant, ordered: &ordered };
        let mut parts: Vec<Part> = Vec::new();
        for members in listed {
            // Chance can leave the tip of a piece unlinked, and then it is described already.
            let holds_all = |part: &Part| members.iter().all(|&it| part.area.contains(samples.point(it)));
            if !parts.iter().any(|part| part.fill > 0.2 && holds_all(part)) {
                parts.extend(outliner.parts(&members));
            }
        }
        // Rough boxes that overlap say less than one around them all.
        let rough = || parts.iter().filter(|part| part.fill < 0.5);
        if parts.len() > 1 && (rough().count() > 2 || rough().any(|part| part.area.is_everything())) {
            parts = outliner.parts(&violations);
        }
        // Options that fail only now and then, by the inputs that are no axis, make no block.
        let shape =
            if ordered.is_empty() && !parts.iter().all(Part::is_exact) { Shape::Point } else { shape };
        let start = |part: &Part| part.area.ranges.first().map_or(0.0, |range| range.ends[0]);
        parts.sort_by(|a, b| start(a).total_cmp(&start(b)));
        let is_outside = |sample: usize| !parts.iter().any(|part| part.area.contains(samples.point(sample)));
        let outside = violations.iter().filter(|&&sample| is_outside(sample)).count();
        Some(Self { shape, relevant, parts, elsewhere: outside as f64 / violations.len() as f64 })
    }

    /// Whether a violation at `point` is one that uniform samples could have shown too.
    pub fn explains(&self, point: &[f64]) -> bool {
        let margin = |part: &Part| if part.is_exact() { 1e-4 } else { 0.1 };
        self.elsewhere > 0.01 || self.parts.iter().any(|part| part.area.is_near(point, margin(part)))
    }
}

fn relevant_axes(prober: &mut Prober, seed: u64) -> Vec<usize> {
    /// An axis that saves a violation only now and then, as a fare of 0 does, is still "any".
    const LEAST_INFLUENCE: f64 = 0.02;
    let samples = prober.samples;
    // A random step leaves a small set more readily than it enters one.
    let rarer = if samples.rate().value > 0.5 { Outcome::Held } else { Outcome::Violated };
    let starts: Vec<usize> = samples.indices(rarer).take(MOST_SORTED).collect();
    if starts.is_empty() {
        return Vec::new();
    }
    let mut rng = Rng::seed_from_u64(seed);
    let influences = (0..samples.axes().len()).map(|axis| (axis, prober.influence(&starts, axis, &mut rng)));
    let mut relevant: Vec<_> = influences.filter(|&(_, influence)| influence > LEAST_INFLUENCE).collect();
    relevant.sort_by(|a, b| b.1.total_cmp(&a.1));
    relevant.into_iter().map(|(axis, _)| axis).collect()
}

/// The members of the largest pieces, with those of the `further` violations that push their bounds outward.
fn fill_out(prober: &mut Prober, pieces: &[Piece], further: &[usize], ordered: &[usize]) -> Vec<Vec<usize>> {
    /// A piece that was too small to be found would have each of its violations tried in vain.
    const MOST_TRIES: usize = 300;
    let samples = prober.samples;
    let members =
        pieces.iter().enumerate().flat_map(|(index, piece)| piece.members.iter().map(move |&it| (index, it)));
    let known: Vec<_> =
        members.map(|(piece, sample)| (piece, sample, samples.position(sample, ordered))).collect();
    let mut lists: Vec<Vec<usize>> =
        pieces.iter().take(MOST_LISTED).map(|piece| piece.members.clone()).collect();
    let mut tries = 0;
    for &sample in further {
        let (point, position) = (samples.point(sample), samples.position(sample, ordered));
        let distances =
            known.iter().map(|(piece, member, at)| (pieces::distance(at, &position), *piece, *member));
        let (_, piece, nearest) = distances.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a piece");
        let Some(list) = lists.get_mut(piece) else { continue };
        let is_outermost = |&axis: &usize| {
            let values = || list.iter().map(|&member| samples.point(member)[axis]);
            values().all(|value| value < point[axis]) || values().all(|value| value > point[axis])
        };
        if tries < MOST_TRIES && ordered.iter().any(is_outermost) {
            tries += 1;
            list.extend(prober.way(sample, nearest, ordered).map(|_| sample));
        }
    }
    lists
}
