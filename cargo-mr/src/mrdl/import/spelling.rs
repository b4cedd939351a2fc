//! Writing MRDL's expressions as Rust.

use crate::mrdl::expression::{CONSTANTS, Expr, Op, Var};
use crate::mrdl::model::{Comparison, Formula, Operator};

pub struct Spelling<'a> {
    /// What the attribute calls the source output.
    pub output: &'a str,
}

impl Spelling<'_> {
    /// For a `dmo` or a `rel`, where `/` is exact.
    pub fn exact(&self, expression: &Expr) -> String {
        expression.text(&|leaf| match leaf {
            Expr::Var(var) => Some(self.variable(var)),
            Expr::Float(number) => {
                CONSTANTS.iter().find(|it| it.1 == *number).map(|it| format!("std::f64::consts::{}", it.0))
            }
            _ => None,
        })
    }

    /// Only an output is still marked as a follow-up here.
    fn variable(&self, var: &Var) -> String {
        let mut parts: Vec<String> = var.path.split('.').map(identifier).collect();
        if var.follow_up {
            parts[0] += "2";
        }
        parts.join(".")
    }

    pub fn rel(&self, formula: &Formula) -> String {
        let helper = |comparison: &Comparison| {
            let Comparison { left, operator, right, negated } = comparison;
            let fits = *left == Expr::follow_up(self.output) && !right.has_follow_up();
            (fits && !negated && !operator.is_on_lists())
                .then(|| format!("{}({})", operator.helper(), self.exact(right)))
        };
        join(formula, |comparison| helper(comparison).unwrap_or_else(|| self.comparison(comparison)))
    }

    /// For `valid` and `when`.
    pub fn condition(&self, formula: &Formula) -> String {
        join(formula, |it| {
            let (left, right) = (with_exact_division(&it.left), with_exact_division(&it.right));
            match (&left, it.operator, &right) {
                (Expr::Var(var), Operator::Eq, Expr::Bool(true)) => self.variable(var),
                (Expr::Var(var), Operator::Eq, Expr::Bool(false)) => format!("!{}", self.variable(var)),
                _ => self.comparison(&Comparison { left, right, ..*it }),
            }
        })
    }

    fn comparison(&self, comparison: &Comparison) -> String {
        let (left, right) = (self.exact(&comparison.left), self.exact(&comparison.right));
        let contains = |all, some| format!("{some}.iter().all(|item| {all}.contains(item))");
        let text = match comparison.operator {
            Operator::Contains => contains(&left, &right),
            Operator::Within => contains(&right, &left),
            operator => format!("{left} {} {right}", operator.symbol()),
        };
        if comparison.negated { format!("!({text})") } else { text }
    }
}

fn join(formula: &Formula, text: impl Fn(&Comparison) -> String) -> String {
    let all = |alternative: &Vec<Comparison>| alternative.iter().map(&text).collect::<Vec<_>>().join(" && ");
    formula.0.iter().map(all).collect::<Vec<_>>().join(" || ")
}

/// A keyword is written raw, so that `return` or `loop` in a file is only ever a name.
fn identifier(name: &str) -> String {
    let is_plain =
        name == "self" || name.parse::<u16>().is_ok() || syn::parse_str::<syn::Ident>(name).is_ok();
    if is_plain && name != "gen" { name.to_owned() } else { format!("r#{name}") }
}

/// A condition refuses an integer over an integer, so this makes one side a float.
fn with_exact_division(expression: &Expr) -> Expr {
    match expression {
        Expr::Neg(inner) => with_exact_division(inner).negated(),
        Expr::Binary(left, op, right) => match (with_exact_division(left), op, with_exact_division(right)) {
            (left @ Expr::Float(_), _, right) | (left, _, right @ Expr::Float(_)) => left.join(*op, right),
            (left, Op::Div, Expr::Int(divisor)) => left.join(Op::Div, Expr::Float(divisor as f64)),
            (left, Op::Div, right) => Expr::Float(1.0).join(Op::Mul, left).join(Op::Div, right),
            (left, _, right) => left.join(*op, right),
        },
        leaf => leaf.clone(),
    }
}
