//! The laws that signatures suggest: round trips, two functions that agree, and algebra on a type that only the
//! compiler can look into.

use mr_analysis::discovery::{Candidate, Law};

use super::callable::{Callable, Kind, Passing, Typed};
use super::neighbours::Neighbourhood;
use super::term::Term;

/// Each costs a trial attribute, and the neighbours come likeliest first.
const MOST_OF_A_KIND: usize = 6;

/// Each law has its weaker forms as fallbacks.
pub fn laws(around: &Neighbourhood) -> Vec<Candidate> {
    let undone = around.readers().flat_map(|other| undone_by(around, other)).take(MOST_OF_A_KIND);
    let read_back = around.readers().filter_map(|other| reads_back(around, other)).take(MOST_OF_A_KIND);
    let shown = around.readers().filter_map(|other| shown_and_parsed(around, other)).take(1);
    let differs = |(_, definition): &&(Callable, Option<_>)| definition.is_some_and(|it| !around.wraps(it));
    let agreed = around.others.iter().filter(differs).filter_map(|(other, _)| agreement(around, other));
    read_back.chain(undone).chain(shown).chain(agreed.take(MOST_OF_A_KIND)).collect()
}

fn law(law: Law, other: &Callable, rel: String) -> Candidate {
    let title = if law == Law::Agreement { "agrees with" } else { "undone by" };
    Candidate::law(law, &format!("{title} {}", other.name), String::new(), rel)
}

/// Whether the function reads text or bytes, and may refuse them.
fn is_parser(function: &Callable, input: &Typed) -> bool {
    input.kind.is_encoding() && (function.is_absent.is_some() || function.name.contains("parse"))
}

/// `decode(&f)? == bytes`, for each input that `other` might give back.
fn undone_by(around: &Neighbourhood, other: &Callable) -> Vec<Candidate> {
    let (own, Some(f)) = (&around.own, around.output()) else { return Vec::new() };
    let (terms, present) = (own.terms(), |rel: String| own.if_present(&around.f, &rel));
    let gives_back = |at: usize| {
        let (input, rest) = (&terms[at], [&terms[..at], &terms[at + 1..]].concat());
        // Where both take a key and a text, each takes them in the same places.
        let same_place = (other.inputs.len() == terms.len()).then_some(at);
        let fits = |place: usize| Some((place, f.seen_as(&other.inputs[place].1.kind)?));
        let given = same_place.into_iter().chain(0..other.inputs.len()).find_map(fits)?;
        let (is_shown, back) = (given.1.text != f.text, other.value(&other.bind_all(&[given], &rest)?)?);
        // With `Display` on both sides, `other` is a second parser and no inverse.
        let back = back.seen_as(&input.typed.kind).filter(|seen| !is_shown || seen.text == back.text)?;
        let exact = law(Law::RoundTrip, other, present(format!("{} == {}", back.text, input.text)));
        // A parser may accept several spellings of one value.
        let stable = format!("{} == {}", around.again(&[(at, &back.text)]), around.f);
        let stable = (is_parser(own, &input.typed) && !around.has_source)
            .then(|| law(Law::RoundTrip, other, present(stable)));
        Candidate::first_of([exact].into_iter().chain(stable))
    };
    let mut laws: Vec<Candidate> = (0..terms.len()).filter_map(gives_back).take(2).collect();
    laws.extend(tuples(around, other, &f).map(|rel| law(Law::RoundTrip, other, present(rel))));
    laws
}

/// `split(&f) == (a, b)`, or `join(f.0, f.1) == whole`.
fn tuples(around: &Neighbourhood, other: &Callable, f: &Term) -> Option<String> {
    let kinds = |function: &Callable| Kind::Tuple(function.types().map(|it| it.kind.clone()).collect());
    let (terms, back) = (around.own.terms(), other.output.as_ref()?);
    match (&terms[..], &other.inputs[..]) {
        (_, [(_, whole)]) if back.kind == kinds(&around.own) => {
            let names: Vec<&str> = terms.iter().map(|it| &*it.text).collect();
            Some(format!("{} == ({})", other.value(&[f.seen_as(&whole.kind)?])?.text, names.join(", ")))
        }
        ([whole], parts) if f.typed.kind == kinds(other) && back.kind == whole.typed.kind => {
            let part = |(at, (_, typed)): (usize, &(String, Typed))| {
                Term::new(&format!("{}.{at}", f.text), &typed.passed(Passing::Value))
            };
            let parts: Vec<Term> = parts.iter().enumerate().map(part).collect();
            Some(format!("{} == {}", other.value(&parts)?.text, whole.text))
        }
        _ => None,
    }
}

