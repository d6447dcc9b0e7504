//! What earlier searches of a profile have proved, so that the next need not repeat them.
//!
//! A job's *shape* is its width and duration. Waiting jobs have few shapes, and each is sought
//! again after every completion. A search proves that its shape has no slot before some time. A
//! reservation cannot make that proof false. A release can, but only where it makes a hole of that
//! width long enough for the shape. The memo notes those places, and the next search looks only
//! there and past the time that was proved.

use std::ops::Range;

use super::availability::{AvailabilityProfile, Gain};
use crate::Time;

/// The most proofs kept for one class of widths. There is a limit because a release must look at
/// every proof in the classes that it affects.
const PROOFS_A_CLASS: usize = 16;
/// An empty range, chosen so that widening it to cover another range gives exactly that range.
pub const NO_TIMES: Range<Time> = Range { start: Time::MAX, end: Time::MIN };

/// The proofs about one profile. Every release in that profile must be made through this memo, or
/// the proofs may become false unnoticed.
#[derive(Default)]
pub struct SearchMemo {
    /// The proofs for each class of widths. A width's class is floor(log2 width).
    by_class: Vec<Vec<Proof>>,
}

/// No slot of this shape starts before `until`, unless it starts within `in_doubt`.
struct Proof {
    width: u32,
    duration: Time,
    until: Time,
    in_doubt: Range<Time>,
    last_used: Time,
}

impl SearchMemo {
    /// Gives what [`AvailabilityProfile::earliest_start`] does. `starts` begins at the present.
    #[inline]
    pub fn earliest_start(
        &mut self,
        profile: &AvailabilityProfile,
        starts: Range<Time>,
        width: u32,
        duration: Time,
    ) -> Option<Time> {
        let Range { start: now, end: too_late } = starts;
        if too_late <= now {
            return None;
        }
        if profile.is_short() {
            return profile.earliest_start(starts, width, duration);
        }
        let proof = self.proof_for(width, duration, now);
        if proof.in_doubt.start < too_late {
            let doubt = std::mem::replace(&mut proof.in_doubt, NO_TIMES);
            let starts = doubt.start.max(now)..doubt.end.min(proof.until);
            if let Some(start) = profile.earliest_start_by_leaps(starts, width, duration) {
                proof.until = start;
            }
        }
        if proof.until >= too_late {
            return None;
        }
        let unproved = proof.until.max(now)..too_late;
        let start = profile.earliest_start_by_leaps(unproved, width, duration);
        proof.until = start.unwrap_or(too_late);
        start
    }

    /// Frees processors in the profile, for a time that is not empty and has not passed.
    #[inline]
    pub fn release(
        &mut self,
        profile: &mut AvailabilityProfile,
        during: Range<Time>,
        processors: u32,
        now: Time,
    ) {
        if profile.is_short() {
            self.by_class.clear();
            profile.release(during, processors);
        } else {
            self.note(&profile.release_with_gain(during, processors, now));
        }
    }

    /// Casts doubt on the proofs that a release may have made false.
    #[inline]
    fn note(&mut self, gain: &Gain) {
        let longest_hole = gain.hole.end.saturating_sub(gain.hole.start);
        let classes = self.by_class.iter_mut().take(class_of(gain.widest) + 1);
        for proof in classes.skip(class_of(gain.narrowest)).flatten() {
            // A new slot lies in a hole that the release touches, and overlaps the release itself.
            let first_start = gain.hole.start.max(gain.during.start - proof.duration);
            let is_affected = (gain.narrowest <= proof.width)
                & (proof.width <= gain.widest)
                & (proof.duration <= longest_hole)
                & (first_start < proof.until);
            if is_affected {
                widen(&mut proof.in_doubt, first_start..gain.during.end);
            }
        }
    }

    #[inline]
    fn proof_for(&mut self, width: u32, duration: Time, now: Time) -> &mut Proof {
        let class = class_of(width);
        if class >= self.by_class.len() {
            self.by_class.resize_with(class + 1, Vec::new);
        }
        let proofs = &mut self.by_class[class];
        let known = proofs.iter().position(|old| old.width == width && old.duration == duration);
        let position = known.unwrap_or_else(|| {
            add(proofs, Proof { width, duration, until: now, in_doubt: NO_TIMES, last_used: now })
        });
        proofs[position].last_used = now;
        &mut proofs[position]
    }
}

/// Makes `times` cover `more` too.
#[inline]
pub fn widen(times: &mut Range<Time>, more: Range<Time>) {
    *times = times.start.min(more.start)..times.end.max(more.end);
}

#[inline]
fn class_of(width: u32) -> usize {
    width.max(1).ilog2() as usize
}

/// Adds a proof to its class, and gives its position. If the class is full, the new proof replaces
/// the least recently used one.
fn add(proofs: &mut Vec<Proof>, proof: Proof) -> usize {
    if proofs.len() < PROOFS_A_CLASS {
        proofs.push(proof);
        return proofs.len() - 1;
    }
    let oldest = (0..PROOFS_A_CLASS).min_by_key(|&position| proofs[position].last_used);
    let oldest = oldest.expect("a full class");
    proofs[oldest] = proof;
    oldest
}
