//! The arithmetic inside an `expDescription`.

use std::f64::consts;
use std::fmt;

use anyhow::{Result, bail, ensure};

/// With these two, no expression can overflow our stack or the compiler's.
const MOST_TERMS: usize = 256;
const DEEPEST: usize = 32;
const HIGHEST_POWER: usize = 16;

/// The constants of `std::f64::consts` that a relation may name.
pub const CONSTANTS: [(&str, f64); 15] = [
    ("PI", consts::PI),
    ("TAU", consts::TAU),
    ("E", consts::E),
    ("FRAC_PI_2", consts::FRAC_PI_2),
    ("FRAC_PI_3", consts::FRAC_PI_3),
    ("FRAC_PI_4", consts::FRAC_PI_4),
    ("FRAC_PI_6", consts::FRAC_PI_6),
    ("SQRT_2", consts::SQRT_2),
    ("FRAC_1_SQRT_2", consts::FRAC_1_SQRT_2),
    ("LN_2", consts::LN_2),
    ("LN_10", consts::LN_10),
    ("LOG10_2", consts::LOG10_2),
    ("LOG2_10", consts::LOG2_10),
    ("LOG10_E", consts::LOG10_E),
    ("LOG2_E", consts::LOG2_E),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Int(u64),
    /// Finite, and not negative.
    Float(f64),
    Bool(bool),
    Var(Var),
    Neg(Box<Expr>),
    Binary(Box<Expr>, Op, Box<Expr>),
}

/// An input or an output, or a field of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    /// `amount` or `self.width`.
    pub path: String,
    /// MRDL marks this with a trailing underscore.
    pub follow_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

impl Op {
    fn symbol(self) -> char {
        match self {
            Op::Add => '+',
            Op::Sub => '-',
            Op::Mul => '*',
            Op::Div => '/',
            Op::Rem => '%',
        }
    }

    fn precedence(self) -> u8 {
        if matches!(self, Op::Add | Op::Sub) { 1 } else { 2 }
    }
}

impl Var {
    /// `self`, for `self.width`.
    pub fn root(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }
}

impl Expr {
    pub fn source(path: &str) -> Self {
        Expr::Var(Var { path: path.to_owned(), follow_up: false })
    }

    pub fn follow_up(path: &str) -> Self {
        Expr::Var(Var { path: path.to_owned(), follow_up: true })
    }

    pub fn join(self, op: Op, right: Expr) -> Self {
        Expr::Binary(Box::new(self), op, Box::new(right))
    }

    pub fn negated(self) -> Self {
        Expr::Neg(Box::new(self))
    }

    /// A power as a product, since neither Rust nor every reader of MRDL has `^`.
    pub fn power(self, exponent: &Expr) -> Result<Self> {
        let Some(times) = (1..=HIGHEST_POWER).find(|&times| exponent.is(times as f64)) else {
            bail!("a power must be a whole number from 1 to {HIGHEST_POWER}");
        };
        (1..times).fold(self.clone(), |product, _| product.join(Op::Mul, self.clone())).within_limit()
    }

    fn within_limit(self) -> Result<Self> {
        ensure!(self.terms() <= MOST_TERMS, "it has more than {MOST_TERMS} terms");
        Ok(self)
    }

    fn terms(&self) -> usize {
        match self {
            Expr::Neg(inner) => inner.terms(),
            Expr::Binary(left, _, right) => left.terms() + right.terms(),
            _ => 1,
        }
    }

    /// Whether this is the literal `number`.
    pub fn is(&self, number: f64) -> bool {
        matches!(self, Expr::Int(_) | Expr::Float(_)) && self.value() == Some(number)
    }

    /// The value, if there is no variable.
    pub fn value(&self) -> Option<f64> {
        Some(match self {
            Expr::Int(number) => *number as f64,
            Expr::Float(number) => *number,
            Expr::Bool(_) | Expr::Var(_) => return None,
            Expr::Neg(inner) => -inner.value()?,
            Expr::Binary(left, op, right) => {
                let (left, right) = (left.value()?, right.value()?);
                match op {
                    Op::Add => left + right,
                    Op::Sub => left - right,
                    Op::Mul => left * right,
                    Op::Div => left / right,
                    Op::Rem => left % right,
                }
            }
        })
    }

