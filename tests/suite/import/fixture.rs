//! Writes small Unity graphs, in either layout.

use fogwire::import::{self, Imported};
use serde_json::{Value as Json, json};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Old,
    New,
}

pub const LAYOUTS: [Layout; 2] = [Layout::Old, Layout::New];

/// A class and its saved fields.
#[derive(Clone)]
struct Object(String, Json);

#[derive(Clone, Default)]
pub struct Unity {
    nodes: Vec<(Object, Vec<Object>)>,
    /// From a node and a slot id to another.
    edges: Vec<[usize; 4]>,
    properties: Vec<Object>,
    categories: Vec<Json>,
    groups: Vec<Json>,
    notes: Vec<Json>,
    /// Without a target, the graph's last `SubGraphOutput` makes it a subgraph.
    target: Vec<Object>,
}

/// An output of a node.
#[derive(Clone, Copy)]
pub struct Out(pub usize, pub usize);

fn merged(mut base: Json, more: &Json) -> Json {
    base.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    base
}

fn saved_value(class: &str, lanes: &[f32]) -> Json {
    let names = if class == "DynamicValue" { ["e00", "e01", "e02", "e03"] } else { ["x", "y", "z", "w"] };
    match (class, lanes) {
        ("Vector1", [x]) => json!(x),
        ("Boolean", [x]) => json!(*x != 0.0),
        _ => {
            Json::Object(names.iter().map(|name| name.to_string()).zip(lanes.iter().map(|lane| json!(lane))).collect())
        }
    }
}

pub fn texture_reference(guid: &str) -> Json {
    let reference = json!({"texture": {"fileID": 2800000, "guid": guid, "type": 3}});
    json!({"m_SerializedTexture": reference.to_string(), "m_Guid": ""})
}

impl Unity {
    /// Adds a node from `Class INPUT... > OUTPUT...`, and gives its first output. `wires` feed the inputs marked `<`.
    ///
    /// A slot is `Name=1,2` (a vector of that width), `Name:Kind`, `Name:Kind=1,2` or `Name:Kind@space`; `Name~` is
    /// dynamic, and `Name~1,2` is dynamic and wired to a vector. An underscore in a name is a space.
    pub fn add(&mut self, spec: &str, settings: Json, wires: &[Out]) -> Out {
        let mut words = spec.split_whitespace();
        let class = words.next().unwrap();
        let (mut slots, mut edges, mut wires, mut is_output, mut first) =
            (Vec::new(), Vec::new(), wires.iter(), false, 0);
        for word in words {
            // Slot ids are not list positions.
            let id = 900 - slots.len();
            if word == ">" {
                (is_output, first) = (true, id);
                continue;
            }
            let is_wired = word.starts_with('<');
            let word = word.trim_start_matches('<');
            let (name, rest) = word.split_at(word.find([':', '=', '~']).unwrap());
            let (kind, numbers) = rest.split_at(rest.find(['=', '~', '@']).unwrap_or(rest.len()));
            let lanes: Vec<f32> =
                numbers.get(1..).into_iter().flat_map(|list| list.split(',')).filter_map(|x| x.parse().ok()).collect();
            let kind = match kind {
                "" if numbers.starts_with('~') => {
                    if class == "Multiply" { "DynamicValue" } else { "DynamicVector" }.to_owned()
                }
                "" => format!("Vector{}", lanes.len()),
                _ => kind[1..].to_owned(),
            };
            if is_wired {
                edges.push((*wires.next().unwrap(), id));
            } else if numbers.starts_with('~') && !lanes.is_empty() {
                edges.push((self.vector(&lanes), id));
            }
            let mut slot =
                json!({"m_Id": id, "m_DisplayName": name.replace('_', " "), "m_SlotType": u8::from(is_output)});
            slot["m_ShaderOutputName"] = json!(name.replace('_', ""));
            match numbers.strip_prefix('@') {
                Some(space) => slot["m_Space"] = json!(space.parse::<u8>().unwrap()),
                None => slot["m_Value"] = saved_value(&kind, &lanes),
            }
            slots.push(Object(format!("{kind}MaterialSlot"), merged(slot, &settings[name])));
        }
        let index = self.nodes.len();
        self.edges.extend(edges.into_iter().map(|(Out(node, slot), id)| [node, slot, index, id]));
        let place = json!({"m_Position": {"x": index % 8 * 250, "y": index / 8 * 90, "width": 200, "height": 80}});
        let class =
            if matches!(class, "RedirectNodeData" | "SampleGradient") { class.into() } else { format!("{class}Node") };
        self.nodes.push((Object(class, merged(json!({"m_DrawState": place}), &settings)), slots));
        Out(index, first)
    }

