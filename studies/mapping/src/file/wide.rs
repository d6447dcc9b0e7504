//! Reads a row for each task, or for each machine, and settles what only the whole file can tell.

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{Row, Separator, counted, excerpt, on_line, refuse_summary};

use super::flat::BRAUN;
use super::heading::Heading;
use super::labels::{
    are_a_numbering, could_be_ids, count_up, heads_names, hints_at_names, in_series, is_name,
};
use super::layout::Layout;
use super::preamble::{Preamble, sizes};
use super::times::{Place, TimeReader};
use super::{MatrixFile, RowsAre, doubt};

/// This many rising whole numbers are seldom times, and often an index with gaps.
const TELLING_RISE: usize = 6;

/// Reads from the first row of numbers on.
pub fn read(
    mut rows: impl Iterator<Item = Result<Row>>,
    layout: &Layout,
    reader: TimeReader,
    preamble: &Preamble,
) -> Result<MatrixFile> {
    let first = rows.next().expect("the layout was told from this row")?;
    let mut table =
        Table { layout, reader, times: Vec::new(), has_names: false, zero_padded_line: None };
    // Whether the first row is a heading may depend on how many follow it.
    let is_undecided = match layout.heading {
        Heading::Doubtful(_) => true,
        Heading::Numbers(_) => false,
        // Where spaces separate the cells, the words may be a title above a line of sizes. With any
        // other separator they are certainly the heading.
        Heading::Words(_) | Heading::Short(_) if layout.separator != Separator::Spaces => false,
        _ => layout.options.heading.is_none() && sizes(&first).is_some(),
    };
    if !is_undecided && !matches!(layout.heading, Heading::Numbers(_)) {
        table.add(&first)?;
    }
    for row in rows {
        let row = row?;
        let cells = table.times.len() + usize::from(is_undecided) * layout.times.len();
        table.add(&row).or_else(|error| preamble.refuse_more(cells, row.line).and(Err(error)))?;
    }

    let declared = preamble.shape.map(|shape| layout.rows.size(shape));
    let mut heading_line = layout.heading.row().map(|row| row.line);
    if is_undecided {
        if table.is_heading(&first, declared.map(|[height, _]| height))? {
            heading_line = Some(first.line);
        } else {
            table.add(&first)?;
            table.times.rotate_right(layout.times.len());
        }
    }
    let numbered = table.numbered_columns(first.line, declared.map(|[_, width]| width))?;
    if heading_line.is_none() && table.could_have_decimal_commas() {
        let is_brauns_length = table.height() == BRAUN.cells();
        let suspect = table.zero_padded_line.or(is_brauns_length.then_some(first.line));
        if let Some(line) = suspect.filter(|_| declared.is_none()) {
            let advice = "give --shape TASKSxMACHINES (`shape` in a scenario)";
            return Err(on_line(line, "the comma may be a decimal mark").advise(advice));
        }
        require!(
            numbered == 0,
            "line {}: the comma may be a decimal mark; if so, write a point, and if it follows \
             a row's number, give --name-columns 1",
            first.line
        );
    }

    let later_ids = table.later_ids(first.line, numbered, declared.map(|[_, width]| width))?;
    let width = layout.times.len();
    let size = [table.height(), width - numbered - later_ids.len()];
    let Table { reader, mut times, .. } = table;
    reader.finish()?;
    if let Some(shape) = preamble.shape.filter(|_| declared != Some(size)) {
        return Err(preamble.miscount(shape, &format!("{} rows of {}", size[0], size[1])));
    }
    if size[1] < width {
        let mut is_time = vec![true; width];
        for offset in (0..numbered).chain(later_ids.iter().copied()) {
            is_time[offset] = false;
        }
        let mut is_time = is_time.into_iter().cycle();
        times.retain(|_| is_time.next() == Some(true));
    }
    let mut file = MatrixFile::new(times, size, layout.rows)?;
    if let Some(line) = heading_line {
        file = file.remark(&format!("heading on line {line}"));
    }
    let start = layout.names.start;
    if start > 0 {
        file = file.remark(&format!("nothing before column {}", start + 1));
    }
    if first.width() > layout.columns.end {
        file = file.remark(&format!("nothing after column {}", layout.columns.end));
    }
    let ids = (0..numbered).chain(later_ids).map(|offset| layout.times[offset]);
    let mut names: Vec<usize> = layout.names.clone().chain(ids).collect();
    names.extend(&layout.later_names);
    names.sort_unstable();
    Ok(match names[..] {
        [] => file,
        [only] => file.remark(&format!("names in column {}", only + 1)),
        [first, .., last] if last - first + 1 == names.len() => {
            file.remark(&format!("names in columns {} to {}", first + 1, last + 1))
        }
        _ => {
            let numbers: Vec<String> = names.iter().map(|it| (it + 1).to_string()).collect();
            file.remark(&format!("names in columns {}", numbers.join(", ")))
        }
    })
}

