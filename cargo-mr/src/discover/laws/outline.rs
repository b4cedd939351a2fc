//! A test's inputs, as the search for laws takes them.

use mr_analysis::discovery::Spelling;
use mr_analysis::discovery::laws::{Operand, Outline};
use mr_runtime::value::{Field, Shape, ShapeKind};
use mr_runtime::wire::{Description, FunctionInfo, Parameter};

use crate::inputs::{Part, mentions};

/// `shapes` are those of the test's inputs.
pub fn outline<'a>(test: &Description, shapes: &[Field], spelling: Spelling<'a>) -> Outline<'a> {
    let operand = |Field { name, shape }: &Field| {
        let parameter = test.function.parameters.iter().find(|it| it.name == *name);
        let is_history = test.histories.iter().any(|it| it == name);
        let is_named = name.chars().all(|it| it.is_alphanumeric() || it == '_');
        let is_drawn = parameter.is_some() && is_named && !is_history;
        let is_confined = Part { path: name.to_string(), shape }.is_confined(test);
        Operand {
            name: name.to_string(),
            ty: parameter.filter(|_| is_named).map(|it| it.ty.clone()).unwrap_or_default(),
            // What a history draws are its steps, and not the state.
            shape: if is_history {
                Shape { kind: ShapeKind::Opaque, ..shape.clone() }
            } else {
                shape.clone()
            },
            may_change: is_drawn && !is_confined,
            may_swap: is_drawn && !test.source.iter().any(|(target, _)| mentions(target, name)),
        }
    };
    let names = test.function.parameters.iter().map(|parameter| parameter.name.clone());
    Outline {
        operands: shapes.iter().map(operand).collect(),
        parameters: names.filter(|name| test.fixtures.iter().all(|(fixture, _)| fixture != name)).collect(),
        output: test.output.clone(),
        output_type: output_type(&test.function).to_owned(),
        spelling,
    }
}

/// The type of `f`, as written.
pub fn output_type(function: &FunctionInfo) -> &str {
    let is_mutable = |parameter: &&Parameter| parameter.ty.starts_with('&') && mentions(&parameter.ty, "mut");
    match function.parameters.iter().find(is_mutable) {
        Some(state) if matches!(&*function.output, "" | "()") => &state.ty,
        _ => &function.output,
    }
}

/// Whether a written type names the one whose whole path is `type_name`.
pub fn mentions_type(written: &str, type_name: &str) -> bool {
    let path = type_name.split('<').next().unwrap_or_default();
    mentions(written, path.rsplit("::").next().unwrap_or_default())
}
