//! The functions that compute a graph. They have no bindings of their own, so every target can share them.
//!
//! They take the struct `Inputs` and their images as arguments, read the variable `params`, and call `host_`
//! functions for what they look up elsewhere in the scene.

use super::MaterialBinding;
use super::body::Body;
use super::calls::Calls;
use super::params::ParamLayout;
use crate::base::{Name, Value};
use crate::compile::{Id, Program, Schedule};
use crate::library::Library;
use crate::wgsl::{Header, Linker, Namer, Variant, comment_text, number_type, snake_case};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

/// A texture or volume that a shader reads, and the names of its two variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    /// Its index in the program's slots.
    pub slot: usize,
    pub texture: Name,
    pub sampler: Name,
    pub is_volume: bool,
}

impl Image {
    pub fn wgsl_type(&self) -> &'static str {
        if self.is_volume { "texture_3d<f32>" } else { "texture_2d<f32>" }
    }

    /// Its two bindings, if it is the image with this index.
    pub fn bindings(&self, index: usize) -> [MaterialBinding; 2] {
        [
            if self.is_volume { MaterialBinding::Volume(index) } else { MaterialBinding::Texture(index) },
            MaterialBinding::Sampler(index),
        ]
    }
}

/// What entry points need to know to call core functions.
#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// Gives linear RGBA, or a `Surface` if the material is lit. `in` is the name of the `Inputs`.
    pub fragment_call: String,
    /// The fields of `Inputs` that the fragment function reads, varyings aside.
    pub fragment_inputs: Vec<Name>,
    /// Gives a `VertexResult`, which has each varying, and `offset` if `has_offset`.
    pub vertex_call: Option<String>,
    pub vertex_inputs: Vec<Name>,
    pub has_offset: bool,
    /// Name and width. Each is a field of both `VertexResult` and `Inputs`.
    pub varyings: Vec<(Name, u8)>,
}

impl Interface {
    /// The structs `Inputs` and `VertexResult`, with only the fields in use.
    pub fn structs(&self, linker: &Linker) -> String {
        let mut fields = self.fragment_inputs.clone();
        fields.extend(self.vertex_inputs.iter().filter(|field| !self.fragment_inputs.contains(field)).cloned());
        let varyings: String =
            self.varyings.iter().map(|(name, width)| format!("    {name}: {},\n", number_type(*width))).collect();
        let mut text = String::new();
        if !fields.is_empty() || !varyings.is_empty() {
            text += "// What the graph reads of the surface and the scene.\nstruct Inputs {\n";
            for field in &fields {
                let item = linker.item(&format!("input_{field}")).expect("nodes are checked against the inputs");
                let ty = Header::parse(&item.text).and_then(|header| header.returns).unwrap_or_default();
                text += &format!("    // {}\n    {field}: {ty},\n", item.summary());
            }
            text.extend([if varyings.is_empty() { "" } else { "    // Computed per vertex.\n" }, &varyings, "}\n\n"]);
        }
        if self.vertex_call.is_some() {
            let offset =
                if self.has_offset { "    // Moves the vertex, in world space.\n    offset: vec3f,\n" } else { "" };
            text.extend(["struct VertexResult {\n", offset, &varyings, "}\n\n"]);
        }
        text
    }
}

pub struct Core {
    pub interface: Interface,
    pub params: ParamLayout,
    pub images: Vec<Image>,
    /// See [`Interface::structs`].
    pub structs: String,
    /// The fragment function, and the vertex function if there is one.
    pub functions: String,
    /// The node functions that they call. What those use of the host is still in the linker.
    pub helpers: String,
    /// Line of `functions` and node index.
    pub node_lines: Vec<(usize, u32)>,
}

/// The names of what lies outside a function's body.
pub(super) struct Names {
    params: ParamLayout,
    images: Vec<Image>,
    /// For each gradient's slot, its index in a live shader's `gradients`.
    gradients: FxHashMap<usize, usize>,
    pub varyings: FxHashMap<Id, Name>,
}

