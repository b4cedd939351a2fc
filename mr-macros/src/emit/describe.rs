//! The static descriptions of a function and of each test, which reports and `cargo mr` read.

use crate::ir::{Class, Parameter, Stated, Test};
use crate::plan::Purpose;
use crate::signature::Function;
use mr_syntax::attribute::{Assignment, Origin, Var, Written};
use mr_syntax::print;
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Ident;

pub fn function(function: &Function, module: &Ident, holder: &Ident, constants: &TokenStream) -> TokenStream {
    let (name, module) = (function.title(), module.to_string());
    let labels = function.labels();
    let types = function.parameters.iter().map(|parameter| print::of_type(&parameter.declared));
    let output = function.return_type().map_or("()".into(), |returned| print::of_type(returned));
    let line = position("line", function.signature.ident.span());
    quote! {
        __mr::Function {
            name: #name,
            module: ::core::module_path!(),
            tests: #module,
            package: ::core::option_env!("CARGO_PKG_NAME"),
            file: ::core::file!(),
            line: #line,
            parameters: &[#((#labels, #types)),*],
            output: #output,
            constants: #constants,
            all_tests: #holder,
        }
    }
}

/// `line!()` or `column!()` at `span`. Under edition 2015 a path with the user's span would not find `::core`.
fn position(name: &str, span: Span) -> TokenStream {
    let name = Ident::new(name, span);
    quote_spanned!(span=> __mr::#name!())
}

pub fn test(test: &Test, body: &Ident) -> TokenStream {
    let Test { plan, is_strict, stated: Stated { names_output, names_blank }, .. } = test;
    let purpose = match plan.purpose {
        Purpose::Relation => quote!(Relation),
        Purpose::KnownOutput(_) => quote!(Special),
        Purpose::Discover => quote!(Discover),
    };
    let (name, title, drawn, attribute) =
        (plan.name.to_string(), &plan.title, drawn_types(test), attribute(test));
    let (line, column) = (position("line", plan.span), position("column", plan.span));
    let examples = plan.settings().examples.iter().map(|example| &example.text);
    quote! {
        __mr::Test {
            function: &__MR_FUNCTION,
            name: #name,
            purpose: __mr::Purpose::#purpose,
            line: #line,
            column: #column,
            title: #title,
            drawn: #drawn,
            examples: &[#(#examples),*],
            strict: #is_strict,
            names_output: #names_output,
            names_blank: #names_blank,
            attribute: #attribute,
            body: #body,
        }
    }
}

/// The types of all that is drawn. A replay token holds a hash of this text.
fn drawn_types(Test { plan, callee, .. }: &Test) -> String {
    let parameters = callee.parameters.iter().map(|parameter| print::of_type(&parameter.storage.pointee));
    let vars = plan.stages.iter().flat_map(|stage| &stage.settings.vars).map(|var| match &var.origin {
        Origin::Typed { of_type, .. } => print::of_type(of_type),
        Origin::Like(_) => "like".into(),
    });
    parameters.chain(vars).collect::<Vec<_>>().join(", ")
}

fn var(var: &Var) -> TokenStream {
    let (of_type, domain) = match &var.origin {
        Origin::Like(target) => (String::new(), format!("like({})", target.text)),
        Origin::Typed { of_type, domain } => (print::of_type(of_type), print::expression(domain)),
    };
    let name = var.name.to_string();
    quote!((#name, #of_type, #domain))
}

fn assignments(assignments: &[Assignment]) -> TokenStream {
    let targets = assignments.iter().map(|entry| &entry.target.text);
    let values = assignments.iter().map(|entry| print::expression(&entry.value));
    quote!(&[#((#targets, #values)),*])
}

fn conditions(conditions: &[Written]) -> TokenStream {
    let texts = conditions.iter().map(|condition| &condition.text);
    quote!(&[#(#texts),*])
}

/// The text of the settings that apply to a test.
fn attribute(Test { plan, class, callee, .. }: &Test) -> TokenStream {
    let (first, settings, compose) = (&plan.stages[0], plan.settings(), &plan.composed);
    let dmo = first.dmo.as_ref().filter(|_| compose.is_empty()).map_or("", |dmo| &dmo.text);
    let rel = first.rel.as_ref().filter(|_| compose.is_empty()).map_or("", |rel| &rel.text);
    let output = first.output();
    let (domain, source) = (assignments(&settings.domain), assignments(&settings.source));
    let (valid, when) = (conditions(&settings.valid), conditions(&settings.when));
    let vars = settings.vars.iter().map(var);
    let fixtures = assignments(&settings.fixtures);
    let labels = callee.parameters.iter().map(|parameter| parameter.label.clone());
    let vars_names =
        plan.stages.iter().flat_map(|stage| &stage.settings.vars).map(|var| var.name.to_string());
    let is_history = |name: &String| plan.stages.iter().any(|stage| stage.settings.history(name).is_some());
    let histories = labels.chain(vars_names).filter(is_history);
    let hides_state = callee.parameters.iter().any(Parameter::may_hide_state);
    let tol = settings.tol.as_ref().map_or("", |tol| &tol.text);
    let cases = match print::expression(&settings.cases).replace('_', "").parse::<u64>() {
        Ok(cases) => quote!(__mr::Some(#cases)),
        Err(_) => quote!(::core::option::Option::None),
    };
    let Class { sources, follow_ups, is_deterministic } = class;
    quote! {
        __mr::Attribute {
            dmo: #dmo,
            rel: #rel,
            compose: &[#(#compose),*],
            output: #output,
            domain: #domain,
            source: #source,
            valid: #valid,
            when: #when,
            vars: &[#(#vars),*],
            fixtures: #fixtures,
            histories: &[#(#histories),*],
            hides_state: #hides_state,
            tol: #tol,
            cases: #cases,
            sources: #sources,
            follow_ups: #follow_ups,
            deterministic: #is_deterministic,
        }
    }
}