    pub fn plain(&mut self, spec: &str, wires: &[Out]) -> Out {
        self.add(spec, Json::Null, wires)
    }

    pub fn vector(&mut self, lanes: &[f32]) -> Out {
        let inputs: String =
            ["X", "Y", "Z", "W"].iter().zip(lanes).map(|(name, lane)| format!("{name}={lane} ")).collect();
        self.plain(&format!("Vector{0} {inputs} > Out:Vector{0}", lanes.len()), &[])
    }

    /// Declares a property, a keyword or a dropdown, and gives the fields that refer to it.
    pub fn declare(&mut self, class: &str, name: &str, fields: Json) -> Json {
        let id = format!("guid of {name}");
        let base = json!({"m_Name": name, "m_ObjectId": id, "m_Guid": {"m_GuidSerialized": id},
            "m_DefaultReferenceName": format!("_{name}")});
        self.properties.push(Object(class.into(), merged(base, &fields)));
        json!({"m_Property": {"m_Id": id}, "m_Keyword": {"m_Id": id}, "m_Dropdown": {"m_Id": id}})
    }

    /// A property, and a node that reads it through a slot of this kind.
    pub fn property(&mut self, class: &str, name: &str, fields: Json, kind: &str) -> Out {
        let reference = self.declare(&format!("{class}ShaderProperty"), name, fields);
        self.add(&format!("Property > Out:{kind}"), reference, &[])
    }

    /// A master node or a stack of blocks, with slots named as in the newer layout, and the pipeline's settings.
    pub fn finish(&mut self, layout: Layout, model: &str, slots: &str, state: Json, wires: &[Out]) -> &mut Unity {
        if layout == Layout::Old {
            let (class, color) = if model == "Lit" { ("PBR", "Albedo") } else { (model, "Color") };
            let slots = slots.replace("BaseColor", color).replace("NormalTS", "Normal").replace("Vertex.", "Vertex_");
            self.add(&format!("{class}Master {slots}"), merged(json!({"m_Model": 1}), &state), wires);
            return self;
        }
        let mut wires = wires.iter().copied();
        for slot in slots.split_whitespace() {
            let name = slot.trim_start_matches('<').split([':', '=', '~']).next().unwrap();
            let descriptor = name
                .strip_prefix("Vertex.")
                .map_or(format!("SurfaceDescription.{name}"), |name| format!("VertexDescription.{name}"));
            let wire = Vec::from_iter(slot.starts_with('<').then(|| wires.next().unwrap()));
            self.add(&format!("Block {slot}"), json!({"m_SerializedDescriptor": descriptor}), &wire);
        }
        let target =
            merged(json!({"m_ActiveSubTarget": {"m_Id": "target 1"}, "m_RenderFace": 2, "m_AlphaClip": false}), &state);
        self.target =
            vec![Object("UniversalTarget".into(), target), Object(format!("Universal{model}SubTarget"), json!({}))];
        self
    }

    pub fn category(&mut self, name: &str, properties: &[&str]) {
        let children = Vec::from_iter(properties.iter().map(|name| json!({"m_Id": format!("guid of {name}")})));
        self.categories.push(json!({"m_Name": name, "m_ChildObjectList": children}));
    }

