//! Reads one request.

use crate::base::lists::pieces;
use crate::exec::{Calls, Sampling};
use crate::number::Number;
use crate::tape::Choice;

pub(super) enum Verb {
    Constants,
    Draw { count: u64 },
    Run { tapes: Vec<Vec<Choice>> },
    Test { cases: u64, shrink: bool },
}

pub(super) struct Request {
    pub(super) verb: Verb,
    pub(super) seed: u64,
    pub(super) manner: Sampling,
    pub(super) constants: Vec<Number>,
    pub(super) calls: Calls,
    pub(super) text: bool,
    pub(super) labels: bool,
    pub(super) flush: bool,
}

/// The words `key=value` that have not been read yet.
struct Options<'a>(Vec<&'a str>);

fn words(text: &str, is_gap: fn(char) -> bool) -> Vec<&str> {
    let mut words = Vec::new();
    for word in pieces(text, is_gap) {
        if !word.is_empty() {
            words.push(word);
        }
    }
    words
}

fn key_of(option: &str) -> &str {
    pieces(option, |c| c == '=')[0]
}

impl<'a> Options<'a> {
    fn take(&mut self, key: &str) -> Option<&'a str> {
        let at = self.0.iter().position(|option| key_of(option) == key)?;
        Some(self.0.remove(at).get(key.len() + 1..).unwrap_or(""))
    }

    fn number(&mut self, key: &str, default: u64) -> Result<u64, String> {
        let Some(value) = self.take(key) else { return Ok(default) };
        value.parse().map_err(|_| format!("`{key}={value}` is no number"))
    }

    /// The place of the given value among these. The first is the default.
    fn among(&mut self, key: &str, values: &[&str]) -> Result<usize, String> {
        let given = self.take(key).unwrap_or(values[0]);
        values.iter().position(|name| *name == given).ok_or_else(|| format!("`{key}={given}` is unknown"))
    }

    fn flag(&mut self, key: &str) -> Result<bool, String> {
        Ok(self.among(key, &["0", "1"])? == 1)
    }
}

fn constants(text: &str) -> Result<Vec<Number>, String> {
    let mut constants = Vec::new();
    for word in words(text, |c| c == ',') {
        let Some(constant) = Number::read(word) else {
            return Err(format!("the constant `{word}` is no number"));
        };
        constants.push(constant);
    }
    Ok(constants)
}

fn tapes(count: u64, next_line: fn() -> Option<String>) -> Result<Vec<Vec<Choice>>, String> {
    // All lines are taken before any is parsed, so that a bad one does not leave the rest as requests.
    let (mut lines, mut tapes) = (Vec::new(), Vec::new());
    while (lines.len() as u64) < count
        && let Some(line) = next_line()
    {
        lines.push(line);
    }
    for line in &lines {
        let mut tape = Vec::new();
        for word in words(line, char::is_whitespace) {
            tape.push(word.parse()?);
        }
        tapes.push(tape);
    }
    Ok(tapes)
}

impl Request {
    pub(super) fn read(line: &str, next_line: fn() -> Option<String>) -> Result<Request, String> {
        let mut options = Options(words(line, char::is_whitespace));
        let verb = if options.0.is_empty() { "" } else { options.0.remove(0) };
        let verb = match verb {
            "constants" => Verb::Constants,
            "draw" => Verb::Draw { count: options.number("count", 1)? },
            "test" => Verb::Test {
                cases: options.number("cases", 10_000)?,
                shrink: options.among("shrink", &["1", "0"])? == 0,
            },
            "run" => Verb::Run { tapes: tapes(options.number("count", 1)?, next_line)? },
            _ => return Err(format!("`{verb}` is no request")),
        };

        let request = Request {
            verb,
            constants: constants(options.take("constants").unwrap_or(""))?,
            seed: options.number("seed", 0)?,
            manner: Sampling {
                uniform: options.among("style", &["mixed", "uniform"])? == 1,
                whole_domain: options.among("scope", &["source", "domain"])? == 1,
            },
            calls: [Calls::All, Calls::Source, Calls::None]
                [options.among("calls", &["all", "source", "none"])?],
            text: options.flag("text")?,
            labels: options.flag("labels")?,
            flush: options.flag("flush")?,
        };
        match options.0.first() {
            Some(option) => Err(format!("`{}` is no option of this request", key_of(option))),
            None => Ok(request),
        }
    }
}
