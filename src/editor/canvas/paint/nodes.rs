//! Paints nodes, in as much detail as the zoom lets anyone read.

use super::drawing::{Drawing, MOST_WATCHED, TEXT_SIZE};
use super::node_widget::{self, WidgetGraph};
use crate::document::Wire;
use crate::edit::metrics::{NOTE_MARGIN, NodeStyle, PADDING, ROW};
use crate::editor::canvas::geometry::hit::Hit;
use crate::editor::canvas::geometry::parts::PortGeometry;
use crate::editor::canvas::geometry::view::Detail;
use egui::epaint::Shadow;
use egui::{Color32, FontId, Mesh, Pos2, Rect, Sense, Shape, Stroke, TextStyle, Ui, UiBuilder, Vec2, vec2};

/// With more nodes than this in view, they are plain boxes.
const MOST_DETAILED: usize = 600;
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
            self.portal_stubs(ui, index);
            match geometry.nodes[index].metrics.style {
                NodeStyle::Note => self.note(ui, index, rect),
                NodeStyle::Reroute => self.reroute(ui, index, rect),
                NodeStyle::Full => self.full_node(ui, &mut widgets, index, rect),
            }
            if self.detail == Detail::Rows {
                self.portal_starts(ui, index);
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

    pub(super) fn title_color(&self, index: usize) -> Color32 {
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
        let inner = rect.shrink(NOTE_MARGIN * zoom);
        let lay_out = |size: f32| {
            let font = FontId::proportional(size.max(2.0));
            ui.painter().layout(text[..text.floor_char_boundary(4000)].into(), font, self.colors.strong, inner.width())
        };
        // Rounding down keeps the words within the lines that the metrics counted.
        let galley = Some(lay_out((TEXT_SIZE * zoom).round())).filter(|galley| galley.size().y <= inner.height());
        let galley = galley.unwrap_or_else(|| lay_out((TEXT_SIZE * zoom).floor()));
        ui.painter().with_clip_rect(rect.intersect(ui.clip_rect())).galley(inner.min, galley, self.colors.strong);
    }

    fn reroute(&self, ui: &Ui, index: usize, rect: Rect) {
        if let Some(portal) = self.geometry.portal_into(index, 0) {
            self.body(ui, index, rect, self.colors.node);
            self.portal_reroute(ui, rect, portal);
            return self.ports(ui, index, false);
        }
        let color = self.output_color(index, 0);
        let stroke = self.outline_stroke(index);
        ui.painter().hline(rect.x_range(), rect.center().y, Stroke::new(rect.height() * 0.09, color));
        ui.painter().circle(rect.center(), rect.height() * 0.25, color, stroke);
    }

    fn full_node(&mut self, ui: &mut Ui, widgets: &mut WidgetGraph<'a>, index: usize, rect: Rect) {
        let node = &self.geometry.nodes[index];
        let zoom = self.view.zoom;
        self.body(ui, index, rect, self.colors.node);
        let bar = self.title_bar(ui, index, rect, ROUNDING * zoom);
        let has_widget = zoom * node.metrics.output_height().min(ROW) >= node_widget::LEAST_ROW;
        if self.detail == Detail::Pictures {
            let body = rect.with_min_y(bar.bottom()).shrink(PADDING * zoom);
            self.thumbnail(ui, index, Rect::from_center_size(body.center(), Vec2::splat(body.size().min_elem())));
        } else if has_widget {
            self.widget(ui, widgets, index);
        } else {
            // Keeps the pointer from the controls of the nodes underneath.
            ui.interact(rect, self.id.with(index), Sense::click_and_drag());
            for row in 0..node.row_count() {
                self.row(ui, index, row);
            }
            self.outputs(ui, index);
        }
        self.ports(ui, index, has_widget);
        if self.graph.nodes[index].muted {
            ui.painter().rect_filled(rect, ROUNDING * zoom, self.colors.background.gamma_multiply(0.5));
        }
    }

    /// An unwired port is hollow, an unused one is faint, and one with a problem has a ring.
    fn ports(&self, ui: &Ui, index: usize, has_widget: bool) {
        let node = &self.geometry.nodes[index];
        let view = self.view;
        let radius = PORT_RADIUS * view.zoom;
        let port = |at: Pos2, color: Color32, port: Option<&PortGeometry>, is_hovered: bool, ring: Option<Color32>| {
            let at = view.to_screen(at);
            if !has_widget || self.canvas.pointer.is_some_and(|pointer| pointer.distance(at) < 2.0 * radius) {
                ui.painter().circle_filled(at, radius * if is_hovered { 1.4 } else { 1.0 }, color);
            }
            if !port.is_some_and(|port| port.is_wired || port.portal.is_some()) {
                ui.painter().circle_filled(at, radius * 0.7, self.colors.node);
            }
            if let Some(ring) = ring {
                ui.painter().circle_stroke(at, radius * 1.5, Stroke::new(1.5_f32, ring));
            }
        };
        for row in 0..node.row_count() {
            let ring = self.port_problem(index, row).map(|problem| self.problem_color(problem));
            let input = node.inputs.get(row);
            if self.detail == Detail::Rows && ring.is_none() && input.is_some_and(|input| input.why_unused.is_some()) {
                let rect = self.part(index, vec2(8.0, node.metrics.row_top(row)), vec2(node.rect.width() - 16.0, ROW));
                ui.painter().rect_filled(rect, 0.0, self.colors.node.gamma_multiply(0.62));
            }
            port(node.input_port(row), self.input_color(index, row), input, self.hover == Hit::Input(index, row), ring);
        }
        for (output, geometry) in node.outputs.iter().enumerate() {
            let is_hovered = self.hover == Hit::Output(index, output);
            port(node.output_port(output), self.output_color(index, output), Some(geometry), is_hovered, None);
        }
    }
}
