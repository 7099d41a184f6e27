//! Finds any command, example or recent file by a few letters of its name.

use super::modal::{Reply, modal, pressed};
use crate::base::Location;
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Request;
use crate::editor::widgets::fuzzy::Fuzzy;
use crate::editor::{examples, theme};
use egui::{Key, vec2};
use std::path::PathBuf;

struct Entry {
    label: String,
    keys: String,
    enabled: bool,
    request: Request,
}

pub struct CommandPalette {
    entries: Vec<Entry>,
    query: String,
    highlighted: usize,
}

impl CommandPalette {
    pub fn new(ctx: &egui::Context, enabled: &[Command], recent: &[PathBuf]) -> CommandPalette {
        let commands = Command::all().filter(|&command| command != Command::CommandPalette).map(|command| Entry {
            label: command.label().into(),
            keys: command.keys(ctx),
            enabled: enabled.contains(&command),
            request: Request::Run(command),
        });
        let open = |label, file| Entry { label, keys: String::new(), enabled: true, request: Request::Open(file) };
        let examples =
            examples::all().iter().map(|example| open(format!("Example: {}", example.name), example.file.clone()));
        let recent = recent.iter().map(Location::new).map(|file| open(format!("Recent: {file}"), file));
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

    pub fn show(&mut self, ctx: &egui::Context) -> Reply<Request> {
        let reply = modal(ctx, "commands", 460.0, |ui| {
            if let Some(entry) = self.contents(ui) {
                return Reply::Chosen(entry.request.clone());
            }
            let is_pressed = ui.input(|input| input.pointer.any_pressed());
            let is_outside = !ui.rect_contains_pointer(ui.min_rect().expand(16.0));
            if is_pressed && is_outside || pressed(ui, Key::Escape) { Reply::Cancelled } else { Reply::Open }
        });
        if !matches!(reply, Reply::Open) {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        reply
    }
}
