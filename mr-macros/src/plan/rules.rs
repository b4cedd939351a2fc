//! The mapping rules of μMT (Sun, Jin, Wu, Fu, Wang and Chan, Tables 1 and 2), which a `dmo` without `rel` is told.

use crate::errors::listing;
use crate::lists::{joined, mapped};
use crate::parse::dmo::{Change, Dmo, Step};

/// A chain as `factor * x + offset`.
fn affine(steps: &[Step]) -> (f64, f64) {
    let (mut factor, mut offset) = (1.0, 0.0);
    for step in steps {
        (factor, offset) = match step {
            Step::Inc => (factor, offset + 1.0),
            Step::Dec => (factor, offset - 1.0),
            Step::Double => (factor * 2.0, offset * 2.0),
            Step::Half => (factor / 2.0, offset / 2.0),
            Step::Neg => (-factor, -offset),
        };
    }
    (factor, offset)
}

fn equalities(change: &Change, f: &str) -> Vec<String> {
    match change {
        Change::Chain(steps) if matches!(steps[..], [Step::Neg]) => {
            vec![f.into(), format!("-{f}"), format!("{f} - g")]
        }
        Change::Chain(steps) => {
            let (factor, offset) = affine(steps);
            let scaled = if factor == 1.0 { f.into() } else { format!("k*{f}") };
            vec![format!("{scaled} {} g", if offset < 0.0 { '-' } else { '+' })]
        }
        Change::Add(_) | Change::Append(_) | Change::Prepend(_) => vec![f.into(), format!("{f} + g")],
        Change::Scale(_) | Change::Repeat(_) | Change::Assign(_) => vec![f.into(), format!("k*{f} + g")],
        _ => vec![f.into()],
    }
}

pub fn missing_rel(dmo: &Dmo, f: &str) -> String {
    let mut rules = mapped(&equalities(&dmo.mutations[0].change, f), |expected| format!("eq({expected})"));
    let (all, mut legend) = (joined(&rules, ""), String::new());
    for (symbol, meaning) in
        &[("k*", "`k` is a constant"), (" g)", "`g` is a constant or an expression in the inputs")]
    {
        if all.contains(*symbol) {
            legend += if legend.is_empty() { ", where " } else { " and " };
            legend += meaning;
        }
    }
    let sample = if legend.is_empty() { rules[0].clone() } else { format!("gt({f})") };
    rules.push(format!("gt({f})"));
    rules.push(format!("lt({f})"));
    format!(
        "`{}` needs a `rel` that says how the output changes\n\
         its mapping rules are {}{legend}\n\
         add one, as in `rel = \"{sample}\"`, or take the `dmo` out and run `cargo mr discover`",
        dmo.text,
        listing(&rules, "and")
    )
}
