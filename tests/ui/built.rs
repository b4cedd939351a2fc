use mr_runtime::metamorphic;

#[metamorphic(fixture(con = 1), rel = "f > n")]
#[metamorphic(fixture(conn.0 = 1), rel = "f > n + 1")]
#[metamorphic(fixture(conn = 1, conn = 2), rel = "f > n + 2")]
#[metamorphic(fixture(conn = 1), source(conn = 1..9), rel = "f > n + 3")]
#[metamorphic(fixture(conn = 1), example(conn = 2), rel = "f > n + 4")]
#[metamorphic(fixture(conn = 1), vars(other = like(conn)), rel = "f > other")]
#[metamorphic(fixture(conn = 1), dmo = "Inc(conn)", rel = "gt(f)")]
#[metamorphic(fixture(conn = 1), valid = conn > 0, rel = "f > n + 5")]
fn keys_on_a_fixture(conn: u8, n: u8) -> u8 {
    conn + n
}

#[metamorphic(fixture(conn = 1), rel = f(conn, n + 1) > f)]
#[metamorphic(fixture(conn = n, n = 1), rel = "f > 0")]
#[metamorphic(fixture(conn = f), rel = "f > 1")]
#[metamorphic(fixture(conn = 1), rel = after(conn) > 1)]
#[metamorphic(dmo = n.pow(2), rel = "ge(f)")]
fn what_a_fixture_reads(conn: u8, n: u8) -> u8 {
    conn + n
}

#[metamorphic(fixture(log = Vec::new()), dmo = "Inc(n)", rel = "eq(f)")]
fn no_output(log: &Vec<u8>, n: u8) {
    let _ = (log, n);
}

#[metamorphic(source(xs = history(Vec::new())), rel = "f > 0")]
#[metamorphic(source(xs = history(Vec::new(), Vec::pop)), rel = "f > 1")]
#[metamorphic(source(xs = history(Vec::new(), || ())), rel = "f > 2")]
#[metamorphic(source(xs = history(Vec::new(), |xs, x| xs.push(x))), rel = "f > 3")]
#[metamorphic(source(xs = history(Vec::new(), |xs, #[range(0..9)] x: u8| xs.push(x))), rel = "f > 4")]
#[metamorphic(domain(xs = history(Vec::new(), |xs| xs.pop())), rel = "f > 5")]
#[metamorphic(source(xs = history(0, |n| *n += 1).map(|n| vec![n])), rel = "f > 6")]
#[metamorphic(source(xs = history(xs.to_vec(), |xs| xs.pop())), rel = "f > 7")]
fn malformed_histories(xs: &[u8]) -> usize {
    xs.len()
}

#[metamorphic(source(xs = history(Vec::new(), |xs| xs.push(1))))]
#[metamorphic(example(xs = [1]), rel = "f > 0")]
#[metamorphic(domain(xs = vec(0..9, 3)), rel = "f > 1")]
#[metamorphic(dmo = (Reverse(xs), xs.pop()), rel = "le(f)")]
#[metamorphic(vars(ys: Vec<u8>), dmo = ys.pop(), rel = "le(f)")]
fn keys_on_a_history(xs: &[u8]) -> usize {
    xs.len()
}

#[metamorphic(history(Vec::new(), |xs| xs.push(1)))]
fn history_as_a_key(xs: &[u8]) -> usize {
    xs.len()
}

fn main() {}
