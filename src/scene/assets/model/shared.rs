//! Lets all that use a model at one time share one copy: the renderer, picking, bakes and exports.

use super::{files_named, read};
use crate::base::{Kind, Location, Problem, Stamp};
use crate::scene::model::Model;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, Weak};

struct Loaded {
    model: Weak<Model>,
    /// As they were before they were read. The model's own file is last.
    files: Vec<(Location, Stamp)>,
}

struct Loading {
    file: Location,
    percent: AtomicU32,
}

static LOADED: Mutex<Vec<Loaded>> = Mutex::new(Vec::new());
static LOADING: Mutex<Vec<Weak<Loading>>> = Mutex::new(Vec::new());
/// One for each core. Those of the task that asks are few, and the window waits on rayon's own to pose a model.
static THREADS: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let builder = rayon::ThreadPoolBuilder::new().thread_name(|_| "models".into());
    builder.build().expect("a thread can be started")
});

fn lock<T>(list: &Mutex<T>) -> MutexGuard<'_, T> {
    list.lock().unwrap_or_else(PoisonError::into_inner)
}

fn stamped(file: Location) -> (Location, Stamp) {
    let stamp = Stamp::of(&file);
    (file, stamp)
}

/// The model and its files, if something still holds it and none of them has changed.
pub(super) fn current(file: &Location) -> Option<(Arc<Model>, Vec<Location>)> {
    let mut loaded = lock(&LOADED);
    loaded.retain(|entry| entry.model.strong_count() > 0);
    let entry = loaded.iter().rfind(|entry| entry.files.last().is_some_and(|(own, _)| own == file))?;
    let is_unchanged = entry.files.iter().all(|(file, stamp)| Stamp::of(file) == *stamp);
    let model = entry.model.upgrade().filter(|_| is_unchanged)?;
    Some((model, entry.files.iter().map(|(file, _)| file.clone()).collect()))
}

pub(in crate::scene) fn load(file: &Location) -> Result<Arc<Model>, Problem> {
    if let Some((model, _)) = current(file) {
        return Ok(model);
    }
    let loading = Arc::new(Loading { file: file.clone(), percent: AtomicU32::new(0) });
    lock(&LOADING).push(Arc::downgrade(&loading));
    let report = |share: f32| _ = loading.percent.fetch_max((share * 100.0) as u32, Ordering::Relaxed);
    let own = stamped(file.clone());
    let bytes = file.read(Kind::Mesh)?;
    let files = files_named(file, &bytes).into_iter().map(stamped).chain([own]).collect();
    let model = Arc::new(THREADS.install(|| read(file, &bytes, &report))?);
    lock(&LOADED).push(Loaded { model: Arc::downgrade(&model), files });
    Ok(model)
}

/// The models that are being read, each with how far it is, from 0 to 1.
pub fn loading_models() -> Vec<(Location, f32)> {
    let mut loading = lock(&LOADING);
    loading.retain(|entry| entry.strong_count() > 0);
    let state = |entry: Arc<Loading>| (entry.file.clone(), entry.percent.load(Ordering::Relaxed) as f32 / 100.0);
    loading.iter().filter_map(Weak::upgrade).map(state).collect()
}
