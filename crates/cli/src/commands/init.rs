use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::builtin;
use crate::output::note;

/// Write a commented experiment to edit. It never overwrites a file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridsweep init mine.toml --from bpisg")]
pub struct Init {
    /// The file to write
    file: PathBuf,
    /// The built-in experiment to start from
    #[arg(long, value_name = "NAME", default_value = "braun")]
    from: String,
}

impl Init {
    pub fn run(self) -> Result<()> {
        write_new(&[(&self.file, &builtin::named(&self.from)?.text)])?;
        note(format_args!("Wrote {0}. Next: gridsweep run {0}", self.file.display()));
        Ok(())
    }
}

/// Writes none of the files if any of them exists.
fn write_new(files: &[(&Path, &str)]) -> Result<()> {
    for (path, _) in files {
        ensure!(!path.exists(), "{} exists already; choose another name", path.display());
    }
    for (path, text) in files {
        fs::create_dir_all(path.parent().unwrap_or(path))
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
