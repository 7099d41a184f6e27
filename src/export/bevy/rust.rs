//! Fills in the Rust files of `shaders/bevy/module`.

use super::dialect::Dialect;
use super::fields::{Contents, Field, ImageField};
use super::plan::{Phase, Plan};
use super::presets::{Preset, PresetValue};
use crate::base::{Value, in_groups};
use crate::codegen::{VertexAttribute, stops};
use crate::document::{Blend, Cull};
use crate::export::exporter::OutputFile;
use crate::export::formats::mesh_attributes;
use crate::frame::COARSEST_BLOOM_HEIGHT;
use crate::scene::Geometry;
use crate::wgsl::{comment_text, snake_case};
use heck::ToUpperCamelCase;
use std::hash::BuildHasher;

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../shaders/bevy/module/", $name, ".rs.template"))
    };
}

/// Its name, its template, and whether an export has it.
type Submodule = (&'static str, &'static str, fn(&Plan) -> bool);

pub(super) const SUBMODULES: [Submodule; 11] = [
    ("back_faces", template!("back_faces"), draws_back_faces_first),
    ("bindings", template!("bindings"), |_| true),
    ("bloom", template!("bloom"), |plan| plan.requirements.bloom),
    ("full_screen", template!("full_screen"), |plan| plan.phase == Phase::Screen || plan.has_vertex_depth),
    ("layer", template!("layer"), |plan| plan.program.material.is_reduced()),
    ("live", template!("live"), |_| true),
    ("material", template!("material"), |plan| plan.phase != Phase::Screen),
    ("reduced", template!("reduced"), |plan| plan.program.material.is_reduced()),
    ("screen", template!("screen"), |plan| plan.phase == Phase::Screen),
    ("vertex_depth", template!("vertex_depth"), |plan| plan.has_vertex_depth),
    ("vertex_lights", template!("vertex_lights"), |plan| plan.has_vertex_lights),
];
/// The name of each copy of the enlarging shader, and whether it is for a camera with MSAA.
pub(super) const ENLARGERS: [(&str, bool); 2] = [("enlarge", false), ("enlarge_multisampled", true)];
/// A step of `order` outweighs any distance in a scene.
const BIAS_PER_ORDER: f32 = 10_000.0;
/// How much farther than an object its back faces are sorted, in world units.
const BACK_FACES_BIAS: f32 = 0.002;

/// The lines of `mod.rs` that depend on the fields and files.
#[derive(Default)]
struct Parts {
    fields: String,
    enums: String,
    defaults: String,
    bound_fields: String,
    /// For each gradient and curve, whether it differs from that of `defaults`.
    own_gradients: Vec<String>,
    handles: String,
    embedded: String,
    preset_list: String,
    preset_functions: String,
}

