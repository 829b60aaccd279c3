//! Compiles `.isa` files at run time.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use ptx_isel_dsl::{Description, Root};

use crate::Extension;
use crate::extension::MAX_EXTENSIONS;

/// The mistakes in an [`Extension`]. It displays as `ptx-isa check` would show them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExtensionError {
    messages: Vec<String>,
}

impl Extension {
    /// Compiles a text that includes no files. Errors and explanations call it `name`.
    ///
    /// ```
    /// use ptx_isel::{Compiler, Extension};
    ///
    /// let rule = "pattern mul(a: i32, 3) => ADD(ADD(a, a), a);";
    /// let triple = Extension::parse("3.isa", rule)?;
    /// let compiler = Compiler::new("sm_90".parse()?).with_extension(&triple);
    /// let ptx = compiler.compile("define i32 @f(i32 %x) { %y = mul i32 %x, 3  ret i32 %y }")?;
    /// assert!(!ptx.to_string().contains("mul"));
    ///
    /// let error = Extension::parse("3.isa", &rule.replace("mul", "mull")).unwrap_err();
    /// assert!(error.to_string().contains("3.isa:1:9"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse(name: &str, text: &str) -> Result<Extension, ExtensionError> {
        let is_it = |path: &Path| path.file_name() == Path::new(name).file_name();
        let read =
            |path: &Path| is_it(path).then(|| text.into()).ok_or(io::ErrorKind::NotFound.into());
        Extension::compile(&[], Root { path: Path::new(name), read: &read })
    }

    /// Compiles files, each of which can use what those before it declare. `read` gives the text
    /// of one of them or of a file that they include; it may be [`std::fs::read_to_string`].
    pub fn stack(
        paths: &[impl AsRef<Path>],
        read: impl Fn(&Path) -> io::Result<String>,
    ) -> Result<Vec<Extension>, ExtensionError> {
        if paths.len() > MAX_EXTENSIONS {
            let message = format!("there can be {MAX_EXTENSIONS} extensions at most");
            return Err(ExtensionError { messages: vec![message] });
        }
        // A pipe can be read only once.
        let known = RefCell::new(BTreeMap::<PathBuf, String>::new());
        let read = |path: &Path| {
            let mut known = known.borrow_mut();
            let text = known.get(path).map_or_else(|| read(path), |text| Ok(text.clone()))?;
            Ok(known.entry(path.into()).or_insert(text).clone())
        };
        let roots: Vec<_> =
            paths.iter().map(|path| Root { path: path.as_ref(), read: &read }).collect();
        (0..roots.len()).map(|at| Extension::compile(&roots[..at], roots[at])).collect()
    }

    fn compile(below: &[Root<'_>], root: Root<'_>) -> Result<Extension, ExtensionError> {
        let builtin = Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read };
        match Description::extend(builtin, below, root) {
            Ok(description) => Ok(Extension::__from_tables(description.tables().into())),
            Err(errors) => Err(ExtensionError { messages: errors.messages().collect() }),
        }
    }
}

impl ExtensionError {
    /// Each mistake, with its place and its lines, in the order of the text.
    pub fn messages(&self) -> &[String] {
        &self.messages
    }
}

impl fmt::Display for ExtensionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.messages.iter().try_for_each(|message| writeln!(f, "error: {message}\n"))
    }
}

impl std::error::Error for ExtensionError {}
