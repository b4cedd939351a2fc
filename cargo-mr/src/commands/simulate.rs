//! `cargo mr simulate`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use console::style;
use mr_analysis::simulate::{
    DefaultGenerator, Experiment, Fscs, Halton, Measures, Random, Region, SavedRegion, Shape, Strategy,
};
use serde_json::json;

use super::Status;
use crate::options::Global;
use crate::text::{self, interval, percent, three_digits};
use crate::{say, ui};

/// The largest region file that is read, in MiB.
const LARGEST_FILE: u64 = 256;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// Shape of the artificial region
    #[arg(long, default_value = "block")]
    shape: ShapeName,
    /// Share of the domain that it covers, from 0.000001 to 1
    #[arg(long, default_value_t = 0.01)]
    rate: f64,
    /// Its number of dimensions, from 1 to 10
    #[arg(long, value_name = "N", default_value_t = 2)]
    dims: usize,
    /// Use a region that `cargo mr regions --save` wrote instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shape", "rate", "dims"])]
    region: Option<PathBuf>,
    /// Which of the file's regions, as NAME or FUNCTION::NAME [default: the first]
    #[arg(long, value_name = "NAME", requires = "region")]
    relation: Option<String>,
    /// Trials for each strategy, up to 1000000
    #[arg(long, value_name = "N", default_value_t = 1000)]
    trials: u64,
    /// Number of groups that the P-measure is for [default: 1/rate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    groups: Option<u64>,
    /// Strategies to run, with commas between [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    strategy: Vec<StrategyName>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShapeName {
    Block,
    Strip,
    Point,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum StrategyName {
    Random,
    #[value(alias = "fscs")]
    Art,
    Halton,
    Default,
}

impl From<ShapeName> for Shape {
    fn from(name: ShapeName) -> Self {
        match name {
            ShapeName::Block => Shape::Block,
            ShapeName::Strip => Shape::Strip,
            ShapeName::Point => Shape::Point,
        }
    }
}

impl StrategyName {
    fn strategy(self) -> Box<dyn Strategy> {
        match self {
            StrategyName::Random => Box::new(Random::default()),
            StrategyName::Art => Box::new(Fscs::default()),
            StrategyName::Halton => Box::new(Halton::default()),
            StrategyName::Default => Box::new(DefaultGenerator::default()),
        }
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Status> {
    let saved = args.region.as_deref().map(|path| load(path, args.relation.as_deref())).transpose()?;
    let region = match &saved {
        Some(saved) => Region::saved(saved)?,
        None => Region::artificial(args.shape.into(), args.rate, args.dims)?,
    };
    let mut experiment = Experiment::new(&region, args.trials)?.with_seed(global.seed());
    if let Some(groups) = args.groups {
        experiment = experiment.with_groups(groups);
    }

    let origin = saved.as_ref().map_or("artificial".to_owned(), full_name);
    say!(
        "{}: {} region in {}, rate {}; {}, seed {}\n",
        style(origin).bold(),
        region.shape(),
        text::count(region.domain().dimensions(), "dimension"),
        percent(region.rate()),
        text::count(args.trials as usize, "trial"),
        global.seed()
    );
    let all = <StrategyName as clap::ValueEnum>::value_variants().iter();
    let chosen = all.filter(|name| args.strategy.is_empty() || args.strategy.contains(name));
    let measure = |name: &StrategyName| {
        let mut strategy = name.strategy();
        let bar = ui::progress(strategy.name(), args.trials as usize);
        let measures = experiment.run_with_progress(&mut *strategy, || bar.inc(1));
        (strategy.name().to_owned(), measures)
    };
    let results: Vec<(String, Measures)> = chosen.map(measure).collect();
    print(&results, region.rate(), experiment.groups());

    let strategy_json = |(name, it): &(String, Measures)| {
        json!({
            "name": name,
            "f_measure": it.f_measure.value,
            "f_interval": [it.f_measure.low, it.f_measure.high],
            "f_ratio": it.f_measure.value * region.rate(),
            "p_measure": it.p_measure.value,
            "p_interval": [it.p_measure.low, it.p_measure.high],
            "seconds_per_group": it.time_per_group.as_secs_f64(),
            "unfinished": it.unfinished,
        })
    };
    ui::json(&json!({
        "region": {
            "function": saved.as_ref().map(SavedRegion::function),
            "name": saved.as_ref().map(SavedRegion::relation),
            "shape": region.shape(),
            "rate": region.rate(),
            "dims": region.domain().dimensions(),
        },
        "seed": global.seed(),
        "trials": args.trials,
        "groups": experiment.groups(),
        "strategies": results.iter().map(strategy_json).collect::<Vec<_>>(),
    }))?;
    Ok(Status::Success)
}

fn full_name(region: &SavedRegion) -> String {
    format!("{}::{}", region.function(), region.relation())
}

fn load(path: &Path, relation: Option<&str>) -> Result<SavedRegion> {
    let mut regions = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let names = |regions: &[SavedRegion]| regions.iter().map(full_name).collect::<Vec<_>>().join(", ");
    let all = names(&regions);
    if let Some(name) = relation {
        regions.retain(|region| name == region.relation() || name == full_name(region));
    }
    match regions.len() {
        0 => bail!("{} has no region of that name; it has {all}", path.display()),
        1 => {}
        _ => ui::note(format_args!("this is the first of {}; choose with --relation", names(&regions))),
    }
    Ok(regions.swap_remove(0))
}

fn read(path: &Path) -> Result<Vec<SavedRegion>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take((LARGEST_FILE << 20) + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE << 20 {
        bail!("it is over the limit of {LARGEST_FILE} MiB for a region file");
    }
    let text = String::from_utf8(bytes).context("it is damaged, or no region file: it is not UTF-8")?;
    Ok(SavedRegion::read_all(&text)?)
}

fn print(results: &[(String, Measures)], rate: f64, groups: u64) {
    let heads =
        ["strategy", "F-measure", "95% interval", "F × rate", "P-measure", "95% interval", "time per group"];
    let row = |(name, it): &(String, Measures)| {
        [
            name.clone(),
            three_digits(it.f_measure.value),
            interval(it.f_measure, three_digits),
            format!("{:.2}", it.f_measure.value * rate),
            percent(it.p_measure.value),
            interval(it.p_measure, percent),
            format!("{:.1?}", it.time_per_group).replace(".0ns", "ns"),
        ]
    };
    let heads = heads.map(|head| style(head).bold().to_string());
    ui::table("", [heads].into_iter().chain(results.iter().map(row)));
    say!(
        "\nF-measure: groups to the first violation; random testing expects {}.",
        three_digits(rate.recip())
    );
    say!("P-measure: the chance of a violation within {}.", text::count(groups as usize, "group"));
    for (name, measures) in results.iter().filter(|(_, measures)| measures.unfinished > 0) {
        let trials = text::count(measures.unfinished as usize, "trial");
        ui::warn(format_args!("`{name}` found no violation in {trials}, so its F-measure is a lower bound"));
    }
}
