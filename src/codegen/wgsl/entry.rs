//! The entry points around core functions, and the part of the host's interface that they use.

use super::interface::{Interface, Varying};
use crate::base::Name;
use crate::codegen::blend::fragment_output;
use crate::codegen::vertex::VertexAttribute;
use crate::compile::Program;
use crate::document::Blend;
use crate::library::HostBinding;
use crate::wgsl::{Header, Linker, Module, Sections, Variant, expand, input_function, number_type};

const SURFACE: &str = include_str!("../../../shaders/host/surface.wgsl");
const SCREEN: &str = include_str!("../../../shaders/host/screen.wgsl");
/// The first location after the mesh's own varyings.
const FIRST_VARYING: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct EntryOptions {
    pub screen: bool,
    pub faces_camera: bool,
    pub lit: bool,
    pub fog: bool,
    pub blend: Blend,
    /// It may draw into a target that is smaller than the picture.
    pub reduced: bool,
    /// The varyings have the `order` of the draw and of the triangle.
    pub draw_order: bool,
}

impl EntryOptions {
    pub fn of(program: &Program, faces_camera: bool) -> EntryOptions {
        let material = program.material;
        EntryOptions {
            screen: program.is_screen(),
            faces_camera,
            lit: material.lit,
            fog: material.fog,
            blend: material.blend,
            reduced: material.is_reduced(),
            draw_order: false,
        }
    }
}

pub struct Entry {
    /// The entry points and their structs. What they use is still in the linker.
    pub text: String,
    sections: Sections,
    pub attributes: Vec<VertexAttribute>,
    /// What the whole shader reads of the host's groups, in their order.
    pub bindings: Vec<HostBinding>,
}

impl Entry {
    /// Its text with all that is left in the linker, by kind of declaration.
    pub fn with_host(&self, linker: &mut Linker) -> Sections {
        self.sections.clone().then(linker.take_sections_if(|_| true))
    }

    pub fn write(linker: &mut Linker, interface: &Interface, options: &EntryOptions) -> Entry {
        Entry::from_template(if options.screen { SCREEN } else { SURFACE }, linker, interface, options)
    }

    /// The template of a surface's entry points, with another fragment stage.
    pub fn surface_template_with(fragment_stage: &str) -> String {
        let (vertex_stage, _) = SURFACE.split_once("@fragment").expect("the template has a fragment stage");
        [vertex_stage, fragment_stage].concat()
    }

    /// `template` has the flags and placeholders of `shaders/host/surface.wgsl`.
    pub fn from_template(template: &str, linker: &mut Linker, interface: &Interface, options: &EntryOptions) -> Entry {
        let varyings = || interface.varyings.iter().map(|varying| &varying.name);
        let mut vertex_stage = String::new();
        if let Some(call) = &interface.vertex_call {
            vertex_stage = fill_inputs(linker, &interface.vertex_inputs, false) + &format!("let result = {call};\n");
            vertex_stage.extend(varyings().map(|name| format!("v.{name} = result.{name};\n")));
            vertex_stage += if interface.has_offset { "v.position += result.offset;\n" } else { "" };
        }
        let read_per_vertex = linker.varyings();
        let mut fragment_inputs = fill_inputs(linker, &interface.fragment_inputs, !interface.varyings.is_empty());
        fragment_inputs.extend(varyings().map(|name| format!("in.{name} = v.{name};\n")));
        let varying_fields = interface.varyings.iter().zip(FIRST_VARYING..);
        let varying_fields: String = varying_fields
            .map(|(Varying { name, width }, at)| format!("@location({at}) {name}: {},\n", number_type(*width)))
            .collect();

        let fields = linker.varyings();
        let to_eye = options.fog || fields.iter().any(|field| field == "to_eye");
        let output = fragment_output(options.blend, options.fog);
        let is_set = |flag: &str| match flag {
            "corner" => options.faces_camera,
            "draw_order" => options.draw_order,
            "lit" => options.lit,
            "reduced" => options.reduced,
            "fragment_output" => output.is_some(),
            "to_eye" | "position" if to_eye => true,
            "vertex_to_eye" => read_per_vertex.iter().any(|field| field == "to_eye"),
            "vertex_pixel" => read_per_vertex.iter().any(|field| field == "clip"),
            "front_face" => linker.names().contains("is_front_face"),
            "sample_index" => linker.names().contains("depth_sample"),
            field => fields.iter().any(|used| used == field),
        };
        let is_read = |attribute: &VertexAttribute| *attribute == VertexAttribute::Position || is_set(attribute.name());
        let attributes = VertexAttribute::ALL.into_iter().filter(|attribute| !options.screen && is_read(attribute));
        let attributes = attributes.collect();
        let vertex_fields =
            VertexAttribute::ALL.map(|attribute| (format!("{}_attribute", attribute.name()), attribute.wgsl_field()));
        let eye_location = (FIRST_VARYING + interface.varyings.len()).to_string();
        let call = &interface.fragment_call;
        let fragment_color = match options.lit {
            true => format!("let surface = {call};\nlet color = vec4f(shade(surface, v.position), surface.alpha);"),
            false => format!("let color = {call};"),
        };
        let mut values = vec![
            ("varying_fields", varying_fields.as_str()),
            ("eye_location", &eye_location),
            ("vertex_stage", &vertex_stage),
            ("fragment_inputs", &fragment_inputs),
            ("sample_index", if is_set("sample_index") { ", @builtin(sample_index) index: u32" } else { "" }),
            ("fragment_call", call),
            ("fragment_color", &fragment_color),
            ("fragment_output", output.as_deref().unwrap_or_default()),
        ];
        values.extend(vertex_fields.iter().map(|(placeholder, field)| (placeholder.as_str(), field.as_str())));
        let mut sections = Sections::default();
        for item in Module::split(&expand(template, is_set, &values)) {
            let doc: String = item.doc.iter().map(|(_, line)| format!("// {line}\n")).collect();
            sections.add(&(doc + &linker.rewrite(&item.text, &item.locals, Variant::PLAIN)));
        }
        linker.flush();
        // A target's host may declare a variable of the same name that is no binding.
        let is_bound =
            |name: &str| linker.names().contains(name) && linker.item(name).is_some_and(|item| item.is_binding);
        let bindings = HostBinding::ALL.into_iter().filter(|binding| is_bound(binding.name())).collect();
        Entry { text: sections.declarations() + &sections.functions, sections, attributes, bindings }
    }
}

/// Statements that make `in` from the varyings `v`.
fn fill_inputs(linker: &mut Linker, fields: &[Name], always: bool) -> String {
    let mut text = String::from(if always || !fields.is_empty() { "var in: Inputs;\n" } else { "" });
    for field in fields {
        let function = input_function(field);
        let item = linker.item(&function).expect("nodes are checked against the inputs");
        let expression = Header::parse(&item.text).and_then(|header| header.expression());
        let value = linker.rewrite(expression.unwrap_or(&format!("{function}(v)")), &[], Variant::PLAIN);
        text += &format!("in.{field} = {value};\n");
    }
    text
}
