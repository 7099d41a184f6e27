//! Paints nodes, in as much detail as the zoom lets anyone read.

use super::drawing::{Drawing, MOST_WATCHED, TEXT_SIZE};
use super::node_widget::{self, WidgetGraph};
use crate::document::Wire;
use crate::edit::metrics::{NOTE_MARGIN, NodeStyle, PADDING, TITLE};
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::view::Detail;
use crate::editor::canvas::title::title;
use crate::editor::widgets::fit_text;
use crate::library::Body;
use egui::epaint::Shadow;
use egui::{
    Align2, Color32, FontId, Mesh, Pos2, Rect, Rounding, Sense, Shape, Stroke, TextStyle, Ui, UiBuilder, Vec2, vec2,
};
use egui_phosphor::regular as icon;

/// With more nodes than this in view, they are plain boxes.
const MOST_DETAILED: usize = 600;
/// From further out, a title has room for two or three letters.
const LEAST_TITLE_ZOOM: f32 = 0.18;
const ROUNDING: f32 = 7.0;
const PORT_RADIUS: f32 = 5.0;

impl<'a> Drawing<'a> {
    /// Gives the outputs whose thumbnails would be shown.
    pub fn nodes(&mut self, ui: &mut Ui) -> Vec<Wire> {
        let geometry = self.geometry;
        let visible = &self.canvas.in_view.nodes;
        let stacked = geometry.stacked(visible.clone(), &self.canvas.selection);
        if self.detail == Detail::Boxes || visible.len() > MOST_DETAILED {
            self.boxes(ui, &stacked);
            return Vec::new();
        }
        let ui = &mut self.zoomed(ui);
        let mut widgets = WidgetGraph::new();
        for &index in &stacked {
            let rect = self.view.screen_rect(geometry.nodes[index].rect);
            // It covers the controls of the nodes painted before it.
            if self.has_pointer(rect) {
                self.is_over_control = false;
            }
            match geometry.nodes[index].metrics.style {
                NodeStyle::Note => self.note(ui, index, rect),
                NodeStyle::Reroute => self.reroute(ui, index, rect),
                NodeStyle::Full => self.full_node(ui, &mut widgets, index, rect),
            }
        }
        for &index in &stacked {
            self.annotations(ui, index);
        }
        self.tooltip(ui);
        let previewed = |&index: &usize| Some(geometry.wire(index, geometry.nodes[index].metrics.previewed()?));
        visible.iter().filter_map(previewed).take(MOST_WATCHED).collect()
    }

    /// A `Ui` whose controls have the canvas's scale and colours.
    fn zoomed(&self, ui: &mut Ui) -> Ui {
        let mut ui = ui.new_child(UiBuilder::new().max_rect(self.view.rect));
        let style = ui.style_mut();
        style.text_styles.extend([TextStyle::Body, TextStyle::Button].map(|text| (text, self.font(TEXT_SIZE))));
        style.spacing.item_spacing = Vec2::ZERO;
        style.spacing.interact_size = vec2(0.0, node_widget::TITLE_LINE * self.view.zoom);
        style.interaction.selectable_labels = false;
        let widgets = &mut style.visuals.widgets;
        widgets.inactive.bg_fill = self.colors.field;
        widgets.hovered.bg_fill = self.colors.field.lerp_to_gamma(self.colors.weak, 0.22);
        widgets.active.bg_fill = widgets.hovered.bg_fill;
        ui
    }

