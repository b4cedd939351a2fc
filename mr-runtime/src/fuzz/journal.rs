//! The groups that are about to run, in a file that outlives the process.
//!
//! It is written for every batch, so it is binary: a row of 16-byte words. Only the same build of a program reads it.

use super::Trial;
use crate::tape::Choice;
use crate::tape::script::{Reach, Script, Sequel};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

/// The words from here down stand for what is no plain integer.
const FLOAT: i128 = i128::MIN + 2;
const CHANCE: i128 = i128::MIN + 1;
const LOW_INT: i128 = i128::MIN;

pub(crate) struct Journal {
    file: File,
    words: Vec<[u8; 16]>,
}

impl Journal {
    pub(crate) fn create(path: &Path) -> io::Result<Journal> {
        Ok(Journal { file: File::create(path)?, words: Vec::new() })
    }

    /// Replaces the batch before. What is left of a longer one is never read.
    pub(super) fn write(&mut self, batch: &[Trial]) -> io::Result<()> {
        self.words.clear();
        self.put([batch.len() as i128]);
        for Trial { seed, draw, example, script } in batch {
            self.put([(*seed).into(), (*draw).into(), *example as i128, script.is_some().into()]);
            if let Some(Script { choices, sequel, reach }) = script {
                self.put_choices(choices);
                self.put([reach.bits as i128, reach.length as i128, sequel.is_some().into()]);
                if let Some(Sequel { after, choices }) = sequel {
                    self.put([*after as i128]);
                    self.put_choices(choices);
                }
            }
        }
        self.file.rewind()?;
        self.file.write_all(self.words.as_flattened())
    }

    fn put<const N: usize>(&mut self, words: [i128; N]) {
        self.words.extend(words.map(i128::to_le_bytes));
    }

    fn put_choices(&mut self, choices: &[Option<Choice>]) {
        self.put([choices.len() as i128]);
        for choice in choices {
            match *choice {
                None => self.put([CHANCE]),
                Some(Choice::Float(float)) => self.put([FLOAT, float.to_bits().into()]),
                Some(Choice::Int(int @ ..=FLOAT)) => self.put([LOW_INT, int]),
                Some(Choice::Int(int)) => self.put([int]),
            }
        }
    }

    /// The last batch that was written. A file that is missing or cut short holds none.
    pub(crate) fn read(path: &Path) -> Vec<Trial> {
        Reader(&fs::read(path).unwrap_or_default()).list(Reader::trial).unwrap_or_default()
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word<T: TryFrom<i128>>(&mut self) -> Option<T> {
        let (word, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        i128::from_le_bytes(*word).try_into().ok()
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.word::<usize>()?).map(|_| item(self)).collect()
    }

    fn optional<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Option<T>> {
        if self.word::<u8>()? == 0 { Some(None) } else { item(self).map(Some) }
    }

    fn choice(&mut self) -> Option<Option<Choice>> {
        Some(match self.word()? {
            CHANCE => None,
            FLOAT => Some(Choice::Float(f64::from_bits(self.word()?))),
            LOW_INT => Some(Choice::Int(self.word()?)),
            int => Some(Choice::Int(int)),
        })
    }

    fn sequel(&mut self) -> Option<Sequel> {
        Some(Sequel { after: self.word()?, choices: self.list(Self::choice)? })
    }

    fn script(&mut self) -> Option<Script> {
        let (choices, reach) = (self.list(Self::choice)?, Reach { bits: self.word()?, length: self.word()? });
        Some(Script { choices, reach, sequel: self.optional(Self::sequel)? })
    }

    fn trial(&mut self) -> Option<Trial> {
        let (seed, draw, example) = (self.word()?, self.word()?, self.word()?);
        Some(Trial { seed, draw, example, script: self.optional(Self::script)? })
    }
}

#[test]
fn the_last_batch_reads_back_over_a_longer_one() {
    let choices = [Choice::Int(i128::MIN), Choice::Float(-0.5), Choice::Int(FLOAT), Choice::Int(7)];
    let sequel = Some(Sequel { after: 2, choices: vec![None, Some(Choice::Int(-1))] });
    let script = Some(Script { sequel, ..Script::of(&choices, Reach::WIDEST) });
    let batch = [None, script].map(|script| Trial { seed: u64::MAX, draw: 3, example: 1, script });
    let path = std::env::temp_dir().join(format!("mr-journal-{}", std::process::id()));
    let mut journal = Journal::create(&path).unwrap();
    journal.write(&[batch.clone(), batch.clone()].concat()).unwrap();
    journal.write(&batch).unwrap();
    assert_eq!(Journal::read(&path), batch);
    fs::remove_file(&path).unwrap();
    assert!(Journal::read(&path).is_empty());
}
