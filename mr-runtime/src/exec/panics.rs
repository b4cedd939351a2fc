//! Catches the panics of a test's thread in silence, and leaves those of every other thread as they were.

use crate::base::skip::{Refusal, Skip};
use std::any::Any;
use std::backtrace::Backtrace;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::{Arc, LazyLock, Once};

/// An abort follows from at most two panics: one, and another in a destructor.
const MOST_KEPT: usize = 2;

/// Is told the panics that lead to an abort, oldest first.
type AbortHandler = Arc<dyn Fn(&[Panic]) + Send + Sync>;

thread_local! {
    static SILENT: Cell<bool> = const { Cell::new(false) };
    /// The latest panics that have not been caught here. Only the hook is told where a panic happened.
    static UNCAUGHT: RefCell<Vec<Panic>> = const { RefCell::new(Vec::new()) };
    static ON_ABORT: RefCell<Option<AbortHandler>> = const { RefCell::new(None) };
}

/// `Backtrace::capture` would obey `RUST_LIB_BACKTRACE` first, which is not meant for panics.
static WANTS_BACKTRACE: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0"));

/// A panic in the user's code.
pub(crate) struct Panic {
    pub(crate) message: String,
    pub(crate) location: Option<String>,
    /// If `RUST_BACKTRACE` asks for one.
    pub(crate) backtrace: Option<Backtrace>,
}

impl Panic {
    /// Arithmetic, a capacity, a duration or a date that overflowed, or a conversion that did not fit.
    pub(crate) fn is_overflow(&self) -> bool {
        self.message.to_lowercase().contains("overflow") || self.message.contains("TryFromIntError")
    }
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
            if SILENT.try_with(Cell::get) != Ok(true) {
                return previous(info);
            }
            let mut panics = UNCAUGHT.try_with(RefCell::take).unwrap_or_default();
            panics.push(Panic {
                message: message(info.payload()),
                location: info.location().map(ToString::to_string),
                backtrace: WANTS_BACKTRACE.then(Backtrace::force_capture),
            });
            if aborts(info) {
                if let Ok(Some(handler)) = ON_ABORT.try_with(RefCell::take) {
                    handler(&panics);
                }
                return previous(info);
            }
            panics.drain(..panics.len().saturating_sub(MOST_KEPT));
            _ = UNCAUGHT.try_with(|uncaught| uncaught.replace(panics));
        }));
    });
}

/// Whether the program ends when the hook returns. `can_unwind` is not stable as a method, but `Debug` shows it.
fn aborts(info: &PanicHookInfo) -> bool {
    cfg!(panic = "abort") || format!("{info:?}").contains("can_unwind: false")
}

/// Has `handler` called if a silenced panic of this thread is about to end the program.
pub(crate) fn on_abort(handler: impl Fn(&[Panic]) + Send + Sync + 'static) {
    set_abort_handler(Some(Arc::new(handler)));
}

/// This thread's, for another that works in its place.
pub(super) fn abort_handler() -> Option<AbortHandler> {
    ON_ABORT.with_borrow(Clone::clone)
}

pub(super) fn set_abort_handler(handler: Option<AbortHandler>) {
    ON_ABORT.set(handler);
}

fn message(payload: &dyn Any) -> String {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("(no message)").into()
}

fn classify(payload: Box<dyn Any + Send>) -> Unwound {
    if let Some(skip) = payload.downcast_ref::<Skip>() {
        return Unwound::Skipped(*skip);
    }
    if let Some(Refusal(message)) = payload.downcast_ref() {
        return Unwound::Refused(message.clone());
    }
    // A panic that was passed on from another thread has not been through the hook on this one.
    let (location, backtrace) = UNCAUGHT.take().pop().map_or((None, None), |it| (it.location, it.backtrace));
    Unwound::Panicked(Box::new(Panic { message: message(&*payload), location, backtrace }))
}

/// Like [`catch`], and no panic of this thread is printed until `work` ends, unless it ends the program.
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
