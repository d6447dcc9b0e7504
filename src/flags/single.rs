//! The flags of the commands that solve one instance.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridsweep_library::{
    Breakdowns, ImageFormat, InstanceKeys, Library, Solved, TableView, Value, Wants,
    require_format, spare_inputs,
};

use super::{Output, Threads};
use crate::console::{Console, Format};

#[derive(clap::Args)]
pub struct Single {
    /// `name` or `name(key=value, ...)`; `gridsweep list STUDY` has them all
    #[arg(short, long = "algorithm", value_name = "ALG", required = true, num_args = 1..)]
    algorithms: Vec<String>,
    /// The seed of whatever is random
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    pub presentation: Presentation,
}

#[derive(clap::Args)]
pub struct Presentation {
    /// Also draw the result, into a .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct Columns {
    /// Which heading holds a column, as data_mbit=FileSize. It may be given several times
    #[arg(long = "column", value_name = "COLUMN=HEADING")]
    pairs: Vec<String>,
    /// Which sheet of a workbook to read. With several files, it may be given for each, as
    /// jobs=Monday
    #[arg(long = "sheet", value_name = "NAME")]
    sheets: Vec<String>,
}

#[derive(clap::Args)]
pub struct OtherKeys {
    /// Any other scenario key; `gridsweep list STUDY` has them all. It may be given several times
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
}

impl Single {
    /// Solves the instance. `export` is a file that the command will then write from the plans,
    /// with the extension of its format. All outputs are checked before the work.
    pub fn solve(
        &self,
        library: &Library,
        keys: InstanceKeys,
        export: Option<(&Path, &str)>,
    ) -> Result<Solved> {
        let wants = self.check_outputs(&keys, export)?;
        let library = self.threads.apply(library);
        let instance = library.read(keys, self.seed)?;
        Ok(library.solve(&instance, &self.algorithms, wants)?)
    }

    /// The same, with each plan broken down by what `by` names.
    pub fn solve_by(
        &self,
        library: &Library,
        keys: InstanceKeys,
        export: Option<(&Path, &str)>,
        by: &str,
    ) -> Result<(Solved, Breakdowns)> {
        self.check_outputs(&keys, export)?;
        Ok(self.threads.apply(library).solve_by(keys, self.seed, &self.algorithms, by)?)
    }

    /// Checks the files that will be written, and gives what they need.
    fn check_outputs(&self, keys: &InstanceKeys, export: Option<(&Path, &str)>) -> Result<Wants> {
        let mut wants = self.presentation.wants()?;
        let inputs = keys.files();
        if let Some((path, extension)) = export {
            spare_inputs(path, &inputs)?;
            require_format(path, extension)?;
            wants.plan = true;
        }
        if let Some(plot) = &self.presentation.plot {
            spare_inputs(plot, &inputs)?;
        }
        Ok(wants)
    }

    /// Solves the instance, writes the best plan as CSV if a file is given, and shows the results.
    pub fn solve_and_show(
        &self,
        library: &Library,
        keys: InstanceKeys,
        plan_out: Option<&Path>,
        console: &Console,
    ) -> Result<()> {
        let solved = self.solve(library, keys, plan_out.zip(Some("csv")))?;
        if let Some(path) = plan_out {
            solved.write_best_records(path)?;
            let algorithm = &solved.best().algorithm;
            console.note(format_args!("Wrote the plan of {algorithm} to {}", path.display()));
        }
        self.presentation.show(&solved, console)
    }
}

impl Presentation {
    /// Whether these flags need the algorithms' plans or charts. It fails if the plot's format is
    /// not known.
    pub fn wants(&self) -> Result<Wants> {
        let image = self.plot.as_deref().map(ImageFormat::of).transpose()?;
        Ok(Wants { plan: self.output.format == Format::Json, chart: image.is_some() })
    }

    pub fn show(&self, solved: &Solved, console: &Console) -> Result<()> {
        if let Some(path) = &self.plot {
            solved.write_plot(path)?;
        }
        let format = self.output.format;
        console.with_fidelity(&solved.fidelity, format, || match format {
            Format::Json => console.write(|out| solved.write_json(out)),
            _ => console.table(&for_people(solved.table().view(), format), format),
        })?;
        let optimal = solved.proved_optimal().join(", ");
        if !optimal.is_empty() && format != Format::Json {
            console
                .remark(format_args!("Optimal, since the lower bound is met: {optimal}"), format)?;
        }
        Ok(())
    }

    /// Shows and draws each group's results. CSV and JSON have only those, since they are one
    /// table.
    pub fn show_by(&self, solved: &Solved, groups: &Breakdowns, console: &Console) -> Result<()> {
        if let Some(path) = &self.plot {
            groups.write_plot(path)?;
        }
        let format = self.output.format;
        console.with_fidelity(&solved.fidelity, format, || {
            if format == Format::Table {
                console.table(&for_people(solved.table().view(), format), format)?;
                console.line("")?;
            }
            console.table(&for_people(groups.table().view(), format), format)
        })
    }
}

/// A table in text leaves out the columns that have no value.
fn for_people(mut table: TableView, format: Format) -> TableView {
    if format == Format::Table {
        table.drop_empty_columns();
    }
    table
}

impl Columns {
    /// Sets the scenario keys `column` and `sheet`.
    pub fn set(&self, keys: &mut InstanceKeys) -> Result<()> {
        for (key, values) in [("column", &self.pairs), ("sheet", &self.sheets)] {
            if !values.is_empty() {
                keys.set(key, values.join(", "))?;
            }
        }
        Ok(())
    }
}

impl OtherKeys {
    pub fn set(&self, keys: &mut InstanceKeys) -> Result<()> {
        for pair in &self.settings {
            let not_a_pair = || format!("--set takes KEY=VALUE, not `{pair}`");
            let (key, value) = pair.split_once('=').with_context(not_a_pair)?;
            keys.set(key.trim(), Value::parse(value.trim()))?;
        }
        Ok(())
    }
}
