//! What all subcommands share: errors, the scratch copy, and ending what they start.

use std::path::Path;

use cargo_mr::workspace::scratch::{Edits, Scratch};

use crate::harness::{Fixture, Run, manifest};

#[test]
fn a_crate_that_does_not_build_gets_cargos_own_errors() {
    let fixture = Fixture::new("driver_broken", "pub fn one() -> u8 { \"one\" }");
    let run = fixture.mr(&["mr", "list", "--json"]).expect(2).complains("error[E0308]: mismatched types");
    assert_eq!(run.json()["error"], "the tests do not build");
    fixture.mr(&["list", "--manifest-path", "missing/Cargo.toml"]).expect(2).complains("does not exist");
    fixture.mr(&["list", "--seed", "x"]).expect(2).complains("a whole number");
}

#[test]
fn the_scratch_copy_builds_apart_from_the_original() {
    let library =
        "#![deny(warnings)]\n#[test] fn sum() { assert_eq!(driver_inner::N + driver_outer::N, 3); }";
    let fixture = Fixture::new("driver_scratch", library);
    let outer = Fixture::new("driver_outer", "pub const N: u8 = 2;");
    let dependencies = "driver_inner.path = \"inner\"\ndriver_outer = { path = \"../driver_outer\" }\n";
    fixture.write("Cargo.toml", fixture.read("Cargo.toml") + dependencies);
    fixture
        .write("inner/Cargo.toml", manifest("driver_inner"))
        .write("inner/src/lib.rs", "pub const N: u8 = 1;");
    fixture.cargo(&["test", "--lib"]).expect(0);

    let workspace = fixture.workspace();
    workspace.build_quietly().unwrap();
    let mut scratch = Scratch::open(&workspace, "test").unwrap();
    assert_ne!(Scratch::open(&workspace, "test").unwrap().root(), scratch.root());
    let edit = |path: &str, text: &str| Edits::from([(path.into(), text.to_owned())]);

    let build =
        scratch.build(&edit("inner/src/lib.rs", "#![deny(warnings)] pub const N: u8 = (5);"), &[]).unwrap();
    assert!(build.succeeded, "{}", build.failure_text());
    Run::of(&mut build.programs[0].command()).expect(101).says("left: 7");
    assert_eq!(build.log.matches("Compiling").count(), 2, "only the members are built again: {}", build.log);
    let again = fixture.cargo(&["test", "--lib"]).expect(0);
    assert!(!again.stderr.contains("Compiling"), "{}", again.stderr);

    let text = "\u{feff}// é\r\nconst BAD: u8 = \"x\";";
    let build = scratch.build(&edit("src/lib.rs", text), &[&build.programs[0]]).unwrap();
    let span = &build.errors[0].spans[0];
    assert_eq!((span.path.as_path(), &text[span.bytes.clone()]), (Path::new("src/lib.rs"), "\"x\""));

    assert!(scratch.build(&Edits::from([(outer.root.join("src/lib.rs"), String::new())]), &[]).is_err());
    assert_eq!(fixture.read("src/lib.rs"), library);
}

#[test]
#[cfg(target_os = "linux")]
fn a_test_program_and_its_children_end_however_the_command_does() {
    use std::process::Stdio;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    let library = r#"
        #[mr_runtime::metamorphic(domain(x = 7..=7), dmo = "Neg(y)", rel = "eq(f)")]
        pub fn stuck(x: u8, y: i32) -> u8 {
            // Like a daemon, it leaves the process group.
            let mut sleep = std::process::Command::new("sleep");
            let mut child = std::os::unix::process::CommandExt::process_group(sleep.arg("600"), 0).spawn().unwrap();
            std::fs::write("pids.new", format!("{} {}", std::process::id(), child.id())).unwrap();
            std::fs::rename("pids.new", "pids").unwrap();
            child.wait().unwrap();
            x
        }"#;
    let fixture = Fixture::new("driver_children", library);
    let wait_until = |what: &str, holds: &dyn Fn() -> bool| {
        let mut polls = (0..12_000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
        assert!(polls.any(|_| holds()), "{what}");
    };
    let expect_all_ended = || {
        for pid in fixture.read("pids").split(' ') {
            let state = || std::fs::read_to_string(format!("/proc/{pid}/stat"));
            wait_until("a process lives on", &|| !state().is_ok_and(|state| !state.contains(") Z ")));
        }
        std::fs::remove_file(fixture.root.join("pids")).unwrap();
    };

    fixture.mr(&["regions", "--samples=1", "--timeout-ms=2000"]).expect(2).complains("at x = 7, y = ");
    expect_all_ended();

    let end_with = |signal: Signal, status: Option<i32>| {
        let mut command = fixture.mr_command();
        let mut child = command.args(["report", "--timeout=600"]).stderr(Stdio::null()).spawn().unwrap();
        wait_until("the function was not called", &|| fixture.root.join("pids").exists());
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), status);
        expect_all_ended();
    };
    end_with(Signal::INT, Some(130));
    end_with(Signal::TERM, Some(130));
    end_with(Signal::KILL, None);

    // So does a build.
    let function = &library[library.find("pub fn").unwrap()..];
    fixture.write("build.rs", format!("{function}\nfn main() {{ stuck(0, 0); }}"));
    end_with(Signal::KILL, None);
}
