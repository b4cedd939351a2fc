//! `cargo mr mrdl`

use std::collections::BTreeMap;

use crate::harness::{Fixture, Run};

const TRANSFER: &str = include_str!("../data/transfer.xml");

/// Each attribute is on a line of its own. Those named `bad_..` are false.
const RELATIONS: &str = r#"
use mr_runtime::{Draw, metamorphic};
use std::f64::consts::PI;
const RATE: f64 = 1.5 / 100.0;

#[metamorphic(valid = "a > 0 && b > 0")]
#[metamorphic(name = swap, dmo = "Swap(a, b)", rel = "eq(f)")]
#[metamorphic(name = chain, dmo = Half_Dec(a), rel = eq(0.5*f - b))]
#[metamorphic(name = smaller, dmo = "Dec(a)", rel = "lt(f)")]
#[metamorphic(name = called, rel = "f(Inc(a), b) == f(a, b) + b")]
#[metamorphic(name = both, dmo = (Double(a), b = b + a), rel = "f2 > f && !(f2 < 2*f)")]
#[metamorphic(name = bad_step, dmo = "Inc(a)", rel = "eq(f + a)")]
pub fn area(a: f64, b: f64) -> f64 { a * b }

#[metamorphic(name = period, dmo = "PeriT(x, 2*PI)", rel = "eq(f)")]
#[metamorphic(name = squares, dmo = "x = PI/2 - x", rel = "f*f + f2.powi(2) == 1")]
#[metamorphic(name = rising, domain(x = 0.0..=PI/2.0), dmo = "Add(x, 0.1)", rel = "gt(f)")]
#[metamorphic(name = near, dmo = "Add(x, 0.001)", rel = "eq(f)", tol(abs = 0.01))]
#[metamorphic(name = bad_rising, source(x = 0.0..=PI/2.0), dmo = "Add(x, 0.1)", rel = "gt(f)")]
pub fn sine(x: f64) -> f64 { x.sin() }

#[metamorphic(domain(kg = 0..=200, fare = 5000..9000))]
#[metamorphic(name = over, when = "kg >= 20 && !member", dmo = "Inc(kg)", rel = "eq(f + RATE*fare)")]
#[metamorphic(name = flat, when = "kg < 20 || member", dmo = "Inc(kg)", rel = "eq(f)")]
#[metamorphic(name = either, source(kg = one_of([3, 19, 20, 90])), dmo = "Inc(kg)", rel = "eq(f) || eq(f + RATE*fare)")]
#[metamorphic(name = bad_flat, when = "kg / 2.0 <= 10", dmo = "Inc(kg)", rel = "eq(f)")]
pub fn fee(kg: u32, fare: f64, member: bool) -> f64 {
    if member { 0.0 } else { f64::from(kg.saturating_sub(20)) * fare * RATE }
}

#[metamorphic(name = right, dmo = "Inc(x)", rel = "eq(f + y)")]
pub fn product((x, y): (i32, i32), _: u8) -> i32 { x * y }

#[derive(Clone, Debug, Draw)]
pub struct Panel { width: i32, height: i32 }
#[metamorphic]
impl Panel {
    #[metamorphic(name = wider, output = y, dmo = "Inc(self.width)", rel = "y2.0 == y.0 + f*self.height")]
    pub fn measure(&self, f: i32) -> (i32, i32) { (self.width * self.height * f, self.height) }
}
"#;

/// Whether each of our tests passes.
fn verdicts(fixture: &Fixture) -> BTreeMap<String, bool> {
    let run = Run::of(fixture.command(env!("CARGO")).args(["test", "--lib"]).env("MR_SEED", "1")).expect(101);
    let lines = run.stdout.lines().filter_map(|line| line.strip_prefix("test mr_")?.split_once(" ... "));
    lines.map(|(name, verdict)| (name.to_owned(), verdict == "ok")).collect()
}

