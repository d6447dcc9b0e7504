//! Splits a trace's line at its spaces, and reads its numbers, eight bytes at a time.
//!
//! A loop over bytes takes a branch at every edge of every field, and the processor cannot predict
//! them. Here each 64 bytes become a mask with a bit for every byte that is not a space, and the
//! edges are the bits that differ from their neighbours.
//!
//! A whole number of up to eight digits is read from one 64-bit word, by adding neighbouring
//! digits, then pairs, then fours. Such a number is exact as an `f64`, and anything else goes to
//! the standard parser, so the result is always the same as the standard parser's.

/// The fields of a line past this many are not looked at.
pub const MOST_FIELDS: usize = 29;

const CHUNK: usize = 64;
/// A 1 in each byte.
const BYTES: u64 = u64::MAX / 0xff;

/// Where the fields of one line start and end.
pub struct Fields {
    /// Each field's start and then its end. The count is checked only after a whole chunk, so there
    /// is room for one chunk's edges beyond those of the fields that are kept.
    edges: [usize; 2 * MOST_FIELDS + CHUNK],
    count: usize,
}

impl Fields {
    pub fn new() -> Self {
        Self { edges: [0; _], count: 0 }
    }

    /// Splits a line at runs of spaces and control characters.
    #[inline]
    pub fn split_at_spaces(&mut self, line: &str) {
        let (chunks, rest) = line.as_bytes().as_chunks::<CHUNK>();
        let mut last = [b' '; CHUNK];
        last[..rest.len()].copy_from_slice(rest);
        let mut count = 0;
        let mut carry = 0;
        for (index, chunk) in chunks.iter().chain([&last]).enumerate() {
            let filled = filled_bytes(chunk);
            let mut edges = filled ^ (filled << 1 | carry);
            carry = filled >> (CHUNK - 1);
            while edges != 0 {
                self.edges[count] = index * CHUNK + edges.trailing_zeros() as usize;
                count += 1;
                edges &= edges - 1;
            }
            if count >= 2 * MOST_FIELDS {
                break;
            }
        }
        self.count = MOST_FIELDS.min(count / 2);
    }

    /// Splits a line at each tab, so that a field may be empty or hold spaces.
    pub fn split_at_tabs(&mut self, line: &str) {
        let mut start = 0;
        self.count = 0;
        for field in line.split('\t').take(MOST_FIELDS) {
            let end = start + field.trim_end().len();
            self.edges[2 * self.count] = end - field.trim().len();
            self.edges[2 * self.count + 1] = end;
            self.count += 1;
            start += field.len() + 1;
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// A field of the line that was split, counted from 0. It is empty past the last.
    #[inline]
    pub fn text<'a>(&self, line: &'a str, field: usize) -> &'a str {
        if field < self.count {
            &line[self.edges[2 * field]..self.edges[2 * field + 1]]
        } else {
            ""
        }
    }

    /// The finite number in one of the fields.
    #[inline(always)]
    pub fn number(&self, line: &str, field: usize) -> Option<f64> {
        let short = short_whole(line.as_bytes(), self.edges[2 * field], self.edges[2 * field + 1]);
        short.or_else(|| any_number(self.text(line, field)))
    }
}

#[cold]
fn any_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A bit for each byte that is above a space.
#[inline]
fn filled_bytes(chunk: &[u8; CHUNK]) -> u64 {
    let mut mask = 0;
    for (index, &word) in chunk.as_chunks().0.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let high_bits = (((word & (0x7f * BYTES)) + 0x5f * BYTES) | word) & (0x80 * BYTES);
        // The product gathers the eight high bits in its top byte.
        mask |= (high_bits.wrapping_mul(0x0002_0408_1020_4081) >> 56) << (8 * index);
    }
    mask
}

/// The number from `start` to `end`, if it is up to eight digits with perhaps a minus sign.
#[inline]
fn short_whole(line: &[u8], start: usize, end: usize) -> Option<f64> {
    let is_negative = *line.get(start)? == b'-';
    let start = start + usize::from(is_negative);
    let length = end.checked_sub(start).filter(|length| (1..=8).contains(length))?;
    let word = u64::from_le_bytes(*line[start..].first_chunk()?);
    // The shift drops what follows the number, and puts zeros before it.
    let digits = (word ^ (u64::from(b'0') * BYTES)) << (8 * (8 - length));
    if (digits | digits.wrapping_add(6 * BYTES)) & (0xf0 * BYTES) != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let value = f64::from((fours * 10_000 + (fours >> 32)) as u32);
    Some(if is_negative { -value } else { value })
}

#[cfg(test)]
mod tests {
    use gridsweep_core::Seed;

    use super::*;

    #[test]
    fn fields_and_numbers_are_those_of_the_standard_library() {
        let parts =
            [" ", " ", " ", "  ", "\t", "0", "1", "9", "47", "8350", "-", ".", ":", "/", "é"];
        let mut rng = Seed(1).rng();
        let mut fields = Fields::new();
        for _ in 0..3000 {
            let line: String = (0..rng.below(200)).map(|_| parts[rng.below(parts.len())]).collect();
            let words: Vec<&str> = line.split_ascii_whitespace().take(MOST_FIELDS).collect();
            fields.split_at_spaces(&line);
            assert_eq!(fields.count(), words.len(), "{line:?}");
            for (field, word) in words.into_iter().enumerate() {
                assert_eq!(fields.text(&line, field), word);
                assert_eq!(fields.number(&line, field), word.parse().ok(), "{word}");
            }
        }
    }
}
