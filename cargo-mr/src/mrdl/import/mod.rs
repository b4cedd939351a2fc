//! From an MRDL relation to the arguments of an attribute.

mod follow_up;
mod names;
mod ranges;
mod spelling;
#[cfg(test)]
mod tests;

use anyhow::{Result, anyhow, bail, ensure};
use mr_syntax::attribute::{Assignment, Written};
use mr_syntax::relation::Comparison;

use super::export::lower::{Changes, Lowering};
use super::export::parameter_names;
use super::expression::{self, Expression, Var};
use super::model::{Alternatives, Clause, take};
use super::{Relation, Surroundings};
use mr_runtime::wire::FunctionInfo;

use ranges::take_ranges;
use spelling::Spelling;

/// A relation of a file, in the attribute language.
pub struct Attribute {
    pub name: String,
    /// All arguments but the name.
    pub arguments: String,
}

/// The relation as an attribute of `function`, or why there is none. Without the function, names go unchecked.
pub fn attribute(
    relation: &Relation,
    function: Option<&FunctionInfo>,
    surroundings: &Surroundings,
) -> Result<Attribute> {
    let rule = relation.rule.as_ref().map_err(|why| anyhow!("{why}"))?;
    let parameters = function.map_or_else(|| Ok(names::guess_parameters(rule)), parameter_names)?;
    let shared = surroundings.shared();
    let shared_output = shared.iter().find_map(|it| it.output.as_ref()).map(ToString::to_string);
    let is_free = |name: &&str| !parameters.iter().any(|it| it == name || it.strip_suffix('2') == Some(name));
    let output = shared_output
        .as_deref()
        .or(["f", "y", "out", "result"].into_iter().find(is_free))
        .unwrap_or("output");
    let is_ours = relation.name.is_some();
    let rule = if is_ours { rule } else { &names::in_snake_case(rule, &parameters) };
    let rule = names::resolve(rule, &parameters, output)?;
    let spelling = Spelling { output, function };
    ensure!(!rule.input.clauses().any(|it| it.predicate.is_on_lists()), "RC and LC cannot make a follow-up");
    for clause in rule.output.clauses().filter(|it| it.predicate.is_on_lists()) {
        let are_names =
            matches!((&clause.left, &clause.right), (Expression::Variable(_), Expression::Variable(_)));
        ensure!(are_names, "`{clause}` compares lists, so each side must be one name");
    }

    let (mut on_source, choice) = rule.input.factor();
    let mut changes = follow_up::take_definitions(&mut on_source);
    let mut on_every_call = take_pairs(&mut on_source);
    let conditions = on_source.iter().chain(choice.iter().flat_map(Alternatives::clauses));
    let vars = draw_the_undefined(conditions, &mut changes, &spelling)?;
    changes.retain(|(path, value)| *value != expression::source(path));
    ensure!(!changes.is_empty(), "its input relation changes no input");
    let in_source_terms = |clause: &Clause| {
        clause.substitute(&|var| match var {
            Var { follow_up: true, path } if var.root() != output => new_value(path, &changes),
            _ => Expression::Variable(var.clone()),
        })
    };

    let context = Context { function, lowering: Lowering::new(&parameters, output, surroundings) };
    // Another tool's bounds must not widen the domain that the function's author chose.
    let may_replace_domain = is_ours;
    let domain = context.ranges(
        &mut on_every_call,
        shared.iter().flat_map(|it| &it.domain),
        may_replace_domain,
        &spelling,
    );
    let source = context.ranges(&mut on_source, shared.iter().flat_map(|it| &it.source), true, &spelling);
    context.drop_shared(&mut on_every_call, shared.iter().flat_map(|it| &it.valid));
    context.drop_shared(&mut on_source, shared.iter().flat_map(|it| &it.when));
    let mut when = spelling.condition(&Alternatives::all(on_source).map(in_source_terms));
    if let Some(choice) = choice {
        let choice = spelling.condition(&choice.map(in_source_terms));
        when = if when.is_empty() { choice } else { format!("{when} && ({choice})") };
    }

    let dmo = follow_up::dmo(&changes, &spelling).join(", ");
    // A `tol` that nothing could use is an error in an attribute.
    let tolerance = rule.tolerance.filter(|_| rule.output.clauses().any(Clause::allows_tolerance));
    let rel = spelling.rel(&rule.output.map(in_source_terms));
    let list = |key: &str, items: &str| (!items.is_empty()).then(|| format!("{key}({items})"));
    let quoted = |key: &str, text: &str| (!text.is_empty()).then(|| format!("{key} = \"{text}\""));
    let arguments = [
        (output != "f" && shared_output.is_none()).then(|| format!("output = {output}")),
        list("domain", &domain),
        quoted("valid", &spelling.condition(&Alternatives::all(on_every_call))),
        list("source", &source),
        list("vars", &vars.join(", ")),
        quoted("when", &when),
        quoted("dmo", &dmo),
        quoted("rel", &rel),
        tolerance.map(|tolerance| format!("tol({tolerance})")),
    ];
    let name = relation.name.clone().unwrap_or_else(|| derived_name(&dmo, &rel));
    Ok(Attribute { name, arguments: arguments.into_iter().flatten().collect::<Vec<_>>().join(", ") })
}

