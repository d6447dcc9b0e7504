//! The two short forms of a time: `f32`, and 16-bit whole numbers, of which a vector holds twice as
//! many.
//!
//! Times are never negative, so in either form their bits order as they do. They are compared as
//! integers, because a CPU has more units for that.

use fearless_simd::{SimdIntElement, f32x16, i32x16, prelude::*, u16x32, u32x16};

/// A scaled time that has been rounded to a few bits.
pub trait RoughTime: Copy + Default {
    /// One time's bits.
    type Bits: SimdIntElement + Into<u32>;
    /// The bits of as many times as fill 64 bytes.
    type Vector<S: Simd>: SimdInt<S, Element = Self::Bits>;
    /// How many those are.
    const LANES: usize = 64 / size_of::<Self>();

    /// Rounds a scaled time. One that is too great becomes the greatest that there is.
    fn of(scaled: f32) -> Self;
    fn of_each<S: Simd>(simd: S, scaled: f32x16<S>, rough: &mut [Self; 16]);
    fn to_bits(self) -> Self::Bits;
    fn value_of(bits: Self::Bits) -> f32;
    /// A time plus `change`, within the range. The fraction of a whole number's change is dropped.
    fn moved(bits: Self::Bits, change: f32) -> Self::Bits;

    fn load<S: Simd>(simd: S, times: &[Self]) -> Self::Vector<S>;
    fn store<S: Simd>(vector: Self::Vector<S>, times: &mut [Self]);
    fn add<S: Simd>(times: Self::Vector<S>, load: Self) -> Self::Vector<S>;
    fn subtract<S: Simd>(greater: Self::Vector<S>, lesser: Self::Vector<S>) -> Self::Vector<S>;
    /// A bit for each of 64 times whose bits are at least `threshold`.
    fn reaching<S: Simd>(simd: S, bits: &[Self::Bits; 64], threshold: Self::Bits) -> u64;

    /// How far rounding can move the difference of two bids whose completions are at most
    /// `largest`. It is `None` if those may be out of range.
    fn error(largest: f32) -> Option<f32>;
}

impl RoughTime for f32 {
    type Bits = u32;
    type Vector<S: Simd> = u32x16<S>;

    #[inline(always)]
    fn of(scaled: f32) -> Self {
        scaled
    }

    #[inline(always)]
    fn of_each<S: Simd>(_: S, scaled: f32x16<S>, rough: &mut [Self; 16]) {
        scaled.store_array(rough);
    }

    #[inline(always)]
    fn to_bits(self) -> u32 {
        self.to_bits()
    }

    #[inline(always)]
    fn value_of(bits: u32) -> f32 {
        f32::from_bits(bits)
    }

    #[inline(always)]
    fn moved(bits: u32, change: f32) -> u32 {
        (f32::from_bits(bits) + change).to_bits().cast_signed().max(0).cast_unsigned()
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, times: &[Self]) -> u32x16<S> {
        f32x16::from_slice(simd, times).bitcast()
    }

    #[inline(always)]
    fn store<S: Simd>(vector: u32x16<S>, times: &mut [Self]) {
        vector.bitcast::<f32x16<S>>().store_slice(times);
    }

    #[inline(always)]
    fn add<S: Simd>(times: u32x16<S>, load: Self) -> u32x16<S> {
        (times.bitcast::<f32x16<S>>() + load).bitcast()
    }

    #[inline(always)]
    fn subtract<S: Simd>(greater: u32x16<S>, lesser: u32x16<S>) -> u32x16<S> {
        (greater.bitcast::<f32x16<S>>() - lesser.bitcast::<f32x16<S>>()).bitcast()
    }

    #[inline(always)]
    fn reaching<S: Simd>(simd: S, bits: &[u32; 64], threshold: u32) -> u64 {
        let mut places = 0;
        for (vector, lanes) in bits.as_chunks().0.iter().enumerate() {
            let reaching = u32x16::load_array_ref(simd, lanes).simd_ge(threshold);
            places |= reaching.to_bitmask() << (16 * vector);
        }
        places
    }

    /// A completion takes two conversions and a sum, which together are off by up to 2^-23 of it.
    /// This covers four completions and two subtractions, with room to spare.
    #[inline(always)]
    fn error(largest: f32) -> Option<f32> {
        Some(largest / (1 << 20) as f32 + f32::MIN_POSITIVE)
    }
}

impl RoughTime for u16 {
    type Bits = u16;
    type Vector<S: Simd> = u16x32<S>;

    #[inline(always)]
    fn of(scaled: f32) -> Self {
        scaled as u16
    }

    #[inline(always)]
    fn of_each<S: Simd>(simd: S, scaled: f32x16<S>, rough: &mut [Self; 16]) {
        let wholes: i32x16<S> = scaled.min(f32::from(u16::MAX)).to_int();
        let (low, high) = wholes.cast_unsigned().split();
        simd.relaxed_narrow_u32x8(low, high).store_array(rough);
    }

    #[inline(always)]
    fn to_bits(self) -> u16 {
        self
    }

    #[inline(always)]
    fn value_of(bits: u16) -> f32 {
        bits.into()
    }

    #[inline(always)]
    fn moved(bits: u16, change: f32) -> u16 {
        i32::from(bits).saturating_add(change as i32).clamp(0, u16::MAX.into()) as u16
    }

    #[inline(always)]
    fn load<S: Simd>(simd: S, times: &[Self]) -> u16x32<S> {
        u16x32::from_slice(simd, times)
    }

    #[inline(always)]
    fn store<S: Simd>(vector: u16x32<S>, times: &mut [Self]) {
        vector.store_slice(times);
    }

    #[inline(always)]
    fn add<S: Simd>(times: u16x32<S>, load: Self) -> u16x32<S> {
        times.saturating_add(load)
    }

    #[inline(always)]
    fn subtract<S: Simd>(greater: u16x32<S>, lesser: u16x32<S>) -> u16x32<S> {
        greater - lesser
    }

    /// The masks are narrowed first, because on AVX2 the bits of a 16-bit mask are gathered by
    /// `pext`, which takes AMD's CPUs before Zen 3 dozens of cycles.
    #[inline(always)]
    fn reaching<S: Simd>(simd: S, bits: &[u16; 64], threshold: u16) -> u64 {
        let low = u16x32::from_slice(simd, &bits[..32]).simd_ge(threshold);
        let high = u16x32::from_slice(simd, &bits[32..]).simd_ge(threshold);
        simd.narrow_mask16x32(low, high).to_bitmask()
    }

    /// A time and a load are each rounded down, so a completion is up to 2 too low, a bid is off by
    /// up to 2, and a difference of bids by up to 4. The half is for their way through `f32`.
    #[inline(always)]
    fn error(largest: f32) -> Option<f32> {
        (largest < f32::from(u16::MAX - 8)).then_some(4.5)
    }
}