    pub fn group(&mut self, title: &str, members: &[Out], note: &str) {
        let id = format!("group {}", self.groups.len());
        let reference = json!({"m_Group": {"m_Id": id}});
        members.iter().for_each(|member| self.nodes[member.0].0.1["m_Group"] = reference["m_Group"].clone());
        self.groups.push(json!({"m_ObjectId": id, "m_Title": title}));
        self.notes
            .push(merged(json!({"m_Title": "Note", "m_Content": note, "m_Position": {"x": 0, "y": 0}}), &reference));
    }

    /// A few of its nodes, wired at random without regard to type, and ending in a lit surface or a subgraph's output.
    pub fn excerpt(&self, random: &mut fastrand::Rng, layout: Layout) -> Unity {
        let mut unity = Unity::default();
        let kinds = [
            "Vector1",
            "Vector3",
            "Color",
            "Texture2D",
            "Texture3D",
            "Gradient",
            "SamplerState",
            "Matrix3",
            "Texture2DArray",
        ];
        let mut outputs = random
            .choose_multiple(kinds, 2)
            .into_iter()
            .map(|kind| unity.property(kind, kind, json!({}), kind))
            .collect::<Vec<_>>();
        let nodes = self.nodes.iter().filter(|(Object(class, _), _)| !class.starts_with("Vector"));
        for (object, slots) in random.choose_multiple(nodes, 6) {
            let index = unity.nodes.len();
            unity.nodes.push((object.clone(), slots.clone()));
            for Object(_, slot) in slots {
                let id = slot["m_Id"].as_u64().unwrap() as usize;
                if slot["m_SlotType"] == 1 {
                    outputs.push(Out(index, id));
                } else if let Some(Out(node, output)) = random.choice(&outputs).filter(|_| random.bool()) {
                    unity.edges.push([*node, *output, index, id]);
                }
            }
        }
        let ends = [(); 3].map(|()| *random.choice(&outputs).unwrap());
        if random.bool() {
            unity.plain("SubGraphOutput <A:Vector3 <B:Texture2D <A:Vector1", &ends);
        } else {
            unity.finish(
                layout,
                "Lit",
                "<BaseColor:ColorRGB <NormalTS:Normal@3 <Vertex.Position:Position@0 Alpha=1",
                json!({"m_SurfaceType": 1}),
                &ends,
            );
        }
        unity.group("Group", &ends[..1], "Words");
        unity
    }

    pub fn text(&self, layout: Layout) -> String {
        if layout == Layout::Old { self.old() } else { self.new_layout() }
    }

    fn edges(&self, end: impl Fn(usize, usize) -> Json) -> impl Iterator<Item = Json> {
        self.edges.iter().map(
            move |&[from, output, to, input]| json!({"m_OutputSlot": end(from, output), "m_InputSlot": end(to, input)}),
        )
    }

    fn old(&self) -> String {
        // This layout refers to an object by a GUID in a field of its own.
        let rename = |json: &Json| {
            let mut json = json.clone();
            for what in ["Property", "Keyword", "Group"] {
                if let Some(reference) = json.as_object_mut().unwrap().remove(&format!("m_{what}")) {
                    json[format!("m_{what}GuidSerialized")] = reference["m_Id"].clone();
                }
            }
            if let Some(id) = json.as_object_mut().unwrap().remove("m_ObjectId").filter(|_| json["m_Guid"].is_null()) {
                json["m_GuidSerialized"] = id;
            }
            json
        };
        let nested = |Object(class, json): &Object| {
            let (class, data) = (format!("UnityEditor.ShaderGraph.{class}"), format!("{:#}", rename(json)));
            json!({"typeInfo": {"fullName": class}, "JSONnodeData": data})
        };
        let nodes = self.nodes.iter().enumerate().map(|(index, (Object(class, json), slots))| {
            let slots = Vec::from_iter(slots.iter().map(nested));
            let own = json!({"m_GuidSerialized": format!("node {index}"), "m_SerializableSlots": slots});
            nested(&Object(class.clone(), merged(own, json)))
        });
        let edges = self.edges(|node, slot| json!({"m_NodeGUIDSerialized": format!("node {node}"), "m_SlotId": slot}));
        let graph = json!({
            "m_SerializedProperties": Vec::from_iter(self.properties.iter().map(nested)),
            "m_SerializableNodes": Vec::from_iter(nodes),
            "m_Groups": Vec::from_iter(self.groups.iter().map(rename)),
            "m_StickyNotes": Vec::from_iter(self.notes.iter().map(rename)),
            "m_SerializableEdges": Vec::from_iter(edges.map(|edge| nested(&Object("Edge".into(), edge)))),
        });
        format!("{graph:#}")
    }