impl Names {
    /// What reads a slot that is not written in the code.
    pub fn variable(&self, program: &Program, slot: usize) -> Name {
        let value = &program.slots[slot].value;
        match value.lanes().len() {
            0 if value.path().is_some() => self.image(slot).texture.clone(),
            0 if !program.slots[slot].is_variable => Name::default(),
            0 if program.is_live => format_smolstr!("gradients[{}]", self.gradients[&slot]),
            4 if program.is_live => format_smolstr!("values[{slot}]"),
            lanes if program.is_live => format_smolstr!("values[{slot}].{}", &"xyz"[..lanes]),
            _ => format_smolstr!("params.{}", self.params.field(slot).field),
        }
    }

    pub fn image(&self, slot: usize) -> &Image {
        self.images.iter().find(|image| image.slot == slot).expect("every image in use has a name")
    }
}

/// A top-level name that no declaration of the library has either.
pub(super) fn free_name(namer: &mut Namer, linker: &Linker, stem: &str) -> Name {
    std::iter::repeat_with(|| namer.name(stem))
        .find(|name| linker.resolve(name, Variant::PLAIN).is_none())
        .expect("it never ends")
}

impl Core {
    pub fn write(program: &Program, linker: &mut Linker) -> Core {
        let mut top_level = Namer::default();
        let names = name_slots(program, &mut top_level, linker);
        let mut calls = Calls::default();
        calls.link(program, &program.fragment, &names, &mut top_level, linker);
        calls.link(program, &program.vertex, &names, &mut top_level, linker);
        // A variable may hide any top-level name that the function does not use.
        let mut locals = top_level.clone();
        linker
            .names()
            .iter()
            .map(Name::as_str)
            .chain(["in", "params", "values", "gradients"])
            .for_each(|name| locals.reserve(name));
        if program.material.lit {
            linker.require("Surface", Variant::PLAIN);
        }
        let params = if program.is_live { &[][..] } else { &names.params.fields };
        if params.iter().any(|field| field.wgsl_type == "Gradient") {
            linker.require("Gradient", Variant::PLAIN);
        }

        let varyings = program.fragment.varyings.iter().map(|id| (names.varyings[id].clone(), program[*id].width()));
        let mut interface = Interface {
            varyings: varyings.collect(),
            has_offset: program.outputs.offset.is_some(),
            ..Interface::default()
        };
        (interface.fragment_inputs, interface.vertex_inputs) = match program.vertex.is_empty() {
            true => (linker.fields("in"), Vec::new()),
            false => (inputs_of(program, &program.fragment), inputs_of(program, &program.vertex)),
        };
        let (mut functions, mut node_lines) = (String::new(), Vec::new());
        let (title, stem) =
            (comment_text(&program.name), snake_case(if program.is_live { "graph" } else { &program.name }));
        let mut open = |functions: &mut String, schedule: &Schedule, stage: &str, takes_inputs: bool, returns: &str| {
            let name = free_name(&mut top_level, linker, &format!("{stem}_{stage}"));
            let mut params = Vec::from_iter(takes_inputs.then_some(("in", "Inputs")));
            for image in program.image_slots([schedule]).into_iter().map(|slot| names.image(slot)) {
                params.extend([(image.texture.as_str(), image.wgsl_type()), (image.sampler.as_str(), "sampler")]);
            }
            let declared: Vec<_> = params.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
            let declared =
                if params.len() > 3 { format!("\n    {},\n", declared.join(",\n    ")) } else { declared.join(", ") };
            if !program.is_live {
                *functions += &format!("// {title}, for one {stage}.\n");
            }
            *functions += &format!("fn {name}({declared}) -> {returns} {{\n");
            format!("{name}({})", params.iter().map(|param| param.0).collect::<Vec<_>>().join(", "))
        };

        let takes_inputs = !interface.fragment_inputs.is_empty() || !interface.varyings.is_empty();
        let returns = if program.material.lit { "Surface" } else { "vec4f" };
        interface.fragment_call = open(&mut functions, &program.fragment, "fragment", takes_inputs, returns);
        let body = Body::write(
            (program, &program.fragment),
            (&calls, &names),
            locals.clone(),
            &mut functions,
            &mut node_lines,
        );
        return_color(program, body);
        if !program.vertex.is_empty() {
            let takes_inputs = !interface.vertex_inputs.is_empty();
            interface.vertex_call = Some(open(&mut functions, &program.vertex, "vertex", takes_inputs, "VertexResult"));
            let mut body =
                Body::write((program, &program.vertex), (&calls, &names), locals, &mut functions, &mut node_lines);
            let values: Vec<Name> =
                program.vertex_roots(&program.fragment).into_iter().map(|id| body.atom(id)).collect();
            body.statement(None, &["return VertexResult(", &values.join(", "), ");\n}\n"]);
        }

        let helpers = linker.take_text_if(|item| !Library::builtin().is_host(item));
        let structs = interface.structs(linker);
        Core { interface, params: names.params, images: names.images, structs, functions, helpers, node_lines }
    }
}

