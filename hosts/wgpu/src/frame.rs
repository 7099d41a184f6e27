//! One picture, drawn by running the manifest's passes in order.

use crate::gpu::{Gpu, Source, Sources};
use crate::layer::Stage;
use crate::manifest::{DistanceSort, Finish, Manifest, Pass, Reduction};
use crate::material::DrawKind;
use crate::placement::{Placement, camera_matrices, turn_of};
use crate::{Options, Result};
use glam::Mat4;
use serde_json::{Value, json};
use std::collections::HashMap;
use wgpu::{LoadOp, TextureFormat, TextureView};

pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub struct Frame<'a> {
    pub gpu: Gpu,
    pub manifest: &'a Manifest,
    pub finish: &'a Finish,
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
    pub pipelines: HashMap<(&'a str, DrawKind, Stage), wgpu::RenderPipeline>,
}

/// The picture's sRGB pixels.
pub fn draw(gpu: Gpu, manifest: &Manifest, options: &Options) -> Result<Vec<u8>> {
    let mut frame = Frame::new(gpu, manifest, options)?;
    for pass in &manifest.scene.passes {
        frame.run(pass)?;
    }
    frame.read()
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

    pub fn share(&mut self, binding: &str, view: TextureView) {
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
