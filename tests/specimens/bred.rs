//! Faults in inputs that pass a strict precondition, and are larger than chance makes those.

use mr_runtime::{Draw, metamorphic};

#[derive(Clone, Debug, Draw)]
enum Tree {
    Empty,
    Node(Box<Tree>, i32, Box<Tree>),
}

impl Tree {
    fn keys(&self) -> Vec<i32> {
        let Tree::Node(left, key, right) = self else { return Vec::new() };
        [left.keys(), vec![*key], right.keys()].concat()
    }

    /// `None` unless the two sides of every node are about as high.
    fn height(&self) -> Option<u32> {
        let Tree::Node(left, _, right) = self else { return Some(0) };
        let (left, right) = (left.height()?, right.height()?);
        (left.abs_diff(right) <= 1).then_some(left.max(right) + 1)
    }
}

#[metamorphic(when = "tree.height().is_some() && tree.keys().is_sorted_by(|a, b| a < b)")]
#[metamorphic(rel = "f == tree.keys().contains(&key)")]
fn holds_key(tree: &Tree, key: i32) -> bool {
    tree.keys().iter().take(11).any(|&own| own == key)
}

#[derive(Clone, Debug, Draw)]
enum Term {
    Variable(usize),
    Bind(Box<Term>),
    Pair(Box<Term>, Box<Term>),
}

impl Term {
    fn is_closed(&self, bound: usize) -> bool {
        match self {
            Term::Variable(index) => *index < bound,
            Term::Bind(body) => body.is_closed(bound + 1),
            Term::Pair(first, second) => first.is_closed(bound) && second.is_closed(bound),
        }
    }
}

#[metamorphic(valid = "term.is_closed(0)", rel = "f < 12")]
fn outer_uses(term: &Term) -> usize {
    fn count(term: &Term) -> usize {
        match term {
            Term::Variable(index) => usize::from(*index > 0),
            Term::Bind(body) => count(body),
            Term::Pair(first, second) => count(first) + count(second),
        }
    }
    count(term)
}

#[metamorphic(source(ids = vec(any(), 0..40)), when = "ids.is_sorted_by(|a, b| a < b)", rel = "f == ids.len()")]
fn indexed(ids: &[u8]) -> usize {
    ids.iter().take(38).count()
}
