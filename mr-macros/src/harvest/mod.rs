//! Finds the constants in a function's body, in what it calls and in its attributes, and which parameters each is
//! compared with.
//!
//! A named constant is read by generated code, so one is taken only if that code is sure to compile.

mod blocks;
mod callees;
mod calls;
mod expressions;
mod file;
mod findings;
mod flow;
mod folding;
mod patterns;
#[cfg(test)]
mod tests;

pub use file::SourceFile;

use crate::signature::{Function, generic_name};
use callees::Callees;
use findings::Findings;
use flow::Flow;
use mr_syntax::tokens::{has_word, unraw};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use syn::parse::{ParseStream, Parser};
use syn::{Block, Expr, Lit};

/// The values that some code mentions, which make good inputs for it.
#[derive(Default)]
pub struct Harvest {
    pub constants: Vec<Constant>,
    /// The constants that are used as lengths.
    pub lengths: Vec<Expr>,
    pub texts: Vec<String>,
    /// Whether the code has more than are kept.
    pub is_cut_short: bool,
}

/// A number in the code. The sets of parameters have one bit each, as `parameter_bit` gives.
pub struct Constant {
    /// Literals and named constants, with arithmetic.
    pub expr: Expr,
    /// The parameters that it is compared with.
    pub directly: u64,
    /// The parameters whose sum or difference it is compared with.
    pub indirectly: u64,
}

/// Parameters past the 64th share the last bit.
pub fn parameter_bit(parameter: usize) -> u64 {
    1 << parameter.min(63)
}

impl Harvest {
    /// A body that does not parse has no constants, and the compiler says what is wrong with it.
    pub fn of_body(function: &Function, body: &TokenStream, file: Arc<SourceFile>) -> Harvest {
        let mut harvester =
            Harvester { callees: Callees::of(file, function, body), ..Harvester::new(function) };
        for name in &function.names {
            harvester.locals.insert(unraw(&name.ident), Flow::of_parameter(parameter_bit(name.parameter)));
        }
        harvester.has_cfg = has_word(body, "cfg");
        if let Ok(body) = block_with_attributes.parse2(body.clone()) {
            harvester.block(&body);
        }
        harvester.found.finish()
    }

    /// The constants in an attribute's expressions, which can also name `vars` and outputs. They count as compared
    /// with no parameter, so that an attribute never widens the range that a parameter is drawn from.
    pub fn of_expressions(function: &Function, other_names: Vec<String>, expressions: &[&Expr]) -> Harvest {
        let mut harvester = Harvester::new(function);
        harvester.hidden.extend(function.names.iter().map(|name| unraw(&name.ident)).chain(other_names));
        for expr in expressions {
            harvester.flow(expr);
        }
        harvester.found.finish()
    }

    pub fn is_empty(&self) -> bool {
        self.constants.is_empty() && self.lengths.is_empty() && self.texts.is_empty() && !self.is_cut_short
    }
}

/// Walks code once, in order, and follows each value to where it is compared.
#[derive(Default)]
struct Harvester {
    found: Findings,
    callees: Callees,
    /// How many constants of the file are being read, one inside another.
    open_constants: usize,
    /// The value that each local name was last given.
    locals: HashMap<String, Flow>,
    /// Names that mean something else, or nothing, outside the body.
    hidden: HashSet<String>,
    /// How many of the scopes around this point may give any name a meaning of their own, as a glob import does.
    opaque_scopes: usize,
    has_cfg: bool,
    /// The type whose constants are safe to name.
    own_type: Option<String>,
}

fn block_with_attributes(input: ParseStream) -> syn::Result<Block> {
    let inside;
    let brace_token = syn::braced!(inside in input);
    syn::Attribute::parse_inner(&inside)?;
    Ok(Block { brace_token, stmts: Block::parse_within(&inside)? })
}

impl Harvester {
    fn new(function: &Function) -> Harvester {
        let owner =
            function.owner.as_ref().filter(|it| it.generics.params.is_empty() && it.of_trait.is_none());
        let own_type = owner.map(|owner| owner.self_type.to_token_stream().to_string());
        let hidden = function.generics().map(|generic| unraw(generic_name(generic))).collect();
        Harvester { hidden, own_type, ..Harvester::default() }
    }

    /// Runs `walk` without taking named constants, if the scope `is_opaque`.
    fn in_scope(&mut self, is_opaque: bool, walk: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.opaque_scopes += usize::from(is_opaque);
        let flow = walk(self);
        self.opaque_scopes -= usize::from(is_opaque);
        flow
    }

    /// Walks code whose names may mean nothing outside it, and whose value is not followed.
    fn opaquely(&mut self, walk: impl FnOnce(&mut Self)) -> Flow {
        self.in_scope(true, |harvester| {
            walk(harvester);
            Flow::default()
        })
    }

    fn constant(&mut self, folded: TokenStream) -> Flow {
        self.found.number(folded, self.callees.is_in_body())
    }

    /// A text of the body is taken at once, and one of a called function when it meets a parameter.
    fn text(&mut self, literal: &Lit) -> Flow {
        let text = match literal {
            Lit::Str(string) => string.value(),
            Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into_owned(),
            Lit::Char(character) => character.value().into(),
            Lit::Byte(byte) => char::from(byte.value()).into(),
            _ => return Flow::default(),
        };
        if self.callees.is_in_body() {
            self.found.text(&text);
            return Flow::default();
        }
        Flow { texts: [text].into(), ..Flow::default() }
    }

    fn compared(&mut self, left: &Flow, right: &Flow) {
        self.found.compared(left, right, self.callees.is_in_body());
    }
}
