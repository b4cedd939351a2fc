//! Runs a student's relations on the correct program, and then on the faulty one.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::lessons::{Fault, Lesson};
use crate::package::{Failure, Package, Run, course, read};

/// The student writes above this line.
const DIVIDE: &str = "// The program. Leave everything from here down as it is.";

pub enum Outcome {
    ProgramChanged,
    /// The compiler's errors.
    Broken(String),
    NoRelation,
    /// This test fails on the correct program.
    FalseAlarm(Failure),
    Missed,
    /// This relation is violated by the faulty program.
    Solved(Failure),
}

#[derive(Clone, Copy)]
pub enum Program {
    Correct,
    Faulty,
}

/// One lesson's file, as handed in.
pub struct Answer<'a> {
    lesson: &'a Lesson,
    path: PathBuf,
    /// As messages name it.
    file: String,
    relations: String,
    program: String,
}

impl<'a> Answer<'a> {
    /// Gives nothing if the program is not the lesson's own, since relations could then hold of a wrong one.
    pub fn read(lesson: &'a Lesson, folder: &Path) -> Result<Option<Answer<'a>>> {
        let name = format!("{}.rs", lesson.name);
        let solution = read(&course().join("solutions").join(&name))?;
        let (_, program) =
            solution.split_once(DIVIDE).context("the solution has lost its dividing comment")?;
        let path = folder.join(&name);
        let text = read(&path)?;
        let Some((relations, theirs)) = text.split_once(DIVIDE) else { return Ok(None) };
        let folder = folder.canonicalize()?;
        let file = format!("{}/{name}", folder.file_name().unwrap_or("answers".as_ref()).display());
        let answer =
            Answer { lesson, path, file, relations: relations.to_owned(), program: program.to_owned() };
        Ok((essence(theirs) == essence(program)).then_some(answer))
    }

    pub fn check(&self) -> Result<Outcome> {
        match self.package(Program::Correct)?.test()? {
            Run::Broken(errors) => return Ok(Outcome::Broken(errors)),
            Run::Finished { relations, mut failures } => match failures.pop() {
                Some(failure) => return Ok(Outcome::FalseAlarm(failure)),
                None if relations == 0 => return Ok(Outcome::NoRelation),
                None => {}
            },
        }
        let mut failures = match self.package(Program::Faulty)?.test()? {
            Run::Finished { failures, .. } => failures,
            Run::Broken(output) => bail!("the tests of the faulty program did not run:\n{output}"),
        };
        let hidden = failures.iter().all(|failure| failure.name != "examples");
        ensure!(hidden, "the example tests of lesson {} should miss its fault", self.lesson.number);
        // Tests end in any order.
        failures.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(failures.into_iter().find(Failure::is_violation).map_or(Outcome::Missed, Outcome::Solved))
    }

    pub fn package(&self, program: Program) -> Result<Package> {
        let Fault { right, wrong } = self.lesson.fault;
        ensure!(self.program.matches(right).count() == 1, "`{right}` should be in the program exactly once");
        let program = match program {
            Program::Correct => self.program.clone(),
            Program::Faulty => self.program.replace(right, wrong),
        };
        Package::new(self.lesson.name, &self.file, &format!("{}{DIVIDE}{program}", self.relations))
    }

    /// The name of the function that the relations are about.
    pub fn function(&self) -> Result<&str> {
        let name = self.program.split_once("fn ").and_then(|(_, rest)| rest.split_once('('));
        Ok(name.context("the program has no function")?.0)
    }

    /// Copies the relations of `package` into the student's file, if a command has added to them. The program stays.
    pub fn take_relations(&self, package: &Package) -> Result<()> {
        let copy = package.read(&self.file)?;
        let (relations, _) = copy.split_once(DIVIDE).context("the copy has lost its dividing comment")?;
        if relations == self.relations {
            return Ok(());
        }
        ensure!(
            read(&self.path)?.starts_with(&format!("{}{DIVIDE}", self.relations)),
            "{} was changed while the command ran, so paste the new attribute into it yourself",
            self.file
        );
        let saved = fs::read_to_string(&self.path)?;
        let (_, program) = saved.split_once(DIVIDE).context("the file has lost its dividing comment")?;
        let mark = if saved.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let relations = relations.replace('\n', if saved.contains("\r\n") { "\r\n" } else { "\n" });
        fs::write(&self.path, [mark, &relations, DIVIDE, program].concat())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Code without what a formatter may change.
fn essence(code: &str) -> String {
    code.replace(|character: char| character.is_whitespace() || character == ',', "")
}

#[test]
fn designed_relations_reach_the_students_file_unless_that_has_changed() {
    let lesson = &crate::lessons::LESSONS[2];
    let (folder, exercise) =
        (tempfile::tempdir().unwrap(), read(&course().join("exercises/operators.rs")).unwrap());
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let path = folder.path().join("operators.rs");
    fs::write(&path, on_windows(&exercise)).unwrap();
    let answer = Answer::read(lesson, folder.path()).unwrap().unwrap();
    assert_eq!(answer.function().unwrap(), "surface");

    let designed =
        exercise.replace("// TODO", "#[metamorphic(dmo = \"Inc(length)\", rel = \"gt(f)\")]\n// TODO");
    let faulty = designed.replace(lesson.fault.right, lesson.fault.wrong);
    let package = Package::new(lesson.name, &answer.file, &faulty).unwrap();
    answer.take_relations(&package).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), on_windows(&designed));
    assert!(answer.take_relations(&package).unwrap_err().to_string().contains("was changed"));
}
