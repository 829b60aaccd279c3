//! What LLVM IR means, whatever its encoding.
//!
//! Errors about one instruction or one type have no offset; the reader that calls in adds it.

mod annotations;
pub mod attributes;
pub mod body;
pub mod constant;
mod debug;
mod initializer;
pub mod metadata;
pub mod module;
mod type_names;
pub mod types;

use std::borrow::Cow;

/// Bytes that are borrowed from the input unless they had to be decoded.
pub type Text<'a> = Cow<'a, [u8]>;

/// A piece of the input, shortened and made printable for a message.
pub fn show(text: &[u8]) -> String {
    const LONGEST: usize = 200;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    let ellipsis = if text.len() > LONGEST { "..." } else { "" };
    shown.replace(char::is_control, "\u{FFFD}") + ellipsis
}
