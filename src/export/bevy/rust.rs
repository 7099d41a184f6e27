//! Fills in `shaders/bevy/material.rs.template`.

use super::plan::{Phase, Plan};
use crate::base::{Filter, Name, Sampling, Value, Wrap};
use crate::codegen::{MaterialBinding, VertexAttribute, stops};
use crate::compile::Slot;
use crate::document::{Blend, Cull};
use crate::export::exporter::OutputFile;
use crate::scene::{Geometry, PixelFormat};
use crate::wgsl::{Namer, comment_text, expand, snake_case};
use glam::Vec3;
use heck::ToUpperCamelCase;
use std::hash::BuildHasher;

const TEMPLATE: &str = include_str!("../../../shaders/bevy/material.rs.template");
/// Rust's keywords that WGSL lacks, and the material's own fields.
const TAKEN: [&str; 7] = ["in", "box", "dyn", "gen", "raw", "bounds_min", "bounds_max"];
/// A step of `order` outweighs any distance in a scene.
const BIAS_PER_ORDER: f32 = 10_000.0;
/// How much farther than an object its back faces are sorted, in world units.
const BACK_FACES_BIAS: f32 = 0.002;

/// The material's fields, and the statements that embed its assets.
#[derive(Default)]
struct Parts {
    namer: Namer,
    fields: String,
    defaults: String,
    /// Each field's initialiser, from a `material` with the same fields.
    copies: String,
    handles: String,
    embedded: String,
}

/// `shaders` are the main one and perhaps the prepass's. `textures` has a file for each of the shader's images.
pub(super) fn write(plan: &Plan, shaders: &[OutputFile], textures: &[OutputFile]) -> String {
    let Plan { program, shader, .. } = plan;
    let material = program.material;
    let version = plan.dialect.bevy_version();
    let mut parts = Parts::default();
    for name in TAKEN {
        parts.namer.reserve(name);
    }
    for (OutputFile { name, bytes }, handle) in shaders.iter().zip(["SHADER", "PREPASS"]) {
        let id = rustc_hash::FxBuildHasher.hash_one(bytes);
        let extension = plan.dialect.extension();
        let asset = format!("Shader::from_{extension}(include_str!({name:?}), \"fogwire_{id:x}/{name}\")");
        parts.embed(handle, "Shader", bytes, &asset);
    }
    for field in &shader.params.fields {
        let slot = &program.slots[field.slot];
        parts.field(&field.field, &slot_doc(slot), "#[uniform(0)]", rust_type(&slot.value), &literal(&slot.value));
    }
    for (index, file) in textures.iter().enumerate() {
        parts.image(plan, index, file);
    }
    if let Some(binding) = plan.bounds_binding {
        parts.bounds(plan.mesh, binding);
    }

    let is_set = |flag: &str| match flag {
        "reads_depth" => plan.requirements.depth,
        "prepass" => plan.phase == Phase::OpaqueWithPrepass,
        "stock_prepass" => plan.phase == Phase::Opaque,
        "transmissive" => plan.phase == Phase::Transmissive,
        "late" => matches!(plan.phase, Phase::Transmissive | Phase::Transparent),
        "back_faces_first" => material.draws_back_faces_first(),
        "ordered" => material.order != 0,
        "gradients" => shader.params.has_gradients(),
        "mesh" => plan.mesh.is_some(),
        _ => flag == "images" && !shader.images.is_empty(),
    };
    let alpha_mode = match (plan.phase, material.blend) {
        (Phase::Transparent, Blend::Additive) => "Add",
        (Phase::Transparent, Blend::Premultiplied) => "Premultiplied",
        (Phase::Transparent, Blend::Multiply) => "Multiply",
        (Phase::Transparent, _) => "Blend",
        // The shader discards by its own threshold; this makes Bevy run it in the depth passes.
        (Phase::OpaqueWithPrepass, _) if program.discards() => "Mask(0.5)",
        _ => "Opaque",
    };
    let blend = match material.blend {
        Blend::Opaque => "None",
        Blend::Alpha => "Some(BlendState::ALPHA_BLENDING)",
        Blend::Additive | Blend::Premultiplied => "Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)",
        Blend::Multiply => {
            "Some(BlendState { color: BlendComponent { src_factor: BlendFactor::Dst, ..BlendComponent::OVER }, \
             alpha: BlendComponent::OVER })"
        }
    };
    let cull = match material.cull {
        Cull::Back => "Some(Face::Back)",
        Cull::Front => "Some(Face::Front)",
        // The back faces have a material of their own.
        Cull::Off if material.draws_back_faces_first() => "Some(Face::Back)",
        Cull::Off => "None",
    };
    let depth_bias = material.order as f32 * BIAS_PER_ORDER;
    // A larger bias has coarser steps.
    let back_faces_bias = depth_bias - BACK_FACES_BIAS * (1.0 + (material.order as f32).abs());
    let values: [(&str, &str); 18] = [
        ("header", &format!("//! Exported by Fogwire, for Bevy {version}: {}", doc_text(&program.name))),
        ("material", &format!("{}Material", snake_case(&program.name).to_upper_camel_case())),
        ("position_location", &VertexAttribute::Position.location().to_string()),
        ("optional_attributes", &optional_attributes()),
        ("vertex_floats", &(VertexAttribute::STRIDE / size_of::<f32>()).to_string()),
        ("mesh_attributes", &mesh_attributes(plan.mesh.is_some_and(Geometry::faces_camera))),
        ("handles", &parts.handles),
        ("embedded", &parts.embedded),
        ("fields", &parts.fields),
        ("defaults", &parts.defaults),
        ("alpha_mode", alpha_mode),
        ("blend", blend),
        ("cull", cull),
        ("depth_bias", &format!("{depth_bias:?}")),
        ("back_faces_bias", &format!("{back_faces_bias:?}")),
        ("copies", &parts.copies),
        ("depth_write", if material.blend == Blend::Opaque { "true" } else { "false" }),
        ("depth_compare", if material.depth_test { "GreaterEqual" } else { "Always" }),
    ];
    expand(TEMPLATE, is_set, &values)
}

