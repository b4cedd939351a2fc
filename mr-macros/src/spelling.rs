//! Turns tokens into text as a person would write them, and text into names.

use crate::lists::lacks;
use crate::tokens::trees;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

pub fn expression(tokens: &dyn ToTokens) -> String {
    let mut writer = Writer::default();
    writer.write(tokens.to_token_stream());
    writer.text
}

pub fn of_type(tokens: &dyn ToTokens) -> String {
    let mut writer = Writer { angles: 1 << 16, ..Writer::default() };
    writer.write(tokens.to_token_stream());
    writer.text
}

#[derive(Default)]
struct Writer {
    text: String,
    /// Whether the last thing written ends a value, so that an operator after it has two operands.
    after_value: bool,
    /// How many `<` of generic arguments are open.
    angles: usize,
    in_closure_head: bool,
}

/// Operators of more than one character, longest first.
const COMPOUND: [&str; 21] = [
    "..=", "<<=", ">>=", "::", "..", "==", "!=", "<=", ">=", "&&", "||", "->", "=>", "+=", "-=", "*=", "/=",
    "%=", "<<", ">>", "|=",
];

impl Writer {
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
                if self.angles == 0
                    && trees(group.stream()).iter().any(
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

    fn marks(&mut self, mut marks: &str) {
        while !marks.is_empty() {
            let compound = COMPOUND.iter().find(|mark| {
                marks.starts_with(**mark)
                    && !(self.angles > 0 && matches!(mark.as_bytes(), [b'<' | b'>', ..]))
            });
            let (mark, rest) = marks.split_at(compound.map_or(1, |mark| mark.len()));
            self.mark(mark);
            marks = rest;
        }
    }

    fn mark(&mut self, mark: &str) {
        let opens_angle = mark == "<" && (self.angles > 0 || self.text.ends_with("::") || !self.after_value);
        let closes_angle = mark == ">" && self.angles > 0;
        let (before, after) = match mark {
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
        if before {
            self.space();
        }
        self.text.push_str(mark);
        if after {
            self.text.push(' ');
        }
        self.angles = self.angles + usize::from(opens_angle) - usize::from(closes_angle);
        self.in_closure_head =
            if mark == "|" { !self.in_closure_head && !self.after_value } else { self.in_closure_head };
        self.after_value = closes_angle || mark == "?";
    }
}

/// Words in snake case. `IncDouble` and `Inc_Double` both give `inc_double`.
pub fn snake_case(text: &str) -> String {
    let (mut name, mut previous) = (String::new(), '_');
    for character in text.replace("r#", "").chars() {
        let starts_word = character.is_uppercase() && previous.is_lowercase();
        let is_kept = character.is_ascii_alphanumeric()
            || (character.is_alphabetic() && is_identifier(&format!("x{}", character.to_lowercase())));
        if (!is_kept || starts_word) && !name.is_empty() && !name.ends_with('_') {
            name.push('_');
        }
        if is_kept {
            name += &character.to_lowercase().to_string();
        }
        previous = character;
    }
    if name.ends_with('_') {
        name.pop();
    }
    name
}

pub fn is_not_in_name(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

pub fn is_identifier(text: &str) -> bool {
    lacks(text, is_not_in_name) && syn::parse_str::<syn::Ident>(text).is_ok()
}

/// A formula as a name: `f(Inc(a)) == f + 1` gives `f_inc_a_eq_f_plus_1`.
pub fn formula_name(text: &str) -> String {
    const WORDS: [(&str, &str); 15] = [
        ("==", "eq"),
        ("!=", "ne"),
        ("<=", "le"),
        (">=", "ge"),
        ("&&", "and"),
        ("||", "or"),
        (" < ", "lt"),
        (" > ", "gt"),
        ("+", "plus"),
        ("-", "minus"),
        ("*", "times"),
        ("/", "over"),
        ("%", "rem"),
        ("!", "not"),
        ("PeriT", "perit"),
    ];
    let mut worded = text.replace("![", "[");
    for (mark, word) in &WORDS {
        worded = worded.replace(*mark, &format!(" {word} "));
    }
    worded.retain(|character| character.is_ascii());
    snake_case(&worded)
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
