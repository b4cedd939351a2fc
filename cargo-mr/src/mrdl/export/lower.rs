//! Turning the Rust of an attribute into MRDL's arithmetic and comparisons.

use std::cell::RefCell;

use anyhow::{Result, anyhow, bail, ensure};
use syn::ext::IdentExt;
use syn::{BinOp, Lit, Member, RangeLimits, UnOp};

use crate::dmo::{self, Mutation, written};
use crate::mrdl::Surroundings;
use crate::mrdl::expression::{CONSTANTS, Expr, Op, Var, number};
use crate::mrdl::model::{Comparison, Formula, Operator};

/// The new value of each input that changes.
pub type Changes = Vec<(String, Expr)>;

pub struct Lowering<'a> {
    parameters: &'a [String],
    output: &'a str,
    surroundings: &'a Surroundings,
    /// From the `dmo`, or else from the first `f(..)` that is not the source call.
    follow_up: RefCell<Option<Changes>>,
}

fn beyond(expression: &syn::Expr) -> anyhow::Error {
    anyhow!("`{}` is not plain arithmetic", written(expression))
}

impl<'a> Lowering<'a> {
    pub fn new(parameters: &'a [String], output: &'a str, surroundings: &'a Surroundings) -> Self {
        Self { parameters, output, surroundings, follow_up: RefCell::default() }
    }

    pub fn follow_up(&self) -> Changes {
        self.follow_up.borrow().clone().unwrap_or_default()
    }

    pub fn dmo(&self, text: &str) -> Result<()> {
        let changes: Result<Vec<Changes>> = dmo::parse(text)?.iter().map(|it| self.mutation(it)).collect();
        self.set_follow_up(changes?.concat())
    }

    fn set_follow_up(&self, mut changes: Changes) -> Result<()> {
        let is_output = |var: &&Var| !self.parameters.iter().any(|name| name == var.root());
        let from_output = changes.iter().any(|(_, value)| value.vars().iter().any(is_output));
        ensure!(!from_output, "its follow-up is made from an output");
        changes.sort_by_key(|(path, _)| {
            self.parameters.iter().position(|name| path.split('.').next() == Some(name))
        });
        let mut known = self.follow_up.borrow_mut();
        ensure!(*known.get_or_insert_with(|| changes.clone()) == changes, "it has more than one follow-up");
        Ok(())
    }

    fn mutation(&self, mutation: &Mutation) -> Result<Changes> {
        match mutation {
            Mutation::Assign { target, value } => Ok(vec![(self.target(target)?, self.arithmetic(value)?)]),
            Mutation::Swap(pair) => {
                let (first, second) = (self.target(&pair[0])?, self.target(&pair[1])?);
                Ok(vec![(first.clone(), Expr::source(&second)), (second, Expr::source(&first))])
            }
            Mutation::Apply { operator, target, operand } => {
                let path = self.target(target)?;
                let mut value = Expr::source(&path);
                for step in operator.split('_') {
                    value = match (step, operand) {
                        ("Inc", _) => value.join(Op::Add, Expr::Int(1)),
                        ("Dec", _) => value.join(Op::Sub, Expr::Int(1)),
                        ("Double", _) => Expr::Int(2).join(Op::Mul, value),
                        ("Half", _) => value.join(Op::Div, Expr::Int(2)),
                        ("Neg", _) => value.negated(),
                        ("Add" | "PeriT", Some(amount)) => value.join(Op::Add, self.arithmetic(amount)?),
                        ("Scale", Some(factor)) => self.arithmetic(factor)?.join(Op::Mul, value),
                        _ => bail!("MRDL has no operator like `{operator}`"),
                    };
                }
                Ok(vec![(path, value)])
            }
        }
    }

    pub fn target(&self, target: &syn::Expr) -> Result<String> {
        match self.arithmetic(target)? {
            Expr::Var(var) => Ok(var.path),
            _ => Err(beyond(target)),
        }
    }

