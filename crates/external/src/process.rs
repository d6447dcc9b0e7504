//! A child process that can be given a deadline, and that never outlives this one.

use std::env;
use std::io::{self, BufReader, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use gridsweep_core::{Error, Failure, Monitor, Result};
use tempfile::TempDir;

use crate::lock;
use crate::pairing::{AllowedCpus, Pairing};

/// The variables that limit numerical libraries' threads. There is already a worker for each core,
/// so each is set to 1 unless the user has set it.
const THREAD_LIMITS: [&str; 4] =
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"];
/// With this much room in the pipe, a matrix of the usual size wakes the process only once.
const PIPE_BYTES: usize = 1 << 17;
/// How long after a cancellation a process has to finish its call.
const TIME_TO_STOP: Duration = Duration::from_millis(300);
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
    deadline: Arc<Mutex<Option<Deadline>>>,
    watchdog: Option<JoinHandle<End>>,
    pairing: Arc<Pairing>,
    quick_exchanges_in_a_row: u64,
    /// How it ended, once the watchdog has said so.
    end: End,
}

/// When a process that is being waited for must be killed.
struct Deadline {
    time: Instant,
    /// It is killed sooner if this cancels the work.
    monitor: Option<Monitor>,
}

impl Deadline {
    fn after(time: Duration) -> Self {
        Self { time: Instant::now() + time, monitor: Monitor::of_this_thread() }
    }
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

/// The command that starts a user's program in `folder`.
pub fn command_in(folder: &Path, program: &str) -> Result<Command> {
    let mut command = Command::new(find_executable(program, folder)?);
    command.current_dir(folder);
    // Python would otherwise order a set of strings differently in each process.
    command.env("PYTHONHASHSEED", "0");
    for name in THREAD_LIMITS {
        if env::var_os(name).is_none() {
            command.env(name, "1");
        }
    }
    Ok(command)
}

/// Finds a program by a path from `folder`, or else by a name on the `PATH`.
pub fn find_executable(program: &str, folder: &Path) -> Result<PathBuf> {
    if let Ok(path) = which::which_in(program, env::var_os("PATH"), folder) {
        return Ok(path);
    }
    if !folder.join(program).is_file() {
        return Err(Error::new(format!("there is no program `{program}`")));
    }
    if program.contains('/') {
        return Err(Error::new(format!("`{program}` is not executable")));
    }
    let error = Error::new(format!("`{program}` is not on the PATH"));
    Err(error.advise(format!("for the file of that name, write ./{program}")))
}

impl Process {
    /// Starts a command, with pipes for its standard input and output.
    pub fn spawn(mut command: Command, cpus: AllowedCpus) -> io::Result<Self> {
        // numba's cache notices an edit only in the file of the cached function, and not in what
        // that calls. So each process begins with an empty one.
        let numba_cache = tempfile::Builder::new().prefix("gridsweep-").tempdir()?;
        command.env("NUMBA_CACHE_DIR", numba_cache.path());
        let guard = guard(&mut command, &numba_cache)?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take().expect("a pipe was asked for");
        let output = child.stdout.take().expect("a pipe was asked for");
        // If the system refuses the size, that only costs time.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&input, PIPE_BYTES);
        let deadline = Arc::new(Mutex::new(None));
        let pairing = Arc::new(Pairing::new(&child, cpus));
        let watchdog = Watchdog {
            child,
            guard,
            pairing: pairing.clone(),
            deadline: deadline.clone(),
            cancelled_at: None,
            _scratch: numba_cache,
        };
        let watchdog = thread::Builder::new().spawn(|| watchdog.watch())?;
        Ok(Self {
            input: Some(BufWriter::with_capacity(PIPE_BYTES, input)),
            output: Some(BufReader::new(output)),
            deadline,
            watchdog: Some(watchdog),
            pairing,
            quick_exchanges_in_a_row: 0,
            end: End::TimedOut,
        })
    }