    fn boxes(&self, ui: &Ui, visible: &[usize]) {
        let geometry = self.geometry;
        let mut mesh = Mesh::default();
        mesh.reserve_vertices(4 * visible.len());
        mesh.reserve_triangles(2 * visible.len());
        for &index in visible {
            let rect = self.view.screen_rect(geometry.nodes[index].rect);
            let color =
                self.outline(index).unwrap_or_else(|| self.title_color(index).lerp_to_gamma(self.colors.weak, 0.2));
            mesh.add_colored_rect(Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.5))), color);
        }
        ui.painter().add(Shape::mesh(mesh));
    }

    fn title_color(&self, index: usize) -> Color32 {
        if self.canvas.shows_costs
            && let Some(share) = self.geometry.relative_cost(index)
        {
            self.colors.cost(share.sqrt())
        } else if self.graph.nodes[index].muted {
            self.colors.field
        } else {
            self.colors.title(&self.geometry.nodes[index].metrics.signature)
        }
    }

    fn outline_stroke(&self, index: usize) -> Stroke {
        self.outline(index).map_or(Stroke::new(1.0_f32, self.colors.edge), |color| Stroke::new(2.0_f32, color))
    }

    fn outline(&self, index: usize) -> Option<Color32> {
        let id = self.geometry.id(index);
        let selected = self.canvas.selection.contains(id).then_some(self.colors.accent);
        let non_finite = (self.previews.first_non_finite == Some(id)).then_some(self.colors.error);
        selected.or(non_finite).or_else(|| self.worst_problem(index).map(|problem| self.problem_color(problem)))
    }

    fn body(&self, ui: &Ui, index: usize, rect: Rect, fill: Color32) {
        let zoom = self.view.zoom;
        if self.detail == Detail::Rows {
            let color = Color32::from_black_alpha(if self.colors.dark { 80 } else { 28 });
            let shadow = Shadow { offset: vec2(0.0, 3.0 * zoom), blur: 10.0 * zoom, spread: 0.0, color };
            ui.painter().add(shadow.as_shape(rect, ROUNDING * zoom));
        }
        let stroke = self.outline_stroke(index);
        ui.painter().rect(rect, ROUNDING * zoom, fill, stroke);
    }

    fn note(&self, ui: &Ui, index: usize, rect: Rect) {
        self.body(ui, index, rect, self.colors.note);
        let text = &self.graph.nodes[index].text;
        let zoom = self.view.zoom;
        // Rounding down keeps the words within the lines that the metrics counted.
        let font = FontId::proportional((TEXT_SIZE * zoom).floor().max(2.0));
        let inner = rect.shrink(NOTE_MARGIN * zoom);
        let galley =
            ui.painter().layout(text[..text.floor_char_boundary(4000)].into(), font, self.colors.strong, inner.width());
        ui.painter().with_clip_rect(rect.intersect(ui.clip_rect())).galley(inner.min, galley, self.colors.strong);
    }

    fn reroute(&self, ui: &Ui, index: usize, rect: Rect) {
        let color = self.output_color(index, 0);
        let stroke = self.outline_stroke(index);
        ui.painter().hline(rect.x_range(), rect.center().y, Stroke::new(rect.height() * 0.09, color));
        ui.painter().circle(rect.center(), rect.height() * 0.25, color, stroke);
    }

    fn full_node(&mut self, ui: &mut Ui, widgets: &mut WidgetGraph<'a>, index: usize, rect: Rect) {
        let node = &self.geometry.nodes[index];
        let zoom = self.view.zoom;
        self.body(ui, index, rect, self.colors.node);
        let bar = self.title_bar(ui, index, rect);
        if self.detail == Detail::Pictures {
            let body = rect.with_min_y(bar.bottom()).shrink(PADDING * zoom);
            self.thumbnail(ui, index, Rect::from_center_size(body.center(), Vec2::splat(body.size().min_elem())));
        } else if zoom >= node_widget::LEAST_ZOOM {
            self.widget(ui, widgets, index);
        } else {
            // Keeps the pointer from the controls of the nodes underneath.
            ui.interact(rect, self.id.with(index), Sense::click_and_drag());
            for row in 0..node.row_count() {
                self.row(ui, index, row);
            }
            self.outputs(ui, index);
        }
        self.ports(ui, index);
        if self.graph.nodes[index].muted {
            ui.painter().rect_filled(rect, ROUNDING * zoom, self.colors.background.gamma_multiply(0.5));
        }
    }

    fn title_bar(&self, ui: &Ui, index: usize, rect: Rect) -> Rect {
        let geometry = self.geometry;
        let zoom = self.view.zoom;
        let id = geometry.id(index);
        let node = &self.graph.nodes[index];
        let signature = &geometry.nodes[index].metrics.signature;
        let font = FontId::proportional((14.0 * zoom).round().max(if zoom < 0.22 { 8.0 } else { 9.0 }));
        let bar = rect.with_max_y(rect.top() + (TITLE * zoom).max(font.size + 2.0).min(rect.height() / 2.0));
        let rounding = Rounding { sw: 0.0, se: 0.0, ..Rounding::same(ROUNDING * zoom) };
        ui.painter().rect_filled(bar, rounding, self.title_color(index));

        if zoom < LEAST_TITLE_ZOOM {
            return bar;
        }
        let mut room = bar.shrink2(vec2(9.0 * zoom, 0.0));
        let mut write = |align: Align2, text: &str, font: FontId, color: Color32| {
            let used = fit_text(ui.painter(), room, align, text, font, color) + 6.0 * zoom;
            if align == Align2::LEFT_CENTER { room.min.x += used } else { room.max.x -= used }
        };
        let marks = [
            (self.canvas.solo.as_ref().is_some_and(|solo| solo.node == *id), icon::EYE),
            (node.muted, icon::PROHIBIT),
            (self.detail == Detail::Rows && matches!(signature.body, Body::Subgraph(_)), icon::STACK),
        ];
        for (_, mark) in marks.into_iter().filter(|(is_shown, _)| *is_shown) {
            write(Align2::RIGHT_CENTER, mark, font.clone(), self.colors.strong);
        }
        let name = title(id, node, signature);
        write(Align2::LEFT_CENTER, name, font, self.colors.strong);
        if self.detail == Detail::Rows && !name.eq_ignore_ascii_case(&signature.title) {
            write(Align2::RIGHT_CENTER, &signature.title, self.font(11.0), self.colors.strong.gamma_multiply(0.62));
        }
        bar
    }

    /// An unwired port is hollow, and one with a problem or under the pointer has a ring.
    fn ports(&self, ui: &Ui, index: usize) {
        let node = &self.geometry.nodes[index];
        let view = self.view;
        let radius = PORT_RADIUS * view.zoom;
        let port = |at: Pos2, color: Color32, is_wired: bool, is_hovered: bool, ring: Option<Color32>| {
            let at = view.to_screen(at);
            if view.zoom < node_widget::LEAST_ZOOM
                || self.canvas.pointer.is_some_and(|pointer| pointer.distance(at) < 2.0 * radius)
            {
                ui.painter().circle_filled(at, radius * if is_hovered { 1.4 } else { 1.0 }, color);
            }
            if !is_wired && self.detail == Detail::Rows {
                ui.painter().circle_filled(at, radius * 0.58, self.colors.node);
            }
            if let Some(ring) = ring {
                ui.painter().circle_stroke(at, radius * 1.5, Stroke::new(1.5_f32, ring));
            }
        };
        for row in 0..node.row_count() {
            let is_wired = node.inputs.get(row).is_some_and(|port| port.is_wired);
            let ring = self.port_problem(index, row).map(|problem| self.problem_color(problem));
            port(
                node.input_port(row),
                self.input_color(index, row),
                is_wired,
                self.hover == Hit::Input(index, row),
                ring,
            );
        }
        for (output, geometry) in node.outputs.iter().enumerate() {
            let is_hovered = self.hover == Hit::Output(index, output);
            port(node.output_port(output), self.output_color(index, output), geometry.is_wired, is_hovered, None);
        }
    }
}
