//! `cargo mr regions`

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use mr_analysis::regions::Outcome;
use mr_analysis::simulate::SavedRegion;
use serde_json::json;

use super::Status;
use crate::options::{Global, Selection};
use crate::regions::{CsvFile, Layout, MapSettings, RegionMap};
use crate::workspace::{Function, Test, Workspace};
use crate::{say, text, ui};

const DEFAULT_SAMPLES: usize = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MOST_SAMPLES: usize = 10_000_000;
const MOST_DRAWN_AXES: usize = 6;
/// The simulator takes a source to violate the relation always or never, as Ying et al. define a region.
const NOT_DETERMINISTIC: &str = "only a deterministic relation has a region to simulate\n  \
    Here one source can have several follow-ups. Put a fixed value in the place of each entry of `vars`, \
    and use no random operator such as `Shuffle`.";

#[derive(clap::Args)]
pub struct Args {
    /// Only the relation with this name
    #[arg(long, value_name = "NAME")]
    relation: Option<String>,
    /// Uniform draws for each relation, up to 10000000 [default: 100000, or as many as fit in 10 s]
    #[arg(long, value_name = "N", value_parser = parse_samples, allow_negative_numbers = true)]
    samples: Option<usize>,
    /// Axes to draw, with commas between [default: those that matter most]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    axes: Vec<String>,
    /// Write each map as SVG, and its samples as CSV, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Write the regions of deterministic relations to this file, for `cargo mr simulate --region`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Give up on a relation when one group takes longer than this
    #[arg(long, value_name = "MS", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    timeout_ms: u32,
    #[command(flatten)]
    selection: Selection,
}

fn parse_samples(text: &str) -> Result<usize, String> {
    let count = text.replace('_', "").parse().ok().filter(|count| (1..=MOST_SAMPLES).contains(count));
    count.ok_or_else(|| format!("it takes a whole number from 1 to the limit of {MOST_SAMPLES}"))
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let settings = MapSettings {
        seed: global.seed(),
        samples: args.samples.unwrap_or(DEFAULT_SAMPLES),
        time: args.samples.is_none().then_some(DEFAULT_TIME),
        timeout: Duration::from_millis(args.timeout_ms.into()),
        axes: args.axes.iter().map(|name| name.trim().to_owned()).collect(),
    };
    let functions = Workspace::load(&args.selection.cargo)?.functions(args.selection.function.as_deref())?;
    let tests = select(&functions, args.relation.as_deref())?;
    check_axes(&tests, &settings.axes)?;
    if args.save.is_some() && tests.iter().all(|test| !test.deterministic) {
        let names = listed(tests.iter().map(|test| &test.name));
        bail!("--save cannot save {names}: {NOT_DETERMINISTIC}");
    }
    for folder in args.out.as_deref().into_iter().chain(args.save.as_deref().and_then(Path::parent)) {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }

    let (mut entries, mut failures, mut regions) = (Vec::new(), Vec::new(), Vec::new());
    let (mut violated, mut stems) = (0, HashSet::new());
    for &test in &tests {
        let name = format!("`{} {}`", test.function.name, test.name);
        let stem = args.out.as_ref().map(|folder| folder.join(file_stem(test, &mut stems)));
        let (map, files) = match map_and_write(test, &settings, stem.as_deref()) {
            Ok(mapped) => mapped,
            Err(error) => {
                failures.push(format!("cannot map {name}: {error:#}"));
                continue;
            }
        };
        map.print(functions.len() == 1);
        violated += usize::from(map.is_violated());
        if map.count(Outcome::Held) + map.count(Outcome::Violated) == 0 {
            ui::warn(format_args!(
                "{name} checked no uniform group; narrow its `source` to where groups exist"
            ));
        }
        match args.save.as_ref().and_then(|_| map.saved()) {
            Some(_) if !test.deterministic => {
                ui::warn(format_args!("{name} is not saved: {NOT_DETERMINISTIC}"))
            }
            Some(Ok(region)) => regions.push(region),
            Some(Err(error)) => ui::warn(format_args!("{name} is not saved: {error}")),
            None => {}
        }
        let mut entry = map.json();
        entry["files"] = files.iter().map(|path| path.display().to_string()).collect();
        entries.push(entry);
    }

    say!("{} mapped, {violated} violated (seed {})", text::count(entries.len(), "relation"), settings.seed);
    if let Some(folder) = args.out.as_ref().filter(|_| !entries.is_empty()) {
        say!("maps and samples are in {}", folder.display());
    }
    if let Some(Err(error)) = args.save.as_ref().map(|path| save(path, &regions)) {
        failures.push(format!("{error:#}"));
    }
    let mut document = json!({ "seed": settings.seed, "relations": entries });
    if !failures.is_empty() {
        document["error"] = failures.join("\n").into();
    }
    ui::json(&document)?;
    if failures.is_empty() { Ok(Status::Success) } else { bail!("{}", failures.join("\n")) }
}

