//! Runs `cargo test` on shipping.rs, whose fault a relation catches, and shows the report.

use std::process::{Command, ExitCode};

fn main() -> std::io::Result<ExitCode> {
    println!("{}", include_str!("shipping.rs"));
    println!("$ cargo test --test shipping\n");
    let mut cargo = Command::new(env!("CARGO"));
    let run = cargo.args(["test", "--test", "shipping"]).current_dir(env!("CARGO_MANIFEST_DIR")).output()?;
    let printed = String::from_utf8_lossy(&run.stdout);
    let Some(start) = printed.find("metamorphic relation violated") else {
        eprintln!("The fault was not caught.\n{printed}{}", String::from_utf8_lossy(&run.stderr));
        return Ok(ExitCode::FAILURE);
    };
    printed[start..].lines().take_while(|line| !line.is_empty()).for_each(|line| println!("{line}"));
    println!("\nThe test failed, as it should: it found the one weight at which the tariff is wrong.");
    Ok(ExitCode::SUCCESS)
}
