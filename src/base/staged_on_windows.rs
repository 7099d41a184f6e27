//! A file that is written under a temporary name, on Windows. There a file cannot be replaced while another program
//! has it open, as an engine, an indexer or a virus scanner does just after each save, so the renaming is tried again.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(3);
const SHARING_VIOLATION: i32 = 32;

pub struct Staged {
    temporary: PathBuf,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let temporary = path.with_file_name(format!(".{name}.{:08x}", fastrand::u32(..)));
        let mut file = File::create_new(&temporary)?;
        let staged = Staged { temporary, path: path.to_owned() };
        file.write_all(bytes).and_then(|()| file.sync_all()).map(|()| staged)
    }

    pub fn commit(self) -> io::Result<()> {
        let start = Instant::now();
        let is_in_use = |error: &io::Error| {
            error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION)
        };
        loop {
            match fs::rename(&self.temporary, &self.path) {
                Err(error) if is_in_use(&error) && start.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(5));
                }
                Err(error) if is_in_use(&error) => {
                    return Err(io::Error::other("another program has it open, or you may not replace it"));
                }
                result => return result,
            }
        }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.temporary);
    }
}
