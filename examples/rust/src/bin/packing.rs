//! A study of your own: bin packing, with the whole command line.
//!
//! cargo run -p my-schedulers --bin packing -- run packing

use std::process::ExitCode;

use gridsweep::core::tables::{TABLES, Table, Tables};
use gridsweep::core::{
    About, Builtin, Detail, Draw, Entry, Failure, Inputs, Key, Kind, MetricSet, Outcome, Outline,
    PlanJson, Registry, Settings, SimdLevel, Size, Study, Trial, Variety, Vocabulary, experiments,
    keys, metrics, timed,
};
use gridsweep::{Library, Result, command_line};

const CAPACITY: usize = 100;
const MAX_ITEMS: usize = 100_000;
const ITEMS: Key<usize> =
    Key::new("items", Kind::Whole(1, MAX_ITEMS as i64), "How many items").or("100");
const SORTED: Key<bool> =
    Key::new("sorted", Kind::Flag, "Whether the largest go first").or("false");
const RESERVE: Key<usize> =
    Key::new("reserve", Kind::Whole(0, 30), "The room that a bin in use must keep").or("0");

metrics! {
    /// What a packing achieves.
    pub struct Metrics {
        /// The bins that hold anything.
        bins: f64 = unit("").whole(),
    }
}

/// An algorithm is given each item's size, and gives each item's bin.
type Packer = dyn FnMut(&[usize]) -> Vec<usize>;

#[derive(Debug)]
struct Plan(Vec<usize>);

impl Detail for Plan {
    fn tables(&self) -> Tables {
        Tables(vec![Table::positions("bin_of_each", &self.0)])
    }

    fn json(&self) -> Option<PlanJson> {
        Some(PlanJson::new("bin_of_each", &self.0))
    }
}

struct Packing;

impl Study for Packing {
    /// The number of items.
    type Scenario = usize;
    /// Each item's size.
    type Instance = Vec<usize>;
    type Algorithm = Packer;
    type Workspace = ();
    type Metrics = Metrics;
    type Detail = Plan;

    const EXPERIMENTS: &'static [Builtin] = experiments!["packing"];

    fn about() -> &'static About {
        &About {
            name: "packing",
            summary: "Items in bins of one size",
            scenario_keys: keys![ITEMS, TABLES],
            options: &[],
            shared_parameters: &[],
            metrics: Metrics::ALL,
            size_key: &ITEMS.declaration,
            operation: "packing",
            has_quantum: false,
            effort: "",
        }
    }

    fn vocabulary() -> Vocabulary {
        Vocabulary::default().phrases(&[("bins", "number of bins")])
    }

    fn scenario(values: Settings, _: &Settings, _: &mut Inputs) -> Result<(usize, Outline)> {
        let items = values.get(&ITEMS);
        let label = format!("{items}-items");
        Ok((items, Outline::new(label, values, Variety::Random, Size::new(items, 1))))
    }

    fn memory(_: &usize, size: Size) -> u64 {
        32 * size.items
    }

    fn workspace(_: SimdLevel) {}

    fn instance(&items: &usize, draw: Draw, (): &mut ()) -> Vec<usize> {
        let mut rng = draw.seed.rng();
        (0..items).map(|_| 1 + rng.below(CAPACITY)).collect()
    }

    fn to_tables(sizes: &Vec<usize>) -> Result<Tables> {
        Ok(Tables(vec![Table::new("items").with_wholes("size", sizes.iter().map(|&it| it as i64))]))
    }

    fn from_tables(tables: &Tables, _: &Settings, (): &mut ()) -> Result<(Vec<usize>, Size)> {
        tables.check_names(&["items"])?;
        let items = tables.get("items")?.checked(1..=MAX_ITEMS, &["size"])?;
        let sizes = items.wholes("size", 1..=CAPACITY as i64)?;
        Ok((sizes.into_iter().map(|size| size as usize).collect(), Size::new(items.rows(), 1)))
    }

    fn run(
        sizes: &Vec<usize>,
        packer: &mut Packer,
        trial: &Trial,
        (): &mut (),
    ) -> Result<Outcome<Metrics, Plan>, Failure> {
        let (bin_of_each, elapsed) = timed(|| packer(sizes));
        let metrics = score(sizes, &bin_of_each).map_err(Failure::invalid_plan)?;
        let detail = trial.wants.any().then(|| Box::new(Plan(bin_of_each)));
        Ok(Outcome { metrics, elapsed, curve: Vec::new(), detail })
    }
}

/// The study checks every plan, so that no algorithm is taken at its word.
fn score(sizes: &[usize], bin_of_each: &[usize]) -> Result<Metrics, &'static str> {
    if bin_of_each.len() != sizes.len() {
        return Err("it does not give one bin for each item");
    }
    let mut loads = vec![0; sizes.len()];
    for (size, &bin) in sizes.iter().zip(bin_of_each) {
        *loads.get_mut(bin).ok_or("it uses more bins than there are items")? += size;
    }
    if loads.iter().any(|&load| load > CAPACITY) {
        return Err("a bin is overfull");
    }
    Ok(Metrics { bins: loads.iter().filter(|&&load| load > 0).count() as f64 })
}

fn first_fit(sizes: &[usize], is_sorted: bool, reserve: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    if is_sorted {
        order.sort_by_key(|&item| CAPACITY - sizes[item]);
    }
    let mut loads = Vec::new();
    let mut bin_of_each = vec![0; sizes.len()];
    for item in order {
        let has_room = |load: &usize| load + sizes[item] + reserve <= CAPACITY;
        let bin = loads.iter().position(has_room).unwrap_or(loads.len());
        if bin == loads.len() {
            loads.push(0);
        }
        loads[bin] += sizes[item];
        bin_of_each[item] = bin;
    }
    bin_of_each
}

fn main() -> ExitCode {
    let entry = Entry::<Packer>::new("first-fit", "The first bin with room", |parameters| {
        let is_sorted = parameters.get(&SORTED);
        let reserve = parameters.get(&RESERVE);
        Ok(Box::new(move |sizes| first_fit(sizes, is_sorted, reserve)))
    });
    let registry = Registry::<Packing>::new([entry.parameters(keys![SORTED, RESERVE])]);
    command_line(Library::new().with_study(registry), std::env::args_os()).into()
}
