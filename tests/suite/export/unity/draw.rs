//! Draws an export as URP would: left-handed, with its matrices, its depth texture and its render state.
//!
//! The scene's other objects come from Fogwire, as a picture and its depths.

use super::assets::{Export, with_tangents};
use super::generate;
use crate::export::spirv::{Canvas, Draw, Resource, Spirv, Texture};
use crate::support::{gpu, project};
use fogwire::base::Location;
use fogwire::render::{Evaluator, SceneRenderer};
use fogwire::scene::{Geometry, Lens, Light, Material, NEAR, Object, Scene, Vertex, transformed_box};
use glam::{Mat4, Vec2, Vec3, Vec4, vec3, vec4};
use image::Rgba32FImage;
use image::imageops::flip_vertical;
use std::mem::offset_of;
use std::sync::Arc;

const FAR: f32 = 5000.0;
/// From Fogwire's space to Unity's, and back.
const MIRROR: Vec3 = vec3(1.0, 1.0, -1.0);

/// The ways that Unity sets up a camera's target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    /// Direct3D, Metal or Vulkan, into a texture: reversed depth, and a projection that is upside down.
    Texture,
    /// The same, straight to the window.
    Window,
    OpenGl,
}

impl Platform {
    pub fn defines(self) -> Vec<&'static str> {
        match self {
            Platform::OpenGl => vec!["UNITY_RAW_FAR_CLIP_VALUE (1.0)"],
            _ => vec!["UNITY_RAW_FAR_CLIP_VALUE (0.0)", "UNITY_UV_STARTS_AT_TOP 1"],
        }
    }
}

pub struct Shot<'a> {
    pub scene: &'a Scene,
    pub scene_file: &'a Location,
    pub size: [u32; 2],
    pub time: f32,
    pub platform: Platform,
}

pub fn compile(text: &str, stage: &str, entry: &str) -> Spirv {
    Spirv::compile(text, &["-D", "-S", stage, "--source-entrypoint", entry, "-e", "main"])
}

