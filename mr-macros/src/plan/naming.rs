//! The names of tests.

use super::usage::COMPARISONS;
use super::{Draft, Test};
use crate::errors::Errors;
use crate::lists::holds;
use crate::parse::Written;
use crate::parse::dmo::Dmo;
use crate::spelling::{formula_name, is_identifier};
use crate::tokens::{as_call, unraw};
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
    match as_call(&rel.expr) {
        Some((comparison, _)) if COMPARISONS.contains(&comparison.to_string().as_str()) => {
            format!("{}_{comparison}", of_formula(&dmo.text))
        }
        _ => of_formula(&format!("{} {}", dmo.text, rel.text)),
    }
}

/// FNV-1a, folded to 24 bits.
fn short_hash(text: &str) -> String {
    let mut hash = 0x811c_9dc5_u32;
    for &byte in text.as_bytes() {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    format!("{:06x}", (hash >> 24 ^ hash) & 0xff_ffff)
}

/// Names that clash each get a hash of their own text, so that adding or moving an attribute renames no other.
pub fn assign(drafts: Vec<Draft>) -> Result<Vec<Test>> {
    let (mut wanted, mut wanted_twice) = (Vec::new(), Vec::new());
    for draft in &drafts {
        let name = draft.given.as_ref().map_or(draft.derived.clone(), unraw);
        if holds(&wanted, &name) { &mut wanted_twice } else { &mut wanted }.push(name);
    }
    let (mut errors, mut tests) = (Errors::default(), Vec::<Test>::new());
    for Draft { test, given, derived, text } in drafts {
        let clashes = holds(&wanted_twice, &derived);
        let derived = if clashes { format!("{derived}_{}", short_hash(&text)) } else { derived };
        let name = given.clone().unwrap_or_else(|| Ident::new(&derived, test.span));
        if tests.iter().any(|earlier| unraw(&earlier.name) == unraw(&name)) {
            errors.push(match given {
                Some(given) => {
                    Error::new(given.span(), format!("two tests are called `{given}`; rename one"))
                }
                None => Error::new(test.span, format!("`{}` is given twice; remove one", test.title)),
            });
        }
        tests.push(Test { name, ..test });
    }
    errors.finish()?;
    Ok(tests)
}
