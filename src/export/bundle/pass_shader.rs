//! One of the renderer's own shaders, as a file of an export.

use super::assets::AssetName;
use crate::wgsl::validate;

pub struct PassShader {
    pub name: AssetName,
    pub text: String,
    pub module: naga::Module,
    pub info: naga::valid::ModuleInfo,
}

impl PassShader {
    pub(super) fn new(name: AssetName, text: String) -> PassShader {
        let (module, info) = validate(&text).expect("the viewport draws with it");
        PassShader { name, text, module, info }
    }
}
