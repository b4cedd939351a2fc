//! Decides what to instrument in one test program.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use quote::ToTokens;

use super::equivalence::hidden_output;
use super::instrument::Unit;
use super::model::NotMutated;
use super::mutate::{self, Mutations, block_start, one_line};
use super::selection::MutantSelection;
use super::switch;
use crate::files::relative_to;
use crate::source::index::Index;
use crate::source::numbers::numbers;
use crate::source::reach::{self, Certainty, Reached};
use crate::source::{Marker, SourceFile};
use crate::workspace::{Function, Program, Workspace};

/// With more bytes than this in functions that are only possibly called, it is quicker to build the program once
/// without mutants and see which of them run.
const MOST_GUESSED: usize = 10_000;

/// The source of one test program, and how it is to be instrumented.
pub struct Instrumentation {
    pub index: Index,
    /// For each of the index's files, its path from the workspace's root.
    pub paths: Vec<PathBuf>,
    /// In source order.
    pub units: Vec<Unit>,
    /// What goes at the end of each crate's root, by file.
    pub appendices: BTreeMap<usize, String>,
    /// One for each of `targets`.
    pub reachable: Vec<Reachable>,
    pub targets: Vec<Target>,
}

/// An annotated function that is to be scored.
pub struct Target {
    /// From the user's own build.
    pub function: Function,
    /// Its definition, and the attribute that keeps its draws as they were. `None` if a macro writes it.
    written: Option<(usize, String)>,
    reached: Reached,
}

/// The units that one annotated function may run.
pub struct Reachable {
    /// The function's own unit. `None` if a macro writes it.
    pub unit: Option<usize>,
    /// The units that it may call, its own included.
    pub units: BTreeMap<usize, Certainty>,
    /// The pairs of a caller and a callee among them.
    pub calls: Vec<(usize, usize)>,
    /// The numbers written in them.
    pub numbers: Vec<f64>,
    /// Whether they name a static that can change.
    pub keeps_state: bool,
    /// Why the text of a call's output does not show all that the call did, if it may not.
    pub hidden_output: Option<String>,
}

impl Instrumentation {
    /// Reads the source. There are no units until [`add_probes`](Self::add_probes) or
    /// [`add_mutants`](Self::add_mutants). All of `functions` are in `program`.
    pub fn new(workspace: &Workspace, program: &Program, functions: &[&Function]) -> Result<Self> {
        let mut index = Index::default();
        let library = library_of(workspace, program);
        if let Some((name, root)) = &library {
            index.add_crate(name, root)?;
        }
        let own_root = index.files.len();
        index.add_crate(&program.target.name.replace('-', "_"), program.target.src_path.as_std_path())?;
        let paths: Vec<PathBuf> =
            index.files.iter().map(|it| relative_to(workspace.root(), &it.path)).collect();
        let mut appendices = BTreeMap::new();
        if let Some((name, _)) = library.filter(|_| own_root < index.files.len()) {
            appendices.insert(own_root, switch::import(&name));
        }

        let mut targets = Vec::new();
        for &function in functions {
            let wanted = (&function.path, function.line, function.short_name().trim_start_matches("r#"));
            let start =
                index.functions.iter().position(|it| (&paths[it.file], it.line(), &*it.name) == wanted);
            let mut target =
                Target { function: function.clone(), written: None, reached: Reached::default() };
            if let Some(start) = start {
                let definition = &index.functions[start];
                let body = one_line(&index.files[definition.file].text[definition.body_range()]);
                let file = SourceFile::read(workspace.root(), &function.path)?;
                let original = workspace.root().join(&function.path);
                let keys = format!("__body({body}), __file({:?})", original.to_string_lossy());
                target.written = Some((start, file.locate(function)?.attribute(&keys)));
                target.reached = reach::reached(&index, start);
            }
            targets.push(target);
        }
        Ok(Self { index, paths, units: Vec::new(), appendices, reachable: Vec::new(), targets })
    }

    /// Gives a target relations with these arguments in the place of its own, whose constants would change the draws.
    pub fn replace_relations(
        &mut self,
        workspace: &Workspace,
        target: usize,
        relations: &[String],
    ) -> Result<()> {
        let Target { function, written: Some((definition, attributes)), .. } = &mut self.targets[target]
        else {
            return Ok(());
        };
        let file = SourceFile::read(workspace.root(), &function.path)?;
        let located = file.locate(function)?;
        attributes.extend(relations.iter().map(|arguments| located.attribute(arguments)));
        // Blanks leave every offset and line as it is. The index has no byte-order mark.
        let text = &mut self.index.files[self.index.functions[*definition].file].text;
        let mark = file.text.len() - text.len();
        for Marker { range, .. } in located.markers.iter().filter(|it| it.arguments.is_relation()) {
            let blanks = file.text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
            text.replace_range(range.start - mark..range.end - mark, &String::from_iter(blanks));
        }
        Ok(())
    }

    /// Leaves out the annotated functions that reach no line of the diff.
    pub fn keep_touched(&mut self, selection: &MutantSelection) {
        let is_touched = |&id: &usize| {
            let function = &self.index.functions[id];
            selection.touches(&self.paths[function.file], function)
        };
        self.targets.retain(|it| selection.diff.is_none() || it.reached.functions.keys().any(is_touched));
    }

