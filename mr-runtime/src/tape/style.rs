//! The mix of draws. Each group has one style, and the style gives the odds of each kind of value.

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Uniform,
    /// A bound, 0, ±1, or a power of two or ten or its neighbour.
    Special,
    /// A constant of the function, or its neighbour.
    Constant,
    /// In the surroundings of a constant, or a multiple of one.
    Near,
    Small,
    Round,
    LogUniform,
    /// Equal or next to an earlier value of the group.
    Echo,
    /// A little above the value before.
    Rising,
    /// The next constant or special value in turn.
    Sweep,
}

pub(crate) type Odds = [Kind; 16];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Uniform,
    Mixed,
    Constants,
    Echo,
    Small,
    Round,
    Rising,
    /// The sweep's step.
    Sweep(u32),
}

use Kind::{
    Constant as C, Echo as E, LogUniform as L, Near as N, Round as R, Small as S, Special as P, Uniform as U,
};

impl Style {
    /// Every second one of this many first draws belongs to the sweep.
    const SWEEP_DRAWS: u64 = 1200;

    /// Four in ten groups are wholly uniform, so that a fault in a block of ordinary values is still found.
    const SHARES: &[Style; 32] = {
        use Style::{Constants as C, Echo as E, Mixed as M, Small as S, Uniform as U};
        &[
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            U,
            M,
            M,
            M,
            M,
            M,
            M,
            M,
            M,
            C,
            C,
            C,
            E,
            E,
            E,
            S,
            S,
            S,
            Style::Round,
            Style::Rising,
        ]
    };

    #[inline(always)]
    pub(crate) fn of_draw(draw: u64, bits: u64) -> Style {
        if draw < Self::SWEEP_DRAWS && draw & 1 == 1 {
            Style::Sweep((draw >> 1) as u32)
        } else {
            Self::SHARES[(bits >> 59) as usize]
        }
    }

    #[inline(always)]
    pub(crate) fn odds(self) -> &'static Odds {
        match self {
            Style::Uniform => &[U; 16],
            Style::Mixed => &[U, U, U, P, P, P, C, C, N, S, S, R, R, L, L, E],
            Style::Constants => &[C, C, C, C, C, C, C, C, C, C, C, N, N, N, P, U],
            Style::Echo => &[E, E, E, E, E, E, E, E, E, E, E, E, U, U, R, S],
            Style::Small => &[S; 16],
            Style::Round => &[R; 16],
            Style::Rising => &[Kind::Rising; 16],
            Style::Sweep(_) => &[Kind::Sweep; 16],
        }
    }

    /// Which special value the sweep gives to the group's `position`th number, if any. Each value goes to all numbers
    /// at once, then to the even ones, then to the odd ones, so that it meets both itself and ordinary values.
    pub(crate) fn swept(self, position: usize) -> Option<usize> {
        let Style::Sweep(step) = self else { return None };
        let (turn, phase) = (step as usize / 3, step as usize % 3);
        if phase == 0 || phase == 1 + position % 2 { Some(turn) } else { None }
    }
}
