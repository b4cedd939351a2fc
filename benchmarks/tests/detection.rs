//! Five planted faults, each hunted by every tool with its default settings. A test that fails has found its fault.

use mr_runtime::metamorphic;

#[metamorphic(source(kg = 0..100), when = "kg <= 20", dmo = "Half(kg)", rel = "eq(f)")]
fn float_edge(kg: f64) -> f64 {
    if kg < 20.0 { 5.0 } else { 9.0 }
}

#[metamorphic(source(minutes = 1..4000), when = "minutes <= 300", dmo = "Dec(minutes)", rel = "eq(f)")]
fn integer_edge(minutes: u32) -> u32 {
    if minutes < 300 { 10 } else { 25 }
}

#[metamorphic(source(a = 1..10_000, b = 1..10_000), dmo = "Double(a, b)", rel = "eq(2*f)")]
fn equal_pair(a: u32, b: u32) -> u32 {
    if a == b { 1 } else { a + b }
}

#[metamorphic(source(x = -100..100), dmo = "Neg(x)", rel = "eq(-f)")]
fn exact_zero(x: f64) -> f64 {
    if x < 0.0 { -1.0 } else { 1.0 }
}

/// Apart from the function, so that its edges are not harvested.
fn in_block(a: f64, b: f64) -> bool {
    (37.7..47.7).contains(&a) && (73.1..83.1).contains(&b)
}

#[metamorphic(source(a = 0..100, b = 0..100), dmo = "Neg(a)", rel = "eq(-f)")]
fn small_block(a: f64, b: f64) -> f64 {
    if in_block(a, b) { 0.0 } else { a * b }
}

/// Each relation as one writes it for the other tools, with the ranges of its two inputs.
macro_rules! for_each_fault {
    ($each:ident) => {
        $each!(float_edge, 0.0..100.0, 0.0..1f64, |kg: f64, _| kg > 20.0
            || super::float_edge(kg / 2.0) == super::float_edge(kg));
        $each!(integer_edge, 1..4000u32, 0..1u32, |minutes: u32, _| minutes > 300
            || super::integer_edge(minutes - 1) == super::integer_edge(minutes));
        $each!(equal_pair, 1..10_000u32, 1..10_000u32, |a: u32, b: u32| super::equal_pair(2 * a, 2 * b)
            == 2 * super::equal_pair(a, b));
        $each!(exact_zero, -100.0..100.0, 0.0..1f64, |x: f64, _| super::exact_zero(-x)
            == -super::exact_zero(x));
        $each!(small_block, 0.0..100.0, 0.0..100.0, |a: f64, b: f64| super::small_block(-a, b)
            == -super::small_block(a, b));
    };
}

mod by_hand {
    use rand::{RngExt, SeedableRng, rngs::SmallRng};

    macro_rules! test {
        ($name:ident, $first:expr, $second:expr, $holds:expr) => {
            #[test]
            fn $name() {
                let seed = std::env::var("MR_SEED").map_or(0, |seed| seed.parse().unwrap());
                let (mut rng, holds) = (SmallRng::seed_from_u64(seed), $holds);
                assert!((0..10_000).all(|_| holds(rng.random_range($first), rng.random_range($second))));
            }
        };
    }
    for_each_fault!(test);
}

/// quickcheck has no ranges, so its `u32`s are brought into them.
mod with_quickcheck {
    use std::ops::Range;

    trait Within: Sized {
        fn within(bits: u32, range: Range<Self>) -> Self;
    }

    impl Within for u32 {
        fn within(bits: u32, range: Range<u32>) -> u32 {
            range.start + bits % (range.end - range.start)
        }
    }

    impl Within for f64 {
        fn within(bits: u32, range: Range<f64>) -> f64 {
            range.start + (range.end - range.start) * f64::from(bits) / 2f64.powi(32)
        }
    }

    macro_rules! test {
        ($name:ident, $first:expr, $second:expr, $holds:expr) => {
            #[test]
            fn $name() {
                fn property(first: u32, second: u32) -> bool {
                    let holds = $holds;
                    holds(Within::within(first, $first), Within::within(second, $second))
                }
                quickcheck::quickcheck(property as fn(u32, u32) -> bool);
            }
        };
    }
    for_each_fault!(test);
}

mod with_proptest {
    use proptest::test_runner::{Config, TestRunner};

    macro_rules! test {
        ($name:ident, $first:expr, $second:expr, $holds:expr) => {
            #[test]
            fn $name() {
                let (mut runner, holds) =
                    (TestRunner::new(Config { failure_persistence: None, ..Config::default() }), $holds);
                runner
                    .run(&($first, $second), |(first, second)| {
                        proptest::prop_assert!(holds(first, second));
                        Ok(())
                    })
                    .unwrap();
            }
        };
    }
    for_each_fault!(test);
}
