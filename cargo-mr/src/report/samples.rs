//! A few of the groups that were drawn, for a reader to check by eye.

use mr_runtime::wire::{Call, CallRole, Group, Parameter};

use super::evidence::{MOST_CALLS, is_fresh_fixture};
use super::status::GroupStatus;
use crate::text::excerpt;
use crate::workspace::{Function, Test};

const SAMPLES: usize = 4;
/// In characters.
const LONGEST_VALUE: usize = 160;

/// A group with its calls written out.
pub struct Sample {
    /// The `vars` and histories, which no call shows, and then the source calls.
    pub sources: Vec<String>,
    pub follow_ups: Vec<String>,
    pub verdict: GroupStatus,
}

/// Where some groups held and some did not, there are samples of both.
pub fn choose(function: &Function, test: &Test, groups: &[Group]) -> Vec<Sample> {
    let holds = |group: &&Group| GroupStatus::from(group.verdict).failure().is_none();
    let (held, failed): (Vec<&Group>, Vec<&Group>) = groups.iter().partition(holds);
    let each = if held.is_empty() || failed.is_empty() { SAMPLES } else { SAMPLES / 2 };
    let chosen = [held, failed].into_iter().flat_map(|groups| short_ones(groups, each));
    chosen.map(|group| Sample::of(function, test, group)).collect()
}

/// Different groups from the shorter half, but not only the shortest.
fn short_ones(mut groups: Vec<&Group>, count: usize) -> impl Iterator<Item = &Group> {
    let texts = |group: &Group| -> Vec<String> {
        let arguments = group.calls.iter().flat_map(|call| &call.arguments);
        group.inputs.iter().map(|(_, text)| text).chain(arguments).cloned().collect()
    };
    groups.sort_by_cached_key(|group| (texts(group).concat().len(), texts(group)));
    groups.dedup_by_key(|group| texts(group));
    let step = (groups.len() / (2 * count)).max(1);
    groups.into_iter().skip(step / 2).step_by(step).take(count)
}

impl Sample {
    fn of(function: &Function, test: &Test, group: &Group) -> Self {
        let calls = |role| {
            let calls = group.calls.iter().filter(move |call| call.role == role);
            calls.take(MOST_CALLS).map(|call| written_out(function, test, call))
        };
        let unshown = group.inputs.iter().filter_map(|(name, text)| {
            if test.histories.contains(name) {
                return Some(excerpt(text, 2 * LONGEST_VALUE));
            }
            let is_var = test.vars.iter().any(|var| var.name == *name);
            is_var.then(|| format!("{name} = {}", excerpt(text, LONGEST_VALUE)))
        });
        Self {
            sources: unshown.chain(calls(CallRole::Source)).collect(),
            follow_ups: calls(CallRole::FollowUp).collect(),
            verdict: group.verdict.into(),
        }
    }
}

/// `sort([2, 1]) = 2, leaving xs = [1, 2]`. A fixture goes by its name.
fn written_out(function: &Function, test: &Test, call: &Call) -> String {
    let argument = |(Parameter { name, .. }, text): (&Parameter, &String)| {
        if is_fresh_fixture(test, name, text) { name.clone() } else { excerpt(text, LONGEST_VALUE) }
    };
    let arguments = Vec::from_iter(function.parameters.iter().zip(&call.arguments).map(argument));
    let output = call.output.as_ref().map(|it| format!(" = {}", excerpt(it, LONGEST_VALUE)));
    let states =
        call.states.iter().map(|(name, it)| format!(", leaving {name} = {}", excerpt(it, LONGEST_VALUE)));
    let result: String = output.into_iter().chain(states).collect();
    format!("{}({}){result}", function.short_name(), arguments.join(", "))
}
