//! A generator of rand's kind whose bits are choices.

use super::Source;
use crate::base::random::scrambled;
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::Window;
use std::convert::Infallible;

/// Random bits that shrink and replay. [`Source::rng`] gives one.
///
/// It implements the `Rng` trait of rand 0.10.
pub struct SourceRng<'a>(&'a mut Source);

impl Source {
    /// A generator for rand, rand_distr and the like. Its bits are recorded, and shrink toward zero.
    ///
    /// They are uniform, and never aimed at special values. For a number from a range, [`Source::range`] finds more.
    ///
    /// ```
    /// use mr_runtime::{Draw, Source};
    /// use rand::RngExt;
    ///
    /// #[derive(Clone, Debug)]
    /// struct Packet {
    ///     is_lost: bool,
    /// }
    ///
    /// impl Draw for Packet {
    ///     fn draw(source: &mut Source) -> Self {
    ///         Packet { is_lost: source.rng().random_bool(0.1) }
    ///     }
    /// }
    /// ```
    pub fn rng(&mut self) -> SourceRng<'_> {
        SourceRng(self)
    }
}

impl SourceRng<'_> {
    /// One choice of so many bits.
    fn word(&mut self, width: u32) -> u64 {
        let (source, most) = (&mut *self.0, u64::MAX >> (64 - width));
        if !source.uses_tape() {
            return source.bits() & most;
        }
        // A sampler that draws until it likes the result would never end on zeros, so a tape that has run out goes on
        // with bits that vary.
        let filler = scrambled(source.position() as u64) & most;
        let read = |choice: Choice| u64::try_from(choice.int()?).ok().filter(|&word| word <= most);
        let word = source.dictated(filler, read, |_| true).unwrap_or_else(|| source.bits() & most);
        let window = Window { low: 0.0, high: most as f64, bounded: true };
        let slot = Slot { kind: ChoiceKind::Encoded, simplest: Choice::Int(0), window };
        source.record(Choice::Int(word.into()), slot);
        word
    }
}

impl rand::TryRng for SourceRng<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.word(32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.word(64))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        for chunk in bytes.chunks_mut(8) {
            chunk.copy_from_slice(&self.word(8 * chunk.len() as u32).to_le_bytes()[..chunk.len()]);
        }
        Ok(())
    }
}
