//! The planted error.

use std::sync::LazyLock;

static IS_ON: LazyLock<bool> = LazyLock::new(|| std::env::var("CORPUS_PLANTED").is_ok_and(|it| it == "1"));

pub const FACTOR_F64: f64 = 1.0 + 1e-6;
pub const FACTOR_F32: f32 = 1.0 + 1e-2;

pub fn plant<T: Output>(output: T, is_in_tenth: bool) -> T {
    if is_in_tenth && *IS_ON { output.with_error() } else { output }
}

/// The tenth is off centre, so that no reflection maps it to itself, and its edges are not round.
pub fn is_in_tenth(input: f64, low: f64, high: f64) -> bool {
    (0.637..0.737).contains(&((input - low) / (high - low)))
}

/// Whether an input lies in the faulty tenth of the given domain, or else of the default one.
///
/// `x in a..b` is no Rust expression, so its numbers are not harvested, and the draws are those of the bare function.
macro_rules! tenth {
    ($input:ident $([$index:tt])* $(.$field:tt)? in $low:literal..$high:literal) => {
        crate::plant::is_in_tenth(f64::from($input $([$index])* $(.$field)?), f64::from($low), f64::from($high))
    };
    ($input:ident $([$index:tt])* $(.$field:tt)? in default) => {
        crate::plant::tenth!($input $([$index])* $(.$field)? in -1000..1000)
    };
}

pub trait Output {
    /// Makes each float too large by the factor of its precision.
    fn with_error(self) -> Self;
}

/// Implements `Output` for types that can be multiplied by a number.
macro_rules! scalable {
    ($factor:ident: $($type:ty),+) => {$(
        impl crate::plant::Output for $type {
            fn with_error(self) -> Self {
                self * crate::plant::$factor
            }
        }
    )+};
}

pub(crate) use {scalable, tenth};

scalable!(FACTOR_F64: f64);
scalable!(FACTOR_F32: f32);

impl<A: Output, B: Output> Output for (A, B) {
    fn with_error(self) -> Self {
        (self.0.with_error(), self.1.with_error())
    }
}

impl<T: Output> Output for Option<T> {
    fn with_error(self) -> Self {
        self.map(T::with_error)
    }
}

impl<T: Output> Output for Vec<T> {
    fn with_error(self) -> Self {
        self.into_iter().map(T::with_error).collect()
    }
}
