//! Arithmetic expressions over numbered variables, and their text in the attribute language.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::str::FromStr;

use super::constant::Symbol;
use super::subject::Precision;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Number(f64),
    Symbol(Symbol),
    Variable(usize),
    Negative(Box<Expr>),
    Binary(Arithmetic, Box<Expr>, Box<Expr>),
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A method of `f64` that a relation may call.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    name: &'static str,
    arity: usize,
    apply: fn(f64, f64) -> f64,
}

/// How a variable is written.
#[derive(Clone, Debug)]
pub(super) struct Name {
    pub text: String,
    pub precision: Precision,
}

/// A value, with the size of the terms that made it, to which its rounding error is proportional.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measured {
    pub value: f64,
    pub size: f64,
}

macro_rules! functions {
    ($($unary:ident)*; $($binary:ident)*) => {&[
        $(Function { name: stringify!($unary), arity: 1, apply: |x, _| x.$unary() },)*
        $(Function { name: stringify!($binary), arity: 2, apply: f64::$binary },)*
    ]};
}

impl Function {
    const ALL: &[Function] = functions!(
        sqrt cbrt exp ln log2 log10 sin cos tan asin acos atan sinh cosh tanh abs signum floor ceil round;
        min max powf hypot
    );

    pub(super) fn arity(self) -> usize {
        self.arity
    }

    /// A function of one argument ignores `second`.
    pub(super) fn apply(self, first: f64, second: f64) -> f64 {
        (self.apply)(first, second)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl FromStr for Function {
    type Err = String;
    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.iter().find(|it| it.name == name.trim()).copied().ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|it| it.name).collect();
            format!("the functions are {} (+ - * / are always in use)", names.join(", "))
        })
    }
}

impl Arithmetic {
    pub const ALL: [Self; 4] = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide];

    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        }
    }
}

impl Expr {
    pub const ONE: Expr = Expr::Number(1.0);

    pub fn value(&self, variables: &[f64]) -> f64 {
        self.measure(variables).value
    }

    pub fn measure(&self, variables: &[f64]) -> Measured {
        let plain = |value: f64| Measured { value, size: value.abs() };
        match self {
            Expr::Number(number) => plain(*number),
            Expr::Symbol(symbol) => plain(symbol.value),
            Expr::Variable(index) => plain(variables[*index]),
            Expr::Negative(inner) => {
                let inner = inner.measure(variables);
                Measured { value: -inner.value, ..inner }
            }
            Expr::Binary(operation, left, right) => {
                let (left, right) = (left.measure(variables), right.measure(variables));
                let size = match operation {
                    Arithmetic::Add | Arithmetic::Subtract => left.size + right.size,
                    Arithmetic::Multiply => left.size * right.size,
                    Arithmetic::Divide => left.size / right.value.abs(),
                };
                Measured { value: operation.apply(left.value, right.value), size }
            }
            Expr::Call(function, arguments) => {
                let second = arguments.get(1).map_or(0.0, |it| it.value(variables));
                plain(function.apply(arguments[0].value(variables), second))
            }
        }
    }

    pub fn children(&self) -> Vec<&Expr> {
        match self {
            Expr::Number(_) | Expr::Symbol(_) | Expr::Variable(_) => Vec::new(),
            Expr::Negative(inner) => vec![inner],
            Expr::Binary(_, left, right) => vec![left, right],
            Expr::Call(_, arguments) => arguments.iter().collect(),
        }
    }

    /// The quotient of two products, with their common factors cancelled.
    pub fn over(&self, divisor: &Expr) -> Expr {
        let (mut above, mut below) = (self.factors(), divisor.factors());
        below.retain(|factor| above.iter().position(|it| it == factor).map(|it| above.remove(it)).is_none());
        let product = |factors: Vec<&Expr>| factors.into_iter().cloned().fold(Expr::ONE, Expr::mul);
        product(above) / product(below)
    }

    fn factors(&self) -> Vec<&Expr> {
        match self {
            Expr::Binary(Arithmetic::Multiply, left, right) => [left.factors(), right.factors()].concat(),
            _ => vec![self],
        }
    }

    pub fn operations(&self) -> usize {
        let children = self.children();
        usize::from(!children.is_empty()) + children.into_iter().map(Expr::operations).sum::<usize>()
    }

