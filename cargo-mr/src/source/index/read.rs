//! Fills the [`Index`] from a crate's root file, following its `mod` items.

use std::path::{Path, PathBuf};

use anyhow::Result;
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, Signature, Type, UseTree, Visibility};

use super::{Constructor, Definition, ImplBlock, Import, Index, ModuleFile, TypeDefinition, TypeKind};
use crate::source::attributes::{derives_debug, given_paths, is_excluded, is_for_tests};
use crate::source::syntax::{
    after_attributes, is_conditional, is_shared_mutable, last_name, names_in, type_name,
};
use crate::source::{BYTE_ORDER_MARK, parse, read};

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
        around.is_excluded |= is_excluded(&syntax.attrs);
        around.is_test_code |= is_for_tests(&syntax.attrs);
        around.module_folder = module_folder;
        around.path_folder = path.parent().unwrap_or(path).to_owned();
        let file = self.files.len();
        self.files.push(ModuleFile { path: normal, text });
        let mut indexer = Indexer { index: self, file, around, error: None };
        indexer.visit_file(&syntax);
        indexer.error.map_or(Ok(()), Err)
    }
}

/// The module and `impl` that an item stands in.
#[derive(Clone, Default)]
struct Surroundings {
    module: Vec<String>,
    owner: Option<String>,
    implemented_trait: Option<String>,
    header: Vec<String>,
    conditional: bool,
    is_excluded: bool,
    is_nested: bool,
    is_test_code: bool,
    block: Option<usize>,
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
            is_excluded: self.around.is_excluded || is_excluded(attributes),
            is_test_code: self.around.is_test_code || is_for_tests(attributes),
            ..self.around.clone()
        }
    }

    fn function(
        &mut self,
        item: &impl ToTokens,
        attrs: &[Attribute],
        visibility: &Visibility,
        signature: &Signature,
        body: &Block,
    ) {
        let around = self.inside(attrs);
        self.index.functions.push(Definition {
            file: self.file,
            name: signature.ident.unraw().to_string(),
            module: around.module.clone(),
            owner: around.owner.clone(),
            implemented_trait: around.implemented_trait.clone(),
            header: around.header.clone(),
            is_excluded: around.is_excluded,
            conditional: around.conditional,
            is_nested: around.is_nested,
            is_test_code: around.is_test_code,
            block: around.block,
            start: item.span().byte_range().start,
            head: after_attributes(item).start,
            visibility: visibility.clone(),
            attributes: attrs.to_vec(),
            signature: signature.clone(),
            body: body.clone(),
        });
        self.within(
            Surroundings {
                owner: None,
                implemented_trait: None,
                header: Vec::new(),
                block: None,
                is_nested: true,
                ..around
            },
            |indexer| indexer.visit_block(body),
        );
    }

    fn definition(
        &mut self,
        item: &impl ToTokens,
        name: &syn::Ident,
        attributes: &[Attribute],
        kind: TypeKind,
    ) {
        let Surroundings { module, conditional, is_nested, .. } = self.inside(attributes);
        let (file, name, range) = (self.file, name.to_string(), after_attributes(item));
        self.index.types.extend((!is_nested).then_some(TypeDefinition {
            file,
            module,
            name,
            range,
            conditional,
            kind,
        }));
    }

    fn constant(&mut self, name: &syn::Ident, ty: &Type, value: &Expr) {
        self.index.constants.entry(name.to_string()).or_default().push((ty.clone(), value.clone()));
    }

    fn type_parameters(&mut self, name: &syn::Ident, generics: &syn::Generics) {
        let names = generics.type_params().map(|parameter| parameter.ident.to_string());
        self.index.type_parameters.entry(name.to_string()).or_default().extend(names);
    }

    fn parts(&mut self, name: &syn::Ident, attributes: &[Attribute], fields: Vec<&syn::Field>) {
        if !derives_debug(attributes, &fields) {
            self.index.with_own_debug.insert(name.to_string());
        }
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
        let mut header = item.self_ty.to_token_stream();
        item.trait_
            .iter()
            .flat_map(|(path, _)| &path.segments)
            .for_each(|it| it.arguments.to_tokens(&mut header));
        let associated_types = item.items.iter().filter_map(|item| match item {
            syn::ImplItem::Type(alias) => Some((alias.ident.to_string(), alias.ty.clone())),
            _ => None,
        });
        self.index.blocks.push(ImplBlock {
            file: self.file,
            module: self.around.module.clone(),
            range: after_attributes(item),
            attributes: item.attrs.clone(),
            generics: item.generics.clone(),
            self_type: (*item.self_ty).clone(),
            of_trait: item.trait_.as_ref().map(|(path, _)| path.clone()),
            associated_types: associated_types.collect(),
        });
        let around = Surroundings {
            block: Some(self.index.blocks.len() - 1),
            header: names_in(header),
            owner: Some(type_name(&item.self_ty)),
            implemented_trait: item.trait_.as_ref().map(|(path, _)| last_name(path)),
            ..self.inside(&item.attrs)
        };
        self.within(around, |indexer| visit::visit_item_impl(indexer, item));
    }

    fn visit_item_trait(&mut self, item: &'ast syn::ItemTrait) {
        self.index.traits.insert(item.ident.to_string());
        let around = Surroundings { owner: Some(item.ident.to_string()), ..self.inside(&item.attrs) };
        self.within(around, |indexer| visit::visit_item_trait(indexer, item));
    }

    fn visit_item_fn(&mut self, item: &'ast syn::ItemFn) {
        self.function(item, &item.attrs, &item.vis, &item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        self.function(item, &item.attrs, &item.vis, &item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &'ast syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.function(item, &item.attrs, &Visibility::Inherited, &item.sig, body);
        }
    }

    fn visit_item_const(&mut self, item: &'ast syn::ItemConst) {
        self.constant(&item.ident, &item.ty, &item.expr);
    }

    fn visit_impl_item_const(&mut self, item: &'ast syn::ImplItemConst) {
        self.constant(&item.ident, &item.ty, &item.expr);
    }

    fn visit_item_static(&mut self, item: &'ast syn::ItemStatic) {
        let is_mut = matches!(item.mutability, syn::StaticMutability::Mut(_));
        if is_mut || self.index.mentions(item.ty.to_token_stream()).iter().any(|name| is_shared_mutable(name))
        {
            self.index.mutable_statics.insert(item.ident.to_string());
        }
        self.constant(&item.ident, &item.ty, &item.expr);
    }

    fn visit_item_struct(&mut self, item: &'ast syn::ItemStruct) {
        self.definition(item, &item.ident, &item.attrs, TypeKind::Data(item.clone().into()));
        self.type_parameters(&item.ident, &item.generics);
        self.parts(&item.ident, &item.attrs, item.fields.iter().collect());
        self.constructor(&item.ident, None, &item.fields);
    }

    fn visit_item_enum(&mut self, item: &'ast syn::ItemEnum) {
        self.definition(item, &item.ident, &item.attrs, TypeKind::Data(item.clone().into()));
        self.type_parameters(&item.ident, &item.generics);
        self.parts(
            &item.ident,
            &item.attrs,
            item.variants.iter().flat_map(|variant| &variant.fields).collect(),
        );
        for variant in &item.variants {
            self.constructor(&variant.ident, Some(&item.ident), &variant.fields);
        }
    }

    fn visit_item_type(&mut self, item: &'ast syn::ItemType) {
        self.definition(item, &item.ident, &item.attrs, TypeKind::Alias((*item.ty).clone()));
        self.type_parameters(&item.ident, &item.generics);
        self.index.aliases.insert(item.ident.to_string());
        self.index.parts.entry(item.ident.to_string()).or_default().push((*item.ty).clone());
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.import(&item.tree, &[]);
    }

    /// Finds the statics of `thread_local!` and `lazy_static!`.
    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        if matches!(&*last_name(&call.path), "thread_local" | "lazy_static") {
            let tokens = Vec::from_iter(call.tokens.clone());
            let declared = tokens.windows(2).filter_map(|pair| match pair {
                [TokenTree::Ident(name), TokenTree::Punct(colon)] if colon.as_char() == ':' => {
                    Some(name.to_string())
                }
                _ => None,
            });
            self.index.mutable_statics.extend(declared.filter(|name| !name.contains(char::is_lowercase)));
        }
    }

    fn visit_item_macro(&mut self, item: &'ast syn::ItemMacro) {
        self.visit_macro(&item.mac);
        if let Some(name) = &item.ident {
            self.index.macros.entry(name.to_string()).or_default().extend(item.mac.tokens.clone());
        }
    }
}
