//! Tells from a file's first rows what is title, header and names, and how the times are laid out.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Row, Separator, excerpt, is_total, looks_numeric, on_line};

use crate::Shape;

/// A row without the empty cells that indent it.
pub(super) struct Line {
    pub number: usize,
    pub cells: Vec<String>,
    indent: usize,
}

pub(super) struct Layout {
    pub body: Body,
    pub separator: Separator,
    /// The line of the first time.
    pub first_line: usize,
    /// The size that the file's header gives, and its line.
    pub header: Option<(Shape, usize)>,
    /// The size from the header or from the user.
    pub declared: Option<Shape>,
    pub heading: Heading,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    /// A width of 1 without names is a column.
    Rows {
        width: usize,
        named: bool,
    },
    /// A column whose commas were taken for separators.
    DecimalCommaColumn,
    Pairs {
        machines: usize,
    },
}

/// What the row of names above the times says about their first column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading {
    Absent,
    /// `m1, m2, m3`: it is a machine.
    LikeTheOthers,
    /// `nr, m1, m2`: it may not be.
    UnlikeTheOthers,
    /// `task, m1, m2`, or an empty corner: it holds names.
    Tasks,
}

impl Layout {
    /// Also removes from `sample` the lines before the first time.
    pub fn recognize(
        sample: &mut Vec<Line>,
        separator: Separator,
        asked: Option<Shape>,
    ) -> Result<Self> {
        let mut start = first_data(sample, 0)?;
        let header = size_header(&sample[start..], separator, asked)?;
        if let Some((shape, line)) = header {
            require!(
                asked.is_none_or(|asked| asked == shape),
                "line {line}: the header says {shape}, but the shape given is {}",
                asked.unwrap_or(shape)
            );
            let nothing = || format!("{shape} needs {} values, and none follow", shape.cells());
            start = first_data(sample, start + 1)
                .map_err(|_| Error::new(format!("line {line}: the header's {}", nothing())))?;
        }
        let declared = header.map(|(shape, _)| shape).or(asked);
        let rows = &sample[start..];
        let mut heading = Heading::Absent;
        let body = match declared {
            Some(Shape { machines, .. }) if header.is_some() && starts_pairs(rows, machines) => {
                start += 1;
                Body::Pairs { machines }
            }
            Some(shape) if separator == Separator::Comma && has_decimal_commas(rows, shape) => {
                Body::DecimalCommaColumn
            }
            _ => {
                let above = sample[..start].last();
                let names = above.filter(|line| header.is_none_or(|(_, at)| at != line.number));
                heading = names.map_or(heading, |names| Heading::of(names, rows));
                if let Some(names) = names.filter(|_| heading != Heading::Absent)
                    && let Some(total) = names.cells.iter().find(|cell| is_total(cell))
                {
                    let cause =
                        "looks like a summary, not a machine; remove the column or rename it";
                    return Err(on_line(names.number, format!("{} {cause}", excerpt(total))));
                }
                let texts = rows.iter().filter(|row| !looks_numeric(&row.cells[0])).count();
                let width = rows[0].cells.len();
                let named = width > 1 && (heading == Heading::Tasks || 2 * texts > rows.len());
                Body::Rows { width: width - usize::from(named), named }
            }
        };
        sample.drain(..start);
        Ok(Self { body, separator, first_line: sample[0].number, header, declared, heading })
    }
}

/// The first line from `from` on that is neither a title nor a row of machine names.
fn first_data(sample: &[Line], from: usize) -> Result<usize> {
    let is_data = |&index: &usize| {
        let (line, next) = (&sample[index], sample.get(index + 1));
        let (first, rest) = (&line.cells[0], &line.cells[1..]);
        if next.is_some_and(|next| line.numbers_the_machines(next)) {
            return false;
        }
        // A row of times with a typo in it must be refused, not skipped as a title.
        let as_wide_as_next = next.is_none_or(|next| next.cells.len() == line.cells.len());
        let named_like_next = next.is_some_and(Line::is_named_row) && line.is_named_row();
        line.sizes().is_some()
            || looks_numeric(first)
            || (as_wide_as_next && rest.iter().any(|cell| looks_numeric(cell)))
            || (named_like_next && !first.ends_with(':'))
    };
    (from..sample.len()).find(is_data).ok_or_else(|| Error::new("no times were found in it"))
}

