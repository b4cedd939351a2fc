//! Reads a crate's module files and lists what they define.

use std::collections::{HashMap, HashSet};

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, Lit, Meta, Signature, Token, Type, UseTree};

use super::syntax::{is_conditional, last_name, type_name};
use super::{BYTE_ORDER_MARK, parse, read};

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
    /// A `#[cfg]` on it or around it may leave it out of the build.
    pub conditional: bool,
    /// Where the item starts, with its attributes.
    pub start: usize,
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
    pub imports: Vec<Import>,
    /// Constants and statics. These maps are by bare name, so one name may have several entries.
    pub constants: HashMap<String, Vec<(Type, Expr)>>,
    pub fields: HashMap<String, Vec<Type>>,
    /// The types of the fields of each struct and enum, and what each alias stands for.
    pub parts: HashMap<String, Vec<Type>>,
    pub aliases: HashSet<String>,
    pub constructors: HashMap<String, Vec<Constructor>>,
    pub macros: HashMap<String, TokenStream>,
}

impl Index {
    pub fn add_crate(&mut self, name: &str, root: &Path) -> Result<()> {
        let around = Surroundings { module: vec![name.to_owned()], ..Surroundings::default() };
        self.add_file(root, root.parent().unwrap_or(root).to_owned(), around)
    }

    /// `module_folder` is the folder in which the file's `mod name;` items are found.
    fn add_file(&mut self, path: &Path, module_folder: PathBuf, mut around: Surroundings) -> Result<()> {
        let normal = crate::files::normalize(path);
        if self.files.iter().any(|file| file.path == normal) {
            return Ok(());
        }
        let mut text = read(path, path)?.trim_start_matches(BYTE_ORDER_MARK).to_owned();
        if text.starts_with("#!/") {
            text.replace_range(..2, "//");
        }
        let syntax = parse(path, &text)?;
        around.conditional |= is_conditional(&syntax.attrs);
        around.module_folder = module_folder;
        around.path_folder = path.parent().unwrap_or(path).to_owned();
        let file = self.files.len();
        self.files.push(ModuleFile { path: normal, text });
        let mut indexer = Indexer { index: self, file, around, error: None };
        indexer.visit_file(&syntax);
        indexer.error.map_or(Ok(()), Err)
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

/// The module and `impl` that an item stands in.
#[derive(Clone, Default)]
struct Surroundings {
    module: Vec<String>,
    owner: Option<String>,
    implemented_trait: Option<String>,
    conditional: bool,
    /// The folder in which `mod name;` is looked for.
    module_folder: PathBuf,
    /// What a `#[path]` is relative to.
    path_folder: PathBuf,
}

/// Adds one file's items to the index, and follows its `mod` items.
struct Indexer<'a> {
    index: &'a mut Index,
    file: usize,
    around: Surroundings,
    error: Option<anyhow::Error>,
}

impl Indexer<'_> {
    fn within(&mut self, around: Surroundings, read: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.around, around);
        read(self);
        self.around = outer;
    }

    fn inside(&self, attributes: &[Attribute]) -> Surroundings {
        Surroundings {
            conditional: self.around.conditional || is_conditional(attributes),
            ..self.around.clone()
        }
    }

    fn function(&mut self, item: &impl Spanned, attrs: &[Attribute], signature: &Signature, body: &Block) {
        let around = self.inside(attrs);
        self.index.functions.push(Definition {
            file: self.file,
            name: signature.ident.unraw().to_string(),
            module: around.module.clone(),
            owner: around.owner.clone(),
            implemented_trait: around.implemented_trait.clone(),
            conditional: around.conditional,
            start: item.span().byte_range().start,
            signature: signature.clone(),
            body: body.clone(),
        });
        self.within(Surroundings { owner: None, implemented_trait: None, ..around }, |indexer| {
            indexer.visit_block(body)
        });
    }

    fn constant(&mut self, name: &syn::Ident, ty: &Type, value: &Expr) {
        self.index.constants.entry(name.to_string()).or_default().push((ty.clone(), value.clone()));
    }

    fn parts<'f>(&mut self, name: &syn::Ident, fields: impl Iterator<Item = &'f syn::Field>) {
        for field in fields {
            self.index.parts.entry(name.to_string()).or_default().push(field.ty.clone());
            if let Some(name) = &field.ident {
                self.index.fields.entry(name.to_string()).or_default().push(field.ty.clone());
            }
        }
    }

    fn constructor(&mut self, name: &syn::Ident, owner: Option<&syn::Ident>, fields: &syn::Fields) {
        let (module, owner) = (self.around.module.clone(), owner.map(ToString::to_string));
        let constructor = Constructor { module, owner, fields: fields.clone() };
        self.index.constructors.entry(name.to_string()).or_default().push(constructor);
    }

    fn import(&mut self, tree: &UseTree, prefix: &[String]) {
        let extended = |last: &syn::Ident| match last.unraw().to_string() {
            last if last == "self" && !prefix.is_empty() => prefix.to_vec(),
            last => [prefix, &[last]].concat(),
        };
        let (path, rename) = match tree {
            UseTree::Path(step) => return self.import(&step.tree, &extended(&step.ident)),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(tree, prefix)),
            UseTree::Glob(_) => return,
            UseTree::Name(leaf) => (extended(&leaf.ident), None),
            UseTree::Rename(leaf) => (extended(&leaf.ident), Some(leaf.rename.unraw().to_string())),
        };
        let name = rename.unwrap_or_else(|| path[path.len() - 1].clone());
        self.index.imports.push(Import { module: self.around.module.clone(), name, path });
    }
}

