//! The field's usual table: a row for each scenario, and a column for each algorithm.

use gridsweep_analysis::number::duration;
use gridsweep_core::Result;

use super::bounds::Bounds;
use super::leads::{self, Lead};
use super::tabulation::{Tabulation, WriteCsv, sign, verdict_rows};
use super::{BestKnown, Column, Row, Typeset, TypesetCell, values_data};
use crate::document::{Bolding, Fault, Outcome, Statistic};
use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};
use crate::wording::{capitalized, decimals_for, fixed};

/// A published value may have been rounded down by this share.
const ROUNDING_IN_PRINT: f64 = 0.005;
const USUAL_DIGITS: usize = 4;
const PERCENT_DECIMALS: usize = 2;

/// A table that is being filled in.
struct ValuesTable<'g, 's, 'a> {
    evidence: &'g Evidence<'s, 'a>,
    measure: Measure<'s>,
    algorithms: Vec<usize>,
    statistics: Vec<Statistic>,
    bounds: Bounds,
    /// One for each chosen scenario, or none.
    best_known: Vec<Option<f64>>,
}

/// The table of the metric's own values.
pub fn values<'a>(
    evidence: &Evidence<'_, 'a>,
    best_known: Option<&BestKnown>,
) -> Outcome<Tabulation<'a>> {
    let subject = evidence.subject;
    let mut algorithms = evidence.algorithms()?;
    if !subject.lists_algorithms() {
        algorithms.sort_unstable();
    }
    let statistics = subject.request.statistics.clone().unwrap_or(vec![Statistic::Mean]);
    let grid = ValuesTable {
        evidence,
        measure: evidence.measure(false),
        algorithms,
        statistics,
        bounds: Bounds::of(evidence)?,
        best_known: best_known.map(|it| it.of_each(subject)).transpose()?.unwrap_or_default(),
    };
    grid.check_best_known()?;
    let data = values_data::rows(
        evidence,
        &grid.algorithms,
        grid.bounds.means.clone(),
        grid.best_known.clone(),
    )?;
    grid.tabulate(data)
}

/// The table of each algorithm's ratio to the baseline, or its difference from it.
pub fn verdicts<'a>(evidence: &Evidence<'_, 'a>) -> Outcome<Tabulation<'a>> {
    let grid = ValuesTable {
        evidence,
        measure: evidence.measure(true),
        algorithms: evidence.rivals()?,
        statistics: vec![Statistic::Mean],
        bounds: Bounds::default(),
        best_known: Vec::new(),
    };
    grid.tabulate(verdict_rows(evidence))
}

impl Statistic {
    fn word(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::Mean => "mean",
            Self::Deviation => "deviation",
        }
    }
}

