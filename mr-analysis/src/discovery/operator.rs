//! The data mutation operators that are tried, and what they do to an input.

use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::constant::Constant;
use super::expr::number_text;
use super::subject::{Datum, Element, Input, Precision, Range, Scalar, Signature, Slot, SlotKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Inc,
    Dec,
    Double,
    Half,
    Neg,
}

use Step::{Dec, Double, Half, Inc, Neg};

/// The twelve arithmetic operators of μMT, each with its inverse.
const ARITHMETIC: [[&[Step]; 2]; 6] = [
    [&[Inc], &[Dec]],
    [&[Double], &[Half]],
    [&[Inc, Double], &[Half, Dec]],
    [&[Double, Inc], &[Dec, Half]],
    [&[Dec, Double], &[Half, Inc]],
    [&[Double, Dec], &[Inc, Half]],
];

/// Each holds the indices of the slots that it changes.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Operator {
    Chain(&'static [Step], Vec<usize>),
    Swap(usize, usize),
    Period(usize, Constant),
    /// `x = times*x + shift`, with a word for its name.
    Affine {
        slot: usize,
        times: f64,
        shift: Option<Constant>,
        word: &'static str,
    },
    Reciprocal(usize),
    Square(usize),
    Reverse(usize),
    Shuffle(usize),
    Repeat(usize),
    /// Appends the input's last datum, which is that of [`Operator::variable`].
    Append(usize),
    Upper(usize),
}

