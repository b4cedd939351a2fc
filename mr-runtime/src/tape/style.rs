//! The mix of draws. Each group has one [`Style`], and the style gives the odds of each [`Tactic`].

/// One way to come up with a value. Characters read these in their own sense: `Round` gives words, for example.
#[derive(Clone, Copy)]
pub(crate) enum Tactic {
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

/// The lowest four random bits of a draw pick its tactic from one of these.
pub(crate) type Odds = [Tactic; 16];

/// What the values of one group have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Uniform,
    Mixed,
    Constants,
    Echo,
    Small,
    Round,
    Rising,
    /// This step of the sweep, which goes through all constants and special values early in a run.
    Sweep(u32),
}

impl Style {
    /// Every second one of this many first groups belongs to the sweep.
    pub(crate) const SWEEP_GROUPS: u64 = 1200;

    /// The style of a run's `group`th group. Four in ten are wholly uniform, so that a fault in a block of ordinary
    /// values is still found.
    pub(super) fn of_group(group: u64, bits: u64) -> Style {
        if group < Self::SWEEP_GROUPS && group & 1 == 1 {
            return Style::Sweep((group >> 1) as u32);
        }
        match bits >> 59 {
            0..13 => Style::Uniform,
            13..21 => Style::Mixed,
            21..24 => Style::Constants,
            24..27 => Style::Echo,
            27..30 => Style::Small,
            30 => Style::Round,
            _ => Style::Rising,
        }
    }

    pub(crate) fn odds(self) -> &'static Odds {
        use Tactic::{
            Constant as C, Echo as E, LogUniform as L, Near as N, Round as R, Small as S, Special as P,
            Uniform as U,
        };
        match self {
            Style::Uniform => &[U; 16],
            Style::Mixed => &[U, U, U, P, P, P, C, C, N, S, S, R, R, L, L, E],
            Style::Constants => &[C, C, C, C, C, C, C, C, C, C, C, N, N, N, P, U],
            Style::Echo => &[E, E, E, E, E, E, E, E, E, E, E, E, U, U, R, S],
            Style::Small => &[S; 16],
            Style::Round => &[R; 16],
            Style::Rising => &[Tactic::Rising; 16],
            Style::Sweep(_) => &[Tactic::Sweep; 16],
        }
    }

    /// Which notable value the sweep gives to the group's `position`th number, if any. Each value goes to all numbers
    /// at once, then to the even ones, then to the odd ones, so that it meets both itself and ordinary values.
    pub(crate) fn sweep_turn(self, position: usize) -> Option<usize> {
        let Style::Sweep(step) = self else { return None };
        let (turn, phase) = (step as usize / 3, step as usize % 3);
        (phase == 0 || phase == 1 + position % 2).then_some(turn)
    }
}