    pub fn mentions(&self, wanted: &impl Fn(usize) -> bool) -> bool {
        match self {
            Expr::Variable(index) => wanted(*index),
            _ => self.children().into_iter().any(|child| child.mentions(wanted)),
        }
    }

    pub fn text(&self, names: &[Name]) -> String {
        let at_least = |expr: &Expr, binding: u8| match expr.text(names) {
            text if expr.binding() < binding => format!("({text})"),
            text => text,
        };
        match self {
            Expr::Number(number) => number_text(*number),
            Expr::Symbol(symbol) => symbol.text.to_string(),
            Expr::Variable(index) => names[*index].text.clone(),
            Expr::Negative(inner) => format!("-{}", at_least(inner, 2)),
            Expr::Binary(operation, left, right) => {
                let (sign, left_binding, right_binding) = match operation {
                    Arithmetic::Add => (" + ", 0, 0),
                    Arithmetic::Subtract => (" - ", 0, 2),
                    Arithmetic::Multiply => ("*", 1, 2),
                    Arithmetic::Divide => ("/", 1, 3),
                };
                format!("{}{sign}{}", at_least(left, left_binding), at_least(right, right_binding))
            }
            Expr::Call(function, arguments) => {
                // The attribute converts a computed argument to `f64`, but not a plain one.
                let argument = |expr: &Expr| match expr {
                    Expr::Number(number) => format!("{number:?}"),
                    Expr::Variable(index) if names[*index].precision != Precision::Double => {
                        format!("{} as f64", names[*index].text)
                    }
                    _ => expr.text(names),
                };
                let arguments: Vec<String> = arguments.iter().map(argument).collect();
                format!("f64::{}({})", function.name, arguments.join(", "))
            }
        }
    }

    /// How tightly the text holds together: a sum, something with a leading minus, a product, an atom.
    fn binding(&self) -> u8 {
        match self {
            Expr::Binary(Arithmetic::Add | Arithmetic::Subtract, ..) => 0,
            Expr::Negative(_) => 1,
            Expr::Number(number) if *number < 0.0 => 1,
            Expr::Binary(..) => 2,
            _ => 3,
        }
    }
}

pub(super) fn number_text(number: f64) -> String {
    // Adding zero turns -0 into 0.
    if number.fract() == 0.0 && number.abs() < 1e15 {
        (number + 0.0).to_string()
    } else {
        format!("{number:?}")
    }
}

macro_rules! operator {
    ($trait:ident $method:ident $operation:ident, |$left:ident, $right:ident| $($neutral:expr => $rest:expr),*) => {
        impl $trait for Expr {
            type Output = Expr;
            fn $method(self, $right: Expr) -> Expr {
                let $left = self;
                $(if $neutral {
                    return $rest;
                })*
                Expr::Binary(Arithmetic::$operation, Box::new($left), Box::new($right))
            }
        }
    };
}

operator!(Add add Add, |left, right| left == Expr::Number(0.0) => right);
operator!(Sub sub Subtract, |left, right| left == Expr::Number(0.0) => -right);
operator!(Mul mul Multiply, |left, right| left == Expr::ONE => right, right == Expr::ONE => left);
operator!(Div div Divide, |left, right| right == Expr::ONE => left);

impl Neg for Expr {
    type Output = Expr;
    fn neg(self) -> Expr {
        Expr::Negative(Box::new(self))
    }
}

#[test]
fn brackets_stand_only_where_they_matter() {
    let name = |text: &str, precision| Name { text: text.to_owned(), precision };
    let names = [name("x", Precision::Double), name("n", Precision::Integer)];
    let (x, n) = (|| Expr::Variable(0), || Expr::Variable(1));
    let sqrt = |inner| Expr::Call("sqrt".parse().unwrap(), vec![inner]);
    assert_eq!((Expr::Number(2.0) * x() / (Expr::ONE - x() * x())).text(&names), "2*x/(1 - x*x)");
    assert_eq!((x() - (n() - x()) + x() / (n() * n())).text(&names), "x - (n - x) + x/(n*n)");
    assert_eq!((-(x() + n()) * -x()).text(&names), "-(x + n)*(-x)");
    assert_eq!((sqrt(n()) - sqrt(x())).text(&names), "f64::sqrt(n as f64) - f64::sqrt(x)");
}
