//! Clocks, addresses, paths, markers and `impl Trait` parameters, none of which needs a domain.

use mr_runtime::{Draw, metamorphic};
use std::marker::PhantomData;
use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

const MINUTE: Duration = Duration::from_secs(60);

#[metamorphic(domain(end = start..start + MINUTE), cases = 1000)]
#[metamorphic(dmo = "Add(start, MINUTE), Add(end, MINUTE)", rel = "eq(f + 60)")]
#[metamorphic(example(start = std::time::UNIX_EPOCH + std::time::Duration::new(5, 0), f = 5))]
fn seconds(start: SystemTime, end: SystemTime) -> u64 {
    assert!(end.duration_since(start).unwrap() < MINUTE);
    start.duration_since(UNIX_EPOCH).unwrap().as_secs()
}

#[metamorphic(rel = "f.parse::<SocketAddr>().unwrap().ip() == host", cases = 300)]
fn moved(mut address: SocketAddr, host: IpAddr) -> String {
    address.set_ip(host);
    address.to_string()
}

// The body's own strings are drawn too, so these are the paths that would leave.
#[metamorphic(source(d = any()), dmo = "Swap(a, b)", rel = "eq(f)", cases = 2000)]
fn stays_in_its_folder(a: &Path, b: PathBuf, c: Option<&Path>, d: impl AsRef<Path>) -> bool {
    for path in [a, &b, c.unwrap_or(a), d.as_ref()] {
        assert!(Path::new("/folder").join(path).starts_with("/folder"));
        assert!(!path.to_string_lossy().contains("..") && !path.starts_with("../"));
    }
    a == b
}

#[metamorphic(dmo = "Append(name, ' '), Reverse(tags, bytes)", rel = "eq(f)", cases = 300)]
#[metamorphic(types(unit = &str, S = Box<str>), dmo = "Inc(counts)", rel = "eq(f + counts.len())", cases = 300)]
fn sizes<S, C: AsRef<[u16]>>(
    name: impl Into<String>,
    unit: impl AsRef<str>,
    tags: &[S],
    bytes: impl AsRef<[u8]>,
    counts: C,
) -> usize
where
    S: AsRef<str>,
{
    let counted: usize = counts.as_ref().iter().map(|&count| usize::from(count)).sum();
    name.into().trim().len() + unit.as_ref().len() + tags.len() + bytes.as_ref().len() + counted
}

/// It is not even `Clone`.
enum User {}

#[derive(Draw)]
struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        Id(self.0, PhantomData)
    }
}

impl<T> std::fmt::Debug for Id<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "#{}", self.0)
    }
}

#[derive(Clone, Debug)]
struct Metres;

#[derive(Clone, Debug, Draw)]
struct Length<N, Unit> {
    value: N,
    unit: PhantomData<Unit>,
}

#[metamorphic(dmo = "Inc(id.0, length.value)", rel = "eq(f + 2)", cases = 100)]
fn marked(id: Id<User>, length: Length<u32, Metres>, _: PhantomData<User>) -> u32 {
    id.0 + length.value
}
