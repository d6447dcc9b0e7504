//! Amounts of the things that Slurm counts, which it calls trackable resources, or TRES.

use std::ops::{Index, IndexMut};

use gridsweep_core::{Error, Result};

use super::values;

/// Something that is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tres {
    Cpus,
    /// In MB.
    Memory,
    Gpus,
    Nodes,
    /// The weighted sum that a job is charged for each second.
    Billing,
    /// Slurm limits jobs apart from TRES, but by the same rules.
    Jobs,
}

/// A number for each [`Tres`]: what a job takes, a limit, or a weight.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amounts(pub [f64; 6]);

impl Tres {
    /// Those that nodes provide.
    pub const OF_NODES: [Self; 4] = [Self::Cpus, Self::Memory, Self::Gpus, Self::Nodes];

    fn named(name: &str) -> Option<Self> {
        match &*name.to_lowercase() {
            "cpu" => Some(Self::Cpus),
            "mem" => Some(Self::Memory),
            "gres/gpu" => Some(Self::Gpus),
            "node" => Some(Self::Nodes),
            "billing" => Some(Self::Billing),
            _ => None,
        }
    }
}

impl Amounts {
    pub const ZERO: Self = Self([0.0; 6]);
    pub const UNLIMITED: Self = Self([f64::INFINITY; 6]);

    /// Sets those in a list such as `cpu=8,mem=4G`, and adds any other TRES to `left_out`.
    pub fn set(&mut self, list: &str, left_out: &mut Vec<String>) -> Result<()> {
        self.set_each(list, left_out, |tres, text| match tres {
            _ if values::is_unlimited(text) => Ok(f64::INFINITY),
            Tres::Memory => values::megabytes(text),
            _ => values::with_suffix(text)
                .map(|(count, suffix)| libm::scalbn(count, 10 * suffix.unwrap_or(0))),
        })
    }

    /// Reads a list of weights, in which `mem=0.25G` means 0.25 for each GB.
    pub fn weights(list: &str, left_out: &mut Vec<String>) -> Result<Self> {
        let mut weights = Self::ZERO;
        weights.set_each(list, left_out, |tres, text| {
            let (weight, suffix) = values::with_suffix(text)?;
            Ok(if tres == Tres::Memory { weight / values::megabytes_in(suffix) } else { weight })
        })?;
        Ok(weights)
    }

    fn set_each(
        &mut self,
        list: &str,
        left_out: &mut Vec<String>,
        read: impl Fn(Tres, &str) -> Result<f64>,
    ) -> Result<()> {
        let malformed = || Error::new("which is not a list such as cpu=8,mem=4G,gres/gpu=1");
        for item in values::list(list) {
            let (name, text) = item.split_once('=').ok_or_else(malformed)?;
            match Tres::named(name.trim()) {
                Some(tres) => self[tres] = read(tres, text.trim()).map_err(|_| malformed())?,
                None => left_out.push(name.to_owned()),
            }
        }
        Ok(())
    }

    /// Combines each amount with the other's.
    #[inline]
    pub fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self(std::array::from_fn(|at| combine(self.0[at], other.0[at])))
    }

    #[inline]
    pub fn is_within(self, limits: Self) -> bool {
        self.0.iter().zip(limits.0).all(|(&amount, limit)| amount <= limit)
    }

    /// These limits, with the other's wherever these have none.
    pub fn or(self, other: Self) -> Self {
        self.zip(other, |own, other| if own.is_finite() { own } else { other })
    }

    /// These limits, without those that `superior` replaces.
    pub fn unless(self, superior: Self) -> Self {
        self.zip(superior, |own, superior| if superior.is_finite() { f64::INFINITY } else { own })
    }
}

impl Index<Tres> for Amounts {
    type Output = f64;

    fn index(&self, tres: Tres) -> &f64 {
        &self.0[tres as usize]
    }
}

impl IndexMut<Tres> for Amounts {
    fn index_mut(&mut self, tres: Tres) -> &mut f64 {
        &mut self.0[tres as usize]
    }
}
