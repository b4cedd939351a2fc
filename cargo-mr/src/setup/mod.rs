//! Giving an attribute to a function that has none, with all that it needs, as docs/discover.md describes.
//!
//! 1. `select` finds the functions in the source.
//! 2. `plan` decides what each needs: types from `generics`, derives and constructors from `needs`, or a `history`.
//!    `scope`, `invariants` and `effects` answer its questions about the source.
//! 3. `insertions` and `changes` turn the plans into text, for a scratch copy or for the user's own files.
//! 4. `blame` finds the functions that the compiler refuses, so that the others go on.

mod blame;
mod changes;
pub(crate) mod effects;
pub(crate) mod generics;
mod history;
mod insertions;
mod invariants;
mod needs;
mod plan;
pub(crate) mod scope;
mod select;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

pub use select::{Bare, Selected, select};

use crate::source::dependency::Audience;
use crate::source::{Added, Addition, plan_attributes, take_name};
use crate::ui;
use crate::workspace::scratch::Scratch;
use crate::workspace::{Function, Program, Workspace};
use blame::{Verdict, blame};
use changes::{Planned, Setup, writer};
use select::is_at;

/// A confined scratch copy, in which functions that had no attribute have one.
pub struct Prepared<'a> {
    original: &'a Workspace,
    /// The copy, with its functions. `None` if no function could be prepared.
    pub copy: Option<(Workspace, Vec<Function>)>,
    /// The others, each with the reason and what would help.
    pub refused: Vec<(Function, String)>,
    planned: Vec<Planned>,
    scratch: Option<Scratch<'a>>,
}

/// `with` are the arguments of further attributes, which each function gets.
pub fn prepare<'a>(workspace: &'a Workspace, functions: Vec<Bare>, with: &[String]) -> Result<Prepared<'a>> {
    let mut prepared =
        Prepared { original: workspace, copy: None, refused: Vec::new(), planned: Vec::new(), scratch: None };
    for bare in functions {
        match plan_for(&bare, with) {
            Ok(plan) => prepared.planned.push(Planned { bare, plan }),
            Err(why) => prepared.refused.push((bare.function, why)),
        }
    }
    let _spinner = ui::spinner("building a copy with attributes");
    // Each round refuses a function or drops a need.
    while !prepared.planned.is_empty() && prepared.copy.is_none() {
        prepared.build()?;
    }
    Ok(prepared)
}

fn plan_for(bare: &Bare, with: &[String]) -> Result<plan::Plan, String> {
    if bare.function.path.is_absolute() {
        return Err(
            "its file lies outside the workspace; run the command in the crate that owns the file".to_owned()
        );
    }
    let plan = plan::plan(&bare.of.index, bare.definition(), with)?;
    match bare.outside().filter(|_| bare.by_module) {
        Some(name) => Err(format!("it uses `{name}`, so it is called only if you select it by its own name")),
        None => Ok(plan),
    }
}

impl Prepared<'_> {
    fn build(&mut self) -> Result<()> {
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            empty => empty.insert(Scratch::open(self.original, "setup")?.confined()?),
        };
        let bare_attribute = self.planned.iter().map(|it| (it, vec![String::new()]));
        let setup = Setup::new(self.original, &Vec::from_iter(bare_attribute), Audience::Scratch)?;
        let programs: Vec<&Program> = self.planned.iter().map(|it| &*it.bare.function.program).collect();
        let edits = setup.changes.edits();
        let build = scratch.build(&edits, &programs)?;
        if build.succeeded {
            let mut functions = build.functions()?;
            functions.retain(|built| self.planned.iter().any(|it| is_at(built, &it.bare.function)));
            functions.dedup_by(|a, b| is_at(a, b));
            for Planned { bare: Bare { function, .. }, .. } in &self.planned {
                // One that is written once for each platform is found in one form.
                if !functions.iter().any(|it| {
                    (&it.module, &it.name) == (&function.module, &function.name) || is_at(it, function)
                }) {
                    let why =
                        "a `#[cfg]` leaves it out of this build; turn it on with --features or --target";
                    self.refused.push((function.clone(), why.to_owned()));
                }
            }
            self.copy = Some((scratch.as_workspace(edits, &build)?, functions));
            return Ok(());
        }

        let verdicts: Vec<_> =
            build.errors.iter().flat_map(|error| blame(error, &setup, &self.planned)).collect();
        if verdicts.is_empty() {
            bail!(
                "a copy of the workspace with mr-runtime and the attributes does not build:\n{}",
                build.failure_text()
            );
        }
        let mut refusals = BTreeMap::new();
        for (at, verdict) in verdicts {
            match verdict {
                Verdict::Met(need) => drop(self.planned[at].plan.needs.remove(&need)),
                Verdict::Refused(why) => drop(refusals.entry(at).or_insert(why)),
            }
        }
        for (at, why) in refusals.into_iter().rev() {
            self.refused.push((self.planned.remove(at).bare.function, why));
        }
        Ok(())
    }

    fn planned(&self, function: &Function) -> Option<&Planned> {
        self.planned.iter().find(|it| is_at(function, &it.bare.function))
    }

    /// A name that shows that a function of the copy uses files, other programs or the network.
    pub fn outside(&self, function: &Function) -> Option<String> {
        self.planned(function)?.bare.outside()
    }

    /// The choices that were made for a function of the copy.
    pub fn notes(&self, function: &Function) -> &[String] {
        self.planned(function).map_or(&[], |it| &it.plan.notes)
    }

    /// Like [`add_attributes`](crate::source::add_attributes), but a function may be one of the copy too. That gets all
    /// that it needs, and a sentence on each such change is given.
    pub fn add_attributes(&self, additions: &[Addition]) -> Result<(Vec<Added>, Vec<String>)> {
        let mut outcomes = vec![Added::AlreadyThere; additions.len()];
        let mut functions = Vec::new();
        for planned in &self.planned {
            let (writer, mut names, mut all) =
                (writer(self.original, &planned.bare.of)?, BTreeSet::new(), Vec::new());
            let own = additions
                .iter()
                .zip(&mut outcomes)
                .filter(|(it, _)| is_at(it.function, &planned.bare.function));
            for (Addition { name, arguments, .. }, outcome) in own {
                let name = name.as_ref().map(|name| format!("name = {}, ", take_name(name, &mut names)));
                let arguments = name.unwrap_or_default() + arguments;
                *outcome = Added::Written(writer.attribute(&arguments));
                all.push(arguments);
            }
            functions.extend((!all.is_empty()).then_some((planned, all)));
        }
        let Setup { mut changes, said, .. } = Setup::new(self.original, &functions, Audience::Team)?;

        let others = additions
            .iter()
            .cloned()
            .zip(&mut outcomes)
            .filter(|(it, _)| self.planned(it.function).is_none());
        let (others, places): (Vec<Addition>, Vec<&mut Added>) = others.unzip();
        for (place, outcome) in
            places.into_iter().zip(plan_attributes(self.original.root(), &others, &mut changes)?)
        {
            *place = outcome;
        }
        changes.apply(self.original)?;
        Ok((outcomes, said))
    }
}
