//! A map in the terminal. The characters tell the kinds of cell apart with no colour.

use console::{Alignment, Term, measure_text_width, pad_str, style};
use mr_analysis::regions::{Cell, Outcome};

use super::RegionMap;
use super::panel::{LEGEND, Panel, SPECIAL, ticks};
use crate::say;

const BAND_COLUMNS: usize = 70;
const COLUMNS: usize = 40;
const ROWS: usize = 15;
const GAP: &str = "   ";

impl RegionMap<'_> {
    /// Prints the findings, and the pictures if anything is violated or, if `with_skipped`, skipped.
    pub fn print(&self, with_skipped: bool) {
        let title = format!("{} {}", self.test.function.name, self.test.name);
        say!("{}  {}", style(title).bold(), self.test.statement());
        for (label, lines) in self.findings() {
            for (index, line) in lines.iter().flat_map(|text| text.lines()).enumerate() {
                say!("  {:<10} {line}", style(if index == 0 { label } else { "" }).dim());
            }
        }
        if self.is_violated() || (with_skipped && self.count(Outcome::Skipped) > 0) {
            self.print_pictures();
        }
        say!();
    }

    fn print_pictures(&self) {
        let mut pictures = Vec::new();
        for (index, (heading, panels)) in self.panels(3).iter().enumerate() {
            // The follow-ups get their best picture only; the SVG has the others.
            let shown = if index == 0 { panels.len() } else { 1 };
            pictures.extend(panels.iter().take(shown).map(|panel| picture(heading, panel)));
        }
        let widths = pictures.iter().flatten().map(|line| measure_text_width(line));
        let Some(width) = widths.max() else { return };
        let room = Term::stdout().size_checked().map_or(110, |(_, columns)| usize::from(columns));
        for row in pictures.chunks((room / (width + GAP.len())).clamp(1, 2)) {
            say!();
            for line in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
                let parts = row.iter().map(|picture| picture.get(line).map_or("", String::as_str));
                let padded: Vec<_> = parts.map(|part| pad_str(part, width, Alignment::Left, None)).collect();
                say!("{}", format!("  {}", padded.join(GAP)).trim_end());
            }
        }
        let mut legend = LEGEND.map(|(cell, meaning)| format!("{} {meaning}", symbol(cell))).to_vec();
        legend.extend((self.special_count() > 0).then(|| format!("{} {SPECIAL}", mark())));
        say!("\n  {}", legend.join(GAP));
    }
}

fn symbol(cell: Cell) -> String {
    match cell {
        Cell::Violated => style('#').red().bold(),
        Cell::Mixed => style('+').yellow(),
        Cell::Held => style('.').blue(),
        Cell::Skipped => style('/').dim(),
        Cell::Empty => style(' '),
    }
    .to_string()
}

fn mark() -> String {
    style('*').magenta().bold().to_string()
}

fn picture(heading: &str, panel: &Panel) -> Vec<String> {
    let columns = if panel.up().is_some() { COLUMNS } else { BAND_COLUMNS };
    let raster = panel.raster(columns, ROWS);
    let bin = |position: f64, count: usize| ((position * count as f64) as usize).min(count - 1);
    let row = |row: usize| {
        let middles = (0..columns).map(|column| (column as f64 + 0.5) / columns as f64);
        middles.map(|middle| symbol(raster.row(row)[bin(middle, raster.columns)])).collect()
    };
    let mut grid: Vec<Vec<String>> = (0..raster.rows).map(row).collect();
    for (across, up) in panel.marks() {
        grid[bin(up, raster.rows)][bin(across, columns)] = mark();
    }

    let mut labels = vec![String::new(); raster.rows];
    for (position, label) in panel.up().map_or_else(Vec::new, |axis| ticks(axis, 5)) {
        labels[bin(position, raster.rows)] = label;
    }
    let margin = labels.iter().map(|label| measure_text_width(label)).max().unwrap_or(0);
    let mut lines = vec![style(heading).dim().to_string()];
    lines.extend(panel.up().map(|axis| format!("{:>margin$}", axis.name)));
    lines.extend(
        labels.iter().zip(&grid).rev().map(|(label, row)| format!("{label:>margin$} │{}", row.concat())),
    );

    let (mut rule, mut foot) = (vec!['─'; columns], String::new());
    for (position, label) in ticks(panel.across(), columns / 8) {
        let (column, used) = (bin(position, columns), measure_text_width(&foot));
        let start = (margin + 2 + column).saturating_sub(measure_text_width(&label) / 2);
        if start > used || used == 0 {
            rule[column] = '┬';
            foot += &format!("{:1$}{label}", "", start - used);
        }
    }
    lines.push(format!("{:margin$} └{} {}", "", String::from_iter(rule), panel.across().name));
    lines.push(foot);
    lines
}
