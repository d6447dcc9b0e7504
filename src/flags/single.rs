//! The flags of the commands that solve one instance.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridsweep_library::{
    ImageFormat, InstanceKeys, Library, Solved, Value, Wants, require_format, spare_inputs,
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
        let library = self.threads.apply(library);
        let instance = library.read(keys, self.seed)?;
        Ok(library.solve(&instance, &self.algorithms, wants)?)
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
        if format == Format::Json {
            return console.write(|out| solved.write_json(out));
        }
        console.table(&solved.table().view(), format)?;
        let optimal = solved.proved_optimal().join(", ");
        if !optimal.is_empty() {
            console
                .remark(format_args!("Optimal, since the lower bound is met: {optimal}"), format)?;
        }
        Ok(())
    }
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
