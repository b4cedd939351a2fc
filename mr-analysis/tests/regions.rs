//! The classifier and the descriptions, on regions whose truth is known. The regions are made here, apart from
//! the simulator's, and vary more than those do.

use std::f64::consts::PI;

use mr_analysis::regions::{Axis, AxisKind, FollowUpRegion, Outcome, Samples, Shape, Survey, span};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

type Truth = Box<dyn Fn(&[f64]) -> bool>;

fn sample(axes: &[Axis], count: usize, seed: u64, judge: impl Fn(&[f64]) -> Outcome) -> Samples {
    let mut rng = Rng::seed_from_u64(seed);
    let mut samples = Samples::new(axes.to_vec());
    for _ in 0..count {
        let point: Vec<f64> = axes.iter().map(|axis| axis.value_at(rng.random())).collect();
        samples.push(&point, judge(&point));
    }
    samples
}

fn survey(axes: &[Axis], count: usize, seed: u64, judge: impl Fn(&[f64]) -> Outcome) -> Survey {
    let samples = sample(axes, count, seed, &judge);
    Survey::of(&samples, &mut |probe| judge(&probe.point), seed).expect("there are violations")
}

type Mutation = fn(&[f64]) -> Vec<f64>;

/// The shapes of the source region and of the follow-up region, for sources in the unit cube.
fn shapes(dimensions: usize, seed: u64, mutate: Mutation, judge: impl Fn(&[f64]) -> Outcome) -> [Shape; 2] {
    let sources = sample(&vec![float("x", 0.0, 1.0); dimensions], 20_000, seed, &judge);
    let survey = Survey::of(&sources, &mut |probe| judge(&probe.point), seed).expect("there are violations");
    let points: Vec<Vec<f64>> = sources.iter().map(|(point, _)| mutate(point)).collect();
    let spans = (0..points[0].len()).map(|axis| span(points.iter().map(|point| point[axis])));
    let mut follow_ups =
        Samples::new(spans.map(|[low, high]| float("x", low, high.max(low + 1.0))).collect());
    points.iter().zip(sources.outcomes()).for_each(|(point, &outcome)| follow_ups.push(point, outcome));
    let origins: Vec<usize> = (0..sources.len()).collect();
    let region = FollowUpRegion { sources: &sources, follow_ups: &follow_ups, origins: &origins };
    let follow_up = region.shape(&survey, &mut |probe| (judge(&probe.point), Some(mutate(&probe.point))));
    [survey.shape, follow_up.expect("there are violations")]
}

fn outcome(is_violated: bool) -> Outcome {
    if is_violated { Outcome::Violated } else { Outcome::Held }
}

/// The points at which `depth` is lowest, as many as make up `rate`.
fn lowest(rate: f64, dimensions: usize, rng: &mut Rng, depth: impl Fn(&[f64]) -> f64 + 'static) -> Truth {
    let mut draw = || depth(&(0..dimensions).map(|_| rng.random()).collect::<Vec<f64>>());
    let mut depths: Vec<f64> = (0..10_000).map(|_| draw()).collect();
    let level = *depths.select_nth_unstable_by((rate * 10_000.0) as usize, f64::total_cmp).1;
    Box::new(move |point| depth(point) < level)
}

/// Boxes and ellipses up to 3 times as long as wide; straight and bent strips; 10 to 100 spots, and speckle.
/// All are turned by any angle.
fn artificial(shape: Shape, rate: f64, dimensions: usize, rng: &mut Rng) -> Truth {
    let centre: Vec<f64> = (0..dimensions).map(|_| rng.random_range(0.25..0.75)).collect();
    let (sin, cos) = rng.random_range(0.0..PI).sin_cos();
    let local = move |point: &[f64]| {
        let mut offset: Vec<f64> = point.iter().zip(&centre).map(|(a, b)| a - b).collect();
        for axis in 1..offset.len() {
            (offset[0], offset[axis]) =
                (cos * offset[0] + sin * offset[axis], cos * offset[axis] - sin * offset[0]);
        }
        offset
    };
    let (variant, aspect) = (rng.random_range(0..4), rng.random_range(1.0..3.0));
    match shape {
        Shape::Block => lowest(rate, dimensions, rng, move |point| {
            let mut offset = local(point);
            offset[0] /= aspect;
            let sizes = offset.iter().map(|part| part * part);
            if variant < 2 { sizes.fold(0.0, f64::max) } else { sizes.sum() }
        }),
        Shape::Strip => lowest(rate, dimensions, rng, move |point| {
            let offset = local(point);
            (offset[0] - if variant == 0 { aspect * offset[1] * offset[1] } else { 0.0 }).abs()
        }),
        Shape::Point if variant == 0 => {
            Box::new(move |point| (point.iter().sum::<f64>() * 1e9).fract() < rate)
        }
        Shape::Point => {
            let count = rng.random_range(10..=100);
            let spots: Vec<f64> = (0..count * dimensions).map(|_| rng.random()).collect();
            lowest(rate, dimensions, rng, move |point| {
                let distance = |spot: &[f64]| spot.iter().zip(point).map(|(a, b)| (a - b) * (a - b)).sum();
                spots.chunks(dimensions).map(distance).fold(f64::INFINITY, f64::min)
            })
        }
    }
}

