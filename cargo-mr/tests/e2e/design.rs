//! `cargo mr design`

use std::fs::File;

use crate::harness::{Fixture, Run};

const LIBRARY: &str = r#"use mr_runtime::metamorphic;

/// The fault: from a length of 50, the area is 1 too large.
#[metamorphic(domain(a = 0.0..100.0, b = 0.5..100.0))]
pub fn area(a: f64, b: f64) -> f64 { a * b + f64::from(a >= 50.0) }

#[derive(Debug, PartialEq)]
pub struct Bill { pub total: f64, pub lines: usize }

#[metamorphic(name = any_order, dmo = "Reverse(angles)", rel = "eq(f)")]
pub fn bill(angles: &[f64]) -> Option<Bill> {
    (!angles.is_empty()).then(|| Bill { total: angles.iter().map(|it| it.sin()).sum(), lines: angles.len() })
}

pub fn share(cents: u32, people: u8) -> f64 { f64::from(cents) / f64::from(people) }
"#;

fn design(fixture: &Fixture, arguments: &[&str]) -> Run {
    fixture.mr(&[&["design", "--cases=300"], arguments].concat())
}

#[test]
fn a_relation_is_checked_run_and_written_even_if_violated() {
    let fixture = Fixture::new("design_flags", LIBRARY);
    let listed = design(&fixture, &["area"]).expect(2).complains("Inc_Double(x)").complains("so give --dmo");
    assert!(!listed.stderr.contains("Neg(") && !listed.stderr.contains("Shuffle("), "{}", listed.stderr);
    design(&fixture, &["area", "--dmo=Neg(a)"]).expect(2).complains("`Neg` does not apply to `a`");
    design(&fixture, &["area", "--dmo=Inc(a)", "-g", "c", "--write"]).expect(2).complains("does not compile");
    let halved = design(&fixture, &["area", "--dmo=Inc_Half(a)", "--rule=lt"]).expect(1);
    halved.complains("a condition such as `a > 1`").says("nothing was written");
    assert_eq!(fixture.read("src/lib.rs"), LIBRARY);

    let attribute = r#"#[metamorphic(dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)")]"#;
    let document = design(&fixture, &["area", "--dmo=Inc_Double(a)", "-k2", "-g2*b", "--write", "--json"])
        .expect(1)
        .json();
    assert_eq!(
        ["attribute", "verdict", "status"].map(|key| &document[key]),
        [attribute, "violated", "written"]
    );
    assert_eq!(
        fixture.read("src/lib.rs"),
        LIBRARY.replace("pub fn area", &format!("{attribute}\npub fn area"))
    );
    fixture.cargo(&["test", "--lib"]).expect(101).says("violated: Inc_Double(a) => eq(2*f + 2*b)");
}

#[test]
fn questions_lead_to_a_relation_that_can_be_changed_before_it_is_written() {
    let fixture = Fixture::new("design_questions", LIBRARY);
    fixture.write(
        "answers",
        "PeriT\n2*PI\ntotal\nsame\n\nchange\nAppend\n\nlines\neq\n1\n!angles.is_empty()\nyes\n",
    );
    let answers = File::open(fixture.root.join("answers")).unwrap();
    Run::of(fixture.mr_command().args(["design", "bill", "--cases=300", "--interactive"]).stdin(answers))
        .expect(0)
        .says(r#"dmo = "PeriT(angles, 2*core::f64::consts::PI)", rel = "f2?.total == f?.total""#)
        .complains("--field lines --rule eq -g 1");
    let written = r#"vars(item = like(angles[..])), when = "!angles.is_empty()", dmo = "Append(angles, item)", rel = "f2?.lines == f?.lines + 1")]"#;
    assert!(fixture.read("src/lib.rs").contains(written) && !fixture.read("src/lib.rs").contains("PeriT"));

    let bare =
        ["share", "--with=domain(people = 1..)", "--dmo=Double(people)", "-k1/2", "--name=twice", "--write"];
    design(&fixture, &bare).expect(0).says("held in 300 groups");
    fixture.cargo(&["test", "--lib", "share"]).expect(0).says("mr_share::twice ... ok");
}
