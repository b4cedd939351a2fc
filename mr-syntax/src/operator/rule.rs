//! Mapping rules: the forms that an output relation may take, given the operator.
//!
//! They are those of μMT (Sun, Jin, Wu, Fu, Wang and Chan, Tables 1 and 2), carried over to the further operators.

use crate::relation::Comparison;

/// What the follow-up's output may be. `f` is the source's output, `k` a factor and `g` an expression in the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MappingRule {
    /// `eq(f)`
    Same,
    /// `eq(-f)`
    Negated,
    /// `eq(f + g)` or `eq(f - g)`
    Shifted(Sign),
    /// `eq(k*f + g)` or `eq(k*f - g)`
    Scaled(Sign),
    /// `gt(f)` and the like.
    Order(Comparison),
}

/// Whether a rule adds its `g` or subtracts it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
}

use MappingRule::{Negated, Same, Scaled, Shifted};
use Sign::{Minus, Plus};

const GREATER: MappingRule = MappingRule::Order(Comparison::Gt);
const LESS: MappingRule = MappingRule::Order(Comparison::Lt);

pub(super) const SAME: &[MappingRule] = &[Same];
pub(super) const NEGATED: &[MappingRule] = &[Same, Negated, Shifted(Minus), GREATER, LESS];
pub(super) const RAISED: &[MappingRule] = &[Same, Shifted(Plus), GREATER, LESS];
pub(super) const LOWERED: &[MappingRule] = &[Same, Shifted(Minus), GREATER, LESS];
pub(super) const SCALED_DOWN: &[MappingRule] = &[Same, Scaled(Minus), GREATER, LESS];
/// Also the rules of a change that is no operator.
pub(crate) const SCALED: &[MappingRule] = &[Same, Scaled(Plus), GREATER, LESS];

impl MappingRule {
    pub fn comparison(self) -> Comparison {
        if let Self::Order(comparison) = self { comparison } else { Comparison::Eq }
    }

    pub fn has_k(self) -> bool {
        matches!(self, Scaled(_))
    }

    pub fn has_g(self) -> bool {
        matches!(self, Shifted(_) | Scaled(_))
    }

    /// The rule as a `rel` with `k` and `g` left open, where `f` is the output's name.
    pub fn template(self, f: &str) -> String {
        let expected = match self {
            Same | Self::Order(_) => f.to_owned(),
            Negated => format!("-{f}"),
            Shifted(sign) => format!("{f} {} g", sign.text()),
            Scaled(sign) => format!("k*{f} {} g", sign.text()),
        };
        format!("{}({expected})", self.comparison().shorthand())
    }
}

impl Sign {
    pub fn text(self) -> char {
        if self == Plus { '+' } else { '-' }
    }
}

#[test]
fn the_rules_are_those_of_the_papers_tables() {
    let rules = |dmo: &str| -> Vec<String> {
        let dmo: crate::dmo::Dmo = dmo.parse().unwrap();
        dmo.mapping_rules().iter().map(|rule| rule.template("f")).collect()
    };
    assert_eq!([rules("Swap(a, b)"), rules("PeriT(a, 3)")], [["eq(f)"]; 2]);
    for (operators, equality) in [
        ("Inc", "eq(f + g)"),
        ("Dec Neg", "eq(f - g)"),
        ("Double Inc_Double Double_Inc Inc_Half Half_Inc", "eq(k*f + g)"),
        ("Half Dec_Half Half_Dec Dec_Double Double_Dec", "eq(k*f - g)"),
    ] {
        for operator in operators.split(' ') {
            let found = rules(&format!("{operator}(a)"));
            assert!(
                found.ends_with(&[equality, "gt(f)", "lt(f)"].map(String::from)),
                "{operator}: {found:?}"
            );
        }
    }
    assert_eq!(rules("Swap(a, b), Inc(c)"), rules("a = 3*a"));
}
