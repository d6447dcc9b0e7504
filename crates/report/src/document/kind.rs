//! The kinds of figure and table, and the keys that each takes.

use std::fmt;

use gridsweep_core::{Error, Result, find_named, unknown_name};

/// What an entry makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Figure(FigureKind),
    Table(TableKind),
    Methods,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FigureKind {
    Heatmap,
    Ratios,
    Distributions,
    Trend,
    Tradeoff,
    Effort,
    Profiles,
    CriticalDifference,
    Wins,
    Growth,
    Tails,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableKind {
    Values,
    Verdicts,
    Tests,
    Ranking,
    Growth,
    Timings,
}

/// A kind, with its name and the keys that only some kinds take.
struct Spelling(&'static str, Kind, &'static [&'static str]);

const COMMON_KEYS: [&str; 5] = ["name", "results", "algorithms", "scenarios", "where"];
const QUESTION_KEYS: [&str; 3] = ["metric", "baseline", "negligible"];
const FLOAT_KEYS: [&str; 7] =
    ["kind", "emphasize", "width", "caption", "latex_caption", "label", "note"];
const FIGURE_KEYS: [&str; 6] = ["panels", "height", "scale", "limits", "x_scale", "x_limits"];
/// Other spellings, each with the key that it stands for.
const ALIASES: [(&str, &str); 3] =
    [("y_scale", "scale"), ("y_limits", "limits"), ("emphasise", "emphasize")];

const FIGURES: [Spelling; 12] = {
    use FigureKind::*;
    use Kind::Figure;
    [
        Spelling("heatmap", Figure(Heatmap), &["across", "x", "y", "relative", "digits"]),
        Spelling("ratios", Figure(Ratios), &["across", "x_label"]),
        Spelling("distributions", Figure(Distributions), &["x_label"]),
        Spelling("trend", Figure(Trend), &["across", "x", "relative", "x_label", "y_label"]),
        Spelling("tradeoff", Figure(Tradeoff), &["x", "y", "relative", "x_label", "y_label"]),
        Spelling("quality-cost", Figure(Tradeoff), &[]),
        Spelling("effort", Figure(Effort), &["x", "x_label", "y_label"]),
        Spelling("profiles", Figure(Profiles), &["x_label", "y_label"]),
        Spelling("critical-difference", Figure(CriticalDifference), &[]),
        Spelling("wins", Figure(Wins), &[]),
        Spelling("growth", Figure(Growth), &["baseline", "x_label", "y_label"]),
        Spelling("tails", Figure(Tails), &["baseline", "x_label", "y_label"]),
    ]
};

const TABLES: [Spelling; 6] = {
    use Kind::Table;
    use TableKind::*;
    [
        Spelling("values", Table(Values), &["statistics", "digits", "bold", "best_known"]),
        Spelling("verdicts", Table(Verdicts), &["across", "digits", "bold"]),
        Spelling("tests", Table(Tests), &["across", "digits"]),
        Spelling("ranking", Table(Ranking), &["digits"]),
        Spelling("growth", Table(Growth), &["quantum"]),
        Spelling("timings", Table(Timings), &[]),
    ]
};

const METHODS: Spelling = Spelling("methods", Kind::Methods, &["across"]);

impl Kind {
    /// The kind that an entry of `[[section]]` names.
    pub fn named(section: &str, name: Option<&str>) -> Result<Self> {
        let known: &[Spelling] = match section {
            "figure" => &FIGURES,
            "table" => &TABLES,
            _ => return Ok(Self::Methods),
        };
        let names: Vec<&str> = known.iter().map(|Spelling(name, ..)| *name).collect();
        let Some(name) = name else {
            return Err(Error::new(format!("a {section} needs a `kind`: {}", names.join(", "))));
        };
        let Spelling(_, kind, _) = known[find_named(&format!("kind of {section}"), name, names)?];
        Ok(kind)
    }

    pub fn name(self) -> &'static str {
        let Spelling(name, ..) = self.spelling();
        name
    }

    /// Whether it shows what `overhead` measured, and not a run.
    pub fn is_of_timings(self) -> bool {
        matches!(
            self,
            Self::Figure(FigureKind::Growth | FigureKind::Tails)
                | Self::Table(TableKind::Growth | TableKind::Timings)
        )
    }

    pub fn keys(self) -> Vec<&'static str> {
        let Spelling(_, _, own) = self.spelling();
        let mut keys = COMMON_KEYS.to_vec();
        if !self.is_of_timings() {
            keys.extend(QUESTION_KEYS);
        }
        if self != Self::Methods {
            keys.extend(FLOAT_KEYS);
        }
        if matches!(self, Self::Figure(_)) {
            keys.extend(FIGURE_KEYS);
        }
        keys.extend(*own);
        keys
    }

    pub fn takes(self, key: &str) -> bool {
        self.keys().contains(&canonical_key(key))
    }

    /// The error for a key that it does not take.
    pub fn refuse(self, key: &str) -> Error {
        if FIGURES.iter().chain(&TABLES).any(|Spelling(_, other, _)| other.takes(key)) {
            return Error::new(format!(
                "{self} takes no `{key}`; its keys are {}",
                self.keys().join(", ")
            ));
        }
        unknown_name("key", key, &self.keys())
    }

    fn spelling(self) -> &'static Spelling {
        let mut all = FIGURES.iter().chain(&TABLES);
        all.find(|Spelling(_, kind, _)| *kind == self).unwrap_or(&METHODS)
    }
}

/// The key that a spelling stands for.
pub fn canonical_key(spelling: &str) -> &str {
    ALIASES.iter().find(|(alias, _)| *alias == spelling).map_or(spelling, |(_, key)| key)
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Figure(_) => write!(formatter, "a figure of kind `{}`", self.name()),
            Self::Table(_) => write!(formatter, "a table of kind `{}`", self.name()),
            Self::Methods => formatter.write_str("[[methods]]"),
        }
    }
}
