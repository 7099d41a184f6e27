//! The `fogwire` program.

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's device-selection layer prints errors about a Wayland that nobody asked for.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    env_logger::init_from_env(env_logger::Env::new().filter_or("FOGWIRE_LOG", "off"));
    fogwire::cli::main()
}
