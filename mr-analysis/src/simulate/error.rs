//! Why a simulation is refused.

use std::fmt;

use super::saved::VERSION;
use super::{MAX_DIMENSIONS, MAX_GROUPS, MAX_TRIALS, MIN_RATE};

/// Why a region or an experiment is refused.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The rate is not a share, or is too small to simulate.
    Rate(f64),
    /// There are no dimensions, or too many.
    Dimensions(usize),
    /// A strip was asked for in one dimension.
    StripOnALine,
    /// There are no trials, or too many.
    Trials(u64),
    /// The trials would take too many groups: about this many.
    Groups(f64),
    /// The text is no region file, for this reason.
    Damaged(String),
    /// The region file has this later version.
    Newer(u64),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Rate(rate) if *rate > 0.0 && *rate < MIN_RATE => {
                write!(out, "a rate of {rate:e} is below the limit of {MIN_RATE}")
            }
            Error::Rate(rate) => {
                write!(out, "the rate must be above 0 and at most 1 (0.01 is 1%), but it is {rate:?}")
            }
            Error::Dimensions(count) => {
                write!(out, "the limit is 1 to {MAX_DIMENSIONS} dimensions, but the region has {count}")
            }
            Error::StripOnALine => {
                write!(out, "a strip needs at least 2 dimensions; on a line it is a block")
            }
            Error::Trials(count) => {
                write!(out, "the limit is 1 to {MAX_TRIALS} trials, but {count} were asked for")
            }
            Error::Groups(count) => write!(
                out,
                "these trials would take about {count:.1e} groups, and the limit is {MAX_GROUPS:e}; \
                 ask for fewer trials"
            ),
            Error::Damaged(cause) => write!(out, "it is damaged, or no region file: {cause}"),
            Error::Newer(version) => write!(
                out,
                "it is a region file of version {version}, newer than the version {VERSION} that this release \
                 reads; upgrade, or save the region again"
            ),
        }
    }
}

impl std::error::Error for Error {}
