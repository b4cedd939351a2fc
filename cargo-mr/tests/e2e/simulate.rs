//! `cargo mr simulate`, in a folder with no crate.

use crate::harness::Fixture;

#[test]
fn strategies_are_compared_on_an_artificial_region() {
    let folder = Fixture::empty("simulate_artificial");
    let arguments = ["simulate", "--shape", "block", "--rate", "0.02", "--dims", "2", "--trials", "2000"];
    let document = folder.mr(&[&arguments[..], &["--json", "--groups", "10"]].concat()).expect(0).json();
    let strategies = document["strategies"].as_array().unwrap();
    let names: Vec<_> = strategies.iter().map(|strategy| strategy["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["random", "art", "halton", "default"]);
    let figure = |index: usize, field: &str| strategies[index][field].as_f64().unwrap();
    assert!((46.0..54.0).contains(&figure(0, "f_measure")), "{document}");
    assert!((0.15..0.22).contains(&figure(0, "p_measure")), "{document}");
    assert!(figure(1, "f_ratio") < 0.8 && figure(1, "seconds_per_group") > 0.0, "{document}");

    let run = folder.mr(&["simulate", "--strategy", "art", "--trials", "1"]).expect(0);
    assert!(!run.says("1.00 or more").says("within 100 groups").stdout.contains("halton"));
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let folder = Fixture::empty("simulate_refusals");
    folder
        .write("newer.json", r#"{"format":"mr-region","version":2}"#)
        .write("cut.json", r#"{"format":"mr-"#);
    folder.write("binary.json", [0xff, 0xfe, 0]);
    for (arguments, cause) in [
        ("--rate 1.5", "above 0 and at most 1"),
        ("--rate -0.1", "above 0 and at most 1"),
        ("--rate NaN", "above 0 and at most 1"),
        ("--rate 1e-9", "below the limit of 0.000001"),
        ("--dims 11", "1 to 10 dimensions"),
        ("--shape strip --dims 1", "at least 2 dimensions"),
        ("--trials 0", "1 to 1000000 trials"),
        ("--trials 1000000 --rate 0.00001", "the limit is 1e9"),
        ("--region newer.json", "version 2"),
        ("--region cut.json", "cannot read cut.json: it is damaged"),
        ("--region binary.json", "not UTF-8"),
        ("--region missing.json", "cannot read missing.json"),
        ("--region newer.json --rate 0.1", "cannot be used with"),
    ] {
        let arguments: Vec<&str> = ["simulate"].into_iter().chain(arguments.split(' ')).collect();
        folder.mr(&arguments).expect(2).complains(cause);
    }
}
