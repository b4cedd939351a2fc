//! Telling which of a file's names are inputs and which are outputs.

use anyhow::{Result, bail, ensure};

use crate::mrdl::expression::{self, Expression, Var};
use crate::mrdl::model::{Clause, Rule};

/// Gives the rule with every output called `output`, or a field of it if the file names several.
pub fn resolve(rule: &Rule, parameters: &[String], output: &str) -> Result<Rule> {
    let is_parameter = |name: &str| parameters.iter().any(|other| other == name);
    // A parameter's own name may end in an underscore.
    let own_name = |var: &Var| match var.to_string() {
        spelt if is_parameter(&spelt) => expression::source(&spelt),
        _ if *var == (Var { path: "pi".to_owned(), follow_up: false }) => {
            Expression::Float(std::f64::consts::PI)
        }
        _ => Expression::Variable(var.clone()),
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

/// The inputs of a function that is not at hand: all that the rule names, but for its outputs.
pub fn guess_parameters(rule: &Rule) -> Vec<String> {
    let stated: Vec<&Var> = rule.output.clauses().flat_map(Clause::vars).collect();
    let has_follow_up = |var: &Var| stated.iter().any(|other| other.follow_up && other.root() == var.root());
    let inputs = rule.input.clauses().flat_map(Clause::vars);
    let mut names: Vec<String> = inputs
        .chain(stated.iter().copied().filter(|var| !has_follow_up(var)))
        .map(|var| var.root().to_owned())
        .collect();
    names.sort();
    names.dedup();
    names.retain(|name| name != "pi");
    names
}
