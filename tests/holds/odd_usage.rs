//! The ways in which test macros tend to break on code that is fine.

use mr_runtime::metamorphic;

#[metamorphic(dmo = "Inc(r#type)", rel = "eq(f + 1)", name = r#loop)]
#[metamorphic(dmo = "Inc(r#type)", rel = "eq(f + 1)")]
#[metamorphic(dmo = "Inc(r#type)", rel = "eq(1 + f)")]
fn r#fn(r#type: i32, rng: u8, group: u8, run: u8, value: u8, _unused: u8) -> i32 {
    r#type + i32::from(rng ^ group ^ run ^ value)
}

#[metamorphic(output = period, domain(f = 1..100, f2 = 1..100), dmo = "Double(f, f2)", rel = "period2 == period/2")]
#[metamorphic(output = y, rel = "y(f2, f) == y", valid = "f > 0 && f2 > 0")]
fn beat(f: f64, f2: f64) -> f64 {
    1.0 / (f + f2)
}

#[metamorphic(dmo = "Double(größe)", rel = "eq(2*f)")]
#[expect(non_snake_case)]
fn Länge(größe: f64) -> f64 {
    größe
}

// Parameters and items that are named like our operators, domains and comparisons.
#[expect(non_snake_case)]
fn Inc(n: i32) -> i32 {
    n + 10
}

fn any(n: i32) -> i32 {
    n
}

#[metamorphic(domain(text = 0..self::any(9), vec = 1..3))]
#[metamorphic(dmo = "eq = Inc(eq)", rel = "f2 == Inc(any(f)) + 0*after")]
#[metamorphic(rel = "f(text, vec, self::Inc(eq), after) == f + 10")]
fn homonyms(text: i32, vec: i32, eq: i32, after: i32) -> i32 {
    text + vec + eq + after
}

mod cmp_clash {
    use mr_runtime::metamorphic;
    use std::cmp;

    mod area {}

    #[metamorphic(dmo = "Swap(a, b)", rel = "eq(f.reverse())")]
    fn cmp(a: u8, b: u8) -> cmp::Ordering {
        a.cmp(&b)
    }

    #[metamorphic(dmo = "Inc(a)", rel = "eq(f + super::any(1) * self::ONE)")]
    pub(super) fn area(a: i32) -> i32 {
        a
    }

    const ONE: i32 = 1;
}

#[expect(dead_code, unused_macros, unused_imports)]
mod shadowed_prelude {
    use mr_runtime::{Compare, Draw, metamorphic};

    mod core {}
    mod std {}
    type Result = u8;
    type Option = u8;
    struct Vec;
    struct String;
    struct Box;
    enum Mine {
        Ok,
        Err,
        Some,
        None,
    }
    use Mine::*;
    macro_rules! vec {
        () => {};
    }
    macro_rules! line {
        () => {};
    }
    macro_rules! panic {
        () => {};
    }

    #[derive(Clone, Debug, Draw, Compare)]
    enum Side {
        Left(#[draw(1..9)] f64),
        Right,
    }

    #[metamorphic(domain(xs = vec(1..9, 1..3)), example(xs = [1]), valid = "s.len() < 99", dmo = "Reverse(xs, s)", rel = "eq(f)")]
    fn kept(side: Side, xs: &[u8], s: &str) -> Side {
        assert!(xs.len() + s.len() > 0);
        side
    }
}

#[no_implicit_prelude]
mod no_prelude {
    #[::mr_runtime::metamorphic(domain(a = 1..9), when = "a > 2", dmo = "Inc(a), Reverse(s)", rel = "f2 - f == f(a + 1, s) - f")]
    fn same(a: f64, s: &str) -> f64 {
        a + s.len() as f64
    }
}

#[forbid(
    unused,
    non_snake_case,
    unreachable_pub,
    trivial_casts,
    trivial_numeric_casts,
    unused_qualifications,
    unused_results
)]
#[forbid(elided_lifetimes_in_paths, single_use_lifetimes, let_underscore_drop, missing_debug_implementations)]
#[deny(clippy::pedantic, clippy::nursery)]
mod strict_lints {
    use mr_runtime::{Compare, Draw, metamorphic};

    #[derive(Clone, Debug, Draw, Compare)]
    struct Basket {
        #[draw(vec(0.5..100, 0..5))]
        prices: Vec<f64>,
        open: bool,
    }

