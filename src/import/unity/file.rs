//! Reads either of Shader Graph's two layouts into one form.
//!
//! Before version 10 a file is one object, whose entries hold more JSON inside strings. Since then it is objects back
//! to back, which refer to each other by id.

use crate::base::{Kind, Location, Problem, linear_from_srgb};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

/// The largest Unity file, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The most nodes in one Unity file.
pub const MAX_NODES: usize = 10_000;
/// The most properties, keywords and dropdowns in one Unity file.
pub const MAX_PROPERTIES: usize = 1_000;
/// The most slots of one node.
pub const MAX_SLOTS: usize = 256;
/// Longer names are cut, since a graph repeats a name at each use.
const LONGEST_NAME: usize = 200;

/// Anything that Unity saved: a node, a slot, a property, a group, a note or a target.
#[derive(Clone, Default)]
pub struct Object {
    /// Its class, without the namespace.
    pub class: String,
    pub id: String,
    pub json: Json,
}

#[derive(Clone)]
pub struct Slot {
    pub object: Object,
    pub id: i64,
    /// The output that an input is wired to.
    pub source: Option<SlotRef>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlotRef {
    /// Its index among the file's nodes.
    pub node: usize,
    /// The slot's own id.
    pub id: i64,
}

#[derive(Default)]
pub struct Node {
    pub object: Object,
    pub inputs: Vec<Slot>,
    pub outputs: Vec<Slot>,
}

#[derive(Default)]
pub struct File {
    pub is_old: bool,
    pub is_subgraph: bool,
    pub graph: Json,
    pub nodes: Vec<Node>,
    /// With keywords and dropdowns.
    pub properties: Vec<Object>,
    /// The blackboard's headings, each with a list of properties.
    pub categories: Vec<Object>,
    pub groups: Vec<Object>,
    pub notes: Vec<Object>,
    /// The render pipeline's target, its sub-target, and their data.
    pub target: Vec<Object>,
}

/// A finite number. A flag is 0 or 1.
pub fn number(json: &Json) -> Option<f32> {
    let wide = json.as_f64().or(json.as_bool().map(f64::from))?;
    Some((wide as f32).clamp(f32::MIN, f32::MAX))
}

/// The components of a number, a vector, a colour or a matrix's first row, padded with 0.
pub fn components(json: &Json) -> [f32; 4] {
    let names = [["x", "r", "e00"], ["y", "g", "e01"], ["z", "b", "e02"], ["w", "a", "e03"]];
    let components = names.map(|names| names.iter().find_map(|name| number(&json[name])).unwrap_or(0.0));
    number(json).map_or(components, |x| [x, 0.0, 0.0, 0.0])
}

pub fn color(json: &Json, is_hdr: bool) -> [f32; 4] {
    decoded_color(components(json), is_hdr)
}

/// Unity stores a colour in sRGB unless it is HDR.
pub fn decoded_color([r, g, b, a]: [f32; 4], is_hdr: bool) -> [f32; 4] {
    let linear = |component: f32| if is_hdr { component } else { linear_from_srgb(component).min(f32::MAX) };
    [linear(r), linear(g), linear(b), a]
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

/// Text that is fit to be a name: one short line.
pub fn label(json: &Json) -> String {
    text(json).trim().chars().map(|c| if c.is_control() { ' ' } else { c }).take(LONGEST_NAME).collect()
}

pub fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

/// The GUID in a reference to an asset, which is JSON inside a string.
pub fn asset_guid(reference: &Json) -> Option<String> {
    let parsed: Json = serde_json::from_str(reference.as_str()?).ok()?;
    parsed.as_object()?.values().map(|asset| label(&asset["guid"])).find(|guid| !guid.is_empty())
}

impl Object {
    fn new(class: &str, json: Json) -> Object {
        let ids = [&json["m_ObjectId"], &json["m_GuidSerialized"], &json["m_Guid"]["m_GuidSerialized"]];
        let id = ids.into_iter().find_map(Json::as_str).unwrap_or_default().into();
        Object { class: class.rsplit('.').next().unwrap_or_default().chars().take(LONGEST_NAME).collect(), id, json }
    }

    pub fn number(&self, field: &str) -> Option<f32> {
        number(&self.json[field])
    }

    /// An enum's value or a flag. Unity reads a missing one as 0.
    pub fn setting(&self, field: &str) -> i32 {
        self.number(field).unwrap_or(0.0) as i32
    }

    /// The id of the object that this one refers to as its `Property`, `Group` or the like.
    pub fn reference(&self, what: &str) -> &str {
        let old = self.json[format!("m_{what}GuidSerialized")].as_str();
        old.unwrap_or_else(|| text(&self.json[format!("m_{what}")]["m_Id"]))
    }
}

impl Slot {
    /// The name on the port, without the width that Unity sometimes saves after it.
    pub fn name(&self) -> String {
        let shown = label(&self.object.json["m_DisplayName"]);
        let name = shown.strip_suffix(')').and_then(|name| name.rsplit_once('(')).filter(|(_, width)| width.len() <= 3);
        let name = name.map_or(shown.as_str(), |(name, _)| name.trim_end());
        if name.is_empty() { label(&self.object.json["m_ShaderOutputName"]) } else { name.into() }
    }

    /// Compares letters and digits only, since versions differ in case and spacing.
    pub fn is_named(&self, name: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase())
        }
        letters(text(&self.object.json["m_ShaderOutputName"])).eq(letters(name))
            || letters(&self.name()).eq(letters(name))
    }

