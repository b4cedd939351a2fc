//! Four true relations, each through every tool. `MR_CASES` gives all of them the number of groups.

use mr_runtime::metamorphic;

#[metamorphic(source(a = 1..100, b = 1..100), dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)")]
fn area(a: f64, b: f64) -> f64 {
    a * b
}

#[metamorphic(domain(a = any(), b = any()), dmo = "Swap(a, b)", rel = "eq(f)")]
fn gcd(mut a: u32, mut b: u32) -> u32 {
    while b > 0 {
        (a, b) = (b, a % b);
    }
    a
}

// The lengths are the means of the peers', so that short inputs win nothing.
#[metamorphic(source(xs = vec(1..100, 32)), dmo = "Reverse(xs)", rel = "eq(f)")]
fn sum(xs: &[f64]) -> f64 {
    xs.iter().sum()
}

#[metamorphic(source(s = text(' '..'\u{300}', 16)), dmo = "Reverse(s)", rel = "eq(f)")]
fn chars(s: &str) -> usize {
    s.chars().count()
}

/// The relations as one writes them for the other tools.
mod relation {
    fn near(got: f64, wanted: f64) -> bool {
        (got - wanted).abs() <= 1e-9 * got.abs().max(wanted.abs())
    }

    pub fn area(a: f64, b: f64) -> bool {
        near(super::area(2.0 * (a + 1.0), b), 2.0 * super::area(a, b) + 2.0 * b)
    }

    pub fn gcd(a: u32, b: u32) -> bool {
        super::gcd(b, a) == super::gcd(a, b)
    }

    pub fn sum(xs: &[f64]) -> bool {
        let mut reversed = xs.to_vec();
        reversed.reverse();
        near(super::sum(&reversed), super::sum(xs))
    }

    pub fn chars(s: &str) -> bool {
        super::chars(&s.chars().rev().collect::<String>()) == super::chars(s)
    }
}

fn groups() -> u32 {
    std::env::var("MR_CASES").map_or(256, |cases| cases.parse().unwrap())
}

fn from_1_to_100(bits: u32) -> f64 {
    1.0 + bits as f64 * (99.0 / u32::MAX as f64)
}

macro_rules! tests {
    ($run:ident: $($name:ident => $check:expr;)*) => {$(
        #[test]
        fn $name() {
            $run($check);
        }
    )*};
}

mod by_hand {
    use super::{from_1_to_100, groups, relation};
    use rand::{Rng, SeedableRng, rngs::SmallRng};

    fn run(holds: fn(&mut SmallRng) -> bool) {
        let mut rng = SmallRng::seed_from_u64(1);
        assert!((0..groups()).all(|_| holds(&mut rng)));
    }

    tests! { run:
        area => |rng| relation::area(from_1_to_100(rng.next_u32()), from_1_to_100(rng.next_u32()));
        gcd => |rng| relation::gcd(rng.next_u32(), rng.next_u32());
        sum => |rng| relation::sum(&Vec::from_iter((0..32).map(|_| from_1_to_100(rng.next_u32()))));
        chars => |rng| relation::chars(&String::from_iter((0..16).filter_map(|_| char::from_u32(32 + rng.next_u32() % 736))));
    }
}

mod with_quickcheck {
    use super::{from_1_to_100, groups, relation};
    use quickcheck::{Gen, QuickCheck, Testable};

    fn run((size, property): (usize, impl Testable)) {
        QuickCheck::new().rng(Gen::new(size)).tests(groups().into()).max_tests(u64::MAX).quickcheck(property);
    }

    tests! { run:
        area => (100, (|a, b| relation::area(from_1_to_100(a), from_1_to_100(b))) as fn(u32, u32) -> bool);
        gcd => (100, relation::gcd as fn(u32, u32) -> bool);
        sum => (64, (|bits| relation::sum(&Vec::from_iter(bits.into_iter().map(from_1_to_100)))) as fn(Vec<u32>) -> bool);
        chars => (33, (|s| relation::chars(&s)) as fn(String) -> bool);
    }
}

mod with_proptest {
    use super::{groups, relation};
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(groups()))]

        #[test]
        fn area(a in 1.0..100.0, b in 1.0..100.0) { prop_assert!(relation::area(a, b)) }

        #[test]
        fn gcd(a: u32, b: u32) { prop_assert!(relation::gcd(a, b)) }

        #[test]
        fn sum(xs in prop::collection::vec(1.0..100.0, 0..64)) { prop_assert!(relation::sum(&xs)) }

        #[test]
        fn chars(s in ".{0,32}") { prop_assert!(relation::chars(&s)) }
    }
}
