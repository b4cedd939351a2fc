//! Adding attributes to the user's own files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;

use super::{Arguments, Changes, Placement, SourceFile};
use crate::workspace::{Function, Workspace};

/// An attribute to add.
#[derive(Clone)]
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

/// Adds the attributes and builds the tests. If that fails or is interrupted, every file is put back.
/// Gives an outcome for each addition, in order.
pub fn add_attributes(workspace: &Workspace, additions: &[Addition]) -> Result<Vec<Added>> {
    let mut changes = Changes::new(workspace);
    let outcomes = plan_attributes(workspace.root(), additions, &mut changes)?;
    changes.apply(workspace)?;
    Ok(outcomes)
}

/// Like [`add_attributes`], but only adds to `changes`.
pub fn plan_attributes(root: &Path, additions: &[Addition], changes: &mut Changes) -> Result<Vec<Added>> {
    let mut by_function: BTreeMap<&Path, BTreeMap<_, Vec<usize>>> = BTreeMap::new();
    for (index, Addition { function, .. }) in additions.iter().enumerate() {
        let in_file = by_function.entry(&function.path).or_default();
        in_file.entry((function.line, function.short_name())).or_default().push(index);
    }

    let mut outcomes = vec![Added::AlreadyThere; additions.len()];
    for (path, functions) in by_function {
        let file = SourceFile::read(root, path)?;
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
                    changes.splice(&file, located.insertion(&arguments, Placement::OwnLine));
                }
            }
        }
    }
    Ok(outcomes)
}

/// `wanted`, with a number if it is `taken`.
pub fn take_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
    names.find(|name| taken.insert(name.clone())).expect("the numbers do not run out")
}
