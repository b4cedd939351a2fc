//! NumberUtil: text to the narrowest number that holds it.

use mr_runtime::metamorphic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i32),
    Long(i64),
    Big(i128),
    Float(f32),
    Double(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Blank,
    Malformed,
    TooLarge,
}

/// Reads a numeral, after an optional minus: hex after `0x`, `0X` or `#`, octal after `0`, otherwise decimal.
///
/// The suffix `l` asks for at least 64 bits, `f` for a `Float` and `d` for a `Double`, each in either case.
/// A point or an exponent without a suffix gives a `Double`.
#[metamorphic(source(text = one_of(spec::numerals())))]
#[metamorphic(name = either_case, dmo = "Upper(text)", rel = "eq(f)")]
#[metamorphic(
    name = inc_double,
    vars(n: i128 = i64::MIN..=i64::MAX, style: spec::Style = any()),
    rel = "spec::whole(f(&style.write(2*(n + 1)))) == 2*spec::whole(f(&style.write(n))) + 2"
)]
#[metamorphic(
    name = any_notation,
    vars(n: i128 = i64::MIN..=i64::MAX, style: spec::Style = any()),
    rel = "f(&style.write(n)) == f(&style.in_decimal().write(n))"
)]
#[metamorphic(
    name = complement_is_as_wide,
    vars(n: i128 = one_of(spec::edges()), style: spec::Style = any()),
    rel = "spec::bits(f(&style.write(-1 - n))) == spec::bits(f(&style.write(n)))"
)]
#[metamorphic(
    name = past_the_top_is_wider,
    vars(n: i128 = one_of([i32::MAX.into(), i64::MAX.into()])),
    rel = "spec::bits(f(&spec::DECIMAL.write(n + 1))) == 2*spec::bits(f(&spec::DECIMAL.write(n)))"
)]
#[metamorphic(
    name = suffix_l_widens,
    source(text = one_of(spec::integers(0..=99))),
    dmo = "Append(text, 'l')",
    rel = "spec::whole(f2) == spec::whole(f) && spec::bits(f2) == 2*spec::bits(f)"
)]
#[metamorphic(
    name = suffix_f_narrows,
    source(text = one_of(spec::DECIMALS)),
    dmo = "Append(text, 'f')",
    rel = "spec::real(f2) == spec::real(f) && 2*spec::bits(f2) == spec::bits(f)"
)]
#[metamorphic(name = suffix_d_is_implied, source(text = one_of(spec::DECIMALS)), dmo = "Append(text, 'd')", rel = "eq(f)")]
#[metamorphic(
    name = minus_negates,
    when = "!text.starts_with('-')",
    dmo = "Prepend(text, '-')",
    rel = "spec::real(f2) == -spec::real(f)"
)]
#[metamorphic(
    name = refuses_a_stray_character,
    vars(at: usize = 0..24, stray: char = one_of(" z_".chars())),
    dmo = "text = spec::insert(text, at, stray)",
    rel = "f.is_ok() && f2.is_err()"
)]
#[metamorphic(name = refuses_a_plus, dmo = "Prepend(text, '+')", rel = "f.is_ok() && f2.is_err()")]
#[metamorphic(name = refuses_no_digits, dmo = "text = spec::without_digits(text)", rel = "f.is_ok() && f2.is_err()")]
pub fn create_number(text: &str) -> Result<Number, Refusal> {
    if text.trim().is_empty() {
        return Err(Refusal::Blank);
    }
    let (sign, unsigned) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text),
    };
    let (body, long) = match unsigned.strip_suffix(['l', 'L']) {
        Some(body) => (body, true),
        None => (unsigned, false),
    };
    if let Some(digits) = strip_hex_prefix(body) {
        return Ok(narrowest(sign * magnitude(digits, 16)?, long));
    }
    if !long && body.contains(['.', 'e', 'E', 'f', 'F', 'd', 'D']) {
        return floating(text);
    }
    let radix = if body.starts_with('0') { 8 } else { 10 };
    Ok(narrowest(sign * magnitude(body, radix)?, long))
}

fn strip_hex_prefix(text: &str) -> Option<&str> {
    ["0x", "0X", "#"].iter().find_map(|prefix| text.strip_prefix(prefix))
}

fn magnitude(digits: &str, radix: u32) -> Result<i128, Refusal> {
    if digits.is_empty() {
        return Err(Refusal::Malformed);
    }
    let mut value: i128 = 0;
    for character in digits.chars() {
        let digit = character.to_digit(radix).ok_or(Refusal::Malformed)?;
        let shifted = value.checked_mul(i128::from(radix)).ok_or(Refusal::TooLarge)?;
        value = shifted.checked_add(i128::from(digit)).ok_or(Refusal::TooLarge)?;
    }
    Ok(value)
}

