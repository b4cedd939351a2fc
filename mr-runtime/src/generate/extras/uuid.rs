//! Identifiers, which matter to code mostly when two are the same.

use crate::base::random::scrambled;
use crate::generate::std_types::{draw, write_parsed};
use crate::generate::{Generator, Source};
use crate::tape::constants::Hints;
use crate::tape::style::{Style, Tactic};
use crate::tape::{Choice, ChoiceKind, Slot};
use crate::value::Window;
use uuid::{Builder, Uuid};

/// One choice, which is the 128 bits.
struct Ids {
    /// Nil, the greatest, and those that the function spells out.
    notable: Vec<Uuid>,
}

fn version_4(seed: u64) -> Uuid {
    let bits = u128::from(scrambled(seed)) << 64 | u128::from(scrambled(!seed));
    Builder::from_random_bytes(bits.to_le_bytes()).into_uuid()
}

impl Ids {
    fn fresh(&self, source: &mut Source) -> Uuid {
        let (shared, tactic) = (source.memory.shared_bits, source.odds[source.roll(16)]);
        match tactic {
            Tactic::Special | Tactic::Constant | Tactic::Sweep if source.roll(3) == 0 => {
                self.notable[source.roll(self.notable.len())]
            }
            // Half of the uniform groups have no repeats. The others share a few identifiers.
            _ if source.style == Style::Uniform && shared & 1 == 0 => version_4(source.bits()),
            _ => version_4(shared.wrapping_add(source.roll(2 + (shared >> 8 & 3) as usize) as u64)),
        }
    }
}

impl Generator<Uuid> for Ids {
    fn draw(&self, source: &mut Source) -> Uuid {
        let dictated = source.dictated(0, Choice::int, |_| true);
        let bits = dictated.unwrap_or_else(|| self.fresh(source).as_u128() as i128);
        let window = Window { low: i128::MIN as f64, high: i128::MAX as f64, bounded: true };
        source
            .record(Choice::Int(bits), Slot { kind: ChoiceKind::Encoded, simplest: Choice::Int(0), window });
        Uuid::from_u128(bits as u128)
    }

    fn prepare(&mut self, hints: Hints) {
        self.notable.extend(hints.constants.texts.iter().filter_map(|text| Uuid::try_parse(text).ok()));
    }
}

draw!([] Uuid: Box::new(Ids { notable: vec![Uuid::nil(), Uuid::from_u128(u128::MAX)] });
    fn __write(&self, out: &mut String) -> std::fmt::Result {
        write_parsed(out, self, "uuid::Uuid")
    }
);
