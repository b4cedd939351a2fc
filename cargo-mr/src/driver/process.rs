//! A running test program: its pipes, its time limit and its end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use mr_runtime::wire::{Decode, Description, MARKER, Message, VERSION};

use super::launcher::{self, Role};
use super::{CrashCause, Failure};
use crate::files::TempFolder;
use crate::options::RunOptions;
use crate::workspace::Program;
use crate::workspace::children::Child;

/// A line without the marker is taken in pieces of this size, so that endless output needs no memory.
const PIECE: u64 = 64 << 10;
const LONGEST_MESSAGE: u64 = 256 << 20;
const KEPT_OUTPUT: usize = 4 << 10;
/// Starting runs none of the user's function, so it is slow only on a busy machine.
pub(super) const START_LIMIT: Duration = Duration::from_secs(60);

/// How a test program is run.
#[derive(Clone, Debug)]
pub struct Launch {
    /// The longest wait for one message. What the function prints does not count as one.
    pub timeout: Duration,
    /// Further environment variables.
    pub env: Vec<(String, String)>,
    /// The most that the program may allocate, in bytes, if not the usual. `--memory-limit` wins over it.
    pub memory_limit: Option<u64>,
}

impl Launch {
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { timeout, env: Vec::new(), memory_limit: None }
    }
}

impl Default for Launch {
    fn default() -> Self {
        Self::with_timeout(Duration::from_secs(30))
    }
}

/// What the function wrote to standard output and standard error.
#[derive(Clone, Debug, Default)]
pub struct Printed {
    pub bytes: u64,
    tail: Vec<u8>,
}

impl Printed {
    /// The last few kilobytes.
    pub fn tail(&self) -> String {
        String::from_utf8_lossy(&self.tail).trim().to_owned()
    }

    fn add(&mut self, output: &[u8]) {
        self.bytes += output.len() as u64;
        self.tail.extend_from_slice(&output[output.len().saturating_sub(KEPT_OUTPUT)..]);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT_OUTPUT));
    }
}

/// A [`Printed`] that the reading threads add to.
#[derive(Clone, Default)]
pub(super) struct Log(Arc<Mutex<Printed>>);

impl Log {
    pub(super) fn lock(&self) -> MutexGuard<'_, Printed> {
        crate::jobs::lock(&self.0)
    }
}

pub(super) struct Process {
    child: Child,
    requests: Sender<String>,
    messages: Receiver<Result<Message, Failure>>,
    stderr: Log,
    /// Disconnects when standard error has been read to its end.
    stderr_open: Receiver<()>,
    /// These go after the child has ended.
    _temp: Option<TempFolder>,
    _copy_in_use: Option<Arc<()>>,
}

impl Process {
    pub(super) fn start(
        program: &Program,
        mode: &str,
        tests: &[&str],
        launch: &Launch,
        printed: &Log,
    ) -> Result<Self, Failure> {
        let mut command = program.command();
        command
            .args(["--nocapture", "--include-ignored", "--test-threads=1", "--quiet", "--exact"])
            .args(tests);
        command.env("MR_PROTOCOL", format!("{VERSION}:{mode}")).envs(launch.env.iter().cloned());
        let broken =
            |error: anyhow::Error| Failure::Broken(format!("{}: {error:#}", program.executable.display()));
        let copy_in_use = program.snapshot.as_ref().map(|it| it.restore()).transpose().map_err(broken)?;
        let (mut child, temp) = spawn(command, program, launch).map_err(|error| broken(error.into()))?;
        let (Some(mut input), Some(output), Some(mut errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };

        // A hung child stops reading, so writing to it must not block the thread that keeps the time.
        let (requests, to_send) = mpsc::channel::<String>();
        thread::spawn(move || to_send.iter().try_for_each(|text| input.write_all(text.as_bytes())));

        let (received, messages) = mpsc::sync_channel(4096);
        let log = printed.clone();
        thread::spawn(move || {
            read_messages(BufReader::with_capacity(PIECE as usize, output), &received, &log)
        });

        let stderr = Log::default();
        let (open, stderr_open) = mpsc::channel();
        let logs = [stderr.clone(), printed.clone()];
        thread::spawn(move || {
            let mut buffer = [0; 8 << 10];
            while let Ok(length @ 1..) = errors.read(&mut buffer) {
                logs.iter().for_each(|log| log.lock().add(&buffer[..length]));
            }
            drop::<Sender<()>>(open);
        });
        Ok(Self { child, requests, messages, stderr, stderr_open, _temp: temp, _copy_in_use: copy_in_use })
    }

    pub(super) fn send(&self, request: String) {
        // If the child is gone, `receive` says why.
        let _ = self.requests.send(request);
    }

    pub(super) fn receive(&self, limit: Duration) -> Result<Message, Failure> {
        match self.messages.recv_timeout(limit) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => Err(Failure::Hung(limit)),
            Err(RecvTimeoutError::Disconnected) => Err(self.cause_of_death()),
        }
    }

