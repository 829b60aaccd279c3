//! Pointer-free storage: a table is an array of little-endian words, read in place.
//!
//! A byte string compiles several times faster than struct literals, needs no relocations at
//! start-up, and can equally be produced at run time.

use std::fmt;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use crate::layout::Header;

/// A value that fits one word.
pub trait Word: Copy {
    fn to_word(self) -> u32;
    fn from_word(word: u32) -> Self;
}

/// A value that takes a fixed number of words.
pub trait Record {
    const WORDS: usize;
    fn read(words: &[[u8; 4]]) -> Self;
    fn write(&self, out: &mut Vec<u32>);
}

impl<T: Word> Record for T {
    const WORDS: usize = 1;

    #[inline(always)]
    fn read(words: &[[u8; 4]]) -> Self {
        T::from_word(u32::from_le_bytes(words[0]))
    }

    fn write(&self, out: &mut Vec<u32>) {
        out.push(self.to_word());
    }
}

#[inline(always)]
pub(crate) fn fields(words: &[[u8; 4]]) -> impl FnMut() -> u32 {
    let mut words = words.iter();
    move || words.next().map_or(0, |word| u32::from_le_bytes(*word))
}

pub(crate) const fn largest(numbers: &[usize]) -> usize {
    match numbers {
        [] => 0,
        [first, rest @ ..] if *first > largest(rest) => *first,
        [_, rest @ ..] => largest(rest),
    }
}

impl Word for u32 {
    fn to_word(self) -> u32 {
        self
    }

    #[inline]
    fn from_word(word: u32) -> Self {
        word
    }
}

impl Word for bool {
    fn to_word(self) -> u32 {
        self.into()
    }

    #[inline]
    fn from_word(word: u32) -> Self {
        word != 0
    }
}

/// Where a `T` lies in its table.
pub struct Ref<T>(u32, PhantomData<fn() -> T>);

/// Where a length lies in its table, followed by that many `T`s.
pub type List<T> = Ref<Items<T>>;

/// Where a length lies in its table, followed by that many bytes of UTF-8.
pub type Str = Ref<Text>;

pub struct Items<T>(PhantomData<T>);
pub struct Text;

impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Ref<T> {}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.0)
    }
}

impl<T> Word for Ref<T> {
    fn to_word(self) -> u32 {
        self.0
    }

    #[inline]
    fn from_word(word: u32) -> Self {
        Ref(word, PhantomData)
    }
}

/// Word 0 belongs to the header, so no reference is 0.
impl<T> Word for Option<Ref<T>> {
    fn to_word(self) -> u32 {
        self.map_or(0, Word::to_word)
    }

    #[inline]
    fn from_word(word: u32) -> Self {
        (word != 0).then_some(Ref::from_word(word))
    }
}

/// One compiled description: a layer of an instruction set.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    words: &'a [[u8; 4]],
}

impl<'a> Tables<'a> {
    /// Wraps what [`Writer::finish`] returned.
    #[doc(hidden)]
    pub const fn from_bytes(bytes: &'a [u8]) -> Self {
        Tables { words: bytes.as_chunks().0 }
    }

    #[inline]
    pub fn header(self) -> Header {
        self.get(Ref::from_word(0))
    }

    #[inline(always)]
    pub fn get<T: Record>(self, at: Ref<T>) -> T {
        let start = at.0 as usize;
        T::read(&self.words[start..start + T::WORDS])
    }

    #[inline(always)]
    pub fn len<T>(self, list: List<T>) -> usize {
        u32::from_le_bytes(self.words[list.0 as usize]) as usize
    }

    #[inline(always)]
    pub fn item<T: Record>(self, list: List<T>, index: usize) -> T {
        self.get(Ref::from_word(list.0 + 1 + (index * T::WORDS) as u32))
    }

    #[inline(always)]
    pub fn iter<T: Record>(
        self,
        list: List<T>,
    ) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone + use<'a, T> {
        let start = list.0 as usize + 1;
        self.words[start..start + self.len(list) * T::WORDS].chunks_exact(T::WORDS).map(T::read)
    }

    #[inline(always)]
    pub fn bytes(self, text: Str) -> &'a [u8] {
        let start = text.0 as usize;
        let len = u32::from_le_bytes(self.words[start]) as usize;
        &self.words[start + 1..].as_flattened()[..len]
    }

    pub fn str(self, text: Str) -> &'a str {
        str::from_utf8(self.bytes(text)).unwrap_or_default()
    }
}

impl fmt::Debug for Tables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tables({} words)", self.words.len())
    }
}

/// Builds a table. Equal entries are stored once.
pub struct Writer {
    words: Vec<u32>,
    known: FxHashMap<Vec<u32>, u32>,
}

impl Default for Writer {
    fn default() -> Self {
        Writer { words: vec![0; Header::WORDS + 1], known: FxHashMap::default() }
    }
}

impl Writer {
    /// The word after the header is 0, and serves as every empty list.
    const EMPTY: u32 = Header::WORDS as u32;

    pub fn add<T: Record>(&mut self, record: T) -> Ref<T> {
        let mut words = Vec::with_capacity(T::WORDS);
        record.write(&mut words);
        self.intern(words)
    }

    pub fn list<T: Record>(&mut self, items: &[T]) -> List<T> {
        if items.is_empty() {
            return Ref::from_word(Self::EMPTY);
        }
        let mut words = Vec::with_capacity(1 + items.len() * T::WORDS);
        words.push(items.len() as u32);
        for item in items {
            item.write(&mut words);
        }
        self.intern(words)
    }

    pub fn str(&mut self, text: &str) -> Str {
        let mut padded = text.as_bytes().to_vec();
        padded.resize(text.len().next_multiple_of(4), 0);
        let mut words = Vec::with_capacity(1 + padded.len() / 4);
        words.push(text.len() as u32);
        for &chunk in padded.as_chunks().0 {
            words.push(u32::from_le_bytes(chunk));
        }
        self.intern(words)
    }

    pub fn finish(mut self, header: Header) -> Vec<u8> {
        let mut head = Vec::new();
        header.write(&mut head);
        self.words[..head.len()].copy_from_slice(&head);
        let mut bytes = Vec::with_capacity(4 * self.words.len());
        for word in self.words {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        bytes
    }

    fn intern<T>(&mut self, words: Vec<u32>) -> Ref<T> {
        let at = self.known.entry(words).or_insert_with_key(|words| {
            self.words.extend_from_slice(words);
            (self.words.len() - words.len()) as u32
        });
        Ref::from_word(*at)
    }
}
