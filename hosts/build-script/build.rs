//! Writes a graph's WGSL where `src/main.rs` includes it.

use fogwire::export::{Shader, ShaderOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let shader = Shader::from_file("../../graphs/sliced_clouds.ron", &ShaderOptions::default())?;
    print!("{}", shader.cargo_instructions());
    Ok(std::fs::write(std::env::var("OUT_DIR")? + "/clouds.wgsl", shader.text)?)
}
