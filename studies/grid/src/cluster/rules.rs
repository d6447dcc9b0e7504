//! The settings of Slurm's scheduler. slurm.conf and the parameters of `slurm` both set them here.
//!
//! The defaults and the ranges are those in the manual page of slurm.conf.

use gridsweep_core::{Error, Key, Kind, Result, require};

use super::{Amounts, values};
use crate::Time;
use crate::world::DAY;

type Parameter = Key<Option<String>>;

/// A parameter is checked as slurm.conf is, so its kind only tells `tune` that it is whole.
const fn whole(name: &'static str, low: i64, high: i64, help: &'static str) -> Parameter {
    Key::new(name, Kind::Whole(low, high), help)
}

const fn weight(name: &'static str, help: &'static str) -> Parameter {
    whole(name, 0, u32::MAX as i64, help)
}

const fn text(name: &'static str, help: &'static str) -> Parameter {
    Key::new(name, Kind::Any, help)
}

const MANY: i64 = 1_000_000;

/// The settings that a parameter can override. None has a default of its own, since that is what
/// the cluster's slurm.conf says.
pub const PARAMETERS: &[Parameter] = &[
    text("PriorityType", "priority/multifactor, or priority/basic for the order of arrival"),
    weight("PriorityWeightAge", "The weight of the time that a job has waited"),
    weight("PriorityWeightAssoc", "The weight of its association's priority"),
    weight("PriorityWeightFairshare", "The weight of its user's rank in Fair Tree"),
    weight("PriorityWeightJobSize", "The weight of its share of the cluster"),
    weight("PriorityWeightPartition", "The weight of its partition's PriorityJobFactor"),
    weight("PriorityWeightQOS", "The weight of its QOS's priority"),
    text("PriorityWeightTRES", "The weights of its shares of the partition, as \"cpu=500\""),
    text("PriorityMaxAge", "The wait that earns the whole weight of age: minutes, or as \"7-0\""),
    text("PriorityDecayHalfLife", "The time in which usage halves, likewise, or 0 for never"),
    text("PriorityCalcPeriod", "The time between calculations of priorities, likewise"),
    text("PriorityFavorSmall", "Whether small jobs earn the weight of size"),
    text("PriorityFlags", "Any of MAX_TRES, SMALL_RELATIVE_TO_TIME and the NO_NORMAL flags"),
    text("PriorityTier", "The tiers of some partitions, as \"debug=2\""),
    text("PriorityJobFactor", "The factors of some partitions, as \"gpu=10,long=1\""),
    text("TRESBillingWeights", "What every partition charges, as \"cpu=1,gres/gpu=8\""),
    text("AccountingStorageEnforce", "Limits apply if it has `limits`, `safe` or `all`"),
    text("SchedulerType", "sched/backfill, or sched/builtin for no backfilling"),
    text("SchedulerParameters", "A list of the parameters below, in place of the cluster's list"),
    whole("sched_interval", -1, MANY, "The seconds between passes over the whole queue"),
    whole("batch_sched_delay", 0, MANY, "The most seconds from an arrival to a main pass"),
    text("defer", "Whether a pass after a job's end is delayed in the same way"),
    whole("default_queue_depth", 1, MANY, "The most jobs that the other main passes try"),
    whole("partition_job_depth", 0, MANY, "The most of one partition, or 0 for no limit"),
    text("assoc_limit_stop", "Whether a job that waits on a limit holds up its partition"),
    whole("bf_interval", -1, 10_800, "The seconds between backfill passes, or -1 for none"),
    whole("bf_window", 1, 43_200, "How many minutes ahead backfill plans"),
    whole("bf_resolution", 1, 3600, "The seconds to which it rounds its reservations"),
    whole("bf_max_job_test", 1, MANY, "The most jobs that a backfill pass tries"),
    whole("bf_max_job_user", 0, MANY, "The most of one user, or 0 for no limit"),
    whole("bf_max_job_assoc", 0, MANY, "The most of one association, likewise"),
    whole("bf_max_job_part", 0, MANY, "The most of one partition, likewise"),
    whole("bf_max_job_user_part", 0, MANY, "The most of one user in one partition, likewise"),
    whole("bf_max_job_start", 0, 10_000, "The most jobs that it starts, likewise"),
    whole("bf_job_part_count_reserve", 0, 100_000, "The most of a partition to reserve for"),
    whole("bf_min_age_reserve", 0, 30 * DAY, "The least wait, in seconds, to reserve for"),
    weight("bf_min_prio_reserve", "The least priority to reserve for"),
];

