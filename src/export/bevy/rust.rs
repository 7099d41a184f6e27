//! Fills in `shaders/bevy/material.rs.template`.

use super::{Phase, Plan};
use crate::base::{Filter, Name, Value, Wrap};
use crate::codegen::Wgsl;
use crate::codegen::{MaterialBinding, VertexAttribute, stops};
use crate::compile::Slot;
use crate::document::{Blend, Cull};
use crate::scene::{Geometry, PixelFormat};
use crate::wgsl::{Namer, comment_text, expand, snake_case};
use heck::ToUpperCamelCase;
use std::hash::BuildHasher;

const TEMPLATE: &str = include_str!("../../../shaders/bevy/material.rs.template");
/// Rust's keywords that WGSL lacks, and the material's own fields.
const TAKEN: [&str; 7] = ["in", "box", "dyn", "gen", "raw", "bounds_min", "bounds_max"];
/// A step of `order` outweighs any distance in a scene.
const BIAS_PER_ORDER: f32 = 10_000.0;

/// The material's fields, and the statements that embed its assets.
#[derive(Default)]
struct Parts {
    namer: Namer,
    fields: String,
    defaults: String,
    handles: String,
    embedded: String,
}

/// `files` are the names and contents of the shaders and textures.
pub(super) fn write(plan: &Plan, shader: &Wgsl, files: &[(String, Vec<u8>)]) -> String {
    let (program, material) = (plan.program, plan.program.material);
    let (version, extension) = plan.dialect.version_and_extension();
    let mut parts = Parts::default();
    TAKEN.iter().for_each(|name| parts.namer.reserve(name));
    let (shaders, textures) = files.split_at(files.len() - shader.images.len());
    for ((file, bytes), handle) in shaders.iter().zip(["SHADER", "PREPASS"]) {
        let id = rustc_hash::FxBuildHasher.hash_one(bytes);
        let asset = format!("Shader::from_{extension}(include_str!({file:?}), \"fogwire_{id:x}/{file}\")");
        parts.embed(handle, "Shader", bytes, &asset);
    }
    for field in &shader.params.fields {
        let slot = &program.slots[field.slot];
        let (ty, default) = literal(&slot.value);
        parts.field(&field.field, &slot_doc(slot), "#[uniform(0)]", ty, &default);
    }
    for (index, (image, (file, bytes))) in shader.images.iter().zip(textures).enumerate() {
        let slot = &program.slots[image.slot];
        let (wrap, filter) = slot.value.sampling();
        let wrap = match wrap {
            Wrap::Repeat => "Repeat",
            Wrap::Clamp => "ClampToEdge",
            Wrap::Mirror => "MirrorRepeat",
        };
        let filter = if filter == Filter::Linear { "linear" } else { "nearest" };
        let (is_srgb, axes) = (plan.images[index].1.format == PixelFormat::Rgba8Srgb, 2 + u8::from(image.is_volume));
        let asset = format!(
            "image(\n    include_bytes!({file:?}),\n    {is_srgb},\n    TextureDimension::D{axes},\n    \
             ImageSamplerDescriptor::{filter}(),\n    ImageAddressMode::{wrap},\n)"
        );
        let handle = image.texture.to_uppercase();
        parts.embed(&handle, "Image", bytes, &asset);
        let sampler = shader.bindings.iter().position(|binding| *binding == MaterialBinding::Sampler(index));
        let sampler = sampler.expect("every image has a sampler");
        let bindings = format!("#[texture({}, dimension = \"{axes}d\")]\n#[sampler({sampler})]", sampler - 1);
        parts.field(&image.texture, &slot_doc(slot), &bindings, "Handle<Image>", &handle);
    }
    if let Some(binding) = plan.bounds_binding {
        let (low, high) = plan.mesh.map_or((glam::Vec3::splat(-0.5), glam::Vec3::splat(0.5)), Geometry::bounds);
        for (name, side, corner) in [("bounds_min", "low", low), ("bounds_max", "high", high)] {
            parts.fields += &format!("/// The {side} corner of the mesh's box, in its own space.\n");
            parts.fields += &format!("#[uniform({binding})]\npub {name}: Vec3,\n");
            parts.defaults += &format!("{name}: {},\n", literal(&Value::Vec3(corner.into())).1);
        }
    }

    let is_set = |flag: &str| match flag {
        "reads_depth" => plan.needs.depth,
        "prepass" => plan.phase == Phase::OpaqueWithPrepass,
        "stock_prepass" => plan.phase == Phase::Opaque,
        "transmissive" => plan.phase == Phase::Transmissive,
        "late" => matches!(plan.phase, Phase::Transmissive | Phase::Transparent),
        "ordered" => material.order != 0,
        "gradients" => shader.params.has_gradients(),
        "mesh" => plan.mesh.is_some(),
        _ => flag == "images" && !shader.images.is_empty(),
    };
    let alpha_mode = match (plan.phase, material.blend) {
        (Phase::Transparent, Blend::Additive) => "Add",
        (Phase::Transparent, _) => "Blend",
        // The shader discards by its own threshold; this makes Bevy run it in the depth passes.
        (Phase::OpaqueWithPrepass, _) if program.discards() => "Mask(0.5)",
        _ => "Opaque",
    };
    let blend = match material.blend {
        Blend::Opaque => "None",
        Blend::Alpha => "Some(BlendState::ALPHA_BLENDING)",
        Blend::Additive => "Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)",
    };
    let cull = match material.cull {
        Cull::Back => "Some(Face::Back)",
        Cull::Front => "Some(Face::Front)",
        Cull::Off => "None",
    };
    let values: [(&str, &str); 16] = [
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
        ("depth_bias", &format!("{:?}", material.order as f32 * BIAS_PER_ORDER)),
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
    fn field(&mut self, name: &Name, doc: &str, attributes: &str, ty: &str, default: &str) {
        let name = self.namer.name(name);
        self.fields += &format!("/// {doc}\n{attributes}\npub {name}: {ty},\n");
        self.defaults += &format!("{name}: {default},\n");
    }

    /// The handle comes from the asset's bytes and settings, so that it is repeatable and differs between exports.
    fn embed(&mut self, handle: &str, ty: &str, bytes: &[u8], asset: &str) {
        let [high, low] = [0u8, 1].map(|salt| rustc_hash::FxBuildHasher.hash_one((salt, bytes, asset)));
        self.handles += &format!("const {handle}: Handle<{ty}> = uuid_handle!(\"{high:016x}{low:016x}\");\n");
        self.embedded += &format!("embed(app, {handle}, {asset});\n");
    }
}

/// The Rust type of a parameter, and an expression for its value.
fn literal(value: &Value) -> (&'static str, String) {
    if let Some(stops) = stops(value) {
        let listed: String = stops.iter().map(|stop| format!("    {stop:?},\n")).collect();
        return ("Stops", format!("Stops::new(&[\n{listed}])"));
    }
    let lanes = value.lanes().iter().map(|lane| format!("{lane:?}")).collect::<Vec<_>>().join(", ");
    let ty = match value {
        Value::Float(_) => return ("f32", lanes),
        Value::Color(_) => "LinearRgba",
        vector => ["Vec2", "Vec3", "Vec4"][vector.lanes().len() - 2],
    };
    (ty, format!("{ty}::new({lanes})"))
}

fn slot_doc(slot: &Slot) -> String {
    let range = slot.range.map(|(low, high)| format!(", from {low} to {high}")).unwrap_or_default();
    doc_text(&format!("\"{}\"{range}. {}", slot.name, slot.doc))
}

/// Users' text made safe for a doc comment: rustc refuses marks of text direction there, and a fence starts a test.
fn doc_text(text: &str) -> String {
    comment_text(text).replace(|c| ('\u{2066}'..='\u{2069}').contains(&c), " ").replace("```", "'''")
}
