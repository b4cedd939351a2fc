//! The options that subcommands share.

use std::path::PathBuf;

/// Options that every subcommand takes, before or after its name.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Common options")]
pub struct Global {
    /// Seed for everything that is drawn [default: $MR_SEED, else 0]
    #[arg(long, global = true, value_name = "N", env = "MR_SEED", hide_env = true, value_parser = parse_seed)]
    seed: Option<Seed>,
    /// Print one JSON document on standard output, and nothing else there
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: clap::ColorChoice,
}

/// A parsed `--seed`. `None` stands for an empty `MR_SEED`, which is how CI systems often spell an unset variable.
#[derive(Clone, Copy, Debug)]
struct Seed(Option<u64>);

fn parse_seed(text: &str) -> Result<Seed, String> {
    match text.trim() {
        "" => Ok(Seed(None)),
        digits => match digits.parse() {
            Ok(seed) => Ok(Seed(Some(seed))),
            Err(_) => Err(format!("--seed and MR_SEED take a whole number from 0 to {}", u64::MAX)),
        },
    }
}

impl Global {
    /// The seed to use. It is fixed by default, so that a command gives the same answer twice.
    pub fn seed(&self) -> u64 {
        self.given_seed().unwrap_or(0)
    }

    /// The seed, if the user chose one.
    pub fn given_seed(&self) -> Option<u64> {
        self.seed.and_then(|seed| seed.0)
    }
}

/// Which functions a subcommand works on. Flatten it into the subcommand's `Args`, as the last field.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Selection {
    /// Only this function: its name, its path, or a part of either
    #[arg(value_name = "FUNCTION")]
    pub function: Option<String>,
    #[command(flatten)]
    pub cargo: CargoOptions,
}

/// The options that are passed on to cargo.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Cargo options")]
pub struct CargoOptions {
    /// Package to work on
    #[arg(short, long, value_name = "SPEC")]
    pub package: Vec<String>,
    /// Work on every package in the workspace
    #[arg(long)]
    pub workspace: bool,
    /// Leave a package out of --workspace
    #[arg(long, value_name = "SPEC", requires = "workspace")]
    pub exclude: Vec<String>,
    /// Path to Cargo.toml
    #[arg(long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Features to turn on, with spaces or commas between
    #[arg(short = 'F', long)]
    pub features: Vec<String>,
    /// Turn on all features
    #[arg(long)]
    pub all_features: bool,
    /// Leave the `default` feature off
    #[arg(long)]
    pub no_default_features: bool,
    #[command(flatten)]
    pub targets: Targets,
    /// Build with optimisations
    #[arg(short, long)]
    pub release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME", conflicts_with = "release")]
    pub profile: Option<String>,
    /// Folder for everything that is built
    #[arg(long, value_name = "DIR")]
    pub target_dir: Option<PathBuf>,
    /// Do not change Cargo.lock
    #[arg(long)]
    pub locked: bool,
    /// Do not use the network
    #[arg(long)]
    pub offline: bool,
}

/// Cargo's target selection. With none, the targets are those whose tests `cargo test` runs.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct Targets {
    /// Only the library
    #[arg(long)]
    pub lib: bool,
    /// Only this binary
    #[arg(long, value_name = "NAME")]
    pub bin: Vec<String>,
    /// All binaries
    #[arg(long)]
    pub bins: bool,
    /// Only this example
    #[arg(long, value_name = "NAME")]
    pub example: Vec<String>,
    /// All examples
    #[arg(long)]
    pub examples: bool,
    /// Only this integration test
    #[arg(long, value_name = "NAME")]
    pub test: Vec<String>,
    /// All targets that have `test = true` (the default)
    #[arg(long)]
    pub tests: bool,
    /// All targets
    #[arg(long)]
    pub all_targets: bool,
}

impl CargoOptions {
    /// The arguments that choose packages, features and profile.
    pub(crate) fn build_arguments(&self) -> Vec<String> {
        let switches = [
            ("workspace", self.workspace),
            ("all-features", self.all_features),
            ("no-default-features", self.no_default_features),
            ("release", self.release),
            ("locked", self.locked),
            ("offline", self.offline),
        ];
        let lists = [
            ("package", &self.package[..]),
            ("exclude", &self.exclude),
            ("features", &self.features),
            ("profile", self.profile.as_slice()),
        ];
        arguments(&switches, &lists)
    }
}

impl Targets {
    pub(crate) fn arguments(&self) -> Vec<String> {
        let switches = [
            ("lib", self.lib),
            ("bins", self.bins),
            ("examples", self.examples),
            ("tests", self.tests),
            ("all-targets", self.all_targets),
        ];
        let lists = [("bin", &self.bin[..]), ("example", &self.example), ("test", &self.test)];
        let chosen = arguments(&switches, &lists);
        if chosen.is_empty() { vec!["--tests".to_owned()] } else { chosen }
    }
}

fn arguments(switches: &[(&str, bool)], lists: &[(&str, &[String])]) -> Vec<String> {
    let on = switches.iter().filter(|(_, on)| *on).map(|(name, _)| format!("--{name}"));
    let valued =
        lists.iter().flat_map(|(name, values)| values.iter().map(move |value| format!("--{name}={value}")));
    on.chain(valued).collect()
}