    pub fn vars(&self) -> Vec<&Var> {
        match self {
            Expr::Var(var) => vec![var],
            Expr::Neg(inner) => inner.vars(),
            Expr::Binary(left, _, right) => [left.vars(), right.vars()].concat(),
            _ => Vec::new(),
        }
    }

    pub fn has_follow_up(&self) -> bool {
        self.vars().iter().any(|var| var.follow_up)
    }

    /// Replaces each variable.
    pub fn substitute(&self, new: &impl Fn(&Var) -> Expr) -> Expr {
        match self {
            Expr::Var(var) => new(var),
            Expr::Neg(inner) => inner.substitute(new).negated(),
            Expr::Binary(left, op, right) => left.substitute(new).join(*op, right.substitute(new)),
            leaf => leaf.clone(),
        }
    }

    /// The text, with only the parentheses that keep the shape. `leaf` may respell a number or a variable.
    pub fn text(&self, leaf: &impl Fn(&Expr) -> Option<String>) -> String {
        let operand = |inner: &Expr, bare: bool| {
            if bare { inner.text(leaf) } else { format!("({})", inner.text(leaf)) }
        };
        let precedence = |inner: &Expr| match inner {
            Expr::Binary(_, op, _) => op.precedence(),
            Expr::Neg(_) => 3,
            _ => 4,
        };
        leaf(self).unwrap_or_else(|| match self {
            Expr::Int(number) => number.to_string(),
            Expr::Float(number) => format!("{number:?}"),
            Expr::Bool(truth) => truth.to_string(),
            Expr::Var(var) => var.to_string(),
            Expr::Neg(inner) => format!("-{}", operand(inner, precedence(inner) > 3)),
            Expr::Binary(left, op, right) => {
                let space = if *op == Op::Mul { "" } else { " " };
                let left = operand(left, precedence(left) >= op.precedence());
                let right = operand(right, precedence(right) > op.precedence());
                format!("{left}{space}{}{space}{right}", op.symbol())
            }
        })
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser { rest: text, depth: 0 };
        let expression = parser.sum()?;
        match parser.rest.trim_start().chars().next() {
            Some(found) => bail!("found `{}` where an operator belongs", found.escape_debug()),
            None => Ok(expression),
        }
    }
}

impl fmt::Display for Var {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.path, if self.follow_up { "_" } else { "" })
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text(&|_| None))
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn chain(&mut self, ops: &[Op], operand: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut left = operand(self)?;
        while let Some(op) = ops.iter().find(|op| self.eat(op.symbol())) {
            left = left.join(*op, operand(self)?).within_limit()?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Expr> {
        self.chain(&[Op::Add, Op::Sub], |parser| parser.chain(&[Op::Mul, Op::Div, Op::Rem], Self::signed))
    }

    fn signed(&mut self) -> Result<Expr> {
        self.depth += 1;
        ensure!(self.depth <= DEEPEST, "it is nested more than {DEEPEST} deep");
        let expression = if self.eat('-') {
            self.signed()?.negated()
        } else if self.eat('+') {
            self.signed()?
        } else {
            let base = self.atom()?;
            if self.eat('^') { base.power(&self.signed()?)? } else { base }
        };
        self.depth -= 1;
        Ok(expression)
    }

    fn atom(&mut self) -> Result<Expr> {
        if self.eat('(') {
            let inner = self.sum()?;
            ensure!(self.eat(')'), "a `(` is not closed");
            return Ok(inner);
        }
        self.rest = self.rest.trim_start();
        match self.rest.chars().next() {
            Some('0'..='9' | '.') => number(self.word(true)),
            Some(first) if first.is_alphabetic() || first == '_' => {
                let word = self.word(false);
                ensure!(!self.eat('('), "it calls `{word}`");
                name(word)
            }
            Some(found) => bail!("found `{}` where a number or a name belongs", found.escape_debug()),
            None => bail!("a number or a name is missing at the end"),
        }
    }

    fn word(&mut self, is_number: bool) -> &'a str {
        let text = self.rest;
        let goes_on = |at: usize, next: char| {
            let signs_exponent = is_number && "+-".contains(next) && text[..at].ends_with(['e', 'E']);
            next.is_alphanumeric() || "._".contains(next) || signs_exponent
        };
        let end = text.char_indices().find(|&(at, next)| !goes_on(at, next)).map_or(text.len(), |(at, _)| at);
        self.rest = &text[end..];
        &text[..end]
    }
}

