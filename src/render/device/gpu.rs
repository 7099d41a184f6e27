//! The device, and reading results back from it.

use super::mesa;
use crate::base::Problem;
use std::cell::RefCell;
use std::sync::Arc;
use wgpu::util::DeviceExt;

thread_local! {
    /// wgpu's error scopes are shared by all threads, but it calls the handler on the thread at fault.
    static LAST_ERROR: RefCell<Option<String>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub struct Gpu {
    pub device: Arc<wgpu::Device>,
    pub queue: Arc<wgpu::Queue>,
    pub info: Arc<wgpu::AdapterInfo>,
}

impl Gpu {
    /// wgpu 22's OpenGL back end cannot copy depth or build pipelines on a second thread.
    pub const BACKENDS: wgpu::Backends = wgpu::Backends::PRIMARY;

    /// Opens the best adapter, or the one that `WGPU_ADAPTER_NAME` names.
    pub fn new() -> Result<Gpu, Problem> {
        let descriptor = wgpu::InstanceDescriptor {
            backends: Gpu::BACKENDS,
            flags: wgpu::InstanceFlags::empty(),
            ..Default::default()
        };
        let instance = wgpu::Instance::new(descriptor);
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = match std::env::var("WGPU_ADAPTER_NAME") {
            Ok(name) => {
                let mut adapters = instance.enumerate_adapters(Gpu::BACKENDS);
                let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
                let Some(index) = names.iter().position(|own| own.to_lowercase().contains(&name.to_lowercase())) else {
                    let problem = Problem::error(format!("no adapter is named `{name}`, as WGPU_ADAPTER_NAME asks"));
                    return Err(problem.offer(&name, names.iter().map(String::as_str)));
                };
                adapters.swap_remove(index)
            }
            Err(_) => pollster::block_on(instance.request_adapter(&options)).ok_or_else(Gpu::missing)?,
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&Gpu::descriptor(&adapter), None))
            .map_err(|error| Problem::error(format!("cannot open the graphics adapter: {error}")))?;
        Ok(Gpu::from_parts(&adapter, Arc::new(device), Arc::new(queue)))
    }

    /// The problem of having no adapter.
    pub fn missing() -> Problem {
        Problem::error("no graphics adapter was found: Fogwire draws with Vulkan, Metal or Direct3D 12").with_help(
            "install your GPU's driver; without a GPU, on Debian or Ubuntu: sudo apt-get install mesa-vulkan-drivers libvulkan1",
        )
    }

    /// What to ask of an adapter.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("Fogwire"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// Shares a window's device, which must come from [`Gpu::descriptor`]. Its errors no longer panic.
    pub fn from_parts(adapter: &wgpu::Adapter, device: Arc<wgpu::Device>, queue: Arc<wgpu::Queue>) -> Gpu {
        device.on_uncaptured_error(Box::new(|error| {
            LAST_ERROR.with_borrow_mut(|last| *last = last.take().or_else(|| Some(error.to_string())));
        }));
        Gpu { device, queue, info: Arc::new(adapter.get_info()) }
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    pub(crate) fn uniform_buffer(&self, contents: &[u8]) -> wgpu::Buffer {
        self.buffer(contents, wgpu::BufferUsages::UNIFORM)
    }

    /// Group 0 must have a uniform of zeros at `zero_binding`, for the sake of [`mesa`].
    pub(crate) fn shader(&self, source: &str, zero_binding: usize) -> Result<wgpu::ShaderModule, Problem> {
        let changed = mesa::is_driver(self).then(|| mesa::hide_uniforms(source, zero_binding));
        let source = wgpu::ShaderSource::Wgsl(changed.as_deref().unwrap_or(source).into());
        self.checked(|| self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }))
    }

    /// Runs `work`, and gives the first error that wgpu reported on this thread meanwhile.
    pub fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T, Problem> {
        let outer = LAST_ERROR.take();
        let result = work();
        match LAST_ERROR.replace(outer) {
            None => Ok(result),
            Some(error) => {
                let error: Vec<_> = error.split_whitespace().collect();
                Err(Problem::error(format!("the graphics adapter failed: {}", error.join(" "))))
            }
        }
    }

    pub(crate) fn buffer(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    /// A buffer of zeros.
    pub(crate) fn empty_buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Binds resources to the numbers 0, 1, 2 and so on.
    pub(crate) fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Waits for all submitted work, and reads a rectangle of a texture as tightly packed rows.
    pub fn read_texture(&self, texture: &wgpu::Texture, [x, y, width, height]: [u32; 4]) -> Vec<u8> {
        let row = (width * texture.format().block_copy_size(None).expect("a colour format")) as usize;
        let stride = Readback::layout(texture, width).bytes_per_row.unwrap_or_default() as usize;
        let mut pixels = Vec::with_capacity(row * height as usize);
        // In bands, since a large float picture exceeds what some adapters allow in one buffer.
        let band = ((64 << 20) / stride) as u32;
        for top in (0..height).step_by(band as usize) {
            let (readback, commands) = Readback::of_texture(self, texture, [x, y + top, width, band.min(height - top)]);
            self.queue.submit([commands]);
            readback.request();
            self.finish();
            // Another thread's poll may be the one that runs the callback.
            readback.mapped.wait();
            readback.read(|bytes| bytes.chunks(stride).for_each(|line| pixels.extend_from_slice(&line[..row])));
        }
        // After a failure, which `checked` reports.
        pixels.resize(row * height as usize, 0);
        pixels
    }

    /// Waits for all submitted work.
    pub fn finish(&self) {
        self.device.poll(wgpu::Maintain::Wait);
    }
}

