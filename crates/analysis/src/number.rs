//! Numbers and lists as people read them.

pub use gridsweep_stats::digits::{rounded, short, significant};

/// A longer list ends in a count of the rest.
const MAX_LISTED: usize = 12;

/// `1,234,567`.
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// `1 row`, `2,000 rows`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `950 ns`, `18.4 µs`.
pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= *size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", significant(nanoseconds / size, 3))
}

/// `a, b and c`. It is empty if there are no items.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MAX_LISTED {
        let rest = items.drain(MAX_LISTED - 1..).count();
        items.push(format!("{} more", grouped(rest as u64)));
    }
    joined(&items, "and")
}

/// `a, b or c`, with every item however many there are.
pub fn joined(items: &[String], conjunction: &str) -> String {
    match items.split_last() {
        Some((last, front)) if !front.is_empty() => {
            format!("{} {conjunction} {last}", front.join(", "))
        }
        _ => items.concat(),
    }
}

/// A ratio to a baseline: `4.3% lower` or `2.5 times as high`.
pub fn ratio_in_words(ratio: f64) -> String {
    if !(0.01..2.0).contains(&ratio) {
        return format!("{} times as high", short(ratio, 2));
    }
    let side = if ratio < 1.0 { "lower" } else { "higher" };
    format!("{}% {side}", short(100.0 * (ratio - 1.0).abs(), 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_times_and_lists_read_as_prose() {
        assert_eq!([counted(1, "row"), counted(1_002_003, "row")], ["1 row", "1,002,003 rows"]);
        assert_eq!([duration(950.0), duration(18_400.0)], ["950 ns", "18.4 µs"]);
        assert_eq!(listed(1..=3), "1, 2 and 3");
        assert!(listed(1..=20).ends_with("10, 11 and 9 more"));
    }
}
