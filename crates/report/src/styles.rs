//! The colour and marker of each algorithm.
//!
//! A style follows from the algorithm alone, so it is the same in every figure and experiment. A
//! built-in algorithm's style is chosen by its place in its study's list, shifted by a hash of its
//! parameters, and a user's algorithm is red. Only if two in one paper would have the same marker in
//! like colours does one of them take a later style.

use std::collections::{BTreeSet, HashMap, HashSet};

use gridsweep_core::{AnyStudy, Error, Result, find_named};
use gridsweep_plot::{Colour, Marker, Style};
use gridsweep_store::{AlgorithmRecord, Design};
use xxhash_rust::xxh3::xxh3_64;

use crate::document::{Document, StyleRequest, algorithms_named};

/// Styles come round again after about this many, so there is no use in trying more.
const MAX_TRIES: usize = 100;
/// Small markers of one shape are easily told apart if their colours are this far from each other.
const CLEAR_DISTANCE: f64 = 270.0;

/// The styles of one paper.
pub struct Styles<'a>(HashMap<Owner<'a>, Style>);

/// What identifies an algorithm across all of a paper's results, and so owns a style.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Owner<'a> {
    /// This field comes first so that algorithms without parameters sort first, and have first
    /// choice of styles.
    has_parameters: bool,
    study: &'a str,
    name: &'a str,
    /// The parameters that are not at their defaults, in one spelling.
    parameters: &'a str,
    /// Whether it is a user's program, or has one as a parameter.
    has_program: bool,
}

impl<'a> Owner<'a> {
    fn of(design: &'a Design, algorithm: &'a AlgorithmRecord) -> Self {
        let parameters =
            algorithm.identity.trim_start_matches(&algorithm.name).trim_end_matches("()");
        let study = &design.study;
        Self {
            has_parameters: !parameters.is_empty(),
            study,
            name: &algorithm.name,
            parameters,
            has_program: algorithm.source.is_some(),
        }
    }

    /// The styles that it may have, from the one that it prefers.
    fn choices(self, studies: &[&dyn AnyStudy]) -> impl Iterator<Item = Style> + use<> {
        let hash = |text: &str| usize::from(xxh3_64(text.as_bytes()) as u16);
        let study = studies.iter().find(|study| study.about().name == self.study);
        let place = study.and_then(|it| it.algorithms().iter().position(|it| it.name == self.name));
        let is_users_own = self.has_program || (study.is_some() && place.is_none());
        let shift = if self.has_parameters { hash(self.parameters) } else { 0 };
        let first = place.unwrap_or_else(|| hash(self.name)) + shift;
        (first..first + MAX_TRIES).map(if is_users_own { Style::red } else { Style::of })
    }
}

impl<'a> Styles<'a> {
    pub fn new(
        designs: &[&'a Design],
        studies: &[&dyn AnyStudy],
        document: &Document,
    ) -> Result<Self> {
        let mut owners = BTreeSet::new();
        for design in designs {
            owners.extend(design.algorithms.iter().map(|algorithm| Owner::of(design, algorithm)));
        }
        let mut styles = Self::apart(owners, studies);
        for (written, request) in &document.styles {
            let key = format!("styles.{written}");
            styles.set(designs, written, request).map_err(|it| document.place.locate(&key, it))?;
        }
        Ok(styles)
    }

    /// Gives each owner, in order, the first of its choices that is unlike those already given.
    fn apart(owners: BTreeSet<Owner<'a>>, studies: &[&dyn AnyStudy]) -> Self {
        let mut styles = HashMap::new();
        let mut taken: HashMap<(&str, Marker), HashSet<Colour>> = HashMap::new();
        for owner in owners {
            let likeness = |style: &Style| {
                let colours = taken.get(&(owner.study, style.marker)).into_iter().flatten();
                let distances = colours.map(|colour| colour.distance_to(style.colour));
                (CLEAR_DISTANCE - distances.fold(CLEAR_DISTANCE, f64::min)) as u32
            };
            let style = owner.choices(studies).min_by_key(likeness).expect("at least one try");
            taken.entry((owner.study, style.marker)).or_default().insert(style.colour);
            styles.insert(owner, style);
        }
        Self(styles)
    }

    /// The style of an algorithm of one of the paper's designs.
    pub fn of(&self, design: &'a Design, algorithm: usize) -> Style {
        self.0[&Owner::of(design, &design.algorithms[algorithm])]
    }

    fn set(&mut self, designs: &[&'a Design], written: &str, request: &StyleRequest) -> Result<()> {
        let mut owners = Vec::new();
        let mut last_error = None;
        for design in designs {
            match algorithms_named(design, written) {
                Ok(found) => {
                    owners.extend(found.iter().map(|&it| Owner::of(design, &design.algorithms[it])))
                }
                Err(error) => last_error = Some(error),
            }
        }
        if let Some(error) = last_error
            && owners.is_empty()
        {
            return Err(error);
        }
        for owner in owners {
            let style = self.0.get_mut(&owner).expect("every algorithm has a style");
            if let Some(text) = &request.colour {
                let error = || Error::new(format!("`{text}` is not a colour, such as \"#d55e00\""));
                style.colour = Colour::parse(text).ok_or_else(error)?;
            }
            if let Some(name) = &request.marker {
                let position = find_named("marker", name, Marker::ALL.map(|(_, name)| name))?;
                (style.marker, _) = Marker::ALL[position];
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_with_one_marker_have_unlike_colours() {
        let parameters = Vec::from_iter((0..14).map(|value| format!("(percent={value})")));
        let owners = parameters.iter().map(|parameters| Owner {
            has_parameters: true,
            study: "mapping",
            name: "kpb",
            parameters,
            has_program: false,
        });
        let styles = Vec::from_iter(Styles::apart(owners.collect(), &[]).0.into_values());
        let mut distances = Vec::new();
        for (at, style) in styles.iter().enumerate() {
            let alike = styles[..at].iter().filter(|other| other.marker == style.marker);
            distances.extend(alike.map(|other| other.colour.distance_to(style.colour)));
        }
        assert!(!distances.is_empty());
        assert!(distances.iter().all(|&distance| distance >= CLEAR_DISTANCE), "{distances:?}");
    }
}
