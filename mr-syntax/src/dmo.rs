//! The value of `dmo`: the changes that make a follow-up input from the source input.

use std::str::FromStr;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{Error, Expr, ExprTuple, Ident, LitInt, Result};

use crate::attribute::Unquoted;
use crate::errors::{collect_all, fail, listing, operand_count};
use crate::operator::{self, Action, Arithmetic, Chain, Edit, Growth, MappingRule, Operator, Step, rule};
use crate::print;
use crate::target::Target;
use crate::tokens::{as_call, as_ident, bare, expressions};

/// A parsed `dmo`, such as `Inc(a), b = 2*b`.
#[derive(Clone)]
pub struct Dmo {
    pub tokens: TokenStream,
    pub text: String,
    /// Each reads the source's values, so their order does not matter.
    pub mutations: Vec<Mutation>,
    /// They run in order. There is at least one of these or one mutation.
    pub calls: Vec<MethodCall>,
}

/// A call that changes a parameter in place, such as `self.push(x)` or `db.save(row).await.unwrap()`.
#[derive(Clone)]
pub struct MethodCall {
    /// The receiver of its first method.
    pub target: Target,
    pub expr: Expr,
    pub text: String,
}

impl MethodCall {
    fn parse(entry: &Expr) -> Option<Self> {
        let mut receiver = bare(entry);
        loop {
            receiver = match receiver {
                Expr::MethodCall(call) => match Target::parse(&call.receiver) {
                    Some(target) => {
                        return Some(Self { target, expr: entry.clone(), text: print::expression(entry) });
                    }
                    None => bare(&call.receiver),
                },
                Expr::Await(waiting) => bare(&waiting.base),
                Expr::Field(field) if !std::ptr::eq(receiver, bare(entry)) => bare(&field.base),
                _ => return None,
            };
        }
    }
}

/// A change to one target. `Inc(a, b)`, `Swap(a, b)` and `Shuffle((a, b))` each give two, one after the other.
#[derive(Clone)]
pub struct Mutation {
    pub target: Target,
    pub change: Change,
}

/// An operator with its further operand, or an assignment.
#[derive(Clone)]
pub enum Change {
    Chain(Chain),
    /// `Add` or `Scale`.
    By(Arithmetic, Expr),
    /// `PeriT`, which adds.
    Period(Expr),
    /// Half of a `Swap`.
    TakeFrom(Target),
    Edit(Edit),
    /// One target's share of `Shuffle((xs, ys))` or the like, which does the same to all of these.
    Joint(Edit, Vec<Target>),
    Grow(Growth, Expr),
    Assign(Expr),
}

impl Dmo {
    /// Reads what follows `dmo =`, which may be in a string or in parentheses.
    pub fn parse(value: TokenStream) -> Result<Self> {
        let unquoted = Unquoted::new("dmo", value)?;
        let written = unquoted.parse(expressions)?;
        let mut text = unquoted.text;
        let mut entries: Vec<&Expr> = written.iter().collect();
        if let [only @ (Expr::Paren(_) | Expr::Tuple(_) | Expr::Group(_))] = &written[..] {
            entries = match bare(only) {
                Expr::Tuple(tuple) => tuple.elems.iter().collect(),
                entry => vec![entry],
            };
            text = entries.iter().map(|entry| print::expression(entry)).collect::<Vec<_>>().join(", ");
        }
        if entries.is_empty() {
            return fail(unquoted.value, "`dmo` is empty; name an operator, as in `dmo = \"Inc(a)\"`");
        }
        let calls = entries.iter().filter_map(|entry| MethodCall::parse(entry)).collect();
        entries.retain(|entry| MethodCall::parse(entry).is_none());
        let mutations = collect_all(entries.into_iter().map(mutations))?.concat();
        Ok(Self { tokens: unquoted.tokens, text, mutations, calls })
    }

