//! The annotated functions of built programs, each with its tests.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use mr_runtime::wire::{Description, FunctionInfo, Parameter, Purpose};

use super::Program;
use crate::jobs;

/// An annotated function. It derefs to its [`FunctionInfo`].
#[derive(Clone, Debug)]
pub struct Function {
    pub info: FunctionInfo,
    /// Its file, relative to the workspace's root (absolute if outside). The same in a scratch copy.
    pub path: PathBuf,
    pub program: Arc<Program>,
    /// In the order of their attributes. Empty only for a function that could not be given one.
    pub tests: Vec<Test>,
}

/// One of our tests. It derefs to its [`Description`].
#[derive(Clone, Debug)]
pub struct Test {
    pub description: Description,
    pub program: Arc<Program>,
}

impl Deref for Function {
    type Target = FunctionInfo;
    fn deref(&self) -> &FunctionInfo {
        &self.info
    }
}

impl Deref for Test {
    type Target = Description;
    fn deref(&self) -> &Description {
        &self.description
    }
}

impl Test {
    /// With no `cases`, `cargo test` checks between these many groups, as time allows.
    pub const FEWEST_CASES: u64 = 256;
    pub const MOST_CASES: u64 = 10_000;
}

impl Function {
    /// The tests that check something: its relations and known outputs.
    pub fn checks(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.purpose != Purpose::Discover)
    }

    pub fn known_outputs(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.purpose == Purpose::Special)
    }

    pub fn relations(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.purpose == Purpose::Relation)
    }

    /// The test that only makes the source call. A function has one if it has no relation, or `__discover`.
    pub fn discover_test(&self) -> Option<&Test> {
        self.tests.iter().find(|test| test.purpose == Purpose::Discover)
    }

    /// `shapes::geometry::area`
    pub fn full_name(&self) -> String {
        format!("{}::{}", self.module, self.name)
    }

    /// `price`, for `Panel::price`.
    pub fn short_name(&self) -> &str {
        self.name.rsplit("::").next().unwrap_or(&self.name)
    }

    /// `area(a: f64, b: f64) -> f64`
    pub fn signature(&self) -> String {
        let written = |Parameter { name, ty }: &Parameter| match ty.strip_suffix("Self") {
            Some(reference) if name == "self" => format!("{reference}self"),
            _ => format!("{name}: {ty}"),
        };
        let parameters: Vec<String> = self.parameters.iter().map(written).collect();
        let arrow =
            if matches!(&*self.output, "" | "()") { String::new() } else { format!(" -> {}", self.output) };
        format!("{}({}){arrow}", self.name, parameters.join(", "))
    }

    /// `src/lib.rs:4`
    pub fn location(&self) -> String {
        format!("{}:{}", self.path.display(), self.line)
    }

    /// Whether `other` is this function, perhaps from another build in which lines have moved.
    pub fn is_same(&self, other: &Function) -> bool {
        (&self.name, &self.module, &self.path) == (&other.name, &other.module, &other.path)
            && self.program.package == other.program.package
            && self.program.target_argument() == other.program.target_argument()
    }
}

pub(super) fn functions(programs: &[Arc<Program>]) -> Result<Vec<Function>> {
    let mut functions = Vec::new();
    for found in jobs::map(programs, functions_of) {
        functions.extend(found?);
    }
    functions
        .sort_by_cached_key(|it| (it.path.clone(), it.line, it.full_name(), it.program.target_argument()));
    Ok(functions)
}

fn functions_of(program: &Arc<Program>) -> Result<Vec<Function>> {
    let context = || format!("cannot list the tests of `{}`", program.target.name);
    let names = program.marked_tests().with_context(context)?;
    let described = crate::driver::describe(program, &names);
    let mut descriptions = described
        .map_err(|failure| anyhow!("{failure}{}", program.confinement_advice()))
        .with_context(context)?;
    descriptions.sort_by(|a, b| (a.line, &a.test).cmp(&(b.line, &b.test)));

    let mut functions: Vec<Function> = Vec::new();
    for description in descriptions {
        let info = description.function.clone();
        let test = Test { description, program: Arc::clone(program) };
        match functions.iter_mut().rfind(|function| function.info == info) {
            Some(function) => function.tests.push(test),
            None => {
                let path = program.site.relative(&info.file);
                functions.push(Function { info, path, program: Arc::clone(program), tests: vec![test] });
            }
        }
    }
    Ok(functions)
}
