//! Reads numbers from a string of bits, the lowest bit of each byte first.

/// Reading past the end gives zeros and leaves `position` there, so that a caller need only check
/// once for each record.
#[derive(Clone, Copy, Debug)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Bits<'a> {
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Bits { bytes, position }
    }

    pub fn remaining(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.position)
    }

    #[inline]
    pub fn has_overrun(&self) -> bool {
        self.position > 8 * self.bytes.len()
    }

    /// At least the next 57 bits.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.position / 8;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word),
            None => last_word(self.bytes.get(start..).unwrap_or_default()),
        };
        word >> (self.position % 8)
    }

    /// A number of `width` bits, at most 32.
    #[inline(always)]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let number = self.peek() & ((1 << width) - 1);
        self.position += width as usize;
        number
    }

    /// A number in chunks of `width` bits, 2 to 32, whose top bit says that another follows. One
    /// that has more chunks than 64 bits need counts as an overrun.
    #[inline(always)]
    pub fn variable(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let mut chunk = self.fixed(width);
        let (mut number, mut shift) = (chunk & (more - 1), 0);
        while chunk & more != 0 {
            shift += width - 1;
            if shift >= u64::BITS {
                self.position += 8 * self.bytes.len();
                break;
            }
            chunk = self.fixed(width);
            number |= (chunk & (more - 1)) << shift;
        }
        number
    }

    pub fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }
}

#[cold]
fn last_word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
