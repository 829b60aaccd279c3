//! Works out which description a command line means, and compiles it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use ptx_isel_dsl::catalog::{Catalog, Selection};
use ptx_isel_dsl::{Description, Root};

type Read<'a> = &'a dyn Fn(&Path) -> io::Result<String>;

/// The built-in description, a file, or a file on top of the built-in description.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layers {
    /// The repository that has the built-in description.
    checkout: Option<PathBuf>,
    file: Option<PathBuf>,
    extends_builtin: bool,
    /// The built-in file that was named, as the description spells its path.
    part: Option<PathBuf>,
}

impl Layers {
    /// `file` extends the built-in description, unless it is part of that or replaces it.
    pub fn of(file: Option<&Path>) -> Self {
        Layers::within(checkout_around(&env::current_dir().unwrap_or_default()), file, &read_file)
    }

    /// The same, for a given checkout and way to read files.
    pub fn within(checkout: Option<PathBuf>, file: Option<&Path>, read: Read<'_>) -> Self {
        let layers = Layers { checkout, ..Layers::default() };
        let Some(path) = file else { return layers };

        let builtin = layers.with_roots(read, |root, _| root.outline());
        let is_given = |own: &&PathBuf| {
            layers.checkout.as_ref().is_some_and(|root| is_same_file(&root.join(own), path))
        };
        if let Some(own) = builtin.files.iter().find(is_given) {
            let part = Some(own.clone()).filter(|own| own != Path::new(ptx_isel_isa::ROOT));
            return Layers { part, ..layers };
        }
        // An extension may add processors, but it cannot declare the built-in ones again.
        let processors = Root { path, read }.outline().processors;
        let extends_builtin = !processors.iter().any(|name| builtin.processors.contains(name));
        Layers { file: Some(path.into()), extends_builtin, ..layers }
    }

    /// Gives `work` the file's description, or without one the built-in one, and its base.
    pub fn with_roots<T>(
        &self,
        read: Read<'_>,
        work: impl FnOnce(Root<'_>, Option<Root<'_>>) -> T,
    ) -> T {
        let read_builtin = |path: &Path| match &self.checkout {
            Some(checkout) => read(&checkout.join(path)),
            None => ptx_isel_isa::read(path),
        };
        let builtin = Root { path: Path::new(ptx_isel_isa::ROOT), read: &read_builtin };
        let top = self.file.as_deref().map_or(builtin, |path| Root { path, read });
        work(top, self.extends_builtin.then_some(builtin))
    }

    /// The file's description, or without one the built-in one.
    pub fn compile_top(&self) -> Result<Description, String> {
        self.with_roots(&read_file, Description::compile).map_err(|errors| errors.to_string())
    }

    /// What the file declares, or without one the built-in description.
    pub fn catalog(&self) -> Result<Catalog, String> {
        Ok(self.compile_top()?.catalog(Selection { file: self.part(), ..Selection::default() }))
    }

    /// The description that the file extends.
    pub fn compile_base(&self) -> Result<Option<Description>, String> {
        self.base().map(|base| base.compile_top()).transpose()
    }

    pub fn base(&self) -> Option<Layers> {
        let builtin = || Layers { checkout: self.checkout.clone(), ..Layers::default() };
        self.extends_builtin.then(builtin)
    }

    /// The one file of the built-in description that was asked about, if any.
    pub fn part(&self) -> Option<&Path> {
        self.part.as_deref()
    }

    /// The same description, with no part singled out.
    pub fn whole(self) -> Layers {
        Layers { part: None, ..self }
    }

    /// Where to find a file that messages call `name`, if `file` was given as an absolute path.
    pub fn locate(&self, name: &Path) -> PathBuf {
        self.checkout.as_ref().map_or_else(|| name.into(), |checkout| checkout.join(name))
    }
}

/// The repository that `path` is in.
pub fn checkout_around(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.join(ptx_isel_isa::ROOT).is_file()).map(Into::into)
}

pub fn read_file(path: &Path) -> io::Result<String> {
    fs::read_to_string(path)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
