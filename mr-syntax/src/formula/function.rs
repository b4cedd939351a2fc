//! The functions that a formula may call.

use std::str::FromStr;

/// A method of `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub name: &'static str,
    /// 1 or 2.
    pub arity: usize,
    apply: fn(f64, f64) -> f64,
}

macro_rules! functions {
    ($($unary:ident)*; $($binary:ident)*) => {&[
        $(Function { name: stringify!($unary), arity: 1, apply: |x, _| x.$unary() },)*
        $(Function { name: stringify!($binary), arity: 2, apply: f64::$binary },)*
    ]};
}

const FUNCTIONS: &[Function] = functions!(
    sqrt cbrt exp ln log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    abs signum floor ceil round round_ties_even;
    min max powf hypot atan2
);

impl Function {
    /// A function of one argument ignores `second`.
    #[inline]
    pub fn apply(self, first: f64, second: f64) -> f64 {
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
        FUNCTIONS.iter().find(|function| function.name == name.trim()).copied().ok_or_else(|| {
            let names: Vec<&str> = FUNCTIONS.iter().map(|function| function.name).collect();
            format!("the functions are {} (+ - * / are always in use)", names.join(", "))
        })
    }
}
