//! One module for each subcommand, with an `Args` and a `run`.
//!
//! `run` gives [`Status::Findings`] for exit status 1. Any error is printed and gives exit status 2.

mod design;
mod discover;
mod fuzz;
mod list;
mod mrdl;
mod regions;
mod report;
mod score;
mod simulate;
mod wsdl;

use anyhow::Result;

use crate::options::Global;

/// How a subcommand that ran to its end turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    /// It found something that fails the run.
    Findings,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the annotated functions and their relations
    List(list::Args),
    /// Find a function's relations, and add them to the source
    Discover(discover::Args),
    /// Build a relation from the specification, by choosing an operator and a mapping rule
    Design(design::Args),
    /// Measure the mutation score and statement coverage of relations
    Score(score::Args),
    /// Search for violations for as long as you like, guided by coverage
    Fuzz(fuzz::Args),
    /// Map the inputs at which relations are violated
    Regions(regions::Args),
    /// Compare strategies for choosing inputs, on an artificial or a saved violation region
    Simulate(simulate::Args),
    /// Run the relations and write an HTML report
    Report(report::Args),
    /// Exchange relations in MRDL, the XML format of the MT4WS tool
    #[command(subcommand)]
    Mrdl(mrdl::Args),
    /// Turn the WSDL description of a SOAP service into a test file
    Wsdl(wsdl::Args),
}

impl Command {
    pub fn run(self, global: &Global) -> Result<Status> {
        match self {
            Command::List(args) => list::run(&args, global),
            Command::Discover(args) => discover::run(&args, global),
            Command::Design(args) => design::run(&args, global),
            Command::Score(args) => score::run(&args, global),
            Command::Fuzz(args) => fuzz::run(&args, global),
            Command::Regions(args) => regions::run(&args, global),
            Command::Simulate(args) => simulate::run(&args, global),
            Command::Report(args) => report::run(&args, global),
            Command::Mrdl(args) => mrdl::run(&args, global),
            Command::Wsdl(args) => wsdl::run(&args, global),
        }
    }
}
