//! Files that earlier releases wrote.

use insta::assert_snapshot;

use crate::harness::Fixture;
use crate::snapshots::transcript;

#[test]
fn regions_of_54960a6_are_simulated() {
    let folder = Fixture::empty("released_regions");
    folder.write("regions.json", include_str!("../released/54960a6/regions.json"));
    let runs =
        ["fee::heavier", "capped::step", "discounted::dearer", "Parcel::postage::heavier"].map(|relation| {
            transcript(
                &folder,
                &format!("simulate --region=regions.json --relation={relation} --trials=100 --json"),
            )
        });
    assert_snapshot!(runs.join("\n"));
}

#[test]
fn mrdl_of_54960a6_is_imported() {
    let fixture = Fixture::new("released_mrdl", include_str!("../released/54960a6/relations.rs"));
    fixture.write("all.xml", include_str!("../released/54960a6/all.xml"));
    fixture.write("norm.xml", include_str!("../released/54960a6/norm.xml"));
    let runs = ["all.xml", "norm.xml"].map(|file| transcript(&fixture, &format!("mrdl import {file}")));
    assert_snapshot!(runs.join("\n"));
}
