//! What one figure or table is of: some scenarios and algorithms of a design, with their names and
//! their styles.

mod choice;
mod groups;
mod panels;

use std::cell::RefCell;

use gridsweep_analysis::number::grouped;
use gridsweep_plot::{Named, RowLabels, Style};
use gridsweep_store::Design;
pub use groups::{Dimension, Group, by_values, grouped_by, number_of, series};

use crate::document::{Blame, Fault, Outcome, Request};
use crate::styles::Styles;
use crate::wording::{RECONSTRUCTION_MARK, Wording};

/// The most scenarios that are shown where each needs a row or a panel. The first ones are kept.
pub const MAX_SCENARIOS: usize = 120;
/// What follows the name of a user's program, where its time is shown.
const PROGRAM_MARK: &str = "‡";

pub struct Subject<'a> {
    pub request: &'a Request,
    pub design: &'a Design,
    pub wording: Wording<'a>,
    /// Positions in the design, in the order to show them in.
    pub scenarios: Vec<usize>,
    /// The algorithms' positions in the design, in the order to show them in.
    pub algorithms: Vec<usize>,
    /// Whether it shows times, in which users' programs cannot be compared with the rest.
    pub shows_times: bool,
    emphasized: Option<usize>,
    styles: &'a Styles<'a>,
    /// Sentences for the footnote, gathered so far. They explain the marks after names, and say
    /// what was left out.
    notes: RefCell<Vec<String>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        request: &'a Request,
        wording: Wording<'a>,
        styles: &'a Styles<'a>,
    ) -> Outcome<Self> {
        let design = wording.design;
        let choice::Choice { scenarios, algorithms } = choice::Choice::new(design, request)?;
        let emphasized = match (&request.emphasize, &request.default_emphasis) {
            (Some(written), _) => Some(design.find_algorithm(written).blame("emphasize")?),
            (None, Some(written)) => design.find_algorithm(written).ok(),
            (None, None) => None,
        };
        if request.emphasize.is_some() && !emphasized.is_some_and(|it| algorithms.contains(&it)) {
            return Err(Fault::new("emphasize", "that algorithm is not among those chosen"));
        }
        Ok(Self {
            request,
            design,
            wording,
            scenarios,
            algorithms,
            shows_times: false,
            emphasized,
            styles,
            notes: RefCell::default(),
        })
    }

    /// Whether the request lists its algorithms, and so gives their order.
    pub fn lists_algorithms(&self) -> bool {
        self.request.algorithms.is_some()
    }

    /// An algorithm as the results' tables have it.
    pub fn label(&self, algorithm: usize) -> &'a str {
        &self.design.algorithms[algorithm].label
    }

    /// An algorithm's name with its marks, which the notes will then explain.
    pub fn name(&self, algorithm: usize) -> String {
        self.marked(algorithm, self.wording.algorithm(algorithm))
    }

    /// Adds the mark of a user's program to `name` if times are shown, and notes what the
    /// algorithm's marks mean. The name of a reconstruction must have its own mark already.
    pub fn marked(&self, algorithm: usize, name: String) -> String {
        let record = &self.design.algorithms[algorithm];
        if record.reconstruction {
            self.note(format!(
                "{RECONSTRUCTION_MARK}\u{a0}A reconstruction, which may differ from the original."
            ));
        }
        if self.shows_times && record.in_python {
            return name + " (in Python)";
        }
        if self.shows_times && record.is_timed_with_a_pipe() {
            self.note(format!(
                "{PROGRAM_MARK}\u{a0}An external program, whose time is not comparable."
            ));
            return name + PROGRAM_MARK;
        }
        name
    }

    pub fn is_emphasized(&self, algorithm: usize) -> bool {
        self.emphasized == Some(algorithm)
    }

    pub fn style(&self, algorithm: usize) -> Style {
        let style = self.styles.of(self.design, algorithm);
        if self.is_emphasized(algorithm) { style.emphasized() } else { style }
    }

    pub fn named(&self, algorithm: usize) -> Named {
        Named { name: self.name(algorithm), style: self.style(algorithm) }
    }

    /// The names of a plot's rows, where those are algorithms.
    pub fn algorithm_rows(&self, algorithms: &[usize]) -> RowLabels {
        RowLabels {
            emphasized: algorithms.iter().position(|&it| self.is_emphasized(it)),
            ..RowLabels::plain(algorithms.iter().map(|&it| self.name(it)))
        }
    }

    /// Keeps the first `most` items, and adds a note if any were dropped. `plural` says what they
    /// are.
    pub fn first<T>(&self, mut items: Vec<T>, most: usize, plural: &str) -> Vec<T> {
        if items.len() > most {
            self.note(format!("The first {most} of {} {plural}.", grouped(items.len() as u64)));
            items.truncate(most);
        }
        items
    }

    /// As many of these scenarios as can each have a row or a panel.
    pub fn first_scenarios(&self, scenarios: &[usize]) -> Vec<usize> {
        self.first(scenarios.to_vec(), MAX_SCENARIOS, "scenarios")
    }

    /// Adds a sentence to what stands under the figure or table, unless it is there already.
    pub fn note(&self, sentence: impl Into<String>) {
        let sentence = sentence.into();
        let mut notes = self.notes.borrow_mut();
        if !notes.contains(&sentence) {
            notes.push(sentence);
        }
    }

    /// Notes that a point or a line has been left out, because it would be of less work.
    pub fn note_incomplete(&self) {
        self.note("Results are not drawn where runs failed or left work out.");
    }

    /// Notes that a value is in brackets, because it is of less work.
    pub fn note_brackets(&self) {
        self.note("In brackets: runs failed or left work out.");
    }

    /// What stands under the figure or table: `legend` and the notes, or the request's own note.
    pub fn footnote(&self, legend: &str) -> String {
        let usual = || format!("{legend} {}", self.notes.borrow().join(" ")).trim().to_owned();
        self.request.note.clone().unwrap_or_else(usual)
    }
}
