//! A failure as the page shows it: the calls side by side, and the rest of the message.

use mr_runtime::wire::{Call, CallRole, Group, Purpose};

use super::message::Message;
use super::run::Run;
use crate::text::excerpt;
use crate::workspace::Test;

/// A relation may call its function in a loop.
pub const MOST_CALLS: usize = 12;
/// In characters.
const LONGEST_VALUE: usize = 4000;
/// The rows of a message that have a place of their own on the page.
const COMMAND_ROWS: [&str; 2] = ["replay", "keep"];
/// The rows that [`SideBySide`] takes the place of.
const CALL_ROWS: [&str; 5] = ["inputs", "vars", "call", "source", "follow-up"];

/// What the page shows of a failure. For a test that held it is empty.
pub struct Evidence {
    /// The steps that built the source, as Rust.
    pub histories: Vec<String>,
    pub calls: Option<SideBySide>,
    /// The rest of the message, as labels with their text: what was expected, and so on.
    pub explanation: Vec<(String, String)>,
    pub keep: Option<String>,
}

/// A column for each call, and a row for each parameter and the output.
pub struct SideBySide {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    /// `k = 3`, for each of `vars`.
    pub vars: Vec<String>,
}

pub struct Row {
    pub name: String,
    pub is_output: bool,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub text: String,
    /// Whether this input differs from the first call's.
    pub changed: bool,
}

impl Evidence {
    pub fn of(test: &Test, run: &Run) -> Self {
        let Message { headline, rows } = Message::parse(run.message.as_deref().unwrap_or_default());
        let has_all_calls = run.failing.as_ref().is_some_and(|group| group.calls.len() <= MOST_CALLS);
        let (mut histories, mut explanation) = (Vec::new(), Vec::new());
        // That a relation is violated goes without saying.
        if !headline.is_empty() && !headline.ends_with("violated") {
            explanation.push(("failure".to_owned(), excerpt(headline, LONGEST_VALUE)));
        }
        for (label, text) in rows {
            match label {
                "history" => histories.push(text),
                _ if COMMAND_ROWS.contains(&label) || (has_all_calls && CALL_ROWS.contains(&label)) => {}
                _ => explanation.push((label.to_owned(), excerpt(&text, LONGEST_VALUE))),
            }
        }
        Self {
            histories,
            calls: run.failing.as_ref().map(|group| SideBySide::of(test, group)),
            explanation,
            keep: run.keep.clone().filter(|_| test.purpose == Purpose::Relation),
        }
    }
}

/// Whether an argument is only the expression of a `fixture`, which is the same in every call.
pub fn is_fresh_fixture(test: &Test, parameter: &str, argument: &str) -> bool {
    test.fixtures.iter().any(|(name, built_by)| name == parameter && built_by == argument)
}

impl SideBySide {
    fn of(test: &Test, group: &Group) -> Self {
        let function = &test.function;
        let calls = &group.calls[..group.calls.len().min(MOST_CALLS)];
        let cell = |text: &str, changed| Cell { text: excerpt(text, LONGEST_VALUE), changed };
        // A group that ended its process has only its inputs.
        if calls.is_empty() {
            let row = |(name, value): &(String, String)| Row {
                name: name.clone(),
                is_output: false,
                cells: vec![cell(value, false)],
            };
            let rows = group.inputs.iter().map(row).collect();
            return Self { headings: vec!["Source".to_owned()], rows, vars: Vec::new() };
        }

        let heading = |(index, call): (usize, &Call)| {
            let role = match call.role {
                _ if test.follow_ups == 0 => "Call",
                CallRole::Source => "Source",
                CallRole::FollowUp => "Follow-up",
            };
            let among = |calls: &[Call]| calls.iter().filter(|other| other.role == call.role).count();
            if among(calls) == 1 { role.to_owned() } else { format!("{role} {}", among(&calls[..=index])) }
        };
        let mut rows: Vec<Row> = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let values = calls.iter().map(|call| call.arguments.get(index));
            if values.clone().flatten().all(|value| is_fresh_fixture(test, &parameter.name, value)) {
                continue;
            }
            let cells =
                values.map(|it| cell(it.map_or("", String::as_str), it != calls[0].arguments.get(index)));
            rows.push(Row { name: parameter.name.clone(), is_output: false, cells: cells.collect() });
        }
        let cells = calls.iter().map(|call| cell(call.output.as_deref().unwrap_or("did not return"), false));
        rows.push(Row { name: "output".to_owned(), is_output: true, cells: cells.collect() });
        for parameter in &function.parameters {
            let state =
                |call: &Call| call.states.iter().find(|it| it.0 == parameter.name).map(|it| it.1.clone());
            if calls.iter().any(|call| state(call).is_some()) {
                let cells = calls.iter().map(|call| cell(&state(call).unwrap_or_default(), false));
                rows.push(Row {
                    name: format!("{} after", parameter.name),
                    is_output: true,
                    cells: cells.collect(),
                });
            }
        }
        let vars = group.inputs.iter().filter(|(name, _)| test.vars.iter().any(|var| var.name == *name));
        let vars = vars.map(|(name, value)| format!("{name} = {}", excerpt(value, LONGEST_VALUE)));
        Self { headings: calls.iter().enumerate().map(heading).collect(), rows, vars: vars.collect() }
    }
}
