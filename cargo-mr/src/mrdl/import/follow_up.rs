//! Finding how an input relation makes the follow-up, and writing that as a `dmo`.

use super::spelling::Spelling;
use crate::mrdl::export::lower::Changes;
use crate::mrdl::expression::{Expr, Op};
use crate::mrdl::model::{Comparison, Operator};

/// Takes the equations that give a follow-up input out of `comparisons`.
pub fn take_definitions(comparisons: &mut Vec<Comparison>) -> Changes {
    let mut definitions = Changes::new();
    comparisons.retain(|comparison| match solve(comparison) {
        Some(found) if definitions.iter().all(|(path, _)| *path != found.0) => {
            definitions.push(found);
            false
        }
        _ => true,
    });
    definitions
}

/// Solves an equation in which one follow-up input stands once: `a_ - a = 1` gives `a + 1`.
fn solve(equation: &Comparison) -> Option<(String, Expr)> {
    let unknowns = equation.vars().iter().filter(|var| var.follow_up).count();
    if equation.operator != Operator::Eq || unknowns != 1 {
        return None;
    }
    let (mut side, mut value) = (equation.left.clone(), equation.right.clone());
    loop {
        (side, value) = match side {
            Expr::Var(var) => return Some((var.path, value)),
            Expr::Neg(inner) => (*inner, value.negated()),
            Expr::Binary(left, op, right) => match (op, left.has_follow_up()) {
                (Op::Add, true) => (*left, value.join(Op::Sub, *right)),
                (Op::Add, false) => (*right, value.join(Op::Sub, *left)),
                (Op::Sub, true) => (*left, right.join(Op::Add, value)),
                (Op::Sub, false) => (*right, left.join(Op::Sub, value)),
                (Op::Mul, true) => (*left, value.join(Op::Div, *right)),
                (Op::Mul, false) => (*right, value.join(Op::Div, *left)),
                (Op::Div, true) => (*left, value.join(Op::Mul, *right)),
                (Op::Div, false) => (*right, left.join(Op::Div, value)),
                (Op::Rem, _) => return None,
            },
            _ => return None,
        };
    }
}

/// The items of the `dmo`, with an operator wherever one fits.
pub fn dmo(changes: &Changes, spelling: &Spelling) -> Vec<String> {
    let mut items = Vec::new();
    for (index, (path, value)) in changes.iter().enumerate() {
        let (old, target) = (Expr::source(path), spelling.exact(&Expr::source(path)));
        let is_partner = |(other, its): &(String, Expr)| *its == old && *value == Expr::source(other);
        items.push(match (changes.iter().position(is_partner), steps(value, &old), value) {
            (Some(partner), ..) if partner <= index => continue,
            (Some(_), ..) => format!("Swap({target}, {})", spelling.exact(value)),
            (_, Some(steps), _) => format!("{}({target})", steps.join("_")),
            (.., Expr::Binary(left, op @ (Op::Add | Op::Mul), right))
                if [(left, right), (right, left)].iter().any(|(x, k)| ***x == old && k.value().is_some()) =>
            {
                let (name, amount) =
                    (if *op == Op::Add { "Add" } else { "Scale" }, if **left == old { right } else { left });
                format!("{name}({target}, {})", spelling.exact(amount))
            }
            _ => format!("{target} = {}", spelling.exact(value)),
        });
    }
    items
}

/// The chain of the paper's operators that turns `old` into `value`.
fn steps(value: &Expr, old: &Expr) -> Option<Vec<&'static str>> {
    let (inner, step) = match value {
        _ if value == old => return Some(Vec::new()),
        Expr::Neg(inner) => (inner, "Neg"),
        Expr::Binary(left, op, right) => match op {
            Op::Add if right.is(1.0) => (left, "Inc"),
            Op::Add if left.is(1.0) => (right, "Inc"),
            Op::Sub if right.is(1.0) => (left, "Dec"),
            Op::Mul if left.is(2.0) => (right, "Double"),
            Op::Mul if right.is(2.0) => (left, "Double"),
            Op::Div if right.is(2.0) => (left, "Half"),
            _ => return None,
        },
        _ => return None,
    };
    Some([steps(inner, old)?, vec![step]].concat())
}

#[test]
fn a_solved_equation_holds() {
    for text in ["a_ - 3", "3 - a_", "2*(a_ + 1)", "-(a_ / 4)", "8 / (1 + a_*2)"] {
        let left = Expr::parse(text).unwrap();
        let (_, value) = solve(&Comparison::new(left.clone(), Operator::Eq, Expr::Int(16))).unwrap();
        assert_eq!(left.substitute(&|_| value.clone()).value(), Some(16.0), "{text}");
    }
}
