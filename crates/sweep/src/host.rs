//! What this process brings to the work: its code, its threads and its caller's callbacks.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use gridsweep_core::{Error, Monitor, Result, SimdLevel};
use gridsweep_input::hash_file;
use gridsweep_store::Machine;
use rayon::{ThreadPool, ThreadPoolBuilder};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::ProgramDefaults;

/// How work is carried out. None of these settings changes a result, though a different executable
/// makes stored rows out of date.
#[derive(Clone)]
pub struct Host {
    /// The most threads to use.
    pub threads: usize,
    /// The vector instructions to use.
    pub simd: SimdLevel,
    /// Who is told of progress, and may cancel.
    pub monitor: Monitor,
    /// The code that is running.
    pub executable: Arc<Executable>,
    /// How users' programs are run.
    pub programs: ProgramDefaults,
}

/// The file that holds gridsweep's code. Any rebuild may change results, whatever its version says,
/// so stored rows are reused only if this file's hash is the same.
#[derive(Debug, Default)]
pub struct Executable {
    /// The library that holds the code, or `None` if the code is in the process's own executable.
    module: Option<PathBuf>,
    launcher: Vec<String>,
    hash: OnceLock<Result<String>>,
}

impl Default for Host {
    fn default() -> Self {
        Self {
            threads: available_threads(),
            simd: SimdLevel::detect(),
            monitor: Monitor::default(),
            executable: Arc::default(),
            programs: ProgramDefaults::default(),
        }
    }
}

impl Host {
    /// The record of computing rows here on this many threads.
    pub(crate) fn machine(&self, threads: usize) -> Machine {
        let cpus = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        let system = System::new_with_specifics(cpus);
        let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim());
        Machine { cpu: cpu.to_owned(), simd: self.simd.name(), threads }
    }
}

impl Executable {
    /// Code that another program has loaded from `module`, as Python does. The words of `launcher`,
    /// followed by the path of a copy of that file, must start gridsweep's command line.
    pub fn loaded_from(module: PathBuf, launcher: Vec<String>) -> Self {
        Self { module: Some(module), launcher, hash: OnceLock::new() }
    }

    /// A path that opens the file.
    pub fn path(&self) -> Result<PathBuf> {
        match &self.module {
            Some(module) => Ok(module.clone()),
            // This name still opens the running code after a rebuild has replaced the file.
            None if cfg!(target_os = "linux") => Ok("/proc/self/exe".into()),
            None => std::env::current_exe().map_err(Error::new),
        }
    }

    /// The words that go before the path of a copy of the file, to run that copy.
    pub fn launcher(&self) -> &[String] {
        &self.launcher
    }

    /// The hash of the file, as it was when this was first asked.
    pub fn hash(&self) -> Result<&str> {
        let hash = self.hash.get_or_init(|| hash_file(&self.path()?));
        hash.as_deref().map_err(Clone::clone)
    }
}

/// A new pool for one piece of work. Unlike rayon's global pool, it has exactly this many threads
/// whatever else the process does.
pub(crate) fn thread_pool(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::new(format!("cannot start {threads} threads: {error}")))
}

/// How many threads this process may use. Slurm does not always confine a job to its CPUs, so the
/// count in Slurm's variables is a limit too.
fn available_threads() -> usize {
    let count_in = |variable| std::env::var(variable).ok()?.parse::<NonZero<usize>>().ok();
    let of_job = count_in("SLURM_CPUS_PER_TASK").or_else(|| count_in("SLURM_CPUS_ON_NODE"));
    let of_process = std::thread::available_parallelism().ok();
    of_process.into_iter().chain(of_job).min().map_or(1, NonZero::get)
}
