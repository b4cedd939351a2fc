//! The text that a failed test prints, taken apart so that the page can wrap each row by itself.

/// What starts the second line, which has the attribute's place.
const PLACE: &str = "\n --> ";
/// The column in which the text of each row starts.
const TEXT_COLUMN: usize = 14;

/// A failure's message.
#[derive(Debug, PartialEq)]
pub struct Message<'a> {
    /// What happened, without the relation's title. A message that has no rows is all headline.
    pub headline: &'a str,
    /// Each label, with its text.
    pub rows: Vec<(&'a str, String)>,
}

impl<'a> Message<'a> {
    pub fn parse(message: &'a str) -> Self {
        let Some((first, rest)) = message.split_once(PLACE) else {
            return Self { headline: message.trim(), rows: Vec::new() };
        };
        let mut rows: Vec<(&str, String)> = Vec::new();
        for line in rest.lines().skip(1) {
            let (label, text) = line.split_at_checked(TEXT_COLUMN).unwrap_or((line, ""));
            match (label.trim(), rows.last_mut()) {
                ("", Some((_, earlier))) => earlier.extend(["\n", text]),
                (label, _) => rows.push((label, text.to_owned())),
            }
        }
        Self { headline: first.split_once(": ").map_or(first, |(headline, _)| headline), rows }
    }
}

#[test]
fn a_row_keeps_its_further_lines() {
    let text = "`rel` panicked, not the function: f.a: b\n --> src/lib.rs:3:1\n  history     let é = 1;\n\
                \x20               keep(é);\n  found after 2 groups";
    let rows = vec![("history", "let é = 1;\n  keep(é);".to_owned()), ("found after", "2 groups".to_owned())];
    assert_eq!(Message::parse(text), Message { headline: "`rel` panicked, not the function", rows });
    assert_eq!(Message::parse("the test hung: no answer\n").headline, "the test hung: no answer");
}