fn name_slots(program: &Program, top_level: &mut Namer, linker: &Linker) -> Names {
    let images = program.images().into_iter().map(|slot| {
        let (stem, is_volume) =
            (snake_case(&program.slots[slot].name), matches!(program.slots[slot].value, Value::Volume(_)));
        let stem = stem.trim_end_matches("_texture");
        let [texture, sampler] =
            ["texture", "sampler"].map(|kind| free_name(top_level, linker, &format!("{stem}_{kind}")));
        Image { slot, texture, sampler, is_volume }
    });
    let images = images.collect();
    let gradients = program.gradient_slots().zip(0..).collect();
    // The varyings share `Inputs` with the library's fields, and `Varyings` with the mesh's.
    let mut fields = Namer::default();
    ["clip", "color", "offset"].into_iter().for_each(|name| fields.reserve(name));
    let mut varying = |id: &Id| {
        let names = std::iter::repeat_with(|| fields.name(&program[*id].label));
        (*id, names.into_iter().find(|name| linker.item(&format!("input_{name}")).is_none()).expect("it never ends"))
    };
    Names {
        params: ParamLayout::of(program),
        images,
        gradients,
        varyings: program.fragment.varyings.iter().map(&mut varying).collect(),
    }
}

/// The fields of `Inputs` that one stage reads.
fn inputs_of(program: &Program, schedule: &Schedule) -> Vec<Name> {
    super::link_callees(program, program.callees_of([schedule])).fields("in")
}

fn return_color(program: &Program, mut body: Body) {
    let outputs = &program.outputs;
    let mut alpha = match outputs.alpha {
        Some(id) if let Some([alpha, ..]) = body.constant(id) => crate::wgsl::float_literal(alpha.clamp(0.0, 1.0)),
        Some(id) => format_smolstr!("saturate({})", body.atom(id)),
        None => "1.0".into(),
    };
    if let Some(clip) = outputs.alpha_clip {
        body.statement(None, &["if ", &alpha, " < ", &body.atom(clip), " { discard; }"]);
    }
    if program.material.blend == crate::document::Blend::Opaque {
        alpha = "1.0".into();
    }
    let mut values = vec![body.atom(outputs.color), alpha];
    values.extend(outputs.surface.iter().map(|(_, id)| body.atom(*id)));
    let value = match program.probe_width {
        Some(_) => values.swap_remove(0).to_string(),
        None => format!("{}({})", if program.material.lit { "Surface" } else { "vec4f" }, values.join(", ")),
    };
    body.statement(None, &["return ", &value, ";\n}\n"]);
}
