//! Guesses the types of expressions, to spare the compiler mutants that it would surely reject.

use std::collections::HashMap;

use syn::{BinOp, Expr, Lit, Member, ReturnType, Stmt, Type};

use crate::source::index::{Index, last_name};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A float or a signed integer.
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

/// The variables in scope.
#[derive(Clone)]
pub struct Scope<'a> {
    pub index: &'a Index,
    pub variables: HashMap<String, Kind>,
}

impl Scope<'_> {
    pub fn of_type(&self, ty: &Type) -> Kind {
        match ty {
            Type::Path(path) => match last_name(&path.path).as_str() {
                "i8" | "i16" | "i32" | "i64" | "i128" | "isize" | "f32" | "f64" => Kind::Signed,
                "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => Kind::Unsigned,
                name if self.index.aliases.contains(name) || name.starts_with("c_") => Kind::Unknown,
                _ => Kind::Other,
            },
            Type::Reference(reference) => self.of_type(&reference.elem),
            Type::Infer(_) | Type::Macro(_) | Type::Paren(_) => Kind::Unknown,
            _ => Kind::Other,
        }
    }

    pub fn of(&self, expr: &Expr) -> Kind {
        match expr {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Float(_) => Kind::Signed,
                Lit::Int(_) | Lit::Byte(_) => Kind::Unknown,
                _ => Kind::Other,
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
                (BinOp::And(_) | BinOp::Or(_), _) => Kind::Other,
                (op, _) if super::operators::is_comparison(op) => Kind::Other,
                (BinOp::Shl(_) | BinOp::Shr(_), left) => number_or_unknown(left),
                (_, left) => match (left, self.of(&binary.right)) {
                    (Kind::Other, _) | (_, Kind::Other) => Kind::Unknown,
                    (Kind::Unknown, kind) | (kind, _) => kind,
                },
            },
            Expr::Call(call) => match &*call.func {
                Expr::Path(callee) => self.of_call(&callee.path),
                _ => Kind::Unknown,
            },
            Expr::MethodCall(call) => match call.method.to_string().as_str() {
                "len" | "count" => Kind::Unsigned,
                "to_string" | "to_vec" | "collect" | "iter" | "chars" | "trim" => Kind::Other,
                name if is_numeric_method(name) => number_or_unknown(self.of(&call.receiver)),
                _ => Kind::Unknown,
            },
            Expr::If(branch) => match branch.then_branch.stmts.as_slice() {
                [Stmt::Expr(value, None)] => number_or_unknown(self.of(value)),
                _ => Kind::Unknown,
            },
            Expr::Macro(call)
                if matches!(last_name(&call.mac.path).as_str(), "vec" | "format" | "matches") =>
            {
                Kind::Other
            }
            Expr::Array(_) | Expr::Repeat(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Closure(_) => {
                Kind::Other
            }
            Expr::Range(_) => Kind::Other,
            _ => Kind::Unknown,
        }
    }

    fn of_path(&self, path: &syn::Path) -> Kind {
        let name = last_name(path);
        if let (Some(&kind), 1) = (self.variables.get(&name), path.segments.len()) {
            kind
        } else if name.contains(char::is_lowercase) {
            // A variant or a function.
            Kind::Other
        } else {
            self.shared(self.index.constants.get(&name).into_iter().flatten().map(|(ty, _)| ty))
        }
    }

    fn of_call(&self, path: &syn::Path) -> Kind {
        let name = last_name(path);
        if name.starts_with(char::is_uppercase) || matches!(name.as_str(), "new" | "with_capacity") {
            return Kind::Other;
        }
        let namesakes = self.index.functions.iter().filter(|function| function.name == name);
        let plain = namesakes.filter(|function| function.signature.generics.params.is_empty());
        self.shared(plain.filter_map(|function| match &function.signature.output {
            ReturnType::Type(_, ty) => Some(&**ty),
            ReturnType::Default => None,
        }))
    }

    /// The kind on which all the namesakes agree.
    fn shared<'t>(&self, types: impl Iterator<Item = &'t Type>) -> Kind {
        let kinds = types.map(|ty| self.of_type(ty));
        kinds.reduce(|a, b| if a == b { a } else { Kind::Unknown }).unwrap_or(Kind::Unknown)
    }
}

/// An operator or a method may make a number of what is none.
fn number_or_unknown(kind: Kind) -> Kind {
    if kind == Kind::Other { Kind::Unknown } else { kind }
}
