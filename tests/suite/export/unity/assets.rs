//! Reads an exported folder as Unity's importers would.

use crate::export::spirv::{Resource, Texture};
use crate::nodes::rig::decode_srgb;
use fogwire::scene::{Geometry, Vertex};
use glam::{Vec2, Vec3, Vec4, vec3};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub struct Export {
    pub folder: PathBuf,
    /// Those of the `.shadergraph`, the graph first.
    pub objects: Vec<Value>,
}

impl Export {
    pub fn read(folder: &Path) -> Export {
        let mut export = Export { folder: folder.to_owned(), objects: Vec::new() };
        let text = std::fs::read_to_string(export.file("shadergraph").unwrap()).unwrap();
        export.objects = text.split_terminator("\n\n").map(|part| serde_json::from_str(part).unwrap()).collect();
        export
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        std::fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path())
    }

    pub fn file(&self, extension: &str) -> Option<PathBuf> {
        self.files().find(|path| path.extension().is_some_and(|own| own == extension))
    }

    pub fn file_with_guid(&self, guid: &str) -> PathBuf {
        let assets = self.files().filter(|path| path.extension().is_some_and(|own| own != "meta" && own != "record"));
        assets.into_iter().find(|path| setting(path, "guid") == guid).unwrap_or_else(|| panic!("no file is {guid}"))
    }

    pub fn graph(&self) -> &Value {
        &self.objects[0]
    }

    /// The object that a reference leads to.
    pub fn get(&self, reference: &Value) -> &Value {
        let found = self.objects.iter().find(|object| object["m_ObjectId"] == reference["m_Id"]);
        found.unwrap_or_else(|| panic!("nothing is {reference}"))
    }

    pub fn all(&self, references: &Value) -> Vec<&Value> {
        references.as_array().unwrap().iter().map(|reference| self.get(reference)).collect()
    }

    pub fn find(&self, wanted: &str) -> Option<&Value> {
        self.objects.iter().find(|object| class(object) == wanted)
    }

    /// The node and the slot that are wired to an input slot.
    pub fn source(&self, node: &Value, slot: &Value) -> Option<(&Value, &Value)> {
        let is_it = |end: &Value| end["m_Node"]["m_Id"] == node["m_ObjectId"] && end["m_SlotId"] == slot["m_Id"];
        let edge = self.graph()["m_Edges"].as_array().unwrap().iter().find(|edge| is_it(&edge["m_InputSlot"]))?;
        Some(self.end(&edge["m_OutputSlot"]))
    }

    /// The node and the slot at one end of an edge.
    pub fn end(&self, end: &Value) -> (&Value, &Value) {
        let node = self.get(&end["m_Node"]);
        (node, self.all(&node["m_Slots"]).into_iter().find(|slot| slot["m_Id"] == end["m_SlotId"]).unwrap())
    }

    /// A texture property's default, and its sampler. Unity's rows run upward.
    pub fn texture(&self, property: &Value) -> [Resource; 2] {
        let reference: Value = serde_json::from_str(text(&property["m_Value"]["m_SerializedTexture"])).unwrap();
        let file = self.file_with_guid(text(&reference["texture"]["guid"]));
        let number = |key: &str| setting(&file, key).parse::<u32>().unwrap();
        let is_volume = number("textureShape") == 8;
        assert_eq!(reference["texture"]["fileID"], if is_volume { 11_700_000 } else { 2_800_000 });
        let picture = image::open(&file).unwrap().into_rgba32f();
        let (columns, rows) = (number("flipbookColumns"), number("flipbookRows"));
        let (width, height) = (picture.width() / columns, picture.height() / rows);
        let decode = if number("sRGBTexture") == 1 { decode_srgb } else { std::convert::identity };
        let texel = |index: u32| {
            let (x, y, slice) = (index % width, index / width % height, index / width / height);
            let color = Vec4::from(picture[(slice % columns * width + x, (slice / columns + 1) * height - 1 - y)].0);
            color.truncate().map(decode).extend(color.w)
        };
        let mut levels = vec![Vec::from_iter((0..picture.width() * picture.height()).map(texel))];
        let mut size = [width, height];
        while number("enableMipMap") == 1 && size != [1, 1] {
            levels.push(halved(levels.last().unwrap(), size));
            size = size.map(|side| (side / 2).max(1));
        }

        use wgpu::{AddressMode::*, FilterMode::*};
        let wrap = [Repeat, ClampToEdge, MirrorRepeat][number("wrapU") as usize];
        let (filter, mipmap_filter) =
            [(Nearest, Nearest), (Linear, Nearest), (Linear, Linear)][number("filterMode") as usize];
        let sampler = wgpu::SamplerDescriptor {
            address_mode_u: wrap,
            address_mode_v: wrap,
            address_mode_w: wrap,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter,
            ..Default::default()
        };
        let is_8_bit = file.extension().unwrap() == "png" && number("sRGBTexture") == 0;
        let texture = Texture { size: [width, height, columns * rows], is_volume, is_8_bit, levels };
        [Resource::Texture(texture), Resource::Sampler(sampler)]
    }

    /// Unity negates X and reverses each triangle, so that front faces are clockwise.
    pub fn mesh(&self) -> Option<Geometry> {
        let text = std::fs::read_to_string(self.file("obj")?).unwrap();
        let lines = |word: &str| Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix(word)));
        let numbers = |line: &str| Vec::from_iter(line.split(' ').map(|number| number.parse::<f32>().unwrap()));
        let point = |line: &str| Vec3::from_slice(&numbers(line)) * vec3(-1.0, 1.0, 1.0);
        let (positions, normals, uvs) = (lines("v "), lines("vn "), lines("vt "));
        let vertex = |((position, normal), uv): ((&str, &str), &str)| {
            let vertex = Vertex::new(point(position), point(normal), Vec2::from_slice(&numbers(uv)));
            // What a shader reads past the end of a mesh's UVs.
            Vertex { particle: [0.0, 1.0], ..vertex }
        };
        let index = |corner: &str| {
            let indices = Vec::from_iter(corner.split('/').map(|index| index.parse::<u32>().unwrap() - 1));
            assert_eq!(indices, [indices[0]; 3]);
            indices[0]
        };
        Some(with_tangents(Geometry {
            vertices: positions.into_iter().zip(normals).zip(uvs).map(vertex).collect(),
            indices: lines("f ").into_iter().flat_map(|face| face.rsplit(' ')).map(index).collect(),
        }))
    }
}

