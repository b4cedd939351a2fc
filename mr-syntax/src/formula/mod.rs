//! Arithmetic as data, which can be built, evaluated and printed. Discovery and MRDL write their relations in it.

mod function;
mod symbol;
mod text;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub use function::Function;
pub use symbol::{Symbol, standard_name, standard_value};
pub use text::{Name, Style, number_text};

use crate::operator::{Arithmetic, Chain, Step};

/// An arithmetic expression over variables of the type `V`. By default they are numbered.
///
/// `+ - * /` on formulas drop a leading `0 +` and a factor of 1. [`join`](Self::join) keeps both sides.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula<V = usize> {
    Int(u64),
    /// Finite, and not negative.
    Float(f64),
    Bool(bool),
    Symbol(Symbol),
    Variable(V),
    Negative(Box<Self>),
    Binary(Box<Self>, Arithmetic, Box<Self>),
    Call(Function, Vec<Self>),
}

impl<V> Formula<V> {
    pub const ZERO: Self = Self::Int(0);
    pub const ONE: Self = Self::Int(1);

    /// The magnitude of a number, as an integer if it is whole and short.
    pub fn magnitude(number: f64) -> Self {
        let number = number.abs();
        if number.fract() == 0.0 && number < 1e15 { Self::Int(number as u64) } else { Self::Float(number) }
    }

    pub fn join(self, arithmetic: Arithmetic, right: Self) -> Self {
        Self::Binary(Box::new(self), arithmetic, Box::new(right))
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Negative(inner) => vec![inner],
            Self::Binary(left, _, right) => vec![left, right],
            Self::Call(_, arguments) => arguments.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Its numbers and variables, from left to right.
    pub fn leaves(&self) -> Vec<&Self> {
        let children = self.children();
        if children.is_empty() { vec![self] } else { children.into_iter().flat_map(Self::leaves).collect() }
    }

    pub fn variables(&self) -> Vec<&V> {
        match self {
            Self::Variable(variable) => vec![variable],
            _ => self.children().into_iter().flat_map(Self::variables).collect(),
        }
    }

    pub fn mentions(&self, wanted: impl Fn(&V) -> bool) -> bool {
        self.variables().into_iter().any(wanted)
    }

    /// How many signs and calls it has.
    pub fn operations(&self) -> usize {
        let children = self.children();
        usize::from(!children.is_empty()) + children.into_iter().map(Self::operations).sum::<usize>()
    }

    /// Its value, given those of its variables. A Boolean counts as NaN.
    pub fn evaluate(&self, variable: &impl Fn(&V) -> f64) -> f64 {
        match self {
            Self::Int(number) => *number as f64,
            Self::Float(number) => *number,
            Self::Bool(_) => f64::NAN,
            Self::Symbol(symbol) => symbol.value(),
            Self::Variable(name) => variable(name),
            Self::Negative(inner) => -inner.evaluate(variable),
            Self::Binary(left, arithmetic, right) => {
                arithmetic.apply(left.evaluate(variable), right.evaluate(variable))
            }
            Self::Call(function, arguments) => {
                let second = arguments.get(1).map_or(0.0, |second| second.evaluate(variable));
                function.apply(arguments[0].evaluate(variable), second)
            }
        }
    }

    /// Its value, if it has only numbers.
    pub fn constant_value(&self) -> Option<f64> {
        let is_constant = !self.leaves().iter().any(|leaf| matches!(leaf, Self::Bool(_) | Self::Variable(_)));
        is_constant.then(|| self.evaluate(&|_| f64::NAN))
    }

    /// The number, if this is a literal such as `2` or `2.0`.
    pub fn as_whole(&self) -> Option<u32> {
        match *self {
            Self::Int(number) => number.try_into().ok(),
            Self::Float(number) => Some(number as u32).filter(|whole| f64::from(*whole) == number),
            _ => None,
        }
    }

    /// Rebuilds it from the leaves up, passing each part through `change`.
    pub fn rewrite(self, change: &impl Fn(Self) -> Self) -> Self {
        change(match self {
            Self::Negative(inner) => -inner.rewrite(change),
            Self::Binary(left, arithmetic, right) => {
                left.rewrite(change).join(arithmetic, right.rewrite(change))
            }
            Self::Call(function, arguments) => {
                Self::Call(function, arguments.into_iter().map(|argument| argument.rewrite(change)).collect())
            }
            leaf => leaf,
        })
    }

    /// What an operator such as `Add` or `Scale` makes of this. A factor stands first, as in `2*x`.
    pub fn changed_by(self, arithmetic: Arithmetic, amount: Self) -> Self {
        if arithmetic == Arithmetic::Mul {
            amount.join(arithmetic, self)
        } else {
            self.join(arithmetic, amount)
        }
    }

    /// What a chain of operators makes of this.
    pub fn chained(self, chain: &Chain) -> Self {
        chain.steps().fold(self, |value, step| match step {
            Step::By(arithmetic, amount) => value.changed_by(arithmetic, Self::Int(amount.into())),
            Step::Negate => -value,
        })
    }
}

impl<V: Clone + PartialEq> Formula<V> {
    /// Replaces each variable.
    pub fn substitute(&self, new: &impl Fn(&V) -> Self) -> Self {
        self.clone().rewrite(&|part| if let Self::Variable(variable) = &part { new(variable) } else { part })
    }

