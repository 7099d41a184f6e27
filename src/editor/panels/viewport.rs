//! The picture of the scene, the gestures that move its camera, and the clock.

use super::gizmo::{self, Tool};
use crate::editor::Editor;
use crate::editor::command::Command;
use crate::editor::stage::{Item, Stage};
use crate::editor::theme::{self, Palette};
use crate::render::Viewport;
use crate::scene::{self, Camera, Material};
use egui::{Align, Color32, Layout, PointerButton, Pos2, Rect, Response, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;
use std::time::Duration;

const RADIANS_PER_POINT: f32 = 0.008;
/// The seconds that the time slider covers at first. It doubles as time passes its end.
const TIMELINE: f32 = 20.0;
/// A longer wait for the picture is explained.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct View {
    /// Seconds.
    pub time: f32,
    pub playing: bool,
    pub inspecting: bool,
    pub highlight_non_finite: bool,
    pub(in crate::editor) tool: Tool,
    /// Where the picture and the canvas were last drawn.
    pub picture_rect: Rect,
    pub canvas_rect: Rect,
    pub(in crate::editor) is_hovered: bool,
    /// Whether the pointer was on the picture or the Scene panel in the last frame.
    pub(in crate::editor) points_at_scene: bool,
    /// A point of the picture, 0 to 1, and whether a click has fixed it there.
    pub(in crate::editor) inspected: Option<(glam::Vec2, bool)>,
    timeline: f32,
    /// When the clock last advanced, while it runs.
    last_tick: Option<f64>,
    gizmo: transform_gizmo_egui::Gizmo,
}

impl Default for View {
    fn default() -> Self {
        let (time, playing, inspecting, highlight_non_finite, tool, is_hovered, inspected, gizmo) = Default::default();
        let (picture_rect, canvas_rect, timeline) = (Rect::NOTHING, Rect::NOTHING, TIMELINE);
        View {
            time,
            playing,
            inspecting,
            highlight_non_finite,
            tool,
            picture_rect,
            canvas_rect,
            is_hovered,
            points_at_scene: false,
            inspected,
            timeline,
            last_tick: None,
            gizmo,
        }
    }
}

impl Editor {
    pub(in crate::editor) fn viewport_panel(&mut self, ui: &mut Ui) -> Option<()> {
        let whole = ui.available_rect_before_wrap();
        let (rect, bar) = whole.split_top_bottom_at_y((whole.bottom() - 28.0).max(whole.top() + 1.0));
        ui.allocate_new_ui(UiBuilder::new().max_rect(bar), |ui| theme::toolbar(ui, |ui| self.transport(ui)));
        let response = ui.interact(rect, ui.id().with("picture"), Sense::click_and_drag());
        (self.view.picture_rect, self.view.is_hovered) = (rect, response.hovered() || response.dragged());
        self.view.points_at_scene |= response.contains_pointer();
        let picture = ui.painter().add(egui::Shape::rect_filled(rect, 0.0, Color32::BLACK));

        let file = Stage::file_for(self.workspace.root()?);
        let (stage, view) = (self.stages.get_mut(&file)?, &mut self.view);
        let on_handle = !view.inspecting && gizmo::show(ui, &response, &mut view.gizmo, view.tool, stage);
        navigate(ui, &response, &mut stage.camera, !on_handle);
        let pointer = response.hover_pos().or(response.interact_pointer_pos()).map(|at| screen_uv(rect, at));
        if view.inspecting {
            view.follow_pointer(&response, pointer);
        } else if let Some(uv) = pointer.filter(|_| response.clicked() && !on_handle) {
            self.click_scene(uv, rect.aspect_ratio());
        }
        if self.view.is_hovered && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.stage_mut()?.selected = None;
        }

