//! A map as an SVG file. It has no ids and no styles, so that any number can be pasted into one page.

use std::collections::BTreeSet;
use std::iter::{once, repeat};

use mr_analysis::regions::{Cell, Raster};
use xml::escape::escape_str_pcdata as escape;

use super::RegionMap;
use super::panel::{LEGEND, NO_SAMPLE, Panel, SPECIAL, outline, ticks};

const WIDTH: f64 = 820.0;
const MARGIN: f64 = 16.0;
/// The room for tick labels and an axis's name, to the left of a plot and below it.
const LEFT: f64 = 84.0;
const FOOT: f64 = 48.0;
const LINE: f64 = 18.0;
const INK: &str = "#1a1a1a";

/// Orange against blue is the contrast that every common kind of colour blindness keeps, and no two of the
/// colours are equally light.
fn colour(cell: Cell) -> &'static str {
    match cell {
        Cell::Violated => "#7f2704",
        Cell::Mixed => "#f5a623",
        Cell::Held => "#cfe6f7",
        Cell::Skipped => "#858585",
        Cell::Empty => "#ffffff",
    }
}

/// A rectangle, with `y` at its top.
#[derive(Clone, Copy)]
struct Frame {
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

impl Frame {
    /// The place of a position that runs from 0 to 1, across and up.
    fn at(self, across: f64, up: f64) -> (f64, f64) {
        (self.x + across * self.width, self.y + (1.0 - up) * self.height)
    }
}

/// The elements so far, and how far down they reach.
struct Drawing {
    elements: Vec<String>,
    bottom: f64,
}

impl RegionMap<'_> {
    /// One self-contained `<svg>` element. There is none without axes.
    pub fn svg(&self) -> Option<String> {
        let sections = self.panels(4);
        let is_band = sections.first()?.1[0].up().is_none();
        let title = format!("{} {}: {}", self.test.function.name, self.test.name, self.test.statement());
        let mut drawing = Drawing { elements: Vec::new(), bottom: MARGIN };
        drawing.paragraph(&title, "font-weight=\"bold\"");
        drawing.paragraph(&self.summary(), "");

        // A lone source map and its follow-up map stand side by side.
        let is_pair = !is_band && sections.iter().all(|(_, panels)| panels.len() == 1);
        let per_row = if is_pair { 2 } else { 3 };
        let columns = if is_band { 1 } else { per_row };
        // A section's heading stands over its first panel.
        let headed = sections.iter().map(|(heading, panels)| once(*heading).chain(repeat("")).zip(panels));
        let mut runs: Vec<Vec<_>> = headed.map(Iterator::collect).collect();
        if is_pair {
            runs = vec![runs.concat()];
        }
        let cell = (WIDTH - 2.0 * MARGIN) / columns as f64;
        for row in runs.iter().flat_map(|run| run.chunks(columns)) {
            let (top, width) = (drawing.bottom + 2.0 * LINE, cell - LEFT - 12.0);
            for (column, (heading, panel)) in row.iter().enumerate() {
                let height = if panel.up().is_some() { width } else { 44.0 };
                let frame = Frame { x: MARGIN + column as f64 * cell + LEFT, y: top, width, height };
                drawing.text((frame.x, top - 8.0), heading, "font-style=\"italic\"");
                drawing.panel(panel, frame);
            }
        }
        drawing.legend(self.special_count() > 0);

        let height = (drawing.bottom + MARGIN).ceil();
        Some(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" viewBox=\"0 0 {WIDTH} {height}\" \
             width=\"{WIDTH}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"12\" fill=\"{INK}\">\n\
             <title>{}</title>\n<rect width=\"{WIDTH}\" height=\"{height}\" fill=\"#ffffff\"/>\n{}\n</svg>\n",
            escape(&title),
            drawing.elements.join("\n")
        ))
    }
}

impl Drawing {
    fn text(&mut self, (x, y): (f64, f64), text: &str, attributes: &str) {
        if !text.is_empty() {
            self.elements
                .push(format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>", escape(text)));
        }
    }

    /// SVG does not wrap text, so lines are broken at a length that fits in a wide font.
    fn paragraph(&mut self, text: &str, attributes: &str) {
        const LETTERS: usize = 108;
        let mut lines = vec![String::new()];
        for word in text.split_whitespace() {
            let line = lines.last_mut().expect("there is one from the start");
            if line.is_empty() || line.chars().count() + word.chars().count() < LETTERS {
                *line += &format!("{word} ");
            } else {
                lines.push(format!("{word} "));
            }
        }
        for line in lines {
            self.bottom += LINE;
            self.text((MARGIN, self.bottom - 4.0), line.trim_end(), attributes);
        }
    }

    fn rectangle(&mut self, Frame { x, y, width, height }: Frame, fill: &str) {
        self.elements.push(format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{fill}\" stroke=\"{INK}\"/>"
        ));
    }

