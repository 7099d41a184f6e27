//! One picture, drawn by running the manifest's passes in order.

use crate::gpu::{Gpu, Source, Sources};
use crate::layer::Stage;
use crate::manifest::{Camera, DistanceSort, Finish, Manifest, Material, Object, Pass, Reduction, SpinningLight};
use crate::{Options, Result};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Mat4, Vec3, Vec4};
use serde_json::{Value, json};
use std::collections::HashMap;
use wgpu::{CompareFunction, LoadOp, TextureFormat, TextureView};

pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Frame<'a> {
    pub gpu: Gpu,
    pub manifest: &'a Manifest,
    finish: &'a Finish,
    pub options: &'a Options,
    world_from_view: Mat4,
    /// The uniform `view`, for the camera.
    pub view: Value,
    /// The linear picture.
    pub color: TextureView,
    /// What objects are drawn into under multisampling. It resolves into `color`.
    pub samples: Option<TextureView>,
    pub depth: TextureView,
    /// The tone-mapped picture.
    screen: TextureView,
    encoder: wgpu::CommandEncoder,
    /// What every object's shader may read.
    pub shared: Sources,
    /// By the shader's file, and what it draws.
    pipelines: HashMap<(&'a str, DrawKind, Stage), wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DrawKind {
    /// With the material's own `cull`.
    Whole,
    BackFaces,
    FrontFaces,
    Shadow,
}

/// The picture's sRGB pixels.
pub fn draw(gpu: Gpu, manifest: &Manifest, options: &Options) -> Result<Vec<u8>> {
    let mut frame = Frame::new(gpu, manifest, options)?;
    for pass in &manifest.scene.passes {
        frame.run(pass)?;
    }
    frame.read()
}

/// `world_from_view` and `clip_from_view`.
fn camera_matrices(camera: &Camera, options: &Options) -> (Mat4, Mat4) {
    let back = (Vec3::from(camera.eye) - Vec3::from(camera.target)).normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let world_from_view =
        Mat4::from_translation(camera.eye.into()) * Mat4::from_mat3(Mat3::from_cols(right, back.cross(right), back));
    let aspect = options.size[0] as f32 / options.size[1] as f32;
    let angle = camera.vertical_angle.to_radians();
    let standard = match (camera.height.map(|height| height / 2.0), options.far) {
        (Some(y), far) => directx::orthographic(-y * aspect, y * aspect, -y, y, 0.0, far.unwrap_or(1e4)),
        (None, Some(far)) => directx::perspective(angle, aspect, camera.near, far),
        (None, None) => directx::perspective_infinite(angle, aspect, camera.near),
    };
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
    (world_from_view, if options.is_reversed { reverse * standard } else { standard })
}

/// An object as it stands at a time.
struct Placement {
    world_from_local: Mat4,
    /// Of its box in world space.
    centre: Vec3,
    half_size: Vec3,
}

impl Placement {
    fn new(object: &Object, time: f32) -> Placement {
        let still = object.world_from_local.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        let mut world_from_local = Mat4::from_rotation_y((object.spin * time).to_radians()) * still;
        world_from_local.w_axis = still.w_axis;
        let bounds = object.mesh.as_ref().map_or([[-0.5; 3], [0.5; 3]], |mesh| [mesh.min, mesh.max]);
        let [low, high] = bounds.map(Vec3::from);
        let centre = world_from_local.transform_point3(low.midpoint(high));
        let half_size = Mat3::from_mat4(world_from_local).abs() * (high - low) / 2.0;
        Placement { world_from_local, centre, half_size }
    }

    /// The uniform `object`.
    fn uniform(&self) -> Value {
        json!({
            "world_from_local": self.world_from_local.to_cols_array(),
            "local_from_world": self.world_from_local.inverse().to_cols_array(),
            "bounds_min": (self.centre - self.half_size).to_array(),
            "bounds_max": (self.centre + self.half_size).to_array(),
        })
    }
}

/// The turn that a light of the manifest's list has made by a time, and its direction then.
fn turn_of(light: &Value, time: f32) -> Result<(Mat4, Vec3)> {
    let SpinningLight { position, direction, spin } = serde_json::from_value(light.clone())?;
    let place = Mat4::from_translation(position.into());
    let turn = place * Mat4::from_rotation_y((spin * time).to_radians()) * place.inverse();
    Ok((turn, turn.transform_vector3(direction.into())))
}

pub fn sky_depth(options: &Options) -> f32 {
    if options.is_reversed { 0.0 } else { 1.0 }
}

/// The target, the one that it resolves into, and how it starts.
type ColorTarget<'a> = (&'a TextureView, Option<&'a TextureView>, LoadOp<wgpu::Color>);

