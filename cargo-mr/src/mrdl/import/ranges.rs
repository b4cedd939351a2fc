//! Finding ranges among constraints. A range says where to draw, and a condition only what to throw away.

use mr_syntax::relation::Comparison::{self, Ge, Gt, Le, Lt};

use super::spelling::Spelling;
use crate::mrdl::expression::{self, Expression};
use crate::mrdl::model::{Clause, take};

/// Numbers with no domain are drawn up to this far from 0.
const DEFAULT_REACH: f64 = 1000.0;

/// The bounds of one input.
#[derive(Debug, PartialEq)]
pub struct Range {
    pub path: String,
    /// The lower bound, then the upper, as far as there are any.
    pub bounds: Vec<Clause>,
}

/// Takes bounds out of `clauses`, for each input whose type `type_of` gives. An empty type is unknown.
pub fn take_ranges<'a>(clauses: &mut Vec<Clause>, type_of: impl Fn(&str) -> Option<&'a str>) -> Vec<Range> {
    let mut paths: Vec<String> = Vec::new();
    for var in clauses.iter().flat_map(Clause::vars) {
        if !paths.contains(&var.path) {
            paths.push(var.path.clone());
        }
    }
    let mut ranges = Vec::new();
    for path in paths {
        let Some(ty) = type_of(&path) else { continue };
        let bound = |sides: [Comparison; 2]| {
            let is_bound = |it: &&Clause| {
                it.left == expression::source(&path) && !it.negated && sides.iter().any(|side| it.is(*side))
            };
            let found = clauses.iter().filter(is_bound).find(|it| fits(&it.right, ty))?;
            Some((found.clone(), found.right.constant_value()?))
        };
        let (low, high) = (bound([Ge, Gt]), bound([Le, Lt]));
        // An open end is drawn from near the other, so it would narrow what a far bound leaves free.
        let worthwhile = match (&low, &high) {
            (Some((_, low)), Some((_, high))) => low < high,
            (Some((it, low)), None) => *low >= DEFAULT_REACH || (*low >= 0.0 && it.is(Ge)),
            (None, Some((_, high))) => *high <= -DEFAULT_REACH,
            (None, None) => false,
        };
        if worthwhile {
            let bounds: Vec<Clause> = low.into_iter().chain(high).map(|(bound, _)| bound).collect();
            // A range includes its start, so a strict lower bound stays as a condition too.
            for bound in bounds.iter().filter(|bound| !bound.is(Gt)) {
                take(clauses, bound);
            }
            ranges.push(Range { path, bounds });
        }
    }
    ranges
}

/// Whether `bound` is a value of the type, as far as can be told.
fn fits(bound: &Expression, ty: &str) -> bool {
    let Some(value) = bound.constant_value().filter(|value| value.is_finite()) else { return false };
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
        let end = |sides: &[Comparison]| {
            let bound = self.bounds.iter().find(|bound| sides.iter().any(|side| bound.is(*side)));
            bound.map_or(String::new(), |bound| spelling.exact(&bound.right))
        };
        let dots = if self.bounds.iter().any(|bound| bound.is(Le)) { "..=" } else { ".." };
        let (start, end) = (end(&[Ge, Gt]), end(&[Le, Lt]));
        format!("{} = {start}{dots}{end}", spelling.exact(&expression::source(&self.path)))
    }
}
