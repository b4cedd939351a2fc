//! What an MRDL file says.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::expression::{Expr, Var, number};

/// Each `OR` inside an `AND` doubles the size of a file, which has no parentheses.
const MOST_ALTERNATIVES: usize = 64;

/// An `mrSet`: the relations of one function.
#[derive(Clone, Debug, PartialEq)]
pub struct Set {
    pub operation: String,
    pub relations: Vec<Relation>,
}

/// An `mr`.
#[derive(Clone, Debug, PartialEq)]
pub struct Relation {
    /// Only our own files have names. It is an identifier.
    pub name: Option<String>,
    /// Its line in the file that it was read from.
    pub line: u64,
    /// Or why it has no counterpart in an attribute.
    pub(super) rule: Result<Rule, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub input: Formula,
    pub output: Formula,
    pub tolerance: Option<Tolerance>,
}

/// Alternatives joined by `OR`, each of comparisons joined by `AND`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Formula(pub Vec<Vec<Comparison>>);

/// A `relation`. `left` is its `expressionFollowUp`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Comparison {
    pub negated: bool,
    pub left: Expr,
    pub operator: Operator,
    pub right: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Eq,
    Ne,
    Gt,
    Lt,
    Ge,
    Le,
    /// The list on the left has every item of the one on the right.
    Contains,
    Within,
}

/// The arguments of `tol(..)`, known to be nothing else.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tolerance(String);

impl Relation {
    /// Whether the two check the same, whatever their names.
    pub fn says_the_same(&self, other: &Relation) -> bool {
        self.rule.is_ok() && self.rule == other.rule
    }

    /// Whether its meaning rests on `AND` binding tighter than `OR`.
    pub fn mixes_and_with_or(&self) -> bool {
        let mixes = |Formula(all): &Formula| all.len() > 1 && all.iter().any(|one| one.len() > 1);
        self.rule.as_ref().is_ok_and(|rule| mixes(&rule.input) || mixes(&rule.output))
    }
}

impl Operator {
    /// Each with its name in MRDL, its name in a `rel`, and its symbol in Rust.
    const ALL: [(Operator, [&str; 3]); 8] = [
        (Operator::Eq, ["EQ", "eq", "=="]),
        (Operator::Ne, ["NEQ", "ne", "!="]),
        (Operator::Gt, ["GT", "gt", ">"]),
        (Operator::Lt, ["LT", "lt", "<"]),
        (Operator::Ge, ["NLT", "ge", ">="]),
        (Operator::Le, ["NGT", "le", "<="]),
        (Operator::Contains, ["RC", "", ""]),
        (Operator::Within, ["LC", "", ""]),
    ];

    fn spellings(self) -> [&'static str; 3] {
        Self::ALL[self as usize].1
    }

    fn find(column: usize, text: &str) -> Option<Self> {
        Self::ALL.iter().find(|(_, spellings)| spellings[column] == text).map(|(operator, _)| *operator)
    }

    pub fn from_mrdl(name: &str) -> Option<Self> {
        Self::find(0, name)
    }

    pub fn from_helper(name: &str) -> Option<Self> {
        Self::find(1, name)
    }

    pub fn mrdl(self) -> &'static str {
        self.spellings()[0]
    }

    pub fn helper(self) -> &'static str {
        self.spellings()[1]
    }

    pub fn symbol(self) -> &'static str {
        self.spellings()[2]
    }

    pub fn is_on_lists(self) -> bool {
        matches!(self, Operator::Contains | Operator::Within)
    }

    fn mirrored(self) -> Self {
        match self {
            Operator::Eq | Operator::Ne => self,
            Operator::Gt => Operator::Lt,
            Operator::Lt => Operator::Gt,
            Operator::Ge => Operator::Le,
            Operator::Le => Operator::Ge,
            Operator::Contains => Operator::Within,
            Operator::Within => Operator::Contains,
        }
    }
}

