//! An open scene: its edits, its camera and its selection.

use super::files::disk_state::{DiskState, Fingerprint};
use super::graph_tab::TabId;
use super::light_baker::LightBaker;
use crate::base::{Kind, Location, Problem, Stamp};
use crate::document::{Domain, Graph};
use crate::scene::{
    Camera, DEFAULT_SCENE, Light, Material, MaterialField, Mesh, Model, Object, Scene, transformed_box,
};
use glam::Vec3;
use std::sync::Arc;

const UNDO_DEPTH: usize = 200;

/// Something in a scene, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SceneItem {
    Object(usize),
    Light(usize),
}

/// Where in a scene a material is named.
#[derive(Clone, Debug, PartialEq)]
pub enum MaterialPlace {
    Object(usize, MaterialField),
    /// Among the screen graphs; one past the last is a new one.
    Screen(usize),
}

/// The state of the graph on the canvas, by which one Undo serves both the graph and its scene in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphState {
    pub tab: TabId,
    pub state: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

/// The scene at the end of a gesture, and the number that names it.
#[derive(Clone)]
struct Version {
    scene: Arc<Scene>,
    state: u64,
}

struct Step {
    leads_to: Version,
    made_at: GraphState,
}

pub struct SceneDocument {
    pub file: Location,
    /// Where the user is looking. It is no part of the scene until they say so.
    pub camera: Camera,
    pub selected: Option<SceneItem>,
    pub baker: LightBaker,
    /// With no fingerprint, the file could not be read and the default scene stands in for it.
    pub(super) disk: DiskState,
    /// The file just before it was first read.
    pub(super) stamp: Stamp,
    scene: Arc<Scene>,
    settled: Version,
    saved_state: u64,
    /// The camera that the file gives.
    saved_camera: Camera,
    undo: Vec<Step>,
    redo: Vec<Step>,
    revision: u64,
    /// A model that is still held is shared, so the renderer does not read its file again.
    _added_model: Option<Arc<Model>>,
}

impl SceneDocument {
    pub(super) fn load(file: &Location) -> SceneDocument {
        let stamp = Stamp::of(file);
        let loaded = file.read_text(Kind::Scene).and_then(|text| Ok((Scene::from_ron(&text, file)?, text)));
        let (scene, disk) = match loaded {
            Ok((scene, text)) => (scene, DiskState::holding(Fingerprint::of(&text))),
            Err(problem) => {
                let stand_in = Scene::load(&Location::new(DEFAULT_SCENE)).expect("the default scene is valid");
                // The compiler reports a scene that is not there, on the graph that names it.
                let problem = file.check(Kind::Scene).is_ok().then_some(problem);
                (stand_in, DiskState { problem, ..DiskState::default() })
            }
        };
        let scene = Arc::new(scene);
        SceneDocument {
            file: file.clone(),
            camera: scene.camera,
            selected: None,
            baker: LightBaker::default(),
            disk,
            stamp,
            settled: Version { scene: scene.clone(), state: 0 },
            saved_state: 0,
            saved_camera: scene.camera,
            scene,
            undo: Vec::new(),
            redo: Vec::new(),
            revision: 0,
            _added_model: None,
        }
    }

