//! Makes an editable graph from the material of one of a model's slots.

use super::imported::Imported;
use crate::base::{Kind, Location, Name, Problem, Texture, Value};
use crate::document::{Blend, Cull, Graph, Input, Material, Node, Param};
use crate::library::MeshMap;
use crate::scene::{self, AlphaMode, DEFAULT_SCENE, Mesh, Model, Object, Scene, Slot, SlotMaterial, SlotTexture};
use glam::{Affine2, Vec3};
use std::path::{Path, PathBuf};

/// Converts the slot with this name, or with `None` the model's only one. Images that the model holds go beside the
/// graph, and so does a scene that shows the graph on that slot.
pub fn slot_material(file: &Path, slot: Option<&str>, destination: &Path) -> Result<Imported, Problem> {
    let file = Location::new(file);
    let graph_file = Location::new(destination);
    let scene_path = destination.with_extension("scene.ron");
    let scene_file = Location::new(&scene_path);
    let mesh = Mesh::Model(scene_file.refer_to(&file));
    let model = mesh.load(&scene_file)?;
    let slot = find_slot(&model, slot).map_err(|problem| problem.in_file(&file))?;
    let mut imported = convert_slot(&model, slot, destination)?;
    imported.inputs.extend(mesh.files(&scene_file));
    imported.graph.settings.scene = Some(graph_file.refer_to(&scene_file));
    imported.other_files.push((scene_path, scene_with(mesh, &model, slot)?.to_ron().into_bytes()));
    Ok(imported)
}

fn find_slot<'a>(model: &'a Model, name: Option<&str>) -> Result<&'a Slot, Problem> {
    let names = || model.slots.iter().map(|slot| slot.name.as_str());
    match (name, &model.slots[..]) {
        (None, [only]) => Ok(only),
        (None, _) => {
            let listed: Vec<_> = names().map(|name| format!("`{name}`")).collect();
            let problem = Problem::error(format!("the model has several slots: {}", listed.join(", ")));
            Err(problem.with_help("name one with --slot"))
        }
        (Some(name), slots) => {
            let found = slots.iter().find(|slot| slot.name == name);
            found.ok_or_else(|| Problem::error(format!("the model has no slot `{name}`")).offer(name, names()))
        }
    }
}

/// The default scene, with the model standing in place of the object that it shows graphs on.
fn scene_with(mesh: Mesh, model: &Model, slot: &Slot) -> Result<Scene, Problem> {
    let mut scene = Scene::load(&Location::new(DEFAULT_SCENE))?;
    scene.comments = Default::default();
    let (low, high) = model.geometry.bounds();
    let shown = scene.objects.iter_mut().find(|object| object.material == scene::Material::This);
    let shown = shown.expect("the default scene shows a graph");
    let scale = shown.scale.max_element() / (high - low).max_element().max(1e-3);
    let floor = shown.at - Vec3::Y * shown.scale.y / 2.0;
    *shown = Object {
        at: floor - low.midpoint(high).with_y(low.y) * scale,
        scale: Vec3::splat(scale),
        slots: [(slot.name.as_str().into(), scene::Material::This)].into_iter().collect(),
        ..Object::new(mesh, scene::Material::Own)
    };
    Ok(scene)
}

/// The graph and its images, with no scene.
pub fn convert_slot(model: &Model, slot: &Slot, destination: &Path) -> Result<Imported, Problem> {
    let material = &slot.material;
    let indices = &model.geometry.indices[slot.indices.start as usize..slot.indices.end as usize];
    let is_painted = indices.iter().any(|index| model.geometry.vertices[*index as usize].color != [1.0; 4]);
    let mut writer = Writer { graph: Graph::default(), destination, material, reads: Vec::new(), images: Vec::new() };
    writer.graph.settings.name.clone_from(&slot.name);
    writer.graph.settings.material = Material {
        blend: if material.alpha_mode == AlphaMode::Blend { Blend::Alpha } else { Blend::Opaque },
        cull: if material.is_double_sided { Cull::Off } else { Cull::Back },
        lit: !material.is_unlit,
        ..Material::default()
    };
    let mut output = writer.base_color(is_painted && material.uses_vertex_color)?;
    if !material.is_unlit {
        output = writer.surface(output)?;
    }
    writer.add("out", output);
    let wraps_two_ways = material.textures().any(|texture| texture.wrap[0] != texture.wrap[1]);
    let warning = Problem::warning("a texture wraps differently along U and V, and in the graph both are as U");
    Ok(Imported {
        graph: writer.graph,
        destination: destination.to_owned(),
        subgraphs: Vec::new(),
        other_files: writer.images,
        warnings: wraps_two_ways.then_some(warning).into_iter().collect(),
        inputs: material.textures().map(|texture| texture.image.clone()).collect(),
    })
}

struct Writer<'a> {
    graph: Graph,
    destination: &'a Path,
    material: &'a SlotMaterial,
    /// The textures that have been read, each with whether it is a colour and its value.
    reads: Vec<(&'a SlotTexture, bool, Input)>,
    images: Vec<(PathBuf, Vec<u8>)>,
}

