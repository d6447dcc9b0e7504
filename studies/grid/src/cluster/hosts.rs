//! Slurm's lists of hosts, such as `c[01-16,20],rack[1-2]n[1-4]`.

use gridsweep_core::{Error, Result, require};

use super::MAX_NODES;

/// The longest name of a host, as in the DNS.
const MAX_NAME: usize = 255;

/// Every name in a list, in order. An error reads well after "Key is `value`,".
pub fn expand_hosts(list: &str) -> Result<Vec<String>> {
    let mut hosts = Vec::new();
    let mut is_in_brackets = false;
    let patterns = list.split(|character: char| {
        is_in_brackets = (is_in_brackets || character == '[') && character != ']';
        !is_in_brackets && (character == ',' || character.is_whitespace())
    });
    for pattern in patterns.filter(|pattern| !pattern.is_empty()) {
        hosts.extend(expand(pattern, MAX_NODES - hosts.len())?);
    }
    Ok(hosts)
}

fn expand(pattern: &str, most: usize) -> Result<Vec<String>> {
    let malformed = || Error::new("which is not a list of hosts such as c[1-4,7]");
    let too_many = || format!("which is past the limit of {MAX_NODES} nodes");
    let mut names = vec![String::new()];
    let mut rest = pattern;
    while let Some((stem, after)) = rest.split_once('[') {
        let (ranges, after) = after.split_once(']').ok_or_else(malformed)?;
        let mut numbers = Vec::new();
        for range in ranges.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let [Ok(low), Ok(high)] = [first, last].map(str::parse::<u32>) else {
                return Err(malformed());
            };
            let count = high.checked_sub(low).ok_or_else(malformed)? as usize + 1;
            require!(names.len() * (numbers.len() + count) <= most, "{}", too_many());
            // Leading zeros fix the number of digits.
            let digits = first.len();
            let length = names[0].len() + stem.len() + digits;
            require!(length <= MAX_NAME, "which has a name of over {MAX_NAME} characters");
            numbers.extend((low..=high).map(|number| format!("{number:0digits$}")));
        }
        let with_each = |name: &String| -> Vec<String> {
            numbers.iter().map(|number| format!("{name}{stem}{number}")).collect()
        };
        names = names.iter().flat_map(with_each).collect();
        rest = after;
    }
    require!(names.len() <= most, "{}", too_many());
    require!(rest.len() <= MAX_NAME, "which has a name of over {MAX_NAME} characters");
    if rest.contains(']') {
        return Err(malformed());
    }
    Ok(names.into_iter().map(|name| name + rest).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_keep_their_digits_and_multiply() {
        let hosts = expand_hosts("c[09-10,3],login,r[1-2]n[1,4]-ib").unwrap();
        assert_eq!(hosts.join(" "), "c09 c10 c3 login r1n1-ib r1n4-ib r2n1-ib r2n4-ib");
    }

    #[test]
    fn a_malformed_or_huge_list_is_refused() {
        for list in ["c[1-", "c[4-1]", "c[a]", "c]", "c[0-4000000000]", "a[1-999]b[1-999]"] {
            assert!(expand_hosts(list).is_err(), "{list}");
        }
    }
}
