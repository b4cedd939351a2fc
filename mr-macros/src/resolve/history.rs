//! `history(START, STEP, ..)`: what draws its steps, what builds its state, and how a report prints it.

use super::fixture::awaits;
use super::scope::Scope;
use crate::ir::{Effect, HistoryInput, Read, Recipe, RecipeStep, StepInput};
use crate::plan::Binders;
use crate::signature::{Passing, Storage};
use mr_syntax::attribute::{Origin, Settings, Var};
use mr_syntax::history::{History, Parameter, Step};
use mr_syntax::print;
use mr_syntax::tokens::{as_ident, mentions, unraw};
use proc_macro2::Span;
use quote::format_ident;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident, Pat, Type, parse_quote};

/// A slot whose source is a history.
pub struct Resolved {
    pub input: HistoryInput,
    pub recipe: Recipe,
    /// What its steps call the state.
    pub name: String,
    /// The inputs that its start and its steps read.
    pub reads: Vec<Read>,
}

impl Scope<'_> {
    pub fn history(self, expr: &Expr, label: &str, state: &Type, settings: &Settings) -> Option<Resolved> {
        let History { start, steps } = self.keep(History::parse(expr))?;
        let (input, name) = (self.context.variable("history"), &steps[0].state);
        let closures: Vec<Expr> = steps.iter().map(as_closure).collect();
        let reads = closures.iter().chain([start]).flat_map(|part| self.reads_of(part));
        let (locals, first) = self.building(start);
        let recipe = Recipe {
            variable: self.context.variable("recipe"),
            input: input.clone(),
            state: Box::new(state.clone()),
            locals,
            start: first,
            executor: self.executor_for(start),
            steps: steps.iter().map(|step| self.recipe_step(step, settings)).collect(),
        };
        let input = HistoryInput {
            variable: input,
            label: label.into(),
            start: format!("let {name} = &mut {};", print::expression(start)),
            steps: steps.iter().map(|step| self.step_input(step, name, settings)).collect(),
        };
        Some(Resolved { input, recipe, name: name.to_string(), reads: reads.collect() })
    }

    fn recipe_step(self, step: &Step, settings: &Settings) -> RecipeStep {
        let own_names = Binders::of(&as_closure_head(step)).names;
        let own_names: Vec<String> =
            own_names.iter().map(|name| name.trim_start_matches("r#").into()).collect();
        let (locals, body) = Scope { locals: &own_names, ..self }.building(step.body);
        let storage = |of_type| Storage::of(&self.subject().function.stored_type(of_type, settings));
        RecipeStep {
            locals,
            state: step.state.clone(),
            parameters: step.parameters.iter().map(|it| (it.pattern.clone(), storage(it.of_type))).collect(),
            output: step.output.clone(),
            effect: Effect { body, awaits: awaits(step.body), executor: self.executor() },
        }
    }

    fn step_input(self, step: &Step, state: &Ident, settings: &Settings) -> StepInput {
        let input = |Parameter { pattern, of_type, domain }: &Parameter| {
            let name = name_of(pattern).cloned().unwrap_or_else(|| Ident::new("part", Span::call_site()));
            let origin = Origin::Typed { of_type: Box::new((*of_type).clone()), domain: domain.clone() };
            Some(self.var_input(self.context.variable("input"), &Var { name, origin }, settings)?.input)
        };
        StepInput {
            template: template(step, state),
            inputs: step.parameters.iter().filter_map(input).collect(),
        }
    }
}

fn name_of(pattern: &Pat) -> Option<&Ident> {
    if let Pat::Ident(name) = pattern { Some(&name.ident) } else { None }
}

