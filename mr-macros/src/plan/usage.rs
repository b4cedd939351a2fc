//! Which outputs an expression looks at.

use crate::lists::{mapped, pieces};
use crate::spelling;
use crate::tokens::{mentions, split_at_commas, stream};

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
fn rebinds(tokens: &dyn ToTokens, name: &str) -> bool {
    let text = spelling::expression(tokens).replace("||", " ").replace("|", " | ").replace("=", " = ");
    let (mut in_closure_head, mut in_declaration) = (false, false);
    for word in pieces(&text, |c| spelling::is_not_in_name(c) && c != '|' && c != '=') {
        match word {
            "|" => in_closure_head = !in_closure_head,
            "for" | "let" => in_declaration = true,
            "in" | "=" => in_declaration = false,
            _ if word == name && (in_closure_head || in_declaration) => return true,
            _ => {}
        }
    }
    false
}

impl Usage {
    /// `parameters` are the labels of the function's parameters.
    pub fn of(tokens: &dyn ToTokens, output: &str, parameters: &[String]) -> Usage {
        let mut usage = Usage::default();
        for mention in mentions(tokens) {
            match (mention.name.as_str(), mention.arguments) {
                (name, None) if name == output => usage.source = true,
                (name, _) if name.strip_suffix('2') == Some(output) => usage.follow_up = true,
                (name, Some(arguments)) if name == output => {
                    let spelt = mapped(split_at_commas(arguments), |argument| {
                        spelling::expression(&stream(&argument))
                    });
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
