//! The run ends only at a failure. Keys and indices come from narrow ranges, as proptest's do.

use crate::challenge::{self, Expr};
use crate::{judged, seed};
use hegel::generators::{booleans, integers, vecs};
use hegel::{Generator, HealthCheck, Hegel, Settings, TestCase};
use mr_peers::stlc::{Term, Type};
use mr_peers::{bst, rbt, stlc};

/// The property gives `None` for an input that is not valid.
fn run(property: impl Fn(&TestCase) -> Option<bool>) {
    let settings = Settings::new().test_cases(1_000_000_000).seed(Some(seed())).database(None);
    let settings = settings.suppress_health_check(HealthCheck::all()).report_multiple_failures(false);
    Hegel::new(|case: TestCase| assert!(property(&case).unwrap_or_else(|| case.reject())))
        .settings(settings)
        .run();
}

fn between(least: i32, most: i32) -> impl Generator<i32> + Send + Sync {
    integers::<i32>().min_value(least).max_value(most)
}

/// Which of a recursive type's variants to draw. At the greatest depth it is one of the first `leaves`.
fn variant(case: &TestCase, leaves: i32, all: i32, depth: u32) -> i32 {
    case.draw_silent(between(0, if depth == 0 { leaves } else { all } - 1))
}

/// Tells the engine which choices make up one value, so that it can copy and delete them together.
fn value<T>(case: &TestCase, label: u64, draw: impl FnOnce() -> T) -> T {
    case.start_span(label);
    let value = draw();
    case.stop_span(false);
    value
}

fn entry(case: &TestCase) -> (i32, bool) {
    (case.draw_silent(between(-10, 10)), case.draw_silent(booleans()))
}

fn draw_bst(case: &TestCase, depth: u32) -> bst::Tree {
    value(case, 1001, || match variant(case, 1, 2, depth) {
        0 => bst::Tree::Leaf,
        _ => {
            let (left, (key, value)) = (draw_bst(case, depth - 1), entry(case));
            bst::node(left, key, value, draw_bst(case, depth - 1))
        }
    })
}

fn draw_rbt(case: &TestCase, depth: u32) -> rbt::Tree {
    value(case, 1002, || match variant(case, 1, 2, depth) {
        0 => rbt::Tree::Leaf,
        _ => {
            let colour = if case.draw_silent(booleans()) { rbt::Colour::Black } else { rbt::Colour::Red };
            rbt::node(colour, draw_rbt(case, depth - 1), entry(case), draw_rbt(case, depth - 1))
        }
    })
}

fn draw_type(case: &TestCase, depth: u32) -> Type {
    value(case, 1003, || match variant(case, 1, 2, depth) {
        0 => Type::Bool,
        _ => Type::Arrow(draw_type(case, depth - 1).into(), draw_type(case, depth - 1).into()),
    })
}

fn draw_term(case: &TestCase, depth: u32) -> Term {
    value(case, 1004, || match variant(case, 2, 4, depth) {
        0 => Term::Var(case.draw_silent(between(0, 2))),
        1 => Term::Bool(case.draw_silent(booleans())),
        2 => Term::Abs(draw_type(case, 2), draw_term(case, depth - 1).into()),
        _ => Term::App(draw_term(case, depth - 1).into(), draw_term(case, depth - 1).into()),
    })
}

fn draw_expr(case: &TestCase, depth: u32) -> Expr {
    value(case, 1005, || match variant(case, 1, 3, depth) {
        0 => Expr::Int(case.draw_silent(between(-1000, 1000))),
        1 => Expr::Add(draw_expr(case, depth - 1).into(), draw_expr(case, depth - 1).into()),
        _ => Expr::Div(draw_expr(case, depth - 1).into(), draw_expr(case, depth - 1).into()),
    })
}

#[test]
fn bst_edits() {
    run(|case| {
        let (tree, (key, value)) = (draw_bst(case, 5), entry(case));
        bst::is_valid(&tree).then(|| judged((), bst::edits_hold(&tree, key, value)))
    });
}

#[test]
fn bst_union() {
    run(|case| {
        let (one, other) = (draw_bst(case, 5), draw_bst(case, 5));
        (bst::is_valid(&one) && bst::is_valid(&other)).then(|| judged((), bst::union_holds(&one, &other)))
    });
}

#[test]
fn rbt_edits() {
    run(|case| {
        let (tree, (key, value)) = (draw_rbt(case, 5), entry(case));
        rbt::is_valid(&tree).then(|| judged((), rbt::edits_hold(&tree, key, value)))
    });
}

#[test]
fn stlc_step() {
    run(|case| {
        Some(draw_term(case, 5)).filter(stlc::is_valid).map(|term| judged((), stlc::keeps_its_type(&term)))
    });
}

#[test]
fn calculator() {
    run(|case| {
        Some(draw_expr(case, 5))
            .filter(|it| !it.divides_by_a_literal_zero())
            .map(|it| challenge::calculator(&it))
    });
}

#[test]
fn reverse() {
    run(|case| Some(challenge::reverse(&case.draw_silent(vecs(integers::<i32>())))));
}

#[test]
fn bound5() {
    run(|case| {
        let lists = [(); 5].map(|()| case.draw_silent(vecs(integers::<i16>()).max_size(10)));
        challenge::are_bounded(&lists).then(|| challenge::bound5(&lists))
    });
}

#[test]
fn length_list() {
    run(|case| {
        let length = case.draw_silent(between(1, 100)) as usize;
        let items = integers::<u32>().max_value(1000);
        Some(challenge::length_list(&case.draw_silent(vecs(items).min_size(length).max_size(length))))
    });
}

fn difference(gap: u32) {
    run(|case| {
        let [a, b] = [(); 2].map(|()| case.draw_silent(between(1, i32::MAX)));
        Some(challenge::difference(a, b, gap))
    });
}

#[test]
fn difference_zero() {
    difference(0);
}

#[test]
fn difference_one() {
    difference(1);
}

#[test]
fn deletion() {
    run(|case| {
        let (xs, at) = (case.draw_silent(vecs(integers::<i32>())), case.draw_silent(between(0, 10)) as usize);
        (at < xs.len()).then(|| challenge::deletion(&xs, at))
    });
}

#[test]
fn distinct() {
    run(|case| Some(challenge::distinct(&case.draw_silent(vecs(integers::<i32>())))));
}

#[test]
fn coupling() {
    run(|case| {
        let xs = case.draw_silent(vecs(integers::<usize>().max_value(10)).max_size(16));
        challenge::are_indices(&xs).then(|| challenge::coupling(&xs))
    });
}

#[test]
fn nested_lists() {
    run(|case| Some(challenge::nested_lists(&case.draw_silent(vecs(vecs(integers::<i32>()))))));
}
