//! The groups that the page shows: the failing one, and a few samples.

use super::run::Run;
use crate::project::{Function, Project, Test};
use crate::protocol::{self, Call, CallRole, Group};

const SAMPLES: usize = 4;
/// In characters.
const LONGEST_FAILING_VALUE: usize = 4000;
const LONGEST_SAMPLE_VALUE: usize = 160;
/// The lines of a failure's message that the page shows in another form.
const SHOWN_ELSEWHERE: [&str; 5] = ["-->", "source ", "follow-up ", "replay ", "keep "];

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

pub struct Sample {
    pub sources: Vec<String>,
    pub follow_ups: Vec<String>,
    pub verdict: &'static str,
}

impl Evidence {
    pub fn of(function: &Function, run: &Run) -> Self {
        let message = run.message.as_deref().unwrap_or_default().trim();
        let explanation = match &run.failing {
            Some(group) if !group.calls.is_empty() && run.replay.is_some() => {
                let is_new =
                    |line: &&str| !SHOWN_ELSEWHERE.iter().any(|it| line.trim_start().starts_with(it));
                let lines = message.lines().skip(1).filter(is_new);
                lines.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect::<Vec<_>>().join("\n")
            }
            _ => message.to_owned(),
        };
        let step = (run.samples.len() / SAMPLES).max(1);
        Self {
            failing: run.failing.as_ref().map(|group| SideBySide::of(function, group)),
            explanation: shorten(&explanation, 4 * LONGEST_FAILING_VALUE),
            keep: run.keep.clone(),
            samples: run
                .samples
                .iter()
                .step_by(step)
                .take(SAMPLES)
                .map(|it| Sample::of(function, it))
                .collect(),
            sampled: run.samples.len(),
        }
    }
}

impl SideBySide {
    fn of(function: &Function, group: &Group) -> Self {
        let (given, vars) = group.inputs.split_at(function.parameters.len().min(group.inputs.len()));
        // A group that ended its process has only its inputs.
        let arguments = given.iter().map(|(_, value)| value.clone()).collect();
        let unmade = [Call { role: CallRole::Source, arguments, output: None }];
        let calls = if group.calls.is_empty() { &unmade[..] } else { &group.calls };

        let heading = |(index, call): (usize, &Call)| {
            let role = if call.role == CallRole::Source { "Source" } else { "Follow-up" };
            let among = |calls: &[Call]| calls.iter().filter(|other| other.role == call.role).count();
            if among(calls) == 1 { role.to_owned() } else { format!("{role} {}", among(&calls[..=index])) }
        };
        let cell = |text: &str, changed| Cell { text: shorten(text, LONGEST_FAILING_VALUE), changed };
        let mut rows: Vec<Row> = Vec::new();
        for (index, parameter) in function.parameters.iter().enumerate() {
            let values = calls.iter().map(|call| call.arguments.get(index));
            let cells =
                values.map(|it| cell(it.map_or("", String::as_str), it != calls[0].arguments.get(index)));
            rows.push(Row { name: parameter.name.clone(), is_output: false, cells: cells.collect() });
        }
        if !group.calls.is_empty() {
            let cells =
                calls.iter().map(|call| cell(call.output.as_deref().unwrap_or("did not return"), false));
            rows.push(Row { name: "output".to_owned(), is_output: true, cells: cells.collect() });
        }
        let vars =
            vars.iter().map(|(name, value)| format!("{name} = {}", shorten(value, LONGEST_FAILING_VALUE)));
        Self { headings: calls.iter().enumerate().map(heading).collect(), rows, vars: vars.collect() }
    }
}

impl Sample {
    fn of(function: &Function, group: &Group) -> Self {
        let text = |call: &Call| {
            let arguments: Vec<String> =
                call.arguments.iter().map(|it| shorten(it, LONGEST_SAMPLE_VALUE)).collect();
            let output = call.output.as_ref().map(|it| format!(" = {}", shorten(it, LONGEST_SAMPLE_VALUE)));
            format!("{}({}){}", function.short_name(), arguments.join(", "), output.unwrap_or_default())
        };
        let with = |role| group.calls.iter().filter(|call| call.role == role).map(text).collect();
        let verdict = match group.verdict {
            protocol::Verdict::Held => "held",
            protocol::Verdict::Excused => "excused",
            protocol::Verdict::Skipped => "skipped",
            protocol::Verdict::Violated => "violated",
            protocol::Verdict::Panicked => "panicked",
        };
        Self { sources: with(CallRole::Source), follow_ups: with(CallRole::FollowUp), verdict }
    }
}

pub fn shorten(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}… ({} more characters)", &text[..end], text[end..].chars().count()),
        None => text.to_owned(),
    }
}

/// Unlike the test itself, we know the target and the features that it was built with.
pub fn replay_command(project: &Project, test: &Test, token: &str) -> String {
    let (options, program) = (&project.options, &test.program);
    let mut words = vec![format!("MR_REPLAY={token} cargo test -p {}", program.package)];
    words.extend(Some(program.target_argument()).filter(|target| target != "--lib"));
    words.extend(options.no_default_features.then(|| "--no-default-features".to_owned()));
    if (options.all_features || !options.features.is_empty()) && !program.features.is_empty() {
        words.push(format!("--features {}", program.features.join(",")));
    }
    words.extend(options.release.then(|| "--release".to_owned()));
    words.extend(options.profile.as_ref().map(|profile| format!("--profile {profile}")));
    words.push(format!("{} -- --exact", test.test));
    words.join(" ")
}
