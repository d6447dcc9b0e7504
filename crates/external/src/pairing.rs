//! Keeps a worker on the same CPU as the thread that calls it, while its calls are quick.
//!
//! The two take turns, so one CPU is enough. But Linux prefers to wake each on an idle one, and
//! waking an idle CPU can take several times as long as a whole step of a simulation. So both are
//! pinned to the caller's CPU. The process's watchdog thread unpins them each time that it wakes,
//! which lets Linux move the pair away from a CPU that has become busy.
//!
//! Pinning only saves time, so a refusal is ignored. On other systems all of this does nothing.

#[cfg(target_os = "linux")]
pub use linux::{AllowedCpus, Pairing};
#[cfg(not(target_os = "linux"))]
pub use other::{AllowedCpus, Pairing};

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Child;
    use std::sync::Mutex;

    use rustix::thread::{CpuSet, Pid, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity};

    use crate::lock;

    /// The CPUs that the work may use, if those can be known.
    #[derive(Clone, Copy)]
    pub struct AllowedCpus(Option<CpuSet>);

    impl AllowedCpus {
        /// The CPUs that the calling thread may use at present.
        pub fn now() -> Self {
            Self(sched_getaffinity(None).ok())
        }
    }

    /// A worker, and the thread that it is pinned with.
    pub struct Pairing {
        worker: Pid,
        allowed: AllowedCpus,
        pinned_caller: Mutex<Option<Pid>>,
    }

    impl Pairing {
        /// Takes charge of a new worker, which must not keep a pin that it has inherited.
        pub fn new(worker: &Child, allowed: AllowedCpus) -> Self {
            let worker = Pid::from_child(worker);
            let pairing = Self { worker, allowed, pinned_caller: Mutex::new(None) };
            pairing.unpin(worker);
            pairing
        }

        /// Pins the worker and the calling thread to that thread's CPU, unless they are pinned.
        pub fn pin(&self) {
            let mut pinned_caller = lock(&self.pinned_caller);
            if pinned_caller.is_some() || self.allowed.0.is_none() {
                return;
            }
            let mut this_cpu = CpuSet::new();
            this_cpu.set(sched_getcpu());
            let _ = sched_setaffinity(None, &this_cpu);
            let _ = sched_setaffinity(Some(self.worker), &this_cpu);
            *pinned_caller = Some(gettid());
        }

        /// Undoes [`Self::pin`], from any thread.
        pub fn release(&self) {
            let mut pinned_caller = lock(&self.pinned_caller);
            if let Some(caller) = pinned_caller.take() {
                self.unpin(caller);
                self.unpin(self.worker);
            }
        }

        fn unpin(&self, thread: Pid) {
            if let Some(allowed) = &self.allowed.0 {
                let _ = sched_setaffinity(Some(thread), allowed);
            }
        }
    }

    #[cfg(test)]
    mod tests {
        use std::process::{Command, Stdio};

        use super::*;

        #[test]
        fn a_pair_shares_one_cpu_until_it_is_released() {
            let mut worker = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
            let pairing = Pairing::new(&worker, AllowedCpus::now());
            let cpus = || [None, Some(pairing.worker)].map(|it| sched_getaffinity(it).unwrap());
            let before = cpus();
            pairing.pin();
            let [of_caller, of_worker] = cpus();
            assert_eq!(of_caller.count(), 1);
            assert_eq!(of_worker, of_caller);
            pairing.release();
            assert_eq!(cpus(), before);
            worker.wait().unwrap();
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    use std::process::Child;

    #[derive(Clone, Copy)]
    pub struct AllowedCpus;

    impl AllowedCpus {
        pub fn now() -> Self {
            Self
        }
    }

    pub struct Pairing;

    impl Pairing {
        pub fn new(_: &Child, _: AllowedCpus) -> Self {
            Self
        }

        pub fn pin(&self) {}

        pub fn release(&self) {}
    }
}