fn narrowest(value: i128, long: bool) -> Number {
    if !long && value >= i128::from(i32::MIN) && value <= i128::from(i32::MAX) {
        Number::Int(value as i32)
    } else if value >= i128::from(i64::MIN) && value <= i128::from(i64::MAX) {
        Number::Long(value as i64)
    } else {
        Number::Big(value)
    }
}

fn floating(text: &str) -> Result<Number, Refusal> {
    let body = text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text);
    // The standard parser also takes a plus sign, "inf" and "nan".
    if !body.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Err(Refusal::Malformed);
    }
    if text.ends_with(['f', 'F']) {
        body.parse().map(Number::Float).or(Err(Refusal::Malformed))
    } else {
        body.parse().map(Number::Double).or(Err(Refusal::Malformed))
    }
}

/// Whether the text has the form that [`create_number`] reads, found without converting it.
#[metamorphic(source(text = one_of(spec::numerals())))]
#[metamorphic(name = either_case, dmo = "Upper(text)", rel = "eq(f)")]
#[metamorphic(name = one_minus, dmo = "Prepend(text, '-')", rel = "(f2 == f) != text.starts_with('-')")]
#[metamorphic(
    name = refuses_a_stray_character,
    vars(at: usize = 0..24, stray: char = one_of(" z_".chars())),
    dmo = "text = spec::insert(text, at, stray)",
    rel = "f && !f2"
)]
#[metamorphic(name = refuses_no_digits, dmo = "text = spec::without_digits(text)", rel = "f && !f2")]
#[metamorphic(name = refuses_l_after_a_fraction, source(text = one_of(spec::DECIMALS)), dmo = "Append(text, 'L')", rel = "f && !f2")]
#[metamorphic(name = refuses_a_second_point, when = "text.contains('.')", dmo = "Prepend(text, '.')", rel = "f && !f2")]
#[metamorphic(
    name = only_octal_refuses_an_8,
    source(text = one_of(spec::integers(1..=99))),
    dmo = "Append(text, '8')",
    rel = "(f2 != f) == (text.starts_with('0') && !text.contains(['x', 'X']))"
)]
pub fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let whole = unsigned.strip_suffix(['l', 'L']).unwrap_or(unsigned);
    if let Some(digits) = strip_hex_prefix(whole) {
        return all_digits(digits, 16);
    }
    if all_digits(whole, 10) {
        return !whole.starts_with('0') || all_digits(whole, 8);
    }
    let decimal = unsigned.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(unsigned);
    match decimal.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => {
            is_mantissa(mantissa) && all_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10)
        }
        None => is_mantissa(decimal),
    }
}

fn all_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|character| character.is_digit(radix))
}

fn is_mantissa(text: &str) -> bool {
    let mut digits = 0;
    let mut points = 0;
    for character in text.chars() {
        if character == '.' {
            points += 1;
        } else if character.is_ascii_digit() {
            digits += 1;
        } else {
            return false;
        }
    }
    digits > 0 && points <= 1
}

/// The terms in which the relations speak. They share no code with the program.
#[cfg(test)]
mod spec {
    use super::{Number, Refusal};

    type Output = Result<Number, Refusal>;

    /// Each is exact in an `f32`.
    pub const DECIMALS: [&str; 9] =
        ["1.5", "0.25", ".5", "19.", "08.125", "2e3", "1.5e+2", "25e-2", "9.75e1"];

    #[derive(Clone, Copy, Debug, mr_runtime::Draw)]
    pub enum Notation {
        Decimal,
        Octal,
        Hex,
        UpperHex,
        Hash,
    }

    /// A way to write an integer.
    #[derive(Clone, Copy, Debug, mr_runtime::Draw)]
    pub struct Style {
        notation: Notation,
        long: bool,
    }

    pub const DECIMAL: Style = Style { notation: Notation::Decimal, long: false };

    impl Style {
        pub fn write(self, value: i128) -> String {
            let (sign, suffix) = (if value < 0 { "-" } else { "" }, if self.long { "l" } else { "" });
            let size = value.unsigned_abs();
            match self.notation {
                Notation::Decimal => format!("{sign}{size}{suffix}"),
                Notation::Octal => format!("{sign}0{size:o}{suffix}"),
                Notation::Hex => format!("{sign}0x{size:x}{suffix}"),
                Notation::UpperHex => format!("{sign}0X{size:X}{suffix}"),
                Notation::Hash => format!("{sign}#{size:x}{suffix}"),
            }
        }

