//! A red-black tree, with Okasaki's insertion and Kahrs's deletion.

use crate::{Entries, bug, merged, rises, without};
use Colour::{Black, Red};
use Tree::{Leaf, Node};

#[derive(Clone, Copy, Debug, PartialEq, mr_runtime::Draw)]
pub enum Colour {
    Red,
    Black,
}

#[derive(Clone, Debug, mr_runtime::Draw)]
pub enum Tree {
    Leaf,
    Node(Colour, Box<Tree>, i32, bool, Box<Tree>),
}

type Entry = (i32, bool);

pub fn node(colour: Colour, left: Tree, (key, value): Entry, right: Tree) -> Tree {
    Node(colour, left.into(), key, value, right.into())
}

impl Tree {
    fn is(&self, wanted: Colour) -> bool {
        matches!(self, Node(colour, ..) if *colour == wanted)
    }

    fn parts(&self, colour: Colour) -> Option<(Tree, Entry, Tree)> {
        let Node(_, left, key, value, right) = self else { return None };
        self.is(colour).then(|| (Tree::clone(left), (*key, *value), Tree::clone(right)))
    }

    fn painted(mut self, new: Colour) -> Tree {
        if let Node(colour, ..) = &mut self {
            *colour = new;
        }
        self
    }

    fn entries(&self) -> Entries {
        let Node(_, left, key, value, right) = self else { return Vec::new() };
        [left.entries(), vec![(*key, *value)], right.entries()].concat()
    }

    fn black_height(&self) -> Option<u32> {
        let Node(colour, left, _, _, right) = self else { return Some(0) };
        let (height, has_two_reds) =
            (left.black_height()?, *colour == Red && (left.is(Red) || right.is(Red)));
        (height == right.black_height()? && !has_two_reds).then(|| height + u32::from(*colour == Black))
    }
}

pub fn is_valid(tree: &Tree) -> bool {
    !tree.is(Red) && tree.black_height().is_some() && rises(&tree.entries())
}

pub fn edits_hold(tree: &Tree, key: i32, value: bool) -> bool {
    let inserted = insert(tree.clone(), (key, value)).painted(Black);
    let deleted =
        delete(tree.clone(), key).map(|it| if bug("rbt miscolor_delete") { it } else { it.painted(Black) });
    is_valid(&inserted)
        && inserted.entries() == merged(vec![(key, value)], tree.entries())
        && deleted.is_some_and(|it| is_valid(&it) && it.entries() == without(tree.entries(), key))
}

fn balance(colour: Colour, left: Tree, entry: Entry, right: Tree) -> Tree {
    let level = |[a, b, c, d]: [Tree; 4], [x, y, z]: [Entry; 3]| {
        node(Red, node(Black, a, x, b), y, node(Black, c, z, d))
    };
    if let Some((outer, middle, inner)) = left.parts(Red).filter(|_| colour == Black) {
        if let Some((a, x, b)) = outer.parts(Red) {
            let subtrees = if bug("rbt swap_cd") { [a, b, right, inner] } else { [a, b, inner, right] };
            return level(subtrees, [x, middle, entry]);
        }
        if let Some((b, y, c)) = inner.parts(Red) {
            return level([outer, b, c, right], [middle, y, entry]);
        }
    }
    if let Some((inner, middle, outer)) = right.parts(Red).filter(|_| colour == Black) {
        if let Some((b, y, c)) = inner.parts(Red) {
            let subtrees = if bug("rbt swap_bc") { [left, c, b, outer] } else { [left, b, c, outer] };
            return level(subtrees, [entry, y, middle]);
        }
        if let Some((c, z, d)) = outer.parts(Red) {
            return level([left, inner, c, d], [entry, middle, z]);
        }
    }
    node(colour, left, entry, right)
}

fn insert(tree: Tree, entry @ (key, value): Entry) -> Tree {
    let Node(colour, left, k, v, right) = tree else {
        return node(if bug("rbt miscolor_insert") { Black } else { Red }, Leaf, entry, Leaf);
    };
    if bug("rbt insert_1") {
        node(Red, Leaf, entry, Leaf)
    } else if key < k {
        (if bug("rbt no_balance_insert_1") { node } else { balance })(
            colour,
            insert(*left, entry),
            (k, v),
            *right,
        )
    } else if key > k && !bug("rbt insert_2") {
        (if bug("rbt no_balance_insert_2") { node } else { balance })(
            colour,
            *left,
            (k, v),
            insert(*right, entry),
        )
    } else {
        node(colour, *left, (k, if bug("rbt insert_3") { v } else { value }), *right)
    }
}

/// `None` says that an invariant was broken, here and below.
fn delete(tree: Tree, key: i32) -> Option<Tree> {
    let Node(_, left, k, v, right) = tree else { return Some(Leaf) };
    match (key < k) != bug("rbt delete_5") {
        _ if key == k => join(*left, *right),
        is_left if bug("rbt delete_4") => delete(if is_left { *left } else { *right }, key),
        true if left.is(Black) => with_short_left(delete(*left, key)?, (k, v), *right),
        true => Some(node(Red, delete(*left, key)?, (k, v), *right)),
        false if right.is(Black) => with_short_right(*left, (k, v), delete(*right, key)?),
        false => Some(node(Red, *left, (k, v), delete(*right, key)?)),
    }
}

fn with_short_left(left: Tree, entry: Entry, right: Tree) -> Option<Tree> {
    if left.is(Red) {
        return Some(node(Red, left.painted(Black), entry, right));
    }
    let Some((inner, z, outer)) = right.parts(Red) else {
        return Some(balance(Black, left, entry, right.painted(Red)));
    };
    let (a, y, b) = inner.parts(Black)?;
    let outer = if bug("rbt miscolor_bal_left") { outer } else { outer.painted(Red) };
    Some(node(Red, node(Black, left, entry, a), y, balance(Black, b, z, outer)))
}

fn with_short_right(left: Tree, entry: Entry, right: Tree) -> Option<Tree> {
    if right.is(Red) {
        return Some(node(Red, left, entry, right.painted(Black)));
    }
    let Some((outer, x, inner)) = left.parts(Red) else {
        return Some(balance(Black, left.painted(Red), entry, right));
    };
    let (b, y, c) = inner.parts(Black)?;
    let outer = if bug("rbt miscolor_bal_right") { outer } else { outer.painted(Red) };
    Some(node(Red, balance(Black, outer, x, b), y, node(Black, c, entry, right)))
}

fn join(left: Tree, right: Tree) -> Option<Tree> {
    Some(match (left, right) {
        (Leaf, only) | (only, Leaf) => only,
        (left @ Node(Black, ..), Node(Red, b, k, v, c)) => node(Red, join(left, *b)?, (k, v), *c),
        (Node(Red, a, k, v, b), right @ Node(Black, ..)) => node(Red, *a, (k, v), join(*b, right)?),
        (Node(colour, a, k, v, b), Node(_, c, j, w, d)) => {
            let middle = join(*b, *c)?;
            let sides = match colour {
                Red if bug("rbt miscolor_join_1") => Black,
                Black if bug("rbt miscolor_join_2") => Red,
                _ => colour,
            };
            match middle.parts(Red) {
                Some((b, z, c)) => node(Red, node(sides, *a, (k, v), b), z, node(sides, c, (j, w), *d)),
                None if colour == Red => node(Red, *a, (k, v), node(Red, middle, (j, w), *d)),
                None => with_short_left(*a, (k, v), node(Black, middle, (j, w), *d))?,
            }
        }
    })
}
