//! Reads a `.mat` file: a shader's GUID, and values by the reference names of its properties.

use super::yaml::{self, Field};
use crate::base::Problem;
use rustc_hash::{FxHashMap, FxHashSet};

/// The largest material file, in bytes.
pub const MAX_MATERIAL_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub struct MaterialFile {
    pub shader: Option<String>,
    /// The GUID of the material that this is a variant of. A variant saves only what it changes.
    pub parent: Option<String>,
    /// `None` if it is the shader's.
    pub render_queue: Option<f32>,
    pub keywords: FxHashSet<String>,
    /// The properties that its variants cannot change.
    pub locked: FxHashSet<String>,
    pub numbers: FxHashMap<String, f32>,
    /// Vectors too.
    pub colors: FxHashMap<String, [f32; 4]>,
    pub textures: FxHashMap<String, TextureSlot>,
}

pub struct TextureSlot {
    pub guid: Option<String>,
    pub tiling: [f32; 2],
    pub offset: [f32; 2],
}

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0)
}

/// The problem has no file yet.
pub fn parse(bytes: &[u8]) -> Result<MaterialFile, Problem> {
    if bytes.len() as u64 > MAX_MATERIAL_BYTES {
        let limit = MAX_MATERIAL_BYTES >> 20;
        return Err(Problem::error(format!("the file is larger than the limit of {limit} MB for a Unity material")));
    }
    if is_binary(bytes) {
        let help = "in Unity, set Project Settings > Editor > Asset Serialization to Force Text";
        return Err(Problem::error("this is a binary file, and only materials saved as text are read").with_help(help));
    }
    let damaged = |cause: String| Problem::error(format!("the material is cut short or damaged: {cause}"));
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    let lines = yaml::object(text, "Material").map_err(damaged)?;
    let Some(material) = Field::first(&lines) else {
        let cause = match text.trim() {
            "" => "it is empty",
            text if text.starts_with("version https://git-lfs") => "it is a Git LFS pointer, so fetch the file",
            _ => "it has no `Material` object",
        };
        return Err(Problem::error(format!("this is not a Unity material: {cause}")));
    };
    read(material).map_err(damaged)
}

fn read(material: Field) -> Result<MaterialFile, String> {
    let saved = material.get("m_SavedProperties").ok_or("it has no `m_SavedProperties`")?;
    let words = |keys: &[&str]| keys.iter().filter_map(|key| material.get(key)).flat_map(Field::words).collect();
    let queue = material.get("m_CustomRenderQueue").map(Field::number).transpose()?;
    let mut file = MaterialFile {
        shader: guid(material.get("m_Shader")),
        parent: guid(material.get("m_Parent")),
        render_queue: queue.filter(|queue| *queue >= 0.0),
        // A keyword counts as invalid whenever the shader was not compiled, so that list is read too.
        keywords: words(&["m_ShaderKeywords", "m_ValidKeywords", "m_InvalidKeywords"]),
        locked: words(&["m_LockedProperties"]),
        ..MaterialFile::default()
    };
    for (name, value) in entries(saved, "m_Ints").into_iter().chain(entries(saved, "m_Floats")) {
        file.numbers.insert(name.into(), value.number()?);
    }
    for (name, value) in entries(saved, "m_Colors") {
        file.colors.insert(name.into(), value.numbers(["r", "g", "b", "a"])?);
    }
    for (name, value) in entries(saved, "m_TexEnvs") {
        let pair = |key, unset| value.get(key).map_or(Ok([unset; 2]), |pair| pair.numbers(["x", "y"]));
        let slot = TextureSlot {
            guid: guid(value.get("m_Texture")),
            tiling: pair("m_Scale", 1.0)?,
            offset: pair("m_Offset", 0.0)?,
        };
        file.textures.insert(name.into(), slot);
    }
    Ok(file)
}

/// Of the asset that a field refers to.
fn guid(reference: Option<Field>) -> Option<String> {
    let guid: String = reference?.get("guid")?.text().chars().take(64).collect();
    // A GUID of zeros is no asset.
    guid.bytes().any(|digit| digit != b'0').then_some(guid)
}

/// The names and values of a list. Version 3 has `name: value`. Version 2 has the name under `first` and the value
/// under `second`, at one time inside `data`.
fn entries<'a>(saved: Field<'a>, list: &str) -> Vec<(&'a str, Field<'a>)> {
    let name_in = |field: Field<'a>| Some(field.get("name").filter(|_| field.key() == "first")?.text());
    let mut entries = Vec::new();
    let mut fields = saved.get(list).into_iter().flat_map(Field::fields);
    while let Some(field) = fields.next() {
        entries.extend(match (field.get("first").and_then(name_in), name_in(field)) {
            (Some(name), _) => Some(name).zip(field.get("second")),
            (_, Some(name)) => Some(name).zip(fields.next()),
            _ => Some((field.key(), field)),
        });
    }
    entries
}
