//! The Boolean structure of a `rel`, a `when` or a `valid`.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{BinOp, Block, Expr, ExprIf, Pat, Result, Stmt, UnOp};

use crate::errors::{both, collect_all, fail};
use crate::tokens::{Mention, as_call, bare, has_word, mentions};

/// One of `== != < <= > >=`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Comparison {
    pub const ALL: [Self; 6] = [Self::Eq, Self::Ne, Self::Lt, Self::Le, Self::Gt, Self::Ge];

    pub fn of(op: &BinOp) -> Option<Self> {
        match op {
            BinOp::Eq(_) => Some(Self::Eq),
            BinOp::Ne(_) => Some(Self::Ne),
            BinOp::Lt(_) => Some(Self::Lt),
            BinOp::Le(_) => Some(Self::Le),
            BinOp::Gt(_) => Some(Self::Gt),
            BinOp::Ge(_) => Some(Self::Ge),
            _ => None,
        }
    }

    pub fn of_shorthand(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|comparison| comparison.shorthand() == name)
    }

    /// The function that compares the follow-up's output so: `eq(f)` is short for `f2 == f`.
    pub fn shorthand(self) -> &'static str {
        match self {
            Self::Eq => "eq",
            Self::Ne => "ne",
            Self::Lt => "lt",
            Self::Le => "le",
            Self::Gt => "gt",
            Self::Ge => "ge",
        }
    }

    /// Rust's own operator.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }

    /// The comparison that holds where this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    /// The same comparison with its sides exchanged.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Eq | Self::Ne => self,
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
        }
    }

    /// Compares exactly.
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::Lt => left < right,
            Self::Le => left <= right,
            Self::Gt => left > right,
            Self::Ge => left >= right,
        }
    }

    /// Whether it needs an order, and not only equality.
    pub fn is_order(self) -> bool {
        !matches!(self, Self::Eq | Self::Ne)
    }

    /// Whether it is false of two equal values.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::Ne | Self::Lt | Self::Gt)
    }
}

/// Whether this is a call of `eq` or another shorthand.
pub fn is_shorthand(mention: &Mention) -> bool {
    mention.arguments.is_some() && Comparison::of_shorthand(&mention.name).is_some()
}

/// A checked Boolean expression. It borrows the expression that it was read from.
#[derive(Clone)]
pub struct Relation<'e> {
    pub expr: &'e Expr,
    pub form: Form<'e>,
}