    /// The rules of its operators. Where those differ, it has the most general ones.
    pub fn mapping_rules(&self) -> &'static [MappingRule] {
        let mut each = self.mutations.iter().map(|mutation| mutation.change.mapping_rules());
        let shared = each.next().filter(|first| self.calls.is_empty() && each.all(|other| other == *first));
        shared.unwrap_or(rule::SCALED)
    }

    /// The message for a `dmo` that has no `rel`. It lists the mapping rules, with `f` as the output's name.
    pub fn missing_rel(&self, f: &str) -> String {
        let rules = self.mapping_rules();
        let rels: Vec<String> = rules.iter().map(|rule| rule.template(f)).collect();
        let (sample, legend) = match rules.iter().find(|rule| rule.has_g()) {
            None => (format!("eq({f})"), String::new()),
            Some(rule) => {
                let k = if rule.has_k() { "`k` is a constant and " } else { "" };
                (format!("gt({f})"), format!(", where {k}`g` is a constant or an expression in the inputs"))
            }
        };
        let subject = if rules.len() == 1 { "rule is" } else { "rules are" };
        format!(
            "`{}` needs a `rel` that says how the output changes\n\
             its mapping {subject} {}{legend}\n\
             add one, as in `rel = \"{sample}\"`, or take the `dmo` out and run `cargo mr discover`",
            self.text,
            listing(&rels, "and")
        )
    }
}

impl FromStr for Dmo {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text.parse().map_err(|_| Error::new(Span::call_site(), format!("`{text}` is not Rust")))?)
    }
}

impl Mutation {
    /// The target's new value, as an argument of `f(..)` would give it: `Add(x, k)`, or `2*x` for `x = 2*x`.
    pub fn new_value_text(&self) -> String {
        let name = match &self.change {
            Change::Assign(value) => return print::as_written(value),
            Change::TakeFrom(other) => return print::as_written(other),
            Change::Joint(edit, all) => {
                let all: Vec<String> = all.iter().map(|target| print::as_written(target)).collect();
                return format!("{}(({}))", Action::Edit(*edit).name(), all.join(", "));
            }
            change => change.name().unwrap_or_default(),
        };
        let operand = self.change.operand().map(|operand| format!(", {}", print::as_written(operand)));
        format!("{name}({}{})", print::as_written(&self.target), operand.unwrap_or_default())
    }
}

impl Change {
    /// The entry of the table that this comes from. A chain may have several, and an assignment has none.
    fn operator(&self) -> Option<&'static Operator> {
        Operator::doing(match *self {
            Self::By(arithmetic, _) => Action::By(arithmetic),
            Self::Period(_) => Action::Period,
            Self::TakeFrom(_) => Action::Swap,
            Self::Edit(edit) | Self::Joint(edit, _) => Action::Edit(edit),
            Self::Grow(growth, _) => Action::Grow(growth),
            Self::Chain(_) | Self::Assign(_) => return None,
        })
    }

    /// The name of its operator. An assignment has none.
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Chain(chain) => Some(chain.name()),
            _ => self.operator().map(|operator| operator.name.to_owned()),
        }
    }

    /// The expression that it evaluates, if any.
    pub fn operand(&self) -> Option<&Expr> {
        match self {
            Self::By(_, value) | Self::Period(value) | Self::Grow(_, value) | Self::Assign(value) => {
                Some(value)
            }
            Self::Chain(_) | Self::TakeFrom(_) | Self::Edit(_) | Self::Joint(..) => None,
        }
    }

    /// Whether it makes random choices of its own.
    pub fn is_random(&self) -> bool {
        self.operator().is_some_and(|operator| operator.action.is_random())
    }

    fn mapping_rules(&self) -> &'static [MappingRule] {
        match self {
            Self::Chain(chain) => chain.mapping_rules(),
            _ => self.operator().map_or(rule::SCALED, |operator| operator.mapping_rules),
        }
    }
}

/// Whether this is an assignment, or a call of an operator.
pub fn is_mutation(expr: &Expr) -> bool {
    matches!(expr, Expr::Assign(_))
        || as_call(expr).is_some_and(|(name, _)| operator::is_operator(&name.to_string()))
}

