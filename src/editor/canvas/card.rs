//! Paints nodes, in as much detail as the zoom lets anyone read.

use super::gesture::Gesture;
use super::hit::Hit;
use super::ink::Ink;
use super::plug::End;
use super::rows::Change;
use super::widget::{self, Mirror};
use super::{Canvas, Live};
use crate::base::{Location, Problem};
use crate::document::{Graph, Node, Wire, display_name};
use crate::edit::id_stem;
use crate::edit::metrics::{Look, NOTE_MARGIN, PADDING, THUMBNAIL, TITLE};
use crate::editor::widgets::{fit_text, type_color};
use crate::library::{Body, Signature};
use egui::epaint::{RectShape, Shadow};
use egui::{
    Align2, Color32, FontId, Mesh, Pos2, Rect, Rounding, Sense, Shape, Stroke, TextStyle, Ui, UiBuilder, Vec2, vec2,
};
use egui_phosphor::regular as icon;

/// The most thumbnails, and the most readings, that the renderer is asked for.
pub const MOST_WATCHED: usize = 256;
/// With more nodes than this in view, they are plain boxes.
const MOST_CARDS: usize = 600;
/// From further out, a title has room for two or three letters.
const LEAST_TITLE_ZOOM: f32 = 0.18;
const ROUNDING: f32 = 7.0;
const PORT_RADIUS: f32 = 5.0;
pub const TEXT_SIZE: f32 = 13.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Boxes,
    /// A title and a large thumbnail.
    Pictures,
    Rows,
}

impl Detail {
    pub fn at(zoom: f32) -> Detail {
        match zoom {
            0.42.. => Detail::Rows,
            0.1.. => Detail::Pictures,
            _ => Detail::Boxes,
        }
    }
}

/// One frame's painting, and the edits that the controls on the nodes asked for meanwhile.
pub struct Drawing<'a> {
    pub canvas: &'a Canvas,
    pub graph: &'a Graph,
    pub file: &'a Location,
    pub live: Live<'a>,
    pub ink: Ink,
    pub detail: Detail,
    pub hover: Hit,
    /// Where a button went down in this frame, or else where the pointer is.
    pub pointer: Option<Pos2>,
    /// Whether a control is at `pointer`, so that a press there is not the canvas's.
    pub is_claimed: bool,
    pub changes: Vec<Change>,
    pub id: egui::Id,
    /// The cost of the costliest node, if nodes are coloured by cost.
    hottest: Option<u64>,
}

/// What a node is called: its user's name for it, or else its kind's.
pub fn title<'a>(id: &'a str, node: &Node, signature: &'a Signature) -> &'a str {
    let name = display_name(id);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let is_plain = [name, stem].contains(&id_stem(node).as_str()) || name == "out" && node.op == "output";
    if is_plain { &signature.title } else { name }
}

impl<'a> Drawing<'a> {
    pub fn new(canvas: &'a Canvas, ui: &Ui, graph: &'a Graph, file: &'a Location, live: Live<'a>) -> Self {
        let is_idle = matches!(canvas.gesture, Gesture::None);
        let costs = canvas.shows_heat.then(|| canvas.board.costs().iter());
        Drawing {
            canvas,
            graph,
            file,
            live,
            ink: Ink::of(ui.visuals()),
            detail: Detail::at(canvas.view.zoom),
            hover: canvas.pointer.filter(|_| is_idle).map_or(Hit::Nothing, |pointer| canvas.hit(pointer)),
            pointer: super::gesture::press(ui).map(|(at, _)| at).or(canvas.pointer),
            is_claimed: false,
            changes: Vec::new(),
            id: ui.id(),
            hottest: costs.map(|costs| costs.map(|cost| cost.operations).max().unwrap_or(0).max(1)),
        }
    }

    /// Whole sizes only, since each size takes room in the font atlas.
    pub fn font(&self, size: f32) -> FontId {
        FontId::proportional((size * self.canvas.view.zoom).round().max(5.0))
    }

    /// A part of a node on the screen, given from the node's corner.
    pub fn part(&self, index: usize, offset: Vec2, size: Vec2) -> Rect {
        self.canvas.view.screen_rect(Rect::from_min_size(self.canvas.board.nodes[index].rect.min + offset, size))
    }

