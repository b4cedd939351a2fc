//! The regular expressions of XML Schema, in the syntax of the regex crate.

use anyhow::{Result, anyhow, ensure};
use mr_xml::excerpt;

use super::facets::MOST_REQUIRED;

/// The same expression. Names are narrowed to ASCII.
pub fn translate(pattern: &str) -> Result<String> {
    let (mut out, mut classes) = (String::new(), 0_usize);
    let mut rest = pattern.chars().peekable();
    while let Some(next) = rest.next() {
        match (next, classes > 0) {
            ('\\', _) => match rest.next().unwrap_or('?') {
                'i' => out += "[A-Za-z_:]",
                'I' => out += r"[^\p{L}_:]",
                'c' => out += r"[A-Za-z0-9_:.\-]",
                'C' => out += r"[^\p{L}\p{N}\p{M}_:.\-]",
                's' => out += r"[ \t\n\r]",
                'S' => out += r"[^ \t\n\r]",
                'w' => out += r"[^\p{P}\p{Z}\p{C}]",
                'W' => out += r"[\p{P}\p{Z}\p{C}]",
                // For the regex crate these two would be the edges of a word.
                plain @ ('<' | '>') => out.push(plain),
                other => out.extend(['\\', other]),
            },
            ('[', _) => {
                classes += 1;
                out.push('[');
            }
            (']', true) => {
                classes -= 1;
                out.push(']');
            }
            ('-', true) if rest.peek() == Some(&'[') => out += "--",
            ('-', true) if rest.peek() == Some(&'-') => out += r"\-",
            ('^' | '$', false) | ('&' | '~', true) => out.extend(['\\', next]),
            ('.', false) => out += r"[^\n\r]",
            _ => out.push(next),
        }
    }
    let out =
        out.replace(r"\p{IsBasicLatin}", r"[\x00-\x7F]").replace(r"\p{IsLatin-1Supplement}", r"[\x80-\xFF]");
    let parsed = regex_syntax::parse(&out)
        .map_err(|_| anyhow!("the pattern `{}` is not supported", excerpt(pattern)))?;
    let shortest = parsed.properties().minimum_len().map_or(u64::MAX, |it| it as u64);
    ensure!(shortest <= MOST_REQUIRED, "the pattern `{}` has no match that can be drawn", excerpt(pattern));
    Ok(out)
}

#[test]
fn the_two_syntaxes_differ_in_these() {
    let cases = [
        (r"[A-Z]{2}\d+", r"[A-Z]{2}\d+"),
        (r"$.[^a&&b]^", r"\$[^\n\r][^a\&\&b]\^"),
        (r"[a-z-[aeiou]]\<", "[a-z--[aeiou]]<"),
        (r"[\s.]\p{IsBasicLatin}", r"[[ \t\n\r].][\x00-\x7F]"),
    ];
    for (schema, regex) in cases {
        assert_eq!(translate(schema).unwrap(), regex);
    }
    for unsupported in ["(a", r"\p{IsNothing}", "(a{9999}){9999}"] {
        assert!(translate(unsupported).is_err(), "{unsupported}");
    }
}