impl<'a> Frame<'a> {
    fn new(gpu: Gpu, manifest: &'a Manifest, options: &'a Options) -> Result<Frame<'a>> {
        let scene = &manifest.scene;
        let size = options.size.map(|side| if scene.antialias { 2 * side } else { side });
        let (world_from_view, clip_from_view) = camera_matrices(&scene.camera, options);
        let view = json!({
            "clip_from_world": (clip_from_view * world_from_view.inverse()).to_cols_array(),
            "view_from_clip": clip_from_view.as_dmat4().inverse().to_cols_array(),
            "world_from_view": world_from_view.to_cols_array(),
            "size": size, "time": options.time, "sky_depth": sky_depth(options),
            "fog_color": scene.fog_color, "fog_density": scene.fog_density,
        });
        let mut lights = scene.lights.clone();
        for light in lights["list"].as_array_mut().into_iter().flatten() {
            let (_, direction) = turn_of(light, options.time)?;
            light["direction"] = json!(direction.to_array());
        }
        // Each stands in until a pass draws the real one.
        let blank = |format, samples| Source::Drawn(gpu.target([1, 1], format, samples));
        let shared = Sources::from([
            ("view".into(), Source::Value(view.clone())),
            ("lights".into(), Source::Value(lights)),
            ("light_volume_texture".into(), Source::Value(scene.light_volume.clone())),
            ("shadow_texture".into(), blank(DEPTH, 1)),
            ("scene_depth_texture".into(), blank(DEPTH, options.samples)),
            ("scene_color_texture".into(), blank(HDR, 1)),
            ("bloom_texture".into(), blank(HDR, 1)),
        ]);
        Ok(Frame {
            finish: scene.finish.as_ref().ok_or("this export has no scene: make it without --effect-only")?,
            color: gpu.target(size, options.format, 1),
            samples: (options.samples > 1).then(|| gpu.target(size, options.format, options.samples)),
            depth: gpu.target(size, DEPTH, options.samples),
            screen: gpu.target(options.size, TextureFormat::Rgba8UnormSrgb, 1),
            encoder: gpu.device.create_command_encoder(&Default::default()),
            pipelines: HashMap::new(),
            gpu,
            manifest,
            options,
            world_from_view,
            view,
            shared,
        })
    }

    fn run(&mut self, pass: &Pass) -> Result<()> {
        let scene = &self.manifest.scene;
        let color = self.color.clone();
        match pass {
            Pass::ShadowMap { objects } => self.shadow_map(objects)?,
            Pass::Objects { clear, sort, groups, back_faces_first, background, reduced } => {
                self.objects(*clear, *sort, groups, back_faces_first, *background, reduced)?
            }
            Pass::CopyDepth => self.copy(&self.depth.clone(), "scene_depth_texture"),
            Pass::CopyColor => self.copy(&color, "scene_color_texture"),
            Pass::Bloom { coarsest_height } => self.bloom(*coarsest_height)?,
            Pass::ScreenGraph { index, reduced: Some(reduction) } => {
                self.layer(reduction, &[(&scene.post[*index], DrawKind::Whole)])?
            }
            Pass::ScreenGraph { index, reduced: None } => {
                let mut pass = self.begin(Some((&color, None, LoadOp::Load)), None);
                self.draw(&mut pass, [(&scene.post[*index], DrawKind::Whole)], Stage::Plain)?;
            }
            Pass::ToneMap => {
                let entry = if scene.antialias { "display_supersampled" } else { "display_exact" };
                self.finish(entry, &color, &self.screen.clone())?;
            }
        }
        Ok(())
    }

    fn shadow_map(&mut self, objects: &[usize]) -> Result<()> {
        let scene = &self.manifest.scene;
        let shadow = scene.shadow.as_ref().ok_or("the manifest has a shadow pass and no `shadow`")?;
        let map = self.gpu.target([shadow.width, shadow.side], DEPTH, 1);
        let mut pass = self.begin(None, Some((&map, LoadOp::Clear(1.0))));
        for tile in &shadow.views {
            let (turn, _) = turn_of(&scene.lights["list"][tile.light], self.options.time)?;
            let clip_from_world = Mat4::from_cols_array(&tile.clip_from_world) * turn.inverse();
            let mut view = self.view.clone();
            view["clip_from_world"] = json!(clip_from_world.to_cols_array());
            view["size"] = json!([tile.side, tile.side]);
            self.shared.insert("view".into(), Source::Value(view));
            pass.set_viewport(tile.corner[0], tile.corner[1], tile.side, tile.side, 0.0, 1.0);
            self.draw(&mut pass, objects.iter().map(|&index| (&scene.objects[index], DrawKind::Shadow)), Stage::Plain)?;
        }
        self.shared.insert("view".into(), Source::Value(self.view.clone()));
        self.share("shadow_texture", map);
        Ok(())
    }

    fn objects(
        &mut self,
        clear: bool,
        sort: DistanceSort,
        groups: &[Vec<usize>],
        back_faces_first: &[usize],
        background: bool,
        reduced: &[Reduction],
    ) -> Result<()> {
        let scene = &self.manifest.scene;
        let eye = self.world_from_view.w_axis.truncate();
        let backward = self.world_from_view.z_axis.truncate();
        let key = |object| {
            let Placement { centre, half_size, .. } = Placement::new(object, self.options.time);
            match sort {
                DistanceSort::FrontToBack => ((centre - eye).abs() + half_size).length(),
                DistanceSort::BackToFront => centre.dot(backward),
            }
        };
        // The draws in order, in runs that have one reduction.
        let mut runs = vec![(None, Vec::new())];
        for mut group in groups.iter().cloned() {
            group.sort_by(|&a, &b| key(&scene.objects[a]).total_cmp(&key(&scene.objects[b])));
            for index in group {
                let object = &scene.objects[index];
                let reduction = reduced.iter().find(|reduction| reduction.objects.contains(&index));
                if runs.last().is_some_and(|(last, _)| *last != reduction) {
                    runs.push((reduction, Vec::new()));
                }
                let (_, draws) = runs.last_mut().expect("there is a first run");
                if back_faces_first.contains(&index) {
                    draws.extend([(object, DrawKind::BackFaces), (object, DrawKind::FrontFaces)]);
                } else {
                    draws.push((object, DrawKind::Whole));
                }
            }
        }
        let [r, g, b] = scene.background;
        let color_load = if clear { LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }) } else { LoadOp::Load };
        let depth_load = if clear { LoadOp::Clear(sky_depth(self.options)) } else { LoadOp::Load };
        let color = self.color.clone();
        let samples = self.samples.clone();
        let target = match &samples {
            Some(samples) => (samples, Some(&color), color_load),
            None => (&color, None, color_load),
        };
        // Only the opaque objects' pass clears or has a background, and that is one run.
        for (reduction, draws) in runs {
            if let Some(reduction) = reduction {
                self.layer(reduction, &draws)?;
                continue;
            }
            let mut pass = self.begin(Some(target), Some((&self.depth.clone(), depth_load)));
            self.draw(&mut pass, draws, Stage::Plain)?;
            if let Some(material) = scene.background_material.as_ref().filter(|_| background) {
                let pipeline = self.pipeline(material, DrawKind::Whole, Stage::Plain)?;
                self.gpu.bind(&mut pass, &pipeline, &material.bindings, &self.shared)?;
                pass.draw(0..3, 0..1);
            }
        }
        Ok(())
    }

    fn share(&mut self, binding: &str, view: TextureView) {
        self.shared.insert(binding.into(), Source::Drawn(view));
    }

    pub fn begin(
        &mut self,
        color: Option<ColorTarget>,
        depth: Option<(&TextureView, LoadOp<f32>)>,
    ) -> wgpu::RenderPass<'static> {
        let store = wgpu::StoreOp::Store;
        let color = color.map(|(view, resolve_target, load)| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops: wgpu::Operations { load, store },
            })
        });
        let depth_stencil_attachment = depth.map(|(view, load)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load, store }),
            stencil_ops: None,
        });
        let descriptor = wgpu::RenderPassDescriptor {
            color_attachments: color.as_slice(),
            depth_stencil_attachment,
            ..Default::default()
        };
        self.encoder.begin_render_pass(&descriptor).forget_lifetime()
    }

    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draws: impl IntoIterator<Item = (&'a Object, DrawKind)>,
        stage: Stage,
    ) -> Result<()> {
        for (object, kind) in draws {
            let material = self.manifest.material(object);
            let key = (&*material.vertex.file, kind, stage);
            if !self.pipelines.contains_key(&key) {
                self.pipelines.insert(key, self.pipeline(material, kind, stage)?);
            }
            let mut values = object.values.clone();
            let params = values.entry("params").or_insert(json!({}));
            for (field, param) in material.params.iter().filter_map(|param| Some((param["field"].as_str()?, param))) {
                params[field] = params.get(field).unwrap_or(&param["default"]).clone();
            }
            values.insert("object".into(), Placement::new(object, self.options.time).uniform());
            let mut sources = self.shared.clone();
            sources.extend(values.into_iter().map(|(name, value)| (name, Source::Value(value))));
            self.gpu.bind(pass, &self.pipelines[&key], &material.bindings, &sources)?;
            match &object.mesh {
                Some(mesh) => self.gpu.draw_mesh(pass, mesh, &material.attributes)?,
                None => pass.draw(0..3, 0..1),
            }
        }
        Ok(())
    }

    fn pipeline(&self, material: &Material, kind: DrawKind, stage: Stage) -> Result<wgpu::RenderPipeline> {
        let is_shadow = kind == DrawKind::Shadow;
        let cull_mode = match kind {
            DrawKind::Whole => material.cull,
            DrawKind::BackFaces => Some(wgpu::Face::Front),
            DrawKind::FrontFaces => Some(wgpu::Face::Back),
            DrawKind::Shadow => None,
        };
        let module = &self.gpu.shader(&material.vertex.file)?;
        let is_surface = material.pass != "screen";
        let attributes = material
            .attributes
            .iter()
            .map(|at| [wgpu::VertexAttribute { format: at.format, offset: 0, shader_location: at.location }]);
        let attributes: Vec<_> = attributes.collect();
        let buffers = attributes.iter().map(|attributes| {
            Some(wgpu::VertexBufferLayout {
                array_stride: attributes[0].format.size(),
                step_mode: Default::default(),
                attributes,
            })
        });
        let is_in_layer = stage != Stage::Plain;
        let compare = match (material.depth.test || is_in_layer, self.options.is_reversed) {
            // A screen graph lies at a depth of 0, which is also what marks a filled pixel under standard depth.
            (true, false) if !is_surface => CompareFunction::Less,
            (true, true) if !is_shadow => CompareFunction::GreaterEqual,
            (false, _) if !is_shadow => CompareFunction::Always,
            _ => CompareFunction::LessEqual,
        };
        let format = if stage == Stage::Small { HDR } else { self.options.format };
        let target = (!is_shadow).then_some(Some(wgpu::ColorTargetState { blend: material.blend, ..format.into() }));
        let fragment = wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: target.as_slice(),
        };
        Ok(self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&material.vertex.file),
            layout: Some(&self.gpu.layout(&material.bindings)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &buffers.collect::<Vec<_>>(),
            },
            fragment: (!is_shadow || material.discards).then_some(fragment),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: (is_surface || is_in_layer).then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(material.depth.write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_surface && !is_shadow && stage != Stage::Small { self.options.samples } else { 1 },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        }))
    }

    /// Copies what has been drawn, for shaders to read from `binding`.
    fn copy(&mut self, from: &TextureView, binding: &str) {
        let copy = self.copied(from);
        self.share(binding, copy);
    }

    pub fn copied(&mut self, from: &TextureView) -> TextureView {
        let from = from.texture();
        let copy = self.gpu.target([from.width(), from.height()], from.format(), from.sample_count());
        self.encoder.copy_texture_to_texture(from.as_image_copy(), copy.texture().as_image_copy(), from.size());
        copy
    }

    fn bloom(&mut self, coarsest_height: u32) -> Result<()> {
        let mut size = [self.color.texture().width(), self.color.texture().height()];
        let mut levels: Vec<TextureView> = Vec::new();
        while levels.is_empty() || size[1] > coarsest_height {
            size = size.map(|side| side.div_ceil(2));
            let level = self.gpu.target(size, HDR, 1);
            match levels.last() {
                Some(finer) => self.finish("shrink", finer, &level)?,
                None => self.finish("bright", &self.color.clone(), &level)?,
            }
            levels.push(level);
        }
        for pair in levels.windows(2).rev() {
            self.finish("grow", &pair[1], &pair[0])?;
        }
        self.share("bloom_texture", levels.swap_remove(0));
        Ok(())
    }

    /// Runs one of the passes for bloom and tone mapping.
    fn finish(&mut self, entry: &str, from: &TextureView, to: &TextureView) -> Result<()> {
        let finish = self.finish;
        let blend = (entry == "grow").then_some(wgpu::BlendState::ALPHA_BLENDING);
        let pipeline = self.gpu.covering(&finish.file, &finish.bindings, entry, to, blend, None)?;
        let mut settings = finish.settings.clone();
        settings["size"] = json!([to.texture().width(), to.texture().height()]);
        let sources = Sources::from([
            ("settings".into(), Source::Value(settings)),
            ("source".into(), Source::Drawn(from.clone())),
            ("source_sampler".into(), Source::Value(json!({"address_mode": "clamp-to-edge", "filter": "linear"}))),
        ]);
        let mut pass = self.begin(Some((to, None, LoadOp::Load)), None);
        self.gpu.bind(&mut pass, &pipeline, &finish.bindings, &sources)?;
        pass.draw(0..3, 0..1);
        Ok(())
    }

    fn read(mut self) -> Result<Vec<u8>> {
        let screen = self.screen.texture();
        let row = (4 * screen.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
        let buffer = &self.gpu.buffer(&vec![0; (row * screen.height()) as usize], usage);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        self.encoder.copy_texture_to_buffer(
            screen.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            screen.size(),
        );
        self.gpu.queue.submit([self.encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        let rows = buffer.get_mapped_range(..)?;
        Ok(rows.chunks(row as usize).flat_map(|row| &row[..4 * screen.width() as usize]).copied().collect())
    }
}
