//! One picture: shadows, opaque objects, late ones, screen graphs, and tone mapping.

use crate::gpu::{Gpu, Source, Sources};
use crate::manifest::{Camera, Finish, Manifest, Material, Object};
use crate::{Options, Result};
use glam::camera::rh::proj::directx;
use glam::{Mat3, Mat4, Vec3, Vec4};
use serde_json::{Value, json};
use std::collections::HashMap;
use wgpu::{CompareFunction, LoadOp, TextureFormat, TextureView};

const HDR: TextureFormat = TextureFormat::Rgba16Float;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

struct Frame<'a> {
    gpu: Gpu,
    manifest: &'a Manifest,
    options: &'a Options,
    encoder: wgpu::CommandEncoder,
    /// What every object's shader may read.
    shared: Sources,
    /// By the shader's file, and whether it draws a shadow.
    pipelines: HashMap<(&'a str, bool), wgpu::RenderPipeline>,
}

/// The picture's sRGB pixels.
pub fn draw(gpu: Gpu, manifest: &Manifest, options: &Options) -> Result<Vec<u8>> {
    let scene = &manifest.scene;
    let finish = scene.finish.as_ref().ok_or("this export has no scene: make it without --effect-only")?;
    let size = options.size.map(|side| side << u32::from(scene.antialias));
    let (color, depth) = (gpu.target(size, HDR, 1), gpu.target(size, DEPTH, options.samples));
    let samples = (options.samples > 1).then(|| gpu.target(size, HDR, options.samples));
    let (surface, resolve) = samples.as_ref().map_or((&color, None), |samples| (samples, Some(&color)));

    let sky_depth = if options.is_reversed { 0.0 } else { 1.0 };
    let (world_from_view, clip_from_view) = camera_matrices(&scene.camera, options);
    let view = json!({
        "clip_from_world": (clip_from_view * world_from_view.inverse()).to_cols_array(),
        "view_from_clip": clip_from_view.as_dmat4().inverse().to_cols_array(),
        "world_from_view": world_from_view.to_cols_array(),
        "size": size, "time": options.time, "sky_depth": sky_depth,
        "fog_color": scene.fog_color, "fog_density": scene.fog_density,
    });
    let values = [("lights", &scene.lights), ("light_volume_texture", &scene.light_volume)];
    let shared = values.map(|(name, value)| (name.into(), Source::Value(value.clone()))).into();
    let encoder = gpu.device.create_command_encoder(&Default::default());
    let mut frame = Frame { gpu, manifest, options, encoder, shared, pipelines: HashMap::new() };
    for (name, format, samples) in
        [("shadow", DEPTH, 1), ("scene_depth", DEPTH, options.samples), ("scene_color", HDR, 1), ("bloom", HDR, 1)]
    {
        frame.share(name, frame.gpu.target([1, 1], format, samples));
    }
    if let Some(shadow) = &scene.shadow {
        let mut from_sun = view.clone();
        (from_sun["clip_from_world"], from_sun["size"]) =
            (json!(shadow.clip_from_world), json!([shadow.side, shadow.side]));
        frame.shared.insert("view".into(), Source::Value(from_sun));
        let map = frame.gpu.target([shadow.side; 2], DEPTH, 1);
        let pass = frame.pass(None, Some((&map, LoadOp::Clear(1.0))));
        frame.draw(pass, scene.objects.iter().filter(|object| object.casts_shadow), true)?;
        frame.share("shadow", map);
    }
    frame.shared.insert("view".into(), Source::Value(view));

    let (mut opaque, mut late): (Vec<_>, Vec<_>) =
        scene.objects.iter().partition(|object| manifest.material(object).pass == "opaque");
    opaque.sort_by_key(|object| (manifest.material(object).order, !manifest.material(object).depth.test));
    let rank = |object| (manifest.material(object).blend.is_some(), manifest.material(object).order);
    let nearness = |object| place(object, options.time).1.dot(world_from_view.z_axis.truncate());
    late.sort_by(|a, b| rank(a).cmp(&rank(b)).then(nearness(a).total_cmp(&nearness(b))));
    let [r, g, b] = scene.background;
    let background = LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
    let pass = frame.pass(Some((surface, resolve, background)), Some((&depth, LoadOp::Clear(sky_depth))));
    frame.draw(pass, opaque, false)?;
    frame.expose(&late, &color, &depth, finish)?;
    let pass = frame.pass(Some((surface, resolve, LoadOp::Load)), Some((&depth, LoadOp::Load)));
    frame.draw(pass, late, false)?;
    for step in &scene.post {
        frame.expose(&[step], &color, &depth, finish)?;
        let pass = frame.pass(Some((&color, None, LoadOp::Load)), None);
        frame.draw(pass, [step], false)?;
    }
    let screen = frame.gpu.target(options.size, TextureFormat::Rgba8UnormSrgb, 1);
    frame.finish(finish, if scene.antialias { "display_supersampled" } else { "display_exact" }, &color, &screen)?;
    frame.read(screen.texture())
}

