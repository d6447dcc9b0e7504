//! Sufferage's bids, worked out exactly for 16 tasks at once.
//!
//! Each lane of a vector follows one candidate across the [`Offers`], and keeps its two least
//! completions. Their difference is its bid. Only the few bids that might beat the highest so far
//! are then looked at one by one. Equal machines share a column, and tasks leave the blocks as they
//! are mapped, so later auctions read only what is left.
//!
//! It is exact because every lane does the twin's own additions and subtraction in `f64`.

use fearless_simd::{f64x8, i64x8, prelude::*};

use super::columns::ROWS;
use super::offers::{Offer, Offers};
use super::progress::Progress;
use super::rank::Rank;
use super::repeats::Kinds;
use super::task_blocks::ExactBlocks;
use super::vectors::{Aligned, set_bits};

/// The candidates, and what they bid for.
pub struct Auction<'a> {
    bidders: &'a mut ExactBlocks,
    offers: Offers,
    emptied_slots: Vec<usize>,
}

impl<'a> Auction<'a> {
    /// An auction among the candidates, which are laid out in the memory of `bidders`.
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        progress: &Progress,
        kinds: Kinds,
        bidders: &'a mut ExactBlocks,
    ) -> Self {
        // Low tasks win ties, so they go in the last slots, which are read first. Few bids then
        // displace one that was read earlier.
        let tasks = progress.backlog.candidates().rev().collect();
        bidders.fill(simd, progress.problem, tasks, &kinds.examples);
        Self { bidders, offers: Offers::new(progress.problem, kinds), emptied_slots: Vec::new() }
    }

    /// Maps each machine's highest bidder to it.
    ///
    /// An offer's label is the amount of its highest bid, with the last few bits replaced by the
    /// offer's position. It tells a task both which offer it chose and what it has to beat.
    #[inline(always)]
    pub fn award_each_machine<S: Simd>(&mut self, simd: S, progress: &mut Progress) {
        self.open(progress);
        let offers = &mut self.offers[..];
        let position_bits = offers.len().next_power_of_two() as i64 - 1;
        for (position, offer) in (0..).zip(&mut *offers) {
            offer.label = BELOW_ANY_AMOUNT | position;
        }
        let mut last_leader = 0;
        let mut hopefuls = Hopefuls::new();
        for (done, (number, block)) in self.bidders.blocks().enumerate().rev().enumerate() {
            let bids = Bids::new(simd, block, offers, &self.bidders.tasks, number);
            let to_beat = [bids.labels[0] & !position_bits, bids.labels[1] & !position_bits];
            hopefuls.add(&bids, bids.hopeful(simd, to_beat, last_leader));
            // Bids are looked at once a batch is complete. Those of the first two blocks are looked
            // at straight away, because they set the amounts that later bids must beat.
            if done >= 2 && !bids.first_slot.is_multiple_of(BATCH) {
                continue;
            }
            for place in set_bits(std::mem::take(&mut hopefuls.places)) {
                let slot = bids.first_slot / BATCH * BATCH + place;
                let bid = Rank::new(hopefuls.amounts[place], self.bidders.tasks[slot], slot);
                let position = hopefuls.labels[place] & position_bits;
                let offer = &mut offers[position as usize];
                offer.highest = offer.highest.or_higher(bid);
                offer.label = offer.highest.priority().to_bits() as i64 & !position_bits | position;
                last_leader = last_leader.max(offer.highest.task());
            }
        }
        for position in 0..offers.len() {
            let Offer { machine, highest, .. } = self.offers[position];
            if highest != Rank::NONE {
                let successor = progress.map_to(highest.task(), machine);
                self.replace(highest.slot(), successor);
            }
        }
    }

    /// Maps the highest bidder of all to its best machine.
    #[inline(always)]
    pub fn award_highest<S: Simd>(&mut self, simd: S, progress: &mut Progress) {
        self.open(progress);
        let mut highest = Rank::NONE;
        for (number, block) in self.bidders.blocks().enumerate().rev() {
            let bids = Bids::new(simd, block, &self.offers, &self.bidders.tasks, number);
            let to_beat = [i64x8::splat(simd, highest.priority().to_bits() as i64); 2];
            for lane in set_bits(bids.hopeful(simd, to_beat, highest.task())) {
                highest = highest.or_higher(bids.rank(lane));
            }
        }
        let (_, successor) = progress.map_to_soonest(simd, highest.task());
        self.replace(highest.slot(), successor);
    }

    fn open(&mut self, progress: &Progress) {
        self.bidders.remove(&mut self.emptied_slots, self.offers.kinds.examples.len());
        self.offers.renew(&progress.loads);
    }

    /// Puts a task with the same times in a slot, or empties it.
    #[inline(always)]
    fn replace(&mut self, slot: usize, successor: Option<usize>) {
        match successor {
            Some(task) => self.bidders.tasks[slot] = task,
            None => self.emptied_slots.push(slot),
        }
    }
}

