//! Default settings, and inputs that are derived from their types.

use crate::challenge::{self, Expr};
use crate::judged;
use mr_peers::{bst, rbt, stlc};
use mr_runtime::metamorphic;

#[metamorphic(name = run, when = "bst::is_valid(tree)", rel = "f == true")]
fn bst_edits(tree: &bst::Tree, key: i32, value: bool) -> bool {
    judged((), bst::edits_hold(tree, key, value))
}

#[metamorphic(name = run, when = "bst::is_valid(one) && bst::is_valid(other)", rel = "f == true")]
fn bst_union(one: &bst::Tree, other: &bst::Tree) -> bool {
    judged((), bst::union_holds(one, other))
}

#[metamorphic(name = run, when = "rbt::is_valid(tree)", rel = "f == true")]
fn rbt_edits(tree: &rbt::Tree, key: i32, value: bool) -> bool {
    judged((), rbt::edits_hold(tree, key, value))
}

#[metamorphic(name = run, when = "stlc::is_valid(term)", rel = "f == true")]
fn stlc_step(term: &stlc::Term) -> bool {
    judged((), stlc::keeps_its_type(term))
}

#[metamorphic(name = run, when = "!expr.divides_by_a_literal_zero()", rel = "f == true")]
fn calculator(expr: &Expr) -> bool {
    challenge::calculator(expr)
}

#[metamorphic(name = run, rel = "f == true")]
fn reverse(xs: &[i32]) -> bool {
    challenge::reverse(xs)
}

#[metamorphic(source(lists = each(vec(any(), 0..=10))), when = "challenge::are_bounded(&lists[..])")]
#[metamorphic(name = run, rel = "f == true")]
fn bound5(lists: &[Vec<i16>; 5]) -> bool {
    challenge::bound5(lists)
}

#[metamorphic(name = run, vars(n: usize = 1..=100), source(xs = vec(0..=1000, n)), rel = "f == true")]
fn length_list(xs: &[u32]) -> bool {
    challenge::length_list(xs)
}

#[metamorphic(name = run, source(a = 1..=i32::MAX, b = 1..=i32::MAX), rel = "f == true")]
fn difference_zero(a: i32, b: i32) -> bool {
    challenge::difference(a, b, 0)
}

#[metamorphic(name = run, source(a = 1..=i32::MAX, b = 1..=i32::MAX), rel = "f == true")]
fn difference_one(a: i32, b: i32) -> bool {
    challenge::difference(a, b, 1)
}

#[metamorphic(name = run, source(at = 0..=10), when = "at < xs.len()", rel = "f == true")]
fn deletion(xs: &[i32], at: usize) -> bool {
    challenge::deletion(xs, at)
}

#[metamorphic(name = run, rel = "f == true")]
fn distinct(xs: &[i32]) -> bool {
    challenge::distinct(xs)
}

#[metamorphic(name = run, source(xs = vec(0..=10, 0..=16)), when = "challenge::are_indices(xs)", rel = "f == true")]
fn coupling(xs: &[usize]) -> bool {
    challenge::coupling(xs)
}

#[metamorphic(name = run, rel = "f == true")]
fn nested_lists(lists: &[Vec<i32>]) -> bool {
    challenge::nested_lists(lists)
}
