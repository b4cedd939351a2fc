//! Turning a measured number into the exact constant that it stands for.
//!
//! Each way to write a number has a cost, roughly its count of digits. A constant is believed only if it
//! costs clearly fewer digits than were measured, so that a chance match is rare.

use mr_syntax::formula::{Formula, Symbol, standard_value};
use mr_syntax::names::is_name_character;
use mr_syntax::operator::Arithmetic;

/// The standard constants that every search tries. Of two that cost the same, the earlier is chosen.
const STANDARD: [&str; 9] = ["PI", "LN_2", "LOG10_2", "SQRT_2", "E", "LN_10", "LOG2_10", "LOG2_E", "LOG10_E"];

/// Relative errors to assume, tightest first, each with the most that a constant may then cost.
const COST_LIMITS: [(f64, f64); 4] = [(1e-12, 9.0), (1e-9, 6.0), (2e-6, 4.0), (1e-4, 2.0)];

fn standard_symbol(name: &str) -> Symbol {
    Symbol::new(
        format!("core::f64::consts::{name}"),
        standard_value(name).expect("it is a standard constant"),
    )
}

fn literal_symbol(value: f64) -> Symbol {
    Symbol::new(format!("{:?}", value.abs()), value.abs())
}

/// Reads a constant that the user gives: `PI`, `9.81` or `GRAVITY=9.81`.
pub fn parse_symbol(text: &str) -> Result<Symbol, String> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it != 0.0);
    let is_word = |word: &str| {
        word.starts_with(|first: char| !first.is_numeric()) && word.chars().all(is_name_character)
    };
    let symbol = match text.split_once('=') {
        Some((name, value)) => number(value)
            .filter(|_| name.trim().split("::").all(is_word))
            .map(|value| Symbol::new(name.trim(), value)),
        None => {
            let standard = STANDARD.into_iter().find(|name| name.eq_ignore_ascii_case(text.trim()));
            standard.map(standard_symbol).or(number(text).map(literal_symbol))
        }
    };
    symbol.ok_or_else(|| {
        let names = STANDARD.join(", ");
        format!("a constant is a number other than 0, NAME=number for a `const` of yours, or one of {names}")
    })
}

/// An exact number, in the form `times * symbol / over`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Constant {
    times: f64,
    over: f64,
    symbol: Option<Symbol>,
    /// Whether the symbol divides instead.
    reciprocal: bool,
    /// Roughly its count of digits.
    pub cost: f64,
}

impl Constant {
    pub fn decimal(value: f64) -> Self {
        Self { times: value, over: 1.0, symbol: None, reciprocal: false, cost: digits(value) }
    }

    pub fn value(&self) -> f64 {
        match &self.symbol {
            None => self.times / self.over,
            Some(symbol) if self.reciprocal => self.times / (self.over * symbol.value()),
            Some(symbol) => self.times * symbol.value() / self.over,
        }
    }

    pub fn is_rational(&self) -> bool {
        self.symbol.is_none()
    }

    /// Whether it is written with a minus.
    pub fn is_negative(&self) -> bool {
        self.times < 0.0
    }

    pub fn scaled(&self, times: f64, over: f64) -> Self {
        let (times, over) = (self.times * times, self.over * over);
        let (mut divisor, mut rest) = (over, if times.fract() == 0.0 { times.abs() } else { 1.0 });
        while rest != 0.0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Self { times: times / divisor, over: over / divisor, ..self.clone() }
    }

    /// `factor` times this constant, without the constant's minus.
    pub fn magnitude_times(&self, factor: Formula) -> Formula {
        let symbol = self.symbol.clone().map_or(Formula::ONE, Formula::Symbol);
        let (above, below) = if self.reciprocal { (Formula::ONE, symbol) } else { (symbol, Formula::ONE) };
        let (factor, below) = match factor {
            Formula::Binary(factor, Arithmetic::Div, divisor) => (*factor, below * *divisor),
            factor => (factor, below),
        };
        Formula::magnitude(self.times) * above * factor / (Formula::magnitude(self.over) * below)
    }

    pub fn text(&self) -> String {
        let sign = if self.is_negative() { "-" } else { "" };
        match self.symbol {
            // A precondition refuses an integer over an integer.
            None if self.over != 1.0 => format!("{:?}/{}", self.times, self.over),
            _ => format!("{sign}{}", self.magnitude_times(Formula::ONE).readable(&[])),
        }
    }
}

/// The constants that a search knows of.
#[derive(Clone, Debug)]
pub(super) struct Constants {
    /// Each with what it costs to use.
    symbols: Vec<(Symbol, f64)>,
    /// The numbers in the function's body.
    pub literals: Vec<f64>,
}

impl Constants {
    pub fn new(given: &[Symbol], literals: &[f64]) -> Self {
        let mut symbols: Vec<_> = given.iter().map(|symbol| (symbol.clone(), 0.5)).collect();
        symbols.extend(STANDARD.map(|it| (standard_symbol(it), if it == "PI" { 1.0 } else { 1.5 })));
        for base in [3.0, 5.0_f64] {
            for name in ["ln", "log10", "log2", "sqrt"] {
                let call = Formula::Call(name.parse().expect("it is listed"), vec![Formula::magnitude(base)]);
                symbols.push((Symbol::new(call.readable(&[]), call.value(&[])), 2.5));
            }
        }
        let long = literals.iter().filter(|it| digits(**it) > 4.0).take(16);
        symbols.extend(long.map(|literal| (literal_symbol(*literal), 3.0)));
        Self { symbols, literals: literals.to_vec() }
    }

