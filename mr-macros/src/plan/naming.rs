//! The names of tests.

use super::{Draft, Plan};
use mr_syntax::attribute::Written;
use mr_syntax::dmo::Dmo;
use mr_syntax::errors::Errors;
use mr_syntax::names::{formula_name, is_identifier};
use mr_syntax::relation::Comparison;
use mr_syntax::tokens::{as_call, unraw};
use std::collections::HashSet;
use syn::{Error, Ident, Result};

const LONGEST: usize = 60;

pub fn of_formula(text: &str) -> String {
    let mut name = formula_name(text);
    if name.len() > LONGEST {
        name.truncate(name[..=LONGEST].rfind('_').unwrap_or(LONGEST));
    }
    if is_identifier(&name) && name != "gen" {
        name
    } else if name.is_empty() {
        "rel".into()
    } else {
        format!("rel_{name}")
    }
}

pub fn of_mutation(dmo: &Dmo, rel: &Written) -> String {
    match as_call(&rel.expr).and_then(|(name, _)| Comparison::of_shorthand(&name.to_string())) {
        Some(comparison) => format!("{}_{}", of_formula(&dmo.text), comparison.shorthand()),
        None => of_formula(&format!("{} {}", dmo.text, rel.text)),
    }
}

/// FNV-1a, folded to 24 bits.
fn short_hash(text: &str) -> String {
    let hash =
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{:06x}", (hash >> 24 ^ hash) & 0xff_ffff)
}

/// Derived names that clash each get a hash of their own text, so that adding or moving an attribute renames no other.
pub fn settle(drafts: Vec<Draft>) -> Result<Vec<Plan>> {
    let wanted: Vec<String> = drafts.iter().map(|draft| unraw(&draft.plan.name)).collect();
    let (mut errors, mut taken, mut plans) = (Errors::default(), HashSet::new(), Vec::new());
    for Draft { mut plan, is_named, text } in drafts {
        if !is_named && wanted.iter().filter(|name| plan.name == name).count() > 1 {
            plan.name = Ident::new(&format!("{}_{}", plan.name, short_hash(&text)), plan.span);
        }
        if !taken.insert(unraw(&plan.name)) {
            let message = match is_named {
                true => format!("two tests are called `{}`; rename one", plan.name),
                false => format!("`{}` is given twice; remove one", plan.title),
            };
            errors.push(Error::new(plan.name.span(), message));
        }
        plans.push(plan);
    }
    errors.finish().map(|()| plans)
}
