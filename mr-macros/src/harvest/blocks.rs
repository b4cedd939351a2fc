//! Blocks, whose items and `cfg`s decide which names mean the same outside the body.

use super::{Flow, Harvest};
use crate::lists::pieces;
use crate::spelling::is_not_in_name;
use crate::tokens::{any_token, has_word, unraw};
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Block, Item, Stmt};

impl Harvest {
    fn is_conditional(&self, tokens: &dyn ToTokens) -> bool {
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
                self.bind(ident, value);
            }
            Stmt::Item(Item::Fn(_) | Item::Impl(_)) => {}
            Stmt::Item(item) => {
                let is_glob =
                    matches!(item, Item::Use(_)) && any_token(item, &|token| token.to_string() == "*");
                self.doubts += usize::from(is_glob || matches!(item, Item::Macro(_) | Item::ForeignMod(_)));
                for word in pieces(&item.to_token_stream().to_string(), is_not_in_name) {
                    self.hidden.push(word.to_owned());
                }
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
                let (mut value, mut is_refutable) = (Flow::default(), false);
                if let Some(init) = &mut local.init {
                    value = self.flow(&mut init.expr);
                    if let Some((_, otherwise)) = &mut init.diverge {
                        self.flow(otherwise);
                        is_refutable = true;
                    }
                }
                self.pattern(&mut local.pat, &value, is_refutable);
            }
            Stmt::Item(
                Item::Const(syn::ItemConst { ident, expr, .. })
                | Item::Static(syn::ItemStatic { ident, expr, .. }),
            ) => {
                let value = self.flow(expr);
                self.bind(ident, value);
            }
            Stmt::Item(Item::Fn(inner)) => {
                _ = self.in_doubt(&mut |harvest| _ = harvest.block(&mut inner.block))
            }
            Stmt::Item(_) => {}
        }
        Flow::default()
    }
}
