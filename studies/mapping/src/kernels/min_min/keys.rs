//! The keys that the trees hold, and how they are packed into nodes.
//!
//! A key is 32 bits: the top bits of a time, and under them a *place*. The place says which child
//! holds that time or, if there are more places than children, which task has it. Times are never
//! negative, so keys order as they do, and one minimum finds both the time and its place.

use fearless_simd::{f64x8, prelude::*, u32x16, u64x8};

use crate::kernels::group::{GROUP, Group, Lanes, NEVER};
use crate::kernels::vectors::Aligned;

/// A key for each machine of a group: machine i in the low half of word i, and machine 8 + i in its
/// high half. A shift or a mask then turns either half into a vector of `f64`.
pub type Node = Aligned<u64, 8>;

const BOTH_HALVES: u64 = 1 << 32 | 1;
/// A node with no task under it, whose times are all infinite.
pub const EMPTY: Node = Aligned([(f64::INFINITY.to_bits() >> 32) * BOTH_HALVES; 8]);

/// The bits of a time that a key keeps.
pub const fn time_bits(places: usize) -> u64 {
    !0 << (32 + places.ilog2())
}

/// Whether all times are whole numbers that keys hold in full. Their sums are then exact too.
#[inline(always)]
pub fn fit_in_keys(times: &[f64], places: usize) -> bool {
    // A key has 11 bits of exponent and a sign, and the leading 1 of a time needs no bit.
    let limit = f64::from(1_u32 << (21 - places.ilog2()));
    // A float this large has no bits for a fraction, so adding and subtracting it rounds a time to
    // a whole number.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let fits = |time: f64| ((time <= limit) & (time + WHOLE - WHOLE == time)) | time.is_infinite();
    // Without a branch for each time, a chunk is tested in vectors.
    for chunk in times.chunks(256) {
        if !chunk.iter().fold(true, |all, &time| all & fits(time)) {
            return false;
        }
    }
    true
}

/// One machine's key.
#[inline(always)]
pub fn key(node: &Node, machine: usize) -> u32 {
    (node.0[machine % 8] >> (machine % GROUP / 8 * 32)) as u32
}

/// The place in each machine's key.
#[inline(always)]
pub fn places<S: Simd, const PLACES: usize>(keys: u32x16<S>) -> [u64x8<S>; 2] {
    let words: u64x8<S> = keys.bitcast();
    [words & (PLACES as u64 - 1), (words >> 32) & (PLACES as u64 - 1)]
}

/// The least place in the keys of some machines. Only the machines that have it are kept.
#[inline(always)]
pub fn least_place<S: Simd, const PLACES: usize>(
    simd: S,
    keys: u32x16<S>,
    machines: &mut Lanes<S>,
) -> usize {
    // With the exponent bits of 1.0 added, places become ordinary floats in the same order, so that
    // `Group` can find the least.
    let one = 1.0_f64.to_bits();
    let [low, high] = places::<S, PLACES>(keys);
    let all = Group([f64x8::from_bits(low | one), f64x8::from_bits(high | one)]);
    let chosen = machines.select(all, Group::load(simd, &NEVER));
    let least = chosen.least();
    *machines = chosen.equal_to(least);
    (least.to_bits() - one) as usize
}

/// A node's keys as a vector.
#[inline(always)]
pub fn load<S: Simd>(simd: S, node: &Node) -> u32x16<S> {
    u64x8::load_array_ref(simd, &node.0).bitcast()
}

/// The reverse of [`load`].
#[inline(always)]
pub fn store<S: Simd>(keys: u32x16<S>, node: &mut Node) {
    node.0 = keys.bitcast::<u64x8<S>>().to_array();
}
