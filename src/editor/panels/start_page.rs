//! The start page: ways to begin, recent files, and the examples as pictures.

use crate::base::Location;
use crate::editor::commands::command::Command;
use crate::editor::commands::queue::{Commands, Request};
use crate::editor::examples::{self, Example};
use crate::editor::session::starter::Starter;
use crate::editor::theme::{self, ThemeColors};
use crate::task::{Task, TaskPool};
use egui::{Color32, ColorImage, Margin, Rect, RichText, Sense, TextureHandle, TextureOptions, Ui, vec2};
use egui_phosphor::regular as icon;
use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

static GALLERY: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/gallery");
pub const ICON: &[u8] = include_bytes!("../../../assets/icon.png");
const NARROWEST_CARD: f32 = 200.0;
const GAP: f32 = 14.0;

type Pictures = FxHashMap<String, TextureHandle>;

pub struct StartPage {
    tasks: TaskPool,
    /// By the name of the example. They are decoded when the page is first seen.
    pictures: Option<Task<Pictures>>,
}

fn decode_pictures(ctx: &egui::Context) -> Pictures {
    let gallery = GALLERY.files().filter_map(|file| Some((file.path().file_stem()?.to_str()?, file.contents())));
    let decoded = gallery.chain([("icon", ICON)]).filter_map(|(name, bytes)| {
        // egui has no mipmaps, so a picture much larger than it is shown would shimmer.
        let side = if name == "icon" { 48.0 } else { 300.0 } * ctx.pixels_per_point();
        let image = image::load_from_memory(bytes).ok()?.thumbnail(side as u32, side as u32).into_rgba8();
        let image = ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
        Some((name.to_owned(), ctx.load_texture(name, image, TextureOptions::LINEAR)))
    });
    decoded.collect()
}

fn starter_icon(starter: Starter) -> &'static str {
    match starter {
        Starter::Surface => icon::SPHERE,
        Starter::Unlit => icon::CIRCLE,
        Starter::Particle => icon::SPARKLE,
        Starter::Volume => icon::CLOUD,
        Starter::Screen => icon::MONITOR,
        Starter::Empty => icon::FILE,
    }
}

fn shortened(name: &str) -> String {
    name.char_indices().nth(14).map_or(name.to_owned(), |(end, _)| format!("{}…", &name[..end]))
}

impl StartPage {
    pub fn new(tasks: &TaskPool) -> StartPage {
        StartPage { tasks: tasks.clone(), pictures: None }
    }