    /// Its class without `MaterialSlot`, such as `Vector3` or `UV`.
    pub fn kind(&self) -> &str {
        self.object.class.strip_suffix("MaterialSlot").unwrap_or(&self.object.class)
    }

    /// Whether its width follows what the node is given.
    pub fn is_dynamic(&self) -> bool {
        matches!(self.kind(), "DynamicVector" | "DynamicValue")
    }

    pub fn width(&self) -> Option<u8> {
        Some(match self.kind() {
            "Vector1" | "Boolean" => 1,
            "Vector2" | "UV" => 2,
            "Vector3" | "ColorRGB" | "Position" | "Normal" | "Tangent" | "Bitangent" | "ViewDirection" => 3,
            "Vector4" | "ColorRGBA" | "ScreenPosition" | "VertexColor" => 4,
            _ => return None,
        })
    }
}

impl Node {
    /// Its class without `Node`.
    pub fn kind(&self) -> &str {
        self.object.class.strip_suffix("Node").unwrap_or(&self.object.class)
    }

    /// What Unity calls it on the canvas.
    pub fn title(&self) -> String {
        Some(label(&self.object.json["m_Name"])).filter(|name| !name.is_empty()).unwrap_or_else(|| self.kind().into())
    }

    pub fn input(&self, name: &str) -> Option<&Slot> {
        let only = self.inputs.first().filter(|_| name == "In" && self.inputs.len() == 1);
        self.inputs.iter().find(|slot| slot.is_named(name)).or(only)
    }
}

pub fn read(location: &Location) -> Result<File, Problem> {
    if location.path().and_then(|path| path.metadata().ok()).is_some_and(|file| file.len() > MAX_FILE_BYTES) {
        let message = format!("the file is larger than the limit of {} MB for a Unity graph", MAX_FILE_BYTES >> 20);
        return Err(Problem::error(message).in_file(location));
    }
    parse(&location.read_text(Kind::Graph)?).map_err(|message| Problem::error(message).in_file(location))
}

