//! Tasks' lengths, and machines' speeds, power and prices.

use gridsweep_core::{Error, Result, require, tables};
use gridsweep_input::{
    Column, ColumnChoices, Content, Numbers, PRICE, Record, Row, Rows, Separator, Source, Table,
    TableFormat, check_amount, looks_numeric, make_room, on_line, read_table,
};

use crate::{Power, Problem, Shape};

/// No amount is greater than this, and no speed less than 1 over it, so no time is out of range.
const MAX_AMOUNT: f64 = 1e30;
const MIN_SPEED: f64 = 1.0 / MAX_AMOUNT;

const LENGTH: Column =
    Column::required("length_mi").or(&["length", "lengths", "mi", "cloudlet_length"]);
const SPEED: Column = Column::required("mips").or(&["speed_mips", "speed"]);
const NAME: Column = Column::optional("name");
const COUNT: Column =
    Column::optional("count").hinted_by(&["quantity", "qty", "copies", "instances"]);
const BUSY_WATTS: Column = Column::all_or_none("busy_watts")
    .or(&["busy_w", "watts_busy", "active_watts", "max_watts"])
    .hinted_by(&["busy", "watt", "power"]);
const IDLE_WATTS: Column =
    Column::all_or_none("idle_watts").or(&["idle_w", "watts_idle"]).hinted_by(&["idle"]);

/// What is known of the machines. Each list is empty, or has a value for every machine.
#[derive(Debug, Clone, Default)]
pub struct Machines {
    /// What a length is divided by.
    pub speeds: Vec<f64>,
    /// The power at work.
    pub busy_watts: Vec<f64>,
    /// The power at rest.
    pub idle_watts: Vec<f64>,
    /// The price of a second of work.
    pub price_per_s: Vec<f64>,
}

impl Machines {
    /// The columns of power and prices in an instance's tables.
    pub const RATES: [&str; 3] = ["busy_watts", "idle_watts", "price_per_s"];
    /// The columns of the tables of lengths and of machines.
    pub const TABLES: &[&[Column]] = &[&[LENGTH], Self::COLUMNS];
    const COLUMNS: &[Column] = &[SPEED, COUNT, IDLE_WATTS, BUSY_WATTS, PRICE, NAME];
    /// A matrix has the times already, so its machines need power or a price in place of speeds.
    const BESIDE_A_MATRIX: &[Column] = &[PRICE, COUNT, IDLE_WATTS, BUSY_WATTS, NAME];

    /// Reads a table of machines. The `Table` that comes with them holds no values, and only says
    /// how the file was read.
    pub fn read(
        source: &Source,
        needs_speeds: bool,
        choices: &ColumnChoices,
    ) -> Result<(Self, Table<()>)> {
        let columns = if needs_speeds { Self::COLUMNS } else { Self::BESIDE_A_MATRIX };
        let format = TableFormat { noun: "machine", columns, limit: Shape::MAX_MACHINES };
        let mut machines = Self::default();
        let mut total = 0;
        let add = |record: &mut Record| machines.add(record, &mut total);
        let table =
            source.read(|content| read_table(content.into_rows()?, format, choices, add))?;
        Ok((machines, table))
    }

    /// Adds the machines of one row, and counts them into `total`.
    fn add(&mut self, record: &mut Record, total: &mut usize) -> Result<()> {
        let line = record.line();
        let count = record.amount(COUNT, 0.0, MAX_AMOUNT)?.unwrap_or(1.0);
        require!(count.fract() == 0.0, "line {line}: `count` is {count}, not a whole number");
        *total = total.saturating_add(count as usize);
        require!(*total <= Shape::MAX_MACHINES, "line {line}: past the limit of 2^16 machines");
        for (column, least, values) in [
            (SPEED, MIN_SPEED, &mut self.speeds),
            (BUSY_WATTS, 0.0, &mut self.busy_watts),
            (IDLE_WATTS, 0.0, &mut self.idle_watts),
            (PRICE, 0.0, &mut self.price_per_s),
        ] {
            if let Some(value) = record.amount(column, least, MAX_AMOUNT)? {
                values.resize(*total, value);
            }
        }
        Ok(())
    }

    /// Reads a list such as `500,1000,2000` or `4x500, 2x1000`. `name` is the key that it was given
    /// for.
    pub fn parse_list(name: &str, list: &str) -> Result<Vec<f64>> {
        let least = if name == "speeds" { MIN_SPEED } else { 0.0 };
        let mut values = Vec::new();
        for item in list.split([',', ';', ' ']).filter(|item| !item.is_empty()) {
            let (count, value) = item.split_once('x').unwrap_or(("1", item));
            // The `000` of `1,000` is a group of thousands, and no machine's value.
            let is_a_group = matches!(value.as_bytes(), [b'0', b'0'..=b'9', ..]);
            let (Ok(count), Ok(value), false) = (count.parse::<usize>(), value.parse(), is_a_group)
            else {
                let cause = format!("`{name}` is a list such as 500,1000 or 4x500,2x1000");
                return Err(Error::new(format!("{cause}, and cannot hold `{item}`")));
            };
            check_amount(name, value, least, MAX_AMOUNT)?;
            let total = values.len().saturating_add(count);
            require!(total <= Shape::MAX_MACHINES, "`{name}` is past the limit of 2^16 machines");
            values.resize(total, value);
        }
        require!(!values.is_empty(), "`{name}` is empty");
        Ok(values)
    }

