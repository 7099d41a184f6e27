//! Tells whether a shader needs the `corner` attribute, with or without the feature `gpu`.

use crate::base::{Kind, Problem, ron_text};
use crate::project::Project;
use ron::value::RawValue;

/// Whether the graph's scene puts it on slices, a billboard or particles.
pub(super) fn faces_camera(project: &Project) -> Result<bool, Problem> {
    // Only this much of a scene is read, since the rest needs the feature `gpu`.
    #[derive(serde::Deserialize)]
    struct Scene {
        version: u32,
        objects: Vec<Object>,
    }
    #[derive(serde::Deserialize)]
    struct Object {
        mesh: Box<RawValue>,
        material: Material,
    }
    #[derive(serde::Deserialize)]
    enum Material {
        This,
        Graph(String),
        Flat(serde::de::IgnoredAny, serde::de::IgnoredAny, serde::de::IgnoredAny),
        Matte(serde::de::IgnoredAny, serde::de::IgnoredAny, serde::de::IgnoredAny),
    }

    let Some(written) = &project.graph.settings.scene else { return Ok(false) };
    let file = project.file.join(written);
    let text = file.read_text(Kind::Scene).map_err(|problem| problem.seen_from(&project.file).at(["scene"]))?;
    let scene: Scene = ron_text::parse_file(&text, (&file, Kind::Scene), 1, |scene: &Scene| scene.version)?;
    Ok(scene.objects.iter().any(|Object { mesh, material }| {
        let wears_it = match material {
            Material::Graph(path) => file.join(path) == project.file,
            material => matches!(material, Material::This),
        };
        wears_it && ["Billboard", "Slices", "Particles"].iter().any(|kind| mesh.trim().get_ron().starts_with(kind))
    }))
}
