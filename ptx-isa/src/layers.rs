//! Works out which description a command line means, and compiles it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ptx_isel_dsl::{Description, Root};

/// The built-in description, a file, or a file on top of the built-in description.
pub struct Layers<'a> {
    /// The repository that the current directory is in.
    checkout: Option<PathBuf>,
    file: Option<&'a Path>,
    extends_builtin: bool,
    /// The built-in file that was named, as the description spells its path.
    part: Option<PathBuf>,
}

impl<'a> Layers<'a> {
    /// `file` extends the built-in description, unless it is part of that or replaces it.
    pub fn of(file: Option<&'a Path>) -> Self {
        let current = env::current_dir().unwrap_or_default();
        let checkout = current.ancestors().find(|folder| folder.join(ptx_isel_isa::ROOT).is_file());
        let layers = Layers {
            checkout: checkout.map(Into::into),
            file: None,
            extends_builtin: false,
            part: None,
        };
        let Some(path) = file else { return layers };

        let builtin = builtin_root(&|path| layers.read_builtin(path)).outline();
        let is_given =
            |own: &&PathBuf| checkout.is_some_and(|root| is_same_file(&root.join(own), path));
        if let Some(own) = builtin.files.iter().find(is_given) {
            let part = Some(own.clone()).filter(|own| own != Path::new(ptx_isel_isa::ROOT));
            return Layers { part, ..layers };
        }
        // An extension may add processors, but it cannot declare the built-in ones again.
        let processors = file_root(path).outline().processors;
        let extends_builtin = !processors.iter().any(|name| builtin.processors.contains(name));
        Layers { file, extends_builtin, ..layers }
    }

    /// The file's description, or without one the built-in one.
    pub fn compile_top(&self) -> Result<Description, String> {
        let read = |path: &Path| self.read_builtin(path);
        let builtin = builtin_root(&read);
        let top = self.file.map_or(builtin, |path| file_root(path));
        compile(top, self.extends_builtin.then_some(builtin))
    }

    /// The description that the file extends.
    pub fn compile_base(&self) -> Result<Option<Description>, String> {
        let base = || compile(builtin_root(&|path| self.read_builtin(path)), None);
        self.extends_builtin.then(base).transpose()
    }

    /// The one file of the built-in description that was asked about, if any.
    pub fn part(&self) -> Option<&Path> {
        self.part.as_deref()
    }

    fn read_builtin(&self, path: &Path) -> io::Result<String> {
        match &self.checkout {
            Some(checkout) => fs::read_to_string(checkout.join(path)),
            None => ptx_isel_isa::read(path),
        }
    }
}

fn builtin_root(read: &dyn Fn(&Path) -> io::Result<String>) -> Root<'_> {
    Root { path: Path::new(ptx_isel_isa::ROOT), read }
}

fn file_root(path: &Path) -> Root<'_> {
    Root { path, read: &|path| fs::read_to_string(path) }
}

fn compile(root: Root<'_>, base: Option<Root<'_>>) -> Result<Description, String> {
    Description::compile(root, base).map_err(|errors| errors.to_string())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
