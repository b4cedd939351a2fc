//! Finds the simple bounds in a precondition, by which draws are steered so that few are wasted.

use super::scope::Scope;
use crate::ir::Guide;
use mr_syntax::operator::Arithmetic;
use mr_syntax::relation::{Comparison, Form, Relation};
use mr_syntax::target::{Access, Target};
use mr_syntax::tokens::{as_ident, bare, last_name};
use syn::{Expr, ExprMethodCall, Ident, Pat, RangeLimits, UnOp, parse_quote};

impl Scope<'_> {
    /// The guides that follow from a condition. `inputs` has the `Input` of each slot.
    pub fn guides(self, condition: &Expr, is_from_when: bool, inputs: &[Ident]) -> Vec<Guide> {
        let guide = |Bound { root, path, comparison, limit }| {
            let binding = self.binding(&root).filter(|_| self.inputs_in(&limit).next().is_none())?;
            let path = binding.path.iter().map(Access::name).chain(path).collect();
            Some(Guide {
                input: inputs[binding.slot].clone(),
                is_from_when,
                path,
                comparison,
                bound: self.operand(&limit),
            })
        };
        bounds(&Relation::condition(condition)).into_iter().filter_map(guide).collect()
    }
}

/// A comparison of a part of `root` with a constant.
#[derive(Clone)]
struct Bound {
    root: Ident,
    path: Vec<String>,
    comparison: Comparison,
    limit: Expr,
}

/// The bounds that hold wherever the condition does.
fn bounds(condition: &Relation) -> Vec<Bound> {
    match (&condition.form, bare(condition.expr)) {
        (Form::And(left, right), _) => [bounds(left), bounds(right)].concat(),
        (&Form::Compare { left, comparison, right, .. }, _) if comparison != Comparison::Ne => {
            [bounded(left, comparison, right), bounded(right, comparison.mirrored(), left)].concat()
        }
        (Form::Not(inner), _) => match bare(inner.expr) {
            Expr::MethodCall(ExprMethodCall { receiver, method, .. }) if method == "is_empty" => {
                bounded(&parse_quote!((#receiver).len()), Comparison::Gt, &parse_quote!(0))
            }
            _ => Vec::new(),
        },
        (_, Expr::MethodCall(call)) if call.method == "all" => of_all_items(call).unwrap_or_default(),
        (_, Expr::MethodCall(call)) if call.method == "contains" => of_range(call).unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// The bounds that follow from comparing `subject` with `limit`.
fn bounded(subject: &Expr, comparison: Comparison, limit: &Expr) -> Vec<Bound> {
    match bare(subject) {
        _ if !is_constant(limit) => Vec::new(),
        Expr::Reference(reference) => bounded(&reference.expr, comparison, limit),
        Expr::MethodCall(call)
            if call.method == "abs" && matches!(comparison, Comparison::Lt | Comparison::Le) =>
        {
            let below = bounded(&call.receiver, comparison.mirrored(), &parse_quote!(-(#limit)));
            [bounded(&call.receiver, comparison, limit), below].concat()
        }
        Expr::MethodCall(call) if call.method == "len" => {
            let mut bounds = bounded(&call.receiver, comparison, limit);
            bounds.iter_mut().for_each(|bound| bound.path.push("len()".into()));
            bounds
        }
        _ => match Target::parse(subject) {
            Some(Target { root, path, .. })
                if path.iter().all(|access| matches!(access, Access::Field(_))) =>
            {
                vec![Bound {
                    root,
                    path: path.iter().map(Access::name).collect(),
                    comparison,
                    limit: limit.clone(),
                }]
            }
            _ => Vec::new(),
        },
    }
}

/// `(1..10).contains(&x)`.
fn of_range(call: &ExprMethodCall) -> Option<Vec<Bound>> {
    let (Expr::Range(range), subject) = (bare(&call.receiver), call.args.first()?) else { return None };
    let below = if matches!(range.limits, RangeLimits::Closed(_)) { Comparison::Le } else { Comparison::Lt };
    let lower = range.start.iter().flat_map(|start| bounded(subject, Comparison::Ge, start));
    Some(lower.chain(range.end.iter().flat_map(|end| bounded(subject, below, end))).collect())
}

/// `xs.iter().all(|x| *x > 0)` bounds each item.
fn of_all_items(call: &ExprMethodCall) -> Option<Vec<Bound>> {
    let (Expr::MethodCall(items), Expr::Closure(test)) = (bare(&call.receiver), call.args.first()?) else {
        return None;
    };
    let collection = as_ident(&items.receiver).filter(|_| items.method == "iter")?;
    let item = match test.inputs.first()? {
        Pat::Reference(reference) => &*reference.pat,
        pattern => pattern,
    };
    let Pat::Ident(item) = item else { return None };
    let of_item =
        bounds(&Relation::condition(&test.body)).into_iter().filter(|bound| bound.root == item.ident);
    let in_collection = |bound: Bound| Bound {
        root: collection.clone(),
        path: [vec!["[]".into()], bound.path].concat(),
        ..bound
    };
    Some(of_item.map(in_collection).collect())
}

/// Literals and constants, with arithmetic. A name in lower case may be an input.
fn is_constant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => !last_name(&path.path).contains(char::is_lowercase),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)) && is_constant(&unary.expr),
        Expr::Binary(binary) => {
            Arithmetic::of(&binary.op).is_some_and(|operator| operator != Arithmetic::Rem)
                && is_constant(&binary.left)
                && is_constant(&binary.right)
        }
        _ => false,
    }
}