impl Writer<'_> {
    /// The output node, with its colour and alpha.
    fn base_color(&mut self, is_painted: bool) -> Result<Node, Problem> {
        let mut color = self.param("color", Value::Color(self.material.color.into()), None);
        if let Some(texel) = self.texel(MeshMap::Color)? {
            color = self.multiply("tinted", texel, color);
        }
        if is_painted {
            let paint = self.add("paint", Node::new("vertex_color"));
            color = self.multiply("painted", color, paint);
        }
        let mut output = Node::new("output");
        if self.material.alpha_mode != AlphaMode::Opaque {
            color = self.add("base", Node::new("split_alpha").with("color", color));
            output = output.with("alpha", Input::wire("base.alpha"));
        }
        if let Some(cutoff) = self.material.cutoff() {
            output = output.with("alpha_clip", self.share("alpha_cutoff", cutoff));
        }
        Ok(output.with("color", color))
    }

    /// Adds what only a lit material uses.
    fn surface(&mut self, mut output: Node) -> Result<Node, Problem> {
        let material = self.material;
        let mut metallic = self.share("metallic", material.metallic);
        let mut roughness = self.share("roughness", material.roughness);
        if let Some(texel) = self.texel(MeshMap::MetallicRoughness)? {
            self.add("channels", Node::new("split").with("x", texel));
            metallic = self.multiply("metal", Input::wire("channels.z"), metallic);
            roughness = self.multiply("rough", Input::wire("channels.y"), roughness);
        }
        output = output.with("metallic", metallic).with("roughness", roughness);
        if let Some(texel) = self.texel(MeshMap::Normal)? {
            let range = (material.normal_scale.min(0.0), material.normal_scale.max(2.0));
            let strength = self.param("normal_strength", Value::Float(material.normal_scale), Some(range));
            let bumped = Node::new("normal_from_tangents").with("color", texel).with("strength", strength);
            output = output.with("normal", self.add("bumped", bumped));
        }
        if material.emission != Vec3::ZERO {
            let mut emission = self.param("emission", Value::Color(material.emission.extend(1.0).into()), None);
            if let Some(texel) = self.texel(MeshMap::Emission)? {
                emission = self.multiply("glow", texel, emission);
            }
            output = output.with("emission", emission);
        }
        if let Some(texel) = self.texel(MeshMap::Occlusion)? {
            let strength = self.share("occlusion_strength", material.occlusion_strength);
            let open = Node::new("mix").with("a", Value::Float(1.0)).with("b", texel).with("t", strength);
            output = output.with("occlusion", self.add("open", open));
        }
        Ok(output)
    }

    /// `None` if the material lacks that texture.
    fn texel(&mut self, map: MeshMap) -> Result<Option<Input>, Problem> {
        let Some(texture) = self.material.texture(map) else { return Ok(None) };
        if let Some((.., texel)) = self.reads.iter().find(|read| (read.0, read.1) == (texture, map.is_color())) {
            return Ok(Some(texel.clone()));
        }
        let value = Value::Texture(Texture { path: self.image_path(texture, map)?, ..texture.settings(map) });
        let image = self.param(&format!("{}_map", map.name()), value, None);
        let mut sample = Node::new("texture_sample").with("texture", image);
        if let Some(uv) = self.uv(texture, map) {
            sample = sample.with("uv", uv);
        }
        let texel = self.add(&format!("{}_texel", map.name()), sample);
        self.reads.push((texture, map.is_color(), texel.clone()));
        Ok(Some(texel))
    }

    /// `None` for the first UVs as they are.
    fn uv(&mut self, texture: &SlotTexture, map: MeshMap) -> Option<Input> {
        let Affine2 { matrix2, translation } = texture.transform;
        if texture.transform == Affine2::IDENTITY && texture.uv_set == 0 {
            return None;
        }
        let set = if texture.uv_set == 0 { "uv" } else { "uv2" };
        let uv = self.add(set, Node::new(set));
        let [u_axis, v_axis] = matrix2.to_cols_array_2d();
        let placed = if texture.transform == Affine2::IDENTITY {
            return Some(uv);
        } else if u_axis[1] == 0.0 && v_axis[0] == 0.0 {
            Node::new("tiling_offset").with("uv", uv).with("tiling", Value::Vec2([u_axis[0], v_axis[1]]))
        } else {
            let turned = Node { text: "u_axis * uv.x + v_axis * uv.y + offset".into(), ..Node::new("expression") };
            turned.with("uv", uv).with("u_axis", Value::Vec2(u_axis)).with("v_axis", Value::Vec2(v_axis))
        };
        Some(self.add(&format!("{}_uv", map.name()), placed.with("offset", Value::Vec2(translation.into()))))
    }

    /// An image that has no file of its own is given one, named after the graph.
    fn image_path(&mut self, texture: &SlotTexture, map: MeshMap) -> Result<String, Problem> {
        let mut image = texture.image.clone();
        if image.path().is_none() {
            let bytes = image.read(Kind::Texture)?.into_owned();
            let format = image::guess_format(&bytes).ok().and_then(|format| format.extensions_str().first());
            let path = self.destination.with_extension(format!("{}.{}", map.name(), format.unwrap_or(&"tga")));
            self.images.push((path.clone(), bytes));
            image = Location::new(path);
        }
        Ok(Location::new(self.destination).refer_to(&image))
    }

    fn add(&mut self, id: &str, node: Node) -> Input {
        self.graph.nodes.insert(id.into(), node);
        Input::wire(id)
    }

    fn multiply(&mut self, id: &str, a: Input, b: Input) -> Input {
        self.add(id, Node::new("multiply").with("a", a).with("b", b))
    }

    fn param(&mut self, name: &str, value: Value, range: Option<(f32, f32)>) -> Input {
        self.graph.params.insert(name.into(), Param { range, ..Param::new(value) });
        Input::Param(Name::new(name))
    }

    /// A parameter from 0 to 1.
    fn share(&mut self, name: &str, value: f32) -> Input {
        self.param(name, Value::Float(value), Some((0.0, 1.0)))
    }
}