/// Unity's tangents run along U, and `cross(normal, xyz) * w` runs along V.
pub fn with_tangents(mut geometry: Geometry) -> Geometry {
    let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); geometry.vertices.len()];
    for triangle in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|index| geometry.vertices[index as usize]);
        let [first, second] = [b, c].map(|end| Vec3::from(end.position) - Vec3::from(a.position));
        let [s, t] = [b, c].map(|end| Vec2::from(end.uv) - Vec2::from(a.uv));
        let side = s.perp_dot(t).signum();
        for index in triangle {
            let (along_u, along_v) = &mut sums[*index as usize];
            *along_u += ((first * t.y - second * s.y) * side).normalize_or_zero();
            *along_v += ((second * s.x - first * t.x) * side).normalize_or_zero();
        }
    }
    for (vertex, (along_u, along_v)) in geometry.vertices.iter_mut().zip(sums) {
        let normal = Vec3::from(vertex.normal);
        let tangent = along_u.reject_from_normalized(normal).normalize_or(Vec3::X);
        vertex.tangent = tangent.extend(normal.cross(tangent).dot(along_v).signum()).into();
    }
    geometry
}

/// The first value of a key in an asset's `.meta` file.
pub fn setting(asset: &Path, key: &str) -> String {
    let meta = std::fs::read_to_string(format!("{}.meta", asset.display())).unwrap();
    let found = meta.lines().find_map(|line| line.trim_start().strip_prefix(&format!("{key}: ")));
    found.unwrap_or_else(|| panic!("{}.meta has no {key}", asset.display())).to_owned()
}

/// The last word of an object's type.
pub fn class(object: &Value) -> &str {
    text(&object["m_Type"]).rsplit('.').next().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn halved(texels: &[Vec4], [width, height]: [u32; 2]) -> Vec<Vec4> {
    let at = |x: u32, y: u32| texels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
    let average =
        |x, y| (at(2 * x, 2 * y) + at(2 * x + 1, 2 * y) + at(2 * x, 2 * y + 1) + at(2 * x + 1, 2 * y + 1)) / 4.0;
    (0..(height / 2).max(1)).flat_map(|y| (0..(width / 2).max(1)).map(move |x| average(x, y))).collect()
}
