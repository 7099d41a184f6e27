//! What the commands print.

use crate::base::{Problem, Problems};
use std::io::Write;

/// Writes problems to stderr.
pub fn report(problems: &Problems) {
    _ = write!(std::io::stderr(), "{problems}");
}

/// Writes to stdout. A reader that has seen enough, such as `head`, is no error.
pub fn print(bytes: &[u8]) -> Result<(), Problems> {
    match std::io::stdout().write_all(bytes).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Problem::error(format!("cannot write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// A progress bar on stderr, which shows only on a terminal.
pub fn progress_bar(length: u64, message: &'static str) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{msg} {wide_bar} {percent}% {eta}").expect("a valid template");
    indicatif::ProgressBar::new(length).with_style(style).with_message(message)
}

/// Runs a bake under a progress bar. The bake reports the share that is done, and is never cancelled.
pub fn baking<T>(bake: impl FnOnce(&(dyn Fn(f32) -> bool + Sync)) -> T) -> T {
    const TICKS: u64 = 1000;
    let bar = progress_bar(TICKS, "Baking");
    let baked = bake(&|share| {
        bar.set_position((share * TICKS as f32) as u64);
        true
    });
    bar.finish_and_clear();
    baked
}
