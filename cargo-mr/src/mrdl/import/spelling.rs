//! Writing MRDL's expressions as Rust.

use mr_runtime::wire::FunctionInfo;
use mr_syntax::formula::{Name, Style, Symbol, standard_name};
use mr_syntax::operator::Arithmetic;
use mr_syntax::relation::Comparison;

use crate::mrdl::expression::{self, Expression, Var, has_follow_up};
use crate::mrdl::model::{Alternatives, Clause, Predicate};

/// Writes expressions and clauses for one attribute.
pub struct Spelling<'a> {
    /// What the attribute calls the source output.
    pub output: &'a str,
    /// `None` if it is not at hand.
    pub function: Option<&'a FunctionInfo>,
}

impl Spelling<'_> {
    /// For a `dmo` or a `rel`, where `/` is exact.
    pub fn exact(&self, expression: &Expression) -> String {
        let in_rust = expression.clone().rewrite(&|part| match part {
            Expression::Float(number) => standard_name(number).map_or(part, |name| {
                Expression::Symbol(Symbol::new(format!("std::f64::consts::{name}"), number))
            }),
            Expression::Call(function, arguments) => {
                Expression::Call(function, arguments.into_iter().map(|it| self.as_f64(it)).collect())
            }
            _ => part,
        });
        in_rust.text(Style::Faithful, &|var| Name { text: self.variable(var), is_f64: true })
    }

    /// An attribute converts what it has computed to the type that is wanted, so `1.0*n` suits a number of any type.
    fn as_f64(&self, argument: Expression) -> Expression {
        let Expression::Variable(Var { path, .. }) = &argument else { return argument };
        let ty =
            self.function.and_then(|function| match function.parameters.iter().find(|it| it.name == *path) {
                Some(parameter) => Some(&*parameter.ty),
                None => (path == self.output).then_some(&*function.output),
            });
        if ty == Some("f64") { argument } else { Expression::Float(1.0).join(Arithmetic::Mul, argument) }
    }

    /// Only an output is still marked as a follow-up here.
    fn variable(&self, var: &Var) -> String {
        let mut parts: Vec<String> = var.path.split('.').map(identifier).collect();
        if var.follow_up {
            parts[0] += "2";
        }
        if parts.len() > 1 && var.root() == self.output && self.output_may_be_absent() {
            parts[0] += "?";
        }
        parts.join(".")
    }

    fn output_may_be_absent(&self) -> bool {
        let outermost = self.function.and_then(|function| function.output.split('<').next());
        outermost.is_some_and(|name| name.ends_with("Result") || name.ends_with("Option"))
    }

    pub fn rel(&self, alternatives: &Alternatives) -> String {
        join(alternatives, |clause| match clause {
            Clause { negated: false, left, predicate: Predicate::Compare(comparison), right }
                if *left == expression::follow_up(self.output) && !has_follow_up(right) =>
            {
                format!("{}({})", comparison.shorthand(), self.exact(right))
            }
            _ => self.clause(clause),
        })
    }

    /// For `valid` and `when`.
    pub fn condition(&self, alternatives: &Alternatives) -> String {
        join(alternatives, |it| {
            let (left, right) = (with_exact_division(&it.left), with_exact_division(&it.right));
            match (&left, it.predicate, &right) {
                (Expression::Variable(var), Predicate::Compare(Comparison::Eq), Expression::Bool(true)) => {
                    self.variable(var)
                }
                (Expression::Variable(var), Predicate::Compare(Comparison::Eq), Expression::Bool(false)) => {
                    format!("!{}", self.variable(var))
                }
                _ => self.clause(&Clause { left, right, ..*it }),
            }
        })
    }

    fn clause(&self, clause: &Clause) -> String {
        let (left, right) = (self.exact(&clause.left), self.exact(&clause.right));
        let contains = |all, some| format!("{some}.iter().all(|item| {all}.contains(item))");
        let text = match clause.predicate {
            Predicate::Contains => contains(&left, &right),
            Predicate::Within => contains(&right, &left),
            Predicate::Compare(comparison) => format!("{left} {} {right}", comparison.sign()),
        };
        if clause.negated { format!("!({text})") } else { text }
    }
}

fn join(alternatives: &Alternatives, text: impl Fn(&Clause) -> String) -> String {
    let all = |alternative: &Vec<Clause>| alternative.iter().map(&text).collect::<Vec<_>>().join(" && ");
    alternatives.0.iter().map(all).collect::<Vec<_>>().join(" || ")
}

/// A keyword is written raw, so that `return` or `loop` in a file is only ever a name.
fn identifier(name: &str) -> String {
    let is_plain =
        name == "self" || name.parse::<u16>().is_ok() || syn::parse_str::<syn::Ident>(name).is_ok();
    if is_plain && name != "gen" { name.to_owned() } else { format!("r#{name}") }
}

/// A condition refuses an integer over an integer, so this makes one side a float.
fn with_exact_division(expression: &Expression) -> Expression {
    expression.clone().rewrite(&|part| match part {
        Expression::Binary(left, Arithmetic::Div, right) => match (*left, *right) {
            (left @ Expression::Float(_), right) | (left, right @ Expression::Float(_)) => {
                left.join(Arithmetic::Div, right)
            }
            (left, Expression::Int(divisor)) => left / Expression::Float(divisor as f64),
            (left, right) => Expression::Float(1.0).join(Arithmetic::Mul, left) / right,
        },
        _ => part,
    })
}