fn bevy_attribute(attribute: VertexAttribute) -> &'static str {
    match attribute {
        VertexAttribute::Position => "Mesh::ATTRIBUTE_POSITION",
        VertexAttribute::Normal => "Mesh::ATTRIBUTE_NORMAL",
        VertexAttribute::Uv => "Mesh::ATTRIBUTE_UV_0",
        VertexAttribute::Color => "Mesh::ATTRIBUTE_COLOR",
        VertexAttribute::Corner => "ATTRIBUTE_CORNER",
    }
}

/// Each attribute that a mesh may lack, with its location and the definition that tells the shader that it is there.
fn optional_attributes() -> String {
    let row = |attribute: VertexAttribute| {
        let definition = attribute.name().to_uppercase();
        format!("({}, {}, \"HAS_{definition}\"),\n", bevy_attribute(attribute), attribute.location())
    };
    VertexAttribute::ALL.into_iter().filter(|attribute| *attribute != VertexAttribute::Position).map(row).collect()
}

/// The calls that fill a mesh from `mesh.bin`. One that faces the camera has corners in place of normals.
fn mesh_attributes(faces_camera: bool) -> String {
    let facing = if faces_camera { VertexAttribute::Corner } else { VertexAttribute::Normal };
    let insert = |attribute: VertexAttribute| {
        let column =
            format!("column::<{}>(vertices, {})", attribute.components(), attribute.offset() / size_of::<f32>());
        format!(".with_inserted_attribute({}, {column})\n", bevy_attribute(attribute))
    };
    [VertexAttribute::Position, facing, VertexAttribute::Uv, VertexAttribute::Color].map(insert).concat()
}