    #[metamorphic]
    impl Basket {
        #[metamorphic(domain(price = 1..100000), valid = "price > 0", when = "(self.open)", vars(unused: u8), example(price = 2))]
        #[metamorphic(dmo = "Double(price, self.prices)", rel = "eq(2*f) && after2(self).open == true", name = doubles)]
        #[metamorphic(dmo = "Shuffle(self.prices)", rel = "f2 == f(Reverse(self.prices))", tol(abs = 1e-6))]
        fn add(&mut self, price: f64) -> f64 {
            self.prices.push(price);
            self.prices.iter().sum()
        }
    }

    #[metamorphic(dmo = "Inc(a)", rel = "eq(f + 1)", name = up)]
    #[metamorphic(compose(up, up), example(a = 1, f = 1))]
    #[must_use]
    const fn same(a: i32) -> i32 {
        a
    }
}

mod renamed {
    use mr_runtime::metamorphic as mr;

    mod facade {
        pub use mr_runtime as testing;
    }

    #[mr(domain(a = 1..100))]
    #[inline]
    #[cfg_attr(test, mr_runtime::metamorphic(dmo = "Double(a)", rel = "gt(f)"))]
    #[rustfmt::skip]
    #[facade::testing::metamorphic(crate = facade::testing, dmo = "Half(a)", rel = "lt(f)")]
    fn positive(a: f64) -> f64 {
        #![allow(clippy::needless_return)]
        return a;
    }

    #[derive(Clone, Debug, facade::testing::Draw, facade::testing::Compare)]
    #[draw(crate = facade::testing)]
    #[compare(crate = facade::testing)]
    struct Unit;

    #[mr]
    impl Unit {
        #[mr(domain(a = 1..100))]
        #[mr(rel = "f(2*a) > f")]
        fn positive(&self, a: f64) -> f64 {
            a
        }
    }
}

macro_rules! scaled {
    ($name:ident, $parameter:ident: $type:ty, $factor:expr, $rel:literal, $range:expr) => {
        #[metamorphic(domain($parameter = $range, a = 1..$crate::odd_usage::MOST))]
        #[metamorphic(dmo = "Inc(a)", rel = $rel)]
        #[metamorphic(dmo = Scale($parameter, $factor), rel = eq(f * $factor))]
        fn $name(a: $type, $parameter: &$type) -> $type {
            a * $parameter
        }
    };
}
const MOST: u8 = 50;
scaled!(by_macro, b: i64, 1 + 2, "eq(f + b)", -90..90);

macro_rules! method {
    ($type:ident, $field:ident) => {
        #[derive(Clone, Debug, mr_runtime::Draw)]
        struct $type {
            $field: i32,
        }

        #[metamorphic]
        impl $type {
            #[metamorphic(dmo = Inc(self.$field), rel = "eq(f + 1) && self.get() == f")]
            fn get(&self) -> i32 {
                self.$field
            }
        }
    };
}
method!(Counter, count);

#[metamorphic(example(f = 42))]
#[metamorphic(example(f = 6*7), name = again)]
fn answer() -> u8 {
    42
}

#[metamorphic(dmo = "Neg(x)", rel = "eq(-f)")]
extern "C" fn exported(x: f64) -> f64 {
    x
}

#[deny(deprecated)]
mod retired {
    #[mr_runtime::metamorphic(dmo = "Inc(n)", rel = "eq(f + 1)")]
    #[deprecated]
    fn old(n: i32) -> i32 {
        n
    }
}

#[test]
fn the_functions_are_emitted_unchanged() {
    assert_eq!((r#fn(1, 0, 0, 0, 0, 0), cmp_clash::area(3), answer()), (1, 3, 42));
}

#[derive(Clone, Debug)]
struct Tosses(u32);

// The loop ends only when it gets the other option.
impl mr_runtime::Draw for Tosses {
    fn draw(source: &mut mr_runtime::Source) -> Self {
        Tosses(
            std::iter::repeat_with(|| source.pick(&[false, true])).take_while(|&heads| heads).count() as u32
        )
    }
}

#[metamorphic(dmo = "Inc(tosses.0)", rel = "eq(f + 2)")]
fn winnings(tosses: Tosses) -> u32 {
    2 * tosses.0
}
