//! Random sketches, and small random changes to them.
//!
//! Worst cases tend to have equal values, extreme ones, and sums that just tie. So besides nudging
//! a value, a change may copy another, go to an end of its span, or move an amount between two.

use std::ops::RangeInclusive;

use gridsweep_core::Rng;
use gridsweep_core::family::{Family, List, Sheet, Sketch, Span};

/// The chance that one change is followed by another, before the instance is tried.
const CHANCE_OF_MORE: f64 = 0.35;
/// A nudge is at most a whole value, and at least that halved this often.
const MOST_HALVINGS: usize = 9;

#[derive(Clone, Copy)]
enum Change {
    Nudge,
    Redraw,
    CopyValue,
    GoToEnd,
    Transfer,
    ScaleRow,
    ScaleEquals,
    AddRow,
    RemoveRow,
    MoveRow,
    AddColumn,
    RemoveColumn,
}

/// Each change as often as it is to be drawn. Removals outnumber additions, so that an instance
/// grows only where that makes it worse.
const CHANGES: [Change; 32] = {
    use Change::*;
    [
        Nudge,
        Nudge,
        Nudge,
        Nudge,
        Nudge,
        Nudge,
        Nudge,
        Nudge,
        Redraw,
        Redraw,
        Redraw,
        CopyValue,
        CopyValue,
        CopyValue,
        GoToEnd,
        Transfer,
        Transfer,
        ScaleRow,
        ScaleEquals,
        ScaleEquals,
        ScaleEquals,
        AddRow,
        AddRow,
        AddRow,
        RemoveRow,
        RemoveRow,
        RemoveRow,
        RemoveRow,
        MoveRow,
        MoveRow,
        AddColumn,
        RemoveColumn,
    ]
};

/// A sketch of any size in the family.
pub fn random(family: &Family, rng: &mut Rng) -> Sketch {
    let Family::Lists(lists) = family else { return vec![vec![Vec::new()]] };
    let mut sketch = Vec::new();
    for list in lists {
        let rows = random_size(&list.rows, rng);
        let mut sheet = Vec::new();
        for column in 0..random_size(&list.columns, rng) {
            let span = random_part(list.span(column), rng);
            sheet.push((0..rows).map(|_| random_value(span, rng)).collect());
        }
        sketch.push(sheet);
    }
    sketch
}

/// Makes one or more small changes.
pub fn change(sketch: &mut Sketch, family: &Family, rng: &mut Rng) {
    let Family::Lists(lists) = family else {
        return sketch[0][0].push((rng.bits() >> 32) as f64);
    };
    // Many changes do not apply to a list. In a family of one instance, none does.
    for _ in 0..100 {
        let position = rng.below(lists.len());
        let change = CHANGES[rng.below(CHANGES.len())];
        if apply(change, &mut sketch[position], &lists[position], rng)
            && !rng.chance(CHANCE_OF_MORE)
        {
            return;
        }
    }
}

/// Gives whether it has changed anything.
fn apply(change: Change, sheet: &mut Sheet, list: &List, rng: &mut Rng) -> bool {
    let rows = sheet[0].len();
    let (column, row) = (rng.below(sheet.len()), rng.below(rows));
    let span = list.span(column);
    let value = sheet[column][row];
    // The columns from this one on have one span, as those of a matrix have.
    let first_alike = list.spans.len() - 1;
    let alike = if column < first_alike { column..column + 1 } else { first_alike..sheet.len() };
    let (other_column, other_row) = (alike.start + rng.below(alike.len()), rng.below(rows));
    match change {
        Change::Nudge => sheet[column][row] = nudged(value, span, rng),
        Change::Redraw => sheet[column][row] = random_value(span, rng),
        Change::CopyValue => sheet[column][row] = sheet[other_column][other_row],
        Change::GoToEnd => sheet[column][row] = if rng.chance(0.5) { span.low } else { span.high },
        Change::Transfer if span.low < span.high => {
            sheet[column][row] = nudged(value, span, rng);
            let rest = sheet[other_column][other_row] + value - sheet[column][row];
            sheet[other_column][other_row] = span.nearest(rest);
        }
        Change::ScaleRow if value > 0.0 && span.low < span.high => {
            let factor = nudged(value, span, rng) / value;
            for column in alike {
                sheet[column][row] = span.nearest(sheet[column][row] * factor);
            }
        }
        Change::ScaleEquals => {
            let new_value = nudged(value, span, rng);
            for equal in sheet[alike].iter_mut().flatten().filter(|it| **it == value) {
                *equal = new_value;
            }
        }
        Change::AddRow if rows < *list.rows.end() => {
            let place = rng.below(rows + 1);
            let is_copy = rng.chance(0.6);
            for (column, values) in sheet.iter_mut().enumerate() {
                let value =
                    if is_copy { values[row] } else { random_value(list.span(column), rng) };
                values.insert(place, value);
            }
            return true;
        }
        Change::RemoveRow if rows > *list.rows.start() => {
            for values in sheet {
                values.remove(row);
            }
            return true;
        }
        Change::MoveRow if row != other_row => {
            for values in sheet {
                let value = values.remove(row);
                values.insert(other_row, value);
            }
            return true;
        }
        Change::AddColumn if sheet.len() < *list.columns.end() && column >= first_alike => {
            sheet.insert(other_column, sheet[column].clone());
            return true;
        }
        Change::RemoveColumn if sheet.len() > *list.columns.start() && column >= first_alike => {
            sheet.remove(column);
            return true;
        }
        _ => {}
    }
    sheet[column][row] != value
}

/// A size that is often the greatest. Of the others, small ones are the likelier.
fn random_size(sizes: &RangeInclusive<usize>, rng: &mut Rng) -> usize {
    let (least, greatest) = sizes.clone().into_inner();
    if rng.chance(0.25) {
        greatest
    } else {
        random_value(Span::whole(least, greatest), rng) as usize
    }
}

/// A span up to some value of this one, so that random sketches come at every scale.
fn random_part(span: Span, rng: &mut Rng) -> Span {
    if rng.chance(0.5) { span } else { Span { high: random_value(span, rng), ..span } }
}

/// A value that is uniform, or else uniform in its logarithm.
fn random_value(span: Span, rng: &mut Rng) -> f64 {
    if span.low == span.high {
        return span.low;
    }
    if rng.chance(0.5) {
        return span.nearest(rng.between(span.low, span.high));
    }
    let shift = if span.low > 0.0 { 0.0 } else { span.high.min(1.0) };
    span.nearest(
        (span.low + shift) * libm::pow((span.high + shift) / (span.low + shift), rng.unit())
            - shift,
    )
}

fn nudged(value: f64, span: Span, rng: &mut Rng) -> f64 {
    let share = rng.unit() / f64::from(1 << rng.below(MOST_HALVINGS + 1));
    let least_step = if span.is_whole { 1.0 } else { 0.0 };
    span.nearest(if rng.chance(0.5) {
        (value * (1.0 + share)).max(value + least_step)
    } else {
        (value / (1.0 + share)).min(value - least_step)
    })
}
