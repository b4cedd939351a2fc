use crate::plant::{plant, scalable, tenth};
use glam::{DMat3, DQuat, DVec3, Mat2, Mat3, Quat, Vec2, Vec3};
use mr_runtime::metamorphic;
use std::f32::consts::PI as PI_F32;

scalable!(FACTOR_F64: DMat3, DVec3);
scalable!(FACTOR_F32: Mat2, Quat, Vec2, Vec3);

#[metamorphic(dmo = "Rotate(a)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(a, -3)", rel = "eq(3*f)")]
fn length_f32(a: [f32; 3]) -> f32 {
    plant(Vec3::from(a).length(), tenth!(a[0] in default))
}

#[metamorphic(dmo = "Reverse(a), Reverse(b)", rel = "eq(f)")]
#[metamorphic(dmo = "Scale(a, 3)", rel = "eq(3*f)")]
fn dot_f32(a: [f32; 3], b: [f32; 3]) -> f32 {
    plant(Vec3::from(a).dot(b.into()), tenth!(a[0] in default))
}

#[metamorphic(dmo = "Swap(a, b)", rel = "eq(-f)")]
#[metamorphic(dmo = "a = a + b", rel = "eq(f)")]
fn cross_f32(a: [f32; 3], b: [f32; 3]) -> Vec3 {
    plant(Vec3::from(a).cross(b.into()), tenth!(a[0] in default))
}

#[metamorphic(dmo = "Scale(a, 3)", rel = "eq(f)")]
fn normalize_f32(a: [f32; 3]) -> Option<Vec3> {
    plant(Vec3::from(a).try_normalize(), tenth!(a[0] in default))
}

#[metamorphic(vars(k: f32), dmo = "Add(a, k), Add(b, k)", rel = "eq(f)")]
fn distance_f32(a: [f32; 3], b: [f32; 3]) -> f32 {
    plant(Vec3::from(a).distance(b.into()), tenth!(a[0] in default))
}

#[metamorphic(domain(t = 0..=1), dmo = "Swap(a, b), t = 1 - t", rel = "eq(f)")]
fn lerp_f32(a: [f32; 3], b: [f32; 3], t: f32) -> Vec3 {
    plant(Vec3::from(a).lerp(b.into(), t), tenth!(t in 0..1))
}

#[metamorphic(source(angle = -10..10), dmo = "Add(angle, PI_F32/2)", rel = "eq(f.perp())")]
fn rotate_f32(a: [f32; 2], angle: f32) -> Vec2 {
    plant(Vec2::from_angle(angle).rotate(a.into()), tenth!(angle in -10..10))
}

#[metamorphic(source(angle = -10..10), dmo = "Double(angle)", rel = "eq(f*f)")]
fn rotation_f32(angle: f32) -> Quat {
    plant(Quat::from_rotation_y(angle), tenth!(angle in -10..10))
}

#[metamorphic(source(angle = -10..10), dmo = "Neg(angle)", rel = "eq(f.inverse())")]
fn rotation_matrix_f32(angle: f32) -> Mat2 {
    plant(Mat2::from_angle(angle), tenth!(angle in -10..10))
}

#[metamorphic(source(a = each(-10..10), b = each(-10..10), c = each(-10..10)))]
#[metamorphic(dmo = "Swap(a, b)", rel = "eq(-f)")]
#[metamorphic(dmo = "a = a + c", rel = "eq(f)")]
fn determinant_f32(a: [f32; 3], b: [f32; 3], c: [f32; 3]) -> f32 {
    plant(Mat3::from_cols(a.into(), b.into(), c.into()).determinant(), tenth!(a[0] in -10..10))
}

#[metamorphic(domain(forces = vec(each(-100..100), 1..50)), dmo = "Reverse(forces)", rel = "eq(f)")]
fn sum_f32(forces: &[[f32; 3]]) -> Vec3 {
    plant(forces.iter().map(|&force| Vec3::from(force)).sum(), tenth!(forces[0][0] in -100..100))
}

#[metamorphic(when = "onto != [0.0; 3]", dmo = "Scale(onto, -3)", rel = "eq(f)")]
fn project(a: [f64; 3], onto: [f64; 3]) -> DVec3 {
    plant(DVec3::from(a).project_onto(onto.into()), tenth!(onto[0] in default))
}

#[metamorphic(source(angle = -10..10), dmo = "Neg(angle)", rel = "f2.length() == f.length()")]
fn rotate(a: [f64; 3], angle: f64) -> DVec3 {
    plant(DQuat::from_rotation_z(angle) * DVec3::from(a), tenth!(angle in -10..10))
}

#[metamorphic(source(m = each(-10..10)), when = "DMat3::from_cols_array(&m).determinant().abs() > 1")]
#[metamorphic(dmo = "Scale(m, 3)", rel = "eq(f/3.0)")]
fn inverse(m: [f64; 9]) -> DMat3 {
    plant(DMat3::from_cols_array(&m).inverse(), tenth!(m[0] in -10..10))
}
