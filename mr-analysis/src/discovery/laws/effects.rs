//! What one method does to the answer of another.

use mr_runtime::value::Value;

use super::claim::{Change, Claim, Group, choose};
use super::values::{Likeness, items, normalize, usual};
use crate::discovery::{Candidate, Law};

/// A method that is asked before and after another has changed the state.
#[derive(Clone)]
pub struct Question {
    pub change: Change,
    /// The first answer, as a `rel` writes it: `f`, or `self.len()`.
    pub before: String,
    /// The second: `f2`, or `after(self).len()`.
    pub after: String,
    /// The names of the values that the change is given.
    pub arguments: Vec<String>,
    /// Whether the change is meant to leave the answer as it is, as a push and a pop do.
    pub should_keep: bool,
}

/// The two answers on one state.
pub struct Answers {
    /// One for each of [`Question::arguments`].
    pub arguments: Vec<Value>,
    pub before: Value,
    pub after: Value,
}

/// The strongest law that the answers obey.
pub fn effect(question: &Question, answers: &[Answers]) -> Option<Candidate> {
    let usual = usual(answers.iter().map(|it| &it.before));
    let group = |Answers { arguments, before, after }: &Answers| {
        let (mut vars, mut outputs) = (arguments.clone(), vec![before.clone(), after.clone()]);
        vars.iter_mut().chain(&mut outputs).for_each(normalize);
        // Only an answer that changes shows an effect, and only an unusual one shows that there is none.
        let is_dull = if question.should_keep { usual == Some(before) } else { outputs[0] == outputs[1] };
        Group { input: Vec::new(), vars, outputs, is_dull }
    };
    let groups: Vec<Group> = answers.iter().map(group).collect();
    let likeness = Likeness::of(answers.iter().map(|it| &it.after), false);
    let claims = if question.should_keep {
        let rel = question.is(&question.before);
        vec![Claim::new(Law::Effect, rel, move |it| likeness.same(it.f2(), it.f()))]
    } else {
        let mut claims = question.settings(likeness, groups.first()?.f2());
        claims.extend(question.steps(likeness));
        claims.extend(question.bounds());
        claims
    };
    choose(&question.change, &groups, &claims).holding
}

/// The new number, from the old one and the change's arguments.
type Step = Box<dyn Fn(f64, &[Value]) -> Option<f64>>;

impl Question {
    /// `eq(expected)` for a follow-up, and else the comparison in full.
    fn compared(&self, shorthand: &str, sign: &str, expected: &str) -> String {
        match self.change.dmo.is_empty() {
            true => format!("{} {sign} {expected}", self.after),
            false => format!("{shorthand}({expected})"),
        }
    }

    fn is(&self, expected: &str) -> String {
        self.compared("eq", "==", expected)
    }

