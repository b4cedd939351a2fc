//! The faults that docs/regions.md pictures have the shapes that it says.

use mr_analysis::regions::{Axis, AxisKind, Outcome, Samples, Shape, Survey};
use mr_analysis::simulate::{Random, Strategy};
use mr_regions::bessjy::{Fault, with_fault};

fn shape(fault: Option<Fault>) -> Option<Shape> {
    let judge = |point: &[f64]| {
        let (x, y) = (point[0], point[1]);
        let terms = [(y - 1.0, 1.0), (y + 1.0, 1.0), (y, -2.0 * y / x)];
        let terms = terms.map(|(order, factor)| factor * with_fault(fault, x, order));
        let (gap, size) = (terms.iter().sum::<f64>().abs(), terms.map(f64::abs).iter().sum::<f64>());
        if gap <= 1e-9 * size { Outcome::Held } else { Outcome::Violated }
    };
    let axes = ["x", "y"].map(|name| Axis::new(name, AxisKind::Float, 1.0, 100.0));
    let (mut samples, mut random, mut positions) = (Samples::new(axes.to_vec()), Random::default(), [0.0; 2]);
    for _ in 0..10_000 {
        random.next_point(&mut positions);
        let point = positions.map(|position| axes[0].value_at(position));
        samples.push(&point, judge(&point));
    }
    Survey::of(&samples, &mut |probe| judge(&probe.point), 0).map(|survey| survey.shape)
}

#[test]
fn bessjy_shows_all_three_shapes() {
    assert_eq!(shape(None), None);
    assert_eq!(shape(Some(Fault::LowStart)), Some(Shape::Block));
    assert_eq!(shape(Some(Fault::ShortSeries)), Some(Shape::Strip));
    assert_eq!(shape(Some(Fault::FlushedStep)), Some(Shape::Point));
}
