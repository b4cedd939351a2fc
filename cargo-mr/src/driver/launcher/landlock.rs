//! The kernel's access rules, which bind this process and all that it starts.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
    path_beneath_rules,
};

use crate::driver::confinement::Rules;

/// An older kernel enforces the part of this that it knows.
const NEWEST: ABI = ABI::V10;
const HARMLESS_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];

/// `covered` is a further folder, in which nothing that is written reaches the disk.
pub(super) fn restrict(rules: &Rules, covered: Option<&PathBuf>) -> Result<()> {
    let writing = AccessFs::from_write(NEWEST);
    let mut ruleset = Ruleset::default().handle_access(writing)?.scope(Scope::from_all(NEWEST))?;
    if !rules.in_namespaces {
        // Landlock knows only ports, so it cannot tell a server of the test's from any other.
        ruleset = ruleset.handle_access(AccessNet::ConnectTcp | AccessNet::ConnectSendUdp)?;
    }
    let writable = rules.folders.own.iter().chain([&rules.folders.shared, &rules.temp]).chain(covered);
    let status = ruleset
        .create()?
        .add_rules(path_beneath_rules(writable, writing))?
        .add_rules(path_beneath_rules(HARMLESS_DEVICES, writing))?
        .restrict_self()?;
    // In the namespaces every other mount is read-only, which is enough by itself.
    ensure!(
        rules.in_namespaces || status.ruleset != RulesetStatus::NotEnforced,
        "the kernel has no Landlock"
    );
    Ok(())
}
