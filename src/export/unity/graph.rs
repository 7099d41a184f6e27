//! The Shader Graph: a Custom Function node for each stage, between its inputs and the master stack.

use super::assets::AssetFolder;
use super::functions::{CustomFunction, FunctionSlot, Peer, SlotType, Stage};
use super::hlsl::Shader;
use super::objects::{BOTH_STAGES, Direction, FRAGMENT_ONLY, Objects, Slot, VERTEX_ONLY, merged, rectangle};
use super::plan::{Plan, Shading};
use super::targets;
use crate::base::OrderedMap;
use heck::ToTitleCase;
use serde_json::{Value, json};

/// `CoordinateSpace`.
const OBJECT: u8 = 0;
const WORLD: u8 = 2;
/// `Precision`: the HLSL has no functions for half floats.
const SINGLE: u8 = 1;

/// Where the columns are on the canvas. The master stack is at 0.
const FUNCTION_X: i32 = -420;
const INPUT_X: i32 = -780;
const NOTE_X: i32 = 300;

/// URP's unlit graphs are not compiled for shadows unless they ask.
const SHADOW_KEYWORDS: [&str; 2] = ["_MAIN_LIGHT_SHADOWS", "_MAIN_LIGHT_SHADOWS_CASCADE"];
/// Nor for additional lights. Unity 6.1 renamed `_FORWARD_PLUS`.
const LAMP_KEYWORDS: [&str; 4] =
    ["_ADDITIONAL_LIGHTS", "_ADDITIONAL_LIGHT_SHADOWS", "_FORWARD_PLUS", "_CLUSTER_LIGHT_LOOP"];

struct Builder<'a> {
    shader: &'a Shader,
    objects: Objects,
    /// The GUID of the HLSL file.
    source: String,
    properties: Vec<Value>,
    nodes: Vec<Value>,
    edges: Vec<Value>,
    vertex_blocks: Vec<Value>,
    fragment_blocks: Vec<Value>,
    /// Where the next input node goes.
    y: i32,
}

pub(super) fn write(plan: &Plan, shader: &Shader, folder: &AssetFolder) -> String {
    let mut objects = Objects::default();
    let properties = shader.properties.iter().map(|property| objects.add_property(property, folder)).collect();
    let mut builder = Builder {
        shader,
        objects,
        source: folder.guid(&plan.file("hlsl")),
        properties,
        nodes: Vec::new(),
        edges: Vec::new(),
        vertex_blocks: Vec::new(),
        fragment_blocks: Vec::new(),
        y: 0,
    };
    let function = |stage| shader.functions.iter().find(|function| function.stage == stage);
    if plan.shading != Shading::Fullscreen {
        for name in ["Position", "Normal", "Tangent"] {
            let slot = Slot::new(SlotType::Number(3), Direction::Input, name, name, VERTEX_ONLY);
            let slot = slot.derived(name, json!({"m_Space": OBJECT}));
            builder.add_block(Stage::Vertex, &format!("VertexDescription.{name}"), slot);
        }
    }
    if let Some(function) = function(Stage::Vertex) {
        builder.add_function(function);
    }
    let fragment_y = builder.y.max(180 + 42 * builder.vertex_blocks.len() as i32);
    builder.y = fragment_y;
    builder.add_function(function(Stage::Fragment).expect("every graph has a fragment function"));
    if targets::clips(plan) {
        builder.add_surface_block("AlphaClipThreshold", SlotType::Number(1));
    }
    builder.finish(plan, fragment_y)
}

