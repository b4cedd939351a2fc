//! Numbers as text, and text cut to length.

use std::fmt::{self, Display};

use mr_analysis::simulate::Estimate;

/// `1 relation`, `2 relations`, `2 near misses`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if noun.ends_with('s') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}

/// `12,345`
pub fn thousands(number: impl ToString) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// A measurement to three significant digits, or to a whole number if that has more.
pub fn three_digits(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.to_string();
    }
    let decimals = (2.0 - value.abs().log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

/// A value of any size in little room: a whole number in full, and others to four digits.
pub fn compact(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e10 {
        return format!("{}", number as i64);
    }
    let short = format!("{number:.3e}");
    short.parse().ok().filter(|it: &f64| (1e-3..1e6).contains(&it.abs())).map_or(short, |it| it.to_string())
}

/// An estimated share, from 0 to 1, to three digits. Only all of it reads `100%`.
pub fn percent(share: f64) -> String {
    if (0.9995..1.0).contains(&share) { ">99.9%".to_owned() } else { three_digits(share * 100.0) + "%" }
}

/// A counted share, rounded down to a tenth of a percent so that only all of it reads `100%`.
///
/// `{}` shows `50%`, and `{:.1}` shows `50.0%`.
pub fn percent_down(share: f64) -> impl Display {
    Percentage((share * 1000.0 + 1e-9).floor() / 10.0)
}

/// Like [`percent_down`], to a hundredth of a percent.
pub fn fine_percent_down(share: f64) -> impl Display {
    Percentage((share * 1e4).floor() / 1e2)
}

struct Percentage(f64);

impl Display for Percentage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)?;
        out.write_str("%")
    }
}

/// `3.38% to 3.61%`
pub fn interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    if estimate.high.is_finite() {
        format!("{} to {}", show(estimate.low), show(estimate.high))
    } else {
        format!("{} or more", show(estimate.low))
    }
}

/// `text` in at most `width` columns, ending in `mark` if it was cut.
pub fn fit(text: &str, width: usize, mark: &str) -> String {
    console::truncate_str(text, width, mark).into_owned()
}

/// A value for a message: its first 200 characters, and `..` if there are more.
pub fn shorten(text: &str) -> String {
    split_after(text, 200).map_or(text.to_owned(), |(start, _)| format!("{start}.."))
}

/// The first `most` characters, and a count of those left out.
pub fn excerpt(text: &str, most: usize) -> String {
    let cut = |(start, rest): (&str, &str)| format!("{start}… ({} more characters)", rest.chars().count());
    split_after(text, most).map_or(text.to_owned(), cut)
}

fn split_after(text: &str, characters: usize) -> Option<(&str, &str)> {
    text.char_indices().nth(characters).map(|(end, _)| text.split_at(end))
}

/// `a = 25.0, b = 1.0`
pub fn inputs(inputs: &[(String, String)]) -> String {
    let each = inputs.iter().map(|(name, value)| format!("{name} = {}", fit(value, 200, "…")));
    each.collect::<Vec<_>>().join(", ")
}

/// Pads rows into columns, with two spaces between. Cells may hold colour.
pub fn columns<Row: AsRef<[String]>>(rows: &[Row]) -> Vec<String> {
    let mut widths: Vec<usize> = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.as_ref().len()), 0);
        for (width, cell) in widths.iter_mut().zip(row.as_ref()) {
            *width = console::measure_text_width(cell).max(*width);
        }
    }
    let pad = |(cell, &width): (&String, &usize)| {
        console::pad_str(cell, width, console::Alignment::Left, None).into_owned()
    };
    let line = |row: &Row| row.as_ref().iter().zip(&widths).map(pad).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

#[test]
fn numbers_have_no_more_digits_than_they_deserve() {
    assert_eq!(
        [0.0, 0.012345, 6.0, 638.4, 12345.6].map(three_digits),
        ["0", "0.0123", "6.00", "638", "12346"]
    );
    assert_eq!([0.0, 0.035, 0.99999, 1.0].map(percent), ["0%", "3.50%", ">99.9%", "100%"]);
    assert_eq!(format!("{0} {0:.1} {1}", percent_down(0.57), percent_down(0.99999)), "57% 57.0% 99.9%");
    assert_eq!([thousands(999), thousands(1_234_567), count(2, "miss")], ["999", "1,234,567", "2 misses"]);
}

#[test]
fn text_is_cut_between_characters() {
    assert_eq!([excerpt("größe", 3), excerpt("größe", 5)], ["grö… (2 more characters)", "größe"]);
}
