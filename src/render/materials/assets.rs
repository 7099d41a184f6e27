//! Images and meshes on the GPU, each loaded once and in the background.

use crate::base::{Filter, Location, Problem, Value, Wrap, ron_text};
use crate::render::device::gpu::Gpu;
use crate::render::jobs::{Job, Jobs};
use crate::scene::{Geometry, Image, Mesh, PixelFormat, Reading};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use wgpu::util::DeviceExt;

pub type ImageJob = Arc<Job<Result<wgpu::TextureView, Problem>>>;
pub type MeshJob = Arc<Job<Result<GpuMesh, Problem>>>;

pub struct GpuMesh {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub bounds: (Vec3, Vec3),
}

impl GpuMesh {
    fn new(gpu: &Gpu, geometry: Geometry) -> GpuMesh {
        GpuMesh {
            vertices: gpu.buffer(bytemuck::cast_slice(&geometry.vertices), wgpu::BufferUsages::VERTEX),
            indices: gpu.buffer(bytemuck::cast_slice(&geometry.indices), wgpu::BufferUsages::INDEX),
            index_count: geometry.indices.len() as u32,
            bounds: geometry.bounds(),
        }
    }
}

pub struct Assets {
    gpu: Gpu,
    jobs: Jobs,
    images: FxHashMap<(Location, Reading), ImageJob>,
    /// By the mesh's text, its file if it has one, and whether it is mirrored.
    meshes: FxHashMap<(String, Option<Location>, bool), MeshJob>,
    samplers: FxHashMap<(Wrap, Filter), Arc<wgpu::Sampler>>,
}

impl Assets {
    pub fn new(gpu: &Gpu, jobs: &Jobs) -> Assets {
        let (images, meshes, samplers) = Default::default();
        Assets { gpu: gpu.clone(), jobs: jobs.clone(), images, meshes, samplers }
    }

    /// The image of a texture or volume value, and its sampler.
    pub fn image(&mut self, file: &Location, value: &Value) -> (ImageJob, Arc<wgpu::Sampler>) {
        let (reading, (wrap, filter)) = (Reading::of(value), value.sampling());
        let job = self.images.entry((file.clone(), reading)).or_insert_with(|| {
            let (gpu, file) = (self.gpu.clone(), file.clone());
            self.jobs.start(move || {
                let image = reading.load(&file)?;
                gpu.checked(|| upload(&gpu, &image, reading.is_volume())).map_err(|problem| problem.in_file(&file))
            })
        });
        (
            job.clone(),
            self.samplers.entry((wrap, filter)).or_insert_with(|| Arc::new(sampler(&self.gpu, wrap, filter))).clone(),
        )
    }

    pub fn mesh(&mut self, mesh: &Mesh, scene_file: &Location, mirrored: bool) -> MeshJob {
        let file = if let Mesh::Gltf(path) = mesh { Some(scene_file.join(path)) } else { None };
        let job = self.meshes.entry((ron_text::inline(mesh), file, mirrored)).or_insert_with(|| {
            let (gpu, mesh, scene_file) = (self.gpu.clone(), mesh.clone(), scene_file.clone());
            self.jobs.start(move || {
                mesh.build(&scene_file)
                    .and_then(|geometry| gpu.checked(|| GpuMesh::new(&gpu, geometry.wound_for(mirrored))))
            })
        });
        job.clone()
    }

    /// Frees what nothing else holds.
    pub fn trim(&mut self) {
        self.images.retain(|_, job| Arc::strong_count(job) > 1);
        self.meshes.retain(|_, job| Arc::strong_count(job) > 1);
    }

    pub fn forget(&mut self, file: &Location) {
        self.images.retain(|(own, _), _| own != file);
        self.meshes.retain(|(_, own, _), _| own.as_ref() != Some(file));
    }

    pub fn files(&self) -> impl Iterator<Item = &Location> {
        self.images.keys().map(|key| &key.0).chain(self.meshes.keys().filter_map(|key| key.1.as_ref()))
    }
}

pub fn upload(gpu: &Gpu, image: &Image, is_volume: bool) -> wgpu::TextureView {
    let [width, height, depth_or_array_layers] = image.size;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: image.mips.len() as u32,
        sample_count: 1,
        dimension: if is_volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
        format: match image.format {
            PixelFormat::Rgba8Srgb => wgpu::TextureFormat::Rgba8UnormSrgb,
            PixelFormat::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
            PixelFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        },
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &image.mips.concat());
    texture.create_view(&Default::default())
}

fn sampler(gpu: &Gpu, wrap: Wrap, filter: Filter) -> wgpu::Sampler {
    let address = match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    let filter = if filter == Filter::Linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address,
        address_mode_v: address,
        address_mode_w: address,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: filter,
        ..Default::default()
    })
}
