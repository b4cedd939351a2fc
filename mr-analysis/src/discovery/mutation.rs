//! The mutations that are tried, and what they do to an input. Their operators come from the table in mr-syntax.

use std::borrow::Cow;

use mr_runtime::value::{Path, Precision, Value};
use mr_syntax::formula::number_text;
use mr_syntax::operator::{Action, Chain, Edit, Growth, Step};
use rand::RngExt;
use rand::rngs::SmallRng;
use rand::seq::SliceRandom;

use super::constant::Constant;
use super::slot::{Element, Range, Slot, SlotKind};
use super::subject::{Input, Signature};

/// The composite operators of μMT that are tried on a number, besides their inverses and each single step.
const COMPOSITES: [&str; 4] = ["Inc_Double", "Double_Inc", "Dec_Double", "Double_Dec"];

/// An operator or an assignment, with the indices of the slots that it changes.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mutation {
    Chain(Chain, Vec<usize>),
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
    /// Adds the second number to the first.
    Shear(usize, usize),
    Edit(Edit, usize),
    Repeat(usize),
    /// Appends the input's last datum, which is that of [`Mutation::variable`].
    Append(usize),
}

/// The mutations that suit the signature, each with its inverse if that is another one.
pub(super) fn applicable(signature: &Signature) -> Vec<(Mutation, Option<Mutation>)> {
    let slots = || signature.slots.iter().enumerate().filter(|(_, slot)| slot.mutable);
    let numbers = |slot: &Slot| match slot.kind {
        SlotKind::Number(range) | SlotKind::Sequence(Element::Number(range, _)) => Some(range),
        _ => None,
    };
    let mut mutations = Vec::new();
    for (index, slot) in slots() {
        let partners = slots().filter(|(other, partner)| *other > index && is_swappable(slot, partner));
        mutations.extend(partners.map(|(other, _)| (Mutation::Swap(index, other), None)));
    }
    let mut add_chains = |targets: &[usize], with_composites: bool, is_signed: bool| {
        let on_targets = |chain| Mutation::Chain(chain, targets.to_vec());
        let chains = chains(with_composites, is_signed).into_iter();
        mutations.extend(chains.map(|(chain, inverse)| (on_targets(chain), inverse.map(on_targets))));
    };
    let numeric: Vec<(usize, Range)> =
        slots().filter_map(|(index, slot)| Some((index, numbers(slot)?))).collect();
    for &(index, range) in &numeric {
        add_chains(&[index], signature.slots[index].is_quantity(), range.low < 0.0);
    }
    if numeric.len() > 1 {
        let all: Vec<usize> = numeric.iter().map(|(index, _)| *index).collect();
        add_chains(&all, false, numeric.iter().all(|(_, range)| range.low < 0.0));
    }
    for (index, slot) in slots() {
        let SlotKind::Sequence(element) = &slot.kind else { continue };
        let by_element = match element {
            Element::Number(_, Some(_)) => vec![Mutation::Append(index)],
            Element::Char => vec![Mutation::Append(index), Mutation::Edit(Edit::Upper, index)],
            _ => Vec::new(),
        };
        let for_any = [
            Mutation::Edit(Edit::Reverse, index),
            Mutation::Edit(Edit::Shuffle, index),
            Mutation::Repeat(index),
        ];
        mutations.extend(for_any.into_iter().chain(by_element).map(|mutation| (mutation, None)));
    }
    mutations
}

/// The chains to try, each with its inverse. An inverse is not listed again by itself.
fn chains(with_composites: bool, is_signed: bool) -> Vec<(Chain, Option<Chain>)> {
    let (negations, steps): (Vec<_>, Vec<_>) = Chain::singles().partition(is_negation);
    let composites = COMPOSITES.into_iter().filter(|_| with_composites).filter_map(Chain::named);
    let mut pairs: Vec<(Chain, Option<Chain>)> = Vec::new();
    for chain in steps.into_iter().chain(composites) {
        if !pairs.iter().any(|(_, inverse)| inverse.as_ref() == Some(&chain)) {
            let inverse = chain.inverse();
            pairs.push((chain, inverse));
        }
    }
    pairs.extend(negations.into_iter().filter(|_| is_signed).map(|negation| (negation, None)));
    pairs
}

fn is_negation(chain: &Chain) -> bool {
    chain.steps().eq([Step::Negate])
}

