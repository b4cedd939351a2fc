//! Turning the Rust of an attribute into MRDL's arithmetic and comparisons.

use std::cell::RefCell;

use anyhow::{Result, anyhow, bail, ensure};
use mr_syntax::dmo::{self, Change, Dmo, Mutation};
use mr_syntax::domain::{self, Domain, Purpose};
use mr_syntax::formula::standard_value;
use mr_syntax::operator::{Arithmetic, is_operator};
use mr_syntax::print::as_written;
use mr_syntax::relation::{Comparison, Form, Relation};
use mr_syntax::target::Target;
use mr_syntax::tokens::{as_call, bare};
use syn::ext::IdentExt;
use syn::{Lit, Member, UnOp};

use crate::mrdl::expression::{self, Expression, Var, number};
use crate::mrdl::model::{Alternatives, Clause};
use crate::mrdl::{Surroundings, functions};

/// The new value of each input that changes.
pub type Changes = Vec<(String, Expression)>;

/// Translates the parts of one relation, and learns its follow-up on the way.
pub struct Lowering<'a> {
    parameters: &'a [String],
    output: &'a str,
    surroundings: &'a Surroundings,
    /// From the `dmo`, or else from the first `f(..)` that is not the source call.
    follow_up: RefCell<Option<Changes>>,
}

fn not_arithmetic(expression: &syn::Expr) -> anyhow::Error {
    anyhow!("`{}` is not plain arithmetic", as_written(expression))
}

impl<'a> Lowering<'a> {
    pub fn new(parameters: &'a [String], output: &'a str, surroundings: &'a Surroundings) -> Self {
        Self { parameters, output, surroundings, follow_up: RefCell::default() }
    }

    pub fn follow_up(&self) -> Changes {
        self.follow_up.borrow().clone().unwrap_or_default()
    }

    pub fn dmo(&self, dmo: &Dmo) -> Result<()> {
        if let Some(call) = dmo.calls.first() {
            bail!("MRDL has no method calls such as `{}`", call.text);
        }
        self.set_follow_up(self.changes(&dmo.mutations)?)
    }

    fn set_follow_up(&self, mut changes: Changes) -> Result<()> {
        let is_output = |var: &Var| !self.parameters.iter().any(|name| name == var.root());
        let from_output = changes.iter().any(|(_, value)| value.mentions(is_output));
        ensure!(!from_output, "its follow-up is made from an output");
        changes.sort_by_key(|(path, _)| {
            self.parameters.iter().position(|name| path.split('.').next() == Some(name))
        });
        let mut known = self.follow_up.borrow_mut();
        ensure!(*known.get_or_insert_with(|| changes.clone()) == changes, "it has more than one follow-up");
        Ok(())
    }

    fn changes(&self, mutations: &[Mutation]) -> Result<Changes> {
        let new_value = |Mutation { target, change }: &Mutation| {
            let path = self.target(&target.expr)?;
            let old = expression::source(&path);
            let new = match change {
                Change::Chain(chain) => old.chained(chain),
                Change::By(arithmetic, amount) => old.changed_by(*arithmetic, self.arithmetic(amount)?),
                Change::Period(period) => old.changed_by(Arithmetic::Add, self.arithmetic(period)?),
                Change::TakeFrom(other) => expression::source(&self.target(&other.expr)?),
                Change::Assign(value) => self.arithmetic(value)?,
                Change::Edit(_) | Change::Joint(..) | Change::Grow(..) => {
                    bail!("MRDL has no operator like `{}`", change.name().unwrap_or_default())
                }
            };
            Ok((path, new))
        };
        mutations.iter().map(new_value).collect()
    }

    pub fn target(&self, target: &syn::Expr) -> Result<String> {
        match self.arithmetic(target)? {
            Expression::Variable(var) => Ok(var.path),
            _ => Err(not_arithmetic(target)),
        }
    }

    pub fn arithmetic(&self, expression: &syn::Expr) -> Result<Expression> {
        self.arithmetic_within(expression, 0)
    }

