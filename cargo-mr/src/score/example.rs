//! Writes an input as Rust, from its `Debug` text and its type.

use mr_runtime::value::Value;
use mr_runtime::wire::FunctionInfo;
use syn::{GenericArgument, PathArguments, Type};

use crate::source::index::{Constructor, Index};
use crate::source::syntax::type_name;

/// `example(a = 1, b = vec![2])`. A value with a `Debug` text of its own making is left as that text.
pub fn example(index: &Index, function: &FunctionInfo, inputs: &[(String, String)]) -> String {
    let writer = Writer { index, module: function.module.split("::").collect() };
    let arguments = inputs.iter().map(|(name, text)| {
        // A name from a parameter's pattern has no type of its own.
        let parameter = function.parameters.iter().find(|parameter| parameter.name == *name);
        let ty = parameter.and_then(|parameter| syn::parse_str(&parameter.ty).ok());
        // A parameter that borrows is given its owned form.
        let owned = match &ty {
            Some(Type::Reference(reference)) => Some(&*reference.elem),
            other => other.as_ref(),
        };
        format!("{name} = {}", writer.value(&Value::parse(text), owned))
    });
    format!("example({})", arguments.collect::<Vec<_>>().join(", "))
}

struct Writer<'a> {
    index: &'a Index,
    module: Vec<&'a str>,
}

impl Writer<'_> {
    fn value(&self, value: &Value, ty: Option<&Type>) -> String {
        let name = ty.map(type_name).unwrap_or_default();
        let inner = ty.map(inner_types).unwrap_or_default();
        let part = |position: usize| inner.get(position).copied();
        let items = |items: &[Value]| list(items.iter().map(|item| self.value(item, part(0))));
        if let (true, Some([target])) = (self.index.aliases.contains(&name), self.alias(&name)) {
            // `type Result<T> = io::Result<T>` would lead back to itself.
            if type_name(target) != name {
                return self.value(value, Some(target));
            }
        }
        match value {
            _ if matches!(&*name, "Box" | "Rc" | "Arc") => format!("({}).into()", self.value(value, part(0))),
            Value::Float(number) if !number.is_finite() => {
                let constant = if number.is_nan() {
                    "NAN"
                } else if *number > 0.0 {
                    "INFINITY"
                } else {
                    "NEG_INFINITY"
                };
                format!("{}::{constant}", if name == "f32" { "f32" } else { "f64" })
            }
            Value::Str(_) if name == "String" => format!("{value}.to_string()"),
            Value::List(all) if matches!(ty, Some(Type::Array(_))) => format!("[{}]", items(all)),
            Value::List(all) if matches!(&*name, "VecDeque" | "LinkedList" | "BinaryHeap") => {
                format!("[{}].into()", items(all))
            }
            Value::List(all) => format!("vec![{}]", items(all)),
            Value::Set(all) => format!("[{}].into()", items(all)),
            Value::Map(entries) => {
                let entry = |(key, value): &(Value, Value)| {
                    format!("({}, {})", self.value(key, part(0)), self.value(value, part(1)))
                };
                format!("[{}].into()", list(entries.iter().map(entry)))
            }
            Value::Tuple(all) => {
                let fields =
                    list(all.iter().enumerate().map(|(position, item)| self.value(item, part(position))));
                format!("({fields}{})", if all.len() == 1 { "," } else { "" })
            }
            Value::Variant(variant, all) => {
                let (path, types) = match (variant.as_str(), self.constructor(variant, &name)) {
                    ("Some" | "Ok" | "None", _) | (_, None) if variant != "Err" => {
                        (variant.clone(), inner.clone())
                    }
                    (_, Some(known)) => {
                        (self.path(variant, known), known.fields.iter().map(|it| &it.ty).collect())
                    }
                    (_, None) => (variant.clone(), part(1).into_iter().collect()),
                };
                let fields =
                    all.iter().enumerate().map(|(at, item)| self.value(item, types.get(at).copied()));
                if all.is_empty() { path } else { format!("{path}({})", list(fields)) }
            }
            Value::Struct { name: variant, fields: all, .. } => {
                let known = self.constructor(variant, &name);
                let field = |(field, item): &(String, Value)| {
                    let mut declared = known.into_iter().flat_map(|known| &known.fields);
                    let ty = declared
                        .find(|it| it.ident.as_ref().is_some_and(|name| name == field))
                        .map(|it| &it.ty);
                    format!("{field}: {}", self.value(item, ty))
                };
                let path = known.map_or(variant.clone(), |known| self.path(variant, known));
                format!("{path} {{ {} }}", list(all.iter().map(field)))
            }
            plain => plain.to_string(),
        }
    }

    fn alias(&self, name: &str) -> Option<&[Type]> {
        self.index.parts.get(name).map(Vec::as_slice)
    }

    /// Among namesakes, the one of the expected type, and then the one in the function's module.
    fn constructor(&self, name: &str, expected: &str) -> Option<&Constructor> {
        let namesakes = self.index.constructors.get(name)?.iter();
        namesakes.max_by_key(|it| (it.owner.as_deref().unwrap_or(name) == expected, it.module == self.module))
    }

    fn path(&self, name: &str, constructor: &Constructor) -> String {
        let ty = constructor.owner.as_deref().unwrap_or(name);
        let imported =
            self.index.imports.iter().any(|import| import.module == self.module && import.name == ty);
        let mut path: Vec<&str> = Vec::new();
        if constructor.module != self.module && !imported {
            path.extend(constructor.module.iter().map(String::as_str));
            if path[0] == self.module[0] {
                path[0] = "crate";
            }
        }
        path.extend(constructor.owner.as_deref().into_iter().chain([name]));
        path.join("::")
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The types of a tuple's fields, of an array's items, or between a path's angle brackets.
fn inner_types(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Array(syn::TypeArray { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => vec![elem],
        Type::Path(path) => match path.path.segments.last().map(|segment| &segment.arguments) {
            Some(PathArguments::AngleBracketed(brackets)) => (brackets.args.iter())
                .filter_map(|argument| if let GenericArgument::Type(ty) = argument { Some(ty) } else { None })
                .collect(),
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}
