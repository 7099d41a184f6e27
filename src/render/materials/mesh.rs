//! A mesh on the GPU, at rest and as its clips pose it.

use crate::render::device::gpu::Gpu;
use crate::scene::{Geometry, Model};
use glam::{DVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub struct GpuMesh {
    pub indices: Arc<wgpu::Buffer>,
    pub index_count: u32,
    pub layers: MeshLayers,
    pub model: Arc<Model>,
    pub at_rest: Arc<GpuPose>,
    /// The last pose of each clip, with its time. All the bands, thumbnails and readings of a picture ask for the same.
    poses: Mutex<FxHashMap<String, (f32, Arc<GpuPose>)>>,
}

pub struct GpuPose {
    pub vertices: Arc<wgpu::Buffer>,
    pub bounds: (Vec3, Vec3),
}

/// How many of its triangles lie behind a point of its box, on average, seen along the axis that gives the most.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshLayers {
    /// Of those that face one way.
    pub one_side: f32,
    pub both_sides: f32,
}

impl MeshLayers {
    fn of(geometry: &Geometry, (low, high): (Vec3, Vec3)) -> MeshLayers {
        let point = |index: u32| {
            let vertex = &geometry.vertices[index as usize];
            (Vec3::from(vertex.position) + Vec3::from(vertex.corner)).as_dvec3()
        };
        let [mut toward, mut away] = [DVec3::ZERO; 2];
        for [a, b, c] in geometry.indices.as_chunks().0.iter().map(|triangle: &[u32; 3]| triangle.map(point)) {
            let areas = (b - a).cross(c - a) / 2.0;
            toward += areas.max(DVec3::ZERO);
            away -= areas.min(DVec3::ZERO);
        }
        let size = (high - low).as_dvec3();
        let faces = (size.yzx() * size.zxy()).max(DVec3::splat(f64::MIN_POSITIVE));
        let most = |areas: DVec3| (areas / faces).max_element() as f32;
        MeshLayers { one_side: most(toward.max(away)), both_sides: most(toward + away) }
    }
}

impl GpuPose {
    fn new(gpu: &Gpu, geometry: &Geometry) -> Arc<GpuPose> {
        let vertices = gpu.buffer("vertices", bytemuck::cast_slice(&geometry.vertices), wgpu::BufferUsages::VERTEX);
        Arc::new(GpuPose { vertices: vertices.into(), bounds: geometry.bounds() })
    }
}

impl GpuMesh {
    pub fn new(gpu: &Gpu, model: Arc<Model>, is_mirrored: bool) -> GpuMesh {
        let mirrored = is_mirrored.then(|| model.geometry.clone().wound_for(true));
        let geometry = mirrored.as_ref().unwrap_or(&model.geometry);
        let at_rest = GpuPose::new(gpu, geometry);
        GpuMesh {
            indices: gpu.buffer("indices", bytemuck::cast_slice(&geometry.indices), wgpu::BufferUsages::INDEX).into(),
            layers: MeshLayers::of(geometry, at_rest.bounds),
            index_count: geometry.indices.len() as u32,
            at_rest,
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
