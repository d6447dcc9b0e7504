//! The values that one parameter may take.
//!
//! The search sees each parameter as a position from 0 to 1, which its domain turns into a value.

use gridsweep_core::{Call, Declaration, Error, Kind, Result, Value, require};
use gridsweep_stats::digits::rounded;

/// A range with whole ends normally holds only whole numbers. If the parameter is declared to take
/// real numbers, the ends must also be this far apart, since `0..1` is hardly meant as two values.
const LEAST_WHOLE_STEPS: f64 = 20.0;
/// A range of real numbers is cut into at least this many steps, so that values are short to write.
const REAL_STEPS: f64 = 200.0;
/// Beyond this, floats no longer tell whole numbers apart.
const LARGEST_END: f64 = 1e15;

/// A parameter that is being tuned.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// Its key, or `algorithm.key` if another tuned parameter has the same key.
    pub name: String,
    /// The values that it may take.
    pub domain: Domain,
}

/// A range with both its ends, or a list.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// Written `low..high`, or `log(low..high)`.
    Range {
        /// The least value.
        low: f64,
        /// The greatest value.
        high: f64,
        /// Whether it has only whole numbers.
        is_whole: bool,
        /// Whether it is searched on a logarithmic scale.
        is_log: bool,
    },
    /// Written `[a, b, c]`. They have no order.
    Choices(Vec<Value>),
}

impl Domain {
    /// Reads a range or a list. A built-in algorithm's parameter has a `declaration`.
    pub(crate) fn parse(written: &str, declaration: Option<&Declaration>) -> Result<Self> {
        if written.starts_with('[') {
            return Self::parse_choices(written);
        }
        let in_log = written.strip_prefix("log").and_then(|rest| {
            let inside = rest.trim_start().strip_prefix('(')?;
            inside.strip_suffix(')')
        });
        let ends = in_log.unwrap_or(written).split_once("..");
        let ends = ends.filter(|_| !written.contains("...")).ok_or_else(malformed)?;
        let ends = [ends.0, ends.1].map(|end| Value::parse(end.trim()));
        let [Some(low), Some(high)] = ends.each_ref().map(Value::as_number) else {
            return Err(malformed());
        };
        require!(low < high, "a range goes from a lower number to a higher one");
        require!(low.abs().max(high.abs()) <= LARGEST_END, "a range's ends are limited to 1e15");
        require!(in_log.is_none() || low > 0.0, "a log range must start above 0");
        if let Some(declaration) = declaration {
            for end in &ends {
                declaration.check(end)?;
            }
        }
        let has_whole_ends = ends.iter().all(|end| end.as_whole().is_some());
        // A user's own parameter does not declare whether it is a share or a switch.
        require!(
            declaration.is_some() || !has_whole_ends || high - low > 1.0,
            "write {low:?}..{high:?} for all the numbers between, or [{low}, {high}] for those two"
        );
        let is_whole = match declaration.map(|declaration| declaration.kind) {
            Some(Kind::Whole(..)) => true,
            Some(_) => has_whole_ends && high - low >= LEAST_WHOLE_STEPS,
            None => has_whole_ends,
        };
        Ok(Self::Range { low, high, is_whole, is_log: in_log.is_some() })
    }

    fn parse_choices(written: &str) -> Result<Self> {
        let has_quotes = written.contains(['"', '\'']);
        require!(has_quotes || !written.contains(".."), "a list holds single values, not ranges");
        let mut choices: Vec<Value> = Vec::new();
        for mut call in Call::expand(&format!("list(of={written})"))? {
            let (_, value) = call.arguments.remove(0);
            if !choices.contains(&value) {
                choices.push(value);
            }
        }
        require!(choices.len() > 1, "a list needs two different values to choose from");
        Ok(Self::Choices(choices))
    }

    /// The value at a position from 0 to 1.
    pub(crate) fn value(&self, position: f64) -> Value {
        match *self {
            Self::Choices(ref choices) => {
                let index = (position * choices.len() as f64) as usize;
                choices[index.min(choices.len() - 1)].clone()
            }
            Self::Range { low, high, is_whole: true, is_log } => {
                let number = between(low, high + 1.0, position, is_log);
                Value::Whole(number.floor().clamp(low, high) as i64)
            }
            Self::Range { low, high, is_whole: false, is_log } => {
                let number = between(low, high, position, is_log);
                let width = if is_log { (high - low).min(number) } else { high - low };
                Value::Number(to_nearest(number, width / REAL_STEPS).clamp(low, high))
            }
        }
    }
}

fn malformed() -> Error {
    Error::new("this is no range").advise(
        "write LOW..HIGH or log(LOW..HIGH) with two numbers, or put text that holds `..` in quotes",
    )
}

fn between(low: f64, high: f64, position: f64, is_log: bool) -> f64 {
    if is_log {
        libm::exp(between(libm::log(low), libm::log(high), position, false))
    } else {
        low + position * (high - low)
    }
}

/// `number` without the digits that are worth less than `step`.
fn to_nearest(number: f64, step: f64) -> f64 {
    let digits = 1.0 + libm::log10(number.abs()).floor() - libm::log10(step).floor();
    if digits >= 1.0 { rounded(number, digits.min(17.0) as usize) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Key;

    use super::*;

    const SHARE: Key = Key::new("share", Kind::Number(0.0, 100.0), "").or("1");

    fn values(written: &str, declaration: Option<&Declaration>) -> [String; 3] {
        let domain = Domain::parse(written, declaration).unwrap();
        [0.0, 0.5123, 1.0].map(|position| domain.value(position).to_string())
    }

    #[test]
    fn a_range_has_both_its_ends_and_short_values_between() {
        assert_eq!(values("1..3", None), ["1", "2", "3"]);
        assert_eq!(values("-1.0 .. 1", None), ["-1", "0.02", "1"]);
        assert_eq!(values("log(1..10000)", None), ["1", "112", "10000"]);
        assert_eq!(values("log(1e-4..1)", None), ["0.0001", "0.0112", "1"]);
        assert_eq!(values("[a, 2, b(c=1)]", None), ["a", "2", "b(c=1)"]);
    }

    #[test]
    fn a_short_range_of_a_real_parameter_is_real() {
        assert_eq!(values("0..1", Some(&SHARE)), ["0", "0.512", "1"]);
        assert_eq!(values("5..100", Some(&SHARE)), ["5", "54", "100"]);
    }

    #[test]
    fn a_range_of_two_whole_numbers_is_ambiguous_for_a_users_parameter() {
        let message = Domain::parse("0..1", None).unwrap_err().to_string();
        assert!(message.contains("0.0..1.0") && message.contains("[0, 1]"), "{message}");
    }

    #[test]
    fn a_bad_range_names_its_fault() {
        for (written, cause) in [
            ("100..5", "from a lower number to a higher one"),
            ("5..5", "from a lower number to a higher one"),
            ("5..", "this is no range"),
            ("a..b", "this is no range"),
            ("1...5", "this is no range"),
            ("1..5..9", "this is no range"),
            ("1..inf", "this is no range"),
            ("ln(1..5)", "this is no range"),
            ("log(0..5)", "must start above 0"),
            ("5..200", "must be a number from 0 to 100, not 200"),
            ("[5, 5]", "two different values"),
            ("[1..5, 7]", "not ranges"),
        ] {
            let message = Domain::parse(written, Some(&SHARE)).unwrap_err().to_string();
            assert!(message.contains(cause), "{written}: {message}");
        }
    }
}
