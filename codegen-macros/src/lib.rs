//! Compiles `.isa` files to static tables and builder functions, or to compile errors that point
//! into them.

mod functions;

use std::path::{Path, PathBuf};
use std::{env, fs};

use proc_macro2::{Literal, Span, TokenStream};
use ptx_isel_dsl::{Description, Diagnostics, Root};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{LitStr, Token, parse_macro_input};

fn builtin() -> Root<'static> {
    Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read }
}

/// The built-in description, as the static `__TABLES` and its builder functions.
#[proc_macro]
pub fn builtin_description(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    parse_macro_input!(input as syn::parse::Nothing);
    match Description::compile(builtin(), None) {
        Ok(description) => items(&description, &[], &quote!(ptx_isel_tables::builder)),
        Err(errors) => compile_errors(&errors, Span::call_site()),
    }
    .into()
}

/// The same for a file that extends the built-in description: `"file.isa", path::of::contract`. As
/// with `include_str!`, the file's path is relative to the Rust file that the macro is used in.
#[proc_macro]
pub fn extension(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let arguments = |input: ParseStream<'_>| {
        Ok((input.parse::<LitStr>()?, input.parse::<Token![,]>()?, input.parse::<TokenStream>()?))
    };
    let (name, _, contract) = parse_macro_input!(input with arguments);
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
            let files: Vec<_> = description.files().iter().filter_map(absolute).collect();
            items(&description, &files, &contract)
        }
        Err(errors) => compile_errors(&errors, name.span()),
    }
    .into()
}

/// Mentioning the files in `include_bytes!` makes cargo rebuild when one changes.
fn items(description: &Description, files: &[PathBuf], contract: &TokenStream) -> TokenStream {
    let files = files.iter().map(|file| file.to_string_lossy());
    let (tables, interface) = description.tables_and_interface();
    let (tables, functions) = (table_static(&tables), functions::generate(&interface, contract));
    quote!(#(const _: &[u8] = include_bytes!(#files);)* #tables #functions)
}

fn table_static(bytes: &[u8]) -> TokenStream {
    let bytes = Literal::byte_string(bytes);
    quote!(#[doc(hidden)] pub static __TABLES: &[u8] = #bytes;)
}

/// Stable Rust cannot point into another file, so each message carries its own source lines.
fn compile_errors(errors: &Diagnostics, span: Span) -> TokenStream {
    let errors = errors.messages().map(|message| quote_spanned!(span=> compile_error!(#message);));
    let tables = table_static(&[]);
    quote!(#(#errors)* #tables)
}
