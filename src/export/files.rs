//! An export's files in memory, and the step that writes them without replacing anyone's work.

use super::destination::Destination;
use super::exporter::{Output, OutputFile};
use super::record::{Digest, Entry, Record};
use super::shader::Timings;
use crate::base::{
    Location, Problem, Problems, follow_links, holds, is_stream, refuse_inputs, write_all, write_atomic,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What this process last wrote in each export that is one file, since no record is put beside those.
static SINGLE_FILES: Mutex<BTreeMap<Location, Digest>> = Mutex::new(BTreeMap::new());

/// Whether Fogwire could choose this name for a file of an export to this destination.
type CouldChoose = fn(&Destination, &str) -> bool;

/// An export, made by [`files`](super::files()) and not yet written.
///
/// Fogwire replaces only what it wrote, which it knows by a record of hashes that it writes with the files:
///
/// ```
/// use fogwire::base::Location;
/// use fogwire::export::{self, Options};
/// use fogwire::project::Project;
///
/// # let folder = tempfile::tempdir()?;
/// # let shaders = folder.path();
/// let project = Project::load(&Location::new("builtin:vertical_fog"))?;
/// let files = export::files(&project, &Options::default(), &shaders.join("fog.wgsl"))?;
/// files.write()?;
///
/// std::fs::write(shaders.join("fog.json"), "edited")?;
/// assert_eq!(files.conflicts(), [shaders.join("fog.json")]);
/// assert!(files.write().is_err());
/// files.overwrite()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Files {
    /// Each file's path and contents, the main one first. The record is not among them.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What the user should hear of, although the export works.
    pub warnings: Problems,
    /// How long the graph's shader took to make.
    pub timings: Timings,
    destination: Destination,
    inputs: Vec<Location>,
    /// See [`OutputFile::rewritten_by_engine`].
    rewritten_by_engine: Vec<PathBuf>,
    could_choose: CouldChoose,
}

/// What becomes of a file that Fogwire did not write, or that was changed since.
#[derive(Clone, Copy, PartialEq)]
enum Existing {
    Protect,
    Replace,
}

/// The records in an export's folder that can list its files.
struct Records {
    own: Option<Record>,
    /// Those of exports whose names have the same stem, and so share files with this one: `fog.wgsl` and `fog.hlsl`.
    siblings: Vec<(PathBuf, Record)>,
}

impl Records {
    fn have(&self, name: &str, digest: Digest) -> bool {
        let siblings = self.siblings.iter().map(|(_, record)| record);
        self.own.iter().chain(siblings).any(|record| record.has(name, digest))
    }
}

impl Files {
    pub(super) fn new(
        destination: Destination,
        output: Output,
        inputs: Vec<Location>,
        could_choose: CouldChoose,
    ) -> Files {
        let Output { files: named, warnings, timings } = output;
        let rewritten = named.iter().filter(|file| file.is_rewritten_by_engine);
        let rewritten_by_engine = rewritten.map(|file| destination.path_of(&file.name)).collect();
        let mut files =
            Files { files: Vec::new(), warnings, timings, destination, inputs, rewritten_by_engine, could_choose };
        for OutputFile { name, bytes, .. } in named {
            debug_assert!(files.could_have(&name), "`could_choose` must pass `{name}`");
            files.files.push((files.destination.path_of(&name), bytes));
        }
        files
    }

    /// Writes every file, or on failure none, and removes the unchanged files that only the last export had.
    ///
    /// It replaces the main file, whatever that holds. It fails if there are [conflicts](Files::conflicts), or if a
    /// file is one that the graph or its scene uses. A file that already has the right bytes is not touched.
    pub fn write(&self) -> Result<(), Problem> {
        self.write_files(Existing::Protect)
    }

    /// Like [`Files::write`], but it also replaces the [conflicts](Files::conflicts). It still replaces no input.
    pub fn overwrite(&self) -> Result<(), Problem> {
        self.write_files(Existing::Replace)
    }

    /// The files, other than the main one, that writing would replace although Fogwire did not write them, or they
    /// were changed since.
    pub fn conflicts(&self) -> Vec<PathBuf> {
        if self.stream().is_some() { Vec::new() } else { self.conflicts_with(&self.read_records()) }
    }

