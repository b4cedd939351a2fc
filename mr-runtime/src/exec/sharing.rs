//! Keeps a call from seeing what another did to its arguments, where clones share their state.
//!
//! Cloning is all that most types need, and is far cheaper than drawing. So an input is watched: if its `Debug` form
//! changes though only clones of it were handed out, the group starts again, and from then on each copy is drawn anew.

use super::Group;
use super::input::Input;
use crate::base::skip::{Skip, refuse};
use std::cell::Cell;
use std::fmt::Debug;
use std::ops::Range;

/// Printing costs more than a cheap group does. So only this many bytes are printed at first, and after that a few
/// for each group on average. A recorded group is slow anyway, and may decide the verdict.
const FIRST_BYTES: isize = 1 << 15;
const BYTES_PER_GROUP: isize = 1;
const BYTES_PER_RECORDED_GROUP: isize = 512;

/// What a test has learnt of one input.
pub(super) struct Sharing {
    is_seen: Cell<bool>,
    bytes_left: Cell<isize>,
}

impl Default for Sharing {
    fn default() -> Sharing {
        Sharing { is_seen: Cell::new(false), bytes_left: Cell::new(FIRST_BYTES) }
    }
}

impl Sharing {
    /// The value's `Debug` form, if this group is to be watched.
    fn form(&self, group: &Group, value: &dyn Debug) -> Option<String> {
        let earned = if group.observed { BYTES_PER_RECORDED_GROUP } else { BYTES_PER_GROUP };
        let left = self.bytes_left.get().saturating_add(earned);
        self.bytes_left.set(left);
        (left > 0 || self.is_seen.get()).then(|| {
            let form = format!("{value:?}");
            if !has_lock(&form) {
                self.bytes_left.set(left - form.len() as isize);
            }
            form
        })
    }
}

fn has_lock(form: &str) -> bool {
    ["Mutex {", "RwLock {", "Cell {"].iter().any(|lock| form.contains(lock))
}

/// Where an input's values come from, which tells whether they can be built again.
#[derive(Clone, Copy)]
pub enum Origin {
    Built,
    /// From this form, such as `one_of`, which hands out clones of the values that it holds.
    Listed(&'static str),
    /// From a function of such values, which may or may not be what builds the state.
    MappedFromListed(&'static str),
}

/// One group's value of an input whose clones may share state. `draw` draws it.
pub struct Watched<'i, T, D> {
    input: &'i Input<T>,
    draw: D,
    /// Its `Debug` form when it was drawn.
    form: Option<String>,
    /// Where its choices lie on the tape, once the input is known to share.
    choices: Range<usize>,
}

impl<T: Clone + Debug + 'static> Input<T> {
    pub fn watch<D: Fn(&mut Group) -> T>(&self, group: &mut Group, draw: D) -> (T, Watched<'_, T, D>) {
        // A handle on shared state counts its references, so it has something to do when it is dropped.
        if const { !std::mem::needs_drop::<T>() } {
            return (draw(group), Watched { input: self, draw, form: None, choices: 0..0 });
        }
        let start = group.source.position();
        group.source.builds_anew = self.sharing.is_seen.get();
        let value = draw(group);
        group.source.builds_anew = false;
        let (form, choices) = (self.sharing.form(group, &value), start..group.source.position());
        (value, Watched { input: self, draw, form, choices })
    }
}

impl<T: Clone + Debug + 'static, D: Fn(&mut Group) -> T> Watched<'_, T, D> {
    /// A value that equals `original`, and shares nothing with it.
    pub fn copy(&self, group: &mut Group, original: &T) -> T {
        if self.form.is_none() || !self.input.sharing.is_seen.get() {
            return original.clone();
        }
        let paused = group.source.rewind(self.choices.clone());
        group.source.builds_anew = true;
        let copy = (self.draw)(group);
        group.source.builds_anew = false;
        group.source.resume(paused);
        copy
    }

    /// Looks at the original after a call.
    pub fn check(&self, group: &mut Group, original: &T, origin: Origin) {
        if self.form.as_ref().is_none_or(|form| *form == format!("{original:?}")) {
            return;
        }
        if !self.input.sharing.is_seen.replace(true) && !matches!(origin, Origin::Listed(_)) {
            group.source.require_recording();
            Skip::SharedState.raise();
        }
        // Otherwise its expression names the shared state, as that of a static does, and so means to share it.
        if let Origin::Listed(form) | Origin::MappedFromListed(form) = origin {
            let name = self.input.name;
            refuse(format!(
                "a call changed `{name}` for the other calls too, since its clones share state, and a value from \
                 `{form}` cannot be built again; build it for each call with `fixture({name} = ..)`, and draw what it \
                 is made from with `vars`"
            ));
        }
    }
}
