//! Follows parameters and constants through expressions, to where they are compared.

use super::{Flow, Harvest};
use crate::tokens::unraw;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Pat, Path};

impl Harvest {
    pub(super) fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a mut Expr>) -> Flow {
        exprs.into_iter().fold(Flow::default(), |all, expr| all.or(self.flow(expr)))
    }

    pub(super) fn flow(&mut self, expr: &mut Expr) -> Flow {
        if let Expr::Lit(literal) = expr {
            self.text(&literal.lit);
        }
        if let Some(folded) = self.folded(expr) {
            return self.constant(folded);
        }
        match expr {
            Expr::Path(path) => path
                .path
                .get_ident()
                .and_then(|name| self.locals.get(&unraw(name)))
                .cloned()
                .unwrap_or_default(),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.flow(expr),
            Expr::Index(index) => (self.flow(&mut index.index), self.flow(&mut index.expr)).1,
            Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                self.all(elems)
            }
            Expr::Range(range) => {
                self.all(range.start.iter_mut().chain(&mut range.end).map(|end| &mut **end))
            }
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assignment) => {
                let value = self.flow(&mut assignment.right);
                self.assign(&assignment.left, value)
            }
            Expr::MethodCall(call) => self.method(call),
            Expr::Call(call) => self.call(call),
            Expr::Block(syn::ExprBlock { block, .. }) => self.block(block),
            Expr::If(branch) => {
                self.flow(&mut branch.cond);
                self.block(&mut branch.then_branch)
                    .or(self.all(branch.else_branch.as_mut().map(|(_, otherwise)| &mut **otherwise)))
            }
            Expr::Let(syn::ExprLet { pat, expr, .. }) => {
                let value = self.flow(expr);
                self.pattern(pat, &value, true);
                Flow::default()
            }
            Expr::ForLoop(each) => {
                let items = self.flow(&mut each.expr);
                self.pattern(&mut each.pat, &items, false);
                self.block(&mut each.body)
            }
            Expr::Match(choice) => self.arms(choice),
            Expr::Closure(closure) => self.closure(closure, &Flow::default()),
            Expr::Macro(syn::ExprMacro { mac, .. }) => self.in_macro(mac),
            Expr::Unsafe(_) | Expr::RawAddr(_) => {
                self.in_doubt(|harvest| visit_mut::visit_expr_mut(harvest, expr))
            }
            _ => {
                visit_mut::visit_expr_mut(self, expr);
                Flow::default()
            }
        }
    }

    pub(super) fn in_doubt(&mut self, work: impl FnOnce(&mut Self)) -> Flow {
        self.doubts += 1;
        work(self);
        self.doubts -= 1;
        Flow::default()
    }

    pub(super) fn assign(&mut self, place: &Expr, value: Flow) -> Flow {
        if let Some(local) = crate::tokens::as_ident(place).and_then(|name| self.locals.get_mut(&unraw(name)))
        {
            *local = std::mem::take(local).or(value);
        }
        Flow::default()
    }

    pub(super) fn binary(&mut self, binary: &mut syn::ExprBinary) -> Flow {
        let (left, right) = (self.flow(&mut binary.left), self.flow(&mut binary.right));
        match binary.op {
            BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                self.meet(&left, &right);
                Flow::default()
            }
            BinOp::AddAssign(_) | BinOp::SubAssign(_) => self.assign(&binary.left, right.summed()),
            BinOp::Add(_) | BinOp::Sub(_) => left.or(right).summed(),
            _ => Flow::default(),
        }
    }

    pub(super) fn closure(&mut self, closure: &mut syn::ExprClosure, items: &Flow) -> Flow {
        closure.inputs.iter_mut().for_each(|input| self.pattern(input, items, false));
        self.flow(&mut closure.body)
    }

    pub(super) fn method(&mut self, call: &mut syn::ExprMethodCall) -> Flow {
        let (name, receiver) = (call.method.to_string(), self.flow(&mut call.receiver));
        if name == "expect" {
            return receiver;
        }
        let arguments = call.args.iter_mut().fold(Flow::default(), |all, argument| {
            all.or(if let Expr::Closure(closure) = argument {
                self.closure(closure, &receiver)
            } else {
                self.flow(argument)
            })
        });
        match name.as_str() {
            "len" | "count" | "is_empty" => Flow::default(),
            "contains" | "cmp" | "partial_cmp" | "total_cmp" | "eq" | "ne" | "lt" | "le" | "gt" | "ge"
            | "binary_search" | "min" | "max" | "clamp" | "saturating_sub" | "checked_sub" => {
                self.meet(&receiver, &arguments);
                if name.ends_with("sub") {
                    receiver.summed()
                } else {
                    Flow { constants: Vec::new(), ..receiver.or(arguments) }
                }
            }
            "abs" | "unsigned_abs" | "clone" | "cloned" | "copied" | "into" | "iter" | "into_iter"
            | "iter_mut" | "rev" | "enumerate" | "filter" | "find" | "first" | "last" | "get" | "unwrap"
            | "values" | "windows" | "skip" | "take" => receiver,
            "zip" | "chain" | "unwrap_or" => receiver.or(arguments),
            "map" => arguments,
            "sum" | "abs_diff" | "saturating_add" | "checked_add" => receiver.or(arguments).summed(),
            "round" | "floor" | "ceil" | "trunc" => receiver,
            _ => Flow::default(),
        }
    }

    pub(super) fn call(&mut self, call: &mut syn::ExprCall) -> Flow {
        let name = if let Expr::Path(path) = &*call.func {
            path.path.segments.last().map(|last| last.ident.to_string())
        } else {
            None
        };
        let texts = self.texts.len();
        let arguments = self.all(&mut call.args);
        match name.as_deref() {
            Some("min" | "max") => self.meet(&arguments, &arguments),
            Some("from" | "Some" | "Ok") => return arguments,
            // An error's message is no input.
            Some("Err") => self.texts.truncate(texts),
            _ => {}
        }
        Flow::default()
    }
}

impl VisitMut for Harvest {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.flow(expr);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.block(block);
    }

    fn visit_path_mut(&mut self, _: &mut Path) {}

    fn visit_pat_mut(&mut self, _: &mut Pat) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
