//! The `.meta` files, whose GUIDs are how Unity's assets refer to each other, and the material.

use super::plan::Plan;
use super::presets::PresetMaterial;
use super::properties::{Property, PropertyValue, stored_color};
use crate::export::exporter::OutputFile;
use crate::wgsl::expand;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_128;

const MATERIAL: &str = include_str!("../../../shaders/unity/material.mat.template");

/// The GUID is that of the script `ShaderGraphImporter`.
pub(super) const GRAPH_IMPORTER: &str = "ScriptedImporter:
  internalIDToNameTable: []
  externalObjects: {}
  serializedVersion: 2
  script: {fileID: 11500000, guid: 625f186215c104763be7675aa2d941aa, type: 3}
";
pub(super) const INCLUDE_IMPORTER: &str = "ShaderIncludeImporter:\n  externalObjects: {}\n";
pub(super) const MATERIAL_IMPORTER: &str =
    "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 2100000\n";

/// How far Unity lets a material's Sorting Priority go each way.
const MOST_ORDER: i32 = 50;

/// The folder that an export goes to.
pub(super) struct AssetFolder<'a> {
    path: &'a Path,
    /// Its path in its Unity project, which is the same in every checkout; or else its whole path.
    identity: String,
}

impl AssetFolder<'_> {
    pub fn new(path: &Path) -> AssetFolder<'_> {
        let whole: PathBuf = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let parts: Vec<_> = whole.iter().map(|part| part.to_string_lossy()).collect();
        let start = parts.iter().position(|part| part == "Assets" || part == "Packages").unwrap_or(0);
        AssetFolder { path, identity: parts[start..].join("/") }
    }

    /// A file that is there already keeps its GUID, so that scenes still find it after the folder was moved.
    pub fn guid(&self, name: &str) -> String {
        let meta = std::fs::read_to_string(self.path.join(format!("{name}.meta"))).unwrap_or_default();
        let found = meta.lines().find_map(|line| line.strip_prefix("guid: "));
        let is_guid = |text: &&str| text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        found.filter(is_guid).map_or_else(|| hashed_id(&format!("{}/{name}", self.identity)), str::to_owned)
    }

    pub fn meta(&self, name: &str, importer: &str) -> OutputFile {
        let ending = "  userData: \n  assetBundleName: \n  assetBundleVariant: \n";
        let text = format!("fileFormatVersion: 2\nguid: {}\n{importer}{ending}", self.guid(name));
        OutputFile::rewritten_by_engine(format!("{name}.meta"), text)
    }
}

/// 32 hexadecimal digits.
pub(super) fn hashed_id(key: &str) -> String {
    format!("{:032x}", xxh3_128(key.as_bytes()))
}

/// It sets only a preset's numbers, so the others are the shader's defaults.
pub(super) fn material(
    plan: &Plan,
    properties: &[Property],
    preset: Option<&PresetMaterial>,
    folder: &AssetFolder,
) -> String {
    let mut textures = String::new();
    let mut floats = String::new();
    let mut colors = String::new();
    for Property { reference, value: default, .. } in properties {
        let own = preset.and_then(|preset| preset.values.iter().find(|(own, _)| own == reference));
        let mut add_color =
            |[r, g, b, a]: [f32; 4]| colors += &format!("- {reference}: {{r: {r}, g: {g}, b: {b}, a: {a}}}\n");
        match own.map_or(default, |(_, value)| value) {
            PropertyValue::Texture(texture) => {
                let (file_id, guid) = (texture.file_id(), folder.guid(&texture.file));
                textures += &format!("- {reference}:\n    m_Texture: {{fileID: {file_id}, guid: {guid}, type: 3}}\n");
                textures += "    m_Scale: {x: 1, y: 1}\n    m_Offset: {x: 0, y: 0}\n";
            }
            _ if own.is_none() => {}
            &PropertyValue::Color { linear, is_hdr } => add_color(stored_color(linear, is_hdr)),
            PropertyValue::Vector(given) => add_color(std::array::from_fn(|at| given.get(at).copied().unwrap_or(0.0))),
            PropertyValue::Float { value, .. } => floats += &format!("- {reference}: {value}\n"),
        }
    }
    let order = plan.program.material.order.clamp(-MOST_ORDER, MOST_ORDER);
    let queue = match order {
        // The shader's own.
        0 => -1,
        _ if plan.is_transparent => 3000 + order,
        _ if plan.program.discards() => 2450 + order,
        _ => 2000 + order,
    };
    let values = [
        ("name", preset.map_or(&plan.stem, |preset| &preset.stem).as_str()),
        ("shader", &folder.guid(&plan.file("shadergraph"))),
        ("queue", &queue.to_string()),
        ("order", &order.to_string()),
        ("textures", &textures),
        ("floats", &floats),
        ("colors", &colors),
    ];
    expand(MATERIAL, |list| values.iter().any(|(name, lines)| *name == list && !lines.is_empty()), &values)
}
