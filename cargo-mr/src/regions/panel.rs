//! What the pictures of a map show, in the terminal, in SVG and in the report alike.

use mr_analysis::regions::{Axis, AxisKind, Cell, Raster, Samples};

use super::RegionMap;

/// The kinds of cell in the order of a legend, each with its meaning.
pub(super) const LEGEND: [(Cell, &str); 4] = [
    (Cell::Violated, "violated"),
    (Cell::Mixed, "partly violated"),
    (Cell::Held, "held"),
    (Cell::Skipped, "skipped"),
];
pub(super) const SPECIAL: &str = "violated at a special value";
/// What a picture calls [`Cell::Empty`]. In the terminal that is a blank.
pub(super) const NO_SAMPLE: (Cell, &str) = (Cell::Empty, "no sample");

/// One picture: a band along one axis, or a map of two.
pub(super) struct Panel<'a> {
    samples: &'a Samples,
    across: usize,
    up: Option<usize>,
    special: &'a [Vec<f64>],
}

impl Panel<'_> {
    pub(super) fn across(&self) -> &Axis {
        &self.samples.axes()[self.across]
    }

    pub(super) fn up(&self) -> Option<&Axis> {
        self.up.map(|up| &self.samples.axes()[up])
    }

    pub(super) fn raster(&self, columns: usize, rows: usize) -> Raster {
        Raster::of(self.samples, self.across, self.up, (columns, rows))
    }

    /// Where the special values are, from 0 to 1 across and up. Those beyond the axes are left out.
    pub(super) fn marks(&self) -> impl Iterator<Item = (f64, f64)> {
        let position = |point: &[f64], axis: usize| self.samples.axes()[axis].position(point[axis]);
        let mark = move |it| (position(it, self.across), self.up.map_or(0.5, |up| position(it, up)));
        let marks = self.special.iter().map(Vec::as_slice).map(mark);
        marks.filter(|(across, up)| (0.0..=1.0).contains(across) && (0.0..=1.0).contains(up))
    }
}

impl RegionMap<'_> {
    /// The source's pictures and the follow-ups', each under its heading, if there are any.
    pub(super) fn panels(&self, most: usize) -> Vec<(&'static str, Vec<Panel<'_>>)> {
        let headings = ["source inputs (MRVR-S)", "follow-up inputs (MRVR-F)"];
        let sections = headings.into_iter().zip(self.source_and_follow_up_panels(most));
        sections.filter(|(_, panels)| !panels.is_empty()).collect()
    }

    /// Every pair of the axes that the user chose, or else of the `most` that tell the most.
    pub(super) fn source_and_follow_up_panels(&self, most: usize) -> [Vec<Panel<'_>>; 2] {
        let ranked = self.chosen_axes.clone().unwrap_or_else(|| {
            let mut ranked = self.survey.as_ref().map_or_else(Vec::new, |survey| survey.relevant.clone());
            let mut others: Vec<usize> =
                (0..self.layout.axes.len()).filter(|it| !ranked.contains(it)).collect();
            others.sort_by_key(|&axis| self.layout.axes[axis].kind == AxisKind::Option);
            ranked.extend(others);
            ranked.truncate(most);
            ranked
        });
        let special = self.special.as_ref().map_or(&[][..], |special| &special.points);
        let follow_ups = self.follow_ups.as_ref().map(|follow_ups| {
            let own = |&axis: &usize| {
                follow_ups.samples.axes().iter().position(|it| it.name == self.layout.axes[axis].name)
            };
            self.pairs(&follow_ups.samples, &Vec::from_iter(ranked.iter().filter_map(own)), &[])
        });
        [self.pairs(&self.sampling.samples, &ranked, special), follow_ups.unwrap_or_default()]
    }

    fn pairs<'a>(&self, samples: &'a Samples, axes: &[usize], special: &'a [Vec<f64>]) -> Vec<Panel<'a>> {
        if let [only] = *axes {
            return vec![Panel { samples, across: only, up: None, special }];
        }
        let pairs =
            (1..axes.len()).flat_map(|second| (0..second).map(move |first| (axes[first], axes[second])));
        // The names of options have more room up the side than along the foot.
        let order = |axis: usize| (samples.axes()[axis].kind == AxisKind::Option, axis);
        let panel = |(a, b): (usize, usize)| {
            let (across, up) =
                if self.chosen_axes.is_some() || order(a) < order(b) { (a, b) } else { (b, a) };
            Panel { samples, across, up: Some(up), special }
        };
        pairs.map(panel).collect()
    }
}

/// An SVG path over the cells of one kind, in the raster's own units. Each run in a row is one rectangle.
pub(super) fn outline(raster: &Raster, kind: Cell) -> String {
    let mut path = String::new();
    for row in 0..raster.rows {
        let mut column = 0;
        for run in raster.row(row).chunk_by(Cell::eq) {
            if run[0] == kind {
                path += &format!("M{column} {row}h{0}v1h-{0}z", run.len());
            }
            column += run.len();
        }
    }
    path
}

/// At most about `count` round values on `axis`, each with its position from 0 to 1 and its label.
pub(super) fn ticks(axis: &Axis, count: usize) -> Vec<(f64, String)> {
    if axis.kind == AxisKind::Option {
        let every = axis.options.len().div_ceil(2 * count);
        let options = axis.options.iter().enumerate().step_by(every);

        return options
            .map(|(index, name)| (axis.position(index as f64), crate::text::fit(name, 10, "…")))
            .collect();
    }
    let rough = (axis.half_length() / count as f64 * 2.0).max(if axis.is_discrete() { 1.0 } else { 1e-300 });
    let exponent = rough.log10().floor() as i32;
    let digit =
        [1, 2, 5].into_iter().find(|&it| f64::from(it) * 10_f64.powi(exponent) >= rough * 0.9).unwrap_or(10);
    let step = f64::from(digit) * 10_f64.powi(exponent);
    // Going through decimal text gives 0.3 where multiplying would give 0.30000000000000004.
    let multiple = |times: i128| format!("{}e{exponent}", times * i128::from(digit)).parse::<f64>().ok();
    let values = ((axis.low / step).floor() as i128..).take(2 * count + 2).filter_map(multiple);
    let label = |value: f64| {
        let (plain, scientific) = (value.to_string(), format!("{value:e}"));
        if plain.len() > 7 && scientific.len() < plain.len() { scientific } else { plain }
    };
    let inside = values.filter(|value| (axis.low..=axis.high).contains(value));
    inside.map(|it| (axis.position(it), label(it))).collect()
}

#[test]
fn ticks_are_round() {
    let labels = |kind, low, high| {
        let ticks = ticks(&Axis::new("x", kind, low, high), 5);
        ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(labels(AxisKind::Float, 0.0, 0.5), "0 0.1 0.2 0.3 0.4 0.5");
    assert_eq!(labels(AxisKind::Float, -1000.0, 1000.0), "-1000 -500 0 500 1000");
    assert_eq!(labels(AxisKind::Int, 1.0, 3.0), "1 2 3");
    assert_eq!(labels(AxisKind::Float, f64::MIN, f64::MAX), "-1e308 0 1e308");
}
