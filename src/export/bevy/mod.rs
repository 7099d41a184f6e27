//! A Rust module for Bevy: a material and its plugin, with the shader, textures and mesh that they embed.

mod dialect;
mod rust;
mod shader;

use super::Target;
use super::bundle::{Asset, Bundle};
use super::formats::ktx2;
use super::output::{Files, is_identifier_with};
use crate::base::Problem;
use crate::codegen::{HostBinding, ShaderRequirements, user_of};
use crate::compile::Program;
use crate::document::Blend;
use crate::project::Project;
use crate::scene::{Geometry, Image, Vertex};
use dialect::Dialect;
use glam::{Vec2, Vec3};

/// When Bevy draws a material.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// With Bevy's own shaders in the prepass and the shadow passes.
    Opaque,
    /// It moves vertices or discards pixels, so those passes need its code too.
    OpaqueWithPrepass,
    /// After the opaque objects, with a copy of their picture.
    Transmissive,
    Transparent,
}

/// What the shader and the Rust module must agree on.
struct Plan<'a> {
    program: &'a Program,
    dialect: Dialect,
    needs: ShaderRequirements,
    phase: Phase,
    mesh: Option<&'a Geometry>,
    /// The binding of the mesh's box, which Bevy does not give to shaders, if the graph reads it.
    bounds_binding: Option<usize>,
    /// For each of the shader's images, its file's name and its pixels.
    images: Vec<(String, &'a Image)>,
}

pub(super) fn add_module(bundle: &Bundle, project: &Project, target: Target, files: &mut Files) -> Result<(), Problem> {
    let (program, shader) = (&bundle.effect.program, &bundle.effect.shader);
    check(program, project)?;
    let mesh = bundle.assets.values().find_map(|asset| if let Asset::Meshes(all) = asset { all.first() } else { None });
    let (needs, material) = (ShaderRequirements::of(program), program.material);
    let changes_shape = program.outputs.offset.is_some() || program.discards();
    let phase = match material.blend {
        _ if needs.color => Phase::Transmissive,
        Blend::Alpha | Blend::Additive => Phase::Transparent,
        Blend::Opaque if needs.depth || !material.depth_test => Phase::Transmissive,
        Blend::Opaque if changes_shape || mesh.is_some_and(Geometry::faces_camera) => Phase::OpaqueWithPrepass,
        Blend::Opaque => Phase::Opaque,
    };
    let bounds_binding = needs.bounds.then_some(shader.bindings.len());
    let images = shader.images.iter().map(|image| {
        (format!("{}.ktx2", image.texture), bundle.image(&image.texture).expect("every image has been loaded"))
    });
    let dialect = if target == Target::BevyWesl { Dialect::Wesl } else { Dialect::NagaOil };
    let (_, extension) = dialect.version_and_extension();
    let plan = Plan { program, dialect, needs, phase, mesh, bounds_binding, images: images.collect() };

    let mut embedded = vec![(format!("shader.{extension}"), shader::write(&plan, false)?.into_bytes())];
    if phase == Phase::OpaqueWithPrepass {
        embedded.push((format!("prepass.{extension}"), shader::write(&plan, true)?.into_bytes()));
    }
    let images = plan.images.iter().zip(&shader.images);
    embedded.extend(images.map(|((name, pixels), image)| (name.clone(), ktx2(pixels, image.is_volume))));
    files.add("mod.rs", rust::write(&plan, shader, &embedded));
    embedded.extend(mesh.map(|mesh| ("mesh.bin".into(), mesh_bytes(mesh))));
    embedded.into_iter().for_each(|(name, bytes)| files.add(&name, bytes));
    Ok(())
}

/// Whether a file of the module could have this name.
pub(super) fn is_chosen(name: &str) -> bool {
    let fixed = ["mod.rs", "mesh.bin", "shader.wgsl", "shader.wesl", "prepass.wgsl", "prepass.wesl"];
    fixed.contains(&name) || is_identifier_with(name, &["ktx2"])
}

/// Refuses what a Bevy material has no way to do.
fn check(program: &Program, project: &Project) -> Result<(), Problem> {
    if program.is_screen() {
        let output = project.graph.nodes.iter().find(|(_, node)| node.op == "output");
        let problem = Problem::error("this is a screen graph's output, and a Bevy material is for a surface")
            .with_help("export it as WGSL, and run it as a full-screen pass");
        return Err(output.into_iter().fold(problem, |problem, (id, _)| problem.at_node(id)));
    }
    let (anywhere, per_vertex) = (&[&program.fragment, &program.vertex][..], &[&program.vertex][..]);
    let per_pixel = "compute this per pixel, and keep it out of the offset";
    let faults = [
        (anywhere, HostBinding::Bloom.name(), "its bloom", "remove the node, and put `Bloom` on the camera"),
        (
            anywhere,
            HostBinding::LightVolume.name(),
            "a scene's bake",
            "run `fogwire bake`, and read the strip with `volume_sample`",
        ),
        (per_vertex, HostBinding::SceneDepth.name(), "the scene's depth in a vertex shader", per_pixel),
        (per_vertex, HostBinding::SceneColor.name(), "the scene's colour in a vertex shader", per_pixel),
        (per_vertex, HostBinding::Lights.name(), "its lights in a vertex shader", per_pixel),
        (per_vertex, "input_fog", "its fog in a vertex shader", per_pixel),
    ];
    faults.into_iter().try_for_each(|(schedules, name, what, help)| match user_of(program, schedules, name) {
        Some(node) => {
            Err(Problem::error(format!("Bevy does not let a material read {what}")).with_help(help).at_node(node))
        }
        None => Ok(()),
    })
}

/// What the module's `mesh` reads: the number of vertices, the vertices, and the indices.
fn mesh_bytes(mesh: &Geometry) -> Vec<u8> {
    let mut vertices = mesh.vertices.clone();
    if mesh.faces_camera() {
        // Bevy culls by the box around the positions, which leave the corners out.
        let (low, high) = mesh.bounds();
        vertices.extend([low, high].map(|corner| Vertex::new(corner, Vec3::ZERO, Vec2::ZERO)));
    }
    [&(vertices.len() as u32).to_le_bytes(), bytemuck::cast_slice(&vertices), bytemuck::cast_slice(&mesh.indices)]
        .concat()
}