        pub fn in_decimal(self) -> Style {
            Style { notation: Notation::Decimal, ..self }
        }
    }

    /// The values next to each change of width.
    pub fn edges() -> Vec<i128> {
        [1, 1 << 31, 1 << 63].into_iter().flat_map(|edge| [edge - 1, edge, edge + 1]).collect()
    }

    /// The values in every notation, with no suffix.
    pub fn integers(values: impl IntoIterator<Item = i128>) -> Vec<String> {
        let notations =
            [Notation::Decimal, Notation::Octal, Notation::Hex, Notation::UpperHex, Notation::Hash];
        let styles = notations.map(|notation| Style { notation, long: false });
        values.into_iter().flat_map(|value| styles.map(|style| style.write(value))).collect()
    }

    /// Numerals of every form, with and without a sign and a suffix.
    pub fn numerals() -> Vec<String> {
        let integers = integers([0, 7, 90, 0xfade, 1 << 31, 1 << 63]);
        let integers = integers.iter().flat_map(|text| ["", "l"].map(|suffix| format!("{text}{suffix}")));
        let decimals =
            DECIMALS.iter().flat_map(|text| ["", "f", "d"].map(|suffix| format!("{text}{suffix}")));
        let unsigned = integers.chain(decimals).chain(["3f", "12d"].map(String::from));
        unsigned.flat_map(|text| [format!("-{text}"), text]).collect()
    }

    pub fn insert(text: &str, at: usize, stray: char) -> String {
        let (before, after) = text.split_at(at % (text.len() + 1));
        format!("{before}{stray}{after}")
    }

    pub fn without_digits(text: &str) -> String {
        text.replace(|character: char| character.is_ascii_hexdigit(), "")
    }

    pub fn whole(output: Output) -> Option<i128> {
        match output.ok()? {
            Number::Int(value) => Some(value.into()),
            Number::Long(value) => Some(value.into()),
            Number::Big(value) => Some(value),
            Number::Float(_) | Number::Double(_) => None,
        }
    }

    pub fn real(output: Output) -> Option<f64> {
        match output.ok()? {
            Number::Float(value) => Some(value.into()),
            Number::Double(value) => Some(value),
            _ => whole(output).map(|value| value as f64),
        }
    }

    pub fn bits(output: Output) -> Option<u32> {
        Some(match output.ok()? {
            Number::Int(_) | Number::Float(_) => 32,
            Number::Long(_) | Number::Double(_) => 64,
            Number::Big(_) => 128,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_sets_the_radix() {
        for text in ["255", "0377", "0xff", "0XFF", "#fF"] {
            assert_eq!(create_number(text), Ok(Number::Int(255)), "{text}");
        }
    }

    #[test]
    fn an_integer_is_as_narrow_as_it_can_be() {
        assert_eq!(create_number("-0x80000000"), Ok(Number::Int(i32::MIN)));
        assert_eq!(create_number("0x80000000"), Ok(Number::Long(1 << 31)));
        assert_eq!(create_number("0x8000000000000000"), Ok(Number::Big(1 << 63)));
    }

    #[test]
    fn a_suffix_sets_the_type() {
        assert_eq!(create_number("1l"), Ok(Number::Long(1)));
        assert_eq!(create_number("-1.5F"), Ok(Number::Float(-1.5)));
        assert_eq!(create_number("2d"), Ok(Number::Double(2.0)));
        assert_eq!(create_number("2e3"), Ok(Number::Double(2000.0)));
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(create_number(" "), Err(Refusal::Blank));
        assert_eq!(create_number(&"9".repeat(40)), Err(Refusal::TooLarge));
        for text in ["-", "0x", "08", "1.1L", "--1", "+1.0", "inff", "1e"] {
            assert_eq!(create_number(text), Err(Refusal::Malformed), "{text}");
        }
    }

    #[test]
    fn the_check_agrees_with_the_reader_on_all_short_texts() {
        let mut texts = vec![String::new()];
        for _ in 0..4 {
            texts = texts
                .iter()
                .flat_map(|text| "019x#-+.eLf".chars().map(move |c| format!("{text}{c}")))
                .collect();
            for text in &texts {
                assert_eq!(is_number(text), create_number(text).is_ok(), "{text}");
            }
        }
    }
}
