//! What a crate's module files define.

mod read;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Attribute, Block, DeriveInput, Expr, Generics, Signature, Type, Visibility};

/// A source file of an indexed crate.
pub struct ModuleFile {
    pub path: PathBuf,
    /// Without a byte-order mark, so that the parser's offsets are offsets into it.
    pub text: String,
}

/// A function or method as the source defines it, annotated or not.
pub struct Definition {
    /// An index into [`Index::files`].
    pub file: usize,
    pub name: String,
    /// Starts with the crate's name.
    pub module: Vec<String>,
    /// The type of its `impl`, or the trait that gives it as a default.
    pub owner: Option<String>,
    pub implemented_trait: Option<String>,
    /// The type of its `impl` and the arguments of that trait: `Affine` and `Point` for `impl Mul<Point> for Affine`.
    pub header: Vec<String>,
    /// Whether `#[mutants::skip]` stands on it or around it.
    pub is_excluded: bool,
    /// A `#[cfg]` on it or around it may leave it out of the build.
    pub conditional: bool,
    /// It is inside another function.
    pub is_nested: bool,
    /// It is a test, or is compiled only for tests.
    pub is_test_code: bool,
    /// An index into [`Index::blocks`].
    pub block: Option<usize>,
    /// Where the item starts, with its attributes.
    pub start: usize,
    /// Where it goes on after them.
    pub head: usize,
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    pub body: Block,
}

impl Definition {
    pub fn line(&self) -> usize {
        self.signature.ident.span().start().line
    }

    pub fn body_range(&self) -> Range<usize> {
        self.body.brace_token.span.join().byte_range()
    }

    /// `area`, or `Panel::price`.
    pub fn title(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}::{}", self.name))
    }
}

/// An `impl` block.
pub struct ImplBlock {
    pub file: usize,
    pub module: Vec<String>,
    /// Without its outer attributes.
    pub range: Range<usize>,
    pub attributes: Vec<Attribute>,
    pub generics: Generics,
    pub self_type: Type,
    pub of_trait: Option<syn::Path>,
    pub associated_types: Vec<(String, Type)>,
}

/// A struct, an enum or an alias that is inside no function.
pub struct TypeDefinition {
    pub file: usize,
    pub module: Vec<String>,
    pub name: String,
    /// Without its attributes.
    pub range: Range<usize>,
    pub conditional: bool,
    pub kind: TypeKind,
}

pub enum TypeKind {
    Data(DeriveInput),
    Alias(Type),
}

/// A name that `use` brings into a module.
pub struct Import {
    pub module: Vec<String>,
    pub name: String,
    pub path: Vec<String>,
}

/// A struct, or one variant of an enum.
pub struct Constructor {
    pub module: Vec<String>,
    /// The enum, for a variant.
    pub owner: Option<String>,
    pub fields: syn::Fields,
}

/// What the source of one test program defines: its own crate, and its package's library.
#[derive(Default)]
pub struct Index {
    pub files: Vec<ModuleFile>,
    pub functions: Vec<Definition>,
    pub blocks: Vec<ImplBlock>,
    pub types: Vec<TypeDefinition>,
    pub imports: Vec<Import>,
    /// Constants and statics. These maps are by bare name, so one name may have several entries.
    pub constants: HashMap<String, Vec<(Type, Expr)>>,
    pub fields: HashMap<String, Vec<Type>>,
    /// The types of the fields of each struct and enum, and what each alias stands for.
    pub parts: HashMap<String, Vec<Type>>,
    pub aliases: HashSet<String>,
    pub constructors: HashMap<String, Vec<Constructor>>,
    pub macros: HashMap<String, TokenStream>,
    pub traits: HashSet<String>,
    /// The structs and enums whose `Debug` is not the standard derived one.
    pub with_own_debug: HashSet<String>,
    /// The generic parameters of each struct, enum and alias.
    pub type_parameters: HashMap<String, Vec<String>>,
    /// The statics that can change, thread-local ones too.
    pub mutable_statics: HashSet<String>,
}

impl Index {
    /// Every name in `tokens`, and in the macros, constants and types that those name.
    pub fn mentions(&self, tokens: TokenStream) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let mut pending = vec![tokens];
        while let Some(tokens) = pending.pop() {
            for token in tokens {
                match token {
                    TokenTree::Group(group) => pending.push(group.stream()),
                    TokenTree::Ident(name) if names.insert(name.unraw().to_string()) => {
                        let name = name.to_string();
                        pending.extend(self.macros.get(&name).cloned());
                        pending.extend(
                            self.parts.get(&name).into_iter().flatten().map(ToTokens::to_token_stream),
                        );
                        for (ty, value) in self.constants.get(&name).into_iter().flatten() {
                            pending.extend([ty.to_token_stream(), value.to_token_stream()]);
                        }
                    }
                    _ => {}
                }
            }
        }
        names
    }

    #[cfg(test)]
    pub fn of(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let mut index = Self::default();
        index.add_crate("demo", &folder.path().join(files[0].0)).unwrap();
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_module_files_as_the_compiler_does() {
        let index = Index::of(&[
            (
                "lib.rs",
                "mod a; mod r#type; mod inline { mod d; } #[path = \"odd/e.rs\"] mod e; #[cfg(no)] mod gone;",
            ),
            ("a.rs", "\u{feff}mod b; #[path = \"beside.rs\"] mod c; fn in_a() {}"),
            ("a/b/mod.rs", "fn in_b() {}"),
            ("beside.rs", "fn in_c() {}"),
            ("type.rs", "impl<T> Tr for &Panel<T> { fn method() { fn nested() {} } }"),
            ("inline/d.rs", "fn in_d() {}"),
            ("odd/e.rs", "mod f;"),
            ("odd/f.rs", "fn in_f() {}"),
        ]);
        let found: Vec<_> =
            index.functions.iter().map(|f| format!("{} {}", f.module.join("/"), f.title())).collect();
        let expected = [
            "demo/a/b in_b",
            "demo/a/c in_c",
            "demo/a in_a",
            "demo/type Panel::method",
            "demo/type nested",
            "demo/inline/d in_d",
            "demo/e/f in_f",
        ];
        assert_eq!(found, expected);
        let after_mark = &index.functions[2];
        assert_eq!(&index.files[after_mark.file].text[after_mark.body_range()], "{}");
    }
}
