//! The picture of the scene, the controls that lie on it, and the gestures that move its camera.

use super::comparison;
use super::gizmo::{self, Tool};
use super::outline::{Outlined, SelectionOutline};
use super::scene::scene_menu;
use super::timeline::Timeline;
use super::{layers, solo};
use crate::editor::canvas::Canvas;
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::Commands;
use crate::editor::preview::renderer::PreviewRenderer;
use crate::editor::session::scene_document::{SceneDocument, SceneItem};
use crate::editor::session::state::Session;
use crate::editor::theme::ThemeColors;
use crate::scene::Camera;
use crate::task::TaskPool;
use egui::{Align, Align2, Color32, Layout, PointerButton, Pos2, Rect, Response, Sense, Ui, UiBuilder, vec2};
use egui_phosphor::regular as icon;

const RADIANS_PER_POINT: f32 = 0.008;

/// The pixel inspector. A point of the picture is 0 to 1.
#[derive(Clone, Copy, PartialEq)]
enum Inspector {
    Off,
    /// The pointer has not been on the picture yet.
    Waiting,
    Following(glam::Vec2),
    Fixed(glam::Vec2),
}

pub struct ViewportPanel {
    pub tool: Tool,
    pub highlights_non_finite: bool,
    /// Where the picture was last drawn.
    pub picture_rect: Rect,
    /// In this frame.
    pub is_shown: bool,
    pub is_hovered: bool,
    pub timeline: Timeline,
    /// The inspected pixel's layer that the user has picked, in place of the strongest.
    pub layer: Option<usize>,
    inspector: Inspector,
    gizmo: transform_gizmo_egui::Gizmo,
    outline: SelectionOutline,
}

impl ViewportPanel {
    pub fn new(tasks: &TaskPool) -> ViewportPanel {
        ViewportPanel {
            tool: Tool::Move,
            highlights_non_finite: false,
            picture_rect: Rect::NOTHING,
            is_shown: false,
            is_hovered: false,
            layer: None,
            inspector: Inspector::Off,
            timeline: Timeline::default(),
            gizmo: transform_gizmo_egui::Gizmo::default(),
            outline: SelectionOutline::new(tasks),
        }
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.outline.is_working()
    }

    pub fn is_inspecting(&self) -> bool {
        self.inspector != Inspector::Off
    }

    pub fn toggle_inspector(&mut self) {
        self.inspector = if self.is_inspecting() { Inspector::Off } else { Inspector::Waiting };
    }

    /// The point of the picture that wires show their values at.
    pub fn inspected(&self) -> Option<glam::Vec2> {
        match self.inspector {
            Inspector::Following(uv) | Inspector::Fixed(uv) => Some(uv),
            Inspector::Off | Inspector::Waiting => None,
        }
    }

