//! Binds the names in each planned test, gives each expression its meaning, and reports what is wrong with them.
//!
//! After an error it goes on with a stand-in, to find the other errors too. A tree with a stand-in is never returned.

mod absent;
mod call;
mod callee;
mod class;
mod domain;
mod fixture;
mod group;
mod guide;
mod history;
mod input;
mod link;
mod mutation;
mod named_errors;
mod plain;
mod relation;
mod scope;
mod side;
mod slots;
mod state;
mod stated;
mod tolerance;
mod value;

use crate::harvest::{Harvest, SourceFile};
use crate::ir::{Domain, Suite, TypeOf};
use crate::plan::Plan;
use crate::signature::Function;
use mr_syntax::attribute::Attribute;
use mr_syntax::domain::Purpose;
use mr_syntax::errors::collect_all;
use scope::{Context, Frame};
use std::path::PathBuf;
use syn::{Expr, Result};

pub fn suite<'a>(function: &'a Function, attributes: &[Attribute], plans: &'a [Plan]) -> Result<Suite<'a>> {
    let tests = collect_all(plans.iter().map(|plan| group::test(function, plan)))?;
    let body = attributes.iter().find_map(|attribute| attribute.body.as_ref()).unwrap_or(&function.body);
    let is_gated = !attributes.iter().any(|attribute| attribute.ungated);
    let path = attributes.iter().find_map(|attribute| attribute.file.clone()).or_else(|| file_of(function));
    let file = path.map(|path| SourceFile::read(&path)).unwrap_or_default();
    Ok(Suite { function, constants: Harvest::of_body(function, body, file), tests, is_gated })
}

/// Only the compiler knows it, so the macro's own tests have none.
fn file_of(function: &Function) -> Option<PathBuf> {
    proc_macro::is_available().then(|| function.signature.ident.span().unwrap().local_file())?
}

/// The domain of a field in `#[derive(Draw)]`, which can name no input.
pub fn field_domain(expr: &Expr, of_type: TypeOf) -> Result<Domain> {
    let context = Context::default();
    let domain = context.scope(&Frame::default()).domain(expr, of_type, Purpose::Draw);
    context.errors.into_inner().finish().map(|()| domain)
}
