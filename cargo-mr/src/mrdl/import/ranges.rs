//! Finding ranges among constraints. A range says where to draw, and a condition only what to throw away.

use super::spelling::Spelling;
use crate::mrdl::expression::Expr;
use crate::mrdl::model::{Comparison, Operator, take};

/// Numbers with no domain are drawn up to this far from 0.
const DEFAULT_REACH: f64 = 1000.0;

#[derive(Debug, PartialEq)]
pub struct Range {
    pub path: String,
    /// The lower bound, then the upper, as far as there are any.
    pub bounds: Vec<Comparison>,
}

/// Takes bounds out of `comparisons`, for each input whose type `type_of` gives. An empty type is unknown.
pub fn take_ranges<'a>(
    comparisons: &mut Vec<Comparison>,
    type_of: impl Fn(&str) -> Option<&'a str>,
) -> Vec<Range> {
    let mut paths: Vec<String> = Vec::new();
    for var in comparisons.iter().flat_map(Comparison::vars) {
        if !paths.contains(&var.path) {
            paths.push(var.path.clone());
        }
    }
    let mut ranges = Vec::new();
    for path in paths {
        let Some(ty) = type_of(&path) else { continue };
        let bound = |operators: [Operator; 2]| {
            let is_bound = |it: &&Comparison| {
                it.left == Expr::source(&path) && !it.negated && operators.contains(&it.operator)
            };
            let found = comparisons.iter().filter(is_bound).find(|it| fits(&it.right, ty))?;
            Some((found.clone(), found.right.value()?))
        };
        let (low, high) = (bound([Operator::Ge, Operator::Gt]), bound([Operator::Le, Operator::Lt]));
        // An open end is drawn from near the other, so it would narrow what a far bound leaves free.
        let worthwhile = match (&low, &high) {
            (Some((_, low)), Some((_, high))) => low < high,
            (Some((it, low)), None) => *low >= DEFAULT_REACH || (*low >= 0.0 && it.operator == Operator::Ge),
            (None, Some((_, high))) => *high <= -DEFAULT_REACH,
            (None, None) => false,
        };
        if worthwhile {
            let bounds: Vec<Comparison> = low.into_iter().chain(high).map(|(bound, _)| bound).collect();
            // A range includes its start, so a strict lower bound stays as a condition too.
            for bound in bounds.iter().filter(|bound| bound.operator != Operator::Gt) {
                take(comparisons, bound);
            }
            ranges.push(Range { path, bounds });
        }
    }
    ranges
}

/// Whether `bound` is a value of the type, as far as can be told.
fn fits(bound: &Expr, ty: &str) -> bool {
    let Some(value) = bound.value().filter(|value| value.is_finite()) else { return false };
    let bits = |digits: &str| if digits == "size" { Some(64) } else { digits.parse::<i32>().ok() };
    let limits = match ty.split_at_checked(1) {
        Some(("u", digits)) => bits(digits).map(|bits| 0.0..2f64.powi(bits)),
        Some(("i", digits)) => bits(digits).map(|bits| -2f64.powi(bits - 1)..2f64.powi(bits - 1)),
        _ => None,
    };
    limits.is_none_or(|limits| value.fract() == 0.0 && limits.contains(&value))
}

impl Range {
    /// `a = 1..100`
    pub fn text(&self, spelling: &Spelling) -> String {
        let end = |operators: &[Operator]| {
            let bound = self.bounds.iter().find(|bound| operators.contains(&bound.operator));
            bound.map_or(String::new(), |bound| spelling.exact(&bound.right))
        };
        let dots = if self.bounds.iter().any(|bound| bound.operator == Operator::Le) { "..=" } else { ".." };
        let (start, end) = (end(&[Operator::Ge, Operator::Gt]), end(&[Operator::Le, Operator::Lt]));
        format!("{} = {start}{dots}{end}", spelling.exact(&Expr::source(&self.path)))
    }
}
