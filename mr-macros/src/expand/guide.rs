//! Finds the simple bounds in a precondition, by which draws are steered so that few are wasted.

use super::relation::{Op, comparison_of};
use crate::parse::dmo::{Access, Target};
use crate::tokens::{as_ident, bare};
use quote::ToTokens;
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
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| !last.ident.to_string().contains(char::is_lowercase))
        }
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
            guides.extend(bounded(&call.receiver, op.mirrored(), &parse_quote!(-(#bound))));
            guides
        }
        Expr::MethodCall(call) if call.method == "len" => {
            let mut guides = bounded(&call.receiver, op, bound);
            guides.iter_mut().for_each(|guide| guide.path.push("len()".into()));
            guides
        }
        _ => {
            let name = |step: &Access| {
                if let Access::Field(member) = step {
                    Some(member.to_token_stream().to_string())
                } else {
                    None
                }
            };
            let guide = |target: Target| {
                Some(Guide {
                    path: target.steps.iter().map(name).collect::<Option<_>>()?,
                    root: target.root,
                    op,
                    bound: bound.clone(),
                })
            };
            Target::read(subject).and_then(guide).into_iter().collect()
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
    let (Pat::Ident(item), collection) =
        (item, as_ident(&items.receiver).filter(|_| items.method == "iter")?)
    else {
        return None;
    };
    let of_item = guides(&test.body).into_iter().filter(|guide| guide.root == item.ident);
    Some(
        of_item
            .map(|guide| Guide {
                root: collection.clone(),
                path: [vec!["[]".into()], guide.path].concat(),
                ..guide
            })
            .collect(),
    )
}

pub fn guides(condition: &Expr) -> Vec<Guide> {
    let both = |left: Vec<Guide>, right: Vec<Guide>| left.into_iter().chain(right).collect();
    match bare(condition) {
        Expr::Binary(binary) if matches!(binary.op, BinOp::And(_)) => {
            both(guides(&binary.left), guides(&binary.right))
        }
        Expr::Binary(binary) => match comparison_of(binary.op) {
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
                let ends = [(&range.start, Op::Ge), (&range.end, below)].into_iter();
                ends.filter_map(|(end, op)| Some(bounded(subject, op, end.as_ref()?))).flatten().collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
