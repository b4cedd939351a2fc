//! A domain that reads other inputs, such as `0..rows.len()`.
//!
//! The input is set up once like any other, with a stand-in for the part of its domain that reads. The generated code
//! builds that part anew before each draw, and before it asks whether a call's argument lies inside.

use super::{BoxedGenerator, Generator, Source};
use crate::base::comparator::Comparator;
use crate::base::dispatch::Type;
use crate::base::skip::{Refusal, Skip};
use crate::number::Number;
use crate::tape::constants::Hints;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

/// The domain as it was last built, or `None` if it came out empty.
type Current<T> = Rc<RefCell<Option<Built<T>>>>;

struct Built<T> {
    domain: BoxedGenerator<T>,
    /// One that only limits a call is never prepared.
    is_prepared: bool,
}

/// The generated code's handle on the stand-ins of one domain.
pub struct Link<T>(Current<T>);

pub fn link<T>() -> Link<T> {
    Link(Rc::default())
}

impl<T: 'static> Link<T> {
    pub fn stand_in(&self, _: Type<T>) -> BoxedGenerator<T> {
        Box::new(StandIn { current: self.0.clone(), guides: Vec::new(), parameters: 0 })
    }

    pub fn set(&self, build: impl FnOnce(Type<T>) -> BoxedGenerator<T>) {
        // A `source` that the run ignores has no stand-in left, and may not expect the inputs that are drawn instead.
        if Rc::strong_count(&self.0) == 1 {
            return;
        }
        // A domain that has no values refuses the test. This one may have some in the next group.
        *self.0.borrow_mut() = match catch_unwind(AssertUnwindSafe(|| build(Type::IT))) {
            Ok(domain) => Some(Built { domain, is_prepared: false }),
            Err(payload) if payload.is::<Refusal>() => None,
            Err(payload) => resume_unwind(payload),
        };
    }
}

/// Keeps what the setup tells it, and hands that to each domain that it draws from.
struct StandIn<T> {
    current: Current<T>,
    guides: Vec<(Comparator, Number)>,
    /// As in `Hints`.
    parameters: u64,
}

impl<T: 'static> Generator<T> for StandIn<T> {
    fn draw(&self, source: &mut Source) -> T {
        let mut current = self.current.borrow_mut();
        let Some(built) = &mut *current else { Skip::EmptyDomain.raise() };
        if !std::mem::replace(&mut built.is_prepared, true) {
            for &(op, bound) in &self.guides {
                built.domain.guide(op, bound);
            }
            built.domain.prepare(Hints { constants: &source.constants, parameters: self.parameters });
        }
        built.domain.draw(source)
    }

    fn contains(&self, value: &T) -> bool {
        self.current.borrow().as_ref().is_some_and(|built| built.domain.contains(value))
    }

    fn guide(&mut self, op: Comparator, bound: Number) {
        self.guides.push((op, bound));
    }

    fn prepare(&mut self, hints: Hints) {
        self.parameters = hints.parameters;
    }
}
