//! An export's files in memory, and the step that writes all of them or none.

use super::Timings;
use crate::base::{Location, Problem, Problems, is_stream, write_all, write_atomic};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

/// How far into a manifest or a Rust module its first lines name Fogwire.
const SIGNATURE_BYTES: u64 = 64;

#[derive(Debug)]
pub struct Files {
    /// The main one first.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub warnings: Problems,
    pub timings: Timings,
    /// What the user asked for: the main file, or the folder.
    path: PathBuf,
    folder: PathBuf,
    inputs: Vec<Location>,
}

impl Files {
    pub(super) fn new(path: &Path, is_folder: bool) -> Files {
        let folder = if is_folder { path } else { path.parent().unwrap_or(path) }.to_owned();
        let (files, warnings, timings, inputs) = Default::default();
        Files { files, warnings, timings, path: path.to_owned(), folder, inputs }
    }

    pub(super) fn made_from(self, inputs: Vec<Location>, warnings: Problems, timings: Timings) -> Files {
        Files { inputs, warnings, timings, ..self }
    }

    /// Adds the file that the user named.
    pub(super) fn add_main(&mut self, bytes: impl Into<Vec<u8>>) {
        self.files.push((self.path.clone(), bytes.into()));
    }

    pub(super) fn main_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Adds a file beside the main one, or in the export's folder.
    pub(super) fn add(&mut self, name: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push((self.folder.join(name), bytes.into()));
    }

    /// Writes every file, or on failure none. A file that already has the right bytes is not touched.
    pub fn write(&self) -> Result<(), Problem> {
        // A device or a pipe has no place beside it for the other files.
        if (is_stream(&self.path) || self.path.parent() == Some(Path::new("/dev"))) && self.files[0].0 == self.path {
            return write_atomic(&self.path, &self.files[0].1);
        }
        self.check()?;
        // The main file goes last, so that an engine that watches it finds the rest in place.
        write_all(self.files.iter().rev().map(|(path, bytes)| (path.as_path(), &bytes[..])))
    }

    fn check(&self) -> Result<(), Problem> {
        let inputs: FxHashMap<PathBuf, &Location> =
            self.inputs.iter().filter_map(|input| Some((input.path()?.canonicalize().ok()?, input))).collect();
        let mut seen = FxHashSet::default();
        for (path, _) in &self.files {
            let refuse = |message: &str, file: &Location| {
                Err(Problem::error(message).with_help("choose another name for the output").in_file(file))
            };
            if !seen.insert(path) {
                return refuse("two of the export's files would have this name", &Location::new(path));
            }
            if let Some(input) = path.canonicalize().ok().and_then(|existing| inputs.get(&existing)) {
                return refuse("the output would overwrite this input", input);
            }
            let name = path.to_string_lossy().to_lowercase();
            if name.ends_with(".ron") || name.ends_with(".nodes.wgsl") {
                return refuse(
                    "a file of this name holds a graph, a scene or nodes, not an export",
                    &Location::new(path),
                );
            }
            if *path != self.path && is_users_own(path) {
                return refuse("the export would overwrite this file, which is not from Fogwire", &Location::new(path));
            }
        }
        Ok(())
    }
}

/// Whether this is someone's own `package.json` or `mod.rs`, which the export's name only happens to match.
fn is_users_own(path: &Path) -> bool {
    let mut start = Vec::new();
    path.extension().is_some_and(|extension| extension == "json" || extension == "rs")
        && path.is_file()
        && fs::File::open(path).and_then(|file| file.take(SIGNATURE_BYTES).read_to_end(&mut start)).is_ok()
        && !String::from_utf8_lossy(&start).contains("Fogwire")
}
