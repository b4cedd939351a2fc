//! Reading simple types: the built-in ones, and restrictions of them.

use mr_xml::{MAX_DEPTH, excerpt};

use super::XSD;
use super::facets::{Bound, Facets, Form};
use super::index::{Index, Node};
use super::model::{Count, Scalar, Supported};

/// The built-in type that an attribute of `node` names, if it names one.
pub fn built_in(node: Node, attribute: &str) -> Supported<Option<Facets>> {
    let name = node.reference(attribute)?;
    Ok(Some(&*name.local).filter(|_| name.namespace == XSD).and_then(facets_of))
}

pub fn facets_of(built_in: &str) -> Option<Facets> {
    let integer = |is_signed, bits| Facets::of(Scalar::Integer { is_signed, bits });
    let text = |form| Facets { form, ..Facets::of(Scalar::Text) };
    let letters = |least, most| Facets { lengths: Count { least, most }, ..text(Form::Alphabet('a', 'z')) };
    let bound = |text: &str| Some(Bound { text: text.to_owned(), is_included: true });
    Some(match built_in {
        "boolean" => Facets::of(Scalar::Bool),
        "byte" => integer(true, 8),
        "short" => integer(true, 16),
        "int" => integer(true, 32),
        "long" | "integer" => integer(true, 64),
        "unsignedByte" => integer(false, 8),
        "unsignedShort" => integer(false, 16),
        "unsignedInt" => integer(false, 32),
        "unsignedLong" | "nonNegativeInteger" => integer(false, 64),
        "positiveInteger" => Facets { low: bound("1"), ..integer(false, 64) },
        "nonPositiveInteger" => Facets { high: bound("0"), ..integer(true, 64) },
        "negativeInteger" => Facets { high: bound("-1"), ..integer(true, 64) },
        "float" => Facets::of(Scalar::Float { bits: 32 }),
        "double" => Facets::of(Scalar::Float { bits: 64 }),
        "decimal" => Facets::of(Scalar::Decimal),
        "date" => Facets::of(Scalar::Date),
        "time" => Facets::of(Scalar::Time),
        "dateTime" | "dateTimeStamp" => Facets::of(Scalar::DateTime),
        "string" | "anySimpleType" => text(Form::Any),
        "normalizedString" => text(Form::Alphabet(' ', '~')),
        "token" => text(Form::Alphabet('!', '~')),
        "anyURI" | "Name" | "NCName" | "QName" | "ID" | "NMTOKEN" | "NMTOKENS" => letters(1, u64::MAX),
        "language" => letters(2, 8),
        "hexBinary" => text(Form::Bytes { each: 1, expression: "[0-9A-F]{2}" }),
        "base64Binary" => text(Form::Bytes { each: 3, expression: "[A-Za-z0-9+/]{4}" }),
        "duration" | "dayTimeDuration" => text(Form::Pattern("P[0-9]{1,3}D|PT[0-9]{1,3}[HMS]")),
        "yearMonthDuration" => text(Form::Pattern("P[0-9]{1,2}[YM]")),
        "gYear" => text(Form::Pattern("(19|20)[0-9]{2}")),
        "gYearMonth" => text(Form::Pattern("(19|20)[0-9]{2}-(0[1-9]|1[0-2])")),
        "gMonth" => text(Form::Pattern("--(0[1-9]|1[0-2])")),
        "gMonthDay" => text(Form::Pattern("--(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])")),
        "gDay" => text(Form::Pattern("---(0[1-9]|[12][0-9]|3[01])")),
        "IDREF" | "IDREFS" | "ENTITY" | "ENTITIES" | "NOTATION" => text(Form::Undrawable("a reference")),
        _ => return None,
    })
}

/// The facets of a `<simpleType>`, with all that it inherits. `depth` counts the types that led to it.
pub fn simple_type(index: &Index, node: Node, depth: usize) -> Supported<Facets> {
    if depth > MAX_DEPTH {
        return Err(node.unsupported(format_args!("types derive from each other more than {MAX_DEPTH} deep")));
    }
    let undrawable = |what| Ok(Facets { form: Form::Undrawable(what), ..Facets::of(Scalar::Text) });
    let restriction = match node.children().next() {
        Some(child) if child.tag() == "restriction" => child,
        Some(child) if child.tag() == "list" => return undrawable("an `xs:list`"),
        Some(child) if child.tag() == "union" => return undrawable("an `xs:union`"),
        _ => return Err(node.unsupported(format_args!("`{}` is no simple type", excerpt(node.label())))),
    };
    let base = match restriction.child("simpleType") {
        Some(inner) => simple_type(index, inner, depth + 1)?,
        None => match built_in(restriction, "base")? {
            Some(base) => base,
            None => simple_type(index, index.follow(restriction, "base", "type")?, depth + 1)?,
        },
    };
    restricted(base, restriction)
}

/// Adds the facets of one `<restriction>`.
fn restricted(mut facets: Facets, restriction: Node) -> Supported<Facets> {
    let (mut listed, mut patterns) = (Vec::new(), Vec::new());
    for facet in restriction.children().filter(|it| !matches!(it.tag(), "simpleType" | "whiteSpace")) {
        let unknown =
            || facet.unsupported(format_args!("the facet <{}> is not supported", excerpt(facet.tag())));
        let text = facet.element.exact_attribute("value", Some("")).ok_or_else(unknown)?;
        let bound = |is_included| Some(Bound { text: text.trim().to_owned(), is_included });
        let digits = || count(facet, text).map(|count| Some(u32::try_from(count).unwrap_or(u32::MAX)));
        match facet.tag() {
            "enumeration" => listed.push(text.to_owned()),
            "pattern" => patterns.push(text),
            "minInclusive" => facets.low = bound(true),
            "minExclusive" => facets.low = bound(false),
            "maxInclusive" => facets.high = bound(true),
            "maxExclusive" => facets.high = bound(false),
            "length" => facets.lengths = count(facet, text).map(|it| Count { least: it, most: it })?,
            "minLength" => facets.lengths.least = count(facet, text)?.max(facets.lengths.least),
            "maxLength" => facets.lengths.most = count(facet, text)?.min(facets.lengths.most),
            "totalDigits" => facets.total_digits = digits()?,
            "fractionDigits" => facets.fraction_digits = digits()?,
            _ => return Err(unknown()),
        }
    }
    if !listed.is_empty() {
        facets.listed = listed;
    }
    // The patterns of one step are alternatives, and those of several steps must all match.
    if !patterns.is_empty() {
        facets.patterns.push(patterns.join("|"));
    }
    Ok(facets)
}

/// A whole number that `node` gives. One that is too large to hold is no limit.
pub fn count(node: Node, text: &str) -> Supported<u64> {
    match text.trim().parse::<u128>() {
        Ok(count) => Ok(count.try_into().unwrap_or(u64::MAX)),
        Err(_) => Err(node.unsupported(format_args!("`{}` is no count", excerpt(text)))),
    }
}
