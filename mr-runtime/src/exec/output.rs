//! Nudges the floats of an output. A function that the relation passes them to may magnify their last bit.

use super::Group;
use crate::base::dispatch::{Dispatch, Type, candidates};
use crate::generate::nudge::{Nudge, Nudger};
use std::marker::PhantomData;

/// An output that is made of floats. Unlike [`Draw`](crate::Draw), this asks for no lifetime.
pub trait Floats {
    fn nudge(&mut self, nudger: &mut Nudger);
}

impl Floats for f64 {
    fn nudge(&mut self, nudger: &mut Nudger) {
        *self = nudger.float(*self, false);
    }
}

impl Floats for f32 {
    fn nudge(&mut self, nudger: &mut Nudger) {
        *self = nudger.float(f64::from(*self), true) as f32;
    }
}

impl<A: Floats, B: Floats> Floats for (A, B) {
    fn nudge(&mut self, nudger: &mut Nudger) {
        self.0.nudge(nudger);
        self.1.nudge(nudger);
    }
}

macro_rules! containers {
    ($([$($generics:tt)*] $container:ty),*) => {$(
        impl<T: Floats, $($generics)*> Floats for $container {
            fn nudge(&mut self, nudger: &mut Nudger) {
                self.iter_mut().for_each(|item| item.nudge(nudger));
            }
        }
    )*};
}
containers!([] Option<T>, [E] Result<T, E>, [] Vec<T>, [const N: usize] [T; N]);

pub struct OfFloats;
pub struct OfOthers;
pub struct Output<T>(PhantomData<Type<T>>);

pub fn output<T>(_: Type<T>) -> Dispatch<candidates![OfFloats, OfOthers], Output<T>> {
    Dispatch(PhantomData)
}

impl<Rest, T: Floats> Dispatch<(OfFloats, Rest), Output<T>> {
    pub fn mr_nudge(&self, output: &mut T, group: &mut Group) {
        if let Some(nudger) = group.nudger().filter(|nudger| nudger.nudge != Nudge::Read) {
            output.nudge(nudger);
        }
    }
}

impl<T> Dispatch<candidates![OfOthers], Output<T>> {
    pub fn mr_nudge(&self, _: &mut T, _: &mut Group) {}
}
