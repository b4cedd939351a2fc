//! Follows parameters and constants through expressions, to where they are compared.

use super::folding::MOST_NAMES;
use super::{Flow, Harvester};
use mr_syntax::literal::Literal;
use mr_syntax::tokens::{as_ident, bare, unraw};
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
        let text = if let Expr::Lit(literal) = expr { self.text(&literal.lit) } else { Flow::default() };
        if let Some(folded) = self.folded(expr) {
            return self.constant(folded).or(text);
        }
        match expr {
            Expr::Lit(_) => text,
            Expr::Path(path) => self.local(expr).cloned().unwrap_or_else(|| self.table(&path.path)),
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. }) => self.flow(expr),
            Expr::Index(index) => {
                let place = self.flow(&index.index);
                self.found.used_as_length(&place);
                self.flow(&index.expr)
            }
            Expr::Repeat(array) => self.repeated(&array.expr, &array.len),
            Expr::Struct(value) => {
                self.all(value.fields.iter().map(|field| &field.expr).chain(value.rest.as_deref())).computed()
            }
            Expr::Return(syn::ExprReturn { expr, .. }) => {
                self.callees.returned = self.all(expr.as_deref()).or(self.callees.returned.clone());
                Flow::default()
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
                if matches!(bare(&repeat.expr), Expr::Range(_)) {
                    self.found.counts |= items.derived;
                }
                self.pattern(&repeat.pat, &items, false);
                self.block(&repeat.body)
            }
            Expr::While(repeat) => {
                self.found.counts |= self.flow(&repeat.cond).derived;
                self.block(&repeat.body);
                Flow::default()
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

    /// `[item; length]`
    pub(super) fn repeated(&mut self, item: &Expr, length: &Expr) -> Flow {
        let (item, length) = (self.flow(item), self.flow(length));
        self.found.used_as_count(&length);
        item.computed()
    }

    /// A constant of the file that is no number, such as a text or a table.
    fn table(&mut self, path: &syn::Path) -> Flow {
        let value = self.written_value(path).filter(|_| self.open_constants < MOST_NAMES);
        self.open_constants += 1;
        let flow = self.in_scope(true, |harvester| harvester.all(&value));
        self.open_constants -= 1;
        flow
    }

    pub(super) fn local(&mut self, expr: &Expr) -> Option<&mut Flow> {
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
                left.or(right).computed()
            }
            BinOp::AddAssign(_) if Literal::parse(&binary.right).is_some_and(|step| step.nearest == 1.0) => {
                self.assign(&binary.left, Flow::length())
            }
            BinOp::AddAssign(_) | BinOp::SubAssign(_) => self.assign(&binary.left, right.summed()),
            BinOp::Sub(_) | BinOp::Div(_) | BinOp::Rem(_) if left.is_length || right.is_length => {
                let both = left.or(right);
                self.found.used_as_length(&both);
                if matches!(binary.op, BinOp::Sub(_)) { both.summed() } else { both.computed() }
            }
            BinOp::Add(_) | BinOp::Sub(_) => left.or(right).summed(),
            BinOp::Mul(_) => {
                Flow { is_length: left.is_length || right.is_length, ..left.or(right).computed() }
            }
            _ => left.or(right).computed(),
        }
    }

    pub(super) fn closure(&mut self, closure: &syn::ExprClosure, items: &Flow) -> Flow {
        for input in &closure.inputs {
            self.pattern(input, items, false);
        }
        self.flow(&closure.body)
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
