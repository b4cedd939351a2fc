//! `cargo mr regions`, on functions whose violation regions are known.

use serde_json::{Value, json};

use crate::harness::{Fixture, Run};

const NUMBERS: &str = r#"
use mr_runtime::metamorphic;

#[metamorphic(source(weight = 0.0..100.0, fare = 1.0..500.0))]
#[metamorphic(name = dearer, dmo = "Double(fare)", rel = "eq(2*f)")]
#[metamorphic(name = heavier, dmo = "Add(weight, 100)", rel = "ge(f)", when = "fare < 250.5")]
pub fn fee(weight: f64, fare: f64) -> f64 {
    if (20.0..23.5).contains(&weight) { weight + fare } else { weight * fare }
}

#[metamorphic(name = step, source(n = 0..100), vars(k: u32 = 1..=100), dmo = "Add(n, k)", rel = "eq(f + k)")]
pub fn capped(n: u32) -> u32 {
    n.min(150)
}

#[metamorphic(name = odd, source(x = -10.0..10.0), dmo = "x = x + 20", rel = "eq(f + 20)")]
pub fn spike(x: f64) -> f64 {
    if x == 2.5 { 0.0 } else { x }
}

#[metamorphic(name = even, source(x = 0.0..10.0), example(x = 3.21987), dmo = "Neg(x)", rel = "eq(f)")]
pub fn pinned(x: f64) -> bool {
    x.to_string() == "3.21987"
}

#[metamorphic(name = even, source(x = 1..10), dmo = "Neg(x)", rel = "eq(f)")]
pub fn paired(x: i8, (low, _high): (u8, u8)) -> bool {
    low > 99 && x > 0
}

#[derive(Clone, Debug, mr_runtime::Draw)]
pub struct Parcel {
    #[draw(0.0..10.0)]
    pub kg: f32,
    pub express: bool,
}

#[metamorphic(name = twice, source(count = 1..=50), dmo = "Double(count)", rel = "eq(2*f)")]
pub fn postage(label: String, parcel: Parcel, count: u8) -> u32 {
    assert!(!parcel.express || parcel.kg < 7.5, "too heavy");
    u32::from(count) * label.len() as u32
}

#[metamorphic(name = reverse, source(items = vec(0..2, 2..=3)), dmo = "Reverse(items)", rel = "eq(f)")]
pub fn head(items: Vec<u8>) -> u8 {
    items[0]
}
"#;

fn relation(fixture: &Fixture, arguments: &str) -> Value {
    mr(fixture, &format!("regions --json --samples 5000 {arguments}")).expect(0).json()["relations"][0].take()
}

