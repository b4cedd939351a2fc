//! Deciding which searches to make, and getting for each the test that makes its calls.

use anyhow::{Result, bail};
use mr_analysis::discovery::Pattern;

use super::names::TypeNames;
use super::trial::{Trial, TrialBuilder};
use super::{Discovery, ProblemKind, Settings, patterns};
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
        let names = match file
            .and_then(|file| file.locate(function).map(|_| TypeNames::new(function, &file.syntax)))
        {
            Ok(names) => names,
            Err(error) => {
                discovery.problem = Some(ProblemKind::Unusable.because(format!("{error:#}")));
                continue;
            }
        };
        let job = |pattern| Job { owner, names: names.clone(), pattern };
        match function.discover_test() {
            _ if !settings.given.is_empty() => {
                for pattern in settings.given.patterns(function) {
                    trials.push(Trial { function, arguments: Some(patterns::probe(&pattern, function)) });
                    waiting.push(job(Some(pattern)));
                }
            }
            Some(test) => ready.push((job(None), test.clone())),
            None => {
                trials.push(Trial { function, arguments: None });
                waiting.push(job(None));
            }
        }
    }
    let _spinner = ui::spinner("building");
    let mut built = builder.build(&trials)?;
    loop {
        let mut is_mended = false;
        for ((job, trial), built) in waiting.iter_mut().zip(&mut trials).zip(&built) {
            if let (Some(pattern), Err(error)) = (&mut job.pattern, built)
                && patterns::spell_out_constant(pattern, &error.message)
            {
                trial.arguments = Some(patterns::probe(pattern, trial.function));
                is_mended = true;
            }
        }
        if !is_mended {
            break;
        }
        built = builder.build(&trials)?;
    }
    let mut refusals = Vec::new();
    for (job, built) in waiting.into_iter().zip(built) {
        match built {
            Ok(test) => ready.push((job, test)),
            Err(error) => refusals.push((job, error)),
        }
    }
    for (job, error) in refusals {
        let Some(Pattern { dmo, .. }) = job.pattern else {
            let message = format!("it cannot be called without its relations' settings: {}", error.message);
            let mend = "give `domain` and `types` in an attribute of their own";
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
