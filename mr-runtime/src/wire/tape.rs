//! A tape as it is sent: the choices alone.

use super::{Decode, Encode};
use crate::tape::Choice;
use std::hash::{Hash, Hasher};

/// The choices from which a group's inputs are built. Floats are compared by their bits, so a tape can be a key.
#[derive(Clone, Debug, Default)]
pub struct Tape(pub Vec<Choice>);

impl Tape {
    fn bits(&self) -> impl Iterator<Item = (bool, i128)> {
        self.0.iter().map(|choice| match *choice {
            Choice::Int(int) => (false, int),
            Choice::Float(float) => (true, float.to_bits().into()),
        })
    }
}

#[cfg(feature = "client")]
impl PartialEq for Tape {
    fn eq(&self, other: &Tape) -> bool {
        self.bits().eq(other.bits())
    }
}

#[cfg(feature = "client")]
impl Eq for Tape {}

impl Hash for Tape {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().for_each(|bits| bits.hash(hasher));
    }
}

impl Encode for Tape {
    fn encode(&self, line: &mut String) {
        self.0.encode(line);
    }
}

impl Decode for Tape {
    fn decode(line: &mut &str) -> Option<Self> {
        Vec::decode(line).map(Tape)
    }
}
