//! Amounts of money: how they are drawn, and their arithmetic with plain numbers.

use crate::arithmetic::native::Checked;
use crate::arithmetic::{Apply, OperationType};
use crate::base::comparator::Comparator;
use crate::base::skip::{Skip, or_skip};
use crate::generate::ints::Ints;
use crate::generate::ranges::{End, Numeric, Ranged, unbounded, whole};
use crate::generate::std_types::{draw, write_parsed};
use crate::generate::{AnyGenerator, BoxedGenerator, Generator, Source};
use crate::number::{Exact, Number, Operation, Primitive, Scalar};
use crate::tape::constants::{Constants, Hints, LeaveWindow};
use crate::tape::style::{Style, Tactic};
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::{Nesting, Precision, Shape, ShapeKind, Window};
use rust_decimal::Decimal;
use std::ops::Bound;

const GREATEST: i128 = (1 << 96) - 1;
/// The decimal places that are drawn, unless a range needs more. So few keep products of amounts exact.
const USUAL_PLACES: u32 = 4;
const MOST_PLACES: u32 = 20;
/// A float tells apart all counts below this.
const EXACT_IN_FLOAT: i128 = 1_000_000_000_000_000;

/// The powers of ten, as `Ints::units` wants them.
static POWERS: [i128; MOST_PLACES as usize + 1] = {
    let (mut powers, mut places) = ([1; MOST_PLACES as usize + 1], 1);
    while places < powers.len() {
        powers[places] = 10 * powers[places - 1];
        places += 1;
    }
    powers
};

fn number_of(decimal: &Decimal) -> Number {
    decimal.mantissa().number().apply(Operation::Div, 10i128.pow(decimal.scale()).number())
}

fn scaled(number: Number, places: u32) -> Number {
    number.loosely(Operation::Mul, POWERS[places as usize].number())
}

/// A range of amounts, counted in *ticks*, which are units of its last decimal place.
///
/// The tape holds the amount as a float, so it shrinks toward whole amounts, and tools take it for a plain number.
struct Amounts {
    places: u32,
    /// The range as it was written.
    bounds: (Bound<Number>, Bound<Number>),
    ticks: Ints,
    /// The same range in cents and in whole amounts, if it holds any.
    cents: Option<Ints>,
    wholes: Option<Ints>,
    /// The constants that `Ints` would miss, in ticks: fractions, and the digits of `Decimal::new(1999, 2)`.
    fractions: Vec<(i128, LeaveWindow)>,
}

/// Enough places for a narrow range to have many values, and for its ends to be among them.
fn places_for(low: Bound<Number>, high: Bound<Number>) -> u32 {
    let given =
        |bound| if let Bound::Included(end) | Bound::Excluded(end) = bound { Some(end) } else { None };
    let ends = [given(low), given(high)];
    let width = ends[0].zip(ends[1]).map_or(1.0, |(low, high)| high.float() - low.float());
    let is_wide = |places: &u32| width <= 0.0 || width * POWERS[*places as usize] as f64 >= 100.0;
    let has_ends = |places: &u32| ends.iter().flatten().all(|&end| scaled(end, *places).is_whole());
    let fewest = (USUAL_PLACES..MOST_PLACES).find(is_wide).unwrap_or(MOST_PLACES);
    // An end such as `1/3` has no last place.
    (fewest..=fewest.max(12)).find(has_ends).unwrap_or(fewest)
}

impl Amounts {
    fn new(low: Bound<Number>, high: Bound<Number>, text: &str) -> Amounts {
        let places = places_for(low, high);
        let limit = GREATEST.saturating_mul(POWERS[places as usize]);
        let in_ticks = |bound: Bound<Number>| bound.map(|end| scaled(end, places));
        let mut ticks =
            whole("Decimal", in_ticks(low), in_ticks(high), (-limit, limit), ChoiceKind::Number, text);
        ticks.units = &POWERS[places as usize..=places as usize];
        let coarser = |kept: usize| {
            let unit = POWERS[places as usize - kept];
            let (least, most) = (-(-ticks.least).div_euclid(unit), ticks.most.div_euclid(unit));
            let given = |bound, end| (!matches!(bound, Bound::Unbounded)).then_some(end);
            let mut ints =
                Ints::new(given(low, least), given(high, most), (least, most), ChoiceKind::Number)?;
            ints.units = &POWERS[kept..=kept];
            Some(ints)
        };
        let (cents, wholes) = (coarser(2), coarser(0));
        Amounts { places, bounds: (low, high), ticks, cents, wholes, fractions: Vec::new() }
    }

