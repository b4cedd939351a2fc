//! The items of a sequence, as a target such as `lines[..].qty` reaches them.

use std::collections::{LinkedList, VecDeque};

/// A sequence whose items can be changed in place. An `Option` is one of at most one item.
#[diagnostic::on_unimplemented(
    message = "`[..]` stands for each item of a `Vec`, array, slice or `VecDeque`, and `{Self}` is none",
    label = "this has no such items",
    note = "for another type, assign the whole in `dmo`, or state the condition in `valid`"
)]
pub trait Rows {
    type Row;
    fn rows(&self) -> Vec<&Self::Row>;
    fn rows_mut(&mut self) -> Vec<&mut Self::Row>;
}

macro_rules! rows {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<T, $($generics)*> Rows for $sequence {
            type Row = T;

            fn rows(&self) -> Vec<&T> {
                self.iter().collect()
            }

            fn rows_mut(&mut self) -> Vec<&mut T> {
                self.iter_mut().collect()
            }
        }
    )*};
}
rows! { [] Vec<T>; [] VecDeque<T>; [] LinkedList<T>; [] Box<[T]>; [] Option<T>; [const N: usize] [T; N]; }

/// Each item of the source's sequence, with the same item of the follow-up's.
pub fn rows<'n, S: Rows<Row = T>, T: Clone>(old: &S, new: &'n mut S) -> Vec<(T, &'n mut T)> {
    old.rows().into_iter().cloned().zip(new.rows_mut()).collect()
}

/// Calling a method makes the compiler settle an item's type. If the sequence has no items, it then gives up on the
/// item, and does not add an error for each use of it.
pub trait KnownRow: Sized {
    fn mr_known(self) -> Self {
        self
    }
}

impl<T> KnownRow for T {}
