//! Finds the modules in a folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ptx_benchmarks::Result;

/// `NAME.ll` and `NAME.bc` are two forms of one module. It has at least one.
pub struct Module {
    pub name: String,
    pub text: Option<PathBuf>,
    pub bitcode: Option<PathBuf>,
    /// Those in `NAME.flags`.
    pub flags: String,
}

impl Module {
    pub fn any_form(&self) -> Option<&Path> {
        self.text.as_deref().or(self.bitcode.as_deref())
    }
}

/// Looks in the folders within it too.
pub fn modules(folder: &Path) -> Result<Vec<Module>> {
    let entries = fs::read_dir(folder)
        .map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
    let (mut folders, mut texts) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            folders.insert(path);
        } else if path.extension().is_some_and(|it| it == "ll" || it == "bc") {
            texts.insert(path.with_extension("ll"));
        }
    }
    let mut found = Vec::new();
    for text in texts {
        let beside = |extension| Some(text.with_extension(extension)).filter(|it| it.exists());
        found.push(Module {
            name: text.file_stem().unwrap_or_default().display().to_string(),
            text: beside("ll"),
            bitcode: beside("bc"),
            flags: beside("flags").map(fs::read_to_string).transpose()?.unwrap_or_default(),
        });
    }
    for folder in folders {
        found.extend(modules(&folder)?);
    }
    Ok(found)
}
