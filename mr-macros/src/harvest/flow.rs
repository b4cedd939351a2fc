//! What is known of where a value comes from.

use std::collections::BTreeSet;

/// Where a value may come from. The sets of parameters have one bit each.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Flow {
    /// The parameters that it is, or is a part of.
    pub(super) parameters: u64,
    /// The parameters that it is a sum or difference of. Products are not followed, since a factor as large as the
    /// constant would overflow them.
    pub(super) summands: u64,
    /// The parameters whose values it is computed from in any way.
    pub(super) derived: u64,
    /// The constants that it may be, as places in `Findings::numbers`.
    pub(super) constants: BTreeSet<usize>,
    /// The texts of a called function that it may be.
    pub(super) texts: BTreeSet<String>,
    /// Whether it is a length, an index or a counter.
    pub(super) is_length: bool,
    /// Whether its items are pairs that start with an index.
    pub(super) is_enumerated: bool,
    /// Whether a called function has returned it.
    pub(super) is_returned: bool,
}

impl Flow {
    pub(super) fn of_parameter(bit: u64) -> Flow {
        Flow { parameters: bit, derived: bit, ..Flow::default() }
    }

    pub(super) fn length() -> Flow {
        Flow { is_length: true, ..Flow::default() }
    }

    pub(super) fn or(mut self, other: Flow) -> Flow {
        self.constants.extend(other.constants);
        self.texts.extend(other.texts);
        self.parameters |= other.parameters;
        self.summands |= other.summands;
        self.derived |= other.derived;
        self.is_length |= other.is_length;
        self.is_enumerated |= other.is_enumerated;
        self.is_returned |= other.is_returned;
        self
    }

    pub(super) fn summed(self) -> Flow {
        let Flow { is_length, is_returned, .. } = self;
        Flow { summands: self.parameters | self.summands, is_length, is_returned, ..self.computed() }
    }

    /// A value that is computed from this one in a way that is not followed.
    pub(super) fn computed(self) -> Flow {
        Flow { derived: self.derived, ..Flow::default() }
    }
}
