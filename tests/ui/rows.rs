use mr_runtime::metamorphic;

#[metamorphic(dmo = Swap(points[..].0, n), rel = eq(f))]
fn swap_with_another_input(points: &[(u8, u8)], n: u8) -> usize {
    points.len() + usize::from(n)
}

#[metamorphic(dmo = (Inc(xs[..]), Double(xs[0])), rel = eq(f))]
fn one_item_twice(xs: &[u8]) -> usize {
    xs.len()
}

#[metamorphic(dmo = Upper((a, b)), rel = eq(f))]
fn joint_text(a: &str, b: &str) -> bool {
    a == b
}

#[metamorphic(dmo = Insert((xs, ys), 0), rel = eq(f))]
fn joint_insert(xs: &[u8], ys: &[u8]) -> bool {
    xs == ys
}

#[metamorphic(dmo = Shuffle((rows[..].0, rows[..].1)), rel = eq(f))]
fn joint_in_items(rows: &[(Vec<u8>, Vec<u8>)]) -> usize {
    rows.len()
}

#[metamorphic(dmo = Insert(xs), rel = eq(f))]
fn nothing_to_insert(xs: &[u8]) -> usize {
    xs.len()
}

#[metamorphic(dmo = Reverse(xs), rel = eq(f), example(xs[..] = 1))]
fn example_of_items(xs: &[u8]) -> usize {
    xs.len()
}

fn main() {}
