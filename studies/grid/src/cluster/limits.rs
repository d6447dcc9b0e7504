//! The limits that an association or a QOS sets.

use gridsweep_core::Result;

use super::{Amounts, Tres, values};
use crate::Time;

/// An amount that is not limited is infinite.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// On all of the running jobs together.
    pub group: Amounts,
    /// On those of each account.
    pub per_account: Amounts,
    /// On those of each user.
    pub per_user: Amounts,
    pub per_job: Amounts,
    /// On a job's estimate.
    pub time: Option<Time>,
}

impl Limits {
    pub const NONE: Self = Self {
        group: Amounts::UNLIMITED,
        per_account: Amounts::UNLIMITED,
        per_user: Amounts::UNLIMITED,
        per_job: Amounts::UNLIMITED,
        time: None,
    };

    /// Sets the limit that `key` names in any of sacctmgr's spellings, and gives whether it is one.
    pub fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) -> Result<bool> {
        let key =
            key.trim_end_matches("perjob").replace("peruser", "pu").replace("peraccount", "pa");
        let (amounts, single) = match &*key {
            "maxwall" | "maxwallduration" => {
                self.time = values::time_limit(value)?;
                return Ok(true);
            }
            "grptres" => (&mut self.group, None),
            "grpjobs" => (&mut self.group, Some(Tres::Jobs)),
            "grpcpus" => (&mut self.group, Some(Tres::Cpus)),
            "grpnodes" => (&mut self.group, Some(Tres::Nodes)),
            "maxtrespa" => (&mut self.per_account, None),
            "maxjobspa" => (&mut self.per_account, Some(Tres::Jobs)),
            "maxtrespu" => (&mut self.per_user, None),
            "maxjobspu" | "maxjobs" => (&mut self.per_user, Some(Tres::Jobs)),
            "maxtres" => (&mut self.per_job, None),
            "maxcpus" => (&mut self.per_job, Some(Tres::Cpus)),
            "maxnodes" => (&mut self.per_job, Some(Tres::Nodes)),
            _ => return Ok(false),
        };
        match single {
            None => amounts.set(value, left_out)?,
            Some(tres) if values::is_unlimited(value) => amounts[tres] = f64::INFINITY,
            Some(tres) => amounts[tres] = values::number(value)?,
        }
        Ok(true)
    }

    /// Whether anything is limited.
    pub fn is_any(&self) -> bool {
        let amounts = [self.group, self.per_account, self.per_user, self.per_job];
        self.time.is_some() || amounts != [Amounts::UNLIMITED; 4]
    }

    /// These limits, with the other's wherever these have none.
    pub fn or(self, other: Self) -> Self {
        Self {
            group: self.group.or(other.group),
            per_account: self.per_account.or(other.per_account),
            per_user: self.per_user.or(other.per_user),
            per_job: self.per_job.or(other.per_job),
            time: self.time.or(other.time),
        }
    }
}
