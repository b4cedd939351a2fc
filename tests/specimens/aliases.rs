//! The same relations twice. Where a signature spells out primitive numbers the macro names their arithmetic itself,
//! and behind an alias it leaves the choice to the compiler. Both must print the same.

macro_rules! relations {
    ($module:ident, $double:ty, $single:ty, $integer:ty) => {
        mod $module {
            use mr_runtime::metamorphic;

            #[metamorphic(dmo = "Inc_Double(a)", rel = "eq(2*f + 2*b)", name = holds)]
            #[metamorphic(dmo = "Half_Neg_Dec(a)", rel = "eq(-f/2 - b*1.001)", name = slightly_off)]
            #[metamorphic(dmo = "Double(a)", rel = "f2 - f*2 >= 0.1*b % 3 - 1e-30", name = ordered)]
            #[metamorphic(source(a = any()), dmo = "Double(a)", rel = "eq(f*4 - f*2)", name = overflows)]
            fn area(a: $double, b: $double) -> $double {
                a * b
            }

            #[metamorphic(when = "x > 0.1 && n != 3", dmo = "Inc(n)", rel = "eq(f + x)", name = holds)]
            #[metamorphic(dmo = "Dec_Half(x)", rel = "eq((f - n)/2 + 0.1)", name = slightly_off)]
            fn scaled(x: $single, n: $integer) -> $single {
                x * f32::from(n)
            }

            #[metamorphic(valid = "n % 7 < 5", dmo = "Neg_Half(n)", rel = "eq(-f/2)", name = holds)]
            #[metamorphic(vars(k: $integer = 0..3), dmo = "Double(n)", rel = "f2/k == 2*f/k", name = by_zero)]
            #[metamorphic(dmo = "Inc(n)", rel = "lt(f*1.5)", name = ordered)]
            fn same(n: $integer) -> $integer {
                n
            }
        }
    };
}

type Double = f64;
type Single = f32;
type Integer = i8;

relations!(spelt, f64, f32, i8);
relations!(named, super::Double, super::Single, super::Integer);
