//! Runs the library's work without the GIL, in such a way that Ctrl-C stops it.
//!
//! Python handles a signal only when its main thread checks for one. Long work therefore goes to a
//! thread of its own, while the calling thread checks for signals and passes the notes and the
//! progress on to the listener.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use gridsweep::{Library, Monitor};
use pyo3::panic::PanicException;
use pyo3::prelude::*;

use crate::errors::OrRaise;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// How long Ctrl-C waits for the work to end and to store what it has. Work that is waiting for
/// something else, such as a disk, is then left to end by itself.
const GRACE: Duration = Duration::from_secs(2);
const STACK_BYTES: usize = 8 << 20;

/// A Python object with `note(text)` and `progress(stage, done, total)`, if anybody is listening.
pub type Listener<'py> = Option<Bound<'py, PyAny>>;

enum Message<T> {
    Note(String),
    Progress { stage: String, done: u64, total: u64 },
    Finished(gridsweep::Result<T>),
}

/// Runs `work` on another thread, with a library whose monitor reports to `listener`.
pub fn in_background<T: Send + 'static>(
    py: Python,
    library: &Library,
    listener: Listener,
    work: impl FnOnce(&Library) -> gridsweep::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = channel();
    let is_cancelled = Arc::new(AtomicBool::new(false));
    let (notes, progress, flag) = (sender.clone(), sender.clone(), is_cancelled.clone());
    let pace = Pace::new();
    // A send fails only if the caller was interrupted and has gone, so failures are ignored.
    let monitor = Monitor::default()
        .on_note(move |text| drop(notes.send(Message::Note(text.to_owned()))))
        .on_progress(move |now| {
            if pace.is_due() {
                let stage = now.stage.to_owned();
                drop(progress.send(Message::Progress { stage, done: now.done, total: now.total }));
            }
        })
        .cancel_when(move || flag.load(Ordering::Relaxed));
    let library = library.clone().with_monitor(monitor);
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let result = library.host.monitor.interruptible(|| work(&library));
        drop(sender.send(Message::Finished(result)));
    })?;

    let waited = wait(py, &mut receiver, listener);
    if waited.is_err() {
        is_cancelled.store(true, Ordering::Relaxed);
        py.detach(move || wait_a_little(&receiver));
    }
    waited?.or_raise()
}

/// Gives the work's result, or the exception that a signal or the listener raised.
fn wait<T: Send>(
    py: Python,
    receiver: &mut Receiver<Message<T>>,
    listener: Listener,
) -> PyResult<gridsweep::Result<T>> {
    loop {
        let borrowed = &mut *receiver;
        match (py.detach(move || borrowed.recv_timeout(SIGNAL_INTERVAL)), &listener) {
            (Ok(Message::Finished(result)), _) => return Ok(result),
            (Ok(Message::Note(text)), Some(listener)) => {
                listener.call_method1("note", (text,))?;
            }
            (Ok(Message::Progress { stage, done, total }), Some(listener)) => {
                listener.call_method1("progress", (stage, done, total))?;
            }
            (Err(RecvTimeoutError::Disconnected), _) => {
                return Err(PanicException::new_err("gridsweep's work ended in a panic"));
            }
            _ => {}
        }
        py.check_signals()?;
    }
}

fn wait_a_little<T>(receiver: &Receiver<Message<T>>) {
    let deadline = Instant::now() + GRACE;
    while let Ok(message) =
        receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        && !matches!(message, Message::Finished(_))
    {}
}

/// The first exception that Python has raised while the library was at work.
#[derive(Debug, Clone, Default)]
pub struct Raised(Arc<OnceLock<PyErr>>);

impl Raised {
    pub fn keep(&self, exception: PyErr) {
        self.0.get_or_init(|| exception);
    }
}

/// Runs `work` on this thread, which is quicker, and checks for signals at its checkpoints. If an
/// exception is left in `raised`, the work is cancelled and that is raised.
pub fn in_place<T: Send>(
    py: Python,
    raised: Raised,
    work: impl FnOnce(&Monitor) -> gridsweep::Result<T> + Send,
) -> PyResult<T> {
    let watched = raised.clone();
    let pace = Pace::new();
    let monitor = Monitor::default().cancel_when(move || {
        if pace.is_due()
            && let Err(exception) = Python::attach(|py| py.check_signals())
        {
            watched.keep(exception);
        }
        watched.0.get().is_some()
    });
    let result = py.detach(|| monitor.interruptible(|| work(&monitor)));
    match raised.0.get() {
        Some(exception) => Err(exception.clone_ref(py)),
        None => result.or_raise(),
    }
}

/// A rate limiter, which is due at most once in each [`SIGNAL_INTERVAL`].
struct Pace(Mutex<Instant>);

impl Pace {
    fn new() -> Self {
        Self(Mutex::new(Instant::now()))
    }

    fn is_due(&self) -> bool {
        let mut last = self.0.lock().expect("reading the clock never panics");
        let is_due = last.elapsed() >= SIGNAL_INTERVAL;
        if is_due {
            *last = Instant::now();
        }
        is_due
    }
}
