//! The values of the slots that only previews read.

use super::atlas::Thumbnails;
use crate::base::Value;
use crate::compile::IterationChoices;
use crate::render::materials::variant::SlotValues;
use crate::render::scene::compiled::CompiledScene;
use std::sync::Arc;

pub(super) struct PreviewValues {
    /// The scene's own, as it was given.
    pub edited: Arc<SlotValues>,
    pub iterations: IterationChoices,
}

impl PreviewValues {
    pub fn new(scene: &CompiledScene) -> PreviewValues {
        PreviewValues { edited: scene.values.clone(), iterations: IterationChoices::default() }
    }

    /// The scene with the picked iterations, and with its thumbnail's range for a node that is shown alone.
    pub fn added_to(&self, scene: &CompiledScene, thumbnails: Option<&Thumbnails>) -> CompiledScene {
        let previews = &scene.this.program.previews;
        let picked = previews.loops.iter().filter(|picked| self.iterations.contains_key(&picked.path));
        let iterations = picked.map(|picked| (picked.slot, Value::Float(picked.iteration(&self.iterations) as f32)));
        let range = previews.shown.as_ref().and_then(|shown| {
            let range = thumbnails?.captions.get(&shown.wire)?.range;
            Some((shown.range_slot, Value::Vec3(range.for_shader(shown.width))))
        });
        let mut scene = scene.clone();
        scene.values = self.edited.clone();
        for (slot, value) in iterations.chain(range) {
            Arc::make_mut(&mut scene.values).insert(slot, value);
        }
        scene
    }
}