    /// The constant that a measurement of unknown accuracy stands for, if any is believable.
    pub fn snap(&self, value: f64) -> Option<Constant> {
        COST_LIMITS.into_iter().find_map(|(error, most)| {
            self.simplest(value, error * value.abs()).filter(|constant| constant.cost <= most)
        })
    }

    /// The cheapest constant that is at most `error` away from `value`.
    pub fn simplest(&self, value: f64, error: f64) -> Option<Constant> {
        if !value.is_finite() {
            return None;
        }
        let mut best = shortest_decimal(value, error);
        let mut consider = |constant: Constant| {
            if constant.cost < best.cost {
                best = constant;
            }
        };
        // `11.75` reads better than `47/4`.
        fraction(value, error).into_iter().filter(|it| 1000.0 % it.over != 0.0).for_each(&mut consider);
        for (symbol, cost) in &self.symbols {
            for (reciprocal, unit) in [(false, symbol.value()), (true, symbol.value().recip())] {
                let (value, error) = (value / unit, (error / unit).abs());
                // `PI/2` reads better than `0.5*PI`.
                let part = fraction(value, error).map(|it| Constant { cost: it.cost - 0.9, ..it });
                for ratio in part.into_iter().chain([shortest_decimal(value, error)]) {
                    let is_one = ratio.times.abs() == 1.0 && ratio.over == 1.0;
                    let cost =
                        cost + if is_one { 0.6 } else { ratio.cost } + if reciprocal { 0.5 } else { 0.0 };
                    consider(Constant { symbol: Some(symbol.clone()), reciprocal, cost, ..ratio });
                }
            }
        }
        Some(best)
    }
}

fn digits(value: f64) -> f64 {
    format!("{:e}", value.abs()).chars().take_while(|&it| it != 'e').filter(char::is_ascii_digit).count()
        as f64
}

pub(super) fn shortest_decimal(value: f64, error: f64) -> Constant {
    if value.abs() <= error {
        return Constant { cost: 0.0, ..Constant::decimal(0.0) };
    }
    let leading = value.abs().log10().floor() as i32;
    let rounded = |count: i32| match count - 1 - leading {
        // Powers of ten are exact, and their reciprocals are not.
        places @ 0.. => (value * 10f64.powi(places)).round() / 10f64.powi(places),
        places => (value / 10f64.powi(-places)).round() * 10f64.powi(-places),
    };
    let mut roundings = (1..16).map(|count| (rounded(count), count));
    let (times, count) = roundings.find(|(it, _)| (it - value).abs() <= error).unwrap_or((value, 17));
    // Far from 1 there are also the zeros to write.
    let cost = f64::from(count) + 0.05 * f64::from(leading.abs());
    Constant { times, over: 1.0, symbol: None, reciprocal: false, cost }
}

/// The first convergent of the continued fraction that is near enough.
fn fraction(value: f64, error: f64) -> Option<Constant> {
    let (mut before, mut now, mut rest) = ((0.0, 1.0), (1.0, 0.0), value.abs());
    while now.1 <= 100_000.0 && rest.is_finite() {
        (before, now) = (now, (rest.floor() * now.0 + before.0, rest.floor() * now.1 + before.1));
        let (times, over) = (now.0.copysign(value), now.1);
        if (times / over - value).abs() <= error {
            let cost = 1.5 + (now.0 * over).log10();
            return (over > 1.0).then_some(Constant { times, over, symbol: None, reciprocal: false, cost });
        }
        rest = rest.fract().recip();
    }
    None
}

#[cfg(test)]
mod tests {
    use std::f64::consts;

    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn measured_values_become_exact() {
        let constants = Constants::new(&[parse_symbol("G=9.80665").unwrap()], &[0.453_592_37]);
        for (value, text) in [
            (-4.0, "-4"),
            (0.5, "0.5"),
            (0.015, "0.015"),
            (2.0 / 3.0, "2.0/3"),
            (2.0 * consts::PI, "2*core::f64::consts::PI"),
            (consts::PI / 180.0, "core::f64::consts::PI/180"),
            (-consts::LOG10_2, "-core::f64::consts::LOG10_2"),
            (3f64.ln(), "f64::ln(3.0)"),
            (2.0 * 9.80665, "2*G"),
            (0.453_592_37, "0.45359237"),
        ] {
            let constant = constants.snap(value * (1.0 + 3e-14)).unwrap();
            assert_eq!(constant.text(), text);
            assert!((constant.value() / value - 1.0).abs() < 1e-15);
        }
    }

    #[test]
    fn any_short_decimal_or_small_fraction_is_recovered() {
        let (constants, mut rng) = (Constants::new(&[], &[]), SmallRng::seed_from_u64(1));
        for _ in 0..2000 {
            let over = [1.0, 100.0, 10_000.0, f64::from(rng.random_range(2..50))][rng.random_range(0..4)];
            let value = f64::from(rng.random_range(1..9999)) / over;
            let measured = value * (1.0 + rng.random_range(-1e-13..1e-13));
            assert_eq!(constants.snap(measured).map(|it| it.value()), Some(value));
        }
    }

    #[test]
    fn an_arbitrary_number_is_seldom_taken_for_a_constant() {
        let (constants, mut rng) = (Constants::new(&[], &[]), SmallRng::seed_from_u64(2));
        let matches = (0..2000).filter(|_| constants.snap(rng.random_range(0.1..10.0)).is_some()).count();
        assert!(matches < 200, "{matches}");
    }

    #[test]
    fn a_bad_constant_is_refused() {
        for text in ["", "0", "nan", "pie", "=1", "1x=2", "a b=2", "G=", "G=inf"] {
            assert!(parse_symbol(text).is_err(), "{text}");
        }
    }
}
