//! Reading `Debug` text, for the types that offer nothing else.

use super::{Value, pieces};
use std::str::Chars;

/// Deeper text is not parsed, so that no output can overflow the stack.
const DEEPEST: usize = 64;

impl Value {
    /// Never fails: what cannot be read, whole or in part, is [`Value::Other`].
    pub fn parse(text: &str) -> Value {
        Parser::new(text).whole()
    }

    /// The same, but a number is kept as it was printed, in a [`Value::Other`].
    pub(crate) fn parse_verbatim(text: &str) -> Value {
        Parser { reads_numbers: false, ..Parser::new(text) }.whole()
    }
}

/// The numbers in `text`, and its strings and characters as [`Value::Str`]. The text may be cut short, and a number
/// may stand in a form such as `1..3` or `1.5s`.
pub fn literals(text: &str) -> Vec<Value> {
    let (mut parser, mut found) = (Parser::new(text), Vec::new());
    while let Some(first) = parser.rest.chars().next() {
        let length = match first {
            '0'..='9' | '-' => number_length(parser.rest),
            // The digits of a name are no number.
            _ if first.is_alphabetic() => {
                parser.rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(parser.rest.len())
            }
            _ => first.len_utf8(),
        };
        let token;
        (token, parser.rest) = parser.rest.split_at(length);
        found.extend(match first {
            '"' | '\'' => Some(Value::Str(parser.quoted(first).unwrap_or_else(|start| start))),
            '0'..='9' | '-' => number(token),
            _ => None,
        });
    }
    found
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    reads_numbers: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Parser { rest: text, depth: 0, reads_numbers: true }
    }

    fn whole(mut self) -> Value {
        let text = self.rest;
        self.value().filter(|_| self.rest.trim().is_empty()).unwrap_or_else(|| Value::Other(text.to_owned()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self) -> Option<Value> {
        let start = self.rest;
        self.depth += 1;
        let value = if self.depth > DEEPEST { None } else { self.value_within_depth() };
        self.depth -= 1;
        value.filter(|_| ends_value(self.rest.trim_start())).or_else(|| self.own_form(start))
    }

    /// A part such as `Vector2 [1.0, 2.5]`, which is kept as text so that what lies round it can still be read.
    fn own_form(&mut self, start: &'a str) -> Option<Value> {
        let (mut length, mut open) = (0, 0);
        for piece in pieces(start) {
            match piece.text() {
                _ if open == 0 && ends_value(&start[length..]) => break,
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
            length += piece.text().len();
        }
        let text;
        (text, self.rest) = start.split_at(length);
        (open == 0 && !text.trim().is_empty()).then(|| Value::Other(text.trim().to_owned()))
    }

    fn value_within_depth(&mut self) -> Option<Value> {
        if self.eat("[") {
            self.items("]", Self::value).map(Value::List)
        } else if self.eat("(") {
            self.items(")", Self::value).map(Value::Tuple)
        } else if self.eat("{") {
            self.set_or_map()
        } else if self.eat("\"") {
            self.quoted('"').ok().map(Value::Str)
        } else if self.eat("'") {
            self.quoted('\'').ok()?.parse().ok().map(Value::Char)
        } else {
            self.named_or_plain()
        }
    }

    fn items<T>(&mut self, close: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                return self.eat(close).then_some(items);
            }
        }
        Some(items)
    }

    fn set_or_map(&mut self) -> Option<Value> {
        let entries = self.items("}", |parser| {
            Some((parser.value()?, if parser.eat(":") { Some(parser.value()?) } else { None }))
        })?;
        if !entries.is_empty() && entries.iter().all(|(_, value)| value.is_none()) {
            return Some(Value::Set(entries.into_iter().map(|(key, _)| key).collect()));
        }
        entries.into_iter().map(|(key, value)| Some((key, value?))).collect::<Option<_>>().map(Value::Map)
    }

    /// The text up to the next bracket, comma or `: `.
    fn word(&mut self) -> Option<&'a str> {
        let ends = |&(at, character): &(usize, char)| {
            "()[]{},\"".contains(character) || self.rest[at..].starts_with(": ")
        };
        let end = self.rest.char_indices().find(ends).map_or(self.rest.len(), |(at, _)| at);
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        Some(word.trim()).filter(|word| !word.is_empty())
    }

    fn named_or_plain(&mut self) -> Option<Value> {
        let word = self.word()?;
        let is_name = word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && word.chars().all(|character| character.is_alphanumeric() || "_:<>".contains(character));
        Some(if is_name && self.eat("(") {
            Value::Variant(word.to_owned(), self.items(")", Self::value)?)
        } else if is_name && self.eat("{") {
            self.fields(word)?
        } else if let Ok(truth) = word.parse() {
            Value::Bool(truth)
        } else if is_name && word != "NaN" && word != "inf" {
            Value::Variant(word.to_owned(), Vec::new())
        } else {
            number(word).filter(|_| self.reads_numbers).unwrap_or_else(|| Value::Other(word.to_owned()))
        })
    }

    fn fields(&mut self, name: &str) -> Option<Value> {
        // `None` stands for the `..` after the last field that is shown.
        let fields = self.items("}", |parser| match parser.word()? {
            ".." => Some(None),
            field if parser.eat(":") => Some(Some((field.to_owned(), parser.value()?))),
            _ => None,
        })?;
        let hides_fields = fields.contains(&None);
        Some(Value::Struct {
            name: name.to_owned(),
            fields: fields.into_iter().flatten().collect(),
            hides_fields,
        })
    }

    /// The text up to the closing `quote`. `Err` holds what there is of a text that is not closed.
    fn quoted(&mut self, quote: char) -> Result<String, String> {
        let mut text = String::new();
        let mut characters = self.rest.chars();
        let is_closed = loop {
            match characters.next() {
                Some('\\') => text.push(unescape(&mut characters)),
                Some(character) if character != quote => text.push(character),
                end => break end.is_some(),
            }
        };
        self.rest = characters.as_str();
        if is_closed { Ok(text) } else { Err(text) }
    }
}

