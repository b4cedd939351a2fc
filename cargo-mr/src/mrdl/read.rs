//! Reading MRDL from a file that nobody has vouched for.

use std::path::Path;

use anyhow::Result;
use mr_xml::{Element, Parsed, excerpt, tree};

use super::expression::{self, Expression};
use super::model::{Alternatives, Clause, Predicate, Rule, Tolerance};
use super::{NAMESPACE, Relation, Set};

const MAX_CLAUSES: usize = 4096;
const STRING_OPERATORS: [&str; 4] = ["LA", "RA", "REP", "DEL"];

/// The sets of a file. An error starts with `path:line`.
pub fn read(path: &Path) -> Result<Vec<Set>> {
    Ok(parse(&mr_xml::load(path)?).map_err(|fault| fault.in_file(path))?)
}

fn parse(bytes: &[u8]) -> Parsed<Vec<Set>> {
    let root = tree(bytes)?;
    match &*root.name {
        "mrSet" => Ok(vec![set(&root)?]),
        "mrSets" => root.children(&["mrSet"])?.iter().map(set).collect(),
        other => Err(root.fault(format!("this is not MRDL: the root is <{other}>, not <mrSet>"))),
    }
}

fn set(element: &Element) -> Parsed<Set> {
    Ok(Set {
        operation: element.attribute("operation", None).unwrap_or_default().to_owned(),
        relations: element.children(&["mr"])?.iter().map(relation).collect::<Parsed<_>>()?,
    })
}

fn relation(element: &Element) -> Parsed<Relation> {
    let name = element.attribute("name", Some(NAMESPACE));
    let name = name.map(|name| {
        let fault = |_| element.fault(format!("the name `{}` is not an identifier", excerpt(name)));
        syn::parse_str::<syn::Ident>(name).map(|name| name.to_string()).map_err(fault)
    });
    let tolerance = element.attribute("tol", Some(NAMESPACE)).map(Tolerance::parse);
    let tolerance = tolerance.transpose().map_err(|error| element.fault(error))?;
    let [input, output] = element.parts(["relationOfInput", "relationOfOutput"])?;
    let (input, output) = (alternatives(input)?, alternatives(output)?);
    let rule = input.and_then(|input| Ok(Rule { input, output: output?, tolerance }));
    Ok(Relation { name: name.transpose()?, line: element.line, rule })
}

/// The inner error is for sound MRDL that we have no counterpart for.
fn alternatives(element: &Element) -> Parsed<Result<Alternatives, String>> {
    let children = element.children(&["relation", "opAndrelation"])?;
    let Some((first, others)) = children.split_first().filter(|(first, _)| first.name == "relation") else {
        return Err(element.fault(format!("<{}> must start with a <relation>", element.name)));
    };
    if children.len() > MAX_CLAUSES {
        return Err(element.fault(format!("<{}> has more than {MAX_CLAUSES} relations", element.name)));
    }
    let mut alternatives = vec![vec![clause(first)?]];
    for other in others {
        if other.name == "relation" {
            return Err(other.fault("a further <relation> belongs in an <opAndrelation>"));
        }
        let [joint, next] = other.parts(["reOperator", "relation"])?;
        match (joint.either("AND", "OR")?, alternatives.last_mut()) {
            (true, Some(last)) => last.push(clause(next)?),
            _ => alternatives.push(vec![clause(next)?]),
        }
    }
    let alternatives = alternatives.into_iter().map(|alternative| alternative.into_iter().collect());
    Ok(alternatives.collect::<Result<_, _>>().map(Alternatives))
}

fn clause(element: &Element) -> Parsed<Result<Clause, String>> {
    let [sign, left, operator, right] =
        element.parts(["NEGOp", "expressionFollowUp", "operator", "expressionSource"])?;
    let negated = sign.either("NEG", "POS")?;
    let name = operator.text()?.to_uppercase();
    if STRING_OPERATORS.contains(&&*name) {
        return Ok(Err(format!("the string operator {name} has no counterpart in an attribute")));
    }
    let known = Predicate::from_mrdl(&name).ok_or_else(|| {
        let name = excerpt(&name);
        operator.fault(format!("`{name}` is no operator; those on numbers are EQ, NEQ, GT, LT, NLT and NGT"))
    })?;
    let clause = Clause::new(expression(left)?, known, expression(right)?);
    Ok(Ok(if negated { clause.negated() } else { clause }))
}

