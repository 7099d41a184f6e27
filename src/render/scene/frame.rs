//! Records the passes of one picture, as [`crate::frame`] lists them.

use super::draw_item::Draw;
use super::draw_pass::{DrawCall, DrawPass, MeshRange};
use super::overdraw;
use super::renderer::SceneRenderer;
use super::shadows::Shadows;
use super::variations::Side;
use super::view::View;
use crate::codegen::ShaderRequirements;
use crate::frame::{DistanceSort, Drawables, Pass, ReducedObjects};
use crate::render::device::bands::{BandedPass, Bands, Step};
use crate::render::device::pacing::Work;
use crate::render::device::targets::{Target, Targets};
use crate::render::device::timer::Timer;
use crate::render::materials::host::{LightsUniform, ObjectUniform, ViewTextures, ViewUniform};
use crate::render::materials::mesh::GpuPose;
use crate::render::materials::pipelines::{DrawKind, Pipeline, Purpose};
use crate::scene::SHADOW_SIDE;
use glam::Mat4;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Where a pass draws. A clear value applies to the first use only.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attachments<'a> {
    pub color: Option<(&'a Target, Option<wgpu::Color>)>,
    pub depth: Option<(&'a Target, Option<f32>)>,
}

#[derive(Clone, Copy)]
pub(crate) struct FrameOptions {
    /// Applied after the projection, to enlarge a part of the picture.
    pub crop: Mat4,
    /// Left, top, width and height of the only pixels to draw.
    pub scissor: Option<[u32; 4]>,
    /// Whether passes of draws are left for [`Frame::bands`] to record.
    pub is_banded: bool,
    /// The most texels down the shadow map.
    pub shadow_side: u32,
    /// What graphs that are drawn beside the renderer's own will read.
    pub requirements: ShaderRequirements,
}

impl Default for FrameOptions {
    fn default() -> Self {
        FrameOptions {
            crop: Mat4::IDENTITY,
            scissor: None,
            is_banded: false,
            shadow_side: SHADOW_SIDE,
            requirements: ShaderRequirements::default(),
        }
    }
}

pub(crate) struct Frame<'a> {
    pub renderer: &'a SceneRenderer,
    pub targets: &'a Targets,
    pub(super) view: View,
    pub options: FrameOptions,
    pub encoder: wgpu::CommandEncoder,
    /// Times the passes of the graph being shown.
    pub timer: Option<Timer>,
    /// What comes before the encoder's commands.
    steps: Vec<Step>,
    drawables: Drawables,
    /// One for each of `drawables.objects`.
    pub(super) object_draws: Vec<Draw<'a>>,
    /// One for each of `drawables.screen_graphs`.
    screen_draws: Vec<Draw<'a>>,
    /// One for each of the scene's objects, and a last for screen passes.
    pub(super) objects: Vec<ObjectUniform>,
    object_group: Arc<wgpu::BindGroup>,
    pub(super) view_group: Arc<wgpu::BindGroup>,
    /// What `view_group` was made of.
    pub(super) view_inputs: (ViewUniform, LightsUniform, ViewTextures<'a>),
    pub(super) shadows: Option<Shadows<'a>>,
    particles: FxHashMap<usize, Arc<wgpu::Buffer>>,
    /// One for each of the scene's objects.
    poses: Vec<Option<Arc<GpuPose>>>,
}

impl<'a> Frame<'a> {
    /// The view gives the picture's shape, and the targets its resolution.
    pub fn new(renderer: &'a SceneRenderer, targets: &'a Targets, view: &View, options: FrameOptions) -> Frame<'a> {
        let gpu = renderer.gpu();
        let host = &renderer.context.host;
        let scene = renderer.scene();
        let camera = view.camera;
        let requirements = renderer
            .draws()
            .fold(options.requirements, |requirements, draw| requirements | draw.instance.variant.requirements);
        let objects = renderer.placements(view.time);
        let uniform = view.uniform(scene, &objects, options.crop, targets.size());

        let (object_draws, screen_draws): (Vec<_>, Vec<_>) =
            renderer.draws().partition(|draw| draw.item.mesh.is_some());
        let mut drawables = Drawables {
            objects: object_draws.iter().map(Draw::drawable).collect(),
            screen_graphs: screen_draws.iter().map(Draw::drawable).collect(),
            has_shadow_map: false,
            has_background: renderer.environment.background(scene).is_some(),
        };
        let mut lights = LightsUniform::of(scene, view.time);
        let casters = drawables.shadow_casters().into_iter();
        let casters = casters.flat_map(|index| objects[object_draws[index].item.index].corners());
        let map = requirements.shadow.then(|| scene.shadow_map(&Vec::from_iter(casters), &camera, view.time)).flatten();
        drawables.has_shadow_map = map.is_some();
        let lighting = ViewTextures {
            light_volume: renderer.light_volume.as_ref(),
            environment: renderer.environment.bindings(scene),
            ..Default::default()
        };
        let shadows = map.map(|map| Shadows::new(renderer, &map, options.shadow_side, uniform, &mut lights, lighting));
        let textures = ViewTextures {
            depth: requirements.depth.then(|| targets.depth_copy(gpu)),
            color: requirements.color.then(|| targets.color_copy(gpu)),
            bloom: requirements.bloom.then(|| &targets.bloom(gpu)[0]),
            shadow: shadows.as_ref().map(|shadows| shadows.target),
            ..lighting
        };
        let particles = scene.objects.iter().zip(&objects).enumerate().filter_map(|(index, (object, placed))| {
            let moved = object.mesh.animate(view.time, placed.local_point(camera.eye))?;
            let vertices = gpu.buffer("particles", bytemuck::cast_slice(&moved.vertices), wgpu::BufferUsages::VERTEX);
            Some((index, vertices.into()))
        });
        Frame {
            particles: particles.collect(),
            poses: renderer.poses(view.time).collect(),
            view_group: host.bind_view(gpu, &uniform, &lights, textures).into(),
            view_inputs: (uniform, lights, textures),
            object_group: host.bind_objects(gpu, &objects).into(),
            encoder: gpu.encoder("frame"),
            view: *view,
            timer: None,
            steps: Vec::new(),
            renderer,
            targets,
            options,
            drawables,
            object_draws,
            screen_draws,
            objects,
            shadows,
        }
    }

    /// Has later passes draw with the values of one side of a comparison.
    pub fn show_side(&mut self, side: Side) {
        for draw in self.object_draws.iter_mut().chain(&mut self.screen_draws) {
            draw.instance = draw.item.instance_on(side).unwrap_or(draw.instance);
        }
    }

    /// Has later passes draw these items with these materials.
    pub fn substitute(&mut self, draws: &[Draw<'a>]) {
        for old in self.object_draws.iter_mut().chain(&mut self.screen_draws) {
            *old = draws.iter().copied().find(|new| std::ptr::eq(new.item, old.item)).unwrap_or(*old);
        }
    }

    /// The whole picture: linear in the targets' colour, and tone-mapped in `display`.
    pub fn picture(&mut self, display: &Target) {
        self.run(self.drawables.passes(), Some(display));
    }

    /// The whole picture, in the targets' colour alone.
    pub fn linear_picture(&mut self) {
        self.run(self.drawables.passes(), None);
    }

    /// What the graph being shown can read: the opaque scene without it, or for a screen graph the picture before it.
    pub fn backdrop(&mut self) {
        let domain = self.renderer.program().material.domain;
        self.run(self.drawables.backdrop_passes(domain, self.options.requirements), None);
    }

    /// The commands of a frame that is neither banded nor timed.
    pub fn finish(self) -> wgpu::CommandBuffer {
        debug_assert!(self.steps.is_empty() && self.timer.is_none());
        self.encoder.finish()
    }

    pub fn bands(mut self) -> Bands {
        self.steps.push(Step::Recorded(self.encoder.finish()));
        Bands::new(self.steps, self.timer, self.renderer.triangles())
    }

    /// With no `display`, tone mapping is left out.
    fn run(&mut self, passes: Vec<Pass>, display: Option<&Target>) {
        let (renderer, targets) = (self.renderer, self.targets);
        for pass in passes {
            match pass {
                Pass::ShadowMap { objects } => self.draw_shadow_map(&objects),
                Pass::Objects { clear, sort, groups, back_faces_first, background, reduced } => {
                    self.draw_objects(clear, sort, &groups, &back_faces_first, &reduced);
                    if background {
                        self.draw_background();
                    }
                }
                Pass::CopyDepth => self.copy(&targets.depth, targets.depth_copy(renderer.gpu())),
                Pass::CopyColor => self.copy(&targets.color, targets.color_copy(renderer.gpu())),
                Pass::Bloom { .. } => {
                    renderer.post.bloom(
                        &mut self.encoder,
                        renderer.scene(),
                        &targets.color,
                        targets.bloom(renderer.gpu()),
                    );
                }
                Pass::ScreenGraph { index, reduced: Some(reduction) } => {
                    self.draw_layer(reduction, &[self.screen_draws[index]]);
                }
                Pass::ScreenGraph { index, reduced: None } => {
                    let into = Attachments { color: Some((&targets.color, None)), depth: None };
                    self.pass("screen graph", into, &[self.screen_draws[index]], None);
                }
                Pass::ToneMap => {
                    if let Some(display) = display {
                        renderer.post.display(&mut self.encoder, renderer.scene(), &targets.color, display);
                    }
                }
            }
        }
    }

    /// Blended objects in the order that the picture draws them, each with its place.
    pub fn in_draw_order<'b>(&self, mut draws: Vec<Draw<'b>>) -> Vec<Draw<'b>> {
        let key = |draw: &Draw| self.sort_key(DistanceSort::BackToFront, draw);
        draws.sort_by(|a, b| key(a).total_cmp(&key(b)));
        draws.into_iter().zip(0..).map(|(draw, order)| Draw { order, ..draw }).collect()
    }

    fn sort_key(&self, sort: DistanceSort, draw: &Draw) -> f32 {
        let camera = &self.view.camera;
        let object = &self.objects[draw.item.index];
        match sort {
            DistanceSort::FrontToBack => {
                object.corners().iter().map(|corner| corner.distance(camera.eye)).fold(0.0, f32::max)
            }
            DistanceSort::BackToFront => object.centre().dot(camera.axes()[2]),
        }
    }

    fn draw_objects(
        &mut self,
        clear: bool,
        sort: DistanceSort,
        groups: &[Vec<usize>],
        back_faces_first: &[usize],
        reduced: &[ReducedObjects],
    ) {
        let key = |draw: &Draw| self.sort_key(sort, draw);
        // The draws in order, in runs that have one reduction.
        let mut runs = vec![(None, Vec::new())];
        for group in groups {
            let mut keyed: Vec<_> = group.iter().map(|&index| (key(&self.object_draws[index]), index)).collect();
            keyed.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            for (_, index) in keyed {
                let draw = self.object_draws[index];
                let reduction = ReducedObjects::find(reduced, index);
                if runs.last().is_some_and(|(last, _)| *last != reduction) {
                    runs.push((reduction, Vec::new()));
                }
                let (_, draws) = runs.last_mut().expect("there is a first run");
                if back_faces_first.binary_search(&index).is_ok() {
                    draws.push(Draw { kind: DrawKind::BackFaces, ..draw });
                }
                draws.push(draw);
            }
        }
        let [r, g, b] = self.renderer.scene().background.as_dvec3().to_array();
        let into = Attachments {
            color: Some((&self.targets.color, clear.then_some(wgpu::Color { r, g, b, a: 1.0 }))),
            depth: Some((&self.targets.depth, clear.then_some(0.0))),
        };
        // Only the opaque objects' pass clears, and that is one run.
        for (reduction, draws) in runs {
            match reduction {
                Some(reduction) => self.draw_layer(reduction, &draws),
                None if draws.is_empty() && !clear => {}
                None => self.pass("objects", into, &draws, None),
            }
        }
    }

    fn draw_background(&mut self) {
        let Some(pipeline) = self.renderer.environment.background(self.renderer.scene()) else { return };
        let no_material = self.renderer.gpu().bind("no material", &pipeline.material_layout, []);
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("background"),
            color_attachments: &[self.targets.color.color(None)],
            depth_stencil_attachment: Some(self.targets.depth.depth(None)),
            ..Default::default()
        });
        if let Some([left, top, width, height]) = self.options.scissor {
            pass.set_scissor_rect(left, top, width, height);
        }
        pipeline.set_in(&mut pass, DrawKind::Main);
        pass.set_bind_group(0, &self.view_group, &[]);
        pass.set_bind_group(1, &self.object_group, &[0]);
        pass.set_bind_group(2, &no_material, &[]);
        pass.draw(0..3, 0..1);
    }

    pub(super) fn copy(&mut self, from: &Target, to: &Target) {
        let size = from.texture.size();
        self.encoder.copy_texture_to_texture(from.texture.as_image_copy(), to.texture.as_image_copy(), size);
    }

    /// Draws in order. `results` is group 3, for the interpreter's results.
    pub fn pass(&mut self, label: &str, into: Attachments, draws: &[Draw], results: Option<Arc<wgpu::BindGroup>>) {
        let [width, height] = self.targets.size();
        let region = self.options.scissor.unwrap_or([0, 0, width, height]);
        let last_group = results.or_else(|| self.g_buffer(draws));
        let call = |draw: &Draw| self.call(draw, &draw.instance.variant.pipeline, &draw.instance.group);
        let mut pass = DrawPass {
            label: label.into(),
            color: into.color.map(|(target, clear)| (target.clone(), clear)),
            depth: into.depth.map(|(target, clear)| (target.clone(), clear)),
            region,
            view: self.view_group.clone(),
            last_group,
            calls: draws.iter().filter_map(call).collect(),
            row_work: Work::default(),
        };
        if !self.options.is_banded {
            return pass.record(0..pass.rows(), &mut self.encoder, self.timer.as_mut());
        }
        let clip_from_world = self.view_inputs.0.clip_from_world;
        let work = overdraw::work_of(draws.iter().copied(), &self.objects, clip_from_world, |size| size.x);
        // A reduced layer's work is given for the picture's pixels, of which each of its own stands for several.
        let shrink = into.color.map_or(1, |(target, _)| height.div_ceil(target.size()[1]));
        pass.row_work = work.over([region[2] * shrink, shrink]);
        let before = std::mem::replace(&mut self.encoder, self.renderer.gpu().encoder("frame"));
        self.steps.extend([Step::Recorded(before.finish()), Step::Banded(Box::new(pass))]);
    }

    /// `None` if there are no triangles.
    pub(super) fn call(
        &self,
        draw: &Draw,
        pipeline: &Arc<Pipeline>,
        material: &Arc<wgpu::BindGroup>,
    ) -> Option<DrawCall> {
        let item = draw.item;
        let object = if item.mesh.is_some() { item.index } else { self.objects.len() - 1 };
        let mesh = item.loaded_mesh().filter(|mesh| mesh.index_count > 0).map(|mesh| {
            // The plane of flat thumbnails is none of the scene's objects.
            let pose = self.poses.get(object).and_then(Option::as_ref).unwrap_or(&mesh.at_rest);
            MeshRange {
                vertices: self.particles.get(&object).unwrap_or(&pose.vertices).clone(),
                indices: mesh.indices.clone(),
                range: item.loaded_slot().map_or(0..mesh.index_count, |slot| slot.indices.clone()),
            }
        });
        let is_deferred = pipeline.purpose == Purpose::Deferred;
        (mesh.is_some() || item.mesh.is_none()).then(|| DrawCall {
            pipeline: pipeline.clone(),
            kind: draw.kind,
            material: material.clone(),
            objects: self.object_group.clone(),
            object_offset: (object * size_of::<ObjectUniform>()) as u32,
            mesh,
            instance: if is_deferred { self.number_of(item) } else { draw.order },
            is_timed: self.timer.is_some() && item.graph.is_none(),
        })
    }
}
