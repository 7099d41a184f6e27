//! The scene's panorama and its bloom, which are set from outside the Scene panel too.

use super::scene_document::SceneDocument;
use super::state::Session;
use crate::base::{Location, Problem};
use crate::scene::{Environment, Material};

/// The screen graph that the Bloom switch adds.
const BLOOM: &str = "builtin:parts/glow";

impl Session {
    /// Lights the scene in the viewport with this panorama.
    pub fn set_panorama(&mut self, panorama: Location) {
        if self.tabs.root().is_none() {
            self.new_graph();
        }
        if let Some(Err(problem)) = self.scene_mut().map(|document| document.set_panorama(&panorama)) {
            self.report("The panorama cannot be used", problem);
        }
    }

    pub fn toggle_bloom(&mut self) {
        if let Some(Err(problem)) = self.scene_mut().map(SceneDocument::toggle_bloom) {
            self.warn(problem.message);
        }
    }
}

impl SceneDocument {
    fn set_panorama(&mut self, panorama: &Location) -> Result<(), Problem> {
        let image = self.file.refer_to(panorama);
        self.edit(|scene| Environment::set_image(&mut scene.environment, image))
    }

    pub(super) fn has_panorama(&self, file: &Location) -> bool {
        self.scene().environment.as_ref().is_some_and(|environment| self.file.join(&environment.image) == *file)
    }

    pub fn has_bloom(&self) -> bool {
        self.scene().post.iter().any(is_bloom)
    }

    fn toggle_bloom(&mut self) -> Result<(), Problem> {
        if self.has_bloom() {
            self.edit(|scene| scene.post.retain(|pass| !is_bloom(pass)))
        } else {
            self.edit(|scene| scene.post.push(Material::Graph(BLOOM.into())))
        }
    }
}

fn is_bloom(pass: &Material) -> bool {
    matches!(pass, Material::Graph(path) if path == BLOOM)
}
