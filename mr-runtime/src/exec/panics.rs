//! Catches the panics of a test's thread in silence, and leaves those of every other thread as they were.

use crate::base::skip::{Refusal, Skip};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static SILENT: Cell<bool> = const { Cell::new(false) };
    /// Only the panic hook is told where a panic happened.
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// A panic in the user's code.
pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) location: Option<String>,
}

impl fmt::Display for Panic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.location {
            Some(location) => write!(out, "{} (at {location})", self.message),
            None => out.write_str(&self.message),
        }
    }
}

/// Why generated code was left by unwinding.
pub(super) enum Unwound {
    Skipped(Skip),
    Refused(String),
    Panicked(Box<Panic>),
}

fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if SILENT.try_with(Cell::get) == Ok(true) {
                _ = LOCATION.try_with(|location| location.replace(info.location().map(ToString::to_string)));
            } else {
                previous(info);
            }
        }));
    });
}

fn classify(payload: Box<dyn Any + Send>) -> Unwound {
    if let Some(skip) = payload.downcast_ref::<Skip>() {
        return Unwound::Skipped(*skip);
    }
    if let Some(Refusal(message)) = payload.downcast_ref() {
        return Unwound::Refused(message.clone());
    }
    let text = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| payload.downcast_ref::<&str>().copied());
    Unwound::Panicked(Box::new(Panic {
        message: text.unwrap_or("(no message)").into(),
        location: LOCATION.take(),
    }))
}

/// Like [`catch`], and no panic of this thread is printed until `work` ends.
pub(super) fn catch_silently<T>(work: impl FnOnce() -> T) -> Result<T, Unwound> {
    install_hook();
    let was_silent = SILENT.replace(true);
    let result = catch(work);
    SILENT.set(was_silent);
    result
}

pub(super) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Unwound> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(classify)
}
