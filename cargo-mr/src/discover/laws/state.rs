//! Asking a method before and after another has changed the state.
//!
//! One attribute for each pair of methods makes both calls, and the search for laws reads the answers.

use mr_analysis::discovery::laws::{Answers, Change, Question, effect};
use mr_analysis::discovery::{Candidate, Form, Law};
use mr_runtime::value::Value;
use mr_runtime::wire::{Group, Verdict};

use super::callable::{Callable, Passing};
use super::neighbours::{Neighbourhood, undoes};
use super::term::Term;
use crate::setup::effects;

/// How many other methods are tried with one.
const MOST_METHODS: usize = 6;
/// Marks the two answers in a panic's message.
const MARK: &str = "answers: ";

/// One question, and what its answers are to be compared with.
pub struct Probe {
    question: Question,
    /// An answer that stays is a law only if the probe of this index saw it change.
    contrast: Option<usize>,
}

/// The arguments of a method, of which those that the function under study cannot give are drawn.
struct Arguments {
    terms: Vec<Term>,
    vars: Vec<String>,
}

impl Arguments {
    fn new(around: &Neighbourhood, method: &Callable, known: &[Term]) -> Self {
        let mut vars = Vec::new();
        let bound = method.bind(&[(0, around.own.terms()[0].clone())], known);
        let terms = bound.into_iter().zip(&method.inputs).map(|(term, (name, typed))| {
            term.unwrap_or_else(|| {
                let name = around.free_name(name);
                vars.push(format!("{name}: {}", typed.owned));
                Term::new(&name, &typed.passed(Passing::Value))
            })
        });
        Self { terms: terms.collect(), vars }
    }

    fn change(&self, title: &str, dmo: String) -> Change {
        let vars = (!self.vars.is_empty()).then(|| self.vars.join(", "));
        Change { title: title.to_owned(), dmo, vars, when: None }
    }
}

fn names(terms: &[Term]) -> Vec<String> {
    terms.iter().map(|it| it.text.clone()).collect()
}

/// The questions about the function: what other methods do to its answer, and what it does to theirs.
pub fn probes(around: &Neighbourhood) -> Vec<Probe> {
    let own = &around.own;
    let Some(state) = own.receiver() else { return Vec::new() };
    let is_method = |it: &Callable, passing| {
        let takes_no_other =
            it.types().skip(1).all(|it| it.kind != state.kind && it.passing != Passing::Mutable);
        takes_no_other && it.receiver().is_some_and(|it| it.kind == state.kind && it.passing == passing)
    };
    let mut probes = Vec::new();
    if own.output.is_some() {
        let is_safe = |it| !effects::asserts(it) && !effects::trusts_an_index(it);
        let others =
            around.others.iter().filter(|(_, definition)| definition.is_some_and(is_safe)).map(|(it, _)| it);
        let changers: Vec<&Callable> =
            others.chain([own]).filter(|it| is_method(it, Passing::Mutable)).take(MOST_METHODS).collect();
        changers.iter().for_each(|changer| ask_after(around, changer, &changers, &mut probes));
    }
    if state.passing == Passing::Mutable {
        let gives_other = |it: &&Callable| it.output.as_ref().is_some_and(|it| it.kind != state.kind);
        let readers = around.readers().filter(|it| is_method(it, Passing::Shared)).filter(gives_other);
        probes.extend(readers.take(MOST_METHODS).map(|reader| ask_around(around, reader)));
    }
    probes
}

