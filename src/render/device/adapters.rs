//! Which adapters to try, and in what order.

use crate::base::Problem;
use wgpu::{Backend, Backends, DeviceType};

/// Those that `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` allow, best first. Each call has a `wgpu::Instance` of its own.
pub fn candidates() -> Result<Vec<wgpu::Adapter>, Problem> {
    // wgpu 22's OpenGL back end cannot copy depth or build pipelines on a second thread.
    let here = Backends::PRIMARY & wgpu::Instance::enabled_backend_features();
    let backends = match variable("WGPU_BACKEND") {
        Some(name) => named_backends(&name, here)?,
        None => here,
    };
    let descriptor = wgpu::InstanceDescriptor { backends, flags: wgpu::InstanceFlags::empty(), ..Default::default() };
    let mut adapters = wgpu::Instance::new(descriptor).enumerate_adapters(backends);
    let saves_power = wgpu::util::power_preference_from_env() == Some(wgpu::PowerPreference::LowPower);
    adapters.sort_by_cached_key(|adapter| rank(adapter.get_info().device_type, saves_power));
    if let Some(name) = variable("WGPU_ADAPTER_NAME") {
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        adapters.retain(|adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase()));
        if adapters.is_empty() {
            let problem = Problem::error(format!("no adapter is named `{name}`, as WGPU_ADAPTER_NAME asks"));
            return Err(problem.offer(&name, names.iter().map(String::as_str)));
        }
    }
    Ok(adapters)
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn named_backends(name: &str, here: Backends) -> Result<Backends, Problem> {
    wgpu::util::backend_bits_from_env().map(|asked| asked & here).filter(|asked| !asked.is_empty()).ok_or_else(|| {
        let usable = here.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" or ");
        Problem::error(format!("Fogwire cannot draw with `{name}` on this system, as WGPU_BACKEND asks"))
            .with_help(format!("set it to {usable}, or unset it"))
    })
}

fn rank(kind: DeviceType, saves_power: bool) -> u8 {
    match kind {
        DeviceType::IntegratedGpu if saves_power => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::Other => 3,
        DeviceType::VirtualGpu => 4,
        DeviceType::Cpu => 5,
    }
}

/// Logs why an adapter is passed over, and gives that as one line.
pub fn failure(info: &wgpu::AdapterInfo, cause: &str) -> String {
    // One GPU can be two adapters, which only their back ends tell apart.
    let backend = if info.backend == Backend::Dx12 { "Direct3D 12".into() } else { format!("{:?}", info.backend) };
    let line = format!("{} ({backend}): {}", info.name, cause.split_whitespace().collect::<Vec<_>>().join(" "));
    log::warn!("{line}");
    line
}

/// The problem of having no adapter that works, with a line for each that was tried.
pub fn none_works(failures: &[String]) -> Problem {
    let message = match failures {
        [] => "no graphics adapter was found: Fogwire draws with Vulkan, Metal or Direct3D 12".into(),
        _ => format!("no graphics adapter works\n{}", failures.join("\n")),
    };
    Problem::error(message).with_help(match std::env::consts::OS {
        "windows" => "install the newest driver from the maker of your GPU",
        "macos" => "update macOS",
        _ => "install your GPU's driver; without a GPU, on Debian or Ubuntu: sudo apt-get install mesa-vulkan-drivers libvulkan1",
    })
}