    fn stroke(&mut self, path: &str, width: f64) {
        self.elements
            .push(format!("<path d=\"{path}\" fill=\"none\" stroke=\"{INK}\" stroke-width=\"{width}\"/>"));
    }

    fn crosses(&mut self, places: impl Iterator<Item = (f64, f64)>) {
        let places: BTreeSet<(i32, i32)> =
            places.map(|(x, y)| (x.round() as i32, y.round() as i32)).collect();
        if !places.is_empty() {
            let path: String =
                places.iter().map(|(x, y)| format!("M{} {}l8 8m0-8l-8 8", x - 4, y - 4)).collect();
            self.stroke(&path, 1.5);
        }
    }

    fn panel(&mut self, panel: &Panel, frame: Frame) {
        let cells = |length: f64| (length / if panel.up().is_some() { 2.5 } else { 1.0 }) as usize;
        self.cells(&panel.raster(cells(frame.width), cells(frame.height)), frame);
        self.rectangle(frame, "none");
        self.crosses(panel.marks().map(|(across, up)| frame.at(across, up)));

        let mut path = String::new();
        let count = |length: f64| ((length / 55.0) as usize).clamp(3, 10);
        let mut free_from = f64::NEG_INFINITY;
        for (position, label) in ticks(panel.across(), count(frame.width)) {
            let ((x, y), reach) = (frame.at(position, 0.0), label.chars().count() as f64 * 4.0);
            if x - reach > free_from {
                path += &format!("M{x:.1} {y:.1}v4");
                self.text((x, y + 17.0), &label, "text-anchor=\"middle\"");
                free_from = x + reach;
            }
        }
        let (middle, foot) = frame.at(0.5, 0.0);
        self.text((middle, foot + 35.0), &panel.across().name, "text-anchor=\"middle\" font-weight=\"bold\"");
        if let Some(axis) = panel.up() {
            let mut widest: f64 = 0.0;
            for (position, label) in ticks(axis, count(frame.height) + 1) {
                let (x, y) = frame.at(0.0, position);
                path += &format!("M{x:.1} {y:.1}h-4");
                self.text((x - 7.0, y + 4.0), &label, "text-anchor=\"end\"");
                widest = widest.max(label.chars().count() as f64 * 7.0);
            }
            let (x, y) = (frame.x - (widest + 16.0).min(LEFT - 6.0), frame.y + frame.height / 2.0);
            let turned = format!(
                "text-anchor=\"middle\" font-weight=\"bold\" transform=\"rotate(-90 {x:.1} {y:.1})\""
            );
            self.text((x, y), &axis.name, &turned);
        }
        self.stroke(&path, 1.0);
        self.bottom = self.bottom.max(foot + FOOT - 8.0);
    }

    /// One path for each kind of cell.
    fn cells(&mut self, raster: &Raster, frame: Frame) {
        let scale = (frame.width / raster.columns as f64, frame.height / raster.rows as f64);
        self.elements.push(format!(
            "<g transform=\"translate({:.1} {:.1}) scale({:.5} {:.5})\" shape-rendering=\"crispEdges\">",
            frame.x,
            frame.y + frame.height,
            scale.0,
            -scale.1
        ));
        for (kind, _) in LEGEND.into_iter().rev() {
            let path = outline(raster, kind);
            self.elements.extend(
                (!path.is_empty()).then(|| format!("<path fill=\"{}\" d=\"{path}\"/>", colour(kind))),
            );
        }
        self.elements.push("</g>".to_owned());
    }

    fn legend(&mut self, with_special: bool) {
        let (mut x, y) = (MARGIN, self.bottom + LINE);
        for (cell, meaning) in LEGEND.into_iter().chain([NO_SAMPLE]) {
            self.rectangle(Frame { x, y, width: 14.0, height: 14.0 }, colour(cell));
            self.text((x + 20.0, y + 11.5), meaning, "");
            x += 44.0 + 6.5 * meaning.len() as f64;
        }
        if with_special {
            self.crosses([(x + 7.0, y + 7.0)].into_iter());
            self.text((x + 20.0, y + 11.5), SPECIAL, "");
        }
        self.bottom = y + 14.0;
    }
}