/// Reads one entry of a `dmo`, or an operator among the arguments of `f(..)`.
pub fn mutations(entry: &Expr) -> Result<Vec<Mutation>> {
    if let Expr::Assign(assignment) = bare(entry) {
        let Some(target) = Target::parse(&assignment.left) else {
            return fail(
                &assignment.left,
                "assign to one parameter or field at a time, as in `a = b, b = a + b`; each reads the source values",
            );
        };
        return Ok(vec![Mutation { target, change: Change::Assign((*assignment.right).clone()) }]);
    }
    match as_call(entry).or_else(|| Some((as_ident(entry)?, Vec::new()))) {
        Some((name, operands)) => operator_call(entry, name, &operands),
        None => fail(
            entry,
            format!(
                "`{}` is no mutation; write an operator such as `Inc(a)`, an assignment such as `a = a + 2`, or a method call such as `xs.push(1)`",
                print::expression(entry)
            ),
        ),
    }
}

fn operator_call(call: &Expr, ident: &Ident, operands: &[&Expr]) -> Result<Vec<Mutation>> {
    let name = ident.to_string();
    let mutation = |operand: &Expr, change| Ok(Mutation { target: target(&name, operand)?, change });
    let miscounted =
        |form| fail(call, format!("{}; write `{name}({form})`", operand_count(&name, operands.len())));
    let on_each = |change: Change| match operands {
        [] => miscounted("x"),
        _ => operands.iter().map(|operand| mutation(operand, change.clone())).collect(),
    };
    if let Some(chain) = Chain::named(&name) {
        return on_each(Change::Chain(chain));
    }
    let Some(operator) = Operator::named(&name) else {
        return fail(ident, unknown_operator(&name, operands));
    };
    let (first, change) = match (operator.action, operands) {
        (Action::Edit(edit), [_, ..]) => {
            let edited = |operand: &&Expr| match bare(operand) {
                Expr::Tuple(tuple) => joint(&name, edit, tuple),
                _ => Ok(vec![mutation(operand, Change::Edit(edit))?]),
            };
            return Ok(collect_all(operands.iter().map(edited))?.concat());
        }
        (Action::Swap, &[first, second]) => {
            let (first, second) = (target(&name, first)?, target(&name, second)?);
            if first.items_text() != second.items_text() {
                return fail(
                    call,
                    "with `[..]`, `Swap` exchanges two parts of one item, as in `Swap(points[..].x, points[..].y)`",
                );
            }
            return Ok(vec![
                Mutation { target: first.clone(), change: Change::TakeFrom(second.clone()) },
                Mutation { target: second, change: Change::TakeFrom(first) },
            ]);
        }
        (Action::By(arithmetic), &[first, value]) => (first, Change::By(arithmetic, value.clone())),
        (Action::Period, &[first, value]) => (first, Change::Period(value.clone())),
        (Action::Grow(growth), &[first, value]) => (first, Change::Grow(growth, value.clone())),
        _ => return miscounted(operator.operands),
    };
    Ok(vec![mutation(first, change)?])
}

/// `Shuffle((xs, ys))` and the like.
fn joint(name: &str, edit: Edit, tuple: &ExprTuple) -> Result<Vec<Mutation>> {
    if !edit.can_be_joint() || tuple.elems.is_empty() {
        return fail(tuple, format!("`{name}` cannot take this tuple; write `{name}(a, b)`"));
    }
    let all = collect_all(tuple.elems.iter().map(|operand| target(name, operand)))?;
    if let Some(inner) = all.iter().find(|target| target.is_in_each_item()) {
        return fail(
            inner,
            format!(
                "a tuple holds whole sequences, as in `{name}((xs, ys))`; with `[..]`, change one target at a time, or assign the item: `rows[..] = ..`"
            ),
        );
    }
    Ok(all
        .iter()
        .map(|target| Mutation { target: target.clone(), change: Change::Joint(edit, all.clone()) })
        .collect())
}