/// `mod.rs` comes first. The main shader is the first of `shaders`.
pub(super) fn write(plan: &Plan, shaders: &[OutputFile]) -> Vec<OutputFile> {
    let material = plan.program.material;
    let id = rustc_hash::FxBuildHasher
        .hash_one((&plan.program.name, Vec::from_iter(shaders.iter().map(|file| &file.bytes))));
    let mut parts = Parts::default();
    for OutputFile { name, .. } in shaders {
        let handle = name.split('.').next().unwrap_or_default().to_uppercase();
        parts.embed(&handle, "Shader", id, &format!("shader({name:?}, include_str!({name:?}))"));
    }
    if plan.requirements.bloom {
        parts.embed("BLOOM", "Shader", id, "bloom::shader()");
    }
    for (stem, _) in ENLARGERS.into_iter().filter(|_| material.is_reduced()) {
        let file = format!("{stem}.wgsl");
        parts.embed(&stem.to_uppercase(), "Shader", id, &format!("layer::shader({file:?}, include_str!({file:?}))"));
    }
    for (group, fields) in in_groups(&plan.fields, |field| &field.group) {
        if !group.is_empty() {
            parts.fields += &format!("// {}\n", doc_text(group));
        }
        for field in fields {
            parts.add(field);
        }
    }
    parts.add_presets(plan);
    let submodules: Vec<_> = SUBMODULES.into_iter().filter(|(_, _, is_used)| is_used(plan)).collect();
    let modules: String = submodules.iter().map(|(name, ..)| format!("mod {name};\n")).collect();
    let plugins = submodules.iter().filter(|(_, template, _)| template.contains("pub fn plugin("));
    let plugins: String = plugins.map(|(name, ..)| format!("{name}::plugin(app);\n")).collect();

    let flags = [
        ("prepass", plan.phase == Phase::OpaqueWithPrepass),
        ("stock_prepass", plan.phase == Phase::Opaque),
        ("transmissive", plan.phase == Phase::Transmissive),
        ("late", matches!(plan.phase, Phase::Transmissive | Phase::Transparent)),
        ("ordered", material.order != 0),
        ("mesh", plan.mesh.is_some()),
        ("presets", !plan.presets.list.is_empty()),
        ("unprepared", plan.dialect == Dialect::Wesl && plan.phase != Phase::Screen),
    ];
    let name = format!("{}Material", snake_case(&plan.program.name).to_upper_camel_case());
    let as_bind_group = |ty: &str| plan.expand(template!("as_bind_group"), &[], &[("bound_type", ty)]);
    let version = plan.dialect.bevy_version();
    let depth_bias = material.order as f32 * BIAS_PER_ORDER;
    // A larger bias has coarser steps.
    let back_faces_bias = depth_bias - BACK_FACES_BIAS * (1.0 + (material.order as f32).abs());
    let [view_depth, depth_texture, prepass_depth] = match plan.dialect {
        Dialect::NagaOil => ["ViewDepthTexture", "&depth.texture", "depth_view"],
        Dialect::Wesl => ["ViewDepthStencilTexture", "depth.texture()", "depth_only_view"],
    };
    let values: &[(&str, &str)] = &[
        ("view_depth", view_depth),
        ("depth_texture", depth_texture),
        ("prepass_depth", prepass_depth),
        ("header", &format!("//! Exported by Fogwire, for Bevy {version}: {}", doc_text(&plan.program.name))),
        ("material", &name),
        ("id", &format!("{id:x}")),
        ("extension", plan.dialect.extension()),
        ("modules", &modules),
        ("plugins", &plugins),
        ("handles", &parts.handles),
        ("embedded", &parts.embedded),
        ("fields", &parts.fields),
        ("enums", &parts.enums),
        ("defaults", &parts.defaults),
        ("preset_list", &parts.preset_list),
        ("preset_functions", &parts.preset_functions),
        ("bound_fields", &parts.bound_fields),
        ("own_gradients", &parts.own_gradients.join(" || ")),
        ("as_bind_group", &as_bind_group(&name)),
        ("back_faces_as_bind_group", &as_bind_group("BackFaces")),
        ("position_location", &VertexAttribute::Position.location().to_string()),
        ("optional_attributes", &optional_attributes()),
        ("vertex_floats", &(VertexAttribute::STRIDE / size_of::<f32>()).to_string()),
        ("mesh_attributes", &attribute_insertions(plan.mesh.as_ref().is_some_and(Geometry::faces_camera))),
        ("coarsest_bloom_height", &COARSEST_BLOOM_HEIGHT.to_string()),
        ("alpha_mode", alpha_mode(plan)),
        ("blend", blend_state(material.blend)),
        ("cull", cull_mode(plan)),
        ("depth_bias", &format!("{depth_bias:?}")),
        ("back_faces_bias", &format!("{back_faces_bias:?}")),
        ("depth_write", if material.blend == Blend::Opaque { "true" } else { "false" }),
        ("depth_compare", if material.depth_test { "GreaterEqual" } else { "Always" }),
    ];
    let file = |name: &str, template| OutputFile::new(format!("{name}.rs"), plan.expand(template, &flags, values));
    let mut files = vec![file("mod", template!("mod"))];
    files.extend(submodules.iter().map(|(name, template, _)| file(name, template)));
    files
}

fn draws_back_faces_first(plan: &Plan) -> bool {
    plan.phase != Phase::Screen && plan.program.material.draws_back_faces_first()
}

fn alpha_mode(plan: &Plan) -> &'static str {
    match (plan.phase, plan.program.material.blend) {
        (Phase::Transparent, Blend::Additive) => "Add",
        (Phase::Transparent, Blend::Premultiplied) => "Premultiplied",
        (Phase::Transparent, Blend::Multiply) => "Multiply",
        (Phase::Transparent, _) => "Blend",
        // The shader discards by its own threshold; this makes Bevy run it in the depth passes.
        (Phase::OpaqueWithPrepass, _) if plan.program.discards() => "Mask(0.5)",
        _ => "Opaque",
    }
}

fn blend_state(blend: Blend) -> &'static str {
    match blend {
        Blend::Opaque => "None",
        Blend::Alpha => "Some(BlendState::ALPHA_BLENDING)",
        Blend::Additive | Blend::Premultiplied => "Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)",
        Blend::Multiply => {
            "Some(BlendState { color: BlendComponent { src_factor: BlendFactor::Dst, ..BlendComponent::OVER }, \
             alpha: BlendComponent::OVER })"
        }
    }
}

fn cull_mode(plan: &Plan) -> &'static str {
    match plan.program.material.cull {
        Cull::Back => "Some(Face::Back)",
        Cull::Front => "Some(Face::Front)",
        // The back faces have a material of their own.
        Cull::Off if draws_back_faces_first(plan) => "Some(Face::Back)",
        Cull::Off => "None",
    }
}

