//! A cheap look at an output, for telling whether a run showed anything.

use std::fmt::{self, Debug, Write};

/// Longer text is not read. The limit also ends the text of a value that holds itself.
const MOST_BYTES: usize = 1 << 14;

/// The `Debug` text of an output. `None` if it is too long, or if its type has only one value.
pub(super) fn glimpse(output: &dyn Debug) -> Option<String> {
    let mut text = Limited(String::new());
    (size_of_val(output) > 0 && write!(text, "{output:?}").is_ok()).then_some(text.0)
}

struct Limited(String);

impl Write for Limited {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() + text.len() > MOST_BYTES {
            return Err(fmt::Error);
        }
        self.0.write_str(text)
    }
}
