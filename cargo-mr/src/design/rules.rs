//! How the tester names a mapping rule. mr-syntax says which rules an operator has.

use anyhow::{Result, anyhow};
use mr_syntax::dmo::Dmo;
use mr_syntax::errors::listing;
use mr_syntax::operator::{MappingRule, Sign};
use mr_syntax::relation::Comparison;

/// The rules of the `dmo`. Each strict inequality also has a form that allows equality, for a function with steps.
pub fn of(dmo: &Dmo) -> Vec<MappingRule> {
    let rules = dmo.mapping_rules().iter().copied();
    let or_equal = |rule| match rule {
        MappingRule::Order(strict) => Some(MappingRule::Order(strict.mirrored().negated())),
        _ => None,
    };
    rules.clone().chain(rules.filter_map(or_equal)).collect()
}

/// The word for it in `--rule`.
pub fn name(rule: MappingRule) -> &'static str {
    match rule {
        MappingRule::Same => "same",
        MappingRule::Negated => "negated",
        _ => rule.comparison().shorthand(),
    }
}

/// What it says that the output does.
pub fn meaning(rule: MappingRule) -> &'static str {
    match rule {
        MappingRule::Same => "stays the same",
        MappingRule::Negated => "changes its sign",
        MappingRule::Shifted(Sign::Plus) => "grows by g",
        MappingRule::Shifted(Sign::Minus) => "shrinks by g",
        MappingRule::Scaled(Sign::Plus) => "is multiplied by k, and then grows by g",
        MappingRule::Scaled(Sign::Minus) => "is multiplied by k, and then shrinks by g",
        MappingRule::Order(Comparison::Gt) => "grows",
        MappingRule::Order(Comparison::Ge) => "grows or stays the same",
        MappingRule::Order(Comparison::Lt) => "shrinks",
        MappingRule::Order(_) => "shrinks or stays the same",
    }
}

/// The rule of the `dmo` that has this name or template. `eq` is its most general equality.
pub fn named(text: &str, dmo: &Dmo, f: &str) -> Result<MappingRule> {
    let (rules, wanted) = (of(dmo), text.replace(' ', ""));
    let is_it = |rule: &&MappingRule| {
        [name(**rule), rule.comparison().shorthand(), &rule.template(f).replace(' ', "")].contains(&&*wanted)
    };
    rules.iter().rfind(is_it).copied().ok_or_else(|| {
        let names: Vec<&str> = rules.iter().copied().map(name).collect();
        anyhow!("`{text}` is not a mapping rule of `{}`; choose {}", dmo.text, listing(&names, "or"))
    })
}

#[test]
fn a_rule_is_found_among_those_of_its_operator() {
    let found = |dmo: &str, text| match named(text, &dmo.parse().unwrap(), "f") {
        Ok(rule) => rule.template("f"),
        Err(error) => error.to_string(),
    };
    assert_eq!(
        ["Swap(a, b)", "Neg(a)", "Half(a)"].map(|it| found(it, "eq")),
        ["eq(f)", "eq(f - g)", "eq(k*f - g)"]
    );
    assert_eq!(
        ["same", "ge", "le", "eq(f+g)"].map(|it| found("Inc(a)", it)),
        ["eq(f)", "ge(f)", "le(f)", "eq(f + g)"]
    );
    assert_eq!(found("Swap(a, b)", "gt"), "`gt` is not a mapping rule of `Swap(a, b)`; choose `same`");
}
