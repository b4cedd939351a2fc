//! Gathers the constants that are met and how they are used, and picks those that draws are to aim at.

use super::flow::Flow;
use super::{Constant, Harvest};
use mr_syntax::literal::Literal;
use mr_syntax::tokens::bare;
use proc_macro2::TokenStream;
use std::collections::HashMap;
use syn::{BinOp, Expr};

const MOST_CONSTANTS: usize = 256;
const LONGEST_TEXT: usize = 256;
/// A called function takes a parameter that counts rounds or items no further than this.
const LARGEST_COUNT: f64 = 5000.0;

#[derive(Default)]
pub(super) struct Findings {
    numbers: Vec<Number>,
    /// The place in `numbers` of each one's text.
    places: HashMap<String, usize>,
    pub(super) texts: Vec<String>,
    /// The parameters that say how long a loop runs or how much is allocated, and those that say how deep calls go.
    pub(super) counts: u64,
    pub(super) depths: u64,
    pub(super) is_cut_short: bool,
}

/// A constant that was met.
struct Number {
    /// With the comparisons in the body itself.
    constant: Constant,
    /// The same two sets of parameters, for the comparisons that a call led to.
    through_calls: (u64, u64),
    /// Whether it stands in the body, or is compared with something that comes from a parameter.
    is_wanted: bool,
    is_length: bool,
}

impl Findings {
    pub(super) fn number(&mut self, folded: TokenStream, is_in_body: bool) -> Flow {
        let at = *self.places.entry(folded.to_string()).or_insert_with(|| {
            let expr = syn::parse2(folded.clone()).unwrap_or(Expr::Verbatim(folded));
            let constant = Constant { expr, directly: 0, indirectly: 0 };
            self.numbers.push(Number { constant, through_calls: (0, 0), is_wanted: false, is_length: false });
            self.numbers.len() - 1
        });
        self.numbers[at].is_wanted |= is_in_body;
        Flow { constants: [at].into(), ..Flow::default() }
    }

    pub(super) fn text(&mut self, text: &str) {
        if text.len() <= LONGEST_TEXT && !self.texts.iter().any(|known| known == text) {
            self.texts.push(text.into());
        }
    }

    /// Notes that two values are compared.
    pub(super) fn compared(&mut self, left: &Flow, right: &Flow, is_in_body: bool) {
        self.met(left, right);
        for (one, other) in [(left, right), (right, left)] {
            if other.is_length {
                self.used_as_length(one);
            }
            for &at in &one.constants {
                let Number { constant, through_calls, is_wanted, .. } = &mut self.numbers[at];
                let (directly, indirectly) = match is_in_body && !one.is_returned && !other.is_returned {
                    true => (&mut constant.directly, &mut constant.indirectly),
                    false => (&mut through_calls.0, &mut through_calls.1),
                };
                *directly |= other.parameters;
                *indirectly |= other.summands;
                *is_wanted |= other.derived != 0;
            }
        }
    }

    /// Notes that two values meet in a call, as a text and a prefix do. Any such call may compare them.
    pub(super) fn met(&mut self, left: &Flow, right: &Flow) {
        for (one, _) in [(left, right), (right, left)].into_iter().filter(|(_, other)| other.derived != 0) {
            one.texts.iter().for_each(|text| self.text(text));
        }
    }

    pub(super) fn used_as_length(&mut self, value: &Flow) {
        for &at in &value.constants {
            self.numbers[at].is_length = true;
        }
    }

    /// Notes a value that says how many items or rounds there are.
    pub(super) fn used_as_count(&mut self, value: &Flow) {
        self.used_as_length(value);
        self.counts |= value.derived;
    }

    pub(super) fn finish(mut self) -> Harvest {
        let (mut constants, mut lengths) = (Vec::new(), Vec::new());
        for Number { mut constant, through_calls, is_wanted, is_length } in self.numbers {
            let size = size_of(&constant.expr);
            // The caller of a function that guards against a huge number may never have meant to count that far.
            let is_large = size.is_none_or(|size| size.abs() > LARGEST_COUNT);
            let held_back = self.depths | if is_large { self.counts } else { 0 };
            constant.directly |= through_calls.0 & !held_back;
            constant.indirectly |= through_calls.1 & !held_back;
            // Short lengths are drawn in any case.
            lengths.extend((is_length && size.is_none_or(|size| size > 8.0)).then(|| constant.expr.clone()));
            constants.extend(is_wanted.then_some(constant));
        }
        let is_cut_short =
            self.is_cut_short || constants.len().max(lengths.len()).max(self.texts.len()) > MOST_CONSTANTS;
        if constants.len() > MOST_CONSTANTS {
            constants.sort_by_key(|constant| constant.directly | constant.indirectly == 0);
        }
        constants.truncate(MOST_CONSTANTS);
        lengths.truncate(MOST_CONSTANTS);
        self.texts.truncate(MOST_CONSTANTS);
        Harvest { constants, lengths, texts: self.texts, is_cut_short }
    }
}

/// About what a constant comes to, if it names nothing.
fn size_of(constant: &Expr) -> Option<f64> {
    match bare(constant) {
        Expr::Unary(negated) => size_of(&negated.expr).map(|size| -size),
        Expr::Binary(binary) => {
            let (left, right) = (size_of(&binary.left)?, size_of(&binary.right)?);
            Some(match binary.op {
                BinOp::Add(_) => left + right,
                BinOp::Sub(_) => left - right,
                BinOp::Mul(_) => left * right,
                _ => left / right,
            })
        }
        _ => Literal::parse(constant).map(|literal| literal.nearest),
    }
}
