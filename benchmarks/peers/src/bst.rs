//! A binary search tree.

use crate::{Entries, bug, merged, rises, without};
use Tree::{Leaf, Node};

#[derive(Clone, Debug, mr_runtime::Draw)]
pub enum Tree {
    Leaf,
    Node(Box<Tree>, i32, bool, Box<Tree>),
}

pub fn node(left: Tree, key: i32, value: bool, right: Tree) -> Tree {
    Node(left.into(), key, value, right.into())
}

fn entries(tree: &Tree) -> Entries {
    let Node(left, key, value, right) = tree else { return Vec::new() };
    [entries(left), vec![(*key, *value)], entries(right)].concat()
}

pub fn is_valid(tree: &Tree) -> bool {
    rises(&entries(tree))
}

pub fn edits_hold(tree: &Tree, key: i32, value: bool) -> bool {
    entries(&insert(tree.clone(), key, value)) == merged(vec![(key, value)], entries(tree))
        && entries(&delete(tree.clone(), key)) == without(entries(tree), key)
}

pub fn union_holds(one: &Tree, other: &Tree) -> bool {
    entries(&union(one.clone(), other.clone())) == merged(entries(one), entries(other))
}

fn insert(tree: Tree, key: i32, value: bool) -> Tree {
    match tree {
        Node(..) if bug("bst insert_1") => node(Leaf, key, value, Leaf),
        Node(left, k, v, right) if key < k => node(insert(*left, key, value), k, v, *right),
        Node(left, k, v, right) if key > k && !bug("bst insert_2") => {
            node(*left, k, v, insert(*right, key, value))
        }
        Node(left, k, v, right) => node(*left, k, if bug("bst insert_3") { v } else { value }, *right),
        Leaf => node(Leaf, key, value, Leaf),
    }
}

fn delete(tree: Tree, key: i32) -> Tree {
    match tree {
        Leaf => Leaf,
        Node(left, k, _, right) if key == k => join(*left, *right),
        Node(left, k, _, right) if bug("bst delete_4") => delete(if key < k { *left } else { *right }, key),
        Node(left, k, v, right) if (key < k) != bug("bst delete_5") => node(delete(*left, key), k, v, *right),
        Node(left, k, v, right) => node(*left, k, v, delete(*right, key)),
    }
}

fn join(left: Tree, right: Tree) -> Tree {
    match (left, right) {
        (Leaf, only) | (only, Leaf) => only,
        (Node(a, k, v, b), Node(c, j, w, d)) => node(*a, k, v, node(join(*b, *c), j, w, *d)),
    }
}

/// The parts of a tree below and above a key.
fn split(tree: Tree, key: i32) -> (Tree, Tree) {
    match tree {
        Leaf => (Leaf, Leaf),
        Node(left, k, _, right) if key == k => (*left, *right),
        Node(left, k, v, right) if key < k => {
            let (below, above) = split(*left, key);
            (below, node(above, k, v, *right))
        }
        Node(left, k, v, right) => {
            let (below, above) = split(*right, key);
            (node(*left, k, v, below), above)
        }
    }
}

fn union(one: Tree, other: Tree) -> Tree {
    let compares_roots = bug("bst union_7") || bug("bst union_8");
    match (one, other) {
        (Leaf, only) | (only, Leaf) => only,
        (Node(a, k, v, b), Node(c, j, w, d)) if bug("bst union_6") || (bug("bst union_7") && k < j) => {
            node(*a, k, v, node(union(*b, *c), j, w, *d))
        }
        (Node(a, k, v, b), Node(c, j, _, d)) if compares_roots && k == j => {
            node(union(*a, *c), k, v, union(*b, *d))
        }
        (one @ Node(_, k, ..), other @ Node(_, j, ..)) if compares_roots && k > j => union(other, one),
        (Node(left, key, value, right), other) => {
            let (below, above) = split(other, key);
            node(union(*left, below), key, value, union(*right, above))
        }
    }
}
