//! The handles that move, turn and scale what is selected in the viewport, and the marks of the lights.

use crate::editor::session::scene_document::{SceneDocument, SceneItem};
use crate::scene::{Camera, Lens, Light, NEAR, Scene};
use egui::epaint::Vertex;
use egui::{Color32, Pos2, Rect, Response, Rgba, Sense, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::camera::rh::proj::opengl;
use glam::{DQuat, DVec3, Mat4, Quat, Vec3};
use transform_gizmo_egui::math::Transform;
use transform_gizmo_egui::{Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

/// Gives whether the pointer is on a handle, and so must not move the camera.
pub fn show(ui: &Ui, picture: &Response, gizmo: &mut Gizmo, tool: Tool, document: &mut SceneDocument) -> bool {
    let rect = picture.rect;
    let (view, projection) =
        (document.camera.world_from_view().inverse(), projection(&document.camera, rect.aspect_ratio()));
    if picture.contains_pointer() || document.selected.is_some() {
        light_marks(ui, rect, projection * view, document);
    }
    let Some(item) = document.selected else { return false };
    let (modes, orientation) = match (tool, item) {
        _ if only_turns(document.scene(), item) => (GizmoMode::all_rotate(), GizmoOrientation::Global),
        (Tool::Move, _) | (Tool::Scale, SceneItem::Light(_)) => (GizmoMode::all_translate(), GizmoOrientation::Global),
        (Tool::Rotate, _) => (GizmoMode::all_rotate(), GizmoOrientation::Global),
        (Tool::Scale, _) => (GizmoMode::all_scale(), GizmoOrientation::Local),
    };
    gizmo.update_config(GizmoConfig {
        view_matrix: view.as_dmat4().into(),
        projection_matrix: projection.as_dmat4().into(),
        viewport: rect,
        modes,
        orientation,
        snapping: ui.input(|input| input.modifiers.command),
        snap_angle: 15_f32.to_radians(),
        visuals: GizmoVisuals { gizmo_size: 62.0, stroke_width: 3.0, ..GizmoVisuals::default() },
        pixels_per_point: ui.ctx().pixels_per_point(),
        ..GizmoConfig::default()
    });
    // The gizmo fades its arrows in only while it is hovered, so a pointer that is elsewhere is put far off instead.
    let pointer = ui.ctx().pointer_latest_pos().filter(|_| picture.hovered() || picture.dragged());
    let interaction = ui.input(|input| GizmoInteraction {
        cursor_pos: pointer.unwrap_or(rect.min - rect.size() * 4.0).into(),
        hovered: true,
        drag_started: input.pointer.primary_pressed(),
        dragging: input.pointer.primary_down(),
    });
    let before = transform_of(document.scene(), item, &document.camera);
    if let Some((_, moved)) = gizmo.update(interaction, &[before]).filter(|_| picture.dragged()) {
        // A step that would flatten the object or fling it out of range is passed over.
        document.edit(|scene| place(scene, item, tool, moved[0])).ok();
    }
    let drawn = gizmo.draw();
    let vertex = |(pos, [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
        pos: pos.into(),
        uv: egui::epaint::WHITE_UV,
        color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
    };
    let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect();
    ui.painter_at(rect).add(egui::Mesh { indices: drawn.indices, vertices, ..Default::default() });
    gizmo.is_focused()
}

/// A sun has a direction and nothing else, whatever the tool.
pub fn only_turns(scene: &Scene, item: SceneItem) -> bool {
    matches!(item, SceneItem::Light(index) if scene.lights[index].position().is_none())
}

/// The gizmo expects OpenGL's depth range, which the renderer does not use.
fn projection(camera: &Camera, aspect: f32) -> Mat4 {
    let distance = camera.eye.distance(camera.target);
    let half = camera.view_height() / 2.0;
    match camera.lens {
        Lens::Perspective(angle) => {
            opengl::perspective(angle.to_radians(), aspect, NEAR.max(distance / 100.0), distance * 100.0)
        }
        Lens::Orthographic(_) => {
            opengl::orthographic(-half * aspect, half * aspect, -half, half, 0.0, distance * 100.0)
        }
    }
}

pub fn light_icon(light: &Light) -> &'static str {
    match light {
        Light::Sun { .. } => icon::SUN,
        Light::Point { .. } => icon::LIGHTBULB,
        Light::Spot { .. } => icon::FLASHLIGHT,
    }
}

/// An icon to click at each lamp.
fn light_marks(ui: &Ui, picture: Rect, clip_from_world: Mat4, document: &mut SceneDocument) {
    let on_screen = |point: Vec3| {
        let clip = clip_from_world * point.extend(1.0);
        (clip.w > 0.0).then(|| picture.center() + vec2(clip.x, -clip.y) / clip.w * picture.size() / 2.0)
    };
    let painter = ui.painter_at(picture);
    for (index, light) in document.scene().clone().lights.iter().enumerate() {
        let is_selected = document.selected == Some(SceneItem::Light(index));
        let origin = light.position().or(is_selected.then_some(document.camera.target));
        let Some((origin, at)): Option<(Vec3, Pos2)> = origin.and_then(|origin| Some((origin, on_screen(origin)?)))
        else {
            continue;
        };
        if is_selected && !matches!(light, Light::Point { .. }) {
            let tip = on_screen(origin + light.direction() * document.camera.view_height() * 0.3);
            if let Some(tip) = tip {
                painter.extend(egui::Shape::dashed_line(
                    &[at, at + (tip - at).clamp(-picture.size(), picture.size())],
                    (1.5, Color32::GOLD),
                    5.0,
                    4.0,
                ));
            }
        }
        if is_selected || !picture.contains(at) {
            continue;
        }
        let mark =
            ui.interact(Rect::from_center_size(at, vec2(18.0, 18.0)), ui.id().with(("light", index)), Sense::click());
        painter.circle_filled(at, 10.0, Color32::from_black_alpha(if mark.hovered() { 220 } else { 130 }));
        painter.text(
            at,
            egui::Align2::CENTER_CENTER,
            light_icon(light),
            egui::FontId::proportional(14.0),
            Color32::GOLD,
        );
        if mark.clicked() {
            document.selected = Some(SceneItem::Light(index));
        }
    }
}

fn transform_of(scene: &Scene, item: SceneItem, camera: &Camera) -> Transform {
    let (scale, rotation, at) = match item {
        SceneItem::Object(index) => {
            (scene.objects[index].scale, scene.objects[index].rotation(), scene.objects[index].at)
        }
        SceneItem::Light(index) => {
            let light = &scene.lights[index];
            // A sun is nowhere, so it is turned in the middle of the picture.
            (
                Vec3::ONE,
                Quat::from_rotation_arc(Vec3::NEG_Y, light.direction()),
                light.position().unwrap_or(camera.target),
            )
        }
    };
    Transform::from_scale_rotation_translation(scale.as_dvec3(), rotation.as_dquat(), at.as_dvec3())
}

/// Changes only what the tool is for, so that the rest keeps the numbers that the file gave.
fn place(scene: &mut Scene, item: SceneItem, tool: Tool, transform: Transform) {
    let tidy = |vector: DVec3| ((vector * 1e4).round() / 1e4).as_vec3();
    let (at, rotation) = (tidy(transform.translation.into()), DQuat::from(transform.rotation).normalize());
    match item {
        SceneItem::Object(index) => match (tool, &mut scene.objects[index]) {
            (Tool::Move, object) => object.at = at,
            (Tool::Rotate, object) => object.set_rotation(rotation.as_quat()),
            (Tool::Scale, object) => object.scale = tidy(transform.scale.into()),
        },
        SceneItem::Light(index) => match (tool, &mut scene.lights[index]) {
            (_, Light::Sun { direction, .. }) | (Tool::Rotate, Light::Spot { direction, .. }) => {
                *direction = tidy(rotation * DVec3::NEG_Y)
            }
            (_, Light::Point { position, .. } | Light::Spot { position, .. }) => *position = at,
        },
    }
}
