//! Blocks, whose items and `cfg`s decide which names mean the same outside the body.

use super::{Flow, Harvest};
use crate::tokens::{any_token, has_word, unraw};
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Block, Item, Stmt};

impl Harvest {
    fn is_conditional(&self, tokens: &impl ToTokens) -> bool {
        self.has_cfg && has_word(tokens, "cfg")
    }

    pub(super) fn block(&mut self, block: &mut Block) -> Flow {
        let doubts = self.doubts;
        for statement in &mut block.stmts {
            self.declare(statement);
        }
        let mut last = Flow::default();
        for statement in &mut block.stmts {
            let conditional = usize::from(self.is_conditional(statement));
            self.doubts += conditional;
            last = self.statement(statement);
            self.doubts -= conditional;
        }
        self.doubts = doubts;
        last
    }

    /// Items are in scope in their whole block, so they are read first.
    fn declare(&mut self, statement: &mut Stmt) {
        let conditional = self.is_conditional(statement);
        match statement {
            Stmt::Item(
                Item::Const(syn::ItemConst { ident, expr, .. })
                | Item::Static(syn::ItemStatic { ident, expr, .. }),
            ) => {
                self.hidden.push(unraw(ident));
                // Its value may name an item of this block that comes later.
                self.doubts += usize::from(conditional);
                let value = if any_token(expr, &|token| matches!(token, TokenTree::Ident(_))) {
                    Flow::default()
                } else {
                    self.flow(expr)
                };
                self.doubts -= usize::from(conditional);
                self.locals.insert(unraw(ident), value);
            }
            Stmt::Item(Item::Fn(_) | Item::Impl(_)) => {}
            Stmt::Item(item) => {
                let is_glob =
                    matches!(item, Item::Use(_)) && any_token(item, &|token| token.to_string() == "*");
                self.doubts += usize::from(is_glob || matches!(item, Item::Macro(_) | Item::ForeignMod(_)));
                let words = item.to_token_stream().to_string();
                self.hidden
                    .extend(words.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned));
            }
            // A macro such as `thread_local!` or `lazy_static!` declares what it names.
            Stmt::Macro(call) => {
                self.doubts += usize::from(
                    ["static", "const", "use"].iter().any(|word| has_word(&call.mac.tokens, word)),
                )
            }
            _ => {}
        }
    }

    fn statement(&mut self, statement: &mut Stmt) -> Flow {
        match statement {
            Stmt::Expr(expr, _) => return self.flow(expr),
            Stmt::Macro(call) => _ = self.in_macro(&call.mac),
            Stmt::Local(local) => {
                let value = self.all(local.init.as_mut().map(|init| &mut *init.expr));
                let otherwise = local
                    .init
                    .as_mut()
                    .and_then(|init| init.diverge.as_mut())
                    .map(|(_, otherwise)| self.flow(otherwise));
                self.pattern(&mut local.pat, &value, otherwise.is_some());
            }
            Stmt::Item(
                Item::Const(syn::ItemConst { ident, expr, .. })
                | Item::Static(syn::ItemStatic { ident, expr, .. }),
            ) => {
                let value = self.flow(expr);
                self.locals.insert(unraw(ident), value);
            }
            Stmt::Item(Item::Fn(inner)) => _ = self.in_doubt(|harvest| _ = harvest.block(&mut inner.block)),
            Stmt::Item(_) => {}
        }
        Flow::default()
    }
}
