//! Finds the edges of a cluster: a box, a box cut by a slanting plane, or a few boxes.

use std::collections::BTreeSet;

use super::area::{Area, SumRange, shortest_within};
use super::principal_axes::PrincipalAxes;
use super::probe::{Edge, Prober};
use super::survey::Part;
use crate::space::Outcome;

/// The most boxes that describe one cluster, such as a cross.
const MAX_BOXES: usize = 4;
/// With fewer violations than this, a cluster gets a plain box.
const MIN_FOR_DETAIL: usize = 20;
const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// The kind of area to put around a cluster.
#[derive(PartialEq)]
enum Outline {
    Box,
    /// A box whose side is left open where the inputs beyond it are skipped, as at a slanting limit of the domain.
    OpenBox,
    /// A box, and a range of this weighted sum of axes.
    Slant(Vec<(usize, f64)>),
}

/// Describes a cluster as one or a few areas, and locates their edges by probing.
pub(super) struct Outliner<'a, 'b> {
    pub(super) prober: &'a mut Prober<'b>,
    pub(super) relevant: &'a [usize],
    pub(super) ordered: &'a [usize],
}

impl Outliner<'_, '_> {
    /// Describes the violating samples `members` as simply as it can.
    pub(super) fn parts(&mut self, members: &[usize]) -> Vec<Part> {
        let whole = self.enclose(members, Outline::Box);
        if whole.is_exact() || members.len() < MIN_FOR_DETAIL {
            return vec![whole];
        }
        let cut = self.slant(members).map(|slant| self.enclose(members, Outline::Slant(slant)));
        match cut {
            Some(cut) if cut.is_exact() => vec![cut],
            // A sum is harder to read than a box, so it must fit much better.
            _ => self
                .boxes(members)
                .unwrap_or(vec![cut.filter(|cut| cut.fill > 1.5 * whole.fill).unwrap_or(whole)]),
        }
    }

    /// The least area of the kind `cut` around `members` and the violations next to them.
    fn enclose(&mut self, members: &[usize], cut: Outline) -> Part {
        let (samples, axes) = (self.prober.samples, self.prober.axes());
        let (mut area, mut edges) = (Area::default(), Vec::new());
        let slant = if let Outline::Slant(terms) = &cut { Some(terms.clone()) } else { None };
        for terms in self.ordered.iter().map(|&axis| vec![(axis, 1.0)]).chain(slant) {
            let (mut range, ends) = self.range(members, terms);
            for ((end, edge), unlimited) in range.ends.iter_mut().zip(ends).zip(UNLIMITED) {
                if cut == Outline::OpenBox && edge.beyond == Some(Outcome::Skipped) {
                    *end = unlimited;
                }
                edges.push(edge.inside);
            }
            area.ranges.push(range);
        }
        for &axis in self.relevant.iter().filter(|axis| !self.ordered.contains(axis)) {
            let mut options: BTreeSet<u32> =
                members.iter().map(|&it| samples.point(it)[axis] as u32).collect();
            if let [only] = *members {
                let (probe, all) = (self.prober.at(only), 0..=axes[axis].high as u32);
                options
                    .extend(all.filter(|&it| self.prober.ask(&probe, axis, it.into()) == Outcome::Violated));
            }
            area.options.push((axis, options));
        }
        if matches!(cut, Outline::Slant(_)) {
            self.drop_implied_ends(&mut area);
        }
        let mut part = Part::measure(area, edges, samples);
        if !part.is_exact() {
            part.area.ranges.iter_mut().for_each(|range| self.loosen(range, members.len()));
            part = Part::measure(part.area, part.edges, samples);
        }
        part
    }

    /// Bisects outward from the members at which the sum of `terms` is least and greatest.
    fn range(&mut self, members: &[usize], terms: Vec<(usize, f64)>) -> (SumRange, [Edge; 2]) {
        let (samples, axes) = (self.prober.samples, self.prober.axes());
        let reach = |&(axis, weight): &(usize, f64)| {
            (axes[axis].is_discrete(), -weight.abs() * axes[axis].half_length())
        };
        let (axis, weight) = *terms
            .iter()
            .min_by(|a, b| reach(a).partial_cmp(&reach(b)).expect("no NaN"))
            .expect("a sum has terms");
        let mut range = SumRange { terms, ends: [0.0; 2], closed: false };
        let [low, high] = [-1.0, 1.0].map(|side: f64| {
            let outwardness = |sample: usize| side * range.sum(samples.point(sample));
            let outermost = members.iter().max_by(|&&a, &&b| outwardness(a).total_cmp(&outwardness(b)));
            let start = self.prober.at(*outermost.expect("a cluster has members"));
            self.prober.edge(start, axis, side * weight.signum())
        });
        range.ends = [&low, &high].map(|edge| range.sum(&edge.inside.point));
        if !range.is_whole(axes) {
            let slack = (range.ends[1] / 1e5 - range.ends[0] / 1e5)
                .max(weight.abs() * axes[axis].half_length() * 2e-11);
            let exact_high = range.ends[1];
            let is_bound =
                |end: f64| range.terms.len() == 1 && [axes[axis].low, axes[axis].high].contains(&end);
            range.ends = range.ends.map(|end| if is_bound(end) { end } else { shortest_within(end, slack) });
            let on_end = high.inside.point[axis] + (range.ends[1] - exact_high) / weight;
            range.closed =
                range.terms.len() == 1 && self.prober.ask(&high.inside, axis, on_end) == Outcome::Violated;
        }
        (range, [low, high])
    }