    pub fn arithmetic(&self, expression: &syn::Expr) -> Result<Expr> {
        self.arithmetic_within(expression, 0)
    }

    /// `constants` counts the constants that are being expanded, one inside another.
    fn arithmetic_within(&self, expression: &syn::Expr, constants: usize) -> Result<Expr> {
        let lower = |inner: &syn::Expr| self.arithmetic_within(inner, constants);
        match expression {
            syn::Expr::Paren(inner) => lower(&inner.expr),
            syn::Expr::Group(inner) => lower(&inner.expr),
            syn::Expr::Lit(literal) => match &literal.lit {
                Lit::Int(digits) => number(digits.base10_digits()),
                Lit::Float(digits) => number(digits.base10_digits()),
                Lit::Bool(truth) => Ok(Expr::Bool(truth.value)),
                _ => Err(beyond(expression)),
            },
            syn::Expr::Path(path) => self.name(&path.path, constants)?.ok_or_else(|| {
                anyhow!("`{}` is neither an input nor a number that this module defines", written(path))
            }),
            syn::Expr::Field(field) => {
                let Expr::Var(Var { path, follow_up }) = lower(&field.base)? else {
                    return Err(beyond(expression));
                };
                let member = match &field.member {
                    Member::Named(name) => name.unraw().to_string(),
                    Member::Unnamed(index) => index.index.to_string(),
                };
                Ok(Expr::Var(Var { path: format!("{path}.{member}"), follow_up }))
            }
            syn::Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => Ok(lower(&unary.expr)?.negated()),
            syn::Expr::Binary(binary) => {
                let op = match binary.op {
                    BinOp::Add(_) => Op::Add,
                    BinOp::Sub(_) => Op::Sub,
                    BinOp::Mul(_) => Op::Mul,
                    // In a constant's definition it is Rust's, which may truncate.
                    BinOp::Div(_) if constants == 0 || is_float(&lower(&binary.right)?) => Op::Div,
                    BinOp::Rem(_) => Op::Rem,
                    _ => return Err(beyond(expression)),
                };
                Ok(lower(&binary.left)?.join(op, lower(&binary.right)?))
            }
            syn::Expr::Cast(cast) if written(&cast.ty) == "f64" => lower(&cast.expr),
            syn::Expr::MethodCall(call) if call.method == "powi" && call.args.len() == 1 => {
                lower(&call.receiver)?.power(&lower(&call.args[0])?)
            }
            _ => match dmo::call(expression) {
                Some((name, arguments)) if name == self.output => self.further_call(&arguments),
                _ => Err(beyond(expression)),
            },
        }
    }