fn mr(fixture: &Fixture, arguments: &str) -> Run {
    fixture.mr(&arguments.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn assert_rate(relation: &Value, truth: f64) {
    let checked = relation["held"].as_f64().unwrap() + relation["violated"].as_f64().unwrap();
    let deviation = (truth * (1.0 - truth) / checked).sqrt();
    assert!((relation["rate"].as_f64().unwrap() - truth).abs() <= 4.0 * deviation, "{relation:#}");
}

#[test]
fn regions_are_measured_and_described() {
    let fixture = Fixture::new("regions_described", NUMBERS);
    let band = relation(&fixture, "fee");
    assert_rate(&band, 0.035);
    assert_eq!([&band["function"], &band["name"], &band["shape"]], ["fee", "dearer", "strip"]);
    assert_eq!(band["source_region"], json!(["weight in 20.0..23.5, any fare"]));
    assert_eq!(band["follow_up_shape"], "strip");
    assert_eq!(band["special"]["count"], 0);
    assert_eq!(band, relation(&fixture, "fee"));
    assert_ne!(band["violated"], relation(&fixture, "fee --seed 1")["violated"]);

    let sound = relation(&fixture, "fee --relation heavier");
    assert_eq!((&sound["rate"], &sound["shape"]), (&json!(0.0), &json!("none")));
    assert!((2350..2650).contains(&sound["skipped"].as_u64().unwrap()), "{sound:#}");

    let corner = relation(&fixture, "capped");
    assert_rate(&corner, 0.1225);
    assert_eq!((&corner["shape"], &corner["source_region"]), (&json!("block"), &json!(["n + k >= 151"])));
    assert_eq!(corner["follow_up_region"], json!(["within n in 151..=199"]));
    assert_eq!(corner["follow_up_shape"], "block");

    let spike = relation(&fixture, "spike");
    assert_eq!((&spike["rate"], &spike["shape"]), (&json!(0.0), &json!("point")));
    assert_eq!(spike["special"], json!({ "count": 1, "inputs": [{ "x": "2.5" }] }));

    let pinned = relation(&fixture, "pinned");
    assert_eq!(pinned["special"], json!({ "count": 1, "inputs": [{ "x": "3.21987" }] }));

    let paired = relation(&fixture, "paired");
    assert_eq!(paired["source_region"][0], "(low, _high).0 in 100..=255, any x, any (low, _high).1");

    let fields = relation(&fixture, "postage");
    assert_rate(&fields, 0.125);
    assert_eq!(fields["panicked"], fields["violated"]);
    assert_eq!(fields["source_region"], json!(["parcel.kg in 7.5..10.0, parcel.express = true, any count"]));

    let list = relation(&fixture, "head");
    assert_rate(&list, 0.5);
    assert_eq!((&list["shape"], &list["no_map"]), (&json!("none"), &json!("`items` is not a number")));
}

#[test]
fn maps_are_drawn_saved_and_simulated() {
    let fixture = Fixture::new("regions_drawn", NUMBERS);
    mr(&fixture, "regions --samples 5000 --out maps --save saved/all.json")
        .expect(0)
        .says("source inputs (MRVR-S)")
        .says("follow-up inputs (MRVR-F)")
        .says("point, at special values only")
        .says("strip (source), strip (follow-up)")
        .says("8 relations mapped, 7 violated")
        .complains("`capped step` is not saved: only a deterministic relation");
    assert!(!fixture.read("saved/all.json").contains("capped"));
    let rows = fixture.read("maps/fee-dearer.csv");
    assert_eq!((rows.lines().next(), rows.lines().count()), (Some("weight,fare,outcome,skip_cause"), 5001));
    for row in rows.lines().skip(1) {
        let weight: f64 = row.split(',').next().unwrap().parse().unwrap();
        assert_eq!(row.contains("violated"), (20.0..23.5).contains(&weight), "{row}");
    }
    assert!(fixture.read("maps/head-reverse.csv").contains("\"[0, 1]\",violated,"));
    assert!(fixture.read("maps/capped-step.follow-up.csv").contains("\n151,violated\n"));
    assert!(!fixture.root.join("maps/head-reverse.svg").exists());
    let texts = |file: &str| -> Vec<String> {
        let svg = fixture.read(file);
        let text =
            |event| if let xml::reader::XmlEvent::Characters(text) = event { Some(text) } else { None };
        xml::EventReader::from_str(&svg).into_iter().filter_map(|event| text(event.unwrap())).collect()
    };
    for label in ["weight", "fare", "violated", "held", "skipped"] {
        assert!(texts("maps/fee-dearer.svg").contains(&label.to_owned()), "{label}");
    }
    mr(&fixture, "regions postage --samples 500 --axes count --out maps").expect(0).says("┬ count");
    assert!(!texts("maps/postage-twice.svg").contains(&"parcel.kg".to_owned()));

    let simulated = mr(&fixture, "simulate --region saved/all.json --relation twice --json").expect(0).json();
    assert_eq!(simulated["region"]["function"], "postage");
    assert!((7.0..9.5).contains(&simulated["strategies"][0]["f_measure"].as_f64().unwrap()), "{simulated:#}");
    mr(&fixture, "simulate --region saved/all.json").expect(0).says("fee::dearer").complains("--relation");
    mr(&fixture, "simulate --region saved/all.json --relation no").expect(2).complains("it has fee::dearer");

    for (arguments, cause) in [
        ("--samples 0", "from 1 to the limit of 10000000"),
        ("--samples 10000001", "from 1 to the limit of 10000000"),
        ("fee --axes weight,height", "the axes are: `fare`, `weight`"),
        ("fee --axes fare,fare", "different names"),
        ("fee --relation lighter", "there are `dearer`, `heavier`"),
        ("head --samples 100 --save none.json", "no region to save"),
        ("capped --save none.json", "--save cannot save `step`: only a deterministic relation"),
        ("fee --out Cargo.toml", "cannot make the folder"),
    ] {
        mr(&fixture, &format!("regions {arguments}")).expect(2).complains(cause);
    }
}

#[test]
fn a_hang_or_a_crash_names_its_input_and_spares_the_other_relations() {
    let library = r#"
        use mr_runtime::metamorphic;
        #[metamorphic(name = same, source(n = 0..3000), dmo = "Neg(n)", rel = "eq(f)")]
        pub fn crashes(n: i32) -> i32 { if n == 777 { std::process::abort() } else { n.abs() } }
        #[metamorphic(name = same, source(n = 0..10), dmo = "Neg(n)", rel = "eq(f)")]
        pub fn hangs(n: i32) -> i32 { while n == 7 { std::thread::park() } n.abs() }
        #[metamorphic(name = same, source(n = 0..10), when = "n > 10", dmo = "Neg(n)", rel = "eq(f)")]
        pub fn unchecked(n: i32) -> i32 { n }
    "#;
    let fixture = Fixture::new("regions_failures", library);
    mr(&fixture, "regions --samples 30000 --timeout-ms 3000")
        .expect(2)
        .complains("cannot map `crashes same`: at n = 777, the test aborted")
        .complains("cannot map `hangs same`: at n = 7, the test hung")
        .complains("`unchecked same` checked no uniform group")
        .says("unknown: none of 30000 uniform draws could be checked");
}
