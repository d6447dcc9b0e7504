//! Text, and how much room it takes.

use std::sync::LazyLock;

use ttf_parser::Face;

use super::INK;

/// An SVG does not embed the font. Its stand-ins are narrower, so they overlap nothing either.
pub const FAMILIES: &str = "DejaVu Sans, Arial, Helvetica, sans-serif";
const LEAST_SIZE: f64 = 5.5;

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("a bundled font"));

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub anchor: Anchor,
    pub colour: &'static str,
    /// Reads from the bottom up.
    pub upright: bool,
}

impl Font {
    pub const LABEL: Self = Self { size: 7.0, anchor: Anchor::Middle, colour: INK, upright: false };
    pub const TICK: Self = Self { size: 6.5, ..Self::LABEL };
    /// The distance between lines of labels.
    pub const LINE: f64 = 9.0;

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn upright(self) -> Self {
        Self { upright: true, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        let em = FACE.units_per_em();
        let advance =
            |it| FACE.glyph_index(it).and_then(|glyph| FACE.glyph_hor_advance(glyph)).unwrap_or(em);
        text.chars().map(|it| f64::from(advance(it))).sum::<f64>() * self.size / f64::from(em)
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Smaller if that makes the text fit, and failing that, the text without its middle.
    pub fn fit(self, text: &str, room: f64) -> (Self, String) {
        let size =
            (self.size * room / self.width(text)).clamp(LEAST_SIZE.min(self.size), self.size);
        let (font, characters): (_, Vec<char>) = (Self { size, ..self }, text.chars().collect());
        if font.width(text) <= room + 0.01 {
            return (font, text.to_owned());
        }
        let elided = |kept: usize| -> String {
            let (front, back) =
                (&characters[..kept / 2], &characters[characters.len() - kept.div_ceil(2)..]);
            front.iter().chain(&['…']).chain(back).collect()
        };
        let most = characters.len().min(room as usize);
        (
            font,
            (0..most).rev().map(elided).find(|text| font.width(text) <= room).unwrap_or_default(),
        )
    }

    /// At most three lines, broken after spaces and hyphens. The last takes whatever is left.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_inclusive([' ', '-', '/']) {
            let is_full = lines.len() == 3;
            match lines.last_mut() {
                Some(line) if is_full || self.width(line) + self.width(word.trim_end()) <= room => {
                    *line += word
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }
}