    /// Gives the outputs whose thumbnails would be shown.
    pub fn nodes(&mut self, ui: &mut Ui) -> Vec<Wire> {
        let (board, view) = (&self.canvas.board, &self.canvas.view);
        let mut visible = board.nodes_in(view.visible().expand(40.0), &self.canvas.selection);
        if self.detail == Detail::Boxes || visible.len() > MOST_CARDS {
            self.boxes(ui, &visible);
            return Vec::new();
        }
        let ui = &mut self.zoomed(ui);
        let mut mirror = Mirror::new();
        for &index in &visible {
            let rect = view.screen_rect(board.nodes[index].rect);
            self.is_claimed &= !self.pointer.is_some_and(|pointer| rect.contains(pointer));
            match board.nodes[index].shape.look {
                Look::Note => self.note(ui, index, rect),
                Look::Reroute => self.reroute(ui, index, rect),
                Look::Card => self.card(ui, &mut mirror, index, rect),
            }
        }
        visible.iter().for_each(|&index| self.remarks(ui, index));
        self.tooltip(ui);
        visible.sort_unstable();
        let previewed = |&index: &usize| Some(board.wire(index, board.nodes[index].shape.previewed()?));
        visible.iter().filter_map(previewed).take(MOST_WATCHED).collect()
    }

    /// A `Ui` whose controls have the canvas's scale and colours.
    fn zoomed(&self, ui: &mut Ui) -> Ui {
        let mut ui = ui.new_child(UiBuilder::new().max_rect(self.canvas.view.rect));
        let style = ui.style_mut();
        style.text_styles.extend([TextStyle::Body, TextStyle::Button].map(|text| (text, self.font(TEXT_SIZE))));
        style.spacing.item_spacing = Vec2::ZERO;
        style.spacing.interact_size = vec2(0.0, widget::TITLE_LINE * self.canvas.view.zoom);
        style.interaction.selectable_labels = false;
        let widgets = &mut style.visuals.widgets;
        widgets.inactive.bg_fill = self.ink.field;
        widgets.hovered.bg_fill = self.ink.field.lerp_to_gamma(self.ink.weak, 0.22);
        widgets.active.bg_fill = widgets.hovered.bg_fill;
        ui
    }

    fn boxes(&self, ui: &Ui, visible: &[usize]) {
        let (board, mut mesh) = (&self.canvas.board, Mesh::default());
        mesh.reserve_vertices(4 * visible.len());
        mesh.reserve_triangles(2 * visible.len());
        for &index in visible {
            let rect = self.canvas.view.screen_rect(board.nodes[index].rect);
            let color =
                self.outline(index).unwrap_or_else(|| self.title_color(index).lerp_to_gamma(self.ink.weak, 0.2));
            mesh.add_colored_rect(Rect::from_min_size(rect.min, rect.size().max(Vec2::splat(1.5))), color);
        }
        ui.painter().add(Shape::mesh(mesh));
    }

    fn title_color(&self, index: usize) -> Color32 {
        let board = &self.canvas.board;
        match (self.hottest, self.hottest.and_then(|_| board.costs().get(index))) {
            (Some(hottest), Some(cost)) => self.ink.heat((cost.operations as f32 / hottest as f32).sqrt()),
            _ if self.graph.nodes[index].muted => self.ink.field,
            _ => self.ink.title(&board.nodes[index].shape.signature),
        }
    }

