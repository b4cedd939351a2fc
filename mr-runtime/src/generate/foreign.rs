//! The generators of other libraries, as sources.

use super::BoxedGenerator;
use crate::base::dispatch::Type;

#[cfg(feature = "proptest")]
mod from_proptest {
    use crate::base::skip::Skip;
    use crate::generate::{Generator, Source};
    use crate::tape::{Choice, ChoiceKind, STEPS_PER_WORD, Slot, WALK_WORDS, Walk};
    use crate::value::Window;
    use proptest::strategy::{Strategy, ValueTree};
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    /// The tape holds a seed, and the walk of `simplify` and `complicate` steps that shrinking has taken from it.
    pub(super) struct Walked<S>(pub(super) S);

    fn opaque(source: &mut Source, fresh: i128) -> i128 {
        let value = source.dictated(0, Choice::int, |_| true).unwrap_or(fresh);
        let slot = Slot {
            kind: ChoiceKind::Opaque,
            simplest: Choice::Int(0),
            window: Window { low: 0.0, high: 0.0, bounded: false },
        };
        source.record(Choice::Int(value), slot);
        value
    }

    impl<S: Strategy + 'static> Generator<S::Value> for Walked<S> {
        fn draw(&self, source: &mut Source) -> S::Value {
            let fresh = source.bits().into();
            let seed = opaque(source, fresh).to_le_bytes().repeat(2);
            let count_at = source.position();
            let steps = opaque(source, 0).clamp(0, (WALK_WORDS * STEPS_PER_WORD) as i128) as usize;
            let words = [(); WALK_WORDS].map(|()| opaque(source, 0));
            let config = Config { failure_persistence: None, ..Config::default() };
            let mut runner =
                TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
            let Ok(mut tree) = self.0.new_tree(&mut runner) else { Skip::Undrawable.raise() };
            let stuck =
                !(0..steps).all(|step| match words[step / STEPS_PER_WORD] >> (step % STEPS_PER_WORD) & 1 {
                    0 => tree.simplify(),
                    _ => tree.complicate(),
                });
            source.record_walk(Walk { count_at, stuck });
            tree.current()
        }
    }
}

#[cfg(feature = "proptest")]
pub fn strategy<S: proptest::strategy::Strategy + 'static>(strategy: S) -> BoxedGenerator<S::Value> {
    Box::new(from_proptest::Walked(strategy))
}

#[cfg(not(feature = "proptest"))]
#[diagnostic::on_unimplemented(
    message = "`strategy(..)` needs the `proptest` feature of mr-runtime",
    note = "in Cargo.toml, add `features = [\"proptest\"]` to the mr-runtime dependency"
)]
pub trait NeedsProptest<T> {}

#[cfg(not(feature = "proptest"))]
pub fn strategy<S: NeedsProptest<T>, T>(_: S) -> BoxedGenerator<T> {
    unreachable!("nothing implements `NeedsProptest`")
}

/// The tape holds the bytes, which shrink as any list does.
#[cfg(feature = "arbitrary")]
pub fn arbitrary<T: for<'a> arbitrary::Arbitrary<'a> + 'static>(_: Type<T>) -> BoxedGenerator<T> {
    use super::sequence::{Lengths, sequence};
    let bytes: BoxedGenerator<Vec<u8>> =
        sequence(<u8 as super::Draw>::__any(), Lengths::between(Some(0), Some(256)));
    super::combine::mapped(bytes, |bytes| {
        T::arbitrary(&mut arbitrary::Unstructured::new(&bytes))
            .unwrap_or_else(|_| crate::base::skip::Skip::Undrawable.raise())
    })
}

#[cfg(not(feature = "arbitrary"))]
#[diagnostic::on_unimplemented(
    message = "`arbitrary()` needs the `arbitrary` feature of mr-runtime",
    note = "in Cargo.toml, add `features = [\"arbitrary\"]` to the mr-runtime dependency"
)]
pub trait NeedsArbitrary {}

#[cfg(not(feature = "arbitrary"))]
pub fn arbitrary<T: NeedsArbitrary>(_: Type<T>) -> BoxedGenerator<T> {
    unreachable!("nothing implements `NeedsArbitrary`")
}
