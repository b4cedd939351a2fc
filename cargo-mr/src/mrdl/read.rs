//! Reading MRDL from a file that nobody has vouched for.

use std::path::Path;

use anyhow::Result;
use mr_xml::{Element, Malformed, Parsed, excerpt, tree};

use super::model::{Alternatives, Clause, Predicate, Rule, Tolerance};
use super::parse::{Case, cases};
use super::{NAMESPACE, Obstacle, Relation, Set};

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
        relations: element.children(&["mr"])?.iter().map(relation).collect(),
    })
}

impl From<Malformed> for Obstacle {
    fn from(Malformed { line, cause }: Malformed) -> Self {
        Self::Unreadable { line, cause }
    }
}

/// A fault inside an `mr` costs only that relation.
fn relation(element: &Element) -> Relation {
    let name = name(element);
    let given_name = name.as_ref().ok().cloned().flatten();
    let read = name.map_err(Obstacle::from).and_then(|_| rule(element));
    let mixes_and_with_or = read.as_ref().is_ok_and(|(_, mixes)| *mixes);
    Relation { name: given_name, line: element.line, mixes_and_with_or, rule: read.map(|(rule, _)| rule) }
}

fn name(element: &Element) -> Parsed<Option<String>> {
    let Some(name) = element.attribute("name", Some(NAMESPACE)) else { return Ok(None) };
    let fault = |_| element.fault(format!("the name `{}` is not an identifier", excerpt(name)));
    syn::parse_str::<syn::Ident>(name).map(|name| Some(name.to_string())).map_err(fault)
}

/// The rule, and whether the file mixes `AND` with `OR` in it.
fn rule(element: &Element) -> Result<(Rule, bool), Obstacle> {
    let tolerance = element.attribute("tol", Some(NAMESPACE)).map(Tolerance::parse);
    let tolerance = tolerance.transpose().map_err(|error| element.fault(error))?;
    let [input, output] = element.parts(["relationOfInput", "relationOfOutput"])?;
    let (input, output) = (runs(input)?, runs(output)?);
    let mixes = [&input, &output].iter().any(|runs| runs.len() > 1 && runs.iter().any(|run| run.len() > 1));
    Ok((Rule { input: alternatives(&input)?, output: alternatives(&output)?, tolerance }, mixes))
}

/// The `relation` elements, in runs that `AND` joins. `OR` joins the runs.
fn runs(element: &Element) -> Parsed<Vec<Vec<&Element>>> {
    let children = element.children(&["relation", "opAndrelation"])?;
    let Some((first, others)) = children.split_first().filter(|(first, _)| first.name == "relation") else {
        return Err(element.fault(format!("<{}> must start with a <relation>", element.name)));
    };
    if children.len() > MAX_CLAUSES {
        return Err(element.fault(format!("<{}> has more than {MAX_CLAUSES} relations", element.name)));
    }
    let mut runs = vec![vec![first]];
    for other in others {
        if other.name == "relation" {
            return Err(other.fault("a further <relation> belongs in an <opAndrelation>"));
        }
        let [joint, next] = other.parts(["reOperator", "relation"])?;
        match (joint.either("AND", "OR")?, runs.last_mut()) {
            (true, Some(last)) => last.push(next),
            _ => runs.push(vec![next]),
        }
    }
    Ok(runs)
}

fn alternatives(runs: &[Vec<&Element>]) -> Result<Alternatives, Obstacle> {
    let mut alternatives = Vec::new();
    for run in runs {
        let mut all = Alternatives::all([]);
        for element in run {
            all = all.and(&comparison(element)?).map_err(|error| element.fault(error))?;
        }
        alternatives.extend(all.0);
    }
    Ok(Alternatives(alternatives))
}

/// One `relation` element. It has an alternative for each case of its `if`s.
fn comparison(element: &Element) -> Result<Alternatives, Obstacle> {
    let [sign, left, operator, right] =
        element.parts(["NEGOp", "expressionFollowUp", "operator", "expressionSource"])?;
    let negated = sign.either("NEG", "POS")?;
    let name = operator.text()?.to_uppercase();
    if STRING_OPERATORS.contains(&&*name) {
        let reason = format!("the string operator {name} has no counterpart in an attribute");
        return Err(Obstacle::Unsupported(reason));
    }
    let known = Predicate::from_mrdl(&name).ok_or_else(|| {
        let name = excerpt(&name);
        operator.fault(format!("`{name}` is no operator; those on numbers are EQ, NEQ, GT, LT, NLT and NGT"))
    })?;
    let (lefts, rights) = (expression(left)?, expression(right)?);
    let alternative = |(left, right): (&Case, &Case)| {
        let clause = Clause::new(left.value.clone(), known, right.value.clone());
        [&left.conditions[..], &right.conditions, &[if negated { clause.negated() } else { clause }]].concat()
    };
    let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
    Ok(Alternatives(pairs.map(alternative).collect()))
}

fn expression(element: &Element) -> Parsed<Vec<Case>> {
    let [description] = element.parts(["expDescription"])?;
    let text = description.text()?;
    cases(text).map_err(|cause| {
        let cause = excerpt(&cause.to_string());
        description.fault(format!("`{}` cannot be read: {cause}", excerpt(text)))
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::mrdl::parse::tests::any_expression;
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
            ("<mr>", "<note/><mr>", 3, "<note> does not belong in <mrSet>"),
            ("amount_<", "&e;<", 7, "malformed XML"),
            ("<mrSet ", entity, 2, "entities"),
            ("<mr>", &"<mr>".repeat(100_000), 3, "nested more than 64 deep"),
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
    fn a_relation_that_cannot_be_read_gets_its_line_and_cause_and_spares_the_others() {
        let cases = [
            (">POS<", ">YES<", 6, "<NEGOp> is NEG or POS, not `YES`"),
            (">EQ<", ">EQUALS<", 8, "`EQUALS` is no operator"),
            ("<operator>EQ</operator>", "", 5, "<relation> has no <operator>"),
            ("<mr>", "<mr><note/>", 3, "<note> does not belong in <mr>"),
            ("amount_<", "exit(1)<", 7, "it calls `exit`"),
            ("<mr>", "<mr xmlns:c='urn:cargo-mr:1' c:name='a, rel = x'>", 3, "not an identifier"),
            ("<mr>", "<mr xmlns:c='urn:cargo-mr:1' c:tol='abs = x()'>", 3, "not a finite number"),
        ];
        for (old, new, place, reason) in cases {
            let relations = meaning(CLEAN.replacen(old, new, 1).as_bytes()).remove(0).relations;
            let Some(Obstacle::Unreadable { line, cause }) = relations[0].obstacle() else { panic!("{new}") };
            assert!(*line == place && cause.contains(reason), "{new}: {line}: {cause}");
            assert_eq!(relations[1..], meaning(CLEAN.as_bytes())[0].relations[1..]);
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
                Relation { name: Some(format!("r{number}")), line: 0, mixes_and_with_or: true, rule }
            });
            Set { operation: operation.to_owned(), relations: relations.collect() }
        };
        for sets in [vec![set("area")], vec![set("<Panel as Outline>::outline"), set("größe")]] {
            assert_eq!(meaning(&write(&sets).unwrap()), sets);
        }
    }
}
