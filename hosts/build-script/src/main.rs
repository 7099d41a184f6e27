//! Prints the shader that the build script wrote. A game would give it to `create_shader_module`.

const CLOUDS: &str = include_str!(concat!(env!("OUT_DIR"), "/clouds.wgsl"));

fn main() {
    print!("{CLOUDS}");
}
