//! Joins the renderer to egui: tells it what has changed, and passes its pictures and readings on.

use super::Editor;
use super::canvas::NodePreviews;
use super::display::{Devices, Display};
use super::recovery::Store;
use super::sheet::SheetId;
use super::subject::{Subject, WireMap};
use crate::base::{Location, Name};
use crate::document::{Graph, Wire};
use crate::edit::metrics::THUMBNAIL;
use crate::render::{View, Viewport};
use crate::scene::{BakedVolume, Scene};
use egui::{Rect, TextureId, Vec2, pos2};
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Thumbnails need the scene drawn even while the viewport is hidden, but not large.
const HIDDEN_SIZE: Vec2 = Vec2::new(64.0, 36.0);

/// What a [`Subject`] was made from.
#[derive(Clone)]
struct Asked {
    generation: u64,
    trail: Vec<SheetId>,
    trial: Option<Arc<Graph>>,
    /// Empty outside subgraphs, where wanting other wires changes nothing.
    wires: Vec<Wire>,
}

/// The renderer, and what it was last told.
struct Showing {
    viewport: Viewport,
    asked: Asked,
    subject: Subject,
    scene: (Arc<Scene>, Location, Option<Location>),
    bake: Option<Arc<BakedVolume>>,
}

pub struct Preview {
    devices: Devices,
    showing: Option<Showing>,
    picture: Display<()>,
    atlas: Display<FxHashMap<Wire, [f32; 4]>>,
    is_drawn: bool,
    /// Where the picture is to be saved once it is at its best.
    pub saving: Option<PathBuf>,
    /// For the canvas of this graph.
    live: (Option<SheetId>, Findings),
}

#[derive(Default, PartialEq)]
struct Findings {
    tiles: FxHashMap<Wire, Rect>,
    readings: Option<Readings>,
    first_non_finite: Option<Name>,
}

struct Readings(FxHashMap<Wire, Vec<f32>>);

/// Compares bits, since a reading that is NaN must equal itself.
impl PartialEq for Readings {
    fn eq(&self, other: &Readings) -> bool {
        let bits = |lanes| bytemuck::cast_slice::<f32, u32>(lanes);
        self.0.len() == other.0.len()
            && self.0.iter().all(|(wire, lanes)| other.0.get(wire).is_some_and(|theirs| bits(theirs) == bits(lanes)))
    }
}

fn same<T>(a: Option<&Arc<T>>, b: Option<&Arc<T>>) -> bool {
    a.map(Arc::as_ptr) == b.map(Arc::as_ptr)
}

impl Preview {
    pub fn new(devices: Devices, unsaved: Arc<Store>) -> Preview {
        // eframe panics on a lost device, at times in a way that runs no destructor.
        devices.window().device.set_device_lost_callback(move |_, _| drop(unsaved.flush()));

        let (showing, picture, atlas, is_drawn, saving, live) = Default::default();
        Preview { devices, showing, picture, atlas, is_drawn, saving, live }
    }

    pub fn viewport(&self) -> Option<&Viewport> {
        self.showing.as_ref().map(|showing| &showing.viewport)
    }

    pub fn live(&self, sheet: SheetId) -> NodePreviews<'_> {
        let (_, findings) = &self.live;
        if self.live.0 != Some(sheet) {
            return NodePreviews::default();
        }
        NodePreviews {
            thumbnails: self.atlas.id().filter(|_| !findings.tiles.is_empty()).map(|id| (id, &findings.tiles)),
            readings: findings.readings.as_ref().map(|readings| &readings.0),
            first_non_finite: findings.first_non_finite.as_ref(),
        }
    }

    /// Whether the inspected pixel has nothing on it that wears the graph.
    pub fn missed(&self) -> bool {
        self.live.1.readings.as_ref().is_some_and(|readings| readings.0.is_empty())
    }

    pub fn is_working(&self) -> bool {
        self.saving.is_some() || self.viewport().is_some_and(|viewport| !viewport.is_settled())
    }
}

impl Editor {
    /// The renderer, once there is a GPU and a graph has been shown.
    pub fn viewport(&self) -> Option<&Viewport> {
        self.preview.as_ref()?.viewport()
    }