fn parse(text: &str) -> Result<File, String> {
    const NOT_A_GRAPH: &str = "this is not a Unity shader graph";
    if !text.trim_start().starts_with('{') {
        return Err(format!(
            "{NOT_A_GRAPH}: {}",
            if text.trim().is_empty() { "it is empty" } else { "it is not JSON" }
        ));
    }
    let objects: Result<Vec<Json>, _> = serde_json::Deserializer::from_str(&finite(text)).into_iter().collect();
    let mut objects = objects.map_err(|error| match error.is_eof() {
        true => format!("the file is cut short: it ends at line {}, in the middle of an object", error.line()),
        false => format!("the file is damaged, or is not a Unity shader graph: {error}"),
    })?;
    let graph = objects.remove(0);
    let mut reader = Reader { by_id: FxHashMap::default(), is_old: graph["m_SerializableNodes"].is_array() };
    let is_new = graph["m_Nodes"].is_array() && self::text(&graph["m_Type"]).ends_with("GraphData");
    if !reader.is_old && !is_new {
        return Err(format!("{NOT_A_GRAPH}: it has no list of nodes"));
    }
    for json in objects {
        let object = Object::new(&label(&json["m_Type"]), json);
        reader.by_id.insert(object.id.clone(), object);
    }
    reader.file(graph)
}

/// Unity writes numbers that JSON lacks, mostly as the positions of empty groups.
fn finite(text: &str) -> String {
    text.replace("\": Infinity", "\": 1e38").replace("\": -Infinity", "\": -1e38").replace("\": NaN", "\": 0")
}

struct Reader {
    /// The newer layout's objects that nothing has claimed yet.
    by_id: FxHashMap<String, Object>,
    is_old: bool,
}

impl Reader {
    fn file(mut self, mut graph: Json) -> Result<File, String> {
        let mut properties = self.renamed_list(&mut graph, "m_SerializedProperties", "m_Properties")?;
        properties.extend(self.renamed_list(&mut graph, "m_SerializedKeywords", "m_Keywords")?);
        properties.extend(self.new_list(&mut graph, "m_Dropdowns")?);
        let nodes = self.renamed_list(&mut graph, "m_SerializableNodes", "m_Nodes")?;
        within(nodes.len(), MAX_NODES, "nodes")?;
        within(properties.len(), MAX_PROPERTIES, "properties")?;
        let mut nodes = nodes.into_iter().map(|object| self.node(object)).collect::<Result<Vec<_>, _>>()?;
        connect(&mut nodes, &self.renamed_list(&mut graph, "m_SerializableEdges", "m_Edges")?)?;
        let groups = self.renamed_list(&mut graph, "m_Groups", "m_GroupDatas")?;
        let notes = self.renamed_list(&mut graph, "m_StickyNotes", "m_StickyNoteDatas")?;
        within(groups.len() + notes.len(), MAX_NODES, "groups and notes")?;
        let categories = self.new_list(&mut graph, "m_CategoryData")?;

        // A graph can serve several pipelines. The universal one is the most like ours.
        let targets = self.new_list(&mut graph, "m_ActiveTargets")?;
        let rank =
            |target: &Object| ["BuiltInTarget", "HDTarget", "UniversalTarget"].iter().position(|c| *c == target.class);
        let mut target = Vec::from_iter(targets.into_iter().max_by_key(rank));
        if let Some(first) = target.first_mut() {
            let sub_target = first.json["m_ActiveSubTarget"].clone();
            let data = self.new_list(&mut first.json, "m_Datas")?;
            if sub_target["m_Id"].is_string() {
                target.push(self.object(sub_target)?);
            }
            target.extend(data);
        }
        let is_subgraph = nodes.iter().any(|node| node.kind() == "SubGraphOutput");
        Ok(File { is_old: self.is_old, is_subgraph, graph, nodes, properties, categories, groups, notes, target })
    }

    /// Takes the entries of a list that has one name in the older layout and another in the newer.
    fn renamed_list(&mut self, owner: &mut Json, old_name: &str, new_name: &str) -> Result<Vec<Object>, String> {
        self.take_list(owner, if self.is_old { old_name } else { new_name })
    }

    /// Takes the entries of a list that only the newer layout has.
    fn new_list(&mut self, owner: &mut Json, name: &str) -> Result<Vec<Object>, String> {
        if self.is_old { Ok(Vec::new()) } else { self.take_list(owner, name) }
    }

