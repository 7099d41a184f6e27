//! The box that a value is shown in, and the popup that it opens.

use super::eyedropper::{self, ToneMappedArea};
use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::text_edit::TextEditState;
use egui::{
    Align2, Area, Color32, FontId, Frame, Id, Key, Order, Painter, Rect, Response, Rounding, Sense, TextStyle, Ui,
    pos2, vec2,
};

/// The width of a popup's contents.
pub const POPUP_WIDTH: f32 = 250.0;

#[derive(Clone, Copy)]
pub struct Field {
    pub id: Id,
    pub rect: Rect,
}

impl Field {
    /// A row of a popup.
    pub(super) fn row(ui: &mut Ui, id: Id, height: f32) -> Field {
        Field { id, rect: ui.allocate_space(vec2(POPUP_WIDTH, height)).1 }
    }

    pub fn rounding(self) -> Rounding {
        Rounding::same((self.rect.height() * 0.2).min(5.0))
    }

    /// Where text may go.
    pub fn inner(self) -> Rect {
        self.rect.shrink2(vec2((self.rect.height() * 0.3).min(self.rect.width() * 0.06), 0.0))
    }

    /// Paints the box, and senses the pointer on it.
    pub(super) fn interact(self, ui: &Ui, sense: Sense) -> Response {
        let response = ui.interact(self.rect, self.id, sense);
        let fill = ui.style().interact(&response).bg_fill;
        ui.painter().rect_filled(self.rect, self.rounding(), fill);
        response
    }

    /// Writes on one line, and gives the width used.
    pub fn text(self, ui: &Ui, align: Align2, text: &str, color: Color32) -> f32 {
        fit_text(ui.painter(), self.inner(), align, text, TextStyle::Body.resolve(ui.style()), color)
    }

    /// Writes a value on the right, and as much of the label as then fits on the left.
    pub(super) fn labelled_text(self, ui: &Ui, label: &str, value: &str) {
        let align = if label.is_empty() { Align2::CENTER_CENTER } else { Align2::RIGHT_CENTER };
        let used = self.text(ui, align, value, ui.visuals().strong_text_color());
        let rect = self.rect.with_max_x(self.rect.right() - used - 2.0);
        Field { rect, ..self }.text(ui, Align2::LEFT_CENTER, label, ui.visuals().text_color());
    }

    /// Writes the label, and gives the room to its right.
    pub(super) fn after_label(self, ui: &Ui, label: &str) -> Field {
        if label.is_empty() {
            return self;
        }
        let (left, _) = self.rect.split_left_right_at_fraction(0.42);
        let used = Field { rect: left, ..self }.text(ui, Align2::LEFT_CENTER, label, ui.visuals().text_color());
        let start = (left.left() + used + self.rect.height() * 0.5).max(left.left() + self.rect.width() * 0.25);
        Field { rect: self.rect.with_min_x(start.min(left.right())), ..self }
    }
}

/// Writes one line in `rect`, cut short with an ellipsis if need be, and gives its width.
pub fn fit_text(painter: &Painter, rect: Rect, align: Align2, text: &str, font: FontId, color: Color32) -> f32 {
    if text.is_empty() || rect.width() < font.size {
        return 0.0;
    }
    let mut job = LayoutJob::simple_singleline(text[..text.floor_char_boundary(200)].into(), font, color);
    job.wrap = TextWrapping::truncate_at_width(rect.width().ceil());
    let galley = painter.layout_job(job);
    let place = align.align_size_within_rect(galley.size(), rect);
    painter.galley(place.min, galley, color);
    place.width()
}

/// Shows `contents` under a button from a click on it until a press elsewhere, at the window's own scale.
pub(super) fn popup(ui: &Ui, button: &Response, contents: impl FnOnce(&mut Ui)) {
    let id = button.id.with("popup");
    if button.clicked() {
        ui.memory_mut(|memory| memory.toggle_popup(id));
    }
    if !ui.memory(|memory| memory.is_popup_open(id)) {
        return;
    }
    // With no room below, it stands beside the button, so that what it edits stays in sight.
    let screen = ui.ctx().screen_rect();
    let rect = button.rect;
    let size = ui.memory(|memory| memory.area_rect(id)).map_or(egui::Vec2::ZERO, |area| area.size());
    let corner = match (rect.bottom() + size.y < screen.bottom(), rect.right() + size.x < screen.right()) {
        (true, _) => rect.left_bottom() + vec2(0.0, 3.0),
        (false, true) => rect.right_top() + vec2(18.0, 0.0),
        (false, false) => rect.left_top() - vec2(size.x + 6.0, 0.0),
    };
    // A tall one would reach up over the picture.
    let picture = ToneMappedArea::load(ui.ctx()).map_or(Rect::NOTHING, |area| area.rect);
    let reach = Rect::from_min_size(pos2(corner.x, corner.y.min(screen.bottom() - size.y)), size);
    let clear = picture.left() - size.x - 6.0;
    let is_in_the_way = reach.intersects(picture) && rect.left() >= picture.left() && clear > screen.left();
    let corner = if is_in_the_way { pos2(clear, corner.y) } else { corner };
    let area = Area::new(id).order(Order::Foreground).fixed_pos(corner);
    // The eyedropper needs to see what is behind, and takes the clicks and Escape.
    let is_picking = eyedropper::is_picking(ui.ctx());
    let framed = |ui: &mut Ui| {
        ui.multiply_opacity(if is_picking { 0.0 } else { 1.0 });
        Frame::popup(ui.style()).show(ui, contents)
    };
    let shown = area.show(ui.ctx(), framed).response.rect;
    let is_dismissed = ui.input(|input| {
        let is_outside =
            input.pointer.interact_pos().is_some_and(|at| !shown.contains(at) && !button.rect.contains(at));
        input.key_pressed(Key::Escape) || input.pointer.any_pressed() && is_outside
    });
    if is_dismissed && !is_picking {
        ui.memory_mut(|memory| memory.close_popup());
    }
}

/// A row of buttons, of which one is on.
pub(super) fn segments<T: Copy + PartialEq + std::fmt::Debug>(ui: &mut Ui, label: &str, value: &mut T, all: &[T]) {
    ui.horizontal(|ui| {
        ui.weak(format!("{label}:"));
        for &option in all {
            ui.selectable_value(value, option, format!("{option:?}").replace("Srgb", "sRGB"));
        }
    });
}

/// Selects the text of a text field, so that typing replaces it.
pub fn select_all(context: &egui::Context, id: Id, text: &str) {
    let mut state = TextEditState::default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(context, id);
}
