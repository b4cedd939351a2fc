//! What the text of a function says that a call may do.

use mr_syntax::print;
use mr_syntax::tokens::{any_token, has_word, is_punct};
use syn::{Stmt, Type};

use super::scope::parameters;
use crate::source::index::{Definition, Index};
use crate::source::reach::reached;
use crate::source::syntax::{last_name, macro_arguments, names_in};

const OUTSIDE: [&str; 14] = [
    "File",
    "OpenOptions",
    "remove_file",
    "remove_dir",
    "remove_dir_all",
    "create_dir",
    "create_dir_all",
    "Command",
    "TcpStream",
    "TcpListener",
    "UdpSocket",
    "UnixStream",
    "reqwest",
    "ureq",
];
const CHANGES_IN_FS: [&str; 5] = ["write", "rename", "copy", "hard_link", "set_permissions"];
const CHECKS: [&str; 9] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "panic",
    "unwrap",
    "expect",
];

/// A name that shows that the function, or one that it calls, uses files, other programs or the network.
pub fn outside(index: &Index, function: usize) -> Option<String> {
    let mut names = reached(index, function).names;
    // After `use std::fs::write`, the body does not name `fs`.
    let imported = index.imports.iter().filter(|it| names.contains(&it.name)).flat_map(|it| it.path.clone());
    names.extend(Vec::from_iter(imported));
    let is_used = |name: &&str| names.contains(*name) && index.types.iter().all(|it| it.name != *name);
    let in_fs = CHANGES_IN_FS.into_iter().find(|it| names.contains("fs") && is_used(it));
    OUTSIDE.into_iter().find(is_used).map(str::to_owned).or(in_fs.map(|name| format!("fs::{name}")))
}

/// Whether it panics on purpose for some arguments.
pub fn asserts(function: &Definition) -> bool {
    CHECKS.iter().any(|word| has_word(&function.body, word))
}

/// The conditions that the body starts by asserting of its parameters.
pub fn preconditions(function: &Definition) -> Vec<String> {
    let condition = |statement: &Stmt| {
        let Stmt::Macro(syn::StmtMacro { mac, .. }) = statement else { return None };
        let arguments = macro_arguments(mac)?;
        let written = |at: usize| arguments.get(at).map(|it| print::one_line(&print::as_written(it)));
        match last_name(&mac.path).trim_start_matches("debug_") {
            "assert" => written(0),
            "assert_eq" => Some(format!("{} == {}", written(0)?, written(1)?)),
            "assert_ne" => Some(format!("{} != {}", written(0)?, written(1)?)),
            _ => None,
        }
    };
    let is_of_parameters = |text: &String| {
        let names = names_in(text.parse().unwrap_or_default());
        parameters(function).any(|(name, _)| name.is_some_and(|name| names.contains(&name.to_string())))
            && !names.iter().any(|name| name == "self" || name == "Self")
    };
    // In a block, `/` divides integers as it does in the body.
    let as_rust = |text: String| if text.contains('/') { format!("{{ {text} }}") } else { text };
    function.body.stmts.iter().map_while(condition).filter(is_of_parameters).map(as_rust).collect()
}

/// Whether it, or a function that it calls, asserts or divides.
pub fn may_panic(index: &Index, function: usize) -> bool {
    reached(index, function).functions.keys().map(|&id| &index.functions[id]).any(|it| {
        asserts(it) || any_token(&it.body, &|token| is_punct(Some(token), '/') || is_punct(Some(token), '%'))
    })
}

/// Whether it takes what may be an index, and never looks at whether that is in bounds.
pub fn trusts_an_index(function: &Definition) -> bool {
    let is_usize = |ty: &Type| matches!(ty, Type::Path(named) if named.path.is_ident("usize"));
    let is_index = |token: &proc_macro2::TokenTree| match token {
        proc_macro2::TokenTree::Group(group) => group.delimiter() == proc_macro2::Delimiter::Bracket,
        other => {
            ["remove", "swap_remove", "insert", "swap", "split_off", "drain"].contains(&&*other.to_string())
        }
    };
    parameters(function).any(|(_, ty)| is_usize(ty))
        && any_token(&function.body, &is_index)
        && !["if", "match", "min"].iter().any(|word| has_word(&function.body, word))
}
