use crate::plant::{plant, scalable, tenth};
use cgmath::{Deg, EuclideanSpace, InnerSpace, Matrix, Matrix2, Matrix3, Matrix4, Point2, Quaternion, Rad};
use cgmath::{SquareMatrix, Vector2, Vector3};
use mr_runtime::metamorphic;
use std::f64::consts::PI;

scalable!(FACTOR_F64: Matrix2<f64>, Point2<f64>, Quaternion<f64>, Rad<f64>);
scalable!(FACTOR_F32: Matrix3<f32>, Point2<f32>);

#[metamorphic(source(columns = each(each(-10..10))))]
#[metamorphic(dmo = "Reverse(columns)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(columns, 3)", rel = "eq(81*f)")]
fn determinant(columns: [[f64; 4]; 4]) -> f64 {
    plant(Matrix4::from(columns).determinant(), tenth!(columns[0][0] in -10..10))
}

#[metamorphic(source(a = -10..10, b = -10..10, c = -10..10, d = -10..10), when = "a*d - b*c > 0.1")]
#[metamorphic(dmo = "Swap(b, c)", rel = "eq(f.map(|inverse| inverse.transpose()))")]
fn inverse(a: f64, b: f64, c: f64, d: f64) -> Option<Matrix2<f64>> {
    plant(Matrix2::new(a, b, c, d).invert(), tenth!(b in -10..10))
}

#[metamorphic(when = "a != [0.0; 3] && b != [0.0; 3]")]
#[metamorphic(dmo = "Neg(a)", rel = "eq(Rad(PI) - f)")]
#[metamorphic(dmo = "Scale(a, 3)", rel = "eq(f)")]
fn angle(a: [f64; 3], b: [f64; 3]) -> Rad<f64> {
    plant(Vector3::from(a).angle(b.into()), tenth!(a[0] in default))
}

#[metamorphic(dmo = "a = a + b", rel = "eq(f + Quaternion::from(b)*Quaternion::from(b))")]
fn multiply(a: [f64; 4], b: [f64; 4]) -> Quaternion<f64> {
    plant(Quaternion::from(a) * Quaternion::from(b), tenth!(a[0] in default))
}

#[metamorphic(domain(points = vec(each(-100..100), 1..30)), dmo = "Shuffle(points)", rel = "eq(f)")]
fn centroid(points: &[[f64; 2]]) -> Point2<f64> {
    let corners: Vec<_> = points.iter().map(|&point| Point2::from(point)).collect();
    plant(Point2::centroid(&corners), tenth!(points[0][0] in -100..100))
}

#[metamorphic(source(points = vec(each(-100..100), 1..30)))]
#[metamorphic(dmo = "Shuffle(points)", rel = "eq(f)")]
#[metamorphic(dmo = "Add(points, 5)", rel = "eq(f + Vector2::new(5.0, 5.0))")]
fn centroid_f32(points: &[[f32; 2]]) -> Point2<f32> {
    let corners: Vec<_> = points.iter().map(|&point| Point2::from(point)).collect();
    plant(Point2::centroid(&corners), tenth!(points[0][0] in -100..100))
}

#[metamorphic(source(degrees = -360..360))]
#[metamorphic(dmo = "PeriT(degrees, 360)", rel = "eq(f)")]
#[metamorphic(dmo = "Double(degrees)", rel = "eq(f*f)")]
fn rotation_f32(degrees: f32) -> Matrix3<f32> {
    plant(Matrix3::from_angle_z(Deg(degrees)), tenth!(degrees in -360..360))
}
