//! Drawing a type that guards its fields by the calls that its own methods allow.

use mr_syntax::print;
use mr_syntax::tokens::has_word;
use quote::ToTokens;
use syn::Type;

use super::effects;
use super::needs::{Ability, Argument, Needs};
use super::scope::{Bindings, Own, parameters, pointee, type_arguments};
use crate::source::index::Definition;
use crate::source::syntax::names_in;

/// With more steps than this, each would be drawn too seldom.
const MOST_STEPS: usize = 12;
/// The types that every module sees, apart from the primitive ones.
const PRELUDE: [&str; 5] = ["String", "Vec", "Option", "Box", "Result"];

/// The settings that draw one parameter from a `history`.
pub struct History {
    pub settings: Vec<String>,
    /// The methods that it calls.
    pub steps: Vec<String>,
}

/// A history for the parameter `label` of type `ty`, as `module` writes it. `None` if the type needs or allows none.
pub fn history(needs: &mut Needs, label: &str, ty: &Type, module: &[String]) -> Option<History> {
    let own = Own::of(needs.index, ty, module).filter(|it| !it.implements("Draw") && !it.is_plain())?;
    let Type::Path(named) = pointee(ty) else { return None };
    let written = print::of_type(named);
    let attempt = needs.attempt(|needs| {
        let steps = own.changers().filter_map(|(id, method)| {
            let closure = needs.attempt(|needs| step(needs, own, id, &named.path, module)).ok()?;
            Some((method.name.clone(), closure))
        });
        let (steps, closures): (Vec<String>, Vec<String>) = steps.take(MOST_STEPS).unzip();
        if steps.is_empty() {
            return Err(String::new());
        }
        let (mut settings, constructors) = (Vec::new(), own.constructors());
        let owner = if written.contains('<') { format!("<{written}>") } else { written.clone() };
        let empty = constructors
            .iter()
            .find(|it| it.makes_an_empty_one() && effects::outside(own.index, it.id).is_none());
        let start = match empty {
            Some(constructor) => format!("{owner}::{}()", constructor.function.name),
            None if own.implements("Default") => format!("{owner}::default()"),
            None => {
                needs.require(pointee(ty), module, Ability::Draw)?;
                settings.push(format!("vars({label}_at_first: {written})"));
                format!("{label}_at_first.clone()")
            }
        };
        let lines: String = [start].iter().chain(&closures).map(|line| format!("\n    {line},")).collect();
        settings.push(format!("source({label} = history({lines}\n))"));
        Ok(History { settings, steps })
    });
    attempt.ok()
}

/// `|it, item: i64| it.push(item)`, unless the method may panic or leave the process.
fn step(needs: &mut Needs, own: Own, id: usize, ty: &syn::Path, module: &[String]) -> Result<String, String> {
    let method = &own.index.functions[id];
    let takes_its_kind = parameters(method).any(|(_, ty)| has_word(ty, "Self") || has_word(ty, own.name()));
    if takes_its_kind
        || effects::asserts(method)
        || effects::trusts_an_index(method)
        || effects::outside(own.index, id).is_some()
    {
        return Err(String::new());
    }
    let arguments = needs.arguments(method, bindings(own, method, ty))?;
    let is_in_scope = |Argument { owned, .. }: &Argument| {
        let names = names_in(owned.parse().unwrap_or_default());
        method.module == module
            || names.iter().all(|it| it.starts_with(char::is_lowercase) || PRELUDE.contains(&&**it))
    };
    if !arguments.iter().all(is_in_scope) {
        return Err(String::new());
    }
    let declared: String = arguments.iter().map(|it| format!(", {}: {}", it.name, it.owned)).collect();
    let passed: Vec<String> = arguments.iter().map(Argument::passed).collect();
    Ok(format!("|it{declared}| it.{}({})", method.signature.ident, passed.join(", ")))
}

/// Binds the generic parameters of the method's block to the arguments of `ty`.
fn bindings(own: Own, method: &Definition, ty: &syn::Path) -> Bindings {
    let Some(Type::Path(general)) = own.block_of(method).map(|it| &it.self_type) else {
        return Bindings::default();
    };
    let pairs = type_arguments(&general.path).into_iter().zip(type_arguments(ty));
    Bindings(pairs.map(|(name, ty)| (print::of_type(name), ty.to_token_stream())).collect())
}
