//! Follows parameters and constants through expressions, to where they are compared.

use super::{Flow, Harvester};
use mr_syntax::tokens::{as_ident, last_name, unraw};
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr};

impl Harvester {
    pub(super) fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Flow {
        exprs.into_iter().map(|expr| self.flow(expr)).fold(Flow::default(), Flow::or)
    }

    pub(super) fn range(&mut self, range: &syn::ExprRange) -> Flow {
        self.all(range.start.as_deref().into_iter().chain(range.end.as_deref()))
    }

    /// Harvests an expression, and says where its value may come from.
    pub(super) fn flow(&mut self, expr: &Expr) -> Flow {
        if let Expr::Lit(literal) = expr {
            self.text(&literal.lit);
        }
        if let Some(folded) = self.folded(expr) {
            return self.constant(folded);
        }
        match expr {
            Expr::Path(_) => self.local(expr).cloned().unwrap_or_default(),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.flow(expr),
            Expr::Index(index) => {
                self.flow(&index.index);
                self.flow(&index.expr)
            }
            Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                self.all(elems)
            }
            Expr::Range(range) => self.range(range),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assignment) => {
                let value = self.flow(&assignment.right);
                self.assign(&assignment.left, value)
            }
            Expr::MethodCall(call) => self.method(call),
            Expr::Call(call) => self.call(call),
            Expr::Block(syn::ExprBlock { block, .. }) => self.block(block),
            Expr::If(branch) => {
                self.flow(&branch.cond);
                let then = self.block(&branch.then_branch);
                if let Some((_, otherwise)) = &branch.else_branch {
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
                let items = self.flow(&repeat.expr);
                self.pattern(&repeat.pat, &items, false);
                self.block(&repeat.body)
            }
            Expr::Match(choice) => self.arms(choice),
            Expr::Closure(closure) => self.closure(closure, &Flow::default()),
            Expr::Macro(syn::ExprMacro { mac, .. }) => self.in_macro(mac),
            Expr::Unsafe(_) | Expr::RawAddr(_) => {
                self.opaquely(|harvester| visit::visit_expr(harvester, expr))
            }
            _ => {
                visit::visit_expr(self, expr);
                Flow::default()
            }
        }
    }

    fn local(&mut self, expr: &Expr) -> Option<&mut Flow> {
        self.locals.get_mut(&unraw(as_ident(expr)?))
    }

    fn assign(&mut self, place: &Expr, value: Flow) -> Flow {
        if let Some(local) = self.local(place) {
            *local = value.or(local.clone());
        }
        Flow::default()
    }

    fn binary(&mut self, binary: &syn::ExprBinary) -> Flow {
        let (left, right) = (self.flow(&binary.left), self.flow(&binary.right));
        match binary.op {
            BinOp::Eq(_) | BinOp::Ne(_) | BinOp::Lt(_) | BinOp::Le(_) | BinOp::Gt(_) | BinOp::Ge(_) => {
                self.compared(&left, &right);
                Flow::default()
            }
            BinOp::AddAssign(_) | BinOp::SubAssign(_) => self.assign(&binary.left, right.summed()),
            BinOp::Add(_) | BinOp::Sub(_) => left.or(right).summed(),
            _ => Flow::default(),
        }
    }

    fn closure(&mut self, closure: &syn::ExprClosure, items: &Flow) -> Flow {
        for input in &closure.inputs {
            self.pattern(input, items, false);
        }
        self.flow(&closure.body)
    }

    fn method(&mut self, call: &syn::ExprMethodCall) -> Flow {
        let (name, receiver) = (call.method.to_string(), self.flow(&call.receiver));
        if name == "expect" {
            return receiver;
        }
        let arguments = call.args.iter().map(|argument| match argument {
            Expr::Closure(closure) => self.closure(closure, &receiver),
            _ => self.flow(argument),
        });
        let arguments = arguments.fold(Flow::default(), Flow::or);
        match name.as_str() {
            "contains" | "cmp" | "partial_cmp" | "total_cmp" | "eq" | "ne" | "lt" | "le" | "gt" | "ge"
            | "binary_search" | "min" | "max" | "clamp" | "saturating_sub" | "checked_sub" => {
                self.compared(&receiver, &arguments);
                if name.ends_with("sub") {
                    receiver.summed()
                } else {
                    Flow { constants: Default::default(), ..receiver.or(arguments) }
                }
            }
            "abs" | "unsigned_abs" | "clone" | "cloned" | "copied" | "into" | "iter" | "into_iter"
            | "iter_mut" | "rev" | "enumerate" | "filter" | "find" | "first" | "last" | "get" | "unwrap"
            | "values" | "windows" | "skip" | "take" | "round" | "floor" | "ceil" | "trunc" => receiver,
            "zip" | "chain" | "unwrap_or" => receiver.or(arguments),
            "map" => arguments,
            "sum" | "abs_diff" | "saturating_add" | "checked_add" => receiver.or(arguments).summed(),
            _ => Flow::default(),
        }
    }

    fn call(&mut self, call: &syn::ExprCall) -> Flow {
        let name = if let Expr::Path(path) = &*call.func { last_name(&path.path) } else { String::new() };
        let texts = self.found.texts.len();
        let arguments = self.all(&call.args);
        match name.as_str() {
            "min" | "max" => self.compared(&arguments, &arguments),
            "from" | "Some" | "Ok" => return arguments,
            // An error's message is no input.
            "Err" => self.found.texts.truncate(texts),
            _ => {}
        }
        Flow::default()
    }
}

/// The visitor reaches the expressions inside those that `flow` does not take apart itself.
impl Visit<'_> for Harvester {
    fn visit_expr(&mut self, expr: &Expr) {
        self.flow(expr);
    }

    fn visit_block(&mut self, block: &Block) {
        self.block(block);
    }

    // A length in a type, a generic argument or the text of an attribute is no value that the code compares.
    fn visit_type(&mut self, _: &syn::Type) {}

    fn visit_path(&mut self, _: &syn::Path) {}

    fn visit_attribute(&mut self, _: &syn::Attribute) {}
}
