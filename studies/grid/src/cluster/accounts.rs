//! The tree of accounts and users, and the qualities of service.

use std::collections::HashMap;

use gridsweep_core::{Result, require};
use gridsweep_input::excerpt;

use super::{Amounts, ClassNames, Definition, Limits, Subject, Unmodelled, values};

/// The position of the account that all others are under.
pub const ROOT: usize = 0;
const MAX_DEPTH: usize = 64;

/// An account, or a user within one.
#[derive(Debug, Clone)]
pub struct Association {
    pub account: String,
    pub user: Option<String>,
    /// The position of the account above, which comes earlier. The root is its own parent.
    pub parent: usize,
    /// It is `None` for `Fairshare=parent`.
    pub shares: Option<f64>,
    pub priority: f64,
    /// Its own limits for the group, and for the rest its own or else those above it.
    pub limits: Limits,
    default_qos: Option<String>,
}

/// A quality of service.
#[derive(Debug, Clone)]
pub struct Qos {
    pub name: String,
    pub priority: f64,
    /// What its jobs' usage is multiplied by.
    pub usage_factor: f64,
    pub limits: Limits,
    /// Whether its limits go before those of a partition's QOS.
    pub overrides_partition_qos: bool,
    pub lifts_max_time: bool,
    pub lifts_max_nodes: bool,
}

#[derive(Debug)]
pub struct Accounts {
    pub associations: Vec<Association>,
    pub qos: Vec<Qos>,
    /// How many of the associations the files define. The others come from the jobs.
    pub defined: usize,
    by_account: HashMap<String, usize>,
    by_member: HashMap<Member, usize>,
    default_accounts: HashMap<String, String>,
}

/// What tells one user's association from another. Accounts' names are in lower case, as Slurm
/// stores them.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Member {
    user: String,
    account: String,
    /// It is empty if the association is for all partitions.
    partition: String,
}

impl Accounts {
    pub(super) fn new(definitions: &[Definition], unmodelled: &mut Unmodelled) -> Result<Self> {
        let mut accounts = Self {
            associations: vec![Association::new("root", None)],
            qos: Vec::new(),
            defined: 0,
            by_account: HashMap::from([("root".to_owned(), ROOT)]),
            by_member: HashMap::new(),
            default_accounts: HashMap::new(),
        };
        for definition in definitions {
            match definition.subject {
                Subject::Account | Subject::User => accounts.define(definition, unmodelled)?,
                Subject::Qos => accounts.qos.push(Qos::new(definition, unmodelled)?),
                _ => {}
            }
        }
        // Every cluster has the user root, who takes a rank in Fair Tree.
        if !accounts.default_accounts.contains_key("root") {
            let root = ClassNames { user: "root".to_owned(), ..ClassNames::default() };
            accounts.association_of(&root);
        }
        accounts.defined = accounts.associations.len();
        Ok(accounts)
    }

    /// An association and each account above it, up to the root.
    pub fn lineage(&self, association: usize) -> impl Iterator<Item = usize> {
        let above = |&at: &usize| (at != ROOT).then(|| self.associations[at].parent);
        std::iter::successors(Some(association), above)
    }

    pub fn qos_named(&self, name: &str) -> Option<usize> {
        self.qos.iter().position(|qos| qos.name.eq_ignore_ascii_case(name))
    }

    /// The QOS that a job names, or else its association's default.
    pub(super) fn qos_of(&self, names: &ClassNames, association: usize) -> Option<usize> {
        if !names.qos.is_empty() {
            return self.qos_named(&names.qos);
        }
        let mut lineage = self.lineage(association);
        let default = lineage.find_map(|at| self.associations[at].default_qos.as_deref());
        self.qos_named(default.unwrap_or("normal"))
    }

    /// The association that a job is charged to. One that is not defined is added, with one share.
    pub(super) fn association_of(&mut self, names: &ClassNames) -> usize {
        let account = match &*names.account {
            "" => self.default_accounts.get(&names.user).map_or("root", String::as_str).to_owned(),
            account => account.to_lowercase(),
        };
        let mut member =
            Member { user: names.user.clone(), account, partition: names.partition.clone() };
        if let Some(&association) = self.by_member.get(&member) {
            return association;
        }
        member.partition.clear();
        if let Some(&association) = self.by_member.get(&member) {
            return association;
        }
        if !self.by_account.contains_key(&member.account) {
            let position = self.add(Association::new(&member.account, None), ROOT);
            self.by_account.insert(member.account.clone(), position);
        }
        let association = Association::new(&member.account, Some(&member.user));
        let position = self.add(association, self.by_account[&member.account]);
        self.by_member.insert(member, position);
        position
    }