        if let Some(texture) = self.draw_preview(rect.size() * ui.ctx().pixels_per_point()) {
            let all = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));
            ui.painter().set(picture, egui::Shape::image(texture, rect, all, Color32::WHITE));
        }
        self.overlays(ui, rect);
        Some(())
    }

    /// Selects the object under the pointer and opens the graph that it wears.
    fn click_scene(&mut self, uv: glam::Vec2, aspect: f32) -> Option<()> {
        let (time, root) = (self.view.time, self.workspace.root()?.id);
        let stage = self.stage_mut()?;
        let index = scene::pick(stage.scene(), &stage.file, time, stage.camera.ray(uv, aspect));
        stage.selected = index.map(Item::Object);
        match stage.scene().objects[index?].material.clone() {
            material @ (Material::This | Material::Graph(_)) => self.open_material(root, &material),
            _ => None,
        }
    }

    pub(super) fn open_material(&mut self, root: crate::editor::sheet::SheetId, material: &Material) -> Option<()> {
        let file = match material {
            Material::Graph(written) => Some(self.stage()?.file.join(written)),
            _ => None,
        };
        if file.as_ref() != Some(&self.workspace.active()?.file) {
            self.workspace.leave_to(root);
            self.enter(root, &file?);
        }
        Some(())
    }

    fn transport(&mut self, ui: &mut Ui) {
        let play = theme::icon_button(ui, if self.view.playing { icon::PAUSE } else { icon::PLAY }, self.view.playing);
        if play.on_hover_text(Command::Play.tooltip(ui.ctx())).clicked() {
            self.queue.push(Command::Play);
        }
        self.tool(ui, icon::SKIP_BACK, Command::Rewind);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_timed = self.workspace.active().is_some_and(|sheet| sheet.canvas.wants_costs());
            if let Some(time) = self.viewport().filter(|_| is_timed).and_then(|viewport| viewport.gpu_time()) {
                let text = egui::Label::new(theme::weak(ui, format!("{:.2} ms", time.as_secs_f32() * 1e3)).small());
                ui.add_sized([52.0, 22.0], text).on_hover_text("The GPU's time for this graph, in the last frame");
            }
            let view = &mut self.view;
            let seconds =
                theme::number(&mut view.time, 0.0..=1e6).speed(0.02).custom_formatter(|time, _| format!("{time:.2}"));
            let typed = ui.add_sized([58.0, 20.0], seconds.suffix(" s"));
            ui.add_space(4.0);
            ui.spacing_mut().slider_width = ui.available_width().max(30.0) - 6.0;
            ui.spacing_mut().slider_rail_height = 4.0;
            ui.spacing_mut().interact_size.y = 15.0;
            let slider = egui::Slider::new(&mut view.time, 0.0..=view.timeline).show_value(false).smart_aim(false);
            let slider = ui.add(slider.clamping(egui::SliderClamping::Edits));
            if !slider.is_pointer_button_down_on() {
                view.timeline = TIMELINE * (view.time / TIMELINE).max(1.0).log2().ceil().exp2();
            }
            let runs = view.playing && !slider.is_pointer_button_down_on() && !typed.dragged() && !typed.has_focus();
            let now = runs.then(|| ui.input(|input| input.time));
            if let Some((last, now)) = std::mem::replace(&mut view.last_tick, now).zip(now) {
                view.time += ((now - last) as f32).min(1.0);
            }
        });
    }

    /// The controls and notes that lie on the picture.
    fn overlays(&mut self, ui: &mut Ui, picture: Rect) {
        let inner = picture.shrink(6.0);
        ui.set_clip_rect(picture.intersect(ui.clip_rect()));
        plate(ui, inner, Layout::left_to_right(Align::Min), |ui| {
            self.scene_menu(ui);
            if self
                .stage()
                .is_some_and(|stage| stage.selected.is_some_and(|item| !gizmo::only_turns(stage.scene(), item)))
                && !self.view.inspecting
            {
                self.tool(ui, icon::ARROWS_OUT_CARDINAL, Command::MoveTool);
                self.tool(ui, icon::ARROWS_CLOCKWISE, Command::RotateTool);
                self.tool(ui, icon::RESIZE, Command::ScaleTool);
            }
        });
        plate(ui, inner, Layout::right_to_left(Align::Min), |ui| {
            self.tool(ui, icon::CAMERA, Command::SavePicture);
            self.tool(ui, icon::BUG, Command::HighlightNonFinite);
            self.tool(ui, icon::EYEDROPPER, Command::Inspect);
            self.tool(ui, icon::CUBE, Command::Orthographic);
            self.tool(ui, icon::FRAME_CORNERS, Command::ResetCamera);
        });
        let bottom = inner.with_min_y(inner.bottom() - 26.0);
        let solo = self
            .workspace
            .active()
            .and_then(|sheet| Some(self.workspace.title_of(&sheet.file, &sheet.canvas.solo()?.node)));
        if let Some((solo, sheet)) = solo.zip(self.workspace.active_mut()) {
            let text = format!("Showing only {solo}  {}", icon::X);
            plate(ui, bottom, Layout::left_to_right(Align::Min), |ui| {
                if ui.button(text).on_hover_text("Show the whole graph again").clicked() {
                    sheet.canvas.clear_solo();
                }
            });
        }
        let is_trial = self.workspace.active().is_some_and(|sheet| sheet.canvas.pending_graph().is_some());
        let waited = self.viewport().and_then(Viewport::waited);
        if let Some(left) = waited.and_then(|waited| PATIENCE.checked_sub(waited)) {
            ui.ctx().request_repaint_after(left);
        }
        let note =
            if waited > Some(PATIENCE) { Some(" Compiling… ") } else { is_trial.then_some(" Preview of this edit ") };
        if let Some(note) = note {
            plate(ui, bottom.translate(vec2(0.0, -30.0)), Layout::left_to_right(Align::Min), |ui| drop(ui.label(note)));
        }
        if self.view.inspecting {
            plate(ui, bottom, Layout::right_to_left(Align::Min), |ui| {
                ui.add_space(4.0);
                ui.label(match self.view.inspected {
                    None => "Point at the picture to see each wire's value there",
                    Some(_) if self.preview.as_ref().is_some_and(|preview| preview.missed()) => {
                        "This graph is not drawn there"
                    }
                    Some((_, false)) => "Click to keep this pixel",
                    Some((_, true)) => "Click again to let go",
                });
                ui.add_space(4.0);
            });
            if let Some((uv, _)) = self.view.inspected {
                let at = picture.lerp_inside(vec2(uv.x, uv.y));
                ui.painter().circle_stroke(at, 6.0, (3.0, Color32::BLACK));
                ui.painter().circle_stroke(at, 6.0, (1.5, Color32::WHITE));
            }
        }
    }
}

