//! Service errors: the picks that a client got, less those that it was owed.
//!
//! An error is least just before its client runs and greatest just after, so the extremes cost
//! O(1) a pick and one sweep at the end. Errors are whole multiples of a unit that divides
//! 1 / the first total weight, so with fixed clients they are exact. Under churn, what each pick
//! adds to a client's due is rounded, by under 2^-28 of it.

use gridsweep_core::Failure;

use crate::Change;

/// Every client's service error through a run, and the extremes that any has reached.
///
/// ```
/// let mut ledger = gridsweep_share::Ledger::new(&[3, 1]);
/// ledger.record(1)?;
/// // Client 1 was owed a quarter of that pick.
/// assert_eq!(ledger.error(1), 0.75);
/// # Ok::<(), gridsweep_core::Failure>(())
/// ```
pub struct Ledger {
    /// One pick, in units. It is near 2^85, which leaves room for an error of 2^40 picks.
    quantum: i128,
    total_weight: u64,
    /// The units that a client is owed for each pick and each unit of its weight.
    tick: i128,
    /// The sum of the ticks so far, which is the virtual time.
    clock: i128,
    accounts: Vec<Account>,
    /// The extremes that picks have met so far, in units.
    least_error: i128,
    greatest_error: i128,
    longest_wait: i128,
}

#[derive(Clone, Copy)]
struct Account {
    /// It is 0 while the client is absent.
    weight: u64,
    /// The client's error plus weight x clock. Both this and weight x clock may wrap, but their
    /// difference, the error, never does.
    credit: i128,
    error_after_last_pick: i128,
}

impl Account {
    fn error(&self, clock: i128) -> i128 {
        self.credit.wrapping_sub(clock.wrapping_mul(self.weight.into()))
    }
}

impl Ledger {
    /// Opens an account, with no error, for each of clients 0, 1, ... There must be at least one.
    pub fn new(weights: &[u64]) -> Self {
        let total_weight: u64 = weights.iter().sum();
        let tick = 1 << (84 - total_weight.ilog2());
        let account = |&weight| Account { weight, credit: 0, error_after_last_pick: 0 };
        Self {
            quantum: tick * i128::from(total_weight),
            total_weight,
            tick,
            clock: 0,
            accounts: weights.iter().map(account).collect(),
            least_error: 0,
            greatest_error: 0,
            longest_wait: 0,
        }
    }

    /// Gives one pick to a client. The plan is invalid if that client is not present.
    #[inline]
    pub fn record(&mut self, client: usize) -> Result<(), Failure> {
        let Some(account) = self.accounts.get_mut(client).filter(|account| account.weight > 0)
        else {
            return Err(not_present(client));
        };
        self.least_error = self.least_error.min(account.error(self.clock));
        self.clock = self.clock.wrapping_add(self.tick);
        let error_if_unserved = account.error(self.clock);
        let wait = account.error_after_last_pick - error_if_unserved;
        self.longest_wait = self.longest_wait.max(wait);
        account.credit = account.credit.wrapping_add(self.quantum);
        account.error_after_last_pick = error_if_unserved + self.quantum;
        self.greatest_error = self.greatest_error.max(account.error_after_last_pick);
        Ok(())
    }

    /// Changes who is owed what from now on. A client keeps its error through every change.
    pub fn apply(&mut self, change: Change) {
        let (client, weight) = match change {
            Change::Join { client, weight } | Change::Reweight { client, weight } => {
                (client, weight)
            }
            Change::Leave { client } => (client, 0),
        };
        let account = &mut self.accounts[client];
        self.total_weight = self.total_weight - account.weight + weight;
        let error = account.error(self.clock);
        account.credit = error.wrapping_add(self.clock.wrapping_mul(weight.into()));
        account.weight = weight;
        self.tick = self.quantum / i128::from(self.total_weight);
    }

    /// Each client's error now.
    pub fn errors(&self) -> impl Iterator<Item = f64> {
        self.accounts.iter().map(|account| self.in_picks(account.error(self.clock)))
    }

    /// One client's error now, in picks. A client that does not exist has none.
    pub fn error(&self, client: usize) -> f64 {
        self.in_picks(self.accounts.get(client).map_or(0, |account| account.error(self.clock)))
    }

    /// The least error that any client has had at any time.
    pub fn min_error(&self) -> f64 {
        self.errors().fold(self.in_picks(self.least_error), f64::min)
    }

    /// The greatest error that any client has had at any time.
    pub fn max_error(&self) -> f64 {
        self.in_picks(self.greatest_error)
    }

    /// The most that a client became due between two of its picks, or before its first, or since
    /// its last. That equals the client's wait divided by its ideal wait.
    pub fn max_wait(&self) -> f64 {
        let mut longest = self.longest_wait;
        for account in &self.accounts {
            longest = longest.max(account.error_after_last_pick - account.error(self.clock));
        }
        self.in_picks(longest)
    }

    fn in_picks(&self, units: i128) -> f64 {
        units as f64 / self.quantum as f64
    }
}

#[cold]
fn not_present(client: usize) -> Failure {
    Failure::invalid_plan(format!("it picked client {client}, who is not present"))
}
