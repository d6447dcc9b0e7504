//! slurm.conf: lines of `Key=Value`, with comments, continuations, defaults and included files.

use std::path::{Path, PathBuf};

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{excerpt, read_text};

use crate::cluster::{Definition, Place, Subject};

const MAX_INCLUDED: usize = 1 << 10;
const MAX_DEPTH: usize = 16;
/// The most settings in all definitions together, counting each default wherever it applies.
const MAX_SETTINGS: usize = 1 << 22;

/// What a slurm.conf says.
#[derive(Default)]
pub struct SlurmConf {
    pub definitions: Vec<Definition>,
    /// The files that it includes.
    pub included: Vec<PathBuf>,
    /// Where the main file is. A relative path starts here, even in an included file.
    folder: PathBuf,
    cluster_name: String,
    node_defaults: Vec<(String, String)>,
    partition_defaults: Vec<(String, String)>,
    settings: usize,
}

pub fn read_slurm_conf(path: &Path) -> Result<SlurmConf> {
    let folder = path.parent().map(Path::to_owned).unwrap_or_default();
    let mut conf = SlurmConf { folder, ..SlurmConf::default() };
    conf.read(path, 0)?;
    require!(
        Subject::Nodes.among(&conf.definitions).next().is_some(),
        "{}: it has no NodeName line; give slurm.conf itself, and not the output of `scontrol show \
         config`",
        path.display()
    );
    Ok(conf)
}

impl SlurmConf {
    fn read(&mut self, path: &Path, depth: usize) -> Result<()> {
        let mut place = Place::named(&path.display().to_string());
        let mut statement = String::new();
        for (line, number) in read_text(path)?.lines().chain([""]).zip(1..) {
            if statement.is_empty() {
                place.line = number;
            }
            let line = without_comment(line);
            statement += line.strip_suffix('\\').unwrap_or(&line);
            if !line.ends_with('\\') {
                self.take(std::mem::take(&mut statement).trim(), &place, depth)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, statement: &str, place: &Place, depth: usize) -> Result<()> {
        if let Some((word, name)) = statement.split_once(char::is_whitespace)
            && word.eq_ignore_ascii_case("include")
        {
            require!(depth < MAX_DEPTH, "{place}: a file includes itself, or is 16 files deep");
            for path in self.files_called(super::unquoted(name)).map_err(|it| it.at(place))? {
                require!(
                    self.included.len() < MAX_INCLUDED,
                    "{place}: past the limit of 1024 files"
                );
                self.included.push(path.clone());
                self.read(&path, depth + 1)?;
            }
            return Ok(());
        }
        let pairs = pairs(statement).map_err(|error| error.at(place))?;
        let Some(((first_key, name), others)) = pairs.split_first() else { return Ok(()) };
        let (subject, defaults) = match &*first_key.to_lowercase() {
            "nodename" => (Subject::Nodes, &mut self.node_defaults),
            "partitionname" => (Subject::Partition, &mut self.partition_defaults),
            "nodeset" => (Subject::NodeSet, &mut Vec::new()),
            key => {
                if key == "clustername" {
                    self.cluster_name = name.to_lowercase();
                }
                // The other keys of these lines are only about the nodes that they name.
                let is_one_thing = ["downnodes", "frontendname"].contains(&key);
                let mut definition = Definition::new(Subject::Cluster, "", place.clone());
                for (key, value) in if is_one_thing { &pairs[..1] } else { &pairs[..] } {
                    definition.set(key, value);
                }
                if !definition.settings.is_empty() {
                    self.definitions.push(definition);
                }
                return Ok(());
            }
        };
        let mut definition = Definition::new(subject, name, place.clone());
        definition.settings.clone_from(defaults);
        for (key, value) in others {
            definition.set(key, value);
        }
        self.settings += definition.settings.len();
        require!(self.settings <= MAX_SETTINGS, "{place}: past the limit of 2^22 settings");
        if name.eq_ignore_ascii_case("default") {
            *defaults = definition.settings;
        } else {
            self.definitions.push(definition);
        }
        Ok(())
    }

    /// The files that an `Include` names. The configuration may have been copied from its cluster,
    /// so the ends of an absolute path are first looked for beside the main file.
    fn files_called(&self, name: &str) -> Result<Vec<PathBuf>> {
        let path = PathBuf::from(name.replace("%c", &self.cluster_name));
        let mut candidates = Vec::new();
        if path.is_absolute() {
            let ends = (1..path.iter().count()).map(|skipped| path.iter().skip(skipped));
            candidates.extend(ends.map(|end| self.folder.join(end.collect::<PathBuf>())));
        }
        candidates.push(self.folder.join(&path));
        for candidate in candidates {
            let files = files_matching(&candidate);
            if !files.is_empty() {
                return Ok(files);
            }
        }
        Err(Error::new(format!(
            "the included file {} is missing; copy it beside slurm.conf",
            path.display()
        )))
    }
}

/// The file at a path, or else those that it matches as a pattern. A device or a pipe is none,
/// since it might never end.
fn files_matching(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    let matches = glob::glob(&path.to_string_lossy()).into_iter().flatten().flatten();
    matches.filter(|file| file.is_file()).collect()
}

/// A line up to its comment. `\#` stands for the character itself.
fn without_comment(line: &str) -> String {
    let comment = line.match_indices('#').find(|&(at, _)| !line[..at].ends_with('\\'));
    line[..comment.map_or(line.len(), |(at, _)| at)].trim_end().replace("\\#", "#")
}

/// The keys and values of a statement. There may be spaces round each `=`.
fn pairs(statement: &str) -> Result<Vec<(&str, &str)>> {
    let mut pairs = Vec::new();
    let mut rest = statement;
    while !rest.is_empty() {
        let is_key = |key: &str| {
            !key.is_empty() && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        let pair = rest.split_once('=').map(|(key, after)| (key.trim_end(), after.trim_start()));
        let Some((key, after)) = pair.filter(|(key, _)| is_key(key)) else {
            return Err(Error::new(format!("expected Key=Value at {}", excerpt(rest))));
        };
        let (value, after) = match after.strip_prefix('"') {
            Some(quoted) => {
                quoted.split_once('"').ok_or_else(|| Error::new("a quote is not closed"))?
            }
            None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
        };
        pairs.push((key, value));
        rest = after.trim_start();
    }
    Ok(pairs)
}
