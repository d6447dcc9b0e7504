//! The measures of the pages that figures and tables are made for.

use gridsweep_core::{Result, find_named};
use gridsweep_plot::{Format, Typeface};

use super::Width;

/// Lengths are in points of 1/72 inch, rounded down from those of the venue's LaTeX class.
#[derive(Debug, Clone, Copy)]
pub struct Venue {
    pub name: &'static str,
    pub column_width: f64,
    pub page_width: f64,
    /// The height of the text block, less room for a caption.
    pub page_height: f64,
    pub typeface: Typeface,
    /// The size of all text in figures and tables.
    pub type_size: f64,
    /// About how wide the class's own font is, as a share of [`Typeface::Serif`].
    pub text_width: f64,
    /// Whether a float that is wider than a column needs a star.
    pub has_two_columns: bool,
}

impl Venue {
    /// IEEEtran, in Times.
    pub const IEEE: Self = Self {
        name: "ieee",
        column_width: 251.0,
        page_width: 514.0,
        page_height: 610.0,
        typeface: Typeface::Sans,
        type_size: 8.0,
        text_width: 0.87,
        has_two_columns: true,
    };

    const ALL: [Self; 6] = [
        Self::IEEE,
        // IEEEtran's compsoc, whose conference columns are narrower than its journal's. The journal
        // is in Palatino.
        Self {
            name: "compsoc",
            column_width: 242.0,
            page_width: 502.0,
            page_height: 590.0,
            text_width: 0.95,
            ..Self::IEEE
        },
        // acmart's sigconf, in Libertine.
        Self {
            name: "acm",
            column_width: 240.0,
            page_width: 504.0,
            page_height: 565.0,
            ..Self::IEEE
        },
        // llncs, in Computer Modern.
        Self {
            name: "lncs",
            column_width: 345.0,
            page_width: 345.0,
            page_height: 500.0,
            typeface: Typeface::Serif,
            text_width: 1.04,
            has_two_columns: false,
            ..Self::IEEE
        },
        // elsarticle's 5p, in Times.
        Self { name: "elsevier", page_width: 520.0, page_height: 620.0, ..Self::IEEE },
        // beamer at 16:9, where a column is half a slide.
        Self {
            name: "slides",
            column_width: 195.0,
            page_width: 396.0,
            page_height: 205.0,
            type_size: 9.0,
            text_width: 0.97,
            has_two_columns: false,
            ..Self::IEEE
        },
    ];

    pub fn named(name: &str) -> Result<Self> {
        Ok(Self::ALL[find_named("venue", name, Self::ALL.map(|venue| venue.name))?])
    }

    pub fn points(&self, width: Width) -> f64 {
        match width {
            Width::Column => self.column_width,
            Width::Page => self.page_width,
            Width::Inches(inches) => Self::inches_to_points(inches),
        }
    }

    pub fn inches_to_points(inches: f64) -> f64 {
        72.0 * inches
    }

    /// What a figure of this width is drawn with.
    pub fn format(&self, width: Width) -> Format {
        let mut format = Format::new(self.points(width), self.typeface, self.type_size);
        format.page_height = self.page_height;
        format
    }

    /// What follows `table` or `figure` in the name of a float of this width.
    pub fn star(&self, width: Width) -> &'static str {
        if self.has_two_columns && self.points(width) > self.column_width { "*" } else { "" }
    }
}