    /// The matrix of each length over each speed.
    pub fn times_of(&self, lengths: &[f64]) -> Result<Problem> {
        let shape = Shape::new(lengths.len(), self.speeds.len())?;
        let mut times = Vec::new();
        make_room(&mut times, shape.cells())?;
        for length in lengths {
            times.extend(self.speeds.iter().map(|speed| length / speed));
        }
        Problem::new(shape, times)
    }

    /// Those of the [`Self::RATES`] that a problem's machines have.
    pub fn rates_of(problem: &Problem) -> impl Iterator<Item = (&str, &[f64])> {
        let columns = [
            problem.power().map(|power| &power.busy_watts[..]),
            problem.power().map(|power| &power.idle_watts[..]),
            problem.price_per_s(),
        ];
        Self::RATES.into_iter().zip(columns).filter_map(|(name, values)| Some((name, values?)))
    }

    /// Machines with those of the [`Self::RATES`] that an instance's table has, each up to `most`.
    pub fn with_rates_in(table: &tables::Table, most: f64) -> Result<Self> {
        let read =
            |name| if table.has(name) { table.numbers(name, 0.0..=most) } else { Ok(Vec::new()) };
        let [busy_watts, idle_watts, price_per_s] = Self::RATES.map(read);
        Ok(Self {
            speeds: Vec::new(),
            busy_watts: busy_watts?,
            idle_watts: idle_watts?,
            price_per_s: price_per_s?,
        })
    }

    /// Whether there is any power or price.
    pub fn has_rates(&self) -> bool {
        !(self.busy_watts.is_empty() && self.idle_watts.is_empty() && self.price_per_s.is_empty())
    }

    /// Gives a problem the power and the prices. It fails unless they are for as many machines.
    pub fn equip(&self, mut problem: Problem) -> Result<Problem> {
        if self.busy_watts.is_empty() {
            require!(self.idle_watts.is_empty(), "`idle_watts` needs `busy_watts` beside it");
        } else {
            let mut idle_watts = self.idle_watts.clone();
            if idle_watts.is_empty() {
                idle_watts = vec![0.0; self.busy_watts.len()];
            }
            problem =
                problem.with_power(Power { busy_watts: self.busy_watts.clone(), idle_watts })?;
        }
        if !self.price_per_s.is_empty() {
            problem = problem.with_price_per_s(self.price_per_s.clone())?;
        }
        Ok(problem)
    }
}

/// Reads tasks' lengths: one number a line, an array of one dimension, or a table.
pub fn read_lengths(source: &Source, choices: &ColumnChoices) -> Result<Table<f64>> {
    source.read(|content| match content {
        Content::Array(array) => {
            require!(array.columns == 1, "it has {} columns, and lengths have one", array.columns);
            Shape::new(array.rows, 1)?;
            let lengths = array.values()?;
            for &length in &lengths {
                check_amount(LENGTH.name, length, 0.0, MAX_AMOUNT)?;
            }
            Ok(Table::bare(lengths))
        }
        cells => {
            let mut rows = cells.into_rows()?;
            let is_bare = |row: &Row| row.filled_cells().all(looks_numeric);
            if !source.is_in_memory() && rows.peek(1)?.first().is_some_and(is_bare) {
                return Ok(Table::bare(read_bare_lengths(rows)?));
            }
            let format = TableFormat { noun: "task", columns: &[LENGTH], limit: Shape::MAX_TASKS };
            read_table(rows, format, choices, |record| {
                Ok(record.amount(LENGTH, 0.0, MAX_AMOUNT)?.unwrap_or_default())
            })
        }
    })
}

fn read_bare_lengths(rows: Rows) -> Result<Vec<f64>> {
    let mut numbers = Numbers::new(Separator::Spaces);
    let mut lengths = Vec::new();
    for row in rows {
        let row = row?;
        let line = row.line;
        require!(
            row.filled().len() == 1,
            "line {line}: several values; write one length a line, with a decimal point and no \
             thousands separator, or head their column `length_mi`"
        );
        require!(lengths.len() < Shape::MAX_TASKS, "line {line}: past the limit of 2^24 tasks");
        let length = numbers.parse(row.first(), line, "the length")?;
        check_amount(LENGTH.name, length, 0.0, MAX_AMOUNT).map_err(|error| on_line(line, error))?;
        lengths.push(length);
    }
    numbers.finish()?;
    Ok(lengths)
}
