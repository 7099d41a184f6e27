//! Small pictures of image files. They are decoded in the background, and only while they are on the screen.

use crate::base::{Location, Problem, Stamp};
use crate::scene::Thumbnail;
use crate::task::{Task, TaskPool};
use egui::{ColorImage, Context, Id, TextureHandle, TextureOptions};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// In pixels.
const SIDE: u32 = 128;
/// Of those that are not on the screen. That is 16 MB.
const MOST_KEPT: usize = 256;

#[derive(Clone)]
pub struct Picture {
    pub texture: TextureHandle,
    /// The file's width and height.
    pub size: [u32; 2],
}

/// What a file held when it was as its stamp says.
struct Loaded<T> {
    stamp: Stamp,
    contents: Result<T, Problem>,
}

#[derive(Default)]
struct Entry {
    loaded: Option<Loaded<Picture>>,
    /// Gives nothing if the file is as it was.
    loading: Option<Task<Option<Loaded<Thumbnail>>>>,
    /// Whether the file has been looked at since it came on the screen, and since files last changed.
    is_checked: bool,
    shown_in: u64,
}

#[derive(Default)]
struct Cache {
    entries: FxHashMap<PathBuf, Entry>,
    frame: u64,
    files_revision: u64,
}

pub struct ImageThumbnails {
    /// One thread, so that only one image is in memory at its full size.
    decoder: TaskPool,
    /// For lists of files, which must not wait behind the decoding.
    pub(super) tasks: TaskPool,
    cache: Mutex<Cache>,
}

impl ImageThumbnails {
    /// Widgets find it through `ctx` for as long as the caller keeps it.
    pub fn install(ctx: &Context, tasks: &TaskPool) -> Arc<ImageThumbnails> {
        let decoder = TaskPool::new("thumbnails", 1, tasks.wake().clone());
        let thumbnails = Arc::new(ImageThumbnails { decoder, tasks: tasks.clone(), cache: Mutex::default() });
        ctx.data_mut(|data| data.insert_temp(Id::NULL, Arc::downgrade(&thumbnails)));
        thumbnails
    }

    pub(super) fn of(ctx: &Context) -> Option<Arc<ImageThumbnails>> {
        ctx.data(|data| data.get_temp::<Weak<ImageThumbnails>>(Id::NULL))?.upgrade()
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops decoding what has left the screen, takes in what is done, and lets go of the oldest. `files_revision` grows
    /// when a file changes.
    ///
    /// Textures are replaced only here, since the window frees one before it draws the frame that let go of it.
    pub fn begin_frame(&self, ctx: &Context, files_revision: u64) {
        let mut cache = self.cache();
        let has_changed = std::mem::replace(&mut cache.files_revision, files_revision) != files_revision;
        let last_frame = cache.frame;
        cache.frame += 1;
        for entry in cache.entries.values_mut().filter(|entry| has_changed || entry.shown_in != last_frame) {
            entry.loading = None;
            entry.is_checked = false;
        }
        for entry in cache.entries.values_mut() {
            let failed = |problem| Some(Loaded { stamp: Stamp::default(), contents: Err(problem) });
            let result = Task::take_result(&mut entry.loading).and_then(|result| result.unwrap_or_else(failed));
            if let Some(Loaded { stamp, contents }) = result {
                entry.loaded = Some(Loaded { stamp, contents: contents.map(|thumbnail| upload(ctx, thumbnail)) });
            }
        }
        cache.entries.retain(|_, entry| entry.loaded.is_some() || entry.loading.is_some());
        if cache.entries.len() > MOST_KEPT {
            let mut frames: Vec<u64> = cache.entries.values().map(|entry| entry.shown_in).collect();
            frames.sort_unstable();
            let too_old = frames[frames.len() - MOST_KEPT - 1];
            cache.entries.retain(|_, entry| entry.shown_in > too_old || entry.shown_in == last_frame);
        }
    }

    /// Has every file looked at again, as when the user comes back from a paint program.
    pub fn outdate(&self) {
        self.cache().entries.values_mut().for_each(|entry| entry.is_checked = false);
    }

    #[cfg(feature = "internals")]
    pub fn is_working(&self) -> bool {
        self.cache().entries.values().any(|entry| entry.loading.is_some())
    }

    /// `None` until it has been decoded. `path` may be `builtin:NAME`.
    pub(super) fn get(&self, path: &Path) -> Option<Result<Picture, Problem>> {
        let mut cache = self.cache();
        let frame = cache.frame;
        let entry = cache.entries.entry(path.to_owned()).or_default();
        entry.shown_in = frame;
        if !std::mem::replace(&mut entry.is_checked, true) {
            let path = path.to_owned();
            let known = entry.loaded.as_ref().map(|loaded| loaded.stamp.clone());
            entry.loading = Some(self.decoder.spawn("decoding an image", move || Ok(load_if_changed(&path, known))));
        }
        entry.loaded.as_ref().map(|loaded| loaded.contents.clone())
    }
}

fn load_if_changed(path: &Path, known: Option<Stamp>) -> Option<Loaded<Thumbnail>> {
    let file = Location::new(path);
    let stamp = Some(Stamp::of(&file)).filter(|stamp| Some(stamp) != known.as_ref())?;
    Some(Loaded { stamp, contents: Thumbnail::load(&file, SIDE) })
}

fn upload(ctx: &Context, Thumbnail { image, full_size }: Thumbnail) -> Picture {
    let pixels = ColorImage::from_rgba_unmultiplied(image.mip_size(0).map(|side| side as usize), &image.mips[0]);
    let is_pixel_art = full_size.iter().all(|side| *side <= 16);
    let filter = if is_pixel_art { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
    Picture { texture: ctx.load_texture("thumbnail", pixels, filter), size: full_size }
}
