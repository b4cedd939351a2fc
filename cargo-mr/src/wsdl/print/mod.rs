//! A service as the text of a test file.

mod domain;
mod layout;

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Field, Name, Operation, Place, Record, RecordId, Scalar, Service, Type, Version};
use super::names::{Kind, Names};
use layout::{comment, list};

pub struct TestFile {
    pub source: String,
    /// One for each operation of the service.
    pub functions: Vec<Function>,
    /// Those of mr-soap that the source needs.
    pub features: BTreeSet<&'static str>,
}

pub struct Function {
    pub name: String,
    pub signature: String,
}

/// `origin` is the name of the description's file, and `runtime` is what the user's crate calls mr-runtime.
pub fn test_file(service: &Service, origin: &str, runtime: &str) -> TestFile {
    let mut printer = Printer::new(service);
    let mut names = Names::new(Kind::Function);
    let (functions, mut items): (Vec<_>, Vec<_>) =
        service.operations.iter().map(|it| printer.function(names.add(&it.name), it)).unzip();
    items.extend(service.records.iter().map(|(id, record)| printer.record(*id, record)));

    let mut head = comment(&format!(
        "The operations of {origin}, as `cargo mr wsdl` wrote them. Each function calls the server at MR_ENDPOINT. Add \
         relations as further `#[metamorphic(..)]` attributes."
    ));
    if !service.left_out.is_empty() {
        let names = Vec::from_iter(service.left_out.iter().map(|(name, _)| &**name));
        head += &comment(&format!("Not supported, and left out: {}.", names.join(", ")));
    }
    head += "\n";
    if runtime != "mr_runtime" {
        head += &format!("extern crate {runtime} as mr_runtime;\n\n");
    }
    head += if service.records.is_empty() {
        "use mr_runtime::metamorphic;\n"
    } else {
        "use mr_runtime::{Draw, metamorphic};\n"
    };
    head += &list("use mr_soap::{", &Vec::from_iter(printer.imports.iter().map(ToString::to_string)), "};\n");
    let constants = printer.constants.iter().map(|it| &*it.definition).collect::<String>();
    let parts = [head, constants].into_iter().filter(|it| !it.is_empty()).chain(items);
    printer.features.extend(service.uses_https.then_some("https"));
    TestFile { source: Vec::from_iter(parts).join("\n"), functions, features: printer.features }
}

struct Constant {
    name: String,
    value: String,
    definition: String,
}

/// Notes what the items need as it prints them.
struct Printer<'a> {
    service: &'a Service,
    /// The Rust names of each record, and of its fields or variants.
    records: BTreeMap<RecordId, (String, Vec<String>)>,
    constant_names: Names,
    constants: Vec<Constant>,
    /// From mr-soap.
    imports: BTreeSet<&'static str>,
    features: BTreeSet<&'static str>,
}

impl<'a> Printer<'a> {
    fn new(service: &'a Service) -> Self {
        let mut types = Names::new(Kind::Type);
        let mut names = |record: &Record| {
            let mut parts = Names::new(if record.is_choice { Kind::Variant } else { Kind::Field });
            (types.add(&record.name), record.fields.iter().map(|field| parts.add(&field.name)).collect())
        };
        Self {
            service,
            records: service.records.iter().map(|(id, record)| (*id, names(record))).collect(),
            constant_names: Names::new(Kind::Constant),
            constants: Vec::new(),
            imports: BTreeSet::from(["Fault", "Request"]),
            features: BTreeSet::new(),
        }
    }

    fn function(&mut self, name: String, operation: &Operation) -> (Function, String) {
        let mut names = Names::new(Kind::Parameter);
        let inputs = Vec::from_iter(operation.inputs().map(|field| (names.add(&field.name), field)));
        let parameters =
            Vec::from_iter(inputs.iter().map(|(name, it)| format!("{name}: {}", self.rust_type(it))));
        let output = operation.output.as_ref().map_or("()".to_owned(), |it| self.rust_type(&it.result));
        let returns = format!(") -> Result<{output}, Fault>");

        let mut text = comment(&operation.documentation);
        text += &match &self.domains(&inputs)[..] {
            [] => "#[metamorphic]\n".to_owned(),
            domains => list("#[metamorphic(domain(", domains, "))]\n"),
        };
        if parameters.len() > 7 {
            text += "#[allow(clippy::too_many_arguments)]\n";
        }
        text += &list(&format!("fn {name}("), &parameters, &format!("{returns} {{\n"));
        let version = if operation.version == Version::Soap11 { "soap11" } else { "soap12" };
        text += &format!("    Request::{version}({:?})", operation.action);
        for step in self.steps(operation, &inputs) {
            text += &format!("\n        .{step}");
        }
        let signature = format!("{name}({}{returns}", parameters.join(", "));
        (Function { name, signature }, text + "\n}\n")
    }

