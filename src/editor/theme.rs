//! The dark and light looks, and the few controls that every panel shares.

use egui::style::{ScrollStyle, WidgetVisuals};
use egui::{Color32, FontId, Margin, Response, RichText, Rounding, Shadow, Stroke, TextStyle, Theme, Ui, vec2};

pub struct ThemeColors {
    /// Behind the panels: the menu bar, tab bars and gaps.
    pub backdrop: Color32,
    pub panel: Color32,
    /// Text fields and code.
    pub well: Color32,
    pub control: Color32,
    pub control_hovered: Color32,
    pub line: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub accent: Color32,
    /// Behind selected things.
    pub accent_fill: Color32,
    pub warning: Color32,
    pub error: Color32,
}

pub const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: ThemeColors = ThemeColors {
    backdrop: rgb(0x121419),
    panel: rgb(0x1e2129),
    well: rgb(0x15171d),
    control: rgb(0x2e333f),
    control_hovered: rgb(0x3c4352),
    line: rgb(0x323744),
    text: rgb(0xd3d8e2),
    strong: rgb(0xf6f8fc),
    weak: rgb(0x8d96a8),
    accent: rgb(0x7cc4ff),
    accent_fill: rgb(0x28496e),
    warning: rgb(0xf2bd5c),
    error: rgb(0xff7b7b),
};

const LIGHT: ThemeColors = ThemeColors {
    backdrop: rgb(0xdcdfe6),
    panel: rgb(0xf4f5f8),
    well: rgb(0xffffff),
    control: rgb(0xdfe3ea),
    control_hovered: rgb(0xced4df),
    line: rgb(0xc6cbd6),
    text: rgb(0x1f242e),
    strong: rgb(0x05070b),
    weak: rgb(0x596275),
    accent: rgb(0x0a58ad),
    accent_fill: rgb(0xbcdafa),
    warning: rgb(0x9a6000),
    error: rgb(0xc22525),
};

impl ThemeColors {
    pub fn of(visuals: &egui::Visuals) -> &'static ThemeColors {
        if visuals.dark_mode { &DARK } else { &LIGHT }
    }
}

pub fn install(ctx: &egui::Context) {
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, &DARK));
    ctx.style_mut_of(Theme::Light, |style| restyle(style, &LIGHT));
}

fn restyle(style: &mut egui::Style, colors: &ThemeColors) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, FontId::proportional(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.spacing.item_spacing = vec2(6.0, 5.0);
    style.spacing.button_padding = vec2(6.0, 2.0);
    style.spacing.interact_size.y = 20.0;
    style.spacing.window_margin = Margin::same(10.0);
    style.spacing.scroll = ScrollStyle { dormant_handle_opacity: 0.35, ..ScrollStyle::floating() };
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;

    let visuals = &mut style.visuals;
    let control = |fill, text, outline| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: outline,
        rounding: Rounding::same(4.0),
        fg_stroke: Stroke::new(1.0_f32, text),
        expansion: 0.0,
    };
    let line = Stroke::new(1.0_f32, colors.line);
    visuals.widgets.noninteractive = control(colors.panel, colors.text, line);
    visuals.widgets.inactive = control(colors.control, colors.text, Stroke::NONE);
    visuals.widgets.hovered = control(colors.control_hovered, colors.strong, Stroke::NONE);
    visuals.widgets.active = control(colors.control_hovered, colors.strong, Stroke::new(1.0_f32, colors.accent));
    visuals.widgets.open = control(colors.control, colors.strong, Stroke::NONE);
    visuals.selection.bg_fill = colors.accent_fill;
    visuals.selection.stroke = Stroke::new(1.0_f32, colors.accent);
    visuals.hyperlink_color = colors.accent;
    visuals.warn_fg_color = colors.warning;
    visuals.error_fg_color = colors.error;
    visuals.panel_fill = colors.panel;
    visuals.window_fill = colors.panel;
    visuals.window_stroke = line;
    visuals.window_highlight_topmost = false;
    visuals.extreme_bg_color = colors.well;
    visuals.code_bg_color = colors.well;
    visuals.window_rounding = Rounding::same(8.0);
    visuals.menu_rounding = Rounding::same(6.0);
    visuals.popup_shadow =
        Shadow { offset: vec2(0.0, 4.0), blur: 14.0, spread: 0.0, color: Color32::from_black_alpha(70) };
    visuals.window_shadow = Shadow { blur: 28.0, ..visuals.popup_shadow };
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle editor drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke = Stroke::new(1.5_f32, colors.accent);
}

