//! `Draw` for the types of the standard library.

use super::borrowed::references;
use super::chars::Chars;
use super::collection::Collection;
use super::combine::{adapted, one_of, option};
use super::nudge::Nudger;
use super::ranges::{Ranged, between, unbounded};
use super::record::{Fields, Variant, tuple, variants};
use super::sequence::{Lengths, each, sequence};
use super::text::Text;
use super::{BoxedGenerator, Draw, MOST_ITEMS};
use crate::number::Scalar;
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{self, Debug, Write};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::num::{NonZero, Saturating, Wrapping};
use std::ops::{Bound, Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// Implements `Draw` from a default domain, the domain `any()` if that is another, and the trait's other items.
macro_rules! draw {
    ([$($generics:tt)*] $type:ty: $domain:expr $(, $any:expr)? $(; $($items:tt)*)?) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::generate::Draw for $type {
            fn draw(source: &mut $crate::generate::Source) -> Self {
                source.draw()
            }

            fn __domain() -> $crate::generate::BoxedGenerator<Self> {
                $domain
            }

            $(
                fn __any() -> $crate::generate::BoxedGenerator<Self> {
                    $any
                }
            )?

            $($($items)*)?
        }
    };
}
pub(super) use draw;

/// Implements `Draw::__write` by a format. `fmt` and `fmt::Write` must be in scope.
macro_rules! written_as {
    ($format:literal) => {
        fn __write(&self, out: &mut String) -> fmt::Result {
            write!(out, $format, self)
        }
    };
}
pub(super) use written_as;

/// Writes Rust that parses a value from its `Debug` text.
pub(super) fn write_parsed(out: &mut String, value: &dyn Debug, of_type: &str) -> fmt::Result {
    write!(out, "{:?}.parse::<{of_type}>().unwrap()", format!("{value:?}"))
}

fn nudge_integer<T: Copy + TryInto<i128> + TryFrom<i128>>(value: &mut T, nudger: &mut Nudger) {
    if let Ok(wide) = (*value).try_into()
        && let Ok(moved) = T::try_from(nudger.int(wide))
    {
        *value = moved;
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        draw!([] $int: unbounded(), between(<$int>::MIN, <$int>::MAX); written_as!("{}");
            fn __nudge(&mut self, nudger: &mut Nudger) {
                nudge_integer(self, nudger);
            }
        );
        draw!([] NonZero<$int>: non_zero::<$int, _>(Draw::__domain()), non_zero::<$int, _>(Draw::__any()));
    )*};
}

/// A zero becomes a one.
fn non_zero<I: 'static + TryFrom<u8>, T: 'static + Copy + TryFrom<I> + Into<I>>(
    integers: BoxedGenerator<I>,
) -> BoxedGenerator<T> {
    adapted(
        integers,
        |value| T::try_from(value).ok().or_else(|| T::try_from(I::try_from(1).ok()?).ok()),
        |&value| value.into(),
    )
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($float:ty: $single:literal),*) => {$(
        draw!([] $float: unbounded(), between(<$float>::MIN, <$float>::MAX);
            fn __nudge(&mut self, nudger: &mut Nudger) {
                *self = nudger.float(*self as f64, $single) as $float;
            }

            fn __write(&self, out: &mut String) -> fmt::Result {
                if self.is_finite() { write!(out, "{self:?}") } else { Err(fmt::Error) }
            }
        );
    )*};
}
floats!(f32: true, f64: false);

pub(super) fn listed<T: Clone + Debug + PartialEq + 'static>(values: &[T]) -> BoxedGenerator<T> {
    one_of(values.to_vec(), T::eq, "")
}

