//! Asking the tester a question. Questions and menus go to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, bail, ensure};
use console::style;

use crate::text;

type Answers = Box<dyn Iterator<Item = io::Result<String>>>;

pub struct Prompt {
    /// Without any, a question is an error that names the flag to give.
    answers: Option<Answers>,
    screen: Box<dyn Write>,
}

impl Prompt {
    pub fn new(asks: bool) -> Self {
        let answers = asks.then(|| Box::new(io::stdin().lines()) as Answers);
        Self { answers, screen: Box::new(io::stderr()) }
    }

    /// A prompt that shows nothing, and has these lines for its answers.
    #[cfg(test)]
    pub fn scripted(answers: Option<&'static str>) -> Self {
        let answers = answers.map(|text| Box::new(text.lines().map(|line| Ok(line.to_owned()))) as Answers);
        Self { answers, screen: Box::new(io::sink()) }
    }

    pub fn has_terminal() -> bool {
        io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    pub fn can_ask(&self) -> bool {
        self.answers.is_some()
    }

    pub fn show(&mut self, text: impl Display) {
        // With standard error gone there is nowhere left to complain.
        let _ = write!(self.screen, "{text}");
    }

    /// Shows rows under a title. They are numbered if one can be chosen.
    pub fn menu(&mut self, title: &str, rows: impl IntoIterator<Item = Vec<String>>) {
        let numbered = |(number, mut row): (usize, Vec<String>)| {
            row.insert(0, if self.can_ask() { format!("{number:>4}") } else { String::new() });
            row
        };
        let lines = text::columns(&(1..).zip(rows).map(numbered).collect::<Vec<_>>());
        self.show(format_args!("\n{}\n{}\n", style(title).for_stderr().bold(), lines.join("\n")));
    }

    /// Asks until `read` accepts the answer. `flag` is what gives the answer without a question.
    pub fn ask<T>(&mut self, question: &str, flag: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
        ensure!(self.can_ask(), "there is no terminal to ask on, so give {flag}");
        loop {
            self.show(format_args!("{} ", style(question).for_stderr().cyan()));
            let Some(line) = self.answers.as_mut().and_then(Iterator::next) else {
                self.show("\n");
                bail!("the input has ended, so nothing was written");
            };
            match read(line.context("cannot read the answer")?.trim()) {
                Ok(answer) => return Ok(answer),
                Err(error) => self.show(format_args!("  {error:#}\n")),
            }
        }
    }
}

/// The item of a menu that `answer` gives by its number. `None` if the answer is no number.
pub fn numbered<'a, T>(answer: &str, items: &'a [T]) -> Result<Option<&'a T>> {
    let item = |number: usize| items.get(number.checked_sub(1)?);
    match answer.parse().ok() {
        Some(number) if item(number).is_some() => Ok(item(number)),
        None if !answer.is_empty() => Ok(None),
        _ => bail!("give a name, or a number from 1 to {}", items.len()),
    }
}
