//! Catches the panics of one thread in silence, and leaves those of every other thread as they were.

use crate::base::skip::{Refusal, Skip};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) location: Option<String>,
}

pub(crate) enum Unwound {
    Skipped(Skip),
    Refused(String),
    Panicked(Panic),
}

fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if CATCHING.try_with(Cell::get) == Ok(true) {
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
    Unwound::Panicked(Panic { message: text.unwrap_or("(no message)").into(), location: LOCATION.take() })
}

pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Unwound> {
    install_hook();
    let was_catching = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(was_catching);
    result.map_err(classify)
}
