//! Appends text to a buffer, without the cost of `fmt`.

pub trait Text {
    fn append_to(self, out: &mut Vec<u8>);
}

impl Text for &str {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.as_bytes());
    }
}

impl Text for &[u8] {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self);
    }
}

/// Up to eight digits in a word, the first lowest. The bytes after the last are 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Digits(u64);

impl Digits {
    const LIMIT: u32 = 100_000_000;

    #[inline(always)]
    pub fn new(number: impl TryInto<u32>) -> Option<Digits> {
        let (mut number, mut digits) =
            (number.try_into().ok().filter(|&it| it < Digits::LIMIT)?, 0);
        loop {
            (digits, number) = (digits << 8 | u64::from(b'0' + (number % 10) as u8), number / 10);
            if number == 0 {
                return Some(Digits(digits));
            }
        }
    }
}

impl Text for Digits {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        Padded(&self.0.to_le_bytes(), 8 - self.0.leading_zeros() as usize / 8).append_to(out);
    }
}

/// So many bytes from the start of an array. Most pieces of the output are short, and one store of
/// a fixed size is several times faster than a copy of an unknown one.
pub struct Padded<'a, const N: usize>(pub &'a [u8; N], pub usize);

impl<const N: usize> Text for Padded<'_, N> {
    #[inline(always)]
    fn append_to(self, out: &mut Vec<u8>) {
        let end = out.len() + self.1;
        out.extend_from_slice(self.0);
        out.truncate(end);
    }
}

macro_rules! decimal {
    ($($ty:ty),*) => {$(
        impl Text for $ty {
            #[inline]
            fn append_to(self, out: &mut Vec<u8>) {
                match Digits::new(self) {
                    Some(digits) => digits.append_to(out),
                    None => out.extend_from_slice(itoa::Buffer::new().format(self).as_bytes()),
                }
            }
        }
    )*};
}

decimal!(u8, u32, u64, usize, i64);

/// A number with so many hexadecimal digits.
pub struct Hex(pub u64, pub u32);

impl Text for Hex {
    fn append_to(self, out: &mut Vec<u8>) {
        out.extend(
            (0..self.1)
                .rev()
                .map(|digit| b"0123456789ABCDEF"[(self.0 >> (4 * digit) & 15) as usize]),
        );
    }
}

/// A string literal. Whatever could end it, or that `ptxas` would refuse, is escaped.
pub struct Quoted<'a>(pub &'a [u8]);

impl Text for Quoted<'_> {
    fn append_to(self, out: &mut Vec<u8>) {
        out.push(b'"');
        for &byte in self.0 {
            match byte {
                b'\\' => out.extend(b"\\\\"),
                b' '..=b'~' if byte != b'"' => out.push(byte),
                _ => out.extend([
                    b'\\',
                    b'0' + (byte >> 6),
                    b'0' + (byte >> 3 & 7),
                    b'0' + (byte & 7),
                ]),
            }
        }
        out.push(b'"');
    }
}

macro_rules! put {
    ($out:expr, $($part:expr),+ $(,)?) => {{
        let out: &mut Vec<u8> = $out;
        $($crate::print::text::Text::append_to($part, out);)+
    }};
}
pub(super) use put;
