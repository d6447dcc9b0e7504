//! Each mapping kernel beside its textbook twin. `scripts/ratios.py mapping` prints the ratios.

mod common;

use common::Group;
use criterion::{BenchmarkId, Criterion, Throughput};
use gridsweep::core::Seed;
use gridsweep::mapping::kernels::{self, DemandTable, Scratch};
use gridsweep::mapping::textbook::Switch;
use gridsweep::mapping::{
    Consistency, Context, Generator, Problem, Recipe, Shape, Step, registry, textbook,
};

const SHAPES: [&str; 4] = ["64x16", "512x16", "2048x64", "8192x256"];
const CLASSES: [(&str, Consistency); 3] = [
    ("c", Consistency::Consistent),
    ("s", Consistency::SemiConsistent),
    ("i", Consistency::Inconsistent),
];

type Kernel = fn(&Problem, &mut Scratch) -> Vec<Step>;
type Twin = fn(&Problem) -> Vec<Step>;

const HEURISTICS: [(&str, Kernel, Twin); 4] = [
    ("min-min", kernels::min_min, textbook::min_min),
    ("max-min", kernels::max_min, textbook::max_min),
    ("sufferage-single", kernels::sufferage_single, textbook::sufferage_single),
    ("sufferage", kernels::sufferage, textbook::sufferage),
];

/// Several instances of one class, taken in turn so that the CPU cannot learn one's branches.
struct Case {
    label: String,
    problems: Vec<Problem>,
}

impl Case {
    fn new(shape: &str, class: &str, consistency: Consistency, scratch: &Scratch) -> Self {
        let generator = Generator::Range { task: 3000.0, machine: 1000.0 };
        let recipe = Recipe { shape: Shape::parse(shape).unwrap(), generator, consistency };
        let count = ((1 << 17) / recipe.shape.cells()).max(2) as u64;
        let problems = (0..count).map(|seed| recipe.generate(Seed(seed), scratch)).collect();
        Self { label: format!("{shape}-{class}"), problems }
    }

    fn time<T>(&self, group: &mut Group, name: &str, mut run: impl FnMut(&Problem) -> T) {
        let mut problems = self.problems.iter().cycle();
        group.bench_function(BenchmarkId::new(name, &self.label), |bencher| {
            bencher.iter(|| run(problems.next().unwrap()))
        });
    }

    /// Times a kernel, and a twin that reads each cell once at most.
    fn compare<T, U>(
        &self,
        criterion: &mut Criterion,
        name: &str,
        tuned: impl FnMut(&Problem) -> T,
        twin: impl FnMut(&Problem) -> U,
    ) {
        let mut group = common::group(criterion, name);
        let first = &self.problems[0];
        group.throughput(Throughput::Elements((first.tasks() * first.machines()) as u64));
        self.time(&mut group, "tuned", tuned);
        self.time(&mut group, "twin", twin);
    }
}

/// How many cells a twin reads: all those of the unmapped tasks, in each round or pass.
fn cells_read(problem: &Problem, heuristic: &str, scratch: &mut Scratch) -> u64 {
    let tasks = problem.tasks();
    let mut starts: Vec<usize> = (0..tasks).collect();
    if heuristic == "sufferage" {
        // A pass maps to machines in rising order, so a step that does not rise starts a new one.
        let steps = kernels::sufferage(problem, scratch);
        starts.retain(|&step| step == 0 || steps[step].machine <= steps[step - 1].machine);
    }
    let rows: usize = starts.into_iter().map(|start| tasks - start).sum();
    (rows * problem.machines()) as u64
}

fn batch_heuristics(criterion: &mut Criterion, case: &Case, scratch: &mut Scratch) {
    for (name, kernel, twin) in HEURISTICS {
        let mut group = common::group(criterion, name);
        group.throughput(Throughput::Elements(cells_read(&case.problems[0], name, scratch)));
        case.time(&mut group, "tuned", |problem| kernel(problem, scratch));
        case.time(&mut group, "twin", twin);
        if name == "min-min" {
            case.time(&mut group, "sorted-lists", textbook::min_min_by_sorted_lists);
            let mut search = registry().build_named("price-search").unwrap();
            let mut context = Context::new(common::simd());
            case.time(&mut group, "price-search", |it| search.map(it, &mut context).unwrap());
        }
    }
}

fn immediate_heuristics(criterion: &mut Criterion, case: &Case, scratch: &Scratch) {
    case.compare(criterion, "olb", |it| kernels::olb(it, scratch), textbook::olb);
    case.compare(criterion, "met", |it| kernels::met(it, scratch), textbook::met);
    case.compare(criterion, "mct", |it| kernels::mct(it, scratch), textbook::mct);
    let switch = Switch::new(0.6, 0.9);
    let tuned = |problem: &Problem| kernels::switching(problem, switch, scratch);
    case.compare(criterion, "switching", tuned, |it| textbook::switching(it, switch));
    let count = case.problems[0].machines() / 5;
    let tuned = |problem: &Problem| kernels::kpb(problem, count, scratch);
    case.compare(criterion, "kpb", tuned, |it| textbook::kpb(it, count));
}

/// One plan serves every instance, since its times still come in a new order on each.
fn flowtime(criterion: &mut Criterion, case: &Case) {
    let plan = textbook::mct(&case.problems[0]);
    let simd = common::simd();
    let tuned = |problem: &Problem| kernels::flowtime(problem, &plan, simd);
    case.compare(criterion, "flowtime", tuned, |it| textbook::flowtime(it, &plan));
}

/// The bound asks about one instance many times, so the layout of its table is left out.
fn demand(criterion: &mut Criterion, case: &Case, scratch: &mut Scratch) {
    let problem = &case.problems[0];
    let prices = vec![1.0; problem.machines()];
    let mut demand = vec![0.0; problem.machines()];
    let mut table = DemandTable::new(problem, 1e9, scratch);
    let tuned = |_: &Problem| table.demand(&prices, &mut demand);
    case.compare(criterion, "demand", tuned, |_| textbook::demand(problem, &prices));
}

/// Both sides first copy the matrix.
fn row_sorting(criterion: &mut Criterion, case: &Case, scratch: &Scratch) {
    let copy = |problem: &Problem| problem.rows().collect::<Vec<_>>().concat();
    let tuned = |it: &Problem| kernels::sort_rows(&mut copy(it), it.machines(), 1, scratch);
    let twin = |it: &Problem| textbook::sort_rows(&mut copy(it), it.machines(), 1);
    case.compare(criterion, "sort-rows", tuned, twin);
}

fn main() {
    let mut criterion = common::criterion();
    let mut scratch = Scratch::new(common::simd());
    for shape in SHAPES {
        for (class, consistency) in CLASSES {
            let case = Case::new(shape, class, consistency, &scratch);
            batch_heuristics(&mut criterion, &case, &mut scratch);
            immediate_heuristics(&mut criterion, &case, &scratch);
            flowtime(&mut criterion, &case);
            demand(&mut criterion, &case, &mut scratch);
            if consistency == Consistency::Inconsistent {
                row_sorting(&mut criterion, &case, &scratch);
            }
        }
    }
}
