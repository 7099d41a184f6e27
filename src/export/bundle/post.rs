//! The part of the renderer's own shader that an export needs for bloom and tone mapping.

use super::assets::{AssetName, Assets, Owner};
use crate::wgsl::{Linker, Module, Variant, validate};

const SOURCE: &str = include_str!("../../../shaders/render/post.wgsl");
const HEADER: &str = "\
// Bloom and tone mapping, as Fogwire's viewport does them. Each fragment entry point is one full-screen pass.

";
const ENTRY_POINTS: [&str; 6] = ["cover", "bright", "shrink", "grow", "display_exact", "display_supersampled"];

pub struct PostShader {
    pub name: AssetName,
    pub text: String,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

impl PostShader {
    /// These entry points, with what they use.
    pub fn link(entry_points: &[&str]) -> String {
        let source = Module::parse(SOURCE);
        let mut linker = Linker::new(&source, []);
        for entry_point in entry_points {
            linker.require(entry_point, Variant::PLAIN);
        }
        format!("{}\n", linker.take_text().trim_end())
    }

    pub(super) fn new(assets: &mut Assets) -> PostShader {
        let text = HEADER.to_owned() + &PostShader::link(&ENTRY_POINTS);
        let (module, info) = validate(&text).expect("the viewport draws with these passes");
        PostShader { name: assets.new_name(Owner::Scenery, "finish", "wgsl"), text, module, info }
    }
}
