//! Descriptors that WebGPU takes as they are. Their fields have its names.

use crate::base::{Filter, Sampling, Wrap};
use crate::codegen::{BlendState, MATERIAL_GROUP, VertexAttribute};
use crate::document::{Blend, Cull};
use crate::export::bundle::{BundledMaterial, ImageAsset};
use crate::scene::PixelFormat;
use serde::Serialize;

const COLOR_FORMAT: &str = "rgba16float";
const DEPTH_FORMAT: &str = "depth32float";

/// Of `GPUShaderStage`.
pub const VERTEX: u32 = 1;
pub const FRAGMENT: u32 = 2;
/// `GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING`.
const IMAGE_USAGE: u32 = 2 | 4;

/// A material's pipelines, for the targets that Fogwire draws to.
#[derive(Serialize)]
pub struct Pipelines {
    pipeline: Pipeline,
    /// For the first draw of two.
    #[serde(skip_serializing_if = "Option::is_none")]
    back_face_pipeline: Option<Pipeline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shadow_pipeline: Option<Pipeline>,
    /// These take the place of `pipeline` and `back_face_pipeline` in the passes of a reduced layer.
    #[serde(skip_serializing_if = "Option::is_none")]
    reduced_pipeline: Option<Pipeline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reduced_back_face_pipeline: Option<Pipeline>,
}

/// By entry point. That of `enlarge` lacks the layer's blend.
#[derive(Serialize)]
pub struct EnlargingPipelines {
    fit_planes: Pipeline,
    denoise: Pipeline,
    enlarge: Pipeline,
}

impl EnlargingPipelines {
    pub fn new() -> EnlargingPipelines {
        let depth = DepthStencil { format: DEPTH_FORMAT, depth_write_enabled: true, depth_compare: "always" };
        EnlargingPipelines {
            fit_planes: Pipeline::covering("rgba32float", Some(depth.clone())),
            denoise: Pipeline::covering(COLOR_FORMAT, None),
            enlarge: Pipeline::covering(COLOR_FORMAT, Some(depth)),
        }
    }
}

impl Pipeline {
    /// For three vertices that cover the target.
    fn covering(format: &'static str, depth_stencil: Option<DepthStencil>) -> Pipeline {
        Pipeline {
            vertex: Vertex { buffers: Vec::new() },
            fragment: Some(Fragment { targets: vec![ColorTarget { format, blend: None }] }),
            primitive: Primitive { topology: "triangle-list", front_face: "ccw", cull_mode: "none" },
            depth_stencil,
        }
    }
}

/// A `GPURenderPipelineDescriptor` but for its layout and modules.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Pipeline {
    vertex: Vertex,
    #[serde(skip_serializing_if = "Option::is_none")]
    fragment: Option<Fragment>,
    primitive: Primitive,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth_stencil: Option<DepthStencil>,
}

