//! Joins the renderer to egui: gives it what the session has compiled, and passes its pictures and readings on.

use super::display::{Devices, Display};
use super::retired::RetiredViewports;
use crate::base::Name;
use crate::document::Wire;
use crate::edit::metrics::THUMBNAIL;
use crate::editor::canvas::NodePreviews;
use crate::editor::session::compiler::preview_source::WireMap;
use crate::editor::session::graph_tab::TabId;
use crate::editor::session::recovery::store::Store;
use crate::editor::session::state::Session;
use crate::render::{Caption, Layers, View, Viewport};
use crate::scene::{Model, Scene};
use crate::task::Wake;
use egui::{Rect, TextureId, Vec2, pos2};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Thumbnails need the scene drawn even while the viewport is hidden, but not large.
const HIDDEN_SIZE: Vec2 = Vec2::new(64.0, 36.0);
/// What has been out of date for longer is marked so. A shorter wait would only make the mark flicker.
const PATIENCE: Duration = Duration::from_millis(200);

/// What the panels want drawn in this frame.
pub struct Wanted<'a> {
    /// In pixels. `None` while the viewport is hidden.
    pub size: Option<Vec2>,
    pub pixels_per_point: f32,
    pub thumbnails: &'a [Wire],
    pub readings: &'a [Wire],
    /// A point of the picture, 0 to 1.
    pub inspected: Option<glam::Vec2>,
    /// Its layer, in place of the strongest.
    pub layer: Option<usize>,
    pub marks_non_finite: bool,
    pub times_graph: bool,
}

/// What a picture is of.
#[derive(Clone, Default)]
struct Source {
    /// The graphs, outermost first.
    breadcrumb: Vec<TabId>,
    /// The viewport's version, unless the picture was already out of date when it was drawn.
    version: Option<u64>,
}

#[derive(Clone, Default)]
struct Atlas {
    source: Source,
    tiles: FxHashMap<Wire, [f32; 4]>,
    captions: FxHashMap<Wire, Caption>,
}

/// For how long something on screen has been behind the edits without getting any nearer.
#[derive(Default)]
struct Lag {
    since: Option<Instant>,
    shown_version: Option<u64>,
}

impl Lag {
    fn update(&mut self, is_current: bool, shown_version: Option<u64>) {
        if is_current || shown_version > self.shown_version {
            self.since = None;
        }
        self.shown_version = shown_version.max(self.shown_version);
        if !is_current {
            self.since.get_or_insert_with(Instant::now);
        }
    }

    fn is_late(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() >= PATIENCE)
    }

    fn late_in(&self) -> Option<Duration> {
        PATIENCE.checked_sub(self.since?.elapsed())
    }
}

/// What the panels show of the renderer, besides its pictures' pixels.
#[derive(Default, PartialEq)]
struct Shown {
    /// The graph in the viewport and the one on the canvas.
    root: Option<TabId>,
    active: Option<TabId>,
    picture_is_late: bool,
    previews_are_late: bool,
    thumbnails_are_too_costly: bool,
    tiles: FxHashMap<Wire, Rect>,
    captions: FxHashMap<Wire, Caption>,
    solo_caption: Option<Caption>,
    readings: Option<Readings>,
    /// The rest of what is read at the inspected pixel.
    ended: FxHashSet<Wire>,
    iterations_made: FxHashMap<usize, u32>,
    layers: Layers,
    first_non_finite: Option<Name>,
}

struct Readings(FxHashMap<Wire, Vec<f32>>);

/// Compares bits, since a reading that is NaN must equal itself.
impl PartialEq for Readings {
    fn eq(&self, other: &Readings) -> bool {
        let bits = |components| bytemuck::cast_slice::<f32, u32>(components);
        let is_in_other = |(wire, own)| other.0.get(wire).is_some_and(|theirs| bits(theirs) == bits(own));
        self.0.len() == other.0.len() && self.0.iter().map(|(wire, own)| (wire, own.as_slice())).all(is_in_other)
    }
}

pub struct PreviewRenderer {
    devices: Devices,
    wake: Wake,
    viewport: Option<Viewport>,
    retired: RetiredViewports,
    picture: Display<Source>,
    atlas: Display<Atlas>,
    picture_lag: Lag,
    previews_lag: Lag,
    shown: Shown,
    is_settled: bool,
}

impl PreviewRenderer {
    pub fn new(devices: Devices, wake: Wake, unsaved: Arc<Store>) -> PreviewRenderer {
        // eframe panics on a lost device, at times in a way that runs no destructor.
        devices.window().device.set_device_lost_callback(move |_, _| _ = unsaved.flush());
        PreviewRenderer {
            devices,
            retired: RetiredViewports::new(wake.clone()),
            wake,
            viewport: None,
            picture: Display::default(),
            atlas: Display::default(),
            picture_lag: Lag::default(),
            previews_lag: Lag::default(),
            shown: Shown::default(),
            is_settled: true,
        }
    }

