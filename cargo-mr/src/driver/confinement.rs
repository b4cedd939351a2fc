//! Keeping code that nobody vouches for from the user's files and from the network.
//!
//! A [`Program`](crate::workspace::Program) that has a [`Confinement`] is confined whenever the driver starts it.
//! The launcher applies the [`Rules`], and starts nothing if it cannot.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::launcher::{self, FAILED, Role};
use crate::files::TempFolder;
use crate::options::RunOptions;
use crate::ui;

/// Where confined code may write, besides a temp folder of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Folders {
    /// Folders of ours. An isolated process alone sees what it writes there.
    pub own: Vec<PathBuf>,
    /// The user's folder, to which links in `own` lead. It never changes, though to an isolated process it seems to.
    pub linked: PathBuf,
    /// For files that the command reads afterwards.
    pub shared: PathBuf,
}

/// The strongest confinement that this system offers.
#[derive(Debug)]
pub struct Confinement {
    folders: Folders,
    in_namespaces: bool,
}

/// The confinement of one process.
#[derive(Serialize, Deserialize)]
pub(crate) struct Rules {
    pub(super) folders: Folders,
    pub(super) temp: PathBuf,
    pub(super) in_namespaces: bool,
}

impl Confinement {
    /// `None` under `--unconfined`. Where the system offers none, the user must agree to go without.
    pub fn new(folders: Folders, options: &RunOptions) -> Result<Option<Self>> {
        if options.unconfined {
            return Ok(None);
        }
        let mut refusal = String::new();
        for in_namespaces in [true, false] {
            let confinement = Self { folders: folders.clone(), in_namespaces };
            match confinement.refusal().context("cannot try out confinement")? {
                None => return Ok(Some(confinement)),
                Some(cause) => refusal = cause,
            }
        }
        ask_to_go_without(&refusal).map(|()| None)
    }

    /// Whether each process has files and a network of its own, so that several cannot disturb each other.
    pub fn isolates(&self) -> bool {
        self.in_namespaces
    }

    /// What to add when code that is known to be right fails under this confinement.
    pub fn advice(&self) -> String {
        let network =
            if self.in_namespaces { "reach only servers that it starts" } else { "reach no server" };
        format!(
            "The test ran confined: it could write only in a copy of the workspace and in `env::temp_dir()`, \
             and {network}. If it needs more, and no harm can come of that, pass --unconfined."
        )
    }

    /// The rules for a new process, and its temp folder, which must outlive it.
    pub(super) fn rules(&self) -> io::Result<(Rules, TempFolder)> {
        let temp = TempFolder::new()?;
        let Self { folders, in_namespaces } = self;
        Ok((
            Rules { folders: folders.clone(), temp: temp.path().to_owned(), in_namespaces: *in_namespaces },
            temp,
        ))
    }

    /// Why the system does not allow this confinement, if it does not.
    fn refusal(&self) -> io::Result<Option<String>> {
        let (rules, _temp) = self.rules()?;
        let role = Role::Test { memory: RunOptions::DEFAULT_MEMORY, rules: Some(rules) };
        let output = launcher::without_child(role)?.stdin(Stdio::null()).output()?;
        let cause = String::from_utf8_lossy(&output.stderr);
        Ok((!output.status.success()).then(|| cause.trim().trim_start_matches(FAILED).to_owned()))
    }
}

fn ask_to_go_without(cause: &str) -> Result<()> {
    // One command may open several copies, and asks once.
    static HAS_AGREED: AtomicBool = AtomicBool::new(false);
    if HAS_AGREED.load(Relaxed) {
        return Ok(());
    }
    let danger = format!(
        "this system cannot confine the code that is to run ({cause}), so that code could change any of your files \
         and reach any server"
    );
    if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
        bail!("{danger}; if no harm can come of that, pass --unconfined");
    }
    ui::warn(danger);
    ui::status("Run it unconfined? [y/N]");
    let answer = io::stdin().lines().next().transpose().context("cannot read the answer")?;
    match answer.unwrap_or_default().trim().to_lowercase().as_str() {
        "y" | "yes" => {
            HAS_AGREED.store(true, Relaxed);
            Ok(())
        }
        _ => bail!("nothing was run unconfined; --unconfined does so without asking"),
    }
}
