//! What an MRDL file says.

use std::fmt;

use anyhow::{Result, bail, ensure};
use mr_syntax::relation::Comparison;

use super::expression::{self, Expression, Var, has_follow_up, number};

/// Each `OR` inside an `AND` doubles the size of a file, which has no parentheses.
const MAX_ALTERNATIVES: usize = 64;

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
    /// Whether its meaning rests on `AND` binding tighter than `OR`.
    pub mixes_and_with_or: bool,
    pub(super) rule: Result<Rule, Obstacle>,
}

/// Why an `mr` of a file has no rule.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// It is sound MRDL, but an attribute has nothing like it.
    Unsupported(String),
    /// It cannot be read, because of what stands on this line.
    Unreadable { line: u64, cause: String },
}

/// What an `mr` claims: if the inputs are related so, then the outputs are.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Rule {
    pub input: Alternatives,
    pub output: Alternatives,
    pub tolerance: Option<Tolerance>,
}

/// Alternatives joined by `OR`, each of clauses joined by `AND`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Alternatives(pub Vec<Vec<Clause>>);

/// A `relation`. `left` is its `expressionFollowUp`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clause {
    pub negated: bool,
    pub left: Expression,
    pub predicate: Predicate,
    pub right: Expression,
}

/// An `operator`: how the two sides of a clause are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Predicate {
    Compare(Comparison),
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

    pub fn obstacle(&self) -> Option<&Obstacle> {
        self.rule.as_ref().err()
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unsupported(reason) => out.write_str(reason),
            Self::Unreadable { line, cause } => write!(out, "on line {line}, {cause}"),
        }
    }
}

impl Predicate {
    pub fn from_mrdl(name: &str) -> Option<Self> {
        let mut all = Comparison::ALL.map(Self::Compare).into_iter().chain([Self::Contains, Self::Within]);
        all.find(|predicate| predicate.mrdl() == name)
    }

    pub fn mrdl(self) -> &'static str {
        match self {
            Self::Compare(Comparison::Eq) => "EQ",
            Self::Compare(Comparison::Ne) => "NEQ",
            Self::Compare(Comparison::Gt) => "GT",
            Self::Compare(Comparison::Lt) => "LT",
            Self::Compare(Comparison::Ge) => "NLT",
            Self::Compare(Comparison::Le) => "NGT",
            Self::Contains => "RC",
            Self::Within => "LC",
        }
    }

    pub fn is_on_lists(self) -> bool {
        matches!(self, Predicate::Contains | Predicate::Within)
    }

    fn mirrored(self) -> Self {
        match self {
            Predicate::Compare(comparison) => Predicate::Compare(comparison.mirrored()),
            Predicate::Contains => Predicate::Within,
            Predicate::Within => Predicate::Contains,
        }
    }
}

impl Clause {
    /// Puts the follow-up on the left, as MRDL has it, and a constant on the right.
    pub fn new(left: Expression, predicate: Predicate, right: Expression) -> Self {
        let weight = |side: &Expression| (has_follow_up(side), !side.variables().is_empty());
        if weight(&right) > weight(&left) {
            return Self { negated: false, left: right, predicate: predicate.mirrored(), right: left };
        }
        Self { negated: false, left, predicate, right }
    }

    pub fn compare(left: Expression, comparison: Comparison, right: Expression) -> Self {
        Self::new(left, Predicate::Compare(comparison), right)
    }

    /// Whether it makes this comparison, negated or not.
    pub fn is(&self, comparison: Comparison) -> bool {
        self.predicate == Predicate::Compare(comparison)
    }

    pub fn allows_tolerance(&self) -> bool {
        matches!(self.predicate, Predicate::Compare(comparison) if comparison.is_strict() == self.negated)
    }

    /// An order stays as it is under a `NEG`, since with a NaN `!(a < b)` is not `a >= b`.
    pub fn negated(self) -> Self {
        match self.predicate {
            Predicate::Compare(comparison) if !comparison.is_order() => {
                Self { predicate: Predicate::Compare(comparison.negated()), ..self }
            }
            _ => Self { negated: !self.negated, ..self },
        }
    }

    pub fn vars(&self) -> Vec<&Var> {
        [self.left.variables(), self.right.variables()].concat()
    }

    pub fn substitute(&self, new: &impl Fn(&Var) -> Expression) -> Self {
        Self { left: self.left.substitute(new), right: self.right.substitute(new), ..*self }
    }

    /// The same, said of the follow-up.
    pub fn on_follow_up(&self) -> Self {
        self.substitute(&|var| expression::follow_up(&var.path))
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let not = if self.negated { "NEG " } else { "" };
        let (left, right) = (expression::text(&self.left), expression::text(&self.right));
        write!(out, "{not}{left} {} {right}", self.predicate.mrdl())
    }
}

impl Alternatives {
    pub fn all(clauses: impl IntoIterator<Item = Clause>) -> Self {
        Self(vec![clauses.into_iter().collect()])
    }

    pub fn mixes_and_with_or(&self) -> bool {
        self.0.len() > 1 && self.0.iter().any(|alternative| alternative.len() > 1)
    }

    pub fn and(mut self, other: &Alternatives) -> Result<Self> {
        // Extending in place keeps a long run of `AND`s from being copied at each step.
        if let [only] = &other.0[..] {
            self.0.iter_mut().for_each(|alternative| alternative.extend_from_slice(only));
            return Ok(self);
        }
        let both = |first: &Vec<Clause>| -> Vec<_> {
            other.0.iter().map(|second| [&first[..], second].concat()).collect()
        };
        Self(Vec::new()).or(Self(self.0.iter().flat_map(both).collect()))
    }

    pub fn or(mut self, other: Alternatives) -> Result<Self> {
        self.0.extend(other.0);
        ensure!(
            self.0.len() <= MAX_ALTERNATIVES,
            "without parentheses it has more than {MAX_ALTERNATIVES} alternatives"
        );
        Ok(self)
    }

    pub fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.0.iter().flatten()
    }

    pub fn map(&self, new: impl Fn(&Clause) -> Clause) -> Self {
        Self(self.0.iter().map(|alternative| alternative.iter().map(&new).collect()).collect())
    }

    /// The clauses that every alternative has, and the choice that is left, if any.
    pub fn factor(mut self) -> (Vec<Clause>, Option<Alternatives>) {
        let mut common = Vec::new();
        for clause in self.0.first().cloned().unwrap_or_default() {
            if self.0.iter().all(|alternative| alternative.contains(&clause)) {
                for alternative in &mut self.0 {
                    take(alternative, &clause);
                }
                common.push(clause);
            }
        }
        (common, Some(self).filter(|rest| !rest.0.iter().any(Vec::is_empty)))
    }
}

/// Removes one occurrence of `clause`, and says whether there was one.
pub(super) fn take(list: &mut Vec<Clause>, clause: &Clause) -> bool {
    list.iter().position(|other| other == clause).map(|index| list.remove(index)).is_some()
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
