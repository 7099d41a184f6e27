//! Takes a colour from anywhere in the window, which stands still as a screenshot meanwhile.

use crate::base::linear_from_srgb;
use crate::scene::ToneMap;
use egui::{
    Align2, Area, Color32, ColorImage, Context, CursorIcon, Event, FontId, Id, Key, Modifiers, Order, Painter, Pos2,
    Rect, Sense, TextureHandle, TextureOptions, Vec2, ViewportCommand, vec2,
};
use glam::Vec3;
use std::sync::Arc;

/// The magnifier shows this many pixels to each side of the one under the pointer, each this many points wide.
const REACH: i32 = 5;
const CELL: f32 = 9.0;
/// The least that the screen rounds to white. Tone mapping gives no more from any light.
const NEARLY_WHITE: f32 = 0.9963;

/// The part of the window that shows a scene, and how its light became pixels.
#[derive(Clone, Copy)]
pub struct ToneMappedArea {
    pub rect: Rect,
    pub tone_map: ToneMap,
    pub exposure: f32,
}

impl ToneMappedArea {
    pub fn store(area: Option<ToneMappedArea>, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, area));
    }

    pub(super) fn load(ctx: &Context) -> Option<ToneMappedArea> {
        ctx.data(|data| data.get_temp::<Option<ToneMappedArea>>(Id::NULL)).flatten()
    }

    /// The light that is shown as this linear colour: the inverse of `tone_map` in `shaders/render/post.wgsl`.
    fn light_shown_as(&self, shown: Vec3) -> Vec3 {
        let held = shown.min(Vec3::splat(NEARLY_WHITE));
        let exposed = match self.tone_map {
            ToneMap::None => shown,
            ToneMap::Reinhard => held / (1.0 - held),
            ToneMap::Aces => held.map(|y| {
                let [a, b, c] = [2.51 - 2.43 * y, 0.03 - 0.59 * y, -0.14 * y];
                ((b * b - 4.0 * a * c).sqrt() - b) / (2.0 * a)
            }),
            ToneMap::Neutral => {
                let knee = 0.76;
                let mapped = held.max_element().max(knee);
                let peak = (1.0 - knee) * (1.0 - knee) / (1.0 - mapped) - 1.0 + 2.0 * knee;
                let whitening = 0.15 * (peak - mapped) + 1.0;
                (mapped + (held - mapped) * whitening) * (peak / mapped)
            }
        };
        exposed.max(Vec3::ZERO) / if self.exposure > 0.0 { self.exposure } else { 1.0 }
    }
}

#[derive(Clone)]
struct Picking {
    /// The picker that gets the colour.
    owner: Id,
    /// It ends if the picker goes unseen for a pass.
    shown_in: u64,
    has_asked: bool,
    screenshot: Option<(Arc<ColorImage>, TextureHandle)>,
}

impl Picking {
    fn load(ctx: &Context) -> Option<Picking> {
        let picking = ctx.data(|data| data.get_temp::<Option<Picking>>(Id::NULL)).flatten()?;
        let is_current = picking.shown_in + 1 >= ctx.cumulative_pass_nr();
        if !is_current {
            Picking::store(None, ctx);
        }
        is_current.then_some(picking)
    }

    fn store(picking: Option<Picking>, ctx: &Context) {
        // Dropping a texture locks the context's textures, so the old one goes outside the lock on its memory.
        let _old = ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(Id::NULL), picking));
    }
}

pub(super) fn is_picking(ctx: &Context) -> bool {
    Picking::load(ctx).is_some()
}

/// The screenshot is taken in the next frame, from which the picker is hidden.
pub(super) fn start(ctx: &Context, owner: Id) {
    let picking = Picking { owner, shown_in: ctx.cumulative_pass_nr(), has_asked: false, screenshot: None };
    Picking::store(Some(picking), ctx);
    ctx.request_repaint();
}