impl<'ast> Visit<'ast> for Indexer<'_> {
    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        let name = item.ident.unraw().to_string();
        let mut around = self.inside(&item.attrs);
        around.module.push(name.clone());
        let given: Vec<PathBuf> =
            given_paths(&item.attrs).map(|path| around.path_folder.join(path)).collect();
        let folder = around.module_folder.join(&name);
        if item.content.is_some() {
            around.module_folder = given.into_iter().next().unwrap_or(folder);
            around.path_folder = around.module_folder.clone();
            return self.within(around, |indexer| visit::visit_item_mod(indexer, item));
        }
        let mut files: Vec<_> =
            given.into_iter().map(|path| (path.parent().unwrap_or(&path).to_owned(), path)).collect();
        if !item.attrs.iter().any(|attribute| attribute.path().is_ident("path")) {
            around.conditional |= !files.is_empty();
            files.push((folder.clone(), around.module_folder.join(format!("{name}.rs"))));
            files.push((folder.clone(), folder.join("mod.rs")));
        }
        // The crate compiles, so a file that is missing or unreadable under a `#[cfg]` is not in this build.
        for (module_folder, path) in files.into_iter().filter(|(_, path)| path.is_file()) {
            if let (Err(error), false) =
                (self.index.add_file(&path, module_folder, around.clone()), around.conditional)
            {
                self.error.get_or_insert(error);
            }
        }
    }

    fn visit_item_impl(&mut self, item: &'ast syn::ItemImpl) {
        let around = Surroundings {
            owner: Some(type_name(&item.self_ty)),
            implemented_trait: item.trait_.as_ref().map(|(path, _)| last_name(path)),
            ..self.inside(&item.attrs)
        };
        self.within(around, |indexer| visit::visit_item_impl(indexer, item));
    }

    fn visit_item_trait(&mut self, item: &'ast syn::ItemTrait) {
        let around = Surroundings { owner: Some(item.ident.to_string()), ..self.inside(&item.attrs) };
        self.within(around, |indexer| visit::visit_item_trait(indexer, item));
    }

    fn visit_item_fn(&mut self, item: &'ast syn::ItemFn) {
        self.function(item, &item.attrs, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        self.function(item, &item.attrs, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &'ast syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.function(item, &item.attrs, &item.sig, body);
        }
    }

    fn visit_item_const(&mut self, item: &'ast syn::ItemConst) {
        self.constant(&item.ident, &item.ty, &item.expr);
    }

    fn visit_impl_item_const(&mut self, item: &'ast syn::ImplItemConst) {
        self.constant(&item.ident, &item.ty, &item.expr);
    }

    fn visit_item_static(&mut self, item: &'ast syn::ItemStatic) {
        self.constant(&item.ident, &item.ty, &item.expr);
    }

    fn visit_item_struct(&mut self, item: &'ast syn::ItemStruct) {
        self.parts(&item.ident, item.fields.iter());
        self.constructor(&item.ident, None, &item.fields);
    }

    fn visit_item_enum(&mut self, item: &'ast syn::ItemEnum) {
        self.parts(&item.ident, item.variants.iter().flat_map(|variant| &variant.fields));
        for variant in &item.variants {
            self.constructor(&variant.ident, Some(&item.ident), &variant.fields);
        }
    }

    fn visit_item_type(&mut self, item: &'ast syn::ItemType) {
        self.index.aliases.insert(item.ident.to_string());
        self.index.parts.entry(item.ident.to_string()).or_default().push((*item.ty).clone());
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.import(&item.tree, &[]);
    }

    fn visit_item_macro(&mut self, item: &'ast syn::ItemMacro) {
        if let Some(name) = &item.ident {
            self.index.macros.entry(name.to_string()).or_default().extend(item.mac.tokens.clone());
        }
    }
}

/// The attribute itself, or what it applies if it is a `cfg_attr`.
fn applied(meta: &Meta) -> Vec<Meta> {
    match meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => list
            .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            .map(|metas| metas.iter().skip(1).flat_map(applied).collect())
            .unwrap_or_default(),
        other => vec![other.clone()],
    }
}

fn given_paths(attributes: &[Attribute]) -> impl Iterator<Item = String> {
    attributes.iter().flat_map(|attribute| applied(&attribute.meta)).filter_map(|meta| match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
            _ => None,
        },
        _ => None,
    })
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