#[test]
fn the_classifier_is_right_on_95_percent_of_300_regions() {
    let mut wrong = [Vec::new(), Vec::new()];
    for seed in 0..300 {
        let mut rng = Rng::seed_from_u64(seed);
        let shape = [Shape::Block, Shape::Strip, Shape::Point][seed as usize % 3];
        let dimensions = match seed % 5 {
            0 => 3,
            1 if shape != Shape::Strip => 1,
            _ => 2,
        };
        let rate = 0.005 * 20_f64.powf(rng.random());
        let truth = artificial(shape, rate, dimensions, &mut rng);
        // The follow-ups form the same shape, elsewhere and with the axes in reverse.
        let mutate: Mutation = |point| point.iter().rev().map(|x| 2.0 * (x + 1.0)).collect();
        let found = shapes(dimensions, rng.random(), mutate, |point| outcome(truth(point)));
        for (found, wrong) in found.into_iter().zip(&mut wrong).filter(|(found, _)| *found != shape) {
            wrong.push(format!(
                "seed {seed}: {shape} in {dimensions} dimensions at {rate:.3} taken for {found}"
            ));
        }
    }
    for (side, wrong) in ["source", "follow-up"].iter().zip(&wrong) {
        println!("{} of 300 {side} regions are right\n{}", 300 - wrong.len(), wrong.join("\n"));
    }
    assert!(wrong.iter().all(|wrong| wrong.len() <= 15));
}

#[test]
fn a_follow_up_region_has_a_shape_of_its_own() {
    use Shape::{Block, Point, Strip};
    type Case = (Mutation, fn(&[f64]) -> bool, [Shape; 2]);
    let square = |it: &[f64]| (0.2..0.7).contains(&it[0]) && (0.2..0.7).contains(&it[1]);
    let cases: [Case; 7] = [
        // Flattened onto a diagonal, a curve and a line.
        (|it| vec![it[0], it[0] + it[1] / 20.0], square, [Block, Strip]),
        (|it| vec![(9.0 * it[0]).cos(), (9.0 * it[0]).sin() + it[1] / 20.0], square, [Block, Strip]),
        (|it| vec![it[0], 0.0], square, [Block, Strip]),
        // Scattered.
        (|it| it.iter().map(|x| (x * 1e6).fract()).collect(), square, [Block, Point]),
        // A hundred spots fold onto one.
        (
            |it| it.iter().map(|x| (x * 10.0).fract()).collect(),
            |it| it.iter().all(|x| (x * 10.0).fract() < 0.3),
            [Point, Block],
        ),
        // A band slants, and a diagonal falls on a short range of one axis.
        (|it| vec![it[0] + it[1], it[1]], |it| (0.5..0.53).contains(&it[0]), [Strip, Strip]),
        (|it| vec![it[0] + it[1]], |it| (1.0..1.03).contains(&(it[0] + it[1])), [Strip, Block]),
    ];
    for (number, (mutate, is_violated, expected)) in cases.into_iter().enumerate() {
        assert_eq!(shapes(2, 1, mutate, |point| outcome(is_violated(point))), expected, "case {number}");
    }
}

fn float(name: &str, low: f64, high: f64) -> Axis {
    Axis::new(name, AxisKind::Float, low, high)
}

fn int(name: &str, low: f64, high: f64) -> Axis {
    Axis::new(name, AxisKind::Int, low, high)
}

/// Checks that every seed gives the same description.
#[track_caller]
fn check(axes: &[Axis], judge: impl Fn(&[f64]) -> Outcome, expected: &str) {
    for seed in 0..5 {
        let survey = survey(axes, 30_000, seed, &judge);
        let parts: Vec<String> = survey.parts.iter().map(|part| part.area.text(axes)).collect();
        assert_eq!(format!("{}: {}", survey.shape, parts.join("; ")), expected, "seed {seed}");
    }
}

#[test]
fn the_edges_of_boxes_are_exact() {
    let axes = [float("weight", 0.0, 200.0), float("fare", 1.0, 5000.0)];
    let heavy = |point: &[f64]| (20.0..23.5).contains(&point[0]);
    check(&axes, |point| outcome(heavy(point)), "strip: weight in 20.0..23.5, any fare");
    check(&axes[..1], |point| outcome(heavy(point)), "block: weight in 20.0..23.5");
    check(&axes, |point| outcome(point[0] > 120.0), "block: weight in 120.0..=200.0, any fare");
    check(&axes, |point| outcome(point[0] > 1.5), "block: weight in 1.5..=200.0, any fare");
    check(&axes, |_| Outcome::Violated, "block: any weight, any fare");
    let corner = |point: &[f64]| outcome(point[0] <= 31.25 && (700.0..1234.5).contains(&point[1]));
    check(&axes, corner, "block: weight in 0.0..=31.25, fare in 700.0..1234.5");
    let mirrored = |point: &[f64]| outcome((100.0..130.0).contains(&point[0].abs()));
    check(&[float("x", -1e3, 1e3)], mirrored, "block: x in -130.0..=-100.0; x in 100.0..130.0");
    check(
        &[float("x", f64::MIN, f64::MAX)],
        |it| outcome(it[0] < -1e308),
        "block: x in -1.7976931348623157e308..-1e308",
    );
}