    /// Rounds the ends of a range whose edges are ragged. An end that is within chance of the axis's own
    /// end is moved there.
    fn loosen(&self, range: &mut SumRange, members: usize) {
        let axes = self.prober.axes();
        let axis = if let [(axis, _)] = *range.terms { Some(&axes[axis]) } else { None };
        range.ends = range.ends.map(|end| axis.map_or(end, |axis| axis.nearest(end)));
        range.round_outward(axes);
        if let Some(axis) = axis {
            let chance = (5.0 / members as f64).min(0.1);
            for (end, limit) in range.ends.iter_mut().zip([axis.low, axis.high]) {
                if (axis.position(*end) - axis.position(limit)).abs() < chance {
                    *end = limit;
                }
            }
        }
    }

    /// Drops each end without which the area would take in almost no further samples that held.
    fn drop_implied_ends(&self, area: &mut Area) {
        let (held, violated) = area.tally(self.prober.samples);
        for index in 0..area.ranges.len() {
            for (side, unlimited) in UNLIMITED.into_iter().enumerate() {
                let end = std::mem::replace(&mut area.ranges[index].ends[side], unlimited);
                if area.tally(self.prober.samples).0 > held + violated / 500 {
                    area.ranges[index].ends[side] = end;
                }
            }
        }
    }

    /// The weighted sum of axes that is constant along a flat, slanting edge of the cluster, if it has one.
    fn slant(&mut self, members: &[usize]) -> Option<Vec<(usize, f64)>> {
        let (axes, ordered) = (self.prober.axes(), self.ordered);
        let needed = ordered.len() + 4;
        if ordered.len() < 2 {
            return None;
        }
        for (&axis, direction) in ordered.iter().take(3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let mut points: Vec<Vec<f64>> = Vec::new();
            for &member in members.iter().take(2 * needed) {
                let edge = self.prober.edge(self.prober.at(member), axis, direction);
                if edge.beyond == Some(Outcome::Held) {
                    points.push(ordered.iter().map(|&it| axes[it].position(edge.inside.point[it])).collect());
                }
            }
            let noise = axes[axis].value_count().recip().max(1e-7);
            if let Some(plane) = fit_plane(points, needed, noise)
                && let Some(terms) = self.terms(&plane, noise)
            {
                return Some(terms);
            }
        }
        // The edges are ragged, as a staircase's are, but the cluster as a whole may still be flat.
        let points: Vec<_> = members.iter().map(|&it| self.prober.samples.position(it, ordered)).collect();
        let cloud = PrincipalAxes::of(&points, &vec![0.0; ordered.len()]);
        let thickness = cloud.thinnest().0;
        self.terms(&cloud, thickness).filter(|_| thickness < cloud.length() / 10.0)
    }

    /// The plane's normal in the parameters' units, scaled so that the least weight is 1.
    fn terms(&self, plane: &PrincipalAxes, noise: f64) -> Option<Vec<(usize, f64)>> {
        let uncertainty = (noise / plane.length()).clamp(1e-5, 0.02);
        let parts = self.ordered.iter().zip(&plane.thinnest().1).filter(|(_, part)| part.abs() > uncertainty);
        let mut terms: Vec<_> =
            parts.map(|(&axis, part)| (axis, part / self.prober.axes()[axis].half_length())).collect();
        terms.sort_by_key(|term| term.0);
        let least =
            terms.iter().map(|term| term.1.abs()).fold(f64::INFINITY, f64::min).copysign(terms.first()?.1);
        terms.iter_mut().for_each(|(_, weight)| {
            *weight = shortest_within(*weight / least, (*weight / least).abs() * uncertainty)
        });
        (terms.len() > 1 && terms.iter().all(|term| term.1.is_finite())).then_some(terms)
    }

    /// A few solid boxes that cover the members, each grown from one of them.
    fn boxes(&mut self, members: &[usize]) -> Option<Vec<Part>> {
        let samples = self.prober.samples;
        let (mut boxes, mut left) = (Vec::new(), members.to_vec());
        for attempt in 0..3 * MAX_BOXES {
            let part = self.enclose(&[left[attempt % left.len()]], Outline::OpenBox);
            let is_inside = |sample: &usize| part.area.contains(samples.point(*sample));
            if part.fill >= 0.95
                && left.iter().filter(|it| is_inside(it)).count() * 20 >= members.len().max(100)
            {
                left.retain(|sample| !is_inside(sample));
                boxes.push(part);
            }
            if left.len() * 100 <= members.len()
                || boxes.len() == MAX_BOXES
                || attempt >= 3 * (boxes.len() + 1)
            {
                break;
            }
        }
        (left.len() * 100 <= members.len()).then_some(boxes)
    }
}

/// The plane on which at least `needed` of the points lie, to within `noise`. The others are on other edges.
fn fit_plane(mut points: Vec<Vec<f64>>, needed: usize, noise: f64) -> Option<PrincipalAxes> {
    while points.len() >= needed {
        let plane = PrincipalAxes::of(&points, &vec![0.0; points[0].len()]);
        points.sort_by(|a, b| plane.height(a).total_cmp(&plane.height(b)));
        if plane.height(&points.pop()?) <= noise {
            return Some(plane);
        }
    }
    None
}
