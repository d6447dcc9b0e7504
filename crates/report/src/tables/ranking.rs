//! The algorithms in order over all chosen scenarios.

use std::collections::HashSet;

use gridsweep_analysis::number::{counted, duration};
use gridsweep_analysis::{Comparison, Ranking, Standing, Table, Verdict};
use gridsweep_stats::Interval;

use super::tabulation::{Tabulation, held};
use super::{Column, Typeset, TypesetCell};
use crate::document::Outcome;
use crate::evidence::Evidence;
use crate::measure::{Measure, Reading};
use crate::wording::{capitalized, decimals_for, fixed};

const MAX_ROWS: usize = 200;
/// Ends that still agree with this many more decimals differ only by rounding.
const MOST_EXTRA_DECIMALS: usize = 7;
const COUNTED_VERDICTS: [Verdict; 4] =
    [Verdict::Better, Verdict::Equivalent, Verdict::Worse, Verdict::Unresolved];

pub fn tabulate<'a>(evidence: &Evidence<'_, 'a>) -> Outcome<Tabulation<'a>> {
    let subject = evidence.subject;
    let measure = evidence.measure(true);
    let chosen = evidence.present_in_all(subject.algorithms.clone(), &subject.scenarios)?;
    let runs = evidence.runs_in_words(&measure, &chosen);
    let (standings, data) = evidence.with_ranking(&subject.scenarios, |comparison, ranking| {
        among(comparison, ranking, &chosen.into_iter().collect())
    })?;
    let readings = evidence.readings(&measure, &subject.scenarios)?;

    let has_counts = subject.scenarios.len() > 1;
    let mut columns = vec![Column::number("Rank"), Column::text("Algorithm")];
    columns.extend(estimate_columns(&measure));
    columns.push(Column::text("Verdict"));
    if has_counts {
        columns.push(Column::number("+/≈/−/?"));
    }
    let is_timed = subject.design.is_timed();
    if is_timed {
        columns.push(Column::number("Time"));
    }
    let mut table = Typeset { columns, key_columns: 2, rows: Vec::new() };
    for standing in subject.first(standings, MAX_ROWS, "algorithms") {
        let algorithm = standing.algorithm;
        let verdict = standing.omission.map(|_| Verdict::Incomplete).or(standing.verdict());
        let mut entries = vec![
            TypesetCell::or_none(standing.rank.map(|rank| rank.to_string())),
            TypesetCell::from(subject.name(algorithm)).bold(subject.is_emphasized(algorithm)),
        ];
        entries.extend(estimate_entries(&measure, readings[algorithm]));
        entries.push(verdict.map_or("baseline", Verdict::word).into());
        if has_counts {
            let counts = COUNTED_VERDICTS.map(|verdict| standing.verdicts.get(verdict).to_string());
            entries
                .push(TypesetCell::or_none(standing.overall.is_some().then(|| counts.join("/"))));
        }
        if is_timed {
            entries.push(TypesetCell::or_none(standing.mean_nanoseconds.map(duration)));
        }
        table.push(entries);
    }

    let scenarios = counted(subject.scenarios.len() as u64, "scenario");
    let mut legend = format!("{runs} Ranks go by the means alone.");
    if is_timed {
        legend += " Time is the mean for an instance.";
    }
    if has_counts {
        legend +=
            " +/≈/−/?: the scenarios in which it is better, equivalent, worse and unresolved.";
    }
    let title = format!("{}, over {scenarios}", measure.label());
    Ok(Tabulation { title, typeset: table, note: subject.footnote(&legend), data: held(data) })
}

/// The standings of the chosen algorithms, with their ranks among each other, and their data.
fn among(
    comparison: &Comparison,
    ranking: &Ranking,
    chosen: &HashSet<usize>,
) -> (Vec<Standing>, Table) {
    let all = ranking.table(comparison);
    let mut data = Table::new(&all.columns);
    let mut standings: Vec<Standing> = Vec::new();
    let mut previous_rank = None;
    for (standing, mut row) in ranking.standings.iter().zip(all.rows) {
        if chosen.contains(&standing.algorithm) {
            let rank = match standings.last() {
                Some(tied) if standing.rank == previous_rank => tied.rank,
                _ => standing.rank.map(|_| standings.len() + 1),
            };
            previous_rank = standing.rank;
            row[0] = rank.into();
            data.push(row);
            standings.push(Standing { rank, ..standing.clone() });
        }
    }
    (standings, data)
}

pub fn estimate_columns(measure: &Measure) -> [Column; 2] {
    [Column::number(capitalized(measure.criterion.contrast.word())), Column::number("95% interval")]
}

/// A ratio or a difference, and its interval.
pub fn estimate_entries(measure: &Measure, reading: Option<Reading>) -> [TypesetCell; 2] {
    let Some(reading) = reading else { return [TypesetCell::none(), TypesetCell::none()] };
    let digits = measure.subject.request.digits.unwrap_or(if measure.is_ratio() { 4 } else { 3 });
    let size =
        if measure.is_ratio() { reading.value.max(1.0) } else { measure.shown(reading.value) };
    let decimals = decimals_to_tell_apart(measure, reading.interval, decimals_for(size, digits));
    let text = |value: f64| fixed(measure.shown(value), decimals);
    if reading.is_incomplete {
        measure.subject.note_brackets();
        return [format!("({})", text(reading.value)).into(), TypesetCell::none()];
    }
    let interval = reading.interval.map(|it| format!("[{}, {}]", text(it.low), text(it.high)));
    [text(reading.value).into(), TypesetCell::or_none(interval)]
}

/// At least `usual` decimals, and as many more as keep an interval's ends apart from each other and
/// from no change.
fn decimals_to_tell_apart(measure: &Measure, interval: Option<Interval>, usual: usize) -> usize {
    let Some(Interval { low, high }) = interval else { return usual };
    let no_change = measure.criterion.no_change();
    let keeps_apart = |decimals: &usize| {
        let text = |value: f64| fixed(measure.shown(value), *decimals);
        let pairs = [(low, high), (low, no_change), (high, no_change)];
        pairs.into_iter().all(|(one, other)| one == other || text(one) != text(other))
    };
    (usual..=usual + MOST_EXTRA_DECIMALS).find(keeps_apart).unwrap_or(usual)
}
