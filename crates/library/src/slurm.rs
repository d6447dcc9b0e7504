//! A Slurm job array for an experiment, and a job that then assembles the tables.

use std::fs::{self, File, Permissions};
use std::io;
use std::path::{Path, PathBuf, absolute};

use gridsweep_core::{Error, Result, require};
use gridsweep_input::hash_file;
use gridsweep_store::{Folder, Staged, cannot, path_text};
use gridsweep_sweep::{Experiment, Shard, Sweep};

use crate::Library;

/// Slurm's default `MaxArraySize`. An array's indices must be below it.
pub const USUAL_MAX_ARRAY_SIZE: u64 = 1001;

const HASH_DIGITS_IN_A_NAME: usize = 12;

/// How to divide an experiment among Slurm jobs.
#[derive(Debug, Clone)]
pub struct JobArray {
    /// The experiment's file or built-in name, as the jobs are to give it to `run`.
    pub experiment: PathBuf,
    /// The results folder.
    pub out: PathBuf,
    /// How many tasks the array has.
    pub shards: u64,
    /// The cluster's `MaxArraySize`.
    pub max_array_size: u64,
    /// The value of `--simd` for the jobs, which may run on CPUs unlike this machine's.
    pub simd: String,
    /// Options for `sbatch`, for both jobs.
    pub sbatch_options: Vec<String>,
}

impl Library {
    /// Writes the jobs into the results folder, and gives the path of the script that submits them.
    pub fn slurm(&self, experiment: &Experiment, array: &JobArray) -> Result<PathBuf> {
        array.check()?;
        let stored = experiment.as_stored_in(&array.out, &self.host)?;
        Sweep::open(&stored, &array.out, Some(array.shards), &self.host)?;
        let folder = absolute_path(&Folder::at(&array.out).subfolder("slurm")?)?;
        let program = self.pin_program(&folder)?;

        let out = absolute_path(&array.out)?;
        let instances = experiment.design.instances.to_string();
        let mut words: Vec<&str> = self.host.executable.launcher().iter().map(|it| &**it).collect();
        words.extend([path_text(&program)?, "run", "--out", path_text(&out)?]);
        words.extend(["--instances", &instances, "--simd", &array.simd]);
        let working_folder = absolute_path(Path::new("."))?;
        let scripts = Scripts {
            start: format!(
                "set -eu\ncd {}\nexec {}",
                quoted_path(&working_folder)?,
                quoted(words)?
            ),
            experiment: quoted_path(&array.experiment)?,
            array,
            folder: &folder,
        };
        scripts.write()?;
        Ok(array.out.join("slurm").join("submit.sh"))
    }

    /// Copies the program to a name made of its hash, so that neither a rebuild nor a later `slurm`
    /// changes what queued jobs run.
    fn pin_program(&self, folder: &Path) -> Result<PathBuf> {
        let executable = &self.host.executable;
        let hash = executable.hash()?;
        let path = folder.join(format!("gridsweep-{}", &hash[..HASH_DIGITS_IN_A_NAME]));
        // Any file could have been given this name, so a copy is reused only if its hash matches.
        let is_plain_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
        if is_plain_file && hash_file(&path)? == hash {
            return Ok(path);
        }
        let original = executable.path()?;
        let copy = Staged::write(path.clone(), |copy| {
            io::copy(&mut File::open(&original)?, copy).map(drop)
        })?;
        copy.set_permissions(runnable(&original)?)?;
        copy.commit()?;
        Ok(path)
    }
}

impl JobArray {
    fn check(&self) -> Result<()> {
        Shard::new(0, self.shards)?;
        require!(
            self.shards <= self.max_array_size,
            "Slurm takes arrays of at most {} tasks, unless the cluster has raised its \
             MaxArraySize; use fewer shards, or give the value that `scontrol show config` has as \
             --max-array-size",
            self.max_array_size
        );
        for option in &self.sbatch_options {
            require!(
                !option.starts_with("--arr") && !option.starts_with("-a"),
                "`{option}` would replace the job array; give indices, such as 0-99%10, to \
                 submit.sh instead"
            );
        }
        require!(
            !path_text(&absolute_path(&self.out)?)?.contains('\\'),
            "Slurm cannot write logs under a path with a backslash; choose another --out"
        );
        Ok(())
    }
}

/// What the three scripts are made of. The texts are quoted for the shell already.
struct Scripts<'a> {
    /// The lines that start `run`, up to the flags in which the two jobs differ.
    start: String,
    experiment: String,
    array: &'a JobArray,
    folder: &'a Path,
}

impl Scripts<'_> {
    fn write(&self) -> Result<()> {
        let scripts = [
            ("array.sbatch", self.array_job()),
            ("assemble.sbatch", self.assembly_job()),
            ("submit.sh", self.submission()?),
        ];
        let mut staged = Vec::new();
        for (name, text) in scripts {
            let script = Staged::write(self.folder.join(name), |it| it.write_all(text.as_bytes()))?;
            script.set_permissions(runnable(self.folder)?)?;
            staged.push(script);
        }
        staged.into_iter().try_for_each(Staged::commit)
    }

    /// The script of the job array. The number of shards is written into it, since
    /// SLURM_ARRAY_TASK_COUNT changes when only a part of the array is submitted again.
    fn array_job(&self) -> String {
        let Self { start, experiment, .. } = self;
        let count = self.array.shards;
        let last = count - 1;
        format!(
            "#!/bin/sh\n\
             #SBATCH --job-name=gridsweep\n\
             #SBATCH --array=0-{last}\n\
             {start} --shard \"$SLURM_ARRAY_TASK_ID/{count}\" -- {experiment}\n"
        )
    }

    fn assembly_job(&self) -> String {
        let Self { start, experiment, .. } = self;
        format!(
            "#!/bin/sh\n\
             #SBATCH --job-name=gridsweep-assemble\n\
             {start} --assemble-only -- {experiment}\n"
        )
    }

    fn submission(&self) -> Result<String> {
        let here = quoted_path(self.folder)?;
        let options = quoted(self.array.sbatch_options.iter().map(String::as_str))?;
        // Slurm reads % as a pattern even in the folder's part of a log's path.
        let logs = path_text(self.folder)?.replace('%', "%%");
        let log_option = |name: &str| quoted([format!("--output={logs}/{name}.log").as_str()]);
        let array_log = log_option("shard-%A-%a")?;
        let assembly_log = log_option("assemble-%j")?;
        let last = self.array.shards - 1;
        Ok(format!(
            "#!/bin/sh\n\
             # usage: submit.sh [INDICES]   `gridsweep status` gives those still to run.\n\
             set -eu\n\
             cd {here}\n\
             array=$(sbatch {array_log} {options} --parsable \
             --array=\"${{1:-0-{last}}}\" array.sbatch)\n\
             assemble=$(sbatch {assembly_log} {options} --parsable \
             --dependency=\"afterany:${{array%%;*}}\" assemble.sbatch)\n\
             echo \"Submitted the array as job $array, and its assembly as job $assemble\"\n"
        ))
    }
}

/// The permissions of `model`, to copy to a file that must be executable. The model is a program or
/// a folder, since either has its execute bits set.
fn runnable(model: &Path) -> Result<Permissions> {
    Ok(fs::metadata(model).map_err(cannot("read", model))?.permissions())
}

fn absolute_path(path: &Path) -> Result<PathBuf> {
    absolute(path).map_err(cannot("find", path))
}

fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> Result<String> {
    shlex::try_join(words).map_err(Error::new)
}

fn quoted_path(path: &Path) -> Result<String> {
    quoted([path_text(path)?])
}
