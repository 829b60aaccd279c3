//! Writes the builder's functions for a description's intrinsics.

use proc_macro2::{Ident, Span, TokenStream};
use ptx_isel_dsl::interface::{Arity, Enum, Function, Interface, Kind, Param};
use quote::quote;

/// `contract` is the path of `ptx_isel_tables::builder`. The functions refer to `__TABLES`.
pub fn generate(interface: &Interface, contract: &TokenStream) -> TokenStream {
    let enums = interface.enums.iter().map(enumeration);
    let functions = interface.functions.iter().enumerate();
    let functions = functions.map(|(number, it)| function(interface, number, it, contract));
    quote!(#(#enums)* #(#functions)*)
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

fn enumeration(Enum { name, doc, variants }: &Enum) -> TokenStream {
    let name = ident(name);
    let (names, docs): (Vec<_>, Vec<_>) = variants.iter().map(|it| (ident(&it.0), &it.1)).unzip();
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum #name { #(#[doc = #docs] #names),* }
    }
}

fn function(
    interface: &Interface,
    number: usize,
    Function { name, doc, params, results, .. }: &Function,
    contract: &TokenStream,
) -> TokenStream {
    let name = ident(name);
    let (params, args): (Vec<_>, Vec<_>) = params.iter().map(|it| param(interface, it)).unzip();
    let call = quote!(builder.emit(__TABLES, #number, &[#(#contract::Argument::#args),*]));
    let result = |arity: &Arity| match arity {
        Arity::One => (quote!(B::Value), quote!(one())),
        Arity::Optional => (quote!(::std::option::Option<B::Value>), quote!(optional())),
        Arity::List => (quote!(::std::vec::Vec<B::Value>), quote!(list())),
    };
    let (types, takes): (Vec<_>, Vec<_>) = results.iter().map(result).unzip();
    let (returns, body) = match results.len() {
        0 => (quote!(), quote!(#call;)),
        1 => (quote!(-> #(#types)*), quote!(#call #(.#takes)*)),
        _ => (quote!(-> (#(#types),*)), quote!(let mut results = #call; (#(results.#takes),*))),
    };
    quote! {
        #[doc = #doc]
        #[track_caller]
        #[allow(clippy::too_many_arguments)]
        pub fn #name<B: #contract::Emit>(builder: B, #(#params),*) #returns { #body }
    }
}

/// Its declaration, and the `Argument` that it becomes.
fn param(interface: &Interface, param: &Param) -> (TokenStream, TokenStream) {
    let name = ident(&param.name);
    let number = |name: &Ident| match param.kind {
        Kind::Number => quote!(#name),
        _ => quote!(#name as u32),
    };
    let ty = match param.kind {
        Kind::Operand => {
            return (quote!(#name: impl Into<B::Operand>), quote!(Operand(#name.into())));
        }
        Kind::List => return (quote!(#name: &[B::Value]), quote!(List(#name))),
        Kind::Type => return (quote!(#name: B::Type), quote!(Type(#name))),
        Kind::Flag => ident("bool"),
        Kind::Number => ident("u32"),
        Kind::Enum(index) => ident(&interface.enums[index].name),
    };
    let number = number(&name);
    match (param.is_optional, &param.kind) {
        (false, _) => (quote!(#name: #ty), quote!(Choice(Some(#number)))),
        (true, Kind::Number) => (quote!(#name: ::std::option::Option<u32>), quote!(Choice(#name))),
        (true, _) => {
            (quote!(#name: ::std::option::Option<#ty>), quote!(Choice(#name.map(|#name| #number))))
        }
    }
}
