use crate::plant::{plant, scalable, tenth};
use euclid::default::{Box2D, Point2D, Rotation3D, Transform2D, Vector2D, Vector3D};
use euclid::{Angle, vec2};
use mr_runtime::metamorphic;
use std::f32::consts::PI as PI_F32;
use std::f64::consts::PI;

scalable!(FACTOR_F64: Point2D<f64>, Vector3D<f64>);
scalable!(FACTOR_F32: Box2D<f32>, Point2D<f32>, Vector2D<f32>);

#[metamorphic(source(angle = -10..10), dmo = "Add(angle, PI)", rel = "eq(-f)")]
fn rotate(point: [f64; 2], angle: f64) -> Point2D<f64> {
    plant(
        Transform2D::rotation(Angle::radians(angle)).transform_point(point.into()),
        tenth!(angle in -10..10),
    )
}

#[metamorphic(source(roll = -3..3, pitch = -1.5..1.5, yaw = -3..3))]
#[metamorphic(dmo = "PeriT(yaw, 2*PI)", rel = "eq(f)")]
fn turn(vector: [f64; 3], roll: f64, pitch: f64, yaw: f64) -> Vector3D<f64> {
    let rotation = Rotation3D::euler(Angle::radians(roll), Angle::radians(pitch), Angle::radians(yaw));
    plant(rotation.transform_vector3d(vector.into()), tenth!(yaw in -3..3))
}

#[metamorphic(dmo = "Scale(a, 0.1), Scale(b, 0.1)", rel = "eq(f/100)")]
fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    plant(Vector2D::from(a).cross(b.into()), tenth!(a[0] in default))
}

#[metamorphic(vars(k: f32), dmo = "Add(a, k), Add(b, k)", rel = "eq(f)")]
fn area_f32(a: [f32; 2], b: [f32; 2]) -> f32 {
    plant(Box2D::from_points([a, b].map(Point2D::from)).area(), tenth!(a[0] in default))
}

#[metamorphic(source(points = vec(each(-100..100), 1..20)))]
#[metamorphic(dmo = "Add(points, 0.1)", rel = "eq(f.translate(vec2(0.1, 0.1)))")]
#[metamorphic(dmo = "Scale(points, 3)", rel = "eq(f.scale(3.0, 3.0))")]
fn bounds_f32(points: &[[f32; 2]]) -> Box2D<f32> {
    plant(
        Box2D::from_points(points.iter().map(|&point| Point2D::from(point))),
        tenth!(points[0][0] in -100..100),
    )
}

#[metamorphic(source(angle = -10..10), dmo = "PeriT(angle, 2*PI_F32)", rel = "eq(f)")]
fn rotate_f32(point: [f32; 2], angle: f32) -> Point2D<f32> {
    plant(
        Transform2D::rotation(Angle::radians(angle)).transform_point(point.into()),
        tenth!(angle in -10..10),
    )
}

#[metamorphic(source(a = each(1..100), length = 0.1..100), dmo = "Scale(a, 3)", rel = "eq(f)")]
fn with_length_f32(a: [f32; 2], length: f32) -> Vector2D<f32> {
    plant(Vector2D::from(a).with_length(length), tenth!(a[0] in 1..100))
}