/// Covers the window while this picker is picking, and gives the linear colour that is clicked.
pub(super) fn show(ctx: &Context, owner: Id) -> Option<Vec3> {
    let mut picking = Picking::load(ctx).filter(|picking| picking.owner == owner)?;
    picking.shown_in = ctx.cumulative_pass_nr();
    if !std::mem::replace(&mut picking.has_asked, true) {
        ctx.send_viewport_cmd(ViewportCommand::Screenshot);
    }
    let cover = Area::new(Id::new("eyedropper")).order(Order::Tooltip).fixed_pos(Pos2::ZERO).fade_in(false);
    let response = cover.show(ctx, |ui| ui.allocate_rect(ctx.screen_rect(), Sense::click_and_drag())).inner;
    let response = response.on_hover_and_drag_cursor(CursorIcon::Crosshair);
    let is_cancelled =
        response.secondary_clicked() || ctx.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
    let is_done = response.clicked() || response.drag_stopped_by(egui::PointerButton::Primary);
    let pointer = ctx.pointer_latest_pos();
    let clicked = picking.screenshot.as_ref().zip(pointer).filter(|_| is_done);
    let picked = clicked.map(|((image, _), pointer)| light_at(ctx, image, pointer));
    // Nothing is painted then, since the window frees a texture before it draws the frame that let go of it.
    if is_cancelled || picked.is_some() {
        Picking::store(None, ctx);
        ctx.request_repaint();
        return picked;
    }
    if picking.screenshot.is_none() {
        let image = ctx.input(|input| input.events.iter().find_map(screenshot_in));
        let loaded =
            |image: Arc<ColorImage>| (image.clone(), ctx.load_texture("eyedropper", image, TextureOptions::NEAREST));
        picking.screenshot = image.map(loaded);
        ctx.request_repaint();
    }
    if let Some((image, texture)) = &picking.screenshot {
        let painter = ctx.layer_painter(response.layer_id);
        painter.image(
            texture.id(),
            ctx.screen_rect(),
            Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
            Color32::WHITE,
        );
        if let Some(pointer) = pointer {
            paint_magnifier(&painter, ctx.screen_rect(), pointer, |right, down| {
                pixel_near(ctx, image, pointer, [right, down])
            });
        }
    }
    Picking::store(Some(picking), ctx);
    None
}

fn screenshot_in(event: &Event) -> Option<Arc<ColorImage>> {
    if let Event::Screenshot { image, .. } = event { Some(image.clone()) } else { None }
}

/// `offset` is in pixels from the one under the pointer.
fn pixel_near(ctx: &Context, screenshot: &ColorImage, pointer: Pos2, offset: [i32; 2]) -> Color32 {
    let [x, y] = [0, 1].map(|axis| {
        let side = screenshot.size[axis] as f32;
        // The pointer is often exactly on a pixel's corner, which rounding must not move to the one before.
        let at = pointer[axis] / ctx.screen_rect().size()[axis] * side + 0.01;
        (at + offset[axis] as f32).clamp(0.0, side - 1.0) as usize
    });
    screenshot[(x, y)]
}

fn light_at(ctx: &Context, screenshot: &ColorImage, pointer: Pos2) -> Vec3 {
    let [r, g, b, _] = pixel_near(ctx, screenshot, pointer, [0, 0]).to_array();
    let shown = Vec3::from([r, g, b].map(|code| linear_from_srgb(f32::from(code) / 255.0)));
    let area = ToneMappedArea::load(ctx).filter(|area| area.rect.contains(pointer));
    area.map_or(shown, |area| area.light_shown_as(shown))
}

fn paint_magnifier(painter: &Painter, screen: Rect, pointer: Pos2, pixel: impl Fn(i32, i32) -> Color32) {
    let side = CELL * (2 * REACH + 1) as f32;
    let size = vec2(side, side + 18.0);
    let beside = |at: f32, length: f32, end: f32| if at + 20.0 + length < end { at + 16.0 } else { at - 16.0 - length };
    let corner = Pos2::new(beside(pointer.x, size.x, screen.right()), beside(pointer.y, size.y, screen.bottom()));
    let plate = Rect::from_min_size(corner, size);
    painter.rect(plate.expand(2.0), 3.0, Color32::BLACK, (1.0, Color32::GRAY));
    let cell = |right: i32, down: i32| {
        Rect::from_min_size(corner + vec2((right + REACH) as f32, (down + REACH) as f32) * CELL, Vec2::splat(CELL))
    };
    let mut cells = egui::Mesh::default();
    for down in -REACH..=REACH {
        for right in -REACH..=REACH {
            cells.add_colored_rect(cell(right, down), pixel(right, down));
        }
    }
    painter.add(cells);
    painter.rect_stroke(cell(0, 0).expand(1.0), 0.0, (1.0, Color32::BLACK));
    painter.rect_stroke(cell(0, 0), 0.0, (1.0, Color32::WHITE));
    let [r, g, b, _] = pixel(0, 0).to_array();
    let text = format!("#{r:02X}{g:02X}{b:02X}");
    painter.text(plate.center_bottom(), Align2::CENTER_BOTTOM, text, FontId::monospace(12.0), Color32::WHITE);
}
