//! The public `Domain` trait, and the generator that stands on it.

use super::select::first_kept;
use super::{BoxedGenerator, Generator, Source};
use std::any::TypeId;

/// A domain that is written once, and then named in any number of attributes.
///
/// A value of such a type stands wherever a domain may: in `domain`, `source`, `vars` and `#[draw(..)]`, and inside forms
/// such as `vec(..)`. Unlike [`Draw`](trait@crate::Draw), it can be written for a type of another crate, and a type can
/// have many.
///
/// ```test_harness
/// use mr_runtime::{Domain, Source, metamorphic};
/// use std::net::Ipv4Addr;
///
/// /// The addresses whose first number is this.
/// struct Network(u8);
///
/// impl Domain<Ipv4Addr> for Network {
///     fn draw(&self, source: &mut Source) -> Ipv4Addr {
///         Ipv4Addr::new(self.0, source.range(0..=255), source.range(0..=255), source.range(0..=255))
///     }
///
///     fn contains(&self, address: &Ipv4Addr) -> bool {
///         address.octets()[0] == self.0
///     }
/// }
///
/// #[metamorphic(domain(a = Network(10), b = Network(10)), dmo = "Swap(a, b)", rel = "eq(f) && f >= 8")]
/// fn shared_bits(a: Ipv4Addr, b: Ipv4Addr) -> u32 {
///     (a.to_bits() ^ b.to_bits()).leading_zeros()
/// }
/// ```
pub trait Domain<T> {
    /// Builds one value. Take every random choice from the [`Source`], so that the value shrinks and replays.
    fn draw(&self, source: &mut Source) -> T;

    /// Whether a value lies inside. In `domain(..)`, a group whose follow-up does not is skipped. A drawn value that
    /// does not is drawn again.
    fn contains(&self, value: &T) -> bool {
        let _ = value;
        true
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T, D: Domain<T> + ?Sized> Domain<T> for $pointer {
            fn draw(&self, source: &mut Source) -> T {
                D::draw(self, source)
            }

            fn contains(&self, value: &T) -> bool {
                D::contains(self, value)
            }
        }
    )*};
}
pointers!(&D, Box<D>);

struct ByDomain<D>(D);

pub(super) fn generator<T: 'static, D: Domain<T> + 'static>(domain: D) -> BoxedGenerator<T> {
    Box::new(ByDomain(domain))
}

impl<T: 'static, D: Domain<T> + 'static> Generator<T> for ByDomain<D> {
    fn draw(&self, source: &mut Source) -> T {
        // The node is the domain's own, so that drawing a plain `T` inside it is not taken for a recursion.
        let of_type = TypeId::of::<(D, T)>();
        first_kept(source, |source| {
            Some(source.node_of(of_type, |source| self.0.draw(source))).filter(|value| self.0.contains(value))
        })
    }

    fn contains(&self, value: &T) -> bool {
        self.0.contains(value)
    }
}