fn with_body(Step { state, parameters, .. }: &Step, body: &Expr) -> Expr {
    let patterns = parameters.iter().map(|parameter| parameter.pattern);
    parse_quote!(|#state #(, #patterns)*| #body)
}

/// The step without its types and domains.
fn as_closure(step: &Step) -> Expr {
    with_body(step, step.body)
}

fn as_closure_head(step: &Step) -> Expr {
    with_body(step, &parse_quote!(()))
}

const HOLE: &str = "__mr_argument_";

/// A step as one statement on `state`, with holes for its arguments. An argument that is only ever handed on takes the
/// place of its name, as in `lru.put(0, 0);`. Any other is declared first.
fn template(step: &Step, state: &Ident) -> Vec<(String, Option<usize>)> {
    let (mut body, mut declarations) = (step.body.clone(), String::new());
    let mut substitute = |name: &Ident, with: Expr, in_receivers| {
        let mut substitution = Substitution { name, with, in_receivers };
        let mut changed = body.clone();
        substitution.visit_expr_mut(&mut changed);
        let is_complete = !Binders::of(&body).names.contains(&name.to_string())
            && mentions(&changed).iter().all(|mention| mention.name != unraw(name) || name == state);
        if is_complete {
            body = changed;
        }
        is_complete
    };
    if step.state != *state && !substitute(&step.state, parse_quote!(#state), true) {
        declarations += &format!("let {} = &mut *{state}; ", step.state);
    }
    for (at, Parameter { pattern, of_type, .. }) in step.parameters.iter().enumerate() {
        let hole = format_ident!("{HOLE}{at}_");
        let pointee = Storage::of(of_type).pointee;
        let value: Expr = match (Passing::of(of_type), print::of_type(&pointee).as_str()) {
            (Passing::Value, "String") => parse_quote!(#hole.to_string()),
            (Passing::Value, _) | (Passing::Shared, "str") => parse_quote!(#hole),
            (Passing::Shared, _) => parse_quote!(&#hole),
            (Passing::Mutable, _) => parse_quote!(&mut #hole),
        };
        if !name_of(pattern).is_some_and(|name| substitute(name, value.clone(), false)) {
            let [pattern, value] = [print::expression(pattern), print::expression(&value)];
            declarations += &format!("let {pattern}: {} = {value}; ", print::of_type(of_type));
        }
    }
    let body = print::expression(&body);
    split_at_holes(&if declarations.is_empty() {
        format!("{body};")
    } else {
        format!("{{ {declarations}{body}; }}")
    })
}

fn split_at_holes(mut text: &str) -> Vec<(String, Option<usize>)> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = text.split_once(HOLE)
        && let Some((number, rest)) = rest.split_once('_')
    {
        pieces.push((before.into(), number.parse().ok()));
        text = rest;
    }
    pieces.push((text.into(), None));
    pieces
}

/// Puts an expression in the place of a name.
struct Substitution<'a> {
    name: &'a Ident,
    with: Expr,
    /// Whether it also goes before a `.`, where a literal would have no type or would bind in another way.
    in_receivers: bool,
}

impl Substitution<'_> {
    fn is_name(&self, expr: &Expr) -> bool {
        as_ident(expr) == Some(self.name)
    }
}

impl VisitMut for Substitution<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            _ if self.is_name(expr) => *expr = self.with.clone(),
            Expr::MethodCall(syn::ExprMethodCall { receiver: base, .. })
            | Expr::Field(syn::ExprField { base, .. })
                if !self.in_receivers && as_ident(base) == Some(self.name) => {}
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        field.colon_token = Some(Default::default());
        self.visit_expr_mut(&mut field.expr);
    }
}

#[test]
fn a_step_prints_as_the_statement_that_it_ran() {
    let history = parse_quote!(history(
        Shop::new(),
        |shop, key: u8, name: String| shop.put(&key, name, key + 1),
        |it, n: i32, tags: &[u8]| it.add(n.abs(), tags),
    ));
    let History { steps, .. } = History::parse(&history).unwrap();
    let printed = |step| -> String {
        let pieces = template(step, &steps[0].state).into_iter();
        pieces.map(|(text, argument)| text + &argument.map_or(String::new(), |at| format!("#{at}"))).collect()
    };
    assert_eq!(printed(&steps[0]), "shop.put(&#0, #1.to_string(), #0 + 1);");
    assert_eq!(printed(&steps[1]), "{ let n: i32 = #0; shop.add(n.abs(), &#1); }");
}
