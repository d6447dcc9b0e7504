//! What one figure or table is of: some scenarios and algorithms of a design, with their names and
//! their styles.

mod choice;
mod groups;
mod panels;

use std::cell::RefCell;

use gridsweep_analysis::number::grouped;
use gridsweep_plot::{Named, RowLabels, Style};
use gridsweep_store::{AlgorithmRecord, Design};
pub use groups::{Dimension, Group, by_values, grouped_by, number_of, series};

use crate::document::{Blame, Fault, Outcome, Request};
use crate::styles::Styles;
use crate::wording::{RECONSTRUCTION_MARK, Wording};

/// The most scenarios that are shown where each needs a row or a panel. The first ones are kept.
pub const MAX_SCENARIOS: usize = 120;

/// Something that a reader must be told of some algorithms.
struct NameMark {
    holds: fn(&AlgorithmRecord) -> bool,
    is_about_times: bool,
    /// What follows a name.
    sign: &'static str,
    /// What the notes say of the sign, unless it explains itself.
    meaning: Option<&'static str>,
    /// What they say after "All", if it holds for all.
    of_all: &'static str,
}

const MARKS: [NameMark; 3] = [
    NameMark {
        holds: |record| record.reconstruction,
        is_about_times: false,
        sign: RECONSTRUCTION_MARK,
        meaning: Some("A reconstruction, which may differ from the original."),
        of_all: "are reconstructions, which may differ from the originals.",
    },
    NameMark {
        holds: |record| record.in_python,
        is_about_times: true,
        sign: " (in Python)",
        meaning: None,
        of_all: "are timed in Python.",
    },
    NameMark {
        holds: AlgorithmRecord::is_timed_with_a_pipe,
        is_about_times: true,
        sign: "‡",
        meaning: Some("An external program, whose time is not comparable."),
        of_all: "are external programs, whose times include passing the data.",
    },
];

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
        self.marked(algorithm, self.wording.unmarked_algorithm(algorithm))
    }

    /// Adds an algorithm's marks to `name`, and notes what they mean. What holds for all the
    /// algorithms is said once in the notes, and marks no name.
    pub fn marked(&self, algorithm: usize, mut name: String) -> String {
        for mark in MARKS.iter().filter(|mark| self.shows_times || !mark.is_about_times) {
            let holds = |algorithm: usize| (mark.holds)(&self.design.algorithms[algorithm]);
            if !holds(algorithm) {
                continue;
            }
            let mut others = self.algorithms.iter().copied().filter(|&it| !holds(it));
            let is_among_many = self.algorithms.len() > 1 && self.algorithms.contains(&algorithm);
            match (others.next(), others.next()) {
                (None, _) if is_among_many => self.note(format!("All {}", mark.of_all)),
                // The baseline has no row of its own in many figures and tables.
                (Some(only), None) if self.algorithms.len() > 2 && self.is_baseline(only) => {
                    let baseline = self.wording.unmarked_algorithm(only);
                    self.note(format!("All but {baseline} {}", mark.of_all));
                }
                _ => {
                    name += mark.sign;
                    if let Some(meaning) = mark.meaning {
                        self.note(format!("{}\u{a0}{meaning}", mark.sign));
                    }
                }
            }
        }
        name
    }

    fn is_baseline(&self, algorithm: usize) -> bool {
        let written = self.request.baseline().filter(|_| self.request.across.is_none());
        let baseline =
            self.design.find_algorithm(written.as_ref().unwrap_or(&self.design.baseline));
        baseline.is_ok_and(|baseline| baseline == algorithm)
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
