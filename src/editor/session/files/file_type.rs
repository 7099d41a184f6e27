//! The kinds of file that can be chosen or dropped.

use crate::scene::{IMAGE_EXTENSIONS, MODEL_EXTENSIONS};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct FileType {
    /// As a file chooser lists it.
    pub name: &'static str,
    /// The usual one first.
    pub extensions: &'static [&'static str],
}

impl FileType {
    pub const GRAPH: FileType = FileType { name: "Graphs", extensions: &["ron"] };
    pub const SCENE: FileType = FileType { name: "Scenes", extensions: &["ron"] };
    pub const IMAGE: FileType = FileType { name: "Images", extensions: IMAGE_EXTENSIONS };
    pub const HIGH_RANGE: FileType = FileType { name: "High dynamic range images", extensions: &["hdr", "exr"] };
    pub const STRIP: FileType = FileType { name: "Light volumes", extensions: &["exr", "png"] };
    pub const PICTURE: FileType = FileType { name: "Pictures", extensions: &["png"] };
    pub const GIF: FileType = FileType { name: "Animated GIFs", extensions: &["gif"] };
    pub const BAKED: FileType = FileType { name: "Textures", extensions: &["png", "exr"] };
    pub const FLOATS: FileType = FileType { name: "OpenEXR images", extensions: &["exr"] };
    pub const MODEL: FileType = FileType { name: "Models", extensions: MODEL_EXTENSIONS };
    pub const UNITY: FileType =
        FileType { name: "Unity graphs and materials", extensions: &["shadergraph", "shadersubgraph", "mat"] };
    /// What File > Open takes.
    pub const OPENED: FileType =
        FileType { name: "Graphs", extensions: &["ron", "shadergraph", "shadersubgraph", "mat"] };

    pub fn matches(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}
