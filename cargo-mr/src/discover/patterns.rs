//! The input patterns that the user gives with `--dmo` and `--vars`.

use anyhow::{Context, Result};
use mr_analysis::discovery::Pattern;
use mr_syntax::attribute::{Origin, Var};
use mr_syntax::dmo::Dmo;
use mr_syntax::print::one_line;
use mr_syntax::tokens::list;
use proc_macro2::TokenStream;

use crate::workspace::Function;

/// The standard constants that a pattern may name without their path.
const CONSTANTS: [&str; 9] =
    ["PI", "TAU", "E", "SQRT_2", "LN_2", "LN_10", "FRAC_PI_2", "FRAC_PI_3", "FRAC_PI_4"];

/// The values of `--dmo` and `--vars`, checked.
#[derive(Clone, Debug, Default)]
pub struct Given {
    dmos: Vec<String>,
    vars: Option<String>,
    /// Each `y = like(x)`, as `y` and `x`.
    further_sources: Vec<(String, String)>,
}

impl Given {
    pub fn new(dmos: &[String], vars: &[String]) -> Result<Self> {
        let dmos: Vec<String> = dmos.iter().map(|text| one_line(text)).collect();
        for text in &dmos {
            let example = || format!("cannot read --dmo {text:?}; write it as in \"Inc(a)\" or \"x = 3*x\"");
            text.parse::<Dmo>().with_context(example)?;
        }
        let vars = (!vars.is_empty()).then(|| one_line(&vars.join(", ")));
        let mut further_sources = Vec::new();
        if let Some(text) = &vars {
            // The text goes into an attribute as it is, so it must not be able to end that.
            let tokens =
                text.parse::<TokenStream>().ok().filter(|_| !text.contains("//") && text.contains('='));
            let tokens = tokens.with_context(|| {
                format!("cannot read --vars {text:?}; write it as in \"y = like(x)\" or \"k: u32 = 1..10\"")
            })?;
            // The compiler reports any other error, when it builds the pattern.
            for var in list(tokens, Var::parse).unwrap_or_default() {
                if let Origin::Like(model) = var.origin {
                    further_sources.push((var.name.to_string(), model.text));
                }
            }
        }
        Ok(Self { dmos, vars, further_sources })
    }

    pub fn is_empty(&self) -> bool {
        self.dmos.is_empty()
    }

    /// Each `dmo` alone, and then the last with all of the others as further calls.
    pub fn patterns(&self, function: &Function) -> Vec<Pattern> {
        let call = |dmo: &str| call(function, dmo);
        let mut sources: Vec<String> =
            self.further_sources.iter().filter_map(|(y, x)| call(&format!("{x} = {y}"))).collect();
        // `c = like(a), d = like(b)` most likely stands for one further source, `f(c, d)`.
        let together: Vec<String> = self.further_sources.iter().map(|(y, x)| format!("{x} = {y}")).collect();
        sources.extend(call(&together.join(", ")).filter(|_| together.len() > 1));

        let pattern = |dmo: &String, others: &[String]| {
            let mut calls = sources.clone();
            calls.extend(others.iter().filter_map(|other| call(other)).filter(|it| !sources.contains(it)));
            calls.retain(|it| Some(it) != call(dmo).as_ref());
            Pattern { dmo: dmo.clone(), vars: self.vars.clone(), calls }
        };
        let alone = self.dmos.iter().map(|dmo| pattern(dmo, &[]));
        let joint = self.dmos.split_last().filter(|(_, others)| !others.is_empty());
        alone.chain(joint.map(|(last, others)| pattern(last, others))).collect()
    }
}

/// The arguments of an attribute that makes the pattern's calls, in order, and always holds.
pub fn probe(pattern: &Pattern, function: &Function) -> String {
    let calls: String = pattern.calls.iter().map(|call| format!(", &{call}")).collect();
    let rel = format!("Some((&{}2{calls})).is_some()", function.tests[0].output);
    let vars = pattern.vars.as_ref().map_or(String::new(), |vars| format!(", vars({vars})"));
    format!("dmo = {:?}, rel = {rel:?}{vars}", pattern.dmo)
}

/// The pattern as it was given, and then with `PI` or the like written with its path, for where that is not in scope.
/// The first of them that compiles is the one meant.
pub fn spellings(pattern: Pattern) -> Vec<Pattern> {
    spellings_of(pattern, |it| [&mut it.dmo].into_iter().chain(&mut it.calls).chain(&mut it.vars).collect())
}

/// Gives the expressions that the user wrote into a `T`.
type Texts<T> = fn(&mut T) -> Vec<&mut String>;

/// Like [`spellings`], for anything that holds expressions.
pub fn spellings_of<T: Clone + PartialEq>(given: T, texts: Texts<T>) -> Vec<T> {
    let mut spellings = vec![given];
    for name in CONSTANTS {
        let with_path: Vec<T> = spellings.iter().filter_map(|it| with_path(it, texts, name)).collect();
        spellings.extend(with_path);
    }
    spellings
}

/// `None` if none of the texts names the constant.
fn with_path<T: Clone + PartialEq>(given: &T, texts: Texts<T>, name: &str) -> Option<T> {
    let is_word = |character: char| character.is_alphanumeric() || "_:".contains(character);
    let mut changed = given.clone();
    for text in texts(&mut changed) {
        let places: Vec<usize> = text.rmatch_indices(name).map(|(at, _)| at).collect();
        for at in places {
            if !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word) {
                text.insert_str(at, "core::f64::consts::");
            }
        }
    }
    (changed != *given).then_some(changed)
}

/// The `dmo` as a call: `f(3*x, y)`. `None` if it calls a method, or changes a field or one parameter twice.
fn call(function: &Function, dmo: &str) -> Option<String> {
    let mut arguments: Vec<Option<String>> = vec![None; function.parameters.len()];
    for mutation in dmo.parse::<Dmo>().ok().filter(|dmo| dmo.calls.is_empty())?.mutations {
        let index = function.parameters.iter().position(|it| it.name == mutation.target.text)?;
        if arguments[index].replace(mutation.new_value_text()).is_some() {
            return None;
        }
    }
    let is_fixture = |name: &str| function.tests[0].fixtures.iter().any(|(fixture, _)| fixture == name);
    let arguments = arguments.into_iter().zip(&function.parameters).filter(|(_, old)| !is_fixture(&old.name));
    let arguments = arguments.map(|(new, old)| new.unwrap_or(old.name.clone()));
    Some(format!("{}({})", function.tests[0].output, arguments.collect::<Vec<_>>().join(", ")))
}

#[test]
fn a_constant_gets_its_path_only_after_the_spellings_that_leave_it_alone() {
    let pattern = Pattern { dmo: "x = E*x + PI + PIN".into(), vars: None, calls: Vec::new() };
    let dmos: Vec<String> =
        spellings(pattern).iter().map(|it| it.dmo.replace("core::f64::consts", "")).collect();
    assert_eq!(
        dmos,
        ["x = E*x + PI + PIN", "x = E*x + ::PI + PIN", "x = ::E*x + PI + PIN", "x = ::E*x + ::PI + PIN"]
    );
}
