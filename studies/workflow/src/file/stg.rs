//! The Standard Task Graph set's text: a count, and then a line for each task with its number, its
//! run time, its count of parents and those parents. If edges have data, each parent is on a line
//! of its own, with that data. The count leaves out a dummy entry and exit.

use gridsweep_core::{Result, require};
use gridsweep_input::on_line;

use super::draft::{Draft, number};

/// The lines that are not empty or comments, each with its number and its words.
fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let words =
        |line| str::split(line, '#').next().unwrap_or_default().split_whitespace().collect();
    (1..).zip(text.lines().map(words)).filter(|(_, words): &(_, Vec<_>)| !words.is_empty())
}

fn count(text: &str) -> Option<usize> {
    lines(text).next().filter(|(_, words)| words.len() == 1)?.1[0].parse().ok()
}

pub(super) fn is_stg(text: &str) -> bool {
    count(text).is_some()
}

pub(super) fn read(text: &str) -> Result<Draft> {
    let mut draft = Draft::default();
    let mut edges = Vec::new();
    let mut tasks: usize = 0;
    let mut lines = lines(text).skip(1);
    while let Some((line, words)) = lines.next() {
        let mut add = || -> Result<()> {
            require!(words.len() >= 3, "a task needs a number, a run time and a count of parents");
            draft.task(words[0], &[Some(number(words[1], "run time")?)])?;
            let stated = number(words[2], "count of parents")?;
            let before = edges.len();
            edges.extend(words[3..].iter().map(|&parent| (line, parent, words[0], 0.0)));
            if words.len() == 3 {
                for (line, pair) in lines.by_ref().take(stated as usize) {
                    require!(pair.len() == 2, "line {line} should have a parent and its data");
                    edges.push((line, pair[0], words[0], number(pair[1], "data")?));
                }
            }
            let found = edges.len() - before;
            require!(found as f64 == stated, "it states {stated} parents, and lists {found}");
            Ok(())
        };
        add().map_err(|error| on_line(line, error))?;
        tasks += 1;
    }
    let stated = count(text).unwrap_or_default();
    // A file with no dummies is whole at the stated count, but one with a dummy entry is cut short.
    let has_entry = self::lines(text).nth(1).is_some_and(|(_, words)| words == ["0", "0", "0"]);
    require!(
        (tasks == stated && !has_entry) || tasks.checked_sub(2) == Some(stated),
        "it states {stated} tasks beside its entry and exit, and lists {tasks} in all"
    );
    for (line, from, to, data) in edges {
        draft.edge(from, to, data).map_err(|error| on_line(line, error))?;
    }
    Ok(draft)
}
