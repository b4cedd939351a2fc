//! The replay token, which holds a whole group.
//!
//! Version 1 is `1-` and then these bytes in base 32:
//!
//! | bytes | meaning |
//! |---|---|
//! | 2 | a hash of the test's path |
//! | 1 | a hash of the types that are drawn |
//! | a number | twice the example's number; the lowest bit is ignored |
//! | any | the choices: a number whose lowest two bits tell its kind, as in `Kind` |
//! | 2 | a checksum of all before |
//!
//! A number has seven bits to a byte, lowest first, and the top bit set in all but its last.

use super::{Case, Test};
use crate::base::hash::stable_hash;
use crate::tape::Choice;
use std::fmt;
use std::str::FromStr;

const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const MOST_CHOICES: usize = 1 << 26;

/// What the rest of a choice's first number means.
#[derive(Clone, Copy)]
enum Kind {
    /// An integer, with its sign in the lowest bit.
    Int,
    /// A float that is a whole number, written as an integer is.
    WholeFloat,
    /// The choice before, this many times more.
    Repeat,
    /// 0 if the 8 bytes of a float follow, and 1 if the 16 of an integer do. Both are little-endian.
    Raw,
}

/// A case, with enough of a hash of its test to tell that it does not belong to another.
#[derive(Debug)]
pub(crate) struct Token {
    test: u16,
    types: u8,
    pub(crate) case: Case,
}

impl Token {
    pub(crate) fn new(test: &Test, case: Case) -> Token {
        Token {
            test: stable_hash(test.path().as_bytes()) as u16,
            types: stable_hash(test.drawn.as_bytes()) as u8,
            case,
        }
    }

    pub(crate) fn is_for(&self, test: &Test) -> bool {
        self.test == Token::new(test, Case::default()).test
    }

    pub(crate) fn fits_types_of(&self, test: &Test) -> bool {
        self.types == Token::new(test, Case::default()).types && self.case.example <= test.examples.len()
    }
}

/// Tells 0.0 from -0.0, as `==` does not.
fn is_identical(a: Choice, b: Choice) -> bool {
    match (a, b) {
        (Choice::Float(a), Choice::Float(b)) => a.to_bits() == b.to_bits(),
        _ => a == b,
    }
}

fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn put_choice(bytes: &mut Vec<u8>, choice: Choice) {
    const SMALL: i128 = 1 << 53;
    let signed = |value: i128| (value.unsigned_abs() as u64) << 1 | u64::from(value < 0);
    match choice {
        Choice::Int(int) if (-SMALL..SMALL).contains(&int) => {
            put_number(bytes, signed(int) << 2 | Kind::Int as u64)
        }
        Choice::Float(float)
            if float.abs() < SMALL as f64 && (float as i128 as f64).to_bits() == float.to_bits() =>
        {
            put_number(bytes, signed(float as i128) << 2 | Kind::WholeFloat as u64);
        }
        Choice::Float(float) => {
            bytes.push(Kind::Raw as u8);
            bytes.extend_from_slice(&float.to_le_bytes());
        }
        Choice::Int(int) => {
            bytes.push(1 << 2 | Kind::Raw as u8);
            bytes.extend_from_slice(&int.to_le_bytes());
        }
    }
}

/// The bits of groups that are `from` wide, lowest first, in `count` groups that are `to` wide.
fn regrouped(groups: &[u8], from: usize, to: usize, count: usize) -> Vec<u8> {
    let mut regrouped = vec![0; count];
    for bit in 0..(groups.len() * from).min(count * to) {
        regrouped[bit / to] |= (groups[bit / from] >> (bit % from) & 1) << (bit % to);
    }
    regrouped
}

