//! What the client asks for.

/// The options of `draw` and `run`. docs/protocol.md says what each does.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Only for `draw`.
    pub style: Style,
    /// Only for `draw`.
    pub constants: Vec<f64>,
    pub calls: Calls,
    pub scope: Scope,
    pub text: bool,
    pub labels: bool,
    /// With this the time limit is on one group. Without it, it is on as many as the server buffers.
    pub flush: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Mixed,
    Uniform,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Calls {
    #[default]
    All,
    Source,
    None,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Source,
    Domain,
}

/// The options of `test`.
#[derive(Clone, Debug)]
pub struct TestRun {
    pub seed: u64,
    pub cases: u64,
    pub style: Style,
    pub shrink: bool,
}

impl Request {
    pub(crate) fn draw_line(&self, seed: u64, count: usize) -> String {
        let mut line =
            format!("draw seed={seed} count={count}{}{}", self.style.option(), self.shared_options());
        if !self.constants.is_empty() {
            let numbers: Vec<String> = self.constants.iter().map(f64::to_string).collect();
            line += &format!(" constants={}", numbers.join(","));
        }
        line + "\n"
    }

    pub(crate) fn run_line(&self, count: usize) -> String {
        format!("run count={count}{}\n", self.shared_options())
    }

    fn shared_options(&self) -> String {
        let options = [
            (" calls=source", self.calls == Calls::Source),
            (" calls=none", self.calls == Calls::None),
            (" scope=domain", self.scope == Scope::Domain),
            (" text=1", self.text),
            (" labels=1", self.labels),
            (" flush=1", self.flush),
        ];
        options.iter().filter(|(_, on)| *on).map(|(option, _)| *option).collect()
    }
}

impl Style {
    fn option(self) -> &'static str {
        match self {
            Style::Mixed => "",
            Style::Uniform => " style=uniform",
        }
    }
}

impl TestRun {
    pub fn new(seed: u64, cases: u64) -> Self {
        Self { seed, cases, style: Style::Mixed, shrink: true }
    }

    pub(crate) fn line(&self) -> String {
        let shrink = if self.shrink { "" } else { " shrink=0" };
        format!("test seed={} cases={}{}{shrink}\n", self.seed, self.cases, self.style.option())
    }
}
