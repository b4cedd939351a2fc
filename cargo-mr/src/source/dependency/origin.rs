//! Where the command was installed from, as `cargo install` has recorded it.

use std::fs;

use cargo_metadata::Source;
use toml_edit::DocumentMut;

/// Where the mr-runtime of the command's own release can be fetched.
#[derive(Debug, PartialEq, Eq)]
pub enum Origin {
    /// Cargo's default one.
    Registry,
    Git {
        url: String,
        commit: String,
    },
    /// A folder of this machine, a registry that others may not know, or a URL that holds a secret.
    Elsewhere,
}

impl Origin {
    pub fn of_command() -> Self {
        let recorded = || {
            let program = std::env::current_exe().ok()?;
            let record: DocumentMut =
                fs::read_to_string(program.parent()?.parent()?.join(".crates.toml")).ok()?.parse().ok()?;
            let start = concat!("cargo-mr ", env!("CARGO_PKG_VERSION"), " (");
            let mut packages = record.get("v1")?.as_table()?.iter();
            packages.find_map(|(package, _)| Self::of(package.strip_prefix(start)?.strip_suffix(')')?))
        };
        recorded().unwrap_or(Self::Elsewhere)
    }

    fn of(source: &str) -> Option<Self> {
        if (Source { repr: source.to_owned() }).is_crates_io() {
            return Some(Self::Registry);
        }
        let (address, commit) = source.strip_prefix("git+")?.rsplit_once('#')?;
        let url = address.split('?').next()?;
        let (scheme, rest) = url.split_once("://")?;
        let user = rest.split('/').next()?.rsplit_once('@').map(|(user, _)| user);
        let is_shared = scheme != "file" && user.is_none_or(|user| scheme == "ssh" && user == "git");
        is_shared.then(|| Self::Git { url: url.to_owned(), commit: commit.to_owned() })
    }
}

#[test]
fn only_a_source_that_others_can_fetch_is_named() {
    let git = |url: &str| Some(Origin::Git { url: url.to_owned(), commit: "1f2e".to_owned() });
    assert_eq!(Origin::of("git+https://example.org/mr?branch=next#1f2e"), git("https://example.org/mr"));
    assert_eq!(Origin::of("git+ssh://git@example.org/mr#1f2e"), git("ssh://git@example.org/mr"));
    for private in [
        "git+file:///home/a/mr#1f2e",
        "git+https://token@example.org/mr#1f2e",
        "path+file:///home/a/mr/cargo-mr",
        "sparse+https://example.org/index/",
    ] {
        assert_eq!(Origin::of(private), None, "{private}");
    }
}
