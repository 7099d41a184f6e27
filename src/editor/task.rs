//! Slow work on a thread of its own, which wakes the window when it is done.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &egui::Context, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (sender, receiver) = channel();
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            if sender.send(work()).is_ok() {
                ctx.request_repaint();
            }
        });
        Task(receiver)
    }

    pub fn wait(self) {
        self.0.recv().ok();
    }

    /// Empties the slot if its task has ended, and gives the result.
    pub fn finish(slot: &mut Option<Task<T>>) -> Option<T> {
        let result = slot.as_ref()?.0.try_recv();
        if !matches!(result, Err(TryRecvError::Empty)) {
            *slot = None;
        }
        result.ok()
    }
}