    fn take_list(&mut self, owner: &mut Json, name: &str) -> Result<Vec<Object>, String> {
        let Some(Json::Array(entries)) = owner.get_mut(name).map(Json::take) else { return Ok(Vec::new()) };
        entries.into_iter().filter(|entry| entry["m_Id"] != "").map(|entry| self.object(entry)).collect()
    }

    fn object(&mut self, entry: Json) -> Result<Object, String> {
        if let Some(inner) = entry["JSONnodeData"].as_str() {
            let class = label(&entry["typeInfo"]["fullName"]);
            let json =
                serde_json::from_str(inner).map_err(|error| format!("the file is damaged: in a `{class}`, {error}"))?;
            return Ok(Object::new(&class, json));
        }
        let Some(id) = entry["m_Id"].as_str() else { return Ok(Object::new("", entry)) };
        let missing = || format!("the file is cut short or damaged: the object {} is missing", label(&entry["m_Id"]));
        self.by_id.remove(id).ok_or_else(missing)
    }

    fn node(&mut self, mut object: Object) -> Result<Node, String> {
        let slots = self.renamed_list(&mut object.json, "m_SerializableSlots", "m_Slots")?;
        within(slots.len(), MAX_SLOTS, "ports on one node")?;
        let slots = slots.into_iter().map(|object| Slot {
            id: object.json["m_Id"].as_i64().unwrap_or(0),
            object,
            source: None,
        });
        let (inputs, outputs) = slots.partition(|slot| slot.object.setting("m_SlotType") == 0);
        Ok(Node { object, inputs, outputs })
    }
}

fn within(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count > limit { Err(format!("the graph has {count} {what}, and the limit is {limit}")) } else { Ok(()) }
}

/// Records each edge on its input. Like Unity, this drops an edge to a slot that a node no longer has.
fn connect(nodes: &mut [Node], edges: &[Object]) -> Result<(), String> {
    let index_of: FxHashMap<String, usize> = nodes.iter().map(|node| node.object.id.clone()).zip(0..).collect();
    let end = |slot: &Json| {
        let id = slot["m_NodeGUIDSerialized"].as_str().unwrap_or_else(|| text(&slot["m_Node"]["m_Id"]));
        match (index_of.get(id), slot["m_SlotId"].as_i64()) {
            (Some(&node), Some(id)) => Ok(SlotRef { node, id }),
            _ => Err("the file is damaged: a wire leads to a node that is not there"),
        }
    };
    for edge in edges {
        let from = end(&edge.json["m_OutputSlot"])?;
        let to = end(&edge.json["m_InputSlot"])?;
        if nodes[from.node].outputs.iter().any(|slot| slot.id == from.id)
            && let Some(input) = nodes[to.node].inputs.iter_mut().find(|slot| slot.id == to.id)
        {
            input.source = Some(from);
        }
    }
    // A custom interpolator reads the vertex block of its name, with no wire between them.
    let blocks = nodes.iter().filter(|node| node.kind() == "Block").filter_map(|block| {
        let name = text(&block.object.json["m_SerializedDescriptor"]).strip_prefix("VertexDescription.")?;
        let slot = block.inputs.first()?;
        let json = serde_json::json!({"m_Value": components_json(components(&slot.object.json["m_Value"]))});
        let object = Object { class: slot.object.class.clone(), id: String::new(), json };
        Some((name.split('#').next()?.to_owned(), Slot { object, ..*slot }))
    });
    let blocks: FxHashMap<String, Slot> = blocks.collect();
    for node in nodes.iter_mut().filter(|node| node.kind() == "CustomInterpolator") {
        node.inputs = Vec::from_iter(blocks.get(text(&node.object.json["customBlockNodeName"])).cloned());
    }
    Ok(())
}

fn components_json([x, y, z, w]: [f32; 4]) -> Json {
    serde_json::json!({"x": x, "y": y, "z": z, "w": w})
}