impl Parts {
    /// The shader's image with this index.
    fn image(&mut self, plan: &Plan, index: usize, file: &OutputFile) {
        let image = &plan.shader.images[index];
        let slot = &plan.program.slots[image.slot];
        let Sampling { wrap, filter, max_anisotropy } =
            slot.value.sampling().with_anisotropy_up_to(plan.images[index].max_anisotropy());
        let wrap = match wrap {
            Wrap::Repeat => "Repeat",
            Wrap::Clamp => "ClampToEdge",
            Wrap::Mirror => "MirrorRepeat",
        };
        let filter = if filter == Filter::Linear { "linear" } else { "nearest" };
        let is_srgb = plan.images[index].format == PixelFormat::Rgba8Srgb;
        let axes = if image.is_volume { 3 } else { 2 };
        let name = &file.name;
        let asset = format!(
            "image(\n    include_bytes!({name:?}),\n    {is_srgb},\n    TextureDimension::D{axes},\n    \
             ImageSamplerDescriptor::{filter}(),\n    ImageAddressMode::{wrap},\n    {max_anisotropy},\n)"
        );
        let handle = image.texture.to_uppercase();
        self.embed(&handle, "Image", &file.bytes, &asset);
        let sampler = plan.shader.bindings.iter().position(|binding| *binding == MaterialBinding::Sampler(index));
        let sampler = sampler.expect("every image has a sampler, after its texture");
        let bindings = format!("#[texture({}, dimension = \"{axes}d\")]\n#[sampler({sampler})]", sampler - 1);
        self.field(&image.texture, &slot_doc(slot), &bindings, "Handle<Image>", &handle);
    }

    fn bounds(&mut self, mesh: Option<&Geometry>, binding: usize) {
        let (low, high) = mesh.map_or((Vec3::splat(-0.5), Vec3::splat(0.5)), Geometry::bounds);
        for (name, side, corner) in [("bounds_min", "low", low), ("bounds_max", "high", high)] {
            self.fields += &format!("/// The {side} corner of the mesh's box, in its own space.\n");
            self.fields += &format!("#[uniform({binding})]\npub {name}: Vec3,\n");
            self.defaults += &format!("{name}: {},\n", literal(&Value::Vec3(corner.into())));
            self.copies += &format!("{name}: material.{name},\n");
        }
    }

    fn field(&mut self, name: &Name, doc: &str, attributes: &str, ty: &str, default: &str) {
        let name = self.namer.name(name);
        self.fields += &format!("/// {doc}\n{attributes}\npub {name}: {ty},\n");
        self.defaults += &format!("{name}: {default},\n");
        self.copies += &format!("{name}: material.{name},\n");
    }

    /// The handle comes from the asset's bytes and settings, so that it is repeatable and differs between exports.
    fn embed(&mut self, handle: &str, ty: &str, bytes: &[u8], asset: &str) {
        let [high, low] = [0u8, 1].map(|salt| rustc_hash::FxBuildHasher.hash_one((salt, bytes, asset)));
        self.handles += &format!("const {handle}: Handle<{ty}> = uuid_handle!(\"{high:016x}{low:016x}\");\n");
        self.embedded += &format!("embed(app, {handle}, {asset});\n");
    }
}

fn rust_type(value: &Value) -> &'static str {
    match value {
        Value::Float(_) => "f32",
        Value::Vec2(_) => "Vec2",
        Value::Vec3(_) => "Vec3",
        Value::Vec4(_) => "Vec4",
        Value::Color(_) => "LinearRgba",
        Value::Gradient(_) | Value::Curve(_) => "Stops",
        Value::Texture(_) | Value::Volume(_) => "Handle<Image>",
    }
}

/// An expression for a number, a gradient or a curve.
fn literal(value: &Value) -> String {
    if let Some(stops) = stops(value) {
        let listed: String = stops.iter().map(|stop| format!("    {stop:?},\n")).collect();
        return format!("Stops::new(&[\n{listed}])");
    }
    let components = value.components().iter().map(|component| format!("{component:?}")).collect::<Vec<_>>().join(", ");
    if matches!(value, Value::Float(_)) { components } else { format!("{}::new({components})", rust_type(value)) }
}

fn slot_doc(slot: &Slot) -> String {
    let range = slot.range.map(|(low, high)| format!(", from {low} to {high}")).unwrap_or_default();
    doc_text(&format!("\"{}\"{range}. {}", slot.name, slot.doc))
}

/// Users' text made safe for a doc comment: rustc refuses marks of text direction there, and a fence starts a test.
fn doc_text(text: &str) -> String {
    comment_text(text).replace(|c| ('\u{2066}'..='\u{2069}').contains(&c), " ").replace("```", "'''")
}
