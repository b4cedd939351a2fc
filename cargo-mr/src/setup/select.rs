//! Finding the functions that a name selects, with an attribute or without.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use mr_runtime::wire::{FunctionInfo, Parameter};
use mr_syntax::print;
use syn::FnArg;

use super::effects;
use super::scope::returned;
use crate::files::relative_to;
use crate::source::attributes;
use crate::source::index::{Definition, Index};
use crate::source::syntax::last_name;
use crate::ui;
use crate::workspace::{self, Function, Program, Workspace, is_named, nearest};

/// The source of one test program.
pub struct Crate {
    pub program: Arc<Program>,
    pub index: Index,
    /// For each of the index's files, its path from the workspace's root.
    pub paths: Vec<PathBuf>,
}

/// A function with no attribute.
pub struct Bare {
    pub of: Rc<Crate>,
    /// An index into the crate's functions.
    pub id: usize,
    /// As its attribute would describe it, but with no tests.
    pub function: Function,
    /// It was selected as one of a module, and not by its own name.
    pub by_module: bool,
}

/// The functions to work on.
#[derive(Default)]
pub struct Selected {
    pub annotated: Vec<Function>,
    pub bare: Vec<Bare>,
}

impl Bare {
    pub fn definition(&self) -> &Definition {
        &self.of.index.functions[self.id]
    }

    /// A name that shows that it uses files, other programs or the network.
    pub fn outside(&self) -> Option<String> {
        effects::outside(&self.of.index, self.id)
    }

    fn is_test_code(&self) -> bool {
        self.definition().is_test_code || self.of.program.target.is_test()
    }
}

/// Builds the tests, and finds what `filter` selects. A function with no attribute is selected only by its whole name
/// or by its module's path, as nobody has said that it is safe to call.
pub fn select(workspace: &Workspace, filter: Option<&str>) -> Result<Selected> {
    let only = |annotated| Selected { annotated, bare: Vec::new() };
    let Some(filter) = filter else {
        return workspace.functions(None).map(only).map_err(|error| match error.to_string() {
            message if message.starts_with("no function") => anyhow!("{message}\n  {BY_NAME}"),
            _ => error,
        });
    };
    let build = workspace.built()?;
    let mut annotated = build.functions()?;
    if annotated.iter().any(|it| is_named(&it.module, &it.name, filter)) {
        return workspace::select(annotated, Some(filter)).map(only);
    }
    let mut bare = all_bare(workspace, &build.programs, &annotated);

    // `textwrap::dedent` is how users know `textwrap::indentation::dedent`.
    let names = |Function { info, .. }: &Function, is_exported: bool| {
        let inside = filter
            .split_once("::")
            .filter(|(first, _)| is_exported && info.module.split("::").next() == Some(first));
        is_named(&info.module, &info.name, inside.map_or(filter, |(_, rest)| rest))
    };
    for is_exported in [false, true] {
        if bare.iter().any(|it| names(&it.function, is_exported)) {
            bare.retain(|it| names(&it.function, is_exported));
            return Ok(Selected { annotated: Vec::new(), bare: without_test_code(bare) });
        }
    }
    if bare.iter().any(|it| is_module(&it.function.module, filter)) {
        bare.retain(|it| is_module(&it.function.module, filter));
        bare.iter_mut().for_each(|it| it.by_module = true);
        annotated.retain(|it| is_module(&it.module, filter));
        return Ok(Selected { annotated, bare: without_test_code(bare) });
    }

    let all = || annotated.iter().chain(bare.iter().map(|it| &it.function));
    let known: Vec<&str> = all().flat_map(|it| [&*it.name, &*it.module]).collect();
    let hint = if known.is_empty() { String::new() } else { format!("; {}", nearest(known, filter)) };
    annotated.retain(|it| !filter.ends_with("::") || is_module(&it.module, filter));
    workspace::select(annotated, Some(filter)).map(only).map_err(|_| {
        anyhow!(
            "no function or module matches `{filter}`{hint}\n  {BY_NAME} One that a macro writes is not found. \
             Look further with --workspace, --all-targets or --features."
        )
    })
}

