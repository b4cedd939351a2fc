//! `cargo mr wsdl`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cargo_metadata::Package;
use console::style;
use mr_xml::excerpt;
use serde_json::json;

use super::Status;
use crate::files::{normalize, relative_to};
use crate::options::{CargoOptions, Global};
use crate::source::Changes;
use crate::source::dependency::{self, Audience};
use crate::workspace::Workspace;
use crate::wsdl::{self, Choice, Service, TestFile, stamp};
use crate::{say, text, ui};

#[derive(clap::Args)]
#[command(after_help = "The tests call the address in MR_ENDPOINT, and never the one in the file.")]
pub struct Args {
    /// The WSDL 1.1 file to read
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The test file to write, in the `tests` folder of a package
    #[arg(long, value_name = "tests/NAME.rs")]
    out: PathBuf,
    /// Only this operation, as the file spells it; may be repeated
    #[arg(long, value_name = "NAME")]
    operation: Vec<String>,
    /// Only this binding [default: the first SOAP binding of each port type]
    #[arg(long, value_name = "NAME")]
    binding: Option<String>,
}

pub fn run(args: &Args, _: &Global) -> Result<Status> {
    let choice = Choice { binding: args.binding.clone(), operations: args.operation.clone() };
    let service = wsdl::read(&args.file, &choice)?;
    for (operation, reason) in &service.left_out {
        ui::warn(format_args!("left out `{}`: {}", excerpt(operation), reason.0));
    }
    let left_out =
        service.left_out.iter().map(|(name, reason)| json!({ "operation": name, "reason": reason.0 }));
    let left_out = Vec::from_iter(left_out);
    if service.operations.is_empty() {
        ui::warn(format_args!("no operation is left, so {} was not written", args.out.display()));
        ui::json(&json!({ "file": null, "functions": [], "left_out": left_out, "changes": [] }))?;
        return Ok(Status::Findings);
    }
    service.notes.iter().for_each(ui::note);

    let (file, changes) = write(args, &service)?;
    for function in &file.functions {
        say!("{}", style(&function.signature).bold());
    }
    let missing = if left_out.is_empty() { String::new() } else { format!("; {} left out", left_out.len()) };
    say!("\nWrote {} to {}{missing}.", text::count(file.functions.len(), "function"), args.out.display());
    changes.iter().for_each(|sentence| say!("{sentence}"));
    say!("Next, set MR_ENDPOINT to a test server. Then add relations, or run `cargo mr discover`.");

    let functions = file.functions.iter().zip(&service.operations).map(|(function, operation)| {
        json!({ "name": function.name, "operation": operation.name, "signature": function.signature })
    });
    let functions = Vec::from_iter(functions);
    ui::json(&json!({ "file": args.out, "functions": functions, "left_out": left_out, "changes": changes }))?;
    Ok(Status::Success)
}

/// Writes the test file and the dev-dependencies, or nothing. Gives a sentence on each change to a manifest.
fn write(args: &Args, service: &Service) -> Result<(TestFile, Vec<String>)> {
    let (folder, out) = package_folder(&args.out)?;
    let manifest_path = Some(folder.join("Cargo.toml"));
    let workspace = Workspace::load(&CargoOptions { manifest_path, ..CargoOptions::default() })?;
    let is_it = |package: &&Package| package.manifest_path.parent().is_some_and(|it| it == folder);
    let package = workspace.metadata.packages.iter().find(is_it);
    let package = package.with_context(|| format!("{} is a workspace, and no package", folder.display()))?;

    let (mut changes, out) = (Changes::new(&workspace), relative_to(workspace.root(), out));
    ensure!(
        changes.text(&out)?.is_none_or(|old| stamp::is_unedited(&old)),
        "{} has been edited, or is a file of your own, so it is left as it is\n  \
         Give another --out, and move your relations over.",
        args.out.display()
    );
    let origin = args.file.file_name().unwrap_or_default().to_string_lossy();
    let file = wsdl::test_file(service, &origin, &dependency::runtime_name(package));
    let mut said = dependency::add_runtime(&workspace, package, &[], Audience::Team, &mut changes)?;
    said.extend(dependency::add_companion(&workspace, package, "mr-soap", &file.features, &mut changes)?);
    changes.write(&out, stamp::stamped(&file.source))?;
    // A build would fetch the new dependencies.
    changes.apply_without_building()?;
    Ok((file, said))
}

/// The folder of the package whose test `out` is, and the absolute path of `out`.
fn package_folder(out: &Path) -> Result<(PathBuf, PathBuf)> {
    let whole = normalize(&std::path::absolute(out)?);
    let folder = whole.ancestors().skip(1).find(|folder| folder.join("Cargo.toml").is_file());
    let folder = folder
        .with_context(|| format!("{} is in no package; make one with `cargo new --lib`", out.display()))?;
    let inside = whole.strip_prefix(folder)?;
    let is_test = inside.starts_with("tests") && inside.extension().is_some_and(|it| it == "rs");
    let name = inside.file_stem().unwrap_or_default().to_string_lossy();
    ensure!(
        is_test && name.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '-'),
        "--out must be a test of a package, such as tests/service.rs, and {} is none",
        out.display()
    );
    Ok((folder.to_owned(), whole))
}
