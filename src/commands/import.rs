//! `gridsweep import`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use gridsweep_core::Direction;
use gridsweep_library::store::quoted;
use gridsweep_library::{ImportColumns, Library, Source};

use crate::console::Console;

/// Make a results folder of another program's table, for `compare`, `report` and `paper`
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    gridsweep import runs.csv --algorithm method --instance seed --scenario tasks,vms \
    --minimize makespan\n  \
    gridsweep import wide.xlsx --out results/theirs --instance seed --maximize throughput")]
pub struct Import {
    /// CSV or other text, an .xlsx workbook, or Parquet
    file: PathBuf,
    /// The results folder [default: results/NAME, after the file]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The column of algorithms' names. Without it, each column of numbers is an algorithm
    #[arg(long, value_name = "COLUMN")]
    algorithm: Option<String>,
    /// The column that tells instances apart. Rows with one value of it are a pair
    #[arg(long, value_name = "COLUMN")]
    instance: String,
    /// The columns that tell scenarios apart
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    scenario: Vec<String>,
    /// The scenario columns whose values each have instances of their own, even under one name
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    independent: Vec<String>,
    #[command(flatten)]
    metrics: Metrics,
    /// The algorithm that the others are compared with [default: the first]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    baseline: Option<String>,
    /// The sheet of a workbook to read
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl Import {
    pub fn run(self, library: &Library, console: &Console) -> Result<()> {
        let mut table = Source::from(&self.file);
        if let Some(sheet) = &self.sheet {
            table = table.with_sheet(sheet);
        }
        let usual_folder = Path::new("results").join(self.file.file_stem().unwrap_or_default());
        let out = self.out.unwrap_or(usual_folder);
        let trimmed = |names: Vec<String>| names.iter().map(|it| it.trim().to_owned()).collect();
        let columns = ImportColumns {
            algorithm: self.algorithm,
            instance: self.instance,
            scenario: trimmed(self.scenario),
            independent: trimmed(self.independent),
            metrics: self.metrics.0,
            baseline: self.baseline,
        };
        library.import(&table, &columns, &out)?;
        console.note(format_args!("Results are in {}", out.display()));
        let folder = quoted(&out);
        console.note(format_args!(
            "\nNext: `gridsweep compare {folder}` or `gridsweep report {folder}`"
        ));
        Ok(())
    }
}

/// The values of `--minimize` and `--maximize` in the order that they were written, which clap's
/// derived parser does not keep.
struct Metrics(Vec<(String, Direction)>);

const METRIC_FLAGS: [(&str, Direction, &str); 2] = [
    ("minimize", Direction::Lower, "Metrics where lower is better. The first written is primary"),
    ("maximize", Direction::Higher, "Metrics where higher is better"),
];

impl clap::Args for Metrics {
    fn augment_args(command: Command) -> Command {
        command.args(METRIC_FLAGS.map(|(flag, _, help)| {
            let argument = Arg::new(flag).long(flag).help(help).value_name("METRICS");
            argument.value_delimiter(',').action(ArgAction::Append)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Metrics {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut metrics = Vec::new();
        for (flag, direction, _) in METRIC_FLAGS {
            let places = matches.indices_of(flag).into_iter().flatten();
            for (place, name) in places.zip(matches.get_many::<String>(flag).unwrap_or_default()) {
                metrics.push((place, (name.trim().to_owned(), direction)));
            }
        }
        metrics.sort_by_key(|&(place, _)| place);
        Ok(Self(metrics.into_iter().map(|(_, metric)| metric).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
