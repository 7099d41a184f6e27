//! Replaces files so that each is at every moment the old one or the new one, whole.

use super::{Location, Problem};
use atomic_write_file::AtomicWriteFile;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    // Renaming over a device such as /dev/null would replace the device.
    let written =
        if is_stream(path) { fs::write(path, bytes) } else { stage(path, bytes).and_then(AtomicWriteFile::commit) };
    written.map_err(|error| unwritable(path, &error))
}

/// Writes every file in order, or on failure none. It makes folders, and leaves alone a file that has the right bytes.
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<(), Problem> {
    let mut made: Vec<PathBuf> = Vec::new();
    let mut stage_in_folder = |path: &Path, bytes| {
        let missing = path.ancestors().skip(1).take_while(|up| *up != Path::new("") && !up.exists());
        for folder in missing.collect::<Vec<_>>().into_iter().rev() {
            fs::create_dir(folder)?;
            made.push(folder.to_owned());
        }
        stage(path, bytes)
    };
    let changed = files.into_iter().filter(|(path, bytes)| !holds(path, bytes));
    let staged = changed
        .map(|(path, bytes)| Ok((path, stage_in_folder(path, bytes).map_err(|error| unwritable(path, &error))?)));
    let staged: Result<Vec<_>, Problem> = staged.collect();
    let staged = staged.inspect_err(|_| made.iter().rev().for_each(|folder| _ = fs::remove_dir(folder)))?;
    staged.into_iter().try_for_each(|(path, file)| file.commit().map_err(|error| unwritable(path, &error)))
}

/// Whether this is a device or a pipe.
pub fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Whether a file has just these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|held| held == bytes)
}

/// Writes under a temporary name.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<AtomicWriteFile> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("the name ends in a slash, so add a file's name to it"));
    }
    // Through a link, the file it points to is the one to replace.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    match fs::metadata(&target) {
        Ok(found) if !found.is_file() => return Err(io::Error::other("this is a folder or a device")),
        Ok(found) if found.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        _ => {}
    }
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(bytes)?;
    Ok(file)
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let cause =
        if error.kind() == io::ErrorKind::NotFound { "its folder does not exist".into() } else { error.to_string() };
    Problem::error(format!("cannot write the file: {cause}")).in_file(&Location::new(path))
}