fn bevy_attribute(attribute: VertexAttribute) -> &'static str {
    match attribute {
        VertexAttribute::Position => "Mesh::ATTRIBUTE_POSITION",
        VertexAttribute::Normal => "Mesh::ATTRIBUTE_NORMAL",
        VertexAttribute::Uv => "Mesh::ATTRIBUTE_UV_0",
        VertexAttribute::Color => "Mesh::ATTRIBUTE_COLOR",
        VertexAttribute::Corner => "ATTRIBUTE_CORNER",
        VertexAttribute::Tangent => "Mesh::ATTRIBUTE_TANGENT",
        VertexAttribute::Uv2 => "Mesh::ATTRIBUTE_UV_1",
        VertexAttribute::Particle => "ATTRIBUTE_PARTICLE",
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

/// The calls that fill a mesh from `mesh.bin`.
fn attribute_insertions(faces_camera: bool) -> String {
    let insert = |attribute: VertexAttribute| {
        let column =
            format!("column::<{}>(vertices, {})", attribute.components(), attribute.offset() / size_of::<f32>());
        format!(".with_inserted_attribute({}, {column})\n", bevy_attribute(attribute))
    };
    mesh_attributes(faces_camera).map(insert).collect()
}

impl Parts {
    fn add(&mut self, Field { name, doc, binding, contents, discrete, .. }: &Field) {
        let (ty, default, bound) = match contents {
            Contents::Numbers { offset, default } if let Some(ty) = discrete => {
                self.enums += &ty.declaration(name, doc_text);
                let float = ty.as_float(&format!("self.{name}"));
                (
                    ty.name(),
                    ty.literal(default.components()[0]),
                    format!("numbers({name:?}, {binding}, {offset}, &[{float}])"),
                )
            }
            Contents::Numbers { offset, default } => {
                let numbers = match default {
                    Value::Float(_) => format!("[self.{name}]"),
                    Value::Color(_) => format!("self.{name}.to_f32_array()"),
                    Value::Gradient(_) | Value::Curve(_) => format!("self.{name}.to_floats()"),
                    _ => format!("self.{name}.to_array()"),
                };
                if stops(default).is_some() {
                    self.own_gradients.push(format!("self.{name} != defaults.{name}"));
                }
                (rust_type(default), literal(default), format!("numbers({name:?}, {binding}, {offset}, &{numbers})"))
            }
            Contents::Image(image) => {
                let handle = name.to_uppercase();
                self.embed(&handle, "Image", &image.file.bytes, &decoded(image));
                ("Handle<Image>", handle, format!("image({name:?}, {binding}, &self.{name})"))
            }
        };
        self.fields += &format!("/// {}\npub {name}: {ty},\n", doc_text(doc));
        self.defaults += &format!("{name}: {default},\n");
        self.bound_fields += &format!("Field::{bound},\n");
    }

    fn add_presets(&mut self, plan: &Plan) {
        let handle = |index: usize| plan.presets.images[index].0.to_uppercase();
        for (index, (_, image)) in plan.presets.images.iter().enumerate() {
            self.embed(&handle(index), "Image", &image.file.bytes, &decoded(image));
        }
        for Preset { name, function, values } in &plan.presets.list {
            let mut lines = String::new();
            for (field, value) in values {
                let value = match value {
                    PresetValue::Numbers(value) => literal(value),
                    PresetValue::Discrete(text) => text.clone(),
                    PresetValue::Image(index) => handle(*index),
                };
                lines += &format!("{field}: {value},\n");
            }
            let lines: String = lines.lines().map(|line| format!("        {line}\n")).collect();
            self.preset_list += &format!("({:?}, Self::{function}),\n", name.as_str());
            self.preset_functions += &format!(
                "/// The preset \"{}\".\npub fn {function}() -> Self {{\n    Self {{\n{lines}        ..default()\n    }}\n}}\n\n",
                doc_text(name)
            );
        }
        self.preset_functions.pop();
    }

    /// The handle comes from the asset's contents and settings, so that it is repeatable and differs between exports.
    fn embed(&mut self, handle: &str, ty: &str, contents: impl std::hash::Hash, asset: &str) {
        let [high, low] = [0u8, 1].map(|salt| rustc_hash::FxBuildHasher.hash_one((salt, &contents, asset)));
        self.handles += &format!("const {handle}: Handle<{ty}> = uuid_handle!(\"{high:016x}{low:016x}\");\n");
        self.embedded += &format!("embed(app, {handle}, {asset});\n");
    }
}

/// An expression for the `Image`.
fn decoded(ImageField { file, is_volume, is_srgb, is_smooth, wrap, anisotropy, .. }: &ImageField) -> String {
    format!(
        "{{\n    let settings = ImageSettings {{ is_volume: {is_volume}, is_srgb: {is_srgb}, is_smooth: {is_smooth}, \
         wrap: ImageAddressMode::{wrap}, anisotropy: {anisotropy} }};\n    \
         settings.decode(include_bytes!({:?})).expect(\"Bevy's `ktx2` feature is on\")\n}}",
        file.name
    )
}

fn rust_type(value: &Value) -> &'static str {
    match value {
        Value::Float(_) | Value::Bool(_) | Value::Int(_) | Value::Choice(_) => "f32",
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

/// Users' text made safe for a doc comment: rustc refuses marks of text direction there, and a fence starts a test.
fn doc_text(text: &str) -> String {
    comment_text(text).replace(|c| ('\u{2066}'..='\u{2069}').contains(&c), " ").replace("```", "'''")
}
