//! What differs when the editor is started by a double click instead of from a terminal.

use crate::base::Problem;
use crate::editor::dialogs::system_chooser;
use std::io::IsTerminal;
use std::path::PathBuf;

/// Shows why the editor did not open, if nobody is reading what it prints.
pub fn show_failure(problem: &Problem) {
    if system_chooser::exists() && !std::io::stderr().is_terminal() && !stderr_is_pipe() {
        let mut text = Problem { help: None, ..problem.clone() }.to_string();
        text.extend(problem.help.iter().map(|help| format!("\n\nWhat to do: {help}")));
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Fogwire cannot start").set_description(text).show();
    }
}

/// The working folder, unless it is one that a double click gives: the program's own, or on macOS the root.
pub(super) fn start_folder() -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    let is_programs = std::env::current_exe().is_ok_and(|program| program.parent() == Some(&here));
    match directories::UserDirs::new().filter(|_| is_programs || here.parent().is_none()) {
        Some(user) => user.document_dir().unwrap_or(user.home_dir()).to_owned(),
        None => here,
    }
}

#[cfg(unix)]
fn stderr_is_pipe() -> bool {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    let file = std::io::stderr().as_fd().try_clone_to_owned().map(std::fs::File::from);
    file.and_then(|file| file.metadata()).is_ok_and(|found| found.file_type().is_fifo())
}

#[cfg(windows)]
fn stderr_is_pipe() -> bool {
    use std::os::windows::io::AsRawHandle;
    use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_PIPE, GetFileType};
    // SAFETY: the call takes any handle, even a null one.
    unsafe { GetFileType(std::io::stderr().as_raw_handle()) == FILE_TYPE_PIPE }
}

/// Closes a console that Windows opened for this program alone. Since Windows 11 24H2 the manifest stops it opening.
///
/// The program is not marked as windowed instead, because shells would then not wait for its commands.
#[cfg(windows)]
pub fn close_own_console() {
    use windows_sys::Win32::System::Console::{
        FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
    };
    let streams = [
        (STD_INPUT_HANDLE, std::io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, std::io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, std::io::stderr().is_terminal()),
    ];
    // SAFETY: the list has room for the one entry that is asked for, and Rust takes a null stream as a closed one.
    unsafe {
        if GetConsoleProcessList(&mut 0, 1) == 1 {
            // A file that is opened later could get the number of a closed handle, and with it what is printed.
            for (stream, _) in streams.into_iter().filter(|(_, is_console)| *is_console) {
                SetStdHandle(stream, std::ptr::null_mut());
            }
            FreeConsole();
        }
    }
}