pub fn dock_style(style: &egui::Style) -> egui_dock::Style {
    let colors = ThemeColors::of(&style.visuals);
    let mut dock = egui_dock::Style::from_egui(style);
    dock.dock_area_padding = None;
    dock.main_surface_border_stroke = Stroke::NONE;
    dock.separator.width = 3.0;
    dock.separator.extra = 90.0;
    dock.separator.color_idle = colors.backdrop;
    dock.separator.color_hovered = colors.accent_fill;
    dock.separator.color_dragged = colors.accent;
    dock.tab_bar.bg_fill = colors.backdrop;
    dock.tab_bar.hline_color = colors.backdrop;
    dock.tab_bar.rounding = Rounding::ZERO;
    dock.tab_bar.height = 25.0;
    dock.tab.tab_body.stroke = Stroke::NONE;
    dock.tab.tab_body.rounding = Rounding::ZERO;
    dock.tab.tab_body.inner_margin = Margin::ZERO;
    dock.tab.tab_body.bg_fill = colors.panel;
    let tab = |bg_fill, text_color| egui_dock::TabInteractionStyle {
        outline_color: bg_fill,
        rounding: Rounding { nw: 5.0, ne: 5.0, ..Rounding::ZERO },
        bg_fill,
        text_color,
    };
    dock.tab.active = tab(colors.panel, colors.strong);
    dock.tab.focused = dock.tab.active.clone();
    dock.tab.active_with_kb_focus = dock.tab.active.clone();
    dock.tab.focused_with_kb_focus = dock.tab.active.clone();
    dock.tab.inactive = tab(colors.backdrop, colors.weak);
    dock.tab.hovered = tab(colors.panel, colors.text);
    dock.tab.inactive_with_kb_focus = dock.tab.hovered.clone();
    dock.overlay.selection_color = colors.accent.gamma_multiply(0.35);
    dock
}

/// Secondary text, which stays readable where egui's own weak colour fades too far.
pub fn weak(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).color(ThemeColors::of(ui.visuals()).weak)
}

/// A square button that shows a frame only when it is on or under the pointer.
pub fn icon_button(ui: &mut Ui, icon: &str, on: bool) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(22.0, 22.0), egui::Sense::click());
    let look = ui.style().interact_selectable(&response, on);
    if on || response.hovered() {
        ui.painter().rect_filled(rect, look.rounding, look.weak_bg_fill);
    }
    ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon, FontId::proportional(15.0), look.text_color());
    response
}

/// The button that a dialog or page expects to be pressed.
pub fn primary_button(ui: &Ui, text: impl Into<String>) -> egui::Button<'static> {
    let colors = ThemeColors::of(ui.visuals());
    egui::Button::new(RichText::new(text).color(colors.strong)).fill(colors.accent_fill)
}

/// A row of controls along the top or bottom of a panel.
pub fn toolbar<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.y = 22.0;
        ui.horizontal(contents).inner
    };
    egui::Frame::none().inner_margin(Margin::symmetric(6.0, 3.0)).show(ui, row).inner
}

/// The scrolling, padded body of a panel.
pub fn body<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let padded = |ui: &mut Ui| egui::Frame::none().inner_margin(Margin::symmetric(10.0, 8.0)).show(ui, contents).inner;
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, padded).inner
}

/// Leaves room for the next row of controls if that is out of sight, and tells whether it did. A long list then costs
/// no more than a short one.
pub fn skip_unseen_row(ui: &mut Ui) -> bool {
    let row = egui::Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ui.spacing().interact_size.y));
    // Tab must find the row after the last one in sight.
    let is_unseen = !ui.is_rect_visible(row.expand(2.0 * row.height()));
    if is_unseen {
        ui.allocate_space(row.size());
    }
    is_unseen
}

/// A label in a column of fixed width, and its controls.
pub fn field<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        let size = vec2(84.0, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(egui::Label::new(weak(ui, label)).truncate());
        });
        contents(ui)
    };
    ui.horizontal(row).inner
}

/// One of a few choices, side by side. Each has a label and a tooltip.
pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str, &str)]) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for &(choice, label, tip) in choices {
        if ui.add(egui::Button::new(label).selected(*value == choice)).on_hover_text(tip).clicked() {
            *value = choice;
        }
    }
}

/// A number to drag or type. A value from a file is shown as it is, even if it is outside `range`.
pub fn number(value: &mut f32, range: std::ops::RangeInclusive<f32>) -> egui::DragValue<'_> {
    let speed = (value.abs() * 0.005).max(0.01);
    let finite = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let field = egui::DragValue::new(value).speed(speed).range(range).clamp_existing_to_range(false);
    field.custom_formatter(|number, _| format!("{}", (number * 1e3).round() / 1e3)).custom_parser(finite)
}