    /// The picture's pixels are drawn after every panel, so that they have this frame's edits.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        canvas: &mut Canvas,
        preview: Option<&PreviewRenderer>,
        commands: &mut Commands,
    ) {
        let Some(root) = session.tabs.root().map(|root| root.id) else { return };
        let gpu_time = preview.filter(|_| canvas.wants_costs()).and_then(|preview| preview.viewport()?.gpu_time());
        let rect = self.timeline.show(ui, ui.available_rect_before_wrap(), session, gpu_time, commands);
        let response = ui.interact(rect, ui.id().with("picture"), Sense::click_and_drag());
        self.picture_rect = rect;
        self.is_shown = true;
        self.is_hovered = response.hovered() || response.dragged();
        ui.painter().rect_filled(rect, 0.0, Color32::BLACK);
        if let Some(preview) = preview
            && let Some(texture) = preview.picture()
        {
            // The last graph's picture fades until this one's comes.
            let tint = if preview.pictured_graph() == Some(root) { Color32::WHITE } else { Color32::from_gray(90) };
            ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), tint);
        }
        let outlined = preview.filter(|_| !self.is_inspecting()).and_then(|preview| outlined(session, preview));
        self.outline.show(ui, rect, outlined);
        let inspected = self.inspected();
        self.take_pointer(ui, &response, session);
        if self.inspected() != inspected {
            self.layer = None;
        }
        ui.set_clip_rect(rect.intersect(ui.clip_rect()));
        if let Some(tab) = session.shown_tab_mut() {
            // The wires show one preset's values, which must be those of the picture.
            tab.comparison.take_if(|_| self.is_inspecting());
            comparison::show(ui, rect, tab, commands);
        }
        self.show_tools(ui, session, commands);
        self.show_notes(ui, session, canvas, preview);
    }

    fn take_pointer(&mut self, ui: &Ui, picture: &Response, session: &mut Session) {
        let Some(document) = session.scene_mut() else { return };
        let is_on_handle = !self.is_inspecting() && gizmo::show(ui, picture, &mut self.gizmo, self.tool, document);
        navigate(ui, picture, &mut document.camera, !is_on_handle);
        if self.is_hovered && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            document.selected = None;
        }
        // The inspected pixel stays when the pointer leaves, since the user is on the way to read the wires.
        let Some(pointer) = picture.hover_pos().or(picture.interact_pointer_pos()) else { return };
        let uv = screen_uv(picture.rect, pointer);
        match self.inspector {
            Inspector::Off if picture.clicked() && !is_on_handle => {
                let ray = document.camera.ray(uv, picture.rect.aspect_ratio());
                session.pick(ray);
            }
            Inspector::Fixed(_) if picture.clicked() => self.inspector = Inspector::Following(uv),
            Inspector::Off | Inspector::Fixed(_) => {}
            _ if picture.clicked() => self.inspector = Inspector::Fixed(uv),
            _ if picture.dragged() => {}
            _ => self.inspector = Inspector::Following(uv),
        }
    }

    fn show_tools(&self, ui: &mut Ui, session: &mut Session, commands: &mut Commands) {
        let inner = self.picture_rect.shrink(6.0);
        plate(ui, inner, Layout::left_to_right(Align::Min), |ui| {
            scene_menu(ui, session, commands);
            let has_handles = |document: &SceneDocument| {
                document.selected.is_some_and(|item| !gizmo::only_turns(document.scene(), item))
            };
            if session.scene().is_some_and(has_handles) && !self.is_inspecting() {
                commands.icon_button(ui, icon::ARROWS_OUT_CARDINAL, Command::MoveTool);
                commands.icon_button(ui, icon::ARROWS_CLOCKWISE, Command::RotateTool);
                commands.icon_button(ui, icon::RESIZE, Command::ScaleTool);
            }
        });
        plate(ui, inner, Layout::right_to_left(Align::Min), |ui| {
            commands.icon_button(ui, icon::CAMERA, Command::SavePicture);
            commands.icon_button(ui, icon::BUG, Command::HighlightNonFinite);
            commands.icon_button(ui, icon::EYEDROPPER, Command::Inspect);
            commands.icon_button(ui, icon::SPARKLE, Command::Bloom);
            commands.icon_button(ui, icon::CUBE, Command::Orthographic);
            commands.icon_button(ui, icon::FRAME_CORNERS, Command::ResetCamera);
        });
    }

    /// Says why the picture is not simply the graph's, and what the inspector is doing.
    fn show_notes(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        canvas: &mut Canvas,
        preview: Option<&PreviewRenderer>,
    ) {
        let inner = self.picture_rect.shrink(6.0);
        let bottom = inner.with_min_y(inner.bottom() - 26.0);
        let above = bottom.translate(vec2(0.0, -30.0));
        if canvas.solo().is_some() {
            plate(ui, bottom, Layout::left_to_right(Align::Min), |ui| solo::show(ui, session, canvas, preview));
        }
        let note = match preview {
            Some(preview) if preview.picture_is_late() => Some(" Updating… "),
            _ => canvas.pending_graph().map(|_| " Preview of this edit "),
        };
        if let Some(note) = note {
            plate(ui, above, Layout::left_to_right(Align::Min), |ui| _ = ui.label(note));
        }
        let advice = match self.inspector {
            Inspector::Off => return,
            Inspector::Waiting => "Point at the picture to see each wire's value there",
            _ if preview.is_some_and(PreviewRenderer::missed) => "This graph is not drawn there",
            _ if preview.is_some_and(|preview| preview.layers().are_hidden()) => {
                "Another object hides this graph there"
            }
            Inspector::Following(_) => "Click to keep this pixel",
            Inspector::Fixed(_) => "Click again to let go",
        };
        let row = if canvas.solo().is_some() { above } else { bottom };
        plate(ui, row, Layout::right_to_left(Align::Min), |ui| {
            ui.add_space(4.0);
            ui.label(advice);
            ui.add_space(4.0);
        });
        if let Some(uv) = self.inspected() {
            if let Some((preview, document)) = preview.zip(session.scene()) {
                // Between the rows of controls, at the end that leaves the pixel in sight.
                let corner = if uv.y < 0.55 { Align2::RIGHT_BOTTOM } else { Align2::RIGHT_TOP };
                let between = inner.with_min_y(inner.top() + 30.0).with_max_y(row.top() - 4.0);
                let plate = corner.align_size_within_rect(layers::SIZE, between).intersect(inner);
                let is_fixed = matches!(self.inspector, Inspector::Fixed(_));
                layers::show(ui, plate, preview.layers(), document.scene(), is_fixed.then_some(&mut self.layer));
            }
            let at = self.picture_rect.lerp_inside(vec2(uv.x, uv.y));
            ui.painter().circle_stroke(at, 6.0, (3.0, Color32::BLACK));
            ui.painter().circle_stroke(at, 6.0, (1.5, Color32::WHITE));
        }
    }
}

fn outlined(session: &Session, preview: &PreviewRenderer) -> Option<Outlined> {
    let document = session.scene()?;
    let Some(SceneItem::Object(index)) = document.selected else { return None };
    Some(Outlined {
        index,
        object: document.scene().objects[index].clone(),
        model: preview.model(document.scene(), index)?.clone(),
        camera: document.camera,
        time: session.tabs.root()?.clock.time,
    })
}

/// A row of controls on a translucent plate, at one end of the top of `within`.
pub(super) fn plate(ui: &mut Ui, within: Rect, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let row = within.shrink(2.0).with_max_y(within.top() + 24.0);
    let builder = UiBuilder::new().max_rect(row).layout(layout.with_cross_align(Align::Center));
    let mut child = ui.new_child(builder.id_salt((layout.prefer_right_to_left(), within.top() as i32)));
    let plate = child.painter().add(egui::Shape::Noop);
    child.spacing_mut().item_spacing.x = 2.0;
    child.spacing_mut().interact_size.y = 22.0;
    child.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
    contents(&mut child);
    let fill = ThemeColors::of(ui.visuals()).panel.gamma_multiply(0.82);
    ui.painter().set(plate, egui::Shape::rect_filled(child.min_rect().expand(2.0), 6.0, fill));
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
