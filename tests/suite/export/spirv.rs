//! Compiles GLSL or HLSL with glslang and draws the SPIR-V, which goes to the Vulkan driver as it is.

use super::run;
use glam::Vec4;
use half::f16;
use image::Rgba32FImage;
use std::process::Command;
use std::sync::LazyLock;
use wgpu::util::DeviceExt;

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Copies a texture's red into the depth buffer, which no upload can reach.
const FILL_DEPTH: &str = "
    @group(0) @binding(0) var depths: texture_2d<f32>;
    @vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(vec2f(vec2u(i % 2u, i / 2u)) * 4.0 - 1.0, 0.0, 1.0);
    }
    @fragment fn fill(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
        return textureLoad(depths, vec2i(at.xy), 0).r;
    }";

static GPU: LazyLock<(wgpu::Device, wgpu::Queue)> = LazyLock::new(|| {
    let backends = wgpu::Backends::VULKAN;
    let flags = wgpu::InstanceFlags::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..Default::default() });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("a Vulkan adapter");
    let descriptor = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::SPIRV_SHADER_PASSTHROUGH | wgpu::Features::FLOAT32_FILTERABLE,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    pollster::block_on(adapter.request_device(&descriptor, None)).unwrap()
});

/// One stage, with its entry point named `main`.
pub struct Spirv(Vec<u32>);

impl Spirv {
    /// `arguments` are glslang's, such as `-S frag`, and for HLSL `-D -e main`. Fails the test with its errors.
    pub fn compile(text: &str, arguments: &[&str]) -> Spirv {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("shader"), text).unwrap();
        let tool = |name: &str| {
            let mut command = Command::new(name);
            command.current_dir(&folder);
            command
        };
        run(tool("glslangValidator").args(["-V", "-o", "shader.spv"]).args(arguments).arg("shader"));
        run(tool("spirv-val").args(["--target-env", "vulkan1.0", "shader.spv"]));
        Spirv(bytemuck::pod_collect_to_vec(&std::fs::read(folder.path().join("shader.spv")).unwrap()))
    }
}

/// What fills a binding. A group's bindings are numbered by their order.
pub enum Resource {
    Uniform(Vec<u8>),
    Texture(Texture),
    Sampler(wgpu::SamplerDescriptor<'static>),
}

pub struct Texture {
    pub size: [u32; 3],
    pub is_volume: bool,
    /// A driver filters bytes less exactly than floats.
    pub is_8_bit: bool,
    /// Each mip level's texels, the first row first.
    pub levels: Vec<Vec<Vec4>>,
}

impl Texture {
    pub fn of(picture: &Rgba32FImage) -> Texture {
        let texels = picture.pixels().map(|pixel| Vec4::from(pixel.0)).collect();
        Texture {
            size: [picture.width(), picture.height(), 1],
            is_volume: false,
            is_8_bit: false,
            levels: vec![texels],
        }
    }

    fn upload(&self) -> wgpu::TextureView {
        let [width, height, depth_or_array_layers] = self.size;
        let texels = self.levels.concat();
        let floats: &[f32] = bytemuck::cast_slice(&texels);
        let (format, bytes) = match self.is_8_bit {
            true => (wgpu::TextureFormat::Rgba8Unorm, floats.iter().map(|x| (x * 255.0).round() as u8).collect()),
            false => (wgpu::TextureFormat::Rgba32Float, bytemuck::cast_slice(floats).to_vec()),
        };
        let descriptor = wgpu::TextureDescriptor {
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count: self.levels.len() as u32,
            dimension: if self.is_volume { wgpu::TextureDimension::D3 } else { wgpu::TextureDimension::D2 },
            ..descriptor([1, 1], format, wgpu::TextureUsages::TEXTURE_BINDING)
        };
        let texture = GPU.0.create_texture_with_data(&GPU.1, &descriptor, Default::default(), &bytes);
        texture.create_view(&Default::default())
    }
}

/// Triangles, with all that it takes to draw them.
pub struct Draw<'a> {
    pub vertex: &'a Spirv,
    pub fragment: &'a Spirv,
    pub groups: Vec<Vec<Resource>>,
    pub layout: wgpu::VertexBufferLayout<'a>,
    pub vertices: Vec<u8>,
    pub indices: Vec<u32>,
    pub primitive: wgpu::PrimitiveState,
    pub blend: Option<wgpu::BlendState>,
    pub depth_compare: wgpu::CompareFunction,
    pub writes_depth: bool,
}

