//! Finding how an input relation makes the follow-up, and writing that as a `dmo`.

use mr_syntax::operator::{Action, Arithmetic, Operator};
use mr_syntax::relation::Comparison;

use super::spelling::Spelling;
use crate::mrdl::export::lower::Changes;
use crate::mrdl::expression::{self, Expression, has_follow_up};
use crate::mrdl::model::Clause;

/// Takes the equations that give a follow-up input out of `clauses`.
pub fn take_definitions(clauses: &mut Vec<Clause>) -> Changes {
    let mut definitions = Changes::new();
    clauses.retain(|clause| match solve(clause) {
        Some(found) if definitions.iter().all(|(path, _)| *path != found.0) => {
            definitions.push(found);
            false
        }
        _ => true,
    });
    definitions
}

/// Solves an equation in which one follow-up input stands once: `a_ - a = 1` gives `a + 1`.
fn solve(equation: &Clause) -> Option<(String, Expression)> {
    let unknowns = equation.vars().iter().filter(|var| var.follow_up).count();
    if !equation.is(Comparison::Eq) || unknowns != 1 {
        return None;
    }
    let (mut side, mut value) = (equation.left.clone(), equation.right.clone());
    loop {
        (side, value) = match side {
            Expression::Variable(var) => return Some((var.path, value)),
            Expression::Negative(inner) => (*inner, -value),
            Expression::Binary(left, op, right) => match (op, has_follow_up(&left)) {
                (Arithmetic::Add, true) => (*left, value.join(Arithmetic::Sub, *right)),
                (Arithmetic::Add, false) => (*right, value.join(Arithmetic::Sub, *left)),
                (Arithmetic::Sub, true) => (*left, right.join(Arithmetic::Add, value)),
                (Arithmetic::Sub, false) => (*right, left.join(Arithmetic::Sub, value)),
                (Arithmetic::Mul, true) => (*left, value.join(Arithmetic::Div, *right)),
                (Arithmetic::Mul, false) => (*right, value.join(Arithmetic::Div, *left)),
                (Arithmetic::Div, true) => (*left, value.join(Arithmetic::Mul, *right)),
                (Arithmetic::Div, false) => (*right, left.join(Arithmetic::Div, value)),
                (Arithmetic::Rem, _) => return None,
            },
            _ => return None,
        };
    }
}

/// The items of the `dmo`, with an operator wherever one fits.
pub fn dmo(changes: &Changes, spelling: &Spelling) -> Vec<String> {
    let mut items = Vec::new();
    for (index, (path, value)) in changes.iter().enumerate() {
        let (old, target) = (expression::source(path), spelling.exact(&expression::source(path)));
        let is_partner =
            |(other, its): &(String, Expression)| *its == old && *value == expression::source(other);
        let by_amount = value.as_change().filter(|(changed, ..)| **changed == old);
        let by_amount =
            by_amount.and_then(|(_, op, amount)| Some((Operator::doing(Action::By(op))?, amount)));
        items.push(match (changes.iter().position(is_partner), value.as_chain_from(&old), by_amount) {
            (Some(partner), ..) if partner <= index => continue,
            (Some(_), ..) => format!("{}({target}, {})", Action::Swap.name(), spelling.exact(value)),
            (_, Some(chain), _) => format!("{}({target})", chain.name()),
            (.., Some((operator, amount))) => {
                format!("{}({target}, {})", operator.name, spelling.exact(amount))
            }
            _ => format!("{target} = {}", spelling.exact(value)),
        });
    }
    items
}

#[test]
fn a_solved_equation_holds() {
    for text in ["a_ - 3", "3 - a_", "2*(a_ + 1)", "-(a_ / 4)", "8 / (1 + a_*2)"] {
        let left = crate::mrdl::parse::tests::parse(text).unwrap();
        let (_, value) = solve(&Clause::compare(left.clone(), Comparison::Eq, Expression::Int(16))).unwrap();
        assert_eq!(left.substitute(&|_| value.clone()).constant_value(), Some(16.0), "{text}");
    }
}
