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
