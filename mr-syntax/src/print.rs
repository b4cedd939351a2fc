//! Prints tokens with the spacing that a person would use, for messages and reports.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;

/// The text of an expression, such as `2*f + b.abs()`.
pub fn expression(tokens: &dyn ToTokens) -> String {
    Printer::default().print(tokens)
}

/// The text of a type, such as `Vec<&'a str>`. Replay tokens hold a hash of it, so even its spacing must not change.
pub fn of_type(tokens: &dyn ToTokens) -> String {
    Printer { in_type: true, ..Printer::default() }.print(tokens)
}

/// The text that `node` was parsed from, with the author's own spacing where the spans tell it.
pub fn as_written(node: &dyn ToTokens) -> String {
    node.span().source_text().unwrap_or_else(|| expression(node))
}

/// Joins the lines of `text`, without their indentation.
pub fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ").trim().to_owned()
}

/// The text so far, and what the spacing of the next token depends on.
#[derive(Default)]
struct Printer {
    text: String,
    /// Whether the last thing written ends a value, so that an operator after it has two operands.
    after_value: bool,
    /// How many `<` of generic arguments are open.
    open_angles: usize,
    /// In a type, every `<` opens generic arguments.
    in_type: bool,
    /// Whether this is between the `|` and `|` of a closure.
    in_closure_head: bool,
}

/// Operators of more than one character, longest first.
const COMPOUND: [&str; 21] = [
    "..=", "<<=", ">>=", "::", "..", "==", "!=", "<=", ">=", "&&", "||", "->", "=>", "+=", "-=", "*=", "/=",
    "%=", "<<", ">>", "|=",
];

impl Printer {
    fn print(mut self, tokens: &dyn ToTokens) -> String {
        self.write(tokens.to_token_stream());
        self.text
    }

    fn in_generics(&self) -> bool {
        self.in_type || self.open_angles > 0
    }

    fn space(&mut self) {
        if !matches!(self.text.as_bytes(), [] | [.., b' ' | b'(' | b'[']) {
            self.text.push(' ');
        }
    }

    fn write(&mut self, tokens: TokenStream) {
        let mut marks = String::new();
        for token in tokens {
            match token {
                TokenTree::Punct(punct) => {
                    marks.push(punct.as_char());
                    if punct.spacing() == Spacing::Alone || punct.as_char() == '\'' {
                        self.marks(&std::mem::take(&mut marks));
                    }
                }
                other => {
                    self.marks(&std::mem::take(&mut marks));
                    self.word_or_group(other);
                }
            }
        }
        self.marks(&marks);
    }

    fn word_or_group(&mut self, token: TokenTree) {
        let TokenTree::Group(group) = token else {
            let word = token.to_string();
            if self.after_value {
                self.space();
            }
            let is_lifetime = self.text.ends_with('\'');
            self.text.push_str(&word);
            self.after_value = !is_lifetime
                && !["as", "dyn", "else", "if", "impl", "in", "let", "match", "move", "mut", "return"]
                    .contains(&word.as_str());
            if !self.after_value {
                self.space();
            }
            return;
        };
        let (open, close) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::Brace => ("{ ", " }"),
            // What `macro_rules!` passed as one expression keeps its precedence.
            Delimiter::None
                if !self.in_generics()
                    && group.stream().into_iter().any(
                        |token| matches!(token, TokenTree::Punct(punct) if "+-*/%".contains(punct.as_char())),
                    ) =>
            {
                ("(", ")")
            }
            Delimiter::None => return self.write(group.stream()),
        };
        if group.delimiter() == Delimiter::Brace {
            self.space();
        }
        self.text.push_str(open);
        self.after_value = false;
        self.write(group.stream());
        self.text.truncate(self.text.trim_end().len());
        self.text.push_str(close);
        self.after_value = true;
    }

    /// Writes a run of punctuation, one operator at a time.
    fn marks(&mut self, mut marks: &str) {
        while !marks.is_empty() {
            let compound = COMPOUND.iter().find(|mark| {
                marks.starts_with(**mark)
                    && !(self.in_generics() && matches!(mark.as_bytes(), [b'<' | b'>', ..]))
            });
            let (mark, rest) = marks.split_at(compound.map_or(1, |mark| mark.len()));
            self.mark(mark);
            marks = rest;
        }
    }

    fn mark(&mut self, mark: &str) {
        let opens_angle =
            mark == "<" && (self.in_generics() || self.text.ends_with("::") || !self.after_value);
        let closes_angle = mark == ">" && self.in_generics();
        let (space_before, space_after) = match mark {
            _ if opens_angle || closes_angle => (false, false),
            "|" if self.in_closure_head => (false, true),
            "," | ";" | ":" => (false, true),
            // `/*` would open a comment, and `1. ..2` is no `1...2`.
            "*" if self.text.ends_with('/') => (true, false),
            "." | ".." | "..=" if self.text.ends_with('.') => (true, false),
            "::" | "." | ".." | "..=" | "?" | "!" | "'" | "#" | "$" | "*" | "/" => (false, false),
            "||" if !self.after_value => (false, true),
            _ => (self.after_value, self.after_value),
        };
        if space_before {
            self.space();
        }
        self.text.push_str(mark);
        if space_after {
            self.text.push(' ');
        }
        self.open_angles = (self.open_angles + usize::from(opens_angle)).saturating_sub(closes_angle.into());
        if mark == "|" {
            self.in_closure_head = !self.in_closure_head && !self.after_value;
        }
        self.after_value = closes_angle || mark == "?";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_expressions_and_types_are_spelt_as_written() {
        for text in [
            "eq(2*f + 2*b)",
            "f(x - y)*f(x + y) == f*f - f(y)*f(y)",
            "xs.iter().any(|x| (x - xs[0]).abs() > 1e-3) && !(a <= -b)",
            "vec(-1.5..=2.0, 0..)",
            "s.parse::<Vec<Option<u8>>>().is_ok() || { n as f64 >= a/ *b }",
            "if a < b { vec![&a] } else { <u8>::f(\"x\") }",
        ] {
            assert_eq!(expression(&text.parse::<TokenStream>().unwrap()), text);
        }
        for text in
            ["&mut [u8]", "Result<Vec<(i32, &'a str)>, std::io::Error>", "impl Into<f64> + Copy", "[f64; 3]"]
        {
            assert_eq!(of_type(&text.parse::<TokenStream>().unwrap()), text);
        }
    }
}
