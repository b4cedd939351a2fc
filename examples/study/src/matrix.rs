//! The matrix product of Singh, Kang and Singh, who compare relations with special values.
//!
//! Their paper states neither its five relations nor its four inputs, so these are our own.

use mr_runtime::metamorphic;

pub type Matrix = [[i64; 3]; 3];

#[metamorphic(source(a = each(each(-99..=99)), b = each(each(-99..=99))))]
#[metamorphic(name = transpose, rel = "f(spec::transpose(b), spec::transpose(a)) == spec::transpose(f)")]
#[metamorphic(name = scale, dmo = "Double(a)", rel = "eq(2*f)")]
#[metamorphic(name = distribute, vars(c = like(a)), rel = "f(a + c, b) == f + f(c, b)")]
#[metamorphic(name = associate, vars(c = like(a)), rel = "f(f, c) == f(a, f(b, c))")]
#[metamorphic(name = add_identity, dmo = "a = a + spec::IDENTITY", rel = "eq(f + b)")]
#[metamorphic(name = known_zero_by_zero, example(a = spec::ZERO, b = spec::ZERO, f = spec::ZERO))]
#[metamorphic(name = known_a_by_zero, example(a = spec::COUNTING, b = spec::ZERO, f = spec::ZERO))]
#[metamorphic(name = known_identity_by_identity, example(a = spec::IDENTITY, b = spec::IDENTITY, f = spec::IDENTITY))]
#[metamorphic(name = known_a_by_identity, example(a = spec::COUNTING, b = spec::IDENTITY, f = spec::COUNTING))]
pub fn multiply(a: Matrix, b: Matrix) -> Matrix {
    let mut product = [[0; 3]; 3];
    for (i, row) in product.iter_mut().enumerate() {
        for (j, cell) in row.iter_mut().enumerate() {
            for k in 0..3 {
                *cell += a[i][k] * b[k][j];
            }
        }
    }
    product
}

#[cfg(test)]
mod spec {
    use std::array::from_fn;

    use super::Matrix;

    pub const ZERO: Matrix = [[0; 3]; 3];
    pub const IDENTITY: Matrix = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
    pub const COUNTING: Matrix = [[1, 2, 3], [4, 5, 6], [7, 8, 9]];

    pub fn transpose(matrix: Matrix) -> Matrix {
        from_fn(|i| from_fn(|j| matrix[j][i]))
    }
}
