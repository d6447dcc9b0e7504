//! A table of nodes, which may stand in for slurm.conf. Each row is a kind of node.

use gridsweep_core::{Result, require};
use gridsweep_input::{Column, ColumnChoices, Record, Remarks, Source, TableFormat, read_table};

use crate::cluster::{Definition, MAX_NODES, Place, Subject};

const NAME: Column = Column::optional("name").or(&["node", "node_name", "nodelist", "kind"]);
const COUNT: Column = Column::optional("count").or(&["nodes", "node_count"]);
const CPUS: Column = Column::required("cpus").or(&["cores", "processors", "procs"]);
const MEMORY: Column = Column::all_or_none("memory")
    .or(&["memory_mb", "mem", "mem_mb", "real_memory"])
    .hinted_by(&["mem", "ram"]);
const MEMORY_GB: Column = Column::all_or_none("memory_gb").or(&["mem_gb", "ram_gb"]);
const GPUS: Column = Column::optional("gpus").or(&["gpu"]).hinted_by(&["gpu"]);
const GRES: Column = Column::optional("gres");
const FEATURES: Column = Column::optional("features").or(&["feature", "avail_features"]);
const PARTITIONS: Column = Column::optional("partitions").or(&["partition", "queue", "queues"]);
pub(crate) const NODES_TABLE: TableFormat = TableFormat {
    noun: "kind of node",
    columns: &[CPUS, NAME, COUNT, MEMORY, MEMORY_GB, GPUS, GRES, FEATURES, PARTITIONS],
    limit: MAX_NODES,
};

struct Kind {
    nodes: Definition,
    partitions: Vec<String>,
}

pub fn read_nodes(
    source: &Source,
    choices: &ColumnChoices,
    remarks: &mut Remarks,
) -> Result<Vec<Definition>> {
    let file = Place::named(&source.path().display().to_string());
    let table = source.read(|content| {
        read_table(content.into_rows()?, NODES_TABLE, choices, |record| read_kind(record, &file))
    })?;
    remarks.add_table(source.path(), &table, "row");
    // A table has no settings, so the accounts' limits apply if there are any.
    let mut definitions = vec![
        Definition::new(Subject::Cluster, "", file.clone())
            .with("AccountingStorageEnforce", "limits"),
    ];
    let mut partitions: Vec<(String, Vec<String>)> = Vec::new();
    for Kind { nodes, partitions: names } in table.items {
        for name in names {
            match partitions.iter_mut().find(|(known, _)| *known == name) {
                Some((_, hosts)) => hosts.push(nodes.name.clone()),
                None => partitions.push((name, vec![nodes.name.clone()])),
            }
        }
        definitions.push(nodes);
    }
    for (name, hosts) in partitions {
        // sinfo marks the default partition with a star.
        let partition =
            Definition::new(Subject::Partition, name.trim_end_matches('*'), file.clone());
        let is_default = if name.ends_with('*') { "yes" } else { "no" };
        definitions.push(partition.with("Nodes", hosts.join(",")).with("Default", is_default));
    }
    Ok(definitions)
}

fn read_kind(record: &mut Record, file: &Place) -> Result<Kind> {
    let line = record.line();
    let name = record
        .text(NAME)
        .map_or(format!("line{line}-"), |name| name.replace(char::is_whitespace, "_"));
    let hosts = match record.amount(COUNT, 0.0, MAX_NODES as f64)? {
        // A list of hosts counts itself.
        Some(count) if !name.contains('[') && count != 1.0 => {
            require!(count.fract() == 0.0, "line {line}: `count` is {count}, which is not whole");
            if count == 0.0 { String::new() } else { format!("{name}[1-{count}]") }
        }
        _ => name,
    };
    let mut nodes = Definition::new(Subject::Nodes, &hosts, Place { line, ..file.clone() })
        .with("CPUs", record.number(CPUS)?.unwrap_or_default())
        .with("Gres", format!("gpu:{}", record.amount(GPUS, 0.0, 65_535.0)?.unwrap_or(0.0).ceil()))
        .with("Features", words(record.text(FEATURES)).join(","));
    if let Some(gres) = record.text(GRES).filter(|&gres| gres != "(null)") {
        let is_count = gres.bytes().all(|byte| byte.is_ascii_digit());
        nodes.set("Gres", &if is_count { format!("gpu:{gres}") } else { gres.to_owned() });
    }
    let has_unit = |text: &&str| text.ends_with(char::is_alphabetic);
    if let Some(text) = record.text(MEMORY).filter(has_unit) {
        let amount = text.replace(char::is_whitespace, "");
        nodes.set("RealMemory", amount.trim_end_matches(['B', 'b', 'i']));
    } else if let Some(megabytes) = record.number(MEMORY)? {
        nodes.set("RealMemory", &megabytes.to_string());
    } else if let Some(gigabytes) = record.number(MEMORY_GB)? {
        nodes.set("RealMemory", &format!("{gigabytes}G"));
    }
    Ok(Kind { nodes, partitions: words(record.text(PARTITIONS)) })
}

fn words(cell: Option<&str>) -> Vec<String> {
    let words = cell.unwrap_or_default().split(|it: char| it.is_whitespace() || ",;|".contains(it));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
