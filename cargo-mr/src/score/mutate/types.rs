//! Guesses the types of expressions, to spare the compiler mutants that it would surely reject.

use std::collections::HashMap;

use syn::{BinOp, Expr, Lit, Member, ReturnType, Stmt, Type};

use crate::source::index::Index;
use crate::source::syntax::last_name;

/// As much of an expression's type as decides which mutants can compile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TypeClass {
    Float,
    Signed,
    Unsigned,
    /// Not a primitive number.
    Other,
    Unknown,
}

/// Methods of the primitive numbers that take `self` by value and return the same type.
pub fn is_numeric_method(name: &str) -> bool {
    const NAMES: &str = "abs min max clamp pow powi powf sqrt cbrt exp ln log log2 log10 sin cos tan hypot floor \
        ceil round trunc fract signum recip mul_add rem_euclid div_euclid div_ceil isqrt";
    NAMES.split(' ').any(|known| known == name)
        || name.starts_with("saturating_")
        || name.starts_with("wrapping_")
}

/// The variables in scope, with what is known of their types.
#[derive(Clone)]
pub struct TypeScope<'a> {
    pub index: &'a Index,
    pub variables: HashMap<String, TypeClass>,
}

impl TypeScope<'_> {
    pub fn of_type(&self, ty: &Type) -> TypeClass {
        match ty {
            Type::Path(path) => match last_name(&path.path).as_str() {
                "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => TypeClass::Signed,
                "f32" | "f64" => TypeClass::Float,
                "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => TypeClass::Unsigned,
                name if self.index.aliases.contains(name) || name.starts_with("c_") => TypeClass::Unknown,
                _ => TypeClass::Other,
            },
            Type::Reference(reference) => self.of_type(&reference.elem),
            Type::Infer(_) | Type::Macro(_) | Type::Paren(_) => TypeClass::Unknown,
            _ => TypeClass::Other,
        }
    }

    pub fn of(&self, expr: &Expr) -> TypeClass {
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Float(_) => TypeClass::Float,
                Lit::Int(_) | Lit::Byte(_) => TypeClass::Unknown,
                _ => TypeClass::Other,
            },
            Expr::Path(path) => self.of_path(&path.path),
            Expr::Field(syn::ExprField { member: Member::Named(name), .. }) => {
                self.shared(self.index.fields.get(&name.to_string()).into_iter().flatten())
            }
            Expr::Cast(cast) => self.of_type(&cast.ty),
            Expr::Paren(inner) => self.of(&inner.expr),
            Expr::Reference(inner) => self.of(&inner.expr),
            Expr::Unary(inner) => number_or_unknown(self.of(&inner.expr)),
            Expr::Binary(binary) => match (binary.op, self.of(&binary.left)) {
                (BinOp::And(_) | BinOp::Or(_), _) => TypeClass::Other,
                (op, _) if super::operators::is_comparison(op) => TypeClass::Other,
                (BinOp::Shl(_) | BinOp::Shr(_), left) => number_or_unknown(left),
                (_, left) => match (left, self.of(&binary.right)) {
                    (TypeClass::Other, _) | (_, TypeClass::Other) => TypeClass::Unknown,
                    (TypeClass::Unknown, kind) | (kind, _) => kind,
                },
            },
            Expr::Call(call) => match &*call.func {
                Expr::Path(callee) => self.of_call(&callee.path),
                _ => TypeClass::Unknown,
            },
            Expr::MethodCall(call) => match call.method.to_string().as_str() {
                "len" | "count" => TypeClass::Unsigned,
                "to_string" | "to_vec" | "collect" | "iter" | "chars" | "trim" => TypeClass::Other,
                name if is_numeric_method(name) => number_or_unknown(self.of(&call.receiver)),
                _ => TypeClass::Unknown,
            },
            Expr::If(branch) => match branch.then_branch.stmts.as_slice() {
                [Stmt::Expr(value, None)] => number_or_unknown(self.of(value)),
                _ => TypeClass::Unknown,
            },
            Expr::Macro(call)
                if matches!(last_name(&call.mac.path).as_str(), "vec" | "format" | "matches") =>
            {
                TypeClass::Other
            }
            Expr::Array(_) | Expr::Repeat(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Closure(_) => {
                TypeClass::Other
            }
            Expr::Range(_) => TypeClass::Other,
            _ => TypeClass::Unknown,
        }
    }

    fn of_path(&self, path: &syn::Path) -> TypeClass {
        let name = last_name(path);
        if let (Some(&kind), 1) = (self.variables.get(&name), path.segments.len()) {
            kind
        } else if name.contains(char::is_lowercase) {
            // A variant or a function.
            TypeClass::Other
        } else {
            self.shared(self.index.constants.get(&name).into_iter().flatten().map(|(ty, _)| ty))
        }
    }

    fn of_call(&self, path: &syn::Path) -> TypeClass {
        let name = last_name(path);
        if name.starts_with(char::is_uppercase) || matches!(name.as_str(), "new" | "with_capacity") {
            return TypeClass::Other;
        }
        let namesakes = self.index.functions.iter().filter(|function| function.name == name);
        let plain = namesakes.filter(|function| function.signature.generics.params.is_empty());
        self.shared(plain.filter_map(|function| match &function.signature.output {
            ReturnType::Type(_, ty) => Some(&**ty),
            ReturnType::Default => None,
        }))
    }

    /// The kind on which all the namesakes agree.
    fn shared<'t>(&self, types: impl Iterator<Item = &'t Type>) -> TypeClass {
        let kinds = types.map(|ty| self.of_type(ty));
        kinds.reduce(|a, b| if a == b { a } else { TypeClass::Unknown }).unwrap_or(TypeClass::Unknown)
    }
}

/// An operator or a method may make a number of what is none.
fn number_or_unknown(kind: TypeClass) -> TypeClass {
    if kind == TypeClass::Other { TypeClass::Unknown } else { kind }
}
