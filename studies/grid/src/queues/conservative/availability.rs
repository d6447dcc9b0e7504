//! A site's availability profile: its free processors at each time, counting all reservations.
//!
//! The profile is a step function in two arrays. A *hole* is an unbroken stretch of time in which
//! some width is free.
//!
//! A step is *spare* if a change has left it at the same height as the step before. It is not
//! removed, so that the next step inserted nearby can reuse its place in the arrays. A job that
//! moves leaves spare steps just where it needs new ones, so few steps shift, and most keep their
//! positions for a long time.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::Time;

/// Past steps are dropped only when there are this many, since that moves all the others.
const PAST_STEPS_KEPT: usize = 32;
/// The most steps that a short profile has.
const FEW_STEPS: usize = 96;
/// How many steps around a hint are compared before a binary search is made.
const NEARBY_STEPS: usize = 8;
/// The height of the last step, which begins at the end of time and so ends every hole.
const WALL: i32 = i32::MIN;

/// The free processors of one site, for all time.
#[derive(Debug, Clone)]
pub struct AvailabilityProfile {
    /// Step i runs from `times[i]` to `times[i + 1]`.
    times: Vec<Time>,
    free: Vec<i32>,
    /// How many past steps have been dropped. A *hint* is a step's position as a caller remembers
    /// it. Hints count the dropped steps too, so they stay valid when more are dropped.
    forgotten: u32,
}

/// A place in a profile, from which a search goes on. It stays valid as long as the profile changes
/// only at later times.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub time: Time,
    /// The step that holds the time.
    step: usize,
}

/// A stretch of time in which some width is free.
pub struct Hole {
    pub start: Cursor,
    pub end: Cursor,
}

/// The room that a release has made.
pub struct Gain {
    /// The least width that gains. Narrower jobs already had room throughout `during`.
    pub narrowest: u32,
    /// The greatest width that gains. Wider jobs still have no room at any time in `during`.
    pub widest: u32,
    /// When the processors were freed.
    pub during: Range<Time>,
    /// For the widths that gain, every hole that the release touches lies within these times.
    pub hole: Range<Time>,
}

impl AvailabilityProfile {
    pub fn new(processors: u32) -> Self {
        Self {
            times: vec![Time::MIN, Time::MAX],
            free: vec![processors as i32, WALL],
            forgotten: 0,
        }
    }

    /// Whether it has so few steps that a plain search is quicker than any way to avoid one.
    #[inline]
    pub fn is_short(&self) -> bool {
        self.free.len() <= FEW_STEPS
    }

    /// Takes processors for a stretch of time.
    pub fn reserve(&mut self, during: Range<Time>, processors: u32) {
        if !during.is_empty() {
            self.add(self.steps_beginning(&during), during, -(processors as i32));
        }
    }

    /// Reserves from a cursor until `end`, for as many jobs of this width as fit, up to `most`.
    /// Gives their number.
    #[inline]
    pub fn reserve_many(&mut self, from: &mut Cursor, end: Time, width: u32, most: u32) -> u32 {
        let mut after = from.step;
        let mut least_free = i32::MAX;
        while self.times[after] < end {
            least_free = least_free.min(self.free[after]);
            after += 1;
        }
        let count = most.min(least_free as u32 / width);
        let first = from.step + usize::from(self.times[from.step] < from.time);
        self.add(first..after, from.time..end, -((count * width) as i32));
        from.step = first;
        count
    }

    /// Frees processors for a stretch of time.
    pub fn release(&mut self, during: Range<Time>, processors: u32) {
        if !during.is_empty() {
            self.add(self.steps_beginning(&during), during, processors as i32);
        }
    }

    /// Frees processors as `release` does, and describes the room that this makes. `during` must
    /// not be empty or in the past.
    #[inline]
    pub fn release_with_gain(&mut self, during: Range<Time>, processors: u32, now: Time) -> Gain {
        let steps = self.steps_beginning(&during);
        let gain = self.gain_from(&steps, &during, processors, now);
        self.add(steps, during, processors as i32);
        gain
    }

    /// The processors that are free in the second before `time`. `hint` is where to look first, and
    /// becomes the step that was found. Steps come and go slowly, so it is seldom far out.
    #[inline]
    pub fn free_just_before(&self, time: Time, hint: &mut u32) -> i32 {
        let mut step = hint.wrapping_sub(self.forgotten) as usize;
        let still_holds = |&[start, end]: &[Time; 2]| (start < time) & (time <= end);
        if !self.times.get(step..).and_then(<[_]>::first_chunk).is_some_and(still_holds) {
            step = self.step_near(step, time - 1);
            *hint = self.forgotten.wrapping_add(step as u32);
        }
        self.free[step]
    }