    /// That the change sets the answer: to one of its arguments, or to `any`, which is one of the answers.
    fn settings(&self, likeness: Likeness, any: &Value) -> Vec<Claim<'static>> {
        let (after, mut claims) = (&self.after, Vec::new());
        for (at, name) in self.arguments.iter().enumerate() {
            let gives =
                move |it: &Group| it.f2().unwrapped().is_some_and(|new| likeness.same(new, &it.vars[at]));
            let rel = match any.name() {
                Some(wrapper @ ("Some" | "Ok")) => format!("{after} == {wrapper}({name})"),
                _ => self.is(name),
            };
            claims.push(Claim::new(Law::Effect, rel, gives));
        }
        let constant = match any {
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => Some(self.is(&any.to_string())),
            _ if any.name() == Some("None") => Some(format!("{after}.is_none()")),
            _ => (any.length() == Some(0)).then(|| format!("{after}.is_empty()")),
        };
        let (is_wrapped, any) = (any.name() == Some("Some"), any.clone());
        claims.extend(constant.map(|rel| Claim::new(Law::Effect, rel, move |it| *it.f2() == any)));
        for (at, name) in self.arguments.iter().enumerate() {
            for (method, pick) in [("max", f64::max as fn(f64, f64) -> f64), ("min", f64::min)] {
                let is_picked = move |it: &Group| {
                    let (old, given) = (it.f().unwrapped().and_then(Value::as_f64), it.vars[at].as_f64());
                    let picked = given.map(|given| old.map_or(given, |old| pick(old, given)));
                    picked.is_some() && it.f2().unwrapped().and_then(Value::as_f64) == picked
                };
                let expected = match is_wrapped {
                    true => format!("{}.map_or({name}, |it| {name}.{method}(it))", self.before),
                    false => format!("{}.{method}({name})", self.before),
                };
                claims.push(Claim::new(Law::Effect, self.is(&expected), is_picked));
            }
        }
        claims.push(Claim::new(Law::Effect, self.is(&format!("!{}", self.before)), |it| {
            matches!(it.f(), Value::Bool(_)) && it.differs()
        }));
        claims
    }

    /// That a number takes a step, and then that it takes the step or stays.
    fn steps(&self, likeness: Likeness) -> Vec<Claim<'static>> {
        let old = &self.before;
        let mut steps: Vec<(String, Step)> = vec![
            (format!("{old} + 1"), Box::new(|old, _| Some(old + 1.0))),
            (format!("{old} - 1"), Box::new(|old, _| Some(old - 1.0))),
            (format!("({old} - 1).max(0)"), Box::new(|old, _| Some((old - 1.0).max(0.0)))),
        ];
        for (at, name) in self.arguments.iter().enumerate() {
            let with = |join: fn(f64, f64) -> f64| -> Step {
                Box::new(move |old, arguments| Some(join(old, arguments[at].as_f64()?)))
            };
            steps.extend([
                (format!("{old} + {name}"), with(|old, by| old + by)),
                (format!("{old} - {name}"), with(|old, by| old - by)),
                (format!("{old}*{name}"), with(|old, by| old * by)),
                (format!("({old} - {name}).max(0)"), with(|old, by| (old - by).max(0.0))),
            ]);
            let length =
                |value: &Value| if let Value::Str(text) = value { Some(text.len()) } else { value.length() };
            let longer = move |old: f64, arguments: &[Value]| Some(old + length(&arguments[at])? as f64);
            steps.push((format!("{old} + {name}.len()"), Box::new(longer)));
        }
        let (mut exact, mut optional) = (Vec::new(), Vec::new());
        for (text, step) in steps {
            let is_taken = std::rc::Rc::new(move |it: &Group| {
                let new = it.f().as_f64().and_then(|old| step(old, &it.vars));
                new.is_some_and(|new| likeness.same(it.f2(), &Value::Float(new)))
            });
            let (rel, may_be_taken) = (self.is(&text), is_taken.clone());
            let either = format!("{rel} || {}", self.is(old));
            exact.push(Claim::new(Law::Effect, rel, move |it| is_taken(it)));
            optional.push(Claim::new(Law::Effect, either, move |it| !it.differs() || may_be_taken(it)));
        }
        exact.into_iter().chain(optional).collect()
    }

    /// The weaker claims: what a list holds afterwards, that there is an answer, and which way it moves.
    fn bounds(&self) -> Vec<Claim<'static>> {
        let (old, new, mut claims) = (&self.before, &self.after, Vec::new());
        for (at, name) in self.arguments.iter().enumerate() {
            let mut claim = |rel: String, holds: fn(&[Value], &Value) -> bool| {
                let is_list = |it: &Group| matches!(it.f2(), Value::List(_));
                claims.push(Claim::new(Law::Effect, rel, move |it| {
                    is_list(it) && holds(&items(it.f2()), &it.vars[at])
                }));
            };
            claim(format!("{new}.last() == Some({name})"), |list, item| list.last() == Some(item));
            claim(format!("{new}.first() == Some({name})"), |list, item| list.first() == Some(item));
            claim(format!("{new}.iter().any(|it| *it == {name})"), |list, item| list.contains(item));
            let rel = format!("if {old}.is_none() {{ {new} == Some({name}) }} else {{ {} }}", self.is(old));
            claims.push(Claim::new(Law::Effect, rel, move |it| match it.f().name() {
                Some("None") => it.f2().unwrapped() == Some(&it.vars[at]),
                name => name == Some("Some") && !it.differs(),
            }));
        }
        for (shorthand, sign, rises) in [("ge", ">=", true), ("le", "<=", false)] {
            let claim = Claim::new(Law::Effect, self.compared(shorthand, sign, old), move |it| {
                let sizes = it.f().as_f64().zip(it.f2().as_f64());
                !it.differs() || sizes.is_some_and(|(old, new)| (new > old) == rises)
            });
            claims.push(claim.inequality());
        }
        claims.push(
            Claim::new(Law::Effect, format!("{new}.is_some()"), |it| it.f2().name() == Some("Some"))
                .inequality(),
        );
        claims
    }
}
