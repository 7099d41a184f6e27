//! One graph: its pipeline state, attributes, parameters and bindings.

use super::binding::Binding;
use super::value::{BindingValue, UniformValue, Values};
use super::webgpu::{BindGroupLayout, Pipelines, vertex_format};
use crate::base::{Discrete, Name};
use crate::codegen::{BlendState, HostBinding, MaterialBinding, Resource, VertexAttribute};
use crate::document::{Blend, Cull, Resolution};
use crate::export::bundle::{Bundle, BundledMaterial, ExpectedMesh, PassShader};
use crate::export::shader::{Compiled, FRAGMENT_ENTRY, VERTEX_ENTRY};
use crate::frame::Queue;
use crate::library::Type;
use naga::ResourceBinding;
use serde::Serialize;

#[derive(Serialize)]
pub struct Material {
    name: String,
    pub vertex: Stage,
    pub fragment: Stage,
    pass: Queue,
    order: i32,
    blend: Option<BlendState>,
    cull: Option<&'static str>,
    back_faces_first: bool,
    /// Left out if it is shaded in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    resolution: Option<Resolution>,
    depth: Depth,
    discards: bool,
    attributes: Vec<Attribute>,
    params: Vec<Param>,
    /// Only the effect has any.
    presets: Vec<Preset>,
    pub bindings: Vec<Binding>,
    /// Only the effect has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mesh: Option<ExpectedMesh>,
    webgpu: Descriptors,
}

#[derive(Serialize)]
struct Preset {
    name: Name,
    values: Values,
}

#[derive(Serialize)]
struct Descriptors {
    bind_group_layouts: Vec<BindGroupLayout>,
    #[serde(flatten)]
    pipelines: Pipelines,
}

#[derive(Serialize)]
pub struct Stage {
    pub file: String,
    pub entry_point: &'static str,
}

#[derive(Serialize)]
struct Depth {
    test: bool,
    write: bool,
}

#[derive(Serialize)]
struct Attribute {
    name: &'static str,
    location: u32,
    format: String,
    gltf: &'static str,
}

#[derive(Serialize)]
struct Param {
    name: Name,
    kind: String,
    #[serde(flatten)]
    storage: ParamStorage,
    range: Option<(f32, f32)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<Name>,
    #[serde(skip_serializing_if = "String::is_empty")]
    group: String,
    doc: String,
    /// It holds a value of the model's own material, which each object gives.
    from_mesh: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ParamStorage {
    Uniform {
        field: Name,
        #[serde(rename = "type")]
        wgsl_type: &'static str,
        offset: usize,
        default: UniformValue,
    },
    /// It has no binding if nothing reads it.
    Image {
        binding: Option<Name>,
        /// Where a texture that is also used as colour is bound again, as data.
        #[serde(skip_serializing_if = "Option::is_none")]
        data_binding: Option<Name>,
    },
}

impl Material {
    pub(super) fn new(material: &BundledMaterial, shader_file: &str, bundle: &Bundle, stem: &str) -> Material {
        let Compiled { program, shader, .. } = &material.compiled;
        let settings = program.material;
        let is_surface = !program.is_screen();
        let bindings = bindings(material, bundle, stem);
        let presets = material.presets.iter().map(|preset| Preset {
            name: preset.name.clone(),
            values: Values::new(&preset.overrides, material, bundle, stem),
        });
        Material {
            name: program.name.to_string(),
            vertex: Stage { file: shader_file.to_owned(), entry_point: VERTEX_ENTRY },
            fragment: Stage { file: shader_file.to_owned(), entry_point: FRAGMENT_ENTRY },
            pass: material.queue,
            order: settings.order,
            blend: BlendState::of(settings.blend),
            cull: match settings.cull {
                Cull::Back if is_surface => Some("back"),
                Cull::Front if is_surface => Some("front"),
                _ => None,
            },
            back_faces_first: settings.draws_back_faces_first(),
            resolution: settings.is_reduced().then_some(settings.resolution),
            depth: Depth { test: settings.tests_depth(), write: is_surface && settings.blend == Blend::Opaque },
            discards: program.discards(),
            attributes: shader.attributes.iter().copied().map(Attribute::from).collect(),
            params: params(&material.compiled),
            presets: presets.collect(),
            mesh: None,
            webgpu: Descriptors {
                bind_group_layouts: Binding::layouts(&bindings),
                pipelines: Pipelines::new(material),
            },
            bindings,
        }
    }