fn target(operator: &str, operand: &Expr) -> Result<Target> {
    if let Some(target) = Target::parse(operand) {
        return Ok(target);
    }
    let step = Operator::named(operator).and_then(Operator::as_step);
    let advice = match (step, bare(operand)) {
        (_, Expr::Tuple(_)) => {
            "only `Shuffle`, `Reverse`, `Rotate` and `Remove` take several sequences together"
        }
        (Some(Step::By(Arithmetic::Add | Arithmetic::Sub, _)), Expr::Lit(_)) => {
            "for a given amount, write `Add(x, amount)`"
        }
        _ => "for any other change, assign it: `x = ..`",
    };
    let text = print::expression(operand);
    fail(
        operand,
        format!("`{operator}` changes a parameter or a field of one, and `{text}` is neither; {advice}"),
    )
}

fn unknown_operator(name: &str, operands: &[&Expr]) -> String {
    if let Some(near) = operator::suggestion(name) {
        return format!("unknown operator `{name}`; did you mean `{near}`?");
    }
    let operand = operands.first().map_or("x".into(), |first| print::expression(first));
    format!(
        "unknown operator `{name}`; to use a function of your own, assign it: `{operand} = {name}({operand})`\n\
         the operators are {}",
        operator::listing()
    )
}

/// Writes numeric operators as plain arithmetic: `Double(Inc(a))` gives `((a) + 1) * 2`. Anything else is kept.
pub fn as_arithmetic(expr: &Expr) -> Expr {
    let Some((ident, operands)) = as_call(expr) else { return expr.clone() };
    let (name, span) = (ident.to_string(), ident.span());
    let action = Operator::named(&name).map(|operator| operator.action);
    let inner = |operand| as_arithmetic(operand).into_token_stream();
    let combine = |left: TokenStream, arithmetic: Arithmetic, right: &dyn ToTokens| {
        let sign = arithmetic.token(span);
        quote_spanned!(span=> (#left) #sign #right)
    };
    let tokens = match (Chain::named(&name), action, &operands[..]) {
        (Some(chain), _, [operand]) => chain.steps().fold(inner(operand), |value, step| match step {
            Step::By(arithmetic, amount) => {
                combine(value, arithmetic, &LitInt::new(&amount.to_string(), span))
            }
            Step::Negate => quote_spanned!(span=> -(#value)),
        }),
        (_, Some(Action::By(arithmetic)), [operand, amount]) => {
            combine(inner(operand), arithmetic, &quote_spanned!(span=> (#amount)))
        }
        (_, Some(Action::Period), [operand, period]) => {
            combine(inner(operand), Arithmetic::Add, &quote_spanned!(span=> (#period)))
        }
        _ => return expr.clone(),
    };
    syn::parse2(tokens.clone()).unwrap_or(Expr::Verbatim(tokens))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_target_gets_a_mutation() {
        let dmo = Dmo::from_str("(Inc_Double(a, p.x), Swap(b, c), Add(xs[0], k), d = 2*d)").unwrap();
        let found: Vec<_> = dmo.mutations.iter().map(|it| (it.change.name(), &*it.target.text)).collect();
        let named = |name: &str, target| (Some(name.to_owned()), target);
        let chains = [named("Inc_Double", "a"), named("Inc_Double", "p.x")];
        assert_eq!(found[..2], chains);
        assert_eq!(found[2..], [named("Swap", "b"), named("Swap", "c"), named("Add", "xs[0]"), (None, "d")]);
    }

    #[test]
    fn every_faulty_entry_is_reported() {
        let errors = Dmo::from_str("Add(a, b, k), Dubble(a)").err().unwrap();
        assert_eq!(
            errors.into_iter().map(|error| error.to_string()).collect::<Vec<_>>(),
            [
                "`Add` is given 3 operands; write `Add(x, amount)`",
                "unknown operator `Dubble`; did you mean `Double`?"
            ]
        );
    }

    #[test]
    fn nested_operators_become_arithmetic() {
        let expr = syn::parse_str("Scale(Inc_Neg(f), k + 1)").unwrap();
        assert_eq!(print::expression(&as_arithmetic(&expr)), "(-((f) + 1))*(k + 1)");
    }
}
