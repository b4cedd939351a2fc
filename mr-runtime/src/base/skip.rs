//! The two ways out of a group that are no failure of the function: skipping the group, and refusing the test.

use std::panic::resume_unwind;

/// Why a group was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    When,
    SourceInvalid,
    SourceOutside,
    FollowUpInvalid,
    FollowUpOutside,
    Misfit,
    TooLarge,
    DivisionByZero,
    UnequalLengths,
    NothingToRemove,
    /// Clones of an input turned out to share state. It happens once, and that input is then built for each call.
    SharedState,
    Unchanged,
    NoOutputs,
    Vacuous,
    Undrawable,
    EmptyDomain,
    Filtered,
    /// At a length that no domain asked for.
    LongOverflow,
}

impl Skip {
    pub(crate) const ALL: [Skip; 18] = [
        Skip::When,
        Skip::SourceInvalid,
        Skip::SourceOutside,
        Skip::FollowUpInvalid,
        Skip::FollowUpOutside,
        Skip::Misfit,
        Skip::TooLarge,
        Skip::DivisionByZero,
        Skip::UnequalLengths,
        Skip::NothingToRemove,
        Skip::SharedState,
        Skip::Unchanged,
        Skip::NoOutputs,
        Skip::Vacuous,
        Skip::Undrawable,
        Skip::EmptyDomain,
        Skip::Filtered,
        Skip::LongOverflow,
    ];

    pub(crate) fn cause(self) -> &'static str {
        match self {
            Skip::When => "`when` was false",
            Skip::SourceInvalid => "`valid` was false for the source",
            Skip::SourceOutside => "the source was outside `domain`",
            Skip::FollowUpInvalid => "`valid` was false for a follow-up",
            Skip::FollowUpOutside => "a follow-up left `domain`",
            Skip::Misfit => "a computed value did not fit its type",
            Skip::TooLarge => "a result was too large to hold",
            Skip::DivisionByZero => "an integer was divided by zero",
            Skip::UnequalLengths => "sequences that are taken together had different lengths",
            Skip::NothingToRemove => "there was no item to remove",
            Skip::SharedState => "the clones of an input turned out to share state",
            Skip::Unchanged => "the mutation changed nothing",
            Skip::NoOutputs => "the outputs were all `None` or `Err`",
            Skip::Vacuous => "`rel` was true before it looked at a follow-up",
            Skip::Undrawable => "no source could be drawn",
            Skip::EmptyDomain => "a domain that reads another input came out empty",
            Skip::Filtered => "a filter let no value through",
            Skip::LongOverflow => "a number overflowed, or became infinite or NaN",
        }
    }

    pub(crate) fn mend(self) -> &'static str {
        match self {
            Skip::When => "loosen `when`, or draw sources that meet it with `source(..)`",
            Skip::SourceInvalid => "loosen `valid`, or draw sources that meet it with `source(..)`",
            Skip::SourceOutside => "make `source(..)` lie inside `domain(..)`",
            Skip::FollowUpInvalid => {
                "`valid` binds every call; use `when` for a condition on the source alone"
            }
            Skip::FollowUpOutside => {
                "`domain` binds every call; widen it, or use `source(..)` to bound the source alone"
            }
            Skip::Misfit => {
                "use `source(..)` to draw inputs whose follow-ups are whole and within their type"
            }
            Skip::TooLarge | Skip::LongOverflow => "draw smaller inputs with `source(..)`",
            Skip::DivisionByZero => "keep the divisor from zero with `source(..)` or `when`",
            Skip::UnequalLengths => {
                "give them one length, as in `vars(n: usize = 0..20), domain(xs = vec(D, n), ys = vec(D, n))`"
            }
            Skip::NothingToRemove => "draw sequences that have items, as `source(xs = vec(D, 1..20))` does",
            Skip::SharedState => "build that input with `fixture(..)`",
            Skip::Unchanged => {
                "choose a mutation that changes the input, or a `source(..)` on which this one does"
            }
            Skip::NoOutputs => {
                "draw inputs that succeed with `source(..)`, or test the errors with `f2.is_err()`"
            }
            Skip::Vacuous => "use `source(..)` to draw inputs for which the first part of `rel` is false",
            Skip::Undrawable => {
                "widen the domain of the items of a set or of `distinct()`, or give the recursive type a variant that ends it"
            }
            Skip::EmptyDomain => "draw the inputs that it reads so that it has values, as in `vec(D, 1..9)`",
            Skip::Filtered => {
                "start from a narrower domain, or build the values with `D.map(..)` in `source`"
            }
        }
    }

    /// Whether the source was fine, and its follow-up could not be made.
    pub(crate) fn loses_follow_up(self) -> bool {
        matches!(self, Skip::FollowUpOutside | Skip::FollowUpInvalid | Skip::Misfit)
    }

    /// Leaves the group from deep inside an expression. Unwinding keeps rare skips off the passing path, and unlike
    /// a panic it runs no hook.
    #[cold]
    pub fn raise(self) -> ! {
        resume_unwind(Box::new(self))
    }
}

/// A fault in the attribute or the environment that only shows when the test runs, such as an empty range.
pub(crate) struct Refusal(pub(crate) String);

/// Ends the test with this message.
#[cold]
pub(crate) fn refuse(message: String) -> ! {
    resume_unwind(Box::new(Refusal(message)))
}

/// Unwraps a computed value, or skips the group if it did not fit its type.
pub fn or_skip<T>(value: Option<T>) -> T {
    value.unwrap_or_else(|| Skip::Misfit.raise())
}

/// Unwraps the value that the attribute writes as `text`, or ends the test if it did not fit its type.
pub fn or_refuse<T>(value: Option<T>, text: &str) -> T {
    value.unwrap_or_else(|| refuse_misfit::<T>(text))
}

pub(crate) fn refuse_misfit<T>(text: &str) -> ! {
    refuse(format!("`{text}` does not fit the type `{}`", std::any::type_name::<T>()))
}