    /// `constants` counts the constants that are being expanded, one inside another.
    fn arithmetic_within(&self, expression: &syn::Expr, constants: usize) -> Result<Expression> {
        let lower = |inner: &syn::Expr| self.arithmetic_within(inner, constants);
        let expression = bare(expression);
        match expression {
            syn::Expr::Lit(literal) => match &literal.lit {
                Lit::Int(digits) => number(digits.base10_digits()),
                Lit::Float(digits) => number(digits.base10_digits()),
                Lit::Bool(truth) => Ok(Expression::Bool(truth.value)),
                _ => Err(not_arithmetic(expression)),
            },
            syn::Expr::Path(path) => self.name(&path.path, constants)?.ok_or_else(|| {
                anyhow!("`{}` is neither an input nor a number that this module defines", as_written(path))
            }),
            syn::Expr::Field(field) => {
                let Expression::Variable(Var { path, follow_up }) = lower(&field.base)? else {
                    return Err(not_arithmetic(expression));
                };
                let member = match &field.member {
                    Member::Named(name) => name.unraw().to_string(),
                    Member::Unnamed(index) => index.index.to_string(),
                };
                Ok(Expression::Variable(Var { path: format!("{path}.{member}"), follow_up }))
            }
            syn::Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => Ok(-lower(&unary.expr)?),
            syn::Expr::Binary(binary) => {
                let op = Arithmetic::of(&binary.op).ok_or_else(|| not_arithmetic(expression))?;
                // A constant's definition has Rust's own division, which may truncate.
                if op == Arithmetic::Div && constants > 0 && !is_float(&lower(&binary.right)?) {
                    return Err(not_arithmetic(expression));
                }
                Ok(lower(&binary.left)?.join(op, lower(&binary.right)?))
            }
            syn::Expr::Cast(cast) if as_written(&cast.ty) == "f64" => lower(&cast.expr),
            syn::Expr::MethodCall(call) if call.method == "powi" && call.args.len() == 1 => {
                functions::power(&lower(&call.receiver)?, &lower(&call.args[0])?)
            }
            syn::Expr::Call(call) if as_written(&call.func).starts_with("f64::") => {
                let function = as_written(&call.func).trim_start_matches("f64::").parse().ok();
                let name = function.and_then(functions::name_of).ok_or_else(|| not_arithmetic(expression))?;
                functions::call(name, &call.args.iter().map(lower).collect::<Result<Vec<_>>>()?)
            }
            _ => match as_call(expression) {
                Some((name, arguments)) if name == self.output => self.further_call(&arguments),
                _ => Err(not_arithmetic(expression)),
            },
        }
    }

    fn name(&self, path: &syn::Path, constants: usize) -> Result<Option<Expression>> {
        let segments: Vec<String> = path.segments.iter().map(|it| it.ident.unraw().to_string()).collect();
        let standard = |name: &str| standard_value(name).map(Expression::Float);
        Ok(match &segments[..] {
            [name] if name == self.output || self.parameters.contains(name) => Some(expression::source(name)),
            [name] if name.strip_suffix('2') == Some(self.output) => Some(expression::follow_up(self.output)),
            [name] => match self.surroundings.constant(name)[..] {
                [] => standard(name),
                [value] if constants < 8 => Some(self.arithmetic_within(value, constants + 1)?),
                _ => None,
            },
            [.., module, name] if module == "consts" => standard(name),
            _ => None,
        })
    }

