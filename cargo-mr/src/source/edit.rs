//! Adding attributes to the user's own files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{Arguments, Placement, SourceFile, Splice, splice};
use crate::files::write_atomically;
use crate::interrupt::OnInterrupt;
use crate::ui;
use crate::workspace::{Function, Workspace};

/// An attribute to add.
pub struct Addition<'a> {
    /// From the user's own build, not a scratch copy's.
    pub function: &'a Function,
    /// The test's name. It gets a number if the function has a test of that name.
    pub name: Option<String>,
    /// The other arguments, on one line: `dmo = "Inc(a)", rel = "eq(f + b)"`.
    pub arguments: String,
}

/// What became of an [`Addition`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Added {
    /// The whole attribute, as it now stands in the file.
    Written(String),
    /// The function has the same attribute already, perhaps under another name.
    AlreadyThere,
}

struct Change {
    path: PathBuf,
    old: String,
    new: String,
}

/// Adds the attributes and builds the tests. If that fails or is interrupted, every file is put back.
/// Gives an outcome for each addition, in order.
pub fn add_attributes(workspace: &Workspace, additions: &[Addition]) -> Result<Vec<Added>> {
    let (changes, outcomes) = plan(workspace.root(), additions)?;
    if changes.is_empty() {
        return Ok(outcomes);
    }
    let changes = std::sync::Arc::new(changes);
    let ((), _guard) = OnInterrupt::after(|| {
        let apply = |change: &Change| replace(&change.path, &change.old, &change.new);
        changes.iter().try_for_each(apply).inspect_err(|_| restore(&changes))?;
        let changes = changes.clone();
        anyhow::Ok(((), move || restore(&changes)))
    })?;

    let _spinner = ui::spinner("checking that the new attributes compile");
    let build = workspace.build_quietly().inspect_err(|_| restore(&changes))?;
    if !build.succeeded {
        restore(&changes);
        ui::status(build.failure_text());
        bail!("the new attributes do not compile, so the source has been put back as it was");
    }
    Ok(outcomes)
}

fn plan(root: &Path, additions: &[Addition]) -> Result<(Vec<Change>, Vec<Added>)> {
    let mut by_function: BTreeMap<&Path, BTreeMap<_, Vec<usize>>> = BTreeMap::new();
    for (index, Addition { function, .. }) in additions.iter().enumerate() {
        let in_file = by_function.entry(&function.path).or_default();
        in_file.entry((function.line, function.short_name())).or_default().push(index);
    }

    let (mut changes, mut outcomes) = (Vec::new(), vec![Added::AlreadyThere; additions.len()]);
    for (path, functions) in by_function {
        let file = SourceFile::read(root, path)?;
        let mut splices: Vec<Splice> = Vec::new();
        for indices in functions.into_values() {
            let function = additions[indices[0]].function;
            let located = file.locate(function)?;
            let present = || located.markers.iter().map(|marker| &marker.arguments);
            let mut meanings: BTreeSet<_> = present().map(Arguments::meaning).collect();
            // A relation that `cfg_attr` turns off in this build has a name too, but no test.
            let given = present().filter_map(|it| Some(it.get("name")?.content()?.to_string()));
            let mut names: BTreeSet<String> =
                function.tests.iter().map(|it| it.name.clone()).chain(given).collect();
            for index in indices {
                let Addition { name, arguments, .. } = &additions[index];
                if meanings.insert(arguments.parse::<Arguments>()?.meaning()) {
                    let name = name.as_ref().map(|name| format!("name = {}, ", take_name(name, &mut names)));
                    let arguments = name.unwrap_or_default() + arguments;
                    outcomes[index] = Added::Written(located.attribute(&arguments));
                    splices.push(located.insertion(&arguments, Placement::OwnLine));
                }
            }
        }
        if !splices.is_empty() {
            changes.push(Change {
                path: root.join(path),
                new: splice(&file.text, &splices).0,
                old: file.text,
            });
        }
    }
    Ok((changes, outcomes))
}

fn take_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| taken.insert(name.clone())).expect("the numbers do not run out")
}

fn restore(changes: &[Change]) {
    for Change { path, old, new } in changes {
        let untouched = fs::read_to_string(path).is_ok_and(|text| text == *old);
        if !untouched && let Err(error) = replace(path, new, old) {
            ui::warn(format_args!("the new attributes are still in {}: {error:#}", path.display()));
        }
    }
}

/// Refuses a file that no longer holds `expected`, so that an edit made meanwhile is not lost.
fn replace(path: &Path, expected: &str, new: &str) -> Result<()> {
    let now = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(now == expected.as_bytes(), "{} was changed while the command ran", path.display());
    write_atomically(path, new.as_bytes())
}
