//! Numbers with as many digits as a reader needs.

/// Formats `value` with about this many significant digits, but keeps every digit before the point.
/// A very large or very small value is in scientific notation, with at most four digits.
pub fn significant(value: f64, digits: usize) -> String {
    if value == 0.0 || !value.is_finite() {
        // Adding zero turns -0 into 0.
        return (value + 0.0).to_string();
    }
    if !(1e-4..1e12).contains(&value.abs()) {
        return format!("{value:.*e}", digits.min(4) - 1);
    }
    let before_point = value.abs().log10().floor() as i32 + 1;
    format!("{value:.*}", (digits as i32 - before_point).max(0) as usize)
}

/// As [`significant`], without trailing zeros.
pub fn short(value: f64, digits: usize) -> String {
    let text = significant(value, digits);
    let has_decimals = text.contains('.') && !text.contains('e');
    if has_decimals { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// The nearest number that has only this many significant digits.
pub fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits_at_any_size() {
        let shown = [8460675.4, 1.0, -0.012345678, 3.2e-9, -0.0].map(|value| significant(value, 4));
        assert_eq!(shown, ["8460675", "1.000", "-0.01235", "3.200e-9", "0"]);
        assert_eq!([short(1.5, 4), short(100.0, 4)], ["1.5", "100"]);
        assert_eq!(rounded(31_849.0, 2), 32_000.0);
    }
}