const BY_NAME: &str = "A function with no attribute is selected by its whole name, or by its module's path.";

/// Whether `filter` is the path of `module`, with or without the crate. A final `::` tells it from a function.
fn is_module(module: &str, filter: &str) -> bool {
    let filter = filter.trim_end_matches("::");
    let inside = module.split_once("::").map(|(_, inside)| inside);
    module == filter
        || inside.map_or(filter == "crate", |inside| inside == filter.trim_start_matches("crate::"))
}

/// A test's helper often has the name of the function that it stands in for.
fn without_test_code(mut bare: Vec<Bare>) -> Vec<Bare> {
    if !bare.iter().all(Bare::is_test_code) {
        bare.retain(|it| !it.is_test_code());
    }
    bare
}

fn all_bare(workspace: &Workspace, programs: &[Arc<Program>], annotated: &[Function]) -> Vec<Bare> {
    let mut programs = programs.to_vec();
    programs.sort_by_key(|it| (it.target_argument() != "--lib", it.package.clone(), it.target_argument()));
    let mut bare: Vec<Bare> = Vec::new();
    for program in programs {
        let mut index = Index::default();
        if let Err(error) =
            index.add_crate(&program.target.name.replace('-', "_"), program.target.src_path.as_std_path())
        {
            ui::warn(format_args!("the functions of `{}` are left out: {error:#}", program.target.name));
            continue;
        }
        let paths = index.files.iter().map(|it| relative_to(workspace.root(), &it.path)).collect();
        let (of, earlier) = (Rc::new(Crate { program, index, paths }), bare.len());
        for (id, definition) in of.index.functions.iter().enumerate() {
            let function = describe(&of, definition);
            // Several targets may include one file.
            let mut known = annotated.iter().chain(bare[..earlier].iter().map(|it| &it.function));
            let is_test = attributes::all(&definition.attributes).any(|it| last_name(it.path()) == "test");
            if !(definition.is_nested || is_test || known.any(|it| is_at(it, &function))) {
                bare.push(Bare { of: Rc::clone(&of), id, function, by_module: false });
            }
        }
    }
    bare
}

/// Whether the two are written in one place.
pub fn is_at(one: &Function, other: &Function) -> bool {
    one.line == other.line && one.name == other.name && one.path == other.path
}

fn describe(of: &Crate, definition: &Definition) -> Function {
    let (ident, path) = (&definition.signature.ident, of.paths[definition.file].clone());
    let name = match definition.block.map(|block| &of.index.blocks[block]) {
        Some(block) => match (print::of_type(&block.self_type), &block.of_trait) {
            (owner, Some(of_trait)) => format!("<{owner} as {}>::{ident}", print::of_type(of_trait)),
            (owner, None) => format!("{owner}::{ident}"),
        },
        None => definition.owner.as_ref().map_or(ident.to_string(), |owner| format!("{owner}::{ident}")),
    };
    let parameter = |input: &FnArg| match input {
        FnArg::Typed(it) => Parameter { name: print::expression(&it.pat), ty: print::of_type(&it.ty) },
        FnArg::Receiver(it) => {
            Parameter { name: "self".to_owned(), ty: print::of_type(it).replace("self", "Self") }
        }
    };
    let info = FunctionInfo {
        name,
        module: definition.module.join("::"),
        file: path.display().to_string(),
        line: definition.line(),
        output: returned(definition).map_or("()".to_owned(), |ty| print::of_type(ty)),
        parameters: definition.signature.inputs.iter().map(parameter).collect(),
    };
    Function { info, path, program: Arc::clone(&of.program), tests: Vec::new() }
}

#[test]
fn a_module_is_named_by_its_whole_path() {
    for filter in ["shop::geo::plane", "geo::plane", "crate::geo::plane", "geo::plane::"] {
        assert!(is_module("shop::geo::plane", filter), "{filter}");
    }
    for filter in ["plane", "geo", "shop", "crate", "geo::pla", ""] {
        assert!(!is_module("shop::geo::plane", filter), "{filter}");
    }
    assert!(is_module("shop", "crate") && is_module("shop", "shop"));
}