#[derive(Clone, Serialize)]
struct Vertex {
    buffers: Vec<VertexBuffer>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct VertexBuffer {
    array_stride: usize,
    attributes: Vec<Attribute>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Attribute {
    shader_location: u32,
    format: String,
    offset: usize,
}

#[derive(Clone, Serialize)]
struct Fragment {
    targets: Vec<ColorTarget>,
}

#[derive(Clone, Serialize)]
struct ColorTarget {
    format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    blend: Option<BlendState>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Primitive {
    topology: &'static str,
    front_face: &'static str,
    cull_mode: &'static str,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct DepthStencil {
    format: &'static str,
    depth_write_enabled: bool,
    depth_compare: &'static str,
}

impl Pipelines {
    pub fn new(material: &BundledMaterial) -> Pipelines {
        let program = &material.compiled.program;
        let settings = program.material;
        let is_surface = !program.is_screen();
        let has_two_draws = settings.draws_back_faces_first();
        let primitive = |cull_mode| Primitive { topology: "triangle-list", front_face: "ccw", cull_mode };
        let depth = |depth_compare| DepthStencil {
            format: DEPTH_FORMAT,
            depth_write_enabled: settings.blend == Blend::Opaque,
            depth_compare,
        };
        let attributes = material.compiled.shader.attributes.iter().map(|&attribute| Attribute {
            shader_location: attribute.location(),
            format: vertex_format(attribute),
            offset: attribute.offset(),
        });
        let buffer = VertexBuffer { array_stride: VertexAttribute::STRIDE, attributes: attributes.collect() };
        let pipeline = Pipeline {
            vertex: Vertex { buffers: Vec::from_iter(is_surface.then_some(buffer)) },
            fragment: Some(Fragment {
                targets: vec![ColorTarget { format: COLOR_FORMAT, blend: BlendState::of(settings.blend) }],
            }),
            primitive: primitive(match settings.cull {
                _ if has_two_draws => "back",
                Cull::Back if is_surface => "back",
                Cull::Front if is_surface => "front",
                _ => "none",
            }),
            depth_stencil: is_surface.then(|| depth(if settings.depth_test { "greater-equal" } else { "always" })),
        };
        let back_face_pipeline = has_two_draws.then(|| Pipeline { primitive: primitive("front"), ..pipeline.clone() });
        let reduced = |plain: &Pipeline| {
            settings.is_reduced().then(|| Pipeline { depth_stencil: Some(depth("greater-equal")), ..plain.clone() })
        };
        Pipelines {
            reduced_pipeline: reduced(&pipeline),
            reduced_back_face_pipeline: back_face_pipeline.as_ref().and_then(reduced),
            back_face_pipeline,
            shadow_pipeline: (is_surface && settings.blend == Blend::Opaque).then(|| Pipeline {
                vertex: pipeline.vertex.clone(),
                fragment: program.discards().then(|| Fragment { targets: Vec::new() }),
                primitive: primitive("none"),
                depth_stencil: Some(depth("less-equal")),
            }),
            pipeline,
        }
    }

    pub fn background() -> Pipelines {
        let depth = DepthStencil { format: DEPTH_FORMAT, depth_write_enabled: false, depth_compare: "greater-equal" };
        Pipelines {
            pipeline: Pipeline::covering(COLOR_FORMAT, Some(depth)),
            back_face_pipeline: None,
            shadow_pipeline: None,
            reduced_pipeline: None,
            reduced_back_face_pipeline: None,
        }
    }
}

pub fn vertex_format(attribute: VertexAttribute) -> String {
    format!("float32x{}", attribute.components())
}

/// A `GPUBindGroupLayoutDescriptor`.
#[derive(Serialize)]
pub struct BindGroupLayout {
    entries: Vec<LayoutEntry>,
}

impl BindGroupLayout {
    /// One for each group that a material can have, from entries that each come with their group.
    pub fn all(entries: impl Iterator<Item = (u32, LayoutEntry)>) -> Vec<BindGroupLayout> {
        let mut layouts = Vec::from_iter((0..=MATERIAL_GROUP).map(|_| BindGroupLayout { entries: Vec::new() }));
        for (group, entry) in entries {
            layouts[group as usize].entries.push(entry);
        }
        layouts
    }
}

#[derive(Serialize)]
pub struct LayoutEntry {
    pub binding: u32,
    pub visibility: u32,
    #[serde(flatten)]
    pub resource: ResourceLayout,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ResourceLayout {
    Buffer { r#type: &'static str, min_binding_size: u32 },
    Texture { sample_type: &'static str, view_dimension: &'static str, multisampled: bool },
    Sampler { r#type: &'static str },
}

/// A `GPUTextureDescriptor`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Texture {
    size: [u32; 3],
    dimension: &'static str,
    format: &'static str,
    mip_level_count: usize,
    usage: u32,
}

impl From<&ImageAsset> for Texture {
    fn from(asset: &ImageAsset) -> Texture {
        Texture {
            size: asset.image.size,
            dimension: if asset.is_volume { "3d" } else { "2d" },
            format: match asset.image.format {
                PixelFormat::Rgba8Srgb => "rgba8unorm-srgb",
                PixelFormat::Rgba8 => "rgba8unorm",
                PixelFormat::Rgba16Float => "rgba16float",
                PixelFormat::Rgba32Float => "rgba32float",
            },
            mip_level_count: asset.image.mips.len(),
            usage: IMAGE_USAGE,
        }
    }
}

/// A `GPUSamplerDescriptor`.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampler {
    pub address_mode_u: &'static str,
    address_mode_v: &'static str,
    address_mode_w: &'static str,
    pub mag_filter: &'static str,
    min_filter: &'static str,
    mipmap_filter: &'static str,
    pub max_anisotropy: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    compare: Option<&'static str>,
}

impl Sampler {
    pub fn for_shadows() -> Sampler {
        Sampler { compare: Some("less-equal"), ..Sampling::CLAMPED.into() }
    }
}

impl From<Sampling> for Sampler {
    fn from(Sampling { wrap, wrap_v, filter, max_anisotropy }: Sampling) -> Sampler {
        let address_mode = |wrap| match wrap {
            Wrap::Repeat => "repeat",
            Wrap::Clamp => "clamp-to-edge",
            Wrap::Mirror => "mirror-repeat",
        };
        let filter = match filter {
            Filter::Linear => "linear",
            Filter::Nearest => "nearest",
        };
        Sampler {
            address_mode_u: address_mode(wrap),
            address_mode_v: address_mode(wrap_v),
            address_mode_w: address_mode(wrap),
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: filter,
            max_anisotropy,
            compare: None,
        }
    }
}
