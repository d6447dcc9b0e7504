//! A place for every algorithm on every instance of each scenario, and the run that fills it.

use gridsweep_core::{Error, Failure, Result, require};
use gridsweep_input::{counted, excerpt, on_line};
use gridsweep_store::part::PendingRows;
use gridsweep_store::{Design, RowId};

use crate::layout::Layout;
use crate::runs::{MISSING, Run, Runs};

/// A table may leave this many places empty, and `MOST_PLACES_FOR_A_RUN` for each of its runs. One
/// that is sparser had the wrong columns named, and could take all memory.
const FREE_PLACES: usize = 1 << 20;
const MOST_PLACES_FOR_A_RUN: usize = 10;

pub(crate) struct Grid {
    /// The names of each scenario's instances, in order.
    pub instances: Vec<Vec<String>>,
    /// The position of the run in each place, by scenario, algorithm and instance.
    places: Vec<Option<usize>>,
}

impl Grid {
    pub fn new(runs: &Runs, layout: &Layout) -> Result<Self> {
        let (order, ranks) = sorted(&runs.instances.texts);
        let mut ranks_by_scenario = vec![Vec::new(); runs.scenarios.values.len()];
        for run in &runs.runs {
            ranks_by_scenario[run.scenario].push(ranks[run.instance]);
        }
        let algorithms = runs.algorithms.texts.len();
        let mut starts = Vec::new();
        let mut count = 0;
        for own in &mut ranks_by_scenario {
            own.sort();
            own.dedup();
            starts.push(count);
            count += algorithms * own.len();
        }
        let advice = "check --instance and --scenario";
        require!(
            count <= FREE_PLACES + MOST_PLACES_FOR_A_RUN * runs.runs.len(),
            "it has only {} of the {count} rows that its algorithms and instances make; {advice}",
            runs.runs.len()
        );

        let mut places: Vec<Option<usize>> = vec![None; count];
        for (position, run) in runs.runs.iter().enumerate() {
            let own = &ranks_by_scenario[run.scenario];
            let instance = own.partition_point(|&rank| rank < ranks[run.instance]);
            let place = starts[run.scenario] + run.algorithm * own.len() + instance;
            if let Some(earlier) = places[place].replace(position) {
                return Err(repetition(run, &runs.runs[earlier], runs, layout));
            }
        }
        require!(
            algorithms == 1 || runs.runs.len() > count / algorithms,
            "no two algorithms have the same value of {} in a scenario, so nothing is paired; \
             {advice}",
            layout.name(layout.instance)
        );

        let name = |&rank: &usize| runs.instances.texts[order[rank]].clone();
        let instances = ranks_by_scenario.iter().map(|own| own.iter().map(name).collect());
        Ok(Self { instances: instances.collect(), places })
    }

    /// Every row of the design, with a failure in each place that has no run.
    pub fn rows(&self, runs: &Runs, design: &Design) -> PendingRows {
        let absent = Failure::new(MISSING, "the table has no such row");
        let mut rows = PendingRows::default();
        for (row, run) in self.filled(design) {
            let result = match run {
                Some(run) => runs.failures.get(&run).map_or(Ok(runs.values_of(run)), Err),
                None => Err(&absent),
            };
            rows.push_values(row, result);
        }
        rows
    }

    /// A note that counts the failed rows and names the first, if there are any.
    pub fn note_on_gaps(&self, runs: &Runs, design: &Design) -> Option<String> {
        let has_failed = |run: Option<usize>| run.is_none_or(|it| runs.failures.contains_key(&it));
        let (row, run) = self.filled(design).find(|&(_, run)| has_failed(run))?;
        let count = self.places.len() - runs.runs.len() + runs.failures.len();
        let scenario = &design.scenarios[row.scenario];
        let cause = match run {
            Some(run) => format!("line {} has no value", runs.runs[run].line),
            None => "there is no row".to_owned(),
        };
        Some(format!(
            "{} counted as failed, so an algorithm that has one is `incomplete`; first, {cause} \
             for {} on instance {} of {}",
            counted(count, "missing result"),
            excerpt(&design.algorithms[row.algorithm].label),
            excerpt(&scenario.instance_names[row.instance as usize]),
            scenario.label,
        ))
    }

    /// Each place as a row of the design, with its run.
    fn filled(&self, design: &Design) -> impl Iterator<Item = (RowId, Option<usize>)> {
        let rows = design.cell_ids().flat_map(|cell| {
            let instances = 0..self.instances[cell.scenario].len() as u64;
            instances.map(move |instance| RowId {
                scenario: cell.scenario,
                algorithm: cell.algorithm,
                instance,
            })
        });
        rows.zip(self.places.iter().copied())
    }
}

fn repetition(run: &Run, earlier: &Run, runs: &Runs, layout: &Layout) -> Error {
    let instance = excerpt(&runs.instances.texts[run.instance]);
    let mut cause = format!(
        "it repeats line {}, where {} is {instance}",
        earlier.line,
        layout.name(layout.instance)
    );
    let mut advice = "remove one, or add the column that tells them apart to --scenario".to_owned();
    match layout.algorithm {
        Some(_) => cause += &format!(" for {}", excerpt(&runs.algorithms.texts[run.algorithm])),
        None => advice += ", or give it as --algorithm",
    }
    on_line(run.line, cause).advise(advice)
}

/// The positions of `names` in sorted order, and each name's place in that order. Whole numbers
/// come first, by value. Sorting keeps the order of the table's rows from changing any digit.
fn sorted(names: &[String]) -> (Vec<usize>, Vec<usize>) {
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_cached_key(|&it| (names[it].parse().unwrap_or(i128::MAX), names[it].as_str()));
    let mut ranks = vec![0; names.len()];
    for (rank, &position) in order.iter().enumerate() {
        ranks[position] = rank;
    }
    (order, ranks)
}