    fn cause_of_death(&self) -> Failure {
        let grace = Duration::from_secs(5);
        let Ok(Some(status)) = self.child.wait(grace) else {
            return Failure::Broken("it closed its standard output".to_owned());
        };
        let _ = self.stderr_open.recv_timeout(grace);
        let stderr = self.stderr.lock().tail();
        match stderr.strip_prefix(launcher::FAILED) {
            Some(cause) => Failure::Broken(cause.to_owned()),
            None => Failure::Crashed { cause: CrashCause::of(status, &stderr), stderr },
        }
    }
}

/// Starts `command`, which runs `program`, under that program's limits. A confined one gets a temp folder.
fn spawn(
    mut command: Command,
    program: &Program,
    launch: &Launch,
) -> io::Result<(Child, Option<TempFolder>)> {
    let (rules, temp) = program.confinement.as_ref().map(|it| it.rules()).transpose()?.unzip();
    command.envs(temp.as_ref().map(|temp| ("TMPDIR", temp.path())));
    let memory = program.memory_limit.or(launch.memory_limit).unwrap_or(RunOptions::DEFAULT_MEMORY);
    let mut command = launcher::wrap(command, Role::Test { memory, rules })?;
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok((Child::spawn_in_own_group(&mut command)?, temp))
}

/// Sorts the output into messages and what the function printed, which may share a line with a message.
fn read_messages(mut output: impl BufRead, messages: &SyncSender<Result<Message, Failure>>, printed: &Log) {
    let marker = memchr::memmem::Finder::new(MARKER);
    let mut line = Vec::new();
    let mut past_banner = false;
    while let Ok(1..) = output.by_ref().take(PIECE).read_until(b'\n', &mut line) {
        let start = marker.find(&line);
        let whole = line.ends_with(b"\n");
        // The end of a piece may be the first part of a marker.
        let noise = start.unwrap_or(if whole { line.len() } else { line.len().saturating_sub(MARKER.len()) });
        // The server may start a message with a line break of its own, which is not the function's.
        if past_banner && !line[..noise].trim_ascii().is_empty() {
            printed.lock().add(&line[..noise]);
        }
        if start.is_none() {
            line.drain(..noise);
            continue;
        }
        if !whole {
            let _ = output.by_ref().take(LONGEST_MESSAGE).read_until(b'\n', &mut line);
        }
        let message = match line.strip_suffix(b"\n") {
            Some(text) => parse(&text[noise + MARKER.len()..]),
            None if line.len() as u64 >= LONGEST_MESSAGE => {
                Err(Failure::Broken("a message is over 256 MiB".to_owned()))
            }
            // The child died in mid-message.
            None => return,
        };
        if messages.send(message).is_err() {
            return;
        }
        past_banner = true;
        line.clear();
    }
}

fn parse(line: &[u8]) -> Result<Message, Failure> {
    let line = str::from_utf8(line)
        .map_err(|_| Failure::Crashed { cause: CrashCause::InvalidText, stderr: String::new() })?;
    Message::from_line(line).map_err(|cause| {
        Failure::Broken(format!("{cause}; are mr-runtime and cargo-mr of the same release?"))
    })
}

/// Describes the tests of `program` that have these names, which must all be ours.
pub(crate) fn describe(program: &Program, names: &[String]) -> Result<Vec<Description>, Failure> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut descriptions = Vec::new();
    // Command lines are limited in length.
    for names in names.chunks(200) {
        let process = Process::start(program, "describe", names, &Launch::default(), &Log::default())?;
        let mut refusal = None;
        loop {
            match process.receive(START_LIMIT) {
                Ok(Message::Test(description)) => descriptions.push(*description),
                Ok(Message::Error(message)) => refusal = Some(Failure::Refused(message)),
                Ok(_) => {}
                Err(Failure::Crashed { cause: CrashCause::Exit(0), .. }) => break,
                Err(failure) => return Err(refusal.unwrap_or(failure)),
            }
        }
        refusal.map_or(Ok(()), Err)?;
    }
    Ok(descriptions)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sort(output: &[u8]) -> (usize, Printed) {
        let (sender, receiver) = mpsc::sync_channel(16);
        let log = Log::default();
        read_messages(output, &sender, &log);
        (receiver.try_iter().filter(Result::is_ok).count(), log.lock().clone())
    }

    #[test]
    fn a_message_is_found_after_any_length_of_unfinished_line() {
        let done = format!("{MARKER}Done \n");
        for length in (0..3).chain(PIECE as usize - 25..PIECE as usize + 5).chain([1 << 20]) {
            let (messages, printed) =
                sort(format!("running 1 test\n{done}{}{done}", "x".repeat(length)).as_bytes());
            assert_eq!((messages, printed.bytes), (2, length as u64));
            assert_eq!(printed.tail().len(), length.min(KEPT_OUTPUT));
        }
    }

    #[test]
    fn a_message_cut_short_is_dropped() {
        assert_eq!(sort(b"\xff\n@mr> Done \n@mr> Gro").0, 1);
    }

    #[test]
    fn text_that_is_not_utf_8_is_a_crash_and_not_a_broken_protocol() {
        assert!(matches!(
            parse(b"Error 1 \xff "),
            Err(Failure::Crashed { cause: CrashCause::InvalidText, .. })
        ));
        assert!(matches!(parse(b"Error 9 a "), Err(Failure::Broken(_))));
    }
}
