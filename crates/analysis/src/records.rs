//! The rows of the tables that `compare` and `run` print.

use gridsweep_stats::{Contrast, Paired};
use gridsweep_store::CellId;

use crate::notes::{RECONSTRUCTION, joined, timing_note};
use crate::number::counted;
use crate::{
    Across, Cell, Comparison, Omission, Ranking, Record, Row, Sampling, Standing, Table, TableView,
    Verdict, VerdictCounts,
};

/// What the `scenario` column says in a row that is of all scenarios.
const ALL_SCENARIOS: &str = "overall";

/// A mean ratio or difference, with its 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Estimate {
    /// The geometric mean ratio, or the mean difference.
    pub value: Option<f64>,
    /// The interval's lower end.
    pub low: Option<f64>,
    /// The interval's upper end.
    pub high: Option<f64>,
}

impl Estimate {
    /// The estimate of `paired` if it is of this `contrast`, and an empty one if not.
    fn of(paired: &Paired, contrast: Contrast) -> Self {
        if paired.contrast != contrast {
            return Self::default();
        }
        let interval = paired.interval();
        Self {
            value: paired.estimate(),
            low: interval.map(|interval| interval.low),
            high: interval.map(|interval| interval.high),
        }
    }
}

/// The columns of a ratio and of a difference, each with the ends of its interval.
fn estimate_fields(ratio: Estimate, difference: Estimate) -> [(&'static str, Cell); 6] {
    [
        ("ratio", ratio.value.into()),
        ("ratio_low", ratio.low.into()),
        ("ratio_high", ratio.high.into()),
        ("difference", difference.value.into()),
        ("difference_low", difference.low.into()),
        ("difference_high", difference.high.into()),
    ]
}

/// A row of `compare`: one algorithm against the baseline.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct VerdictRecord<'a> {
    /// The scenario's label, or `overall`.
    pub scenario: &'a str,
    /// The algorithm's label.
    pub algorithm: &'a str,
    /// The baseline's label.
    pub baseline: &'a str,
    /// The metric's name.
    pub metric: &'a str,
    /// The pairs that have a value on both sides.
    pub pairs: usize,
    /// The pairs that do not.
    pub dropped: usize,
    /// The algorithm's value over the baseline's.
    pub ratio: Estimate,
    /// The algorithm's value less the baseline's, where there is no ratio.
    pub difference: Estimate,
    /// The pairs where the algorithm is the better.
    pub wins: usize,
    /// The pairs that are equal but for rounding.
    pub ties: usize,
    /// The pairs where the baseline is the better.
    pub losses: usize,
    /// The p-value of the signed-rank test, where there is a sample to test.
    pub p_value: Option<f64>,
    /// The same after Holm's adjustment.
    pub p_holm: Option<f64>,
    /// The rank-biserial correlation: 1 if the algorithm's value is always the higher.
    pub effect: Option<f64>,
    /// The conclusion, such as that the algorithm is better than the baseline.
    pub verdict: Verdict,
    /// If it is unresolved, about how many pairs would settle it.
    pub instances_needed: Option<usize>,
    /// What else a reader must know, such as why it is incomplete.
    pub note: Option<String>,
}

impl Record for VerdictRecord<'_> {
    fn fields(self) -> Vec<(&'static str, Cell)> {
        let mut fields = vec![
            ("scenario", self.scenario.into()),
            ("algorithm", self.algorithm.into()),
            ("baseline", self.baseline.into()),
            ("metric", self.metric.into()),
            ("pairs", self.pairs.into()),
            ("dropped", self.dropped.into()),
        ];
        fields.extend(estimate_fields(self.ratio, self.difference));
        fields.extend([
            ("wins", self.wins.into()),
            ("ties", self.ties.into()),
            ("losses", self.losses.into()),
            ("p_value", self.p_value.map(Cell::PValue).into()),
            ("p_holm", self.p_holm.map(Cell::PValue).into()),
            ("effect", self.effect.into()),
            ("verdict", self.verdict.word().into()),
            ("instances_needed", self.instances_needed.into()),
            ("note", self.note.into()),
        ]);
        fields
    }
}

/// A row of the ranking: one algorithm over all scenarios.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RankingRecord<'a> {
    /// Its place, counted from 1. Algorithms that tie share a place.
    pub rank: Option<usize>,
    /// The algorithm's label.
    pub algorithm: &'a str,
    /// The algorithm's value over the baseline's.
    pub ratio: Estimate,
    /// The algorithm's value less the baseline's, where there is no ratio.
    pub difference: Estimate,
    /// The verdict over all scenarios.
    pub verdict: Option<Verdict>,
    /// How many scenarios have each verdict. The baseline has none.
    pub verdicts: Option<VerdictCounts>,
    /// The mean time for an instance.
    pub elapsed_ns: Option<f64>,
    /// What else a reader must know, such as why it has no rank.
    pub note: Option<String>,
}

