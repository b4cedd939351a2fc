//! The shrinker on generators alone, with a plain function in the place of a test.

use super::*;
use crate::base::dispatch::Type;
use crate::generate::sequence::{Lengths, each, sequence_of};
use crate::generate::{AnyGenerator, BoxedGenerator, Draw, Source};
use crate::tape::constants::{Constants, Hints};
use std::collections::{BTreeMap, BTreeSet};

const SEEDS: u64 = 20;

/// Draws until `fails`, and shrinks. `None` from `fails` skips the value. Gives the result, and whether shrinking
/// finished, after checking what holds of every run: the result fails, and its tape is no more complex than the first.
fn shrink_from<T: 'static>(
    seed: u64,
    mut domain: BoxedGenerator<T>,
    fails: impl Fn(&T) -> Option<bool>,
) -> (T, bool) {
    let mut source = Source::new(seed, Constants::default());
    domain.prepare(Hints::for_any_parameter(&Constants::default()));
    let answer = |source: &mut Source| {
        // A misplaced length can leave a value undrawable, which unwinds.
        let value = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| domain.draw(source)));
        let answer = value.ok().and_then(|value| fails(&value));
        let answer =
            answer.map_or(Answer::Unknown, |fails| if fails { Answer::Fails } else { Answer::Holds });
        (answer, source.finish().tape)
    };
    let drawn = (0..1_000_000).map(|draw| {
        source.start_recorded(draw, false);
        answer(&mut source)
    });
    let (_, found) = { drawn }.find(|(answer, _)| *answer == Answer::Fails).expect("some draw fails");
    let oracle = &mut |choices: Vec<Choice>| {
        source.start_replay(&choices);
        answer(&mut source)
    };
    let Shrunk { choices, finished } = simplest(oracle, found.choices.clone(), Budget::COUNTED);
    let (answer, tape) = oracle(choices.clone());
    assert!(
        answer == Answer::Fails && tape.choices == choices && order(&tape, &found).is_le(),
        "seed {seed}"
    );
    source.start_replay(&choices);
    (domain.draw(&mut source), finished)
}

fn shrunk_in<T: 'static>(seed: u64, domain: BoxedGenerator<T>, fails: impl Fn(&T) -> Option<bool>) -> T {
    let (value, finished) = shrink_from(seed, domain, fails);
    assert!(finished, "seed {seed}");
    value
}

fn shrunk<T: Draw>(seed: u64, fails: impl Fn(&T) -> Option<bool>) -> T {
    shrunk_in(seed, T::__domain(), fails)
}

fn lists<T: Clone + 'static>(items: BoxedGenerator<T>, least: i128, most: i128) -> BoxedGenerator<Vec<T>> {
    sequence_of(Type::IT, items, Lengths::between(Some(least), Some(most)))
}

/// Gives a type a `Draw` that tells the tape nothing of its lists.
macro_rules! by_hand {
    ($name:ident($inner:ty), |$source:ident| $draw:expr) => {
        #[derive(Clone, Debug, PartialEq)]
        struct $name($inner);

        impl Draw for $name {
            fn draw($source: &mut Source) -> Self {
                $name($draw)
            }
        }
    };
}

by_hand!(Large(i64), |source| source.range(1..=i64::from(i32::MAX)));
by_hand!(Counted(Vec<(u16, String)>), |source| (0..source.range(1..=40)).map(|_| source.draw()).collect());
by_hand!(Flagged(Vec<u8>), |source| {
    (0..30).map_while(|_| source.pick(&[false, true, true]).then(|| source.draw())).collect()
});
by_hand!(Table(Vec<Vec<u8>>), |source| {
    let (rows, columns) = (source.range(1..=6), source.range(1..=6));
    (0..rows).map(|_| (0..columns).map(|_| source.draw()).collect()).collect()
});

// The path to each node of a binary tree, from a recursion that the tape cannot see.
by_hand!(Branches(Vec<String>), |source| {
    fn grow(source: &mut Source, path: String) -> Vec<String> {
        let mut paths = vec![path.clone()];
        for side in ['l', 'r'] {
            if path.len() < 4 && source.draw() {
                paths.extend(grow(source, format!("{path}{side}")));
            }
        }
        paths
    }
    grow(source, String::new())
});

#[derive(Clone, Debug, PartialEq)]
enum Term {
    Number(i32),
    Sum(Box<Term>, Box<Term>),
    Quotient(Box<Term>, Box<Term>),
}

impl Draw for Term {
    fn draw(source: &mut Source) -> Self {
        match source.pick(&[0, 1, 2]) {
            0 => Term::Number(source.draw()),
            1 => Term::Sum(source.draw(), source.draw()),
            _ => Term::Quotient(source.draw(), source.draw()),
        }
    }
}