    fn add(&mut self, mut association: Association, parent: usize) -> usize {
        let inherited = Limits { group: Amounts::UNLIMITED, ..self.associations[parent].limits };
        association.limits = association.limits.or(inherited);
        association.parent = parent;
        self.associations.push(association);
        self.associations.len() - 1
    }

    fn define(&mut self, definition: &Definition, unmodelled: &mut Unmodelled) -> Result<()> {
        let mut association = Association::new(&definition.name.to_lowercase(), None);
        let mut parent = "root".to_owned();
        let mut partition = String::new();
        let mut default_account = None;
        definition.read(unmodelled, |key, value, left_out| {
            match key {
                "parent" => parent = value.to_lowercase(),
                "partition" => value.clone_into(&mut partition),
                "defaultaccount" => default_account = Some(value.to_lowercase()),
                _ => return association.set(key, value, left_out),
            }
            Ok(true)
        })?;
        let Some(&above) = self.by_account.get(&parent) else {
            let cause = format!("its parent {} is not defined above it", excerpt(&parent));
            return Err(definition.fault(cause));
        };
        let place = &definition.place;
        let name = &definition.name;
        require!(
            self.lineage(above).count() < MAX_DEPTH,
            "{place}: accounts are nested past the limit of {MAX_DEPTH} deep"
        );
        let earlier = if definition.subject == Subject::User {
            association.account.clone_from(&parent);
            association.user = Some(name.clone());
            let default_account = default_account.unwrap_or_else(|| parent.clone());
            self.default_accounts.entry(name.clone()).or_insert(default_account);
            let position = self.add(association, above);
            self.by_member
                .insert(Member { user: name.clone(), account: parent, partition }, position)
        } else if association.account == "root" {
            self.associations[ROOT] = association;
            None
        } else {
            let position = self.add(association, above);
            self.by_account.insert(name.to_lowercase(), position)
        };
        require!(earlier.is_none(), "{place}: {} is defined twice", excerpt(name));
        Ok(())
    }
}

impl Association {
    pub fn new(account: &str, user: Option<&str>) -> Self {
        Self {
            account: account.to_owned(),
            user: user.map(str::to_owned),
            parent: ROOT,
            shares: Some(1.0),
            priority: 0.0,
            limits: Limits::NONE,
            default_qos: None,
        }
    }

    fn set(&mut self, key: &str, value: &str, left_out: &mut Vec<String>) -> Result<bool> {
        match key {
            // A dump has the number by which Slurm stores `parent`.
            "fairshare" | "share" | "shares" => {
                let is_parent = value.eq_ignore_ascii_case("parent") || value == "2147483647";
                self.shares = if is_parent { None } else { Some(values::number(value)?) };
            }
            "priority" => self.priority = values::number(value)?,
            "defaultqos" => self.default_qos = Some(value.to_owned()),
            _ => return self.limits.set(key, value, left_out),
        }
        Ok(true)
    }
}

impl Qos {
    fn new(definition: &Definition, unmodelled: &mut Unmodelled) -> Result<Self> {
        let mut qos = Self {
            name: definition.name.clone(),
            priority: 0.0,
            usage_factor: 1.0,
            limits: Limits::NONE,
            overrides_partition_qos: false,
            lifts_max_time: false,
            lifts_max_nodes: false,
        };
        definition.read(unmodelled, |key, value, left_out| {
            match key {
                "priority" => qos.priority = values::number(value)?,
                "usagefactor" => qos.usage_factor = values::number(value)?,
                "flags" => qos.set_flags(value, left_out),
                _ => return qos.limits.set(key, value, left_out),
            }
            Ok(true)
        })?;
        Ok(qos)
    }

    fn set_flags(&mut self, flags: &str, left_out: &mut Vec<String>) {
        for flag in values::list(flags) {
            match &*flag.to_lowercase() {
                "overpartqos" => self.overrides_partition_qos = true,
                "partitiontimelimit" => self.lifts_max_time = true,
                "partitionmaxnodes" => self.lifts_max_nodes = true,
                // These act at submission.
                "denyonlimit" | "partitionminnodes" => {}
                _ => left_out.push(flag.to_owned()),
            }
        }
    }
}
