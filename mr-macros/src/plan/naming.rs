//! The names of tests.

use super::usage::COMPARISONS;
use super::{Draft, Test};
use crate::errors::Errors;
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
    } else {
        format!("rel_{name}").trim_end_matches('_').into()
    }
}

pub fn of_mutation(dmo: &Dmo, rel: &Written) -> String {
    match as_call(&rel.expr).filter(|(function, _)| COMPARISONS.iter().any(|name| *function == name)) {
        Some((comparison, _)) => format!("{}_{comparison}", of_formula(&dmo.text)),
        None => of_formula(&format!("{} {}", dmo.text, rel.text)),
    }
}

/// FNV-1a, folded to 24 bits.
fn short_hash(text: &str) -> String {
    let hash =
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{:06x}", (hash >> 24 ^ hash) & 0xff_ffff)
}

/// Names that clash each get a hash of their own text, so that adding or moving an attribute renames no other.
pub fn assign(drafts: Vec<Draft>) -> Result<Vec<Test>> {
    let wanted: Vec<String> = drafts
        .iter()
        .map(|draft| draft.given.as_ref().map_or_else(|| draft.derived.clone(), unraw))
        .collect();
    let (mut errors, mut tests) = (Errors::default(), Vec::<Test>::new());
    for Draft { test, given, derived, text } in drafts {
        let clashes = wanted.iter().filter(|name| **name == derived).count() > 1;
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
    errors.finish().map(|()| tests)
}