    /// The step that holds a time, which is looked for first around `hint`.
    #[inline]
    fn step_near(&self, hint: usize, time: Time) -> usize {
        let first = hint.saturating_sub(NEARBY_STEPS / 2 - 1);
        let nearby = self.times.get(first..first + NEARBY_STEPS);
        let begun = nearby.map_or(0, |times| times.iter().filter(|&&other| other <= time).count());
        if (1..NEARBY_STEPS).contains(&begun) { first + begun - 1 } else { self.step_at(time) }
    }

    /// Finds the first of the times `starts` from which `width` processors are free for `duration`.
    pub fn earliest_start(&self, starts: Range<Time>, width: u32, duration: Time) -> Option<Time> {
        let first = self.step_at(starts.start);
        let mut start = starts.start;
        // The CPU cannot foresee which steps have room, so the only branch is the loop's end.
        for (&free, &end) in self.free[first..].iter().zip(&self.times[first + 1..]) {
            start = select_unpredictable(free < width as i32, end, start);
            if (start >= starts.end) | (end - start >= duration.max(1)) {
                break;
            }
        }
        (start < starts.end).then_some(start)
    }

    /// Gives the same result as `earliest_start`, but leaps past the last step that blocks each
    /// candidate slot. That is quicker where a slot spans many steps.
    pub fn earliest_start_by_leaps(
        &self,
        starts: Range<Time>,
        width: u32,
        duration: Time,
    ) -> Option<Time> {
        let width = width as i32;
        let mut step = self.step_at(starts.start);
        // The steps from `step` until this one are known to have room.
        let mut unchecked = step;
        loop {
            step = self.skip_full_chunks(step, width, starts.end);
            step = self.first_with_room(step, width, starts.end);
            let start = self.times[step].max(starts.start);
            if start >= starts.end {
                return None;
            }
            unchecked = unchecked.max(step);
            let end = start + duration;
            let after = unchecked + self.times[unchecked..].partition_point(|&time| time < end);
            // The last step without room rules out every start before it, so this looks backwards.
            let Some(blocked) = self.free[unchecked..after].iter().rposition(|&free| free < width)
            else {
                return Some(start);
            };
            step = unchecked + blocked + 1;
            unchecked = after;
        }
    }

    /// Goes back from a time for as long as this width is free, but not past `now`.
    #[inline]
    pub fn start_of_hole(&self, time: Time, width: u32, now: Time) -> Cursor {
        let step = self.first_of_hole(self.step_at(time), width as i32, now);
        Cursor { time: self.times[step].max(now), step }
    }

    /// Finds the first hole from a cursor on, if it starts before `too_late`. It follows the hole
    /// only as far as the time that `far_enough` gives for its start.
    #[inline]
    pub fn next_hole(
        &self,
        from: Cursor,
        too_late: Time,
        width: u32,
        far_enough: impl FnOnce(Time) -> Time,
    ) -> Option<Hole> {
        let mut step = self.first_with_room(from.step, width as i32, too_late);
        let start = Cursor { time: self.times[step].max(from.time), step };
        if start.time >= too_late {
            return None;
        }
        let far_enough = far_enough(start.time);
        while self.free[step] >= width as i32 && self.times[step] < far_enough {
            step += 1;
        }
        Some(Hole { start, end: Cursor { time: self.times[step], step } })
    }

    /// Lets go of the steps that have passed.
    pub fn forget_before(&mut self, now: Time) {
        if self.times.get(PAST_STEPS_KEPT).is_some_and(|&time| time <= now) {
            let past_steps = self.step_at(now);
            self.times.drain(1..=past_steps);
            self.free.drain(..past_steps);
            self.forgotten = self.forgotten.wrapping_add(past_steps as u32);
        }
    }

    #[inline]
    fn step_at(&self, time: Time) -> usize {
        self.times.partition_point(|&other| other <= time) - 1
    }

    /// The steps that begin within a stretch of time.
    #[inline]
    fn steps_beginning(&self, during: &Range<Time>) -> Range<usize> {
        let first_from = |time: Time| self.times.partition_point(|&other| other < time);
        first_from(during.start)..first_from(during.end)
    }

    /// Goes back from a step for as long as the one before has room and has not passed.
    #[inline]
    fn first_of_hole(&self, mut step: usize, width: i32, now: Time) -> usize {
        while self.times[step] > now && self.free[step - 1] >= width {
            step -= 1;
        }
        step
    }

    /// The first step from this one on that either has room or begins at or after `too_late`.
    #[inline]
    fn first_with_room(&self, mut step: usize, width: i32, too_late: Time) -> usize {
        while self.free[step] < width && self.times[step] < too_late {
            step += 1;
        }
        step
    }

    /// Goes most of the way to [`Self::first_with_room`], in a form that can be vectorized.
    #[inline]
    fn skip_full_chunks(&self, mut step: usize, width: i32, too_late: Time) -> usize {
        const CHUNK: usize = 8;
        while let Some(chunk) = self.free[step..].first_chunk::<CHUNK>()
            && self.times[step + CHUNK - 1] < too_late
            && chunk.iter().fold(true, |all, &free| all & (free < width))
        {
            step += CHUNK;
        }
        step
    }

