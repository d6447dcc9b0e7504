//! The forms in which Slurm's files give values. An error reads well after "Key is `value`,".

use gridsweep_core::{Error, Result};

use crate::Time;
use crate::world::MAX_TIME;

fn not(expected: &str) -> Error {
    Error::new(format!("which is not {expected}"))
}

/// The items of a list with commas.
pub fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty())
}

pub fn is_unlimited(text: &str) -> bool {
    ["", "-1", "infinite", "unlimited"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub fn whole(text: &str) -> Result<u32> {
    text.parse().map_err(|_| not("a whole number from 0 to 4294967295"))
}

pub fn number(text: &str) -> Result<f64> {
    let number = text.parse().ok().filter(|number| (0.0..=1e18).contains(number));
    number.ok_or_else(|| not("a number from 0 to 1e18"))
}

pub fn flag(text: &str) -> Result<bool> {
    match &*text.to_lowercase() {
        "yes" | "true" | "on" | "up" | "1" => Ok(true),
        "no" | "false" | "off" | "down" | "0" => Ok(false),
        _ => Err(not("YES or NO")),
    }
}

/// A number, and the power of 1024 that its suffix stands for, if it has one: 1 for K, up to 5 for
/// P.
pub fn with_suffix(text: &str) -> Result<(f64, Option<i32>)> {
    let suffix = text.chars().last().and_then(|last| "KMGTP".find(last.to_ascii_uppercase()));
    match suffix {
        Some(position) => Ok((number(&text[..text.len() - 1])?, Some(position as i32 + 1))),
        None => Ok((number(text)?, None)),
    }
}

/// How many MB there are in the unit with this suffix. Without one, the unit is the MB.
pub fn megabytes_in(suffix: Option<i32>) -> f64 {
    libm::scalbn(1.0, 10 * (suffix.unwrap_or(2) - 2))
}

pub fn megabytes(text: &str) -> Result<f64> {
    let (amount, suffix) = with_suffix(text).map_err(|_| not("an amount such as 4096 or 4G"))?;
    Ok(amount * megabytes_in(suffix))
}

/// The seconds in `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
pub fn seconds(text: &str) -> Result<Time> {
    let malformed = || not("a time such as 30 (minutes), 12:00:00 or 7-0");
    let (days, clock) = text.split_once('-').unwrap_or(("0", text));
    let parts: Vec<&str> = clock.split(':').collect();
    let starts_with_hours = clock != text || parts.len() == 3;
    let units: &[f64] = if starts_with_hours { &[3600.0, 60.0, 1.0] } else { &[60.0, 1.0] };
    if parts.len() > units.len() {
        return Err(malformed());
    }
    let mut seconds = 0.0;
    for (part, unit) in parts.into_iter().zip(units).chain([(days, &86_400.0)]) {
        seconds += unit * number(part).map_err(|_| malformed())?;
    }
    Ok((seconds.round() as Time).min(MAX_TIME))
}

/// A limit on time, which may be none.
pub fn time_limit(text: &str) -> Result<Option<Time>> {
    if is_unlimited(text) { Ok(None) } else { seconds(text).map(Some) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_all_of_slurms_forms() {
        let forms = ["5", "5:30", "2:05:30", "1-2", "1-2:05", "1-2:05:30"];
        let expected = [300, 330, 7530, 93_600, 93_900, 93_930];
        assert_eq!(forms.map(|form| seconds(form).unwrap()), expected);
        assert!(["", "1:2:3:4", "1-", "soon"].iter().all(|form| seconds(form).is_err()));
    }

    #[test]
    fn memory_is_in_megabytes_unless_it_says_otherwise() {
        let amounts = ["100", "2g", "512K", "1.5T"].map(|text| megabytes(text).unwrap());
        assert_eq!(amounts, [100.0, 2048.0, 0.5, 1_572_864.0]);
    }
}
