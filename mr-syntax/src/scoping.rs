//! Which variables an expression reads from around it.

use syn::visit::{self, Visit};
use syn::{Expr, Ident};

use crate::tokens::{as_ident, expressions, mentions, unraw};

/// Each use of a one-word name that the expression does not bind itself, and does not call.
pub fn free_names(expr: &Expr) -> Vec<Ident> {
    let mut finder = Finder::default();
    finder.visit_expr(expr);
    finder.free
}

#[derive(Default)]
struct Finder {
    bound: Vec<String>,
    free: Vec<Ident>,
}

impl Finder {
    fn note(&mut self, name: &Ident) {
        if !self.bound.contains(&unraw(name)) {
            self.free.push(name.clone());
        }
    }

    /// Forgets afterwards what `visit` binds.
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let count = self.bound.len();
        visit(self);
        self.bound.truncate(count);
    }
}

impl Visit<'_> for Finder {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Path(_) => as_ident(expr).into_iter().for_each(|name| self.note(name)),
            Expr::Call(call) if as_ident(&call.func).is_some() => {
                call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::Let(test) => {
                self.visit_expr(&test.expr);
                self.visit_pat(&test.pat);
            }
            Expr::ForLoop(each) => self.scoped(|finder| {
                finder.visit_expr(&each.expr);
                finder.visit_pat(&each.pat);
                finder.visit_block(&each.body);
            }),
            Expr::Closure(_) | Expr::If(_) | Expr::While(_) => {
                self.scoped(|finder| visit::visit_expr(finder, expr));
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|finder| visit::visit_block(finder, block));
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|finder| visit::visit_arm(finder, arm));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.push(unraw(&pattern.ident));
        visit::visit_pat_ident(self, pattern);
    }

    /// An item cannot see the variables around it.
    fn visit_item(&mut self, _: &syn::Item) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        let span = call.bang_token.span;
        let by_tokens = |finder: &mut Self, tokens: &dyn quote::ToTokens| {
            let names = mentions(tokens).into_iter().filter(|mention| mention.arguments.is_none());
            for mention in names {
                if mention.name == "self" || syn::parse_str::<Ident>(&mention.name).is_ok() {
                    finder.note(&Ident::new(mention.name.trim().trim_start_matches("r#"), span));
                }
            }
        };
        let Ok(arguments) = expressions(call.tokens.clone()) else { return by_tokens(self, &call.tokens) };
        for argument in &arguments {
            match argument {
                // It may be a format string.
                Expr::Lit(_) => by_tokens(self, argument),
                // It names an argument of the format string.
                Expr::Assign(named) => self.visit_expr(&named.right),
                _ => self.visit_expr(argument),
            }
        }
    }
}

#[test]
fn only_names_from_outside_are_free() {
    let free = |text| -> Vec<String> {
        free_names(&syn::parse_str(text).unwrap()).iter().map(Ident::to_string).collect()
    };
    assert_eq!(free("(0..n).filter(|n| n % step == 0).chain(n)"), ["n", "step", "n"]);
    assert_eq!(free("size(Point { x: 1, y }, self.len, limits::n, \"{a}\")"), ["y", "self"]);
    assert_eq!(free("|k| { let n = n + k; format!(\"{n}{m}{}\", vec![w; 2]) }"), ["n", "m", "w"]);
    assert_eq!(free("match a { Some(b) if b > c => b, _ => b }"), ["a", "c", "b"]);
}
