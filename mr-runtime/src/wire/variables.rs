//! The environment variables that a test and `cargo mr` both obey, so that the two read them alike.

use std::ffi::OsString;

/// Reads variables through a function that looks one up.
#[derive(Clone, Copy)]
pub struct Variables<'a>(pub &'a dyn Fn(&str) -> Option<OsString>);

impl Variables<'_> {
    pub fn of_this_process() -> Self {
        Variables(&|name| std::env::var_os(name))
    }

    /// An empty variable counts as unset, as scripts expect.
    pub fn text(self, name: &str) -> Option<String> {
        self.0(name).map(|value| value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
    }

    pub fn seed(self) -> Result<Option<u64>, String> {
        self.text("MR_SEED").map(|text| whole_number("MR_SEED", &text, 0)).transpose()
    }

    /// Reads a seed that is given in another way than by `MR_SEED`.
    pub fn parse_seed(text: &str) -> Result<u64, String> {
        whole_number("the seed", text, 0)
    }

    pub fn cases(self) -> Result<Option<u64>, String> {
        self.text("MR_CASES").map(|text| whole_number("MR_CASES", &text, 1)).transpose()
    }

    /// What is needed to choose the seed of any test.
    pub fn seeding(self) -> Result<Seeding, String> {
        let in_ci = self.text("CI").is_some_and(|value| value != "false" && value != "0");
        Ok(Seeding { given: self.seed()?, in_ci })
    }
}

/// What `MR_SEED` and `CI` say.
#[derive(Clone, Copy)]
pub struct Seeding {
    given: Option<u64>,
    in_ci: bool,
}

impl Seeding {
    /// The seed of a test, unless it is to be fresh. `own` is that of its attribute.
    pub fn fixed_seed(self, own: Option<u64>, identity: u64) -> Option<u64> {
        self.given.or(own).or(self.in_ci.then_some(identity % 1_000_000_000))
    }
}

fn whole_number(name: &str, text: &str, least: u64) -> Result<u64, String> {
    match text.replace('_', "").parse() {
        Ok(number) if number >= least => Ok(number),
        _ => Err(format!("{name} is `{text}`, and must be a whole number from {least} to {}", u64::MAX)),
    }
}