impl Term {
    /// `None` if it divides by a written zero, and `Some(None)` if by one that is computed.
    fn value(&self) -> Option<Option<i128>> {
        Some(match self {
            Term::Number(number) => Some(i128::from(*number)),
            Term::Quotient(_, divisor) if **divisor == Term::Number(0) => return None,
            Term::Sum(a, b) => a.value()?.zip(b.value()?).map(|(a, b)| a + b),
            Term::Quotient(a, b) => a.value()?.zip(b.value()?).and_then(|(a, b)| a.checked_div(b)),
        })
    }
}

#[test]
fn a_threshold_is_found_exactly_from_any_start() {
    for seed in 0..60 {
        let edge = 3 + 14 * seed as i32;
        assert_eq!(shrunk(seed, |n: &i32| Some(n.abs() >= edge)), edge);
        assert_eq!(shrunk(seed, |x: &f64| Some(*x < -f64::from(edge) - 0.25)), -f64::from(edge + 1));
        assert_eq!(shrunk(seed, |n: &i32| (n % 7 == 3).then_some(*n >= edge)), edge);
    }
}

#[test]
fn a_fraction_keeps_only_the_places_that_it_needs() {
    for seed in 0..20 {
        assert_eq!(shrunk(seed, |x: &f64| Some(*x > 2.12 && *x < 2.9)), 2.2);
        assert_eq!(shrunk(seed, |x: &f32| Some(*x > 2.12 && *x < 2.9)), 2.2);
    }
}

#[test]
fn linked_numbers_shrink_together() {
    for seed in 0..30 {
        assert_eq!(shrunk(seed, |&(a, b): &(u32, u32)| Some(a == b + 1 && a >= 10)), (10, 9));
        assert_eq!(shrunk(seed, |&(a, b): &(i64, i64)| Some(a == b && a > 40)), (41, 41));
        assert_eq!(shrunk(seed, |&(a, b): &(u32, u32)| Some(a + b > 300)), (0, 301));
    }
}

#[test]
fn collections_lose_all_that_does_not_matter() {
    for seed in 0..30 {
        assert_eq!(shrunk(seed, |xs: &Vec<i32>| Some(!xs.is_sorted())), [0, -1]);
        assert_eq!(shrunk(seed, |rows: &Vec<Vec<u8>>| Some(rows.concat().contains(&7))), [[7]]);
        assert_eq!(shrunk(seed, |text: &String| Some(text.contains(' ') && text.len() > 1)), "a ");
        assert_eq!(
            shrunk(seed, |(xs, at): &(Vec<u8>, u8)| xs.get(usize::from(*at)).map(|&x| x > 9)),
            (vec![10], 0)
        );
        let paired = |(xs, ys): &(Vec<u8>, Vec<u8>)| {
            (xs.len() == ys.len()).then(|| xs.iter().zip(ys).any(|(x, y)| x < y))
        };
        assert_eq!(shrunk(seed, paired), (vec![0], vec![1]));
    }
}

#[test]
fn large_numbers_keep_their_distances_and_ratios() {
    for seed in 0..SEEDS {
        let near = |gaps: std::ops::RangeInclusive<u64>, least| {
            let (Large(a), Large(b)) =
                shrunk(seed, |(Large(a), Large(b))| Some(*a >= least && gaps.contains(&a.abs_diff(*b))));
            (a, b)
        };
        assert_eq!((near(0..=0, 10), near(1..=1, 10), near(1..=4, 10)), ((10, 10), (10, 9), (10, 6)));
        assert_eq!(near(1..=4, 5000), (5000, 4996));
        let run = |&(a, b, c): &(u32, u32, u32)| Some(a > 20 && a < b && b < c && c - a < 40);
        assert_eq!(shrunk(seed, run), (21, 22, 23));
        assert_eq!(shrunk(seed, |&(a, b): &(u32, u32)| Some(a == 2 * b && b > 6)), (14, 7));
        assert_eq!(shrunk(seed, |n: &u32| Some(*n > 100 && n % 10 == 7)), 107);
    }
}

#[test]
fn items_go_with_the_count_that_was_drawn_before_them() {
    for seed in 0..SEEDS {
        let large =
            |Counted(items): &Counted| Some(items.iter().any(|(n, text)| *n >= 900 && !text.is_empty()));
        assert_eq!(shrunk(seed, large).0, [(900, "a".into())]);
        assert_eq!(shrunk(seed, |Flagged(xs)| Some(xs.iter().any(|&x| x > 200))).0, [201]);
        let rising = |Table(rows): &Table| {
            Some(rows.windows(2).any(|pair| pair[0].iter().zip(&pair[1]).any(|(a, b)| *a > 100 && b > a)))
        };
        assert_eq!(shrunk(seed, rising).0, [[101], [102]]);
    }
}

