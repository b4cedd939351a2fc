//! The arithmetic inside an `expDescription`.

use std::fmt;

use anyhow::{Result, bail, ensure};
use mr_syntax::formula::{Formula, Name, Style};

use super::functions;

/// With this and the parser's limit on depth, no expression can overflow our stack or the compiler's.
const MAX_TERMS: usize = 256;

/// A formula over inputs and outputs. One that is read from a file has no symbols.
pub type Expression = Formula<Var>;

/// An input or an output, or a field of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Var {
    /// `amount` or `self.width`.
    pub path: String,
    /// MRDL marks this with a trailing underscore.
    pub follow_up: bool,
}

impl Var {
    /// `self`, for `self.width`.
    pub fn root(&self) -> &str {
        self.path.split('.').next().unwrap_or_default()
    }
}

/// The source's value of an input or an output.
pub fn source(path: &str) -> Expression {
    Expression::Variable(Var { path: path.to_owned(), follow_up: false })
}

/// The follow-up's value of an input or an output.
pub fn follow_up(path: &str) -> Expression {
    Expression::Variable(Var { path: path.to_owned(), follow_up: true })
}

pub fn has_follow_up(expression: &Expression) -> bool {
    expression.mentions(|var| var.follow_up)
}

pub fn within_limit(expression: Expression) -> Result<Expression> {
    ensure!(expression.leaves().len() <= MAX_TERMS, "it has more than {MAX_TERMS} terms");
    Ok(expression)
}

pub fn number(word: &str) -> Result<Expression> {
    match (word.parse(), word.parse::<f64>()) {
        (Ok(whole), _) => Ok(Expression::Int(whole)),
        (_, Ok(float)) if float.is_finite() => Ok(Expression::Float(float)),
        _ => bail!("`{word}` is not a finite number"),
    }
}

/// The expression as a file has it.
pub fn text(expression: &Expression) -> String {
    let name = |var: &Var| Name { text: var.to_string(), is_f64: true };
    expression.text_with(Style::Faithful, &name, &|function, arguments| {
        let arguments: Vec<String> = arguments.iter().map(text).collect();
        format!("{}({})", functions::name_of(function).unwrap_or(function.name), arguments.join(", "))
    })
}

impl fmt::Display for Var {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.path, if self.follow_up { "_" } else { "" })
    }
}
