//! The six programs, each with the part of its domain on which the operators are compared.

pub struct Program {
    pub name: &'static str,
    pub module: &'static str,
    /// Its main function.
    pub function: &'static str,
    pub source: &'static str,
    /// The mutation score that the paper gives.
    pub paper: f64,
    pub line: Line,
}

/// Where the specification makes the output `slope * x + intercept`. Each field is attribute text.
pub struct Line {
    pub x: &'static str,
    pub calls: Calls,
    /// Settings that draw a source on the line.
    pub draw: &'static str,
    /// True of a call on the line.
    pub within: &'static str,
    /// A function from an output to the number that lies on the line, or nothing if the output is that number.
    pub measure: &'static str,
    pub slope: &'static str,
    pub intercept: &'static str,
    pub at_zero: Jump,
    pub at_a_million: Jump,
}

pub enum Calls {
    /// `x` is a parameter, so a `dmo` changes it.
    Directly,
    /// `x` is a drawn value, which `style` writes as a numeral.
    InWriting,
}

/// What the specification says of a follow-up with a fixed `x`.
pub enum Jump {
    Refused,
    OnTheLine,
    /// The output is this much lower.
    Falls(&'static str),
}

pub const PROGRAMS: [Program; 6] = [
    Program {
        name: "ATM",
        module: "atm",
        function: "transfer",
        source: include_str!("../../atm.rs"),
        paper: 1.0,
        line: Line {
            x: "amount",
            calls: Calls::Directly,
            draw: "source(amount = 300..=4500)",
            within: "spec::slope(mode).from <= amount && amount <= spec::slope(mode).to",
            measure: "spec::commission",
            slope: "spec::slope(mode).rate",
            intercept: "0",
            at_zero: Jump::Refused,
            at_a_million: Jump::Refused,
        },
    },
    Program {
        name: "BillCal",
        module: "bill_cal",
        function: "phone_bill",
        source: include_str!("../../bill_cal.rs"),
        paper: 0.5714,
        line: Line {
            x: "minutes",
            calls: Calls::Directly,
            draw: "source(minutes = 50..=8000, data = 0..=40)",
            within: "minutes >= spec::free_minutes(letter, fee)",
            measure: "",
            slope: "spec::minute_rate(fee)",
            intercept: "fee - spec::minute_rate(fee) * spec::free_minutes(letter, fee)",
            at_zero: Jump::Falls("spec::minute_rate(fee) * (minutes - spec::free_minutes(letter, fee))"),
            at_a_million: Jump::OnTheLine,
        },
    },
    Program {
        name: "BaggBill",
        module: "bagg_bill",
        function: "baggage_fee",
        source: include_str!("../../bagg_bill.rs"),
        paper: 0.9836,
        line: Line {
            x: "luggage",
            calls: Calls::Directly,
            draw: "source(luggage = 3..200)",
            within: "luggage >= spec::allowance(class, student, international)",
            measure: "",
            slope: "0.015 * economy_fare",
            intercept: "-0.015 * economy_fare * spec::allowance(class, student, international)",
            at_zero: Jump::Falls(
                "0.015 * economy_fare * (luggage - spec::allowance(class, student, international))",
            ),
            at_a_million: Jump::Refused,
        },
    },
    Program {
        name: "ParkingFee",
        module: "parking_fee",
        function: "parking_fee",
        source: include_str!("../../parking_fee.rs"),
        paper: 0.555,
        line: Line {
            x: "hours",
            calls: Calls::Directly,
            draw: "source(hours = one_of((4..=24).map(f64::from)), coupon = false, declared = one_of([None]))",
            within: "hours >= 4 && hours % 1 == 0",
            measure: "",
            slope: "spec::hourly(vehicle, weekend, 5.0)",
            intercept: "{ if weekend { -9.0 } else { -6.0 } }",
            at_zero: Jump::Refused,
            at_a_million: Jump::Refused,
        },
    },
    Program {
        name: "NumberUtil",
        module: "number_util",
        function: "create_number",
        source: include_str!("../../number_util.rs"),
        paper: 1.0,
        line: Line {
            x: "n",
            calls: Calls::InWriting,
            draw: "vars(n: i128 = 3..=i64::MAX, style: spec::Style = any())",
            within: "n >= 0",
            measure: "spec::whole",
            slope: "1",
            intercept: "0",
            at_zero: Jump::OnTheLine,
            at_a_million: Jump::OnTheLine,
        },
    },
    Program {
        name: "TaxBill",
        module: "tax_bill",
        function: "line_tax",
        source: include_str!("../../tax_bill.rs"),
        paper: 0.9965,
        line: Line {
            x: "quantity",
            calls: Calls::Directly,
            draw: "source(quantity = 200..=1000)",
            within: "quantity >= 200",
            measure: "",
            slope: "price * (spec::rate(goods, imported, local) + 0.05)",
            intercept: "-10 * price",
            at_zero: Jump::Falls("price * (quantity * (spec::rate(goods, imported, local) + 0.05) - 10)"),
            at_a_million: Jump::Refused,
        },
    },
];

impl Program {
    /// The source with these attribute arguments in place of its relations, and every line where it was.
    pub fn with_relations(&self, relations: &[String]) -> String {
        let attributes: String = relations.iter().map(|it| format!("#[metamorphic({it})] ")).collect();
        let signature = format!("pub fn {}(", self.function);
        let mut lines = self.source.lines();
        let mut text = String::new();
        let mut settings = String::new();
        while let Some(line) = lines.next() {
            if line.starts_with("#[metamorphic(") {
                let mut attribute = line.to_owned();
                while !attribute.ends_with(")]") {
                    attribute += lines.next().expect("the attribute is closed");
                    text.push('\n');
                }
                if !attribute.contains("name = ") {
                    settings += &attribute;
                }
            } else if line.starts_with(&signature) {
                text += &format!("{settings} {attributes}{line}");
            } else {
                text += line;
            }
            text.push('\n');
        }
        text
    }
}

#[test]
fn replacing_the_relations_moves_no_line_and_keeps_the_settings() {
    for program in &PROGRAMS {
        let text = program.with_relations(&["name = only".to_owned()]);
        assert_eq!(text.lines().count(), program.source.lines().count());
        assert_eq!((text.matches("#[metamorphic(").count(), text.matches("name = ").count()), (2, 1));
    }
}
