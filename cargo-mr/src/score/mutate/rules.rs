//! Which mutation operators apply to each kind of expression and statement.

use proc_macro2::Span;
use quote::ToTokens;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Lit, Pat, Stmt, Token, UnOp};

use super::types::{TypeClass, is_numeric_method};
use super::walker::Walker;
use super::{SiteForm, inspect, operators};
use crate::score::model::MutationOperator;

use crate::source::syntax::{last_name, macro_arguments};

/// Each mutant of a pattern or a macro's argument is a copy of the whole `match` or call, so this bounds its bytes.
const MAX_COPY: usize = 4_000;

impl Walker<'_> {
    /// Walks an expression that names a place, which must not be swapped for a copy of its value.
    fn place(&mut self, expr: &Expr) {
        match expr {
            Expr::Path(_) => {}
            Expr::Paren(inner) => self.place(&inner.expr),
            Expr::Field(field) => self.place(&field.base),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.place(&unary.expr),
            Expr::Index(element) => {
                self.place(&element.expr);
                self.visit_expr(&element.index);
            }
            other => self.visit_expr(other),
        }
    }

    /// Walks what `patterns` are matched against.
    fn scrutinee<'p>(&mut self, expr: &Expr, patterns: impl IntoIterator<Item = &'p Pat>) {
        if patterns.into_iter().any(inspect::needs_place) { self.place(expr) } else { self.visit_expr(expr) }
    }

    /// `label` goes before the changed variable: the field's name, where a struct leaves it out.
    fn variable(&mut self, expr: &Expr, label: &str) {
        let (kind, text, span) = (self.scope.of(expr), self.source(expr), expr.span());
        if kind == TypeClass::Other {
            return;
        }
        for (sign, step) in [('+', "plus_one"), ('-', "minus_one")] {
            let code = format!("{label}crate::__mr_score::Number::{step}({text})");
            self.change(
                MutationOperator::OffByOne,
                span,
                SiteForm::Operand,
                &format!("({text} {sign} 1)"),
                &code,
            );
        }
        if kind != TypeClass::Float {
            let code = format!("{label}crate::__mr_score::Integer::complement({text})");
            self.change(
                MutationOperator::InsertComplement,
                span,
                SiteForm::Operand,
                &format!("!{text}"),
                &code,
            );
        }
        if kind != TypeClass::Unsigned {
            let (shown, code) = (format!("-{text}"), format!("{label}crate::__mr_score::negated({text})"));
            self.change(MutationOperator::InsertNegation, span, SiteForm::Operand, &shown, &code);
        }
    }

    fn condition(&mut self, expr: &Expr) {
        // Other operators already negate these.
        let negated_elsewhere = match expr {
            Expr::Binary(binary) => matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_)),
            other => matches!(other, Expr::Lit(_) | Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), .. })),
        };
        if !negated_elsewhere && !inspect::binds(expr) {
            let text = self.source(expr);
            let negated =
                if matches!(expr, Expr::Binary(_)) { format!("!({text})") } else { format!("!{text}") };
            self.replace(MutationOperator::InsertNegation, expr.span(), &negated);
        }
        if inspect::is_variable(expr) { self.place(expr) } else { self.visit_expr(expr) }
    }

    fn binary(&mut self, binary: &syn::ExprBinary, chains_let: bool) {
        let (span, left, right) = (binary.span(), &*binary.left, &*binary.right);
        let outer = self.operation.clone();
        self.operation.get_or_insert(span.byte_range());
        let assigns = operators::is_assignment(binary.op);
        if !chains_let {
            let equates = matches!(binary.op, BinOp::Eq(_) | BinOp::Ne(_));
            let unordered =
                equates && [left, right].iter().any(|side| self.scope.of(side) == TypeClass::Other);
            for (operator, op) in operators::replacements(binary.op) {
                if !(unordered && op.starts_with(['<', '>'])) {
                    let joined = operators::join((left, self.source(left)), op, (right, self.source(right)));
                    if operators::moves_an_edge(binary.op, op) {
                        self.move_edge(span, &joined);
                    } else {
                        self.replace(operator, span, &joined);
                    }
                }
            }
            if operators::is_comparison(binary.op) {
                self.probe_comparison(span);
            } else if !assigns {
                self.replace(MutationOperator::DeleteOperand, span, self.source(left));
                self.replace(MutationOperator::DeleteOperand, span, self.source(right));
            }
        }
        if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) {
            self.condition(left);
            self.condition(right);
        } else {
            if assigns {
                self.place(left)
            } else {
                self.visit_expr(left)
            }
            self.visit_expr(right);
        }
        self.operation = outer;
    }

    fn literal(&mut self, literal: &Lit) {
        if !(self.in_message && matches!(literal, Lit::Str(_))) {
            for other in operators::other_literals(literal) {
                self.replace(MutationOperator::Literal, literal.span(), &other);
            }
        }
    }

    fn arguments<'e>(&mut self, callee: &str, arguments: impl IntoIterator<Item = &'e Expr>) {
        let outer = self.in_message;
        self.in_message |=
            matches!(callee, "Err" | "expect" | "expect_err" | "ok_or" | "ok_or_else" | "map_err");
        // A capacity changes no output, so its mutants would all be equivalent.
        if !matches!(callee, "with_capacity" | "reserve") {
            arguments.into_iter().for_each(|argument| self.visit_expr(argument));
        }
        self.in_message = outer;
    }

    /// Mutates the literals of a pattern, by switching `whole`, the expression that it belongs to.
    fn pattern(&mut self, pattern: &Pat, whole: Span, form: SiteForm) {
        let literals = inspect::pattern_literals(pattern);
        if literals.is_empty() {
            return;
        }
        if whole.byte_range().len() > MAX_COPY {
            return self.omit(
                whole,
                "the patterns of this `match`".into(),
                "it is too long to copy for each",
            );
        }
        self.switched_as(whole, form, |walker| literals.iter().for_each(|literal| walker.literal(literal)));
    }

    fn match_arms(&mut self, choice: &syn::ExprMatch) {
        self.scrutinee(&choice.expr, choice.arms.iter().map(|arm| &arm.pat));
        for arm in &choice.arms {
            if inspect::starts_with_cfg(arm) {
                self.omit(arm.span(), "an arm".into(), "it is under `#[cfg]`");
                continue;
            }
            self.scoped(|walker| {
                walker.pattern(&arm.pat, choice.span(), SiteForm::Braced);
                walker.bind(&arm.pat, TypeClass::Unknown);
                if let Pat::Guard(guarded) = &arm.pat {
                    walker.condition(&guarded.guard);
                }
                if !matches!(*arm.body, Expr::Block(_)) && !inspect::is_unreachable(&arm.body) {
                    walker.probe(arm.body.span(), true);
                }
                if inspect::assigned(&arm.body).is_some_and(|target| !walker.deferred.contains(&target)) {
                    walker.delete(arm.body.span());
                }
                walker.visit_expr(&arm.body);
            });
        }
    }

    fn macro_call(&mut self, call: &syn::Macro, may_declare: bool) {
        let name = last_name(&call.path);
        if inspect::is_diagnostic_macro(&name) {
            return;
        }
        let form = if matches!(call.delimiter, syn::MacroDelimiter::Brace(_)) {
            SiteForm::Braced
        } else {
            SiteForm::Operand
        };
        let subject_and_pattern = |input: ParseStream| {
            let (subject, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            input.parse::<proc_macro2::TokenStream>().map(|_| (subject, pattern))
        };
        if let ("matches", Ok((subject, pattern))) =
            (name.as_str(), call.parse_body_with(subject_and_pattern))
        {
            self.switched_as(call.span(), form, |walker| walker.scrutinee(&subject, [&pattern]));
            return self.pattern(&pattern, call.span(), form);
        }
        if self.scope.index.macros.contains_key(&name) {
            self.omit(call.span(), format!("the body of `{name}!`"), "macros are not expanded");
        }
        let why = match macro_arguments(call) {
            _ if call.tokens.is_empty() => return,
            None => "they are not expressions",
            Some(_) if may_declare && name != "ensure" => "the macro may declare names",
            Some(_) if call.span().byte_range().len() > MAX_COPY => "the call is too long to copy for each",
            Some(arguments) => {
                let values =
                    arguments.iter().filter(|argument| !inspect::is_string(argument) || name == "vec");
                return self.switched_as(call.span(), form, |walker| walker.arguments(&name, values));
            }
        };
        self.omit(call.span(), format!("the arguments of `{name}!`"), why);
    }

    /// `may_fall_through` says that the block's type is `()` even if a final `return` goes.
    fn block(&mut self, block: &syn::Block, may_fall_through: bool) {
        self.scoped(|walker| {
            for (position, statement) in block.stmts.iter().enumerate() {
                let is_last = position + 1 == block.stmts.len();
                walker.statement(statement, is_last, may_fall_through && block.stmts.len() > 1);
            }
        });
    }

    fn statement(&mut self, statement: &Stmt, is_last: bool, jump_may_go: bool) {
        if inspect::starts_with_cfg(statement) {
            return self.omit(statement.span(), "a statement".into(), "it is under `#[cfg]`");
        }
        if inspect::is_executable(statement) {
            self.probe(statement.span(), false);
        }
        match statement {
            Stmt::Item(_) => {}
            Stmt::Macro(call) => {
                let is_value = is_last && call.semi_token.is_none();
                self.macro_call(&call.mac, !is_value);
            }
            Stmt::Local(local) => {
                let Some(init) = &local.init else {
                    self.deferred
                        .extend(inspect::bindings(&local.pat).iter().map(|name| name.ident.to_string()));
                    return self.bind(&local.pat, TypeClass::Unknown);
                };
                self.scrutinee(&init.expr, [&local.pat]);
                init.diverge.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
                self.bind(&local.pat, self.scope.of(&init.expr));
            }
            Stmt::Expr(expr, semicolon) => {
                let may_go = match expr {
                    Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => jump_may_go,
                    Expr::Macro(_) | Expr::Verbatim(_) => false,
                    Expr::ForLoop(_) | Expr::While(_) | Expr::If(syn::ExprIf { else_branch: None, .. }) => {
                        true
                    }
                    _ => !is_last || semicolon.is_some() || inspect::assigned(expr).is_some(),
                };
                if may_go && !inspect::assigns_any(expr, &self.deferred) {
                    self.delete(expr.span());
                }
                self.visit_expr(expr);
            }
        }
    }
}