fn is_swappable(first: &Slot, second: &Slot) -> bool {
    match (&first.kind, &second.kind) {
        (SlotKind::Number(a), SlotKind::Number(b)) => a.precision == b.precision,
        (SlotKind::Sequence(a), SlotKind::Sequence(b)) => a == b,
        _ => false,
    }
}

/// Further input patterns for a float, of the kind that Hong et al. preset.
pub(super) fn presets(slot: usize, period: Option<&Constant>) -> Vec<Mutation> {
    let affine = |times, shift, word| Mutation::Affine { slot, times, shift, word };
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
            Mutation::Reciprocal(slot),
            Mutation::Square(slot),
        ],
    });
    presets
}

/// For a function of two integers, each plus the other. That leaves a remainder or a common divisor as it is.
pub(super) fn shears(signature: &Signature) -> Vec<Mutation> {
    let is_integer =
        |slot: &Slot| slot.mutable && slot.is_quantity() && slot.precision() == Precision::Integer;
    match Vec::from_iter((0..signature.slots.len()).filter(|&slot| is_integer(&signature.slots[slot])))[..] {
        [a, b] => vec![Mutation::Shear(a, b), Mutation::Shear(b, a)],
        _ => Vec::new(),
    }
}

impl Mutation {
    pub fn targets(&self) -> Vec<usize> {
        use Mutation::*;
        match *self {
            Chain(_, ref slots) => slots.clone(),
            Swap(first, second) => vec![first, second],
            Period(slot, _) | Affine { slot, .. } | Reciprocal(slot) | Square(slot) | Shear(slot, _) => {
                vec![slot]
            }
            Edit(_, slot) | Repeat(slot) | Append(slot) => vec![slot],
        }
    }

    pub fn is_composite(&self) -> bool {
        matches!(self, Mutation::Chain(chain, _) if chain.steps().count() > 1)
    }

    pub fn is_negation(&self) -> bool {
        matches!(self, Mutation::Chain(chain, _) if is_negation(chain))
    }

    pub fn is_preset(&self) -> bool {
        matches!(
            self,
            Mutation::Affine { .. } | Mutation::Reciprocal(_) | Mutation::Square(_) | Mutation::Shear(..)
        )
    }

    /// Upper case does so for some letters.
    pub fn changes_a_length(&self) -> bool {
        matches!(self, Mutation::Repeat(_) | Mutation::Append(_) | Mutation::Edit(Edit::Upper, _))
    }

    /// The slot of the further value that this operator needs, and the entry of `vars` that draws it.
    pub fn variable(&self, signature: &Signature) -> Option<(Slot, String)> {
        let Mutation::Append(target) = *self else { return None };
        let is_free = |path: &Path| {
            path.to_string() != signature.output
                && !signature.slots.iter().any(|slot| slot.path.starts_with(path))
        };
        let path = (0..).map(|count| Path::root(format!("item{}", "_".repeat(count)))).find(is_free)?;
        let (kind, entry) = match &signature.slots[target].kind {
            SlotKind::Sequence(Element::Number(range, Some(name))) => {
                let (low, high) = (number_text(range.low), number_text(range.high));
                let domain = if range.bounded { format!(" = {low}..={high}") } else { String::new() };
                (SlotKind::Number(*range), format!("{path}: {name}{domain}"))
            }
            _ => (SlotKind::Category(Vec::new()), format!("{path}: char = 'a'..='z'")),
        };
        Some((Slot { path, kind, mutable: false }, entry))
    }

    /// `None` if the result does not exist, as for half an odd integer.
    pub fn apply(&self, source: &Input, rng: &mut SmallRng) -> Option<Input> {
        let mut input = source.clone();
        if let Mutation::Swap(first, second) = *self {
            input.swap(first, second);
            return Some(input);
        }
        if let Mutation::Shear(target, other) = *self {
            let (Value::Int(old), Value::Int(added)) = (&input[target], &input[other]) else { return None };
            input[target] = Value::Int(old.checked_add(*added)?);
            return Some(input);
        }
        let appended = match self {
            Mutation::Append(_) => input.pop(),
            _ => None,
        };
        for target in self.targets() {
            let old = &input[target];
            let Some(mut items) = old.items().map(Cow::into_owned) else {
                input[target] = self.apply_to_number(old)?;
                continue;
            };
            match self {
                Mutation::Edit(Edit::Reverse, _) => items.reverse(),
                Mutation::Edit(Edit::Shuffle, _) => items.shuffle(rng),
                Mutation::Edit(Edit::Upper, _) => items = upper_case(old)?,
                Mutation::Repeat(_) => items.extend_from_within(..),
                Mutation::Append(_) => items.push(match appended.clone()? {
                    number @ (Value::Int(_) | Value::Float(_)) => number,
                    _ => Value::Char(rng.random_range(b'a'..=b'z').into()),
                }),
                _ => items = items.iter().map(|item| self.apply_to_number(item)).collect::<Option<_>>()?,
            }
            input[target] = old.with_items(items)?;
        }
        Some(input)
    }

