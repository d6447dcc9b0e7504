//! What one of sacct's records says that a job asked of the nodes.

use gridsweep_core::{Error, Result};
use gridsweep_input::excerpt;

use super::super::asked::{Asked, Size};
use super::super::log::Names;
use super::record::Fields;
use super::values::count;
use crate::cluster::{Amounts, Tres, values};

/// A job's request, and what else only a cluster's replay needs of its record.
#[derive(Debug, Clone, Copy)]
pub struct Request {
    pub asked: Asked,
    /// How many tasks of its array may run at once, if the record says.
    pub throttle: Option<u32>,
    /// Whether it never joined the queue, since it was held or waited for another job.
    pub was_never_eligible: bool,
}

/// The options of `sbatch` that say more than sacct's columns do.
#[derive(Default)]
struct Options {
    tasks: Option<u32>,
    cpus_per_task: Option<u32>,
    fixes_nodes: bool,
    is_memory_per_cpu: Option<bool>,
    is_exclusive: bool,
    throttle: Option<u32>,
}

impl Request {
    pub fn read(fields: &Fields, names: &mut Names) -> Result<Self> {
        let columns = &fields.heading.columns;
        let extra = &fields.heading.extra;
        let number = |column| Ok::<_, Error>(fields.value(column, count)?.unwrap_or(0.0) as u32);
        // A range of nodes, as in `2-4`, starts with the least.
        let least = |text: &str| count(text.split('-').next()?);
        let mut asked = fields.size(extra.requested_tres)?;
        let mut given = fields.size(extra.allocated_tres)?;
        asked.cpus = asked.cpus.max(number(columns.requested)?);
        given.cpus = given.cpus.max(number(columns.allocated)?);
        asked.nodes =
            asked.nodes.max(fields.value(extra.requested_nodes, least)?.unwrap_or(0.0) as u32);
        given.nodes =
            given.nodes.max(fields.value(extra.allocated_nodes, least)?.unwrap_or(0.0) as u32);

        let options = Options::read(&fields.free_text(extra.submit_line));
        let mut is_memory_per_cpu = options.is_memory_per_cpu;
        // Before Slurm 21.08, ReqMem ended in `c` for each CPU or `n` for each node, and ReqGRES
        // gave the GPUs of each node.
        let nodes = if asked.nodes > 0 { asked.nodes } else { given.nodes.max(1) };
        if let Some((megabytes, unit)) = fields.value(extra.memory, memory)? {
            let cpus = if asked.cpus > 0 { asked.cpus } else { given.cpus };
            is_memory_per_cpu = unit.map(|unit| unit == 'c').or(is_memory_per_cpu);
            let times = unit.map_or(1, |unit| if unit == 'c' { cpus } else { nodes });
            if asked.memory == 0.0 {
                asked.memory = megabytes * f64::from(times);
            }
        }
        if asked.gpus == 0 {
            asked.gpus = gpus_in(&fields.free_text(extra.gres)).saturating_mul(nodes);
        }

        let mut constraint = fields.free_text(extra.constraints).into_owned();
        let requested = fields.free_text(extra.requested_tres);
        let model = values::list(&requested).find_map(|item| item.strip_prefix("gres/gpu:"));
        if let Some((model, _)) = model.and_then(|item| item.split_once('=')) {
            constraint = format!("({constraint})&gpu:{model}").replace("()&", "");
        }
        let spreads = options.tasks.is_some_and(|tasks| tasks > 1) && !options.fixes_nodes;
        let asked = Asked {
            asked,
            given,
            is_memory_per_cpu,
            task_cpus: spreads.then_some(options.cpus_per_task.unwrap_or(1).max(1)),
            is_exclusive: options.is_exclusive,
            qos: names.number(fields.text(extra.qos))?,
            constraint: names.number(&constraint)?,
            node_list: names.number(&fields.free_text(extra.node_list))?,
            ..Asked::default()
        };
        Ok(Self {
            asked,
            throttle: options.throttle.or(throttle_in(fields.text(columns.id))),
            was_never_eligible: columns.eligible.is_some()
                && super::values::is_unset(fields.text(columns.eligible)),
        })
    }
}

impl Fields<'_> {
    /// The amounts in a list of TRES.
    fn size(&self, column: Option<usize>) -> Result<Size> {
        let text = self.free_text(column);
        let mut amounts = Amounts::ZERO;
        amounts.set(&text, &mut Vec::new()).map_err(|cause| {
            let name = column.map_or("", |column| &self.heading.names[column]);
            Error::new(format!("`{name}` is {}, {cause}", excerpt(&text)))
        })?;
        let whole = |tres| amounts[tres] as u32;
        Ok(Size {
            cpus: whole(Tres::Cpus),
            nodes: whole(Tres::Nodes),
            gpus: whole(Tres::Gpus),
            memory: amounts[Tres::Memory],
        })
    }
}

/// The MB in an amount such as `4G` or `2800Mc`, and its last letter if that is `c` or `n`.
fn memory(text: &str) -> Option<(f64, Option<char>)> {
    let unit = text.chars().last().filter(|last| ['c', 'n'].contains(last));
    let amount = text.trim_end_matches(['c', 'n', '?']);
    Some((values::megabytes(amount).ok()?, unit))
}

/// The GPUs in a list such as `gpu:a100:2,mps:50`.
fn gpus_in(gres: &str) -> u32 {
    let gpus = values::list(gres).find(|item| item.starts_with("gpu"));
    gpus.map_or(0, |item| item.rsplit(':').next().and_then(|it| it.parse().ok()).unwrap_or(1))
}

/// The limit in a range of tasks such as `1-9%2`.
fn throttle_in(tasks: &str) -> Option<u32> {
    tasks.split_once('%')?.1.trim_end_matches(']').parse().ok()
}

impl Options {
    /// The options that never have a value in the next word.
    const FLAGS: &str = "-H -O -Q -W -k -s -v --contiguous --exclusive --get-user-env --hold \
        --nice --no-kill --no-requeue --overcommit --oversubscribe --parsable --pty --quiet \
        --requeue --spread-job --verbose --wait";

    /// Reads the options before the script's name. Those after it are the script's own.
    fn read(command: &str) -> Self {
        let mut options = Self::default();
        let mut words = shlex::Shlex::new(command).skip(1);
        while let Some(word) = words.next().filter(|word| word.starts_with('-')) {
            let (name, attached) = match word.split_once('=') {
                Some((name, value)) if word.starts_with("--") => (name, value),
                _ if word.starts_with("--") => (&*word, ""),
                _ => word.split_at(word.floor_char_boundary(2)),
            };
            let is_flag = Self::FLAGS.split_whitespace().any(|flag| flag == name);
            let next = if attached.is_empty() && !is_flag { words.next() } else { None };
            let value = next.as_deref().unwrap_or(attached);
            match name {
                "-n" | "--ntasks" => options.tasks = value.parse().ok(),
                "-c" | "--cpus-per-task" => options.cpus_per_task = value.parse().ok(),
                "-N" | "--nodes" | "--ntasks-per-node" => options.fixes_nodes = true,
                "--mem" => options.is_memory_per_cpu = Some(false),
                "--mem-per-cpu" => options.is_memory_per_cpu = Some(true),
                "--exclusive" => options.is_exclusive = value.is_empty(),
                "-a" | "--array" => options.throttle = throttle_in(value),
                _ => {}
            }
        }
        options
    }
}
