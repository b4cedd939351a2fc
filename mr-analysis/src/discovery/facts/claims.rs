//! What might be true of one call's output and its arguments.
//!
//! No claim gives a formula for a number that the function computes, which would only say its code again.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use mr_runtime::value::{Precision, Value};
use mr_syntax::operator::Arithmetic;

use super::Call;
use crate::discovery::slot::{Element, Slot, SlotKind};
use crate::discovery::subject::{Input, Signature};

/// A bound that the output never meets may hold only because the two are of different sizes.
const FEWEST_TOUCHES: usize = 5;
/// A step of rounding is sought among the body's literals up to this.
const LARGEST_STEP: f64 = 4096.0;

const SMALL_PRIMES: [i128; 3] = [2, 3, 5];

/// Whether a claim holds of an input and its output. `None` if it could not have failed there.
type Test<'a> = Box<dyn Fn(&Input, &Value) -> Option<bool> + 'a>;

/// One `rel`, with its meaning on values.
pub(super) struct Claim<'a> {
    /// Words for the name of its test.
    pub title: String,
    pub rel: String,
    pub test: Test<'a>,
    pub extent: Extent,
}

/// Where a claim must hold to be worth saying.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Everywhere,
    /// It may fail at an end of the domain. Chance would explain more exceptions.
    NearlyEverywhere,
    /// On some piece of the domain, or on all of it.
    Somewhere,
    /// On a piece. Where it holds everywhere it is a law, and those are sought elsewhere.
    Piece,
}

/// The claims that suit these calls, whose outputs a relation writes as `f`.
pub(super) fn claims<'a>(signature: &'a Signature, calls: &'a [Call], f: &str) -> Vec<Claim<'a>> {
    let Some(model) = calls.iter().find_map(|(_, output)| output.unwrapped()) else { return Vec::new() };
    let slots =
        signature.slots.iter().enumerate().filter(|(_, slot)| slot.mutable && slot.is_numeric()).collect();
    let mut list = List { slots, calls, claims: Vec::new() };
    match model {
        Value::Int(_) => {
            list.add_bounds(f);
            list.add_multiples(f, &signature.literals);
        }
        Value::Float(_) => list.add_bounds(f),
        Value::Bool(_) => {
            list.add_answers(f);
            list.add_divisibility(f, &signature.literals);
        }
        Value::Str(_) => {
            list.add_parts(f, true);
            list.add_lengths(&format!("{f}.chars().count()"));
        }
        Value::List(_) => {
            list.add_parts(f, false);
            list.add_lengths(&format!("{f}.len()"));
        }
        _ => {}
    }
    list.claims
}

/// The claims so far, and the arguments that they may speak of.
struct List<'a> {
    slots: Vec<(usize, &'a Slot)>,
    calls: &'a [Call],
    claims: Vec<Claim<'a>>,
}

fn is_sequence(slot: &Slot) -> bool {
    matches!(slot.kind, SlotKind::Sequence(_))
}

fn whole(value: &Value) -> Option<i128> {
    if let Value::Int(whole) = *value { Some(whole) } else { None }
}

fn steps(literals: &[f64]) -> impl Iterator<Item = i128> {
    literals.iter().filter(|it| it.fract() == 0.0 && (2.0..=LARGEST_STEP).contains(*it)).map(|it| *it as i128)
}

/// Whether the second sequence is found in the first.
type Search = fn(&[Value], &[Value]) -> bool;

/// The methods of a text, or else of a list, that look for another one.
fn searches(is_text: bool) -> impl Iterator<Item = (&'static str, Search)> {
    let all: [(_, Search); 3] = [
        ("starts_with", <[Value]>::starts_with),
        ("ends_with", <[Value]>::ends_with),
        ("contains", |all, part| (0..=all.len()).any(|at| all[at..].starts_with(part))),
    ];
    all.into_iter().take(if is_text { 3 } else { 2 })
}

/// What makes a `&str` of any text, or else a slice of any list.
fn lend(is_text: bool) -> &'static str {
    if is_text { "&*" } else { "&" }
}

impl<'a> List<'a> {
    fn add(
        &mut self,
        title: &str,
        rel: String,
        extent: Extent,
        test: impl Fn(&Input, &Value) -> Option<bool> + 'a,
    ) {
        self.claims.push(Claim { title: title.to_owned(), rel, test: Box::new(test), extent });
    }