impl Shot<'_> {
    /// Linear, top row first. `pipeline` is the guard of its `Core.hlsl`.
    pub fn draw(&self, export: &Export, pipeline: &str) -> Rgba32FImage {
        let shader = generate::shader(export, &[&self.platform.defines()[..], &[pipeline]].concat(), "");
        let (vertex, fragment) = (compile(&shader.text, "vert", "Vertex"), compile(&shader.text, "frag", "Fragment"));
        let (background, depths) = self.backdrop();
        let as_stored = |picture: &Rgba32FImage| match self.platform {
            Platform::Window => picture.clone(),
            _ => flip_vertical(picture),
        };
        let canvas = Canvas::new(&as_stored(&background), &as_stored(&depths));
        let filter = wgpu::FilterMode::Linear;
        let mut resources = vec![
            Resource::Uniform(Vec::new()),
            Resource::Texture(Texture::of(&flip_vertical(&depths))),
            Resource::Texture(Texture::of(&flip_vertical(&background))),
            Resource::Sampler(wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() }),
        ];
        resources.extend(shader.resources);
        use wgpu::VertexFormat::{Float32x2, Float32x3, Float32x4};
        let fields = [
            (offset_of!(Vertex, position), Float32x3),
            (offset_of!(Vertex, normal), Float32x3),
            (offset_of!(Vertex, uv), Float32x2),
            (offset_of!(Vertex, color), Float32x4),
            (offset_of!(Vertex, tangent), Float32x4),
            (offset_of!(Vertex, uv2), Float32x2),
            (offset_of!(Vertex, particle), Float32x2),
        ];
        let attribute = |(shader_location, (offset, format))| wgpu::VertexAttribute {
            format,
            offset: offset as u64,
            shader_location,
        };
        let attributes = Vec::from_iter((0..).zip(fields).map(attribute));
        let array_stride = size_of::<Vertex>() as u64;
        let mut draw = Draw {
            vertex: &vertex,
            fragment: &fragment,
            groups: vec![resources],
            layout: wgpu::VertexBufferLayout { array_stride, step_mode: Default::default(), attributes: &attributes },
            vertices: Vec::new(),
            indices: Vec::new(),
            primitive: Default::default(),
            blend: None,
            depth_compare: wgpu::CompareFunction::Always,
            writes_depth: false,
        };
        self.set_render_state(export, &mut draw);
        for (geometry, world_from_local) in self.meshes(export) {
            draw.groups[0][0] = Resource::Uniform(self.globals(&geometry, world_from_local));
            draw.vertices = bytemuck::cast_slice(&geometry.vertices).to_vec();
            draw.indices = geometry.indices;
            canvas.draw(&draw);
        }
        as_stored(&canvas.picture())
    }

    /// The picture without the graph, and Unity's depth texture for it.
    pub fn backdrop(&self) -> (Rgba32FImage, Rgba32FImage) {
        let mut scene = self.scene.clone();
        scene.objects.retain(|object| object.material != Material::This);
        scene.post.clear();
        let depth = project(
            r#"(version: 1, material: (domain: Screen, blend: Alpha), nodes: {"depth": (op: "scene_depth"),
            "out": (op: "output", inputs: {"color": Wire("depth"), "alpha": Float(0)})})"#,
        );
        let mut renderer = SceneRenderer::new(gpu(), depth, Arc::new(scene), self.scene_file.clone());
        renderer.finish_loading().unwrap();
        let view = renderer.view(self.size, self.time);
        let mut depths = renderer.values(&view, None, Evaluator::Compiled).unwrap();
        let projection = self.projection();
        for pixel in depths.pixels_mut() {
            let z = projection.project_point3(vec3(0.0, 0.0, -pixel[0]));
            let raw = if self.platform == Platform::OpenGl { z.z * 0.5 + 0.5 } else { z.z };
            pixel[0] = raw.clamp(0.0, 1.0);
        }
        (renderer.linear_picture(&view, Evaluator::Compiled).unwrap(), depths)
    }

    fn projection(&self) -> Mat4 {
        let aspect = self.size[0] as f32 / self.size[1] as f32;
        let (zoom, z, w) = match self.scene.camera.lens {
            Lens::Perspective(angle) => {
                (1.0 / (angle.to_radians() / 2.0).tan(), vec4(0.0, 0.0, NEAR, NEAR * FAR), vec4(0.0, 0.0, -1.0, 0.0))
            }
            Lens::Orthographic(height) => (2.0 / height, vec4(0.0, 0.0, 1.0, FAR), Vec4::W),
        };
        let reversed = z / (FAR - NEAR);
        let z = if self.platform == Platform::OpenGl { w - 2.0 * reversed } else { reversed };
        Mat4::from_cols(Vec4::X * zoom / aspect, Vec4::Y * zoom * self.flip(), z, w).transpose()
    }

    fn flip(&self) -> f32 {
        if self.platform == Platform::Texture { -1.0 } else { 1.0 }
    }

    /// The uniforms of `pass.hlsl`.
    fn globals(&self, geometry: &Geometry, world_from_local: Mat4) -> Vec<u8> {
        let Scene { camera, lights, ambient, fog, .. } = self.scene;
        // Unity's view space is right-handed.
        let world_from_view = Mat4::from_scale(MIRROR) * camera.world_from_view();
        let (view, projection) = (world_from_view.inverse(), self.projection());
        let matrices =
            [world_from_local, world_from_local.inverse(), view, world_from_view, projection, projection * view];
        let ratio = FAR / NEAR;
        let (x, y) = if self.platform == Platform::OpenGl { (1.0 - ratio, ratio) } else { (ratio - 1.0, 1.0) };
        let (sun, sun_color) = match lights[..] {
            [Light::Sun { direction, color }, ..] => (-direction.normalize(), color),
            _ => (Vec3::Y, Vec3::ZERO),
        };
        let (low, high) = geometry.bounds();
        let [low, high] = transformed_box(world_from_local, low, high);
        let vectors = [
            (camera.eye * MIRROR).extend(0.0),
            vec4(self.flip(), NEAR, FAR, 1.0 / FAR),
            vec4(x, y, x / FAR, y / FAR),
            Vec4::W * f32::from(matches!(camera.lens, Lens::Orthographic(_))),
            vec4(self.size[0] as f32, self.size[1] as f32, 0.0, 0.0),
            Vec4::X * self.time,
            (sun * MIRROR).extend(0.0),
            sun_color.extend(1.0),
            ambient.extend(1.0),
            fog.map_or(Vec4::ZERO, |fog| fog.color.extend(fog.density)),
            low.extend(1.0),
            high.extend(1.0),
        ];
        [
            bytemuck::cast_slice(&matrices),
            bytemuck::cast_slice(&vectors),
            bytemuck::cast_slice(&self.additional_lights()),
        ]
        .concat()
    }

    /// Their count, and URP's four arrays.
    fn additional_lights(&self) -> Vec<Vec4> {
        let has_main = matches!(self.scene.lights.first(), Some(Light::Sun { .. }));
        let lights = &self.scene.lights[usize::from(has_main)..];
        let mut arrays = [[Vec4::ZERO; 8]; 4];
        for (index, light) in lights.iter().map(|light| light.at_time(self.time)).enumerate() {
            let backward = (-light.direction() * MIRROR).extend(0.0);
            let [outer, inner] = light.cone();
            let cone = if outer < -1.0 { Vec2::Y } else { Vec2::new(1.0, -outer) / (inner - outer) };
            arrays[0][index] = light.position().map_or(backward, |position| (position * MIRROR).extend(1.0));
            arrays[1][index] = light.color().extend(1.0);
            arrays[2][index] = vec4(light.position().map_or(0.0, |_| light.range().powi(-2)), 1.0, cone.x, cone.y);
            arrays[3][index] = backward;
        }
        [&[Vec4::X * lights.len() as f32], arrays.as_flattened()].concat()
    }

    /// Each mesh that has the material, with its transform, from back to front.
    fn meshes(&self, export: &Export) -> Vec<(Geometry, Mat4)> {
        if export.find("FullscreenData").is_some() {
            let corner = |(x, y)| Vertex::new(vec3(x, y, 0.0), Vec3::Z, Vec2::ZERO);
            let vertices = [(-1.0, -1.0), (3.0, -1.0), (-1.0, 3.0)].map(corner).into();
            return vec![(Geometry { vertices, indices: vec![0, 1, 2] }, Mat4::IDENTITY)];
        }
        let mut objects = Vec::from_iter(self.scene.objects.iter().filter(|object| object.material == Material::This));
        let distance = |object: &Object| object.at.distance(self.scene.camera.eye);
        objects.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        let mirror = Mat4::from_scale(MIRROR);
        let place = |object: &Object| match export.mesh() {
            Some(mesh) => (mesh, mirror * object.world_from_local(self.time) * mirror),
            None => (self.particles(object), Mat4::IDENTITY),
        };
        objects.into_iter().map(place).collect()
    }

    /// As a Particle System hands them over: in world space, turned to the camera.
    fn particles(&self, object: &Object) -> Geometry {
        let (transform, camera) = (object.world_from_local(self.time), self.scene.camera);
        let mut geometry = object.mesh.animate(self.time, transform.inverse().transform_point3(camera.eye)).unwrap();
        for vertex in &mut geometry.vertices {
            let corner = camera.world_from_view().transform_vector3(Vec3::from(vertex.corner) * object.scale);
            let position = (transform.transform_point3(vertex.position.into()) + corner) * MIRROR;
            let uv = Vec2::new(vertex.uv[0], 1.0 - vertex.uv[1]);
            *vertex = Vertex {
                color: vertex.color,
                particle: vertex.particle,
                ..Vertex::new(position, camera.axes()[2] * MIRROR, uv)
            };
        }
        with_tangents(geometry.wound_for(true))
    }

    fn set_render_state(&self, export: &Export, draw: &mut Draw) {
        use wgpu::BlendFactor::{Dst, One, OneMinusSrcAlpha, SrcAlpha, Zero};
        let blend = |alpha_mode: u64| {
            let factors = [(SrcAlpha, OneMinusSrcAlpha), (One, OneMinusSrcAlpha), (SrcAlpha, One), (Dst, Zero)];
            let (src_factor, dst_factor) = factors[alpha_mode as usize];
            let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
            wgpu::BlendState { color, alpha: wgpu::BlendComponent::OVER }
        };
        if let Some(data) = export.find("FullscreenData") {
            draw.blend = data["m_BlendMode"].as_u64().unwrap().checked_sub(1).map(blend);
            return;
        }
        let target = export.find("UniversalTarget").unwrap();
        let setting = |key: &str| target[key].as_u64().unwrap();
        let is_transparent = setting("m_SurfaceType") == 1;
        draw.blend = is_transparent.then(|| blend(setting("m_AlphaMode")));
        draw.writes_depth = [!is_transparent, true, false][setting("m_ZWriteControl") as usize];
        draw.depth_compare = match (setting("m_ZTestMode"), self.platform) {
            (8, _) => wgpu::CompareFunction::Always,
            (4, Platform::OpenGl) => wgpu::CompareFunction::LessEqual,
            (4, _) => wgpu::CompareFunction::GreaterEqual,
            (other, _) => panic!("the depth test is {other}"),
        };
        // A picture that is upside down has its triangles the other way round.
        draw.primitive.front_face =
            if self.platform == Platform::Window { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw };
        draw.primitive.cull_mode =
            [None, Some(wgpu::Face::Front), Some(wgpu::Face::Back)][setting("m_RenderFace") as usize];
    }
}