draw!([] (): listed(&[()]); written_as!("{:?}"););
draw!([] bool: listed(&[false, true]); written_as!("{}"););
draw!([] char: Box::new(Chars::all(true)), Box::new(Chars::all(false)); written_as!("{:?}"););
draw!([] Ordering: listed(&[Ordering::Equal, Ordering::Less, Ordering::Greater]); written_as!("std::cmp::Ordering::{:?}"););
draw!([T: ?Sized + 'static] PhantomData<T>: listed(&[PhantomData]);
    fn __write(&self, out: &mut String) -> fmt::Result {
        out.write_str("std::marker::PhantomData")
    }
);
draw!([] Duration: unbounded(), Duration::range(Bound::Included(0.number()), Bound::Included(Duration::MAX.as_nanos().number()), "any()");
    fn __write(&self, out: &mut String) -> fmt::Result {
        write!(out, "std::time::Duration::new({}, {})", self.as_secs(), self.subsec_nanos())
    }
);

fn default_lengths() -> Lengths {
    Lengths::between(None, None)
}

fn string<C: Collection<Item = char>>(everyday: bool) -> BoxedGenerator<C> {
    C::generator(Box::new(Text::new(Chars::all(everyday), default_lengths().0)))
}

draw!([] String: string(true), string(false); written_as!("String::from({:?})"););
draw!([] Box<str>: string(true), string(false); written_as!("Box::<str>::from({:?})"););
draw!([] Rc<str>: string(true), string(false); written_as!("std::rc::Rc::<str>::from({:?})"););
draw!([] Arc<str>: string(true), string(false); written_as!("std::sync::Arc::<str>::from({:?})"););
draw!([] Cow<'static, str>: string(true), string(false); written_as!("std::borrow::Cow::from({:?})"););
draw!([] &'static str: string(true), string(false); written_as!("{:?}"););

fn write_all<'a, T: Draw>(
    out: &mut String,
    [open, close]: [&str; 2],
    items: impl IntoIterator<Item = &'a T>,
) -> fmt::Result {
    let written = |item: &T| {
        let mut text = String::new();
        item.__write(&mut text).map(|()| text)
    };
    let items: Vec<String> = items.into_iter().map(written).collect::<Result<_, _>>()?;
    // A fault that takes only a length shrinks to one item many times over, and `vec!` can say that.
    if open == "vec![" && items.len() > MOST_ITEMS as usize && items.iter().all(|item| *item == items[0]) {
        return write!(out, "{open}{}; {}{close}", items[0], items.len());
    }
    write!(out, "{open}{}{close}", items.join(", "))
}

macro_rules! collections {
    ($([$($generics:tt)*] $collection:ty, $brackets:expr, |$whole:ident| $numbers:expr;)*) => {$(
        draw!([$($generics)*] $collection:
            sequence(Draw::__domain(), default_lengths()), sequence(Draw::__any(), default_lengths());
            fn __nudge(&mut self, nudger: &mut Nudger) {
                let $whole = self;
                $numbers.for_each(|item: &mut T| item.__nudge(nudger));
            }

            fn __write(&self, out: &mut String) -> fmt::Result {
                write_all(out, $brackets, &self.items())
            }
        );
    )*};
}
collections! {
    [T: Draw] Vec<T>, ["vec![", "]"], |all| all.iter_mut();
    [T: Draw] Box<[T]>, ["vec![", "].into_boxed_slice()"], |all| all.iter_mut();
    [T: Draw] VecDeque<T>, ["std::collections::VecDeque::from([", "])"], |all| all.iter_mut();
    [T: Draw] LinkedList<T>, ["std::collections::LinkedList::from([", "])"], |all| all.iter_mut();
    [T: Draw + Ord] BinaryHeap<T>, ["std::collections::BinaryHeap::from([", "])"], |_all| std::iter::empty();
    [T: Draw + Ord] BTreeSet<T>, ["std::collections::BTreeSet::from([", "])"], |_all| std::iter::empty();
    [T: Draw + Eq + Hash, S: BuildHasher + Default + Clone + 'static] HashSet<T, S>,
        ["std::collections::HashSet::from_iter([", "])"], |_all| std::iter::empty();
    [K: Draw + Ord, T: Draw] BTreeMap<K, T>, ["std::collections::BTreeMap::from([", "])"], |all| all.values_mut();
    [K: Draw + Eq + Hash, T: Draw, S: BuildHasher + Default + Clone + 'static] HashMap<K, T, S>,
        ["std::collections::HashMap::from_iter([", "])"], |all| in_steady_order(all.iter_mut());
}

/// The probe must meet a map's numbers in the same order each time that the map is drawn.
fn in_steady_order<'a, K: Debug + 'a, V: 'a>(
    entries: impl Iterator<Item = (&'a K, &'a mut V)>,
) -> impl Iterator<Item = &'a mut V> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|(key, _)| format!("{key:?}"));
    entries.into_iter().map(|(_, value)| value)
}

draw!([T: Draw, const N: usize] [T; N]: each(T::__domain()), each(T::__any());
    fn __nudge(&mut self, nudger: &mut Nudger) {
        self.iter_mut().for_each(|item| item.__nudge(nudger));
    }

    fn __write(&self, out: &mut String) -> fmt::Result {
        write_all(out, ["[", "]"], self)
    }
);

draw!([T: Draw] &'static [T]: references(Vec::__domain()), references(Vec::__any());
    fn __write(&self, out: &mut String) -> fmt::Result {
        write_all(out, ["(&[", "]).as_slice()"], *self)
    }
);
draw!([T: Draw] &'static T: references(T::__domain()), references(T::__any()));

draw!([T: Draw] Option<T>: option(T::__domain()), option(T::__any());
    fn __nudge(&mut self, nudger: &mut Nudger) {
        self.iter_mut().for_each(|inner| inner.__nudge(nudger));
    }

    fn __write(&self, out: &mut String) -> fmt::Result {
        write_all(out, if self.is_some() { ["Some(", ")"] } else { ["None", ""] }, self)
    }
);

fn result<T: 'static, E: 'static>(
    ok: BoxedGenerator<T>,
    err: BoxedGenerator<E>,
) -> BoxedGenerator<Result<T, E>> {
    variants([
        Variant {
            name: "Ok",
            fields: Fields::new().with("0", ok),
            build: |fields, source| Ok(fields.draw(0, source)),
        },
        Variant {
            name: "Err",
            fields: Fields::new().with("0", err),
            build: |fields, source| Err(fields.draw(0, source)),
        },
    ])
}

draw!([T: Draw, E: Draw] Result<T, E>: result(T::__domain(), E::__domain()), result(T::__any(), E::__any());
    fn __nudge(&mut self, nudger: &mut Nudger) {
        self.iter_mut().for_each(|inner| inner.__nudge(nudger));
    }
);

macro_rules! wrappers {
    ($($wrapper:ident[$($bound:tt)*] $new:expr, $open:literal, |$whole:ident| $inner:expr, $place:expr;)*) => {$(
        draw!([T: Draw $($bound)*] $wrapper<T>:
            adapted(T::__domain(), |inner| Some($new(inner)), |$whole| $inner),
            adapted(T::__any(), |inner| Some($new(inner)), |$whole| $inner);
            fn __nudge(&mut self, nudger: &mut Nudger) {
                let $whole = self;
                T::__nudge($place, nudger);
            }

            fn __write(&self, out: &mut String) -> fmt::Result {
                let $whole = self;
                write_all(out, [$open, ")"], [&$inner])
            }
        );
    )*};
}
wrappers! {
    Box[] Box::new, "Box::new(", |whole| T::clone(whole), whole;
    Rc[] Rc::new, "std::rc::Rc::new(", |whole| T::clone(whole), Rc::make_mut(whole);
    Arc[] Arc::new, "std::sync::Arc::new(", |whole| T::clone(whole), Arc::make_mut(whole);
    Cell[+ Copy] Cell::new, "std::cell::Cell::new(", |whole| whole.get(), whole.get_mut();
    RefCell[] RefCell::new, "std::cell::RefCell::new(", |whole| whole.borrow().clone(), whole.get_mut();
    Reverse[] Reverse, "std::cmp::Reverse(", |whole| whole.0.clone(), &mut whole.0;
    Wrapping[] Wrapping, "std::num::Wrapping(", |whole| whole.0.clone(), &mut whole.0;
    Saturating[] Saturating, "std::num::Saturating(", |whole| whole.0.clone(), &mut whole.0;
}

fn in_order<T: PartialOrd>((a, b): (T, T)) -> (T, T) {
    if b < a { (b, a) } else { (a, b) }
}

draw!([T: Draw + PartialOrd] Range<T>:
    adapted(<(T, T)>::__domain(), |ends| Some(in_order(ends)).map(|(a, b)| a..b), |range| (range.start.clone(), range.end.clone()))
);
draw!([T: Draw + PartialOrd] RangeInclusive<T>:
    adapted(<(T, T)>::__domain(), |ends| Some(in_order(ends)).map(|(a, b)| a..=b), |range| range.clone().into_inner())
);

/// `Draw::__write` for values of different types.
trait Written {
    fn write(&self, out: &mut String) -> fmt::Result;
}

impl<T: Draw> Written for T {
    fn write(&self, out: &mut String) -> fmt::Result {
        self.__write(out)
    }
}

fn write_tuple(out: &mut String, parts: &[&dyn Written]) -> fmt::Result {
    let mut lead = "(";
    for part in parts {
        out.push_str(std::mem::replace(&mut lead, ", "));
        part.write(out)?;
    }
    out.write_str(if parts.len() == 1 { ",)" } else { ")" })
}

macro_rules! tuples {
    ($($part:ident $index:tt)+) => {
        draw!([$($part: Draw),+] ($($part,)+): tuple(($($part::__domain(),)+)), tuple(($($part::__any(),)+));
            fn __nudge(&mut self, nudger: &mut Nudger) {
                $(self.$index.__nudge(nudger);)+
            }

            fn __write(&self, out: &mut String) -> fmt::Result {
                write_tuple(out, &[$(&self.$index),+])
            }
        );
    };
}
crate::base::tuples::for_tuples!(tuples);