    /// The first step from this one on that has no room.
    #[inline]
    fn first_blocked(&self, step: usize, width: i32) -> usize {
        // The hole is often long, so whole chunks go first, in a form that can be vectorized.
        let all_have_room =
            |chunk: &&[i32; 16]| chunk.iter().fold(true, |all, &free| all & (free >= width));
        let (chunks, _) = self.free[step..].as_chunks();
        let step = step + 16 * chunks.iter().take_while(all_have_room).count();
        step + self.free[step..].iter().take_while(|&&free| free >= width).count()
    }

    /// Describes the room that a release will make, given the steps that begin within it.
    #[inline]
    fn gain_from(
        &self,
        steps: &Range<usize>,
        during: &Range<Time>,
        processors: u32,
        now: Time,
    ) -> Gain {
        let first = steps.start - usize::from(self.times[steps.start] > during.start);
        let mut least_free = i32::MAX;
        let mut most_free = 0;
        for &free in &self.free[first..steps.end] {
            least_free = least_free.min(free);
            most_free = most_free.max(free);
        }
        // The narrowest width has the longest hole. It ends with the release if that ends in the
        // middle of a step without room, and the same goes for its start.
        let narrowest = least_free.max(0) + 1;
        let mut hole = during.clone();
        if self.times[first] == during.start || self.free[first] >= narrowest {
            hole.start = self.times[self.first_of_hole(first, narrowest, now)].max(now);
        }
        if self.times[steps.end] == during.end || self.free[steps.end - 1] >= narrowest {
            hole.end = self.times[self.first_blocked(steps.end, narrowest)];
        }
        Gain {
            narrowest: narrowest as u32,
            widest: most_free as u32 + processors,
            during: during.clone(),
            hole,
        }
    }

    /// Adds processors during a stretch of time, given the steps that begin within it.
    #[inline]
    fn add(&mut self, steps: Range<usize>, during: Range<Time>, processors: i32) {
        let Range { start: first, end: after } = steps;
        let at_start = self.free[first - 1] + processors;
        let at_end = self.free[after - 1];
        let has_start = self.times[first] == during.start;
        if self.times[after] != during.end {
            self.insert(after, during.end, at_end);
        }
        for free in &mut self.free[first..after] {
            *free += processors;
        }
        if !has_start {
            self.insert(first, during.start, at_start);
        }
    }

    /// Inserts a step. The steps from `position` on shift up by one, as far as the first spare
    /// step, which is overwritten.
    #[inline]
    fn insert(&mut self, position: usize, time: Time, free: i32) {
        if self.free[position] == free {
            // The step there would be spare, and so only has to begin sooner.
            self.times[position] = time;
            return;
        }
        let spare = self.first_spare(position + 1).unwrap_or_else(|| {
            self.times.push(Time::MAX);
            self.free.push(WALL);
            self.free.len() - 1
        });
        self.times.copy_within(position..spare, position + 1);
        self.free.copy_within(position..spare, position + 1);
        self.times[position] = time;
        self.free[position] = free;
    }

    #[inline]
    fn first_spare(&self, from: usize) -> Option<usize> {
        let offset = self.free[from - 1..].windows(2).position(|pair| pair[0] == pair[1])?;
        Some(from + offset)
    }
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Seed;

    use super::*;

    /// The textbook version of conservative backfilling uses this type too, so comparing the two
    /// policies would not reveal a fault in it. It therefore has an oracle of its own.
    #[test]
    fn it_finds_what_a_count_for_each_second_does() {
        let mut rng = Seed(1).rng();
        let mut profile = AvailabilityProfile::new(8);
        let mut free_each_second = vec![8; 4000];
        for round in 0..400 {
            let now = round / 2;
            let width = 1 + rng.below(8) as u32;
            let duration = 1 + rng.below(9);
            let fits = |&start: &usize| {
                free_each_second[start..][..duration].iter().all(|&free| free >= width)
            };
            let start = (now..).find(fits).unwrap();
            profile.forget_before(now as Time);
            let found = profile.earliest_start(now as Time..Time::MAX, width, duration as Time);
            assert_eq!(found, Some(start as Time));
            let too_late = now + rng.below(2 * (start - now) + 2);
            let starts = now as Time..too_late as Time;
            let by_leaps = profile.earliest_start_by_leaps(starts, width, duration as Time);
            assert_eq!(by_leaps, found.filter(|_| start < too_late));

            // The job ends early, and gives back the rest of its slot.
            let run = 1 + rng.below(duration);
            profile.reserve(start as Time..(start + duration) as Time, width);
            profile.release((start + run) as Time..(start + duration) as Time, width);
            for free in &mut free_each_second[start..][..run] {
                *free -= width;
            }
        }
        assert!(profile.free.len() > 100, "searches should cross many steps");
    }
}
