//! The constants of a function and its attributes, which draws seek out.

use crate::number::{Literal, Number, Scalar};
use std::cmp::Ordering;

/// Which parameters the body compares with a constant, one bit each. Only those leave the default window for it.
#[derive(Clone, Copy)]
pub(crate) struct Compared {
    /// As in `minutes < 5000`.
    pub(crate) directly: u64,
    /// As in `net + tax < 5000`. Two distant values at once could overflow, so a group gets one.
    pub(crate) indirectly: u64,
}

impl Compared {
    pub(crate) fn is_compared(self) -> bool {
        self.directly | self.indirectly != 0
    }
}

/// The numbers and texts that a function and its attributes name, each once.
#[derive(Default)]
pub struct Constants {
    pub(crate) numbers: Vec<(Number, Compared)>,
    pub(crate) texts: Vec<String>,
    /// The numbers that the code uses as lengths.
    pub(crate) lengths: Vec<usize>,
    /// Whether the code has more constants than are kept.
    pub is_cut_short: bool,
}

impl Constants {
    /// Each number comes with the two parts of its `Compared`.
    pub fn literals(&mut self, numbers: &[(Literal, u64, u64)], texts: &[&str]) {
        for &(literal, directly, indirectly) in numbers {
            self.add_number(literal.number(), Compared { directly, indirectly });
        }
        for text in texts {
            self.add_text(text);
        }
    }

    pub(crate) fn add_text(&mut self, text: &str) {
        if !text.is_empty() && !self.texts.iter().any(|known| known == text) {
            self.texts.push(text.into());
        }
    }

    pub(crate) fn add_number(&mut self, number: Number, compared: Compared) {
        // Code names the limits of a float to guard against them, not to ask for them.
        let size = number.float().abs();
        let limits = [f64::EPSILON, f32::EPSILON.into(), f32::MIN_POSITIVE.into(), f32::MAX.into()];
        if size != 0.0 && (!(1e-300..1e300).contains(&size) || limits.contains(&size)) {
            return;
        }
        match self.numbers.iter_mut().find(|(known, _)| known.order(&number) == Some(Ordering::Equal)) {
            Some((_, known)) => {
                known.directly |= compared.directly;
                known.indirectly |= compared.indirectly;
            }
            None => self.numbers.push((number, compared)),
        }
    }
}

pub fn no_constants(_: &mut Constants) {}

/// When a draw may leave its window, the range of ordinary values, to reach a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeaveWindow {
    Never,
    OncePerGroup,
    Always,
}

/// The constants, as one parameter sees them.
#[derive(Clone, Copy)]
pub struct Hints<'a> {
    pub(crate) constants: &'a Constants,
    /// The parameter's bit in `Compared`. All bits are set for a value that may be a part of any parameter.
    pub(crate) parameters: u64,
}

impl<'a> Hints<'a> {
    pub(crate) fn for_any_parameter(constants: &'a Constants) -> Self {
        Hints { constants, parameters: u64::MAX }
    }

    /// Those that this parameter is compared with come first.
    pub(crate) fn numbers(self) -> Vec<(Number, LeaveWindow)> {
        let leave = |compared: Compared| {
            if compared.directly & self.parameters != 0 && self.parameters != u64::MAX {
                LeaveWindow::Always
            } else if (compared.directly | compared.indirectly) & self.parameters != 0 {
                LeaveWindow::OncePerGroup
            } else {
                LeaveWindow::Never
            }
        };
        let numbers = self.constants.numbers.iter().map(|&(number, compared)| (number, leave(compared)));
        let (own, others): (Vec<_>, _) = numbers.partition(|&(_, leave)| leave == LeaveWindow::Always);
        [own, others].concat()
    }
}
