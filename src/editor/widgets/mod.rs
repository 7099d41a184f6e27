//! Value widgets.
use crate::base::*;
pub fn value_editor(ui: &mut egui::Ui, _: egui::Id, value: &mut Value, _: Hints) -> Edited {
    for l in value.lanes_mut() {
        ui.add(egui::DragValue::new(l));
    }
    Edited::default()
}
#[derive(Default)]
pub struct Hints<'a> {
    pub label: &'a str,
    pub range: Option<(f32, f32)>,
    pub choices: &'a [Name],
    pub opaque: bool,
}
#[derive(Default)]
pub struct Edited {
    pub changed: bool,
    pub finished: bool,
    pub browse: bool,
}
pub fn type_color(_: crate::library::Type, _: bool) -> egui::Color32 {
    egui::Color32::GOLD
}
pub mod fuzzy {
    pub struct Fuzzy(String);
    impl Fuzzy {
        pub fn new(q: &str) -> Self {
            Fuzzy(q.into())
        }
        pub fn score(&mut self, t: &str) -> Option<u32> {
            t.contains(&self.0).then_some(1)
        }
    }
}
pub fn select_all(context: &egui::Context, id: egui::Id, text: &str) {
    let mut state = egui::text_edit::TextEditState::default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
        egui::text::CCursor::new(0),
        egui::text::CCursor::new(text.chars().count()),
    )));
    state.store(context, id);
}
