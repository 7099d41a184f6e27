//! Browses folders for an image, with a picture of each.

use super::modal::{Reply, buttons_where, modal};
use super::system_chooser::{SystemChooser, SystemDialogs};
use crate::base::Problem;
use crate::editor::session::files::file_type::FileType;
use crate::editor::session::prompt::Access;
use crate::editor::theme;
use crate::editor::widgets::{CAPTION, folder_tile, image_tile, select_all};
use crate::task::{Task, TaskPool};
use egui::{Align, Id, Layout, ScrollArea, TextEdit, Ui, vec2};
use egui_phosphor::regular as icon;
use std::path::{Path, PathBuf};

const TILE: f32 = 104.0;
const MOST_LISTED: usize = 20_000;

struct Entry {
    path: PathBuf,
    name: String,
    /// For sorting and searching.
    lowercase: String,
    is_folder: bool,
}

pub struct ImageChooser {
    title: &'static str,
    /// What to call each, and where it is. The first is where the chooser started.
    places: Vec<(String, PathBuf)>,
    folder: PathBuf,
    /// Started when the folder is first shown.
    entries: Option<Task<Vec<Entry>>>,
    /// The path field's text. It is relative to the folder, unless it is absolute.
    typed: String,
    search: String,
    /// Whether the path field is to take the keyboard.
    is_new: bool,
    /// Shows instead while it is open. It reaches more places, but has no pictures of most formats.
    system: Option<SystemChooser>,
}

fn list(folder: &Path) -> Result<Vec<Entry>, Problem> {
    let found = folder.read_dir().map_err(|error| Problem::error(format!("This folder cannot be read: {error}")))?;
    let entries = found.flatten().map(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        Entry { is_folder: entry.path().is_dir(), path: entry.path(), lowercase: name.to_lowercase(), name }
    });
    let is_listed =
        |entry: &Entry| !entry.name.starts_with('.') && (entry.is_folder || FileType::IMAGE.matches(&entry.path));
    let mut entries: Vec<Entry> = entries.filter(is_listed).take(MOST_LISTED).collect();
    entries.sort_by(|a, b| (!a.is_folder, &a.lowercase).cmp(&(!b.is_folder, &b.lowercase)));
    Ok(entries)
}

fn places(start: &Path) -> Vec<(String, PathBuf)> {
    let mut places = vec![("Beside the graph".to_owned(), start.to_owned())];
    if let Some(user) = directories::UserDirs::new() {
        let usual = [
            ("Home", Some(user.home_dir())),
            ("Desktop", user.desktop_dir()),
            ("Downloads", user.download_dir()),
            ("Pictures", user.picture_dir()),
        ];
        places.extend(usual.into_iter().filter_map(|(name, path)| Some((name.to_owned(), path?.to_owned()))));
    }
    let drives = ('C'..='Z').filter(|_| cfg!(windows)).map(|letter| format!("{letter}:\\"));
    places.extend(drives.filter(|drive| Path::new(drive).exists()).map(|drive| (drive.clone(), drive.into())));
    places
}

impl ImageChooser {
    pub fn new(title: &'static str, folder: PathBuf) -> ImageChooser {
        let places = places(&folder);
        ImageChooser {
            title,
            places,
            folder,
            entries: None,
            typed: String::new(),
            search: String::new(),
            is_new: true,
            system: None,
        }
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.entries.as_ref().is_none_or(|task| task.peek().is_none())
    }

