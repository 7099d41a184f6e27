//! Under the picture: the clock's controls, and the tracks of the parameters that have keys.

use super::keys::{TRACK_HEIGHT, Tracks};
use super::text::two_figures;
use super::time_axis::TimeAxis;
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::session::graph_tab::{Clock, GraphTab, TabId};
use crate::editor::session::state::Session;
use crate::editor::theme;
use egui::{Align, Layout, Rangef, Rect, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use std::time::Duration;

/// The seconds that the ruler covers at first, without keys and with them. It doubles as time passes its end.
const FIRST_LENGTH: f32 = 20.0;
const FIRST_LENGTH_WITH_KEYS: f32 = 5.0;
const BAR_HEIGHT: f32 = 28.0;
/// More tracks than this scroll.
const MOST_TRACKS: usize = 4;
/// Either end of the ruler, for its knob.
const RULER_MARGIN: f32 = 9.0;

pub struct Timeline {
    /// Where it was last drawn.
    pub axis: TimeAxis,
    pub tracks: Tracks,
    /// In this frame.
    pub pointer_is_on_tracks: bool,
    /// Whether playing starts again after the last key.
    loops: bool,
    /// Whether the user is holding the time, in this frame.
    is_held: bool,
    /// Which graph's clock last advanced, and when, while it runs.
    last_tick: Option<(TabId, f64)>,
}

impl Default for Timeline {
    fn default() -> Self {
        Timeline {
            axis: TimeAxis { span: Rangef::new(0.0, 1.0), seconds: FIRST_LENGTH },
            tracks: Tracks::default(),
            pointer_is_on_tracks: false,
            loops: true,
            is_held: false,
            last_tick: None,
        }
    }
}

impl Timeline {
    /// Draws along the bottom of `whole`, and gives the rest of it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        whole: Rect,
        session: &mut Session,
        gpu_time: Option<Duration>,
        commands: &mut Commands,
    ) -> Rect {
        let Some(graph) = session.shown_tab().map(|tab| tab.graph()) else { return whole };
        let track_count = graph.animated_params().count();

        let keys = graph.animated_params().filter_map(|(_, param)| param.animation.keys.last());
        let last_key = keys.map(|(time, _)| crate::edit::key_time(time.max(0.0))).reduce(f32::max);

        let tracks_height = (track_count.min(MOST_TRACKS) as f32 * TRACK_HEIGHT).min(whole.height() / 3.0);
        let gap = if track_count > 0 { 3.0 } else { 0.0 };
        let top = (whole.bottom() - BAR_HEIGHT - tracks_height - gap).max(whole.top() + 1.0);
        let (picture, own) = whole.split_top_bottom_at_y(top);
        let (tracks, bar) = own.split_top_bottom_at_y(top + tracks_height + gap);

        let Some(root) = session.tabs.root_mut() else { return whole };
        if !ui.input(|input| input.pointer.any_down()) {
            // There is always room to drag the last key further.
            let first = if last_key.is_some() { FIRST_LENGTH_WITH_KEYS } else { FIRST_LENGTH };
            let needed = root.clock.time.max(last_key.unwrap_or(0.0) * 1.05);
            self.axis.seconds = first * (needed / first).max(1.0).log2().ceil().exp2();
        }
        let shown = ui.allocate_new_ui(UiBuilder::new().max_rect(bar), |ui| {
            theme::toolbar(ui, |ui| self.show_bar(ui, &mut root.clock, track_count > 0, gpu_time, commands))
        });
        self.is_held = shown.inner;
        let tracks = tracks.with_min_y(top + gap);
        self.pointer_is_on_tracks = track_count > 0 && ui.rect_contains_pointer(tracks);
        self.tracks.rects.clear();
        if track_count > 0 {
            let mut ui = ui.new_child(UiBuilder::new().id_salt("tracks").max_rect(tracks));
            self.tracks.show(&mut ui, session, self.axis);
        }
        picture
    }

    /// Tells whether the user is holding the time.
    fn show_bar(
        &mut self,
        ui: &mut Ui,
        clock: &mut Clock,
        has_keys: bool,
        gpu_time: Option<Duration>,
        commands: &mut Commands,
    ) -> bool {
        let play = theme::icon_button(ui, if clock.is_playing { icon::PAUSE } else { icon::PLAY }, clock.is_playing);
        if play.on_hover_text(Command::Play.tooltip(ui.ctx())).clicked() {
            commands.run(Command::Play);
        }
        commands.icon_button(ui, icon::SKIP_BACK, Command::Rewind);
        if has_keys {
            let button = theme::icon_button(ui, icon::REPEAT, self.loops);
            self.loops ^= button.on_hover_text("Play again from 0 after the last key").clicked();
            // The tracks' names are above these buttons.
            ui.add_space(20.0);
        }
        let rest = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.icon_button(ui, icon::RECORD, Command::Record);
            if let Some(time) = gpu_time {
                let text =
                    egui::Label::new(theme::weak(ui, format!("{} ms", two_figures(time.as_secs_f64() * 1e3))).small());
                ui.add_sized([52.0, 22.0], text).on_hover_text("The GPU's time for this graph, in the last frame");
            }
            let seconds =
                theme::number(&mut clock.time, 0.0..=1e6).speed(0.02).custom_formatter(|time, _| format!("{time:.2}"));
            let typed = ui.add_sized([58.0, 20.0], seconds.suffix(" s"));
            let size = vec2(ui.available_width().max(30.0), 22.0);
            let (rect, ruler) = ui.allocate_exact_size(size, Sense { focusable: false, ..Sense::click_and_drag() });
            self.axis.span = rect.x_range().shrink(RULER_MARGIN);
            if let Some(pointer) = ruler.interact_pointer_pos() {
                // Keys are at round times, and the clock must be able to land on them.
                clock.time =
                    if has_keys { self.axis.snapped_time_at(pointer.x, ui) } else { self.axis.time_at(pointer.x) };
            }
            self.axis.paint_ruler(ui, rect, clock.time);
            ruler.is_pointer_button_down_on() || typed.dragged() || typed.has_focus()
        });
        rest.inner
    }

    /// Call in every frame, since thumbnails follow the clock even while the viewport is hidden.
    pub fn advance(&mut self, ctx: &egui::Context, session: &mut Session) {
        let is_held = std::mem::take(&mut self.is_held);
        let end = session.shown_tab().and_then(|tab| tab.graph().animation_end());
        let Some(GraphTab { id, clock, .. }) = session.tabs.root_mut() else { return self.last_tick = None };
        let runs = clock.is_playing && !is_held;
        let now = ctx.input(|input| input.time);
        if let Some((_, last)) = self.last_tick.filter(|(own, _)| runs && own == id) {
            clock.time += ((now - last) as f32).min(1.0);
            if let Some(end) = end.filter(|_| self.loops) {
                clock.time %= end;
            }
        }
        self.last_tick = runs.then_some((*id, now));
    }
}