    fn ticks_in_one(&self) -> i128 {
        POWERS[self.places as usize]
    }

    fn float(&self, ticks: i128) -> f64 {
        ticks as f64 / self.ticks_in_one() as f64
    }

    fn window(&self) -> Window {
        Window { low: self.float(self.ticks.low), high: self.float(self.ticks.high), ..self.ticks.window() }
    }

    /// The nearest amount of the range, and the float that gives exactly that again.
    fn nearest(&self, float: f64) -> (i128, f64) {
        let ticks = (float * self.ticks_in_one() as f64).round() as i128;
        let clamped = |ticks: i128| ticks.clamp(self.ticks.least, self.ticks.most);
        if ticks.unsigned_abs() < EXACT_IN_FLOAT as u128 {
            (clamped(ticks), self.float(clamped(ticks)))
        } else {
            (clamped((float as i128).saturating_mul(self.ticks_in_one())), float)
        }
    }

    fn fresh(&self, source: &mut Source) -> i128 {
        let (cent, tactic) = (self.ticks_in_one() / 100, source.odds[source.roll(16)]);
        if matches!(tactic, Tactic::Constant | Tactic::Sweep)
            && !self.fractions.is_empty()
            && source.roll(3) == 0
        {
            let (constant, leave) = self.fractions[source.roll(self.fractions.len())];
            let ticks = constant.saturating_add([0, 0, cent, -cent][source.roll(4)]);
            let is_usual = (self.ticks.low..=self.ticks.high).contains(&ticks);
            if is_usual
                || (self.ticks.allows(ticks) && leave != LeaveWindow::Never && leave.is_granted(source))
            {
                return ticks;
            }
        }
        // Amounts can be equal, or a step apart, only if they are counted in the same unit.
        let unit = match source.style {
            Style::Sweep(_) => 3,
            Style::Uniform | Style::Mixed => source.roll(8),
            _ => (source.memory.shared_bits >> 16 & 7) as usize,
        };
        let ticks = match (unit, &self.wholes, &self.cents) {
            (0 | 1, Some(wholes), _) => wholes.fresh(source) * self.ticks_in_one(),
            (0..=5, _, Some(cents)) => cents.fresh(source) * cent,
            (6, _, Some(cents)) => (cents.fresh(source) * cent).saturating_add(cent / 2),
            _ => self.ticks.fresh(source),
        };
        ticks.min(self.ticks.most)
    }

    /// It has no trailing zeros, except that tenths are written as cents.
    fn decimal(&self, mut digits: i128) -> Decimal {
        let mut places = self.places;
        while places > 0 && (digits % if places == 2 { 100 } else { 10 } == 0 || digits.abs() > GREATEST) {
            (digits, places) = (digits / 10, places - 1);
        }
        Decimal::from_i128_with_scale(digits, places)
    }

    /// Each counter with its decimal places.
    fn counters(&mut self) -> impl Iterator<Item = (&mut Ints, u32)> {
        let all = [(Some(&mut self.ticks), self.places), (self.cents.as_mut(), 2), (self.wholes.as_mut(), 0)];
        all.into_iter().filter_map(|(ints, places)| Some((ints?, places)))
    }
}

impl Generator<Decimal> for Amounts {
    fn draw(&self, source: &mut Source) -> Decimal {
        let simplest = self.float(0.clamp(self.ticks.least, self.ticks.most));
        let (allowed, window) = (self.float(self.ticks.least)..=self.float(self.ticks.most), self.window());
        let read = |choice: Choice| Some(choice.float()).filter(|float| allowed.contains(float));
        let dictated = source.dictated(simplest, read, |float| (window.low..=window.high).contains(float));
        let (ticks, float) = self.nearest(dictated.unwrap_or_else(|| self.float(self.fresh(source))));
        source.record(
            Choice::Float(float),
            Slot { kind: ChoiceKind::Number, simplest: Choice::Float(simplest), window },
        );
        self.decimal(ticks)
    }