/// Asks the function after `changer`: on its own arguments, on others, and with the change undone.
fn ask_after(around: &Neighbourhood, changer: &Callable, changers: &[&Callable], probes: &mut Vec<Probe>) {
    let contrast = probes.len();
    let mut ask = |change: Change, arguments: &Arguments, contrast: Option<usize>| {
        let (before, after) = (around.f.clone(), format!("{}2", around.f));
        let (arguments, should_keep) = (names(&arguments.terms[1..]), contrast.is_some());
        probes.push(Probe { question: Question { change, before, after, arguments, should_keep }, contrast });
    };
    let (title, shared) =
        (format!("after {}", changer.name), Arguments::new(around, changer, &around.own.terms()[1..]));
    ask(shared.change(&title, changer.call(&shared.terms)), &shared, None);

    let apart = Arguments::new(around, changer, &[]);
    let pairs = apart.terms.iter().zip(&shared.terms).filter(|(new, old)| new.text != old.text);
    let differences: Vec<String> = pairs.map(|(new, old)| format!("{} != {}", new.text, old.text)).collect();
    if !differences.is_empty() {
        let change = apart.change(&format!("{title} of another"), changer.call(&apart.terms));
        ask(Change { when: Some(differences.join(" && ")), ..change }, &apart, Some(contrast));
    }
    for undoer in changers.iter().filter(|it| undoes(&changer.name, &it.name)) {
        if let Some(arguments) = undoer.bind_all(&[], &shared.terms) {
            let dmo = format!("{}, {}", changer.call(&shared.terms), undoer.call(&arguments));
            ask(shared.change(&format!("{title} and {}", undoer.name), dmo), &shared, Some(contrast));
        }
    }
}

/// Asks `reader` before and after the function.
fn ask_around(around: &Neighbourhood, reader: &Callable) -> Probe {
    let own = around.own.terms();
    let mut arguments = Arguments::new(around, reader, &own[1..]);
    let before = reader.call(&arguments.terms);
    arguments.terms[0].text = "after(self)".to_owned();
    let question = Question {
        change: arguments.change(&format!("then {}", reader.name), String::new()),
        before,
        after: reader.call(&arguments.terms),
        arguments: names(&own[1..]),
        should_keep: false,
    };
    Probe { question, contrast: None }
}

impl Probe {
    /// The arguments of its attribute.
    pub fn arguments(&self) -> String {
        let Question { change, before, after, .. } = &self.question;
        let rel = match change.dmo.is_empty() {
            // A test sends only the function's own outputs, and the message of a panic.
            true => format!("Some(({before}, {after})).is_some_and(|it| panic!(\"{MARK}{{:?}}\", it))"),
            false => format!("Some(&{after}).is_some()"),
        };
        change.candidate(Law::Effect, &rel).arguments()
    }

    /// `None` if a method panicked.
    fn answers(&self, groups: &[Group]) -> Option<Vec<Answers>> {
        let read = |group: &Group| {
            let (before, after) = match (&group.calls[..], group.message.split_once(MARK)) {
                (_, Some((_, pair))) => {
                    let pair = pair.rsplit_once(" (at ").map_or(pair, |(pair, _place)| pair);
                    let Value::Tuple(pair) = Value::parse(pair) else { return None };
                    <[Value; 2]>::try_from(pair).ok()?.into()
                }
                ([source, follow_up], None) => {
                    (Value::parse(source.output.as_ref()?), Value::parse(follow_up.output.as_ref()?))
                }
                _ => return None,
            };
            let value = |name: &String| Some(Value::parse(&group.inputs.iter().find(|it| it.0 == *name)?.1));
            Some(Answers {
                arguments: self.question.arguments.iter().map(value).collect::<Option<_>>()?,
                before,
                after,
            })
        };
        groups.iter().filter(|group| group.verdict != Verdict::Skipped).map(read).collect()
    }
}

/// The laws that the groups of each probe show, equalities first.
pub fn laws(probes: &[Probe], groups: &[Vec<Group>]) -> Vec<Candidate> {
    let answers: Vec<Vec<Answers>> =
        probes.iter().zip(groups).map(|(probe, groups)| probe.answers(groups).unwrap_or_default()).collect();
    let has_effect = |at: usize| answers[at].iter().any(|it| it.before != it.after);
    let telling = probes.iter().zip(&answers).filter(|(probe, _)| probe.contrast.is_none_or(has_effect));
    let mut laws: Vec<Candidate> =
        telling.filter_map(|(probe, answers)| effect(&probe.question, answers)).collect();
    laws.sort_by_key(|law| law.form == Form::Inequality);
    laws
}
