use std::fs;
use std::path::Path;

use anyhow::Result;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use super::{Choice, Service, read, test_file};

const CLEAN: &str = include_str!("../../tests/data/wsdl/rpc.wsdl");

/// Reads the first of the files.
fn service(files: &[(&str, &[u8])], choice: &Choice) -> Result<Service> {
    let folder = tempfile::tempdir()?;
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes)?;
    }
    read(&folder.path().join(files[0].0), choice)
}

fn source(files: &[(&str, &[u8])]) -> Result<String> {
    Ok(test_file(&service(files, &Choice::default())?, "a.wsdl", "mr_runtime").source)
}

/// `tests/holds/wsdl.rs` compiles the snapshot.
#[test]
fn every_kind_of_type_and_name_is_written_or_named() {
    let service = read(Path::new("tests/data/wsdl/awkward.wsdl"), &Choice::default()).unwrap();
    let file = test_file(&service, "awkward.wsdl", "mr_runtime");
    assert_eq!(Vec::from_iter(file.features), ["chrono", "pattern", "rust_decimal"]);
    insta::assert_binary_snapshot!("awkward.rs", file.source.into_bytes());
    let left_out = service.left_out.iter().map(|(name, reason)| format!("{name:?} {}\n", reason.0));
    insta::assert_snapshot!("left_out", String::from_iter(left_out).replace('\\', "/"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = source(&[("a.wsdl", CLEAN.as_bytes())]).unwrap();
    let utf16 = |order: fn(u16) -> [u8; 2], declared: &str| -> Vec<u8> {
        format!("\u{feff}{}", CLEAN.replace("UTF-8", declared)).encode_utf16().flat_map(order).collect()
    };
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(">\n", "><!-- <part name='c'/> -->\n"),
        CLEAN.replace("xs:", "s:").replace(":xs=", ":s=").replace("tns:", "xs:").replace(":tns=", ":xs="),
        CLEAN.replace("\"xs:int\"", "' xs:int '").replace("a by b", "<![CDATA[a]]> by\n\t&#98;"),
    ];
    let latin1 = CLEAN.replace("UTF-8", "ISO-8859-1").chars().map(|it| it as u8).collect();
    let others = [utf16(u16::to_le_bytes, "UTF-16"), utf16(u16::to_be_bytes, "UTF-8"), latin1];
    for variant in texts.map(String::into_bytes).iter().chain(&others) {
        assert_eq!(source(&[("a.wsdl", variant)]).unwrap(), clean, "{}", String::from_utf8_lossy(variant));
    }

    // The binding apart from the rest, in files that import each other.
    let (start, types, binding) =
        (CLEAN.find("  <types").unwrap(), "<types", CLEAN.find("  <binding").unwrap());
    let import = |name| format!("<import namespace='urn:rpc' location='{name}'/>");
    let outer = format!("{}{}{}", &CLEAN[..start], import("b%20c.wsdl"), &CLEAN[binding..]);
    let inner = CLEAN[..binding].replacen(types, &(import("a.wsdl") + types), 1) + "</definitions>";
    assert_eq!(source(&[("a.wsdl", outer.as_bytes()), ("b c.wsdl", inner.as_bytes())]).unwrap(), clean);
}

#[test]
fn a_malformed_file_gets_its_line_and_cause() {
    let cases = [
        ("</types>", "</type>", "a.wsdl:13: malformed XML"),
        (
            "<definitions ",
            "<!DOCTYPE d [<!ENTITY e 'x'>]><definitions ",
            "a.wsdl:2: the DOCTYPE declares entities",
        ),
        ("<types>", &"<types>".repeat(1000), "a.wsdl:4: elements are nested more than 64 deep"),
        ("http://schemas.xmlsoap.org/wsdl/\"", "http://www.w3.org/ns/wsdl\"", "this is WSDL 2.0"),
        (
            "<types>",
            "<import location='b.wsdl'/><types>",
            "a.wsdl:4: it imports `b.wsdl`, and there is no such file",
        ),
        ("<types>", "<import location='.'/><types>", "a.wsdl:4: it imports `.`, and there is no such file"),
        ("type=\"tns:Division\"", "type=\"tns:Other\"", "a.wsdl:29: no portType `Other` is defined"),
        ("tns:Divisor", "no:Divisor", "a.wsdl:16: the prefix of `no:Divisor` is not declared"),
        ("base=\"xs:int\"", "base=\"tns:Divisor\"", "a.wsdl:6: types derive from each other"),
        ("value=\"10\"", "value=\"ten\"", "a.wsdl:6: `ten` is no integer"),
        (
            "/soap/http",
            "/soap/jms",
            "a.wsdl:30: the transport `http://schemas.xmlsoap.org/soap/jms` is not HTTP",
        ),
    ];
    for (old, new, cause) in cases {
        let message = match service(&[("a.wsdl", CLEAN.replacen(old, new, 1).as_bytes())], &Choice::default())
        {
            Ok(service) => service.left_out[0].1.0.clone(),
            Err(error) => error.to_string(),
        };
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_binding_and_operations_can_be_chosen() {
    let binding = &CLEAN[CLEAN.find("<binding").unwrap()..CLEAN.find("<service").unwrap()];
    let newer =
        binding.replace("\"DivisionBinding\"", "'New' xmlns:soap='http://schemas.xmlsoap.org/wsdl/soap12/'");
    let both =
        CLEAN.replace("<service", &(newer + "<service")).replace("http://production", "https://production");
    let chosen = |binding: Option<&str>, operation: &str| {
        let choice = Choice { binding: binding.map(str::to_owned), operations: vec![operation.to_owned()] };
        service(&[("a.wsdl", both.as_bytes())], &choice).map(|it| test_file(&it, "", "renamed"))
    };
    let file = chosen(None, "divide").unwrap();
    assert!(file.source.matches("soap11(").count() == 1 && file.source.contains("extern crate renamed as"));
    assert!(file.features.contains("https") && !file.source.contains("production"));
    assert!(chosen(Some("New"), "divide").unwrap().source.contains("soap12("));
    let error = |binding, operation| chosen(binding, operation).err().unwrap().to_string();
    assert_eq!(
        error(Some("Old"), "divide"),
        "there is no binding `Old`; the file has `DivisionBinding`, `New`"
    );
    assert_eq!(error(None, "add"), "there is no operation `add`; the file has `divide`");
}

#[test]
fn no_value_of_an_attribute_gives_a_panic_or_other_code() {
    let texts = [
        include_str!("../../tests/data/wsdl/awkward.wsdl").replace("types/", ""),
        include_str!("../../tests/data/wsdl/types/orders.xsd").replace("../types/", ""),
        include_str!("../../tests/data/wsdl/types/common.xsd").to_owned(),
    ];
    let odd = [
        "",
        "-1",
        "0",
        "unbounded",
        "1e999",
        "o:Order",
        "xs:byte",
        "&quot;)] fn evil() {} //&#10;fn evil() {}",
    ];
    let (rng, mut written) = (&mut SmallRng::seed_from_u64(1), 0);
    for _ in 0..30 {
        let mut change =
            |(at, piece): (usize, &str)| match at % 2 == 1 && !piece.contains('/') && rng.random_ratio(1, 60)
            {
                true => odd[rng.random_range(0..odd.len())].to_owned(),
                false => piece.to_owned(),
            };
        let [a, b, c] =
            texts.each_ref().map(|it| Vec::from_iter(it.split('"').enumerate().map(&mut change)).join("\""));
        if let Ok(source) =
            source(&[("a.wsdl", a.as_bytes()), ("orders.xsd", b.as_bytes()), ("common.xsd", c.as_bytes())])
        {
            let is_evil = |item: &syn::Item| matches!(item, syn::Item::Fn(it) if it.sig.ident == "evil");
            assert!(!syn::parse_file(&source).unwrap().items.iter().any(is_evil), "{source}");
            written += 1;
        }
    }
    assert!(written >= 15, "{written}");
}
