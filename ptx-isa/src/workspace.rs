//! The files that an editor has open, and the descriptions that they are parts of.
//!
//! Each analysis is made when it is first asked for, and kept until a file that it read changes.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs, io, iter};

use ptx_isel_dsl::{Completion, Cursor, Finding, Hover, Place, Review, Root, Symbol, Symbols};
use tempfile::TempDir;

use crate::layers::{Layers, checkout_around, read_file};

/// A line and a column in UTF-16 units, both from 0.
pub type Point = (u32, u32);

/// Paths that are given to it and that it gives are [`identity`]s.
#[derive(Default)]
pub struct Workspace {
    /// The text of the open files, which may not have been saved.
    documents: BTreeMap<PathBuf, String>,
    /// The description that each open file is part of.
    homes: RefCell<BTreeMap<PathBuf, Layers>>,
    projects: RefCell<BTreeMap<Layers, Rc<Project>>>,
    /// Outside a checkout, the built-in files must be somewhere for the editor to show them.
    builtin_copy: OnceCell<Option<TempDir>>,
}

struct Project {
    layers: Layers,
    /// Each file that was read or looked for.
    files: RefCell<BTreeSet<PathBuf>>,
    symbols: OnceCell<Symbols>,
    review: OnceCell<Review>,
}

/// The one name of a file, whichever links lead to it and whether or not it has been saved.
pub fn identity(path: &Path) -> PathBuf {
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or_else(|| path.into())
}

impl Workspace {
    /// Opens a file, or replaces its text.
    pub fn set(&mut self, path: &Path, text: String) {
        let is_structural = |line: &&str| line.contains("include") || line.contains("target ");
        let structure = |text: &str| text.lines().filter(is_structural).collect::<String>();
        if self.text(path).map(structure) != Some(structure(&text)) {
            self.homes.get_mut().clear();
        }
        self.projects.get_mut().retain(|_, project| !project.files.borrow().contains(path));
        self.documents.insert(path.into(), text);
    }

    pub fn close(&mut self, path: &Path) {
        self.documents.remove(path);
        self.refresh();
    }

    /// Files may have changed on disk.
    pub fn refresh(&mut self) {
        self.homes.get_mut().clear();
        self.projects.get_mut().clear();
    }

    pub fn text(&self, path: &Path) -> Option<&str> {
        self.documents.get(path).map(String::as_str)
    }

