//! Tables that read well both in a terminal and as Markdown.

use std::fmt::{self, Display};

pub struct Table {
    title: String,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new<'a>(title: impl Display, headings: impl IntoIterator<Item = &'a str>) -> Table {
        Table { title: title.to_string(), rows: vec![headings.into_iter().map(String::from).collect()] }
    }

    pub fn row(&mut self, label: impl Display, cells: impl IntoIterator<Item = String>) {
        self.rows.push([label.to_string()].into_iter().chain(cells).collect());
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width =
            |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        writeln!(out, "## {}\n", self.title)?;
        for (number, row) in self.rows.iter().enumerate() {
            for (column, cell) in row.iter().enumerate() {
                write!(out, "| {cell:0$} ", width(column))?;
            }
            writeln!(out, "|")?;
            if number == 0 {
                (0..row.len()).try_for_each(|column| write!(out, "|{}", "-".repeat(width(column) + 2)))?;
                writeln!(out, "|")?;
            }
        }
        Ok(())
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
