//! The items of a sequence, as a target such as `lines[..].qty` reaches them.

use std::collections::{LinkedList, VecDeque};

/// A sequence whose items can be changed in place.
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
rows! { [] Vec<T>; [] VecDeque<T>; [] LinkedList<T>; [] Box<[T]>; [const N: usize] [T; N]; }

/// A sequence of the source. It has a method and no bound, so that a type with no items gives one error and no more.
pub struct OldRows<'o, S>(pub &'o S);

impl<S: Rows<Row: Clone>> OldRows<'_, S> {
    /// Each item, with the same item of the follow-up's sequence.
    pub fn mr_beside(self, new: &mut S) -> Vec<(S::Row, &mut S::Row)> {
        self.0.rows().into_iter().cloned().zip(new.rows_mut()).collect()
    }
}