#[test]
fn slanting_edges_are_sums() {
    let axes = [float("x", 0.0, 100.0), float("y", 0.0, 100.0), float("z", 0.0, 1.0)];
    check(&axes, |it| outcome((it[0] - it[1]).abs() < 2.0), "strip: x - y in -2.0..2.0, any z");
    check(&axes[..2], |it| outcome(it[0] + it[1] > 150.0), "block: x + y >= 150.0");
    let slab = |it: &[f64]| outcome((it[0] + 2.5 * it[1] - 40.0 * it[2] - 100.0).abs() < 3.0);
    check(&axes, slab, "strip: x + 2.5*y - 40*z in 97.0..103.0");
}

#[test]
fn a_cross_is_two_bands() {
    let cross = |it: &[f64]| outcome((20.0..24.0).contains(&it[0]) || (50.0..53.0).contains(&it[1]));
    let axes = [float("a", 0.0, 100.0), float("b", 0.0, 100.0)];
    check(&axes, cross, "strip: a in 20.0..24.0, any b; b in 50.0..53.0, any a");
}

#[test]
fn bands_are_found_across_slanting_skipped_ground() {
    let judge = |it: &[f64]| {
        let is_triangle = 2.0 * it[0].max(it[1]).max(it[2]) < it[0] + it[1] + it[2];
        if is_triangle { outcome(it[0] < 8.0 || it[1] < 6.0) } else { Outcome::Skipped }
    };
    let axes = ["a", "b", "c"].map(|name| float(name, 0.0, 100.0));
    for seed in 0..5 {
        let survey = survey(&axes, 30_000, seed, judge);
        assert!(survey.parts.len() == 2 && survey.parts.iter().all(|part| part.is_exact()), "{survey:?}");
    }
}

#[test]
fn a_staircase_is_roughly_a_diagonal() {
    let axes = [float("x", 0.0, 100.0), float("y", 0.0, 100.0)];
    let stairs = survey(&axes, 30_000, 1, |it| outcome((it[0] / 3.0).floor() == (it[1] / 3.0).floor()));
    let text = stairs.parts[0].area.text(&axes);
    assert!(stairs.shape == Shape::Strip && text.starts_with("x - y in -2.9"), "{} {text}", stairs.shape);
}

#[test]
fn integers_have_lines_and_single_values() {
    let axes = [int("m", 0.0, 99.0), int("n", 0.0, 99.0)];
    check(&axes, |it| outcome(it[0] == it[1]), "strip: m - n = 0");
    check(&axes, |it| outcome(it[1] == 3.0 * it[0]), "strip: 3*m - n = 0");
    check(&axes, |it| outcome(it[0] == 7.0), "strip: m = 7, any n");
    check(&axes[..1], |it| outcome(it[0] == 7.0 || it[0] == 50.0), "point: m = 7; m = 50");
    check(&[int("n", 0.0, 1000.0)], |it| outcome(it[0] % 7.0 == 0.0), "point: n in 0..=994");
    check(&axes, |it| outcome((it[0] * 37.0 + it[1] * it[1] * 11.0) % 53.0 == 0.0), "point: any m, any n");
}

#[test]
fn skipped_values_do_not_break_a_block() {
    let judge = |it: &[f64]| {
        let is_odd = it[0] % 2.0 != 0.0 || it[1] % 2.0 != 0.0;
        if is_odd { Outcome::Skipped } else { outcome((300.0..700.0).contains(&it[0]) && it[1] <= 300.0) }
    };
    check(&[int("m", 0.0, 1000.0), int("n", 0.0, 1000.0)], judge, "block: m in 300..=698, n in 0..=300");
}

#[test]
fn options_are_named() {
    let mut class = Axis::new("class", AxisKind::Option, 0.0, 2.0);
    class.options = ["First", "Business", "Economy"].map(String::from).into();
    let axes = [class, float("kg", 0.0, 100.0)];
    let heavy = |it: &[f64]| outcome(it[0] > 0.0 && (30.0..40.0).contains(&it[1]));
    check(&axes, heavy, "block: class = Business | Economy, kg in 30.0..40.0");
    check(&axes, |it| outcome(it[0] == 0.0), "block: class = First, any kg");
}

#[test]
fn a_ragged_region_is_enclosed_and_says_so() {
    let axes = [float("x", 0.0, 100.0), float("y", 0.0, 100.0)];
    let disc = survey(&axes, 100_000, 1, |it| outcome((it[0] - 50.0).hypot(it[1] - 30.0) < 10.0));
    assert_eq!((disc.shape, disc.parts.len(), disc.elsewhere), (Shape::Block, 1, 0.0));
    assert!((disc.parts[0].fill - PI / 4.0).abs() < 0.03, "{disc:?}");
    assert!(disc.explains(&[59.99, 30.0]) && !disc.explains(&[0.0, 0.0]));
}
