//! Functions that read a number from a text. Drawn texts are seldom numerals, so these laws write their own.

use std::collections::BTreeMap;

use mr_runtime::value::{CollectionKind, Value};

use super::contents::item_type;
use super::search::{Answer, Search};
use crate::discovery::{Candidate, Law, Stopped};

/// Integers are tried up to this many bits, which is past every common type but `i128`.
const MOST_BITS: u32 = 100;

/// With more changes than this, what is accepted depends on more than size, as with a check digit.
const MOST_EDGES: usize = 12;

/// A `format!` string for a number without its sign, and the same as a function.
type Notation = (&'static str, fn(u128) -> String);

const NOTATIONS: [Notation; 7] = [
    ("0x{:x}", |n| format!("0x{n:x}")),
    ("0X{:X}", |n| format!("0X{n:X}")),
    ("#{:x}", |n| format!("#{n:x}")),
    ("0o{:o}", |n| format!("0o{n:o}")),
    ("0b{:b}", |n| format!("0b{n:b}")),
    ("0{:o}", |n| format!("0{n:o}")),
    ("0{}", |n| format!("0{n}")),
];

pub(super) fn try_laws(search: &mut Search) -> Result<(), Stopped> {
    let outline = search.outline;
    let [text] = &outline.operands[..] else { return Ok(()) };
    if !text.may_change || text.collection() != Some(CollectionKind::Text) {
        return Ok(());
    }
    let mut reader = Reader { search };
    if reader.integer(12)?.is_none() {
        return Ok(());
    }
    let stretches = reader.stretches()?;
    let mut laws = reader.integer_laws(&stretches);
    laws.extend(reader.float_law()?);
    laws.extend(reader.notation_law(&stretches)?);
    search.found.extend(laws);
    Ok(())
}

/// Consecutive integers that are all read back, into one variant of the output.
struct Stretch {
    low: i128,
    high: i128,
    /// Empty if the output is the number itself.
    variant: String,
}

struct Reader<'a, 'b> {
    search: &'a mut Search<'b>,
}

impl Reader<'_, '_> {
    fn read(&mut self, text: String) -> Result<Answer, Stopped> {
        Ok(self.search.calls_with(0, &[Value::Str(text)])?.swap_remove(0))
    }

    /// The variant in which `number` comes back, if it does.
    fn variant(&mut self, number: Value) -> Result<Option<String>, Stopped> {
        Ok(match self.read(number.to_string())? {
            Answer::Gave(output) if output == number => Some(String::new()),
            Answer::Gave(Value::Variant(name, held)) if held == [number] => Some(name),
            _ => None,
        })
    }

    fn integer(&mut self, n: i128) -> Result<Option<String>, Stopped> {
        self.variant(Value::Int(n))
    }

    fn stretches(&mut self) -> Result<Vec<Stretch>, Stopped> {
        let mut stretches: Vec<Stretch> = Vec::new();
        let (mut low, end) = (-1 << MOST_BITS, 1 << MOST_BITS);
        let (mut variant, mut edges) = (self.integer(low)?, 0);
        for next in probes().skip(1) {
            while self.integer(next)? != variant {
                edges += 1;
                if edges > MOST_EDGES {
                    return Ok(Vec::new());
                }
                let (mut last, mut first_other) = (low, next);
                while first_other - last > 1 {
                    let middle = last.midpoint(first_other);
                    if self.integer(middle)? == variant { last = middle } else { first_other = middle }
                }
                stretches.extend(variant.map(|variant| Stretch { low, high: last, variant }));
                (low, variant) = (first_other, self.integer(first_other)?);
            }
        }
        stretches.extend(variant.map(|variant| Stretch { low, high: end, variant }));
        Ok(stretches)
    }

    /// A law whose text is `written` from `vars`.
    fn law(&self, title: &str, vars: String, written: &str, rel: String) -> Candidate {
        let mut law = Candidate::law(Law::Numeral, title, String::new(), rel);
        law.vars = Some(vars);
        law.settings = vec![format!("source({} = {written})", self.search.outline.operands[0].name)];
        law
    }

    /// That the output is `number`, or holds it.
    fn gives(&self, variant: &str, number: &str) -> String {
        let [f, _] = self.search.inner_outputs();
        match item_type(&self.search.outline.output_type) {
            _ if variant.is_empty() => format!("{f} == {number}"),
            Some(ty) if ty != variant => format!("{f} == {ty}::{variant}({number} as _)"),
            _ => format!("{f} == {variant}({number} as _)"),
        }
    }

    fn integer_laws(&self, stretches: &[Stretch]) -> Vec<Candidate> {
        let n = self.search.outline.free_name("n");
        let mut ranges: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for Stretch { low, high, variant } in stretches {
            ranges.entry(variant).or_default().push(format!("{low}..={high}"));
        }
        let laws = ranges.into_iter().map(|(variant, ranges)| {
            let domain = ranges.into_iter().reduce(|all, next| format!("({all}).or({next})"));
            let vars = format!("{n}: i128 = {}", domain.unwrap_or_default());
            let title = format!("reads integers {variant}");
            self.law(&title, vars, &format!("{n}.to_string()"), self.gives(variant, &n))
        });
        laws.collect()
    }

    fn float_law(&mut self) -> Result<Option<Candidate>, Stopped> {
        let variant = self.variant(Value::Float(0.1))?;
        let is_general = variant == self.variant(Value::Float(-2.5e-7))?;
        let x = self.search.outline.free_name("x");
        Ok(variant.filter(|_| is_general).map(|variant| {
            let written = format!(r#"format!("{{:?}}", {x})"#);
            self.law("reads floats", format!("{x}: f64"), &written, self.gives(&variant, &x))
        }))
    }

    /// That other ways to write an integer give the same output.
    fn notation_law(&mut self, stretches: &[Stretch]) -> Result<Option<Candidate>, Stopped> {
        let (Some(first), Some(last)) = (stretches.first(), stretches.last()) else { return Ok(None) };
        let outline = self.search.outline;
        let (f, n) = (&outline.output, outline.free_name("n"));
        let signed = format!(r#"if {n} < 0 {{ "-" }} else {{ "" }}, {n}.abs()"#);
        let (sign, arguments) = if first.low < 0 { ("{}", &signed) } else { ("", &n) };
        let mut claims = Vec::new();
        for (template, write) in NOTATIONS {
            let mut agrees = true;
            for number in probes().filter(|it| (first.low..=last.high).contains(it)) {
                let other = format!("{}{}", if number < 0 { "-" } else { "" }, write(number.unsigned_abs()));
                agrees = agrees && self.read(other)? == self.read(number.to_string())?;
            }
            let written = format!(r#"format!("{sign}{template}", {arguments})"#);
            let call = outline.call(&[(0, &outline.operands[0].lent(&written))]);
            claims.extend(agrees.then(|| format!("{call} == {f}")));
        }
        let vars = format!("{n}: i128 = {}..={}", first.low, last.high);
        Ok((!claims.is_empty())
            .then(|| self.law("notations", vars, &format!("{n}.to_string()"), claims.join(" && "))))
    }
}

/// Integers of each sign and width, in rising order.
fn probes() -> impl Iterator<Item = i128> {
    const BITS: [u32; 7] = [0, 4, 12, 24, 48, 80, MOST_BITS];
    let sizes = BITS.map(|bits| 1 << bits);
    sizes.into_iter().rev().map(|size: i128| -size).chain([0]).chain(sizes)
}