pub fn number(word: &str) -> Result<Expr> {
    match (word.parse(), word.parse::<f64>()) {
        (Ok(whole), _) => Ok(Expr::Int(whole)),
        (_, Ok(float)) if float.is_finite() => Ok(Expr::Float(float)),
        _ => bail!("`{word}` is not a finite number"),
    }
}

fn name(word: &str) -> Result<Expr> {
    if let Ok(truth) = word.parse() {
        return Ok(Expr::Bool(truth));
    }
    let path = word.strip_suffix('_').unwrap_or(word);
    let is_name = |part: &str| {
        syn::parse::Parser::parse_str(<syn::Ident as syn::ext::IdentExt>::parse_any, part).is_ok()
    };
    let is_part = |part: &str| is_name(part) || part.parse::<u16>().is_ok();
    ensure!(path.split('.').all(is_part), "`{word}` is not a name");
    Ok(Expr::Var(Var { path: path.to_owned(), follow_up: path != word }))
}

#[cfg(test)]
pub(super) mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    pub fn any_expression(rng: &mut SmallRng, depth: u32) -> Expr {
        match rng.random_range(0..if depth == 0 { 3 } else { 8 }) {
            0 => Expr::Int(rng.random::<u64>() >> rng.random_range(0..64)),
            1 => Expr::Float(rng.random::<f64>() * 10f64.powi(rng.random_range(-30..30))),
            2 => {
                let path = ["a", "größe", "self.width", "p.0", "e"][rng.random_range(0..5)].to_owned();
                Expr::Var(Var { path, follow_up: rng.random() })
            }
            3 => any_expression(rng, depth - 1).negated(),
            _ => {
                let op = [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem][rng.random_range(0..5)];
                any_expression(rng, depth - 1).join(op, any_expression(rng, depth - 1))
            }
        }
    }

    #[test]
    fn any_expression_reads_back_and_no_part_of_one_panics() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..2000 {
            let expression = any_expression(&mut rng, 4);
            let text = expression.to_string();
            assert_eq!(Expr::parse(&text).unwrap(), expression, "{text}");
            let _ = Expr::parse(&text.chars().skip(rng.random_range(0..=text.len())).collect::<String>());
        }
    }

    #[test]
    fn arithmetic_has_its_usual_precedence() {
        for (text, value) in [("1 - 2 - 3", -4.0), ("-2^2", -4.0), ("2*3^2 + .5", 18.5), ("1e-1*+10", 1.0)] {
            assert_eq!(Expr::parse(text).unwrap().value(), Some(value), "{text}");
        }
    }

    #[test]
    fn only_arithmetic_is_accepted() {
        let (deep, long) = ("(".repeat(100_000), "1+".repeat(100_000) + "1");
        let code =
            ["exit(1)", "a.abs()", "std::f64::MAX", "{ 1 }", "a\")] fn x(", "panic!()", "a; b", "a // b"];
        let nonsense = ["", "a b", "1..2", "1e999", "2a", "a.", "_", "a^b", "((a^16)^16)^16", &deep, &long];
        for text in code.iter().chain(&nonsense) {
            assert!(Expr::parse(text).is_err(), "{text}");
        }
    }
}
