//! Calls, of which those of the standard library are known by their names.

use super::{Flow, Harvester};
use mr_syntax::tokens::{as_ident, bare, last_name};
use syn::Expr;

impl Harvester {
    pub(super) fn method(&mut self, call: &syn::ExprMethodCall) -> Flow {
        let (name, receiver) = (call.method.to_string(), self.flow(&call.receiver));
        if name == "expect" {
            return receiver;
        }
        let mut all = vec![receiver.clone()];
        all.extend(call.args.iter().map(|argument| self.argument(argument, &receiver, &name)));
        let arguments = all[1..].iter().cloned().fold(Flow::default(), Flow::or);
        self.found.met(&receiver, &arguments);
        if matches!(bare(&call.receiver), Expr::Range(_)) && name != "contains" {
            self.found.counts |= receiver.derived;
        }
        let mut result = self.std_method(&name, receiver, arguments);
        for callee in
            self.callees.methods(&call.method, as_ident(&call.receiver).is_some_and(|it| it == "self"))
        {
            result = result.or(self.follow(callee, &all));
        }
        result
    }

    /// A closure or a function that a method is given gets the receiver's items.
    fn argument(&mut self, argument: &Expr, receiver: &Flow, method: &str) -> Flow {
        match argument {
            Expr::Closure(closure) => self.closure(closure, receiver),
            Expr::Path(path) if self.local(argument).is_none() => match self.callees.function(&path.path) {
                Some(callee) if method.contains("fold") || method == "reduce" => {
                    self.follow(callee, &[receiver.clone().summed(), receiver.clone()])
                }
                Some(callee) => self.follow(callee, std::slice::from_ref(receiver)),
                None if last_name(&path.path) == "len" => Flow::length(),
                None => self.flow(argument),
            },
            _ => self.flow(argument),
        }
    }

    fn std_method(&mut self, name: &str, receiver: Flow, arguments: Flow) -> Flow {
        if takes_count(name) {
            self.found.used_as_count(&arguments);
        } else if takes_index(name)
            || (receiver.is_length && (name.contains("div") || name.contains("multiple")))
        {
            self.found.used_as_length(&arguments);
        }
        let both = receiver.clone().or(arguments.clone());
        let flow = match name {
            "len" | "count" => return Flow::length(),
            "contains" | "cmp" | "partial_cmp" | "total_cmp" | "eq" | "ne" | "lt" | "le" | "gt" | "ge"
            | "binary_search" | "min" | "max" | "clamp" | "saturating_sub" | "checked_sub" => {
                self.compared(&receiver, &arguments);
                if name.ends_with("sub") {
                    receiver.summed()
                } else {
                    Flow { constants: Default::default(), ..both.clone() }
                }
            }
            "enumerate" | "char_indices" => Flow { is_enumerated: true, ..receiver },
            "abs" | "unsigned_abs" | "clone" | "cloned" | "copied" | "into" | "iter" | "into_iter"
            | "iter_mut" | "rev" | "filter" | "find" | "first" | "last" | "get" | "unwrap" | "values"
            | "windows" | "skip" | "take" | "round" | "floor" | "ceil" | "trunc" => receiver,
            "zip" | "chain" | "unwrap_or" => both.clone(),
            "map" => arguments,
            "sum" | "abs_diff" | "saturating_add" | "checked_add" => both.clone().summed(),
            _ => Flow { texts: receiver.texts, ..Flow::default() },
        };
        flow.or(both.computed())
    }

    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Flow {
        let path = if let Expr::Path(path) = &*call.func { Some(&path.path) } else { None };
        let (name, texts) = (path.map(last_name).unwrap_or_default(), self.found.texts.len());
        let each: Vec<Flow> = call.args.iter().map(|argument| self.flow(argument)).collect();
        let arguments = each.iter().cloned().fold(Flow::default(), Flow::or);
        match name.as_str() {
            "min" | "max" => self.compared(&arguments, &arguments),
            "from" | "Some" | "Ok" => return arguments,
            // An error's message is no input.
            "Err" if self.callees.is_in_body() => self.found.texts.truncate(texts),
            name if takes_count(name) => self.found.used_as_count(&arguments),
            _ => {}
        }
        let callee =
            path.filter(|_| self.local(&call.func).is_none()).and_then(|it| self.callees.function(it));
        callee.map(|callee| self.follow(callee, &each)).unwrap_or_default().or(arguments.computed())
    }
}

/// Whether the work or the memory grows with the argument.
fn takes_count(name: &str) -> bool {
    ["with_capacity", "reserve", "resize", "repeat"].iter().any(|start| name.starts_with(start))
        || matches!(name, "take" | "pow")
}

fn takes_index(name: &str) -> bool {
    ["chunks", "split_at", "split_off"].iter().any(|part| name.contains(part))
        || matches!(name, "windows" | "truncate" | "skip" | "step_by" | "nth" | "get" | "get_mut" | "drain")
}
