//! A scene that is open in the editor: its edits, its camera and its selection. Graphs that name one scene share it.

use super::baker::Baker;
use super::sheet::{Fingerprint, Sheet, SheetId};
use crate::base::{Kind, Location, Problem};
use crate::scene::{Camera, DEFAULT_SCENE, Material, Mesh, Object, Scene, scene_of};
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

const UNDO_DEPTH: usize = 200;

/// Something in a scene, by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Object(usize),
    Light(usize),
}

/// The state of the graph on the canvas, by which one Undo serves both the graph and its scene in order.
pub type Moment = (SheetId, u64);

pub struct Stage {
    pub file: Location,
    /// Why the file cannot be shown. The default scene stands in for it.
    pub problem: Option<Problem>,
    /// Where the user is looking. It is no part of the scene until they say so.
    pub camera: Camera,
    pub selected: Option<Item>,
    pub(super) baker: Baker,
    pub(super) fingerprint: Option<Fingerprint>,
    scene: Arc<Scene>,
    /// The scene when the last gesture ended.
    settled: Arc<Scene>,
    saved: Arc<Scene>,
    /// Steps to undo and to redo.
    steps: [Vec<(Arc<Scene>, Moment)>; 2],
    revision: u64,
}

impl Stage {
    /// The file of the scene that a graph is shown in.
    pub fn file_for(sheet: &Sheet) -> Location {
        scene_of(sheet.graph(), &sheet.file)
    }

    pub fn load(file: &Location) -> Stage {
        let text = file.read_text(Kind::Scene);
        let fingerprint = text.as_deref().ok().map(Fingerprint::of);
        let (scene, problem) = match text.and_then(|text| Scene::from_ron(&text, file)) {
            Ok(scene) => (scene, None),
            Err(problem) => {
                (Scene::load(&Location::new(DEFAULT_SCENE)).expect("the default scene is valid"), Some(problem))
            }
        };
        let scene = Arc::new(scene);
        Stage {
            file: file.clone(),
            problem,
            camera: scene.camera,
            selected: None,
            baker: Baker::default(),
            fingerprint,
            settled: scene.clone(),
            saved: scene.clone(),
            scene,
            steps: Default::default(),
            revision: 0,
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
        self.file.stem().into_owned()
    }

    pub fn is_saved(&self) -> bool {
        Arc::ptr_eq(&self.scene, &self.saved)
    }

    pub(super) fn changed_on_disk(&self) -> bool {
        self.file.path().is_some_and(|path| path.exists())
            && Fingerprint::on_disk(&self.file, Kind::Scene) != self.fingerprint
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

    pub(super) fn remove_selected(&mut self) -> Option<()> {
        let item = self.selected.take()?;
        let remove = |scene: &mut Scene| match item {
            Item::Object(index) => _ = scene.objects.remove(index),
            Item::Light(index) => _ = scene.lights.remove(index),
        };
        self.edit(remove).ok()
    }

    /// Adds a model that wears the graph, in the middle of the picture and at a size that fits it.
    pub(super) fn add_model(&mut self, model: &Location, (low, high): (Vec3, Vec3)) -> Result<(), Problem> {
        // A plain scene exists to show one mesh, so the model takes its place.
        let is_plain = self.file.path().is_none() && self.scene().objects.len() <= 2;
        let size = if is_plain { 1.0 } else { self.camera.view_height() * 0.4 };
        let scale = size / (high - low).max_element().max(1e-3);
        let object = Object {
            name: model.stem().into_owned(),
            at: self.camera.target - (low + high) / 2.0 * scale,
            scale: Vec3::splat(scale),
            ..Object::new(Mesh::Gltf(self.file.refer_to(model)), Material::This)
        };
        self.edit(|scene| {
            scene.objects.retain(|object| !is_plain || object.material != Material::This);
            scene.objects.push(object);
        })?;
        self.selected = Some(Item::Object(self.scene().objects.len() - 1));
        Ok(())
    }

    fn set(&mut self, scene: Arc<Scene>) {
        self.selected = self.selected.filter(|&item| match item {
            Item::Object(index) => index < scene.objects.len(),
            Item::Light(index) => index < scene.lights.len(),
        });
        self.scene = scene;
        self.revision += 1;
    }

    pub(super) fn end_step(&mut self, moment: Moment) {
        if !Arc::ptr_eq(&self.scene, &self.settled) {
            let [undo, redo] = &mut self.steps;
            undo.push((std::mem::replace(&mut self.settled, self.scene.clone()), moment));
            undo.drain(..undo.len().saturating_sub(UNDO_DEPTH));
            redo.clear();
        }
    }

    /// When the step that would be undone or redone next was made.
    pub(super) fn next_step(&self, redo: bool) -> Option<Moment> {
        self.steps[usize::from(redo)].last().map(|(_, moment)| *moment)
    }

    pub(super) fn take_step(&mut self, redo: bool) {
        if let Some((scene, moment)) = self.steps[usize::from(redo)].pop() {
            self.steps[usize::from(!redo)].push((std::mem::replace(&mut self.settled, scene.clone()), moment));
            self.set(scene);
        }
    }

    pub(super) fn mark_saved(&mut self, fingerprint: Fingerprint) {
        (self.saved, self.fingerprint, self.problem) = (self.scene.clone(), Some(fingerprint), None);
    }

    /// Takes what the file holds now, as a step that can be undone. A broken file leaves the picture as it is.
    pub(super) fn reload(&mut self) {
        let fresh = Stage::load(&self.file);
        (self.problem, self.fingerprint) = (fresh.problem, fresh.fingerprint);
        if self.problem.is_none() {
            if fresh.camera != self.saved.camera {
                self.camera = fresh.camera;
            }
            self.saved = fresh.saved;
            self.set(fresh.scene);
        }
    }
}

/// The scenes of the open graphs, and any others that hold unsaved edits.
pub type Stages = BTreeMap<Location, Stage>;
