//! Makes an editable graph from the material of a model's slot, and puts it on that slot.

use super::files::file_type::FileType;
use super::graph_tab::SceneId;
use super::prompt::Question;
use super::scene_document::SceneItem;
use super::state::Session;
use crate::base::{Location, Problem};
use crate::import::convert_slot;
use crate::scene::{Material, Mesh, Model};
use heck::ToSnakeCase;
use std::sync::Arc;

const FAILURE: &str = "The graph cannot be made";

/// An object of a scene, with its model.
#[derive(Clone)]
struct Subject {
    scene: SceneId,
    object: usize,
    mesh: Mesh,
    model: Arc<Model>,
}

impl Session {
    /// The selected object if it is a model, or else the scene's first model.
    pub fn chosen_model(&self) -> Option<usize> {
        let document = self.scene()?;
        let objects = &document.scene().objects;
        let selected = if let Some(SceneItem::Object(index)) = document.selected { Some(index) } else { None };
        selected.into_iter().chain(0..objects.len()).find(|index| matches!(objects[*index].mesh, Mesh::Model(_)))
    }

    /// Asks where to save the graph, and with no `slot` first asks which, if the model has several.
    pub fn make_graph_from_slot(&mut self, object: usize, slot: Option<String>) {
        let (Some(root), Some(document)) = (self.tabs.root(), self.scene()) else { return };
        let Some(mesh) = document.scene().objects.get(object).map(|object| object.mesh.clone()) else { return };
        let scene = root.scene().clone();
        let scene_file = document.file.clone();
        let load = move || Ok(Subject { model: mesh.load(&scene_file)?, scene, object, mesh });
        self.in_background("reading the model", FAILURE, load, move |session, subject| {
            let slots = &subject.model.slots;
            let named = slots.iter().position(|own| Some(&own.name) == slot.as_ref());
            if let Some(slot) = named.or((slots.len() == 1).then_some(0)) {
                return session.choose_slot_graph_file(subject, slot);
            }
            let mut question = Question::list("Which material?", "The graph takes its place on the model.");
            for (index, slot) in slots.iter().enumerate() {
                let subject = subject.clone();
                let choose = move |session: &mut Session| session.choose_slot_graph_file(subject, index);
                question = question.answer(slot.name.clone(), choose);
            }
            session.ask(question.cancel("Cancel"));
        });
    }

    fn choose_slot_graph_file(&mut self, subject: Subject, slot: usize) {
        let stem = Some(subject.model.slots[slot].name.to_snake_case()).filter(|stem| !stem.is_empty());
        let suggested = self.folder().join(format!("{}.ron", stem.as_deref().unwrap_or("material")));
        self.choose_destination("Save the material's graph", FileType::GRAPH, suggested, move |session, path| {
            let model = subject.model.clone();
            let convert = move || convert_slot(&model, &model.slots[slot], &path);
            session.in_background("importing", FAILURE, convert, move |session, imported| {
                session.save_import(imported, move |session, file| {
                    if let Err(problem) = session.put_on_slot(&subject, slot, file) {
                        session.report(FAILURE, problem);
                    }
                });
            });
        });
    }

    fn put_on_slot(&mut self, subject: &Subject, slot: usize, graph: &Location) -> Result<(), Problem> {
        let is_same = |object: &crate::scene::Object| object.mesh == subject.mesh;
        let document = self.scenes.get_mut(&subject.scene);
        // The scene may have been closed or changed while the user chose.
        let Some(document) = document.filter(|it| it.scene().objects.get(subject.object).is_some_and(is_same)) else {
            self.open(graph);
            return Ok(());
        };
        let material = Material::Graph(document.file.refer_to(graph));
        let name = subject.model.slots[slot].name.as_str().into();
        document.edit(|scene| _ = scene.objects[subject.object].slots.insert(name, material.clone()))?;
        self.end_step();
        self.open_material(&material);
        Ok(())
    }
}
