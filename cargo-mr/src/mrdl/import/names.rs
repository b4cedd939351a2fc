//! Telling which of a file's names are inputs and which are outputs.

use anyhow::{Result, bail, ensure};
use mr_syntax::names::snake_case;

use crate::mrdl::expression::{self, Expression, Var};
use crate::mrdl::functions;
use crate::mrdl::model::{Alternatives, Clause, Rule};

/// Gives the rule with every output called `output`, or a field of it if the file names several.
pub fn resolve(rule: &Rule, parameters: &[String], output: &str) -> Result<Rule> {
    let is_parameter = |name: &str| parameters.iter().any(|other| other == name);
    // A parameter's own name may end in an underscore.
    let own_name = |var: &Var| match var.to_string() {
        spelt if is_parameter(&spelt) => expression::source(&spelt),
        _ => constant(&var.path, rule).map_or_else(|| Expression::Variable(var.clone()), Expression::Float),
    };
    let input = rule.input.map(|it| it.substitute(&own_name));
    let stated = rule.output.map(|it| it.substitute(&own_name));

    let mut outputs: Vec<&str> = Vec::new();
    for var in stated.clauses().flat_map(Clause::vars) {
        if var.follow_up && !is_parameter(var.root()) && !outputs.contains(&var.root()) {
            outputs.push(var.root());
        }
    }
    ensure!(!outputs.is_empty(), "its output relation names no follow-up output, such as `result_`");
    let of_output = stated.clauses().flat_map(Clause::vars).filter(|var| !outputs.contains(&var.root()));
    let inputs: Vec<&Var> = input.clauses().flat_map(Clause::vars).chain(of_output).collect();
    if let Some(unknown) = inputs.iter().find(|var| !is_parameter(var.root())) {
        bail!("`{}` is no input of the function, which takes `{}`", unknown.root(), parameters.join("`, `"));
    }

    let rename = |var: &Var| {
        let path = match outputs[..] {
            _ if is_parameter(var.root()) => var.path.clone(),
            [only] => format!("{output}{}", &var.path[only.len()..]),
            _ => format!("{output}.{}", var.path),
        };
        Expression::Variable(Var { path, ..*var })
    };
    Ok(Rule { output: stated.map(|it| it.substitute(&rename)), input, tolerance: rule.tolerance.clone() })
}

/// Gives another tool's rule with Rust's names: `actualHours` is `actual_hours`, as `cargo mr wsdl` calls it. A name
/// that the function has stays as it is.
pub fn in_snake_case(rule: &Rule, parameters: &[String]) -> Rule {
    let is_parameter = |name: &str| parameters.iter().any(|other| other == name);
    let part =
        |part: &str| if part.contains(char::is_uppercase) { snake_case(part) } else { part.to_owned() };
    let rename = |var: &Var| {
        let mut parts: Vec<String> = var.path.split('.').map(part).collect();
        let is_output = !is_parameter(&parts[0]) && has_follow_up(var.root(), &rule.output);
        if is_parameter(var.root()) || !(is_parameter(&parts[0]) || is_output) {
            parts[0] = var.root().to_owned();
        }
        Expression::Variable(Var { path: parts.join("."), ..*var })
    };
    let [input, output] = [&rule.input, &rule.output].map(|side| side.map(|it| it.substitute(&rename)));
    Rule { input, output, tolerance: rule.tolerance.clone() }
}

fn has_follow_up(name: &str, side: &Alternatives) -> bool {
    side.clauses().flat_map(Clause::vars).any(|var| var.follow_up && var.root() == name)
}

/// The inputs of a function that is not at hand: all that the rule names, but for its outputs.
pub fn guess_parameters(rule: &Rule) -> Vec<String> {
    let stated = rule.output.clauses().flat_map(Clause::vars);
    let inputs = rule.input.clauses().flat_map(Clause::vars);
    let mut names: Vec<String> = inputs
        .chain(stated.filter(|var| !has_follow_up(var.root(), &rule.output)))
        .map(|var| var.root().to_owned())
        .collect();
    names.sort();
    names.dedup();
    names.retain(|name| constant(name, rule).is_none());
    names
}

/// The value of `pi` or `e`. A name that has a follow-up, such as `e_`, is an input or an output instead.
fn constant(name: &str, rule: &Rule) -> Option<f64> {
    functions::constant(name)
        .filter(|_| !has_follow_up(name, &rule.input) && !has_follow_up(name, &rule.output))
}