impl<'a> ValuesTable<'_, '_, 'a> {
    fn tabulate(&self, data: WriteCsv<'a>) -> Outcome<Tabulation<'a>> {
        let subject = self.evidence.subject;
        let scenarios = subject.first_scenarios(&subject.scenarios);
        let labels = subject.wording.scenarios(&subject.scenarios).columns(&scenarios);
        let mut table = self.empty_table(&labels.headings);
        let leads =
            leads::by_scenario(self.evidence, &self.measure, &scenarios, &self.contenders())?;
        for (place, (&scenario, keys)) in scenarios.iter().zip(&labels.rows).enumerate() {
            self.add_scenario(&mut table, scenario, keys, place, &leads[place])?;
        }
        let has_rivals = self.algorithms.iter().any(|&it| self.evidence.is_rival(it));
        if has_rivals && self.evidence.across.is_none() {
            table.rows.push(self.overall_row(&table)?);
        }
        let title = self.measure.label();
        let mut legend = self.evidence.runs_in_words(&self.measure, &self.algorithms);
        if has_rivals {
            legend += &format!(" {}", self.legend());
        }
        if self.statistics.contains(&Statistic::Deviation) {
            subject.note("Deviation: the standard deviation, which a single run lacks.");
        }
        let note = subject.footnote(&legend);
        Ok(Tabulation { title, typeset: table, note, data })
    }

    /// A value that no plan can reach was copied wrongly, or is of another instance.
    fn check_best_known(&self) -> Outcome<()> {
        let design = self.evidence.subject.design;
        let scenarios = &self.evidence.subject.scenarios;
        for ((&scenario, known), bound) in
            scenarios.iter().zip(&self.best_known).zip(&self.bounds.means)
        {
            if let (Some(known), Some(bound)) = (known, bound)
                && design.runs_on_one_instance(scenario).is_some()
                && *known < bound * (1.0 - ROUNDING_IN_PRINT)
            {
                let label = &design.scenarios[scenario].label;
                let cause = format!("it has {known} for {label}, where no plan can beat {bound}");
                return Err(Fault::new("best_known", cause));
            }
        }
        Ok(())
    }

    /// The algorithms that can be the best of a row. Where values are changes from the baseline,
    /// that competes too. Across a key each algorithm has its own baseline, so none can.
    fn contenders(&self) -> Vec<usize> {
        if self.evidence.across.is_some() {
            return Vec::new();
        }
        let baseline = self.measure.baseline.map(|_| self.evidence.baseline());
        self.algorithms.iter().copied().chain(baseline).collect()
    }

    /// Adds a row for each statistic. The scenario has this `place` among those chosen.
    fn add_scenario(
        &self,
        table: &mut Typeset,
        scenario: usize,
        keys: &[String],
        place: usize,
        lead: &Lead,
    ) -> Result<()> {
        let mut rows = Vec::new();
        for &statistic in &self.statistics {
            rows.push(self.readings(scenario, statistic)?);
        }
        // The bound goes in the row of means, since it is a mean too. In the row of best values it
        // would mislead, because the best instance may lie below the mean bound.
        let main_row = self.statistics.iter().position(|&it| it == Statistic::Mean).unwrap_or(0);
        let decimals = self.decimals(&self.measure, &rows[main_row]);
        for (row, (&statistic, readings)) in self.statistics.iter().zip(&rows).enumerate() {
            let mut entries: Vec<TypesetCell> =
                keys.iter().map(|key| key.as_str().into()).collect();
            if self.names_statistics() {
                entries.push(statistic.word().into());
            }
            let has_best = statistic != Statistic::Deviation && self.evidence.across.is_none();
            let mut values = self.entries(&self.measure, readings, decimals, has_best);
            if statistic == Statistic::Mean {
                self.show_lead(lead, &mut values);
            }
            entries.extend(values);
            if row == main_row {
                let shown = |mean: &Option<f64>| mean.map(|it| text(&self.measure, it, decimals));
                entries.extend(self.best_known.get(place).map(shown).map(TypesetCell::or_none));
                entries.extend(self.bounds.means.get(place).map(shown).map(TypesetCell::or_none));
                entries.extend(self.bounds.proved.get(place).map(|count| count.as_str().into()));
            }
            entries.resize(table.columns.len(), TypesetCell::default());
            table.push(entries);
        }
        Ok(())
    }

    fn names_statistics(&self) -> bool {
        self.statistics != [Statistic::Mean]
    }

    fn empty_table(&self, key_headings: &[String]) -> Typeset {
        let subject = self.evidence.subject;
        let mut columns: Vec<Column> = key_headings.iter().map(Column::text).collect();
        if self.names_statistics() {
            columns.push(Column::text(""));
        }
        let key_columns = columns.len();
        for &algorithm in &self.algorithms {
            let is_bold = subject.is_emphasized(algorithm);
            columns.push(Column { is_bold, ..Column::number(subject.name(algorithm)) });
        }
        if !self.best_known.is_empty() {
            columns.push(Column::number("Best known"));
        }
        let has_proofs = !self.bounds.proved.is_empty();
        if !self.bounds.means.is_empty()
            && let Some(bound) = &subject.design.vocabulary.bound
        {
            let heading = if has_proofs { "optimum".into() } else { subject.wording.key(bound) };
            columns.push(Column::number(capitalized(&heading)));
            if !has_proofs {
                subject.note(format!("No plan can beat its instance's {heading}."));
            }
        }
        if has_proofs {
            columns.push(Column::number("Proved"));
            subject.note(
                "Proved: the instances whose optimum is known. Elsewhere a lower bound stands in.",
            );
        }
        Typeset { columns, key_columns, rows: Vec::new() }
    }

    /// Each algorithm's statistic in a scenario. Only the mean has a verdict.
    fn readings(&self, scenario: usize, statistic: Statistic) -> Result<Vec<Option<Reading>>> {
        let comparison = self.evidence.comparison();
        let mut column = comparison.results.column(comparison.metric);
        let mut readings = Vec::new();
        for &algorithm in &self.algorithms {
            let mean = self.evidence.reading(&self.measure, scenario, algorithm);
            let value = match statistic {
                Statistic::Mean => {
                    readings.push(mean);
                    continue;
                }
                Statistic::Best => values_data::best_of(
                    &self.measure.criterion,
                    &column.cell(scenario, algorithm)?,
                ),
                Statistic::Deviation => {
                    comparison.mean(scenario, algorithm).and_then(|it| it.deviation)
                }
            };
            readings.push(mean.zip(value).map(|(mean, value)| Reading {
                value,
                verdict: None,
                ..mean
            }));
        }
        Ok(readings)
    }

    /// A row has the same decimals throughout: those that its smallest value needs.
    fn decimals(&self, measure: &Measure, readings: &[Option<Reading>]) -> usize {
        let digits = self.evidence.subject.request.digits;
        if measure.is_ratio() {
            return digits.unwrap_or(USUAL_DIGITS) - 1;
        }
        if measure.is_percent() && digits.is_none() {
            return PERCENT_DECIMALS;
        }
        let digits = digits.unwrap_or(USUAL_DIGITS);
        let sizes: Vec<f64> =
            readings.iter().flatten().map(|it| measure.shown(it.value).abs()).collect();
        if measure.metric.whole && sizes.iter().all(|size| size.fract() == 0.0) {
            return 0;
        }
        let largest = sizes.iter().copied().fold(0.0, f64::max);
        let smallest = sizes.into_iter().filter(|&size| size > 0.0).fold(largest, f64::min);
        // A value that is next to nothing must not give the others a tail of digits.
        decimals_for(smallest.max(largest / 30.0), digits)
    }

    /// The best value is in bold, and so is any that prints the same.
    fn entries(
        &self,
        measure: &Measure,
        readings: &[Option<Reading>],
        decimals: usize,
        has_best: bool,
    ) -> Vec<TypesetCell> {
        let complete = readings.iter().flatten().filter(|reading| !reading.is_incomplete);
        // If the values are changes from the baseline, "no change" competes to be the best too.
        let values: Vec<f64> =
            complete.map(|reading| reading.value).chain(self.measure.no_change()).collect();
        let best = values_data::best_of(&self.measure.criterion, &values)
            .filter(|_| has_best && values.len() > 1);
        let best_text = best.map(|best| text(measure, best, decimals));
        let mut entries = Vec::new();
        for reading in readings {
            entries.push(match *reading {
                None => TypesetCell::none(),
                Some(Reading { value, is_incomplete: true, .. }) => {
                    self.evidence.subject.note_brackets();
                    format!("({})", text(measure, value, decimals)).into()
                }
                Some(Reading { value, verdict, .. }) => {
                    let text = text(measure, value, decimals);
                    TypesetCell {
                        is_bold: Some(&text) == best_text.as_ref(),
                        text,
                        sign: verdict.and_then(sign),
                        is_underlined: false,
                    }
                }
            });
        }
        entries
    }

    /// Marks what the tests show in a row of means, which has a cell for each algorithm.
    fn show_lead(&self, lead: &Lead, cells: &mut [TypesetCell]) {
        for (cell, &algorithm) in cells.iter_mut().zip(&self.algorithms) {
            cell.is_underlined = lead.is_held_by(algorithm);
            if self.evidence.subject.request.bold == Bolding::NotWorse {
                cell.is_bold = lead.is_led_by(algorithm) || lead.is_unbeaten(algorithm);
            }
        }
    }

    fn overall_row(&self, table: &Typeset) -> Result<Row> {
        let evidence = self.evidence;
        let measure = evidence.measure(true);
        let all = evidence.readings(&measure, &evidence.subject.scenarios)?;
        let readings: Vec<Option<Reading>> = self.algorithms.iter().map(|&it| all[it]).collect();
        let baseline = evidence.subject.name(evidence.baseline());
        let label = if self.measure.baseline.is_some() {
            "Overall".to_owned()
        } else if measure.is_ratio() {
            format!("Overall ratio to {baseline}")
        } else {
            format!("Overall difference from {baseline}")
        };
        let mut entries = vec![label.into()];
        entries.resize(table.key_columns, TypesetCell::default());
        let mut values =
            self.entries(&measure, &readings, self.decimals(&measure, &readings), true);
        self.show_lead(&leads::overall(evidence, &measure, &all, &self.contenders())?, &mut values);
        entries.extend(values);
        entries.resize(table.columns.len(), TypesetCell::default());
        Ok(Row { entries, is_summary: true })
    }

    fn legend(&self) -> String {
        let criterion = self.measure.criterion;
        let signs = format!(
            "Against {}: +\u{a0}better, −\u{a0}worse, ≈\u{a0}equivalent, and unresolved if unmarked.",
            self.evidence.reference().name(self.evidence.subject)
        );
        if self.evidence.across.is_some() {
            return signs;
        }
        format!(
            "{signs} Bold: the {} in its row{}{}. Underlined: shown to be better than every \
             other in its row. The last row is the {}mean over scenarios.",
            if criterion.higher_is_better { "highest" } else { "lowest" },
            if self.measure.baseline.is_some() { ", the baseline included" } else { "" },
            match self.evidence.subject.request.bold {
                Bolding::Best => "",
                Bolding::NotWorse => ", and each mean that is not shown to be worse than it",
            },
            if self.evidence.measure(true).is_ratio() { "geometric " } else { "" },
        )
    }
}

fn text(measure: &Measure, value: f64, decimals: usize) -> String {
    if measure.is_time() { duration(value) } else { fixed(measure.shown(value), decimals) }
}
