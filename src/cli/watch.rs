//! `fogwire export --watch`.

use super::console::report;
use crate::base::{Location, Problems, Stamp};
use crate::watch::WatchedFiles;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// How often the disk is asked about changes that the system does not tell of.
const POLL: Duration = Duration::from_secs(1);

/// Exports now, and again whenever one of the `inputs` changes, until the program is stopped.
pub fn repeat(inputs: impl Fn() -> Vec<Location>, mut export: impl FnMut() -> Result<(), Problems>) -> ! {
    let (wake, woken) = mpsc::channel();
    let wake = Arc::new(move || _ = wake.send(()));
    // Held here too, so that the channel stays open if the system has no watches to spare.
    let mut watched = WatchedFiles::new(wake.clone());
    loop {
        follow(&mut watched, &inputs);
        if let Err(problems) = export() {
            report(&problems);
            eprintln!("Not exported; waiting for a change");
        }
        wait_for_change(&mut watched, &woken);
    }
}

/// The list comes from reading the files, so it is only sure once all of them were watched before it was made.
fn follow(watched: &mut WatchedFiles, inputs: impl Fn() -> Vec<Location>) {
    loop {
        let files = inputs();
        watched.retain(|file| files.contains(file));
        if !watched.add(files.iter().map(|file| (file.clone(), Stamp::of(file))).collect()) {
            return;
        }
    }
}

fn wait_for_change(watched: &mut WatchedFiles, woken: &Receiver<()>) {
    while watched.take_changed().is_empty() {
        match watched.changes_in() {
            Some(delay) => std::thread::sleep(delay),
            None if woken.recv_timeout(POLL).is_err() => watched.check_all(),
            None => {}
        }
    }
}
