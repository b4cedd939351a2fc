//! The edits that replace a value of a user's type, or a part of a recursive one, by another of that type.

use super::{Mutation, scripted};
use crate::tape::{Choice, Node, Tape};
use std::ops::Range;

fn holds(outer: &Node, inner: &Node) -> bool {
    outer.choices.start <= inner.choices.start
        && inner.choices.end <= outer.choices.end
        && inner.choices != outer.choices
}

/// The outermost values inside a node that have its type, from the last to the first.
fn children(tape: &Tape, node: &Node) -> Vec<Range<usize>> {
    let mut children: Vec<Range<usize>> = Vec::new();
    for inner in tape.nodes.iter().rev().filter(|inner| inner.of_type == node.of_type && holds(node, inner)) {
        if children.last().is_none_or(|later| inner.choices.end <= later.start) {
            children.push(inner.choices.clone());
        }
    }
    children
}

impl<'a> Mutation<'a> {
    pub(super) fn change_tree(&mut self) -> Option<()> {
        let node = self.node()?;
        match self.dice.below(14) {
            0..3 => self.redraw(node),
            3..6 => {
                let other = self.other_value(node)?;
                self.replace(node.choices.clone(), scripted(other));
                Some(())
            }
            6 | 7 => self.wrap(node),
            8..10 => self.wrap(self.root_of(node)),
            10 | 11 => self.embed(self.root_of(node)),
            12 => self.swap(node),
            _ => self.replace_all(node),
        }
    }

    /// A node of the tape. Most of a tree's nodes are leaves, so half of the time it is one that holds another.
    pub(super) fn node(&mut self) -> Option<&'a Node> {
        let nodes = &self.tape.nodes;
        let node = self.dice.pick(nodes)?;
        let outer = self.dice.one_in(2).then(|| self.dice.find(nodes, |outer| holds(outer, node)));
        Some(outer.flatten().unwrap_or(node))
    }

    /// The outermost node that holds this one.
    fn root_of(&self, node: &'a Node) -> &'a Node {
        self.tape.nodes.iter().rfind(|outer| holds(outer, node)).unwrap_or(node)
    }

    /// Makes a node a part of the donor's tree, which then takes its place. What it shows may matter only below the root.
    pub(super) fn embed(&mut self, node: &Node) -> Option<()> {
        let donor = self.donor;
        let host = donor.nodes.iter().rfind(|host| host.of_type == node.of_type)?;
        let near_root = children(donor, host);
        let anywhere = self.dice.find(&donor.nodes, |it| it.of_type == node.of_type && holds(host, it))?;
        let hole = if self.dice.one_in(2) { self.dice.pick(&near_root)? } else { &anywhere.choices };
        self.script
            .choices
            .splice(node.choices.end..node.choices.end, scripted(&donor.choices[hole.end..host.choices.end]));
        self.replace(
            node.choices.start..node.choices.start,
            scripted(&donor.choices[host.choices.start..hole.start]),
        );
        Some(())
    }

    /// The choices of another value of this node's type, from this tape or from the donor.
    pub(super) fn other_value(&mut self, node: &Node) -> Option<&'a [Choice]> {
        let tape = if self.dice.one_in(3) { self.tape } else { self.donor };
        let own = &self.tape.choices[node.choices.clone()];
        let is_other =
            |other: &Node| other.of_type == node.of_type && tape.choices[other.choices.clone()] != *own;
        Some(&tape.choices[self.dice.find(&tape.nodes, is_other)?.choices.clone()])
    }

    fn redraw(&mut self, node: &Node) -> Option<()> {
        let (tape, start) = (self.tape, node.choices.start);
        let innermost = tape.nodes.iter().find(|it| it.choices.start == start && !it.choices.is_empty())?;
        let list = tape.lists.iter().find(|list| list.length_at == start).map(super::lists::span);
        self.draw_afresh(start, list.unwrap_or(innermost.choices.clone()));
        Some(())
    }

    /// Puts a new parent above a node, with the node as one of its children or as all of them. The others stay as they
    /// are, or become parts of this tape.
    pub(super) fn wrap(&mut self, node: &Node) -> Option<()> {
        let tape = if self.dice.one_in(3) { self.tape } else { self.donor };
        let inner = self.dice.find(&tape.nodes, |other| other.of_type == node.of_type)?;
        let parent = tape.nodes.iter().find(|outer| outer.of_type == node.of_type && holds(outer, inner))?;
        let (start, children) = (parent.choices.start, children(tape, parent));
        let (for_all, chosen) = (self.dice.one_in(2), self.dice.below(children.len()));
        let mut wrapped: Vec<_> = scripted(&tape.choices[parent.choices.clone()]).collect();
        for (at, child) in children.iter().enumerate() {
            let part = match for_all || at == chosen {
                true => node,
                false if self.dice.one_in(2) => continue,
                false => self.dice.find(&self.tape.nodes, |other| other.of_type == node.of_type)?,
            };
            let own = self.script.choices[part.choices.clone()].iter().copied();
            wrapped.splice(child.start - start..child.end - start, own);
        }
        self.replace(node.choices.clone(), wrapped);
        Some(())
    }

    fn swap(&mut self, node: &Node) -> Option<()> {
        let is_later =
            |other: &Node| other.of_type == node.of_type && other.choices.start >= node.choices.end;
        let later = self.dice.find(&self.tape.nodes, is_later)?;
        for (to, from) in [(later, node), (node, later)] {
            self.replace(to.choices.clone(), scripted(&self.tape.choices[from.choices.clone()]));
        }
        Some(())
    }

    /// Replaces every value that equals this node's, which keeps a balanced tree balanced and a typed term typed.
    fn replace_all(&mut self, node: &Node) -> Option<()> {
        const MOST_COPIED: usize = 4096;
        let (tape, other) = (self.tape, self.other_value(node)?);
        let own = &tape.choices[node.choices.clone()];
        let equal = tape.nodes.iter().rev().filter(|it| it.of_type == node.of_type);
        let equal = equal.filter(|it| tape.choices[it.choices.clone()] == *own);
        let mut edited_from = usize::MAX;
        for Node { choices, .. } in equal.take(1 + MOST_COPIED / (1 + other.len())) {
            if choices.end <= edited_from {
                edited_from = choices.start;
                self.replace(choices.clone(), scripted(other));
            }
        }
        Some(())
    }

    /// Moves the places that come before a node's first child to just after it, where a search tree has its key.
    pub(super) fn sort_as_in_search_tree(&mut self, places: &mut [usize]) {
        // The type of a node with parts, since the fields of a tree may be nodes too.
        let Some(some) = self.dice.find(&self.tape.nodes, |node| node.choices.len() > 2) else { return };
        let alike = self.tape.nodes.iter().filter(|node| node.of_type == some.of_type);
        let mut spans: Vec<&Range<usize>> = alike.map(|node| &node.choices).collect();
        spans.sort_by_key(|span| span.start);
        places.sort_by_cached_key(|&at| {
            let next = spans.partition_point(|span| span.start <= at);
            match (next.checked_sub(1).map(|own| spans[own]), spans.get(next)) {
                (Some(own), Some(child)) if child.start < own.end => (child.end, false),
                _ => (at, true),
            }
        });
    }
}
