//! The relations that the paper's mapping rules give on a program's line, as attribute arguments.

use crate::programs::{Calls, Jump, Line};

/// It turns `x` into `(times * x + plus) / over`.
pub struct Operator {
    pub name: &'static str,
    times: i8,
    plus: i8,
    over: i8,
}

pub const OPERATORS: [Operator; 12] = [
    Operator { name: "Inc", times: 1, plus: 1, over: 1 },
    Operator { name: "Dec", times: 1, plus: -1, over: 1 },
    Operator { name: "Double", times: 2, plus: 0, over: 1 },
    Operator { name: "Half", times: 1, plus: 0, over: 2 },
    Operator { name: "Inc_Double", times: 2, plus: 2, over: 1 },
    Operator { name: "Double_Inc", times: 2, plus: 1, over: 1 },
    Operator { name: "Dec_Half", times: 1, plus: -1, over: 2 },
    Operator { name: "Half_Dec", times: 1, plus: -2, over: 2 },
    Operator { name: "Inc_Half", times: 1, plus: 1, over: 2 },
    Operator { name: "Half_Inc", times: 1, plus: 2, over: 2 },
    Operator { name: "Dec_Double", times: 2, plus: -2, over: 1 },
    Operator { name: "Double_Dec", times: 2, plus: -1, over: 1 },
];

/// What a guess may put between the follow-up's output and the source's.
pub const COMPARISONS: [(&str, &str); 5] =
    [("eq", "=="), ("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")];

impl Operator {
    /// The name of one of its relations.
    pub fn test(&self, kind: &str) -> String {
        format!("{}_{kind}", self.name.to_lowercase())
    }

    pub fn is_composite(&self) -> bool {
        self.name.contains('_')
    }

    /// `f2 = k*f + g`, with the `k` and `g` that the line implies.
    pub fn equality(&self, line: &Line) -> String {
        let (Operator { times, plus, over, .. }, Line { slope, intercept, .. }) = (self, line);
        let rest = format!("({}) * ({intercept}) + ({plus}) * ({slope})", over - times);
        self.relation(line, "equality", |f, f2| format!("{over}*{f2} == {times}*{f} + ({rest})"))
    }

    /// Each line rises, and each source is over 2, so the output moves as `x` does.
    pub fn inequality(&self, line: &Line) -> String {
        let sign = if (self.times, self.plus) > (self.over, 0) { ">" } else { "<" };
        self.comparison(line, "inequality", sign)
    }

    pub fn comparison(&self, line: &Line, kind: &str, sign: &str) -> String {
        self.relation(line, kind, |f, f2| format!("{f2} {sign} {f}"))
    }

    fn relation(&self, line: &Line, kind: &str, rel: impl Fn(&str, &str) -> String) -> String {
        let (Operator { name, times, plus, over }, Line { x, within, .. }) = (self, line);
        let settings = match line.calls {
            Calls::Directly => format!("dmo = \"{name}({x})\", valid = {within:?}"),
            Calls::InWriting => format!("when = \"({times}*{x} + ({plus})) % {over} == 0\""),
        };
        let (f, f2) = line.outputs(&format!("({times}*{x} + ({plus})) / {over}"));
        format!("name = {}, {}, {settings}, rel = {:?}", self.test(kind), line.draw, rel(&f, &f2))
    }
}

impl Line {
    /// JFuzz's operators besides `Inc` and `Dec`, each with the strongest relation that is true of it.
    pub fn jumps(&self) -> [String; 2] {
        [self.jump("to_zero", 0, &self.at_zero), self.jump("to_a_million", 1_000_000, &self.at_a_million)]
    }

    fn jump(&self, name: &str, to: u32, jump: &Jump) -> String {
        let Line { x, draw, within, slope, .. } = self;
        let (f, f2) = self.outputs(&to.to_string());
        let rel = match jump {
            Jump::Refused => "f.is_ok() && f2.is_err()".to_owned(),
            Jump::OnTheLine => format!("{f2} == {f} + ({slope}) * ({to} - {x})"),
            Jump::Falls(by) => format!("{f2} + {by} == {f}"),
        };
        let dmo = match self.calls {
            Calls::Directly => format!("dmo = \"{x} = {to}\", domain({x} = any()), "),
            Calls::InWriting => String::new(),
        };
        format!("name = {name}, {draw}, {dmo}when = {within:?}, rel = {rel:?}")
    }

    /// The measures of the source's output, and of that of a follow-up at `to`.
    fn outputs(&self, to: &str) -> (String, String) {
        let measure = |output: &str| match self.calls {
            Calls::Directly => format!("{}({output})", self.measure),
            Calls::InWriting => format!("{}(f(&style.write({output})))", self.measure),
        };
        match self.calls {
            Calls::Directly => (measure("f"), measure("f2")),
            Calls::InWriting => (measure(self.x), measure(to)),
        }
    }
}
