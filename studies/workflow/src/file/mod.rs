//! Users' workflows. Each format's reader fills a [`Draft`], which makes the checks and repairs
//! that all of them need.

mod dax;
mod dot;
mod draft;
mod links;
mod stg;
mod table;
mod wfformat;

use std::sync::Arc;

use gridsweep_core::{Error, Result};
use gridsweep_input::{Content, Remarks, Source};
pub(crate) use links::read_links;
pub(crate) use table::{EDGE_COLUMNS, read_tables};

use crate::Graph;

/// The most bytes of text in a workflow's file.
const MAX_BYTES: u64 = 1 << 30;

/// A workflow as its file has it.
pub(crate) struct WorkflowFile {
    pub graph: Arc<Graph>,
    pub names: Arc<[String]>,
    /// A row for each task, with one run time or with a time for each machine.
    pub times: Vec<f64>,
    pub columns: usize,
    /// The headings of those columns, if they are machines.
    pub machine_names: Vec<String>,
    /// Whether its data is in bytes, and so in no unit of time.
    pub has_bytes: bool,
}

/// Reads a workflow in whichever format its text begins with.
pub(crate) fn read(source: &Source, remarks: &mut Remarks) -> Result<WorkflowFile> {
    let unknown = || {
        Error::new("it is not WfFormat, DAX, STG or DOT")
            .advise("give tables as --times and --edges (`times` and `edges` in a scenario)")
    };
    source.read(|content| {
        let Content::Text(lines) = content else { return Err(unknown()) };
        let text = lines.into_text(MAX_BYTES)?.replace("\r\n", "\n").replace('\r', "\n");
        let draft = match text.trim_start().chars().next() {
            None => return Err(Error::new("it is empty")),
            Some('{') => wfformat::read(&text)?,
            Some('<') => dax::read(text.trim_start())?,
            _ if stg::is_stg(&text) => stg::read(&text)?,
            _ if text.contains("graph") => dot::read(&text)?,
            _ => return Err(unknown()),
        };
        draft.finish(source.path(), remarks)
    })
}
