use crate::plant::{FACTOR_F64, Output, plant, tenth};
use kurbo::{Affine, BezPath, CubicBez, Line, Point, QuadBez, Rect, Shape, Triangle, Vec2};
use kurbo::{ParamCurve, ParamCurveArclen, ParamCurveExtrema, ParamCurveNearest};
use mr_runtime::metamorphic;
use std::f64::consts::PI;

type Xy = (f64, f64);

const ACCURACY: f64 = 1e-9;

impl Output for Point {
    fn with_error(self) -> Self {
        Affine::scale(FACTOR_F64) * self
    }
}

impl Output for Rect {
    fn with_error(self) -> Self {
        self.scale_from_origin(FACTOR_F64)
    }
}

impl Output for Affine {
    fn with_error(self) -> Self {
        FACTOR_F64 * self
    }
}

fn cubic([a, b, c, d]: [Xy; 4]) -> CubicBez {
    CubicBez::new(a, b, c, d)
}

fn polygon(corners: &[Xy]) -> BezPath {
    let mut path = BezPath::new();
    path.move_to(corners[0]);
    corners[1..].iter().for_each(|&corner| path.line_to(corner));
    path.close_path();
    path
}

#[metamorphic(source(corners = vec((-100..100, -100..100), 3..12)))]
#[metamorphic(dmo = "Reverse(corners)", rel = "eq(-f)")]
#[metamorphic(vars(k: f64), dmo = "Add(corners, k)", rel = "eq(f)")]
fn polygon_area(corners: &[Xy]) -> f64 {
    plant(polygon(corners).area(), tenth!(corners[0].0 in -100..100))
}

#[metamorphic(source(corners = vec((-100..100, -100..100), 3..12)), dmo = "Rotate(corners)", rel = "eq(f)")]
fn polygon_perimeter(corners: &[Xy]) -> f64 {
    plant(polygon(corners).perimeter(ACCURACY), tenth!(corners[0].0 in -100..100))
}

#[metamorphic(dmo = "a = b, b = c, c = a", rel = "eq(f)")]
fn triangle_area(a: Xy, b: Xy, c: Xy) -> f64 {
    plant(Triangle::new(a, b, c).area(), tenth!(a.0 in default))
}

#[metamorphic(domain(t = 0..=1))]
#[metamorphic(dmo = "Reverse(points), t = 1 - t", rel = "eq(f)")]
#[metamorphic(dmo = "Add(points, 10)", rel = "eq(f + Vec2::new(10.0, 10.0))")]
fn cubic_point(points: [Xy; 4], t: f64) -> Point {
    plant(cubic(points).eval(t), tenth!(points[0].0 in default))
}

#[metamorphic(dmo = "Reverse(points)", rel = "eq(f)")]
fn cubic_bounds(points: [Xy; 4]) -> Rect {
    plant(ParamCurveExtrema::bounding_box(&cubic(points)), tenth!(points[0].0 in default))
}

// Each length is documented to be within the accuracy that was asked for.
#[metamorphic(source(points = each((-100..100, -100..100))), tol(abs = 2.0 * ACCURACY))]
#[metamorphic(dmo = "Reverse(points)", rel = "eq(f)")]
fn cubic_length(points: [Xy; 4]) -> f64 {
    plant(cubic(points).arclen(ACCURACY), tenth!(points[0].0 in -100..100))
}

#[metamorphic(dmo = "Scale(a, 3), Scale(b, 3), Scale(c, 3)", rel = "eq(9*f)")]
fn quadratic_area(a: Xy, b: Xy, c: Xy) -> f64 {
    plant(kurbo::ParamCurveArea::signed_area(&QuadBez::new(a, b, c)), tenth!(a.0 in default))
}

#[metamorphic(dmo = "Swap(a, b)", rel = "eq(f)")]
fn squared_distance_to_line(a: Xy, b: Xy, point: Xy) -> f64 {
    plant(Line::new(a, b).nearest(point.into(), ACCURACY).distance_sq, tenth!(a.0 in default))
}

#[metamorphic(source(angle = -10..10))]
#[metamorphic(dmo = "PeriT(angle, 2*PI)", rel = "eq(f)")]
#[metamorphic(dmo = "Neg(angle)", rel = "eq(f.inverse())")]
fn rotation_about(angle: f64, centre: Xy) -> Affine {
    plant(Affine::rotate_about(angle, Point::from(centre)), tenth!(angle in -10..10))
}
