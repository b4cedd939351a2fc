//! The edits for a tape that has passed a precondition, whose result should pass too and be a little larger.

use super::numbers::{holds_value, is_like};
use super::{Dice, Material, Mutation, scripted};
use crate::tape::script::Script;
use crate::tape::{Choice, ChoiceKind, Node};

/// Changes the structure in one place.
pub(crate) fn grow(material: Material, dice: &mut Dice) -> Script {
    let mut mutation = Mutation::new(material, dice);
    if !material.tape.choices.is_empty() {
        (0..8).find_map(|_| mutation.change_structure());
    }
    mutation.script
}

/// Keeps the structure, and changes a number in it or has the other inputs name its parts.
pub(crate) fn vary(material: Material, dice: &mut Dice) -> Script {
    let mut mutation = Mutation::new(material, dice);
    if !material.tape.choices.is_empty() && (mutation.dice.one_in(4) || mutation.name_parts().is_none()) {
        mutation.step_number().or_else(|| mutation.change_value());
    }
    mutation.script
}

/// Puts every list and tree of a tape that a precondition refused in order. `None` if that changes nothing.
pub(crate) fn put_in_order(material: Material, dice: &mut Dice) -> Option<Script> {
    let mut mutation = Mutation::new(material, dice);
    for whole in material.tape.structures() {
        let numbers: Vec<usize> = whole.filter(|&at| holds_value(&material.tape.slots[at])).collect();
        if let Some(&at) = mutation.dice.pick(&numbers) {
            mutation.order_around(at);
        }
    }
    if mutation.script.choices.iter().copied().eq(scripted(&material.tape.choices)) {
        return None;
    }
    mutation.name_parts();
    Some(mutation.script)
}

/// Makes the numbers of a tape that a precondition refused small, as indices and counts must be.
pub(crate) fn make_small(material: Material, dice: &mut Dice) -> Option<Script> {
    let (mut script, mut has_changed) = (Script::of(&material.tape.choices, material.reach), false);
    for (choice, slot) in script.choices.iter_mut().zip(&material.tape.slots) {
        if let (Some(Choice::Int(int)), Choice::Int(simplest), ChoiceKind::Number) =
            (choice, slot.simplest, slot.kind)
            && !(simplest..simplest.saturating_add(3)).contains(int)
        {
            (*int, has_changed) = (simplest.saturating_add([0, 0, 1, 2][dice.below(4)]), true);
        }
    }
    has_changed.then_some(script)
}

impl<'a> Mutation<'a> {
    fn change_structure(&mut self) -> Option<()> {
        match self.dice.below(16) {
            0..6 => self.dice.pick(&self.tape.nodes).and_then(|node| self.graft(node)),
            6..9 => self.branch().and_then(|node| self.wrap(node)),
            9..11 => self.node().and_then(|node| self.embed(node)),
            11..13 => self.change_tree(),
            _ => self.change_list(),
        }
    }

    /// A node that is more than its variant.
    fn branch(&mut self) -> Option<&'a Node> {
        self.dice.find(&self.tape.nodes, |node| node.choices.len() > 1)
    }

    /// Replaces a node by one that is about as large. In a balanced tree or a typed term, those most often fit.
    fn graft(&mut self, node: &Node) -> Option<()> {
        const CANDIDATES: usize = 4;
        let wanted = node.choices.len() + self.dice.size(16) - 1;
        let others: Vec<&[Choice]> = (0..CANDIDATES).filter_map(|_| self.other_value(node)).collect();
        let nearest = others.into_iter().min_by_key(|other| other.len().abs_diff(wanted))?;
        self.replace(node.choices.clone(), scripted(nearest));
        Some(())
    }

    fn step_number(&mut self) -> Option<()> {
        let at = self.number_place()?;
        self.script.choices[at] =
            Some(Choice::Int(self.tape.choices[at].int()?.saturating_add(self.dice.sign())));
        Some(())
    }

    /// Gives the numbers outside the lists and trees values from inside, or their neighbours, as keys to look up need.
    fn name_parts(&mut self) -> Option<()> {
        let (slots, structures) = (&self.tape.slots, self.tape.structures());
        let numbers = (0..slots.len()).filter(|&at| holds_value(&slots[at]));
        let (inside, outside): (Vec<usize>, Vec<usize>) =
            numbers.partition(|at| structures.iter().any(|whole| whole.contains(at)));
        let mut named = None;
        for at in outside {
            let Some(&part) = self.dice.find(&inside, |&part| is_like(&slots[part], &slots[at])) else {
                continue;
            };
            let jitter = self.dice.jitter();
            self.script.choices[at] = self.script.choices[part].map(|choice| match choice {
                Choice::Int(int) => Choice::Int(int.saturating_add(jitter)),
                float => float,
            });
            named = Some(());
        }
        named
    }
}
