//! Each benchmark times Fogwire beside a baseline, and prints a JSON line. `cargo bench -- NAME` runs those whose
//! name contains NAME.

mod canvas;
mod drag_value;
mod features;
mod generate;
mod graphs;
mod measure;
mod model;
mod rewire;
mod session;
mod shaders;
mod volumes;
mod window;

/// Each module's `run` asks [`measure::wanted`] before it does the work for a name.
const GROUPS: &[fn()] = &[
    canvas::run,
    drag_value::run,
    session::run,
    features::run,
    shaders::run,
    volumes::run,
    generate::run,
    rewire::run,
];

fn main() {
    // A driver that remembers shaders from the last run would make every baseline look quick.
    for (name, value) in
        [("MESA_SHADER_CACHE_DISABLE", "true"), ("__GL_SHADER_DISK_CACHE", "0"), ("NODEVICE_SELECT", "1")]
    {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var(name, value) };
    }
    GROUPS.iter().for_each(|run| run());
}