    /// The method calls that make the request and read the response.
    fn steps(&mut self, operation: &Operation, inputs: &[(String, &Field)]) -> Vec<String> {
        let mut steps =
            Vec::from_iter(operation.wrapper.iter().map(|it| format!("inside({})", self.element(it))));
        for (at, (name, field)) in inputs.iter().enumerate() {
            let method = if at < operation.parameters.len() { "with" } else { "header" };
            steps.push(format!("{method}({}, &{name})", self.place_of(field)));
        }
        steps.push("send()".to_owned());
        match &operation.output {
            None => steps.push("done()".to_owned()),
            Some(output) => {
                steps.extend(output.wrapper.iter().map(|it| format!("inside({})", self.place(it))));
                steps.push(format!("get({})", self.place_of(&output.result)));
            }
        }
        steps
    }

    fn record(&mut self, id: RecordId, record: &Record) -> String {
        let (name, members) = self.records[&id].clone();
        let (mut lines, mut places) = (String::new(), Vec::new());
        for (member, field) in members.iter().zip(&record.fields) {
            let (of_type, draw) =
                (self.rust_type(field), self.domain(field).map(|it| format!("#[draw({it})]")));
            lines += &match (record.is_choice, draw) {
                (true, None) => format!("    {member}({of_type}),\n"),
                (true, Some(draw)) => format!("    {member}({draw} {of_type}),\n"),
                (false, None) => format!("    {member}: {of_type},\n"),
                (false, Some(draw)) => format!("    {draw}\n    {member}: {of_type},\n"),
            };
            places.push(format!("{member}: {}", self.place_of(field)));
        }
        let (keyword, helper) = match record.is_choice {
            true => ("#[allow(clippy::enum_variant_names, clippy::large_enum_variant)]\nenum", "choice"),
            false => ("struct", "record"),
        };
        let body = if lines.is_empty() { String::new() } else { format!("\n{lines}") };
        let places = String::from_iter(places.iter().map(|place| format!("\n    {place},")));
        let end = if places.is_empty() { "" } else { "\n" };
        format!(
            "#[derive(Clone, Debug, PartialEq, Draw)]\n{keyword} {name} {{{body}}}\n\n\
             mr_soap::{helper}!({name} {{{places}{end}}});\n"
        )
    }

    fn rust_type(&mut self, field: &Field) -> String {
        let mut of_type = match &field.of_type {
            Type::Record(id) => self.records[id].0.clone(),
            Type::Simple(simple) => {
                let (imports, feature): (&[_], _) = match simple.scalar {
                    Scalar::Decimal => (&["Decimal"], Some("rust_decimal")),
                    Scalar::Date => (&["NaiveDate"], Some("chrono")),
                    Scalar::Time => (&["NaiveTime"], Some("chrono")),
                    Scalar::DateTime => (&["DateTime", "Utc"], Some("chrono")),
                    _ => (&[], None),
                };
                self.imports.extend(imports);
                self.features.extend(feature);
                simple.scalar.rust()
            }
        };
        for (applies, outer) in
            [(field.is_recursive, "Box"), (field.is_optional(), "Option"), (field.is_list(), "Vec")]
        {
            if applies {
                of_type = format!("{outer}<{of_type}>");
            }
        }
        of_type
    }

    fn place_of(&mut self, field: &Field) -> String {
        let place = self.place(&field.place);
        match &field.wrapper {
            Some(wrapper) => {
                let wrapper = self.element(wrapper);
                self.of_place(&format!("list({wrapper}, {place})"))
            }
            None if field.is_nillable && field.count.least > 0 && !field.is_list() => {
                self.of_place(&format!("nillable({place})"))
            }
            None => place,
        }
    }

    fn place(&mut self, place: &Place) -> String {
        match place {
            Place::Element(name) => self.element(name),
            Place::Attribute(Name { namespace, local }) => match &**namespace {
                "" => self.of_place(&format!("attribute({local:?})")),
                _ => format!("{}.attribute({local:?})", self.namespace(namespace)),
            },
            Place::Content => self.of_place("CONTENT"),
            Place::Choice => self.of_place("CHOICE"),
            Place::First => self.of_place("FIRST"),
        }
    }

    fn of_place(&mut self, item: &str) -> String {
        self.imports.insert("Place");
        format!("Place::{item}")
    }

    fn element(&mut self, Name { namespace, local }: &Name) -> String {
        match &**namespace {
            "" => format!("{local:?}"),
            _ => format!("{}.element({local:?})", self.namespace(namespace)),
        }
    }

    /// A constant that is called after the last word of the namespace.
    fn namespace(&mut self, namespace: &str) -> String {
        self.imports.insert("Namespace");
        let is_telling = |word: &&str| {
            word.len() > 2
                && word.starts_with(char::is_alphabetic)
                && !["com", "org", "net", "xsd", "wsdl"].contains(word)
        };
        let word = namespace.rsplit(|it: char| !it.is_alphanumeric()).find(is_telling).unwrap_or("ns");
        let value = format!("Namespace({namespace:?})");
        self.constant(word, value.clone(), |name| format!("const {name}: Namespace = {value};\n"))
    }

    /// The name of the constant that has this value.
    fn constant(&mut self, word: &str, value: String, define: impl FnOnce(&str) -> String) -> String {
        if let Some(known) = self.constants.iter().find(|it| it.value == value) {
            return known.name.clone();
        }
        let name = self.constant_names.add(word);
        self.constants.push(Constant { definition: define(&name), name: name.clone(), value });
        name
    }
}