/// A row of controls on a translucent plate, at one end of the top of `within`.
fn plate(ui: &mut Ui, within: Rect, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let row = within.shrink(2.0).with_max_y(within.top() + 24.0);
    let builder = UiBuilder::new().max_rect(row).layout(layout.with_cross_align(Align::Center));
    let mut child = ui.new_child(builder.id_salt((layout.prefer_right_to_left(), within.top() as i32)));
    let plate = child.painter().add(egui::Shape::Noop);
    child.spacing_mut().item_spacing.x = 2.0;
    child.spacing_mut().interact_size.y = 22.0;
    child.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    contents(&mut child);
    let fill = Palette::of(ui.visuals()).panel.gamma_multiply(0.82);
    ui.painter().set(plate, egui::Shape::rect_filled(child.min_rect().expand(2.0), 6.0, fill));
}

impl View {
    fn follow_pointer(&mut self, picture: &Response, pointer: Option<glam::Vec2>) {
        let is_fixed = self.inspected.is_some_and(|(_, is_fixed)| is_fixed);
        // The last pixel stays when the pointer leaves, since the user is on the way to read the wires.
        if let Some(uv) = pointer.filter(|_| picture.clicked() || !is_fixed && !picture.dragged()) {
            self.inspected = Some((uv, is_fixed != picture.clicked()));
        }
    }
}

fn screen_uv(picture: Rect, at: Pos2) -> glam::Vec2 {
    let uv = (at - picture.min) / picture.size();
    glam::vec2(uv.x, uv.y).clamp(glam::Vec2::ZERO, glam::Vec2::splat(0.9999))
}

fn navigate(ui: &Ui, picture: &Response, camera: &mut Camera, primary_is_free: bool) {
    let drag = glam::vec2(picture.drag_delta().x, picture.drag_delta().y);
    let orbiting =
        picture.dragged_by(PointerButton::Secondary) || primary_is_free && picture.dragged_by(PointerButton::Primary);
    if picture.dragged_by(PointerButton::Middle) || orbiting && ui.input(|input| input.modifiers.shift) {
        camera.pan(drag / picture.rect.height());
    } else if orbiting && drag != glam::Vec2::ZERO {
        camera.orbit(drag * RADIANS_PER_POINT);
    }
    let zoom = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
    if picture.hovered() && zoom != 1.0 {
        camera.zoom(zoom);
    }
}
