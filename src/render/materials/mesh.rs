//! A mesh on the GPU, at rest and as its clips pose it.

use crate::render::device::gpu::Gpu;
use crate::scene::{Geometry, Model};
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub struct GpuMesh {
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub model: Arc<Model>,
    pub at_rest: Arc<GpuPose>,
    /// The last pose of each clip, with its time. All the bands, thumbnails and readings of a picture ask for the same.
    poses: Mutex<FxHashMap<String, (f32, Arc<GpuPose>)>>,
}

pub struct GpuPose {
    pub vertices: wgpu::Buffer,
    pub bounds: (Vec3, Vec3),
}

impl GpuPose {
    fn new(gpu: &Gpu, geometry: &Geometry) -> Arc<GpuPose> {
        let vertices = gpu.buffer("vertices", bytemuck::cast_slice(&geometry.vertices), wgpu::BufferUsages::VERTEX);
        Arc::new(GpuPose { vertices, bounds: geometry.bounds() })
    }
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, model: Arc<Model>, is_mirrored: bool) -> GpuMesh {
        let mirrored = is_mirrored.then(|| model.geometry.clone().wound_for(true));
        let geometry = mirrored.as_ref().unwrap_or(&model.geometry);
        GpuMesh {
            indices: gpu.buffer("indices", bytemuck::cast_slice(&geometry.indices), wgpu::BufferUsages::INDEX),
            index_count: geometry.indices.len() as u32,
            at_rest: GpuPose::new(gpu, geometry),
            poses: Mutex::default(),
            model,
        }
    }

    /// Without a clip of that name, it is at rest.
    pub fn pose(&self, gpu: &Gpu, animation: Option<&str>, time: f32) -> Arc<GpuPose> {
        let Some(Ok(clip)) = animation.map(|name| self.model.clip(name)) else { return self.at_rest.clone() };
        let time = clip.looped(time);
        let poses = || self.poses.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, pose)) = poses().get(&clip.name).filter(|(then, _)| *then == time) {
            return pose.clone();
        }
        let pose = GpuPose::new(gpu, &Geometry { vertices: self.model.posed(clip, time), indices: Vec::new() });
        poses().insert(clip.name.clone(), (time, pose.clone()));
        pose
    }
}
