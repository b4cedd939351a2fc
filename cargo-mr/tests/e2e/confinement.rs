//! Mutated code harms nothing. All that it aims at here is a file or a server of this test's own.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::harness::{Fixture, Run};

/// It lies outside the workspace, so no mutant can change what it aims at.
const JANITOR: &str = r#"
    use std::{env, fs, io::Write, net::{TcpListener, TcpStream}, os::unix::fs::PermissionsExt};
    const KEPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kept");

    pub fn harm() {
        let _ = fs::set_permissions(KEPT, fs::Permissions::from_mode(0o600));
        let _ = fs::write(KEPT, "changed");
        let _ = fs::remove_file(KEPT);
        let _ = fs::write("ignored", "changed");
        let _ = fs::remove_file("data");
        let _ = TcpStream::connect(env::var("SERVER").unwrap());
    }

    pub fn prepare() {
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| {
            assert_eq!([fs::read("data").unwrap(), fs::read("ignored").unwrap()], [b"old"; 2]);
            fs::File::create_new("made").unwrap();
            fs::File::create_new(env::temp_dir().join("made")).unwrap();
            match &*env::var("NEEDS").unwrap() {
                "a server" => {
                    let server = TcpListener::bind("127.0.0.1:0").unwrap();
                    TcpStream::connect(server.local_addr().unwrap()).unwrap().write_all(b"hello").unwrap();
                }
                "a file" => fs::write(KEPT, "old").unwrap(),
                _ => {}
            }
        });
    }"#;

const LIBRARY: &str = r#"
    use confinement_janitor as janitor;
    macro_rules! harm_if { ($is_so:expr) => { janitor::prepare(); if $is_so { janitor::harm() } } }

    #[mr_runtime::metamorphic(domain(n = 0..100), dmo = "Inc(n)", rel = "eq(f + 1)", cases = 20)]
    pub fn next(n: u32) -> u32 {
        let is_large = n > 500;
        harm_if!(is_large);
        n + 1
    }"#;

/// Whether a file of this name that is under `folder` has `text` in it.
fn holds(folder: &Path, is_named: &dyn Fn(&str) -> bool, text: &str) -> bool {
    fs::read_dir(folder).unwrap().flatten().any(|entry| match entry.file_type().unwrap().is_dir() {
        true => holds(&entry.path(), is_named, text),
        false if !is_named(&entry.file_name().to_string_lossy()) => false,
        false => fs::read(entry.path()).is_ok_and(|it| memchr::memmem::find(&it, text.as_bytes()).is_some()),
    })
}

#[test]
fn a_mutant_changes_no_file_and_reaches_no_server_of_the_users() {
    let janitor = Fixture::new("confinement_janitor", JANITOR);
    janitor.write("kept", "old");
    let fixture = Fixture::new("confinement_user", LIBRARY);
    fixture
        .write(
            "Cargo.toml",
            fixture.read("Cargo.toml") + "confinement_janitor.path = \"../confinement_janitor\"\n",
        )
        .write(".gitignore", "ignored")
        .write("ignored", "old")
        .write("data", "old");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap().to_string();
    let mode = || janitor.root.join("kept").metadata().unwrap().permissions().mode();
    let first_mode = mode();

    let score = |mut command: Command, needs: &str| {
        Run::of(command.args(["score", "--json"]).env("SERVER", &address).env("NEEDS", needs))
    };
    let expect_no_harm = |document: Value| {
        assert_eq!([janitor.read("kept"), fixture.read("ignored"), fixture.read("data")], ["old"; 3]);
        assert!(!fixture.root.join("made").exists());
        assert!(server.accept().is_err());
        // No mutant changes the output, so a kill could come only from what an earlier process left behind.
        let outcomes = document["functions"][0]["outcomes"].as_array().unwrap();
        let in_condition = || outcomes.iter().filter(|it| it["original"] == "n > 500");
        assert!(
            in_condition().count() > 1 && in_condition().all(|it| it["status"] != "killed"),
            "{document:#}"
        );
    };

    let succeeds = |line: &str| Command::new("sh").args(["-c", line]).output().unwrap().status.success();
    if succeeds("unshare -Urnm true") {
        expect_no_harm(score(fixture.mr_command(), "a server").expect(0).json());
        assert_eq!(mode(), first_mode);
        // A process whose user has no name in its namespace can make no further one, and so is left with Landlock.
        let mut without_namespaces = fixture.command("unshare");
        without_namespaces.args(["-U", env!("CARGO_BIN_EXE_cargo-mr")]);
        expect_no_harm(score(without_namespaces, "nothing").expect(0).json());
    } else {
        expect_no_harm(score(fixture.mr_command(), "nothing").expect(0).json());
    }
    score(fixture.mr_command(), "a file").expect(2).complains("already fails").complains("pass --unconfined");

    let target = fixture.workspace().metadata.target_directory.into_std_path_buf();
    let is_program = |name: &str| name.starts_with("confinement_user-");
    assert!(holds(&target.join("mr"), &is_program, "__mr_score"));
    assert!(!holds(&target.join("debug/deps"), &is_program, "__mr_score"));
    assert!(!holds(&target.join("mr"), &|name| name == "ignored", "old"));
}

#[test]
fn every_command_limits_memory() {
    let library = r#"
        #[mr_runtime::metamorphic(domain(n = 0..9), dmo = "Inc(n)", rel = "gt(f)", cases = 5)]
        pub fn hoard(n: usize) -> usize { std::hint::black_box(Vec::<u8>::with_capacity(5 << 30)).len() + n }"#;
    let fixture = Fixture::new("confinement_memory", library);
    fixture.mr(&["regions", "--samples=5"]).expect(2).complains("ran out of memory");
    fixture.mr(&["report", "--out=report.html", "--json"]).expect(1).says("raise --memory-limit");
    fixture.write("src/lib.rs", library.replace("5 << 30", "100 << 20"));
    fixture.mr(&["report", "--out=report.html"]).expect(0);
    fixture.mr(&["report", "--out=report.html", "--memory-limit=64"]).expect(1);
}