fn select<'a>(functions: &'a [Function], relation: Option<&str>) -> Result<Vec<&'a Test>> {
    let all = || functions.iter().flat_map(Function::relations);
    let tests: Vec<&Test> = all().filter(|test| relation.is_none_or(|name| test.name == name)).collect();
    match relation {
        _ if !tests.is_empty() => Ok(tests),
        Some(name) if all().next().is_some() => {
            bail!("no relation is named `{name}`; there are {}", listed(all().map(|test| &test.name)))
        }
        _ => bail!("there is no relation to map; try `cargo mr discover {}`", functions[0].short_name()),
    }
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let names: BTreeSet<String> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() { "none".to_owned() } else { Vec::from_iter(names).join(", ") }
}

/// Refuses `--axes` before any time is spent on sampling.
fn check_axes(tests: &[&Test], names: &[String]) -> Result<()> {
    if names.len() > MOST_DRAWN_AXES || names.iter().collect::<HashSet<_>>().len() < names.len() {
        bail!("--axes takes up to {MOST_DRAWN_AXES} different names");
    }
    if !names.is_empty() {
        let layouts: Vec<Layout> = tests.iter().map(|test| Layout::of(test)).collect::<Result<_, _>>()?;
        if layouts.iter().all(|layout| layout.find(names).is_none()) {
            let known = layouts.iter().flat_map(|layout| &layout.axes).map(|axis| &axis.name);
            bail!("no relation has the axes {}; the axes are: {}", listed(names.iter()), listed(known));
        }
    }
    Ok(())
}

/// `area-swap`, with a number added if that is `taken`, in any case of letters.
fn file_stem(test: &Test, taken: &mut HashSet<String>) -> String {
    let words = test.function.name.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let stem =
        words.filter(|word| !word.is_empty()).chain([test.name.as_str()]).collect::<Vec<_>>().join("-");
    let mut candidates = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
    candidates.find(|candidate| taken.insert(candidate.to_lowercase())).expect("numbers do not run out")
}

/// Maps `test`, and gives the files that it wrote, whose paths start with `stem`.
fn map_and_write<'a>(
    test: &'a Test,
    settings: &MapSettings,
    stem: Option<&Path>,
) -> Result<(RegionMap<'a>, Vec<PathBuf>)> {
    let Some(stem) = stem else { return Ok((RegionMap::of(test, settings)?, Vec::new())) };
    let [samples, follow_ups, picture] = ["csv", "follow-up.csv", "svg"].map(|end| stem.with_extension(end));
    let mut table = CsvFile::create(&samples)?;
    let map = RegionMap::with_table(test, settings, Some(&mut table))?;
    table.finish()?;
    let mut files = vec![samples];
    if map.write_follow_ups(&follow_ups)? {
        files.push(follow_ups);
    }
    if let Some(svg) = map.svg() {
        fs::write(&picture, svg).with_context(|| format!("cannot write {}", picture.display()))?;
        files.push(picture);
    }
    Ok((map, files))
}

fn save(path: &Path, regions: &[SavedRegion]) -> Result<()> {
    if regions.is_empty() {
        bail!(
            "there is no region to save in {}: that takes uniform samples that violate a deterministic relation of numbers",
            path.display()
        );
    }
    fs::write(path, SavedRegion::write_all(regions))
        .with_context(|| format!("cannot write {}", path.display()))?;
    say!(
        "saved {}; try `cargo mr simulate --region {}`",
        text::count(regions.len(), "region"),
        path.display()
    );
    Ok(())
}
