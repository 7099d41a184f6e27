//! The clock's controls, under the picture.

use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::session::graph_tab::{GraphTab, TabId};
use crate::editor::theme;
use egui::{Align, Layout, Ui};
use egui_phosphor::regular as icon;
use std::time::Duration;

/// The seconds that the slider covers at first. It doubles as time passes its end.
const FIRST_LENGTH: f32 = 20.0;

pub struct Timeline {
    length: f32,
    /// Which graph's clock last advanced, and when, while it runs.
    last_tick: Option<(TabId, f64)>,
}

impl Default for Timeline {
    fn default() -> Self {
        Timeline { length: FIRST_LENGTH, last_tick: None }
    }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, tab: &mut GraphTab, gpu_time: Option<Duration>, commands: &mut Commands) {
        let clock = &mut tab.clock;
        let play = theme::icon_button(ui, if clock.is_playing { icon::PAUSE } else { icon::PLAY }, clock.is_playing);
        if play.on_hover_text(Command::Play.tooltip(ui.ctx())).clicked() {
            commands.run(Command::Play);
        }
        commands.icon_button(ui, icon::SKIP_BACK, Command::Rewind);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(time) = gpu_time {
                let text = egui::Label::new(theme::weak(ui, format!("{:.2} ms", time.as_secs_f32() * 1e3)).small());
                ui.add_sized([52.0, 22.0], text).on_hover_text("The GPU's time for this graph, in the last frame");
            }
            let seconds =
                theme::number(&mut clock.time, 0.0..=1e6).speed(0.02).custom_formatter(|time, _| format!("{time:.2}"));
            let typed = ui.add_sized([58.0, 20.0], seconds.suffix(" s"));
            ui.add_space(4.0);
            ui.spacing_mut().slider_width = ui.available_width().max(30.0) - 6.0;
            ui.spacing_mut().slider_rail_height = 4.0;
            ui.spacing_mut().interact_size.y = 15.0;
            let slider = egui::Slider::new(&mut clock.time, 0.0..=self.length).show_value(false).smart_aim(false);
            let slider = ui.add(slider.clamping(egui::SliderClamping::Edits));
            if !slider.is_pointer_button_down_on() {
                self.length = FIRST_LENGTH * (clock.time / FIRST_LENGTH).max(1.0).log2().ceil().exp2();
            }
            let runs =
                clock.is_playing && !slider.is_pointer_button_down_on() && !typed.dragged() && !typed.has_focus();
            let now = ui.input(|input| input.time);
            if let Some((_, last)) = self.last_tick.filter(|(id, _)| runs && *id == tab.id) {
                clock.time += ((now - last) as f32).min(1.0);
            }
            self.last_tick = runs.then_some((tab.id, now));
        });
    }
}
