//! How a text field deep inside a value's editor tells that editor whether the undo step goes on.

use egui::{Id, Key, Ui};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Typing {
    Continues,
    Finished,
    /// By Escape.
    Cancelled,
}

impl Typing {
    /// For a field that had the focus until this frame.
    pub fn on_leaving(ui: &Ui) -> Typing {
        if ui.input(|input| input.key_pressed(Key::Escape)) { Typing::Cancelled } else { Typing::Finished }
    }

    /// When Tab moves on, one field finishes as the next begins, and the end counts.
    pub fn report(self, ui: &Ui) {
        let earlier = Typing::take(ui);
        ui.data_mut(|data| data.insert_temp(Id::new("typing a value"), earlier.max(Some(self))));
    }

    /// What has been reported since the last call.
    pub fn take(ui: &Ui) -> Option<Typing> {
        ui.data_mut(|data| data.remove_temp::<Option<Typing>>(Id::new("typing a value"))).flatten()
    }
}
