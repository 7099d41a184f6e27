//! The textures that a frame is drawn into.

use super::gpu::Gpu;
use crate::frame::COARSEST_BLOOM_HEIGHT;
use std::sync::{Arc, Mutex, OnceLock};
use wgpu::{TextureFormat, TextureUsages};

/// The linear picture.
pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Values that must come back unrounded.
pub const EXACT: TextureFormat = TextureFormat::Rgba32Float;
/// Packed inputs of a surface.
pub const G_BUFFER: TextureFormat = TextureFormat::Rgba32Uint;
/// What a person sees.
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The longest side of a picture, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 8192;

/// How many sizes of small targets are kept for the next frame.
const KEPT_SMALL_SIZES: usize = 4;

#[derive(Clone)]
pub struct Target {
    pub texture: Arc<wgpu::Texture>,
    pub view: Arc<wgpu::TextureView>,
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
        Target { view: texture.create_view(&Default::default()).into(), texture: texture.into() }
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

/// What a layer is shaded into at a reduced resolution.
pub struct SmallTargets {
    pub planes: Target,
    pub depth: Target,
    pub layer: Target,
    pub denoised: Target,
}

/// A picture and its depth. The rest is made when a graph first reads it.
pub struct Targets {
    pub color: Target,
    pub depth: Target,
    color_copy: OnceLock<Target>,
    depth_copy: OnceLock<Target>,
    bloom: OnceLock<Vec<Target>>,
    mask: OnceLock<Target>,
    /// The newest comes first.
    small: Mutex<Vec<Arc<SmallTargets>>>,
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Targets {
        Targets {
            color: Target::new(gpu, "color", size, HDR),
            depth: Target::new(gpu, "depth", size, DEPTH),
            color_copy: OnceLock::new(),
            depth_copy: OnceLock::new(),
            bloom: OnceLock::new(),
            mask: OnceLock::new(),
            small: Mutex::default(),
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

    /// The depth buffer that keeps a reduced layer's draws from the pixels that enlarging has filled.
    pub fn mask(&self, gpu: &Gpu) -> &Target {
        self.mask.get_or_init(|| Target::new(gpu, "filled pixels", self.size(), DEPTH))
    }

    pub fn small(&self, gpu: &Gpu, size: [u32; 2]) -> Arc<SmallTargets> {
        let mut kept = self.small.lock().expect("no thread panics while it holds them");
        if let Some(known) = kept.iter().find(|small| small.layer.size() == size) {
            return known.clone();
        }
        let small = Arc::new(SmallTargets {
            planes: Target::new(gpu, "planes", size, EXACT),
            depth: Target::new(gpu, "small depth", size, DEPTH),
            layer: Target::new(gpu, "layer", size, HDR),
            denoised: Target::new(gpu, "denoised layer", size, HDR),
        });
        kept.truncate(KEPT_SMALL_SIZES - 1);
        kept.insert(0, small.clone());
        small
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
