//! Counts a test's sources and follow-ups, for `cargo mr list`.

use crate::ir::Class;
use crate::plan::{Plan, Stage};
use mr_syntax::attribute::{Origin, Var};
use mr_syntax::operator::Operator;
use mr_syntax::tokens::{mentions, unraw};
use std::collections::HashSet;

/// A `like` variable is a further source, and so is a call that takes only those and the source's own values.
pub fn class(plan: &Plan, labels: &[String]) -> Class {
    let vars = plan.stages.iter().flat_map(|stage| &stage.settings.vars);
    let likes = vars.filter(|var| is_like(var) && plan.stages.iter().any(|stage| uses(stage, var)));
    let likes: Vec<String> = likes.map(|var| var.name.to_string()).collect();
    let calls: HashSet<Vec<String>> = plan.last_stage().usage(labels).calls.into_iter().collect();
    let is_source = |arguments: &&Vec<String>| {
        arguments.iter().any(|argument| likes.contains(argument))
            && arguments
                .iter()
                .zip(labels)
                .all(|(argument, label)| likes.contains(argument) || argument == label)
    };
    let further_sources = calls.iter().filter(is_source).count();
    let further_calls = usize::from(plan.last_stage().dmo.is_some()) + calls.len();
    Class {
        sources: 1 + further_sources.max(usize::from(!likes.is_empty() && further_calls > 0)),
        follow_ups: further_calls - further_sources,
        is_deterministic: plan.stages.iter().all(is_deterministic),
    }
}

fn is_like(var: &Var) -> bool {
    matches!(var.origin, Origin::Like(_))
}

fn names_in_rel(stage: &Stage) -> impl Iterator<Item = String> {
    stage.rel.iter().flat_map(|rel| mentions(&rel.expr)).map(|mention| mention.name)
}

fn uses(stage: &Stage, var: &Var) -> bool {
    let name = unraw(&var.name);
    stage.dmo_mentions(&name) || names_in_rel(stage).any(|mentioned| mentioned == name)
}

fn is_deterministic(stage: &Stage) -> bool {
    !stage.mutations().iter().any(|mutation| mutation.change.is_random())
        && !names_in_rel(stage).any(|name| Operator::named(&name).is_some_and(|it| it.action.is_random()))
        && stage.settings.vars.iter().all(|var| is_like(var) || !uses(stage, var))
}
