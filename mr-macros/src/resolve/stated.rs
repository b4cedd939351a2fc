//! What a relation says of single outputs. A run whose outputs are all alike has shown something only if it says so.

use crate::ir::Stated;
use crate::plan::{Plan, Stage, Usage};
use crate::signature::Function;
use mr_syntax::relation::Comparison;
use mr_syntax::tokens::{as_call, bare, has_word, mentions, unraw};
use syn::{BinOp, Expr, UnOp};

/// A relation with one of these words is about infinite or absent values, or only counts the items that hold them.
const ABOUT_BLANKS: &[&str] = &[
    "INFINITY",
    "NEG_INFINITY",
    "NAN",
    "None",
    "Err",
    "err",
    "unwrap_err",
    "expect_err",
    "map_err",
    "is_err_and",
    "len",
    "count",
    "keys",
];

pub fn stated(function: &Function, plan: &Plan) -> Stated {
    let labels = &function.given_labels(plan.settings());
    let mut stated = Stated::default();
    for stage in &plan.stages {
        let Some(rel) = &stage.rel else { continue };
        let reads_state = !stage.usage(labels).states.is_empty();
        let parameters = function.names.iter().map(|name| unraw(&name.ident));
        let inputs: Vec<String> = parameters.chain(stage.settings.var_names()).collect();
        let mut claims = claims(&rel.expr);
        claims.retain(|claim| is_about_one_output(claim, stage, labels, &inputs));
        stated.names_output |= reads_state || !claims.is_empty();
        // An infinity meets a bound such as `f2 >= 0`, which does not name it.
        stated.names_blank |= reads_state
            || claims.iter().any(|claim| !is_bound(claim))
            || ABOUT_BLANKS.iter().any(|word| has_word(&rel.expr, word));
    }
    stated
}

/// The parts between `&&`, `||` and `!`.
fn claims(expr: &Expr) -> Vec<&Expr> {
    match bare(expr) {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_) | BinOp::Or(_)) => {
            [claims(&both.left), claims(&both.right)].concat()
        }
        Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => claims(&not.expr),
        claim => vec![claim],
    }
}

/// Whether it holds one output against constants, as `eq(0)` and `f2.is_err()` do.
fn is_about_one_output(claim: &Expr, stage: &Stage, labels: &[String], inputs: &[String]) -> bool {
    match Usage::of(claim, &stage.output(), labels) {
        Usage { source: false, follow_up: false, calls, .. } => calls.len() == 1,
        Usage { source, follow_up, calls, .. } => {
            source != follow_up
                && calls.is_empty()
                && !mentions(claim).iter().any(|it| inputs.contains(&it.name))
        }
    }
}

fn is_bound(claim: &Expr) -> bool {
    let is_order = |name| Comparison::ALL.iter().any(|it| it.is_order() && name == it.shorthand());
    matches!(claim, Expr::Binary(both) if matches!(both.op, BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_)))
        || as_call(claim).is_some_and(|(name, _)| is_order(name.to_string()))
}
