use std::path::PathBuf;

use anyhow::Result;

use super::Environment;
use crate::single::{Request, Single, path_value};

/// Map the tasks of one ETC matrix to its machines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridsweep map times.csv -a min-min -a 'kpb(percent=50)'")]
pub struct Map {
    /// The matrix: a row for each task, or one value on each line
    file: PathBuf,
    /// The size of a file that has no header
    #[arg(long, value_name = "TASKSxMACHINES")]
    shape: Option<String>,
    #[command(flatten)]
    single: Single,
}

impl Map {
    pub fn run(self, environment: &Environment) -> Result<()> {
        let values = vec![
            ("file", Some(path_value(&self.file)?)),
            ("shape", self.shape.as_deref().map(Into::into)),
        ];
        let request = Request { study: "mapping", values, ..Request::default() };
        self.single.presentation.show(&self.single.solve(environment, request)?)
    }
}
