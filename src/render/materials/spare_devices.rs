//! Keeps Metal's compiler off the device that draws.
//!
//! There wgpu 22 holds one lock both while it compiles and while it makes a buffer, as every frame of the window does.
//! Each instance has its own lock, but all share the system's cache of compiled shaders. So a pipeline is first built on
//! a device of another instance, and the one that draws holds its lock only while it finds the result in that cache.

use super::host::Host;
use crate::base::Problem;
use crate::render::device::gpu::Gpu;
use std::sync::{Mutex, PoisonError};

/// Those that are idle. Each build takes one for itself, so that it never waits for another.
#[derive(Default)]
pub struct SpareDevices(Mutex<Vec<(Gpu, Host)>>);

impl SpareDevices {
    /// Runs `build` on a spare device, if `gpu` is Metal's.
    pub fn fill_driver_cache(
        &self,
        gpu: &Gpu,
        build: impl FnOnce(&Gpu, &Host) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if gpu.info.backend != wgpu::Backend::Metal {
            return Ok(());
        }
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let (spare, host) = kept.map_or_else(|| Gpu::new().map(|spare| (spare.clone(), Host::new(&spare))), Ok)?;
        let built = build(&spare, &host);
        // No frame is ever submitted to it, which is when wgpu would free what has been dropped.
        spare.device.poll(wgpu::Maintain::Poll);
        idle().push((spare, host));
        built
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Arc;

    #[test]
    fn on_metal_no_build_shares_its_device_with_the_window_or_another_build() {
        let gpu = Gpu::new().unwrap();
        let gpu =
            Gpu { info: wgpu::AdapterInfo { backend: wgpu::Backend::Metal, ..(*gpu.info).clone() }.into(), ..gpu };
        let spares = SpareDevices::default();
        let mut devices = vec![gpu.device.clone()];
        for _ in 0..2 {
            let both = |first: &Gpu, _: &Host| {
                spares.fill_driver_cache(&gpu, |second, _| {
                    devices.extend([first.device.clone(), second.device.clone()]);
                    Ok(())
                })
            };
            spares.fill_driver_cache(&gpu, both).unwrap();
        }
        let addresses = Vec::from_iter(devices.iter().map(Arc::as_ptr));
        let distinct = |addresses: &[_]| rustc_hash::FxHashSet::from_iter(addresses.iter()).len();
        assert_eq!((distinct(&addresses[..3]), distinct(&addresses)), (3, 3));
    }
}
