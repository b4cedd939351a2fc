//! The input patterns that the user gives with `--dmo` and `--vars`.

use anyhow::{Context, Result, bail, ensure};
use mr_analysis::discovery::Pattern;
use syn::Expr;

use crate::dmo::{self, Mutation, written};
use crate::workspace::Function;

const CONSTANTS: [&str; 9] =
    ["PI", "TAU", "E", "SQRT_2", "LN_2", "LN_10", "FRAC_PI_2", "FRAC_PI_3", "FRAC_PI_4"];

#[derive(Clone, Debug, Default)]
pub struct Given {
    dmos: Vec<String>,
    vars: Option<String>,
    /// Each `y = like(x)`, as `y` and `x`.
    further_sources: Vec<(String, String)>,
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
}

impl Given {
    pub fn new(dmos: &[String], vars: &[String]) -> Result<Self> {
        let dmos: Vec<String> = dmos.iter().map(|text| one_line(text)).collect();
        for text in &dmos {
            let example = || format!("cannot read --dmo {text:?}; write it as in \"Inc(a)\" or \"x = 3*x\"");
            let mutations = dmo::parse(text).with_context(example)?;
            ensure!(!mutations.is_empty(), example());
        }
        let vars = (!vars.is_empty()).then(|| one_line(&vars.join(", ")));
        let mut further_sources = Vec::new();
        if let Some(text) = &vars {
            // The text goes into an attribute as it is, so it must not be able to end that.
            if text.parse::<proc_macro2::TokenStream>().is_err() || text.contains("//") || !text.contains('=')
            {
                bail!("cannot read --vars {text:?}; write it as in \"y = like(x)\" or \"k: u32 = 1..10\"");
            }
            for entry in text.split(',').filter_map(|entry| syn::parse_str::<syn::ExprAssign>(entry).ok()) {
                if let Some((name, arguments)) = dmo::call(&entry.right)
                    && let ("like", [model]) = (&*name, &arguments[..])
                {
                    further_sources.push((written(&entry.left), written(model)));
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

/// If the compiler's `error` is that `PI` or the like is not in scope, gives it its path in the pattern.
pub fn spell_out_constant(pattern: &mut Pattern, error: &str) -> bool {
    let missing = error.strip_prefix("cannot find value `").and_then(|rest| rest.split('`').next());
    let Some(name) = missing.filter(|name| CONSTANTS.contains(name)) else { return false };
    let is_word = |character: char| character.is_alphanumeric() || "_:".contains(character);
    let before = pattern.clone();
    for text in [&mut pattern.dmo].into_iter().chain(&mut pattern.calls).chain(&mut pattern.vars) {
        let places: Vec<usize> = text.rmatch_indices(name).map(|(at, _)| at).collect();
        for at in places {
            if !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word) {
                text.insert_str(at, "core::f64::consts::");
            }
        }
    }
    *pattern != before
}

/// The `dmo` as a call: `f(3*x, y)`. `None` if it changes a field, or one parameter twice.
fn call(function: &Function, dmo: &str) -> Option<String> {
    let mut arguments: Vec<Option<String>> = vec![None; function.parameters.len()];
    let mut set = |target: &Expr, value: String| {
        let index = function.parameters.iter().position(|it| it.name == written(target))?;
        arguments[index].replace(value).is_none().then_some(())
    };
    for mutation in dmo::parse(dmo).ok()? {
        match mutation {
            Mutation::Assign { target, value } => set(&target, written(&value))?,
            Mutation::Swap(pair) => set(&pair[0], written(&pair[1])).and(set(&pair[1], written(&pair[0])))?,
            Mutation::Apply { operator, target, operand } => {
                let operand = operand.map_or(String::new(), |it| format!(", {}", written(&it)));
                set(&target, format!("{operator}({}{operand})", written(&target)))?;
            }
        }
    }
    let arguments =
        arguments.into_iter().zip(&function.parameters).map(|(new, old)| new.unwrap_or(old.name.clone()));
    Some(format!("{}({})", function.tests[0].output, arguments.collect::<Vec<_>>().join(", ")))
}
