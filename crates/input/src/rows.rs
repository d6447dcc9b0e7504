//! A file as rows of cells, with the separator that its first lines agree on.

use std::collections::VecDeque;
use std::path::Path;

use csv_core::ReadFieldResult;
use gridsweep_core::Result;

use crate::lines::MAX_LINE_BYTES;
use crate::{Lines, looks_numeric, on_line};

const SAMPLE_LINES: usize = 100;
const SAMPLE_BYTES: usize = 1 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Semicolon,
    Tab,
    Comma,
    Bar,
    Spaces,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    pub line: usize,
    /// Trimmed and unquoted. The last is never empty.
    pub cells: Vec<String>,
}

/// Yields the rows that hold anything. A line that starts with `# ` is a comment.
pub struct Rows {
    lines: Lines,
    sample: VecDeque<(usize, String)>,
    separator: Separator,
    csv: csv_core::Reader,
}

impl Rows {
    pub fn open(path: &Path) -> Result<Self> {
        let mut lines = Lines::open(path)?;
        let mut sample = VecDeque::new();
        let mut bytes = 0;
        while sample.len() < SAMPLE_LINES && bytes < SAMPLE_BYTES {
            let Some((number, text)) = lines.next_line()? else { break };
            bytes += text.len();
            if !is_blank_or_comment(text) {
                sample.push_back((number, text.to_owned()));
            }
        }
        let separator = Separator::most_used(sample.iter().map(|(_, text)| text.as_str()));
        let csv = csv_core::ReaderBuilder::new().delimiter(separator.character() as u8).build();
        Ok(Self { lines, sample, separator, csv })
    }

    pub fn separator(&self) -> Separator {
        self.separator
    }

    fn next_line(&mut self) -> Result<Option<(usize, String)>> {
        match self.sample.pop_front() {
            Some(line) => Ok(Some(line)),
            None => Ok(self.lines.next_line()?.map(|(number, text)| (number, text.to_owned()))),
        }
    }

    fn next_row(&mut self) -> Result<Option<Row>> {
        while let Some((line, text)) = self.next_line()? {
            if is_blank_or_comment(&text) {
                continue;
            }
            let mut cells: Vec<String> = match self.separator {
                _ if text.contains('"') => self.split_quoted(line, &text)?,
                Separator::Spaces => text.split_whitespace().map(str::to_owned).collect(),
                other => text.split(other.character()).map(|it| it.trim().to_owned()).collect(),
            };
            if self.separator == Separator::Spaces {
                cells.retain(|cell| !cell.is_empty());
            }
            cells.truncate(cells.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1));
            if !cells.is_empty() {
                return Ok(Some(Row { line, cells }));
            }
        }
        Ok(None)
    }

    /// A quoted cell may hold separators, and run on over further lines.
    fn split_quoted(&mut self, line: usize, text: &str) -> Result<Vec<String>> {
        let mut input = format!("{text}\n").into_bytes();
        let mut cell = vec![0; input.len()];
        let (mut cells, mut read, mut written) = (Vec::new(), 0, 0);
        loop {
            let (result, used, made) = self.csv.read_field(&input[read..], &mut cell[written..]);
            (read, written) = (read + used, written + made);
            if let ReadFieldResult::Field { record_end } = result {
                cells.push(String::from_utf8_lossy(&cell[..written]).trim().to_owned());
                written = 0;
                if record_end {
                    return Ok(cells);
                }
            } else {
                let more = self.next_line()?.filter(|_| input.len() < MAX_LINE_BYTES);
                let (_, more) = more.ok_or_else(|| on_line(line, "a quote is never closed"))?;
                input.extend(more.bytes().chain([b'\n']));
                cell.resize(input.len(), 0);
            }
        }
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

/// `#N/A` and `#1` are cells, so a comment needs more than its `#`.
fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line == "#" || line.starts_with("# ") || line.starts_with("##")
}

impl Separator {
    fn character(self) -> char {
        match self {
            Self::Semicolon => ';',
            Self::Tab => '\t',
            Self::Comma => ',',
            Self::Bar => '|',
            Self::Spaces => ' ',
        }
    }

    /// Lines with numbers in them vote. Titles and headers come first, so later lines win a tie.
    fn most_used<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let votes: Vec<Self> = lines.filter_map(Self::of_line).collect();
        let support = |choice: &Self| votes.iter().filter(|&vote| vote == choice).count();
        votes.iter().copied().max_by_key(support).unwrap_or(Self::Comma)
    }

    fn of_line(line: &str) -> Option<Self> {
        let unquoted: String = line.split('"').step_by(2).collect();
        let spaced_numbers = |text: &str| {
            text.split_whitespace().nth(1).is_some() && text.split_whitespace().all(looks_numeric)
        };
        let separates = |separator: &Self| match separator {
            Self::Tab => unquoted.contains('\t') && !unquoted.split('\t').any(spaced_numbers),
            // In `1,5 2,5` the commas are decimal marks.
            Self::Comma => unquoted.contains(',') && !spaced_numbers(&unquoted),
            other => unquoted.contains(other.character()),
        };
        let mut marks = [Self::Semicolon, Self::Tab, Self::Comma, Self::Bar].into_iter();
        let separator = marks.find(separates).unwrap_or(Self::Spaces);
        let ends_cell = |c: char| c == separator.character() || c == '"' || c.is_whitespace();
        line.split(ends_cell).any(looks_numeric).then_some(separator)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn rows(bytes: &[u8]) -> Result<Vec<String>> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        let show = |row: Row| format!("{}: {}", row.line, row.cells.join("/"));
        Rows::open(file.path())?.map(|row| row.map(show)).collect()
    }

    #[test]
    fn lines_keep_their_numbers_under_any_ending() {
        for ending in ["\n", "\r\n", "\r"] {
            let text = ["\u{feff}a;b", "", ";;", "# note", "1,5; 2;"].join(ending);
            assert_eq!(rows(text.as_bytes()).unwrap(), ["1: a/b", "5: 1,5/2"]);
        }
    }

    #[test]
    fn utf16_and_stray_bytes_are_read() {
        let utf16 = "\u{feff}é\t1\r\n".encode_utf16().flat_map(u16::to_le_bytes);
        assert_eq!(rows(&utf16.collect::<Vec<u8>>()).unwrap(), ["1: é/1"]);
        assert_eq!(rows(b"caf\xe9,1").unwrap(), ["1: caf\u{fffd}/1"]);
    }

    #[test]
    fn quoted_cells_hold_separators_and_line_breaks() {
        let text = b"\"a;b, \"\"c\"\"\",1\n\"two\nlines\",2\nlast,3";
        assert_eq!(rows(text).unwrap(), ["1: a;b, \"c\"/1", "2: two\nlines/2", "4: last/3"]);
        let error = rows(b"1,2\n\"open,3\n4,5\n").unwrap_err();
        assert_eq!(error.to_string(), "line 2: a quote is never closed");
    }

    #[test]
    fn a_cut_off_gzip_file_is_an_error() {
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        (0..500).for_each(|number| writeln!(gzip, "{number}").unwrap());
        let bytes = gzip.finish().unwrap();
        assert_eq!(rows(&bytes).unwrap().len(), 500);
        for kept in [bytes.len() / 2, bytes.len() - 1] {
            assert!(rows(&bytes[..kept]).unwrap_err().to_string().contains("cut off"));
        }
    }
}