    /// Whether much of the code that would be mutated may never run.
    pub fn is_largely_guessed(&self) -> bool {
        let all = || self.targets.iter().flat_map(|target| &target.reached.functions);
        let mut guessed: BTreeSet<usize> = all().map(|(&id, _)| id).collect();
        all()
            .filter(|(_, certainty)| **certainty == Certainty::Certain)
            .for_each(|(id, _)| _ = guessed.remove(id));
        guessed.iter().map(|&id| self.index.functions[id].body_range().len()).sum::<usize>() > MOST_GUESSED
    }

    /// Forgets the functions that a target was not seen to call. `own` has the units to keep, for each target.
    pub fn keep_only(&mut self, own: &[BTreeSet<usize>]) {
        for (Target { reached, .. }, own) in self.targets.iter_mut().zip(own) {
            let kept: BTreeSet<usize> = own.iter().map(|&unit| self.units[unit].definition).collect();
            reached.functions.retain(|id, _| kept.contains(id));
        }
    }

    /// Gives each function that may be reached a probe at its entry, and nothing else.
    pub fn add_probes(&mut self) {
        self.lay_out(None);
    }

    pub fn add_mutants(&mut self, selection: &MutantSelection) {
        self.lay_out(Some(selection));
    }

    fn lay_out(&mut self, selection: Option<&MutantSelection>) {
        let Self { index, paths, targets, .. } = &*self;
        let mut wanted: Vec<usize> =
            targets.iter().flat_map(|it| it.reached.functions.keys()).copied().collect();
        wanted.sort_by_key(|&id| (&paths[index.functions[id].file], index.functions[id].body_range().start));
        wanted.dedup();
        // Point 0 stands for none.
        let (mut units, mut points) = (Vec::new(), 1);
        for &id in &wanted {
            let unit = self.new_unit(id, points, selection);
            points = unit.site_point(unit.mutations.sites.len());
            units.push(unit);
        }
        let unit_of: HashMap<usize, usize> =
            wanted.iter().enumerate().map(|(unit, &id)| (id, unit)).collect();
        let reachable = |Target { written, reached, .. }: &Target| {
            let bodies = reached.functions.keys().map(|&id| index.functions[id].body.to_token_stream());
            let call =
                |(caller, callee): &(usize, usize)| Some((*unit_of.get(caller)?, *unit_of.get(callee)?));
            let state = reached.names.iter().find(|name| index.mutable_statics.contains(*name));
            let hidden = written.as_ref().and_then(|&(id, _)| hidden_output(index, &index.functions[id]));
            Reachable {
                unit: written.as_ref().map(|(id, _)| unit_of[id]),
                units: reached.functions.iter().map(|(id, &certainty)| (unit_of[id], certainty)).collect(),
                calls: reached.calls.iter().filter_map(call).collect(),
                numbers: numbers(index, bodies.collect()),
                keeps_state: state.is_some(),
                hidden_output: hidden
                    .or(state.map(|name| format!("it may change `{name}`, which no output shows"))),
            }
        };
        self.reachable = targets.iter().map(reachable).collect();
        self.units = units;
        self.appendices.insert(0, switch::module(points));
    }

    fn new_unit(&self, definition: usize, first_point: usize, selection: Option<&MutantSelection>) -> Unit {
        let function = &self.index.functions[definition];
        let (path, is_excluded) =
            (&self.paths[function.file], selection.is_some_and(|it| it.excludes(function)));
        let mut mutations = Mutations::default();
        if let Some(selection) = selection {
            mutations = mutate::find(&self.index, function);
            for site in &mut mutations.sites {
                site.changes.retain(|change| !is_excluded && selection.keeps(path, change));
            }
            mutations.omissions.retain(|_| selection.touches(path, function));
        }
        let mut written = self.targets.iter().filter_map(|target| target.written.as_ref());
        Unit {
            definition,
            file: function.file,
            title: function.title(),
            line: function.line(),
            start: function.start,
            body: function.body_range(),
            entry: block_start(&function.body),
            attribute: written.find(|(id, _)| *id == definition).map(|(_, attribute)| attribute.clone()),
            mutations,
            first_point,
            skipped: path.is_absolute().then_some("its file lies outside the workspace"),
            is_excluded,
        }
    }

    /// The units that are not skipped, each with its index.
    pub fn live_units(&self) -> impl Iterator<Item = (usize, &Unit)> {
        self.units.iter().enumerate().filter(|(_, unit)| unit.skipped.is_none())
    }

    /// The path of a unit's file, as results give it.
    pub fn file_of(&self, unit: &Unit) -> String {
        self.paths[unit.file].display().to_string()
    }

    /// What of this unit has no mutants.
    pub fn not_mutated(&self, unit: &Unit) -> Vec<NotMutated> {
        let entry =
            |line, what, why: &str| NotMutated { file: self.file_of(unit), line, what, why: why.to_owned() };
        match unit.skipped.or(unit.is_excluded.then_some("it is excluded")) {
            Some(why) => vec![entry(unit.line, format!("`{}`", unit.title), why)],
            None => {
                unit.mutations.omissions.iter().map(|it| entry(it.line, it.what.clone(), it.why)).collect()
            }
        }
    }
}

/// The name and root of the library that a binary, example or integration test is linked with.
fn library_of(workspace: &Workspace, program: &Program) -> Option<(String, PathBuf)> {
    let package = workspace.metadata.packages.iter().find(|package| package.name == program.package)?;
    let library =
        package.targets.iter().find(|target| target.is_lib() || target.is_rlib() || target.is_dylib())?;
    (library.src_path != program.target.src_path)
        .then(|| (library.name.replace('-', "_"), library.src_path.clone().into()))
}
