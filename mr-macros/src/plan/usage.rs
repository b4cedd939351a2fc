//! Which outputs an expression looks at.

use crate::spelling;
use crate::tokens::{mentions, split_at_commas};
use proc_macro2::TokenStream;
use quote::ToTokens;

pub const COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];

#[derive(Default)]
pub struct Usage {
    /// `f`, or `f(..)` with the source's own arguments.
    pub source: bool,
    /// `f2`, `after2(x)`, or `eq(..)` and its kin.
    pub follow_up: bool,
    /// `after(x)` or `after2(x)`.
    pub states: bool,
    /// The other `f(..)` calls.
    pub calls: usize,
    /// The text of each of those calls' arguments.
    pub arguments: Vec<Vec<String>>,
}

/// Whether a closure, `for` or `let` seems to give this name a new meaning.
fn rebinds(tokens: &impl ToTokens, name: &str) -> bool {
    let text = spelling::expression(tokens).replace("||", " ");
    let heads = text.split('|').skip(1).step_by(2);
    let declared = ["for ", "let "].into_iter().flat_map(|keyword| text.split(keyword).skip(1));
    let patterns = declared.filter_map(|rest| rest.split('=').next()?.split(" in ").next());
    heads
        .chain(patterns)
        .flat_map(|pattern| pattern.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .any(|word| word == name)
}

impl Usage {
    /// `parameters` are the labels of the function's parameters.
    pub fn of(tokens: &impl ToTokens, output: &str, parameters: &[String]) -> Usage {
        let mut usage = Usage::default();
        for mention in mentions(tokens) {
            match (mention.name.as_str(), mention.arguments) {
                (name, None) if name == output => usage.source = true,
                (name, _) if name.strip_suffix('2') == Some(output) => usage.follow_up = true,
                (name, Some(arguments)) if name == output => {
                    let spelt = split_at_commas(arguments)
                        .into_iter()
                        .map(|argument| spelling::expression(&TokenStream::from_iter(argument)));
                    let spelt: Vec<String> = spelt.collect();
                    if spelt == parameters && !parameters.iter().any(|name| rebinds(tokens, name)) {
                        usage.source = true;
                    } else {
                        usage.calls += 1;
                        usage.arguments.push(spelt);
                    }
                }
                ("after", Some(_)) => (usage.states, usage.source) = (true, true),
                ("after2", Some(_)) => (usage.states, usage.follow_up) = (true, true),
                (name, Some(_)) if COMPARISONS.contains(&name) => usage.follow_up = true,
                _ => {}
            }
        }
        usage
    }

    pub fn any_follow_up(&self) -> bool {
        self.follow_up || self.calls > 0
    }

    pub fn any_output(&self) -> bool {
        self.source || self.any_follow_up()
    }
}
