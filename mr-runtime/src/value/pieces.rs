//! Cuts `Debug` text of any form into numbers, quoted text and the rest.

use super::parse::number_length;

/// A stretch of `Debug` text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    /// A number that stands by itself, `NaN` or `inf`.
    Number(&'a str),
    /// A string or a character, with its quotes.
    Quoted(&'a str),
    /// A name, one mark, or digits that are no number, as in `1.2.3` and `12:30:05.25`.
    Plain(&'a str),
}

impl<'a> Piece<'a> {
    pub(crate) fn text(self) -> &'a str {
        let (Piece::Number(text) | Piece::Quoted(text) | Piece::Plain(text)) = self;
        text
    }

    pub(crate) fn number(self) -> Option<&'a str> {
        if let Piece::Number(text) = self { Some(text) } else { None }
    }
}

/// The pieces of `text`, which together are all of it.
pub(crate) fn pieces(mut text: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let piece = first_piece(text)?;
        text = &text[piece.text().len()..];
        Some(piece)
    })
}

fn first_piece(text: &str) -> Option<Piece<'_>> {
    let first = text.chars().next()?;
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let word = &unsigned[..unsigned.find(|it| !is_in_name(it)).unwrap_or(unsigned.len())];
    let with_sign = &text[..text.len() - unsigned.len() + word.len()];
    Some(if word.starts_with(|it: char| it.is_ascii_digit()) {
        let number = &text[..number_length(text)];
        let joined = &text[..joined_length(text, number.len())];
        let is_alone = joined == number && number.parse::<f64>().is_ok();
        if is_alone { Piece::Number(number) } else { Piece::Plain(joined) }
    } else if matches!(word, "NaN" | "inf") {
        Piece::Number(with_sign)
    } else if is_in_name(first) {
        let ends_in_digit = word.ends_with(|it: char| it.is_ascii_digit());
        Piece::Plain(if ends_in_digit { &text[..joined_length(text, word.len())] } else { word })
    } else if let Some(length) = quoted_length(text) {
        Piece::Quoted(&text[..length])
    } else {
        Piece::Plain(&text[..first.len_utf8()])
    })
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Goes on from `length` over all digits that a `.` or a `:` joins to those before.
fn joined_length(text: &str, mut length: usize) -> usize {
    while let [b'.' | b':', b'0'..=b'9', rest @ ..] = &text.as_bytes()[length..] {
        length += 2 + rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
    }
    length
}

/// The length of the string or character that `text` starts with. A lone apostrophe starts none.
fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let is_one_character = quote == '\'' && !text[1..].starts_with('\\');
    let mut characters = text.char_indices().skip(1).take(if is_one_character { 2 } else { usize::MAX });
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return Some(at + 1);
        } else if character == '\\' {
            characters.next();
        }
    }
    None
}

/// Whether `text` says that it leaves something out, as in `Conn { id: 1, .. }` or `[1, ..., 9]`.
pub(crate) fn leaves_out(text: &str) -> bool {
    if !text.contains("..") {
        return false;
    }
    let marks: String = pieces(text)
        .filter(|piece| !piece.text().trim().is_empty())
        .map(|piece| if let Piece::Plain(plain) = piece { plain } else { "_" })
        .collect();
    [",..}", "{..}", ",..)", "(..)", ",..]", "[..]", ",...,"].iter().any(|gap| marks.contains(gap))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_stands_alone_is_a_number() {
        let text =
            r#"Vec3(-1.5e-7 rad, 2..3.5, "4.5 \" 6", '"', it's -inf) 10.0.0.1 v1.25 T12:30:05.25 é7 8"#;
        assert_eq!(pieces(text).map(Piece::text).collect::<String>(), text);
        let numbers: Vec<&str> = pieces(text).filter_map(Piece::number).collect();
        assert_eq!(numbers, ["-1.5e-7", "2", "3.5", "-inf", "8"]);
    }

    #[test]
    fn ranges_and_strings_leave_nothing_out() {
        for text in ["A { b: 1, .. }", "Some(A { .. })", "A(1, ..)", "[1, ..., 9]"] {
            assert!(leaves_out(text), "{text}");
        }
        for text in ["A { b: 1.., c: .. }", "[1..2, ..3]", r#"["{ .. }"]"#] {
            assert!(!leaves_out(text), "{text}");
        }
    }
}
