//! Finds the constants in a function's body and attributes, and which parameters each is compared with.
//!
//! A named constant is read by generated code, so one is taken only if that code is sure to compile.

use crate::signature::{Function, generic_name};
use crate::tokens::{any_token, bare, has_word, unraw};
use proc_macro2::TokenTree;
use quote::ToTokens;
use std::collections::HashMap;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Block, Expr, Item, Lit, Macro, Pat, Path, Stmt, Token, UnOp, parse_quote};

const MOST_CONSTANTS: usize = 256;

pub struct Constant {
    /// Literals and named constants, with arithmetic.
    pub expr: Expr,
    /// The parameters that it is compared with, one bit each.
    pub directly: u64,
    pub indirectly: u64,
}

/// What a value is made of.
#[derive(Clone, Default)]
struct Flow {
    /// The parameters that it is, or is a part of.
    is: u64,
    /// The parameters that it is a sum or difference of. A factor at the size of a product would overflow it.
    from: u64,
    /// The constants that it may be.
    constants: Vec<usize>,
}

impl Flow {
    fn or(mut self, other: Flow) -> Flow {
        for constant in other.constants {
            if !self.constants.contains(&constant) {
                self.constants.push(constant);
            }
        }
        Flow { is: self.is | other.is, from: self.from | other.from, ..self }
    }

    fn summed(self) -> Flow {
        Flow { is: 0, from: self.is | self.from, constants: Vec::new() }
    }
}

#[derive(Default)]
pub struct Harvest {
    pub constants: Vec<Constant>,
    pub texts: Vec<String>,
    locals: HashMap<String, Flow>,
    /// Names that mean something else, or nothing, outside the body.
    hidden: Vec<String>,
    /// While this is above 0, no name is sure to mean the same outside.
    doubts: usize,
    has_cfg: bool,
    /// The type whose constants are safe to name.
    own_type: Option<String>,
}

impl Harvest {
    pub fn of_body(function: &Function, body: &Block) -> Harvest {
        let mut harvest = Harvest::new(function);
        for name in &function.names {
            harvest
                .locals
                .insert(unraw(&name.ident), Flow { is: 1 << name.parameter.min(63), ..Flow::default() });
        }
        harvest.has_cfg = has_word(body, "cfg");
        harvest.block(&mut body.clone());
        harvest
    }

    /// An attribute's comparisons take no parameter out of its window.
    pub fn of_expressions(
        function: &Function,
        others: impl Iterator<Item = String>,
        expressions: impl Iterator<Item = Expr>,
    ) -> Harvest {
        let mut harvest = Harvest::new(function);
        harvest.hidden.extend(function.names.iter().map(|name| unraw(&name.ident)).chain(others));
        expressions.for_each(|mut expr| _ = harvest.flow(&mut expr));
        harvest
    }

    fn new(function: &Function) -> Harvest {
        let plain_owner = function
            .owner
            .as_ref()
            .filter(|owner| owner.generics.params.is_empty() && owner.of_trait.is_none());
        Harvest {
            hidden: function.generics().map(|generic| unraw(generic_name(generic))).collect(),
            own_type: plain_owner.map(|owner| owner.of_type.to_token_stream().to_string()),
            ..Harvest::default()
        }
    }

    fn is_named_constant(&self, path: &Path) -> bool {
        let names: Vec<String> = path.segments.iter().map(|segment| unraw(&segment.ident)).collect();
        let Some((last, modules)) = names.split_last() else { return false };
        // Any other type might be generic, and then its constant cannot be named without its arguments.
        let is_plain = |name: &String| {
            name.starts_with(|c: char| c.is_lowercase() || c == '$')
                || self.own_type.as_ref().is_some_and(|own| name == "Self" || name == own)
        };
        self.doubts == 0
            && last.starts_with(char::is_uppercase)
            && !last.contains(char::is_lowercase)
            && modules.iter().all(is_plain)
            && path.segments.iter().all(|segment| segment.arguments.is_none())
            && !self.hidden.contains(&names[0])
            && !self.locals.contains_key(&names[0])
    }

