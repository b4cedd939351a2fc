//! All that is learnt of one region.

use rand::SeedableRng;

use super::Samples;
use super::area::Area;
use super::classify::{Classifier, Spread};
use super::clusters::{self, Cluster};
use super::outline::Outliner;
use super::probe::{Oracle, Probe, Prober};
use crate::space::{Outcome, Rng, Shape};

/// The violations that are sorted into clusters. This bounds the number of probes, whatever the samples.
const MAX_SORTED: usize = 400;
/// The clusters that are described one by one.
const MAX_LISTED: usize = 6;

/// The shape of a violation region, the axes that matter to it, and where it lies.
#[derive(Clone, Debug)]
pub struct Survey {
    pub shape: Shape,
    /// The axes on which a violation depends, the most influential first.
    pub relevant: Vec<usize>,
    /// The largest clusters, in the order of the axes. For scattered points, one area around them all.
    pub parts: Vec<Part>,
    /// The share of the violating samples that lie in none of the parts.
    pub elsewhere: f64,
}

/// An area that holds some of the violations.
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
        area.drop_needless_limits(samples.axes());
        let (held, violated) = area.tally(samples);
        Self { area, fill: violated as f64 / (held + violated).max(1) as f64, edges }
    }

    /// Whether the area is the cluster, rather than only around it.
    pub fn is_exact(&self) -> bool {
        self.fill >= 0.99
    }
}

impl Survey {
    /// Probes start only from this many samples of each outcome, the earliest ones.
    pub const MAX_PROBED: usize = 10_000;

    /// Surveys the region that uniform `samples` show. There is none if they have no axis or no violation.
    pub fn of<'a>(samples: &'a Samples, oracle: &'a mut Oracle<'a>, seed: u64) -> Option<Self> {
        let violations: Vec<usize> = samples.indices(Outcome::Violated).take(Self::MAX_PROBED).collect();
        if violations.is_empty() || samples.axes().is_empty() {
            return None;
        }
        let sorted = &violations[..violations.len().min(Self::most_sorted(samples))];
        let mut prober = Prober { samples, oracle };
        let relevant = relevant_axes(&mut prober, seed);
        if relevant.is_empty() {
            // Either all of the domain fails, or the cause is in inputs that are no axis.
            let part = Part::measure(Area::default(), Vec::new(), samples);
            let shape = if part.is_exact() { Shape::Block } else { Shape::Point };
            return Some(Self { shape, relevant, parts: vec![part], elsewhere: 0.0 });
        }
        let ordered = samples.ordered(&relevant);

        let mut join = |from, to| prober.path_between(from, to, &ordered);
        let clusters = clusters::find(samples, sorted, &relevant, &ordered, &mut join);
        let classifier =
            Classifier { samples, spread: Spread::Uniform, relevant: &relevant, ordered: &ordered };
        let shape = classifier.shape(&clusters);
        let is_scattered = shape == Shape::Point && clusters.len() > MAX_LISTED;
        let shape =
            if is_scattered && classifier.is_dotted_line(&clusters, sorted) { Shape::Strip } else { shape };
        let listed = if is_scattered {
            vec![violations.clone()]
        } else {
            extend_clusters(&mut prober, &clusters, &violations[sorted.len()..], &ordered)
        };

        let mut outliner = Outliner { prober: &mut prober, relevant: &relevant, ordered: &ordered };
        let mut parts: Vec<Part> = Vec::new();
        for members in listed {
            // Chance can leave the tip of a cluster unlinked, and then it is described already.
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

    /// Few samples mean a slow function, which should not get many more probes than it had samples.
    pub(super) fn most_sorted(samples: &Samples) -> usize {
        (samples.len() / 20).clamp(50, MAX_SORTED)
    }

    /// Whether a violation at `point` is one that uniform samples could have shown too.
    pub fn explains(&self, point: &[f64]) -> bool {
        let margin = |part: &Part| if part.is_exact() { 1e-4 } else { 0.1 };
        self.elsewhere > 0.01 || self.parts.iter().any(|part| part.area.is_near(point, margin(part)))
    }
}

fn relevant_axes(prober: &mut Prober, seed: u64) -> Vec<usize> {
    /// An axis that only seldom changes the outcome, as a fare of 0 might, does not count.
    const MIN_INFLUENCE: f64 = 0.02;
    let samples = prober.samples;
    // A random change more often leaves a small set than enters it, so it starts from the rarer outcome.
    let rarer = if samples.rate().value > 0.5 { Outcome::Held } else { Outcome::Violated };
    let starts: Vec<usize> = samples.indices(rarer).take(MAX_SORTED).collect();
    if starts.is_empty() {
        return Vec::new();
    }
    let mut rng = Rng::seed_from_u64(seed);
    let influences = (0..samples.axes().len()).map(|axis| (axis, prober.influence(&starts, axis, &mut rng)));
    let mut relevant: Vec<_> = influences.filter(|&(_, influence)| influence > MIN_INFLUENCE).collect();
    relevant.sort_by(|a, b| b.1.total_cmp(&a.1));
    relevant.into_iter().map(|(axis, _)| axis).collect()
}

/// The members of the largest clusters, with those of the `further` violations that push their bounds outward.
fn extend_clusters(
    prober: &mut Prober,
    clusters: &[Cluster],
    further: &[usize],
    ordered: &[usize],
) -> Vec<Vec<usize>> {
    /// A cluster that was too small to be found would have each of its violations tried in vain.
    const MAX_TRIES: usize = 300;
    let samples = prober.samples;
    let members = clusters
        .iter()
        .enumerate()
        .flat_map(|(index, cluster)| cluster.members.iter().map(move |&it| (index, it)));
    let known: Vec<_> =
        members.map(|(cluster, sample)| (cluster, sample, samples.position(sample, ordered))).collect();
    let mut lists: Vec<Vec<usize>> =
        clusters.iter().take(MAX_LISTED).map(|cluster| cluster.members.clone()).collect();
    let mut tries = 0;
    for &sample in further {
        let (point, position) = (samples.point(sample), samples.position(sample, ordered));
        let distances = known
            .iter()
            .map(|(cluster, member, at)| (clusters::squared_distance(at, &position), *cluster, *member));
        let (_, cluster, nearest) = distances.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a cluster");
        let Some(list) = lists.get_mut(cluster) else { continue };
        let is_outermost = |&axis: &usize| {
            let values = || list.iter().map(|&member| samples.point(member)[axis]);
            values().all(|value| value < point[axis]) || values().all(|value| value > point[axis])
        };
        if tries < MAX_TRIES && ordered.iter().any(is_outermost) {
            tries += 1;
            list.extend(prober.path_between(sample, nearest, ordered).map(|_| sample));
        }
    }
    lists
}
