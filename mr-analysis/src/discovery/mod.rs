//! Finds the metamorphic relations of a function by calling it.
//!
//! [`discover`] tries the operators of μMT (Sun et al.) on a [`Subject`], and [`explore`] tries one given input
//! pattern. For each pattern, equalities are fitted by least squares, then sought piece by piece, then evolved
//! by gene expression programming. What comes back are [`Candidate`]s in the attribute language, which the
//! caller must verify through the attribute itself.
//!
//! [`laws`] finds laws on whole values in the same way.
//!
//! This module serves `cargo mr discover`, and is no stable interface.

mod candidate;
mod condition;
mod constant;
mod facts;
mod fit;
mod gep;
mod groups;
mod law;
pub mod laws;
mod linear;
mod miner;
mod mutation;
mod period;
mod pieces;
mod region;
mod rule;
mod sample;
mod search;
mod separate;
mod sliver;
mod slot;
mod subject;
mod templates;
mod view;

pub use candidate::{Candidate, Engine, Form, rank};
pub use constant::parse_symbol;
pub use law::Law;
pub use mr_syntax::formula::{Function, Symbol};
pub use search::{Findings, Options, Pattern, discover, explore};
pub use slot::{Slot, Spelling};
pub use subject::{Input, Outputs, Role, Signature, Stopped, Subject};
pub use view::View;
