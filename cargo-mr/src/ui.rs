//! Everything that is printed.
//!
//! Results for people go through [`say!`](crate::say), which `--json` silences, and the document for programs
//! through [`json`]. Notes, warnings and progress go to standard error. Never use `println!`: it panics on a
//! closed pipe. For colour, use `console::style`, which [`configure`] turns on and off.

use std::fmt::{Arguments, Display};
use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use anyhow::{Result, bail};
use console::style;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::options::Global;

const JSON_VERSION: u32 = 1;

static JSON: AtomicBool = AtomicBool::new(false);
static DOCUMENT_PRINTED: AtomicBool = AtomicBool::new(false);
static OUTPUT_ERROR: OnceLock<io::Error> = OnceLock::new();
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Like `println!`, but silent under `--json`, and safe with a closed pipe or a progress bar.
#[macro_export]
macro_rules! say {
    () => { $crate::ui::say(format_args!("")) };
    ($($argument:tt)*) => { $crate::ui::say(format_args!($($argument)*)) };
}

/// Applies `--json` and `--color`.
pub fn configure(global: &Global) {
    JSON.store(global.json, Relaxed);
    let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let colored = match global.color {
        clap::ColorChoice::Always => true,
        clap::ColorChoice::Never => false,
        clap::ColorChoice::Auto if no_color => false,
        clap::ColorChoice::Auto => return,
    };
    console::set_colors_enabled(colored);
    console::set_colors_enabled_stderr(colored);
}

pub fn say(line: Arguments) {
    if !JSON.load(Relaxed) {
        print(line);
    }
}

/// A reader that has left, such as `head`, is no error: the command goes on, to give its true exit status.
fn print(line: impl Display) {
    if let Err(error) = BARS.suspend(|| writeln!(io::stdout().lock(), "{line}"))
        && error.kind() != ErrorKind::BrokenPipe
    {
        OUTPUT_ERROR.get_or_init(|| error);
    }
}

/// Fails if output was lost, to a full disk for instance.
pub(crate) fn check_output() -> Result<()> {
    match OUTPUT_ERROR.get() {
        Some(error) => bail!("cannot write to standard output: {error}"),
        None => Ok(()),
    }
}

/// Under `--json`, prints `fields` (a struct or map) with `"version"` added. Otherwise does nothing.
pub fn json(fields: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        version: u32,
        #[serde(flatten)]
        fields: T,
    }
    if JSON.load(Relaxed) {
        let text = serde_json::to_string_pretty(&Document { version: JSON_VERSION, fields })?;
        if !DOCUMENT_PRINTED.swap(true, Relaxed) {
            print(text);
        }
    }
    Ok(())
}

/// Says the line that starts a function's results.
pub fn heading(title: impl Display, location: impl Display) {
    say!("{}  {}", style(title).bold(), style(location).dim());
}

/// Says `rows` in aligned columns, each line after `indent`.
pub fn table<Row: AsRef<[String]>>(indent: &str, rows: impl IntoIterator<Item = Row>) {
    for line in crate::text::columns(&Vec::from_iter(rows)) {
        say!("{indent}{line}");
    }
}

/// Prints a line on standard error.
pub fn status(line: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = BARS.suspend(|| writeln!(io::stderr().lock(), "{line}"));
}

pub fn note(message: impl Display) {
    status(format_args!("{}: {message}", style("note").for_stderr().cyan().bold()));
}

pub fn warn(message: impl Display) {
    status(format_args!("{}: {message}", style("warning").for_stderr().yellow().bold()));
}

pub(crate) fn fatal(error: &anyhow::Error) {
    status(format_args!("{}: {error:#}", style("error").for_stderr().red().bold()));
    let _ = json(&serde_json::json!({ "error": format!("{error:#}") }));
}

/// A bar of `steps` steps. It shows only on a terminal, and is wiped when dropped.
pub fn progress(message: impl Into<String>, steps: usize) -> ProgressBar {
    show(ProgressBar::new(steps as u64), "{msg} [{bar:30}] {pos}/{len} {elapsed}", message.into())
}

/// Like [`progress`], for work of unknown length.
pub fn spinner(message: impl Into<String>) -> ProgressBar {
    show(ProgressBar::new_spinner(), "{spinner} {msg} {elapsed}", message.into())
}

fn show(bar: ProgressBar, template: &str, message: String) -> ProgressBar {
    let look = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
    let bar = BARS.add(bar).with_style(look).with_finish(ProgressFinish::AndClear).with_message(message);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}
