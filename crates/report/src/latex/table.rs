//! A table as one float if it can be, in a column if it fits there.
//!
//! One that is too wide for the page is cut into bands of columns, which stand under each other.
//! Only one that is then too long goes on in further floats. Widths are estimated from a font like
//! the venue's, so TeX has the last word: it scales down a table that turns out too wide.

use std::ops::Range;

use gridsweep_plot::{Font, Typeface};

use super::{Float, escape};
use crate::document::Width;
use crate::tables::{Fit, Typeset, TypesetCell};

/// The distance between lines, in ems.
const LEADING: f64 = 1.2;
/// The room that a band's rules take, in lines.
const RULES: usize = 2;
/// The most room between two columns, in ems.
const MAX_GAP: f64 = 1.5;

const PREAMBLE: &str = "% Needs \\usepackage{booktabs,graphicx}\n";
/// Ends the tabular in box 0 and prints it, scaled down if it has to be.
const TABULAR_END: &str = r"\bottomrule
\end{tabular}}%
\ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
\usebox0
";
/// Makes the note as wide as the tabular, but at least 0.6 of a line, so that the note under a
/// narrow table does not run to many short lines.
const NOTE_WIDTH: &str = r"\dimen0=\wd0 \ifdim\dimen0<0.6\linewidth \dimen0=0.6\linewidth\fi
\edef\notewidth{\the\dimen0}\par\smallskip
";

struct Setter<'a> {
    table: &'a Typeset,
    font: Font,
    em: f64,
    fit: Fit,
    /// The width available to the table, in points.
    room: f64,
}

/// Some rows of some columns.
struct Block<'a> {
    columns: &'a [usize],
    rows: Range<usize>,
}

pub fn table(table: &Typeset, note: &str, float: &Float) -> String {
    let venue = float.venue;
    let em = venue.type_size;
    let font = Font::new(Typeface::Serif, em * venue.text_width);
    let fit = table.fit(font, em);
    let fits_column = fit.bands(venue.column_width).len() == 1;
    let width =
        float.request.width.unwrap_or(if fits_column { Width::Column } else { Width::Page });
    let setter = Setter { table, font, em, fit, room: venue.points(width) };

    let bands = setter.fit.bands(setter.room);
    let note_lines = font.wrap(note, setter.room).len();
    let most_lines = ((venue.page_height / (LEADING * em)) as usize).saturating_sub(note_lines);
    let mut bodies = Vec::new();
    for (at, blocks) in setter.pages(&bands, most_lines).iter().enumerate() {
        let tabulars: Vec<String> = blocks.iter().map(|block| setter.tabular(block)).collect();
        let mut body = float.caption(at, "tab");
        body += &format!("\\fontsize{{{em}}}{{{:.1}}}\\selectfont\n", LEADING * em);
        body += &tabulars.join("\\par\\medskip\n");
        if !note.is_empty() {
            body += NOTE_WIDTH;
            body += &format!("\\parbox{{\\notewidth}}{{\\raggedright {}}}\n", escape(note));
        }
        bodies.push(body);
    }
    PREAMBLE.to_owned() + &float.floats("table", width, &bodies)
}

