//! The objects of a `.shadergraph` file, as Shader Graph 14 saves them.

use super::assets::{AssetFolder, hashed_id};
use super::functions::SlotType;
use super::properties::{FloatMode, Property, PropertyValue, stored_color};
use serde::Serialize;
use serde_json::{Value, json};

/// `ShaderStageCapability`.
pub(super) const VERTEX_ONLY: u8 = 1;
pub(super) const FRAGMENT_ONLY: u8 = 2;
pub(super) const BOTH_STAGES: u8 = 3;
/// `FloatType`.
const INTEGER: u8 = 2;
const ENUM: u8 = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Input = 0,
    Output = 1,
}

/// A slot that has no place in a file yet.
pub(super) struct Slot {
    pub class: String,
    pub fields: Value,
}

impl Slot {
    /// `name` is shown, and `code_name` goes into generated code.
    pub fn new(ty: SlotType, direction: Direction, name: &str, code_name: &str, stages: u8) -> Slot {
        let holder = if direction == Direction::Input { "Input" } else { "" };
        let (class, own) = match ty {
            SlotType::Number(width) => {
                let zero = vector(&vec![0.0; width.into()]);
                (format!("Vector{width}"), json!({"m_Value": zero, "m_DefaultValue": zero, "m_Labels": []}))
            }
            SlotType::Boolean => ("Boolean".into(), json!({"m_Value": false, "m_DefaultValue": false})),
            SlotType::Texture2D => (format!("Texture2D{holder}"), json!({"m_BareResource": false})),
            SlotType::Texture3D => (format!("Texture3D{holder}"), json!({"m_BareResource": false})),
        };
        let common = json!({
            "m_Id": 0,
            "m_DisplayName": name,
            "m_SlotType": direction as u8,
            "m_Hidden": false,
            "m_ShaderOutputName": code_name,
            "m_StageCapability": stages,
        });
        let mut fields = merged(common, own);
        if direction == Direction::Input && matches!(ty, SlotType::Texture2D | SlotType::Texture3D) {
            fields["m_Texture"] = texture(json!({"instanceID": 0}));
        }
        if class == "Texture2DInput" {
            fields["m_DefaultType"] = 0.into();
        }
        Slot { class, fields }
    }

    /// As a class that derives from its own, with that class's fields.
    pub fn derived(self, class: &str, fields: Value) -> Slot {
        Slot { class: class.into(), fields: merged(self.fields, fields) }
    }
}

/// The objects of one file. An id is the hash of a key, so it stays the same from one export to the next.
#[derive(Default)]
pub(super) struct Objects(Vec<Value>);

impl Objects {
    /// `class` is what follows `UnityEditor.`. Gives a reference to the object.
    pub fn add(&mut self, key: &str, class: &str, version: u8, fields: Value) -> Value {
        let id = hashed_id(key);
        let head = json!({"m_SGVersion": version, "m_Type": format!("UnityEditor.{class}"), "m_ObjectId": id});
        self.0.push(merged(head, fields));
        json!({"m_Id": id})
    }

    /// Numbers the slots from 0. `fields` has at least `m_Name`.
    pub fn add_node(&mut self, key: &str, class: (&str, u8), at: [i32; 2], slots: Vec<Slot>, fields: Value) -> Value {
        let mut references = Vec::new();
        for (index, mut slot) in slots.into_iter().enumerate() {
            slot.fields["m_Id"] = index.into();
            let class = format!("ShaderGraph.{}MaterialSlot", slot.class);
            references.push(self.add(&format!("{key} slot {index}"), &class, 0, slot.fields));
        }
        let common = json!({
            "m_Group": {"m_Id": ""},
            "m_Name": "",
            "m_DrawState": {"m_Expanded": true, "m_Position": rectangle(at, [0, 0])},
            "m_Slots": references,
            "synonyms": [],
            "m_Precision": 0,
            "m_PreviewExpanded": false,
            "m_DismissedVersion": 0,
            "m_PreviewMode": 0,
            "m_CustomColors": {"m_SerializableColors": []},
        });
        self.add(key, &format!("ShaderGraph.{}", class.0), class.1, merged(common, fields))
    }

