//! Deciding which searches to make, and getting for each the test that makes its calls.

use anyhow::{Result, bail};
use mr_analysis::discovery::Pattern;

use super::names::TypeNames;
use super::trial::{Trial, TrialBuilder};
use super::{Discovery, ProblemKind, Settings, patterns, sources};
use crate::source::SourceFile;
use crate::ui;
use crate::workspace::{Test, Workspace};

/// One search: of a function's own operators, or of one given pattern.
pub struct Job {
    /// The index of its [`Discovery`].
    pub owner: usize,
    pub names: TypeNames,
    pub pattern: Option<Pattern>,
}

/// Gives each search its test. A function that cannot be called gets a problem or a note in its discovery.
pub fn prepare(
    workspace: &Workspace,
    builder: &mut TrialBuilder,
    discoveries: &mut [Discovery],
    settings: &Settings,
) -> Result<Vec<(Job, Test)>> {
    let (mut ready, mut waiting, mut trials) = (Vec::new(), Vec::new(), Vec::new());
    for (owner, discovery) in discoveries.iter_mut().enumerate() {
        let function = discovery.function;
        let file = SourceFile::read(workspace.root(), &function.path);
        let read = |file: SourceFile| {
            discovery.inherited =
                sources::inherited(function, &file.locate(function)?.markers, settings.timeout)?;
            Ok(TypeNames::new(function, &file.syntax))
        };
        let names = match file.and_then(read) {
            Ok(names) => names,
            Err(error) => {
                discovery.problem = Some(ProblemKind::Unusable.because(format!("{error:#}")));
                continue;
            }
        };
        let trial = |arguments| Trial { function, arguments, inherited: discovery.inherited.clone() };
        let job = |pattern| Job { owner, names: names.clone(), pattern };
        match function.discover_test() {
            _ if !settings.given.is_empty() => {
                for pattern in settings.given.patterns(function) {
                    let spellings = patterns::spellings(pattern);
                    trials.extend(spellings.iter().map(|it| trial(Some(patterns::probe(it, function)))));
                    waiting.push(spellings.into_iter().map(Some).map(job).collect());
                }
            }
            Some(test) => ready.push((job(None), test.clone())),
            None => {
                trials.push(trial(None));
                waiting.push(vec![job(None)]);
            }
        }
    }
    let _spinner = ui::spinner("building");
    let (mut built, mut refusals) = (builder.build(&trials)?.into_iter(), Vec::new());
    for spellings in waiting {
        // The first spelling that compiles, or else the error of the last.
        let outcomes = spellings.into_iter().zip(&mut built);
        match outcomes.reduce(|best, next| if best.1.is_ok() { best } else { next }) {
            Some((job, Ok(test))) => ready.push((job, test)),
            Some((job, Err(error))) => refusals.push((job, error)),
            None => {}
        }
    }
    for (job, error) in refusals {
        let Some(Pattern { dmo, .. }) = job.pattern else {
            let message = format!("it cannot be called without its relations' settings: {}", error.message);
            let mend = "give `domain`, `source`, `fixture` and `types` in an attribute of their own";
            discoveries[job.owner].problem =
                Some(ProblemKind::Unusable.because(format!("{message}; {mend}")));
            continue;
        };
        // A pattern is meant for some functions only, but one that suits none is a mistake.
        if !ready.iter().any(|(other, _)| other.pattern.as_ref().is_some_and(|it| it.dmo == dmo)) {
            bail!(
                "--dmo {dmo:?} does not compile for `{}`: {}",
                discoveries[job.owner].function.name,
                error.message
            );
        }
        discoveries[job.owner].notes.push(format!("`{dmo}` does not apply: {}", error.message));
    }
    Ok(ready)
}