/// The operators of μMT that suit the signature, each with its inverse if that is another one.
pub(super) fn applicable(signature: &Signature) -> Vec<(Operator, Option<Operator>)> {
    let slots = || signature.slots.iter().enumerate().filter(|(_, slot)| slot.mutable);
    let numbers = |slot: &Slot| match slot.kind {
        SlotKind::Number(range) | SlotKind::Sequence(Element::Number(range, _)) => Some(range),
        _ => None,
    };
    let mut operators = Vec::new();
    for (index, slot) in slots() {
        let partners = slots().filter(|(other, partner)| *other > index && is_swappable(slot, partner));
        operators.extend(partners.map(|(other, _)| (Operator::Swap(index, other), None)));
    }
    let mut chains = |targets: &[usize], pairs: &[[&'static [Step]; 2]], signed: bool| {
        let chain = |steps| Operator::Chain(steps, targets.to_vec());
        operators.extend(pairs.iter().map(|[steps, inverse]| (chain(steps), Some(chain(inverse)))));
        operators.extend(signed.then(|| (chain(&[Neg]), None)));
    };
    let numeric: Vec<(usize, Range)> =
        slots().filter_map(|(index, slot)| Some((index, numbers(slot)?))).collect();
    for &(index, range) in &numeric {
        let is_quantity = signature.slots[index].is_quantity();
        chains(&[index], if is_quantity { &ARITHMETIC } else { &ARITHMETIC[..2] }, range.low < 0.0);
    }
    if numeric.len() > 1 {
        let all: Vec<usize> = numeric.iter().map(|(index, _)| *index).collect();
        chains(&all, &ARITHMETIC[..2], numeric.iter().all(|(_, range)| range.low < 0.0));
    }
    for (index, slot) in slots() {
        let SlotKind::Sequence(element) = &slot.kind else { continue };
        let by_element = match element {
            Element::Number(_, Some(_)) => vec![Operator::Append(index)],
            Element::Char => vec![Operator::Append(index), Operator::Upper(index)],
            _ => Vec::new(),
        };
        let for_any = [Operator::Reverse(index), Operator::Shuffle(index), Operator::Repeat(index)];
        operators.extend(for_any.into_iter().chain(by_element).map(|operator| (operator, None)));
    }
    operators
}

fn is_swappable(first: &Slot, second: &Slot) -> bool {
    match (&first.kind, &second.kind) {
        (SlotKind::Number(a), SlotKind::Number(b)) => a.precision == b.precision,
        (SlotKind::Sequence(a), SlotKind::Sequence(b)) => a == b,
        _ => false,
    }
}

/// Further input patterns for a float, of the kind that Hong et al. preset.
pub(super) fn presets(slot: usize, period: Option<&Constant>) -> Vec<Operator> {
    let affine = |times, shift, word| Operator::Affine { slot, times, shift, word };
    let mut presets = vec![affine(3.0, None, "triple")];
    presets.extend(match period {
        Some(period) => {
            let part = |over| Some(period.scaled(1.0, over));
            vec![
                affine(1.0, part(2.0), "half_period"),
                affine(-1.0, part(2.0), "supplement"),
                affine(-1.0, part(4.0), "complement"),
                affine(2.0, part(4.0), "double_shift"),
            ]
        }
        None => vec![
            affine(-1.0, Some(Constant::decimal(1.0)), "one_minus"),
            Operator::Reciprocal(slot),
            Operator::Square(slot),
        ],
    });
    presets
}

impl Step {
    fn apply(self, scalar: Scalar) -> Option<Scalar> {
        Some(match scalar {
            Scalar::Int(number) => Scalar::Int(match self {
                Inc => number.checked_add(1)?,
                Dec => number.checked_sub(1)?,
                Double => number.checked_mul(2)?,
                Half => (number % 2 == 0).then_some(number / 2)?,
                Neg => number.checked_neg()?,
            }),
            Scalar::Float(number) => Scalar::Float(match self {
                Inc => number + 1.0,
                Dec => number - 1.0,
                Double => number * 2.0,
                Half => number / 2.0,
                Neg => -number,
            }),
        })
    }
}

impl Operator {
    pub fn targets(&self) -> Vec<usize> {
        use Operator::*;
        match *self {
            Chain(_, ref slots) => slots.clone(),
            Swap(first, second) => vec![first, second],
            Period(slot, _) | Affine { slot, .. } | Reciprocal(slot) | Square(slot) => vec![slot],
            Reverse(slot) | Shuffle(slot) | Repeat(slot) | Append(slot) | Upper(slot) => vec![slot],
        }
    }

    pub fn is_composite(&self) -> bool {
        matches!(self, Operator::Chain(steps, _) if steps.len() > 1)
    }

    pub fn is_preset(&self) -> bool {
        matches!(self, Operator::Affine { .. } | Operator::Reciprocal(_) | Operator::Square(_))
    }

    /// The slot of the further value that this operator needs, and the entry of `vars` that draws it.
    pub fn variable(&self, signature: &Signature) -> Option<(Slot, String)> {
        let Operator::Append(target) = *self else { return None };
        let is_free = |name: &String| {
            *name != signature.output
                && signature.slots.iter().all(|slot| slot.path.split(['.', '[']).next() != Some(name))
        };
        let path = (1..).map(|count| format!("item{}", "_".repeat(count - 1))).find(is_free)?;
        let (kind, entry) = match &signature.slots[target].kind {
            SlotKind::Sequence(Element::Number(range, Some(name))) => {
                let (low, high) = (number_text(range.low), number_text(range.high));
                (SlotKind::Number(*range), format!("{path}: {name} = {low}..={high}"))
            }
            _ => (SlotKind::Category(Vec::new()), format!("{path}: char = 'a'..='z'")),
        };
        Some((Slot { path, kind, mutable: false }, entry))
    }

    /// `None` if the result does not exist, as for half an odd integer.
    pub fn apply(&self, source: &Input, rng: &mut SmallRng) -> Option<Input> {
        let mut input = source.clone();
        if let Operator::Swap(first, second) = *self {
            input.swap(first, second);
            return Some(input);
        }
        let appended = match self {
            Operator::Append(_) => input.pop(),
            _ => None,
        };
        for target in self.targets() {
            match (self, &mut input[target]) {
                (_, Datum::Number(scalar)) => *scalar = self.apply_to_number(*scalar)?,
                (Operator::Reverse(_), Datum::Items(items)) => items.reverse(),
                (Operator::Shuffle(_), Datum::Items(items)) => items.shuffle(rng),
                (Operator::Repeat(_), Datum::Items(items)) => items.extend_from_within(..),
                (Operator::Append(_), Datum::Items(items)) => items.push(match appended.as_ref()? {
                    Datum::Number(scalar) => vec![*scalar],
                    _ => vec![Scalar::Int(rng.random_range(b'a'..=b'z').into())],
                }),
                (Operator::Upper(_), Datum::Items(items)) => *items = upper_case(items)?,
                (_, Datum::Items(items)) => {
                    for scalar in items.iter_mut().flatten() {
                        *scalar = self.apply_to_number(*scalar)?;
                    }
                }
                (_, Datum::Case(..)) => return None,
            }
        }
        Some(input)
    }

    fn apply_to_number(&self, scalar: Scalar) -> Option<Scalar> {
        let number = scalar.as_f64();
        let result = match (self, scalar) {
            (Operator::Chain(steps, _), _) => {
                return steps.iter().try_fold(scalar, |it, step| step.apply(it));
            }
            (Operator::Period(_, period), Scalar::Int(whole)) => {
                return whole.checked_add(period.value() as i128).map(Scalar::Int);
            }
            (Operator::Period(_, period), _) => number + period.value(),
            (Operator::Affine { times, shift, .. }, _) => {
                times * number + shift.as_ref().map_or(0.0, Constant::value)
            }
            (Operator::Reciprocal(_), _) => number.recip(),
            (Operator::Square(_), _) => number * number,
            _ => return None,
        };
        result.is_finite().then(|| Precision::Double.scalar(result))
    }

    fn word(&self) -> String {
        match self {
            Operator::Chain(steps, _) => {
                steps.iter().map(|it| format!("{it:?}")).collect::<Vec<_>>().join("_")
            }
            Operator::Swap(..) => "Swap".into(),
            Operator::Period(..) => "PeriT".into(),
            Operator::Affine { word, .. } => (*word).into(),
            Operator::Reciprocal(_) => "reciprocal".into(),
            Operator::Square(_) => "square".into(),
            Operator::Reverse(_) => "Reverse".into(),
            Operator::Shuffle(_) => "Shuffle".into(),
            Operator::Repeat(_) => "Repeat".into(),
            Operator::Append(_) => "Append".into(),
            Operator::Upper(_) => "Upper".into(),
        }
    }

    fn paths(&self, signature: &Signature) -> String {
        self.targets().iter().map(|&slot| &*signature.slots[slot].path).collect::<Vec<_>>().join(", ")
    }

    /// Words for the name of a test.
    pub fn title(&self, signature: &Signature) -> String {
        format!("{} {}", self.word(), self.paths(signature).replace("self.", ""))
    }

    /// The text of `dmo`.
    pub fn text(&self, signature: &Signature) -> String {
        let (word, x) = (self.word(), self.paths(signature));
        match self {
            Operator::Period(_, period) => format!("{word}({x}, {})", period.text()),
            Operator::Affine { times, shift: None, .. } => format!("Scale({x}, {times})"),
            Operator::Affine { times: 1.0, shift: Some(shift), .. } => format!("Add({x}, {})", shift.text()),
            Operator::Affine { times: -1.0, shift: Some(shift), .. } => {
                format!("{x} = {} - {x}", shift.text())
            }
            Operator::Affine { times, shift: Some(shift), .. } => {
                format!("{x} = {times}*{x} + {}", shift.text())
            }
            Operator::Reciprocal(_) => format!("{x} = 1/{x}"),
            Operator::Square(_) => format!("{x} = {x}*{x}"),
            Operator::Repeat(_) => format!("{word}({x}, 2)"),
            _ => match self.variable(signature) {
                Some((variable, _)) => format!("{word}({x}, {})", variable.path),
                None => format!("{word}({x})"),
            },
        }
    }
}

fn upper_case(characters: &[Vec<Scalar>]) -> Option<Vec<Vec<Scalar>>> {
    let mut upper = Vec::new();
    for scalar in characters.iter().flatten() {
        let character = char::from_u32(scalar.as_f64() as u32)?;
        upper.extend(character.to_uppercase().map(|it| vec![Scalar::Int(u32::from(it).into())]));
    }
    Some(upper)
}

#[test]
fn each_inverse_undoes_its_operator() {
    let apply = |steps: &[Step], scalar| steps.iter().try_fold(scalar, |it, step| step.apply(it));
    for [steps, inverse] in ARITHMETIC {
        for scalar in (-50..50).flat_map(|it| [Scalar::Int(it), Scalar::Float(it as f64 / 4.0)]) {
            assert_eq!(apply(inverse, apply(steps, scalar).unwrap()), Some(scalar));
        }
    }
}
