//! Visits the parts of an expression or a pattern, in the order in which they are written. Types, paths and the
//! insides of macros and blocks are left to the visitor.

use crate::lists::each;
use syn::{Block, Expr, Pat};

pub trait Visitor {
    fn visit_expr(&mut self, expr: &mut Expr);
    fn visit_block(&mut self, block: &mut Block);
    fn visit_pattern(&mut self, pattern: &mut Pat);
}

pub fn parts_of_expr(expr: &mut Expr, visitor: &mut dyn Visitor) {
    match expr {
        Expr::Await(syn::ExprAwait { base: expr, .. })
        | Expr::Break(syn::ExprBreak { expr: Some(expr), .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::RawAddr(syn::ExprRawAddr { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Return(syn::ExprReturn { expr: Some(expr), .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. }) => visitor.visit_expr(expr),
        Expr::Assign(syn::ExprAssign { left, right, .. })
        | Expr::Binary(syn::ExprBinary { left, right, .. })
        | Expr::Index(syn::ExprIndex { expr: left, index: right, .. })
        | Expr::Repeat(syn::ExprRepeat { expr: left, len: right, .. }) => {
            visitor.visit_expr(left);
            visitor.visit_expr(right);
        }
        Expr::Async(syn::ExprAsync { block, .. })
        | Expr::Block(syn::ExprBlock { block, .. })
        | Expr::Const(syn::ExprConst { block, .. })
        | Expr::Loop(syn::ExprLoop { body: block, .. })
        | Expr::TryBlock(syn::ExprTryBlock { block, .. })
        | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => visitor.visit_block(block),
        Expr::Array(syn::ExprArray { elems, .. }) | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
            each(elems, |element| visitor.visit_expr(element))
        }
        Expr::Call(syn::ExprCall { func: first, args, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: first, args, .. }) => {
            visitor.visit_expr(first);
            each(args, |argument| visitor.visit_expr(argument));
        }
        Expr::Closure(closure) => {
            each(&mut closure.inputs, |input| visitor.visit_pattern(input));
            visitor.visit_expr(&mut closure.body);
        }
        Expr::ForLoop(repeat) => {
            visitor.visit_pattern(&mut repeat.pat);
            visitor.visit_expr(&mut repeat.expr);
            visitor.visit_block(&mut repeat.body);
        }
        Expr::If(branch) => {
            visitor.visit_expr(&mut branch.cond);
            visitor.visit_block(&mut branch.then_branch);
            if let Some((_, otherwise)) = &mut branch.else_branch {
                visitor.visit_expr(otherwise);
            }
        }
        Expr::Let(test) => {
            visitor.visit_pattern(&mut test.pat);
            visitor.visit_expr(&mut test.expr);
        }
        Expr::Match(choice) => {
            visitor.visit_expr(&mut choice.expr);
            for arm in &mut choice.arms {
                visitor.visit_pattern(&mut arm.pat);
                visitor.visit_expr(&mut arm.body);
            }
        }
        Expr::Range(range) => {
            if_present(&mut range.start, visitor);
            if_present(&mut range.end, visitor);
        }
        Expr::Struct(record) => {
            each(&mut record.fields, |field| visitor.visit_expr(&mut field.expr));
            if_present(&mut record.rest, visitor);
        }
        Expr::While(repeat) => {
            visitor.visit_expr(&mut repeat.cond);
            visitor.visit_block(&mut repeat.body);
        }
        _ => {}
    }
}

fn if_present(expr: &mut Option<Box<Expr>>, visitor: &mut dyn Visitor) {
    if let Some(expr) = expr {
        visitor.visit_expr(expr);
    }
}

/// The only expression among them is a guard.
pub fn parts_of_pattern(pattern: &mut Pat, visitor: &mut dyn Visitor) {
    match pattern {
        Pat::Ident(syn::PatIdent { subpat: Some((_, pat)), .. })
        | Pat::Paren(syn::PatParen { pat, .. })
        | Pat::Reference(syn::PatReference { pat, .. })
        | Pat::Type(syn::PatType { pat, .. }) => visitor.visit_pattern(pat),
        Pat::Slice(syn::PatSlice { elems, .. })
        | Pat::Tuple(syn::PatTuple { elems, .. })
        | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
            each(elems, |element| visitor.visit_pattern(element))
        }
        Pat::Or(alternatives) => each(&mut alternatives.cases, |case| visitor.visit_pattern(case)),
        Pat::Struct(record) => each(&mut record.fields, |field| visitor.visit_pattern(&mut field.pat)),
        Pat::Guard(guarded) => {
            visitor.visit_pattern(&mut guarded.pat);
            visitor.visit_expr(&mut guarded.guard);
        }
        _ => {}
    }
}