    /// The errors and warnings of every description that has an open file, by file.
    pub fn findings(&self) -> BTreeMap<PathBuf, Vec<Finding>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        let homes: BTreeMap<_, _> = self.documents.keys().map(|at| (self.home(at), at)).collect();
        for (layers, document) in homes {
            let project = self.project(layers);
            for finding in &self.review(&project).findings {
                let mut finding = finding.clone();
                let related = finding.related.iter_mut().map(|(place, _)| place);
                finding.place.iter_mut().chain(related).for_each(|place| project.resolve(place));
                let path = finding.place.as_ref().map_or(document, |place| &place.path);
                // An error in the built-in description is one in each of its extensions too.
                let known = all.entry(path.clone()).or_default();
                if !known.contains(&finding) {
                    known.push(finding);
                }
            }
        }
        all
    }

    pub fn definitions(&self, path: &Path, point: Point) -> Vec<Place> {
        self.places(path, point, Symbols::definitions)
    }

    pub fn references(&self, path: &Path, point: Point, with_declaration: bool) -> Vec<Place> {
        self.places(path, point, |symbols, cursor| symbols.references(cursor, with_declaration))
    }

    pub fn completions(&self, path: &Path, point: Point) -> Vec<Completion> {
        self.ask(path, point, |_, symbols, cursor| symbols.completions(cursor))
    }

    pub fn declarations(&self, path: &Path) -> Vec<Symbol> {
        self.ask(path, (0, 0), |_, symbols, cursor| symbols.declared_in(cursor.path))
    }

    pub fn hover(&self, path: &Path, point: Point) -> Option<Hover> {
        self.ask(path, point, |project, symbols, cursor| {
            let base = project.layers.base().map(|base| self.project(base));
            let projects = iter::once(project).chain(base.as_deref());
            symbols.hover(cursor, projects.map(|project| self.review(project)))
        })
    }

    fn places(
        &self,
        path: &Path,
        point: Point,
        find: impl FnOnce(&Symbols, Cursor<'_>) -> Vec<Place>,
    ) -> Vec<Place> {
        self.ask(path, point, |project, symbols, cursor| {
            let mut places = find(symbols, cursor);
            places.iter_mut().for_each(|place| project.resolve(place));
            places
        })
    }

    fn ask<T>(
        &self,
        path: &Path,
        (line, utf16): Point,
        question: impl FnOnce(&Project, &Symbols, Cursor<'_>) -> T,
    ) -> T {
        let project = self.project(self.home(path));
        let symbols = project.symbols.get_or_init(|| self.analyse(&project, Symbols::of));
        let name = symbols.files().find(|name| project.identity(name) == path).unwrap_or(path);
        question(&project, symbols, Cursor { path: name, line, utf16 })
    }

    fn review<'p>(&self, project: &'p Project) -> &'p Review {
        project.review.get_or_init(|| self.analyse(project, Review::of))
    }

    fn analyse<T>(&self, project: &Project, work: fn(Root<'_>, Option<Root<'_>>) -> T) -> T {
        let read = |path: &Path| {
            project.files.borrow_mut().insert(identity(path));
            self.read(path)
        };
        project.layers.with_roots(&read, work)
    }

    fn read(&self, path: &Path) -> io::Result<String> {
        self.text(&identity(path)).map_or_else(|| read_file(path), |text| Ok(text.into()))
    }

    fn project(&self, layers: Layers) -> Rc<Project> {
        let new = |layers: &Layers| {
            let (files, symbols, review) = Default::default();
            Rc::new(Project { layers: layers.clone(), files, symbols, review })
        };
        self.projects.borrow_mut().entry(layers).or_insert_with_key(new).clone()
    }

    fn home(&self, path: &Path) -> Layers {
        let find = || {
            let mut roots = vec![path.to_owned()];
            while let Some(outer) = self.includer(&roots) {
                roots.insert(0, outer);
            }
            Layers::within(self.checkout(path), Some(&roots[0]), &|path| self.read(path)).whole()
        };
        self.homes.borrow_mut().entry(path.into()).or_insert_with(find).clone()
    }

    /// Another file that includes the first of `inner`, in its folder or the one above.
    fn includer(&self, inner: &[PathBuf]) -> Option<PathBuf> {
        let name = inner[0].file_name()?.to_str()?;
        let folders = inner[0].ancestors().skip(1).take(2);
        let entries = folders.flat_map(fs::read_dir).flatten().flatten();
        let is_isa = |path: &PathBuf| path.extension().is_some_and(|end| end == "isa");
        let mut candidates: Vec<_> = entries.map(|entry| entry.path()).filter(is_isa).collect();
        candidates.sort();
        candidates.iter().map(|path| identity(path)).find(|outer| {
            let files = || Root { path: outer, read: &|path| self.read(path) }.outline().files;
            !inner.contains(outer)
                && self.read(outer).is_ok_and(|text| text.contains(&format!("{name}\"")))
                && files().iter().any(|file| identity(file) == inner[0])
        })
    }

    fn checkout(&self, path: &Path) -> Option<PathBuf> {
        let copy = || {
            Some(identity(self.builtin_copy.get_or_init(|| copy_builtin().ok()).as_ref()?.path()))
        };
        checkout_around(path).or_else(|| checkout_around(&env::current_dir().ok()?)).or_else(copy)
    }
}

impl Project {
    /// Of the file that the description calls `name`.
    fn identity(&self, name: &Path) -> PathBuf {
        identity(&self.layers.locate(name))
    }

    fn resolve(&self, place: &mut Place) {
        place.path = self.identity(&place.path);
    }
}

fn copy_builtin() -> io::Result<TempDir> {
    let folder = TempDir::with_prefix("ptx-isa-")?;
    let root = Root { path: Path::new(ptx_isel_isa::ROOT), read: &ptx_isel_isa::read };
    for name in root.outline().files {
        let path = folder.path().join(&name);
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::write(&path, ptx_isel_isa::read(&name)?)?;
        // An edit would be lost with the copy.
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions)?;
    }
    Ok(folder)
}
