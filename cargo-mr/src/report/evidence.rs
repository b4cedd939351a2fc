//! The groups that the page shows: the failing one, and a few samples.

use mr_runtime::wire::{self, Call, CallRole, Group, Purpose};

use super::run::Run;
use crate::text::excerpt;
use crate::workspace::{Function, Test, Workspace};

const SAMPLES: usize = 4;
/// A relation may call its function in a loop.
const MOST_CALLS: usize = 12;
/// In characters.
const LONGEST_FAILING_VALUE: usize = 4000;
const LONGEST_SAMPLE_VALUE: usize = 160;
/// The rows of a failure's message that the page shows in another form.
const SHOWN_ELSEWHERE: [&str; 7] = ["-->", "vars", "call", "source", "follow-up", "replay", "keep"];

/// What the page shows of one run.
pub struct Evidence {
    pub failing: Option<SideBySide>,
    /// The rest of the message: what was expected, and so on.
    pub explanation: String,
    pub keep: Option<String>,
    pub samples: Vec<Sample>,
    /// How many groups the samples and the spreads come from.
    pub sampled: usize,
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

/// A group that was drawn, with its calls written out.
pub struct Sample {
    pub sources: Vec<String>,
    pub follow_ups: Vec<String>,
    pub verdict: &'static str,
}

impl Evidence {
    pub fn of(test: &Test, function: &Function, run: &Run) -> Self {
        let message = run.message.as_deref().unwrap_or_default().trim();
        let explanation = match &run.failing {
            Some(group) if (1..=MOST_CALLS).contains(&group.calls.len()) => without_the_calls(message),
            _ => message.to_owned(),
        };
        Self {
            failing: run.failing.as_ref().map(|group| SideBySide::of(test, group)),
            explanation: excerpt(&explanation, 4 * LONGEST_FAILING_VALUE),
            keep: run.keep.clone().filter(|_| test.purpose == Purpose::Relation),
            samples: Sample::choose(function, &run.samples),
            sampled: run.samples.len(),
        }
    }
}

/// A row of the message is a label and its text, whose further lines are indented past the labels.
fn without_the_calls(message: &str) -> String {
    let mut is_new = true;
    let headline = usize::from(message.contains("\n --> "));
    let lines = message.lines().skip(headline).filter(|line| {
        if !line.starts_with("   ") {
            is_new = line.split_whitespace().next().is_none_or(|label| !SHOWN_ELSEWHERE.contains(&label));
        }
        is_new
    });
    lines.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

impl SideBySide {
    fn of(test: &Test, group: &Group) -> Self {
        let function = &test.function;
        let calls = &group.calls[..group.calls.len().min(MOST_CALLS)];
        let cell = |text: &str, changed| Cell { text: excerpt(text, LONGEST_FAILING_VALUE), changed };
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
            let role = if call.role == CallRole::Source { "Source" } else { "Follow-up" };
            let among = |calls: &[Call]| calls.iter().filter(|other| other.role == call.role).count();
            if among(calls) == 1 { role.to_owned() } else { format!("{role} {}", among(&calls[..=index])) }
        };
        let mut rows: Vec<Row> = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let values = calls.iter().map(|call| call.arguments.get(index));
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
        let vars = vars.map(|(name, value)| format!("{name} = {}", excerpt(value, LONGEST_FAILING_VALUE)));
        Self { headings: calls.iter().enumerate().map(heading).collect(), rows, vars: vars.collect() }
    }
}

impl Sample {
    /// Where some groups held and some did not, there are samples of both.
    fn choose(function: &Function, groups: &[Group]) -> Vec<Self> {
        let holds = |group: &&Group| matches!(group.verdict, wire::Verdict::Held | wire::Verdict::Excused);
        let (held, failed): (Vec<&Group>, Vec<&Group>) = groups.iter().partition(holds);
        let each = if held.is_empty() || failed.is_empty() { SAMPLES } else { SAMPLES / 2 };
        [held, failed].iter().flat_map(|groups| Self::short_ones(function, groups, each)).collect()
    }

    /// Different groups from the shorter half, which are easy to check by eye, but not only the shortest.
    fn short_ones(function: &Function, groups: &[&Group], count: usize) -> Vec<Self> {
        let texts = |group: &Group| -> Vec<String> {
            group.calls.iter().flat_map(|it| it.arguments.clone()).collect()
        };
        let mut groups: Vec<(Vec<String>, &Group)> =
            groups.iter().map(|&group| (texts(group), group)).collect();
        groups.sort_by_cached_key(|(texts, _)| (texts.concat().len(), texts.clone()));
        groups.dedup_by(|a, b| a.0 == b.0);
        let step = (groups.len() / (2 * count)).max(1);
        groups
            .iter()
            .skip(step / 2)
            .step_by(step)
            .take(count)
            .map(|(_, group)| Self::of(function, group))
            .collect()
    }

    fn of(function: &Function, group: &Group) -> Self {
        let text = |call: &Call| {
            let arguments: Vec<String> =
                call.arguments.iter().map(|it| excerpt(it, LONGEST_SAMPLE_VALUE)).collect();
            let output = call.output.as_ref().map(|it| format!(" = {}", excerpt(it, LONGEST_SAMPLE_VALUE)));
            let states = call
                .states
                .iter()
                .map(|(name, it)| format!(", leaving {name} = {}", excerpt(it, LONGEST_SAMPLE_VALUE)));
            let result: String = output.into_iter().chain(states).collect();
            format!("{}({}){result}", function.short_name(), arguments.join(", "))
        };
        let with =
            |role| group.calls.iter().filter(|call| call.role == role).take(MOST_CALLS).map(text).collect();
        let verdict = match group.verdict {
            wire::Verdict::Held => "held",
            wire::Verdict::Excused => "excused",
            wire::Verdict::Skipped => "skipped",
            wire::Verdict::Violated => "violated",
            wire::Verdict::Panicked => "panicked",
        };
        Self { sources: with(CallRole::Source), follow_ups: with(CallRole::FollowUp), verdict }
    }
}

/// Unlike the test itself, we know the target and the features that it was built with.
pub fn replay_command(workspace: &Workspace, test: &Test, token: &str) -> String {
    let (options, program) = (&workspace.options, &test.program);
    let mut words = vec![format!("MR_REPLAY={token} cargo test -p {}", program.package)];
    words.extend(Some(program.target_argument()).filter(|target| target != "--lib"));
    words.extend(options.no_default_features.then(|| "--no-default-features".to_owned()));
    if (options.all_features || !options.features.is_empty()) && !program.features.is_empty() {
        words.push(format!("--features {}", program.features.join(",")));
    }
    words.extend(options.release.then(|| "--release".to_owned()));
    words.extend(options.profile.as_ref().map(|profile| format!("--profile {profile}")));
    words.extend(options.target.as_ref().map(|target| format!("--target {target}")));
    words
        .extend(options.config.iter().flat_map(|it| shlex::try_quote(it)).map(|it| format!("--config {it}")));
    words.push(format!("{} -- --exact", test.test));
    words.join(" ")
}
