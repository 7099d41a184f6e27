//! Which adapter draws the window, and what happens when it fails.

use crate::base::Problem;
use crate::editor::preview::display::Devices;
use crate::render::{Gpu, adapters};
use eframe::egui_wgpu::{RenderState, WgpuConfiguration};
use std::process::Command;
use std::sync::Arc;
use wgpu::{AdapterInfo, Backends, DeviceType, PowerPreference};

/// Hands the failures so far, one a line, to the process that makes the next attempt.
const FAILURES: &str = "FOGWIRE_FAILED_ADAPTERS";

/// One try at opening the window.
pub struct Attempt {
    /// `None` is OpenGL, which comes last. It is enough for the window, though not for the renderer.
    adapter: Option<AdapterInfo>,
    earlier_failures: Vec<String>,
}

impl Attempt {
    /// The best that has not failed yet.
    pub fn next() -> Result<Attempt, Problem> {
        let earlier_failures: Vec<_> = std::env::var(FAILURES).unwrap_or_default().lines().map(str::to_owned).collect();
        let mut distinct: Vec<AdapterInfo> = Vec::new();
        for info in adapters::candidates()?.iter().map(wgpu::Adapter::get_info) {
            if distinct.iter().all(|earlier| request(earlier) != request(&info)) {
                distinct.push(info);
            }
        }
        let adapter = distinct.into_iter().nth(earlier_failures.len());
        Ok(Attempt { adapter, earlier_failures })
    }

    pub fn configuration(&self) -> WgpuConfiguration {
        let (supported_backends, power_preference) =
            self.adapter.as_ref().map_or((Backends::GL, PowerPreference::None), request);
        let device_descriptor = Arc::new(Gpu::descriptor);
        WgpuConfiguration { supported_backends, power_preference, device_descriptor, ..Default::default() }
    }

    /// If the window is not on the adapter that was meant, the renderer finds its own.
    pub fn devices(&self, window: RenderState) -> Result<Devices, Problem> {
        if self.adapter == Some(window.adapter.get_info()) {
            return Ok(Devices::for_window(window));
        }
        Gpu::new().map(|renderer| Devices::apart(window, renderer))
    }

    /// Starts the program again for the next attempt, since winit's event loop does not run again after a panic.
    /// Returns only if there is none.
    pub fn fail(self, cause: &str) -> Problem {
        let mut failures = self.earlier_failures;
        if let Some(adapter) = &self.adapter {
            failures.push(adapters::failure(adapter, cause));
            let error = std::env::current_exe().map_or_else(
                |error| error,
                |program| replace_process(Command::new(program).env(FAILURES, failures.join("\n"))),
            );
            log::error!("the next adapter cannot be tried: {error}");
        }
        adapters::none_works(&failures)
    }
}

/// eframe cannot be given an adapter, only these.
fn request(adapter: &AdapterInfo) -> (Backends, PowerPreference) {
    let is_integrated = adapter.device_type == DeviceType::IntegratedGpu;
    (adapter.backend.into(), if is_integrated { PowerPreference::LowPower } else { PowerPreference::HighPerformance })
}

fn replace_process(program: &mut Command) -> std::io::Error {
    program.args(std::env::args_os().skip(1));
    #[cfg(unix)]
    return std::os::unix::process::CommandExt::exec(program);
    #[cfg(windows)]
    match program.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(1)),
        Err(error) => error,
    }
}
