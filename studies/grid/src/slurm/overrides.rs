//! The parameters of `slurm`, which replace settings of the cluster's slurm.conf.

use gridsweep_core::{Error, Result, Settings, find_named, require};

use crate::cluster::{Partition, Rules, values};

/// Each setting's name and value.
#[derive(Clone)]
pub struct Overrides(Vec<(&'static str, String)>);

impl Overrides {
    /// Checks the parameters as far as that can be done without a cluster.
    pub fn new(parameters: &Settings) -> Result<Self> {
        let given = parameters.given().map(|(key, value)| (key.name, value.to_string()));
        let overrides = Self(given.collect());
        overrides.apply(&mut Rules::default(), None)?;
        Ok(overrides)
    }

    pub fn apply(&self, rules: &mut Rules, mut partitions: Option<&mut [Partition]>) -> Result<()> {
        for (name, value) in &self.0 {
            let key = name.to_lowercase();
            let mut left_out = Vec::new();
            let mut apply = || {
                if rules.set(&key, value, &mut left_out)? {
                    return Ok(());
                }
                let partitions = partitions.as_deref_mut();
                set_in_partitions(&key, value, partitions, &mut left_out)
            };
            apply().map_err(|cause| Error::new(format!("`{name}` is {value:.60}, {cause}")))?;
            require!(left_out.is_empty(), "`{name}`: {} is not modelled", left_out.join(", "));
        }
        Ok(())
    }
}

/// Billing weights are for every partition. The other settings name theirs, as in `gpu=10,long=1`.
fn set_in_partitions(
    key: &str,
    value: &str,
    mut partitions: Option<&mut [Partition]>,
    left_out: &mut Vec<String>,
) -> Result<()> {
    if key == "tresbillingweights" {
        Partition::new("", Default::default()).set(key, value, left_out)?;
        for partition in partitions.unwrap_or_default() {
            partition.set(key, value, left_out)?;
        }
        return Ok(());
    }
    for item in values::list(value) {
        let Some((name, number)) = item.split_once(['=', ':']) else {
            return Err(Error::new("which is not a list such as \"gpu=10,long=1\""));
        };
        values::whole(number)?;
        if let Some(partitions) = &mut partitions {
            let position = find_named("partition", name, partitions.iter().map(|it| &*it.name));
            let position = position.map_err(|error| Error::new(format!("with an {error}")))?;
            partitions[position].set(key, number, left_out)?;
        }
    }
    Ok(())
}
