//! The shader that enlarges what an export shades at a reduced resolution.

use super::assets::{AssetName, Assets, Owner};
use super::material::BundledMaterial;
use crate::codegen::enlarging_shader;
use crate::wgsl::validate;

pub struct EnlargingShader {
    pub name: AssetName,
    pub text: String,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
    pub multisampled: bool,
}

impl EnlargingShader {
    /// `None` if every graph is shaded in full. The first material is the effect, and it lies beside that if it needs it.
    pub(super) fn new(materials: &[BundledMaterial], multisampled: bool, assets: &mut Assets) -> Option<Self> {
        let first_user = materials.iter().position(|material| material.compiled.program.material.is_reduced())?;
        let owner = if first_user == 0 { Owner::Effect } else { Owner::Scenery };
        let text = enlarging_shader(multisampled);
        let (module, info) = validate(&text).expect("the viewport draws with these passes");
        Some(EnlargingShader { name: assets.new_name(owner, "enlarge", "wgsl"), text, module, info, multisampled })
    }
}