    fn name(&self, path: &syn::Path, constants: usize) -> Result<Option<Expr>> {
        let segments: Vec<String> = path.segments.iter().map(|it| it.ident.unraw().to_string()).collect();
        let standard = |name: &str| CONSTANTS.iter().find(|it| it.0 == name).map(|it| Expr::Float(it.1));
        Ok(match &segments[..] {
            [name] if name == self.output || self.parameters.contains(name) => Some(Expr::source(name)),
            [name] if name.strip_suffix('2') == Some(self.output) => Some(Expr::follow_up(self.output)),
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
    fn further_call(&self, arguments: &[&syn::Expr]) -> Result<Expr> {
        let (mut values, mut changes) = (Vec::new(), Changes::new());
        for argument in arguments {
            let Some(mutations) = dmo::operator(argument) else {
                values.push(self.arithmetic(argument)?);
                continue;
            };
            let mut roots: Vec<&str> = Vec::new();
            let found: Result<Vec<Changes>> = mutations.iter().map(|it| self.mutation(it)).collect();
            let found = found?.concat();
            for (path, value) in &found {
                match path.split_once('.') {
                    None => values.push(value.clone()),
                    Some((root, _)) => {
                        changes.push((path.clone(), value.clone()));
                        if !roots.contains(&root) {
                            roots.push(root);
                            values.push(Expr::source(root));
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
        changes.extend(given.filter(|(name, value)| *value != Expr::source(name)));
        if changes.is_empty() {
            return Ok(Expr::source(self.output));
        }
        self.set_follow_up(changes).map(|()| Expr::follow_up(self.output))
    }

    pub fn condition(&self, expression: &syn::Expr) -> Result<Formula> {
        self.signed_condition(expression, false)
    }

    fn signed_condition(&self, expression: &syn::Expr, negated: bool) -> Result<Formula> {
        let single = |comparison: Comparison| {
            Ok(Formula::all([if negated { comparison.negated() } else { comparison }]))
        };
        if let Some((name, arguments)) = dmo::call(expression)
            && let (Some(operator), [expected]) = (Operator::from_helper(&name), &arguments[..])
        {
            return single(Comparison::new(
                Expr::follow_up(self.output),
                operator,
                self.arithmetic(expected)?,
            ));
        }
        match expression {
            syn::Expr::Paren(inner) => self.signed_condition(&inner.expr, negated),
            syn::Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                self.signed_condition(&unary.expr, !negated)
            }
            syn::Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let left = self.signed_condition(&binary.left, negated)?;
                let right = self.signed_condition(&binary.right, negated)?;
                if matches!(binary.op, BinOp::And(_)) != negated { left.and(&right) } else { left.or(right) }
            }
            syn::Expr::Binary(binary) => {
                let operator = match binary.op {
                    BinOp::Eq(_) => Operator::Eq,
                    BinOp::Ne(_) => Operator::Ne,
                    BinOp::Gt(_) => Operator::Gt,
                    BinOp::Lt(_) => Operator::Lt,
                    BinOp::Ge(_) => Operator::Ge,
                    BinOp::Le(_) => Operator::Le,
                    _ => return Err(beyond(expression)),
                };
                single(Comparison::new(
                    self.arithmetic(&binary.left)?,
                    operator,
                    self.arithmetic(&binary.right)?,
                ))
            }
            _ => Ok(Formula::all([Comparison::new(
                self.arithmetic(expression)?,
                Operator::Eq,
                Expr::Bool(!negated),
            )])),
        }
    }

    /// That `path` lies in `domain`.
    pub fn membership(&self, path: &str, domain: &syn::Expr) -> Result<Formula> {
        let compare = |operator, value: &syn::Expr| {
            self.arithmetic(value).map(|value| Comparison::new(Expr::source(path), operator, value))
        };
        match (domain, dmo::call(domain)) {
            (syn::Expr::Range(range), _) => {
                let below =
                    if matches!(range.limits, RangeLimits::Closed(_)) { Operator::Le } else { Operator::Lt };
                let ends = [(Operator::Ge, &range.start), (below, &range.end)];
                let ends =
                    ends.into_iter().filter_map(|(operator, end)| Some(compare(operator, end.as_ref()?)));
                ends.collect::<Result<Vec<_>>>().map(Formula::all)
            }
            (_, Some((name, arguments))) => match (&*name, &arguments[..]) {
                ("one_of", [syn::Expr::Array(values)]) => {
                    let each = values.elems.iter().map(|value| Ok(vec![compare(Operator::Eq, value)?]));
                    Formula(Vec::new()).or(Formula(each.collect::<Result<_>>()?))
                }
                _ => bail!("MRDL has no domain like `{}`", written(domain)),
            },
            _ => Ok(Formula::all([compare(Operator::Eq, domain)?])),
        }
    }
}

/// Whether a constant's expression is a float, which in Rust it is if any of its literals is.
fn is_float(expression: &Expr) -> bool {
    match expression {
        Expr::Neg(inner) | Expr::Binary(inner, ..) => is_float(inner),
        leaf => matches!(leaf, Expr::Float(_)),
    }
}
