//! Compiles `.isa` files to static tables, or to compile errors that point into them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use proc_macro2::{Literal, Span, TokenStream};
use ptx_isel_dsl::{Description, Diagnostics, Root};
use quote::{quote, quote_spanned};
use syn::{LitStr, parse_macro_input};

fn builtin() -> Root<'static> {
    Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read }
}

/// The bytes of the built-in description's tables.
#[proc_macro]
pub fn builtin_tables(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    parse_macro_input!(input as syn::parse::Nothing);
    match Description::compile(builtin(), None) {
        Ok(description) => tables(&description, &[]),
        Err(errors) => compile_errors(&errors, Span::call_site()),
    }
    .into()
}

/// The bytes of the tables of a file that extends the built-in description. As with
/// `include_str!`, the path is relative to the Rust file that the macro is used in.
#[proc_macro]
pub fn extension_tables(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let name = parse_macro_input!(input as LitStr);
    // An editor's macro expander may not know the file, but it does know the package.
    let caller = name.span().unwrap().local_file().unwrap_or_else(|| {
        PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("src/lib.rs")
    });
    // Paths are kept as they were written, so messages and tables are the same in any checkout.
    let located = |path: &Path| caller.with_file_name(path);
    let (path, read) =
        (PathBuf::from(name.value()), |path: &Path| fs::read_to_string(located(path)));
    match Description::extend(builtin(), &[], Root { path: &path, read: &read }) {
        Ok(description) => {
            let absolute = |file: &PathBuf| std::path::absolute(located(file)).ok();
            tables(
                &description,
                &description.files().iter().filter_map(absolute).collect::<Vec<_>>(),
            )
        }
        Err(errors) => compile_errors(&errors, name.span()),
    }
    .into()
}

/// Mentioning the files in `include_bytes!` makes cargo rebuild when one changes.
fn tables(description: &Description, files: &[PathBuf]) -> TokenStream {
    let files = files.iter().map(|file| file.to_string_lossy());
    let bytes = Literal::byte_string(&description.tables());
    quote!({
        #(const _: &[u8] = include_bytes!(#files);)*
        #bytes
    })
}

/// Stable Rust cannot point into another file, so each message carries its own source lines.
fn compile_errors(errors: &Diagnostics, span: Span) -> TokenStream {
    let errors = errors.messages().map(|message| quote_spanned!(span=> compile_error!(#message);));
    quote!({
        #(#errors)*
        b""
    })
}
