//! Estimates a picture's work from how many times each graph shades a pixel.

use super::draw_item::Draw;
use super::renderer::SceneRenderer;
use super::view::View;
use crate::document::{Blend, Cull};
use crate::render::device::pacing::Work;
use crate::render::materials::host::ObjectUniform;
use crate::render::materials::pipelines::{DrawKind, Purpose};
use crate::render::materials::variant::MaterialVariant;
use glam::{Mat4, Vec2, Vec4Swizzles};

/// Drawing a panorama, in operations for a pixel.
const BACKGROUND_WORK: f64 = 100.0;

/// The low and high screen positions of the draws' boxes.
pub fn covered(draws: &[Draw], objects: &[ObjectUniform], clip_from_world: Mat4) -> [Vec2; 2] {
    const WHOLE: [Vec2; 2] = [Vec2::ZERO, Vec2::ONE];
    if draws.iter().any(|draw| draw.item.mesh.is_none()) {
        return WHOLE;
    }
    let [mut low, mut high] = [Vec2::ONE, Vec2::ZERO];
    for corner in draws.iter().map(|draw| &objects[draw.item.index]).flat_map(ObjectUniform::corners) {
        let clip = clip_from_world * corner.extend(1.0);
        if clip.w <= 0.0 {
            return WHOLE;
        }
        let uv = clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5;
        low = low.min(uv);
        high = high.max(uv);
    }
    [low, high]
}

/// For one pixel. `share` gives how much of the pixels in question a box covers, from its width and height on screen.
pub fn work_of<'a>(
    draws: impl Iterator<Item = Draw<'a>>,
    objects: &[ObjectUniform],
    clip_from_world: Mat4,
    share: fn(Vec2) -> f32,
) -> Work {
    MaterialVariant::work_in_layers(draws.map(|draw| {
        let layers = layers(&draw).map_or(0.0, |layers| {
            let [low, high] = covered(&[draw], objects, clip_from_world);
            layers * share((high.min(Vec2::ONE) - low.max(Vec2::ZERO)).max(Vec2::ZERO))
        });
        (&draw.instance.variant, f64::from(layers))
    }))
}

/// How many times it shades a pixel of its box. `None` if the depth test lets about one surface through.
fn layers(draw: &Draw) -> Option<f32> {
    let MaterialVariant { program, pipeline, .. } = &*draw.instance.variant;
    let material = program.material;
    let is_solid = material.blend == Blend::Opaque && material.depth_test && !program.discards();
    let is_solid = is_solid || pipeline.purpose == Purpose::Deferred;
    // The main draw answers for both.
    if is_solid && pipeline.purpose != Purpose::Results || draw.kind == DrawKind::BackFaces {
        return None;
    }
    let Some(mesh) = draw.item.loaded_mesh() else { return Some(1.0) };
    let part = draw.item.loaded_slot().map_or(1.0, |slot| slot.indices.len() as f32 / mesh.index_count.max(1) as f32);
    Some(part * if material.cull == Cull::Off { mesh.layers.both_sides } else { mesh.layers.one_side })
}

impl SceneRenderer {
    /// For one pixel of the whole picture.
    pub(crate) fn work(&self, view: &View) -> Work {
        let placements = self.placements(view.time);
        let mut work = work_of(self.draws(), &placements, view.clip_from_world(), Vec2::element_product);
        if self.environment.background(self.scene()).is_some() {
            work.compiled += BACKGROUND_WORK;
        }
        work
    }
}

#[cfg(test)]
mod tests {
    use crate::base::Location;
    use crate::document::Graph;
    use crate::project::Project;
    use crate::render::{Gpu, SceneRenderer};
    use crate::scene::Scene;

    /// The graph's operations for a pixel of a view that is 2 units across, from above.
    fn operations(blend: &str, objects: &str) -> f64 {
        let file = Location::new("a.ron");
        let graph = format!(r#"(version: 1, material: (blend: {blend}), nodes: {{"out": (op: "output")}})"#);
        let camera = "(eye: (0, 4, 0), target: (0, 0, 0), lens: Orthographic(2))";
        let work_of = |objects: &str| {
            let scene = Scene::from_ron(&format!("(version: 1, camera: {camera}, objects: [{objects}])"), &file);
            let project = Project::new(Graph::from_ron(&graph, &file).unwrap(), file.clone());
            let mut renderer = SceneRenderer::new(&Gpu::new().unwrap(), project, scene.unwrap().into(), file.clone());
            renderer.bind_materials();
            renderer.work(&renderer.view([8, 8], 0.0)).compiled
        };
        work_of(objects) - work_of("")
    }

    #[test]
    fn blended_layers_add_up_by_the_share_of_the_picture_that_they_cover() {
        let planes = |count, side| format!("(mesh: Plane, scale: ({side}, 1, {side}), material: This),").repeat(count);
        let one = operations("Alpha", &planes(1, 2));
        for (blend, objects, layers) in
            [("Alpha", planes(12, 2), 12.0), ("Alpha", planes(12, 1), 3.0), ("Opaque", planes(12, 2), 1.0)]
        {
            let estimated = operations(blend, &objects) / one;
            assert!((estimated / layers - 1.0).abs() < 0.1, "{estimated} layers of {blend} {objects}");
        }
        let slices =
            operations("Alpha", "(mesh: Slices(count: 256, gap: 0.004), scale: (2, 2, 2), material: This)") / one;
        assert!((64.0..=512.0).contains(&slices), "{slices} layers");
    }
}
