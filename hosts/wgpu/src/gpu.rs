//! Makes wgpu's objects from a manifest's descriptions and files.

use crate::Result;
use crate::manifest::{Attribute, Binding, Mesh};
use half::f16;
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat, TextureSampleType, TextureUsages};

/// What a binding is filled from: a value in the manifest's form, or something that has been drawn.
#[derive(Clone)]
pub enum Source {
    Value(Value),
    Drawn(wgpu::TextureView),
}

/// By the name of the binding.
pub type Sources = HashMap<String, Source>;

enum Resource {
    Buffer(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    folder: PathBuf,
    images: HashMap<String, wgpu::TextureView>,
    models: HashMap<String, gltf::Gltf>,
}

impl Gpu {
    pub fn new(folder: &Path) -> Result<Gpu> {
        let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        Ok(Gpu { device, queue, folder: folder.to_owned(), images: HashMap::new(), models: HashMap::new() })
    }

    pub fn shader(&self, file: &str) -> Result<wgpu::ShaderModule> {
        let source = wgpu::ShaderSource::Wgsl(std::fs::read_to_string(self.folder.join(file))?.into());
        Ok(self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(file), source }))
    }

    /// The layout is spelt out, since wgpu would take the depth texture for a filterable one.
    pub fn layout(&self, bindings: &[Binding]) -> wgpu::PipelineLayout {
        let entry = |binding: &Binding| {
            let ty = match (&binding.texture, binding.sampler) {
                (Some(texture), _) => {
                    let sample_type = match &*texture.sample_type {
                        "depth" => TextureSampleType::Depth,
                        other => TextureSampleType::Float { filterable: other == "float" },
                    };
                    BindingType::Texture {
                        sample_type,
                        view_dimension: texture.dimension,
                        multisampled: texture.multisampled,
                    }
                }
                (_, Some(sampler)) => BindingType::Sampler(sampler),
                _ => BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None },
            };
            let stages = binding.stages.iter().flat_map(|stage| wgpu::ShaderStages::from_name(&stage.to_uppercase()));
            let visibility = stages.fold(wgpu::ShaderStages::NONE, |all, stage| all | stage);
            wgpu::BindGroupLayoutEntry { binding: binding.binding, visibility, ty, count: None }
        };
        let groups = [0, 1, 2].map(|group| {
            let entries: Vec<_> = bindings.iter().filter(|binding| binding.group == group).map(entry).collect();
            self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        });
        let bind_group_layouts = &groups.each_ref().map(Some);
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
    }

    /// A pipeline whose three vertices cover a target.
    pub fn covering(
        &self,
        file: &str,
        bindings: &[Binding],
        entry: &str,
        target: &wgpu::TextureView,
        blend: Option<wgpu::BlendState>,
        depth_stencil: Option<wgpu::DepthStencilState>,
    ) -> Result<wgpu::RenderPipeline> {
        let module = &self.shader(file)?;
        let targets = &[Some(wgpu::ColorTargetState { blend, ..target.texture().format().into() })];
        Ok(self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry),
            layout: Some(&self.layout(bindings)),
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
            depth_stencil,
            multisample: wgpu::MultisampleState { count: target.texture().sample_count(), ..Default::default() },
            multiview_mask: None,
            cache: None,
        }))
    }

    /// Sets a pipeline, and fills each binding from the source of its name, or else from its own value.
    pub fn bind(
        &mut self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        bindings: &[Binding],
        sources: &Sources,
    ) -> Result<()> {
        pass.set_pipeline(pipeline);
        for group in 0..3 {
            let mut resources = Vec::new();
            for binding in bindings.iter().filter(|binding| binding.group == group) {
                let source = sources.get(&binding.name).cloned().or(binding.value.clone().map(Source::Value));
                resources.push((binding.binding, self.resource(binding, source.ok_or("a binding has no value")?)?));
            }
            let entries = resources.iter().map(|(binding, resource)| wgpu::BindGroupEntry {
                binding: *binding,
                resource: match resource {
                    Resource::Buffer(buffer) => buffer.as_entire_binding(),
                    Resource::Texture(view) => BindingResource::TextureView(view),
                    Resource::Sampler(sampler) => BindingResource::Sampler(sampler),
                },
            });
            let entries = &entries.collect::<Vec<_>>();
            let layout = &pipeline.get_bind_group_layout(group);
            pass.set_bind_group(
                group,
                &self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
                &[],
            );
        }
        Ok(())
    }

    fn resource(&mut self, binding: &Binding, source: Source) -> Result<Resource> {
        let value = match source {
            Source::Drawn(view) => return Ok(Resource::Texture(view)),
            Source::Value(value) => value,
        };
        if let Some(layout) = &binding.uniform {
            let mut bytes = vec![0; layout.size];
            layout.pack(&value, &mut bytes);
            return Ok(Resource::Buffer(self.buffer(&bytes, BufferUsages::UNIFORM)));
        }
        if let Some(texture) = &binding.texture {
            let file = value["ktx2"].as_str().ok_or("a texture has no file")?;
            if !self.images.contains_key(file) {
                let image = self.image(file, texture.dimension.compatible_texture_dimension())?;
                self.images.insert(file.to_owned(), image);
            }
            return Ok(Resource::Texture(self.images[file].clone()));
        }
        let mode = serde_json::from_value(value["address_mode"].clone())?;
        let filter = serde_json::from_value(value["filter"].clone())?;
        let compares = binding.sampler == Some(wgpu::SamplerBindingType::Comparison);
        Ok(Resource::Sampler(self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: mode,
            address_mode_v: mode,
            address_mode_w: mode,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: serde_json::from_value(value["filter"].clone())?,
            anisotropy_clamp: value["max_anisotropy"].as_u64().unwrap_or(1).try_into()?,
            compare: compares.then_some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        })))
    }

    /// A texture with its mipmaps, or a volume, from an uncompressed KTX 2 file.
    fn image(&self, file: &str, dimension: wgpu::TextureDimension) -> Result<wgpu::TextureView> {
        let reader = ktx2::Reader::new(std::fs::read(self.folder.join(file))?)?;
        let header = reader.header();
        let mut texels = reader.levels().map(|level| level.data).collect::<Vec<_>>().concat();
        let filters_floats = self.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE);
        let format = match header.format {
            Some(ktx2::Format::R8G8B8A8_SRGB) => TextureFormat::Rgba8UnormSrgb,
            Some(ktx2::Format::R8G8B8A8_UNORM) => TextureFormat::Rgba8Unorm,
            Some(ktx2::Format::R16G16B16A16_SFLOAT) => TextureFormat::Rgba16Float,
            Some(ktx2::Format::R32G32B32A32_SFLOAT) if filters_floats => TextureFormat::Rgba32Float,
            Some(ktx2::Format::R32G32B32A32_SFLOAT) => {
                let floats = texels.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
                texels = floats.flat_map(|float| f16::from_f32(float).to_le_bytes()).collect();
                TextureFormat::Rgba16Float
            }
            _ => return Err("a texture has an unknown format".into()),
        };
        let descriptor = wgpu::TextureDescriptor {
            mip_level_count: header.level_count,
            dimension,
            ..texture([header.pixel_width, header.pixel_height, header.pixel_depth.max(1)], format)
        };
        let made = self.device.create_texture_with_data(&self.queue, &descriptor, Default::default(), &texels);
        Ok(made.create_view(&Default::default()))
    }

    /// Draws with one vertex buffer for each attribute. One that the mesh lacks is 0.
    pub fn draw_mesh(&mut self, pass: &mut wgpu::RenderPass, mesh: &Mesh, attributes: &[Attribute]) -> Result<()> {
        if !self.models.contains_key(&mesh.file) {
            self.models.insert(mesh.file.clone(), gltf::Gltf::open(self.folder.join(&mesh.file))?);
        }
        let model = &self.models[&mesh.file];
        let primitive =
            model.meshes().nth(mesh.index).and_then(|mesh| mesh.primitives().next()).ok_or("no such mesh")?;
        let elements = |accessor: gltf::Accessor| -> Option<Vec<u8>> {
            let view = accessor.view()?;
            let size = accessor.size();
            let bytes = model.blob.as_ref()?[view.offset() + accessor.offset()..].chunks(view.stride().unwrap_or(size));
            Some(bytes.take(accessor.count()).map(|element| &element[..size]).collect::<Vec<_>>().concat())
        };
        let count = primitive.get(&gltf::Semantic::Positions).ok_or("the mesh has no positions")?.count();
        for (slot, attribute) in (0..).zip(attributes) {
            let found = primitive.attributes().find(|(name, _)| name.to_string() == attribute.gltf);
            let bytes = found.and_then(|(_, accessor)| elements(accessor));
            let bytes = bytes.unwrap_or_else(|| vec![0; count * attribute.format.size() as usize]);
            pass.set_vertex_buffer(slot, self.buffer(&bytes, BufferUsages::VERTEX).slice(..));
        }
        let indices = primitive.indices().and_then(elements).ok_or("the mesh has no indices")?;
        pass.set_index_buffer(self.buffer(&indices, BufferUsages::INDEX).slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..indices.len() as u32 / 4, 0, 0..1);
        Ok(())
    }

    pub fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
    }

    /// Something to draw into.
    pub fn target(&self, [width, height]: [u32; 2], format: TextureFormat, sample_count: u32) -> wgpu::TextureView {
        let plain = texture([width, height, 1], format);
        let usage = plain.usage | TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        self.device
            .create_texture(&wgpu::TextureDescriptor { sample_count, usage, ..plain })
            .create_view(&Default::default())
    }
}

fn texture(
    [width, height, depth_or_array_layers]: [u32; 3],
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}
