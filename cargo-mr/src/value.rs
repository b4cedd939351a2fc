//! Reading `Debug` text back into values.

use std::fmt;

/// Deeper text is not parsed, so that no output can overflow the stack.
const DEEPEST: usize = 64;

/// A value, as far as its `Debug` text shows it. It displays as that text.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Int(i128),
    /// Also `NaN`, `inf`, and an integer too large for `Int`. An `f32` reads as its shortest decimal.
    Float(f64),
    Bool(bool),
    Char(char),
    Str(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// `{}` reads as an empty map.
    Map(Vec<(Value, Value)>),
    /// A struct, or a variant with named fields.
    Struct(String, Vec<(String, Value)>),
    /// `Some(1)`, `None`, `Meters(2.0)`: a variant or struct whose fields have no names.
    Variant(String, Vec<Value>),
    /// Text in a form of its own, such as `1.5s` or `1..3`.
    Other(String),
}

impl Value {
    /// Never fails: what cannot be read, whole or in part, is [`Value::Other`].
    pub fn parse(text: &str) -> Value {
        let mut parser = Parser { rest: text, depth: 0 };
        parser
            .value()
            .filter(|_| parser.rest.trim().is_empty())
            .unwrap_or_else(|| Value::Other(text.to_owned()))
    }

    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Value::Int(number) => Some(number as f64),
            Value::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Every number inside, with its path from `root`: `f`, `f.width`, `f.0`, `f[2]`, `f["key"]`. `Some` and
    /// `Ok` add nothing to a path, as arithmetic in a relation passes through them; `Err` has no numbers.
    pub fn numbers(&self, root: &str) -> Vec<(String, f64)> {
        let mut found = Vec::new();
        self.collect_numbers(root.to_owned(), &mut found);
        found
    }

    fn collect_numbers(&self, path: String, found: &mut Vec<(String, f64)>) {
        let mut inside =
            |step: fmt::Arguments, value: &Value| value.collect_numbers(format!("{path}{step}"), found);
        match self {
            Value::Variant(name, _) if name == "Err" => {}
            Value::Variant(name, items) if items.len() == 1 && (name == "Some" || name == "Ok") => {
                inside(format_args!(""), &items[0]);
            }
            Value::Tuple(items) | Value::Variant(_, items) => {
                items.iter().enumerate().for_each(|(index, item)| inside(format_args!(".{index}"), item));
            }
            Value::List(items) | Value::Set(items) => {
                items.iter().enumerate().for_each(|(index, item)| inside(format_args!("[{index}]"), item));
            }
            Value::Map(entries) => {
                entries.iter().for_each(|(key, item)| inside(format_args!("[{key}]"), item))
            }
            Value::Struct(_, fields) => {
                fields.iter().for_each(|(name, item)| inside(format_args!(".{name}"), item))
            }
            leaf => found.extend(leaf.as_f64().map(|number| (path, number))),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list = |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        fn pairs(pairs: &[(impl fmt::Display, Value)]) -> String {
            pairs.iter().map(|(key, value)| format!("{key}: {value}")).collect::<Vec<_>>().join(", ")
        }
        match self {
            Value::Int(number) => write!(out, "{number}"),
            Value::Float(number) => write!(out, "{number:?}"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Char(character) => write!(out, "{character:?}"),
            Value::Str(text) => write!(out, "{text:?}"),
            Value::List(items) => write!(out, "[{}]", list(items)),
            Value::Tuple(items) if items.len() == 1 => write!(out, "({},)", items[0]),
            Value::Tuple(items) => write!(out, "({})", list(items)),
            Value::Set(items) => write!(out, "{{{}}}", list(items)),
            Value::Map(entries) => write!(out, "{{{}}}", pairs(entries)),
            Value::Struct(name, fields) => write!(out, "{name} {{ {} }}", pairs(fields)),
            Value::Variant(name, items) if items.is_empty() => write!(out, "{name}"),
            Value::Variant(name, items) => write!(out, "{name}({})", list(items)),
            Value::Other(text) => write!(out, "{text}"),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self) -> Option<Value> {
        self.depth += 1;
        let value = if self.depth > DEEPEST { None } else { self.value_within_depth() };
        self.depth -= 1;
        value
    }

    fn value_within_depth(&mut self) -> Option<Value> {
        if self.eat("[") {
            self.items("]", Self::value).map(Value::List)
        } else if self.eat("(") {
            self.items(")", Self::value).map(Value::Tuple)
        } else if self.eat("{") {
            self.set_or_map()
        } else if self.eat("\"") {
            self.quoted('"').map(Value::Str)
        } else if self.eat("'") {
            self.quoted('\'')?.parse().ok().map(Value::Char)
        } else {
            self.named_or_plain()
        }
    }

    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            // `..` marks fields that are not shown.
            if !self.rest.trim_start().starts_with(".. }") || !self.eat("..") {
                items.push(item(self)?);
            }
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
            let field = |parser: &mut Self| {
                Some((parser.word().filter(|_| parser.eat(":"))?.to_owned(), parser.value()?))
            };
            Value::Struct(word.to_owned(), self.items("}", field)?)
        } else if let Ok(truth) = word.parse() {
            Value::Bool(truth)
        } else if is_name && word != "NaN" && word != "inf" {
            Value::Variant(word.to_owned(), Vec::new())
        } else {
            let number = word.parse().map(Value::Int).or_else(|_| word.parse().map(Value::Float));
            number.unwrap_or_else(|_| Value::Other(word.to_owned()))
        })
    }

    fn quoted(&mut self, quote: char) -> Option<String> {
        let mut text = String::new();
        let mut characters = self.rest.chars();
        loop {
            text.push(match characters.next()? {
                '\\' => match characters.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    '0' => '\0',
                    'u' => {
                        let digits: String =
                            characters.by_ref().skip(1).take_while(|&it| it != '}').collect();
                        char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                    }
                    escaped @ ('\\' | '"' | '\'') => escaped,
                    _ => return None,
                },
                character if character == quote => break,
                character => character,
            });
        }
        self.rest = characters.as_str();
        Some(text)
    }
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
                Value::Struct("Größe".into(), items(rng, 1).into_iter().map(|it| ("x".into(), it)).collect())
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
    fn numbers_are_labelled_by_their_paths() {
        let text = r#"Ok(Bill { total: 2.5, wait: 1.5s, parts: [(1, Some(-2))], tax: {"vat": 1e21}, .. })"#;
        let numbers = Value::parse(text).numbers("f");
        let expected =
            [("f.total", 2.5), ("f.parts[0].0", 1.0), ("f.parts[0].1", -2.0), ("f.tax[\"vat\"]", 1e21)];
        assert_eq!(numbers, expected.map(|(path, number)| (path.to_owned(), number)));
        assert!(Value::parse("NaN").as_f64().unwrap().is_nan());
    }

    #[test]
    fn what_cannot_be_read_is_kept_as_text() {
        for text in ["", "1..3", "[1, 2", "<fn (a>", &"[".repeat(100_000)] {
            assert_eq!(Value::parse(text), Value::Other(text.to_owned()));
        }
    }
}