/// A buffer to copy results into, which can be read some time after the copy is submitted.
#[derive(Clone)]
pub(crate) struct Readback {
    pub buffer: Arc<wgpu::Buffer>,
    mapped: Arc<std::sync::OnceLock<bool>>,
}

impl Readback {
    pub fn new(gpu: &Gpu, size: usize) -> Readback {
        Readback {
            buffer: Arc::new(gpu.empty_buffer(size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)),
            mapped: Arc::default(),
        }
    }

    /// How rows of this many of a texture's pixels lie in a buffer.
    pub fn layout(texture: &wgpu::Texture, width: u32) -> wgpu::ImageDataLayout {
        let row = width * texture.format().block_copy_size(None).expect("a colour format");
        wgpu::ImageDataLayout {
            bytes_per_row: Some(row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)),
            ..Default::default()
        }
    }

    /// For a rectangle of a texture, with the commands that copy it.
    pub fn of_texture(
        gpu: &Gpu,
        texture: &wgpu::Texture,
        [x, y, width, height]: [u32; 4],
    ) -> (Readback, wgpu::CommandBuffer) {
        let layout = Readback::layout(texture, width);
        let readback = Readback::new(gpu, layout.bytes_per_row.unwrap_or_default() as usize * height as usize);
        let mut encoder = gpu.encoder();
        encoder.copy_texture_to_buffer(
            wgpu::ImageCopyTexture { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() },
            wgpu::ImageCopyBuffer { buffer: &readback.buffer, layout },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        (readback, encoder.finish())
    }

    pub fn has_arrived(&self) -> bool {
        self.mapped.get().is_some()
    }

    /// Call once, after submitting the copy.
    pub fn request(&self) {
        let mapped = self.mapped.clone();
        self.buffer.slice(..).map_async(wgpu::MapMode::Read, move |result| _ = mapped.set(result.is_ok()));
    }

    /// `None` until the bytes have arrived.
    pub fn read<T>(&self, read: impl FnOnce(&[u8]) -> T) -> Option<T> {
        (self.mapped.get() == Some(&true)).then(|| read(&self.buffer.slice(..).get_mapped_range()))
    }
}
