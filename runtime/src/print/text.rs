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

macro_rules! decimal {
    ($($ty:ty),*) => {$(
        impl Text for $ty {
            #[inline]
            fn append_to(self, out: &mut Vec<u8>) {
                out.extend_from_slice(itoa::Buffer::new().format(self).as_bytes());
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

/// A prefix of up to three bytes and a number. Registers are most of the output, and one store of
/// a fixed size is several times faster than two copies of unknown ones.
#[inline]
pub fn short_name(out: &mut Vec<u8>, prefix: &str, mut number: u32) {
    let (mut packed, mut len) = (0u128, prefix.len());
    loop {
        (packed, number, len) =
            (packed << 8 | u128::from(b'0' + (number % 10) as u8), number / 10, len + 1);
        if number == 0 {
            break;
        }
    }
    let (packed, end) = (
        prefix.bytes().rev().fold(packed, |packed, byte| packed << 8 | u128::from(byte)),
        out.len() + len,
    );
    out.extend_from_slice(&packed.to_le_bytes());
    out.truncate(end);
}