impl Setter<'_> {
    /// The blocks of each float, none of which has more than `most_lines` if that can be helped.
    fn pages<'b>(&self, bands: &'b [Vec<usize>], most_lines: usize) -> Vec<Vec<Block<'b>>> {
        let mut pages: Vec<Vec<Block>> = Vec::new();
        let mut lines_used = 0;
        for columns in bands {
            let heading_lines = columns.iter().map(|&it| self.heading_lines(it).len()).max();
            let frills = heading_lines.unwrap_or(0) + RULES;
            let heights: Vec<usize> =
                (0..self.table.rows.len()).map(|row| self.height(row, columns)).collect();
            let mut start = 0;
            while start < heights.len() {
                let mut end = start + 1;
                let mut lines = frills + heights[start];
                while end < heights.len() && lines + heights[end] <= most_lines {
                    lines += heights[end];
                    end += 1;
                }
                let block = Block { columns, rows: start..end };
                match pages.last_mut() {
                    Some(page) if lines_used + lines <= most_lines => page.push(block),
                    _ => {
                        pages.push(vec![block]);
                        lines_used = 0;
                    }
                }
                lines_used += lines;
                start = end;
            }
        }
        pages
    }

    /// A row's height, in lines.
    fn height(&self, row: usize, columns: &[usize]) -> usize {
        columns.iter().map(|&column| self.entry_lines(row, column).len()).max().unwrap_or(1)
    }

    fn heading_lines(&self, column: usize) -> Vec<String> {
        let heading = &self.table.columns[column];
        self.font.bold(heading.is_bold).wrap(&heading.heading, self.fit.widths[column])
    }

    fn entry_lines(&self, row: usize, column: usize) -> Vec<String> {
        let row = &self.table.rows[row];
        let TypesetCell { text, is_bold, .. } = &row.entries[column];
        let spanned = if row.is_summary && column == 0 {
            0..self.table.key_columns
        } else {
            column..column + 1
        };
        self.font.bold(*is_bold).wrap(text, self.fit.widths[spanned].iter().sum())
    }

    fn alignment(&self, column: usize) -> char {
        if self.table.columns[column].is_numeric { 'r' } else { 'l' }
    }

    fn tabular(&self, Block { columns, rows }: &Block) -> String {
        let spare = (self.room - self.fit.width(columns)) / (columns.len() - 1).max(1) as f64;
        let gap = spare.clamp(0.5 * self.em, MAX_GAP * self.em);
        let alignments: String = columns.iter().map(|&column| self.alignment(column)).collect();
        let headings: Vec<String> = columns.iter().map(|&column| self.heading(column)).collect();
        let mut text = format!("\\setlength{{\\tabcolsep}}{{{:.1}pt}}\n", gap / 2.0);
        text += &format!("\\sbox0{{\\begin{{tabular}}{{@{{}}{alignments}@{{}}}}\n");
        text += &format!("\\toprule\n{} \\\\\n\\midrule\n", headings.join(" & "));
        for row in rows.clone() {
            text += &self.row(row, columns, row == rows.start);
        }
        text + TABULAR_END
    }

    fn heading(&self, column: usize) -> String {
        stacked(
            &self.heading_lines(column),
            self.table.columns[column].is_bold,
            'b',
            self.alignment(column),
        )
    }

    fn row(&self, row: usize, columns: &[usize], is_first: bool) -> String {
        let keys = self.table.key_columns;
        let mut cells: Vec<String> =
            columns.iter().map(|&column| self.cell(row, column, is_first)).collect();
        if !self.table.rows[row].is_summary {
            return cells.join(" & ") + " \\\\\n";
        }
        let label = format!("\\multicolumn{{{keys}}}{{@{{}}l}}{{{}}}", cells[0]);
        cells.splice(..keys, [label]);
        format!("\\midrule\n{} \\\\\n", cells.join(" & "))
    }

    fn cell(&self, row: usize, column: usize, is_first: bool) -> String {
        if !is_first && self.table.repeats(row, column) {
            return String::new();
        }
        let TypesetCell { is_bold, is_underlined, sign, .. } = self.table.rows[row].entries[column];
        let mut text =
            stacked(&self.entry_lines(row, column), is_bold, 't', self.alignment(column));
        if is_underlined {
            // Without the smash, a comma would push the line down and make the row taller.
            text = format!("\\underline{{\\smash{{{text}}}}}");
        }
        if !self.table.has_signs(column) {
            return text;
        }
        // Every value has room for a sign, so that the digits line up.
        let sign = match sign {
            Some('+') => "$+$".to_owned(),
            Some(sign) => escape(&sign.to_string()),
            None => String::new(),
        };
        format!("{text}\\makebox[1em][r]{{{sign}}}")
    }
}

/// Lines above each other, level with the rest of their row at the top (`t`) or the bottom (`b`).
fn stacked(lines: &[String], is_bold: bool, level: char, alignment: char) -> String {
    let set = |line: &String| {
        if is_bold { format!("\\textbf{{{}}}", escape(line)) } else { escape(line) }
    };
    let text = lines.iter().map(set).collect::<Vec<_>>().join("\\\\");
    if lines.len() < 2 {
        return text;
    }
    format!("\\begin{{tabular}}[{level}]{{@{{}}{alignment}@{{}}}}{text}\\end{{tabular}}")
}