impl Record for RankingRecord<'_> {
    fn fields(self) -> Vec<(&'static str, Cell)> {
        let count = |verdict| self.verdicts.map(|counts| counts.get(verdict)).into();
        let mut fields = vec![("rank", self.rank.into()), ("algorithm", self.algorithm.into())];
        fields.extend(estimate_fields(self.ratio, self.difference));
        fields.extend([
            ("verdict", self.verdict.map(Verdict::word).into()),
            ("better", count(Verdict::Better)),
            ("equivalent", count(Verdict::Equivalent)),
            ("worse", count(Verdict::Worse)),
            ("unresolved", count(Verdict::Unresolved)),
            ("incomplete", count(Verdict::Incomplete)),
            ("elapsed_ns", self.elapsed_ns.map(Cell::Nanoseconds).into()),
            ("note", self.note.into()),
        ]);
        fields
    }
}

impl<'a> Comparison<'a> {
    /// A record for each row, by scenario and then algorithm.
    pub fn records(&self) -> impl Iterator<Item = VerdictRecord<'a>> {
        self.rows.iter().map(|row| self.record(row))
    }

    /// The same as a table.
    pub fn table(&self) -> TableView<'_> {
        self.table_of(self.rows.iter().collect())
    }

    /// Some rows of this comparison or of its [`Ranking`], with the columns of `compare`.
    pub fn table_of<'r>(&'r self, rows: Vec<&'r Row>) -> TableView<'r> {
        let keeps_column = self.column_filter();
        let mut table = match &self.across {
            Some(across) => self.table_across(across, rows),
            None => TableView::of_records(rows.len(), move |at| self.record(rows[at])),
        };
        table.retain_columns(keeps_column);
        table
    }

    /// Across a key, the baseline is a value, and the row's own value has a column before that.
    fn table_across<'r>(&'r self, across: &'r Across, rows: Vec<&'r Row>) -> TableView<'r> {
        let mut columns = Table::of_records::<VerdictRecord>([]).columns;
        let place = columns.iter().position(|name| name == "baseline").expect("a usual column");
        columns.insert(place, across.key.to_owned());
        TableView::new(columns, rows.len(), move |at| {
            let scenarios =
                [rows[at].scenario, rows[at].scenario.and_then(|it| across.baseline_of(it))];
            let values = scenarios.map(|it| Cell::from(it.and_then(|it| across.value(it))));
            let mut cells = self.record(rows[at]).cells();
            cells.splice(place..=place, values);
            cells
        })
    }

    /// A row of this comparison or of its [`Ranking`], in words and plain numbers.
    pub fn record(&self, row: &Row) -> VerdictRecord<'a> {
        let paired = &row.paired;
        let higher_is_better = self.criterion.higher_is_better;
        VerdictRecord {
            scenario: row.scenario.map_or(ALL_SCENARIOS, |at| &self.design.scenarios[at].label),
            algorithm: self.label(row.algorithm),
            baseline: self.label(if self.across.is_some() { row.algorithm } else { self.baseline }),
            metric: &self.metric.name,
            pairs: paired.pairs(),
            dropped: paired.dropped,
            ratio: Estimate::of(paired, Contrast::Ratio),
            difference: Estimate::of(paired, Contrast::Difference),
            wins: if higher_is_better { paired.higher } else { paired.lower },
            ties: paired.ties,
            losses: if higher_is_better { paired.lower } else { paired.higher },
            p_value: paired.test.map(|test| test.p_value),
            p_holm: row.p_holm,
            effect: paired.test.and_then(|test| test.effect),
            verdict: row.verdict,
            instances_needed: row.instances_needed,
            note: self.note(row),
        }
    }

    fn note(&self, row: &Row) -> Option<String> {
        let overlaps = row.scenario.is_some_and(|it| self.sampling(it) == Sampling::Overlapping);
        let baseline_is_reconstruction =
            self.across.is_none() && self.design.algorithms[self.baseline].reconstruction;
        joined([
            self.omission_in(row, |cell, base| self.omission_against(cell, base))
                .map(|it| it.describe(self.metric)),
            self.baseline_omission_note(row),
            overlaps.then(|| "the windows overlap".to_owned()),
            self.reconstruction_note(row.algorithm),
            baseline_is_reconstruction.then(|| format!("baseline: {RECONSTRUCTION}")),
        ])
    }

    fn baseline_omission_note(&self, row: &Row) -> Option<String> {
        let omission = self.omission_in(row, |cell, base| self.omission_against(base, cell))?;
        Some(format!("baseline: {}", omission.describe(self.metric)))
    }

    fn reconstruction_note(&self, algorithm: usize) -> Option<String> {
        self.design.algorithms[algorithm].reconstruction.then(|| RECONSTRUCTION.to_owned())
    }

    /// All the omissions that `find` finds in a row's cells, given each with its baseline.
    fn omission_in(
        &self,
        row: &Row,
        find: impl Fn(CellId, CellId) -> Option<Omission>,
    ) -> Option<Omission> {
        let scenarios = match &row.scenario {
            Some(scenario) => std::slice::from_ref(scenario),
            None => self.scenarios(),
        };
        let cells = scenarios.iter().map(|&scenario| CellId { scenario, algorithm: row.algorithm });
        cells.filter_map(|cell| find(cell, self.baseline_of(cell)?)).reduce(Omission::and)
    }

    /// A test of whether to keep a column, given its name. It drops the `ratio` columns or the
    /// `difference` columns if no row uses them.
    fn column_filter(&self) -> impl Fn(&str) -> bool + use<> {
        let has_ratios = self.criterion.contrast == Contrast::Ratio;
        let has_differences =
            !has_ratios || self.rows.iter().any(|row| row.paired.contrast == Contrast::Difference);
        move |name| {
            if name.starts_with(Contrast::Ratio.word()) {
                has_ratios
            } else if name.starts_with(Contrast::Difference.word()) {
                has_differences
            } else {
                true
            }
        }
    }
}

