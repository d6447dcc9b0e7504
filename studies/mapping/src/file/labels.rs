//! What the words at the edges of a matrix say.

use gridsweep_input::{folded, is_missing, looks_numeric};

const TASK_WORDS: [&str; 3] = ["task", "job", "cloudlet"];
const MACHINE_WORDS: [&str; 9] =
    ["machine", "vm", "host", "node", "resource", "server", "processor", "cpu", "gpu"];
const ID_WORDS: [&str; 8] = ["id", "name", "no", "nr", "num", "number", "index", "idx"];

/// Whether a cell is neither a number nor a missing one.
pub fn is_text(cell: &str) -> bool {
    !is_missing(cell) && !looks_numeric(cell)
}

/// Whether a cell is text, and not a number with a unit or a slip of the finger.
pub fn is_name(cell: &str) -> bool {
    is_text(cell) && !cell.starts_with(|c: char| c.is_ascii_digit() || "-+.$<>~".contains(c))
}

/// The number in a cell, or NaN.
pub fn number(cell: &str) -> f64 {
    cell.replace(',', ".").parse().unwrap_or(f64::NAN)
}

/// Whether a heading is one of these words, alone or as in `tasks`, `task_id` and `Task No.`.
fn is_one_of(heading: &str, words: &[&str]) -> bool {
    let heading = folded(heading);
    let mut endings = words.iter().filter_map(|word| heading.strip_prefix(word));
    endings.any(|ending| ending.is_empty() || ending == "s" || ID_WORDS.contains(&ending))
}

/// Whether a heading says that tasks are listed under it.
pub fn heads_tasks(heading: &str) -> bool {
    is_one_of(heading, &TASK_WORDS)
}

/// Whether a heading may say that machines are listed under it. This is not certain, because a
/// heading such as `cpu` may also be the name of one machine.
pub fn heads_machines(heading: &str) -> bool {
    is_one_of(heading, &MACHINE_WORDS)
}

/// Whether a heading, such as `task` or `id`, says that its column holds names, and cannot itself
/// be the name of a task or a machine.
pub fn heads_names(heading: &str) -> bool {
    let word = folded(heading);
    let could_name_a_machine = MACHINE_WORDS[1..].contains(&word.as_str());
    let is_corner = heading.split_once(['/', '\\']).is_some_and(|(rows, columns)| {
        heads_tasks(rows) && heads_machines(columns) || heads_machines(rows) && heads_tasks(columns)
    });
    heads_tasks(heading)
        || (heads_machines(heading) && !could_name_a_machine)
        || ID_WORDS.contains(&word.as_str())
        || is_corner
        || heading == "#"
        // pandas gives this heading to an index that it saved and read back.
        || word.starts_with("unnamed0")
}

/// Whether a heading has a word that suggests an id, as `run_no` has.
pub fn hints_at_names(heading: &str) -> bool {
    let has_hint = heading.split(|c: char| !c.is_alphanumeric()).map(folded).any(|word| {
        ID_WORDS.contains(&word.as_str()) || ["row", "key", "instance"].contains(&word.as_str())
    });
    has_hint || heading.ends_with("ID") || heading.ends_with("Id")
}

/// A label such as `VM 12` or `Task B`, parted into what it shares with its series and the rest.
struct Serial<'a> {
    stem: &'a str,
    /// The label's last letter, if its series goes by letters and not by numbers.
    letter: Option<u8>,
}

impl<'a> Serial<'a> {
    fn of(label: &'a str) -> Option<Self> {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < label.len() {
            return Some(Self { stem, letter: None });
        }
        let stem = label.strip_suffix(|c: char| c.is_ascii_alphabetic())?;
        let stands_alone = !stem.ends_with(char::is_alphabetic);
        stands_alone.then(|| Self { stem, letter: label.bytes().last() })
    }
}

/// Whether two labels are of one series, as `m1` and `m7` are, or `A` and `B`.
pub fn in_series(label: &str, next: &str) -> bool {
    let (Some(label), Some(next)) = (Serial::of(label), Serial::of(next)) else { return false };
    label.stem == next.stem && label.letter.map(|letter| letter + 1) == next.letter
}

/// Whether there are several labels, each in series with the next.
pub fn are_a_series<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let mut pairs = labels.clone().zip(labels.skip(1)).peekable();
    pairs.peek().is_some() && pairs.all(|(label, next)| in_series(label, next))
}

/// Whether every label is like `Task 1` or `t1`.
pub fn name_tasks<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    all_start_with(labels, &TASK_WORDS, &["t", "j"])
}

/// Whether every label is like `VM1`, `m1` or `gpu`.
pub fn name_machines<'a>(labels: impl Iterator<Item = &'a str>) -> bool {
    all_start_with(labels, &MACHINE_WORDS, &["m"])
}

fn all_start_with<'a>(
    labels: impl Iterator<Item = &'a str>,
    words: &[&str],
    initials: &[&str],
) -> bool {
    let mut labels = labels.peekable();
    labels.peek().is_some()
        && labels.all(|label| {
            let stem = folded(Serial::of(label).map_or(label, |serial| serial.stem));
            words.contains(&stem.as_str()) || initials.contains(&stem.as_str())
        })
}

/// Whether the values are whole numbers, and no two are equal, as ids are.
pub fn could_be_ids(values: &[f64]) -> bool {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.iter().all(|value| value.fract() == 0.0) && sorted.is_sorted_by(|a, b| a < b)
}

/// Whether the values are consecutive whole numbers, in any order. One or two such values say
/// little, unless they start from 0 or 1.
pub fn are_a_numbering(values: &[f64]) -> bool {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let greatest = values.iter().copied().fold(0.0, f64::max);
    greatest - least + 1.0 == values.len() as f64
        && (least <= 1.0 || values.len() >= 3)
        && could_be_ids(values)
}

/// Whether the values are a numbering in rising order.
pub fn count_up(values: &[f64]) -> bool {
    values.is_sorted() && are_a_numbering(values)
}
