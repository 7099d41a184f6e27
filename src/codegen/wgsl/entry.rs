//! The entry points around core functions, and the part of the host's interface that they use.

use super::Interface;
use crate::base::Name;
use crate::compile::Program;
use crate::document::Blend;
use crate::wgsl::{Header, Item, Linker, Module, Variant, expand, number_type};

const SURFACE: &str = include_str!("../../../shaders/host/surface.wgsl");
const SCREEN: &str = include_str!("../../../shaders/host/screen.wgsl");
/// The first location after the mesh's own varyings.
const FIRST_VARYING: usize = 4;

/// A vertex attribute that a shader reads, as 32-bit floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: &'static str,
    pub location: u32,
    pub width: u8,
}

impl Attribute {
    /// In the order of the fields of a mesh's vertices.
    pub const ALL: [Attribute; 5] = [
        Attribute { name: "position", location: 0, width: 3 },
        Attribute { name: "normal", location: 1, width: 3 },
        Attribute { name: "uv", location: 2, width: 2 },
        Attribute { name: "color", location: 3, width: 4 },
        Attribute { name: "corner", location: 4, width: 3 },
    ];
}

/// A variable of `shaders/host/bindings.wgsl`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostBinding {
    pub group: u32,
    pub binding: u32,
    pub name: Name,
    pub wgsl_type: Name,
    pub doc: String,
}

impl HostBinding {
    fn of(item: &Item) -> Option<HostBinding> {
        let number = |attribute: &str| item.text.split_once(attribute)?.1.split_once(')')?.0.parse().ok();
        let (group, binding) = (number("@group(")?, number("@binding(")?);
        let wgsl_type = item.text.rsplit_once(": ")?.1.trim_end_matches(';').into();
        Some(HostBinding { group, binding, name: item.name.clone(), wgsl_type, doc: item.summary() })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EntryOptions {
    pub screen: bool,
    pub faces_camera: bool,
    pub lit: bool,
    pub fog: bool,
    pub additive: bool,
}

impl EntryOptions {
    pub fn of(program: &Program, faces_camera: bool) -> EntryOptions {
        let material = program.material;
        EntryOptions {
            screen: program.is_screen(),
            faces_camera,
            lit: material.lit,
            fog: material.fog,
            additive: material.blend == Blend::Additive,
        }
    }
}

pub struct Entry {
    /// The entry points and their structs. What they use is still in the linker.
    pub text: String,
    pub attributes: Vec<Attribute>,
    pub bindings: Vec<HostBinding>,
}

impl Entry {
    pub fn write(linker: &mut Linker, interface: &Interface, options: &EntryOptions) -> Entry {
        Entry::from_template(if options.screen { SCREEN } else { SURFACE }, linker, interface, options)
    }

    /// `template` has the flags and placeholders of `shaders/host/surface.wgsl`.
    pub fn from_template(template: &str, linker: &mut Linker, interface: &Interface, options: &EntryOptions) -> Entry {
        let varyings = || interface.varyings.iter().map(|(name, _)| name);
        let mut vertex_stage = String::new();
        if let Some(call) = &interface.vertex_call {
            vertex_stage = fill_inputs(linker, &interface.vertex_inputs, false) + &format!("let result = {call};\n");
            vertex_stage.extend(varyings().map(|name| format!("v.{name} = result.{name};\n")));
            vertex_stage += if interface.has_offset { "v.position += result.offset;\n" } else { "" };
        }
        let read_per_vertex = linker.fields("v");
        let mut fragment_inputs = fill_inputs(linker, &interface.fragment_inputs, !interface.varyings.is_empty());
        fragment_inputs.extend(varyings().map(|name| format!("in.{name} = v.{name};\n")));
        let varying_fields = interface.varyings.iter().zip(FIRST_VARYING..);
        let varying_fields: String = varying_fields
            .map(|((name, width), at)| format!("@location({at}) {name}: {},\n", number_type(*width)))
            .collect();

        let fields = linker.fields("v");
        let to_eye = options.fog || fields.iter().any(|field| field == "to_eye");
        let is_set = |flag: &str| match flag {
            "corner" => options.faces_camera,
            "lit" => options.lit,
            "fog" => options.fog,
            "to_eye" | "position" if to_eye => true,
            "vertex_to_eye" => read_per_vertex.iter().any(|field| field == "to_eye"),
            "vertex_pixel" => read_per_vertex.iter().any(|field| field == "clip"),
            "front_face" => options.lit || linker.names().contains("is_front_face"),
            "sample_index" => linker.names().contains("depth_sample"),
            field => fields.iter().any(|used| used == field),
        };
        let is_read = |attribute: &&Attribute| !options.screen && (attribute.location == 0 || is_set(attribute.name));
        let attributes = Attribute::ALL.iter().filter(is_read).copied().collect();
        let values = [
            ("varying_fields", varying_fields.as_str()),
            ("eye_location", &(FIRST_VARYING + interface.varyings.len()).to_string()),
            ("vertex_stage", &vertex_stage),
            ("fragment_inputs", &fragment_inputs),
            ("sample_index", if is_set("sample_index") { ", @builtin(sample_index) index: u32" } else { "" }),
            ("fragment_call", &interface.fragment_call),
            // Added light fades to nothing, not to the fog's colour.
            ("fog_color", if options.additive { "vec3f(0.0)" } else { "view.fog_color" }),
        ];
        let mut text = String::new();
        for item in Module::split(&expand(template, is_set, &values)) {
            text.extend(item.doc.iter().map(|(_, line)| format!("// {line}\n")));
            text += &(linker.rewrite(&item.text, &item.locals, Variant::PLAIN) + "\n\n");
        }
        linker.flush();
        let mut bindings: Vec<_> =
            linker.names().iter().filter_map(|name| HostBinding::of(linker.item(name)?)).collect();
        bindings.sort_by_key(|binding| (binding.group, binding.binding));
        Entry { text, attributes, bindings }
    }
}

/// Statements that make `in` from the varyings `v`.
fn fill_inputs(linker: &mut Linker, fields: &[Name], always: bool) -> String {
    let mut text = String::from(if always || !fields.is_empty() { "var in: Inputs;\n" } else { "" });
    for field in fields {
        let function = format!("input_{field}");
        let item = linker.item(&function).expect("nodes are checked against the inputs");
        let expression = Header::parse(&item.text).and_then(|header| header.expression());
        let value = linker.rewrite(expression.unwrap_or(&format!("{function}(v)")), &[], Variant::PLAIN);
        text += &format!("in.{field} = {value};\n");
    }
    text
}
