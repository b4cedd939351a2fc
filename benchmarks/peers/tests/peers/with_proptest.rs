//! The run ends only at a failure. Keys and indices come from narrow ranges, or hardly any input would be valid.

use crate::challenge::{self, Expr};
use crate::{judged, seed};
use mr_peers::stlc::{Term, Type};
use mr_peers::{bst, rbt, stlc};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

/// The property gives `None` for an input that is not valid.
fn run<S: Strategy>(inputs: S, property: impl Fn(S::Value) -> Option<bool>) {
    let (most, rng_seed) = (u32::MAX, RngSeed::Fixed(seed()));
    let config = Config {
        cases: most,
        max_global_rejects: most,
        max_shrink_iters: most - 1,
        rng_seed,
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&inputs, |input| match property(input) {
        Some(true) => Ok(()),
        Some(false) => Err(TestCaseError::fail("false")),
        None => Err(TestCaseError::reject("not valid")),
    });
    result.unwrap();
}

fn keys() -> impl Strategy<Value = i32> {
    -10..=10
}

fn bsts() -> impl Strategy<Value = bst::Tree> {
    Just(bst::Tree::Leaf).prop_recursive(5, 16, 2, |tree| {
        (tree.clone(), keys(), any::<bool>(), tree)
            .prop_map(|(left, key, value, right)| bst::node(left, key, value, right))
    })
}

fn rbts() -> impl Strategy<Value = rbt::Tree> {
    Just(rbt::Tree::Leaf).prop_recursive(5, 16, 2, |tree| {
        let colours = prop_oneof![Just(rbt::Colour::Red), Just(rbt::Colour::Black)];
        (colours, tree.clone(), (keys(), any::<bool>()), tree)
            .prop_map(|(colour, left, entry, right)| rbt::node(colour, left, entry, right))
    })
}

fn terms() -> impl Strategy<Value = Term> {
    let types = Just(Type::Bool)
        .prop_recursive(2, 4, 2, |it| (it.clone(), it).prop_map(|(a, b)| Type::Arrow(a.into(), b.into())));
    let types = types.boxed();
    prop_oneof![(0..3).prop_map(Term::Var), any::<bool>().prop_map(Term::Bool)].prop_recursive(
        5,
        16,
        2,
        move |term| {
            prop_oneof![
                (types.clone(), term.clone()).prop_map(|(of_type, body)| Term::Abs(of_type, body.into())),
                (term.clone(), term)
                    .prop_map(|(function, argument)| Term::App(function.into(), argument.into())),
            ]
        },
    )
}

#[test]
fn bst_edits() {
    run((bsts(), keys(), any::<bool>()), |(tree, key, value)| {
        bst::is_valid(&tree).then(|| judged((), bst::edits_hold(&tree, key, value)))
    });
}

#[test]
fn bst_union() {
    run((bsts(), bsts()), |(one, other)| {
        (bst::is_valid(&one) && bst::is_valid(&other)).then(|| judged((), bst::union_holds(&one, &other)))
    });
}

#[test]
fn rbt_edits() {
    run((rbts(), keys(), any::<bool>()), |(tree, key, value)| {
        rbt::is_valid(&tree).then(|| judged((), rbt::edits_hold(&tree, key, value)))
    });
}

#[test]
fn stlc_step() {
    run(terms(), |term| stlc::is_valid(&term).then(|| judged((), stlc::keeps_its_type(&term))));
}

#[test]
fn calculator() {
    let exprs = (-1000..=1000).prop_map(Expr::Int).prop_recursive(5, 16, 2, |expr| {
        prop_oneof![
            (expr.clone(), expr.clone()).prop_map(|(a, b)| Expr::Add(a.into(), b.into())),
            (expr.clone(), expr).prop_map(|(a, b)| Expr::Div(a.into(), b.into())),
        ]
    });
    run(exprs, |expr| (!expr.divides_by_a_literal_zero()).then(|| challenge::calculator(&expr)));
}

#[test]
fn reverse() {
    run(any::<Vec<i32>>(), |xs| Some(challenge::reverse(&xs)));
}

#[test]
fn bound5() {
    run(vec(vec(any::<i16>(), 0..=10), 5), |lists| {
        challenge::are_bounded(&lists).then(|| challenge::bound5(&lists))
    });
}

#[test]
fn length_list() {
    run((1..=100usize).prop_flat_map(|length| vec(0..=1000u32, length)), |xs| {
        Some(challenge::length_list(&xs))
    });
}

#[test]
fn difference_zero() {
    run((1..=i32::MAX, 1..=i32::MAX), |(a, b)| Some(challenge::difference(a, b, 0)));
}

#[test]
fn difference_one() {
    run((1..=i32::MAX, 1..=i32::MAX), |(a, b)| Some(challenge::difference(a, b, 1)));
}

#[test]
fn deletion() {
    run((vec(-1000..=1000, 0..100), 0..=10usize), |(xs, at)| {
        (at < xs.len()).then(|| challenge::deletion(&xs, at))
    });
}

#[test]
fn distinct() {
    run(any::<Vec<i32>>(), |xs| Some(challenge::distinct(&xs)));
}

#[test]
fn coupling() {
    run(vec(0..=10usize, 0..=16), |xs| challenge::are_indices(&xs).then(|| challenge::coupling(&xs)));
}

#[test]
fn nested_lists() {
    run(vec(vec(any::<i32>(), 0..=16), 0..=16), |lists| Some(challenge::nested_lists(&lists)));
}
