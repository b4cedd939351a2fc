//! What one call's output holds of its inputs: the same items, a prefix or a subset.

use mr_runtime::value::{CollectionKind, Value};

use super::claim::{Change, Claim, Group};
use super::outline::Operand;
use super::search::Search;
use super::values::{has_text, is_subset, items, joined};
use crate::discovery::Law;

pub(super) fn try_laws(search: &mut Search) {
    let (outline, groups) = (search.outline, search.groups(&[], &[]));
    let is_collection = |it: &Operand| !it.ty.is_empty() && it.is_transparent() && it.collection().is_some();
    let collections: Vec<usize> =
        (0..outline.operands.len()).filter(|&at| is_collection(&outline.operands[at])).collect();

    if let [first, second] = collections[..] {
        let claims = of_two(search, first, second);
        if let Some(law) = search.propose(first, &Change::default(), &groups, &claims) {
            search.note(law, second);
            return try_order(search, &groups);
        }
    }
    for &at in collections.iter().filter(|&&at| !search.is_mirrored(at)).collect::<Vec<_>>() {
        let claims = of_one(search, at);
        search.propose(at, &Change::default(), &groups, &claims);
    }
    try_order(search, &groups);
}

fn try_order(search: &mut Search, groups: &[Group]) {
    let [f, _] = search.inner_outputs();
    let claim = Claim::partial(Law::Sorted, search.if_present(format!("{f}.is_sorted()")), |it| {
        let Value::List(items) = it.f() else { return Some(false) };
        let is_in_order = |pair: &[Value]| match pair {
            [Value::Str(first), Value::Str(second)] => first <= second,
            [Value::Char(first), Value::Char(second)] => first <= second,
            [first, second] => {
                first.as_f64().zip(second.as_f64()).is_some_and(|(first, second)| first <= second)
            }
            _ => false,
        };
        // Copies of one item are in order however they were made.
        (items.iter().any(|item| *item != items[0])).then(|| items.windows(2).all(is_in_order))
    });
    search.propose(usize::MAX, &Change::default(), groups, &[claim]);
}

/// The first name in a type that is no container: `u8` in `Option<Vec<u8>>`.
pub(super) fn item_type(ty: &str) -> Option<&str> {
    const CONTAINERS: [&str; 10] =
        ["", "mut", "Option", "Result", "Vec", "VecDeque", "BTreeSet", "HashSet", "Box", "Cow"];
    let words = ty.split(|it: char| !it.is_alphanumeric() && !"_':".contains(it));
    let mut names = words.filter(|word| !word.starts_with('\'')).filter_map(|word| word.rsplit("::").next());
    names.find(|name| !CONTAINERS.contains(name))
}

