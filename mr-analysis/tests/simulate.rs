//! The simulator against theory, and what it refuses.

use mr_analysis::regions::{Axis, AxisKind, Outcome, Samples};
use mr_analysis::simulate::{
    Domain, Error, Experiment, Fscs, Halton, Random, Region, SavedRegion, Shape, Strategy,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[test]
fn random_testing_needs_one_over_the_rate() {
    let (mut f_covered, mut p_covered) = (0, 0);
    for seed in 0..120 {
        let shape = [Shape::Block, Shape::Strip, Shape::Point][seed as usize % 3];
        let region = Region::artificial(shape, 0.02, 2 + seed as usize % 4).unwrap();
        let measures = Experiment::new(&region, 500).unwrap().with_seed(seed).run(&mut Random::default());
        f_covered += usize::from(measures.f_measure.covers(50.0));
        p_covered += usize::from(measures.p_measure.covers(1.0 - 0.98_f64.powi(50)));
    }
    // Each interval should cover the truth 114 times in 120.
    assert!((108..120).contains(&f_covered) && (108..120).contains(&p_covered), "{f_covered}, {p_covered}");
}

#[test]
fn even_spreading_finds_a_block_sooner() {
    for (rate, trials) in [(0.01, 5000), (0.001, 2000)] {
        let region = Region::artificial(Shape::Block, rate, 2).unwrap();
        let experiment = Experiment::new(&region, trials).unwrap();
        let ratio = experiment.run(&mut Fscs::default()).f_measure.value * rate;
        assert!((0.60..0.70).contains(&ratio), "FSCS takes {ratio} of 1/rate at {rate}");
        assert!(experiment.run(&mut Halton::default()).f_measure.high * rate < 0.85);
    }
}

#[test]
fn a_seed_fixes_the_result() {
    let region = Region::artificial(Shape::Point, 0.01, 3).unwrap();
    let mut strategy = Fscs::default();
    let mut run = |seed| Experiment::new(&region, 20).unwrap().with_seed(seed).run(&mut strategy).f_measure;
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn a_strategy_that_never_finds_the_region_is_given_up() {
    struct Stuck(f64);
    impl Strategy for Stuck {
        fn name(&self) -> &str {
            "stuck"
        }
        fn start(&mut self, _: &Domain, _: u64) {}
        fn next_point(&mut self, point: &mut [f64]) {
            point.fill(self.0);
        }
    }
    let region = Region::artificial(Shape::Point, 0.1, 2).unwrap();
    for position in [0.0, -1.0, f64::NAN] {
        let measures = Experiment::new(&region, 10).unwrap().run(&mut Stuck(position));
        assert_eq!((measures.unfinished, measures.p_measure.value), (10, 0.0));
        assert_eq!(measures.f_measure.high, f64::INFINITY);
    }
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for rate in [0.0, -0.1, 1.5, 1e-7, f64::NAN, f64::INFINITY] {
        assert!(matches!(Region::artificial(Shape::Block, rate, 2), Err(Error::Rate(_))), "{rate}");
    }
    for dimensions in [0, 11, usize::MAX] {
        assert_eq!(
            Region::artificial(Shape::Point, 0.1, dimensions).err(),
            Some(Error::Dimensions(dimensions))
        );
    }
    assert_eq!(Region::artificial(Shape::Strip, 0.1, 1).err(), Some(Error::StripOnALine));
    let region = Region::artificial(Shape::Block, 1e-6, 2).unwrap();
    assert!(Experiment::new(&region, 1000).is_ok());
    assert!(matches!(Experiment::new(&region, 1001), Err(Error::Groups(_))));
    assert_eq!(Experiment::new(&region, 0).err(), Some(Error::Trials(0)));
}

/// A quarter of the domain is skipped, and 1 in 30 of the rest violates.
fn measured(count: usize) -> SavedRegion {
    let axes = vec![Axis::new("x", AxisKind::Float, 0.0, 100.0), Axis::new("n", AxisKind::Int, 1.0, 4.0)];
    let mut samples = Samples::new(axes);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..count {
        let (x, n) = (rng.random_range(0.0..100.0), rng.random_range(1..=4));
        let outcome = match n {
            4 => Outcome::Skipped,
            2 if (20.0..30.0).contains(&x) => Outcome::Violated,
            _ => Outcome::Held,
        };
        samples.push(&[x, n.into()], outcome);
    }
    SavedRegion::of_samples("fee", "step", Shape::Block, &samples).unwrap()
}

#[test]
fn a_saved_region_keeps_its_rate_and_skipped_ground_does_not_count() {
    let saved = [measured(100_000)];
    let read = SavedRegion::read_all(&SavedRegion::write_all(&saved)).unwrap();
    assert_eq!(read, saved);
    let region = Region::saved(&read[0]).unwrap();
    assert!((region.rate() * 30.0 - 1.0).abs() < 0.01, "{}", region.rate());
    assert_eq!(region.domain().bounds(), [(0.0, 100.0), (1.0, 4.0)]);
    let measures = Experiment::new(&region, 20_000).unwrap().run(&mut Random::default());
    assert!((29.0..31.0).contains(&measures.f_measure.value), "{measures:?}");
}

#[test]
fn a_file_of_version_1_is_read() {
    let text = r#"{"format":"mr-region","version":1,"regions":[{"function":"fee","name":"step","shape":"block",
        "axes":[{"name":"kg","kind":"float","low":0.0,"high":200.0}],
        "cuts":[[0,0.5],[0,0.125],"violated","held","skipped"]}]}"#;
    let saved = &SavedRegion::read_all(text).unwrap()[0];
    assert_eq!(
        (saved.function(), saved.relation(), Region::saved(saved).unwrap().rate()),
        ("fee", "step", 0.25)
    );

    let error = |from: &str, to: &str| SavedRegion::read_all(&text.replace(from, to)).unwrap_err();
    assert_eq!(SavedRegion::read_all(r#"{"version":2,"regions":7}"#), Err(Error::Newer(2)));
    let deep = "[0,0.0],".repeat(100_000);
    for (from, to, cause) in [
        ("mr-region", "other", "it lacks"),
        ("200.0", "0.0", "`low` below `high`"),
        (",\"skipped\"", "", "ends before"),
        ("\"skipped\"", "\"skipped\",\"held\"", "goes on after"),
        ("[0,0.125]", "[1,0.125]", "axis that does not exist"),
        ("0.125", "0.75", "outside the box"),
        ("violated", "held", "no ground that is violated"),
        ("violated", "broken", "must be an outcome"),
        ("[0,0.125],", &deep, "too deep"),
    ] {
        assert!(error(from, to).to_string().contains(cause), "{}", error(from, to));
    }
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let text = SavedRegion::write_all(&[measured(300)]);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for _ in 0..2000 {
        let at = rng.random_range(0..text.len() - 2);
        assert!(SavedRegion::read_all(&text[..at]).is_err());
        let mut bytes = text.clone().into_bytes();
        bytes[at] = b"0123456789-e.,[]\""[rng.random_range(0..17)];
        let read = SavedRegion::read_all(std::str::from_utf8(&bytes).unwrap());
        if let Ok(region) = read.and_then(|regions| Region::saved(&regions[0])) {
            assert_eq!(Experiment::new(&region, 1).unwrap().run(&mut Random::default()).unfinished, 0);
        }
    }
}
