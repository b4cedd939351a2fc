//! Kahrs's deletion from a red-black tree, with the fault that the Etna benchmark calls `miscolor_balLeft`.

use std::cmp::Ordering;

use Colour::{Black, Red};
use Tree::{Leaf, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "mr-runtime", derive(mr_runtime::Draw))]
#[cfg_attr(feature = "bolero", derive(bolero::TypeGenerator))]
pub enum Colour {
    Red,
    Black,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "mr-runtime", derive(mr_runtime::Draw))]
#[cfg_attr(feature = "bolero", derive(bolero::TypeGenerator))]
pub enum Tree {
    Leaf,
    Node(Colour, Box<Tree>, i32, Box<Tree>),
}

type Parts = (Tree, i32, Tree);

fn node(colour: Colour, left: Tree, key: i32, right: Tree) -> Tree {
    Node(colour, Box::new(left), key, Box::new(right))
}

impl Tree {
    pub fn is_valid(&self) -> bool {
        !self.is(Red) && self.black_height().is_some() && self.keys().is_sorted_by(|a, b| a < b)
    }

    pub fn without(&self, key: i32) -> Tree {
        delete(self.clone(), key).painted(Black)
    }

    fn keys(&self) -> Vec<i32> {
        let Node(_, left, key, right) = self else { return Vec::new() };
        [left.keys(), vec![*key], right.keys()].concat()
    }

    /// `None` if two paths differ in it, or a red node has a red child.
    fn black_height(&self) -> Option<u32> {
        let Node(colour, left, _, right) = self else { return Some(0) };
        let (height, has_red_child) = (left.black_height()?, left.is(Red) || right.is(Red));
        let is_sound = right.black_height()? == height && !(*colour == Red && has_red_child);
        is_sound.then_some(height + u32::from(*colour == Black))
    }

    fn is(&self, wanted: Colour) -> bool {
        matches!(self, Node(colour, ..) if *colour == wanted)
    }

    fn painted(self, colour: Colour) -> Tree {
        let Node(_, left, key, right) = self else { return Leaf };
        Node(colour, left, key, right)
    }

    fn parts_if(&self, wanted: Colour) -> Option<Parts> {
        let Node(_, left, key, right) = self else { return None };
        self.is(wanted).then(|| (*left.clone(), *key, *right.clone()))
    }

    fn parts(self) -> Parts {
        let Node(_, left, key, right) = self else { panic!("an invariant is violated") };
        (*left, key, *right)
    }
}

/// A black node, rotated if a red child has a red child.
fn balanced(left: Tree, key: i32, right: Tree) -> Tree {
    let rotated = |[a, b, c, d]: [Tree; 4], [x, y, z]: [i32; 3]| {
        node(Red, node(Black, a, x, b), y, node(Black, c, z, d))
    };
    if let Some((outer, middle, inner)) = left.parts_if(Red) {
        if let Some((a, low, b)) = outer.parts_if(Red) {
            return rotated([a, b, inner, right], [low, middle, key]);
        }
        if let Some((b, high, c)) = inner.parts_if(Red) {
            return rotated([outer, b, c, right], [middle, high, key]);
        }
    }
    if let Some((inner, middle, outer)) = right.parts_if(Red) {
        if let Some((b, low, c)) = inner.parts_if(Red) {
            return rotated([left, b, c, outer], [key, low, middle]);
        }
        if let Some((c, high, d)) = outer.parts_if(Red) {
            return rotated([left, inner, c, d], [key, middle, high]);
        }
    }
    node(Black, left, key, right)
}

/// Joins two trees of which the left has one black node less on each path.
fn with_short_left(left: Tree, key: i32, right: Tree) -> Tree {
    if left.is(Red) {
        return node(Red, left.painted(Black), key, right);
    }
    if right.is(Black) {
        return balanced(left, key, right.painted(Red));
    }
    let (inner, high, outer) = right.parts();
    let (a, middle, b) = inner.parts();
    // The fault: `outer` should be painted red.
    node(Red, node(Black, left, key, a), middle, balanced(b, high, outer))
}

fn with_short_right(left: Tree, key: i32, right: Tree) -> Tree {
    if right.is(Red) {
        return node(Red, left, key, right.painted(Black));
    }
    if left.is(Black) {
        return balanced(left.painted(Red), key, right);
    }
    let (outer, low, inner) = left.parts();
    let (a, middle, b) = inner.parts();
    node(Red, balanced(outer.painted(Red), low, a), middle, node(Black, b, key, right))
}

/// Joins the children of a deleted node.
fn merged(left: Tree, right: Tree) -> Tree {
    match (left, right) {
        (Leaf, tree) | (tree, Leaf) => tree,
        (Node(colour, a, low, b), Node(other, c, high, d)) if colour == other => {
            let middle = merged(*b, *c);
            match middle.parts_if(Red) {
                Some((b, key, c)) => node(Red, node(colour, *a, low, b), key, node(colour, c, high, *d)),
                None if colour == Red => node(Red, *a, low, node(Red, middle, high, *d)),
                None => with_short_left(*a, low, node(Black, middle, high, *d)),
            }
        }
        (left, Node(Red, a, key, b)) => node(Red, merged(left, *a), key, *b),
        (Node(_, a, key, b), right) => node(Red, *a, key, merged(*b, right)),
    }
}

fn delete(tree: Tree, wanted: i32) -> Tree {
    let Node(_, left, key, right) = tree else { return Leaf };
    match wanted.cmp(&key) {
        Ordering::Equal => merged(*left, *right),
        Ordering::Less if left.is(Black) => with_short_left(delete(*left, wanted), key, *right),
        Ordering::Less => node(Red, delete(*left, wanted), key, *right),
        Ordering::Greater if right.is(Black) => with_short_right(*left, key, delete(*right, wanted)),
        Ordering::Greater => node(Red, *left, key, delete(*right, wanted)),
    }
}
