//! Checks, before work starts, that the memory it needs is available to this process.

use gridsweep_core::{Algorithm, Error, ErrorKind, Result, Scenario};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Host;

/// Work that needs less than this is let through, since asking the system takes milliseconds.
const TRIFLE: u64 = 64 << 20;
/// What a thread takes whatever it does: a stack, and the allocator's arena for it.
const THREAD_OVERHEAD: u64 = 80 << 20;

/// The most memory that one thread will need, and for what.
#[derive(Default)]
pub(crate) struct Need<'a> {
    bytes: u64,
    work: Option<(&'a Scenario, &'a Algorithm)>,
}

impl<'a> Need<'a> {
    /// Takes one more piece of work into account.
    pub fn include(&mut self, scenario: &'a Scenario, algorithm: &'a Algorithm) {
        let bytes = scenario.memory.saturating_add(algorithm.memory(scenario.outline.size));
        if bytes > self.bytes {
            *self = Self { bytes, work: Some((scenario, algorithm)) };
        }
    }

    /// How many of the `wanted` threads there is memory for. Fails if not even one fits.
    pub fn threads_that_fit(&self, wanted: usize, host: &Host) -> Result<usize> {
        let Some((scenario, algorithm)) = self.work else { return Ok(wanted) };
        if self.bytes.saturating_mul(wanted as u64) < TRIFLE {
            return Ok(wanted);
        }
        let work = format!("`{}` on {}", algorithm.label, scenario.outline.label);
        let threads = copies_that_fit(self.bytes, available_bytes(), &work)?.min(wanted);
        if threads < wanted {
            host.monitor.note(format_args!(
                "note: {work} needs about {} on each thread, so {threads} of {wanted} are used",
                size(self.bytes)
            ));
        }
        Ok(threads)
    }
}

/// Refuses `work`, such as "this instance", if it needs more bytes than the process may have.
pub fn require_memory(bytes: u64, work: &str) -> Result<()> {
    if bytes >= TRIFLE {
        copies_that_fit(bytes, available_bytes(), work)?;
    }
    Ok(())
}

fn copies_that_fit(bytes: u64, available: u64, work: &str) -> Result<usize> {
    let copies = available / bytes.saturating_add(THREAD_OVERHEAD);
    if copies == 0 {
        let cause = format!(
            "{work} needs about {} of memory, and this process may have {}",
            size(bytes),
            size(available)
        );
        let error = Error::new(cause).with_kind(ErrorKind::Memory);
        return Err(error.advise("make it smaller, or give the process more"));
    }
    Ok(copies as usize)
}

/// The least of what the machine has free, and what the cgroup and the rlimits have left.
fn available_bytes() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let mut available = system.available_memory();
    let Ok(pid) = sysinfo::get_current_pid() else { return available };
    let memory_only = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
    let Some(process) = system.process(pid) else { return available };
    if let Some(cgroup) = process.cgroup_limits() {
        // The cgroup's own figure for free memory treats the page cache as used, though the kernel
        // would give that up on demand.
        available = available.min(cgroup.total_memory.saturating_sub(cgroup.rss));
    }
    available.min(left_under_rlimits(process))
}

#[cfg(target_os = "linux")]
fn left_under_rlimits(process: &sysinfo::Process) -> u64 {
    use rustix::process::{Resource, getrlimit};
    let left = |resource, used: u64| {
        getrlimit(resource).current.map_or(u64::MAX, |limit| limit.saturating_sub(used))
    };
    left(Resource::As, process.virtual_memory()).min(left(Resource::Data, process.memory()))
}

/// Other systems do not enforce these limits.
#[cfg(not(target_os = "linux"))]
fn left_under_rlimits(_: &sysinfo::Process) -> u64 {
    u64::MAX
}

fn size(bytes: u64) -> String {
    format!("{:.1} GB", bytes as f64 / 1e9)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GB: u64 = 1_000_000_000;

    #[test]
    fn work_gets_as_many_threads_as_fit_and_is_refused_with_none() {
        assert_eq!(copies_that_fit(2 * GB, 7 * GB, "it"), Ok(3));
        assert_eq!(copies_that_fit(3 * GB, 6 * GB, "it"), Ok(1));
        let error = copies_that_fit(7 * GB, 6 * GB, "it").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory);
        assert!(error.to_string().starts_with("it needs about 7.0 GB of memory"));
    }
}