/// The claims that relate the output to one collection.
fn of_one(search: &Search, at: usize) -> Vec<Claim<'static>> {
    let (likeness, [f, _], operand) = (search.likeness, search.inner_outputs(), &search.outline.operands[at]);
    let xs = &operand.name;
    let mut claims = Vec::new();
    // Where the output is the input, all of these are true.
    let mut claim = |law, rel: String, check: fn(&Value, &Value) -> bool| {
        claims.push(Claim::partial(law, search.if_present(rel), move |it| {
            (*it.f() != it.input[at]).then(|| check(it.f(), &it.input[at]))
        }));
    };
    let starts: fn(&Value, &Value) -> bool = |whole, part| items(whole).starts_with(&items(part));
    let has_same_items = item_type(&operand.ty) == item_type(&search.outline.output_type);
    let all = |test: fn(&Value) -> bool| search.outputs().all(test);
    let (is_text, is_list) = (all(|it| matches!(it, Value::Str(_))), all(|it| matches!(it, Value::List(_))));
    let is_collection = all(|it| matches!(it, Value::List(_) | Value::Set(_))) && !search.gives_maps();

    match operand.collection() {
        Some(CollectionKind::Text) if is_text => {
            claim(Law::Containment, format!("{xs}.starts_with(&*{f})"), |f, xs| {
                items(xs).starts_with(&items(f))
            });
            claim(Law::Containment, format!("{xs}.ends_with(&*{f})"), |f, xs| items(xs).ends_with(&items(f)));
            claim(Law::Containment, format!("{xs}.contains(&*{f})"), |f, xs| has_text(xs, f));
            claim(Law::Containment, format!("{f}.starts_with(&*{xs})"), starts);
            claim(Law::Containment, format!("{f}.ends_with(&*{xs})"), |f, xs| items(f).ends_with(&items(xs)));
            claim(Law::Containment, format!("{f}.contains(&*{xs})"), has_text);
            let rel = search.if_present(format!("unordered({f}.chars()) == unordered({xs}.chars())"));
            claims.insert(0, same_items(search, rel, at));
        }
        Some(CollectionKind::Text) if is_list => {
            let rel = format!("{f}.iter().all(|it| {xs}.contains(&**it))");
            claim(Law::Containment, rel, |f, xs| items(f).iter().all(|it| has_text(xs, it)));
        }
        Some(kind @ (CollectionKind::List | CollectionKind::Set)) if has_same_items && is_collection => {
            if is_list && kind == CollectionKind::List {
                claim(Law::Containment, format!("{xs}.starts_with(&{f})"), |f, xs| {
                    items(xs).starts_with(&items(f))
                });
                claim(Law::Containment, format!("{xs}.ends_with(&{f})"), |f, xs| {
                    items(xs).ends_with(&items(f))
                });
                claim(Law::Containment, format!("{f}.starts_with(&{xs})"), starts);
                claim(Law::Containment, format!("{f}.ends_with(&{xs})"), |f, xs| {
                    items(f).ends_with(&items(xs))
                });
            }
            let (subset, superset) = (
                format!("{f}.iter().all(|it| {xs}.contains(it))"),
                format!("{xs}.iter().all(|it| {f}.contains(it))"),
            );
            // In a closure, `?` would be Rust's own.
            if search.is_absent.is_none() {
                claim(Law::Containment, format!("{subset} && {superset}"), |f, xs| {
                    is_subset(f, xs) && is_subset(xs, f)
                });
                claim(Law::Containment, superset, |f, xs| is_subset(xs, f));
            }
            claim(Law::Containment, subset, is_subset);
            claims.insert(0, same_items(search, search.if_present(format!("unordered({f}) == {xs}")), at));
        }
        Some(CollectionKind::List | CollectionKind::Set) if has_same_items => {
            claim(Law::Containment, format!("{xs}.contains(&{f})"), |f, xs| items(xs).contains(f));
        }
        _ => {}
    }
    let count =
        |value: &str, is_text| format!("{value}.{}", if is_text { "chars().count()" } else { "len()" });
    let rel = format!(
        "{} == {}",
        count(&f, is_text),
        count(xs, operand.collection() == Some(CollectionKind::Text))
    );
    let is_fixed =
        search.sources.iter().all(|it| it.input[at].length() == search.sources[0].input[at].length());
    if !is_fixed {
        claims.push(Claim::partial(Law::SameLength, search.if_present(rel), move |it| {
            (!likeness.same(it.f(), &it.input[at])).then(|| it.f().length() == it.input[at].length())
        }));
    }
    claims
}

fn same_items(search: &Search, rel: String, at: usize) -> Claim<'static> {
    let likeness = search.likeness;
    Claim::partial(Law::SameItems, rel, move |it| {
        (*it.f() != it.input[at]).then(|| likeness.same_items(it.f(), &it.input[at]))
    })
}

/// The claims that the output is made of two sequences.
fn of_two(search: &Search, first: usize, second: usize) -> Vec<Claim<'static>> {
    let (likeness, [f, _], operands) = (search.likeness, search.inner_outputs(), &search.outline.operands);
    let (a, b) = (&operands[first], &operands[second]);
    let is_sequence = matches!(a.collection(), Some(CollectionKind::List | CollectionKind::Text));
    if !is_sequence || a.shape.type_name != b.shape.type_name {
        return Vec::new();
    }
    let whole = |it: &Operand| {
        if it.ty == a.ty && it.ty == b.ty { it.name.clone() } else { format!("&{}[..]", it.name) }
    };
    let both = format!("[{}, {}].concat()", whole(a), whole(b));
    let joined = move |it: &Group| joined(&it.input[first], &it.input[second]);
    let mut claims =
        vec![Claim::new(Law::Concatenation, search.if_present(format!("{f} == {both}")), move |it| {
            joined(it).is_some_and(|both| likeness.same(it.f(), &both))
        })];
    if a.collection() == Some(CollectionKind::List) {
        let rel = search.if_present(format!("unordered({f}) == {both}"));
        claims.push(Claim::partial(Law::SameItems, rel, move |it| {
            joined(it).filter(|both| both != it.f()).map(|both| likeness.same_items(it.f(), &both))
        }));
    }
    claims
}
