//! Random matrices, written in every way that the reader knows, are read exactly or refused.

use gridsweep_core::{Rng, Seed};
use gridsweep_mapping::Problem;

use crate::problem;

type Cells = Vec<Vec<String>>;

/// A file's cells, and the options that say all there is to say of them.
struct Written {
    cells: Cells,
    flags: String,
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

/// Mostly tiny and of small whole numbers, which look the most like ids and headings.
fn random_matrix(rng: &mut Rng, has_gaps: bool) -> Vec<Vec<f64>> {
    let tasks = pick(rng, &[1, 2, 2, 3, 3, 4, 5, 9, 30]);
    let machines = pick(rng, &[1, 2, 2, 3, 3, 4, 7]);
    let top = pick(rng, &[3, 5, 10, 1000]);
    let unit = pick(rng, &[1.0, 1.0, 0.25]);
    let mut matrix = vec![vec![0.0; machines]; tasks];
    for row in &mut matrix {
        let allowed = rng.below(machines);
        for (machine, time) in row.iter_mut().enumerate() {
            let is_gap = has_gaps && machine != allowed && rng.chance(0.4);
            *time = if is_gap { f64::INFINITY } else { unit * rng.below(top) as f64 };
        }
    }
    matrix
}

fn labels(stem: &str, first: usize, count: usize) -> Vec<String> {
    (first..first + count).map(|number| format!("{stem}{number}")).collect()
}

fn wide(mut cells: Cells, separator: &str, rng: &mut Rng) -> Written {
    let is_transposed = rng.chance(0.2);
    if is_transposed {
        let column = |machine: usize| cells.iter().map(|row| row[machine].clone()).collect();
        cells = (0..cells[0].len()).map(column).collect();
    }
    let (noun, stem, other_stem) =
        if is_transposed { ("Machine", "VM", "Task") } else { ("task", "t", "m") };
    let height = cells.len();
    let width = cells[0].len();

    // The columns of names, each with its heading.
    let mut names: Vec<(&str, Vec<String>)> = Vec::new();
    let mut numbers = labels("", rng.below(2), height);
    if rng.chance(0.3) {
        rng.shuffle(&mut numbers);
    }
    match if is_transposed { rng.below(2) } else { rng.below(7) } {
        0 => names.push((pick(rng, &[noun, "", "name"]), labels(stem, 1, height))),
        1 => names.extend([("", numbers), (noun, labels(stem, 0, height))]),
        2 => names.push((pick(rng, &[noun, "", "id", "run_no", "n"]), numbers)),
        3 => names.extend([("", labels("", 0, height)), ("Unnamed: 0", numbers)]),
        _ => {}
    }
    for (row, cells) in cells.iter_mut().enumerate() {
        cells.splice(0..0, names.iter().map(|(_, column)| column[row].clone()));
    }

    let corner = names.iter().map(|(heading, _)| (*heading).to_owned());
    let is_announced = names.iter().any(|(heading, _)| *heading == noun);
    let heading = match rng.below(5) {
        0 => Some(labels(other_stem, 1, width)),
        1 => Some(('A'..).take(width).map(String::from).collect()),
        2 => Some(labels("", rng.below(2), width)),
        3 if is_announced => Some((0..width).map(|column| (8 << column).to_string()).collect()),
        _ => None,
    };
    // A lone column of text can be told wherever it is, unless spaces hide its empty heading.
    let moves_names = matches!(&names[..], [(_, column)] if column[0].starts_with(stem))
        && (separator != " " || !names[0].0.is_empty())
        && height > 1
        && rng.chance(0.4);
    let flags = format!(
        "heading={} names={} rows={}",
        if heading.is_some() { "yes" } else { "no" },
        names.len() - usize::from(moves_names),
        if is_transposed { "machines" } else { "tasks" }
    );
    if let Some(heading) = heading {
        cells.insert(0, corner.chain(heading).collect());
    }
    if moves_names {
        let place = 1 + rng.below(width);
        for row in &mut cells {
            row[..=place].rotate_left(1);
        }
    }
    Written { cells, flags }
}

fn long(times: &Cells, rng: &mut Rng) -> Written {
    let is_numbered = rng.chance(0.5);
    let (task_stem, machine_stem) = if is_numbered { ("", "") } else { ("t", "m") };
    let mut cells = Vec::new();
    for (task, row) in labels(task_stem, 0, times.len()).into_iter().zip(times) {
        for (machine, time) in labels(machine_stem, 1, row.len()).into_iter().zip(row) {
            cells.push(vec![task.clone(), machine, time.clone()]);
        }
    }
    if is_numbered {
        rng.shuffle(&mut cells);
    }
    cells.insert(0, ["task", "machine", "time"].map(String::from).to_vec());
    let turn = rng.below(3);
    for row in &mut cells {
        row.rotate_left(turn);
    }
    Written { cells, flags: String::new() }
}

/// One value a line or one task a line, under a line of sizes.
fn sized(times: Cells, rng: &mut Rng) -> Written {
    let sizes = vec![times.len().to_string(), times[0].len().to_string()];
    let mut cells = times;
    if rng.chance(0.5) {
        cells = cells.concat().into_iter().map(|time| vec![time]).collect();
    }
    let flags = format!("shape={}", sizes.join("x"));
    cells.insert(0, sizes);
    Written { cells, flags }
}

#[test]
fn a_matrix_is_never_read_as_another() {
    let mut faults = Vec::new();
    let mut unaided = 0;
    let count = 3000;
    for case in 0..count {
        let rng = &mut Seed(case).rng();
        let separator = pick(rng, &[",", ";", "\t", " "]);
        let has_gaps = rng.chance(0.2);
        let matrix = random_matrix(rng, has_gaps);
        let way = rng.below(8);
        // Two kinds of file have the very bytes of another matrix's, and so are left out: one whose
        // empty cells make a margin, and one whose decimal commas are its only separators.
        let is_gap = |task: usize, machine: usize| matrix[task][machine].is_infinite();
        let [tasks, machines] = [matrix.len(), matrix[0].len()];
        let has_margin =
            [0, machines - 1].iter().any(|&edge| (0..tasks).all(|it| is_gap(it, edge)));
        let shows_empty_cells = separator != " " && way > 1 && !has_margin;
        let gap = pick(rng, &["inf", "NA", "-", if shows_empty_cells { "" } else { "NaN" }]);
        let has_decimal_commas = separator == ";" && (machines > 1 || way < 2);
        let spell = |time: &f64| match time.to_string() {
            _ if time.is_infinite() => gap.to_owned(),
            text if has_decimal_commas => text.replace('.', ","),
            text => text,
        };
        let times: Cells = matrix.iter().map(|row| row.iter().map(spell).collect()).collect();
        let Written { cells, flags } = match way {
            0 => long(&times, rng),
            1 => sized(times, rng),
            _ => wide(times, separator, rng),
        };
        let mut text = pick(rng, &["", "", "Times\n\n"]).to_owned();
        for row in cells {
            text += &(row.join(separator) + "\n");
        }

        let expected = Problem::from_rows(&matrix).unwrap();
        let is_plain = !has_gaps && tasks > 1 && machines > 1;
        let missing = if has_gaps { "missing=forbidden" } else { "" };
        for options in ["", missing, &format!("{missing} {flags}")] {
            let read = problem(&text, options);
            if let Ok(found) = read {
                if found != expected {
                    faults.push(format!("{text:?} is misread with `{options}`"));
                }
                unaided += u64::from(options.is_empty());
            } else if is_plain && !options.is_empty() {
                faults.push(format!("{text:?} is refused with `{options}`: {read:?}"));
            }
        }
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    // Most files are read twice without options, so refusing everything would not pass.
    assert!(unaided > count / 2, "only {unaided} were read without options");
}