#[test]
fn items_go_with_the_indices_that_point_past_them() {
    for seed in 0..SEEDS {
        let has_cycle = |xs: &Vec<u8>| {
            let next = |at: usize| usize::from(xs[at]);
            (0..xs.len())
                .all(|at| next(at) < xs.len())
                .then(|| (0..xs.len()).any(|at| next(at) != at && next(next(at)) == at))
        };
        assert_eq!(shrunk(seed, has_cycle), [1, 0]);
    }
}

#[test]
fn inner_lists_are_merged() {
    for seed in 0..SEEDS {
        assert_eq!(shrunk(seed, |rows: &Vec<Vec<i32>>| Some(rows.concat().len() > 10)), [[0; 11]]);
        let distinct = |rows: &Vec<Vec<i32>>| Some(BTreeSet::from_iter(rows.concat()).len() >= 5);
        assert_eq!(shrunk(seed, distinct), [[0, 1, -1, 2, -2]]);
        let letters = |named: &Vec<(u8, String)>| {
            Some(named.iter().map(|(_, name)| name.chars().count()).sum::<usize>() > 3)
        };
        assert_eq!(shrunk(seed, letters), [(0, "aaaa".into())]);
    }
}

#[test]
fn an_amount_moves_to_where_it_needs_the_fewest_items() {
    let sum = |xs: &[i16]| xs.iter().fold(0i16, |sum, x| sum.wrapping_add(*x));
    for seed in 0..SEEDS {
        assert_eq!(
            shrunk(seed, |xs: &Vec<u8>| Some(xs.iter().map(|&x| u32::from(x)).sum::<u32>() > 600)),
            [91, 255, 255]
        );
        let overflows =
            |all: &[Vec<i16>; 5]| all.iter().all(|xs| sum(xs) < 256).then(|| sum(&all.concat()) >= 1280);
        let all = shrunk_in(seed, each(lists(i16::__any(), 0, 10)), overflows);
        assert_eq!(all, [vec![], vec![], vec![], vec![-1], vec![i16::MIN]], "seed {seed}");
    }
}

#[test]
fn a_tree_loses_every_branch_that_it_can() {
    for seed in 0..SEEDS {
        let term = shrunk(seed, |term: &Term| term.value().map(|value| value.is_none()));
        let wanted = ["Sum(Number(0), Number(0))", "Quotient(Number(0), Number(1))"];
        assert!(
            wanted.map(|divisor| format!("Quotient(Number(0), {divisor})")).contains(&format!("{term:?}")),
            "{term:?}"
        );
        assert_eq!(shrunk(seed, |Branches(paths)| Some(paths.len() > 2)).0, ["", "r", "rr"]);
        assert_eq!(shrunk(seed, |(_, n): &(Option<Vec<u8>>, u8)| Some(*n > 70)), (None, 71));
    }
}

#[test]
fn twenty_thousand_items_shrink_within_the_budget() {
    let count = |xs: &[u16]| xs.iter().filter(|&&x| x >= 900).count();
    let fixed = shrunk_in(1, lists(u16::__domain(), 20_000, 20_000), |xs| Some(count(xs) >= 2));
    assert_eq!(fixed.iter().filter(|&&x| x > 0).collect::<Vec<_>>(), [&900, &900]);
    let long =
        shrunk_in(1, lists(u16::__domain(), 0, 20_000), |xs| Some(xs.len() > 19_000 && count(xs) >= 1));
    assert_eq!((long.len(), long.iter().map(|&x| u32::from(x)).sum()), (19_001, 900));
    let words = shrunk_in(1, lists(String::__domain(), 2000, 2000), |words| {
        Some(words.iter().any(|it| it.len() > 4))
    });
    assert_eq!(words.iter().filter(|word| !word.is_empty()).count(), 1);
    let flags = shrunk_in(1, lists(bool::__domain(), 20_000, 20_000), |flags| Some(flags.contains(&true)));
    assert_eq!(flags.iter().filter(|&&flag| flag).count(), 1);
}

/// Answers that follow no rule lead the passes to tapes of every form. `shrink_from` checks what must hold of each.
#[test]
fn any_test_is_shrunk_to_an_input_that_fails_and_is_no_worse() {
    fn try_type<T: Draw + std::fmt::Debug>() {
        for seed in 0..SEEDS {
            shrink_from(seed, T::__any(), |value: &T| {
                let text = format!("{value:?}");
                let lot =
                    crate::base::random::scrambled(crate::base::hash::stable_hash(text.as_bytes()) ^ seed)
                        % 8;
                (lot > 0).then_some(lot < 3 && text.len() as u64 > seed % 16)
            });
        }
    }
    try_type::<(i128, u128, f64, char, i64)>();
    try_type::<(Vec<Option<(String, f32)>>, u8)>();
    try_type::<(BTreeMap<u8, Vec<i8>>, Flagged, Vec<Vec<bool>>)>();
    try_type::<(Table, Vec<Term>, Result<Counted, i8>)>();
}
