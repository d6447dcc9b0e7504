//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use gridsweep_library::analysis::Fidelity;
use gridsweep_library::{Monitor, TableView};

use crate::progress::Indicator;

const LINE_WIDTH: usize = 100;

/// The reader of standard output has gone, as `head` does. That is no fault.
#[derive(Debug, thiserror::Error)]
#[error("the pipe is closed")]
pub struct PipeClosed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

#[derive(Clone)]
pub struct Console {
    indicator: Arc<Indicator>,
}

impl Console {
    pub fn new() -> Self {
        Self { indicator: Arc::new(Indicator::start()) }
    }

    /// Callbacks that show the library's progress and notes here.
    pub fn monitor(&self) -> Monitor {
        let indicator = self.indicator.clone();
        let console = self.clone();
        Monitor::default()
            .on_progress(move |progress| indicator.update(progress))
            .on_note(move |text| console.note(text))
    }

    pub fn end_progress(&self) {
        self.indicator.end();
    }

    /// Writes a line to standard error. It may quote a stranger's results, so no control character
    /// gets through to the terminal.
    pub fn note(&self, text: impl Display) {
        let is_control = |it: char| it.is_control() && it != '\n' && it != '\t';
        self.indicator.write_line(&text.to_string().replace(is_control, " "));
    }

    pub fn line(&self, text: impl Display) -> Result<()> {
        self.write(|out| writeln!(out, "{text}"))
    }

    pub fn table(&self, table: &TableView, format: Format) -> Result<()> {
        self.write(|out| match format {
            Format::Table => table.write_text(out),
            Format::Csv => table.write_csv(out),
            Format::Json => table.write_json(out),
        })
    }

    /// Prints words that go with a table. They go to standard output beside a text table, and to
    /// standard error with CSV or JSON, so that a program can parse the output.
    pub fn remark(&self, text: impl Display, format: Format) -> Result<()> {
        if format == Format::Table {
            return self.line(text);
        }
        self.note(text);
        Ok(())
    }

    /// Shows some results, and how close they are to a record: first if they are far from it.
    pub fn with_fidelity(
        &self,
        fidelity: &Fidelity,
        format: Format,
        show: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if let Some(warning) = &fidelity.warning {
            self.remark(format_args!("{}\n", wrapped(warning, "", "")), format)?;
        }
        show()?;
        for sentence in &fidelity.sentences {
            self.remark(format_args!("\n{}", wrapped(sentence, "", "")), format)?;
        }
        Ok(())
    }

    /// Writes to standard output. The work is done by then, so the progress bar goes.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.end_progress();
        let mut stdout = BufWriter::new(io::stdout().lock());
        match fill(&mut stdout).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(PipeClosed.into()),
            written => written.context("cannot write to standard output"),
        }
    }
}

/// Breaks text into lines. The first starts with `lead`, and the rest with `margin`.
pub fn wrapped(text: &str, lead: &str, margin: &str) -> String {
    let layout = textwrap::Options::new(LINE_WIDTH).initial_indent(lead).subsequent_indent(margin);
    textwrap::fill(text, layout.word_splitter(textwrap::WordSplitter::NoHyphenation))
}