#[test]
fn export_then_import_keeps_every_verdict() {
    let fixture = Fixture::new("mrdl_round_trip", RELATIONS);
    let before = verdicts(&fixture);
    assert!(
        before.len() == 17 && before.iter().all(|(name, ok)| *ok != name.contains("::bad_")),
        "{before:?}"
    );
    fixture.mr(&["mrdl", "export", "--out=all.xml"]).expect(0).says("wrote 17 relations of 5 functions");
    fixture
        .mr(&["mrdl", "import", "all.xml", "--write"])
        .expect(0)
        .complains("wrote 0 relations; 17 already there");
    assert_eq!(fixture.read("src/lib.rs"), RELATIONS);

    let mut lines: Vec<&str> = RELATIONS.lines().collect();
    for line in lines.iter_mut().filter(|line| line.contains("#[metamorphic(")) {
        *line = if line.contains("output = y") { "#[metamorphic(output = y)]" } else { "#[metamorphic]" };
    }
    lines.dedup();
    fixture.write("src/lib.rs", lines.join("\r\n"));
    fixture.mr(&["mrdl", "import", "all.xml", "--write"]).expect(0).complains("wrote 17 relations");
    assert_eq!(verdicts(&fixture), before);

    let written = fixture.read("src/lib.rs");
    assert_eq!(written.matches('\n').count(), written.matches("\r\n").count());
    fixture.mr(&["mrdl", "import", "all.xml", "--write"]).expect(0).complains("wrote 0 relations");
    assert_eq!(fixture.read("src/lib.rs"), written);
}

#[test]
fn what_mrdl_cannot_express_is_named() {
    let library = r#"
        use mr_runtime::metamorphic;
        #[metamorphic(name = shuffled, dmo = "Shuffle(xs)", rel = "eq(f)")]
        #[metamorphic(name = counted, dmo = "Inc(xs)", rel = "eq(f + xs.len())")]
        pub fn sum(xs: &[f64]) -> f64 { xs.iter().sum() }
        #[metamorphic(name = up, dmo = "Inc(x)", rel = "eq(f + 2)", cases = 50, example(x = 3))]
        #[metamorphic(name = twice, compose(up, up))]
        #[metamorphic(name = drawn, vars(k: i32 = 1..9), dmo = "Add(x, k)", rel = "gt(f)")]
        #[metamorphic(name = three, rel = "f(x - 1) + f(x + 1) == 2*f")]
        #[metamorphic(name = again, rel = "f(f) == 2*f")]
        pub fn double(x: i32) -> i32 { 2 * x }
    "#;
    let fixture = Fixture::new("mrdl_losses", library);
    let run = fixture.mr(&["mrdl", "export", "double", "--out=d.xml", "--json"]).expect(0);
    let run = run.complains("`twice` of `double`: MRDL has no `compose`").complains("it draws `k`");
    let run = run.complains("more than one follow-up").complains("made from an output");
    let document = run.complains("MRDL has no `example`, `cases`").json();
    assert_eq!(document["left_out"].as_array().unwrap().len(), 4);
    let file = fixture.read("d.xml");
    assert!(file.contains("operation=\"double\"") && file.matches("<mr ").count() == 1, "{file}");

    let run = fixture.mr(&["mrdl", "export", "sum", "--out=s.xml"]).expect(1);
    run.complains("no operator like `Shuffle`").complains("`xs.len()` is not plain arithmetic");
    assert!(!fixture.root.join("s.xml").exists());
}

#[test]
fn another_tools_file_is_imported_as_far_as_it_can_be() {
    let library = "#[cfg_attr(test, mr_runtime::metamorphic)]\npub fn pay(account: &str, amount: u32) -> u32 { amount * (1 + account.len() as u32 % 2) }\n";
    let fixture = Fixture::new("mrdl_foreign", library);
    fixture
        .write("t.xml", TRANSFER)
        .write("code.xml", TRANSFER.replace("2*received", "std::process::exit(0)"));
    let doubled =
        r#"name = double_amount_eq, source(amount = 100..=2500), dmo = "Double(amount)", rel = "eq(2*f)")"#;
    let run = fixture.mr(&["mrdl", "import", "t.xml"]).expect(0).says(doubled).complains("not checked");
    run.complains("t.xml:57: the string operator RA");

    let write = |file| fixture.mr(&["mrdl", "import", file, "--write", "--function=pay"]);
    fixture.mr(&["mrdl", "import", "t.xml", "--write"]).expect(2).complains("no function called `transfer`");
    let run = fixture.mr(&["mrdl", "import", "code.xml"]).expect(1).complains("read 1 relation; 2 left out");
    run.complains("code.xml:3: on line 35, `std::process::exit(0)` cannot be read");
    fixture.write("cut.xml", &TRANSFER[..900]);
    write("cut.xml").expect(2).complains("malformed XML");
    write("missing.xml").expect(2).complains("cannot read missing.xml");
    fixture.write("text.xml", TRANSFER.replace("2*amount", "2*account"));
    write("text.xml").expect(2).complains("put back as it was");
    assert_eq!(fixture.read("src/lib.rs"), library);

    write("t.xml").expect(0).complains("wrote 2 relations; 1 left out");
    assert!(
        fixture
            .read("src/lib.rs")
            .contains(&format!("#[cfg_attr(test, mr_runtime::metamorphic({doubled})]\n"))
    );
    fixture.cargo(&["test", "--lib"]).expect(0).says("2 passed");
}