    /// The output of `f(..)`.
    fn further_call(&self, arguments: &[&syn::Expr]) -> Result<Expression> {
        let (mut values, mut changes) = (Vec::new(), Changes::new());
        for argument in arguments {
            let Some((_, operands)) = as_call(argument).filter(|(name, _)| is_operator(&name.to_string()))
            else {
                values.push(self.arithmetic(argument)?);
                continue;
            };
            // An operator may also be applied to a computed value, as in `Double(Inc(a))`.
            let computed = operands.into_iter().find(|operand| Target::parse(operand).is_none());
            let mutations =
                dmo::mutations(argument).map_err(|_| not_arithmetic(computed.unwrap_or(argument)))?;
            let (found, mut roots) = (self.changes(&mutations)?, Vec::new());
            for (path, value) in &found {
                match path.split_once('.') {
                    None => values.push(value.clone()),
                    Some((root, _)) => {
                        changes.push((path.clone(), value.clone()));
                        if !roots.contains(&root) {
                            roots.push(root);
                            values.push(expression::source(root));
                        }
                    }
                }
            }
        }
        ensure!(
            values.len() == self.parameters.len(),
            "a call of `{}` does not list every input",
            self.output
        );
        let given = self.parameters.iter().cloned().zip(values);
        changes.extend(given.filter(|(name, value)| *value != expression::source(name)));
        if changes.is_empty() {
            return Ok(expression::source(self.output));
        }
        self.set_follow_up(changes).map(|()| expression::follow_up(self.output))
    }

    /// A `rel`.
    pub fn rel(&self, rel: &syn::Expr) -> Result<Alternatives> {
        self.truth(&Relation::parse(rel, self.output)?, false)
    }

    /// A `when` or a `valid`.
    pub fn condition(&self, condition: &syn::Expr) -> Result<Alternatives> {
        self.truth(&Relation::condition(condition), false)
    }

    /// MRDL can negate only a clause, so negation is pushed down to those.
    fn truth(&self, relation: &Relation, negated: bool) -> Result<Alternatives> {
        let clause = match &relation.form {
            Form::Not(inner) => return self.truth(inner, !negated),
            Form::And(left, right) | Form::Or(left, right) => {
                let (left, right) = (self.truth(left, negated)?, self.truth(right, negated)?);
                let needs_both = matches!(relation.form, Form::And(..)) != negated;
                return if needs_both { left.and(&right) } else { left.or(right) };
            }
            Form::Compare { left, comparison, right, .. } => {
                Clause::compare(self.arithmetic(left)?, *comparison, self.arithmetic(right)?)
            }
            Form::Shorthand { comparison, expected, .. } => {
                Clause::compare(expression::follow_up(self.output), *comparison, self.arithmetic(expected)?)
            }
            _ => {
                let (value, wanted) = (self.arithmetic(relation.expr)?, Expression::Bool(!negated));
                return Ok(Alternatives::all([Clause::compare(value, Comparison::Eq, wanted)]));
            }
        };
        Ok(Alternatives::all([if negated { clause.negated() } else { clause }]))
    }

    /// That `path` lies in `domain`.
    pub fn membership(&self, path: &str, domain: &syn::Expr) -> Result<Alternatives> {
        let compare = |comparison, value: &syn::Expr| {
            self.arithmetic(value).map(|value| Clause::compare(expression::source(path), comparison, value))
        };
        match Domain::parse(domain, Purpose::Draw)?.form {
            domain::Form::Range(range) => {
                let below = if range.includes_end { Comparison::Le } else { Comparison::Lt };
                let ends = [(Comparison::Ge, range.start), (below, range.end)].into_iter();
                let ends = ends.filter_map(|(comparison, end)| Some(compare(comparison, end?)));
                ends.collect::<Result<Vec<_>>>().map(Alternatives::all)
            }
            domain::Form::OneOf(syn::Expr::Array(values)) => {
                let each = values.elems.iter().map(|value| Ok(vec![compare(Comparison::Eq, value)?]));
                Alternatives(Vec::new()).or(Alternatives(each.collect::<Result<_>>()?))
            }
            domain::Form::Or(domains) => domains
                .iter()
                .try_fold(Alternatives(Vec::new()), |all, one| all.or(self.membership(path, one.expr)?)),
            domain::Form::Value | domain::Form::Tuple(_) if as_call(domain).is_none() => {
                Ok(Alternatives::all([compare(Comparison::Eq, domain)?]))
            }
            _ => bail!("MRDL has no domain like `{}`", as_written(domain)),
        }
    }
}

/// Whether a constant's expression is a float. In Rust, all of its literals are if the first is.
fn is_float(expression: &Expression) -> bool {
    matches!(expression.leaves()[0], Expression::Float(_))
}