fn expression(element: &Element) -> Parsed<Expression> {
    let [description] = element.parts(["expDescription"])?;
    let text = description.text()?;
    expression::parse(text).map_err(|cause| {
        let cause = excerpt(&cause.to_string());
        description.fault(format!("`{}` is not plain arithmetic: {cause}", excerpt(text)))
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::mrdl::expression::tests::any_expression;
    use crate::mrdl::write;

    const CLEAN: &str = include_str!("../../tests/data/transfer.xml");

    /// The sets, without the lines that they were on.
    fn meaning(bytes: &[u8]) -> Vec<Set> {
        let mut sets = parse(bytes).unwrap();
        sets.iter_mut().flat_map(|set| &mut set.relations).for_each(|relation| relation.line = 0);
        sets
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let utf16 = |order: fn(u16) -> [u8; 2], declared: &str| -> Vec<u8> {
            format!("\u{feff}{}", CLEAN.replace("UTF-8", declared)).encode_utf16().flat_map(order).collect()
        };
        let prefixed = CLEAN.replace('<', "<m:").replace("<m:/", "</m:").replace("<m:?", "<?");
        let texts = [
            format!("\u{feff}{CLEAN}"),
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace(">amount_<", "><!-- é -->amo<!-- -->unt_<"),
            CLEAN.replace(">amount_<", ">\n <![CDATA[amount]]>&#95; <"),
            CLEAN.replace("<mrSet ", "<!DOCTYPE mrSet>\n<mrSet xmlns='urn:x' "),
            prefixed.replace("<m:mrSet ", "<m:mrSet xmlns:m='urn:x' "),
        ];
        let wide = [
            utf16(u16::to_le_bytes, "UTF-16"),
            utf16(u16::to_be_bytes, "UTF-16"),
            utf16(u16::to_le_bytes, "UTF-8"),
        ];
        for variant in texts.map(String::into_bytes).iter().chain(&wide) {
            assert_eq!(meaning(variant), meaning(CLEAN.as_bytes()), "{}", String::from_utf8_lossy(variant));
        }
    }

    #[test]
    fn a_malformed_file_gets_its_line_and_cause() {
        let entity = "<!DOCTYPE mrSet [<!ENTITY e 'amount'>]><mrSet ";
        let cases = [
            ("</NEGOp>", "</NegOp>", 6, "malformed XML"),
            (">POS<", ">YES<", 6, "<NEGOp> is NEG or POS, not `YES`"),
            (">EQ<", ">EQUALS<", 8, "`EQUALS` is no operator"),
            ("<operator>EQ</operator>", "", 5, "<relation> has no <operator>"),
            ("<mr>", "<mr><note/>", 3, "<note> does not belong in <mr>"),
            ("amount_<", "exit(1)<", 7, "it calls `exit`"),
            ("amount_<", "&e;<", 7, "malformed XML"),
            ("<mrSet ", entity, 2, "entities"),
            ("<mr>", &"<mr>".repeat(100_000), 3, "nested more than 64 deep"),
            ("<mr>", "<mr xmlns:c='urn:cargo-mr:1' c:name='a, rel = x'>", 3, "not an identifier"),
            ("<mr>", "<mr xmlns:c='urn:cargo-mr:1' c:tol='abs = x()'>", 3, "not a finite number"),
        ];
        for (old, new, line, cause) in cases {
            let fault = parse(CLEAN.replacen(old, new, 1).as_bytes()).unwrap_err();
            assert!(fault.line == line && fault.cause.contains(cause), "{old}: {fault:?}");
        }
        for length in (0..CLEAN.trim_end().len()).step_by(17) {
            assert!(parse(&CLEAN.as_bytes()[..length]).is_err());
        }
    }

    #[test]
    fn whatever_is_written_reads_back() {
        let rng = &mut SmallRng::seed_from_u64(2);
        let mut alternatives = || {
            let mut clause = || {
                let operator =
                    Predicate::from_mrdl(["EQ", "NLT", "LT", "LC"][rng.random_range(0..4)]).unwrap();
                let clause = Clause::new(any_expression(rng, 2), operator, any_expression(rng, 2));
                if rng.random() { clause.negated() } else { clause }
            };
            Alternatives(vec![vec![clause(), clause()], vec![clause()]])
        };
        let mut set = |operation: &str| {
            let relations = (0..20).map(|number| {
                let tolerance = Tolerance::parse("abs = 1e-6, ulps = 4").ok();
                let rule = Ok(Rule { input: alternatives(), output: alternatives(), tolerance });
                Relation { name: Some(format!("r{number}")), line: 0, rule }
            });
            Set { operation: operation.to_owned(), relations: relations.collect() }
        };
        for sets in [vec![set("area")], vec![set("<Panel as Outline>::outline"), set("größe")]] {
            assert_eq!(meaning(&write(&sets).unwrap()), sets);
        }
    }
}