    fn new_layout(&self) -> String {
        let mut objects = Vec::new();
        let mut save = |id: String, Object(class, json): &Object| {
            let object = merged(json!({"m_Type": format!("UnityEditor.ShaderGraph.{class}"), "m_ObjectId": id}), json);
            objects.push(format!("{object:#}"));
            json!({"m_Id": object["m_ObjectId"]})
        };
        let mut nodes = Vec::new();
        for (index, (Object(class, json), slots)) in self.nodes.iter().enumerate() {
            let slots: Vec<Json> =
                slots.iter().enumerate().map(|(at, slot)| save(format!("slot {index} {at}"), slot)).collect();
            nodes.push(save(format!("node {index}"), &Object(class.clone(), merged(json!({"m_Slots": slots}), json))));
        }
        let mut save_all = |stem: &str, all: &[Object]| {
            Vec::from_iter(all.iter().enumerate().map(|(at, one)| save(format!("{stem} {at}"), one)))
        };
        let of_class =
            |class: &str, all: &[Json]| Vec::from_iter(all.iter().map(|json| Object(class.into(), json.clone())));
        let edges = self.edges(|node, slot| json!({"m_Node": {"m_Id": format!("node {node}")}, "m_SlotId": slot}));
        let graph = json!({
            "m_Type": "UnityEditor.ShaderGraph.GraphData",
            "m_Properties": save_all("property", &self.properties),
            "m_CategoryData": save_all("category", &of_class("CategoryData", &self.categories)),
            "m_Nodes": nodes,
            "m_GroupDatas": save_all("group", &of_class("GroupData", &self.groups)),
            "m_StickyNoteDatas": save_all("note", &of_class("StickyNoteData", &self.notes)),
            "m_Edges": Vec::from_iter(edges),
            "m_ActiveTargets": save_all("target", &self.target).first().into_iter().collect::<Vec<_>>(),
        });
        format!("{graph:#}\n\n{}\n", objects.join("\n\n"))
    }

    /// Saves it with a `.meta` file whose GUID is the file's stem.
    pub fn save(&self, layout: Layout, path: &Path) -> PathBuf {
        write_asset(path, self.text(layout).as_bytes(), "")
    }

    /// Converts it in a folder of its own.
    pub fn import(&self, layout: Layout) -> Imported {
        let folder = tempfile::tempdir().unwrap();
        import::unity(&self.save(layout, &folder.path().join("Test.shadergraph")), &folder.path().join("test.ron"))
            .unwrap()
    }

    /// A node for the subgraph with this GUID. Its inputs are those properties, in order.
    pub fn subgraph(&mut self, guid: &str, properties: &[&str], slots: &str, more: Json, wires: &[Out]) -> Out {
        let settings = json!({
            "m_SerializedSubGraph": json!({"subGraph": {"guid": guid}}).to_string(),
            "m_PropertyGuids": Vec::from_iter(properties.iter().map(|name| format!("guid of {name}"))),
            "m_PropertyIds": Vec::from_iter((0..properties.len()).map(|index| 900 - index)),
        });
        self.add(&format!("SubGraph {slots}"), merged(settings, &more), wires)
    }
}

pub fn write_asset(path: &Path, bytes: &[u8], settings: &str) -> PathBuf {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
    let guid = path.file_stem().unwrap().to_str().unwrap();
    std::fs::write(path.with_added_extension("meta"), format!("fileFormatVersion: 2\r\nguid: {guid}\r\n{settings}"))
        .unwrap();
    path.to_owned()
}

pub fn warnings(imported: &Imported) -> Vec<&str> {
    imported.warnings.0.iter().map(|warning| warning.message.as_str()).collect()
}
