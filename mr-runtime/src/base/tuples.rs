//! Writing one `impl` for each length of tuple.

/// Calls a macro once for each length of tuple, with a type name and an index for each part.
macro_rules! for_tuples {
    ($each:ident) => {
        crate::base::tuples::for_tuples!($each [] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
    };
    ($each:ident [$($done:tt)*]) => {};
    ($each:ident [$($done:tt)*] $part:ident $index:tt $($rest:tt)*) => {
        $each!($($done)* $part $index);
        crate::base::tuples::for_tuples!($each [$($done)* $part $index] $($rest)*);
    };
}
pub(crate) use for_tuples;
