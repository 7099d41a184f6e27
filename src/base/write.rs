//! Replaces files so that each is at every moment the old one or the new one, whole.

use super::location::Location;
use super::problem::Problem;
#[cfg(windows)]
use super::staged_on_windows::Staged;
#[cfg(not(windows))]
use atomic_write_file::AtomicWriteFile as Staged;
use file_id::get_file_id;
use rustc_hash::FxHashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// Through a link, it replaces the file that the link points to.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    // Renaming over a device such as /dev/null would replace the device.
    let written = if is_stream(path) {
        fs::write(path, bytes)
    } else {
        stage(&follow_links(path), bytes).and_then(Staged::commit)
    };
    written.map_err(|error| unwritable(path, &error))
}

/// Writes every file in order, or on failure none. It makes folders, and leaves alone a file that has the right bytes.
///
/// A link is itself replaced. To write through one, give its [`follow_links`].
pub fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<(), Problem> {
    let mut new_folders = Vec::new();
    let mut staged = Vec::new();
    for (path, bytes) in files.into_iter().filter(|(path, bytes)| !holds(path, bytes)) {
        match make_folders(path, &mut new_folders).and_then(|()| stage(path, bytes)) {
            Ok(file) => staged.push((path, file)),
            Err(error) => {
                drop(staged);
                for folder in new_folders.iter().rev() {
                    _ = fs::remove_dir(folder);
                }
                return Err(unwritable(path, &error));
            }
        }
    }
    staged.into_iter().try_for_each(|(path, file)| file.commit().map_err(|error| unwritable(path, &error)))
}

/// Fails if one of `outputs` is one of `inputs` under any name, through symbolic and hard links.
pub fn refuse_inputs(outputs: impl IntoIterator<Item = impl AsRef<Path>>, inputs: &[Location]) -> Result<(), Problem> {
    let existing: FxHashMap<_, _> = outputs
        .into_iter()
        .filter_map(|output| Some((get_file_id(&output).ok()?, output.as_ref().to_owned())))
        .collect();
    for input in inputs {
        if let Some(output) = input.path().and_then(|path| existing.get(&get_file_id(path).ok()?)) {
            let message = format!("writing `{}` would overwrite this input", output.display());
            return Err(Problem::error(message).with_help("choose another name for the output").in_file(input));
        }
    }
    Ok(())
}

/// The file that a link points to; any other path as it is.
pub fn follow_links(path: &Path) -> PathBuf {
    if path.is_symlink() { dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned()) } else { path.to_owned() }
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

/// Makes the folders that a file needs, and adds each to `made`, outermost first.
fn make_folders(file: &Path, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let missing: Vec<_> = file.ancestors().skip(1).take_while(|up| *up != Path::new("") && !up.exists()).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    Ok(())
}

/// Writes under a temporary name.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
    if path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(io::Error::other("the name ends in a slash, so add a file's name to it"));
    }
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_symlink() => {}
        Ok(found) if !found.is_file() => return Err(io::Error::other("this is a folder or a device")),
        Ok(found) if found.permissions().readonly() => return Err(io::Error::other("the file is read-only")),
        _ => {}
    }
    #[cfg(windows)]
    return Staged::new(path, bytes);
    #[cfg(not(windows))]
    Staged::open(path).and_then(|mut file| io::Write::write_all(&mut file, bytes).map(|()| file))
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let cause =
        if error.kind() == io::ErrorKind::NotFound { "its folder does not exist".into() } else { error.to_string() };
    Problem::error(format!("cannot write the file: {cause}")).in_file(&Location::new(path))
}