    /// What draws the panorama behind the objects. It has no mesh.
    pub(super) fn background(shader: &PassShader, bundle: &Bundle, stem: &str) -> Material {
        let mut bindings = Binding::all(&shader.module, &shader.info);
        for binding in &mut bindings {
            let host = HostBinding::ALL.into_iter().find(|host| host.name() == binding.name);
            binding.doc = host.map(HostBinding::doc);
            binding.value = host.and_then(|host| BindingValue::of_host(host, bundle, stem));
        }
        Material {
            name: "Background".into(),
            vertex: Stage { file: shader.name.path(stem), entry_point: VERTEX_ENTRY },
            fragment: Stage { file: shader.name.path(stem), entry_point: FRAGMENT_ENTRY },
            pass: Queue::Opaque,
            order: 0,
            blend: None,
            cull: None,
            back_faces_first: false,
            resolution: None,
            depth: Depth { test: true, write: false },
            discards: false,
            attributes: Vec::new(),
            params: Vec::new(),
            presets: Vec::new(),
            mesh: None,
            webgpu: Descriptors { bind_group_layouts: Binding::layouts(&bindings), pipelines: Pipelines::background() },
            bindings,
        }
    }
}

impl From<VertexAttribute> for Attribute {
    fn from(attribute: VertexAttribute) -> Attribute {
        Attribute {
            name: attribute.name(),
            location: attribute.location(),
            format: vertex_format(attribute),
            gltf: attribute.gltf_semantic(),
        }
    }
}

fn params(Compiled { program, shader, .. }: &Compiled) -> Vec<Param> {
    let mut params = Vec::new();
    for (slot, param) in program.params().iter().enumerate() {
        let storage = if param.image.is_some() {
            let is_own = |own: usize| program.slots[own].param() == Some(&param.name);
            let mut textures = shader.images.iter().filter(|image| is_own(image.slot)).map(|image| &image.texture);
            ParamStorage::Image { binding: textures.next().cloned(), data_binding: textures.next().cloned() }
        } else {
            let field = shader.params.field(slot);
            ParamStorage::Uniform {
                field: field.field.clone(),
                wgsl_type: field.wgsl_type,
                offset: field.offset,
                default: (&param.value).into(),
            }
        };
        let kind = param.discrete.map_or(Type::of(&param.value).name(), Discrete::name).to_lowercase();
        params.push(Param {
            name: param.name.clone(),
            kind,
            storage,
            range: param.range,
            choices: param.choices.clone(),
            group: param.group.clone(),
            doc: param.doc.to_string(),
            from_mesh: param.mesh_input.is_some(),
        });
    }
    params
}

fn bindings(material: &BundledMaterial, bundle: &Bundle, stem: &str) -> Vec<Binding> {
    let Compiled { shader, module, info, .. } = &material.compiled;
    let mut bindings = Vec::new();
    for declared in shader.layout() {
        let place = ResourceBinding { group: declared.group, binding: declared.index };
        let mut binding = Binding::new(module, info, &place, declared.ty);
        if let Resource::Host(host) = declared.resource {
            binding.doc = Some(host.doc());
        }
        binding.value = match declared.resource {
            Resource::Host(host) => BindingValue::of_host(host, bundle, stem),
            Resource::Material(MaterialBinding::Texture(index) | MaterialBinding::Volume(index)) => {
                Some(BindingValue::image(material.images[index].id, bundle, stem))
            }
            Resource::Material(MaterialBinding::Sampler(index)) => {
                Some(BindingValue::sampler(material.images[index].sampling))
            }
            Resource::Material(MaterialBinding::Params | MaterialBinding::Table(..)) => None,
        };
        bindings.push(binding);
    }
    bindings
}
