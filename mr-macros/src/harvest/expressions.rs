//! Follows parameters and constants through expressions, to where they are compared.

use super::{Flow, Harvest};
use crate::lists::each;
use crate::tokens::{as_ident, last_name};
use crate::walk::{self, Visitor};
use syn::punctuated::Punctuated;
use syn::{BinOp, Block, Expr, Pat, Token};

impl Harvest {
    fn all(&mut self, exprs: &mut Punctuated<Expr, Token![,]>) -> Flow {
        let mut all = Flow::default();
        each(exprs, |expr| all.add(self.flow(expr)));
        all
    }

    pub(super) fn range(&mut self, range: &mut syn::ExprRange) -> Flow {
        let mut flow =
            |end: &mut Option<Box<Expr>>| if let Some(end) = end { self.flow(end) } else { Flow::default() };
        flow(&mut range.start).or(flow(&mut range.end))
    }

    pub(super) fn flow(&mut self, expr: &mut Expr) -> Flow {
        if let Expr::Lit(literal) = expr {
            self.text(&literal.lit);
        }
        if let Some(folded) = self.folded(expr) {
            return self.constant(folded);
        }
        match expr {
            Expr::Path(_) => {
                self.local_named_by(expr).map_or(Flow::default(), |at| self.locals[at].1.clone())
            }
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
            Expr::Range(range) => self.range(range),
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
                let then = self.block(&mut branch.then_branch);
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    then.or(self.flow(otherwise))
                } else {
                    then
                }
            }
            Expr::Let(syn::ExprLet { pat, expr, .. }) => {
                let value = self.flow(expr);
                self.pattern(pat, &value, true);
                Flow::default()
            }
            Expr::ForLoop(repeat) => {
                let items = self.flow(&mut repeat.expr);
                self.pattern(&mut repeat.pat, &items, false);
                self.block(&mut repeat.body)
            }
            Expr::Match(choice) => self.arms(choice),
            Expr::Closure(closure) => self.closure(closure, &Flow::default()),
            Expr::Macro(syn::ExprMacro { mac, .. }) => self.in_macro(mac),
            Expr::Unsafe(_) | Expr::RawAddr(_) => {
                self.in_doubt(&mut |harvest| walk::parts_of_expr(expr, harvest))
            }
            _ => {
                walk::parts_of_expr(expr, self);
                Flow::default()
            }
        }
    }

    pub(super) fn in_doubt(&mut self, work: &mut dyn FnMut(&mut Self)) -> Flow {
        self.doubts += 1;
        work(self);
        self.doubts -= 1;
        Flow::default()
    }

    fn local_named_by(&self, expr: &Expr) -> Option<usize> {
        self.local(as_ident(expr)?)
    }

    fn assign(&mut self, place: &Expr, value: Flow) -> Flow {
        if let Some(at) = self.local_named_by(place) {
            self.locals[at].1.add(value);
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
        each(&mut closure.inputs, |input| self.pattern(input, items, false));
        self.flow(&mut closure.body)
    }

    pub(super) fn method(&mut self, call: &mut syn::ExprMethodCall) -> Flow {
        let (name, receiver) = (call.method.to_string(), self.flow(&mut call.receiver));
        if name == "expect" {
            return receiver;
        }
        let mut arguments = Flow::default();
        each(&mut call.args, |argument| match argument {
            Expr::Closure(closure) => arguments.add(self.closure(closure, &receiver)),
            _ => arguments.add(self.flow(argument)),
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
        let name = if let Expr::Path(path) = &*call.func { last_name(&path.path) } else { String::new() };
        let texts = self.texts.len();
        let arguments = self.all(&mut call.args);
        match name.as_str() {
            "min" | "max" => self.meet(&arguments, &arguments),
            "from" | "Some" | "Ok" => return arguments,
            // An error's message is no input.
            "Err" => self.texts.truncate(texts),
            _ => {}
        }
        Flow::default()
    }
}

impl Visitor for Harvest {
    fn visit_expr(&mut self, expr: &mut Expr) {
        self.flow(expr);
    }

    fn visit_block(&mut self, block: &mut Block) {
        self.block(block);
    }

    /// `flow` takes each expression that has patterns apart itself.
    fn visit_pattern(&mut self, _: &mut Pat) {}
}
