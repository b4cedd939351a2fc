//! `cargo mr discover` on functions that have no attribute.

use serde_json::Value;

use crate::harness::{Fixture, Run, manifest};

const LIBRARY: &str = include_str!("../data/unannotated.rs");
const QUICK: [&str; 4] = ["--no-gep", "--no-mutants", "--cases", "256"];

fn function<'a>(document: &'a Value, name: &str) -> &'a Value {
    document["functions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn a_crate_without_the_dependency_is_searched_and_left_as_it_was() {
    let fixture = Fixture::empty("unannotated_odd");
    let manifest = "[package]\nname = \"unannotated_odd\"\nedition = \"2018\"\n[workspace]\n";
    fixture.write("Cargo.toml", manifest).write("src/lib.rs", LIBRARY);
    fixture.mr(&["discover"]).expect(2).complains("by its whole name");
    fixture.mr(&["discover", "twic"]).expect(2).complains("the nearest are `twice`");
    let lock_file = fixture.read("Cargo.lock");

    let found =
        fixture.mr(&[&["discover", "odd", "--json", "--locked"][..], &QUICK].concat()).expect(1).json();
    for (name, reason) in [
        ("secret", "`Token` guards its fields"),
        ("foreign", "`layout` cannot be drawn: `Layout` has no `Draw`"),
        ("wrapped", "`wrapper` cannot be drawn: in `Wrapper`"),
        ("apply", "--with 'fixture(step = ..)'"),
        ("absent", "`#[cfg]` leaves it out"),
    ] {
        let message = function(&found, name)["problem"]["message"].as_str().unwrap();
        assert!(message.contains(reason), "{name}: {message}");
    }
    let twice = function(&found, "twice");
    assert_eq!(twice["notes"][0], "it asserts `n >= 0`, so the search keeps to that");
    assert_ne!(twice["relations"], Value::Array(Vec::new()));
    let files = ["Cargo.toml", "Cargo.lock", "src/lib.rs"].map(|path| fixture.read(path));
    assert_eq!(files, [manifest, &lock_file, LIBRARY]);
}

#[test]
fn what_is_written_keeps_invariants_and_only_adds_lines() {
    let (fixture, old) = (Fixture::empty("unannotated_shop"), LIBRARY.replace('\n', "\r\n"));
    let manifest = manifest("unannotated_shop").replace("[dependencies]", "[workspace]\n[dev-dependencies]");
    fixture.write("Cargo.toml", manifest).write("src/lib.rs", &old);
    fixture
        .mr(&[&["discover", "shop", "--write"][..], &QUICK].concat())
        .expect(0)
        .says("Wrote a `Draw` for `Percent` that calls `Percent::new` in src/lib.rs.")
        .says("Derived Clone, Debug, Draw for `Size` in src/lib.rs.")
        .says("on `fee`")
        .says("on `<Line as Weight>::weight`")
        .says("on `largest`")
        .says("on `Sorted<T>::below`");

    let new = fixture.read("src/lib.rs");
    let mut lines = new.split_inclusive('\n');
    assert!(old.split_inclusive('\n').all(|line| lines.any(|it| it == line)), "{new}");
    assert_eq!(new.matches('\n').count(), new.matches("\r\n").count());
    let mut tests = fixture.command(env!("CARGO"));
    Run::of(tests.args(["test", "--lib"]).envs([("MR_SEED", "1"), ("MR_CASES", "256")])).expect(0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_function_that_changes_files_is_confined_and_gets_no_attribute() {
    let fixture = Fixture::new("unannotated_files", "");
    let kept = fixture.root.join("kept");
    let library = format!(
        "use std::fs::write;\npub fn log(n: u8) -> u16 {{ _ = write({kept:?}, \"new\"); u16::from(n) }}"
    );
    fixture.write("src/lib.rs", &library).write("kept", "old");
    fixture.mr(&["discover", "crate"]).expect(1).says("it uses `fs::write`");
    let search = [&["discover", "log", "--write", "--dmo", "Inc(n)"][..], &QUICK].concat();
    fixture.mr(&search).expect(0).says("eq(f + 1)").complains("nothing is written on `log`");
    assert_eq!([fixture.read("kept"), fixture.read("src/lib.rs")], ["old", &library]);
}
