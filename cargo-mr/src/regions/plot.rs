//! A map for the report. Only its cells are SVG: the labels are the page's own text, so they keep their size on any
//! screen, and the page chooses the colours.

use std::collections::BTreeSet;

use mr_analysis::regions::{Axis, Cell};

use super::RegionMap;
use super::panel::{LEGEND, NO_SAMPLE, Panel, SPECIAL, outline, ticks};
use crate::text::{self, percent};

/// Three axes make three plots of the sources, and three of the follow-ups.
const MOST_AXES: usize = 3;
const MOST_CELLS: usize = 120;
const MOST_CELLS_OF_A_BAND: usize = 360;
/// The width of a plot on a small phone, in characters of its labels.
const NARROWEST: f64 = 26.0;

/// A map as plots and sentences.
pub struct PlottedMap {
    pub plots: Vec<Plot>,
    /// The class and the meaning of each kind of cell or mark that the plots have.
    pub legend: Vec<(&'static str, &'static str)>,
    /// Backquotes mark code.
    pub sentences: Vec<String>,
    /// The simplest failing inputs that the uniform samples do not explain.
    pub special: Option<String>,
}

/// A band along one axis, or a map of two.
pub struct Plot {
    pub title: &'static str,
    pub across: Scale,
    pub up: Option<Scale>,
    pub columns: usize,
    pub rows: usize,
    /// For each kind of cell, its class and an SVG path. Row 0 is the lowest.
    pub layers: Vec<(&'static str, String)>,
    /// The violations at special values, in percent from the left and from the foot.
    pub marks: BTreeSet<(u8, u8)>,
}

/// An axis with its labels, each at a position from 0 to 1.
pub struct Scale {
    pub name: String,
    pub ticks: Vec<(f64, String)>,
}

impl RegionMap<'_> {
    pub fn plotted(&self) -> PlottedMap {
        let sides = ["Source inputs", "Follow-up inputs"]
            .into_iter()
            .zip(self.source_and_follow_up_panels(MOST_AXES));
        let plots: Vec<Plot> = sides
            .flat_map(|(title, panels)| panels.into_iter().map(move |it| Plot::of(title, &it)))
            .collect();
        let mut legend = Vec::from_iter(kinds().map(|(kind, meaning)| (class(kind), meaning)));
        legend.retain(|(class, _)| plots.iter().flat_map(|plot| &plot.layers).any(|layer| layer.0 == *class));
        legend.extend(plots.iter().any(|plot| !plot.marks.is_empty()).then_some(("special", SPECIAL)));
        let special = self.special.iter().find_map(|special| special.shown.first());
        PlottedMap { plots, legend, sentences: self.sentences(), special: special.map(|it| text::inputs(it)) }
    }

    fn sentences(&self) -> Vec<String> {
        let mut sentences = vec![format!("With evenly spread inputs: {}.", self.rate())];
        if let Some(survey) = &self.survey {
            let region = self.source_region().join("; ");
            sentences.push(format!("The source inputs that fail: {region} (shape: {}).", survey.shape));
        }
        let follow_ups = self.follow_up_region().join("; ");
        if let Some(shape) = self.follow_up_shape().filter(|_| !follow_ups.is_empty()) {
            sentences.push(format!("Their follow-ups: {follow_ups} (shape: {shape})."));
        }
        let skip = |(cause, &count): (&String, &usize)| {
            let share = percent(count as f64 / self.sampling.samples.len() as f64);
            format!("where {cause} ({share} of the draws)")
        };
        if !self.sampling.skipped.is_empty() {
            let skips = Vec::from_iter(self.sampling.skipped.iter().map(skip)).join(", and ");
            sentences.push(format!("Inputs were skipped, and so not checked, {skips}."));
        }
        let left_out = Vec::from_iter(self.layout.left_out.iter().map(|(name, _)| format!("`{name}`")));
        if let Some(reason) = self.no_map() {
            sentences.push(format!("There is no map, as {reason}."));
        } else if !left_out.is_empty() {
            sentences.push(format!("The map cannot show {}, which may matter too.", left_out.join(" or ")));
        }
        sentences
    }
}

impl Plot {
    fn of(title: &'static str, panel: &Panel) -> Self {
        let raster =
            panel.raster(if panel.up().is_some() { MOST_CELLS } else { MOST_CELLS_OF_A_BAND }, MOST_CELLS);
        let layers = kinds().map(|(kind, _)| (class(kind), outline(&raster, kind)));
        let scale = |axis: &Axis, ticks| Scale { name: axis.name.clone(), ticks };
        let in_percent = |position: f64| (position * 100.0).round() as u8;
        Self {
            title,
            across: scale(panel.across(), apart(ticks(panel.across(), 5))),
            up: panel.up().map(|axis| scale(axis, ticks(axis, 5))),
            columns: raster.columns,
            rows: raster.rows,
            layers: layers.filter(|(_, path)| !path.is_empty()).collect(),
            marks: panel.marks().map(|(across, up)| (in_percent(across), in_percent(up))).collect(),
        }
    }
}

fn kinds() -> impl Iterator<Item = (Cell, &'static str)> {
    LEGEND.into_iter().chain([NO_SAMPLE])
}

fn class(kind: Cell) -> &'static str {
    match kind {
        Cell::Violated => "all-violated",
        Cell::Mixed => "some-violated",
        Cell::Held => "all-held",
        Cell::Skipped => "all-skipped",
        Cell::Empty => "unsampled",
    }
}

/// Keeps every label, or every second one and so on, so that none touches the next on the narrowest plot.
fn apart(ticks: Vec<(f64, String)>) -> Vec<(f64, String)> {
    // A label is centred on its tick, unless it would then pass an end of the plot.
    let extent = |(position, label): &(f64, String)| {
        let width = console::measure_text_width(label) as f64;
        let start = (position * NARROWEST - width / 2.0).min(NARROWEST - width).max(0.0);
        start..start + width
    };
    let fits = |&step: &usize| {
        let extents = Vec::from_iter(ticks.iter().step_by(step).map(extent));
        extents.windows(2).all(|pair| pair[0].end + 1.0 <= pair[1].start)
    };
    let step = (1..).find(fits).expect("one label alone fits");
    ticks.into_iter().step_by(step).collect()
}

#[test]
fn long_labels_are_thinned_evenly() {
    let kept = |labels: &[&str]| {
        let at = |index: usize| index as f64 / (labels.len() - 1) as f64;
        let ticks = labels.iter().enumerate().map(|(index, label)| (at(index), label.to_string()));
        Vec::from_iter(apart(ticks.collect()).into_iter().map(|tick| tick.1)).join(" ")
    };
    assert_eq!(kept(&["0", "20", "40", "60", "80"]), "0 20 40 60 80");
    assert_eq!(kept(&["-100000", "-50000", "0", "50000", "100000"]), "-100000 0 100000");
}
