//! A text file or a workbook as rows of cells.

use std::collections::VecDeque;

use csv_core::ReadFieldResult;
use gridsweep_core::Result;

use crate::lines::MAX_LINE_BYTES;
use crate::workbook::Sheet;
use crate::{Lines, Row, Separator, on_line};

/// The separator is guessed from at most this much of the start of a file.
const SAMPLE_LINES: usize = 100;
const SAMPLE_BYTES: usize = 1 << 20;

/// Yields the rows that hold anything. In text, a line that starts with `# ` is a comment.
pub struct Rows {
    cells: Cells,
    /// Rows that have been looked at, but not yet yielded.
    ahead: VecDeque<Row>,
}

enum Cells {
    Text(Box<Text>),
    Sheet(Sheet),
}

impl Rows {
    pub(crate) fn of_text(lines: Lines) -> Result<Self> {
        Ok(Self { cells: Cells::Text(Box::new(Text::new(lines)?)), ahead: VecDeque::new() })
    }

    pub(crate) fn of_sheet(sheet: Sheet) -> Self {
        Self { cells: Cells::Sheet(sheet), ahead: VecDeque::new() }
    }

    /// The separator between cells. A workbook has none, and counts as separated by commas.
    pub fn separator(&self) -> Separator {
        match &self.cells {
            Cells::Text(text) => text.separator,
            Cells::Sheet(_) => Separator::Comma,
        }
    }

    /// Shows the next `count` rows without using them up, or fewer if they are very wide.
    pub fn peek(&mut self, count: usize) -> Result<&[Row]> {
        const MOST_CELLS: usize = 1 << 20;
        let mut width = 0;
        while self.ahead.len() < count && width < MOST_CELLS {
            let Some(row) = self.cells.next_row()? else { break };
            width += row.width();
            self.ahead.push_back(row);
        }
        Ok(self.ahead.make_contiguous())
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.ahead.pop_front().map(Ok).or_else(|| self.cells.next_row().transpose())
    }
}

impl Cells {
    fn next_row(&mut self) -> Result<Option<Row>> {
        match self {
            Self::Text(text) => text.next_row(),
            Self::Sheet(sheet) => Ok(sheet.next_row()),
        }
    }
}

struct Text {
    lines: Lines,
    /// The lines that were read ahead to guess the separator, with their numbers.
    sample: VecDeque<(usize, String)>,
    /// The line that is being split.
    line: String,
    separator: Separator,
    csv: csv_core::Reader,
}

impl Text {
    fn new(mut lines: Lines) -> Result<Self> {
        let mut sample = VecDeque::new();
        let mut bytes = 0;
        let is_csv = lines.is_csv;
        while sample.len() < SAMPLE_LINES && bytes < SAMPLE_BYTES {
            let Some((number, text)) = lines.next_line()? else { break };
            if is_csv || !is_blank_or_comment(text) {
                bytes += text.len();
                sample.push_back((number, text.to_owned()));
            }
        }
        let separator = if is_csv {
            Separator::Comma
        } else {
            Separator::most_used(sample.iter().map(|(_, text)| text.as_str()))
        };
        let csv = csv_core::ReaderBuilder::new().delimiter(separator.character() as u8).build();
        Ok(Self { lines, sample, line: String::new(), separator, csv })
    }

    /// Puts the next line in `self.line`, and gives its number.
    fn advance(&mut self) -> Result<Option<usize>> {
        if let Some((number, text)) = self.sample.pop_front() {
            self.line = text;
            return Ok(Some(number));
        }
        let Some((number, text)) = self.lines.next_line()? else { return Ok(None) };
        text.clone_into(&mut self.line);
        Ok(Some(number))
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        while let Some(number) = self.advance()? {
            if self.line.is_empty() || (!self.lines.is_csv && is_blank_or_comment(&self.line)) {
                continue;
            }
            let row = match self.separator {
                _ if self.line.contains('"') => self.split_quoted(number)?,
                Separator::Spaces => Row::new(number, self.line.split_whitespace()),
                other => Row::split(number, &self.line, other.character() as u8),
            };
            if !row.filled().is_empty() {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Splits the current line, which has a quote in it. A quoted cell may hold separators, and may
    /// run on over further lines.
    fn split_quoted(&mut self, number: usize) -> Result<Row> {
        let mut row = Row::with_room_for(number, &self.line, self.separator.character() as u8);
        let mut input = format!("{}\n", self.line).into_bytes();
        let mut cell = vec![0; input.len()];
        let mut read = 0;
        let mut written = 0;
        loop {
            let (result, used, made) = self.csv.read_field(&input[read..], &mut cell[written..]);
            read += used;
            written += made;
            if let ReadFieldResult::Field { record_end } = result {
                // A run of spaces is a single separator, but `""` is a real, empty cell.
                let is_gap = self.separator == Separator::Spaces && written == 0 && used <= 1;
                if !is_gap {
                    row.push(&String::from_utf8_lossy(&cell[..written]));
                }
                if record_end {
                    return Ok(row);
                }
                written = 0;
            } else if input.len() < MAX_LINE_BYTES && self.advance()?.is_some() {
                input.extend(self.line.bytes().chain([b'\n']));
                cell.resize(input.len(), 0);
            } else {
                return Err(on_line(number, "a quote is never closed"));
            }
        }
    }
}

/// Whether a line should be skipped. A leading `#` is not enough to make a comment, since `#N/A`
/// and `#1` are cells. Code fences are skipped so that a table can be pasted from Markdown.
fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim();
    line.is_empty()
        || line == "#"
        || ["# ", "##", "```"].iter().any(|start| line.starts_with(start))
}