    /// Reads this as a value that is changed by a constant amount, which undoes [`changed_by`](Self::changed_by).
    pub fn as_change(&self) -> Option<(&Self, Arithmetic, &Self)> {
        match self {
            Self::Binary(value, arithmetic, amount) if amount.constant_value().is_some() => {
                Some((value, *arithmetic, amount))
            }
            Self::Binary(amount, arithmetic @ (Arithmetic::Add | Arithmetic::Mul), value) => {
                amount.constant_value().map(|_| (&**value, *arithmetic, &**amount))
            }
            _ => None,
        }
    }

    /// The chain of operators that turns `start` into this, if the table has its steps.
    pub fn as_chain_from(&self, start: &Self) -> Option<Chain> {
        let (mut steps, mut rest) = (Vec::new(), self);
        while rest != start {
            let (inner, step) = match rest {
                Self::Negative(inner) => (&**inner, Step::Negate),
                _ => {
                    let (inner, arithmetic, amount) = rest.as_change()?;
                    (inner, Step::By(arithmetic, amount.as_whole()?))
                }
            };
            steps.push(step);
            rest = inner;
        }
        Chain::of(steps.into_iter().rev())
    }

    /// The quotient of two products, with their common factors cancelled.
    pub fn over(&self, divisor: &Self) -> Self {
        let (mut above, mut below) = (self.factors(), Vec::new());
        for factor in divisor.factors() {
            match above.iter().position(|other| *other == factor) {
                Some(common) => drop(above.remove(common)),
                None => below.push(factor),
            }
        }
        let product = |factors: Vec<&Self>| factors.into_iter().cloned().fold(Self::ONE, Self::mul);
        product(above) / product(below)
    }

    fn factors(&self) -> Vec<&Self> {
        match self {
            Self::Binary(left, Arithmetic::Mul, right) => [left.factors(), right.factors()].concat(),
            _ => vec![self],
        }
    }
}

impl Formula {
    /// Its value, where each variable is an index into `row`.
    pub fn value(&self, row: &[f64]) -> f64 {
        self.evaluate(&|&index| row[index])
    }
}

impl<V> Add for Formula<V> {
    type Output = Self;
    fn add(self, right: Self) -> Self {
        if matches!(self, Self::Int(0)) { right } else { self.join(Arithmetic::Add, right) }
    }
}

impl<V> Sub for Formula<V> {
    type Output = Self;
    fn sub(self, right: Self) -> Self {
        if matches!(self, Self::Int(0)) { -right } else { self.join(Arithmetic::Sub, right) }
    }
}

impl<V> Mul for Formula<V> {
    type Output = Self;
    fn mul(self, right: Self) -> Self {
        match (self, right) {
            (Self::Int(1), other) | (other, Self::Int(1)) => other,
            (left, right) => left.join(Arithmetic::Mul, right),
        }
    }
}

impl<V> Div for Formula<V> {
    type Output = Self;
    fn div(self, right: Self) -> Self {
        if matches!(right, Self::Int(1)) { self } else { self.join(Arithmetic::Div, right) }
    }
}

impl<V> Neg for Formula<V> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::Negative(Box::new(self))
    }
}

#[test]
fn any_two_steps_have_the_value_of_their_formula_and_are_found_in_it() {
    use crate::operator::{OPERATORS, Operator};
    let (x, steps) = (Formula::Variable(0), || OPERATORS.iter().filter_map(Operator::as_step));
    for (first, second) in steps().flat_map(|first| steps().map(move |second| (first, second))) {
        let chain = Chain::of([first, second]).unwrap();
        let formula = x.clone().chained(&chain);
        assert_eq!(formula.value(&[7.0]), second.apply(first.apply(7.0)));
        assert_eq!(formula.as_chain_from(&x), Some(chain));
    }
    assert_eq!((Formula::ONE - x.clone()).as_chain_from(&x), None);
}
