//! Inputs of many kinds, on which every group fails. The tokens in tests/released belong to these tests, so their
//! names, signatures and attributes must stay as they are. Add a new function rather than change one.

use mr_runtime::{Draw, Source, metamorphic};
use proptest::strategy::Strategy;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::num::NonZeroU8;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

fn accepts(_inputs: impl Debug) -> bool {
    false
}

#[metamorphic(name = plain, dmo = "Inc(a)", rel = "f && f2")]
#[metamorphic(name = wide, source(a = any(), b = any(), c = any(), d = any()), dmo = "Half(b)", rel = "f && f2")]
#[metamorphic(name = drawn_step, vars(k: u8 = 1..50), dmo = "Add(c, k)", rel = "f && f2")]
#[metamorphic(name = two_sources, vars(e = like(a)), rel = "f(e, b, c, d) && f")]
fn integers(a: i8, b: u64, c: i128, d: usize) -> bool {
    accepts((a, b, c, d))
}

#[metamorphic(name = plain, dmo = "Neg(x)", rel = "f && f2")]
#[metamorphic(name = wide, source(x = any(), y = any()), dmo = "Half(x, y)", rel = "f && f2")]
#[metamorphic(name = narrow, source(x = 0.0..1.0, y = 5..), dmo = "Inc_Double(x)", rel = "f && f2")]
fn floats(x: f64, y: f32) -> bool {
    accepts((x, y))
}

#[metamorphic(name = completed, example(a = 7), dmo = "Inc(a)", rel = "f && f2")]
fn with_example(a: i32, b: f64) -> bool {
    accepts((a, b))
}

#[metamorphic(name = plain, dmo = "on = !on", rel = "f && f2")]
fn scalars(on: bool, letter: char, count: NonZeroU8, wait: Duration) -> bool {
    accepts((on, letter, count, wait))
}

#[metamorphic(name = plain, dmo = "Reverse(text)", rel = "f && f2")]
#[metamorphic(name = alphabet, source(text = text('a'..='f', 2..6), owned = text("xyz", 3)), dmo = "Upper(text)", rel = "f && f2")]
fn strings(text: &str, owned: String) -> bool {
    accepts((text, owned))
}

#[metamorphic(name = plain, dmo = "Reverse(words)", rel = "f && f2")]
fn borrowed(words: &[&str], prefix: Option<&str>, either: Cow<'_, str>, path: &Path) -> bool {
    accepts((words, prefix, either, path))
}

#[metamorphic(name = shuffled, dmo = "Shuffle(xs)", rel = "f && f2")]
#[metamorphic(name = rotated, dmo = "Rotate(queue)", rel = "f && f2")]
#[metamorphic(name = sized, source(xs = vec(0..9, 4), queue = vec(1..3, 2..5)), dmo = "Inc(xs)", rel = "f && f2")]
fn sequences(xs: &[i16], queue: VecDeque<u8>) -> bool {
    accepts((xs, queue))
}

#[metamorphic(name = plain, dmo = "Reverse(rows)", rel = "f && f2")]
fn nested(rows: Vec<Vec<Option<u8>>>) -> bool {
    accepts(rows)
}

#[metamorphic(name = plain, dmo = "Append(set, 3)", rel = "f && f2")]
fn ordered(set: BTreeSet<i8>, map: BTreeMap<char, u8>) -> bool {
    accepts((set, map))
}

// One entry each, since more would print in any order.
#[metamorphic(name = plain, source(set = vec(0..99, 1), map = vec((text('a'..='z', 1..4), 0..9), 1)), dmo = "Inc(n)", rel = "f && f2")]
fn hashed(set: HashSet<u8>, map: HashMap<String, f64>, n: u8) -> bool {
    accepts((set, map, n))
}

#[metamorphic(name = plain, dmo = "Inc(pair.0)", rel = "f && f2")]
#[metamorphic(name = domains, source(pair = (1..9, true), array = each(0..5), maybe = option(10..20)), dmo = "Inc(array)", rel = "f && f2")]
fn compound(pair: (i32, bool), array: [u8; 3], maybe: Option<i64>) -> bool {
    accepts((pair, array, maybe))
}

#[metamorphic(name = plain, dmo = "Inc(boxed)", rel = "f && f2")]
fn wrapped(boxed: Box<i32>, shared: Rc<str>, result: Result<u8, char>) -> bool {
    accepts((boxed, shared, result))
}

#[metamorphic(name = listed, source(n = one_of([2, 30, 500]), unit = one_of(["m", "km", "mi"])), dmo = "Inc(n)", rel = "f && f2")]
#[metamorphic(name = mapped, source(n = (1..50u32).map(|n| 3 * n), unit = "m"), dmo = "Inc(n)", rel = "f && f2")]
#[metamorphic(name = proptest, source(n = strategy((0..999u32).prop_map(|n| 2 * n)), unit = "m"), dmo = "Inc(n)", rel = "f && f2")]
#[metamorphic(name = arbitrary, source(n = arbitrary(), unit = "m"), dmo = "Half(n)", rel = "f && f2")]
#[metamorphic(name = steered, when = "n > 5000 && unit.len() == 3", dmo = "Inc(n)", rel = "f && f2")]
fn sources(n: u32, unit: &str) -> bool {
    accepts((n, unit))
}

#[derive(Clone, Debug, Draw)]
#[allow(dead_code, reason = "only `Debug` reads the fields")]
enum Route {
    Home,
    Abroad { zone: u8 },
    Via(Box<Route>, char),
}

#[derive(Clone, Debug, Draw)]
#[allow(dead_code, reason = "only `Debug` reads the fields")]
struct Parcel {
    #[draw(0.0..30.0)]
    kg: f64,
    route: Route,
    insured: Option<u16>,
}

#[metamorphic]
impl Parcel {
    #[metamorphic(name = plain, dmo = "Double(self.kg)", rel = "f && f2")]
    #[metamorphic(name = field, source(self.kg = 40..50), dmo = "Inc(count)", rel = "f && f2")]
    fn method(&self, count: u8) -> bool {
        accepts((self, count))
    }
}

#[derive(Clone, Debug)]
#[allow(dead_code, reason = "only `Debug` reads the fields")]
struct Stay {
    arrival: u32,
    departure: u32,
    rate: f64,
    pets: bool,
}

impl Draw for Stay {
    fn draw(source: &mut Source) -> Self {
        let arrival = source.range(1..=365);
        let departure = source.range(arrival + 1..=366);
        Stay { arrival, departure, rate: source.pick(&[80.0, 120.5]), pets: source.draw() }
    }
}

#[metamorphic(name = plain, dmo = "Inc(stay.departure)", rel = "f && f2")]
fn custom_draw(stay: Stay) -> bool {
    accepts(stay)
}

#[metamorphic(name = plain, types(T = i16), dmo = "Swap(a, b)", rel = "f && f2")]
fn generic<T: Debug>(a: T, b: T) -> bool {
    accepts((a, b))
}

#[metamorphic(name = plain, dmo = "Inc(n)", rel = "f && f2")]
fn changing(stack: &mut Vec<u8>, n: u8) -> bool {
    let accepted = accepts((&stack, n));
    stack.push(n);
    accepted
}