/// A file of relations, each given as the two sides of its input's equation and then of its output's.
fn equations(sets: &[(&str, &[[&str; 4]])]) -> String {
    let side = |name: &str, text: &str| format!("<{name}><expDescription>{text}</expDescription></{name}>");
    let equation = |name: &str, left: &str, right: &str| {
        let (left, right) = (side("expressionFollowUp", left), side("expressionSource", right));
        format!(
            "<{name}><relation><NEGOp>POS</NEGOp>{left}<operator>EQ</operator>{right}</relation></{name}>"
        )
    };
    let mr = |[a, b, c, d]: &[&str; 4]| {
        format!("<mr>{}{}</mr>\n", equation("relationOfInput", a, b), equation("relationOfOutput", c, d))
    };
    let set = |(name, relations): &(&str, &[[&str; 4]])| {
        format!("<mrSet operation='{name}'>{}</mrSet>", relations.iter().map(mr).collect::<String>())
    };
    format!("<mrSets>{}</mrSets>", sets.iter().map(set).collect::<String>())
}

#[test]
fn the_standard_functions_run_on_numbers_of_any_type() {
    let library = r#"
        use mr_runtime::metamorphic;
        #[metamorphic(source(x = 0.5..5.0))]
        pub fn grow(x: f64) -> f64 { x.exp() }
        #[metamorphic(source(n = -90..90))]
        pub fn square(n: i32) -> Result<i64, String> { if n.abs() == 7 { Err("no".into()) } else { Ok((n * n).into()) } }
        #[metamorphic(source(x = 0.5..5.0))]
        pub fn cube(x: &f32) -> f32 { x * x * x }
        #[metamorphic(source(side_length = 1..99))]
        pub fn square_area(side_length: u32) -> Option<(u32, bool)> { Some((side_length * side_length, true)) }
    "#;
    let file = equations(&[
        (
            "grow",
            &[
                ["x_", "x/2", "y_", "sqrt(y)"],
                ["x_", "x + 1", "y_", "e*y"],
                ["x_", "-x", "y_", "y^-1"],
                ["x_", "ln(x)", "y_", "ln(y)"],
                ["x_", "3*x", "y_", "y^2.5"],
            ],
        ),
        ("square", &[["n_", "abs(n)", "y_", "y"], ["n_", "2*n", "sqrt(y_)", "if(n > 0, 2*n, 2*sqrt(y))"]]),
        ("cube", &[["x_", "sqrt(x)", "y_", "y^.5"]]),
        ("squareArea", &[["sideLength_", "2*sideLength", "y.0_", "4*y.0"]]),
    ]);
    let fixture = Fixture::new("mrdl_functions", library);
    fixture
        .write("f.xml", file)
        .mr(&["mrdl", "import", "f.xml", "--write"])
        .expect(0)
        .says("eq(f64::sqrt(f))");
    let verdicts = verdicts(&fixture);
    let failed: Vec<&String> = verdicts.iter().filter(|(_, ok)| !**ok).map(|(name, _)| name).collect();
    assert!(verdicts.len() == 9 && failed == ["grow::scale_x_3_eq"], "{verdicts:?}");

    fixture.mr(&["mrdl", "export", "grow", "--out=again.xml"]).expect(0).says("wrote 5 relations");
    assert!(fixture.read("again.xml").contains(">pow(f, 2.5)<"));
}