impl Ranking {
    /// A record for each algorithm, from the best.
    pub fn records<'a>(&self, comparison: &Comparison<'a>) -> Vec<RankingRecord<'a>> {
        self.standings.iter().map(|standing| standing.record(comparison)).collect()
    }

    /// The same as a table. It has `incomplete` and `note` only if there is something to say.
    pub fn table(&self, comparison: &Comparison) -> Table {
        let keeps_column = comparison.column_filter();
        let has_incomplete =
            self.standings.iter().any(|it| it.verdicts.get(Verdict::Incomplete) > 0);
        let mut table = Table::of_records(self.records(comparison));
        table.retain_columns(|name, is_empty| match name {
            "incomplete" => has_incomplete,
            "note" => !is_empty,
            "elapsed_ns" => comparison.design.is_timed(),
            _ => keeps_column(name),
        });
        table
    }

    /// What [`Self::table`] shows, as its heading.
    pub fn caption(&self, comparison: &Comparison) -> String {
        format!(
            "{} against {}: the mean {} over {}, its verdict with any 95% interval, and how many \
             scenarios have each verdict",
            comparison.metric.name,
            comparison.label(comparison.baseline),
            comparison.scale_word(),
            counted(comparison.scenarios().len() as u64, "scenario"),
        )
    }

    /// The table of `compare --overall`: a row for each algorithm but the baseline, in the
    /// comparison's order.
    pub fn overall_table<'r>(&'r self, comparison: &'r Comparison) -> TableView<'r> {
        let mut rows: Vec<&Row> = self.standings.iter().flat_map(|it| &it.overall).collect();
        rows.sort_by_key(|row| comparison.place_of(row.algorithm));
        comparison.table_of(rows)
    }
}

impl Standing {
    fn record<'a>(&self, comparison: &Comparison<'a>) -> RankingRecord<'a> {
        let estimate = |contrast: Contrast| match &self.overall {
            Some(row) => Estimate::of(&row.paired, contrast),
            // The baseline has no row against itself, so it shows a value with no interval.
            None if contrast == comparison.criterion.contrast => {
                Estimate { value: self.figure, ..Estimate::default() }
            }
            None => Estimate::default(),
        };
        RankingRecord {
            rank: self.rank,
            algorithm: comparison.label(self.algorithm),
            ratio: estimate(Contrast::Ratio),
            difference: estimate(Contrast::Difference),
            verdict: self.verdict(),
            verdicts: self.overall.is_some().then_some(self.verdicts),
            elapsed_ns: self.mean_nanoseconds,
            note: joined([
                self.omission.map(|omission| omission.describe(comparison.metric)),
                self.overall.as_ref().and_then(|row| comparison.baseline_omission_note(row)),
                timing_note(&comparison.design.algorithms[self.algorithm]),
                comparison.reconstruction_note(self.algorithm),
            ]),
        }
    }
}