/// The numbers read so far.
struct Table<'a> {
    layout: &'a Layout,
    reader: TimeReader,
    times: Vec<f64>,
    /// Whether any row so far has had a name.
    has_names: bool,
    /// A line such as `52,019`, which is more likely one number than two.
    zero_padded_line: Option<usize>,
}

impl Table<'_> {
    fn height(&self) -> usize {
        self.times.len() / self.layout.times.len()
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        let Layout { columns, names, later_names, times, .. } = self.layout;
        let line = row.line;
        let filled = row.filled();
        require!(
            row.width() >= columns.end && filled.start >= names.start && filled.end <= columns.end,
            "line {line}: {}, where other lines have {}; the matrix is ragged or cut off",
            counted(filled.len(), "cell"),
            columns.end - names.start
        );
        for column in names.clone().chain(later_names.iter().copied()) {
            refuse_summary(row.cell(column), "row of times", line)?;
        }
        let is_named = row.cells(names.clone()).any(|name| !name.is_empty());
        require!(
            is_named || !self.has_names,
            "line {line}: this row has no name, and may sum up the others; name it or remove it"
        );
        self.has_names |= is_named;
        for &column in &self.layout.text_names {
            if !is_name(row.cell(column)) {
                let cell = excerpt(row.cell(column));
                let cause = format!("{} is {cell}, among names", Place { line, column });
                let error = Error::new(cause);
                let is_leading = names.contains(&column);
                return Err(if is_leading { self.advise_names(error, column) } else { error });
            }
        }

        let start = self.times.len();
        for &column in times {
            let cell = row.cell(column);
            let pushed = self.reader.push(&mut self.times, cell, Place { line, column });
            pushed.map_err(|error| {
                if self.layout.mostly_text.contains(&column) {
                    self.advise_names(error, column)
                } else {
                    error
                }
            })?;
        }
        let can_run = self.times[start..].iter().any(|time| time.is_finite());
        require!(
            can_run || self.layout.rows == RowsAre::Machines,
            "line {line}: this task can run on no machine"
        );
        if times.len() == 2 && matches!(row.cell(times[1]).as_bytes(), [b'0', _, ..]) {
            self.zero_padded_line.get_or_insert(line);
        }
        Ok(())
    }

    fn advise_names(&self, error: Error, column: usize) -> Error {
        let count = column + 1 - self.layout.names.start;
        error.advise(format!(
            "if that column holds names, give --name-columns {count} (`name_columns` in a scenario)"
        ))
    }

    /// Whether the first row, which is not yet among the times, is a heading. Only a declared
    /// number of rows settles a doubt.
    fn is_heading(&self, first: &Row, declared_height: Option<usize>) -> Result<bool> {
        let height = self.height();
        let width = self.layout.times.len();
        let refusal = match self.layout.heading {
            Heading::Doubtful(cause) => doubt(first.line, cause, "heading", "yes", "no"),
            _ if height > 0 && sizes(first) == Some([height, width]) => {
                let [if_so, if_not] = [height, height + 1].map(|tasks| format!("{tasks}x{width}"));
                doubt(first.line, "this row may give the matrix's size", "shape", &if_so, &if_not)
            }
            _ => return Ok(false),
        };
        declared_height.map(|declared| declared == height).ok_or(refusal)
    }

    /// How many leading columns only number the rows. Only a declared width settles a doubt.
    fn numbered_columns(&self, line: usize, declared_width: Option<usize>) -> Result<usize> {
        if self.layout.options.name_columns.is_some() {
            return Ok(0);
        }
        let width = self.layout.times.len();
        let suspects = (0..width - 1).take_while(|&offset| self.may_be_ids(offset)).count();
        if let Some(declared) = declared_width {
            return Ok(width.saturating_sub(declared).min(suspects));
        }
        if suspects == 0 {
            return Ok(0);
        }
        let cause = format!("column {} may number the rows", self.layout.times[0] + 1);
        let Layout { names, times, .. } = self.layout;
        let [if_so, if_not] =
            [times[suspects - 1] + 1, names.end].map(|end| (end - names.start).to_string());
        Err(doubt(line, &cause, "name-columns", &if_so, &if_not))
    }

    /// The offsets of the columns that only number the rows, but have times before them. Only a
    /// declared width settles a doubt.
    fn later_ids(
        &self,
        line: usize,
        numbered: usize,
        declared_width: Option<usize>,
    ) -> Result<Vec<usize>> {
        let Layout { heading, times, rows, .. } = self.layout;
        let is_suspect = |&offset: &usize| {
            let label = heading.label(times[offset]);
            let is_in_series = in_series(heading.label(times[offset - 1]), label);
            if hints_at_names(label) && !is_in_series {
                return could_be_ids(&self.column(offset));
            }
            let is_unheaded_end = label.is_empty() && offset + 1 == times.len();
            is_unheaded_end && self.height() >= TELLING_RISE && count_up(&self.column(offset))
        };
        let suspects: Vec<usize> = (numbered + 1..times.len()).filter(is_suspect).collect();
        let Some(&first) = suspects.first() else { return Ok(suspects) };
        let width = times.len() - numbered;
        match declared_width {
            Some(declared) if declared + suspects.len() == width => Ok(suspects),
            // The size would fit just as well with a later column in place of a leading one.
            Some(_) if numbered > 0 => {
                let names = self.layout.names.len();
                let [if_so, if_not] = [names + numbered, names].map(|count| count.to_string());
                let cause = format!("column {} may number the rows", times[0] + 1);
                Err(doubt(line, &cause, "name-columns", &if_so, &if_not))
            }
            Some(_) => Ok(Vec::new()),
            None => {
                let cause = format!("column {} may number the rows", times[first] + 1);
                let [if_so, if_not] = [width - suspects.len(), width].map(|width| match rows {
                    RowsAre::Tasks => format!("{}x{width}", self.height()),
                    RowsAre::Machines => format!("{width}x{}", self.height()),
                });
                Err(doubt(line, &cause, "shape", &if_so, &if_not))
            }
        }
    }

    /// The values of the column at this offset among the times.
    fn column(&self, offset: usize) -> Vec<f64> {
        self.times.iter().copied().skip(offset).step_by(self.layout.times.len()).collect()
    }

    /// Whether the column at this offset among the times may hold the rows' ids.
    fn may_be_ids(&self, offset: usize) -> bool {
        let column = self.layout.times[offset];
        if self.layout.is_headed_as_times(column) {
            return false;
        }
        let label = self.layout.heading.label(column);
        let values = self.column(offset);
        // Numbers on both sides of the names are seldom all times.
        let last = self.layout.times[self.layout.times.len() - 1];
        let is_before_names = self.layout.later_names.iter().any(|it| (column..last).contains(it));
        let is_unheaded = label.is_empty() && self.layout.heading.row().is_some();
        let rises = values.len() >= TELLING_RISE && values.is_sorted();
        is_before_names
            || heads_names(label)
            || hints_at_names(label)
            || are_a_numbering(&values)
            || (is_unheaded && !matches!(self.layout.heading, Heading::Short(_)))
            || ((is_unheaded || rises) && could_be_ids(&values))
    }

    /// Whether these are two columns of whole numbers, which may be one with decimal commas.
    fn could_have_decimal_commas(&self) -> bool {
        self.layout.separator == Separator::Comma
            && self.layout.columns == (0..2)
            && self.layout.times.len() == 2
            && self.times.iter().all(|time| time.fract() == 0.0)
    }
}
