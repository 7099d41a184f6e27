//! The device, and the labelled objects that are made on it.

use super::{adapters, mesa};
use crate::base::Problem;
use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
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
    /// Opens the best adapter that works.
    pub fn new() -> Result<Gpu, Problem> {
        let mut failures = Vec::new();
        for adapter in adapters::candidates()? {
            match Gpu::open(&adapter) {
                Ok(gpu) => return Ok(gpu),
                Err(problem) => failures.push(adapters::failure(&adapter.get_info(), &problem.message)),
            }
        }
        Err(adapters::none_works(&failures))
    }

    /// A broken driver may give a device and then compile nothing, so this builds a pipeline too.
    fn open(adapter: &wgpu::Adapter) -> Result<Gpu, Problem> {
        let (device, queue) = pollster::block_on(adapter.request_device(&Gpu::descriptor(adapter), None))
            .map_err(|error| Problem::error(error.to_string()))?;
        let gpu = Gpu::from_parts(adapter, Arc::new(device), Arc::new(queue));
        gpu.checked(|| {
            let label = Some("trial");
            let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn trial() {}".into());
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module: &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
                entry_point: "trial",
                compilation_options: Default::default(),
                cache: None,
            })
        })?;
        Ok(gpu)
    }

    /// What to ask of an adapter.
    pub fn descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let mut features = wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::FLOAT32_FILTERABLE;
        features.set(wgpu::Features::PUSH_CONSTANTS, mesa::is_driver(&adapter.get_info()));
        wgpu::DeviceDescriptor {
            label: Some("Fogwire"),
            required_features: adapter.features() & features,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// Shares a window's device, which must come from [`Gpu::descriptor`]. Its errors no longer panic.
    pub fn from_parts(adapter: &wgpu::Adapter, device: Arc<wgpu::Device>, queue: Arc<wgpu::Queue>) -> Gpu {
        device.on_uncaptured_error(Box::new(|error| {
            log::error!("{error}");
            LAST_ERROR.with_borrow_mut(|last| *last = last.take().or_else(|| Some(error.to_string())));
        }));
        let info = adapter.get_info();
        log::info!("drawing with {} ({:?}, {} {})", info.name, info.backend, info.driver, info.driver_info);
        Gpu { device, queue, info: Arc::new(info) }
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    fn is_mesa(&self) -> bool {
        mesa::is_driver(&self.info)
    }

    /// What a sampler may ask for. With Mesa's software driver, the shader does the filtering.
    pub(crate) fn anisotropy_clamp(&self, wanted: u16) -> u16 {
        if self.is_mesa() { 1 } else { wanted }
    }

    pub(crate) fn uniform_buffer(&self, label: &str, contents: &[u8]) -> wgpu::Buffer {
        self.buffer(label, contents, wgpu::BufferUsages::UNIFORM)
    }

    /// For a pipeline whose shader is from [`Gpu::shader`].
    pub(crate) fn pipeline_layout(&self, label: &str, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: groups,
            push_constant_ranges: self.is_mesa().then_some(mesa::ZERO_RANGE).as_slice(),
        })
    }

    pub(crate) fn shader(&self, label: &str, source: &str) -> Result<wgpu::ShaderModule, Problem> {
        let changed = self.is_mesa().then(|| mesa::hide_uniforms(&mesa::emulate_anisotropy(source)));
        let source = wgpu::ShaderSource::Wgsl(changed.as_deref().unwrap_or(source).into());
        self.checked(|| self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source }))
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

    pub(crate) fn buffer(&self, label: &str, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage })
    }

    /// A buffer of zeros.
    pub(crate) fn empty_buffer(&self, label: &str, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Binds resources to the numbers 0, 1, 2 and so on.
    pub(crate) fn bind<'a>(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
    }

    /// Waits for all submitted work.
    pub fn finish(&self) {
        // `Maintain::Wait` gives up after a minute and frees what the driver is still using, which crashes the program.
        let (sender, done) = std::sync::mpsc::channel();
        self.queue.on_submitted_work_done(move || _ = sender.send(()));
        let start = Instant::now();
        loop {
            self.device.poll(wgpu::Maintain::Poll);
            let pause = (start.elapsed() / 32).clamp(Duration::from_micros(20), Duration::from_millis(10));
            if done.recv_timeout(pause) != Err(RecvTimeoutError::Timeout) {
                return;
            }
        }
    }
}
