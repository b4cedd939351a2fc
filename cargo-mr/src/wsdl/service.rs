//! Choosing the bindings and operations, and gathering the records that they reach.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use mr_xml::excerpt;

use super::binding::{self, soap};
use super::documents::Documents;
use super::index::{Index, Node};
use super::model::{Field, Operation, Place, Record, RecordId, Service, Simple, Supported, Type};
use super::schema::Schema;

type Records = BTreeMap<RecordId, Record>;

/// What the user wants of a description. The default is all of it.
#[derive(Default)]
pub struct Choice {
    pub binding: Option<String>,
    pub operations: Vec<String>,
}

pub fn read(path: &Path, choice: &Choice) -> Result<Service> {
    let documents = Documents::load(path)?;
    let index = Index::of(&documents);
    let mut schema = Schema::new(&index);
    let (mut service, mut offered, mut used) = (Service::default(), Vec::new(), Vec::new());
    for (port_type, binding) in port_types(&index, choice)? {
        let before = service.operations.len();
        for declared in port_type.children_called("operation") {
            offered.push(declared.label());
            if !choice.operations.is_empty() && !choice.operations.iter().any(|it| it == declared.label()) {
                continue;
            }
            let read = binding.clone().and_then(|binding| binding::operation(&mut schema, binding, declared));
            match read.and_then(|mut operation| Ok((reach(&mut schema, &mut operation)?, operation))) {
                Ok((records, operation)) => {
                    service.records.extend(records);
                    service.operations.push(operation);
                }
                // .NET offers each operation by plain HTTP too, in port types of their own.
                Err(_)
                    if binding.is_err()
                        && service.operations.iter().any(|it| it.name == declared.label()) => {}
                Err(reason) => service.left_out.push((declared.label().to_owned(), reason)),
            }
        }
        used.extend(binding.ok().filter(|_| service.operations.len() > before));
    }
    if offered.is_empty() {
        let cause = match index.remote.first() {
            Some(remote) => format!("; it imports {}, which is not fetched", excerpt(&remote.location)),
            None => String::new(),
        };
        bail!("{} describes no operation{cause}", path.display());
    }
    if let Some(unknown) = choice.operations.iter().find(|name| !offered.contains(&name.as_str())) {
        bail!("there is no operation `{unknown}`; the file has {}", listed(offered));
    }
    let mut addresses = index.all("service").flat_map(Node::children).flat_map(|port| soap(port, "address"));
    service.uses_https =
        addresses.any(|it| it.attribute("location").is_some_and(|it| it.starts_with("https:")));
    service.notes = notes(&used);
    drop_nil_items(&mut service);
    Ok(service)
}

fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{}`", excerpt(name)))).join(", ")
}

/// Each port type with its first SOAP binding, or with the reason why it has none. Those that have one come first.
fn port_types<'a>(index: &Index<'a>, choice: &Choice) -> Result<Vec<(Node<'a>, Supported<Node<'a>>)>> {
    let is_chosen = |binding: &Node| choice.binding.as_ref().is_none_or(|name| name == binding.label());
    let mut bound = Vec::new();
    for binding in index.all("binding").filter(is_chosen) {
        match index.follow(binding, "type", "portType") {
            Ok(port_type) => bound.push((port_type, binding::version(binding).map(|_| binding))),
            Err(reason) => bail!("{}", reason.0),
        }
    }
    if let Some(name) = &choice.binding {
        let all = listed(index.all("binding").map(Node::label));
        ensure!(!bound.is_empty(), "there is no binding `{name}`; the file has {all}");
    } else {
        bound.extend(
            index.all("portType").map(|it| (it, Err(it.unsupported("its port type has no binding")))),
        );
    }
    bound.sort_by_key(|(_, binding)| binding.is_err());
    let mut seen = BTreeSet::new();
    bound.retain(|(port_type, _)| seen.insert(port_type.identity()));
    Ok(bound)
}

fn notes(bindings: &[Node]) -> Vec<String> {
    let mut notes = Vec::new();
    if bindings.len() > 1 {
        notes.push(format!(
            "the operations of {} all go to the one MR_ENDPOINT; if they have addresses of their own, write a file for \
             each with --binding",
            listed(bindings.iter().map(|it| it.label()))
        ));
    }
    let is_policy = |node: Node| matches!(node.tag(), "Policy" | "PolicyReference" | "UsingAddressing");
    for binding in bindings.iter().filter(|binding| binding.all_children().any(is_policy)) {
        notes.push(format!(
            "the binding `{}` has a policy, which is not applied; a server that needs WS-Security or WS-Addressing \
             will answer with faults",
            excerpt(binding.label())
        ));
    }
    notes
}

/// The records that an operation reaches, if all can be written, and those of its request drawn.
fn reach(schema: &mut Schema, operation: &mut Operation) -> Supported<Records> {
    let mut records = Records::new();
    let result = operation.output.as_mut().map(|it| &mut it.result);
    let mut waiting = Vec::new();
    for field in operation.parameters.iter_mut().chain(&mut operation.headers).chain(result) {
        unwrap_list(schema, field)?;
        waiting.extend(field.record());
    }
    while let Some(id) = waiting.pop() {
        if let Entry::Vacant(entry) = records.entry(id) {
            let mut record = schema.record(id)?;
            if !record.is_choice {
                record.fields.iter_mut().try_for_each(|field| unwrap_list(schema, field))?;
            }
            waiting.extend(record.fields.iter().filter_map(Field::record));
            entry.insert(record);
        }
    }
    let drawn = reachable(&records, operation.inputs(), |_| true);
    for field in operation.inputs().chain(drawn.iter().flat_map(|id| &records[id].fields)) {
        if let Type::Simple(Simple { domain: Err(reason), .. }) = &field.of_type {
            return Err(reason.clone());
        }
    }
    let received = reachable(&records, operation.output.as_ref().map(|it| &it.result), |_| true);
    let has_value = received.iter().flat_map(|id| &records[id].fields).any(|field| field.record().is_none());
    if let Some(open) = received.iter().find(|id| records[id].is_open && !has_value) {
        return Err(schema
            .node(*open)
            .unsupported("the response is only `xs:any`, so nothing could be compared"));
    }
    settle_recursion(schema, &mut records)?;
    Ok(records)
}

/// An element that holds nothing but a list, such as an `ArrayOfInt`, becomes that list.
fn unwrap_list(schema: &mut Schema, field: &mut Field) -> Supported<()> {
    if let (Place::Element(wrapper), Some(id), false) = (&field.place, field.record(), field.is_list())
        && let [items] = &schema.record(id)?.fields[..]
        && items.is_list()
    {
        *field = Field { name: field.name.clone(), wrapper: Some(wrapper.clone()), ..items.clone() };
    }
    Ok(())
}

/// The records that `start` leads to, through the fields that `follows` accepts.
fn reachable<'a>(
    records: &'a Records,
    start: impl IntoIterator<Item = &'a Field>,
    follows: impl Fn(&Field) -> bool,
) -> BTreeSet<RecordId> {
    let (mut waiting, mut found) = (Vec::from_iter(start), BTreeSet::new());
    while let Some(field) = waiting.pop() {
        if let Some(id) = field.record().filter(|id| follows(field) && found.insert(*id)) {
            waiting.extend(&records[&id].fields);
        }
    }
    found
}

/// Marks the fields that need a `Box`, and puts first the alternative of a choice that ends a recursion.
fn settle_recursion(schema: &Schema, records: &mut Records) -> Supported<()> {
    let mut finite = BTreeSet::new();
    loop {
        let before = finite.len();
        for (id, record) in records.iter_mut() {
            let can_end = |field: &Field| {
                field.count.least == 0
                    || field.is_optional()
                    || field.record().is_none_or(|it| finite.contains(&it))
            };
            match record.fields.iter().position(can_end) {
                _ if finite.contains(id) => continue,
                Some(first) if record.is_choice => record.fields[..=first].rotate_right(1),
                _ if record.fields.iter().all(can_end) => {}
                _ => continue,
            }
            finite.insert(*id);
        }
        if finite.len() == before {
            break;
        }
    }
    for id in Vec::from_iter(records.keys().copied()) {
        if !finite.contains(&id) {
            return Err(schema
                .node(id)
                .unsupported("the type has no finite value, since a type must hold itself"));
        }
        let leads_back = |field| reachable(records, [field], |it| !it.is_list()).contains(&id);
        let marks = Vec::from_iter(records[&id].fields.iter().map(leads_back));
        let fields = records.get_mut(&id).into_iter().flat_map(|record| &mut record.fields);
        fields.zip(marks).for_each(|(field, mark)| field.is_recursive = mark);
    }
    Ok(())
}

/// Many tools call the items of every list nillable. A list that is only ever sent is simpler without.
fn drop_nil_items(service: &mut Service) {
    let results = service.operations.iter().filter_map(|it| Some(&it.output.as_ref()?.result));
    let received = reachable(&service.records, results, |_| true);
    let only_sent = service.records.iter_mut().filter(|(id, _)| !received.contains(id));
    let parameters = service.operations.iter_mut().flat_map(|it| &mut it.parameters);
    for field in parameters.chain(only_sent.flat_map(|(_, record)| &mut record.fields)) {
        field.is_nillable &= !field.is_list();
    }
}
