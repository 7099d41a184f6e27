//! Finds any command, example or recent file by a few letters of its name.

use super::Editor;
use super::command::Command;
use super::dialogs::{Dialog, modal, pressed};
use super::examples;
use super::theme;
use super::widgets::fuzzy::Fuzzy;
use crate::base::Location;
use egui::{Key, vec2};

#[derive(Clone)]
enum Action {
    Run(Command),
    Open(Location),
}

struct Entry {
    label: String,
    keys: String,
    enabled: bool,
    action: Action,
}

pub struct CommandPalette {
    entries: Vec<Entry>,
    query: String,
    highlighted: usize,
}

impl CommandPalette {
    pub fn new(editor: &Editor) -> CommandPalette {
        let commands = Command::all().filter(|&command| command != Command::Commands).map(|command| Entry {
            label: command.label().into(),
            keys: command.keys(&editor.ctx),
            enabled: editor.is_enabled(command),
            action: Action::Run(command),
        });
        let open = |label, file| Entry { label, keys: String::new(), enabled: true, action: Action::Open(file) };
        let examples =
            examples::all().iter().map(|example| open(format!("Example: {}", example.name), example.file.clone()));
        let recent =
            editor.preferences.recent.iter().map(Location::new).map(|file| open(format!("Recent: {file}"), file));
        CommandPalette {
            entries: commands.chain(examples).chain(recent).collect(),
            query: String::new(),
            highlighted: 0,
        }
    }

    /// Indices of the entries that match, best first.
    fn matches(&self) -> Vec<usize> {
        let mut fuzzy = Fuzzy::new(&self.query);
        let scored = self.entries.iter().enumerate().filter_map(|(index, entry)| {
            let shortness = if self.query.is_empty() { 0 } else { entry.label.len() };
            Some((!entry.enabled, std::cmp::Reverse(fuzzy.score(&entry.label)?), shortness, index))
        });
        let mut scored: Vec<_> = scored.collect();
        scored.sort_unstable();
        scored.into_iter().map(|(.., index)| index).collect()
    }

    /// Gives the entry that was chosen.
    fn contents(&mut self, ui: &mut egui::Ui) -> Option<&Entry> {
        let (up, down, enter) = (pressed(ui, Key::ArrowUp), pressed(ui, Key::ArrowDown), pressed(ui, Key::Enter));
        let field = egui::TextEdit::singleline(&mut self.query).hint_text("Type a command").margin(vec2(8.0, 6.0));
        let field = ui.add(field.desired_width(f32::INFINITY));
        field.request_focus();
        let matches = self.matches();
        let count = matches.len().max(1);
        let moved = self.highlighted + usize::from(down) + if up { count - 1 } else { 0 };
        self.highlighted = if field.changed() { 0 } else { moved % count };
        let mut chosen = matches.get(self.highlighted).filter(|_| enter).copied();
        ui.add_space(4.0);
        let height = ui.ctx().screen_rect().height() * 0.5;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            for (row, &index) in matches.iter().enumerate() {
                let entry = &self.entries[index];
                let button = egui::Button::new(&entry.label).shortcut_text(theme::weak(ui, &entry.keys)).truncate();
                let button = button.selected(row == self.highlighted).min_size(vec2(ui.available_width(), 24.0));
                let response = ui.add_enabled(entry.enabled, button);
                if row == self.highlighted && (up || down || field.changed()) {
                    response.scroll_to_me(None);
                }
                if response.clicked() {
                    chosen = Some(index);
                }
            }
            if matches.is_empty() {
                ui.label(theme::weak(ui, "No command has that name."));
            }
        });
        chosen.map(|index| &self.entries[index]).filter(|entry| entry.enabled)
    }
}

impl Dialog for CommandPalette {
    fn show(mut self: Box<Self>, editor: &mut Editor) -> Option<Box<dyn Dialog>> {
        let (action, dismissed) = modal(&editor.ctx, "commands", 460.0, |ui| {
            let action = self.contents(ui).map(|entry| entry.action.clone());
            let outside =
                ui.input(|input| input.pointer.any_pressed()) && !ui.rect_contains_pointer(ui.min_rect().expand(16.0));
            (action, outside || pressed(ui, Key::Escape))
        });
        if action.is_none() && !dismissed {
            return Some(self);
        }
        editor.ctx.memory_mut(|memory| memory.stop_text_input());
        match action? {
            Action::Run(command) => editor.run(command),
            Action::Open(file) => editor.open(&file),
        }
        None
    }
}