    /// Lets `talk` use the pipes. At the timeout the process is killed, which ends any read or
    /// write. After a failure the process is of no more use.
    pub fn exchange<T>(
        &mut self,
        timeout: Duration,
        talk: impl FnOnce(&mut Input, &mut Output) -> io::Result<T>,
    ) -> Result<T, Failure> {
        let (Some(input), Some(output)) = (&mut self.input, &mut self.output) else {
            return Err(self.explain(&ErrorKind::BrokenPipe.into(), timeout));
        };
        let start = Instant::now();
        *lock(&self.deadline) = Some(Deadline::after(timeout));
        let result = talk(input, output);
        *lock(&self.deadline) = None;
        let is_quick = result.is_ok() && start.elapsed() < QUICK_EXCHANGE;
        self.quick_exchanges_in_a_row =
            if is_quick { self.quick_exchanges_in_a_row + 1 } else { 0 };
        if self.quick_exchanges_in_a_row >= QUICK_EXCHANGES_TO_PIN {
            self.pairing.pin();
        }
        result.map_err(|error| self.explain(&error, timeout))
    }

    /// Says why an exchange failed.
    fn explain(&mut self, error: &io::Error, timeout: Duration) -> Failure {
        if error.kind() == ErrorKind::InvalidData {
            return Failure::new("protocol", error);
        }
        match self.end(GRACE) {
            End::Exited(status) => {
                Failure::new("crash", format!("it ended without a reply ({status})"))
            }
            // The algorithm is not at fault, so this must not become a row.
            End::Interrupted => Failure::fatal("it was interrupted"),
            End::TimedOut => Failure::new(
                "timeout",
                format!("it gave no reply within {timeout:?}; `timeout` sets that"),
            ),
        }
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
        *lock(&self.deadline) = Some(Deadline::after(patience));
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

/// What the thread that watches a process has.
struct Watchdog {
    child: Child,
    guard: Option<Child>,
    pairing: Arc<Pairing>,
    deadline: Arc<Mutex<Option<Deadline>>>,
    /// When it first saw that the present work was cancelled.
    cancelled_at: Option<Instant>,
    /// The process's own folder, which is removed when the watch ends.
    _scratch: TempDir,
}

impl Watchdog {
    /// Waits for the child's end or a reason to kill it, and then ends all that it started.
    fn watch(mut self) -> End {
        let end = loop {
            self.pairing.release();
            let reason = self.reason_to_kill();
            match (self.child.try_wait(), reason) {
                (Ok(Some(status)), _) => break End::Exited(status),
                (Ok(None), None) => thread::sleep(WATCH_INTERVAL),
                (_, reason) => break reason.unwrap_or(End::TimedOut),
            }
        };
        // These fail only if there is nothing left to end.
        let _ = self.child.kill();
        let _ = self.child.wait();
        if let Some(guard) = &mut self.guard {
            // Waiting for the guard closes its input, which makes it kill the process group.
            let _ = guard.wait();
        }
        end
    }

    fn reason_to_kill(&mut self) -> Option<End> {
        let deadline = lock(&self.deadline);
        let Deadline { time, monitor } = deadline.as_ref()?;
        if monitor.as_ref().is_none_or(|monitor| monitor.check().is_ok()) {
            self.cancelled_at = None;
        } else if self.cancelled_at.get_or_insert_with(Instant::now).elapsed() >= TIME_TO_STOP {
            return Some(End::Interrupted);
        }
        (Instant::now() >= *time).then_some(End::TimedOut)
    }
}

/// Starts the guard: a shell that shares a process group with the command. When its input closes,
/// it removes the `scratch` folder and kills the whole group. The input closes however gridsweep
/// ends, even by SIGKILL, and the group includes the command's own children.
#[cfg(unix)]
fn guard(command: &mut Command, scratch: &TempDir) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"read -r _; rm -rf -- "$1"; kill -s KILL 0"#, "guard"]).arg(scratch.path());
    shell.process_group(0);
    let guard = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    command.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_: &mut Command, _: &TempDir) -> io::Result<Option<Child>> {
    Ok(None)
}
