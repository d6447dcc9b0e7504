//! Colours.

use std::fmt;

/// A colour, as `0xrrggbb`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    pub(crate) const INK: Self = Self(0x000000);
    pub(crate) const PAPER: Self = Self(0xffffff);

    /// Reads `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?;
        let is_hex = digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).map(Self)
    }

    /// The colour as it would look over white paper, at a `strength` from 0 to 1. Publishers often
    /// refuse true transparency.
    pub(crate) fn tinted(self, strength: f64) -> Self {
        let tint = |full: u8| (255.0 - f64::from(255 - full) * strength).round() as u8;
        let [_, red, green, blue] = self.0.to_be_bytes().map(tint);
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    /// About how different two colours look, from 0 to 765. This is the "redmean" distance.
    pub fn distance_to(self, other: Self) -> f64 {
        let [own, others] = [self, other].map(|colour| colour.0.to_be_bytes().map(f64::from));
        let [red, green, blue] = [1, 2, 3].map(|channel| (own[channel] - others[channel]).powi(2));
        let redness = own[1].midpoint(others[1]) / 256.0;
        ((2.0 + redness) * red + 4.0 * green + (3.0 - redness) * blue).sqrt()
    }

    /// Whether white text reads better on it than black.
    pub(crate) fn is_dark(self) -> bool {
        let [_, red, green, blue] = self.0.to_be_bytes().map(f64::from);
        0.299 * red + 0.587 * green + 0.114 * blue < 125.0
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{:06x}", self.0)
    }
}