/// Takes out the constraints that are stated of both calls, and gives each once.
fn take_pairs(clauses: &mut Vec<Clause>) -> Vec<Clause> {
    let mut pairs = Vec::new();
    for clause in clauses.clone() {
        let vars = clause.vars();
        let is_on_source = !vars.is_empty() && vars.iter().all(|var| !var.follow_up);
        if is_on_source && take(clauses, &clause.on_follow_up()) {
            take(clauses, &clause);
            pairs.push(clause);
        }
    }
    pairs
}

/// A follow-up input that is only constrained, as in `a_ > a`, is drawn. Gives the entries of `vars`.
fn draw_the_undefined<'a>(
    conditions: impl Iterator<Item = &'a Clause>,
    changes: &mut Changes,
    spelling: &Spelling,
) -> Result<Vec<String>> {
    let (defined, mut vars) = (changes.len(), Vec::new());
    for condition in conditions {
        for var in condition.vars().into_iter().filter(|var| var.follow_up) {
            let known = changes.iter().position(|(path, _)| *path == var.path);
            if known.is_some_and(|index| index < defined) {
                continue;
            }
            if condition.is(Comparison::Eq) || var.path.contains('.') {
                bail!("`{condition}` does not give one value of `{var}` for every source");
            }
            if known.is_none() {
                let name = format!("new_{}", var.path);
                vars.push(format!("{name} = like({})", spelling.exact(&expression::source(&var.path))));
                changes.push((var.path.clone(), expression::source(&name)));
            }
        }
    }
    Ok(vars)
}

fn new_value(path: &str, changes: &Changes) -> Expression {
    changes
        .iter()
        .find(|(other, _)| other == path)
        .map_or_else(|| expression::source(path), |(_, value)| value.clone())
}

/// `inc_a_eq`, for `Inc(a)` and `eq(f + b)`.
fn derived_name(dmo: &str, rel: &str) -> String {
    let targets = dmo
        .split('=')
        .next()
        .unwrap_or_default()
        .replace("r#", "")
        .replace("std::f64::consts::", "")
        .replace("f64::", "");
    let words = targets.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).take(6);
    let shorthand = rel.split('(').next().filter(|start| Comparison::of_shorthand(start).is_some());
    let name = dmo.contains('=').then_some("new").into_iter().chain(words).chain(shorthand);
    name.collect::<Vec<_>>().join("_").to_lowercase()
}

/// What the function says already, which an attribute need not repeat.
struct Context<'a> {
    function: Option<&'a FunctionInfo>,
    lowering: Lowering<'a>,
}

impl Context<'_> {
    /// Takes ranges out of `clauses`, and gives the entries of a `domain` or `source` that are not `shared`.
    fn ranges<'s>(
        &self,
        clauses: &mut Vec<Clause>,
        shared: impl Iterator<Item = &'s Assignment>,
        may_replace: bool,
        spelling: &Spelling,
    ) -> String {
        let entry = |entry: &Assignment| {
            let path = self.lowering.target(&entry.target.expr).ok()?;
            let bounds = self.lowering.membership(&path, &entry.value).ok();
            Some((path, bounds))
        };
        let shared: Vec<_> = shared.filter_map(entry).collect();
        let mut ranges = take_ranges(clauses, |path| {
            let parameter = self.function.and_then(|it| it.parameters.iter().find(|it| it.name == path));
            let is_free = may_replace || shared.iter().all(|(other, _)| other != path);
            is_free.then(|| parameter.map_or("", |it| &it.ty))
        });
        ranges.retain(|range| {
            !shared.contains(&(range.path.clone(), Some(Alternatives::all(range.bounds.clone()))))
        });
        ranges.iter().map(|range| range.text(spelling)).collect::<Vec<_>>().join(", ")
    }

    /// Drops the clauses that a shared `valid` or `when` makes already.
    fn drop_shared<'s>(&self, clauses: &mut Vec<Clause>, shared: impl Iterator<Item = &'s Written>) {
        for condition in shared {
            let (implied, _) =
                self.lowering.condition(&condition.expr).map(Alternatives::factor).unwrap_or_default();
            clauses.retain(|clause| !implied.contains(clause));
        }
    }
}
