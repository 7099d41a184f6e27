//! The fixed passes of `shaders/render/post.wgsl` and `thumbnails.wgsl`.

use crate::render::device::gpu::Gpu;
use crate::render::device::targets::{DISPLAY, EXACT, HDR, Target};
use crate::render::materials::host::{self, FILTERED};
use crate::scene::Scene;
use bytemuck::{Pod, Zeroable};
use std::sync::OnceLock;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Settings {
    size: [u32; 2],
    mode: u32,
    exposure: f32,
    bloom_threshold: f32,
    first_range: u32,
    padding: [u32; 2],
}

const SOURCE: &str = concat!(
    include_str!("../../../shaders/render/post.wgsl"),
    include_str!("../../../shaders/render/thumbnails.wgsl"),
    include_str!("../../../shaders/nodes/preview.wgsl"),
);

/// Entry point and target format.
const PASSES: [(&str, wgpu::TextureFormat); 11] = [
    ("bright", HDR),
    ("shrink", HDR),
    ("grow", HDR),
    ("display", DISPLAY),
    ("display_exact", DISPLAY),
    ("display_supersampled", DISPLAY),
    ("mark", DISPLAY),
    ("average", EXACT),
    ("choose_layers", HDR),
    ("measure", EXACT),
    ("tiles", DISPLAY),
];

pub struct Post {
    gpu: Gpu,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    no_results: wgpu::Buffer,
    pipelines: [OnceLock<wgpu::RenderPipeline>; PASSES.len()],
}

impl Post {
    pub fn new(gpu: &Gpu) -> Post {
        let linear = wgpu::FilterMode::Linear;
        let bindings = [
            host::uniform(false),
            host::texture(FILTERED, wgpu::TextureViewDimension::D2),
            host::SAMPLER,
            host::storage(false),
        ];
        Post {
            gpu: gpu.clone(),
            module: gpu.shader("post", SOURCE).expect("the shipped shader is valid"),
            layout: host::layout(gpu, "post", bindings),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("post"),
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            no_results: gpu.empty_buffer("no results", 16, wgpu::BufferUsages::STORAGE),
            pipelines: Default::default(),
        }
    }

    /// Leaves the blurred bright parts of `picture` in the first of `levels`.
    pub fn bloom(&self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, picture: &Target, levels: &[Target]) {
        let mut run = |entry, from, to: &Target| {
            self.run(
                encoder,
                entry,
                (from, None),
                to,
                Settings { size: to.size(), bloom_threshold: scene.bloom_threshold, ..Settings::default() },
            );
        };
        run("bright", picture, &levels[0]);
        levels.windows(2).for_each(|pair| run("shrink", &pair[0], &pair[1]));
        levels.windows(2).rev().for_each(|pair| run("grow", &pair[1], &pair[0]));
    }

    /// Tone-maps the picture, which may be smaller than `to`, or twice its size.
    pub fn display(&self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, picture: &Target, to: &Target) {
        let entry = match picture.size() {
            size if size == to.size() => "display_exact",
            size if size == to.size().map(|side| side * 2) => "display_supersampled",
            _ => "display",
        };
        let settings =
            Settings { size: to.size(), mode: scene.tone_map as u32, exposure: scene.exposure, ..Settings::default() };
        self.run(encoder, entry, (picture, None), to, settings);
    }

    /// Stripes the pixels that are not finite, and writes the place of one to `found`, with a `w` of 1.
    pub fn mark_non_finite(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        picture: &Target,
        to: &Target,
        found: &wgpu::Buffer,
    ) {
        self.run(encoder, "mark", (picture, Some(found)), to, Settings { size: to.size(), ..Settings::default() });
    }

    /// Copies the linear picture to 32-bit floats, at its size or half of it.
    pub fn average(&self, encoder: &mut wgpu::CommandEncoder, picture: &Target, to: &Target) {
        self.run(encoder, "average", (picture, None), to, Settings { size: to.size(), ..Settings::default() });
    }

    /// Notes each pixel's strongest layer in `layers`. `unused` is any picture, and `scratch` has the layers' size.
    pub fn choose_layers(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        layers: &wgpu::Buffer,
        unused: &Target,
        scratch: &Target,
    ) {
        let settings = Settings { size: scratch.size(), ..Settings::default() };
        self.run(encoder, "choose_layers", (unused, Some(layers)), scratch, settings);
    }

    /// Fills a row of `blocks` for each tile of `size` pixels: a texel for each block of a square grid over it.
    pub fn measure(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &wgpu::Buffer,
        size: [u32; 2],
        unused: &Target,
        blocks: &Target,
    ) {
        let settings = Settings { size, mode: blocks.size()[0].isqrt(), ..Settings::default() };
        self.run(encoder, "measure", (unused, Some(results)), blocks, settings);
    }

    /// Lays out tiles of `size` pixels in as many columns as `atlas` has room for. Their ranges follow their pixels.
    pub fn tiles(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        results: &wgpu::Buffer,
        size: [u32; 2],
        unused: &Target,
        atlas: &Target,
    ) {
        let [width, height] = atlas.size();
        let settings = Settings { size, mode: width / size[0], first_range: width * height, ..Settings::default() };
        self.run(encoder, "tiles", (unused, Some(results)), atlas, settings);
    }

    fn run(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        entry: &str,
        (from, results): (&Target, Option<&wgpu::Buffer>),
        to: &Target,
        settings: Settings,
    ) {
        let settings = self.gpu.uniform_buffer(entry, bytemuck::bytes_of(&settings));
        let results = results.unwrap_or(&self.no_results).as_entire_binding();
        let group = self.gpu.bind(
            entry,
            &self.layout,
            [settings.as_entire_binding(), from.binding(), wgpu::BindingResource::Sampler(&self.sampler), results],
        );
        let clear = (!matches!(entry, "grow" | "mark")).then_some(wgpu::Color::BLACK);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(entry),
            color_attachments: &[to.color(clear)],
            ..Default::default()
        });
        pass.set_pipeline(self.pipeline(entry));
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }

    fn pipeline(&self, entry: &str) -> &wgpu::RenderPipeline {
        let index = PASSES.iter().position(|pass| pass.0 == entry).expect("a pass of this file");
        self.pipelines[index].get_or_init(|| {
            let (device, module) = (&self.gpu.device, &self.module);
            let layout = self.gpu.pipeline_layout(entry, &[&self.layout]);
            let blend = (entry == "grow").then_some(wgpu::BlendState::ALPHA_BLENDING);
            let targets = [Some(wgpu::ColorTargetState { blend, ..PASSES[index].1.into() })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: "cover",
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: entry,
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview: None,
                cache: None,
            })
        })
    }
}
