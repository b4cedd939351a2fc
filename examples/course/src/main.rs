//! Tells a student whether their relations hold on the correct program and catch the hidden fault.

mod check;
mod lessons;
mod package;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};

use check::{Answer, Outcome, Program};
use lessons::{LESSONS, Lesson};
use package::course;

/// Checks that your relations hold on the correct program, and catch the hidden fault.
#[derive(Parser)]
#[command(bin_name = "cargo run --")]
struct Arguments {
    /// Check the files in this folder, in place of exercises/
    #[arg(long, value_name = "FOLDER")]
    from: Option<PathBuf>,
    /// The lesson to check in detail [default: one line for each]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=LESSONS.len() as i64))]
    lesson: Option<u8>,
    /// Run this `cargo mr` command on the lesson
    tool: Option<Tool>,
    /// Further arguments for that command
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Tool {
    /// Build a relation step by step, try it on the faulty program, and add it to your file
    Design,
    /// Mine relations from the faulty program
    Discover,
    /// Map where the faulty program violates the relations
    Regions,
    /// Give the relations' mutation score on the correct program
    Score,
}

const PROGRAM_CHANGED: &str =
    "the program was changed; restore the comment `// The program.` and all below it";

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let folder = arguments.from.unwrap_or_else(|| course().join("exercises"));
    let chosen = arguments.lesson.map(|number| &LESSONS[usize::from(number) - 1]);
    if let (Some(lesson), Some(tool)) = (chosen, arguments.tool) {
        return run_tool(lesson, &folder, tool, &arguments.rest);
    }
    let mut all_solved = true;
    for lesson in chosen.map_or(&LESSONS[..], std::slice::from_ref) {
        let outcome =
            Answer::read(lesson, &folder)?.map_or(Ok(Outcome::ProgramChanged), |answer| answer.check())?;
        println!("{} {:15} {}", lesson.number, lesson.name, summary(&outcome));
        if let Some(details) = chosen.and(details(lesson, &outcome)) {
            println!("\n{details}");
        }
        all_solved &= matches!(outcome, Outcome::Solved(_));
    }
    if chosen.is_none() && !all_solved {
        println!("\nFor the details of one lesson, give its number: cargo run -- 1");
    }
    Ok(if all_solved { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn run_tool(lesson: &Lesson, folder: &Path, tool: Tool, rest: &[String]) -> Result<ExitCode> {
    let (command, program) = match tool {
        Tool::Design => ("design", Program::Faulty),
        Tool::Discover => ("discover", Program::Faulty),
        Tool::Regions => ("regions", Program::Faulty),
        Tool::Score => ("score", Program::Correct),
    };
    let answer = Answer::read(lesson, folder)?.context(PROGRAM_CHANGED)?;
    let (package, designs) = (answer.package(program)?, matches!(tool, Tool::Design));
    let mut tool = package.cargo_mr()?;
    tool.arg(command).args(designs.then(|| answer.function()).transpose()?).args(rest);
    let status = tool.status().context("cannot run cargo mr")?;
    if designs {
        answer.take_relations(&package)?;
    }
    Ok(ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)))
}

fn summary(outcome: &Outcome) -> String {
    match outcome {
        Outcome::ProgramChanged => format!("not yet: {PROGRAM_CHANGED}"),
        Outcome::Broken(_) => "not yet: it does not compile, or does not run to the end".to_owned(),
        Outcome::NoRelation => "not yet: there is no relation".to_owned(),
        Outcome::FalseAlarm(test) => format!("not yet: `{}` fails on the correct program", test.name),
        Outcome::Missed => {
            "not yet: the relations hold on the correct program, but miss the fault".to_owned()
        }
        Outcome::Solved(test) => {
            format!(
                "solved: the relations hold on the correct program, and `{}` catches the fault",
                test.name
            )
        }
    }
}

fn details(lesson: &Lesson, outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::ProgramChanged => None,
        Outcome::Broken(errors) => Some(errors.trim_end().to_owned()),
        Outcome::FalseAlarm(test) => Some(test.report.clone()),
        Outcome::NoRelation | Outcome::Missed => Some(format!("Hint: {}", lesson.hint)),
        Outcome::Solved(test) => {
            // The student has no faulty program to replay it on.
            let report: Vec<_> = test.report.lines().filter(|line| !line.contains("MR_REPLAY=")).collect();
            let Lesson { fault, story, .. } = lesson;
            Some(format!(
                "{}\n\nThe fault: `{}`\nin place of `{}`.\n{story}",
                report.join("\n"),
                fault.wrong,
                fault.right
            ))
        }
    }
}
