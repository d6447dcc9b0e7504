//! A workflow while it is being read.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use gridsweep_core::{Error, Result, checkpoint, require};
use gridsweep_input::{Remarks, counted, excerpt};

use super::WorkflowFile;
use crate::graph::{MAX_EDGES, MAX_TASKS};
use crate::problem::MAX_AMOUNT;
use crate::{Edge, Graph};

/// Tasks and edges by name.
#[derive(Default)]
pub(super) struct Draft {
    names: Vec<String>,
    numbers: HashMap<String, u32>,
    times: Vec<f64>,
    edges: Vec<Edge>,
    pub has_bytes: bool,
    /// How often each thing was repaired, by what it is and what was done with it.
    repairs: BTreeMap<[&'static str; 2], usize>,
}

/// The files that one task reads, and those that it writes with their sizes.
#[derive(Default)]
pub(super) struct Files<'a> {
    read: BTreeSet<&'a str>,
    written: BTreeMap<&'a str, Option<f64>>,
}

impl Draft {
    /// Adds a task with its one run time, or with its time on each machine.
    pub fn task(&mut self, name: &str, times: &[Option<f64>]) -> Result<()> {
        checkpoint(times.len());
        require!(self.names.len() < MAX_TASKS, "it is past the limit of 2^24 tasks");
        let is_new = self.numbers.insert(name.to_owned(), self.names.len() as u32).is_none();
        require!(is_new, "two tasks are named {}", excerpt(name));
        self.names.push(name.to_owned());
        let missing = || Error::new(format!("task {} has no run time", excerpt(name)));
        let place = |error: Error| error.at(format_args!("task {}", excerpt(name)));
        for time in times {
            let time =
                self.amount(time.ok_or_else(missing)?, "negative run time").map_err(place)?;
            self.times.push(time);
        }
        Ok(())
    }

    /// Adds an edge between two tasks that are known already.
    pub fn edge(&mut self, from: &str, to: &str, data: f64) -> Result<()> {
        checkpoint(1);
        require!(self.edges.len() < MAX_EDGES, "it is past the limit of 2^27 edges");
        let place =
            |error: Error| error.at(format_args!("the edge {} -> {}", excerpt(from), excerpt(to)));
        let number = |name: &str| {
            let unknown = || place(Error::new(format!("there is no task {}", excerpt(name))));
            self.numbers.get(name).copied().ok_or_else(unknown)
        };
        let [from, to] = [number(from)?, number(to)?];
        let data = self.amount(data, "negative size").map_err(place)?;
        self.edges.push(Edge { from, to, data });
        Ok(())
    }

    /// Adds a file to a task's `files`. Its `link` says which way it goes.
    pub fn file<'a>(
        &mut self,
        files: &mut Files<'a>,
        name: &'a str,
        link: &str,
        size: Option<f64>,
    ) -> Result<()> {
        let place = |error: Error| error.at(format_args!("the file {}", excerpt(name)));
        let size =
            size.map(|size| self.amount(size, "negative size")).transpose().map_err(place)?;
        let link = link.to_lowercase();
        if !["input", "output", "inout", "checkpoint", "none"].contains(&link.as_str()) {
            return Err(place(Error::new(format!("{} is not input or output", excerpt(&link)))));
        }
        if link.starts_with("in") {
            files.read.insert(name);
        }
        if link.contains("out") {
            files.written.entry(name).or_insert(size);
        }
        Ok(())
    }

    /// Gives each edge so far the bytes of the files that its parent writes and its child reads.
    /// There is one `Files` for each task. Such formats may state an edge at both of its ends.
    pub fn size_edges_by(&mut self, files: &[Files]) -> Result<()> {
        self.has_bytes = true;
        self.edges.sort_by_key(|edge| (edge.from, edge.to));
        self.edges.dedup();
        for edge in &mut self.edges {
            let written = &files[edge.from as usize].written;
            let read = &files[edge.to as usize].read;
            // A fork writes many files and a join reads many, so the shorter list is walked.
            let candidates: Vec<&&str> = if written.len() < read.len() {
                written.keys().filter(|file| read.contains(**file)).collect()
            } else {
                read.iter().filter(|file| written.contains_key(**file)).collect()
            };
            checkpoint(written.len().min(read.len()));
            for file in candidates {
                let missing = || Error::new(format!("the file {} has no size", excerpt(file)));
                edge.data += written[file].ok_or_else(missing)?;
            }
        }
        Ok(())
    }

    fn amount(&mut self, amount: f64, if_negative: &'static str) -> Result<f64> {
        require!(amount.abs() <= MAX_AMOUNT, "{amount:e} is not a number up to the limit of 1e30");
        if amount < 0.0 {
            self.repair(if_negative, "taken as 0");
        }
        Ok(if amount > 0.0 { amount } else { 0.0 })
    }

    /// Counts something that was not as it should be.
    pub fn repair(&mut self, what: &'static str, done: &'static str) {
        *self.repairs.entry([what, done]).or_default() += 1;
    }

    /// Notes what has been repaired so far, as being in the file at `path`.
    pub fn note_repairs(&mut self, path: &Path, remarks: &mut Remarks) {
        for ([what, done], count) in std::mem::take(&mut self.repairs) {
            remarks.note(path, format_args!("{} {done}", counted(count, what)));
        }
    }

    /// Checks the graph, and notes what was repaired in the file at `path`.
    pub fn finish(mut self, path: &Path, remarks: &mut Remarks) -> Result<WorkflowFile> {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_by_key(|edge| (edge.from, edge.to));
        edges.dedup_by(|repeat, first| {
            let is_repeat = (repeat.from, repeat.to) == (first.from, first.to);
            if is_repeat {
                first.data += repeat.data;
                self.repair("repeated edge", "merged, with the data added up");
            }
            is_repeat
        });
        let graph = Arc::new(Graph::new(self.names.len(), edges, &self.names)?);
        self.note_repairs(path, remarks);
        remarks.revise(0);
        let columns = self.times.len() / self.names.len();
        let Self { names, times, has_bytes, .. } = self;
        Ok(WorkflowFile {
            graph,
            names: names.into(),
            times,
            columns,
            machine_names: Vec::new(),
            has_bytes,
        })
    }
}

/// The number in an attribute, which an error calls `what`.
pub(super) fn number(text: &str, what: &str) -> Result<f64> {
    let wrong = |_| Error::new(format!("`{what}` is {}, which is not a number", excerpt(text)));
    text.trim().parse().map_err(wrong)
}
