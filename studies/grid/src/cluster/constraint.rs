//! The features that a job asks of its nodes, as in `sbatch --constraint`.
//!
//! `&` and `|` apply from left to right, as in Slurm, unless brackets group them. A count, as in
//! `gpu*2`, asks nothing of each node, so it is passed over.

use super::Node;

/// Whether a node meets a constraint. The empty constraint is always met.
pub fn is_met(constraint: &str, node: &Node) -> bool {
    /// The value so far of one pair of brackets, and whether `|` comes next.
    #[derive(Clone, Copy)]
    struct Group {
        is_met: bool,
        wants_either: bool,
    }
    const EMPTY: Group = Group { is_met: true, wants_either: false };
    let joined = |group: Group, is_met: bool| Group {
        is_met: if group.wants_either { group.is_met || is_met } else { group.is_met && is_met },
        wants_either: false,
    };

    let is_operator = |character: char| "&,|()[]".contains(character);
    let mut enclosing = Vec::new();
    let mut group = EMPTY;
    for piece in constraint.split_inclusive(is_operator) {
        let feature = piece.trim_end_matches(is_operator).trim();
        if !feature.is_empty() {
            group = joined(group, feature.contains('*') || node.has_feature(feature));
        }
        match piece.chars().last() {
            Some('|') => group.wants_either = true,
            Some('(' | '[') => enclosing.push(std::mem::replace(&mut group, EMPTY)),
            Some(')' | ']') => group = joined(enclosing.pop().unwrap_or(EMPTY), group.is_met),
            _ => {}
        }
    }
    group.is_met
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::Resources;

    #[test]
    fn operators_apply_from_left_to_right_unless_they_are_grouped() {
        let features = ["ib".to_owned(), "big".to_owned()].into();
        let node = Node { name: "n".into(), resources: Resources::default(), weight: 1, features };
        for met in ["", "IB", "ib&big", "gpu|ib", "gpu&ib|big", "ib&(gpu|big)", "[gpu*2&ib]"] {
            assert!(is_met(met, &node), "{met}");
        }
        for unmet in ["gpu", "ib,gpu", "ib|big&gpu", "gpu&(ib|big)", "(gpu|amd)&ib"] {
            assert!(!is_met(unmet, &node), "{unmet}");
        }
    }
}
