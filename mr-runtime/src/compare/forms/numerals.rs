//! What the numbers in a `Debug` form are: `f32`, `f64` or exact decimals.
//!
//! `0.1` may be any of them. So the value is printed once more with many decimals, at which a float shows its binary
//! error and a decimal is padded with zeros.

use crate::number::{Exact, Number, Operation, Scalar};
use crate::value::{Piece, pieces};
use std::collections::HashMap;
use std::fmt::{Debug, Display};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

/// Some decimal types panic if they are asked for more digits than they hold, so fewer are tried next.
const DECIMALS: [usize; 3] = [20, 10, 3];

/// The types that would print a number as it was printed.
#[derive(Clone, Copy, Default)]
struct Fits {
    single: bool,
    double: bool,
    decimal: bool,
}

impl Fits {
    /// `long` equals `short` if the `Debug` impl does not hand the number of decimals on.
    fn of(short: &str, long: &str, decimals: usize) -> Fits {
        let padding = long.strip_prefix(short);
        Fits {
            single: prints_so::<f32>(short, long, decimals),
            double: prints_so::<f64>(short, long, decimals),
            decimal: padding.is_some_and(|padding| padding.trim_matches(['0', '.']).is_empty()),
        }
    }
}

fn prints_so<F: FromStr + Debug + Display>(short: &str, long: &str, decimals: usize) -> bool {
    short.parse().is_ok_and(|float: F| {
        (format!("{float:?}") == short || float.to_string() == short)
            && (long == short || format!("{float:.decimals$}") == long)
    })
}

/// The numbers of one value, by their text.
pub(super) struct Numerals(HashMap<String, Fits>);

impl Numerals {
    pub(super) fn of(value: &dyn Debug, text: &str) -> Numerals {
        let print =
            |decimals| catch_unwind(AssertUnwindSafe(|| (format!("{value:.decimals$?}"), decimals))).ok();
        let (long, decimals) = DECIMALS.into_iter().find_map(print).unwrap_or_default();
        let [shorts, longs] =
            [text, &long].map(|text| Vec::from_iter(pieces(text).filter_map(Piece::number)));
        let longs = if longs.len() == shorts.len() { &longs } else { &shorts };
        let mut all = HashMap::<String, Fits>::new();
        for (short, long) in shorts.iter().zip(longs) {
            let (fits, known) = (Fits::of(short, long, decimals), all.entry(short.to_string()).or_default());
            known.single |= fits.single;
            known.double |= fits.double;
            known.decimal |= fits.decimal;
        }
        Numerals(all)
    }

    fn fits(&self, text: &str) -> Fits {
        self.0.get(text).copied().unwrap_or_default()
    }

    /// Whether several are surely `f32`, and none is surely `f64`.
    fn are_single(&self) -> bool {
        self.0.values().filter(|fits| fits.single && !fits.double).count() >= 2
            && !self.0.values().any(|fits| fits.double && !fits.single)
    }
}

/// Reads pairs of numbers from the two sides of a comparison.
pub(super) struct Reader {
    pub(super) sides: [Numerals; 2],
    pub(super) type_name: &'static str,
    /// Whether what may be a decimal is taken for one, so that a gap of just `tol` is not pushed over it.
    pub(super) prefers_decimals: bool,
}

impl Reader {
    /// `None` for decimals that are too long to hold.
    pub(super) fn read(&self, texts: [&str; 2]) -> Option<[Number; 2]> {
        let [left, right] = [0, 1].map(|side| self.sides[side].fits(texts[side]));
        let (single, double) = (left.single && right.single, left.double && right.double);
        let is_decimal = !(single || double) || (self.prefers_decimals && left.decimal && right.decimal);
        if is_decimal && let Some(decimals) = both(texts, exact) {
            Some(decimals)
        } else if single && (!double || self.seem_single(texts)) {
            both(texts, |text| Some(text.parse::<f32>().ok()?.number()))
        } else {
            both(texts, |text| Some(text.parse::<f64>().ok().filter(|_| double)?.number()))
        }
    }

    /// Decides for a pair such as `0.5` and `0.25`, which both kinds of float print alike.
    fn seem_single(&self, texts: [&str; 2]) -> bool {
        let (names_single, names_double) = (self.type_name.contains("f32"), self.type_name.contains("f64"));
        if names_single != names_double {
            return names_single;
        }
        let [left, right] = texts.map(|text| text.parse::<f32>().unwrap_or_default().to_bits());
        (1..=4).contains(&left.abs_diff(right))
            || texts.into_iter().any(looks_computed)
            || self.sides.iter().any(Numerals::are_single)
    }
}

/// Whether it has the digits that arithmetic on `f32` leaves, which a count or a price does not.
fn looks_computed(text: &str) -> bool {
    let decimals = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let digits = text.trim_start_matches(['-', '0', '.']).bytes().filter(u8::is_ascii_digit).count();
    let is_binary = text.parse::<f32>().map(f64::from) == text.parse();
    decimals >= 3 && (is_binary || digits >= 7)
}

pub(super) fn both<T>(texts: [&str; 2], read: impl Fn(&str) -> Option<T>) -> Option<[T; 2]> {
    Some([read(texts[0])?, read(texts[1])?])
}

pub(super) fn is_integer(text: &str) -> bool {
    text.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}

/// A whole number or a decimal with no exponent, if it fits.
pub(super) fn exact(text: &str) -> Option<Number> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = 10i128.checked_pow(fraction.len().try_into().ok()?)?;
    Exact::from(digits).checked(Operation::Div, scale.into()).ok().map(Number::Exact)
}

/// A `Duration`, which is measured in seconds whichever unit it prints in.
pub(super) fn seconds(text: &str) -> Option<Number> {
    let units = [("ns", 1_000_000_000), ("µs", 1_000_000), ("ms", 1000), ("s", 1)];
    let (amount, per_second) = units.iter().find_map(|(unit, it)| Some((text.strip_suffix(unit)?, it)))?;
    Some(exact(amount)?.loosely(Operation::Div, per_second.number()))
}

/// What a big decimal or a fraction displays as, to the 36 digits that an `Exact` holds.
pub(super) fn displayed(text: &str) -> Option<Number> {
    if let Some((numerator, denominator)) = text.split_once('/') {
        let [numerator, denominator] = both([numerator, denominator], exact)?;
        return Some(numerator.loosely(Operation::Div, denominator));
    }
    let float: f64 = text.parse().ok()?;
    let cut = text.get(..36).filter(|cut| cut.contains('.') && !text.contains(['e', 'E']));
    Some(exact(cut.unwrap_or(text)).unwrap_or(float.number()))
}