    fn contains(&self, amount: &Decimal) -> bool {
        let holds = |bound, strict: Comparator, loose: Comparator| match bound {
            Bound::Included(end) => loose.holds(number_of(amount).order(&end)),
            Bound::Excluded(end) => strict.holds(number_of(amount).order(&end)),
            Bound::Unbounded => true,
        };
        holds(self.bounds.0, Comparator::Gt, Comparator::Ge)
            && holds(self.bounds.1, Comparator::Lt, Comparator::Le)
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        self.counters().for_each(|(ints, places)| ints.guide(op, scaled(bound, places)));
    }

    fn prepare(&mut self, hints: Hints) {
        self.counters().for_each(|(ints, _)| ints.prepare(hints));
        let in_ticks = |(number, leave): (Number, _)| {
            (scaled(number, if number.is_whole() { self.places - 2 } else { self.places }).floor(), leave)
        };
        self.fractions = hints.numbers().into_iter().map(in_ticks).collect();
    }

    fn shape(&self, _: &Constants, _: &mut Nesting) -> Shape {
        Shape::of::<Decimal>(ShapeKind::Number(Precision::Double, self.window()))
    }
}

#[diagnostic::do_not_recommend]
impl Numeric for Decimal {}

#[diagnostic::do_not_recommend]
impl Ranged for Decimal {
    fn range(low: Bound<Number>, high: Bound<Number>, text: &str) -> BoxedGenerator<Self> {
        Box::new(Amounts::new(low, high, text))
    }
}

#[diagnostic::do_not_recommend]
impl End<Decimal> for Decimal {
    fn end(&self) -> Number {
        number_of(self)
    }
}

draw!([] Decimal: unbounded(), Decimal::range(Bound::Included(Decimal::MIN.end()), Bound::Included(Decimal::MAX.end()), "any()");
    fn __write(&self, out: &mut String) -> std::fmt::Result {
        write_parsed(out, self, "rust_decimal::Decimal")
    }
);

/// `Decimal`'s own operators would panic where those of the attribute language skip the group.
fn checked(operation: Operation, left: Decimal, right: Decimal) -> Decimal {
    let result = match operation {
        Operation::Add => left.checked_add(right),
        Operation::Sub => left.checked_sub(right),
        Operation::Mul => left.checked_mul(right),
        _ if right.is_zero() => Skip::DivisionByZero.raise(),
        Operation::Div => left.checked_div(right),
        Operation::Rem => left.checked_rem(right),
    };
    result.unwrap_or_else(|| Skip::TooLarge.raise())
}

/// A plain number as a numerator and a denominator. A float is the decimal that it prints as.
fn fraction(number: Number) -> (Decimal, Decimal) {
    let whole = |exact: Exact| Decimal::try_from_i128_with_scale(i128::fit(&exact)?, 0).ok();
    or_skip(match number {
        Number::Exact(exact) => {
            whole(Exact { denominator: 1, ..exact }).zip(whole(exact.denominator.exact()))
        }
        Number::Real(real) => {
            let text = if real.single { (real.value as f32).to_string() } else { real.value.to_string() };
            text.parse().ok().zip(Some(Decimal::ONE))
        }
    })
}

/// Multiplies before it divides, so that `3*f/4` and `f*(1/3)` round no more than they must.
fn with_number(operation: Operation, amount: Decimal, number: Number, is_amount_first: bool) -> Decimal {
    let (numerator, denominator) = fraction(number);
    let quotient = |left, right| checked(Operation::Div, left, right);
    match operation {
        Operation::Mul => quotient(checked(operation, amount, numerator), denominator),
        Operation::Div if is_amount_first => {
            quotient(checked(Operation::Mul, amount, denominator), numerator)
        }
        _ if is_amount_first => checked(operation, amount, quotient(numerator, denominator)),
        _ => checked(operation, quotient(numerator, denominator), amount),
    }
}

impl<O: OperationType> Apply<O, Decimal, Decimal> for Checked {
    type Out = Decimal;

    fn apply(left: &Decimal, right: &Decimal) -> Decimal {
        checked(O::OPERATION, *left, *right)
    }
}

impl<O: OperationType, S: Scalar> Apply<O, Decimal, S> for Checked {
    type Out = Decimal;

    fn apply(left: &Decimal, right: &S) -> Decimal {
        with_number(O::OPERATION, *left, right.number(), true)
    }
}

impl<O: OperationType, S: Scalar> Apply<O, S, Decimal> for Checked {
    type Out = Decimal;

    fn apply(left: &S, right: &Decimal) -> Decimal {
        with_number(O::OPERATION, *right, left.number(), false)
    }
}