/// How the names start of the `SchedulerParameters` that act at submission, or that only ration the
/// controller's own time, of which a simulated pass takes none.
const HARMLESS: &str = "allow_zero_lic bb_array bf_continue bf_yield build_queue \
    correspond_after disable_ enable_ ignore_ kill_invalid max_array max_depend max_rpc max_sched \
    max_script max_submit no_backup no_env nohold requeue_ salloc_wait sbatch_wait step_retry";

/// All that decides which job Slurm starts next. Times are in seconds.
#[derive(Debug, Clone)]
pub struct Rules {
    pub priority: PriorityRules,
    pub passes: PassRules,
    pub backfills: bool,
    pub enforces_limits: bool,
}

#[derive(Debug, Clone)]
pub struct PriorityRules {
    pub is_multifactor: bool,
    pub age_weight: f64,
    pub association_weight: f64,
    pub fair_share_weight: f64,
    pub size_weight: f64,
    pub partition_weight: f64,
    pub qos_weight: f64,
    pub tres_weights: Amounts,
    pub max_age: Time,
    /// Usage does not decay if this is 0.
    pub half_life: Time,
    pub period: Time,
    pub favors_small: bool,
    pub flags: PriorityFlags,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct PriorityFlags {
    pub bills_the_greatest: bool,
    pub size_is_relative_to_time: bool,
    /// These factors are not divided by their greatest values.
    pub raw_association: bool,
    pub raw_partition: bool,
    pub raw_qos: bool,
    pub raw_tres: bool,
}

/// The `SchedulerParameters`, under their own names.
#[derive(Debug, Clone)]
pub struct PassRules {
    pub sched_interval: Option<Time>,
    pub batch_sched_delay: Time,
    pub defer: bool,
    pub default_queue_depth: usize,
    pub partition_job_depth: usize,
    pub assoc_limit_stop: bool,
    pub bf_interval: Option<Time>,
    pub bf_window: Time,
    pub bf_resolution: Time,
    pub bf_max_job_test: usize,
    pub bf_max_job_user: Option<usize>,
    pub bf_max_job_assoc: Option<usize>,
    pub bf_max_job_part: Option<usize>,
    pub bf_max_job_user_part: Option<usize>,
    pub bf_max_job_start: usize,
    pub bf_job_part_count_reserve: usize,
    pub bf_min_age_reserve: Time,
    pub bf_min_prio_reserve: u32,
}

impl Default for Rules {
    fn default() -> Self {
        let priority = PriorityRules {
            is_multifactor: true,
            age_weight: 0.0,
            association_weight: 0.0,
            fair_share_weight: 0.0,
            size_weight: 0.0,
            partition_weight: 0.0,
            qos_weight: 0.0,
            tres_weights: Amounts::ZERO,
            max_age: 7 * DAY,
            half_life: 7 * DAY,
            period: 300,
            favors_small: false,
            flags: PriorityFlags::default(),
        };
        Self { priority, passes: PassRules::DEFAULT, backfills: true, enforces_limits: false }
    }
}

impl Rules {
    /// Takes a setting whose key is in lower case, and gives whether it knows that key. The parts
    /// of the value that are not modelled are added to `left_out`.
    pub fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) -> Result<bool> {
        match key {
            "schedulertype" => {
                self.backfills = is_first_of(value, "sched/", ["backfill", "builtin"])?
            }
            "accountingstorageenforce" => {
                let enforces = |word| ["limits", "safe", "all", "2"].contains(&word);
                self.enforces_limits = values::list(&value.to_lowercase()).any(enforces);
            }
            "schedulerparameters" => {
                self.passes = PassRules::DEFAULT;
                for item in values::list(value) {
                    let (name, value) = item.split_once('=').unwrap_or((item, "yes"));
                    let lowered = name.to_lowercase();
                    let is_known = self.passes.set(&lowered, value).map_err(|cause| {
                        Error::new(format!("where {name} is {value:.20}, {cause}"))
                    })?;
                    if !is_known && !HARMLESS.split_whitespace().any(|it| lowered.starts_with(it)) {
                        left_out.push(name.to_owned());
                    }
                }
            }
            _ => {
                return Ok(self.priority.set(key, value, left_out)? || self.passes.set(key, value)?);
            }
        }
        Ok(true)
    }
}

/// Whether a value names the first of two plugins, and not the second.
fn is_first_of(value: &str, prefix: &str, [first, second]: [&str; 2]) -> Result<bool> {
    let value = value.to_lowercase();
    let name = value.trim_start_matches(prefix);
    require!(name == first || name == second, "which is not {prefix}{first} or {prefix}{second}");
    Ok(name == first)
}