    fn apply_to_number(&self, value: &Value) -> Option<Value> {
        let number = value.as_f64()?;
        let result = match (self, value) {
            (Mutation::Chain(chain, _), Value::Int(whole)) => {
                return chain.steps().try_fold(*whole, |x, step| step.apply_exactly(x)).map(Value::Int);
            }
            (Mutation::Chain(chain, _), _) => {
                return Some(Value::Float(chain.steps().fold(number, |x, step| step.apply(x))));
            }
            (Mutation::Period(_, period), Value::Int(whole)) => {
                return whole.checked_add(period.value() as i128).map(Value::Int);
            }
            (Mutation::Period(_, period), _) => number + period.value(),
            (Mutation::Affine { times, shift, .. }, _) => {
                times * number + shift.as_ref().map_or(0.0, Constant::value)
            }
            (Mutation::Reciprocal(_), _) => number.recip(),
            (Mutation::Square(_), _) => number * number,
            _ => return None,
        };
        result.is_finite().then_some(Value::Float(result))
    }

    /// The name of its operator, or a word for an assignment.
    fn word(&self) -> String {
        let word = match self {
            Mutation::Chain(chain, _) => return chain.name(),
            Mutation::Swap(..) => Action::Swap.name(),
            Mutation::Period(..) => Action::Period.name(),
            Mutation::Edit(edit, _) => Action::Edit(*edit).name(),
            Mutation::Repeat(_) => Action::Grow(Growth::Repeat).name(),
            Mutation::Append(_) => Action::Grow(Growth::Append).name(),
            Mutation::Affine { word, .. } => word,
            Mutation::Reciprocal(_) => "reciprocal",
            Mutation::Square(_) => "square",
            Mutation::Shear(..) => "shear",
        };
        word.to_owned()
    }

    fn paths(&self, signature: &Signature) -> String {
        self.targets()
            .iter()
            .map(|&slot| signature.slots[slot].path.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Words for the name of a test.
    pub fn title(&self, signature: &Signature) -> String {
        format!("{} {}", self.word(), self.paths(signature).replace("self.", ""))
    }

    /// The text of `dmo`.
    pub fn text(&self, signature: &Signature) -> String {
        let (word, x) = (self.word(), self.paths(signature));
        match self {
            Mutation::Period(_, period) => format!("{word}({x}, {})", period.text()),
            Mutation::Affine { times, shift: None, .. } => format!("Scale({x}, {times})"),
            Mutation::Affine { times: 1.0, shift: Some(shift), .. } => format!("Add({x}, {})", shift.text()),
            Mutation::Affine { times: -1.0, shift: Some(shift), .. } => {
                format!("{x} = {} - {x}", shift.text())
            }
            Mutation::Affine { times, shift: Some(shift), .. } => {
                format!("{x} = {times}*{x} + {}", shift.text())
            }
            Mutation::Reciprocal(_) => format!("{x} = 1/{x}"),
            Mutation::Square(_) => format!("{x} = {x}*{x}"),
            Mutation::Shear(_, other) => format!("{x} = {x} + {}", signature.slots[*other].path),
            Mutation::Repeat(_) => format!("{word}({x}, 2)"),
            _ => match self.variable(signature) {
                Some((variable, _)) => format!("{word}({x}, {})", variable.path),
                None => format!("{word}({x})"),
            },
        }
    }
}

fn upper_case(text: &Value) -> Option<Vec<Value>> {
    let Value::Str(text) = text else { return None };
    Some(text.chars().flat_map(char::to_uppercase).map(Value::Char).collect())
}
