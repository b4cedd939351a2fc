//! What signatures suggest.

use super::neighbours::Neighbourhood;
use super::seeds::Seeds;
use super::{pairs, state};
use crate::source::index::Index;

fn around<T>(source: &str, name: &str, read: impl FnOnce(&Neighbourhood) -> T) -> T {
    let index = Index::of(&[("lib.rs", source)]);
    let id = index.functions.iter().position(|it| it.name == name).unwrap();
    read(&Neighbourhood::new(&index, id, "f", false).unwrap())
}

fn suggested(source: &str, name: &str) -> Vec<String> {
    let laws = around(source, name, pairs::laws);
    laws.iter().flat_map(|law| law.forms()).map(|form| form.arguments()).collect()
}

#[test]
fn an_inverse_gets_the_arguments_that_both_take() {
    let source = "type Key = u8;
        fn seal(key: &Key, text: &str) -> Vec<u8> {}
        fn open(key: u8, sealed: impl AsRef<[u8]>) -> Result<String, Error> {}";
    assert_eq!(suggested(source, "seal"), [r#"rel = "open(*key, f)? == text""#]);
    assert_eq!(
        suggested(source, "open"),
        [
            r#"rel = "f? == text", vars(text: String), source(sealed = seal(&key, &text))"#,
            r#"rel = "f.is_err() || seal(&key, &f?) == sealed""#,
            r#"rel = "f.is_err() || f(key, seal(&key, &f?)) == f""#
        ]
    );
}

#[test]
fn a_type_with_display_is_parsed_again() {
    let source = "struct Id(u8); impl Display for Id {}
        impl Id { fn new(n: u8) -> Self {} }
        impl FromStr for Id { type Err = (); fn from_str(text: &str) -> Result<Self, ()> {} }";
    assert_eq!(suggested(source, "new"), [r#"rel = "f.to_string().parse::<Id>()? == f""#]);
    assert_eq!(
        suggested(source, "from_str")[0],
        r#"rel = "f? == value", vars(value: Id), source(text = value.to_string())"#
    );
}

#[test]
fn no_law_calls_a_wrapper_or_what_touches_a_file() {
    let source = "fn count(text: &str) -> usize { text.len() }
        fn same(text: &str) -> usize { count(text) }
        fn saved(text: &str) -> usize { save(text); 0 }
        fn save(text: &str) { std::fs::write(text, text); }
        fn slow(text: String) -> usize { let n = text.len(); n }";
    assert_eq!(suggested(source, "count"), [r#"rel = "f == slow(text.to_owned())""#]);
}

#[test]
fn a_method_is_asked_after_each_change_and_after_its_undoing() {
    let source = "struct Map; impl Map {
        fn get(&self, key: u8) -> Option<u32> {}
        fn put(&mut self, key: u8, value: u32) {}
        fn remove(&mut self, key: u8) {}
        fn check(&mut self, key: u8) { assert!(key > 0) } }";
    let probes = around(source, "get", state::probes);
    let dmos: Vec<String> =
        probes.iter().map(|it| it.arguments().split('"').nth(1).unwrap().to_owned()).collect();
    assert_eq!(
        dmos,
        [
            "self.put(key, value)",
            "self.put(other_key, value)",
            "self.put(key, value), self.remove(key)",
            "self.remove(key)",
            "self.remove(other_key)"
        ]
    );
}

#[test]
fn seeds_come_from_docs_and_tests_but_never_for_a_path() {
    let source = r#"/// Reads `1h` or "2m".
        fn parse(text: &str) -> Option<u32> {}
        fn load(path: &str) -> Option<u32> {}
        #[test] fn test() { assert!(parse("3s").is_some()) }"#;
    let literals = |name| around(source, name, |it| Seeds::literals(it, "none".as_ref())).map(|it| it.texts);
    assert_eq!(literals("parse").unwrap(), ["2m", "1h", "3s"]);
    assert_eq!(literals("load"), None);
}
