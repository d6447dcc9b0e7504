//! The output of `sacctmgr dump`: a line for each account and user, under that of its parent.

use std::path::Path;

use gridsweep_core::{Error, Result, require};
use gridsweep_input::{excerpt, read_text};

use crate::cluster::{Definition, Place, Subject};

const ADVICE: &str = "the accounts come from `sacctmgr dump CLUSTER file=accounts.cfg`";

pub fn read_accounts(path: &Path) -> Result<Vec<Definition>> {
    let mut place = Place::named(&path.display().to_string());
    let mut definitions = Vec::new();
    let mut parent = "root".to_owned();
    for (line, number) in read_text(path)?.lines().map(str::trim).zip(1..) {
        place.line = number;
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let unexpected = || {
            let cause = "does not start as `Account - name` or `User - name` does";
            Error::new(format!("{place}: {} {cause}", excerpt(line))).advise(ADVICE)
        };
        let (word, rest) = line.split_once('-').ok_or_else(unexpected)?;
        let fields = fields(rest);
        let name = super::unquoted(fields[0]);
        let mut definition = match &*word.trim().to_lowercase() {
            "parent" => {
                name.clone_into(&mut parent);
                continue;
            }
            // The cluster's own limits are those of its root.
            "cluster" | "machine" => Definition::new(Subject::Account, "root", place.clone()),
            "account" | "project" => {
                Definition::new(Subject::Account, name, place.clone()).with("Parent", &parent)
            }
            "user" => Definition::new(Subject::User, name, place.clone()).with("Parent", &parent),
            "qos" => Definition::new(Subject::Qos, name, place.clone()),
            _ => return Err(unexpected()),
        };
        for field in &fields[1..] {
            let Some((key, value)) = field.split_once('=') else {
                return Err(definition.fault(format!("expected Key=Value at {}", excerpt(field))));
            };
            definition.set(key.trim(), super::unquoted(value));
        }
        definitions.push(definition);
    }
    require!(!definitions.is_empty(), "{}: it has no accounts; {ADVICE}", path.display());
    Ok(definitions)
}

/// A line's name and settings. sacctmgr escapes nothing, so a value may hold quotes and colons, as
/// `1:30:00` and `gres/gpu:a100=2` do. A colon parts two fields only if a key follows it.
fn fields(line: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    let mut start = 0;
    for (colon, _) in line.match_indices(':') {
        let field = line[start..colon].trim_end();
        let after = line[colon + 1..].trim_start();
        let is_key = after.trim_start_matches(|it: char| it.is_ascii_alphabetic()).starts_with('=');
        let is_in_quotes = field.contains('\'') && !field.ends_with('\'');
        let is_in_tres = field.ends_with("gres/gpu");
        if (is_key || start == 0) && !is_in_quotes && !is_in_tres {
            fields.push(field);
            start = colon + 1;
        }
    }
    fields.push(line[start..].trim_end_matches(':'));
    fields
}