    /// What the canvas shows of the running graph: thumbnails, and values at the inspected pixel.
    pub fn live(&self) -> NodePreviews<'_> {
        self.preview.as_ref().zip(self.workspace.active_id()).map(|(preview, id)| preview.live(id)).unwrap_or_default()
    }

    /// The active graph's wires that are wanted for thumbnails, and those wanted for readings.
    fn wanted(&self) -> Option<[&[Wire]; 2]> {
        let canvas = &self.workspace.active()?.canvas;
        let thumbnails = if self.preferences.thumbnails { canvas.wanted_thumbnails() } else { &[] };
        Some([thumbnails, if self.view.inspected.is_some() { canvas.wanted_readings() } else { &[] }])
    }

    /// Brings the renderer up to date with the graph, the scene and its baked light.
    fn synchronise(&mut self) -> Option<()> {
        let forgotten = std::mem::take(&mut self.workspace.forgotten);
        self.preview.as_ref()?;
        self.load_stages();
        let generation = self.workspace.refresh();
        let (trail, canvas) = (self.workspace.trail(), &self.workspace.active()?.canvas);
        let solo = canvas.solo().cloned();
        let wires =
            if trail.len() > 1 { [self.wanted()?.concat(), Vec::from_iter(solo.clone())].concat() } else { Vec::new() };
        let asked = Asked {
            generation,
            trail: trail.iter().map(|sheet| sheet.id).collect(),
            trial: canvas.pending_graph().cloned(),
            wires,
        };
        let stage = self.stages.get(&super::Stage::file_for(trail[0]))?;
        let preview = self.preview.as_mut()?;
        let showing = match &mut preview.showing {
            Some(showing) => showing,
            empty => {
                let (subject, ctx) = (Subject::of(&mut self.workspace, stage, &asked.wires)?, self.ctx.clone());
                let wake = move || ctx.request_repaint();
                let viewport = Viewport::new(
                    preview.devices.renderer(),
                    subject.project.clone(),
                    subject.scene(stage),
                    stage.file.clone(),
                    wake,
                );
                let scene = (stage.scene().clone(), stage.file.clone(), subject.displaced().cloned());
                empty.insert(Showing { viewport, asked: asked.clone(), subject, scene, bake: None })
            }
        };
        forgotten.iter().for_each(|file| showing.viewport.forget(file));
        let old = &showing.asked;
        if (old.generation, &old.trail, &old.wires) != (generation, &asked.trail, &asked.wires)
            || !same(old.trial.as_ref(), asked.trial.as_ref())
        {
            showing.subject = Subject::of(&mut self.workspace, stage, &asked.wires)?;
            showing.viewport.set_graph(showing.subject.project.clone());
            showing.asked = asked;
        }
        let (scene, file, displaced) = &showing.scene;
        if !Arc::ptr_eq(scene, stage.scene())
            || *file != stage.file
            || displaced.as_ref() != showing.subject.displaced()
        {
            showing.bake.take_if(|_| *file != stage.file);
            showing.viewport.set_scene(showing.subject.scene(stage), stage.file.clone());
            showing.scene = (stage.scene().clone(), stage.file.clone(), showing.subject.displaced().cloned());
        }
        if let Some(bake) = stage.baker.result.as_ref().filter(|bake| !same(Some(bake), showing.bake.as_ref())) {
            showing.viewport.set_light_volume(showing.bake.insert(bake.clone()));
        }
        showing.viewport.set_solo(solo.and_then(|wire| showing.subject.wires.outer(&wire)));
        showing.viewport.mark_non_finite(self.view.highlight_non_finite);
        showing.viewport.time_graph(self.workspace.active()?.canvas.wants_costs());
        Some(())
    }

    /// Draws the scene at a size in pixels, if anything has changed.
    pub(super) fn draw_preview(&mut self, size: Vec2) -> Option<TextureId> {
        self.synchronise()?;
        let shot = View { camera: self.stage()?.camera, size: pixels(size), time: self.view.time };
        let preview = self.preview.as_mut()?;
        preview.is_drawn = true;
        let viewport = &mut preview.showing.as_mut()?.viewport;
        let picture = viewport.draw(&shot)?.picture.clone();
        preview.picture.show(&preview.devices, viewport, picture, ());
        preview.picture.id()
    }

    /// Call once the panels have been drawn.
    pub(super) fn update_preview(&mut self) -> Option<()> {
        let wants_light = self.viewport().is_some_and(|viewport| viewport.renderer().needs().light_volume);
        let (ctx, dragging) = (self.ctx.clone(), self.is_dragging());
        let stage = self.stage_mut()?;
        let scene = stage.scene().clone();
        stage.baker.update(&ctx, &scene, &stage.file, wants_light, dragging);

        let is_hidden = !self.preview.as_ref()?.is_drawn;
        if is_hidden {
            self.draw_preview(HIDDEN_SIZE);
        }
        let (findings, active) = (self.gather_findings(is_hidden).unwrap_or_default(), self.workspace.active_id());
        let preview = self.preview.as_mut()?;
        preview.is_drawn = false;
        if std::mem::replace(&mut preview.live, (active, findings)) != preview.live {
            ctx.request_repaint();
        }
        preview.viewport()?.again_in().into_iter().for_each(|delay| ctx.request_repaint_after(delay));
        self.save_picture_when_ready()
    }

    fn gather_findings(&mut self, is_hidden: bool) -> Option<Findings> {
        self.synchronise()?;
        let [for_thumbnails, for_readings] = self.wanted()?.map(<[Wire]>::to_vec);
        let scale = self.ctx.pixels_per_point();
        let size = if is_hidden { HIDDEN_SIZE } else { self.view.picture_rect.size() * scale };
        let Preview { devices, atlas, showing, .. } = self.preview.as_mut()?;
        let Showing { viewport, subject: Subject { wires, .. }, .. } = showing.as_mut()?;
        let outer = |wanted: &[Wire]| wanted.iter().filter_map(|wire| wires.outer(wire)).collect::<Vec<_>>();

        let thumbnails = viewport.thumbnails(&outer(&for_thumbnails), pixels(Vec2::splat(THUMBNAIL * scale)));
        let thumbnails = thumbnails.map(|thumbnails| (thumbnails.atlas.clone(), thumbnails.tiles.clone()));
        let tiles =
            thumbnails.and_then(|(picture, tiles)| atlas.show(devices, viewport, picture, tiles)).map(|tiles| {
                let rect =
                    |&[left, top, right, bottom]: &[f32; 4]| Rect::from_min_max(pos2(left, top), pos2(right, bottom));
                wires.inner(&for_thumbnails, &tiles, rect)
            });
        let readings = self.view.inspected.and_then(|(uv, _)| {
            let pixel = (uv * glam::UVec2::from(pixels(size)).as_vec2()).as_uvec2().to_array();
            Some(Readings(wires.inner(
                &for_readings,
                &viewport.inspect(pixel, &outer(&for_readings))?.values,
                Vec::clone,
            )))
        });
        let first_non_finite = viewport.first_non_finite().filter(|_| matches!(wires, WireMap::Same)).cloned();
        Some(Findings { tiles: tiles.unwrap_or_default(), readings, first_non_finite })
    }
}

fn pixels(size: Vec2) -> [u32; 2] {
    [size.x, size.y].map(|side| side.round().max(1.0) as u32)
}
