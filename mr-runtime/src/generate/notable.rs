//! The values that a generator of numbers goes for on purpose.

use super::Source;
use crate::base::random::index;
use crate::tape::constants::LeaveWindow;
use crate::tape::style::Tactic;

/// The function's constants as one generator can draw them, and the special values of its window.
#[derive(Default)]
pub(super) struct Notable<T> {
    /// The constants that this parameter is compared with, then the other exact ones, then their neighbours.
    constants: Box<[(T, LeaveWindow)]>,
    /// Where the first two of those parts end.
    own: usize,
    pub(super) exact: usize,
    /// Bounds, 0, ±1, powers and the like. Once the generator is prepared there is at least one.
    pub(super) specials: Box<[T]>,
}

impl<T: Copy> Notable<T> {
    /// The first `exact` of the constants are as the function names them.
    pub(super) fn new(constants: Vec<(T, LeaveWindow)>, exact: usize, specials: Vec<T>) -> Self {
        let own = constants[..exact].iter().take_while(|(_, leave)| *leave == LeaveWindow::Always).count();
        Notable { constants: constants.into(), own, exact, specials: specials.into() }
    }

    pub(super) fn special(&self, bits: u64) -> T {
        self.specials[index(bits, self.specials.len())]
    }

    /// Favours the parameter's own constants. Only the tactic `Constant` takes a neighbour, since `Near` moves on
    /// from here.
    pub(super) fn constant(&self, tactic: Tactic, bits: u64) -> (T, LeaveWindow) {
        let among = match bits >> 4 & 3 {
            0 | 1 if self.own > 0 => self.own,
            3 if matches!(tactic, Tactic::Constant) => self.constants.len(),
            _ => self.exact,
        };
        self.constants[index(bits, among)]
    }

    /// What the sweep gives to the next number, if anything. Constants and special values take turns, so that a long
    /// list of either does not hold up the other.
    pub(super) fn swept(&self, source: &Source) -> Option<(T, LeaveWindow)> {
        let turn = source.style.sweep_turn(source.memory.ints_seen + source.memory.floats_seen)?;
        let special = match self.constants.get(turn / 2) {
            Some(&constant) if turn & 1 == 0 => return Some(constant),
            Some(_) => turn / 2,
            None => turn - self.constants.len(),
        };
        Some((self.specials[special % self.specials.len()], LeaveWindow::Never))
    }
}

impl LeaveWindow {
    /// Whether a number may leave its window at this point of the group. Asking uses up `OncePerGroup`.
    pub(super) fn is_granted(self, source: &mut Source) -> bool {
        self == LeaveWindow::Always || !std::mem::replace(&mut source.memory.left_window, true)
    }
}
