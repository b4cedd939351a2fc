//! Writing MRDL.

use xml::writer::{EmitterConfig, EventWriter, Result, XmlEvent};

use super::model::{Alternatives, Clause};
use super::{NAMESPACE, Set, expression};

type Writer = EventWriter<Vec<u8>>;

/// A file in UTF-8. MRDL has one `mrSet` to a file, so several are wrapped in an `mrSets` of our own.
pub fn write(sets: &[Set]) -> Result<Vec<u8>> {
    // MT4WS needs the white space that indenting puts before `expDescription`.
    let mut writer = EmitterConfig::new().perform_indent(true).create_writer(Vec::new());
    match sets {
        [only] => set(&mut writer, only)?,
        _ => element(&mut writer, "mrSets", |writer| sets.iter().try_for_each(|each| set(writer, each)))?,
    }
    Ok([writer.into_inner(), b"\n".to_vec()].concat())
}

fn set(writer: &mut Writer, set: &Set) -> Result<()> {
    writer.write(
        XmlEvent::start_element("mrSet")
            .ns("xsi", "http://www.w3.org/2001/XMLSchema-instance")
            .ns("cargo-mr", NAMESPACE)
            .attr("wsdl", "")
            .attr("operation", &set.operation)
            .attr("xsi:noNamespaceSchemaLocation", "MRDL.xsd"),
    )?;
    for relation in &set.relations {
        let Ok(rule) = &relation.rule else { continue };
        let tolerance = rule.tolerance.as_ref().map(ToString::to_string);
        let mut start = XmlEvent::start_element("mr");
        for (key, value) in [("cargo-mr:name", &relation.name), ("cargo-mr:tol", &tolerance)] {
            if let Some(value) = value {
                start = start.attr(key, value);
            }
        }
        writer.write(start)?;
        element(writer, "relationOfInput", |writer| alternatives(writer, &rule.input))?;
        element(writer, "relationOfOutput", |writer| alternatives(writer, &rule.output))?;
        writer.write(XmlEvent::end_element())?;
    }
    writer.write(XmlEvent::end_element())
}

fn alternatives(writer: &mut Writer, Alternatives(all): &Alternatives) -> Result<()> {
    for (number, alternative) in all.iter().enumerate() {
        for (index, each) in alternative.iter().enumerate() {
            if (number, index) == (0, 0) {
                clause(writer, each)?;
                continue;
            }
            element(writer, "opAndrelation", |writer| {
                text(writer, "reOperator", if index == 0 { "OR" } else { "AND" })?;
                clause(writer, each)
            })?;
        }
    }
    Ok(())
}

fn clause(writer: &mut Writer, clause: &Clause) -> Result<()> {
    let (left, right) = (expression::text(&clause.left), expression::text(&clause.right));
    element(writer, "relation", |writer| {
        text(writer, "NEGOp", if clause.negated { "NEG" } else { "POS" })?;
        element(writer, "expressionFollowUp", |writer| text(writer, "expDescription", &left))?;
        text(writer, "operator", clause.predicate.mrdl())?;
        element(writer, "expressionSource", |writer| text(writer, "expDescription", &right))
    })
}

fn text(writer: &mut Writer, name: &str, text: &str) -> Result<()> {
    element(writer, name, |writer| writer.write(XmlEvent::characters(text)))
}

fn element(writer: &mut Writer, name: &str, content: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
    writer.write(XmlEvent::start_element(name))?;
    content(writer)?;
    writer.write(XmlEvent::end_element())
}
