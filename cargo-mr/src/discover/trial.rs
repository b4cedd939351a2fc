//! Building trial attributes in a scratch copy.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};

use crate::source::{Placement, SourceFile, Splice, splice};
use crate::workspace::scratch::{Edits, Scratch};
use crate::workspace::{CompileError, Function, Program, Test, Workspace};

/// An attribute to try on a function.
pub struct Trial<'a> {
    pub function: &'a Function,
    /// The attribute's arguments, without `name`. `None` asks for the test that only makes the source call.
    pub arguments: Option<String>,
    /// Settings to add to those.
    pub inherited: Option<String>,
}

/// Compiles [`Trial`]s into tests, in a scratch copy that it opens when first needed.
pub struct TrialBuilder<'a> {
    workspace: &'a Workspace,
    scratch: Option<Scratch<'a>>,
}

fn name(index: usize) -> String {
    format!("trial_{index}")
}

impl<'a> TrialBuilder<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, scratch: None }
    }

    /// Hands the scratch copy over to a builder whose programs are confined. Earlier tests stop working, and this
    /// builder opens the copy again when it is next used.
    pub fn confined(&mut self) -> Result<Self> {
        let scratch = self.scratch.take().map_or_else(|| Scratch::open(self.workspace, "discover"), Ok)?;
        Ok(Self { workspace: self.workspace, scratch: Some(scratch.confined()?) })
    }

    /// Gives each trial its test, or the compiler's reason for refusing it. Earlier tests stop working.
    pub fn build(&mut self, trials: &[Trial]) -> Result<Vec<Result<Test, CompileError>>> {
        if trials.is_empty() {
            return Ok(Vec::new());
        }
        let workspace = self.workspace;
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            empty => empty.insert(Scratch::open(workspace, "discover")?),
        };
        let mut files: BTreeMap<&Path, SourceFile> = BTreeMap::new();
        for Trial { function, .. } in trials {
            if !files.contains_key(&*function.path) {
                files.insert(&function.path, SourceFile::read(workspace.root(), &function.path)?);
            }
        }
        let programs: Vec<&Program> = trials.iter().map(|trial| &*trial.function.program).collect();
        let mut refusals: Vec<Option<CompileError>> = vec![None; trials.len()];
        // Each round refuses at least one trial. The compiler reports errors phase by phase, so a few may be needed.
        let build = loop {
            let (mut edits, mut places) = (Edits::new(), Vec::new());
            for (path, file) in &files {
                let wanted =
                    |index: &usize| refusals[*index].is_none() && trials[*index].function.path == *path;
                let indices: Vec<usize> = (0..trials.len()).filter(wanted).collect();
                let (text, ranges) = splice(&file.text, &splices(file, trials, &indices)?);
                places.extend(indices.into_iter().zip(ranges));
                edits.insert(path.to_path_buf(), text);
            }
            let build = scratch.build(&edits, &programs)?;
            if build.succeeded {
                break build;
            }
            let mut is_explained = false;
            for error in &build.errors {
                // Only the first trial that it names is at fault: a later span may be the attribute that expands them all.
                let culprit = error.spans.iter().find_map(|span| {
                    places.iter().find(|(index, range)| span.overlaps(&trials[*index].function.path, range))
                });
                if let Some((index, _)) = culprit {
                    refusals[*index].get_or_insert_with(|| error.clone());
                    is_explained = true;
                }
            }
            if !is_explained {
                bail!(
                    "a copy of the workspace with trial attributes does not build:\n{}",
                    build.failure_text()
                );
            }
        };
        let built = build.functions()?;
        let outcome = |((index, trial), refusal): ((usize, &Trial), Option<CompileError>)| {
            let copy = built.iter().find(|other| other.is_same(trial.function));
            let test = copy.and_then(|copy| match trial.arguments {
                Some(_) => copy.tests.iter().find(|test| test.name == name(index)),
                None => copy.discover_test(),
            });
            match (refusal, test) {
                (Some(error), _) => Ok(Err(error)),
                (None, Some(test)) => Ok(Ok(test.clone())),
                (None, None) => bail!("a trial attribute on `{}` made no test", trial.function.name),
            }
        };
        trials.iter().enumerate().zip(refusals).map(outcome).collect()
    }
}

/// An insertion for each of `indices`, in order. Then the removal of those functions' own relations, whose
/// constants would change what is drawn, and so what a second run finds.
fn splices(file: &SourceFile, trials: &[Trial], indices: &[usize]) -> Result<Vec<Splice>> {
    let (mut insertions, mut removals) = (Vec::new(), Vec::new());
    for same_function in indices.chunk_by(|a, b| trials[*a].function.is_same(trials[*b].function)) {
        let located = file.locate(trials[same_function[0]].function)?;
        for &index in same_function {
            let named = trials[index].arguments.as_ref().map(|it| format!("name = {}, {it}", name(index)));
            let inherited = trials[index].inherited.as_ref().map_or(String::new(), |it| format!(", {it}"));
            let arguments = named.unwrap_or_else(|| "__discover".to_owned()) + &inherited;
            insertions.push(located.insertion(&arguments, Placement::SameLine));
        }
        for marker in located.markers.iter().filter(|marker| marker.arguments.is_relation()) {
            let line_breaks = file.text[marker.range.clone()].matches('\n').collect();
            removals.push(Splice { range: marker.range.clone(), text: line_breaks });
        }
    }
    removals.dedup();
    Ok([insertions, removals].concat())
}
