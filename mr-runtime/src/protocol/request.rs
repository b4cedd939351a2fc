//! Reads one request.

use crate::draw::tape::Choice;
use crate::engine::{Calls, Manner};
use crate::number::{Number, Scalar};
use std::str::FromStr;

pub(super) enum Verb {
    Constants,
    Draw { count: u64 },
    Run { tapes: Vec<Vec<Choice>> },
    Test { cases: u64, shrink: bool },
}

pub(super) struct Request {
    pub(super) verb: Verb,
    pub(super) seed: u64,
    pub(super) manner: Manner,
    pub(super) constants: Vec<Number>,
    pub(super) calls: Calls,
    pub(super) text: bool,
    pub(super) labels: bool,
    pub(super) flush: bool,
}

struct Options<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Options<'a> {
    fn take(&mut self, key: &str) -> Option<&'a str> {
        let at = self.0.iter().position(|(given, _)| *given == key)?;
        Some(self.0.remove(at).1)
    }

    fn number<T: FromStr>(&mut self, key: &str, default: T) -> Result<T, String> {
        self.take(key)
            .map_or(Ok(default), |value| value.parse().map_err(|_| format!("`{key}={value}` is no number")))
    }

    /// The first is the default.
    fn among<T: Copy>(&mut self, key: &str, values: &[(&str, T)]) -> Result<T, String> {
        let given = self.take(key).unwrap_or(values[0].0);
        values
            .iter()
            .find(|(name, _)| *name == given)
            .map(|&(_, value)| value)
            .ok_or_else(|| format!("`{key}={given}` is unknown"))
    }

    fn flag(&mut self, key: &str) -> Result<bool, String> {
        self.among(key, &[("0", false), ("1", true)])
    }
}

fn constant(text: &str) -> Result<Number, String> {
    let whole = text.parse::<i128>().map(|whole| whole.number());
    whole
        .or_else(|_| text.parse::<f64>().map(|float| float.number()))
        .map_err(|_| format!("the constant `{text}` is no number"))
}

impl Request {
    pub(super) fn read(line: &str, more: &mut dyn Iterator<Item = String>) -> Result<Request, String> {
        let mut words = line.split_whitespace();
        let verb = words.next().unwrap_or_default();
        let mut options = Options(words.map(|word| word.split_once('=').unwrap_or((word, ""))).collect());
        let verb = match verb {
            "constants" => Verb::Constants,
            "draw" => Verb::Draw { count: options.number("count", 1)? },
            "test" => Verb::Test {
                cases: options.number("cases", 10_000)?,
                shrink: options.among("shrink", &[("1", true), ("0", false)])?,
            },
            "run" => {
                // All lines are taken before any is parsed, so that a bad one does not leave the rest as requests.
                let lines: Vec<String> = more.take(options.number("count", 1)?).collect();
                let tapes = lines.iter().map(|line| line.split_whitespace().map(str::parse).collect());
                Verb::Run { tapes: tapes.collect::<Result<_, _>>()? }
            }
            _ => return Err(format!("`{verb}` is no request")),
        };
        let constants =
            options.take("constants").unwrap_or_default().split(',').filter(|text| !text.is_empty());
        let request = Request {
            verb,
            constants: constants.map(constant).collect::<Result<_, _>>()?,
            seed: options.number("seed", 0)?,
            manner: Manner {
                uniform: options.among("style", &[("mixed", false), ("uniform", true)])?,
                whole_domain: options.among("scope", &[("source", false), ("domain", true)])?,
            },
            calls: options
                .among("calls", &[("all", Calls::All), ("source", Calls::Source), ("none", Calls::None)])?,
            text: options.flag("text")?,
            labels: options.flag("labels")?,
            flush: options.flag("flush")?,
        };
        options.0.first().map_or(Ok(request), |(key, _)| Err(format!("`{key}` is no option of this request")))
    }
}