    pub fn add_property(&mut self, property: &Property, folder: &AssetFolder) -> Value {
        let (class, version, own) = match &property.value {
            PropertyValue::Float { value, .. } if property.mode == FloatMode::Boolean => {
                ("Boolean".into(), 0, json!({"m_Value": *value != 0.0}))
            }
            PropertyValue::Float { value, range } => {
                let (low, high) = range.unwrap_or((0.0, 1.0));
                let is_slider = u8::from(range.is_some());
                let own = json!({"m_Value": value, "m_FloatType": is_slider, "m_RangeValues": vector(&[low, high])});
                let of_mode = match &property.mode {
                    FloatMode::Integer => json!({"m_FloatType": INTEGER}),
                    FloatMode::Enum(names) => {
                        let values = Vec::from_iter(0..names.len());
                        json!({"m_FloatType": ENUM, "m_EnumType": 0, "m_EnumNames": names, "m_EnumValues": values})
                    }
                    FloatMode::Plain | FloatMode::Boolean => json!({}),
                };
                ("Vector1".into(), 1, merged(own, of_mode))
            }
            PropertyValue::Vector(components) => {
                let padded = [components.as_slice(), &[0.0; 4]].concat();
                (format!("Vector{}", components.len()), 1, json!({"m_Value": vector(&padded[..4])}))
            }
            &PropertyValue::Color { linear, is_hdr } => {
                let [r, g, b, a] = stored_color(linear, is_hdr);
                let color = json!({"r": r, "g": g, "b": b, "a": a});
                ("Color".into(), 3, json!({"m_Value": color, "isMainColor": false, "m_ColorMode": u8::from(is_hdr)}))
            }
            PropertyValue::Texture(asset) => {
                let value = texture(json!({"fileID": asset.file_id(), "guid": folder.guid(&asset.file), "type": 3}));
                let own = json!({"m_Value": value, "m_Modifiable": true});
                let planar = json!({"isMainTexture": false, "useTilingAndOffset": false, "m_DefaultType": 0});
                if asset.is_volume {
                    ("Texture3D".into(), 0, own)
                } else {
                    ("Texture2D".into(), 0, merged(own, planar))
                }
            }
        };
        let common = json!({
            "m_Precision": 0,
            "overrideHLSLDeclaration": false,
            "hlslDeclarationOverride": 0,
            "m_Hidden": false,
        });
        let fields = merged(merged(shader_input(&property.label, &property.reference, true), common), own);
        let class: String = class;
        self.add(&property.reference, &format!("ShaderGraph.Internal.{class}ShaderProperty"), version, fields)
    }

    /// A global Boolean keyword, for which both variants are compiled.
    pub fn add_keyword(&mut self, label: &str, reference: &str) -> Value {
        let own = json!({
            "m_KeywordType": 0,
            "m_KeywordDefinition": 1,
            "m_KeywordScope": 1,
            "m_KeywordStages": 63,
            "m_Entries": [],
            "m_Value": 0,
            "m_IsEditable": true,
        });
        self.add(reference, "ShaderGraph.ShaderKeyword", 1, merged(shader_input(label, reference, false), own))
    }

    /// The last object added, which is the graph, and then the others by id. Unity splits the file at blank lines.
    pub fn into_text(mut self) -> String {
        self.0.rotate_right(1);
        self.0[1..].sort_by(|a, b| a["m_ObjectId"].as_str().cmp(&b["m_ObjectId"].as_str()));
        let mut bytes = Vec::new();
        for object in &self.0 {
            let formatter = serde_json::ser::PrettyFormatter::with_indent(b"    ");
            let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, formatter);
            object.serialize(&mut serializer).expect("JSON can be written to memory");
            bytes.extend(b"\n\n");
        }
        String::from_utf8(bytes).expect("JSON is text")
    }
}

/// What properties and keywords share.
fn shader_input(label: &str, reference: &str, is_exposed: bool) -> Value {
    let id = hashed_id(&format!("guid of {reference}"));
    json!({
        "m_Guid": {"m_GuidSerialized": ([&id[..8], &id[8..12], &id[12..16], &id[16..20], &id[20..]].join("-"))},
        "m_Name": label,
        "m_DefaultRefNameVersion": 1,
        "m_RefNameGeneratedByDisplayName": label,
        "m_DefaultReferenceName": reference,
        "m_OverrideReferenceName": reference,
        "m_GeneratePropertyBlock": is_exposed,
        "m_UseCustomSlotLabel": false,
        "m_CustomSlotLabel": "",
        "m_DismissedVersion": 0,
    })
}

fn texture(reference: Value) -> Value {
    json!({"m_SerializedTexture": json!({"texture": reference}).to_string(), "m_Guid": ""})
}

/// A single component is a plain number.
pub(super) fn vector(components: &[f32]) -> Value {
    match components {
        [only] => json!(only),
        _ => Value::from_iter(["x", "y", "z", "w"].into_iter().zip(components.iter().copied())),
    }
}

pub(super) fn rectangle([x, y]: [i32; 2], [width, height]: [i32; 2]) -> Value {
    let [x, y, width, height] = [x, y, width, height].map(f64::from);
    json!({"serializedVersion": "2", "x": x, "y": y, "width": width, "height": height})
}

/// Two JSON objects as one. A field that both have keeps its place in the first, and takes its value from the second.
pub(super) fn merged(mut first: Value, second: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut first, second) {
        fields.extend(more);
    }
    first
}
