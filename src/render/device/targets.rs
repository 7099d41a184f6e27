//! The textures that a frame is drawn into.

use super::gpu::Gpu;
use crate::frame::COARSEST_BLOOM_HEIGHT;
use std::sync::OnceLock;
use wgpu::{TextureFormat, TextureUsages};

/// The linear picture.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Values that must come back unrounded.
pub const EXACT: TextureFormat = TextureFormat::Rgba32Float;
/// What a person sees.
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The longest side of a picture, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 8192;

pub struct Target {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Target {
    pub fn new(gpu: &Gpu, label: &str, [width, height]: [u32; 2], format: TextureFormat) -> Target {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT
                | TextureUsages::TEXTURE_BINDING
                | TextureUsages::COPY_SRC
                | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Target { view: texture.create_view(&Default::default()), texture }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }

    /// As a colour attachment, cleared first if a colour is given.
    pub fn color(&self, clear: Option<wgpu::Color>) -> Option<wgpu::RenderPassColorAttachment<'_>> {
        let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        Some(wgpu::RenderPassColorAttachment {
            view: &self.view,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })
    }

    pub fn depth(&self, clear: Option<f32>) -> wgpu::RenderPassDepthStencilAttachment<'_> {
        let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
        wgpu::RenderPassDepthStencilAttachment { view: &self.view, depth_ops, stencil_ops: None }
    }
}

/// A picture and its depth. The rest is made when a graph first reads it.
pub struct Targets {
    pub color: Target,
    pub depth: Target,
    color_copy: OnceLock<Target>,
    depth_copy: OnceLock<Target>,
    bloom: OnceLock<Vec<Target>>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Targets {
        Targets {
            color: Target::new(gpu, "color", size, HDR),
            depth: Target::new(gpu, "depth", size, DEPTH),
            color_copy: OnceLock::new(),
            depth_copy: OnceLock::new(),
            bloom: OnceLock::new(),
        }
    }

    pub fn size(&self) -> [u32; 2] {
        self.color.size()
    }

    pub fn color_copy(&self, gpu: &Gpu) -> &Target {
        self.color_copy.get_or_init(|| Target::new(gpu, "scene color", self.size(), HDR))
    }

    pub fn depth_copy(&self, gpu: &Gpu) -> &Target {
        self.depth_copy.get_or_init(|| Target::new(gpu, "scene depth", self.size(), DEPTH))
    }

    /// From half the picture's size down.
    pub fn bloom(&self, gpu: &Gpu) -> &[Target] {
        self.bloom.get_or_init(|| {
            let halve = |size: [u32; 2]| size.map(|side| side.div_ceil(2));
            let sizes = std::iter::successors(Some(halve(self.size())), |size| {
                (size[1] > COARSEST_BLOOM_HEIGHT).then(|| halve(*size))
            });
            sizes.map(|size| Target::new(gpu, "bloom", size, HDR)).collect()
        })
    }
}