impl<'a> Draw<'a> {
    /// One triangle over the whole of clip space, whose vertices have only a position.
    pub fn covering(vertex: &'a Spirv, fragment: &'a Spirv, groups: Vec<Vec<Resource>>) -> Draw<'a> {
        const POSITION: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x3];
        let corners: [f32; 9] = [-1.0, -1.0, 0.5, 3.0, -1.0, 0.5, -1.0, 3.0, 0.5];
        Draw {
            vertex,
            fragment,
            groups,
            layout: wgpu::VertexBufferLayout { array_stride: 12, step_mode: Default::default(), attributes: &POSITION },
            vertices: bytemuck::cast_slice(&corners).to_vec(),
            indices: vec![0, 1, 2],
            primitive: Default::default(),
            blend: None,
            depth_compare: wgpu::CompareFunction::Always,
            writes_depth: false,
        }
    }
}

/// A target in half floats, with a depth buffer.
pub struct Canvas {
    color: wgpu::Texture,
    depth: wgpu::TextureView,
}

impl Canvas {
    /// It starts as `background`, at the depths in the red of `depths`.
    pub fn new(background: &Rgba32FImage, depths: &Rgba32FImage) -> Canvas {
        let (device, queue) = &*GPU;
        let size = background.dimensions().into();
        let halves = Vec::from_iter(background.iter().map(|value| f16::from_f32(*value)));
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let color = descriptor(size, COLOR, usage);
        let color = device.create_texture_with_data(queue, &color, Default::default(), bytemuck::cast_slice(&halves));
        let depth = device.create_texture(&descriptor(size, DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT));
        let canvas = Canvas { color, depth: depth.create_view(&Default::default()) };

        let source = wgpu::ShaderSource::Wgsl(FILL_DEPTH.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let (layout, group) = bind(&[Resource::Texture(Texture::of(depths))]);
        let fill = Pipeline { stages: [(&module, "cover"), (&module, "fill")], layouts: &[&layout], buffers: &[] };
        let pipeline = fill.create(Default::default(), &[], wgpu::CompareFunction::Always, true);
        canvas.pass(false, |pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &group, &[]);
            pass.draw(0..3, 0..1);
        });
        canvas
    }

    pub fn draw(&self, draw: &Draw) {
        let device = &GPU.0;
        let [vertex, fragment] = [draw.vertex, draw.fragment].map(|Spirv(words)| {
            let descriptor = wgpu::ShaderModuleDescriptorSpirV { label: None, source: words.into() };
            // SAFETY: spirv-val has passed it.
            unsafe { device.create_shader_module_spirv(&descriptor) }
        });
        let (layouts, groups): (Vec<_>, Vec<_>) = draw.groups.iter().map(|resources| bind(resources)).unzip();
        let target = wgpu::ColorTargetState { blend: draw.blend, ..COLOR.into() };
        let pipeline = Pipeline {
            stages: [(&vertex, "main"), (&fragment, "main")],
            layouts: &Vec::from_iter(&layouts),
            buffers: std::slice::from_ref(&draw.layout),
        };
        let pipeline = pipeline.create(draw.primitive, &[Some(target)], draw.depth_compare, draw.writes_depth);
        let vertices = buffer(&draw.vertices, wgpu::BufferUsages::VERTEX);
        let indices = buffer(bytemuck::cast_slice(&draw.indices), wgpu::BufferUsages::INDEX);
        self.pass(true, |pass| {
            pass.set_pipeline(&pipeline);
            for (index, group) in (0..).zip(&groups) {
                pass.set_bind_group(index, group, &[]);
            }
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..draw.indices.len() as u32, 0, 0..1);
        });
    }

    /// The width must be a multiple of 32.
    pub fn picture(&self) -> Rgba32FImage {
        let (device, queue) = &*GPU;
        let (width, height) = (self.color.width(), self.color.height());
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let copy = buffer(&vec![0; (width * height * 8) as usize], usage);
        let layout = wgpu::ImageDataLayout { bytes_per_row: Some(width * 8), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        let destination = wgpu::ImageCopyBuffer { buffer: &copy, layout };
        encoder.copy_texture_to_buffer(self.color.as_image_copy(), destination, self.color.size());
        queue.submit([encoder.finish()]);
        let (sender, mapped) = std::sync::mpsc::channel();
        copy.slice(..).map_async(wgpu::MapMode::Read, move |result| sender.send(result).unwrap());
        device.poll(wgpu::Maintain::Wait);
        mapped.recv().unwrap().unwrap();
        let halves: Vec<f16> = bytemuck::pod_collect_to_vec(&copy.slice(..).get_mapped_range());
        Rgba32FImage::from_raw(width, height, halves.into_iter().map(f16::to_f32).collect()).unwrap()
    }

    fn pass(&self, has_color: bool, record: impl FnOnce(&mut wgpu::RenderPass)) {
        let view = self.color.create_view(&Default::default());
        let store = wgpu::StoreOp::Store;
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store };
        let color = [Some(wgpu::RenderPassColorAttachment { view: &view, resolve_target: None, ops })];
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Load, store });
        let depth = wgpu::RenderPassDepthStencilAttachment { view: &self.depth, depth_ops, stencil_ops: None };
        let mut encoder = GPU.0.create_command_encoder(&Default::default());
        record(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if has_color { &color } else { &[] },
            depth_stencil_attachment: Some(depth),
            ..Default::default()
        }));
        GPU.1.submit([encoder.finish()]);
    }
}

