//! Lines and lists, about as rustfmt lays them out.

use mr_xml::printable;

use crate::text::fit;

const WIDTH: usize = 100;
const LONGEST_COMMENT: usize = 600;

/// The items on one line if they fit there, and else each on its own.
pub fn list(open: &str, items: &[String], close: &str) -> String {
    let line = format!("{open}{}{close}", items.join(", "));
    if line.trim_end().len() <= WIDTH || items.is_empty() {
        return line;
    }
    format!("{open}\n{}{close}", String::from_iter(items.iter().map(|item| format!("    {item},\n"))))
}

/// The pieces with spaces between, on as few lines as hold them. Each line starts with `start`.
pub fn filled<'a>(start: &str, pieces: impl IntoIterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        match lines.last_mut().filter(|line| line.chars().count() + piece.chars().count() < WIDTH) {
            Some(line) => *line += &format!(" {piece}"),
            None => lines.push(format!("{start}{piece}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Any text as plain comments, in which nothing but a line break has a meaning.
pub fn comment(text: &str) -> String {
    let words = Vec::from_iter(printable(text).split_whitespace().map(str::to_owned)).join(" ");
    filled("// ", fit(&words, LONGEST_COMMENT, "..").split_whitespace())
}