/// `world_from_view` and `clip_from_view`.
fn camera_matrices(camera: &Camera, options: &Options) -> (Mat4, Mat4) {
    let back = (Vec3::from(camera.eye) - Vec3::from(camera.target)).normalize();
    let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
    let world_from_view =
        Mat4::from_translation(camera.eye.into()) * Mat4::from_mat3(Mat3::from_cols(right, back.cross(right), back));
    let (aspect, angle) = (options.size[0] as f32 / options.size[1] as f32, camera.vertical_angle.to_radians());
    let standard = match (camera.height.map(|height| height / 2.0), options.far) {
        (Some(y), far) => directx::orthographic(-y * aspect, y * aspect, -y, y, 0.0, far.unwrap_or(1e4)),
        (None, Some(far)) => directx::perspective(angle, aspect, camera.near, far),
        (None, None) => directx::perspective_infinite(angle, aspect, camera.near),
    };
    let reverse = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::NEG_Z, Vec4::Z + Vec4::W);
    (world_from_view, if options.is_reversed { reverse * standard } else { standard })
}

/// An object's uniform at a time, and the centre of its box.
fn place(object: &Object, time: f32) -> (Value, Vec3) {
    let still = object.world_from_local.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array);
    let mut transform = Mat4::from_rotation_y((object.spin * time).to_radians()) * still;
    transform.w_axis = still.w_axis;
    let [low, high] = object.mesh.as_ref().map_or([[-0.5; 3], [0.5; 3]], |mesh| [mesh.min, mesh.max]).map(Vec3::from);
    let (centre, reach) =
        (transform.transform_point3(low.midpoint(high)), Mat3::from_mat4(transform).abs() * (high - low) / 2.0);
    let uniform = json!({
        "world_from_local": transform.to_cols_array(), "local_from_world": transform.inverse().to_cols_array(),
        "bounds_min": (centre - reach).to_array(), "bounds_max": (centre + reach).to_array(),
    });
    (uniform, centre)
}

type ColorTarget<'a> = (&'a TextureView, Option<&'a TextureView>, LoadOp<wgpu::Color>);

impl<'a> Frame<'a> {
    fn share(&mut self, name: &str, view: TextureView) {
        self.shared.insert(format!("{name}_texture"), Source::Drawn(view));
    }