impl PriorityRules {
    fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) -> Result<bool> {
        let weight = || values::whole(value).map(f64::from);
        match key {
            "prioritytype" => {
                self.is_multifactor = is_first_of(value, "priority/", ["multifactor", "basic"])?;
            }
            "priorityweightage" => self.age_weight = weight()?,
            "priorityweightassoc" => self.association_weight = weight()?,
            "priorityweightfairshare" => self.fair_share_weight = weight()?,
            "priorityweightjobsize" => self.size_weight = weight()?,
            "priorityweightpartition" => self.partition_weight = weight()?,
            "priorityweightqos" => self.qos_weight = weight()?,
            "priorityweighttres" => self.tres_weights = Amounts::weights(value, left_out)?,
            "prioritymaxage" => self.max_age = values::seconds(value)?.max(1),
            "prioritydecayhalflife" => self.half_life = values::seconds(value)?,
            "prioritycalcperiod" => self.period = values::seconds(value)?.max(1),
            "priorityfavorsmall" => self.favors_small = values::flag(value)?,
            "priorityflags" => self.flags = PriorityFlags::new(value, left_out),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl PriorityFlags {
    fn new(list: &str, left_out: &mut Vec<String>) -> Self {
        let mut flags = Self::default();
        for flag in values::list(list) {
            match &*flag.to_lowercase() {
                "max_tres" => flags.bills_the_greatest = true,
                "small_relative_to_time" => flags.size_is_relative_to_time = true,
                "no_normal_assoc" => flags.raw_association = true,
                "no_normal_part" => flags.raw_partition = true,
                "no_normal_qos" => flags.raw_qos = true,
                "no_normal_tres" => flags.raw_tres = true,
                "no_normal_all" => {
                    flags.raw_association = true;
                    flags.raw_partition = true;
                    flags.raw_qos = true;
                    flags.raw_tres = true;
                }
                // The first is the default, and the second is only about running jobs.
                "fair_tree" | "calculate_running" => {}
                _ => left_out.push(flag.to_owned()),
            }
        }
        flags
    }
}

impl PassRules {
    const DEFAULT: Self = Self {
        sched_interval: Some(60),
        batch_sched_delay: 3,
        defer: false,
        default_queue_depth: 100,
        partition_job_depth: usize::MAX,
        assoc_limit_stop: false,
        bf_interval: Some(30),
        bf_window: DAY,
        bf_resolution: 60,
        bf_max_job_test: 500,
        bf_max_job_user: None,
        bf_max_job_assoc: None,
        bf_max_job_part: None,
        bf_max_job_user_part: None,
        bf_max_job_start: usize::MAX,
        bf_job_part_count_reserve: usize::MAX,
        bf_min_age_reserve: 0,
        bf_min_prio_reserve: 0,
    };

    fn set(&mut self, key: &str, value: &str) -> Result<bool> {
        let seconds = || values::whole(value).map(Time::from);
        let interval =
            || if value == "-1" { Ok(None) } else { seconds().map(|it| Some(it.max(1))) };
        // A limit of 0 is no limit.
        let limit = || values::whole(value).map(|most| (most > 0).then_some(most as usize));
        let most = || limit().map(|most| most.unwrap_or(usize::MAX));
        match key {
            "sched_interval" => self.sched_interval = interval()?,
            "batch_sched_delay" => self.batch_sched_delay = seconds()?,
            "defer" => self.defer = values::flag(value)?,
            "default_queue_depth" => self.default_queue_depth = most()?,
            "partition_job_depth" => self.partition_job_depth = most()?,
            "assoc_limit_stop" => self.assoc_limit_stop = values::flag(value)?,
            "bf_interval" => self.bf_interval = interval()?,
            "bf_window" => self.bf_window = 60 * seconds()?.clamp(1, 43_200),
            "bf_resolution" => self.bf_resolution = seconds()?.clamp(1, 3600),
            "bf_max_job_test" => self.bf_max_job_test = most()?,
            "bf_max_job_user" => self.bf_max_job_user = limit()?,
            "bf_max_job_assoc" => self.bf_max_job_assoc = limit()?,
            "bf_max_job_part" => self.bf_max_job_part = limit()?,
            "bf_max_job_user_part" => self.bf_max_job_user_part = limit()?,
            "bf_max_job_start" => self.bf_max_job_start = most()?,
            "bf_job_part_count_reserve" => self.bf_job_part_count_reserve = most()?,
            "bf_min_age_reserve" => self.bf_min_age_reserve = seconds()?,
            "bf_min_prio_reserve" => self.bf_min_prio_reserve = values::number(value)? as u32,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
