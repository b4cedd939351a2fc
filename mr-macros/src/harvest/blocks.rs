//! Blocks, whose items and `cfg`s decide which names mean the same outside the body.

use super::{Flow, Harvester};
use mr_syntax::tokens::{has_word, unraw};
use syn::visit::Visit;
use syn::{Block, Expr, Ident, Item, Stmt};

/// The names in a piece of code, and whether it brings in others that it does not spell out.
#[derive(Default)]
struct Names {
    spelt: Vec<String>,
    has_glob: bool,
}

impl Visit<'_> for Names {
    fn visit_ident(&mut self, ident: &Ident) {
        self.spelt.push(unraw(ident));
    }

    fn visit_use_glob(&mut self, _: &syn::UseGlob) {
        self.has_glob = true;
    }
}

fn as_constant(statement: &Stmt) -> Option<(&Ident, &Expr)> {
    match statement {
        Stmt::Item(
            Item::Const(syn::ItemConst { ident, expr, .. })
            | Item::Static(syn::ItemStatic { ident, expr, .. }),
        ) => Some((ident, expr)),
        _ => None,
    }
}

impl Harvester {
    pub(super) fn block(&mut self, block: &Block) -> Flow {
        let outer = self.opaque_scopes;
        for statement in &block.stmts {
            self.declare(statement);
        }
        let mut last = Flow::default();
        for statement in &block.stmts {
            let is_conditional = self.has_cfg && has_word(statement, "cfg");
            last = self.in_scope(is_conditional, |harvester| harvester.statement(statement));
        }
        self.opaque_scopes = outer;
        last
    }

    /// Items are in scope in their whole block, so they are read first.
    fn declare(&mut self, statement: &Stmt) {
        let mut names = Names::default();
        if let Some((name, value)) = as_constant(statement) {
            names.visit_expr(value);
            // A value that names something has to wait, since that may be a later item of this block.
            let value = if names.spelt.is_empty() { self.flow(value) } else { Flow::default() };
            self.hidden.insert(unraw(name));
            self.locals.insert(unraw(name), value);
            return;
        }
        let is_opaque = match statement {
            Stmt::Item(Item::Fn(_) | Item::Impl(_)) => false,
            Stmt::Item(item) => {
                names.visit_item(item);
                self.hidden.extend(names.spelt);
                matches!(item, Item::Use(_) if names.has_glob)
                    || matches!(item, Item::Macro(_) | Item::ForeignMod(_) | Item::Verbatim(_))
            }
            // A macro such as `thread_local!` or `lazy_static!` declares what it names.
            Stmt::Macro(call) => {
                ["static", "const", "use"].iter().any(|word| has_word(&call.mac.tokens, word))
            }
            _ => false,
        };
        self.opaque_scopes += usize::from(is_opaque);
    }

    fn statement(&mut self, statement: &Stmt) -> Flow {
        if let Some((name, value)) = as_constant(statement) {
            let value = self.flow(value);
            self.locals.insert(unraw(name), value);
        }
        match statement {
            Stmt::Expr(expr, _) => return self.flow(expr),
            Stmt::Macro(call) => _ = self.in_macro(&call.mac),
            Stmt::Local(local) => {
                let value = self.all(local.init.as_ref().map(|init| &*init.expr));
                let otherwise = local.init.as_ref().and_then(|init| Some(&*init.diverge.as_ref()?.1));
                self.all(otherwise);
                self.pattern(&local.pat, &value, otherwise.is_some());
            }
            Stmt::Item(Item::Fn(inner)) if self.callees.is_in_body() => {
                self.opaquely(|harvester| harvester.visit_block(&inner.block));
            }
            Stmt::Item(_) => {}
        }
        Flow::default()
    }
}