/// The header `t m` or `t m c`, if the first line cannot be a row of times instead.
fn size_header(
    lines: &[Line],
    separator: Separator,
    asked: Option<Shape>,
) -> Result<Option<(Shape, usize)>> {
    let first = &lines[0];
    let Some(sizes) = first.sizes() else { return Ok(None) };
    let is_header = match lines.get(1) {
        Some(next) if first.cells.len() == next.cells.len() && first.cells.len() == sizes.len() => {
            !looks_numeric(&next.cells[0])
        }
        Some(_) => true,
        // Alone, it is a header cut off from its values, unless the user or the commas say no.
        None => {
            let is_row =
                asked.is_some_and(|shape| shape.tasks == 1) || separator != Separator::Spaces;
            require!(
                is_row || sizes[..2].contains(&0),
                "line {}: a header with no values under it? For one task, give --shape 1x{}",
                first.number,
                sizes.len()
            );
            !is_row
        }
    };
    let shape = || Shape::new(sizes[0], sizes[1]).map(|shape| (shape, first.number));
    let place = format!("line {}, read as the header", first.number);
    is_header.then(shape).transpose().map_err(|error| error.at(place))
}

fn starts_pairs(rows: &[Line], machines: usize) -> bool {
    matches!(rows, [count, row, ..] if count.cells == [machines.to_string()] && row.cells.len() > 1)
}

fn has_decimal_commas(rows: &[Line], shape: Shape) -> bool {
    let digits = |cell: &String| cell.bytes().all(|byte| byte.is_ascii_digit());
    let one_number = |row: &Line| row.cells.len() <= 2 && row.cells.iter().all(digits);
    // Two cells a line could also be two machines, or a task's number and one machine.
    let too_many_for_rows = shape.machines > 2 || rows.len() > shape.tasks + 1;
    too_many_for_rows && rows.iter().all(one_number)
}

impl Heading {
    fn of(names: &Line, rows: &[Line]) -> Self {
        let (cells, width) = (&names.cells, rows[0].cells.len());
        let stem = |cell: &String| cell.replace(|c: char| c.is_ascii_digit(), "");
        let numbered = rows.len() > 1 && counts_up(rows.iter().map(|row| number(&row.cells[0])));
        let alike = cells.windows(2).all(|pair| stem(&pair[0]) == stem(&pair[1]));
        if cells.len() + 1 == width {
            let has_corner = names.indent > rows[0].indent || (numbered && alike && width > 2);
            if has_corner { Self::Tasks } else { Self::Absent }
        } else if cells.len() != width {
            Self::Absent
        } else if names_tasks(&cells[0]) {
            Self::Tasks
        } else if alike {
            Self::LikeTheOthers
        } else {
            Self::UnlikeTheOthers
        }
    }
}

impl Line {
    pub fn new(Row { line, mut cells }: Row, separator: Separator) -> Self {
        let indent = cells.iter().take_while(|cell| cell.is_empty()).count();
        cells.drain(..indent);
        // Runs of tabs line columns up. A value that is really missing still shows as a short row.
        cells.retain(|cell| separator != Separator::Tab || !cell.is_empty());
        Self { number: line, cells, indent }
    }

    /// Its two or three whole numbers. A header may use another separator than the times.
    fn sizes(&self) -> Option<Vec<usize>> {
        let words: Vec<&str> = match &self.cells[..] {
            [only] => only.split([' ', '\t', ',', ';', 'x']).filter(|it| !it.is_empty()).collect(),
            cells => cells.iter().map(String::as_str).collect(),
        };
        let sizes: Option<Vec<usize>> = words.iter().map(|word| word.parse().ok()).collect();
        sizes.filter(|sizes| (2..=3).contains(&sizes.len()))
    }

    fn is_named_row(&self) -> bool {
        let (name, times) = (&self.cells[0], &self.cells[1..]);
        !looks_numeric(name) && !times.is_empty() && times.iter().all(|cell| looks_numeric(cell))
    }

    /// Whether this is `task, 0, 1, 2`, or the same with an empty corner, above the row `next`.
    fn numbers_the_machines(&self, next: &Self) -> bool {
        let names = match &self.cells[..] {
            cells if self.indent > next.indent && cells.len() + 1 == next.cells.len() => cells,
            [corner, rest @ ..] if names_tasks(corner) => rest,
            _ => return false,
        };
        counts_up(names.iter().map(|cell| number(cell)))
    }
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap_or(f64::NAN)
}

/// Whether the values are 0, 1, 2, ... or 1, 2, 3, ...
pub(super) fn counts_up(values: impl Iterator<Item = f64> + Clone) -> bool {
    let from =
        |first: u32| values.clone().zip(first..).all(|(value, count)| value == f64::from(count));
    from(0) || from(1)
}

fn names_tasks(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let is_task_word = (heading.starts_with("task") || heading.starts_with("job"))
        && !heading.contains(|c: char| c.is_ascii_digit())
        && !matches!(heading.as_bytes(), [.., b' ' | b'_' | b'-', _]);
    is_task_word
        || ["id", "name", "index", "instance", "no", "no.", "#", "unnamed: 0"].contains(&&*heading)
}
