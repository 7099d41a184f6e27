//! Images and meshes on the GPU, each loaded once and in the background.

use super::mesh::GpuMesh;
use crate::base::{Filter, Location, Sampling, Wrap, ron_text};
use crate::render::device::gpu::Gpu;
use crate::scene::{Image, Mesh, PixelFormat, Reading};
use crate::task::{Task, TaskPool};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};
use wgpu::util::DeviceExt;

pub type ImageTask = Arc<Task<GpuImage>>;
pub type MeshTask = Arc<Task<GpuMesh>>;

pub struct GpuImage {
    pub view: wgpu::TextureView,
    pub max_anisotropy: u16,
}

#[derive(PartialEq, Eq, Hash)]
struct MeshKey {
    /// The mesh as a scene file writes it, and that file if it names a model.
    text: String,
    scene_file: Option<Location>,
    is_mirrored: bool,
}

struct CachedMesh {
    task: MeshTask,
    /// A model and the files that it names, once the task has found them.
    files: Arc<OnceLock<Vec<Location>>>,
}

pub struct Assets {
    gpu: Gpu,
    tasks: TaskPool,
    images: FxHashMap<(Location, Reading), ImageTask>,
    meshes: FxHashMap<MeshKey, CachedMesh>,
    samplers: FxHashMap<Sampling, Arc<wgpu::Sampler>>,
}

impl Assets {
    pub fn new(gpu: &Gpu, tasks: &TaskPool) -> Assets {
        Assets {
            gpu: gpu.clone(),
            tasks: tasks.clone(),
            images: FxHashMap::default(),
            meshes: FxHashMap::default(),
            samplers: FxHashMap::default(),
        }
    }

    pub fn image(&mut self, file: &Location, reading: Reading) -> ImageTask {
        let task = self.images.entry((file.clone(), reading)).or_insert_with(|| {
            let (gpu, file) = (self.gpu.clone(), file.clone());
            Arc::new(self.tasks.spawn("loading an image", move || {
                let image = reading.load(&file)?;
                let uploaded = gpu.checked(|| upload(&gpu, &file.to_string(), &image, reading.is_volume()));
                let view = uploaded.map_err(|problem| problem.in_file(&file))?;
                Ok(GpuImage { view, max_anisotropy: image.max_anisotropy() })
            }))
        });
        task.clone()
    }

    pub fn sampler(&mut self, sampling: Sampling) -> Arc<wgpu::Sampler> {
        self.samplers.entry(sampling).or_insert_with(|| Arc::new(sampler(&self.gpu, sampling))).clone()
    }

    pub fn mesh(&mut self, mesh: &Mesh, scene_file: &Location, is_mirrored: bool) -> MeshTask {
        let names_model = matches!(mesh, Mesh::Model(_));
        let key =
            MeshKey { text: ron_text::inline(mesh), scene_file: names_model.then(|| scene_file.clone()), is_mirrored };
        let cached = self.meshes.entry(key).or_insert_with(|| {
            let files = Arc::new(OnceLock::new());
            let (gpu, mesh, scene_file, found) = (self.gpu.clone(), mesh.clone(), scene_file.clone(), files.clone());
            let task = self.tasks.spawn("loading a mesh", move || {
                found.get_or_init(|| mesh.files(&scene_file));
                let model = mesh.load(&scene_file)?;
                gpu.checked(|| GpuMesh::new(&gpu, model, is_mirrored))
            });
            CachedMesh { task: Arc::new(task), files }
        });
        cached.task.clone()
    }

    /// Frees what nothing else holds.
    pub fn trim(&mut self) {
        self.images.retain(|_, task| Arc::strong_count(task) > 1);
        self.meshes.retain(|_, cached| Arc::strong_count(&cached.task) > 1);
    }

    /// Tells whether anything was, or may be being, read from the file.
    pub fn forget(&mut self, file: &Location) -> bool {
        let count = self.images.len() + self.meshes.len();
        self.images.retain(|(own, _), _| own != file);
        self.meshes.retain(|key, cached| {
            key.scene_file.is_none() || cached.files.get().is_some_and(|files| !files.contains(file))
        });
        self.images.len() + self.meshes.len() < count
    }
}

pub fn upload(gpu: &Gpu, label: &str, image: &Image, is_volume: bool) -> wgpu::TextureView {
    if image.format == PixelFormat::Rgba32Float && !gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE) {
        return upload(gpu, label, &image.converted(PixelFormat::Rgba16Float), is_volume);
    }
    let [width, height, depth_or_array_layers] = image.size;
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: image.mips.len() as u32,
        sample_count: 1,
        dimension: if is_volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
        format: match image.format {
            PixelFormat::Rgba8Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
            PixelFormat::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
            PixelFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
            PixelFormat::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
        },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &image.mips.concat());
    texture.create_view(&Default::default())
}

fn sampler(gpu: &Gpu, Sampling { wrap, wrap_v, filter, max_anisotropy }: Sampling) -> wgpu::Sampler {
    let address = |wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    let filter = if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("material"),
        address_mode_u: address(wrap),
        address_mode_v: address(wrap_v),
        address_mode_w: address(wrap),
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: filter,
        anisotropy_clamp: gpu.anisotropy_clamp(max_anisotropy),
        ..Default::default()
    })
}
