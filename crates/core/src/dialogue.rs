//! The contract with a user's online algorithm, which is asked for one decision at a time and so
//! is shown only the present.

use serde::Deserialize;

use crate::Failure;
use crate::tables::Tables;

/// Whether a user's online algorithm is written as a class or as a function, and of what kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// A class. Each run constructs an object of it, and calls that object's methods.
    Class,
    /// A function that gives scores.
    Function,
    /// A function that needs only one argument, and so may go from an observation to an action.
    Agent,
}

/// One run of a user's algorithm, in the worker process of the thread that opened it. A thread may
/// have several dialogues open at once.
///
/// Every call of one method must have arguments of the same kinds, with the same names, and must
/// be made in the same way: always by `tell`, or always by `ask`.
pub trait Dialogue {
    /// Whether the program turned out to be a class or a function.
    fn role(&self) -> Role;

    /// Calls a method, and ignores what it returns.
    fn tell(&mut self, method: &'static str, arguments: &Tables) -> Result<(), Failure>;

    /// Calls a method `times` times, and gives what each call returned. Unless the `view` is empty,
    /// the method is given one object, whose attributes are the view's tables.
    fn ask(
        &mut self,
        method: &'static str,
        view: &Tables,
        times: usize,
    ) -> Result<Vec<serde_json::Value>, Failure>;

    /// Calls the function, which must return an array of numbers.
    fn score(&mut self, arguments: &Tables) -> Result<Vec<f64>, Failure>;
}