/// That the function reads back whatever `writer` writes. Its input is then made by `writer`, and not drawn.
fn reads_back(around: &Neighbourhood, writer: &Callable) -> Option<Candidate> {
    let (terms, f) = (around.own.terms(), around.output().filter(|_| !around.has_source)?);
    let is_made = |it: &Term| it.typed.kind.is_encoding() || around.own.is_absent.is_some();
    let place =
        writer.types().position(|it| it.kind == f.typed.kind).filter(|_| writer.is_absent.is_none())?;
    let (name, typed) = &writer.inputs[place];
    let value = Term::new(&around.free_name(name), &typed.passed(Passing::Value));
    terms.iter().enumerate().filter(|(_, it)| is_made(it)).find_map(|(at, input)| {
        let rest = [&terms[..at], &terms[at + 1..]].concat();
        let written =
            writer.value(&writer.bind_all(&[(place, value.clone())], &rest)?)?.seen_as(&input.typed.kind)?;
        let rel = format!("{} == {}", f.text, value.text);
        let mut law = Candidate::law(Law::RoundTrip, &format!("undoes {}", writer.name), String::new(), rel);
        law.vars = Some(format!("{}: {}", value.text, typed.owned));
        law.settings = vec![format!("source({} = {})", input.text, written.text)];
        Some(law)
    })
}

/// That what a constructor makes is parsed again from its `Display` form.
fn shown_and_parsed(around: &Neighbourhood, parser: &Callable) -> Option<Candidate> {
    let f = around.output().filter(|it| it.typed.has_display)?;
    let is_constructor = around.own.types().all(|it| it.kind != f.typed.kind && it.kind != Kind::Text);
    let [(_, input)] = &parser.inputs[..] else { return None };
    let text = f.seen_as(&Kind::Text).filter(|_| is_constructor && input.kind == Kind::Text)?;
    let back = parser.value(&[text]).filter(|it| it.typed.kind == f.typed.kind)?;
    let rel = around.own.if_present(&around.f, &format!("{} == {}", back.text, f.text));
    Some(Candidate::law(Law::RoundTrip, "shown and parsed", String::new(), rel))
}

/// `f == slow(xs)`
fn agreement(around: &Neighbourhood, other: &Callable) -> Option<Candidate> {
    let (own, f) = (&around.own, &around.f);
    let mut arguments = other.bind_all(&[], &own.terms()).filter(|it| it.len() == own.inputs.len())?;
    let (ours, theirs) = (own.result()?, other.result()?);
    if other.output.is_none() && other.is_absent.is_none() && ours.kind == theirs.kind {
        let changed = other.types().position(|it| it.passing == Passing::Mutable)?;
        let original = std::mem::replace(&mut arguments[changed].text, "mut copy".to_owned());
        arguments[changed].typed.passing = Passing::Value;
        let call = other.call(&arguments).replace("mut copy.", "copy.");
        let rel = format!("{f} == {{ let mut copy = {original}.to_owned(); {call}; copy }}");
        return Some(law(Law::Agreement, other, rel));
    }
    let call = other.changes_nothing().then(|| other.call(&arguments))?;
    let is_present = |is_absent: &str| if is_absent == "is_none" { "is_some" } else { "is_ok" };
    let rel = match (own.is_absent, other.is_absent) {
        (None, Some(theirs)) if ours.kind.is("bool") => format!("{f} == {call}.{}()", is_present(theirs)),
        (Some(ours), None) if theirs.kind.is("bool") => format!("{f}.{}() == {call}", is_present(ours)),
        _ if ours.kind != theirs.kind => return None,
        (ours, theirs) if ours == theirs => format!("{f} == {call}"),
        (None, Some(is_absent)) => format!("{call}.{is_absent}() || {f} == {call}?"),
        _ => own.if_present(f, &format!("{f}? == {}", other.inside(&call)?.text)),
    };
    Some(law(Law::Agreement, other, rel))
}

/// The laws that feed the output back, apart from the kinds in `found`. The search on values cannot try them on a type
/// that is drawn through a constructor.
pub fn algebra(around: &Neighbourhood, found: &[Candidate]) -> Vec<Candidate> {
    let (own, f) = (&around.own, &around.f);
    let Some(output) = own.result().filter(|it| !it.kind.is_standard()) else { return Vec::new() };
    let fed: Vec<usize> = (0..own.inputs.len()).filter(|&at| own.inputs[at].1.kind == output.kind).collect();
    let has = |law: Law| found.iter().any(|it| it.law == Some(law));
    let law = |law: Law, rel: String| Candidate::law(law, law.name(), String::new(), rel);
    let mut laws = Vec::new();
    if let Some(&at) = fed.first().filter(|_| !has(Law::Idempotence) && !has(Law::Involution)) {
        let again = around.again(&[(at, f)]);
        laws.push(law(Law::Idempotence, format!("{again} == {f}")));
        laws.push(law(Law::Involution, format!("{again} == {}", own.inputs[at].0)));
    }
    if let (&[first, second], false) = (&fed[..], has(Law::Associativity)) {
        let (b, c) = (&own.inputs[second].0, around.free_name("c"));
        let right = around.again(&[(second, &around.again(&[(first, b), (second, &c)]))]);
        let rel = format!("{} == {right}", around.again(&[(first, f), (second, &c)]));
        let mut associativity = law(Law::Associativity, rel);
        associativity.vars = Some(format!("{c} = like({b})"));
        laws.push(associativity);
    }
    laws
}
