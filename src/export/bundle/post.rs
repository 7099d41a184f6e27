//! The part of the renderer's own shader that an export needs for bloom and tone mapping.

use super::assets::{Assets, Owner};
use super::pass_shader::PassShader;
use crate::wgsl::{Linker, Module, Variant};

const SOURCE: &str = include_str!("../../../shaders/render/post.wgsl");
const HEADER: &str = "\
// Bloom and tone mapping, as Fogwire's viewport does them. Each fragment entry point is one full-screen pass.

";
const ENTRY_POINTS: [&str; 6] = ["cover", "bright", "shrink", "grow", "display_exact", "display_supersampled"];

/// These entry points, with what they use.
pub fn link_post(entry_points: &[&str]) -> String {
    let source = Module::parse(SOURCE);
    let mut linker = Linker::new(&source, []);
    for entry_point in entry_points {
        linker.require(entry_point, Variant::PLAIN);
    }
    format!("{}\n", linker.take_text().trim_end())
}

pub(super) fn post_shader(assets: &mut Assets) -> PassShader {
    PassShader::new(assets.new_name(Owner::Scenery, "finish", "wgsl"), HEADER.to_owned() + &link_post(&ENTRY_POINTS))
}
