//! `tol`, which is worked out once, or for each group if it reads inputs.

use super::scope::{Context, Frame, Key, Scope};
use crate::ir::{Kind, Setup, Step};
use crate::plan::{Plan, Purpose};
use mr_syntax::attribute::Tolerance;
use syn::Expr;
use syn::spanned::Spanned;

impl Scope<'_> {
    /// Adds the statements that set a test's tolerance. The steps come just before its verdict.
    pub fn tolerance(self, plan: &Plan, setup: &mut Vec<Setup>, steps: &mut Vec<Step>) {
        let Some(Tolerance { abs, rel, ulps, tokens, .. }) = &plan.settings().tol else { return };
        let amounts = [abs, rel, ulps].map(Option::as_ref);
        let given = || amounts.into_iter().flatten();
        if given().next().is_none() {
            return setup.push(Setup::ExactTolerance);
        }
        if let Some(amount) = given().find(|amount| self.usage(amount).any_output()) {
            self.error(amount, "`tol` may read parameters and `vars`, and no output; for a share of the output, write `tol(rel = ..)`");
            return;
        }
        setup.extend(plan.has_own_tol.then_some(Setup::OwnTolerance));
        if !given().any(|amount| self.inputs_in(amount).next().is_some()) {
            return setup
                .push(Setup::Tolerance(amounts.map(|it| it.map(|it| self.operand(it))), tokens.span()));
        }
        // The search must know that there is a `tol` before any group has run.
        setup.push(Setup::Tolerance([None, None, None], tokens.span()));
        if !matches!(plan.purpose, Purpose::Discover) {
            self.declare_mentioned(tokens, steps);
            let amount = |amount: &Expr| {
                self.with_inputs(Key::Dmo, amount, |scope| {
                    Kind::ComputedCast(scope.operand(amount), syn::parse_quote!(f64)).at(amount.span())
                })
            };
            steps.push(Step::Tolerance(amounts.map(|it| it.map(amount))));
        }
    }
}

/// Reports a `tol` that was given for a test in which no comparison allows one.
pub fn refuse_idle(context: &Context, plan: &Plan) {
    if let Some(tol) = plan.settings().tol.as_ref().filter(|_| plan.has_own_tol) {
        let message = "this `tol` would be ignored: it applies to `==`, `<=` and `>=` on outputs, and not to `<`, `>`, `!=` or a comparison inside a closure, block or call; write one of those, or leave `tol` out";
        context.scope(&Frame::default()).error(&tol.tokens, message);
    }
}