    fn picture(&self, name: &str) -> Option<egui::Image<'static>> {
        self.pictures.as_ref()?.peek()?.as_ref().ok()?.get(name).map(egui::Image::from_texture)
    }

    fn card(&self, ui: &mut Ui, example: &Example, width: f32) -> egui::Response {
        let colors = ThemeColors::of(ui.visuals());
        let (rect, response) = ui.allocate_exact_size(vec2(width, width * 9.0 / 16.0 + 30.0), Sense::click());
        let outline = if response.hovered() || response.has_focus() { colors.accent } else { Color32::TRANSPARENT };
        ui.painter().rect_filled(rect, 8.0, colors.panel);
        let (above, below) = rect.split_top_bottom_at_y(rect.bottom() - 30.0);
        if let Some(picture) = self.picture(&example.file.stem()) {
            picture.rounding(egui::Rounding { nw: 8.0, ne: 8.0, sw: 0.0, se: 0.0 }).paint_at(ui, above);
        }
        let name = egui::WidgetText::from(&example.name).into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            width - 20.0,
            egui::TextStyle::Body,
        );
        ui.painter().galley(below.left_center() + vec2(10.0, -name.size().y / 2.0), name, colors.strong);
        ui.painter().rect_stroke(rect, 8.0, (1.5, outline));
        response.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(&example.doc)
    }

    pub fn show(&mut self, ui: &mut Ui, recent: &[PathBuf], commands: &mut Commands) {
        if self.pictures.is_none() {
            let ctx = ui.ctx().clone();
            self.pictures =
                Some(self.tasks.spawn("decoding the examples' pictures", move || Ok(decode_pictures(&ctx))));
        }
        let frame =
            egui::Frame::none().fill(ThemeColors::of(ui.visuals()).panel).inner_margin(Margin::symmetric(22.0, 26.0));
        let side = egui::SidePanel::left("ways to begin").frame(frame).exact_width(290.0).resizable(false);
        let mut chosen =
            side.show_separator_line(false).show_inside(ui, |ui| self.ways_to_begin(ui, recent, commands)).inner;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            egui::Frame::none().inner_margin(Margin::symmetric(26.0, 22.0)).show(ui, |ui| {
                ui.label(RichText::new("Examples").heading().strong());
                ui.label(theme::weak(
                    ui,
                    "Each is built from ordinary nodes. Open one, read its notes, and change it.",
                ));
                ui.add_space(8.0);
                ui.spacing_mut().item_spacing = vec2(GAP, GAP);
                let columns = ((ui.available_width() + GAP) / (NARROWEST_CARD + GAP)).floor().clamp(1.0, 5.0);
                let width = ((ui.available_width() + GAP) / columns - GAP).floor().max(40.0);
                for row in examples::all().chunks(columns as usize) {
                    ui.horizontal(|ui| {
                        for example in row {
                            if self.card(ui, example, width).clicked() {
                                chosen = Some(example.file.clone());
                            }
                        }
                    });
                }
            });
        });
        commands.requests.extend(chosen.map(Request::Open));
    }

    /// Gives the recent file that was chosen.
    fn ways_to_begin(&self, ui: &mut Ui, recent: &[PathBuf], commands: &mut Commands) -> Option<Location> {
        ui.horizontal(|ui| {
            let (_, rect): (_, Rect) = ui.allocate_space(vec2(48.0, 48.0));
            if let Some(picture) = self.picture("icon") {
                picture.paint_at(ui, rect);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(RichText::new("Fogwire").size(26.0).strong());
                ui.label(theme::weak(ui, concat!("Shader graphs for WGSL, ", env!("CARGO_PKG_VERSION"))));
            });
        });
        ui.add_space(18.0);
        ui.spacing_mut().button_padding.x = 10.0;
        let width = ui.available_width();
        let starters =
            Starter::ALL.map(|starter| (starter_icon(starter), Command::starting(starter), starter.summary()));
        let files = [(icon::FOLDER_OPEN, Command::Open, ""), (icon::DOWNLOAD_SIMPLE, Command::Import, "")];
        for (sign, command, summary) in starters.into_iter().chain(files) {
            if command == Command::Open {
                ui.add_space(10.0);
            }
            let label = format!("{sign}  {}", command.label());
            let button =
                if command == Command::New { theme::primary_button(ui, label) } else { egui::Button::new(label) };
            let button =
                ui.add(button.shortcut_text(theme::weak(ui, command.keys(ui.ctx()))).min_size(vec2(width, 30.0)));
            if (if summary.is_empty() { button } else { button.on_hover_text(summary) }).clicked() {
                commands.run(command);
            }
        }
        ui.add_space(18.0);
        ui.label(RichText::new("Recent").strong());
        if recent.is_empty() {
            ui.label(theme::weak(ui, "Graphs that you open or save show here."));
        }
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        let list = egui::ScrollArea::vertical().show(ui, |ui| {
            let clicked = recent.iter().filter(|path| {
                let folder = path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
                let button = egui::Button::new(path.file_name().unwrap_or_default().to_string_lossy()).truncate();
                let button = button.shortcut_text(theme::weak(ui, shortened(&folder))).min_size(vec2(width, 24.0));
                ui.add(button).on_hover_text(path.display().to_string()).clicked()
            });
            clicked.map(Location::new).last()
        });
        list.inner
    }
}
