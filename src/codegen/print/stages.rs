//! A whole WGSL shader, with its bindings and entry points, for OpenGL and for Direct3D 12.

use super::language::Language;
use super::options::{PrintOptions, Unsupported};
use super::printer::finish;
use super::read::Reader;
use super::transform::pad_uniforms;
use super::tree::{Attributes, Id, Kind, Tree};
use super::types::{Texture, Type};
use super::write::Writer;
use heck::ToUpperCamelCase;

/// Both entry points in one text. A binding's group is its register space.
pub fn print_hlsl(wgsl: &str, entry_points: &[&str]) -> Result<String, Unsupported> {
    let options = PrintOptions::new(Language::Hlsl, entry_points);
    let mut reader = Reader::new(wgsl, &options)?;
    pad_uniforms(&mut reader.tree);
    let tree = finish(reader, &options)?;
    let mut writer = Writer::new(&tree, Language::Hlsl);
    writer.has_semantics = true;
    Ok(whole_text(writer, "", |writer, id| {
        let (symbol, declared) = (&tree[id], writer.typed(&tree[id].name, &tree[id].ty));
        let [index, space] = ["binding", "group"].map(|name| symbol.attributes.get(name).unwrap_or_default());
        match symbol.ty {
            Type::Struct(_) => {
                format!("cbuffer {} : register(b{index}, space{space}) {{ {declared}; }};", block_name(&symbol.name))
            }
            Type::Texture(_) => format!("{declared} : register(t{index}, space{space});"),
            _ => format!("{declared} : register(s{index}, space{space});"),
        }
    }))
}

/// One entry point as `main`, without the line of `#version`. `slot_of` gives the `binding` for a variable's name.
pub fn print_glsl(wgsl: &str, entry_point: &str, slot_of: impl Fn(&str) -> u8) -> Result<String, Unsupported> {
    let signature = Reader::new(wgsl, &PrintOptions::new(Language::Glsl, &[entry_point]))?.tree;
    let main = Main::around(&signature, signature.roots[0]);
    let options =
        PrintOptions { externs: &main.externs, inline: &[entry_point], ..PrintOptions::new(Language::Glsl, &["main"]) };
    let tree = finish(Reader::new(&format!("{wgsl}\n{}", main.wgsl), &options)?, &options)?;
    Ok(whole_text(Writer::new(&tree, Language::Glsl), &main.interface, |writer, id| {
        let (name, declared) = (&tree[id].name, writer.typed(&tree[id].name, &tree[id].ty));
        match tree[id].ty {
            Type::Struct(_) => {
                format!("layout(std140, binding = {}) uniform {} {{ {declared}; }};", slot_of(name), block_name(name))
            }
            Type::Texture(Texture::Depth) => {
                format!("layout(binding = {}) uniform sampler2DShadow {name};", slot_of(name))
            }
            _ => format!("layout(binding = {}) uniform {declared};", slot_of(name)),
        }
    }))
}

fn block_name(variable: &str) -> String {
    format!("{}Block", variable.to_upper_camel_case())
}

fn whole_text(mut writer: Writer, interface: &str, declare: impl Fn(&Writer, Id) -> String) -> String {
    let tree = writer.tree;
    for id in writer.own(Kind::Struct) {
        writer.struct_declaration(id);
    }
    let place = |id: Id| ["group", "binding"].map(|name| tree[id].attributes.get(name)?.parse::<u32>().ok());
    let mut bindings: Vec<Id> = tree.reached().into_iter().filter(|id| place(*id)[1].is_some()).collect();
    bindings.sort_by_key(|id| place(*id));
    for lines in [bindings.iter().map(|id| declare(&writer, *id) + "\n").collect(), interface.to_owned()] {
        for line in lines.lines() {
            writer.line(line);
        }
        if !lines.is_empty() {
            writer.blank_line();
        }
    }
    writer.values_and_helpers();
    for root in &tree.roots {
        writer.function(*root);
        writer.blank_line();
    }
    writer.take().trim_end().to_owned() + "\n"
}

/// GLSL's `main`, which gives an entry point its inputs from variables and stores its outputs in others.
#[derive(Default)]
struct Main {
    wgsl: String,
    externs: String,
    /// The declarations of those variables, in GLSL.
    interface: String,
    is_vertex: bool,
}

impl Main {
    fn around(tree: &Tree, entry_point: Id) -> Main {
        let entry = &tree[entry_point];
        let mut main = Main { is_vertex: entry.attributes.get("vertex").is_some(), ..Main::default() };
        let mut args = Vec::new();
        for parameter in tree.declaration(entry_point).parameters.iter().map(|id| &tree[*id]) {
            args.push(match parameter.ty {
                Type::Struct(id) => {
                    let fields = tree.fields(&parameter.ty).iter();
                    let values: Vec<_> =
                        fields.map(|field| main.input(&field.name, &field.ty, &field.attributes)).collect();
                    format!("{}({})", tree[id].name, values.join(", "))
                }
                _ => main.input(&parameter.name, &parameter.ty, &parameter.attributes),
            });
        }
        let call = format!("{}({})", entry.name, args.join(", "));
        let position = Attributes(vec![("builtin".into(), "position".into())]);
        let color = Attributes(vec![("location".into(), "0".into())]);
        let mut body = String::new();
        if tree.fields(&entry.ty).is_empty() {
            let attributes = if main.is_vertex { &position } else { &color };
            body += &format!("{} = {call};", main.output("color", &entry.ty, attributes));
        } else {
            body += &format!("let outputs = {call};");
        }
        for field in tree.fields(&entry.ty) {
            body += &format!("{} = outputs.{};", main.output(&field.name, &field.ty, &field.attributes), field.name);
        }
        Main { wgsl: format!("fn main() {{ {body} }}"), ..main }
    }

    fn input(&mut self, name: &str, ty: &Type, attributes: &Attributes) -> String {
        let (variable, wgsl_type) = match attributes.get("builtin") {
            Some("position") => ("gl_FragCoord", "vec4f"),
            Some("front_facing") => ("gl_FrontFacing", "bool"),
            Some("sample_index") => ("gl_SampleID", "i32"),
            Some(_) => ("gl_VertexID", "i32"),
            None => return self.declare("in", if self.is_vertex { "a" } else { "v" }, name, ty, attributes),
        };
        self.externs += &format!("var {variable}: {wgsl_type};");
        format!("{}({variable})", Language::Wgsl.plain_type(ty))
    }

    fn output(&mut self, name: &str, ty: &Type, attributes: &Attributes) -> String {
        if attributes.get("builtin").is_none() {
            return self.declare("out", if self.is_vertex { "v" } else { "frag" }, name, ty, attributes);
        }
        self.externs += "var gl_Position: vec4f;";
        "gl_Position".into()
    }

    fn declare(&mut self, direction: &str, prefix: &str, name: &str, ty: &Type, attributes: &Attributes) -> String {
        let variable = Language::Glsl.allowed_name(&format!("{prefix}_{name}"));
        let location = attributes.get("location").unwrap_or_default();
        self.interface +=
            &format!("layout(location = {location}) {direction} {} {variable};\n", Language::Glsl.plain_type(ty));
        self.externs += &format!("var {variable}: {};", Language::Wgsl.plain_type(ty));
        variable.into()
    }
}
