//! Claims that the follow-up's output is the source's, scaled, shifted or turned round.

use mr_runtime::value::{Path, Step, Value};
use mr_syntax::formula::number_text;

use super::claim::{Claim, Group, Standing};
use super::search::Search;
use super::values::{change_numbers, is_numbers, reversed};
use crate::discovery::Law;

/// A claim names each field of a struct, so it gets too long to read beyond this many.
const MOST_FIELDS: usize = 4;

/// What becomes of one number of the output.
#[derive(Clone, PartialEq)]
pub(super) enum Linear {
    Times(f64),
    Plus(f64),
    /// The name of an entry of `vars`, and its index.
    PlusVar(String, usize),
}

impl Linear {
    fn text(&self, old: &str) -> String {
        match self {
            Linear::Times(1.0) => old.to_owned(),
            Linear::Times(-1.0) => format!("-{old}"),
            Linear::Times(factor) => format!("{}*{old}", number_text(*factor)),
            Linear::Plus(step) if *step < 0.0 => format!("{old} - {}", number_text(-step)),
            Linear::Plus(step) => format!("{old} + {}", number_text(*step)),
            Linear::PlusVar(name, _) => format!("{old} + {name}"),
        }
    }

    fn apply(&self, old: &Value, group: &Group) -> Value {
        let mut new = old.clone();
        change_numbers(&mut new, &mut |number| match self {
            Linear::Times(factor) => factor * number,
            Linear::Plus(step) => number + step,
            Linear::PlusVar(_, at) => number + group.vars[*at].as_f64().unwrap_or(f64::NAN),
        });
        new
    }
}

fn field<'a>(value: &'a Value, path: &Path) -> Option<&'a Value> {
    path.0.iter().try_fold(value, Value::part)
}

impl Search<'_> {
    /// That each number of the output follows one of `rules`: all the same one, or else each field its own.
    pub fn linear(&self, law: Law, rules: &[Linear], groups: &[Group]) -> Vec<Claim<'static>> {
        let (likeness, [f, f2]) = (self.likeness, self.inner_outputs());
        let follows = move |path: &Path, rule: &Linear, group: &Group| {
            let both = field(group.f(), path).zip(field(group.f2(), path));
            both.is_some_and(|(old, new)| likeness.same(new, &rule.apply(old, group)))
        };
        let claim = |rel: String, parts: Vec<(Path, Linear)>| {
            Claim::new(law, rel, move |group| parts.iter().all(|(path, rule)| follows(path, rule, group)))
        };
        let mut claims = Vec::new();
        if self.outputs().all(is_numbers) {
            let whole = |rule: &Linear| {
                claim(
                    format!("eq({})", rule.text(&self.outline.output)),
                    vec![(Path::default(), rule.clone())],
                )
            };
            claims.extend(rules.iter().map(whole));
        }
        if claims.iter().any(|claim| claim.standing(groups) == Standing::Holds) {
            return claims;
        }
        let rule_of = |path: Path| {
            let holds =
                |rule: &&Linear| groups.iter().all(|it| !it.outputs.is_empty() && follows(&path, rule, it));
            let rule = rules.iter().chain([&Linear::Times(1.0)]).find(holds)?.clone();
            Some((path, rule))
        };
        let parts: Vec<(Path, Linear)> =
            self.fields().into_iter().map(rule_of).collect::<Option<_>>().unwrap_or_default();
        if parts.iter().any(|(_, rule)| *rule != Linear::Times(1.0)) {
            let texts = parts
                .iter()
                .map(|(path, rule)| format!("{f2}{path} == {}", rule.text(&format!("{f}{path}"))));
            claims.push(claim(texts.collect::<Vec<_>>().join(" && "), parts));
        }
        claims
    }

    /// The paths of the output's numbers, if it is a small struct, tuple or array of them.
    fn fields(&self) -> Vec<Path> {
        let paths = |output: &Value| output.numbers().into_iter().map(|(path, _)| path).collect::<Vec<_>>();
        let first = self.outputs().next().map(paths).unwrap_or_default();
        let is_reachable = |path: &Path| {
            matches!(path.0[..], [Step::Index(_)] | [Step::Field(_)] | [Step::Field(_), Step::Field(_)])
        };
        let is_fixed = first.iter().all(is_reachable) && self.outputs().all(|output| paths(output) == first);
        if is_fixed && first.len() <= MOST_FIELDS { first } else { Vec::new() }
    }

    /// That the output turns round: a number changes its sign, an `Ordering` is reversed, or a pair is swapped.
    pub fn opposite(&self, law: Law, groups: &[Group]) -> Vec<Claim<'static>> {
        let (likeness, [f, _]) = (self.likeness, self.inner_outputs());
        let mut claims = self.linear(law, &[Linear::Times(-1.0)], groups);
        if self.outputs().all(|output| matches!(output.name(), Some("Less" | "Equal" | "Greater"))) {
            claims.push(Claim::new(law, format!("eq({f}.reverse())"), |it| {
                let names = it.f().name().zip(it.f2().name());
                matches!(names, Some(("Less", "Greater") | ("Equal", "Equal") | ("Greater", "Less")))
            }));
        }
        claims.push(Claim::new(
            law,
            format!("eq(!{f})"),
            |it| matches!((it.f(), it.f2()), (Value::Bool(old), Value::Bool(new)) if old != new),
        ));
        claims.push(Claim::new(law, format!("eq(({f}.1, {f}.0))"), move |it| match it.f() {
            Value::Tuple(pair) if pair.len() == 2 => {
                likeness.same(it.f2(), &Value::Tuple(vec![pair[1].clone(), pair[0].clone()]))
            }
            _ => false,
        }));
        claims
    }

    /// That the output has its items in the opposite order.
    pub fn backwards(&self, law: Law) -> Claim<'static> {
        let (likeness, [f, _]) = (self.likeness, self.inner_outputs());
        let rel = match self.outputs().next() {
            Some(Value::Str(_)) => format!("eq({f}.chars().rev().collect::<String>())"),
            _ => format!("eq({f}.iter().rev().cloned().collect::<Vec<_>>())"),
        };
        Claim::new(law, rel, move |it| {
            !matches!(it.f(), Value::Set(_))
                && reversed(it.f()).is_some_and(|back| likeness.same(it.f2(), &back))
        })
    }

    /// That a list has the same items in any order.
    pub fn reordered(&self, law: Law) -> Claim<'static> {
        let likeness = self.likeness;
        Claim::partial(law, format!("eq(unordered({}))", self.outline.output), move |it| {
            let holds = matches!(it.f(), Value::List(_)) && likeness.same_items(it.f2(), it.f());
            // Where the order is kept too, `eq(f)` says more.
            (!holds || !likeness.same(it.f2(), it.f())).then_some(holds)
        })
    }
}
