//! Finds the simple bounds in a precondition, by which draws are steered so that few are wasted.

use super::relation::{Op, comparison_of};
use crate::lists::lacks;
use crate::parse::dmo::{Access, Target};
use crate::tokens::{as_ident, bare, copy, last_name};
use syn::{BinOp, Expr, Ident, Pat, RangeLimits, UnOp, parse_quote};

pub struct Guide {
    pub root: Ident,
    /// The names of the parts that lead to the bounded number.
    pub path: Vec<String>,
    pub op: Op,
    pub bound: Expr,
}

/// Literals and constants, with arithmetic. A name in lower case may be an input.
fn is_constant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => lacks(&last_name(&path.path), char::is_lowercase),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_constant(&unary.expr),
        Expr::Binary(binary) => {
            matches!(binary.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_))
                && is_constant(&binary.left)
                && is_constant(&binary.right)
        }
        _ => false,
    }
}

/// The guides that follow from `subject op bound`.
fn bounded(subject: &Expr, op: Op, bound: &Expr) -> Vec<Guide> {
    if !is_constant(bound) {
        return Vec::new();
    }
    match bare(subject) {
        Expr::Reference(reference) => bounded(&reference.expr, op, bound),
        Expr::MethodCall(call) if call.method == "abs" && matches!(op, Op::Lt | Op::Le) => {
            let mut guides = bounded(&call.receiver, op, bound);
            guides.append(&mut bounded(&call.receiver, op.mirrored(), &parse_quote!(-(#bound))));
            guides
        }
        Expr::MethodCall(call) if call.method == "len" => {
            let mut guides = bounded(&call.receiver, op, bound);
            for guide in &mut guides {
                guide.path.push("len()".into());
            }
            guides
        }
        _ => {
            let Some(target) = Target::read(subject) else { return Vec::new() };
            let mut path = Vec::new();
            for step in &target.steps {
                let Access::Field(member) = step else { return Vec::new() };
                path.push(member.to_string());
            }
            vec![Guide { root: target.root, path, op, bound: copy(bound) }]
        }
    }
}

/// `xs.iter().all(|x| *x > 0)` bounds each item.
fn of_all_items(call: &syn::ExprMethodCall) -> Option<Vec<Guide>> {
    let (Expr::MethodCall(items), Expr::Closure(test)) = (bare(&call.receiver), call.args.first()?) else {
        return None;
    };
    let item = match test.inputs.first()? {
        Pat::Reference(reference) => &*reference.pat,
        pattern => pattern,
    };
    let (Pat::Ident(item), collection, true) = (item, as_ident(&items.receiver)?, items.method == "iter")
    else {
        return None;
    };
    let mut of_items = Vec::new();
    for mut guide in guides(&test.body) {
        if guide.root == item.ident {
            guide.path.insert(0, "[]".into());
            of_items.push(Guide { root: collection.clone(), ..guide });
        }
    }
    Some(of_items)
}

pub fn guides(condition: &Expr) -> Vec<Guide> {
    let both = |mut left: Vec<Guide>, mut right: Vec<Guide>| {
        left.append(&mut right);
        left
    };
    match bare(condition) {
        Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
            both(guides(&binary.left), guides(&binary.right))
        }
        Expr::Binary(binary) => match comparison_of(&binary.op) {
            Some(Op::Ne) | None => Vec::new(),
            Some(op) => both(
                bounded(&binary.left, op, &binary.right),
                bounded(&binary.right, op.mirrored(), &binary.left),
            ),
        },
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => match bare(&unary.expr) {
            Expr::MethodCall(syn::ExprMethodCall { receiver, method, .. }) if method == "is_empty" => {
                bounded(&parse_quote!((#receiver).len()), Op::Gt, &parse_quote!(0))
            }
            _ => Vec::new(),
        },
        Expr::MethodCall(call) if call.method == "all" => of_all_items(call).unwrap_or_default(),
        Expr::MethodCall(call) => match (bare(&call.receiver), call.args.first()) {
            (Expr::Range(range), Some(subject)) if call.method == "contains" => {
                let below = if matches!(range.limits, RangeLimits::Closed(_)) { Op::Le } else { Op::Lt };
                let by = |end: &Option<Box<Expr>>, op| {
                    if let Some(end) = end { bounded(subject, op, end) } else { Vec::new() }
                };
                both(by(&range.start, Op::Ge), by(&range.end, below))
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
