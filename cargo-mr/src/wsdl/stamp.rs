//! Telling whether a generated file has been edited, by a checksum in its last line.

use mr_runtime::__private::stable_hash;

const START: &str = "// `cargo mr wsdl` replaces this file only while it matches the checksum ";

/// `source` with its checksum.
pub fn stamped(source: &str) -> String {
    format!("{source}\n{START}{:016x}.\n", stable_hash(source.as_bytes()))
}

/// Git may change the line breaks, which is no edit.
pub fn is_unedited(text: &str) -> bool {
    let text = text.replace("\r\n", "\n");
    text.rsplit_once(&format!("\n{START}")).is_some_and(|(source, _)| stamped(source) == text)
}

#[test]
fn any_edit_shows() {
    let text = stamped("fn a() {}\n");
    assert!(is_unedited(&text) && is_unedited(&text.replace('\n', "\r\n")));
    for edited in [text.replace("a()", "b()"), format!("{text}// mine\n"), format!(" {text}"), String::new()]
    {
        assert!(!is_unedited(&edited), "{edited}");
    }
}
