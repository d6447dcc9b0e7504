//! Numbers as people read them.

/// With about this many significant digits, and all those before the point.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        return (value + 0.0).to_string();
    }
    if !(1e-4..1e12).contains(&value.abs()) {
        return format!("{value:.*e}", digits.min(4) - 1);
    }
    let before_point = value.abs().log10().floor() as i32 + 1;
    format!("{value:.*}", (digits as i32 - before_point).max(0) as usize)
}

/// The same without trailing zeros.
pub fn short(value: f64, digits: usize) -> String {
    let text = significant(value, digits);
    let has_decimals = text.contains('.') && !text.contains('e');
    if has_decimals { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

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

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= *size).unwrap_or((1.0, "ns"));
    format!("{} {unit}", significant(nanoseconds / size, 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits_at_any_size() {
        let shown = [8460675.4, 1.0, -0.012345678, 3.2e-9, -0.0].map(|value| significant(value, 4));
        assert_eq!(shown, ["8460675", "1.000", "-0.01235", "3.200e-9", "0"]);
        assert_eq!([short(1.5, 4), short(100.0, 4)], ["1.5", "100"]);
        assert_eq!([counted(1, "row"), counted(1_002_003, "row")], ["1 row", "1,002,003 rows"]);
        assert_eq!([duration(950.0), duration(18_400.0)], ["950 ns", "18.4 µs"]);
    }
}
