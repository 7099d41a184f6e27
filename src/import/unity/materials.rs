//! Materials with what they inherit, a material's graph, and the search for a graph's materials.

use super::assets::{Assets, extension, is_built_in, read_bytes};
use super::material_file::{self, MAX_MATERIAL_BYTES, MaterialFile, TextureSlot, is_binary};
use crate::base::{Location, Problem};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The most materials that one variant inherits from.
const MAX_ANCESTORS: usize = 32;

pub struct Material {
    pub file: Location,
    /// Its own file, then its parent's, and so on.
    layers: Vec<Rc<MaterialFile>>,
    /// The GUID of a parent that was not found.
    lost_parent: Option<String>,
}

impl Material {
    /// From the nearest layer that has a value for a property, unless a farther one locks it.
    pub fn find<'a, T>(&'a self, name: &str, get: impl Fn(&'a MaterialFile) -> Option<T>) -> Option<T> {
        let first = self.layers.iter().rposition(|layer| layer.locked.contains(name)).unwrap_or(0);
        self.layers[first..].iter().find_map(|layer| get(layer))
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        self.find(name, |layer| layer.numbers.get(name).copied())
    }

    pub fn color(&self, name: &str) -> Option<[f32; 4]> {
        self.find(name, |layer| layer.colors.get(name).copied())
    }

    pub fn texture(&self, name: &str) -> Option<&TextureSlot> {
        self.find(name, |layer| layer.textures.get(name))
    }

    pub fn render_queue(&self) -> Option<f32> {
        self.layers.iter().find_map(|layer| layer.render_queue)
    }

    pub fn is_variant(&self) -> bool {
        self.layers[0].parent.is_some()
    }

    /// A variant's own record of its shader can be out of date.
    fn shader(&self) -> Option<&str> {
        self.layers.iter().rev().find_map(|layer| layer.shader.as_deref())
    }

    pub fn warning(&self) -> Option<Problem> {
        let guid = self.lost_parent.as_ref()?;
        let message = format!("its parent material is missing (GUID {guid}), so the graph's values stand in for those");
        Some(Problem::warning(message).in_file(&self.file))
    }
}

/// Reads materials, and each parent once.
pub struct MaterialReader<'a> {
    assets: &'a mut Assets,
    /// By GUID. `None` for one that is missing.
    parents: FxHashMap<String, Result<Option<Rc<MaterialFile>>, Problem>>,
}

impl<'a> MaterialReader<'a> {
    pub fn new(assets: &'a mut Assets) -> Self {
        MaterialReader { assets, parents: FxHashMap::default() }
    }

    pub fn read(&mut self, path: &Path) -> Result<Material, Problem> {
        let own = read_file(path)?;
        self.with_ancestors(path, own)
    }

    fn with_ancestors(&mut self, path: &Path, own: MaterialFile) -> Result<Material, Problem> {
        let mut material = Material { file: Location::new(path), layers: vec![Rc::new(own)], lost_parent: None };
        while let Some(guid) = material.layers.last().and_then(|layer| layer.parent.clone()) {
            if material.layers.len() > MAX_ANCESTORS {
                let message = format!("the variant's parents form a cycle, or are past the limit of {MAX_ANCESTORS}");
                return Err(Problem::error(message).in_file(&material.file));
            }
            let read = || self.assets.find(&guid).map(|path| read_file(&path).map(Rc::new)).transpose();
            let Some(parent) = self.parents.entry(guid.clone()).or_insert_with(read).clone()? else {
                material.lost_parent = Some(guid);
                break;
            };
            material.layers.push(parent);
        }
        Ok(material)
    }

    /// The file of a material's shader and its GUID, if that is a graph.
    pub fn graph_of(&mut self, material: &Material) -> Result<(PathBuf, String), Problem> {
        let refuse = |cause: String, help: &str| Err(Problem::error(cause).in_file(&material.file).with_help(help));
        const ONLY_GRAPHS: &str = "only a material whose shader is a Shader Graph can be imported";
        let Some(guid) = material.shader() else { return refuse("the material has no shader".into(), ONLY_GRAPHS) };
        if is_built_in(guid) {
            return refuse("the material's shader is built into Unity, and is not a graph".into(), ONLY_GRAPHS);
        }
        match self.assets.find(guid) {
            Some(path) if extension(&path) == "shadergraph" => Ok((path, guid.into())),
            Some(path) => {
                refuse(format!("the material's shader, {}, is not a graph", Location::new(path)), ONLY_GRAPHS)
            }
            None => refuse(
                format!("the material's shader is missing: no `.meta` file has the GUID {guid}"),
                "leave the material in its Unity project; a pipeline's own shaders, such as Lit, are not graphs",
            ),
        }
    }

    /// Every material of the graph with this GUID, and a warning for each that cannot be read.
    pub fn users_of(&mut self, guid: &str) -> (Vec<Material>, Vec<Problem>) {
        let mut materials = Vec::new();
        let mut warnings = Vec::new();
        let mut seen = FxHashSet::default();
        for path in self.assets.materials() {
            let bytes = read_bytes(&path, MAX_MATERIAL_BYTES + 1).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            let is_named = text.contains(guid) || is_binary(&bytes) && has_binary_guid(&bytes, guid);
            let is_variant = text.lines().any(|line| line.contains("m_Parent:") && !line.contains("{fileID: 0}"));
            if !(is_named || is_variant) || !seen.insert(Location::new(&path)) {
                continue;
            }
            match material_file::parse(&bytes).and_then(|own| self.with_ancestors(&path, own)) {
                Ok(material) if material.shader() == Some(guid) => materials.push(material),
                Err(problem) if is_named => {
                    let parent = problem.file.filter(|file| *file != Location::new(&path));
                    let place = parent.map(|file| format!("in its parent {file}, ")).unwrap_or_default();
                    let warning = Problem::warning(format!("this material is left out: {place}{}", problem.message));
                    warnings.push(Problem { help: problem.help, ..warning.in_file(&Location::new(&path)) });
                }
                _ => {}
            }
        }
        (materials, warnings)
    }
}

fn read_file(path: &Path) -> Result<MaterialFile, Problem> {
    let file = Location::new(path);
    let bytes = read_bytes(path, MAX_MATERIAL_BYTES + 1)
        .map_err(|error| Problem::error(format!("cannot read the material: {error}")).in_file(&file))?;
    material_file::parse(&bytes).map_err(|problem| problem.in_file(&file))
}

/// A binary file holds a GUID as 16 bytes, each with its two digits the other way round.
fn has_binary_guid(bytes: &[u8], guid: &str) -> bool {
    let Ok(number) = u128::from_str_radix(guid, 16) else { return false };
    let wanted = number.to_be_bytes().map(|byte| byte.rotate_left(4));
    bytes.windows(wanted.len()).any(|window| window == wanted)
}
