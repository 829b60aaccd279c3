//! Finds the ends of words, numbers and white space. Reading text is mostly this.

use memchr::{memchr2, memmem};
use wide::u8x16;

const WORD: u8 = 1;
/// White space, or what may start a comment.
const SPACE: u8 = 2;

static CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'-' => WORD,
            b' ' | b'\n' | b'\r' | b'\t' | b';' | b'/' => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn is_word(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == WORD
}

/// Looks at 16 bytes at once, which spares the branch that ends each word being mispredicted.
#[inline(always)]
pub fn word_length(text: &[u8]) -> usize {
    let mut length = 0;
    while let Some(&chunk) = text[length..].first_chunk::<16>() {
        let (bytes, all) = (u8x16::from_array(chunk), u8x16::splat);
        let within = |bytes: u8x16, first: u8, last: u8| {
            let distance = bytes - all(first);
            distance.min(all(last - first)).simd_eq(distance)
        };
        let words = within(bytes | all(0x20), b'a', b'z')
            | within(bytes, b'0', b'9')
            | within(bytes, b'-', b'.')
            | bytes.simd_eq(all(b'_'))
            | bytes.simd_eq(all(b'$'));
        let run = words.to_bitmask().trailing_ones() as usize;
        length += run;
        if run < 16 {
            return length;
        }
    }
    length + text[length..].iter().take_while(|&&byte| is_word(byte)).count()
}

/// The value and the length of the digits that a text begins with, if they fit.
#[inline(always)]
pub fn digits(text: &[u8]) -> Option<(u64, usize)> {
    text.first().filter(|first| first.is_ascii_digit())?;
    text.first_chunk().and_then(|&chunk| short_number(chunk)).or_else(|| long_number(text))
}

#[inline(never)]
fn long_number(text: &[u8]) -> Option<(u64, usize)> {
    let mut digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.try_fold((0u64, 0), |(number, length), digit| {
        Some((number.checked_mul(10)?.checked_add((digit - b'0').into())?, length + 1))
    })
}

/// Up to seven digits, by arithmetic on all eight bytes at once.
#[inline(always)]
fn short_number(chunk: [u8; 8]) -> Option<(u64, usize)> {
    const EACH: u64 = u64::MAX / 0xFF;
    let digits = u64::from_le_bytes(chunk) ^ (EACH * b'0' as u64);
    let others = (digits | digits.wrapping_add(EACH * 6)) & (EACH * 0xF0);
    let length = others.trailing_zeros() / 8;
    if !(1..8).contains(&length) {
        return None;
    }
    let ones = digits << (64 - 8 * length);
    let pairs = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, length as usize))
}

#[inline(always)]
pub fn starts_piece(text: &[u8]) -> bool {
    text.first().is_some_and(|&byte| CLASSES[usize::from(byte)] != SPACE)
}

/// The end of a line and the indentation of the next, as LLVM prints them, is the quick case.
#[inline(never)]
pub fn skip_space(text: &[u8]) -> &[u8] {
    match text {
        [b'\n', b' ', b' ', rest @ ..] if starts_piece(rest) => rest,
        _ => skip_any_space(text),
    }
}

#[inline(never)]
fn skip_any_space(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text {
            _ if let Some(rest) = text.strip_prefix(b"        ") => rest,
            [b' ' | b'\n' | b'\r' | b'\t', rest @ ..] => rest,
            [b';', ..] => &text[memchr2(b'\n', b'\r', text).unwrap_or(text.len())..],
            [b'/', b'*', rest @ ..] if let Some(end) = memmem::find(rest, b"*/") => {
                &rest[end + 2..]
            }
            _ => return text,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_numbers_end_where_a_byte_at_a_time_would_end_them() {
        for (length, last) in (0..40).flat_map(|length| (0..=255).map(move |last| (length, last))) {
            let text = [&b"9081726354".repeat(4)[..length], &[last], &[b' '; 20]].concat();
            assert_eq!(word_length(&text), length + usize::from(is_word(last)));
            let end = length + usize::from(last.is_ascii_digit());
            let number = str::from_utf8(&text[..end]).unwrap().parse().ok();
            assert_eq!(digits(&text), number.zip(Some(end)));
        }
    }
}
