//! Matrix multiplication, with relations and with special values, as Singh, Kang and Singh compare them.
//!
//! A product that is always zero satisfies the first three relations. The fourth catches it, and so do the special
//! values.

use mr_runtime::metamorphic;

type Matrix = [[f64; 2]; 2];

const IDENTITY: Matrix = [[1.0, 0.0], [0.0, 1.0]];

fn transposed(m: Matrix) -> Matrix {
    [[m[0][0], m[1][0]], [m[0][1], m[1][1]]]
}

#[metamorphic(dmo = "a = transposed(b), b = transposed(a)", rel = "eq(transposed(f))", name = transposing)]
#[metamorphic(vars(k: f64), dmo = "Scale(a, k)", rel = "eq(k*f)", name = scaling)]
#[metamorphic(vars(c = like(b)), rel = "f(a, b + c) == f + f(a, c)", name = distributing)]
#[metamorphic(dmo = "Add(a, IDENTITY)", rel = "eq(f + b)", name = adding_the_identity)]
#[metamorphic(example(a = [[1, 2], [3, 4]], b = IDENTITY, f = [[1, 2], [3, 4]]), name = times_the_identity)]
// `a` is left out, so it is drawn.
#[metamorphic(example(b = [[0, 0], [0, 0]], f = [[0, 0], [0, 0]]), name = times_zero)]
fn multiply(a: Matrix, b: Matrix) -> Matrix {
    let mut product = [[0.0; 2]; 2];
    for (i, row) in product.iter_mut().enumerate() {
        for (j, cell) in row.iter_mut().enumerate() {
            *cell = (0..2).map(|k| a[i][k] * b[k][j]).sum();
        }
    }
    product
}

fn main() {
    let m = [[1.0, 2.0], [3.0, 4.0]];
    println!("{:?}", multiply(m, transposed(multiply(m, IDENTITY))));
}