    /// The expression in the form that generated code can work out, if it is constant.
    fn folded(&self, expr: &Expr) -> Option<Expr> {
        let whole = |expr: &Expr| {
            if let Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) = bare(expr) {
                int.base10_parse::<u32>().ok()
            } else {
                None
            }
        };
        let literal = |value: u128| parse_quote!(#value);
        match bare(expr) {
            Expr::Lit(syn::ExprLit { lit: Lit::Byte(byte), .. }) => Some(literal(byte.value().into())),
            number @ Expr::Lit(syn::ExprLit { lit: Lit::Int(_) | Lit::Float(_), .. }) => Some(number.clone()),
            Expr::Path(path) if path.qself.is_none() && self.is_named_constant(&path.path) => {
                Some(Expr::Path(syn::ExprPath { attrs: Vec::new(), ..path.clone() }))
            }
            Expr::Cast(cast) => self.folded(&cast.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.folded(&unary.expr).map(|inner| parse_quote!(-(#inner)))
            }
            Expr::Binary(binary) => match binary.op {
                BinOp::Shl(_) => u128::from(whole(&binary.left)?)
                    .checked_mul(1u128.checked_shl(whole(&binary.right)?)?)
                    .map(literal),
                op @ (BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Div(_)) => {
                    let (right, left) = (self.folded(&binary.right)?, self.folded(&binary.left)?);
                    Some(parse_quote!((#left) #op (#right)))
                }
                _ => None,
            },
            Expr::MethodCall(call) if call.method == "pow" => {
                u128::from(whole(&call.receiver)?).checked_pow(whole(call.args.first()?)?).map(literal)
            }
            _ => None,
        }
    }

    fn constant(&mut self, expr: Expr) -> Flow {
        let text = expr.to_token_stream().to_string();
        let known = self.constants.iter().position(|known| known.expr.to_token_stream().to_string() == text);
        if known.is_none() && self.constants.len() < MOST_CONSTANTS {
            self.constants.push(Constant { expr, directly: 0, indirectly: 0 });
            return Flow { constants: vec![self.constants.len() - 1], ..Flow::default() };
        }
        Flow { constants: known.into_iter().collect(), ..Flow::default() }
    }

    fn text(&mut self, literal: &Lit) {
        let text = match literal {
            Lit::Str(string) => string.value(),
            Lit::ByteStr(bytes) => String::from_utf8_lossy(&bytes.value()).into_owned(),
            Lit::Char(character) => character.value().into(),
            Lit::Byte(byte) => char::from(byte.value()).into(),
            _ => return,
        };
        if text.len() <= 256 && self.texts.len() < MOST_CONSTANTS && !self.texts.contains(&text) {
            self.texts.push(text);
        }
    }

    /// Notes that two values are compared.
    fn meet(&mut self, left: &Flow, right: &Flow) {
        for (constants, other) in [(&left.constants, right), (&right.constants, left)] {
            for &at in constants {
                self.constants[at].directly |= other.is;
                self.constants[at].indirectly |= other.from;
            }
        }
    }

    fn all<'a>(&mut self, exprs: impl IntoIterator<Item = &'a mut Expr>) -> Flow {
        exprs.into_iter().fold(Flow::default(), |all, expr| all.or(self.flow(expr)))
    }

    fn flow(&mut self, expr: &mut Expr) -> Flow {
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

    fn in_doubt(&mut self, work: impl FnOnce(&mut Self)) -> Flow {
        self.doubts += 1;
        work(self);
        self.doubts -= 1;
        Flow::default()
    }

    fn assign(&mut self, place: &Expr, value: Flow) -> Flow {
        if let Some(local) = crate::tokens::as_ident(place).and_then(|name| self.locals.get_mut(&unraw(name)))
        {
            *local = std::mem::take(local).or(value);
        }
        Flow::default()
    }

    fn binary(&mut self, binary: &mut syn::ExprBinary) -> Flow {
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

    fn closure(&mut self, closure: &mut syn::ExprClosure, items: &Flow) -> Flow {
        closure.inputs.iter_mut().for_each(|input| self.pattern(input, items, false));
        self.flow(&mut closure.body)
    }

    fn method(&mut self, call: &mut syn::ExprMethodCall) -> Flow {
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

    fn call(&mut self, call: &mut syn::ExprCall) -> Flow {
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

    fn is_conditional(&self, tokens: &impl ToTokens) -> bool {
        self.has_cfg && has_word(tokens, "cfg")
    }

    fn arms(&mut self, choice: &mut syn::ExprMatch) -> Flow {
        let parts: Vec<Flow> = if let Expr::Tuple(tuple) = &mut *choice.expr {
            tuple.elems.iter_mut().map(|part| self.flow(part)).collect()
        } else {
            Vec::new()
        };
        let (whole, mut result) = (self.flow(&mut choice.expr), Flow::default());
        for arm in &mut choice.arms {
            match &mut arm.pat {
                Pat::Tuple(tuple) if tuple.elems.len() == parts.len() => tuple
                    .elems
                    .iter_mut()
                    .zip(&parts)
                    .for_each(|(pattern, part)| self.pattern(pattern, part, true)),
                pattern => self.pattern(pattern, &whole, true),
            }
            result = result.or(self.flow(&mut arm.body));
        }
        result
    }

    /// In a pattern that may fail, a name in capitals is a constant.
    fn pattern(&mut self, pattern: &mut Pat, value: &Flow, refutable: bool) {
        let compared = match pattern {
            Pat::Lit(literal) => self.flow(&mut Expr::Lit(literal.clone())),
            Pat::Range(range) => self.flow(&mut Expr::Range(range.clone())),
            Pat::Path(path) => self.flow(&mut Expr::Path(path.clone())),
            Pat::Ident(named)
                if refutable
                    && named.subpat.is_none()
                    && unraw(&named.ident).len() > 1
                    && self.is_named_constant(&named.ident.clone().into()) =>
            {
                let name = &named.ident;
                self.constant(parse_quote!(#name))
            }
            _ => {
                if let Pat::Ident(named) = pattern {
                    self.locals.insert(unraw(&named.ident), value.clone());
                }
                return visit_mut::visit_pat_mut(&mut InPattern { harvest: self, value, refutable }, pattern);
            }
        };
        self.meet(&compared, value);
    }

    fn in_macro(&mut self, call: &Macro) -> Flow {
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let tested = |input: ParseStream| {
            let (value, _, pattern): (Expr, Token![,], _) =
                (input.parse()?, input.parse()?, Pat::parse_multi_with_leading_vert(input)?);
            let guard: Option<Expr> =
                input.parse::<Option<Token![if]>>()?.map(|_| input.parse()).transpose()?;
            input.parse::<Option<Token![,]>>().map(|_| (value, pattern, guard))
        };
        if name == "matches"
            && let Ok((mut value, mut pattern, mut guard)) = tested.parse2(call.tokens.clone())
        {
            let value = self.flow(&mut value);
            self.pattern(&mut pattern, &value, true);
            return self.all(&mut guard).summed();
        }
        let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) else {
            return Flow::default();
        };
        // A string here is a message or a format.
        let arguments = arguments.iter_mut().filter(|argument| {
            name == "vec" || !matches!(argument, Expr::Lit(syn::ExprLit { lit: Lit::Str(_), .. }))
        });
        // Any other macro may give the names in it a meaning of its own.
        if name == "vec" || name.contains("assert") || name == "ensure" {
            self.all(arguments)
        } else {
            self.in_doubt(|harvest| _ = harvest.all(arguments))
        }
    }

    fn block(&mut self, block: &mut Block) -> Flow {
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

/// Hands the patterns inside a pattern, and its guard, back to the harvest.
struct InPattern<'a> {
    harvest: &'a mut Harvest,
    value: &'a Flow,
    refutable: bool,
}

impl VisitMut for InPattern<'_> {
    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        self.harvest.pattern(pattern, self.value, self.refutable);
    }

    fn visit_expr_mut(&mut self, guard: &mut Expr) {
        self.harvest.flow(guard);
    }

    fn visit_path_mut(&mut self, _: &mut Path) {}

    fn visit_block_mut(&mut self, _: &mut Block) {}

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
}
