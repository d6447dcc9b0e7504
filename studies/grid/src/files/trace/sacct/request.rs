//! What one of sacct's records says that a job asked of the nodes.

use gridsweep_core::{Error, Result};
use gridsweep_input::excerpt;

use super::super::asked::{Asked, Size};
use super::super::log::Names;
use super::options::{Gpus, Options, throttle_in};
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
    /// Something that it asked for, and that is not modelled.
    pub left_out: Option<&'static str>,
}

impl Request {
    pub fn read(fields: &Fields, names: &mut Names) -> Result<Self> {
        let columns = &fields.heading.columns;
        let extra = &fields.heading.extra;
        let number = |column| Ok::<_, Error>(fields.value(column, count)?.unwrap_or(0.0) as u32);
        // A range of nodes, as in `2-4`, starts with the least.
        let least = |text: &str| count(text.split('-').next()?);
        let (mut asked, mut gpu_model) = fields.size(extra.requested_tres)?;
        let (mut given, _) = fields.size(extra.allocated_tres)?;
        asked.cpus = asked.cpus.max(number(columns.requested)?);
        given.cpus = given.cpus.max(number(columns.allocated)?);
        asked.nodes =
            asked.nodes.max(fields.value(extra.requested_nodes, least)?.unwrap_or(0.0) as u32);
        given.nodes =
            given.nodes.max(fields.value(extra.allocated_nodes, least)?.unwrap_or(0.0) as u32);

        let command = fields.free_text(extra.submit_line);
        let options = command.map_or(Options::unreadable(), |command| Options::read(&command));
        let mut is_memory_per_cpu = options.is_memory_per_cpu;
        let mut takes_all_memory = false;
        // Before Slurm 21.08, ReqMem ended in `c` for each CPU or `n` for each node, and ReqGRES
        // gave the GPUs of each node.
        let nodes = if asked.nodes > 0 { asked.nodes } else { given.nodes.max(1) };
        if let Some((megabytes, unit)) = fields.value(extra.memory, memory)? {
            let cpus = if asked.cpus > 0 { asked.cpus } else { given.cpus };
            is_memory_per_cpu = unit.map(|unit| unit == 'c').or(is_memory_per_cpu);
            let times = unit.map_or(1, |unit| if unit == 'c' { cpus } else { nodes });
            if asked.memory == 0.0 {
                asked.memory = megabytes * f64::from(times);
                takes_all_memory = megabytes == 0.0 && unit == Some('n') && given.memory == 0.0;
            }
        }
        // Slurm counts GPUs among the TRES only where it has been told to.
        let by_gres = Gpus::of_gres(&fields.free_text(extra.gres)?);
        if let Some(gpus) = by_gres.or(options.gpus).filter(|_| asked.gpus == 0) {
            asked.gpus = gpus.in_all(nodes, options.tasks.unwrap_or(1));
            gpu_model = gpus.model;
        } else if asked.gpus == 0 && !options.is_exclusive && given.cpus <= asked.cpus {
            asked.gpus = given.gpus;
        }

        let mut constraint = fields.free_text(extra.constraints)?.into_owned();
        let has_count = constraint.contains('*');
        if let Some(model) = gpu_model {
            constraint = format!("({constraint})&gpu:{model}").replace("()&", "");
        }
        let spreads = options.tasks.is_some_and(|tasks| tasks > 1) && !options.fixes_nodes;
        let asked = Asked {
            asked,
            given,
            is_memory_per_cpu,
            takes_all_memory,
            task_cpus: spreads.then_some(options.cpus_per_task.unwrap_or(1).max(1)),
            is_exclusive: options.is_exclusive,
            qos: names.number(fields.text(extra.qos))?,
            constraint: names.number(&constraint)?,
            node_list: names.number(&fields.free_text(extra.node_list)?)?,
            ..Asked::default()
        };
        Ok(Self {
            asked,
            throttle: options.throttle.or(throttle_in(fields.text(columns.id))),
            was_never_eligible: columns.eligible.is_some()
                && super::values::is_unset(fields.text(columns.eligible)),
            left_out: options.left_out.or(has_count.then_some("a count in a constraint")),
        })
    }
}

impl Fields<'_> {
    /// The amounts in a list of TRES, and the model of its GPUs if it names one.
    fn size(&self, column: Option<usize>) -> Result<(Size, Option<String>)> {
        let text = self.free_text(column)?;
        let mut amounts = Amounts::ZERO;
        amounts.set(&text, &mut Vec::new()).map_err(|cause| {
            let name = column.map_or("", |column| &self.heading.names[column]);
            Error::new(format!("`{name}` is {}, {cause}", excerpt(&text)))
        })?;
        let typed =
            || values::list(&text).filter_map(|it| it.strip_prefix("gres/gpu:")?.split_once('='));
        let typed_gpus: f64 = typed().filter_map(|(_, number)| count(number)).sum();
        let size = Size {
            cpus: amounts[Tres::Cpus] as u32,
            nodes: amounts[Tres::Nodes] as u32,
            gpus: amounts[Tres::Gpus].max(typed_gpus) as u32,
            memory: amounts[Tres::Memory],
        };
        Ok((size, typed().next().map(|(model, _)| model.to_owned())))
    }
}

/// The MB in an amount such as `4G` or `2800Mc`, and its last letter if that is `c` or `n`.
fn memory(text: &str) -> Option<(f64, Option<char>)> {
    let unit = text.chars().last().filter(|last| ['c', 'n'].contains(last));
    let amount = text.trim_end_matches(['c', 'n', '?']);
    Some((values::megabytes(amount).ok()?, unit))
}