    /// Compares `left`, which `read` takes from an output, with the number of one argument.
    fn compare(
        &mut self,
        left: &str,
        read: fn(&Value) -> Option<f64>,
        (at, slot): (usize, &'a Slot),
        equal: Extent,
    ) {
        let order = move |input: &Input, f: &Value| read(f)?.partial_cmp(&slot.number(&input[at])?);
        let (path, right) = (&slot.path, slot.number_text());
        self.add(&format!("equals {path}"), format!("{left} == {right}"), equal, move |input, f| {
            Some(order(input, f)?.is_eq())
        });
        let touches =
            |(input, f): &&Call| f.unwrapped().and_then(|f| order(input, f)).is_some_and(Ordering::is_eq);
        if self.calls.iter().filter(touches).count() < FEWEST_TOUCHES {
            return;
        }
        for (word, sign, side) in [("least", ">=", Ordering::Greater), ("most", "<=", Ordering::Less)] {
            let rel = format!("{left} {sign} {right}");
            self.add(&format!("at {word} {path}"), rel, Extent::Everywhere, move |input, f| {
                order(input, f).filter(|it| it.is_ne()).map(|it| it == side)
            });
        }
    }

    fn add_bounds(&mut self, f: &str) {
        for slot in self.slots.clone() {
            self.compare(f, Value::as_f64, slot, Extent::Piece);
        }
    }

    fn integers(&self) -> Vec<(usize, &'a Slot)> {
        let is_integer = |slot: &Slot| slot.range().is_some_and(|it| it.precision == Precision::Integer);
        self.slots.iter().copied().filter(|(_, slot)| is_integer(slot)).collect()
    }

    /// That a predicate has one answer for all multiples of a number, or for all that are none, as with leap years.
    fn add_divisibility(&mut self, f: &str, literals: &[f64]) {
        let divisors: BTreeSet<i128> = steps(literals).chain(SMALL_PRIMES).collect();
        let cases = [(true, true), (true, false), (false, true), (false, false)];
        for (at, Slot { path, .. }) in self.integers() {
            for (&divisor, (is_multiple, answer)) in
                divisors.iter().rev().flat_map(|it| cases.map(|case| (it, case)))
            {
                let (sign, not) = (if is_multiple { "!=" } else { "==" }, if answer { "" } else { "!" });
                let title = format!(
                    "{answer} for {} of {divisor}",
                    if is_multiple { "multiples" } else { "no multiple" }
                );
                let rel = format!("{not}{f} || {path} % {divisor} {sign} 0");
                self.add(&title, rel, Extent::NearlyEverywhere, move |input, f| {
                    ((whole(&input[at])? % divisor == 0) == is_multiple).then(|| *f == Value::Bool(answer))
                });
            }
        }
    }

    fn add_multiples(&mut self, f: &str, literals: &[f64]) {
        // Everything is a multiple of 1, and 0 is one of everything.
        let divides = |part: i128, all: i128| (part.unsigned_abs() > 1 && all != 0).then(|| all % part == 0);
        for (at, Slot { path, .. }) in self.integers() {
            self.add(
                &format!("divides {path}"),
                format!("{path} % {f} == 0"),
                Extent::Everywhere,
                move |input, f| divides(whole(f)?, whole(&input[at])?),
            );
            self.add(
                &format!("multiple of {path}"),
                format!("{f} % {path} == 0"),
                Extent::Everywhere,
                move |input, f| divides(whole(&input[at])?, whole(f)?),
            );
        }
        for step in steps(literals) {
            self.add(
                &format!("multiple of {step}"),
                format!("{f} % {step} == 0"),
                Extent::Everywhere,
                move |_, f| divides(step, whole(f)?),
            );
        }
        for prime in SMALL_PRIMES {
            let rel = format!("{f} % {prime} != 0");
            self.add(&format!("no multiple of {prime}"), rel, Extent::NearlyEverywhere, move |_, f| {
                Some(whole(f)? % prime != 0)
            });
        }
    }

    /// A predicate that always gives one answer satisfies nearly any relation between calls. So it is asked where it
    /// is true, and whether it is one of the standard library's.
    fn add_answers(&mut self, f: &str) {
        for (title, not, truth) in [("is true", "", true), ("is false", "!", false)] {
            self.add(title, format!("{not}{f}"), Extent::Piece, move |_, f| Some(*f == Value::Bool(truth)));
        }
        let slots = self.slots.clone();
        for &(at, Slot { path, kind, .. }) in &slots {
            let SlotKind::Sequence(element) = kind else { continue };
            let (is_text, has_numbers) =
                (*element == Element::Char, matches!(element, Element::Number(_, Some(_))));
            if has_numbers {
                self.add_agreement(format!("{f} == {path}.is_sorted()"), move |input| {
                    Some(input[at].items()?.is_sorted_by_key(Value::as_f64))
                });
            }
            for &(other, Slot { path: part, kind, .. }) in slots.iter().filter(|(other, _)| *other != at) {
                if has_numbers && matches!(kind, SlotKind::Number(_)) {
                    self.add_agreement(format!("{f} == {path}.contains(&{part})"), move |input| {
                        Some(input[at].items()?.contains(&input[other]))
                    });
                }
                let is_alike = matches!(kind, SlotKind::Sequence(its) if its == element);
                for (method, has) in searches(is_text).filter(|_| is_alike) {
                    self.add_agreement(
                        format!("{f} == {path}.{method}({}{part})", lend(is_text)),
                        move |input| Some(has(&input[at].items()?, &input[other].items()?)),
                    );
                }
            }
        }
    }

    fn add_agreement(&mut self, rel: String, answer: impl Fn(&Input) -> Option<bool> + 'a) {
        self.add("agrees with std", rel, Extent::Everywhere, move |input, f| {
            Some(*f == Value::Bool(answer(input)?))
        });
    }

    /// `length` is how a relation writes that of the output.
    fn add_lengths(&mut self, length: &str) {
        let read = |f: &Value| Some(f.length()? as f64);
        let counts = self.slots.iter().filter(|(_, it)| it.precision() == Precision::Integer);
        let counts: Vec<(usize, &Slot)> = counts.copied().collect();
        for (position, &(at, slot)) in counts.iter().enumerate() {
            // Where the lengths agree on a piece, the output mostly is that argument, which says more.
            let equal = if is_sequence(slot) { Extent::Everywhere } else { Extent::Somewhere };
            self.compare(length, read, (at, slot), equal);
            for &(other_at, other) in &counts[position + 1..] {
                for (sign, operation) in [(" + ", Arithmetic::Add), ("*", Arithmetic::Mul)] {
                    let rel = format!("{length} == {}{sign}{}", slot.number_text(), other.number_text());
                    self.add("length", rel, Extent::Everywhere, move |input, f| {
                        Some(
                            read(f)?
                                == operation.apply(slot.number(&input[at])?, other.number(&input[other_at])?),
                        )
                    });
                }
            }
        }
    }

    /// That the output is an argument, or starts or ends with one, or the other way round.
    fn add_parts(&mut self, f: &str, is_text: bool) {
        let suits =
            |slot: &Slot| matches!(&slot.kind, SlotKind::Sequence(it) if (*it == Element::Char) == is_text);
        let lend = lend(is_text);
        for (at, Slot { path, .. }) in self.slots.clone().into_iter().filter(|(_, slot)| suits(slot)) {
            self.add(&format!("keeps {path}"), format!("{f} == {path}"), Extent::Piece, move |input, f| {
                (f.length() != Some(0) || input[at].length() != Some(0)).then(|| *f == input[at])
            });
            for (method, has) in searches(is_text) {
                let test = move |all: &Value, part: &Value| {
                    let (all, part) = (all.items()?, part.items()?);
                    (!part.is_empty() && all != part).then(|| has(&all, &part))
                };
                let rel = format!("{f}.{method}({lend}{path})");
                self.add(&format!("{method} {path}"), rel, Extent::Piece, move |input, f| {
                    test(f, &input[at])
                });
                let rel = format!("{path}.{method}({lend}{f})");
                self.add(&format!("part of {path}"), rel, Extent::Piece, move |input, f| test(&input[at], f));
            }
        }
    }
}