    /// `None` until a graph has been shown.
    pub fn viewport(&self) -> Option<&Viewport> {
        self.viewport.as_ref()
    }

    #[cfg(feature = "internals")]
    pub fn viewport_mut(&mut self) -> Option<&mut Viewport> {
        self.viewport.as_mut()
    }

    /// The mesh of one of a scene's objects, once the renderer has loaded it.
    pub fn model(&self, scene: &Scene, index: usize) -> Option<&Arc<Model>> {
        self.viewport.as_ref()?.model(index, &scene.objects.get(index)?.mesh)
    }

    pub fn picture(&self) -> Option<TextureId> {
        self.picture.id()
    }

    /// The graph that the picture is of, which for a moment after a change of tab is the last one.
    pub fn pictured_graph(&self) -> Option<TabId> {
        self.shown.root
    }

    pub fn picture_is_late(&self) -> bool {
        self.shown.picture_is_late
    }

    pub fn node_previews(&self, id: TabId) -> NodePreviews<'_> {
        if self.shown.active != Some(id) {
            return NodePreviews::default();
        }
        NodePreviews {
            thumbnails: self.atlas.id().filter(|_| !self.shown.tiles.is_empty()).map(|id| (id, &self.shown.tiles)),
            readings: self.shown.readings.as_ref().map(|readings| &readings.0),
            captions: Some(&self.shown.captions),
            ended: Some(&self.shown.ended),
            first_non_finite: self.shown.first_non_finite.as_ref(),
            are_late: self.shown.previews_are_late,
            are_too_costly: self.shown.thumbnails_are_too_costly,
        }
    }

    /// Of the node that is shown alone.
    pub fn solo_caption(&self) -> Option<&Caption> {
        self.shown.solo_caption.as_ref()
    }

    /// Those of the inspected pixel.
    pub fn layers(&self) -> &Layers {
        &self.shown.layers
    }

    /// How many iterations one of the picked loops makes at the inspected pixel, up to and with the picked one.
    pub fn iterations_made(&self, picked: usize) -> Option<u32> {
        self.shown.iterations_made.get(&picked).copied()
    }

    /// Whether the inspected pixel has nothing on it that uses the graph.
    pub fn missed(&self) -> bool {
        self.shown.readings.as_ref().is_some_and(|readings| readings.0.is_empty())
    }

    /// Whether the picture, the thumbnails and the readings on screen are current, and will get no better.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Waits for the thumbnails on screen, and reads their atlas back.
    #[cfg(feature = "internals")]
    pub fn read_atlas(&self) -> Option<image::RgbaImage> {
        self.viewport.as_ref()?.finish();
        self.atlas.read(&self.devices)
    }

    /// Call once the panels have been drawn. Gives how soon to run another frame, if one is needed.
    pub fn update(&mut self, session: &mut Session, wanted: Wanted) -> Option<Duration> {
        if self.retired.take_if_due(&mut self.viewport, &mut self.devices) {
            self.picture.forget_copy();
            self.atlas.forget_copy();
            // The next viewport counts its versions from the start.
            self.picture_lag.shown_version = None;
            self.previews_lag.shown_version = None;
        }
        let forgotten = session.files.take_forgotten();
        if let Some(viewport) = &mut self.viewport {
            forgotten.iter().for_each(|file| viewport.forget(file));
        }
        let breadcrumb: Vec<TabId> = session.tabs.breadcrumb().iter().map(|tab| tab.id).collect();
        let is_session_current = !session.is_outdated();
        let (Some(preview), Some(scene), Some(root)) =
            (session.compiler.preview(&session.tabs), session.scene(), session.tabs.root())
        else {
            self.is_settled = breadcrumb.is_empty() || session.compiler.failure().is_some();
            self.picture_lag.update(breadcrumb.is_empty(), None);
            return self.show(Shown {
                root: self.shown.root,
                picture_is_late: self.picture_lag.is_late(),
                ..Shown::default()
            });
        };
        let new = || Viewport::new(self.devices.renderer(), preview.scene.clone(), self.wake.clone());
        let viewport = self.viewport.get_or_insert_with(new);
        viewport.set_scene(preview.scene);
        viewport.pick_iterations(&root.iterations);
        viewport.pick_layer(wanted.layer);
        viewport.set_light_volume(scene.baker.result.as_ref());
        viewport.mark_non_finite(wanted.marks_non_finite);
        viewport.time_graph(wanted.times_graph);
        let version = viewport.version();
        let source = |is_current: bool| Source {
            breadcrumb: preview.breadcrumb.to_vec(),
            version: is_current.then_some(version),
        };
        let mut shown = Shown { root: self.shown.root, ..Shown::default() };

        let size = pixels(wanted.size.unwrap_or(HIDDEN_SIZE));
        let drawn = viewport.draw(&View { camera: scene.camera, size, time: root.clock.time });
        let drawn = drawn.map(|drawn| (drawn.picture.clone(), drawn.is_current));
        let pictured = drawn
            .and_then(|(picture, is_current)| self.picture.show(&self.devices, viewport, picture, source(is_current)));
        let pictured_version = pictured.as_ref().and_then(|source| source.version);
        if let Some(source) = pictured.filter(|source| source.version.is_some()) {
            shown.root = source.breadcrumb.first().copied();
        }
        let picture_is_current = is_session_current && pictured_version == Some(version);
        self.picture_lag.update(picture_is_current, pictured_version);
        shown.picture_is_late = self.picture_lag.is_late();

        // Until another subgraph's wires have been led out, what is compiled has none of them.
        let wires = Some(preview.wires).filter(|_| preview.breadcrumb == breadcrumb);
        let outer = |wanted: &[Wire]| wanted.iter().filter_map(|wire| wires?.outer(wire)).collect::<Vec<_>>();
        let thumbnails =
            viewport.thumbnails(&outer(wanted.thumbnails), pixels(Vec2::splat(THUMBNAIL * wanted.pixels_per_point)));
        let thumbnails = thumbnails.map(|drawn| {
            let source = Source { version: Some(drawn.version), ..source(false) };
            (drawn.atlas.clone(), Atlas { source, tiles: drawn.tiles.clone(), captions: drawn.captions.clone() })
        });
        shown.solo_caption = viewport.shown_caption().cloned();
        shown.thumbnails_are_too_costly = !wanted.thumbnails.is_empty() && viewport.thumbnails_are_too_costly();
        let has_thumbnails = thumbnails.is_some();
        let atlas = thumbnails.and_then(|(picture, atlas)| self.atlas.show(&self.devices, viewport, picture, atlas));
        let atlas = atlas.filter(|atlas| atlas.source.breadcrumb == breadcrumb);
        let atlas_version = atlas.as_ref().and_then(|atlas| atlas.source.version);
        let atlas_is_current = atlas_version == Some(viewport.previews_version());
        let mut previews_are_current = is_session_current && (!has_thumbnails || atlas_is_current);
        if let Some(wires) = wires {
            shown.active = breadcrumb.last().copied();
            if let Some(atlas) = atlas {
                let rect =
                    |&[left, top, right, bottom]: &[f32; 4]| Rect::from_min_max(pos2(left, top), pos2(right, bottom));
                shown.tiles = wires.inner(wanted.thumbnails, &atlas.tiles, rect);
                shown.captions = wires.inner(wanted.thumbnails, &atlas.captions, Caption::clone);
            }
            if let Some(uv) = wanted.inspected {
                let pixel = (uv * glam::UVec2::from(size).as_vec2()).as_uvec2().to_array();
                if let Some(readings) = viewport.inspect(pixel, &outer(wanted.readings)) {
                    shown.readings = Some(Readings(wires.inner(wanted.readings, &readings.values, Vec::clone)));
                    let has_ended = |wire: &&Wire| wires.outer(wire).is_some_and(|it| readings.ended.contains(&it));
                    shown.ended = wanted.readings.iter().filter(has_ended).cloned().collect();
                    shown.iterations_made = readings.iterations_made.clone();
                    shown.layers = readings.layers.clone();
                }
                previews_are_current &= viewport.readings_are_current() || root.clock.is_playing;
            }
            shown.first_non_finite = viewport.first_non_finite().filter(|_| matches!(wires, WireMap::Same)).cloned();
        }
        self.previews_lag.update(previews_are_current, atlas_version);
        shown.previews_are_late = self.previews_lag.is_late();

        let has_arrived = !(self.picture.is_behind() || has_thumbnails && self.atlas.is_behind());
        self.is_settled = picture_is_current
            && previews_are_current
            && has_arrived
            && viewport.is_settled()
            && viewport.thumbnails_are_settled();
        let delays = [viewport.again_in(), self.retired.due_in(viewport, &self.devices)];
        delays.into_iter().chain([self.show(shown)]).flatten().min()
    }

    fn show(&mut self, shown: Shown) -> Option<Duration> {
        // The panels were drawn with the old.
        let has_changed = std::mem::replace(&mut self.shown, shown) != self.shown;
        let delays = [has_changed.then_some(Duration::ZERO), self.picture_lag.late_in(), self.previews_lag.late_in()];
        delays.into_iter().flatten().min()
    }
}

fn pixels(size: Vec2) -> [u32; 2] {
    [size.x, size.y].map(|side| side.round().max(1.0) as u32)
}