impl fmt::Display for Token {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut bytes = self.test.to_le_bytes().to_vec();
        bytes.push(self.types);
        put_number(&mut bytes, (self.case.example as u64) << 1);
        for run in self.case.choices.chunk_by(|a, b| is_identical(*a, *b)) {
            put_choice(&mut bytes, run[0]);
            if run.len() > 1 {
                put_number(&mut bytes, (run.len() as u64 - 1) << 2 | Kind::Repeat as u64);
            }
        }
        bytes.extend_from_slice(&(stable_hash(&bytes) as u16).to_le_bytes());
        let digits = regrouped(&bytes, 8, 5, (8 * bytes.len()).div_ceil(5));
        let text: String = digits.into_iter().map(|digit| char::from(DIGITS[usize::from(digit)])).collect();
        write!(out, "1-{text}")
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*first)
    }

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for place in 0..10 {
            let [byte] = self.bytes()?;
            number |= u64::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn token(&mut self) -> Option<Token> {
        let (test, [types], header) = (u16::from_le_bytes(self.bytes()?), self.bytes()?, self.number()?);
        let mut choices = Vec::new();
        while !self.0.is_empty() {
            let number = self.number()?;
            let (kind, rest) =
                ([Kind::Int, Kind::WholeFloat, Kind::Repeat, Kind::Raw][number as usize & 3], number >> 2);
            let signed = i128::from(rest >> 1) * if rest & 1 == 1 { -1 } else { 1 };
            match kind {
                Kind::Int => choices.push(Choice::Int(signed)),
                Kind::WholeFloat => choices.push(Choice::Float(signed as f64)),
                Kind::Raw if rest == 0 => choices.push(Choice::Float(f64::from_le_bytes(self.bytes()?))),
                Kind::Raw => choices.push(Choice::Int(i128::from_le_bytes(self.bytes()?))),
                Kind::Repeat => {
                    let length = usize::try_from(rest)
                        .ok()?
                        .checked_add(choices.len())
                        .filter(|&length| length <= MOST_CHOICES)?;
                    choices.resize(length, *choices.last()?);
                }
            }
        }
        Some(Token { test, types, case: Case { example: usize::try_from(header >> 1).ok()?, choices } })
    }
}

impl FromStr for Token {
    type Err = String;

    fn from_str(text: &str) -> Result<Token, String> {
        const DAMAGED: &str = "it is cut short or damaged";
        let digits = match text.split_once('-') {
            Some(("1", digits)) => digits,
            Some((version, _)) if version.parse::<u64>().is_ok() => {
                return Err(format!(
                    "it has version {version}, and this release of mr-runtime reads version 1"
                ));
            }
            _ => return Err("it does not start with `1-`".into()),
        };
        let value = |digit| DIGITS.iter().position(|&known| known == digit).map(|value| value as u8);
        let values: Vec<u8> = digits.bytes().map(value).collect::<Option<_>>().ok_or(DAMAGED)?;
        let bytes = regrouped(&values, 5, 8, values.len() * 5 / 8);
        let (body, checksum) = bytes.split_last_chunk().ok_or(DAMAGED)?;
        let whole = u16::from_le_bytes(*checksum) == stable_hash(body) as u16;
        Reader(body).token().filter(|_| whole).ok_or(DAMAGED.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    fn random_token(rng: &mut SmallRng) -> Token {
        let mut choices = Vec::new();
        for _ in 0..rng.random_range(0..12) {
            let choice = match rng.random_range(0..4) {
                0 => Choice::Int(rng.random::<i128>() >> rng.random_range(0..128)),
                1 => Choice::Float(f64::from(rng.random::<i16>())),
                2 => Choice::Float([0.0, -0.0, f64::MAX, 1e-300][rng.random_range(0..4)]),
                _ => Choice::Float(rng.random::<f64>() - 0.5),
            };
            choices.extend(vec![choice; rng.random_range(1..4)]);
        }
        Token {
            test: rng.random(),
            types: rng.random(),
            case: Case { example: rng.random_range(0..300), choices },
        }
    }

    #[test]
    fn a_token_reads_back_as_it_was_written() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..2000 {
            let token = random_token(&mut rng);
            let read: Token = token.to_string().parse().unwrap();
            assert_eq!(format!("{read:?}"), format!("{token:?}"));
        }
    }

    #[test]
    fn a_token_that_is_cut_short_is_refused() {
        let mut rng = SmallRng::seed_from_u64(2);
        for _ in 0..300 {
            let text = random_token(&mut rng).to_string();
            assert!(text[..rng.random_range(0..text.len() - 1)].parse::<Token>().is_err(), "{text}");
        }
    }
}
