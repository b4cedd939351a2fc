//! Making Rust names out of text.

/// Each test that the macro makes holds this text, then its full path and a line break. `cargo mr` finds them in
/// the executable, and runs no other test.
pub const TEST_MARK: &str = "\n#[metamorphic] made the test ";

/// Words in snake case. `IncDouble` and `Inc_Double` both give `inc_double`.
pub fn snake_case(text: &str) -> String {
    let (mut name, mut previous) = (String::new(), '_');
    for character in text.replace("r#", "").chars() {
        let starts_word = character.is_uppercase() && previous.is_lowercase();
        let is_kept = character.is_ascii_alphanumeric()
            || (character.is_alphabetic() && is_identifier(&format!("x{}", character.to_lowercase())));
        if (!is_kept || starts_word) && !name.is_empty() && !name.ends_with('_') {
            name.push('_');
        }
        if is_kept {
            name.extend(character.to_lowercase());
        }
        previous = character;
    }
    name.trim_end_matches('_').to_owned()
}

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_identifier(text: &str) -> bool {
    text.chars().all(is_name_character) && syn::parse_str::<syn::Ident>(text).is_ok()
}

/// An expression as a name: `f(Inc(a)) == f + 1` gives `f_inc_a_eq_f_plus_1`.
pub fn formula_name(text: &str) -> String {
    const WORDS: [(&str, &str); 15] = [
        ("==", "eq"),
        ("!=", "ne"),
        ("<=", "le"),
        (">=", "ge"),
        ("&&", "and"),
        ("||", "or"),
        (" < ", "lt"),
        (" > ", "gt"),
        ("+", "plus"),
        ("-", "minus"),
        ("*", "times"),
        ("/", "over"),
        ("%", "rem"),
        ("!", "not"),
        ("PeriT", "perit"),
    ];
    let mut worded = text.replace("![", "[");
    for (mark, word) in WORDS {
        worded = worded.replace(mark, &format!(" {word} "));
    }
    worded.retain(|character| character.is_ascii());
    snake_case(&worded)
}
