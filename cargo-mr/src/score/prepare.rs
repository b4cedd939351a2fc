//! Decides what to instrument in one test program.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::Result;
use quote::ToTokens;
use syn::spanned::Spanned;

use super::instrument::Unit;
use super::model::NotMutated;
use super::mutate::{self, block_start, one_line};
use super::switch;
use crate::files::relative_to;
use crate::source::SourceFile;
use crate::source::index::{Definition, Index};
use crate::source::numbers::numbers;
use crate::source::reach::{self, Certainty};
use crate::workspace::{Function, Program, Workspace};

/// The source of one test program, and how it is to be instrumented.
pub struct Instrumentation {
    pub index: Index,
    /// For each of the index's files, its path from the workspace's root.
    pub paths: Vec<PathBuf>,
    /// In source order.
    pub units: Vec<Unit>,
    /// What goes at the end of each crate's root, by file.
    pub appendices: BTreeMap<usize, String>,
    /// One for each annotated function.
    pub reachable: Vec<Reachable>,
}

/// The code that one annotated function may run.
pub struct Reachable {
    /// The function's own unit. `None` if a macro writes it.
    pub unit: Option<usize>,
    /// The units that it may call, its own included.
    pub units: BTreeMap<usize, Certainty>,
    /// The numbers written in them.
    pub numbers: Vec<f64>,
}

impl Instrumentation {
    /// All of `functions` are in `program`.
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

        let find = |function: &Function| {
            let wanted = (&function.path, function.line, function.short_name().trim_start_matches("r#"));
            index.functions.iter().position(|it| (&paths[it.file], it.line(), &*it.name) == wanted)
        };
        let starts: Vec<Option<usize>> = functions.iter().map(|function| find(function)).collect();
        let reach = |start: &Option<usize>| start.map(|id| reach::reached(&index, id)).unwrap_or_default();
        let reached: Vec<_> = starts.iter().map(reach).collect();
        let mut wanted: Vec<usize> = reached.iter().flat_map(BTreeMap::keys).copied().collect();
        wanted.sort_by_key(|&id| (&paths[index.functions[id].file], index.functions[id].body_range().start));
        wanted.dedup();
        let unit_of: HashMap<usize, usize> =
            wanted.iter().enumerate().map(|(unit, &id)| (id, unit)).collect();

        // Point 0 stands for none.
        let mut points = 1;
        let mut units = Vec::new();
        for written in wanted.iter().map(|&id| &index.functions[id]) {
            let mut unit = new_unit(&index, written, points);
            if paths[unit.file].is_absolute() {
                unit.skipped = Some("its file lies outside the workspace");
            }
            points = unit.site_point(unit.mutations.sites.len());
            units.push(unit);
        }

        let mut reachable = Vec::new();
        for ((function, start), reached) in functions.iter().zip(starts).zip(reached) {
            let unit = start.map(|id| unit_of[&id]);
            if let Some(unit) = unit.map(|unit| &mut units[unit]) {
                let body = one_line(&index.files[unit.file].text[unit.body.clone()]);
                let file = SourceFile::read(workspace.root(), &function.path)?;
                unit.attribute = Some(file.locate(function)?.attribute(&format!("__body({body})")));
            }
            let bodies = reached.keys().map(|&id| index.functions[id].body.to_token_stream()).collect();
            reachable.push(Reachable {
                unit,
                units: reached.iter().map(|(id, &certainty)| (unit_of[id], certainty)).collect(),
                numbers: numbers(&index, bodies),
            });
        }

        let mut appendices = BTreeMap::from([(0, switch::module(points))]);
        if let Some((name, _)) = library.filter(|_| own_root < index.files.len()) {
            appendices.insert(own_root, switch::import(&name));
        }
        Ok(Self { index, paths, units, appendices, reachable })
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
        match unit.skipped {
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

fn new_unit(index: &Index, function: &Definition, first_point: usize) -> Unit {
    Unit {
        file: function.file,
        name: function.name.clone(),
        title: function.title(),
        line: function.line(),
        start: function.start,
        body: function.body_range(),
        entry: block_start(&function.body),
        constness: function.signature.constness.map(|keyword| keyword.span().byte_range()),
        attribute: None,
        mutations: mutate::find(index, function),
        first_point,
        skipped: None,
    }
}