    /// Whether writing would lose what the main file holds: it exists, and is not as Fogwire last wrote it.
    ///
    /// An export that is one file has no record, so only the process that wrote it knows it for its own.
    pub fn main_file_changed(&self) -> bool {
        let Some((path, bytes)) = self.main_file() else { return false };
        if !path.is_file() {
            return false;
        }
        let last_written = lock_single_files().get(&Location::new(path)).copied();
        Digest::of_file(path).is_none_or(|found| {
            found != Digest::of(bytes)
                && Some(found) != last_written
                && !self.read_records().have(&self.destination.file_name(), found)
        })
    }

    fn write_files(&self, existing: Existing) -> Result<(), Problem> {
        refuse_inputs(self.files.iter().map(|(path, _)| path), &self.inputs)?;
        if let Some((path, bytes)) = self.stream() {
            return write_atomic(path, bytes);
        }
        self.check_names()?;
        let records = self.read_records();
        if existing == Existing::Protect {
            refuse_conflicts(&self.conflicts_with(&records))?;
        }

        let entries = self
            .files
            .iter()
            .map(|(path, bytes)| Entry { name: self.destination.name_of(path), digest: Digest::of(bytes) });
        let written = Record { entries: entries.collect() };
        let old = records.own.clone().unwrap_or_default();
        let record_path = self.destination.record_path();
        // Until every file is in place the records have the old contents and the new, so a cut anywhere is harmless.
        let mut during = Vec::new();
        let mut after = Vec::new();
        if self.needs_record() {
            refuse_inputs([&record_path], &self.inputs)?;
            during.push((&record_path, old.union(&written).to_text()));
            after.push((&record_path, written.to_text()));
        }
        for (path, sibling) in &records.siblings {
            let updated = sibling.updated_by(&written);
            if updated != *sibling {
                during.push((path, sibling.union(&updated).to_text()));
                after.push((path, updated.to_text()));
            }
        }

        // The main file goes last, so that an engine that watches it finds the rest in place.
        let real_path = |path: &PathBuf| if self.is_main(path) { follow_links(path) } else { path.clone() };
        let is_written = |path, bytes| existing == Existing::Replace || !self.is_left_to_engine(path, bytes, &records);
        let to_write = self.files.iter().rev().filter(|(path, bytes)| is_written(path, bytes));
        let contents: Vec<_> = to_write.map(|(path, bytes)| (real_path(path), bytes)).collect();
        write_all(as_files(&during).chain(contents.iter().map(|(path, bytes)| (path.as_path(), bytes.as_slice()))))?;
        for entry in &old.entries {
            if !written.lists(&entry.name) && !records.siblings.iter().any(|(_, record)| record.lists(&entry.name)) {
                self.remove_if_unchanged(entry)?;
            }
        }
        write_all(as_files(&after))?;
        if let Some((path, bytes)) = self.main_file().filter(|_| !self.needs_record()) {
            lock_single_files().insert(Location::new(path), Digest::of(bytes));
            if records.own.is_some() {
                remove(&record_path)?;
            }
        }
        Ok(())
    }

    fn check_names(&self) -> Result<(), Problem> {
        let mut seen = FxHashSet::default();
        for (path, _) in &self.files {
            let name = path.to_string_lossy().to_lowercase();
            // Windows and macOS take names that differ only in their capitals for one.
            let message = if !seen.insert(name.clone()) {
                "two of the export's files would have this name"
            } else if name.ends_with(".ron") || name.ends_with(".nodes.wgsl") {
                "a file of this name holds a graph, a scene or nodes, not an export"
            } else {
                continue;
            };
            let problem = Problem::error(message).with_help("choose another name for the output");
            return Err(problem.in_file(&Location::new(path)));
        }
        Ok(())
    }

    fn is_left_to_engine(&self, path: &Path, bytes: &[u8], records: &Records) -> bool {
        self.rewritten_by_engine.iter().any(|listed| listed == path)
            && path.is_file()
            && records.have(&self.destination.name_of(path), Digest::of(bytes))
    }