impl Builder<'_> {
    fn add_node(&mut self, key: &str, class: (&str, u8), at: [i32; 2], slots: Vec<Slot>, fields: Value) -> Value {
        let node = self.objects.add_node(key, class, at, slots, fields);
        self.nodes.push(node.clone());
        node
    }

    fn wire(&mut self, from: (&Value, usize), to: (&Value, usize)) {
        let end = |(node, slot): (&Value, usize)| json!({"m_Node": node, "m_SlotId": slot});
        self.edges.push(json!({"m_OutputSlot": end(from), "m_InputSlot": end(to)}));
    }

    fn add_block(&mut self, stage: Stage, descriptor: &str, slot: Slot) -> Value {
        let name = if descriptor.contains('#') { "VertexDescription.CustomInterpolator" } else { descriptor };
        let fields = json!({"m_Name": name, "m_SerializedDescriptor": descriptor});
        let block = self.add_node(descriptor, ("BlockNode", 0), [0, 0], vec![slot], fields);
        match stage {
            Stage::Vertex => self.vertex_blocks.push(block.clone()),
            Stage::Fragment => self.fragment_blocks.push(block.clone()),
        }
        block
    }

    fn add_surface_block(&mut self, name: &str, ty: SlotType) -> Value {
        let slot = |label: &str| Slot::new(ty, Direction::Input, label, name, FRAGMENT_ONLY);
        let color = |label: &str, is_hdr: bool| {
            let black = json!({"r": 0.0, "g": 0.0, "b": 0.0, "a": 1.0});
            slot(label).derived("ColorRGB", json!({"m_ColorMode": u8::from(is_hdr), "m_DefaultColor": black}))
        };
        let slot = match name {
            "BaseColor" => color("Base Color", false),
            "Specular" => color("Specular Color", false),
            "Emission" => color("Emission", true),
            "NormalWS" => slot("Normal (World Space)").derived("Normal", json!({"m_Space": WORLD})),
            "Occlusion" => slot("Ambient Occlusion"),
            _ => slot(&name.to_title_case()),
        };
        self.add_block(Stage::Fragment, &format!("SurfaceDescription.{name}"), slot)
    }

    fn add_function(&mut self, function: &CustomFunction) {
        let slot = |slot: &FunctionSlot, direction| Slot::new(slot.ty, direction, &slot.name, &slot.name, BOTH_STAGES);
        let inputs = function.inputs.iter().map(|input| slot(input, Direction::Input));
        let slots = inputs.chain(function.outputs.iter().map(|output| slot(output, Direction::Output))).collect();
        let fields = json!({
            "m_Name": format!("{} (Custom Function)", function.name),
            "m_Precision": SINGLE,
            "m_SourceType": 0,
            "m_FunctionName": function.name,
            "m_FunctionSource": self.source,
            "m_FunctionBody": "Enter function body here...",
        });
        let top = self.y;
        let node = self.add_node(&function.name, ("CustomFunctionNode", 1), [FUNCTION_X, top], slots, fields);
        for (index, input) in function.inputs.iter().enumerate() {
            let source = self.add_input(&format!("{} {}", function.name, input.name), input);
            self.wire((&source, 0), (&node, index));
        }
        for (index, output) in function.outputs.iter().enumerate() {
            let block = self.block_for(output);
            self.wire((&node, function.inputs.len() + index), (&block, 0));
        }
        self.y = self.y.max(top + 100 + 24 * function.outputs.len() as i32) + 60;
    }

    fn block_for(&mut self, output: &FunctionSlot) -> Value {
        match (output.peer, output.ty) {
            (Peer::Block("Position"), _) => self.vertex_blocks[0].clone(),
            (Peer::Block(name), ty) => self.add_surface_block(name, ty),
            (Peer::Interpolator, SlotType::Number(width)) => {
                let slot = Slot::new(output.ty, Direction::Input, &output.name, &output.name, VERTEX_ONLY);
                self.add_block(Stage::Vertex, &format!("VertexDescription.{}#{width}", output.name), slot)
            }
            _ => unreachable!("an output goes to a block"),
        }
    }

    /// Adds the node whose first slot feeds a function's input.
    fn add_input(&mut self, key: &str, input: &FunctionSlot) -> Value {
        let named = |ty, name: &str, stages| Slot::new(ty, Direction::Output, name, name, stages);
        let out = |width| vec![named(SlotType::Number(width), "Out", BOTH_STAGES)];
        let position = |space: u8| json!({"m_Precision": SINGLE, "m_Space": space, "m_PositionSource": 0});
        let interpolator = format!("{} (Custom Interpolator)", input.name);
        let (class, name, slots, fields) = match input.peer {
            Peer::WorldPosition => (("PositionNode", 1), "Position", out(3), position(WORLD)),
            Peer::ObjectPosition => (("PositionNode", 1), "Position", out(3), position(OBJECT)),
            Peer::Normal => (("NormalVectorNode", 0), "Normal Vector", out(3), json!({"m_Space": WORLD})),
            Peer::Tangent => (("TangentVectorNode", 0), "Tangent Vector", out(3), json!({"m_Space": WORLD})),
            Peer::Bitangent => (("BitangentVectorNode", 0), "Bitangent Vector", out(3), json!({"m_Space": WORLD})),
            Peer::Uv(channel) => (("UVNode", 0), "UV", out(4), json!({"m_OutputChannel": channel})),
            Peer::VertexColor => (("VertexColorNode", 0), "Vertex Color", out(4), json!({})),
            Peer::ScreenPosition => {
                (("ScreenPositionNode", 0), "Screen Position", out(4), json!({"m_ScreenSpaceType": 0}))
            }
            Peer::IsFrontFace => {
                let slots = vec![named(SlotType::Boolean, "Out", FRAGMENT_ONLY)];
                (("IsFrontFaceNode", 0), "Is Front Face", slots, json!({}))
            }
            Peer::Time => {
                let names = ["Time", "Sine Time", "Cosine Time", "Delta Time", "Smooth Delta"];
                let slots = names.map(|name| named(SlotType::Number(1), name, BOTH_STAGES));
                (("TimeNode", 0), "Time", slots.into(), json!({}))
            }
            Peer::Property(index) => {
                let label = &self.shader.properties[index].label;
                let slots = vec![Slot::new(input.ty, Direction::Output, label, "Out", BOTH_STAGES)];
                (("PropertyNode", 0), "Property", slots, json!({"m_Property": self.properties[index]}))
            }
            Peer::Interpolator => {
                let SlotType::Number(width) = input.ty else { unreachable!("a varying is a number") };
                let fields = json!({"customBlockNodeName": input.name, "serializedType": width});
                let slots = vec![named(input.ty, "Out", FRAGMENT_ONLY)];
                (("CustomInterpolatorNode", 0), interpolator.as_str(), slots, fields)
            }
            Peer::Block(_) => unreachable!("a block has no output"),
        };
        let height = if matches!(input.peer, Peer::Property(_)) { 40 } else { 120 + 24 * slots.len() as i32 };
        let node = self.add_node(key, class, [INPUT_X, self.y], slots, merged(json!({"m_Name": name}), fields));
        self.y += height;
        node
    }

    fn finish(mut self, plan: &Plan, fragment_y: i32) -> String {
        let objects = &mut self.objects;
        let for_shadow = SHADOW_KEYWORDS.into_iter().filter(|_| self.shader.reads_shadow);
        let for_lamps = LAMP_KEYWORDS.into_iter().filter(|_| self.shader.reads_lamps);
        let keywords = for_shadow.chain(for_lamps).filter(|_| !plan.shading.is_lit());
        let keywords = Vec::from_iter(keywords.map(|name| objects.add_keyword(&name.to_title_case(), name)));
        // The first category has no name, and is there even if it is empty.
        let mut children = OrderedMap::<&str, Vec<&Value>>::from_iter([("", Vec::new())]);
        for (property, object) in self.shader.properties.iter().zip(&self.properties) {
            children.entry(&property.category).or_default().push(object);
        }
        children[0].extend(&keywords);
        let category = |(name, children): (&str, Vec<&Value>)| {
            let fields = json!({"m_Name": name, "m_ChildObjectList": children});
            objects.add(&format!("category{name}"), "ShaderGraph.CategoryData", 0, fields)
        };
        let categories = Vec::from_iter(children.into_iter().map(category));
        let legends = self.shader.properties.iter().filter_map(|property| property.legend.clone());
        let origin = format!("Exported by Fogwire. The effect is in {}.", plan.file("hlsl"));
        let paragraphs = [plan.doc.to_owned(), origin]
            .into_iter()
            .chain(plan.setup())
            .chain(legends)
            .filter(|text| !text.is_empty());
        let note = json!({
            "m_Title": plan.program.name,
            "m_Content": Vec::from_iter(paragraphs).join("\n\n"),
            "m_TextSize": 0,
            "m_Theme": 0,
            "m_Position": rectangle([NOTE_X, 0], [320, 260]),
            "m_Group": {"m_Id": ""},
        });
        let context = |y: i32, blocks| json!({"m_Position": {"x": 0.0, "y": f64::from(y)}, "m_Blocks": blocks});
        let graph = json!({
            "m_Properties": self.properties,
            "m_Keywords": keywords,
            "m_Dropdowns": [],
            "m_CategoryData": categories,
            "m_Nodes": self.nodes,
            "m_GroupDatas": [],
            "m_StickyNoteDatas": [objects.add("note", "ShaderGraph.StickyNoteData", 0, note)],
            "m_Edges": self.edges,
            "m_VertexContext": context(0, self.vertex_blocks),
            "m_FragmentContext": context(fragment_y, self.fragment_blocks),
            "m_PreviewData": {
                "serializedMesh": {"m_SerializedMesh": "{\"mesh\":{\"instanceID\":0}}", "m_Guid": ""},
                "preventRotation": false,
            },
            "m_Path": "Fogwire",
            "m_GraphPrecision": 1,
            "m_PreviewMode": 2,
            "m_OutputNode": {"m_Id": ""},
            "m_ActiveTargets": targets::add(plan, objects),
        });
        objects.add("graph", "ShaderGraph.GraphData", 3, graph);
        self.objects.into_text()
    }
}
