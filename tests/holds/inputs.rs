//! Inputs of many types, drawn with no help.

use mr_runtime::{Draw, Source, metamorphic};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::num::NonZeroU8;
use std::path::Path;
use std::rc::Rc;

#[metamorphic(dmo = "Inc(boxed)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Rotate(queue)", rel = "eq(f)")]
#[metamorphic(dmo = "Append(set, 3)", rel = "eq(f) || eq(f + 1)")]
#[metamorphic(dmo = "maybe = None", rel = "le(f)")]
#[expect(clippy::boxed_local)]
fn containers(
    boxed: Box<i32>,
    queue: VecDeque<u8>,
    set: &BTreeSet<i8>,
    map: HashMap<String, f64>,
    maybe: Option<Rc<str>>,
    count: NonZeroU8,
) -> i64 {
    i64::from(*boxed)
        + (queue.len() + set.len() + map.len() + maybe.map_or(0, |text| text.len())) as i64
        + i64::from(count.get())
}

#[metamorphic(dmo = "Reverse(words)", rel = "eq(f)")]
#[metamorphic(dmo = r#"Append(words, "ab")"#, rel = "eq(f + 2)")]
#[metamorphic(dmo = r#"prefix = Some("abc")"#, rel = "eq(f + 3)", when = "prefix.is_none()")]
#[metamorphic(dmo = "Reverse(owned), Repeat(path, 2)", rel = "ge(f)")]
#[metamorphic(source(words = vec(text('a'..='z', 1..4), 1..3)), dmo = "Upper(words)", rel = "eq(f)")]
fn borrowed<'a>(words: &[&'a str], prefix: Option<&'a str>, owned: Cow<'_, str>, path: &Path) -> usize {
    words.concat().len() + prefix.map_or(0, str::len) + owned.len() + path.as_os_str().len()
}

#[derive(Clone, Debug, Draw)]
struct Point {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Debug, Draw)]
struct Weight(#[draw(1..9)] u8);

#[metamorphic(domain(x = 1..9, second = 0..9), example(x = 1.5, n = 2))]
#[metamorphic(dmo = "Double(x, height)", rel = "eq(2*f - n - first - second - weight)")]
#[metamorphic(dmo = "Swap(first, second)", rel = "eq(f)", when = "*height > 0")]
fn patterns(
    Point { x, y: height }: &Point,
    &n: &i32,
    [first, second]: [i8; 2],
    Weight(weight): Weight,
    _: bool,
) -> f64 {
    x + height + f64::from(n) + f64::from(first) + f64::from(second) + f64::from(weight)
}

#[derive(Clone, Debug, Draw)]
enum Formula<T> {
    Sum(Box<Formula<T>>, Box<Self>),
    Largest(Vec<Formula<T>>),
    Negated { inner: Box<Formula<T>> },
    Leaf(T),
}

impl<T> Formula<T> {
    fn depth(&self) -> usize {
        1 + match self {
            Formula::Sum(left, right) => left.depth().max(right.depth()),
            Formula::Largest(all) => all.iter().map(Formula::depth).max().unwrap_or(0),
            Formula::Negated { inner } => inner.depth(),
            Formula::Leaf(_) => 0,
        }
    }
}

#[metamorphic(dmo = "formula = Formula::Negated { inner: Box::new(formula.clone()) }", rel = "eq(-f)")]
#[metamorphic(vars(other = like(formula)), rel = "f(Formula::Sum(Box::new(formula.clone()), Box::new(other.clone()))) == f + f(other)")]
fn value(formula: &Formula<i16>) -> i64 {
    assert!(formula.depth() <= 8);
    match formula {
        Formula::Sum(left, right) => value(left) + value(right),
        Formula::Largest(all) => all.iter().map(value).max().unwrap_or(0),
        Formula::Negated { inner } => -value(inner),
        Formula::Leaf(leaf) => (*leaf).into(),
    }
}

#[derive(Clone, Debug, Draw)]
struct Folder {
    entries: Vec<Entry>,
    parent: Option<Box<Folder>>,
}

#[derive(Clone, Debug, Draw)]
enum Entry {
    Folder(Folder),
    File(u16),
}

#[metamorphic(dmo = "Shuffle(folder.entries)", rel = "eq(f)", cases = 300)]
fn size(folder: &Folder) -> u64 {
    let of_entry = |entry: &Entry| match entry {
        Entry::Folder(inner) => size(inner),
        Entry::File(bytes) => (*bytes).into(),
    };
    folder.entries.iter().map(of_entry).sum::<u64>() + folder.parent.as_deref().map_or(0, size)
}

#[derive(Clone, Debug)]
struct Stay {
    arrival: u32,
    departure: u32,
    rate: f64,
    pets: bool,
}

impl Draw for Stay {
    fn draw(source: &mut Source) -> Self {
        let arrival = source.range(1..=365);
        Stay {
            arrival,
            departure: source.range(arrival + 1..=366),
            rate: source.pick(&[80.0, 120.5]),
            pets: source.draw(),
        }
    }
}

#[metamorphic(dmo = "Inc(stay.departure)", rel = "eq(f + stay.rate)")]
#[metamorphic(dmo = "Double(stay.rate)", rel = "eq(2*f)", domain(stay.pets = false))]
fn price(stay: Stay) -> f64 {
    f64::from(stay.departure - stay.arrival) * stay.rate + if stay.pets { 30.0 } else { 0.0 }
}
