//! Reads MRDL's arithmetic, which is not Rust's: it has `^`, a leading `+` and numbers such as `.5`.

use anyhow::{Context, Result, bail, ensure};
use mr_syntax::operator::Arithmetic;
use mr_syntax::relation::Comparison;

use super::expression::{Expression, Var, number, within_limit};
use super::functions;
use super::model::Clause;

const MAX_DEPTH: usize = 32;
const MAX_ARGUMENTS: usize = 256;
/// Each `if` doubles the number of cases.
const MAX_IFS: usize = 3;

/// The value of an expression where these conditions of its `if`s hold.
pub(super) struct Case {
    pub conditions: Vec<Clause>,
    pub value: Expression,
}

/// An expression with no `if` has one case, with no conditions.
pub(super) fn cases(text: &str) -> Result<Vec<Case>> {
    let case = |falsehoods| {
        let mut parser = Parser { rest: text, depth: 0, falsehoods, conditions: Vec::new() };
        let value = parser.sum()?;
        match parser.rest.trim_start().chars().next() {
            Some(found) => bail!("found `{}` where an operator belongs", found.escape_debug()),
            None => Ok(Case { conditions: parser.conditions, value }),
        }
    };
    let first = case(0)?;
    let others = (1..1 << first.conditions.len()).map(case);
    [Ok(first)].into_iter().chain(others).collect()
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    /// A bit for each `if`, in the order of `conditions`, that is set where its condition is taken to be false.
    falsehoods: u32,
    conditions: Vec<Clause>,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn chain(
        &mut self,
        ops: &[Arithmetic],
        operand: fn(&mut Self) -> Result<Expression>,
    ) -> Result<Expression> {
        let mut left = operand(self)?;
        while let Some(op) = ops.iter().find(|op| self.eat(op.sign())) {
            left = within_limit(left.join(*op, operand(self)?))?;
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Expression> {
        self.chain(&[Arithmetic::Add, Arithmetic::Sub], |parser| {
            parser.chain(&[Arithmetic::Mul, Arithmetic::Div, Arithmetic::Rem], Self::signed)
        })
    }

    fn signed(&mut self) -> Result<Expression> {
        self.depth += 1;
        ensure!(self.depth <= MAX_DEPTH, "it is nested more than {MAX_DEPTH} deep");
        let expression = if self.eat('-') {
            -self.signed()?
        } else if self.eat('+') {
            self.signed()?
        } else {
            let base = self.atom()?;
            if self.eat('^') { functions::power(&base, &self.signed()?)? } else { base }
        };
        self.depth -= 1;
        Ok(expression)
    }

    fn atom(&mut self) -> Result<Expression> {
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
                match word {
                    _ if !self.eat('(') => name(word),
                    "if" => self.branch(),
                    _ => functions::call(word, &self.arguments(word)?),
                }
            }
            Some(found) => bail!("found `{}` where a number or a name belongs", found.escape_debug()),
            None => bail!("a number or a name is missing at the end"),
        }
    }

    /// Reads a call's arguments, and its `)`.
    fn arguments(&mut self, function: &str) -> Result<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.eat(')') {
            let goes_on = arguments.is_empty() || self.eat(',');
            ensure!(goes_on, "the `(` after `{function}` is not closed");
            ensure!(arguments.len() < MAX_ARGUMENTS, "`{function}` has more than {MAX_ARGUMENTS} arguments");
            arguments.push(self.sum()?);
        }
        Ok(arguments)
    }

    /// Reads the rest of an `if(a > b, then, otherwise)`, and gives the branch of the case that is being read.
    fn branch(&mut self) -> Result<Expression> {
        const FORM: &str = "`if` takes one comparison and two values, as in `if(a > 0, a, -a)`";
        let left = self.sum()?;
        let rest = self.rest.trim_start();
        let signs = Comparison::ALL.into_iter().filter(|it| rest.starts_with(it.sign()));
        let comparison = signs.max_by_key(|it| it.sign().len()).context(FORM)?;
        self.rest = &rest[comparison.sign().len()..];
        let condition = Clause::compare(left, comparison, self.sum()?);
        ensure!(self.eat(','), FORM);
        let [then, otherwise] = self.arguments("if")?.try_into().ok().context(FORM)?;
        ensure!(self.conditions.len() < MAX_IFS, "it has more than {MAX_IFS} `if`s");
        let holds = self.falsehoods & (1 << self.conditions.len()) == 0;
        self.conditions.push(if holds { condition } else { condition.negated() });
        Ok(if holds { then } else { otherwise })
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

fn name(word: &str) -> Result<Expression> {
    if let Ok(truth) = word.parse() {
        return Ok(Expression::Bool(truth));
    }
    let path = word.strip_suffix('_').unwrap_or(word);
    let is_name = |part: &str| {
        syn::parse::Parser::parse_str(<syn::Ident as syn::ext::IdentExt>::parse_any, part).is_ok()
    };
    let is_part = |part: &str| is_name(part) || part.parse::<u16>().is_ok();
    ensure!(path.split('.').all(is_part), "`{word}` is not a name");
    Ok(Expression::Variable(Var { path: path.to_owned(), follow_up: path != word }))
}

#[cfg(test)]
pub(super) mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::mrdl::expression::text;

    /// Reads an expression that has no `if`.
    pub fn parse(text: &str) -> Result<Expression> {
        Ok(cases(text)?.remove(0).value)
    }

    pub fn any_expression(rng: &mut SmallRng, depth: u32) -> Expression {
        match rng.random_range(0..if depth == 0 { 3 } else { 9 }) {
            0 => Expression::Int(rng.random::<u64>() >> rng.random_range(0..64)),
            1 => Expression::Float(rng.random::<f64>() * 10f64.powi(rng.random_range(-30..30))),
            2 => {
                let path = ["a", "größe", "self.width", "p.0", "e"][rng.random_range(0..5)].to_owned();
                Expression::Variable(Var { path, follow_up: rng.random() })
            }
            3 => -any_expression(rng, depth - 1),
            4 => {
                let (name, arity) =
                    [("sqrt", 1), ("log", 1), ("round", 1), ("atan2", 2)][rng.random_range(0..4)];
                let arguments: Vec<_> = (0..arity).map(|_| any_expression(rng, depth - 1)).collect();
                functions::call(name, &arguments).unwrap()
            }
            _ => {
                let op =
                    [Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul, Arithmetic::Div, Arithmetic::Rem]
                        [rng.random_range(0..5)];
                any_expression(rng, depth - 1).join(op, any_expression(rng, depth - 1))
            }
        }
    }

    #[test]
    fn any_expression_reads_back_and_no_part_of_one_panics() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..2000 {
            let expression = any_expression(&mut rng, 4);
            let text = text(&expression);
            assert_eq!(parse(&text).unwrap(), expression, "{text}");
            let _ = parse(&text.chars().skip(rng.random_range(0..=text.len())).collect::<String>());
        }
    }

    #[test]
    fn arithmetic_has_its_usual_precedence() {
        for (text, value) in [("1 - 2 - 3", -4.0), ("-2^2", -4.0), ("2*3^2 + .5", 18.5), ("1e-1*+10", 1.0)] {
            assert_eq!(parse(text).unwrap().constant_value(), Some(value), "{text}");
        }
    }

    #[test]
    fn the_standard_functions_have_the_values_that_mt4ws_gives_them() {
        let values = [
            ("sqrt(16) + abs(-2)", 6.0),
            ("2^-1 + 9^.5 + 2^3^2 + pow(2, 20) + 7^0", 1_049_092.5),
            ("log(1000) + ln(exp(2))", 5.0),
            ("mod(-7, 4) + sum(1, 2, 3)", 3.0),
            ("round(2.5) + round(3.5) + round(1.256, 2) + floor(-.5) + ceil(.5)", 7.26),
            ("binom(5, 2) + binom(5, 0)", 11.0),
            ("atan2(1, 0)", std::f64::consts::FRAC_PI_2),
            ("asin(sin(.5)) + acos(cos(.5)) + atan(tan(.5))", 1.5),
            ("asinh(sinh(1)) + acosh(cosh(1)) + atanh(tanh(1))", 3.0),
        ];
        for (text, value) in values {
            assert!((parse(text).unwrap().constant_value().unwrap() - value).abs() < 1e-9, "{text}");
        }
    }

    #[test]
    fn an_if_gives_a_case_for_each_branch() {
        let described = |case: Case| format!("{}: {}", case.conditions[0], text(&case.value));
        let found: Vec<String> = cases("1 + if(a >= 2, a, 2)").unwrap().into_iter().map(described).collect();
        assert_eq!(found, ["a NLT 2: 1 + a", "NEG a NLT 2: 1 + 2"]);
    }

    #[test]
    fn only_arithmetic_is_accepted() {
        let (deep, long) = ("(".repeat(100_000), "1+".repeat(100_000) + "1");
        let code =
            ["exit(1)", "a.abs()", "std::f64::MAX", "{ 1 }", "a\")] fn x(", "panic!()", "a; b", "a // b"];
        let nonsense = ["", "a b", "1..2", "1e999", "2a", "a.", "_", "((a^16)^16)^16", &deep, &long];
        let (calls, ifs) = ("sqrt(".repeat(100_000), "if(a > 0, 1, 2) + ".repeat(40) + "1");
        let misused = [
            "sqrt()",
            "sqrt(1, 2)",
            "sqrt(1",
            "sqrt(1,)",
            "sum()",
            "rand()",
            "round(a, b)",
            "binom(a, 99)",
            "if(a, 1, 2)",
            "if(a > 0, 1)",
            &calls,
            &ifs,
        ];
        for text in code.iter().chain(&nonsense).chain(&misused) {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
