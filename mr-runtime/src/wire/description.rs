//! What a test says of itself before any query.

use super::Purpose;
use super::codec::codec;
use crate::exec::{Function, Test};

/// One of our tests, with the merged settings that apply to it.
#[derive(Clone, Debug)]
pub struct Description {
    /// The name that the test harness knows.
    pub test: String,
    /// Tells it from every other test of a workspace, and gives its seed under `CI`.
    pub identity: u64,
    pub function: FunctionInfo,
    pub name: String,
    pub purpose: Purpose,
    /// That of its attribute.
    pub line: usize,
    /// Empty if there is none, as are `rel` and `tol`.
    pub dmo: String,
    pub rel: String,
    pub compose: Vec<String>,
    /// What the relation calls the source output: `f`, unless renamed.
    pub output: String,
    /// Pairs of a target and its domain, as is `source`.
    pub domain: Vec<(String, String)>,
    pub source: Vec<(String, String)>,
    pub valid: Vec<String>,
    pub when: Vec<String>,
    pub vars: Vec<Var>,
    /// The text of each `example` that applies.
    pub examples: Vec<String>,
    /// Pairs of a parameter and what builds it.
    pub fixtures: Vec<(String, String)>,
    /// The parameters and `vars` that come from a `history`.
    pub histories: Vec<String>,
    /// Whether a call may change a built argument in a way that no output shows.
    pub hides_state: bool,
    pub tol: String,
    /// `None` unless it is given as a literal.
    pub cases: Option<u64>,
    pub sources: usize,
    pub follow_ups: usize,
    pub deterministic: bool,
}

/// An annotated function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionInfo {
    /// `area`, `Panel::price` or `<Panel as Outline>::outline`.
    pub name: String,
    /// The module's path, starting with the crate's name.
    pub module: String,
    /// As `file!()` gives it: relative to the workspace's root, if it lies inside.
    pub file: String,
    /// That of its name, or of the macro call if `macro_rules!` wrote it.
    pub line: usize,
    /// The return type, as written.
    pub output: String,
    pub parameters: Vec<Parameter>,
}

/// A parameter, as written. Its name may be a pattern.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    pub ty: String,
}

/// An entry of `vars`. `ty` is empty if the attribute gives none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    pub name: String,
    pub ty: String,
    pub domain: String,
}

codec! { to_client:
    struct Description {
        identity,
        test, function, name, purpose, line, dmo, rel, compose, output, domain, source, valid, when, vars, fixtures,
        examples, histories, hides_state, tol, cases, sources, follow_ups, deterministic
    }
    struct FunctionInfo { name, module, file, line, output, parameters }
    struct Parameter { name, ty }
    struct Var { name, ty, domain }
    enum Purpose { Relation, Special, Discover }
}

impl Description {
    pub(super) fn of(test: &Test) -> Description {
        let texts = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
        let pairs = |pairs: &[(&str, &str)]| pairs.iter().map(|&(a, b)| (a.into(), b.into())).collect();
        let var = |&(name, ty, domain): &(&str, &str, &str)| Var {
            name: name.into(),
            ty: ty.into(),
            domain: domain.into(),
        };
        let attribute = &test.attribute;
        Description {
            test: test.path(),
            identity: test.identity(),
            function: FunctionInfo::of(test.function),
            name: test.name.into(),
            purpose: test.purpose,
            line: test.line as usize,
            dmo: attribute.dmo.into(),
            rel: attribute.rel.into(),
            compose: texts(attribute.compose),
            output: attribute.output.into(),
            domain: pairs(attribute.domain),
            source: pairs(attribute.source),
            valid: texts(attribute.valid),
            when: texts(attribute.when),
            vars: attribute.vars.iter().map(var).collect(),
            examples: texts(test.examples),
            fixtures: pairs(attribute.fixtures),
            histories: texts(attribute.histories),
            hides_state: attribute.hides_state,
            tol: attribute.tol.into(),
            cases: attribute.cases,
            sources: attribute.sources,
            follow_ups: attribute.follow_ups,
            deterministic: attribute.deterministic,
        }
    }
}

impl FunctionInfo {
    fn of(function: &Function) -> FunctionInfo {
        let parameter = |&(name, ty): &(&str, &str)| Parameter { name: name.into(), ty: ty.into() };
        FunctionInfo {
            name: function.name.into(),
            module: function.module.into(),
            file: function.file.into(),
            line: function.line as usize,
            output: function.output.into(),
            parameters: function.parameters.iter().map(parameter).collect(),
        }
    }
}

#[cfg(feature = "client")]
impl Description {
    /// How many source and follow-up calls a group has: `1-0`, `1-1`, `1-N`, `M-1` or `M-N`.
    pub fn class(&self) -> &'static str {
        match (self.sources > 1, self.follow_ups > 1) {
            (false, false) if self.follow_ups == 0 => "1-0",
            (false, false) => "1-1",
            (false, true) => "1-N",
            (true, false) => "M-1",
            (true, true) => "M-N",
        }
    }

    /// The relation on one line: `Inc(a) => eq(f + b)`.
    pub fn statement(&self) -> String {
        let whole = if !self.compose.is_empty() {
            format!("compose({})", self.compose.join(", "))
        } else if self.dmo.is_empty() {
            self.rel.clone()
        } else {
            format!("{} => {}", self.dmo, self.rel)
        };
        whole.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}
