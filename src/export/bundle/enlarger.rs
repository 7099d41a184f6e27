//! The shader that enlarges what an export shades at a reduced resolution.

use super::assets::{Assets, Owner};
use super::material::BundledMaterial;
use super::pass_shader::PassShader;
use crate::codegen::enlarging_shader;

pub struct EnlargingShader {
    pub shader: PassShader,
    pub multisampled: bool,
}

impl EnlargingShader {
    /// `None` if every graph is shaded in full. The first material is the effect, and it lies beside that if it needs it.
    pub(super) fn new(materials: &[BundledMaterial], multisampled: bool, assets: &mut Assets) -> Option<Self> {
        let first_user = materials.iter().position(|material| material.compiled.program.material.is_reduced())?;
        let owner = if first_user == 0 { Owner::Effect } else { Owner::Scenery };
        let shader = PassShader::new(assets.new_name(owner, "enlarge", "wgsl"), enlarging_shader(multisampled));
        Some(EnlargingShader { shader, multisampled })
    }
}
