//! Floats for LaTeX. Tables need the booktabs package, and figures graphicx.

mod escape;
mod table;

pub use escape::escape;
pub use table::table;

use crate::document::{Request, Venue, Width};

/// LaTeX holds only so many floats at once, so a long run of them is flushed now and then.
const FLOATS_HELD: usize = 12;

/// What the floats of one figure or table have in common.
pub struct Float<'a> {
    pub request: &'a Request,
    pub venue: &'a Venue,
    /// The caption, unless the request has one.
    pub usual_caption: &'a str,
}

impl Float<'_> {
    /// A float for each sheet of a figure, given the names of their files without endings.
    pub fn figures(&self, stems: &[String], width: Width) -> String {
        let size = match width {
            Width::Inches(_) => "",
            Width::Column if !self.venue.has_two_columns => "",
            Width::Column | Width::Page => r"[width=\linewidth]",
        };
        let mut bodies = Vec::new();
        for (at, stem) in stems.iter().enumerate() {
            // acmart asks each figure for a description, and other classes have no such command.
            let description =
                format!(r"\ifdefined\Description\Description{{{}}}\fi", escape(self.usual_caption));
            bodies.push(format!(
                "\\includegraphics{size}{{{stem}.pdf}}\n{}{description}\n",
                self.caption(at, "fig")
            ));
        }
        self.floats("figure", width, &bodies)
    }

    /// The caption of the float at this position. Only the first has a label.
    fn caption(&self, position: usize, label_prefix: &str) -> String {
        let Request { caption, latex_caption, label, name, .. } = self.request;
        let plain = || escape(caption.as_deref().unwrap_or(self.usual_caption));
        let caption = latex_caption.clone().unwrap_or_else(plain);
        if position > 0 {
            return format!("\\caption{{{caption} (continued)}}\n");
        }
        let file_name = name.rsplit('/').next().unwrap_or(name);
        let stem = file_name.replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', "-");
        let label = label.clone().unwrap_or_else(|| format!("{label_prefix}:{stem}"));
        format!("\\caption{{{caption}}}\n\\label{{{label}}}\n")
    }

    fn floats(&self, environment: &str, width: Width, bodies: &[String]) -> String {
        let star = self.venue.star(width);
        let places = if star.is_empty() { "!htbp" } else { "!tp" };
        let mut text = String::new();
        for (at, body) in bodies.iter().enumerate() {
            if at > 0 && at % FLOATS_HELD == 0 {
                text += "\\clearpage\n";
            }
            text += &format!("\\begin{{{environment}{star}}}[{places}]\n\\centering\n");
            text += &format!("{body}\\end{{{environment}{star}}}\n");
        }
        text
    }
}
