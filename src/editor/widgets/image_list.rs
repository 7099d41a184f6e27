//! The images that a picker offers, as pictures: those in use, those beside the graph, and the built-in ones.

use super::thumbnails::ImageThumbnails;
use super::tile::{CAPTION, image_tile};
use crate::base::location::BUILTIN;
use crate::base::{Kind, Location};
use crate::editor::session::files::file_type::FileType;
use crate::editor::theme;
use crate::task::Task;
use egui::{Context, Id, ScrollArea, Ui, Vec2};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const TILE: f32 = 70.0;
const COLUMNS: usize = 5;
/// With room for the scroll bar.
pub(super) const WIDTH: f32 = TILE * COLUMNS as f32 + 10.0;
/// Looking beside the graph stops at either, so that a crowded folder stays quick.
const MOST_LISTED: usize = 200;
const MOST_VISITED: usize = 5000;

/// What the image pickers of the panel that is being drawn belong to.
#[derive(Clone)]
pub struct ImageContext {
    /// The graph or scene that their paths are written in.
    pub file: Location,
    /// The graph's, or the one that it would be saved in.
    pub folder: PathBuf,
    pub in_use: Arc<[Location]>,
}

impl ImageContext {
    pub fn store(self, ctx: &Context) {
        ctx.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    pub fn load(ctx: &Context) -> Option<ImageContext> {
        ctx.data(|data| data.get_temp(Id::NULL))
    }

    /// Where a written path leads. Unlike [`Location::join`] it does not ask the disk, so it can be called every frame.
    pub fn path_of(&self, written: &str) -> PathBuf {
        let folder = self.file.folder().filter(|_| !written.starts_with(BUILTIN));
        folder.unwrap_or(Path::new("")).join(written.replace('\\', "/"))
    }
}

/// The images beside a graph, found once for as long as a picker stays open.
#[derive(Clone)]
struct Beside {
    task: Arc<Task<Vec<Location>>>,
    shown_in: u64,
}

fn beside(ctx: &Context, id: Id, folder: &Path) -> Option<Arc<Task<Vec<Location>>>> {
    let shown_in = ctx.cumulative_pass_nr();
    let known = ctx.data(|data| data.get_temp::<(Id, Beside)>(Id::NULL));
    let task = match known.filter(|(owner, known)| *owner == id && known.shown_in + 1 >= shown_in) {
        Some((_, known)) => known.task,
        None => {
            let folder = folder.to_owned();
            Arc::new(ImageThumbnails::of(ctx)?.tasks.spawn("listing images", move || Ok(images_in(&folder))))
        }
    };
    ctx.data_mut(|data| data.insert_temp(Id::NULL, (id, Beside { task: task.clone(), shown_in })));
    Some(task)
}

/// Those in a folder, and then those in the folders directly inside it, such as `textures`.
fn images_in(folder: &Path) -> Vec<Location> {
    let entries = |folder: &Path| {
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).map(|entry| entry.path())
    };
    let own: Vec<PathBuf> = entries(folder).take(MOST_VISITED).collect();
    let deeper = own.iter().flat_map(|path| entries(path)).take(MOST_VISITED);
    let mut images: Vec<PathBuf> = own.iter().cloned().chain(deeper).collect();
    images.retain(|path| FileType::IMAGE.matches(path) && path.is_file());
    images.sort_by_cached_key(|path| (path.components().count(), path.to_string_lossy().to_lowercase()));
    images.into_iter().take(MOST_LISTED).map(Location::new).collect()
}

/// A click on a picture writes its path.
pub(super) fn show(ui: &mut Ui, id: Id, context: &ImageContext, written: &mut String) {
    let listing = beside(ui.ctx(), id, &context.folder);
    let beside = listing.as_ref().and_then(|task| task.peek()?.as_ref().ok()).map_or(&[][..], Vec::as_slice);
    let builtins: Vec<_> = Kind::Texture.builtins("").map(|(name, _)| Location::Builtin(name.to_owned())).collect();
    let sections = [("In use", &context.in_use[..]), ("Beside the graph", beside), ("Built in", &builtins)];
    let sections: Vec<_> = sections.into_iter().filter(|(_, files)| !files.is_empty()).collect();
    let mut sought = None;
    ui.horizontal(|ui| {
        for (heading, files) in &sections {
            if ui.link(format!("{heading} ({})", files.len())).clicked() {
                sought = Some(*heading);
            }
        }
    });
    let current = context.file.join(written);
    let height = (ui.ctx().screen_rect().height() - 240.0).min(3.6 * (TILE + CAPTION));
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::new(0.0, 2.0);
        for (heading, files) in sections {
            let label = ui.label(theme::weak(ui, heading));
            if sought == Some(heading) {
                label.scroll_to_me(Some(egui::Align::TOP));
            }
            for row in files.chunks(COLUMNS) {
                ui.horizontal(|ui| {
                    for file in row {
                        let path = PathBuf::from(file.full_name());
                        let tile = ui
                            .push_id((heading, file), |ui| image_tile(ui, TILE, &path, &file.stem(), *file == current));
                        if tile.inner.clicked() && *file != current {
                            *written = context.file.refer_to(file);
                        }
                    }
                });
            }
        }
    });
}