    pub fn show(&mut self, ctx: &egui::Context, tasks: &TaskPool) -> Reply<PathBuf> {
        match self.system.as_mut().map(|system| system.show(ctx)) {
            Some(Reply::Cancelled) => self.system = None,
            Some(reply) => return reply,
            None => {}
        }
        if self.entries.is_none() {
            let folder = self.folder.clone();
            self.entries = Some(tasks.spawn("listing a folder", move || list(&folder)));
        }
        let (opened, button) = modal(ctx, "image chooser", 7.0 * TILE + 12.0, |ui| {
            ui.heading(self.title);
            let place = self.toolbar(ui);
            let height = (ctx.screen_rect().height() * 0.86 - 210.0).clamp(100.0, 520.0);
            let tile = self.grid(ui, height);
            self.path_field(ui);
            (place.or(tile), buttons_where(ui, &["Open", "Cancel"], self.typed_path().is_some()))
        });
        match opened.or_else(|| self.typed_path().filter(|_| button == Some(0))) {
            _ if button == Some(1) => Reply::Cancelled,
            Some(path) if path.is_dir() => {
                self.folder = dunce::canonicalize(&path).unwrap_or(path);
                self.entries = None;
                self.typed.clear();
                self.search.clear();
                self.is_new = true;
                ctx.request_repaint();
                Reply::Open
            }
            Some(path) if path.is_file() => Reply::Chosen(path),
            _ => Reply::Open,
        }
    }

    /// Where the path field leads, if anything is there. A path that is copied from a file manager may have quotes.
    fn typed_path(&self) -> Option<PathBuf> {
        let typed = Some(self.typed.trim().trim_matches('"')).filter(|typed| !typed.is_empty())?;
        Some(self.folder.join(typed)).filter(|path| path.exists())
    }

    /// Gives the folder that was asked for.
    fn toolbar(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut asked = None;
        ui.horizontal_wrapped(|ui| {
            for (name, path) in &self.places {
                if ui.selectable_label(*path == self.folder, name).clicked() {
                    asked = Some(path.clone());
                }
            }
            if let Some(system) = SystemDialogs::of(ui.ctx())
                && ui.button("Browse…").clicked()
            {
                let access = Access::Read { folder: self.folder.clone() };
                self.system = Some(system.file(self.title, FileType::IMAGE, access));
                ui.ctx().request_repaint();
            }
        });
        ui.horizontal(|ui| {
            if theme::icon_button(ui, icon::ARROW_UP, false).on_hover_text("The folder above").clicked() {
                asked = self.folder.parent().map(Path::to_owned);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.add(TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(150.0));
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
                });
            });
        });
        asked
    }

    /// Gives the folder that was clicked, or the image that was double-clicked.
    fn grid(&mut self, ui: &mut Ui, height: f32) -> Option<PathBuf> {
        let listing = self.entries.as_ref().and_then(Task::peek);
        let search = self.search.trim().to_lowercase();
        let entries = listing.into_iter().flatten().flatten().filter(|entry| entry.lowercase.contains(&search));
        let entries: Vec<&Entry> = entries.collect();
        let columns = ((ui.available_width() - 10.0) / TILE).max(1.0) as usize;
        let area = ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        let area = area.max_height(height).min_scrolled_height(height);
        let mut opened = None;
        area.show_rows(ui, TILE + CAPTION, entries.len().div_ceil(columns), |ui, rows| {
            match listing {
                Some(Err(problem)) => _ = ui.colored_label(ui.visuals().warn_fg_color, &problem.message),
                Some(Ok(_)) if entries.is_empty() => _ = ui.label(theme::weak(ui, "There are no images here.")),
                _ => {}
            }
            for row in entries.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing = vec2(0.0, 0.0);
                    for Entry { path, name, is_folder, .. } in row {
                        if *is_folder {
                            if folder_tile(ui, TILE, name).clicked() {
                                opened = Some(path.clone());
                            }
                            continue;
                        }
                        let tile = image_tile(ui, TILE, path, name, *name == self.typed);
                        // The first click of the two must have been on it too, and not on the folder that led here.
                        if tile.double_clicked() && *name == self.typed {
                            opened = Some(path.clone());
                        } else if tile.clicked() {
                            self.typed = name.clone();
                        }
                    }
                });
            }
        });
        opened
    }

    fn path_field(&mut self, ui: &mut Ui) {
        let id = Id::new("image chooser's path");
        // It keeps the keyboard after Enter, since what was typed may have led nowhere.
        let field = TextEdit::singleline(&mut self.typed).id(id).return_key(None);
        ui.add(field.hint_text("File name, or a path").desired_width(f32::INFINITY));
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(ui.ctx(), id, &self.typed);
        }
    }
}
