//! `Draw` for the standard library's paths and network addresses.

use super::chars::Chars;
use super::collection::Collection;
use super::combine::{adapted, mapped};
use super::record::tuple;
use super::select::{either, first_kept};
use super::sequence::Lengths;
use super::std_types::{draw, write_parsed, written_as};
use super::text::Text;
use super::{BoxedGenerator, Draw, Generator, MOST_ITEMS, Source, set_up_through};
use crate::base::comparator::Comparator;
use crate::number::Scalar;
use crate::tape::constants::Constants;
use crate::value::{Nesting, Shape};
use std::fmt::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::path::{Component, Path, PathBuf};

/// The text of paths that stay in the folder which they are joined to.
struct Relative(BoxedGenerator<Vec<char>>);

fn relative_paths<C: Collection<Item = char>>(everyday: bool) -> BoxedGenerator<C> {
    // A file system refuses a long name, whatever the function does.
    let mut lengths = Lengths::between(None, None).0;
    super::AnyGenerator::guide(&mut lengths, Comparator::Le, MOST_ITEMS.number());
    let text = Text::new(Chars::all(everyday), lengths);
    C::generator(Box::new(Relative(Box::new(text))))
}

/// A leading backslash is refused on every platform, since code may turn it into a slash.
fn stays_inside(text: &[char]) -> bool {
    let text = String::from_iter(text);
    let is_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !text.contains("..") && !text.starts_with('\\') && Path::new(&text).components().all(is_inside)
}

impl Generator<Vec<char>> for Relative {
    set_up_through!(0);

    fn draw(&self, source: &mut Source) -> Vec<char> {
        // A token names its inputs exactly, and one of version 1 may hold any path.
        let takes_any = source.replays_token;
        first_kept(source, |source| Some(self.0.draw(source)).filter(|text| takes_any || stays_inside(text)))
    }

    fn contains(&self, text: &Vec<char>) -> bool {
        self.0.contains(text)
    }

    fn shape(&self, constants: &Constants, nesting: &mut Nesting) -> Shape {
        self.0.shape(constants, nesting)
    }
}

draw!([] PathBuf: relative_paths(true), relative_paths(false); written_as!("std::path::PathBuf::from({:?})"););
draw!([] &'static Path: relative_paths(true), relative_paths(false); written_as!("std::path::Path::new({:?})"););

macro_rules! addresses {
    ($($address:ident: $domain:expr;)*) => {$(
        draw!([] $address: $domain;
            fn __write(&self, out: &mut String) -> fmt::Result {
                write_parsed(out, self, concat!("std::net::", stringify!($address)))
            }
        );
    )*};
}

fn with_port<A: Draw, S: 'static>(new: fn(A, u16) -> S) -> BoxedGenerator<S> {
    mapped(tuple((A::__domain(), u16::__any())), move |(address, port)| new(address, port))
}

addresses! {
    Ipv4Addr: adapted(<[u8; 4]>::__any(), |octets| Some(octets.into()), Ipv4Addr::octets);
    Ipv6Addr: adapted(<[u16; 8]>::__any(), |parts| Some(parts.into()), Ipv6Addr::segments);
    IpAddr: either([mapped(Ipv4Addr::__domain(), IpAddr::V4), mapped(Ipv6Addr::__domain(), IpAddr::V6)]);
    SocketAddrV4: with_port(SocketAddrV4::new);
    SocketAddrV6: with_port(|address, port| SocketAddrV6::new(address, port, 0, 0));
    SocketAddr: with_port(SocketAddr::new);
}