/// Amounts are never negative, and are compared by their bits, so this is below them all. Its low
/// bits are clear, which leaves room for an offer's position.
const BELOW_ANY_AMOUNT: i64 = -1 << 32;

/// The bids of one block of tasks.
struct Bids<'a, S: Simd> {
    tasks: &'a [usize],
    first_slot: usize,
    amounts: [f64x8<S>; 2],
    /// The label of each task's best offer.
    labels: [i64x8<S>; 2],
}

impl<'a, S: Simd> Bids<'a, S> {
    /// `tasks` are those of all blocks, and `number` says which block this is.
    #[inline(always)]
    fn new(
        simd: S,
        block: &[Aligned<f64, ROWS>],
        offers: &[Offer],
        tasks: &'a [usize],
        number: usize,
    ) -> Self {
        let mut best = [f64x8::splat(simd, f64::INFINITY); 2];
        let mut second = best;
        let mut labels = [i64x8::splat(simd, 0); 2];
        // Going backwards, as the blocks do, makes one stream for the CPU to prefetch.
        for offer in offers.iter().rev() {
            let times = &block[offer.kind].0;
            let label = i64x8::splat(simd, offer.label);
            for half in 0..2 {
                let completion = f64x8::from_slice(simd, &times[half * 8..][..8]) + offer.load;
                let is_better = completion.simd_le(best[half]);
                labels[half] = is_better.select(label, labels[half]);
                second[half] = second[half].min(is_better.select(best[half], completion));
                best[half] = best[half].min(completion);
            }
        }
        let first_slot = number * ROWS;
        let amounts = [second[0] - best[0], second[1] - best[1]];
        Self { tasks: &tasks[first_slot..], first_slot, amounts, labels }
    }

    /// A bit for each task that might win: its amount's bits are above `to_beat`, or equal to them
    /// and the task is below `leader`.
    #[inline(always)]
    fn hopeful(&self, simd: S, to_beat: [i64x8<S>; 2], leader: usize) -> u64 {
        let Some(tasks) = self.tasks.first_chunk::<ROWS>() else {
            return (1 << self.tasks.len()) - 1;
        };
        let mut lanes = 0;
        for half in 0..2 {
            let tasks = i64x8::from_fn(simd, |lane| tasks[half * 8 + lane] as i64);
            // A lane that is true holds -1, which lets an equal amount pass.
            let to_beat = to_beat[half] + tasks.simd_lt(leader as i64).to_vector();
            let amounts: i64x8<S> = self.amounts[half].bitcast();
            lanes |= amounts.simd_gt(to_beat).to_bitmask() << (8 * half);
        }
        lanes
    }

    #[inline(always)]
    fn rank(&self, lane: usize) -> Rank {
        Rank::new(self.amounts[lane / 8][lane % 8], self.tasks[lane], self.first_slot + lane)
    }
}

/// How many neighbouring slots have their hopeful bids (those that might win) looked at together.
/// The CPU cannot foresee how many there are, so each look costs a mispredicted branch.
const BATCH: usize = 64;

/// The bids of one batch of slots.
struct Hopefuls {
    /// A bit for each place in the batch whose bid has yet to be looked at.
    places: u64,
    amounts: [f64; BATCH],
    labels: [i64; BATCH],
}

impl Hopefuls {
    #[inline(always)]
    fn new() -> Self {
        Self { places: 0, amounts: [0.0; BATCH], labels: [0; BATCH] }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, bids: &Bids<S>, lanes: u64) {
        let first = bids.first_slot % BATCH;
        self.places |= lanes << first;
        for half in 0..2 {
            bids.amounts[half].store_slice(&mut self.amounts[first + half * 8..][..8]);
            bids.labels[half].store_slice(&mut self.labels[first + half * 8..][..8]);
        }
    }
}
