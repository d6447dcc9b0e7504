//! Text, and how much room it takes.

use std::sync::LazyLock;

use ttf_parser::Face;

use super::Colour;

/// A label that would need more lines than this loses its middle.
const MAX_LABEL_LINES: usize = 4;
/// Text that was measured to fit exactly may be over by rounding.
const TOLERANCE: f64 = 0.01;

static FACES: LazyLock<[Face; 4]> =
    LazyLock::new(|| font_files().map(|file| Face::parse(file, 0).expect("a bundled font")));

/// Each typeface's regular and bold, in the order of [`Typeface`].
pub(super) fn font_files() -> [&'static [u8]; 4] {
    [
        dejavu::sans_condensed::regular(),
        dejavu::sans_condensed::bold(),
        dejavu::serif_condensed::regular(),
        dejavu::serif_condensed::bold(),
    ]
}

/// A family of fonts that comes with the program, so that a figure is the same on any machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Typeface {
    /// DejaVu Sans Condensed.
    Sans,
    /// DejaVu Serif Condensed.
    Serif,
}

impl Typeface {
    /// The value of SVG's `font-family`. An SVG does not embed its font, so this lists fallbacks.
    /// They are no wider than the font that was measured, so labels still do not overlap.
    pub(super) fn families(self) -> &'static str {
        match self {
            Self::Sans => "DejaVu Sans Condensed, Arial, Helvetica, sans-serif",
            Self::Serif => "DejaVu Serif Condensed, Times New Roman, Times, serif",
        }
    }
}

/// Which part of a text lies at its point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// How a text is set.
#[derive(Debug, Clone, Copy)]
pub struct Font {
    pub(crate) typeface: Typeface,
    pub(crate) size: f64,
    pub(crate) is_bold: bool,
    pub(crate) anchor: Anchor,
    pub(crate) colour: Colour,
    /// Whether it reads from the bottom up.
    pub(crate) is_upright: bool,
}

impl Font {
    /// The regular weight, at a size in points.
    pub fn new(typeface: Typeface, size: f64) -> Self {
        let colour = Colour::INK;
        Self { typeface, size, is_bold: false, anchor: Anchor::Middle, colour, is_upright: false }
    }

    /// The same in bold, or not.
    pub fn bold(self, is_bold: bool) -> Self {
        Self { is_bold, ..self }
    }

    pub(crate) fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub(crate) fn upright(self) -> Self {
        Self { is_upright: true, ..self }
    }

    /// The distance between two lines.
    pub(crate) fn line_height(self) -> f64 {
        1.22 * self.size
    }

    /// The width of a text on one line. A character that the font lacks counts as one em.
    pub fn width(self, text: &str) -> f64 {
        let face = &FACES[2 * self.typeface as usize + usize::from(self.is_bold)];
        let em = face.units_per_em();
        let mut units = 0.0;
        for character in text.chars() {
            let glyph = face.glyph_index(character);
            units += f64::from(glyph.and_then(|glyph| face.glyph_hor_advance(glyph)).unwrap_or(em));
        }
        units * self.size / f64::from(em)
    }

    /// The width of the widest of the texts.
    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// About the least width at which a text takes at most so many lines, and no word is broken.
    pub fn narrowest(self, text: &str, lines: usize) -> f64 {
        let longest_word = self.widest(words(text).map(str::trim_end));
        let mut room = longest_word.max(self.width(text) / lines as f64);
        while self.wrap(text, room).len() > lines {
            room = 1.05 * room + 1.0;
        }
        room
    }

    /// The height of the tallest of the labels, each wrapped to fit in `room`.
    pub(crate) fn tallest(
        self,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
        room: f64,
    ) -> f64 {
        let lines = texts.into_iter().map(|text| self.label_lines(text.as_ref(), room).len());
        lines.max().unwrap_or(0) as f64 * self.line_height()
    }

    /// Lines that fit in `room`, broken between words where that is enough.
    pub fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        let mut add = |piece: &str| match lines.last_mut() {
            Some(line) if self.width(line) + self.width(piece.trim_end()) <= room + TOLERANCE => {
                *line += piece;
            }
            _ => lines.push(piece.to_owned()),
        };
        for word in words(text) {
            if self.width(word.trim_end()) <= room + TOLERANCE {
                add(word);
            } else {
                for character in word.split_inclusive(|_| true) {
                    add(character);
                }
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }

    /// Like [`Self::wrap`], but with an ellipsis for the middle lines if there are too many. The
    /// last line is kept, because long names tend to differ at their ends.
    pub(crate) fn label_lines(self, text: &str, room: f64) -> Vec<String> {
        let mut lines = self.wrap(text, room);
        if lines.len() > MAX_LABEL_LINES {
            lines.splice(MAX_LABEL_LINES - 2..lines.len() - 1, ["…".to_owned()]);
        }
        lines
    }
}

/// The pieces of a text between the places where a line may end.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    text.split_inclusive(move |character| {
        // A bracket after a space stays with what it opens.
        let follows_a_space = std::mem::replace(&mut previous, character) == ' ';
        matches!(character, ' ' | '-' | '/' | '_' | '=') || (character == '(' && !follows_a_space)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_character_within_the_room() {
        let font = Font::new(Typeface::Sans, 8.0);
        let text = "improved-min-mean (α = 2) averyveryverylongwordwithnobreak";
        let lines = font.wrap(text, 40.0);
        assert!(font.widest(&lines) <= 40.0 + TOLERANCE);
        assert_eq!(lines.concat().replace(' ', ""), text.replace(' ', ""));
        assert_eq!(lines[0], "improved-");
        assert_eq!(Vec::from_iter(words("mine (a) kpb(b)")), ["mine ", "(a) ", "kpb(", "b)"]);
    }
}
