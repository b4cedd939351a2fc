//! Ten faulty versions of each program, with the relations of the correct one. Most of these tests fail: they
//! are here for `cargo mr regions -p mr-regions --test faulty`.

use mr_regions::{bessjy, sin, tri_square_plus};
use mr_runtime::metamorphic;

macro_rules! faulty_sin {
    ($($name:ident: $fault:ident,)*) => {
        $(
            #[metamorphic(name = sin1, source(x = -1000.0..=1000.0), dmo = "Neg(x)", rel = "eq(-f)")]
            #[metamorphic(name = sin2, source(x = 0.0..=1000.0), dmo = "Scale(x, 3)", rel = "3*f == f2 + 4*f*f*f")]
            fn $name(x: f64) -> f64 {
                sin::with_fault(Some(sin::Fault::$fault), x)
            }
        )*
    };
}

faulty_sin! {
    sin_wide_shortcut: WideShortcut,
    sin_signed_shortcut: SignedShortcut,
    sin_one_at_zero: OneAtZero,
    sin_single_reduction: SingleReduction,
    sin_narrow_count: NarrowCount,
    sin_lost_sign: LostSign,
    sin_wrong_correction: WrongCorrection,
    sin_negative_quadrant: NegativeQuadrant,
    sin_short_series: ShortSeries,
    sin_unsigned_series: UnsignedSeries,
}

macro_rules! faulty_bessjy {
    ($($name:ident: $fault:ident,)*) => {
        $(
            #[metamorphic(source(x = 1.0..=100.0, y = 1.0..=100.0))]
            #[metamorphic(name = recurrence, rel = "f(x, y - 1) + f(x, y + 1) == 2*y/x * f")]
            fn $name(x: f64, y: f64) -> f64 {
                bessjy::with_fault(Some(bessjy::Fault::$fault), x, y)
            }
        )*
    };
}

faulty_bessjy! {
    bessjy_unsigned_series: UnsignedSeries,
    bessjy_short_series: ShortSeries,
    bessjy_rough_gamma: RoughGamma,
    bessjy_wrong_phase: WrongPhase,
    bessjy_eager_expansion: EagerExpansion,
    bessjy_capped_start: CappedStart,
    bessjy_low_start: LowStart,
    bessjy_doubled_term: DoubledTerm,
    bessjy_flushed_step: FlushedStep,
    bessjy_zero_order: ZeroOrder,
}

macro_rules! faulty_tri_square_plus {
    ($($name:ident: $fault:ident,)*) => {
        $(
            #[metamorphic(source(x = 0.0..100.0, y = 0.0..100.0, z = 0.0..100.0))]
            #[metamorphic(when = "x + y > z && y + z > x && z + x > y")]
            #[metamorphic(name = third, dmo = "x = x / 3, y = y / 3, z = z / 3", rel = "f == 9*f2")]
            fn $name(x: f64, y: f64, z: f64) -> f64 {
                tri_square_plus::with_fault(Some(tri_square_plus::Fault::$fault), x, y, z)
            }
        )*
    };
}

faulty_tri_square_plus! {
    tri_short_side: ShortSide,
    tri_nearly_flat: NearlyFlat,
    tri_capped_perimeter: CappedPerimeter,
    tri_unsquared_side: UnsquaredSide,
    tri_loose_equality: LooseEquality,
    tri_truncated_sides: TruncatedSides,
    tri_wrong_height: WrongHeight,
    tri_loose_right_angle: LooseRightAngle,
    tri_doubled_obtuse: DoubledObtuse,
    tri_snapped_area: SnappedArea,
}