    fn pass(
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

    fn draw(
        &mut self,
        mut pass: wgpu::RenderPass,
        objects: impl IntoIterator<Item = &'a Object>,
        is_shadow: bool,
    ) -> Result<()> {
        for object in objects {
            let material = self.manifest.material(object);
            let key = (&*material.vertex.file, is_shadow);
            if !self.pipelines.contains_key(&key) {
                self.pipelines.insert(key, self.pipeline(material, is_shadow)?);
            }
            let mut values = object.values.clone();
            let params = values.entry("params").or_insert(json!({}));
            for (field, param) in material.params.iter().filter_map(|param| Some((param["field"].as_str()?, param))) {
                params[field] = params.get(field).unwrap_or(&param["default"]).clone();
            }
            values.insert("object".into(), place(object, self.options.time).0);
            let mut sources = self.shared.clone();
            sources.extend(values.into_iter().map(|(name, value)| (name, Source::Value(value))));
            self.gpu.bind(&mut pass, &self.pipelines[&key], &material.bindings, &sources)?;
            match &object.mesh {
                Some(mesh) => self.gpu.draw_mesh(&mut pass, mesh, &material.attributes)?,
                None => pass.draw(0..3, 0..1),
            }
        }
        Ok(())
    }

    fn pipeline(&self, material: &Material, is_shadow: bool) -> Result<wgpu::RenderPipeline> {
        let (module, is_surface) = (&self.gpu.shader(&material.vertex.file)?, material.pass != "screen");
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
        let compare = match (material.depth.test, self.options.is_reversed) {
            (true, true) if !is_shadow => CompareFunction::GreaterEqual,
            (false, _) if !is_shadow => CompareFunction::Always,
            _ => CompareFunction::LessEqual,
        };
        let target = (!is_shadow).then_some(Some(wgpu::ColorTargetState { blend: material.blend, ..HDR.into() }));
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
            primitive: wgpu::PrimitiveState { cull_mode: material.cull.filter(|_| !is_shadow), ..Default::default() },
            depth_stencil: is_surface.then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(material.depth.write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_surface && !is_shadow { self.options.samples } else { 1 },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        }))
    }

    /// Copies what has been drawn to where these objects' shaders can read it.
    fn expose(&mut self, readers: &[&Object], color: &TextureView, depth: &TextureView, finish: &Finish) -> Result<()> {
        let mut size = [color.texture().width(), color.texture().height()];
        for (name, from) in [("scene_color", color.texture()), ("scene_depth", depth.texture())] {
            let copy = self.gpu.target(size, from.format(), from.sample_count());
            self.encoder.copy_texture_to_texture(from.as_image_copy(), copy.texture().as_image_copy(), from.size());
            self.share(name, copy);
        }
        let mut bindings = readers.iter().flat_map(|object| &self.manifest.material(object).bindings);
        if bindings.any(|binding| binding.name == "bloom_texture") {
            let mut levels = vec![color.clone()];
            while levels.len() == 1 || size[1] > 8 {
                size = size.map(|side| side.div_ceil(2));
                let level = self.gpu.target(size, HDR, 1);
                self.finish(
                    finish,
                    if levels.len() == 1 { "bright" } else { "shrink" },
                    &levels[levels.len() - 1],
                    &level,
                )?;
                levels.push(level);
            }
            levels[1..].windows(2).rev().try_for_each(|pair| self.finish(finish, "grow", &pair[1], &pair[0]))?;
            self.share("bloom", levels.swap_remove(1));
        }
        Ok(())
    }

    /// Runs one of the passes for bloom and tone mapping.
    fn finish(&mut self, finish: &Finish, entry: &str, from: &TextureView, to: &TextureView) -> Result<()> {
        let module = &self.gpu.shader(&finish.file)?;
        let blend = (entry == "grow").then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets = &[Some(wgpu::ColorTargetState { blend, ..to.texture().format().into() })];
        let pipeline = self.gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.gpu.layout(&finish.bindings)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let mut settings = finish.settings.clone();
        settings["size"] = json!([to.texture().width(), to.texture().height()]);
        let sources = Sources::from([
            ("settings".into(), Source::Value(settings)),
            ("source".into(), Source::Drawn(from.clone())),
            ("source_sampler".into(), Source::Value(json!({"address_mode": "clamp-to-edge", "filter": "linear"}))),
        ]);
        let mut pass = self.pass(Some((to, None, LoadOp::Load)), None);
        self.gpu.bind(&mut pass, &pipeline, &finish.bindings, &sources)?;
        pass.draw(0..3, 0..1);
        Ok(())
    }

    fn read(mut self, screen: &wgpu::Texture) -> Result<Vec<u8>> {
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
