//! What the server sends. docs/protocol.md says what each field means.

use serde::{Deserialize, Deserializer, Serialize};

use super::Tape;

/// One of our tests.
#[derive(Clone, Debug, Deserialize)]
pub struct Description {
    /// The name that the test harness knows.
    pub test: String,
    pub function: FunctionInfo,
    pub name: String,
    pub role: Role,
    pub line: usize,
    /// Empty if there is none, as are `rel` and `tol`.
    #[serde(deserialize_with = "or_default")]
    pub dmo: String,
    #[serde(deserialize_with = "or_default")]
    pub rel: String,
    pub compose: Vec<String>,
    /// What the relation calls the source output: `f`, unless renamed.
    pub output: String,
    /// Pairs of a target and its domain, as is `source`.
    pub domain: Vec<(String, String)>,
    pub source: Vec<(String, String)>,
    pub valid: Vec<String>,
    pub when: Vec<String>,
    pub vars: Vec<Var>,
    #[serde(deserialize_with = "or_default")]
    pub tol: String,
    pub cases: Option<u64>,
    pub sources: usize,
    pub follow_ups: usize,
    pub deterministic: bool,
}

impl Description {
    /// How many source and follow-up calls a group has: `1-1`, `1-N`, `M-1` or `M-N`.
    pub fn class(&self) -> &'static str {
        match (self.sources > 1, self.follow_ups > 1) {
            (false, false) => "1-1",
            (false, true) => "1-N",
            (true, false) => "M-1",
            (true, true) => "M-N",
        }
    }

    /// The relation on one line: `Inc(a) => eq(f + b)`.
    pub fn statement(&self) -> String {
        let whole = if !self.compose.is_empty() {
            format!("compose({})", self.compose.join(", "))
        } else if self.dmo.is_empty() {
            self.rel.clone()
        } else {
            format!("{} => {}", self.dmo, self.rel)
        };
        whole.lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct FunctionInfo {
    /// `area`, `Panel::price` or `<Panel as Outline>::outline`.
    pub name: String,
    /// The module's path, starting with the crate's name.
    pub module: String,
    /// As `file!()` gives it: relative to the workspace's root, if it lies inside.
    pub file: String,
    pub line: usize,
    /// The return type.
    pub output: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
}

impl Parameter {
    /// The names by which a relation knows it: several for a pattern such as `(x, y)`, and none for `_`.
    pub fn bindings(&self) -> Vec<String> {
        struct Names(Vec<String>);
        impl syn::visit::Visit<'_> for Names {
            fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
                self.0.push(pattern.ident.to_string());
            }
        }
        let mut names = Names(Vec::new());
        match syn::parse::Parser::parse_str(syn::Pat::parse_single, &self.name) {
            Ok(pattern) => syn::visit::Visit::visit_pat(&mut names, &pattern),
            Err(_) => names.0.push(self.name.clone()),
        }
        names.0
    }
}

/// An entry of `vars`. `ty` is empty if the attribute gives none.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Var {
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub ty: String,
    #[serde(deserialize_with = "or_default")]
    pub domain: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Relation,
    Special,
    Discover,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Constants {
    #[serde(deserialize_with = "finite_numbers")]
    pub numbers: Vec<f64>,
    pub texts: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Group {
    pub verdict: Verdict,
    /// Why it was skipped.
    #[serde(default)]
    pub cause: String,
    #[serde(default)]
    pub message: String,
    #[serde(default)]
    pub tape: Tape,
    /// With `text`: the name and `Debug` text of each parameter and `vars` entry.
    #[serde(default)]
    pub inputs: Vec<(String, String)>,
    /// With `text`.
    #[serde(default)]
    pub calls: Vec<Call>,
    /// With `labels`: one for each choice of the tape.
    #[serde(default)]
    pub choices: Vec<ChoiceLabel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Held,
    Excused,
    Skipped,
    Violated,
    Panicked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub role: CallRole,
    pub arguments: Vec<String>,
    /// `None` if the call did not return.
    pub output: Option<String>,
    /// The name and value of each `&mut` parameter that `after` or `after2` reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CallRole {
    Source,
    FollowUp,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ChoiceLabel {
    pub label: String,
    pub kind: ChoiceKind,
    pub low: f64,
    pub high: f64,
    pub bounded: bool,
    #[serde(default)]
    pub options: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChoiceKind {
    Int,
    Float,
    Char,
    Length,
    Option,
}

/// The outcome of a whole test.
#[derive(Clone, Debug, Deserialize)]
pub struct RunResult {
    pub verdict: RunVerdict,
    pub checked: u64,
    #[serde(default)]
    pub excused: u64,
    /// Counts by cause.
    #[serde(default)]
    pub skipped: Vec<(String, u64)>,
    /// What `cargo test` prints. Empty if there is none, as are `replay` and `keep`.
    #[serde(default, deserialize_with = "or_default")]
    pub report: String,
    #[serde(default, deserialize_with = "or_default")]
    pub replay: String,
    #[serde(default, deserialize_with = "or_default")]
    pub keep: String,
    /// The failing group.
    #[serde(default)]
    pub group: Option<Group>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunVerdict {
    Held,
    Violated,
    Panicked,
    Unchecked,
    Error,
}

pub(crate) enum Message {
    Test(Box<Description>),
    Constants(Constants),
    Group(Group),
    Result(Box<RunResult>),
    Done,
    Error(String),
}

impl Message {
    pub(crate) fn parse(json: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Head {
            kind: String,
            version: Option<u32>,
            message: Option<String>,
        }
        fn read<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T, String> {
            let start = || String::from_utf8_lossy(&json[..json.len().min(300)]);
            serde_json::from_slice(json).map_err(|error| format!("{error} in {}", start()))
        }

        // Groups come by the million, so they are read only once.
        if json.starts_with(br#"{"kind":"group""#) {
            return read(json).map(Message::Group);
        }
        let head: Head = read(json)?;
        if let Some(version) = head.version.filter(|&version| version != super::VERSION) {
            return Err(format!("it speaks version {version} of the protocol, not {}", super::VERSION));
        }
        match head.kind.as_str() {
            "test" => read(json).map(Message::Test),
            "constants" => read(json).map(Message::Constants),
            "group" => read(json).map(Message::Group),
            "result" => read(json).map(Message::Result),
            "done" => Ok(Message::Done),
            "error" => Ok(Message::Error(head.message.unwrap_or_default())),
            other => Err(format!("it sent a message of the unknown kind `{other}`")),
        }
    }
}

fn or_default<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

/// JSON has no infinity, so one arrives as `null`.
fn finite_numbers<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<f64>, D::Error> {
    Ok(Vec::<Option<f64>>::deserialize(input)?.into_iter().flatten().collect())
}
