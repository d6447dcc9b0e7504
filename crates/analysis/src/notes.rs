//! What a reader must know of some algorithms, wherever their results appear.

use gridsweep_store::{AlgorithmRecord, Design};

use crate::number::listed;

/// What a table's `note` says of a reconstruction.
pub(crate) const RECONSTRUCTION: &str = "reconstruction";

/// What a table's `note` says of an algorithm's time.
pub(crate) fn timing_note(algorithm: &AlgorithmRecord) -> Option<String> {
    let note = if algorithm.in_python { "in Python" } else { "time not comparable" };
    algorithm.source.as_ref().map(|_| note.to_owned())
}

/// A sentence on the programs whose times include a pipe, if there are any.
pub fn foreign_times(design: &Design) -> Option<String> {
    let piped = design.algorithms.iter().filter(|algorithm| algorithm.is_timed_with_a_pipe());
    let names = listed(piped.map(|algorithm| algorithm.label.as_str()));
    (!names.is_empty()).then(|| times_not_comparable(&names))
}

/// The sentence that sets apart the times of the users' programs that have these `names`.
pub fn times_not_comparable(names: &str) -> String {
    format!(
        "The times of {names} include the overhead of calling a separate process, so they are \
         not comparable with the rest."
    )
}

/// A sentence on those of `algorithms` whose rows cannot repeat, if there are any.
pub fn unrepeatable_rows<'a>(
    algorithms: impl IntoIterator<Item = &'a AlgorithmRecord>,
) -> Option<String> {
    let marked = algorithms.into_iter().filter(|algorithm| algorithm.unrepeatable);
    let names = listed(marked.map(|algorithm| algorithm.label.as_str()));
    (!names.is_empty()).then(|| {
        format!(
            "The rows of {names} cannot repeat: one instance and seed gave two different results."
        )
    })
}

/// A sentence on the reconstructions among `algorithms`, if there are any.
pub fn reconstructions<'a>(
    algorithms: impl IntoIterator<Item = &'a AlgorithmRecord>,
) -> Option<String> {
    let marked = algorithms.into_iter().filter(|algorithm| algorithm.reconstruction);
    let names: Vec<&str> = marked.map(|algorithm| algorithm.label.as_str()).collect();
    let subject = match names[..] {
        [] => return None,
        [only] => format!("{only} is a reconstruction"),
        _ => format!("{} are reconstructions", listed(names)),
    };
    Some(format!("{subject}, which may differ from what the original authors ran."))
}

/// Joins the notes that are present with semicolons, or gives `None` if there are none.
pub(crate) fn joined(notes: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    notes.into_iter().flatten().reduce(|all, note| format!("{all}; {note}"))
}