    /// A new `Arc` after each change.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn name(&self) -> String {
        let stem = self.file.stem();
        stem.strip_suffix(".scene").unwrap_or(&stem).to_owned()
    }

    pub fn is_saved(&self) -> bool {
        !self.is_edited() && !self.disk.is_missing
    }

    /// Changes the scene, unless that would make one that no file could hold.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<(), Problem> {
        let mut scene = Scene::clone(&self.scene);
        change(&mut scene);
        scene.check()?;
        if scene != *self.scene {
            self.set(Arc::new(scene));
        }
        Ok(())
    }

    pub fn remove_selected(&mut self) -> Result<(), Problem> {
        match self.selected.take() {
            Some(SceneItem::Object(index)) => self.edit(|scene| _ = scene.objects.remove(index)),
            Some(SceneItem::Light(index)) => self.edit(|scene| _ = scene.lights.remove(index)),
            None => Ok(()),
        }
    }

    /// Selects the copy, which stands to the right of the original so that both can be seen.
    pub fn duplicate_selected(&mut self, width: Option<f32>) -> Result<(), Problem> {
        let Some(item) = self.selected else { return Ok(()) };
        let room = self.camera.view_height() * 0.5;
        let shift = self.camera.axes()[0] * width.map_or(room * 0.2, |width| (width * 1.1).min(room));
        let shift = (shift * 1e3).round() / 1e3;
        self.edit(|scene| match item {
            SceneItem::Object(index) => {
                let original = scene.objects[index].clone();
                scene.objects.push(Object { at: original.at + shift, ..original });
            }
            SceneItem::Light(index) => {
                let mut light = scene.lights[index];
                if let Light::Point { position, .. } | Light::Spot { position, .. } = &mut light {
                    *position += shift;
                }
                scene.lights.push(light);
            }
        })?;
        self.selected = Some(match item {
            SceneItem::Object(_) => SceneItem::Object(self.scene.objects.len() - 1),
            SceneItem::Light(_) => SceneItem::Light(self.scene.lights.len() - 1),
        });
        Ok(())
    }

    /// Adds a model where it can be seen, with its first clip. `graph` is the one being shown.
    ///
    /// Where a built-in scene shows the graph on one stand-in, such as a ball or a vase, the model takes its place.
    pub(super) fn add_model(&mut self, file: &Location, model: Arc<Model>, graph: &Graph) -> Result<(), Problem> {
        let objects = &self.scene.objects;
        let users: Vec<usize> = (0..objects.len()).filter(|index| objects[*index].material == Material::This).collect();
        let is_screen = graph.settings.material.domain == Domain::Screen;
        let suits_models = objects.len() <= 2 || graph.nodes.values().any(|node| node.op == "mesh_material");
        let stand_in = match users[..] {
            [index] if self.file.path().is_none() && suits_models => Some(index),
            _ => None,
        };
        let [room_low, room_high] = match stand_in.map(|index| &objects[index]) {
            Some(object) => {
                let (low, high) = object.mesh.load(&self.file)?.geometry.bounds();
                transformed_box(object.world_from_local(0.0), low, high)
            }
            None => {
                // In front of whatever stands at the camera's target.
                let centre = self.camera.target.lerp(self.camera.eye, 0.35);
                let reach = self.camera.view_height() * 0.2;
                [centre - reach, centre + reach]
            }
        };
        let animation = model.clip_names().next().map(str::to_owned);
        let (low, high) = model.geometry_at(animation.as_deref(), 0.0).bounds();
        let scale = (room_high - room_low).max_element() / (high - low).max_element().max(1e-3);
        let base = |low: Vec3, high: Vec3| low.midpoint(high).with_y(low.y);
        let object = Object {
            name: file.stem().into_owned(),
            at: base(room_low, room_high) - base(low, high) * scale,
            scale: Vec3::splat(scale),
            animation,
            overlay: users.iter().find_map(|index| objects[*index].overlay.clone()),
            ..Object::new(Mesh::Model(self.file.refer_to(file)), if is_screen { Material::Own } else { Material::This })
        };
        self.edit(|scene| {
            if let Some(index) = stand_in {
                scene.objects.remove(index);
            }
            scene.objects.push(object);
        })?;
        self.selected = Some(SceneItem::Object(self.scene().objects.len() - 1));
        self._added_model = Some(model);
        Ok(())
    }

    /// Whether it differs from what its file held.
    pub(super) fn is_edited(&self) -> bool {
        !Arc::ptr_eq(&self.scene, &self.settled.scene) || self.settled.state != self.saved_state
    }

    /// Names the last finished step. Undo and redo bring back the number that a state had.
    pub(super) fn state(&self) -> u64 {
        self.settled.state
    }

    pub(super) fn end_step(&mut self, made_at: GraphState) {
        if Arc::ptr_eq(&self.scene, &self.settled.scene) {
            return;
        }
        let version = Version { scene: self.scene.clone(), state: self.revision };
        self.undo.push(Step { leads_to: std::mem::replace(&mut self.settled, version), made_at });
        self.undo.drain(..self.undo.len().saturating_sub(UNDO_DEPTH));
        self.redo.clear();
    }

    /// Takes back the edits since the last step ended.
    pub(super) fn cancel_step(&mut self) {
        self.set(self.settled.scene.clone());
    }

    /// When the step that would be undone or redone next was made.
    pub(super) fn next_step(&self, direction: Direction) -> Option<GraphState> {
        self.steps(direction).last().map(|step| step.made_at)
    }

    pub(super) fn step(&mut self, direction: Direction) {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        if let Some(mut step) = from.pop() {
            std::mem::swap(&mut self.settled, &mut step.leads_to);
            to.push(step);
            self.set(self.settled.scene.clone());
        }
    }

    /// Undoes or redoes one step if that leads to `state`, and tells whether it did.
    pub(super) fn step_to(&mut self, state: u64) -> bool {
        let leads_there =
            |direction: &Direction| self.steps(*direction).last().is_some_and(|step| step.leads_to.state == state);
        if let Some(direction) = [Direction::Undo, Direction::Redo].into_iter().find(leads_there) {
            self.step(direction);
        }
        self.state() == state
    }

    pub(super) fn clear_redo(&mut self) {
        self.redo.clear();
    }

    pub(super) fn mark_saved_at(&mut self, state: u64, fingerprint: Fingerprint) {
        self.saved_state = state;
        self.saved_camera = self.scene.camera;
        self.disk = DiskState::holding(fingerprint);
    }

    /// Takes what the file holds now, as a step that can be undone.
    pub(super) fn reload(&mut self, scene: Scene, fingerprint: Fingerprint, made_at: GraphState) {
        if scene.camera != self.saved_camera {
            self.camera = scene.camera;
        }
        self.set(Arc::new(scene));
        self.end_step(made_at);
        self.mark_saved_at(self.state(), fingerprint);
    }

    /// Moves it to another file, history included, so that undo brings back no stale path.
    pub(super) fn relocate(&mut self, to: &Location) {
        let from = std::mem::replace(&mut self.file, to.clone());
        let was_settled = Arc::ptr_eq(&self.scene, &self.settled.scene);
        let history = self.undo.iter_mut().chain(&mut self.redo).map(|step| &mut step.leads_to.scene);
        for scene in history.chain([&mut self.settled.scene, &mut self.scene]) {
            Arc::make_mut(scene).relocate(&from, to);
        }
        self.set(if was_settled { self.settled.scene.clone() } else { self.scene.clone() });
    }

    fn steps(&self, direction: Direction) -> &[Step] {
        match direction {
            Direction::Undo => &self.undo,
            Direction::Redo => &self.redo,
        }
    }

    fn set(&mut self, scene: Arc<Scene>) {
        self.selected = self.selected.filter(|&item| match item {
            SceneItem::Object(index) => index < scene.objects.len(),
            SceneItem::Light(index) => index < scene.lights.len(),
        });
        self.scene = scene;
        self.revision += 1;
    }
}
