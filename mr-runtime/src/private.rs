//! What generated code and `cargo mr` use. None of it is stable: they are pinned to this exact version.

pub use crate::arithmetic::convert::{
    addition, argument, computed, derived, fitted, or_refuse, or_skip, same_type_as, written,
};
pub use crate::arithmetic::layer::Failed;
pub use crate::arithmetic::tree::array;
pub use crate::arithmetic::{
    Add, Div, Minus, Mul, Rem, Sub, Truncating, Unsurprising, cast, division, on_doubles, on_numbers,
    operands,
};
pub use crate::collection::{append, lower, prepend, repeat, reverse, rotate, shuffle, upper};
pub use crate::compare::sameness::{is_same, sameness};
pub use crate::compare::ways::{Equality, Order, judge_numbers, sides, test_numbers};
pub use crate::compare::{Op, Site, Tolerance, field_by, variants_differ};
pub use crate::draw::Domain;
pub use crate::draw::combine::{input_of, listed, mapped, one_of, option, some_of};
pub use crate::draw::constants::{Constants, constant, no_constants};
pub use crate::draw::foreign::{arbitrary, strategy};
pub use crate::draw::forms::{AnyChar, Ends, domain_of, given, lengths, literal_lengths, text};
pub use crate::draw::input::{Input, abilities, any, default_domain, drawable_input, field, ranged_input};
pub use crate::draw::nudge::Nudger;
pub use crate::draw::ranges::{LiteralRange, end, literal_range, range};
pub use crate::draw::record::{Fields, Variant, deferred, tuple, variants};
pub use crate::draw::sampler::Sampler;
pub use crate::draw::sequence::{each, item_of, sequence_of};
pub use crate::engine::Verdict::{Held, Skipped, Stopped, Violated};
pub use crate::engine::describe::{Function, Purpose, Test};
pub use crate::engine::{Call, Group, Phase, Run, block_on};
pub use crate::ladder::Type;
pub use crate::number::Literal;
pub use crate::skip::Skip;
pub use mr_macros::collect as metamorphic;
pub use std::borrow::ToOwned;
pub use std::cell::RefCell;
pub use std::ops::Bound;
pub use std::option::Option::Some;
pub use std::string::String;
pub use std::vec::Vec;
