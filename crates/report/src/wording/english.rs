//! Identifiers as words, and numbers as print has them.

use gridsweep_analysis::number::{grouped, rounded, significant};
use gridsweep_core::Metric;

const ABBREVIATIONS: [(&str, &str); 6] = [
    ("abs", "absolute"),
    ("cpu", "CPU time"),
    ("cv", "coefficient of variation"),
    ("max", "maximum"),
    ("min", "minimum"),
    ("p95", "95th-percentile"),
];

/// Beyond these sizes a number is written with an exponent.
const PLAIN_SIZES: std::ops::Range<f64> = 1e-6..1e15;

/// `mean_wait` as `mean wait`.
pub fn in_words(identifier: &str) -> String {
    if identifier == Metric::ELAPSED.name {
        return "run time".to_owned();
    }
    let words = identifier.split('_').map(|word| {
        ABBREVIATIONS.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| long)
    });
    words.collect::<Vec<_>>().join(" ")
}

/// The text with a capital, unless it starts with a symbol such as `α` or `k`.
pub fn capitalized(text: &str) -> String {
    let mut text = text.to_owned();
    if text.bytes().take_while(u8::is_ascii_lowercase).count() > 1 {
        text[..1].make_ascii_uppercase();
    }
    text
}

/// How many decimals give a number this many significant digits.
pub fn decimals_for(value: f64, digits: usize) -> usize {
    if !PLAIN_SIZES.contains(&value.abs()) {
        return 0;
    }
    let before_point = rounded(value, digits).abs().log10().floor() as i32 + 1;
    (digits as i32 - before_point).max(0) as usize
}

/// `−1,234.50`.
pub fn fixed(value: f64, decimals: usize) -> String {
    let is_lost = value != 0.0 && value.abs() < PLAIN_SIZES.start && decimals == 0;
    if is_lost || !(0.0..PLAIN_SIZES.end).contains(&value.abs()) {
        return significant(value, 3).replace('-', "−");
    }
    let text = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let is_zero = text.bytes().all(|digit| matches!(digit, b'0' | b'.'));
    let sign = if value < 0.0 && !is_zero { "−" } else { "" };
    format!("{sign}{}{fraction}", grouped(whole.parse().expect("fifteen digits at most")))
}

/// With about this many significant digits, and all those before the point.
pub fn number(value: f64, digits: usize) -> String {
    fixed(value, decimals_for(value, digits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_have_separators_and_a_true_minus() {
        let shown = [8_460_675.4, -0.012_345, 9.999_6, 0.0, 3.2e-9].map(|value| number(value, 4));
        assert_eq!(shown, ["8,460,675", "−0.01235", "10.00", "0", "3.20e−9"]);
        assert_eq!(fixed(-0.001, 1), "0.0");
    }

    #[test]
    fn identifiers_become_words_and_symbols_keep_their_case() {
        assert_eq!(capitalized(&in_words("p95_wait")), "95th-percentile wait");
        assert_eq!(capitalized(&in_words("mean_bounded_slowdown")), "Mean bounded slowdown");
        assert_eq!([capitalized("α"), capitalized("k")], ["α", "k"]);
    }
}