impl<'ast> Visit<'ast> for Walker<'_> {
    // These are evaluated at compile time, where there is no switch.
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}
    fn visit_type(&mut self, _: &'ast syn::Type) {}
    fn visit_path(&mut self, _: &'ast syn::Path) {}
    fn visit_expr_const(&mut self, _: &'ast syn::ExprConst) {}

    fn visit_block(&mut self, block: &'ast syn::Block) {
        self.block(block, false);
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        match expr {
            _ if inspect::is_variable(expr) => {
                self.variable(expr, "");
                self.place(expr);
            }
            Expr::Index(_) => self.place(expr),
            Expr::Lit(literal) => self.literal(&literal.lit),
            Expr::Binary(binary) => self.binary(binary, inspect::binds(expr)),
            // A literal takes its type and range from the `-` or `as` beside it, so they are switched together.
            Expr::Unary(_) | Expr::Cast(_)
                if self.enclosing_site.is_none() && inspect::is_wrapped_literal(expr) =>
            {
                self.switched_as(expr.span(), SiteForm::Operand, |walker| walker.visit_expr(expr));
            }
            Expr::Unary(unary) => {
                self.replace(MutationOperator::DeleteNegation, expr.span(), self.source(&unary.expr));
                let negates_flag = matches!(unary.op, UnOp::Not(_)) && inspect::is_variable(&unary.expr);
                if negates_flag { self.place(&unary.expr) } else { self.visit_expr(&unary.expr) }
            }
            Expr::Assign(assign) => {
                self.place(&assign.left);
                self.visit_expr(&assign.right);
            }
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. }) => self.place(expr),
            Expr::Repeat(repeat) => self.visit_expr(&repeat.expr),
            Expr::Call(call) => {
                self.place(&call.func);
                self.arguments(
                    &call.func.to_token_stream().into_iter().last().to_token_stream().to_string(),
                    &call.args,
                );
            }
            Expr::MethodCall(call) => {
                let name = call.method.to_string();
                let by_value = is_numeric_method(&name) || name.starts_with("checked_");
                if by_value {
                    self.visit_expr(&call.receiver)
                } else {
                    self.place(&call.receiver)
                }
                self.arguments(&name, &call.args);
            }
            Expr::Struct(value) => {
                for field in value.fields.iter().filter(|field| !inspect::starts_with_cfg(field)) {
                    if field.colon_token.is_some() {
                        self.visit_expr(&field.expr);
                    } else {
                        let label = format!("{}: ", self.source(&field.expr));
                        self.switched_as(expr.span(), SiteForm::Operand, |walker| {
                            walker.variable(&field.expr, &label)
                        });
                    }
                }
                value.rest.iter().for_each(|rest| self.place(rest));
            }
            Expr::Let(test) => {
                self.scrutinee(&test.expr, [&*test.pat]);
                self.bind(&test.pat, TypeClass::Unknown);
            }
            Expr::If(branch) => {
                self.scoped(|walker| {
                    walker.condition(&branch.cond);
                    walker.block(&branch.then_branch, branch.else_branch.is_none());
                });
                branch.else_branch.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
            }
            Expr::While(repeat) => self.scoped(|walker| {
                walker.condition(&repeat.cond);
                walker.block(&repeat.body, true);
            }),
            Expr::ForLoop(repeat) => self.scoped(|walker| {
                walker.place(&repeat.expr);
                walker.bind(&repeat.pat, TypeClass::Unknown);
                walker.block(&repeat.body, true);
            }),
            Expr::Loop(repeat) => self.block(&repeat.body, true),
            Expr::Match(choice) => self.match_arms(choice),
            Expr::Closure(closure) => self.scoped(|walker| {
                closure.inputs.iter().for_each(|input| walker.bind(input, TypeClass::Unknown));
                walker.visit_expr(&closure.body);
            }),
            Expr::Macro(call) => self.macro_call(&call.mac, false),
            _ => visit::visit_expr(self, expr),
        }
    }
}