impl Comparison {
    /// Puts the follow-up on the left, as MRDL has it, and a constant on the right.
    pub fn new(left: Expr, operator: Operator, right: Expr) -> Self {
        let weight = |side: &Expr| (side.has_follow_up(), !side.vars().is_empty());
        if weight(&right) > weight(&left) {
            return Self { negated: false, left: right, operator: operator.mirrored(), right: left };
        }
        Self { negated: false, left, operator, right }
    }

    /// An order stays as it is under a `NEG`, since with a NaN `!(a < b)` is not `a >= b`.
    pub fn negated(self) -> Self {
        match self.operator {
            Operator::Eq => Self { operator: Operator::Ne, ..self },
            Operator::Ne => Self { operator: Operator::Eq, ..self },
            _ => Self { negated: !self.negated, ..self },
        }
    }

    pub fn vars(&self) -> Vec<&Var> {
        [self.left.vars(), self.right.vars()].concat()
    }

    pub fn substitute(&self, new: &impl Fn(&Var) -> Expr) -> Self {
        Self { left: self.left.substitute(new), right: self.right.substitute(new), ..*self }
    }

    /// The same, said of the follow-up.
    pub fn on_follow_up(&self) -> Self {
        self.substitute(&|var| Expr::follow_up(&var.path))
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let not = if self.negated { "NEG " } else { "" };
        write!(out, "{not}{} {} {}", self.left, self.operator.mrdl(), self.right)
    }
}

impl Formula {
    pub fn all(comparisons: impl IntoIterator<Item = Comparison>) -> Self {
        Self(vec![comparisons.into_iter().collect()])
    }

    pub fn and(self, other: &Formula) -> Result<Self> {
        let both = |first: &Vec<Comparison>| -> Vec<_> {
            other.0.iter().map(|second| [&first[..], second].concat()).collect()
        };
        Self(Vec::new()).or(Self(self.0.iter().flat_map(both).collect()))
    }

    pub fn or(mut self, other: Formula) -> Result<Self> {
        self.0.extend(other.0);
        ensure!(
            self.0.len() <= MOST_ALTERNATIVES,
            "without parentheses it has more than {MOST_ALTERNATIVES} alternatives"
        );
        Ok(self)
    }

    pub fn comparisons(&self) -> impl Iterator<Item = &Comparison> {
        self.0.iter().flatten()
    }

    pub fn map(&self, new: impl Fn(&Comparison) -> Comparison) -> Self {
        Self(self.0.iter().map(|alternative| alternative.iter().map(&new).collect()).collect())
    }

    /// The comparisons that every alternative has, and the choice that is left, if any.
    pub fn factor(mut self) -> (Vec<Comparison>, Option<Formula>) {
        let mut common = Vec::new();
        for comparison in self.0.first().cloned().unwrap_or_default() {
            if self.0.iter().all(|alternative| alternative.contains(&comparison)) {
                for alternative in &mut self.0 {
                    take(alternative, &comparison);
                }
                common.push(comparison);
            }
        }
        (common, Some(self).filter(|rest| !rest.0.iter().any(Vec::is_empty)))
    }
}

/// Removes one occurrence of `comparison`, and says whether there was one.
pub(super) fn take(list: &mut Vec<Comparison>, comparison: &Comparison) -> bool {
    list.iter().position(|other| other == comparison).map(|index| list.remove(index)).is_some()
}

impl Tolerance {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim().trim_start_matches("tol").trim_matches(['(', ')', ' ']);
        let part = |part: &str| match part.split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
            None if part.trim() == "exact" => Ok("exact".to_owned()),
            Some((key @ ("abs" | "rel" | "ulps"), value)) => Ok(format!("{key} = {}", number(value)?)),
            _ => bail!("a tolerance is `exact`, or numbers for `abs`, `rel` and `ulps`"),
        };
        Ok(Self(text.split_terminator(',').map(part).collect::<Result<Vec<_>>>()?.join(", ")))
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}
