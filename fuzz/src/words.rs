//! Mutates text by words and lines. Changing bytes alone seldom gets past the parser.

use std::hash::{DefaultHasher, Hash, Hasher};

const NUMBERS: &str = "0 1 2 3 5 7 8 16 31 32 33 63 64 65 127 128 255 256 4096 65535 65536 \
    2147483647 2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615";

/// A mutator for `fuzz_mutator!`. Each of `families` lists words that can stand for one another.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32, families: &[&str]) -> usize {
    let mut draws = 0;
    let mut below = |bound: usize| {
        let mut hasher = DefaultHasher::new();
        draws += 1;
        (seed, draws).hash(&mut hasher);
        hasher.finish() as usize % bound
    };
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_%@!#$".contains(byte);
    let kind = below(8);
    let mut pieces: Vec<_> = match kind {
        0 | 1 => data[..size].split_inclusive(|&byte| byte == b'\n').collect(),
        _ => data[..size].chunk_by(|a, b| is_in_word(a) && is_in_word(b)).collect(),
    };
    let words: Vec<_> =
        (0..pieces.len()).filter(|&at| kind < 2 || is_in_word(&pieces[at][0])).collect();
    if kind == 7 || words.is_empty() {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    }

    let at = words[below(words.len())];
    let old = pieces[at];
    let members = |family| str::split_whitespace(family).map(str::as_bytes);
    let mut like: Vec<_> = match families.iter().find(|family| members(family).any(|w| w == old)) {
        Some(family) => members(family).collect(),
        None if old[0].is_ascii_digit() => members(NUMBERS).collect(),
        None => pieces.iter().copied().filter(|piece| piece[0] == old[0]).collect(),
    };
    let new = like.swap_remove(below(like.len()));
    match kind {
        0 => _ = pieces.remove(at),
        1 => pieces.insert(at, pieces[below(pieces.len())]),
        2 => pieces[at] = pieces[words[below(words.len())]],
        3 | 4 => pieces[at] = new,
        _ => pieces.iter_mut().filter(|piece| **piece == old).for_each(|piece| *piece = new),
    }
    let text = pieces.concat();
    let size = text.len().min(most);
    data[..size].copy_from_slice(&text[..size]);
    size
}