    pub fn problems(&self, index: usize) -> &'a [Problem] {
        self.canvas.board.problems.get(self.canvas.board.id(index)).map_or(&[], Vec::as_slice)
    }

    pub fn port_problem(&self, index: usize, row: usize) -> Option<&'a Problem> {
        let shape = &self.canvas.board.nodes[index].shape;
        self.problems(index).iter().find(|problem| problem.port().and_then(|port| shape.row_of(port)) == Some(row))
    }

    pub fn problem_color(&self, problem: &Problem) -> Color32 {
        if problem.is_error() { self.ink.error } else { self.ink.warning }
    }

    pub fn worst_problem(&self, index: usize) -> Option<&'a Problem> {
        self.problems(index).iter().min_by_key(|problem| !problem.is_error())
    }

    fn outline(&self, index: usize) -> Option<Color32> {
        let id = self.canvas.board.id(index);
        let selected = self.canvas.selection.contains(id).then_some(self.ink.accent);
        let non_finite = (self.live.first_non_finite == Some(id)).then_some(self.ink.error);
        selected.or(non_finite).or_else(|| self.worst_problem(index).map(|problem| self.problem_color(problem)))
    }

    fn plate(&self, ui: &Ui, index: usize, rect: Rect, fill: Color32) {
        let zoom = self.canvas.view.zoom;
        if self.detail == Detail::Rows {
            let color = Color32::from_black_alpha(if self.ink.dark { 80 } else { 28 });
            let shadow = Shadow { offset: vec2(0.0, 3.0 * zoom), blur: 10.0 * zoom, spread: 0.0, color };
            ui.painter().add(shadow.as_shape(rect, ROUNDING * zoom));
        }
        let stroke =
            self.outline(index).map_or(Stroke::new(1.0_f32, self.ink.edge), |color| Stroke::new(2.0_f32, color));
        ui.painter().rect(rect, ROUNDING * zoom, fill, stroke);
    }

    fn note(&self, ui: &Ui, index: usize, rect: Rect) {
        self.plate(ui, index, rect, self.ink.note);
        let (text, zoom) = (&self.graph.nodes[index].text, self.canvas.view.zoom);
        // Rounding down keeps the words within the lines that the metrics counted.
        let font = FontId::proportional((TEXT_SIZE * zoom).floor().max(2.0));
        let inner = rect.shrink(NOTE_MARGIN * zoom);
        let galley =
            ui.painter().layout(text[..text.floor_char_boundary(4000)].into(), font, self.ink.strong, inner.width());
        ui.painter().with_clip_rect(rect.intersect(ui.clip_rect())).galley(inner.min, galley, self.ink.strong);
    }

    fn reroute(&self, ui: &Ui, index: usize, rect: Rect) {
        let color = self.output_color(index, 0);
        let stroke =
            self.outline(index).map_or(Stroke::new(1.0_f32, self.ink.edge), |color| Stroke::new(2.0_f32, color));
        ui.painter().hline(rect.x_range(), rect.center().y, Stroke::new(rect.height() * 0.09, color));
        ui.painter().circle(rect.center(), rect.height() * 0.25, color, stroke);
    }

    fn card(&mut self, ui: &mut Ui, mirror: &mut Mirror<'a>, index: usize, rect: Rect) {
        let (node, zoom) = (&self.canvas.board.nodes[index], self.canvas.view.zoom);
        self.plate(ui, index, rect, self.ink.card);
        let bar = self.title_bar(ui, index, rect);
        if self.detail == Detail::Pictures {
            let body = rect.with_min_y(bar.bottom()).shrink(PADDING * zoom);
            self.thumbnail(ui, index, Rect::from_center_size(body.center(), Vec2::splat(body.size().min_elem())));
        } else if zoom >= widget::LEAST_ZOOM {
            self.widget(ui, mirror, index);
        } else {
            // Keeps the pointer from the controls of the nodes underneath.
            ui.interact(rect, self.id.with(index), Sense::click_and_drag());
            (0..node.row_count()).for_each(|row| self.row(ui, index, row));
            self.foot(ui, index);
        }
        self.ports(ui, index);
        if self.graph.nodes[index].muted {
            ui.painter().rect_filled(rect, ROUNDING * zoom, self.ink.paper.gamma_multiply(0.5));
        }
    }

    fn title_bar(&self, ui: &Ui, index: usize, rect: Rect) -> Rect {
        let (board, zoom) = (&self.canvas.board, self.canvas.view.zoom);
        let (id, node, signature) = (board.id(index), &self.graph.nodes[index], &board.nodes[index].shape.signature);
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
            write(Align2::RIGHT_CENTER, mark, font.clone(), self.ink.strong);
        }
        let name = title(id, node, signature);
        write(Align2::LEFT_CENTER, name, font, self.ink.strong);
        if self.detail == Detail::Rows && !name.eq_ignore_ascii_case(&signature.title) {
            write(Align2::RIGHT_CENTER, &signature.title, self.font(11.0), self.ink.strong.gamma_multiply(0.62));
        }
        bar
    }

    /// The thumbnail, the outputs' names and any code.
    pub fn foot(&mut self, ui: &mut Ui, index: usize) {
        let shape = &self.canvas.board.nodes[index].shape;
        let (top, height) = (shape.outputs_top(), shape.output_height());
        self.thumbnail(ui, index, self.part(index, vec2(10.0, top + 2.0), Vec2::splat(THUMBNAIL)));
        let left = if shape.previewed().is_some() { THUMBNAIL + 14.0 } else { 10.0 };
        for (output, port) in shape.signature.outputs.iter().enumerate() {
            let rect =
                self.part(index, vec2(left, top + output as f32 * height), vec2(shape.size.x - left - 12.0, height));
            // A lone output's type says more than the word "out".
            let (text, color) = match port.name.as_str() {
                "out" => (self.canvas.board.nodes[index].outputs[output].ty.name(), self.ink.weak),
                name => (name, self.ink.text),
            };
            fit_text(ui.painter(), rect, Align2::RIGHT_CENTER, &text.replace('_', " "), self.font(TEXT_SIZE), color);
        }
        if shape.code_height > 0.0 {
            self.code(ui, index);
        }
    }

    fn thumbnail(&self, ui: &Ui, index: usize, rect: Rect) {
        let board = &self.canvas.board;
        let Some(wire) = board.nodes[index].shape.previewed().map(|output| board.wire(index, output)) else { return };
        let mut shape = RectShape::filled(rect, 4.0 * self.canvas.view.zoom, self.ink.field);
        if let Some((atlas, tiles)) = self.live.thumbnails
            && let Some(&tile) = tiles.get(&wire)
        {
            (shape.fill, shape.fill_texture_id, shape.uv) = (Color32::WHITE, atlas, tile);
        }
        ui.painter().add(shape);
        ui.painter().rect_stroke(rect, shape.rounding, Stroke::new(1.0_f32, self.ink.weak.gamma_multiply(0.3)));
    }

    pub fn input_color(&self, index: usize, row: usize) -> Color32 {
        let socket = self.canvas.board.nodes[index].inputs.get(row);
        self.port_color(socket.map(|socket| socket.ty), || End::input(&self.canvas.board, index, row))
    }

    pub fn output_color(&self, index: usize, output: usize) -> Color32 {
        let ty = self.canvas.board.nodes[index].outputs[output].ty;
        self.port_color(Some(ty), || End::Output(self.canvas.board.wire(index, output)))
    }

    /// While a wire is held, the ports that cannot take it fade.
    fn port_color(&self, ty: Option<crate::library::Type>, end: impl Fn() -> End) -> Color32 {
        let color = ty.map_or(self.ink.weak, |ty| type_color(ty, self.ink.dark));
        match &self.canvas.gesture {
            Gesture::Wire(drag) if !drag.may_reach(&self.canvas.board, &end()) => {
                color.lerp_to_gamma(self.ink.card, 0.78)
            }
            _ => color,
        }
    }

    /// An unwired port is hollow, and one with a problem or under the pointer has a ring.
    fn ports(&self, ui: &Ui, index: usize) {
        let (node, view) = (&self.canvas.board.nodes[index], &self.canvas.view);
        let radius = PORT_RADIUS * view.zoom;
        let port = |at: Pos2, color: Color32, is_wired: bool, is_hovered: bool, ring: Option<Color32>| {
            let at = view.screen(at);
            if view.zoom < widget::LEAST_ZOOM
                || self.canvas.pointer.is_some_and(|pointer| pointer.distance(at) < 2.0 * radius)
            {
                ui.painter().circle_filled(at, radius * if is_hovered { 1.4 } else { 1.0 }, color);
            }
            if !is_wired && self.detail == Detail::Rows {
                ui.painter().circle_filled(at, radius * 0.58, self.ink.card);
            }
            if let Some(ring) = ring {
                ui.painter().circle_stroke(at, radius * 1.5, Stroke::new(1.5_f32, ring));
            }
        };
        for row in 0..node.row_count() {
            let is_wired = node.inputs.get(row).is_some_and(|socket| socket.is_wired);
            let ring = self.port_problem(index, row).map(|problem| self.problem_color(problem));
            port(
                node.input_port(row),
                self.input_color(index, row),
                is_wired,
                self.hover == Hit::Input(index, row),
                ring,
            );
        }
        for (output, socket) in node.outputs.iter().enumerate() {
            let is_hovered = self.hover == Hit::Output(index, output);
            port(node.output_port(output), self.output_color(index, output), socket.is_wired, is_hovered, None);
        }
    }
}