struct Pipeline<'a> {
    /// The vertex and the fragment stage, each with its entry point.
    stages: [(&'a wgpu::ShaderModule, &'a str); 2],
    layouts: &'a [&'a wgpu::BindGroupLayout],
    buffers: &'a [wgpu::VertexBufferLayout<'a>],
}

impl Pipeline<'_> {
    fn create(
        &self,
        primitive: wgpu::PrimitiveState,
        targets: &[Option<wgpu::ColorTargetState>],
        depth_compare: wgpu::CompareFunction,
        depth_write_enabled: bool,
    ) -> wgpu::RenderPipeline {
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: self.layouts, ..Default::default() };
        let [vertex, fragment] = self.stages;
        let (stencil, bias) = Default::default();
        GPU.0.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&GPU.0.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: vertex.0,
                entry_point: vertex.1,
                compilation_options: Default::default(),
                buffers: self.buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: fragment.0,
                entry_point: fragment.1,
                compilation_options: Default::default(),
                targets,
            }),
            primitive,
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled,
                depth_compare,
                stencil,
                bias,
            }),
            multisample: Default::default(),
            multiview: None,
            cache: None,
        })
    }
}

fn descriptor(
    size: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

fn buffer(contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
    GPU.0.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

fn bind(resources: &[Resource]) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    enum Made {
        Buffer(wgpu::Buffer),
        View(wgpu::TextureView),
        Sampler(wgpu::Sampler),
    }
    let make = |resource: &Resource| match resource {
        Resource::Uniform(bytes) => {
            let ty = wgpu::BufferBindingType::Uniform;
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            (ty, Made::Buffer(buffer(bytes, wgpu::BufferUsages::UNIFORM)))
        }
        Resource::Texture(texture) => {
            let view_dimension = if texture.is_volume { wgpu::TextureViewDimension::D3 } else { Default::default() };
            let ty =
                wgpu::BindingType::Texture { sample_type: Default::default(), view_dimension, multisampled: false };
            (ty, Made::View(texture.upload()))
        }
        Resource::Sampler(descriptor) => {
            let ty = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
            (ty, Made::Sampler(GPU.0.create_sampler(descriptor)))
        }
    };
    let made = Vec::from_iter(resources.iter().map(make));
    let (mut slots, mut entries) = (Vec::new(), Vec::new());
    for (binding, (ty, made)) in (0..).zip(&made) {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        slots.push(wgpu::BindGroupLayoutEntry { binding, visibility, ty: *ty, count: None });
        let resource = match made {
            Made::Buffer(buffer) => buffer.as_entire_binding(),
            Made::View(view) => wgpu::BindingResource::TextureView(view),
            Made::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        };
        entries.push(wgpu::BindGroupEntry { binding, resource });
    }
    let layout = GPU.0.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &slots });
    let group = GPU.0.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}