/// The kinds of Boolean expression. A `span` is that of the comparison's sign or name.
#[derive(Clone)]
pub enum Form<'e> {
    And(Box<Relation<'e>>, Box<Relation<'e>>),
    Or(Box<Relation<'e>>, Box<Relation<'e>>),
    Not(Box<Relation<'e>>),
    Compare {
        left: &'e Expr,
        comparison: Comparison,
        right: &'e Expr,
        span: Span,
    },
    /// `eq(expected)` and the like, whose left side is the follow-up's output.
    Shorthand {
        comparison: Comparison,
        expected: &'e Expr,
        span: Span,
    },
    /// This and the next two are read only if they hold a shorthand. Otherwise they are plain Rust.
    If {
        guard: Guard<'e>,
        then: Branch<'e>,
        otherwise: Box<Relation<'e>>,
    },
    Match {
        value: &'e Expr,
        arms: Vec<(&'e Pat, Relation<'e>)>,
    },
    Block(Branch<'e>),
    /// Any other Rust.
    Other,
}

/// The condition of an `if`.
#[derive(Clone)]
pub enum Guard<'e> {
    Condition(Box<Relation<'e>>),
    /// One that holds a `let`, and so must stay as it is.
    Let(&'e Expr),
}

/// A block in a relation.
#[derive(Clone)]
pub enum Branch<'e> {
    /// Plain statements, and then the relation that gives the block's value.
    Ending { statements: &'e [Stmt], last: Box<Relation<'e>> },
    /// One that does not end in an expression.
    Other(&'e Block),
}

impl<'e> Relation<'e> {
    /// Reads a `rel`. `output` is the name of the source's output, which is `f` by default.
    pub fn parse(expr: &'e Expr, output: &str) -> Result<Self> {
        let inner = |expr| Self::parse(expr, output).map(Box::new);
        if let Some((name, operands)) = as_call(expr)
            && let Some(comparison) = Comparison::of_shorthand(&name.to_string())
        {
            let [expected] = operands[..] else {
                let usage = format!("which it compares `{output}2` with: `{name}({output})`");
                return fail(expr, format!("`{name}` takes one operand, {usage}"));
            };
            return Ok(Self { expr, form: Form::Shorthand { comparison, expected, span: name.span() } });
        }
        let has_shorthand = || mentions(expr).iter().any(is_shorthand);
        let form = match bare(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => Form::Not(inner(&unary.expr)?),
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (left, right) = both(inner(&binary.left), inner(&binary.right))?;
                Form::joined(left, &binary.op, right)
            }
            Expr::If(ExprIf { cond, then_branch, else_branch: Some((_, otherwise)), .. })
                if has_shorthand() =>
            {
                let guard = match has_word(cond, "let") {
                    true => Guard::Let(cond),
                    false => Guard::Condition(Box::new(Self::condition(cond))),
                };
                let (then, otherwise) = both(Branch::parse(then_branch, output), inner(otherwise))?;
                Form::If { guard, then, otherwise }
            }
            Expr::Match(choice) if has_shorthand() => {
                let arms = choice.arms.iter().map(|arm| Ok((&arm.pat, Self::parse(&arm.body, output)?)));
                Form::Match { value: &choice.expr, arms: collect_all(arms)? }
            }
            Expr::Block(block) if has_shorthand() => Form::Block(Branch::parse(&block.block, output)?),
            _ => return Ok(Self::condition(expr)),
        };
        Ok(Self { expr, form })
    }

    /// Reads a `when` or a `valid`, which has no shorthands and so no branches.
    pub fn condition(expr: &'e Expr) -> Self {
        let inner = |expr| Box::new(Self::condition(expr));
        let form = match bare(expr) {
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => Form::Not(inner(&unary.expr)),
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                Form::joined(inner(&binary.left), &binary.op, inner(&binary.right))
            }
            Expr::Binary(binary) => Comparison::of(&binary.op).map_or(Form::Other, |comparison| {
                Form::Compare { left: &binary.left, comparison, right: &binary.right, span: binary.op.span() }
            }),
            _ => Form::Other,
        };
        Self { expr, form }
    }
}

impl<'e> Form<'e> {
    fn joined(left: Box<Relation<'e>>, op: &BinOp, right: Box<Relation<'e>>) -> Self {
        if matches!(op, BinOp::And(_)) { Self::And(left, right) } else { Self::Or(left, right) }
    }
}

impl<'e> Branch<'e> {
    fn parse(block: &'e Block, output: &str) -> Result<Self> {
        Ok(match block.stmts.split_last() {
            Some((Stmt::Expr(last, None), statements)) => {
                Self::Ending { statements, last: Box::new(Relation::parse(last, output)?) }
            }
            _ => Self::Other(block),
        })
    }
}

#[test]
fn a_branch_is_read_only_if_it_holds_a_shorthand() {
    let exprs = ["if a > 0 { eq(f) } else { !lt(f) }", "if a > 0 { f2 == f } else { true }", "eq(f, 1)"];
    let [short, plain, faulty] = exprs.map(|text| syn::parse_str::<Expr>(text).unwrap());
    assert!(matches!(Relation::parse(&short, "f").unwrap().form, Form::If { .. }));
    assert!(matches!(Relation::parse(&plain, "f").unwrap().form, Form::Other));
    assert!(Relation::parse(&faulty, "f").is_err());
    assert!(matches!(Relation::condition(&faulty).form, Form::Other));
}
