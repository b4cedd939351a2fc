//! Small JSON values, whose keys are mostly the strings that the function names.

use crate::generate::chars::Chars;
use crate::generate::collection::Collection;
use crate::generate::combine::mapped;
use crate::generate::ranges::between;
use crate::generate::record::{deferred, tuple};
use crate::generate::sequence::{Lengths, sequence};
use crate::generate::std_types::{draw, write_parsed};
use crate::generate::text::Text;
use crate::generate::{BoxedGenerator, Draw, Generator, Source};
use crate::tape::constants::Hints;
use serde_json::{Map, Value};
use std::fmt;

/// The most items or entries of the outermost value. Those inside it have fewer.
const MOST_PARTS: i128 = 5;

/// Text that is a word of the function's in so many of eight draws.
struct Words {
    text: Text,
    words: Vec<Vec<char>>,
    eighths: usize,
}

fn words(eighths: usize) -> BoxedGenerator<String> {
    let text = Text::new(Chars::all(true), Lengths::between(None, None).0);
    String::generator(Box::new(Words { text, words: Vec::new(), eighths }))
}

impl Generator<Vec<char>> for Words {
    fn draw(&self, source: &mut Source) -> Vec<char> {
        if source.is_dictated() || source.roll(8) >= self.eighths {
            return self.text.draw(source);
        }
        let word = self.words[source.roll(self.words.len())].clone();
        self.text.record(&word, source);
        word
    }

    fn prepare(&mut self, hints: Hints) {
        self.text.prepare(hints);
        // A pointer such as `/user/name` names one key for each level.
        let words = hints.constants.texts.iter().flat_map(|text| match text.strip_prefix('/') {
            Some(pointer) => pointer.split('/').collect(),
            None => vec![text.as_str()],
        });
        self.words = words.map(|word| word.chars().collect()).collect();
        // Even with no words of its own, a function may care whether two objects share a key.
        self.words.extend(['a', 'b', 'c'].iter().skip(self.words.len()).map(|&letter| vec![letter]));
    }
}

fn objects() -> BoxedGenerator<Map<String, Value>> {
    let entries = tuple((words(7), Value::__domain()));
    mapped(sequence::<Vec<_>>(entries, Lengths::between(Some(0), Some(MOST_PARTS))), Map::from_iter)
}

/// The index of a kind of value, then its choices.
struct Json([BoxedGenerator<Value>; 7]);

fn json() -> BoxedGenerator<Value> {
    let arrays = sequence::<Vec<_>>(Value::__domain(), Lengths::between(Some(0), Some(MOST_PARTS)));
    Box::new(Json([
        mapped(<()>::__domain(), Value::from),
        mapped(bool::__domain(), Value::from),
        mapped(i64::__domain(), Value::from),
        // Hundredths are read back from text exactly, which serde_json does not promise of other floats.
        mapped(between(-100_000, 100_000), |hundredths: i32| Value::from(f64::from(hundredths) / 100.0)),
        mapped(words(4), Value::from),
        mapped(arrays, Value::from),
        mapped(objects(), Value::from),
    ]))
}

impl Generator<Value> for Json {
    fn draw(&self, source: &mut Source) -> Value {
        source.node(|source| {
            let odds: &[usize] = match source.recursion.is_under_way() {
                true if source.recursion.should_end() => &[0, 1, 2, 4],
                true => &[0, 1, 2, 2, 2, 3, 4, 4, 5, 6, 6, 6],
                false => &[0, 1, 2, 3, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6],
            };
            let fresh = odds[source.roll(odds.len())];
            self.0[source.choose(self.0.len(), fresh)].draw(source)
        })
    }

    fn prepare(&mut self, hints: Hints) {
        self.0.iter_mut().for_each(|kind| kind.prepare(hints));
    }
}

draw!([] Value: deferred(json);
    fn __write(&self, out: &mut String) -> fmt::Result {
        write_parsed(out, &format_args!("{self}"), "serde_json::Value")
    }
);
draw!([] Map<String, Value>: objects();
    fn __write(&self, out: &mut String) -> fmt::Result {
        Value::Object(self.clone()).__write(out)?;
        out.push_str(".as_object().unwrap().clone()");
        Ok(())
    }
);
