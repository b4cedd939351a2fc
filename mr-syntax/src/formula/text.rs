//! Printing a formula.

use std::fmt;

use super::{Formula, Function};
use crate::operator::Arithmetic;

/// Where brackets and spaces go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As a person would write it, which may regroup: `a + (b + c)` becomes `a + b + c`.
    Readable,
    /// So that it parses back to the same tree.
    Faithful,
}

/// How a variable is written.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// If not, it needs a cast as the argument of a function.
    pub is_f64: bool,
}

/// How tightly the text of a formula holds together, from loose to tight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    Sign,
    Atom,
}

impl<V> Formula<V> {
    /// Its text in the attribute language.
    pub fn text(&self, style: Style, name: &impl Fn(&V) -> Name) -> String {
        // The attribute converts a computed argument to `f64`, but not a plain one.
        let argument = |argument: &Self| match argument {
            Self::Int(number) => format!("{number}.0"),
            Self::Negative(inner) if matches!(**inner, Self::Int(_)) => {
                format!("{}.0", argument.text(style, name))
            }
            Self::Variable(variable) if !name(variable).is_f64 => format!("{} as f64", name(variable).text),
            _ => argument.text(style, name),
        };
        self.text_with(style, name, &|function, arguments| {
            let arguments: Vec<String> = arguments.iter().map(argument).collect();
            format!("f64::{}({})", function.name, arguments.join(", "))
        })
    }

    /// Its text in a language that writes a `call` in its own way.
    pub fn text_with(
        &self,
        style: Style,
        name: &impl Fn(&V) -> Name,
        call: &dyn Fn(Function, &[Self]) -> String,
    ) -> String {
        let operand = |inner: &Self, needs_brackets: bool| match inner.text_with(style, name, call) {
            text if needs_brackets => format!("({text})"),
            text => text,
        };
        let is_sum_or_signed = |inner: &Self| matches!(inner.binding(), Binding::Sum | Binding::Sign);
        match self {
            Self::Int(number) => number.to_string(),
            Self::Float(number) => format!("{number:?}"),
            Self::Bool(truth) => truth.to_string(),
            Self::Symbol(symbol) => symbol.text().to_owned(),
            Self::Variable(variable) => name(variable).text,
            Self::Negative(inner) => {
                let needs_brackets = match style {
                    Style::Readable => is_sum_or_signed(inner),
                    Style::Faithful => inner.binding() < Binding::Atom,
                };
                format!("-{}", operand(inner, needs_brackets))
            }
            Self::Binary(left, arithmetic, right) => {
                let (space, right_needs_brackets) = match (style, arithmetic) {
                    (Style::Faithful, Arithmetic::Mul) => ("", right.binding() <= self.binding()),
                    (Style::Faithful, _) => (" ", right.binding() <= self.binding()),
                    (Style::Readable, Arithmetic::Add) => (" ", false),
                    (Style::Readable, Arithmetic::Sub) => (" ", is_sum_or_signed(right)),
                    (Style::Readable, Arithmetic::Mul) => ("", is_sum_or_signed(right)),
                    (Style::Readable, Arithmetic::Div | Arithmetic::Rem) => {
                        ("", right.binding() < Binding::Atom)
                    }
                };
                let left = operand(left, left.binding() < self.binding());
                format!("{left}{space}{}{space}{}", arithmetic.sign(), operand(right, right_needs_brackets))
            }
            Self::Call(function, arguments) => call(*function, arguments),
        }
    }

    fn binding(&self) -> Binding {
        match self {
            Self::Binary(_, Arithmetic::Add | Arithmetic::Sub, _) => Binding::Sum,
            Self::Binary(..) => Binding::Product,
            Self::Negative(_) => Binding::Sign,
            _ => Binding::Atom,
        }
    }
}

impl Formula {
    /// Its readable text, where each variable is an index into `names`.
    pub fn readable(&self, names: &[Name]) -> String {
        self.text(Style::Readable, &|&index| names[index].clone())
    }
}

/// The faithful text.
impl<V: fmt::Display> fmt::Display for Formula<V> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(
            &self.text(Style::Faithful, &|variable| Name { text: variable.to_string(), is_f64: true }),
        )
    }
}

/// A number as a literal, with no `.0` if it is whole and short.
pub fn number_text(number: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    format!("{sign}{}", <Formula>::magnitude(number))
}

#[test]
fn brackets_stand_only_where_they_matter() {
    let names = [Name { text: "x".into(), is_f64: true }, Name { text: "n".into(), is_f64: false }];
    let (x, n) = (|| Formula::Variable(0), || Formula::Variable(1));
    let sqrt = |inner| Formula::Call("sqrt".parse().unwrap(), vec![inner]);
    assert_eq!((Formula::Int(2) * x() / (Formula::ONE - x() * x())).readable(&names), "2*x/(1 - x*x)");
    assert_eq!((x() - (n() - x()) + x() / (n() * n())).readable(&names), "x - (n - x) + x/(n*n)");
    assert_eq!((-(x() + n()) * -x()).readable(&names), "-(x + n)*(-x)");
    assert_eq!((sqrt(n()) - sqrt(x())).readable(&names), "f64::sqrt(n as f64) - f64::sqrt(x)");
    let power = Formula::Call("powf".parse().unwrap(), vec![x(), -Formula::Int(2)]);
    assert_eq!(power.readable(&names), "f64::powf(x, -2.0)");
}