fn ends_value(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([',', ')', ']', '}']) || rest.starts_with(": ")
}

/// The character that is meant by what follows a backslash.
fn unescape(characters: &mut Chars) -> char {
    match characters.next() {
        Some('n') => '\n',
        Some('r') => '\r',
        Some('t') => '\t',
        Some('0') => '\0',
        Some('u') => {
            let digits: String = characters.skip(1).take_while(|&it| it != '}').collect();
            u32::from_str_radix(&digits, 16)
                .ok()
                .and_then(char::from_u32)
                .unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        other => other.unwrap_or('\\'),
    }
}

fn number(text: &str) -> Option<Value> {
    text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok()
}

/// The length of the number that `text` starts with. The dots of a range are no part of it.
pub(super) fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let goes_on = |at: usize| match bytes[at] {
        b'0'..=b'9' => true,
        b'.' | b'e' => bytes.get(at + 1).is_some_and(|next| next.is_ascii_digit() || *next == b'-'),
        b'-' => bytes[at - 1] == b'e',
        _ => false,
    };
    (1..bytes.len()).find(|&at| !goes_on(at)).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn any_value(rng: &mut SmallRng, depth: u32) -> Value {
        let characters = ['a', '"', '\'', '\\', '\n', '\0', '\u{301}', '面', ',', ')', ' ', ':', '}'];
        let character = |rng: &mut SmallRng| characters[rng.random_range(0..characters.len())];
        let items = |rng: &mut SmallRng, least| -> Vec<Value> {
            (0..rng.random_range(least..4)).map(|_| any_value(rng, depth - 1)).collect()
        };
        match rng.random_range(0..if depth == 0 { 5 } else { 11 }) {
            0 => Value::Int(rng.random::<i128>() >> rng.random_range(0..128)),
            1 => Value::Float(
                Some(f64::from_bits(rng.random())).filter(|it| !it.is_nan()).unwrap_or(f64::INFINITY),
            ),
            2 => Value::Bool(rng.random()),
            3 => Value::Char(character(rng)),
            4 => Value::Str((0..rng.random_range(0..5)).map(|_| character(rng)).collect()),
            5 => Value::List(items(rng, 0)),
            6 => Value::Tuple(items(rng, 0)),
            7 => Value::Set(items(rng, 1)),
            8 => Value::Map(items(rng, 0).into_iter().zip(items(rng, 0)).collect()),
            9 => {
                let fields = items(rng, 0).into_iter().map(|it| ("x".into(), it)).collect();
                Value::Struct { name: "Größe".into(), fields, hides_fields: rng.random() }
            }
            _ => Value::Variant("Infinity".into(), items(rng, 0)),
        }
    }

    #[test]
    fn any_value_reads_back_and_no_part_of_one_panics() {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..1000 {
            let value = any_value(&mut rng, 3);
            let text = value.to_string();
            assert_eq!(Value::parse(&text), value, "{text}");
            Value::parse(&text.chars().take(rng.random_range(0..=text.len())).collect::<String>());
        }
    }

    #[test]
    fn literals_are_found_in_ranges_and_in_text_that_is_cut_short() {
        let text =
            format!("{:?} \"cut", [("k\"m\n\u{1b}é", -2.5e-7, 3..=40u8, 'x', 1.5..-2.0, Some(f32::NAN))]);
        let found = Value::List(literals(&text)).to_string();
        assert_eq!(found, r#"["k\"m\n\u{1b}é", -2.5e-7, 3, 40, "x", 1.5, -2.0, "cut"]"#);
    }

    #[test]
    fn a_part_in_a_form_of_its_own_does_not_hide_the_others() {
        let parts = vec![Value::Other("Vector2 [1.0, ']']".into()), Value::Int(3)];
        assert_eq!(Value::parse("(Vector2 [1.0, ']'], 3)"), Value::Tuple(parts));
    }

    #[test]
    fn what_cannot_be_read_is_kept_as_text() {
        for text in ["", "1..3", "[1, 2", "<fn (a>", &"[".repeat(100_000)] {
            assert_eq!(Value::parse(text), Value::Other(text.to_owned()));
        }
    }
}
