use mr_runtime::metamorphic;

#[metamorphic(source(n = 1..9, n = 2..9), dmo = "Inc(n)", rel = "gt(f)")]
fn source(n: u8) -> u8 {
    n
}

#[metamorphic(vars(k: u8 = 1..9, k: u8 = 2..9), dmo = "Add(n, k)", rel = "gt(f)")]
fn vars(n: u8) -> u8 {
    n
}

#[metamorphic(types(T = u8, T = i8), dmo = "Inc(n)", rel = "gt(f)")]
fn types<T>(n: T) -> T {
    n
}

#[metamorphic(cases = 5, seed = 1, timeout_ms = 50, block_on = run, output = y, tol(exact))]
#[metamorphic(cases = 6, seed = 2, timeout_ms = 60, block_on = run, output = z, tol(abs = 1))]
fn shared(n: u8) -> u8 {
    n
}

fn main() {}
