//! Draws a value again until it suits. The tape keeps only the try that did, so it shrinks as a plain draw does.

use super::Choice;
use super::source::Source;
use super::style::Style;

impl Source {
    /// The first value that `draw` gives in so many tries. A replayed tape gets one try.
    pub(crate) fn retry<T>(
        &mut self,
        tries: usize,
        mut draw: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        /// After this many tries the group's style gives way, since it may have only a few values to offer.
        const IN_STYLE: usize = 3;
        let style = self.style;
        let found = (0..if self.is_replaying() { 1 } else { tries }).find_map(|tried| {
            if tried >= IN_STYLE && style != Style::Uniform {
                self.set_style(if tried % 4 == 0 { Style::Mixed } else { Style::Uniform });
            }
            self.tentatively(&mut draw)
        });
        self.set_style(style);
        found
    }

    fn set_style(&mut self, style: Style) {
        (self.style, self.odds) = (style, style.odds());
    }

    /// Takes a draw's choices off the tape again if it gives nothing.
    pub(crate) fn tentatively<T>(&mut self, draw: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if !self.recording {
            return draw(self);
        }
        let (choices, lists) = (self.position(), self.tape.lists.len());
        let (nodes, walks) = (self.tape.nodes.len(), self.tape.walks.len());
        let value = draw(self);
        if value.is_none() {
            self.tape.choices.truncate(choices);
            self.tape.slots.truncate(choices);
            self.tape.paths.truncate(choices);
            self.tape.lists.truncate(lists);
            self.tape.nodes.truncate(nodes);
            self.tape.walks.truncate(walks);
        }
        value
    }

    /// Corrects a choice that is on the tape already, if one is kept.
    pub(crate) fn amend(&mut self, at: usize, choice: Choice) {
        if self.recording {
            self.tape.choices[at] = choice;
        }
    }
}
