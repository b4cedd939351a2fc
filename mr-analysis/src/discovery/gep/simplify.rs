//! Rewriting an evolved equation in its simplest form.
//!
//! Evolution leaves clutter such as `(f + f)*f/f`. Rather than apply algebraic rules, this fits the equation
//! again as the polynomial of the lowest degree in the variables and calls that it mentions.

use mr_syntax::formula::Formula;

use crate::discovery::fit::{Equation, Table};
use crate::discovery::rule::FOLLOW_UP;
use crate::discovery::templates::lowest;

pub(super) fn simplify(table: &Table, evolved: Equation) -> Equation {
    let rule = evolved.implicit();
    let atoms = atoms(table, &[&rule.left, &rule.right]);
    let refitted = lowest(table, &atoms, if evolved.explicit().is_some() { 1 } else { 2 });
    let is_simple_enough =
        |refitted: &Equation| refitted.rule().complexity() <= evolved.rule().complexity() + 4;
    refitted.filter(is_simple_enough).unwrap_or(evolved)
}

/// The variables and calls, outside any call, with the arguments of the calls simplified.
fn atoms(table: &Table, formulas: &[&Formula]) -> Vec<Formula> {
    let (mut found, mut pending) = (Vec::new(), formulas.to_vec());
    while let Some(formula) = pending.pop() {
        let atom = match formula {
            Formula::Variable(index) if *index != FOLLOW_UP => formula.clone(),
            Formula::Call(function, arguments) => {
                Formula::Call(*function, arguments.iter().map(|it| simplify_argument(table, it)).collect())
            }
            _ => {
                pending.extend(formula.children());
                continue;
            }
        };
        if !found.contains(&atom) {
            found.push(atom);
        }
    }
    found.sort_by_key(
        |atom| if let Formula::Variable(index) = atom { (0, *index) } else { (1, atom.operations()) },
    );
    found
}

fn simplify_argument(table: &Table, argument: &Formula) -> Formula {
    let mut of_argument = table.clone();
    of_argument.rows.iter_mut().for_each(|row| row[FOLLOW_UP] = argument.value(row));
    let refitted = lowest(&of_argument, &atoms(table, &[argument]), 1).and_then(|found| found.explicit());
    let simpler = refitted.map(|rule| rule.right).filter(|it| it.operations() <= argument.operations());
    simpler.unwrap_or_else(|| argument.clone())
}
