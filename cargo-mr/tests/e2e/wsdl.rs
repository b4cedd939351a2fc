//! `cargo mr wsdl`. The test against spyne runs only when asked for, as `.ci/run` does:
//!
//! ```sh
//! python3 -m venv target/spyne && target/spyne/bin/pip install -r examples/soap/requirements.txt
//! cargo test --workspace --test e2e spyne -- --ignored
//! ```

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::harness::{Fixture, Run};

const RPC: &str = include_str!("../data/wsdl/rpc.wsdl");

#[test]
fn no_edit_is_overwritten() {
    let fixture = Fixture::new("wsdl_edits", "");
    let write = |file: &str, out: &str| fixture.mr(&["wsdl", file, "--out", out, "--json"]);
    fixture.write("a.wsdl", RPC).write("b.wsdl", RPC.replace("xs:int", "xs:decimal"));
    let document = write("a.wsdl", "tests/a.rs").expect(0).json();
    assert_eq!(
        document["functions"][0]["signature"],
        "divide(a: i32, b: i32) -> Result<DivideResponse, Fault>"
    );
    assert!(fixture.read("Cargo.toml").contains("[dev-dependencies]\nmr-soap = { path = "));

    write("b.wsdl", "tests/a.rs").expect(0);
    let manifest = fixture.read("Cargo.toml");
    assert!(
        manifest.matches("mr-soap =").count() == 1 && manifest.contains(r#"features = ["rust_decimal"]"#)
    );

    let edited = fixture.read("tests/a.rs").replace("fn divide", "#[metamorphic(cases = 9)]\nfn divide");
    fixture
        .write("tests/a.rs", &edited)
        .write("c.wsdl", RPC.replace("xs:int", "xs:date").replace("Exclusive", "Length"));
    write("a.wsdl", "tests/a.rs").expect(2).complains("tests/a.rs has been edited");
    write("a.wsdl", "src/lib.rs").expect(2).complains("--out must be a test");
    write("c.wsdl", "tests/c.rs").expect(1).complains("left out `divide`: c.wsdl:6: `0` in its facets");
    assert_eq!((fixture.read("tests/a.rs"), fixture.read("Cargo.toml")), (edited, manifest));
    assert!(!fixture.root.join("tests/c.rs").exists());
}

#[test]
fn a_crate_without_the_runtime_gets_both_from_one_place() {
    let fixture = Fixture::empty("wsdl_fresh");
    fixture.write("Cargo.toml", "[workspace]\n[package]\nname = 'wsdl_fresh'\n").write("src/lib.rs", "");
    fixture
        .write("a.wsdl", RPC)
        .mr(&["wsdl", "a.wsdl", "--out=tests/a.rs"])
        .expect(0)
        .says("Wrote 1 function");
    let manifest = fixture.read("Cargo.toml");
    let line = |name: &str| manifest.lines().find(|line| line.starts_with(name)).unwrap().replace(name, "");
    assert_eq!(line("mr-soap"), line("mr-runtime"));
    fixture.cargo(&["metadata", "--no-deps", "--format-version=1"]).expect(0);
}

/// A spyne program on a free port of loopback.
struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(script: &str) -> Self {
        let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
        let mut python = Command::new(checkout.join("target/spyne/bin/python"));
        let started = python.arg(checkout.join(script)).arg("0").stdout(Stdio::piped()).spawn();
        let mut server = Self { process: started.expect("spyne is in target/spyne"), address: String::new() };
        BufReader::new(server.process.stdout.take().unwrap()).read_line(&mut server.address).unwrap();
        server.address = server.address.trim().to_owned();
        assert!(server.address.starts_with("http://127.0.0.1:"), "{script} did not start");
        server
    }

    fn description(&self, path: &str) -> String {
        let host = self.address.trim_start_matches("http://").trim_end_matches('/');
        let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
        write!(stream, "GET /{path}?wsdl HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.split_once("\r\n\r\n").unwrap().1.to_owned()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Puts attributes on a generated function.
fn relate(fixture: &Fixture, test: &str, function: &str, relations: &[&str]) {
    let (file, start) = (format!("tests/{test}.rs"), format!("fn {function}("));
    let attributes = String::from_iter(relations.iter().map(|it| format!("#[metamorphic({it})]\n")));
    fixture.write(&file, fixture.read(&file).replace(&start, &(attributes + &start)));
}

#[test]
#[ignore = "needs spyne"]
fn spyne_is_tested_from_its_own_description() {
    let (parking, echo) =
        (Server::start("examples/soap/parking.py"), Server::start("cargo-mr/tests/data/wsdl/echo.py"));
    let fixture = Fixture::new("wsdl_spyne", "");
    // It stands for both a proxy and the production server, and must never be called.
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    let other = format!("http://{}/", elsewhere.local_addr().unwrap());
    let descriptions = [
        ("parking", parking.description("").replace(&parking.address, &other)),
        ("soap11", echo.description("11/")),
        ("soap12", echo.description("12/")),
        ("rpc", RPC.to_owned()),
    ];
    for (name, text) in descriptions {
        fixture
            .write("service.wsdl", text)
            .mr(&["wsdl", "service.wsdl", &format!("--out=tests/{name}.rs")])
            .expect(0);
    }
    relate(&fixture, "parking", "monthly_bill", &[r#"dmo = "Shuffle(stays)", rel = "eq(f)""#]);
    let refusal = r#"source(b = 0), rel = f.as_ref().is_err_and(|it| it.code.ends_with(".Zero") && it.reason == "b is <0>")"#;
    for test in ["soap11", "soap12"] {
        // The server checks each request against its schema, and a fault violates this.
        relate(
            &fixture,
            test,
            "echo_order",
            &["rel = f?? == order", "dmo = Double(order.lines[..].kg), rel = f2.is_ok()"],
        );
        relate(
            &fixture,
            test,
            "divide",
            &["when = b != 0, rel = f?.quotient? * b + f?.rest? == a + key.offset", refusal],
        );
    }
    relate(&fixture, "rpc", "divide", &["when = b != 0, rel = f?.quotient * b + f?.rest == a", refusal]);

    let run = |program: &mut Command, endpoint: &str| {
        program.envs([
            ("MR_ENDPOINT", endpoint),
            ("MR_SEED", "1"),
            ("MR_CASES", "60"),
            ("NO_PROXY", ""),
            ("no_proxy", ""),
        ]);
        Run::of(program.envs(["ALL_PROXY", "HTTP_PROXY", "http_proxy"].map(|name| (name, &other))))
    };
    let test = |name: &str, endpoint: &str| {
        run(fixture.command(env!("CARGO")).args(["test", "--test", name]), endpoint)
    };
    let built = fixture.cargo(&["test", "--tests", "--no-run"]).expect(0);
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    test("soap11", &format!("{}11/", echo.address)).expect(0).says("4 passed");
    test("soap12", &format!("{}12/", echo.address)).expect(0).says("4 passed");
    test("rpc", &format!("{}rpc/", echo.address)).expect(0).says("2 passed");
    test("parking", &parking.address)
        .expect(101)
        .says("metamorphic relation violated: Shuffle(stays) => eq(f)");
    test("parking", "").expect(101).says("MR_ENDPOINT is not set");

    let mr = |arguments: &[&str]| {
        run(fixture.mr_command().args(arguments).arg("--test=parking"), &parking.address)
    };
    mr(&["list"]).expect(0).says("parking_fee(minutes: i32, vehicle: String)");
    let longer = r#"rel = "gt(f)""#;
    fixture.write("relations.xml", include_str!("../data/wsdl/longer.xml"));
    mr(&["mrdl", "import", "relations.xml", "--write"]).expect(0).says(longer);
    test("parking", &parking.address).expect(101).says("1 passed; 1 failed");

    // The server is stopped, and its port is free.
    let address = parking.address.clone();
    drop(parking);
    test("parking", &address).expect(101).says("cannot reach MR_ENDPOINT").says("0 passed; 2 failed");
    elsewhere.set_nonblocking(true).unwrap();
    assert_eq!(elsewhere.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
