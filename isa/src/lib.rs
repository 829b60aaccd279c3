//! The built-in description of PTX, as text.

use std::io;
use std::path::Path;

/// The file that includes the others, as seen from the root of the repository.
pub const ROOT: &str = "isa/ptx/ptx.isa";

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// The text of [`ROOT`] or of a file that it includes.
pub fn read(path: &Path) -> io::Result<String> {
    let file = FILES.iter().find(|(name, _)| Path::new("isa").join(name) == path);
    io::read_to_string(file.ok_or(io::ErrorKind::NotFound)?.1)
}
