//! The tester's choices, and the attribute that they make.

use anyhow::{Context, Result, anyhow};
use mr_syntax::attribute::Var;
use mr_syntax::dmo::Dmo;
use mr_syntax::operator::{Arithmetic, MappingRule, Sign};
use mr_syntax::print;
use mr_syntax::tokens::list;
use proc_macro2::TokenStream;
use syn::Expr;

use super::Output;

/// An operator, and one of its mapping rules with the blanks filled in.
pub struct Draft {
    pub dmo: Dmo,
    pub vars: Option<String>,
    /// The part of the output that the rule is about, if not all of it.
    pub field: Option<String>,
    pub rule: MappingRule,
    /// `None` stands for 1.
    pub k: Option<Expr>,
    /// `None` stands for 0.
    pub g: Option<Expr>,
    pub when: Option<Expr>,
}

/// The values of an attribute's keys.
#[derive(Clone, PartialEq)]
pub struct Attribute {
    pub dmo: String,
    pub rel: String,
    pub when: Option<String>,
    pub vars: Option<String>,
    /// Whole further arguments.
    pub inherited: Option<String>,
}

/// Reads one expression. It is printed again from its tokens, so that no comment or bracket in it can end the attribute.
pub fn expression(text: &str) -> Result<Expr> {
    syn::parse_str(text).map_err(|_| anyhow!("`{text}` is not a Rust expression"))
}

/// Checks the entries of a `vars`, and gives their text.
pub fn vars(text: &str) -> Result<String> {
    let tokens = text.parse::<TokenStream>().ok().filter(|tokens| !tokens.is_empty());
    let tokens = tokens.filter(|tokens| list(tokens.clone(), Var::parse).is_ok() && !text.contains("//"));
    tokens.context("write it as in \"item: u32\", \"k: u32 = 1..10\" or \"y = like(x)\"")?;
    Ok(print::one_line(text))
}

impl Draft {
    pub fn attribute(&self, output: &Output) -> Attribute {
        let comparison = self.rule.comparison();
        let rel = match &self.field {
            None => format!("{}({})", comparison.shorthand(), self.expected(&output.name)),
            Some(field) => {
                let [source, follow_up] = output.access(field);
                format!("{follow_up} {} {}", comparison.sign(), self.expected(&source))
            }
        };
        let when = self.when.as_ref().map(|when| print::expression(when));
        Attribute { dmo: self.dmo.text.clone(), rel, when, vars: self.vars.clone(), inherited: None }
    }

    /// The right side of the rule, as a person would write it.
    fn expected(&self, f: &str) -> String {
        let sign = match self.rule {
            MappingRule::Same | MappingRule::Order(_) => return f.to_owned(),
            MappingRule::Negated => return format!("-{f}"),
            MappingRule::Shifted(sign) | MappingRule::Scaled(sign) => sign,
        };
        let scaled = match self.k.as_ref().map(|k| operand(k, false)).as_deref() {
            None | Some("1") => f.to_owned(),
            Some("-1") => format!("-{f}"),
            Some(k) => format!("{k}*{f}"),
        };
        let Some(g) = self.g.as_ref().map(|g| operand(g, sign == Sign::Plus)).filter(|g| g != "0") else {
            return scaled;
        };
        match (sign, g.strip_prefix('-')) {
            (Sign::Plus, Some(rest)) => format!("{scaled} - {rest}"),
            (Sign::Minus, Some(rest)) => format!("{scaled} + {rest}"),
            (sign, None) => format!("{scaled} {} {g}", sign.text()),
        }
    }
}

/// The text of an expression, in brackets unless it is a product or tighter. A sum may go without if it is added.
fn operand(expression: &Expr, is_added: bool) -> String {
    let is_tight = match expression {
        Expr::Binary(binary) => match Arithmetic::of(&binary.op) {
            Some(Arithmetic::Add | Arithmetic::Sub) => is_added,
            other => other.is_some(),
        },
        Expr::Assign(_) | Expr::Closure(_) | Expr::If(_) | Expr::Match(_) | Expr::Range(_) => false,
        _ => true,
    };
    let text = print::expression(expression);
    if is_tight { text } else { format!("({text})") }
}

impl Attribute {
    /// What stands between the parentheses of `#[metamorphic(..)]`.
    pub fn arguments(&self) -> String {
        let arguments = [
            self.inherited.clone(),
            self.vars.as_ref().map(|vars| format!("vars({vars})")),
            self.when.as_ref().map(|when| format!("when = {when:?}")),
            Some(format!("dmo = {:?}, rel = {:?}", self.dmo, self.rel)),
        ];
        arguments.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The parts that the tester wrote.
    pub(super) fn expressions(&mut self) -> Vec<&mut String> {
        [&mut self.dmo, &mut self.rel].into_iter().chain(&mut self.when).chain(&mut self.vars).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expected(rule: MappingRule, k: &str, g: &str) -> String {
        let (k, g) = (expression(k).ok(), expression(g).ok());
        Draft { dmo: "Inc(a)".parse().unwrap(), vars: None, field: None, rule, k, g, when: None }
            .expected("f")
    }

    #[test]
    fn a_rule_is_written_without_needless_terms() {
        let (plus, minus) = (MappingRule::Scaled(Sign::Plus), MappingRule::Scaled(Sign::Minus));
        assert_eq!(expected(plus, "2", "2 * b // per side"), "2*f + 2*b");
        assert_eq!(expected(plus, "1", "-a + b"), "f - a + b");
        assert_eq!(expected(minus, "-1", "0"), "-f");
        assert_eq!(expected(minus, "1 + a", "a - b"), "(1 + a)*f - (a - b)");
    }

    fn value(expression: &Expr) -> f64 {
        match mr_syntax::tokens::bare(expression) {
            Expr::Binary(it) => Arithmetic::of(&it.op).unwrap().apply(value(&it.left), value(&it.right)),
            Expr::Unary(negated) => -value(&negated.expr),
            other => print::expression(other).parse().unwrap_or(11.0),
        }
    }

    #[test]
    fn any_k_and_g_keep_their_values_in_the_rule() {
        let texts = [
            "0", "1", "-1", "3", "-3", "1/4", "-8/4*3", "7 % 4", "-7 % 4", "2 - 5", "-2 + 5", "-(2 - 5)",
            "- -2",
        ];
        let value_of = |text: &str| value(&expression(text).unwrap());
        for (k, g) in texts.into_iter().flat_map(|k| texts.map(|g| (k, g))) {
            for (sign, factor) in [(Sign::Plus, 1.0), (Sign::Minus, -1.0)] {
                let text = expected(MappingRule::Scaled(sign), k, g);
                assert_eq!(value_of(&text), value_of(k) * value_of("f") + factor * value_of(g), "{text}");
            }
        }
    }
}
