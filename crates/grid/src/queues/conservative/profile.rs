//! How many processors of a site are free at each time, once all reservations are counted.

use std::ops::Range;

use crate::Time;

#[derive(Debug, Clone)]
pub struct Profile {
    /// Step i runs from `times[i]` to `times[i + 1]`. The last time is for ever, and has no step.
    times: Vec<Time>,
    free: Vec<i32>,
}

impl Profile {
    pub fn new(processors: u32) -> Self {
        Self { times: vec![Time::MIN, Time::MAX], free: vec![processors as i32] }
    }

    pub fn take(&mut self, during: Range<Time>, width: u32) {
        self.add(during, -(width as i32));
    }

    pub fn give(&mut self, during: Range<Time>, width: u32) {
        self.add(during, width as i32);
    }

    /// The first time from `now` on when `width` processors are free for `duration`.
    pub fn earliest(&self, now: Time, width: u32, duration: Time) -> Option<Time> {
        self.find(now..Time::MAX, width, |room| room.end - room.start >= duration)
            .map(|room| room.start)
    }

    /// The first unbroken stretch with `width` free that starts `within` those times and is wanted.
    #[inline]
    pub fn find(
        &self,
        within: Range<Time>,
        width: u32,
        mut is_wanted: impl FnMut(&Range<Time>) -> bool,
    ) -> Option<Range<Time>> {
        let (mut step, mut start) = (self.step_at(within.start), None);
        while step < self.free.len()
            && (start.is_some() || self.times[step].max(within.start) < within.end)
        {
            // Which of the next 64 steps have room, and so where a stretch starts or ends.
            let steps = &self.free[step..self.free.len().min(step + 64)];
            let has_room = bits_of(steps, width as i32);
            let mut edges = (has_room ^ (has_room << 1 | u64::from(start.is_some())))
                & (u64::MAX >> (64 - steps.len()));
            while edges != 0 {
                let time = self.times[step + edges.trailing_zeros() as usize].max(within.start);
                match start.take() {
                    Some(start) if is_wanted(&(start..time)) => return Some(start..time),
                    Some(_) => {}
                    None if time >= within.end => return None,
                    None => start = Some(time),
                }
                edges &= edges - 1;
            }
            step += steps.len();
        }
        start.map(|start| start..Time::MAX).filter(is_wanted)
    }

    /// Forgets the steps that have passed, once there are enough to be worth moving the rest.
    pub fn forget(&mut self, now: Time) {
        if self.times.get(32).is_some_and(|&time| time <= now) {
            let passed = self.step_at(now);
            self.times.drain(1..=passed);
            self.free.drain(..passed);
        }
    }

    #[inline]
    fn step_at(&self, time: Time) -> usize {
        self.times.partition_point(|&other| other <= time) - 1
    }

    fn add(&mut self, during: Range<Time>, amount: i32) {
        if during.is_empty() {
            return;
        }
        let (first, last) = (self.split(during.start), self.split(during.end));
        self.free[first..last].iter_mut().for_each(|free| *free += amount);
        for step in [last, first] {
            if self.free[step] == self.free[step - 1] {
                self.times.remove(step);
                self.free.remove(step);
            }
        }
    }

    /// The step that starts at `time`.
    fn split(&mut self, time: Time) -> usize {
        let step = self.step_at(time);
        if self.times[step] == time {
            return step;
        }
        self.times.insert(step + 1, time);
        self.free.insert(step + 1, self.free[step]);
        step + 1
    }
}

/// A bit for each value that is at least `least`, in a form that the compiler can vectorize.
#[inline]
fn bits_of(values: &[i32], least: i32) -> u64 {
    let mut flags = [0_u8; 64];
    flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = u8::from(value >= least));
    // The product gathers each byte's lowest bit into the top byte.
    let gathered =
        |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, bytes| bits << 8 | gathered(bytes))
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Seed;

    use super::*;

    /// Conservative's twin uses this type too, so it has an oracle of its own.
    #[test]
    fn it_finds_what_a_count_for_each_second_does() {
        let mut rng = Seed(1).rng();
        let (mut profile, mut free) = (Profile::new(8), vec![8; 4000]);
        for round in 0..400 {
            let (now, width, duration) = (round / 2, 1 + rng.below(8) as u32, 1 + rng.below(9));
            let fits = |&start: &usize| free[start..][..duration].iter().all(|&it| it >= width);
            let start = (now..).find(fits).unwrap();
            profile.forget(now as Time);
            assert_eq!(profile.earliest(now as Time, width, duration as Time), Some(start as Time));
            let kept = 1 + rng.below(duration);
            profile.take(start as Time..(start + duration) as Time, width);
            profile.give((start + kept) as Time..(start + duration) as Time, width);
            free[start..][..kept].iter_mut().for_each(|free| *free -= width);
        }
        assert!(profile.free.len() > 128, "a search should cross several words of steps");
    }
}
