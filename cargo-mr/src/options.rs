//! The options that subcommands share.

use std::num::NonZero;
use std::path::PathBuf;

use mr_runtime::wire::Variables;

/// Options that every subcommand takes, before or after its name.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Common options")]
pub struct Global {
    /// Seed for everything that is drawn [default: $MR_SEED, else 0]
    #[arg(long, global = true, value_name = "N", value_parser = Variables::parse_seed)]
    seed: Option<u64>,
    /// The seed of `MR_SEED`.
    #[arg(skip)]
    inherited_seed: Option<u64>,
    /// Test programs and compilers to run at once [default: the number of cores]
    #[arg(short, long, global = true, value_name = "N")]
    pub jobs: Option<NonZero<usize>>,
    /// Print one JSON document on standard output, and nothing else there
    #[arg(long, global = true)]
    pub json: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: clap::ColorChoice,
}

impl Global {
    /// Reads `MR_SEED`, unless `--seed` is given.
    pub fn read_environment(&mut self) -> anyhow::Result<()> {
        if self.seed.is_none() {
            self.inherited_seed = Variables::of_this_process().seed().map_err(anyhow::Error::msg)?;
        }
        Ok(())
    }

    /// The seed to use. It is fixed by default, so that a command gives the same answer twice.
    pub fn seed(&self) -> u64 {
        self.given_seed().unwrap_or(0)
    }

    /// The seed, if the user chose one.
    pub fn given_seed(&self) -> Option<u64> {
        self.seed.or(self.inherited_seed)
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
    /// Build for this platform, and run the tests through its `runner`
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// Override a setting of cargo's, or read a further file of them
    #[arg(long, value_name = "KEY=VALUE|PATH")]
    pub config: Vec<String>,
    /// Folder for everything that is built
    #[arg(long, value_name = "DIR")]
    pub target_dir: Option<PathBuf>,
    /// Do not change Cargo.lock
    #[arg(long)]
    pub locked: bool,
    /// Do not use the network
    #[arg(long)]
    pub offline: bool,
    #[command(flatten)]
    pub running: RunOptions,
    /// Variables that the command itself sets for cargo.
    #[arg(skip)]
    pub environment: Vec<(&'static str, PathBuf)>,
}

/// What test programs may do.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Limits")]
pub struct RunOptions {
    /// Memory that each test process may take, on Linux [default: 4096, and 512 for a mutant]
    #[arg(long, value_name = "MIB", value_parser = clap::value_parser!(u64).range(32..=1 << 30))]
    pub memory_limit: Option<u64>,
    /// Let mutated, fuzzed or unannotated code change any file and reach any server
    #[arg(long)]
    pub unconfined: bool,
}

impl RunOptions {
    /// In bytes.
    pub const DEFAULT_MEMORY: u64 = 4 << 30;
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
    /// The arguments that choose packages, features, profile and platform.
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
            ("target", self.target.as_slice()),
            ("config", &self.config),
        ];
        arguments(&switches, &lists)
    }

    /// What cargo calls the folder of the chosen profile.
    pub(crate) fn profile_folder(&self) -> &str {
        match self.profile.as_deref().unwrap_or(if self.release { "release" } else { "test" }) {
            "dev" | "test" => "debug",
            "bench" => "release",
            other => other,
        }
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
