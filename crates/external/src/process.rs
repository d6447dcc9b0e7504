//! A child process that can be given a deadline, and that never outlives this one.

use std::io::{self, BufReader, BufWriter, ErrorKind};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::lock;
use crate::pairing::{AllowedCpus, Pairing};

/// How often the watchdog checks whether the process has ended or must be killed.
const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// How long a process usually has to end by itself once its input is closed.
pub const GRACE: Duration = Duration::from_secs(1);
/// An exchange is quick if the time to wake a CPU would be a fair part of it.
const QUICK_EXCHANGE: Duration = Duration::from_micros(500);
/// A process is pinned after this many quick exchanges in a row. By then it has started any threads
/// of its own, which would otherwise inherit the pin.
const QUICK_EXCHANGES_TO_PIN: u64 = 16;

/// The pipe to a process.
pub type Input = BufWriter<ChildStdin>;
/// The pipe from a process.
pub type Output = BufReader<ChildStdout>;

/// A running child. A watchdog thread kills it if it passes its deadline.
pub struct Process {
    /// Closing this asks the process to end.
    input: Option<Input>,
    output: Option<Output>,
    deadline: Arc<Mutex<Option<Instant>>>,
    watchdog: Option<JoinHandle<End>>,
    pairing: Arc<Pairing>,
    quick_exchanges_in_a_row: u64,
    /// How it ended, once the watchdog has said so.
    end: End,
}

/// How a process ended.
#[derive(Debug, Clone, Copy)]
pub enum End {
    /// It ended by itself.
    Exited(ExitStatus),
    /// It was killed at its deadline.
    TimedOut,
    /// It was killed because the work was cancelled.
    Interrupted,
}

impl Process {
    /// Starts a command, with pipes for its standard input and output. It is killed as soon as the
    /// count of `interruptions` rises.
    pub fn spawn(
        mut command: Command,
        interruptions: Arc<AtomicU64>,
        cpus: AllowedCpus,
    ) -> io::Result<Self> {
        let earlier_interruptions = interruptions.load(Ordering::Relaxed);
        let guard = guard(&mut command)?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take().expect("a pipe was asked for");
        let output = child.stdout.take().expect("a pipe was asked for");
        // With a larger pipe, a matrix of the usual size goes in one write and wakes the worker
        // only once. If the system refuses the size, that only costs time.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&input, 1 << 17);
        let deadline = Arc::new(Mutex::new(None));
        let watched = deadline.clone();
        let reason_to_kill = move || {
            if interruptions.load(Ordering::Relaxed) > earlier_interruptions {
                return Some(End::Interrupted);
            }
            let deadline: Instant = (*lock(&watched))?;
            (Instant::now() >= deadline).then_some(End::TimedOut)
        };
        let pairing = Arc::new(Pairing::new(&child, cpus));
        let watched_pairing = pairing.clone();
        let watchdog = thread::Builder::new()
            .spawn(move || watch(child, guard, &watched_pairing, reason_to_kill))?;
        Ok(Self {
            input: Some(BufWriter::new(input)),
            output: Some(BufReader::new(output)),
            deadline,
            watchdog: Some(watchdog),
            pairing,
            quick_exchanges_in_a_row: 0,
            end: End::TimedOut,
        })
    }

    /// Lets `talk` use the pipes. At the timeout the process is killed, which ends any read or
    /// write.
    pub fn exchange<T>(
        &mut self,
        timeout: Duration,
        talk: impl FnOnce(&mut Input, &mut Output) -> io::Result<T>,
    ) -> io::Result<T> {
        let (Some(input), Some(output)) = (&mut self.input, &mut self.output) else {
            return Err(ErrorKind::BrokenPipe.into());
        };
        let start = Instant::now();
        *lock(&self.deadline) = Some(start + timeout);
        let result = talk(input, output);
        *lock(&self.deadline) = None;
        let is_quick = result.is_ok() && start.elapsed() < QUICK_EXCHANGE;
        self.quick_exchanges_in_a_row =
            if is_quick { self.quick_exchanges_in_a_row + 1 } else { 0 };
        if self.quick_exchanges_in_a_row >= QUICK_EXCHANGES_TO_PIN {
            self.pairing.pin();
        }
        result
    }

    /// Hands over the pipe from the process, so that another thread can read it to its end.
    pub fn take_output(&mut self) -> Option<Output> {
        self.output.take()
    }

    /// Closes its input, and kills it unless it ends within `patience`. If it has ended before,
    /// this only says how.
    pub fn end(&mut self, patience: Duration) -> End {
        // Dropping the writer whole would flush it, which could block.
        drop(self.input.take().map(BufWriter::into_parts));
        *lock(&self.deadline) = Some(Instant::now() + patience);
        if let Some(watchdog) = self.watchdog.take()
            && let Ok(end) = watchdog.join()
        {
            self.end = end;
        }
        // The process may have been pinned since the watchdog's last look.
        self.pairing.release();
        self.end
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}

/// Waits for the child's end or a reason to kill it, and then ends all that it started.
fn watch(
    mut child: Child,
    guard: Option<Child>,
    pairing: &Pairing,
    reason_to_kill: impl Fn() -> Option<End>,
) -> End {
    let end = loop {
        pairing.release();
        let reason = reason_to_kill();
        match (child.try_wait(), reason) {
            (Ok(Some(status)), _) => break End::Exited(status),
            (Ok(None), None) => thread::sleep(WATCH_INTERVAL),
            (_, reason) => break reason.unwrap_or(End::TimedOut),
        }
    };
    // These fail only if there is nothing left to end.
    let _ = child.kill();
    let _ = child.wait();
    if let Some(mut guard) = guard {
        // Waiting for the guard closes its input, which makes it kill the process group.
        let _ = guard.wait();
    }
    end
}

/// Starts the guard: a shell that shares a process group with the command, and kills the whole
/// group when its input closes. The input closes however gridsweep ends, even by SIGKILL, and the
/// group includes the command's own children.
#[cfg(unix)]
fn guard(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read -r _; kill -s KILL 0"]).process_group(0);
    let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}