    fn conflicts_with(&self, records: &Records) -> Vec<PathBuf> {
        let is_conflict = |path: &Path, bytes: &[u8]| {
            if self.is_main(path) || holds(path, bytes) || self.is_left_to_engine(path, bytes, records) {
                return false;
            }
            // Fogwire makes no links, so one is the user's whatever it leads to.
            if self.destination.is_linked(path) {
                return true;
            }
            let is_ours = |found| found == Digest::of(bytes) || records.have(&self.destination.name_of(path), found);
            path.is_file() && !Digest::of_file(path).is_some_and(is_ours)
        };
        let files = self.files.iter().filter(|(path, bytes)| is_conflict(path, bytes));
        let mut conflicts: Vec<PathBuf> = files.map(|(path, _)| path.clone()).collect();
        let record = self.destination.record_path();
        if self.needs_record() && records.own.is_none() && (record.is_file() || record.is_symlink()) {
            conflicts.push(record);
        }
        conflicts
    }

    /// Keeps a file that the graph now uses, or that is one of the new files on a disk that ignores letter case.
    fn remove_if_unchanged(&self, entry: &Entry) -> Result<(), Problem> {
        let path = self.destination.path_of(&entry.name);
        if self.destination.is_linked(&path) || Digest::of_file(&path) != Some(entry.digest) {
            return Ok(());
        }
        let namesakes = self.files.iter().filter(|(new, _)| new.as_os_str().eq_ignore_ascii_case(&path));
        let namesakes: Vec<_> = namesakes.map(|(new, _)| Location::new(new)).collect();
        if refuse_inputs([&path], &self.inputs).is_err() || refuse_inputs([&path], &namesakes).is_err() {
            return Ok(());
        }
        remove(&path)?;
        if let Some((subfolder, _)) = entry.name.rsplit_once('/') {
            // This fails, as it should, unless the folder is now empty.
            _ = fs::remove_dir(self.destination.path_of(subfolder));
        }
        Ok(())
    }

    fn read_records(&self) -> Records {
        let mut own = Record::read(&self.destination.record_path());
        if let Some(record) = &mut own {
            record.entries.retain(|entry| self.could_have(&entry.name));
        }
        let siblings = self.destination.sibling_records().into_iter();
        let siblings = siblings.filter_map(|path| Record::read(&path).map(|record| (path, record)));
        Records { own, siblings: siblings.collect() }
    }

    /// Whether any export to this place could have a file of this name. A record has no say over any other.
    fn could_have(&self, name: &str) -> bool {
        let is_main = self.destination.main_file().is_some() && name == self.destination.file_name();
        is_main || (self.could_choose)(&self.destination, name)
    }

    fn needs_record(&self) -> bool {
        self.files.iter().any(|(path, _)| !self.is_main(path))
    }

    fn is_main(&self, path: &Path) -> bool {
        self.destination.main_file() == Some(path)
    }

    fn main_file(&self) -> Option<&(PathBuf, Vec<u8>)> {
        self.files.iter().find(|(path, _)| self.is_main(path))
    }

    /// The main file if it is a device or a pipe, which has no place beside it for the other files.
    fn stream(&self) -> Option<&(PathBuf, Vec<u8>)> {
        self.main_file().filter(|(path, _)| is_stream(path) || self.destination.folder() == Path::new("/dev"))
    }
}

fn as_files<'a>(records: &'a [(&PathBuf, String)]) -> impl Iterator<Item = (&'a Path, &'a [u8])> {
    records.iter().map(|(path, text)| (path.as_path(), text.as_bytes()))
}

fn lock_single_files() -> std::sync::MutexGuard<'static, BTreeMap<Location, Digest>> {
    SINGLE_FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn refuse_conflicts(conflicts: &[PathBuf]) -> Result<(), Problem> {
    let cause = match conflicts.len() {
        0 => return Ok(()),
        1 => "a file that is not from Fogwire, or was changed since",
        _ => "files that are not from Fogwire, or were changed since",
    };
    let names: Vec<_> = conflicts.iter().map(|path| format!("`{}`", path.display())).collect();
    let problem = Problem::error(format!("the export would replace {cause}: {}", names.join(", ")));
    Err(problem.with_help("nothing was written; choose another name, or add --force"))
}

fn remove(path: &Path) -> Result<(), Problem> {
    fs::remove_file(path).map_err(|error| {
        Problem::error(format!("cannot remove this file of the last export: {error}")).in_file(&Location::new(path))
    })
}
