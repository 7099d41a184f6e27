//! A glTF file's JSON.
//!
//! The `gltf` crate's own checks refuse valid files: any that requires an extension, or has an empty scene or an
//! animation pointer. So it gives the types, and each index is checked where it is followed.

use crate::base::{Kind, Location};
use crate::scene::assets::model::is_remote;
use base64::Engine;
use gltf_json::{Index, Root};
use serde_json::Value;
use std::borrow::Cow;

/// The lists that have types here. Extensions bend the others, and add to all.
const TYPED: [&str; 6] = ["accessors", "buffers", "bufferViews", "meshes", "nodes", "skins"];
/// The extensions whose names start so are read, or change nothing that is drawn, or are named where they are used.
const HANDLED_EXTENSIONS: [&str; 20] = [
    "EXT_lights_",
    "EXT_mesh_features",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_structural_metadata",
    "EXT_texture_",
    "KHR_animation_",
    "KHR_audio",
    "KHR_draco_mesh_compression",
    "KHR_interactivity",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_",
    "KHR_physics_",
    "KHR_techniques_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_",
];

pub struct Document<'a> {
    pub json: Value,
    pub root: Root,
    pub binary_chunk: Option<Cow<'a, [u8]>>,
}

impl Document<'_> {
    pub fn parse(bytes: &[u8]) -> Result<Document<'_>, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let (text, binary_chunk) = if bytes.starts_with(b"glTF") {
            // The crate panics on this.
            if bytes.get(8..12).is_some_and(|length| bytemuck::pod_read_unaligned::<u32>(length).to_le() < 12) {
                return Err("its header is damaged".into());
            }
            let glb = gltf::Glb::from_slice(bytes).map_err(|error| error.to_string())?;
            (glb.json, glb.bin)
        } else {
            (bytes.into(), None)
        };
        // Some programs pad the chunk with zeros, where spaces belong.
        let length = text.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        let json: Value = serde_json::from_slice(&text[..length]).map_err(|error| error.to_string())?;
        match json["asset"]["version"].as_str() {
            Some(version) if version.starts_with("2.") => {}
            Some(version) => return Err(format!("it is of version {version}, and only 2 is read")),
            None => return Err("it has no `asset` with a `version`".into()),
        }
        let lists = TYPED.into_iter().filter_map(|key| Some((key, json.get(key)?.clone())));
        let typed = lists.chain([("asset", serde_json::json!({"version": "2.0"}))]).collect();
        let root = serde_json::from_value(typed).map_err(|error| error.to_string())?;
        Ok(Document { json, root, binary_chunk })
    }

    /// Gives a warning for each required extension that is not known. One that compresses is an error.
    pub fn check_extensions(&self) -> Result<Vec<String>, String> {
        let required = list(&self.json["extensionsRequired"]).iter().filter_map(Value::as_str);
        let unknown = required.filter(|name| !HANDLED_EXTENSIONS.iter().any(|start| name.starts_with(start)));
        let judge = |name: &str| match name.contains("compression") {
            true => Err(format!("it needs the extension {name}: export it again without compression")),
            false => Ok(format!("the model requires the extension {name}, and is drawn without it")),
        };
        unknown.map(judge).collect()
    }
}

/// Empty if it is absent.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

pub fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite())
}

pub fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    list(value).iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// `noun` names one of the list, as "accessor" does.
pub fn item<'a, T>(items: &'a [T], index: usize, noun: &str) -> Result<&'a T, String> {
    items.get(index).ok_or_else(|| format!("it names {noun} {index}, which is not there"))
}

pub fn typed_item<'a, T>(items: &'a [T], index: Index<T>, noun: &str) -> Result<&'a T, String> {
    item(items, index.value(), noun)
}

/// `None` if the URI holds the data itself.
pub fn external_file(file: &Location, uri: &str) -> Result<Option<Location>, String> {
    if uri.starts_with("data:") {
        return Ok(None);
    }
    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if is_remote(&path) { Err(format!("{path} is on another computer")) } else { Ok(Some(file.join(&path))) }
}

pub fn read_uri(file: &Location, uri: &str) -> Result<Vec<u8>, String> {
    if let Some(beside) = external_file(file, uri)? {
        return beside
            .read(Kind::Mesh)
            .map(Cow::into_owned)
            .map_err(|problem| format!("{beside}: {}", problem.message));
    }
    let (_, encoded) = uri.split_once(";base64,").ok_or("its data is not in base64")?;
    let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
    decoded.map_err(|error| format!("its data is damaged: {error}"))
}
