//! NumberUtil: text to the narrowest number that holds it.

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
