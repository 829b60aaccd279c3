//! What a compiler gives.

use std::{fmt, io};

use ptx_isel_runtime::Output;

/// A compiled module. It displays as its PTX, so `to_string` gives what a driver loads.
#[derive(Debug)]
pub struct Ptx(pub(crate) Output);

impl Ptx {
    /// Writes the text, without first copying it into one piece.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        let mut pieces: Vec<_> = self.0.ptx.iter().map(|piece| io::IoSlice::new(piece)).collect();
        let mut rest = &mut pieces[..];
        while !rest.is_empty() {
            match out.write_vectored(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => io::IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        out.flush()
    }

    /// What [`Options::print_after`](crate::Options::print_after) asked for.
    pub fn dumps(&self) -> &str {
        &self.0.dumps
    }
}

impl fmt::Display for Ptx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only inline assembly can be other than UTF-8, and the strict check is much the quicker.
        self.0.ptx.iter().try_for_each(|piece| match str::from_utf8(piece) {
            Ok(text) => f.write_str(text),
            Err(_) => f.write_str(&String::from_utf8_lossy(piece)),
        })
    }
}
