//! What generated code and `cargo mr` use. None of it is stable: they are pinned to this exact version.

pub use crate::arithmetic::container::ErasedError;
pub use crate::arithmetic::settle::{argument, same_type_as};
pub use crate::arithmetic::tree::array;
pub use crate::arithmetic::{
    Add, Div, Minus, Mul, Rem, Sub, Truncating, Unsurprising, cast, division, on_doubles, on_numbers,
    operands,
};
pub use crate::base::comparator::Comparator;
pub use crate::base::dispatch::Type;
pub use crate::base::hash::stable_hash;
pub use crate::base::skip::{Skip, or_refuse, or_skip};
pub use crate::compare::absent::{Outputs, presence, split};
pub use crate::compare::any_order::items;
pub use crate::compare::choose::{Equality, Order, SameError, judge_numbers, sides, test_numbers};
pub use crate::compare::iterators::drainable;
pub use crate::compare::sameness::{is_same, sameness};
pub use crate::compare::{Site, Tolerance, field_by, variants_differ};
pub use crate::exec::Verdict::{Held, Skipped, Stopped, Violated};
pub use crate::exec::built::{Unprintable, ending, lending, printing, run_step, states};
pub use crate::exec::input::{abilities, any, default_domain, ranged_input};
pub use crate::exec::output::output;
pub use crate::exec::suits::{drawable_input, input_with_domain};
pub use crate::exec::{
    Attribute, Call, Function, Group, History, Origin, Phase, Purpose, Setup, Test, block_on,
};
pub use crate::generate::BoxedGenerator;
pub use crate::generate::again::evaluated;
pub use crate::generate::arranged::{collected, collected_sorted, distinct, list};
pub use crate::generate::combine::{input_of, listed, mapped, one_of, option, some_of};
pub use crate::generate::convert::{addition, computed, derived, fitted, written};
pub use crate::generate::field::{field, field_of_rows};
pub use crate::generate::foreign::{arbitrary, strategy};
pub use crate::generate::forms::{
    AnyChar, Ends, characters, domain_of, given, given_alone, lengths, literal_lengths, text,
};
pub use crate::generate::harvest::constant;
pub use crate::generate::linked::link;
pub use crate::generate::mutate::{
    append, in_order, insert, lower, movable, places, prepend, remove, repeat, reverse, rotate, shuffle,
    upper,
};
pub use crate::generate::nudge::Nudger;
pub use crate::generate::ranges::{LiteralRange, end, literal_range, range};
pub use crate::generate::record::{Fields, Variant, deferred, tuple, variants};
pub use crate::generate::rows::{KnownRow, rows};
pub use crate::generate::sampler::Sampler;
pub use crate::generate::select::{applied, either, filter_mapped, filtered};
pub use crate::generate::sequence::{each, item_of, sequence_of};
pub use crate::number::Literal;
pub use crate::tape::constants::{Constants, no_constants};
pub use mr_macros::collect as metamorphic;
pub use std::borrow::ToOwned;
pub use std::cell::RefCell;
pub use std::ops::Bound;
pub use std::option::Option::Some;
pub use std::string::String;
pub use std::vec::Vec;
pub use std::{column, line};
