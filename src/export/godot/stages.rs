//! The WGSL of `vertex()` and `fragment()`, around the core functions.

use crate::base::{Name, Problem};
use crate::codegen::{Interface, at_user_of};
use crate::compile::{Id, Op, Program};
use crate::document::{Blend, Cull, Material};
use crate::wgsl::{Header, Item, Linker, Module, TokenKind, Variant, expand, input_function, tokens};

const INPUTS: &str = include_str!("../../../shaders/godot/inputs.wgsl");
const SURFACE: &str = include_str!("../../../shaders/godot/surface.wgsl");
const ENDING: &str = include_str!("../../../shaders/godot/ending.gdshaderinc");
const SCREEN: &str = include_str!("../../../shaders/godot/screen.wgsl");

/// The inputs that `vertex()` works out if a stage reads them: the name, and the type in WGSL and in Godot.
pub const INPUT_VARYINGS: [(&str, &str, &str); 4] = [
    ("world_from_local", "mat4x4f", "flat mat4"),
    ("local_from_world", "mat4x4f", "flat mat4"),
    ("world_tangent", "vec4f", "vec4"),
    ("age_and_random", "vec2f", "vec2"),
];

/// Each field of `Surface` that is one number, its built-in, the least that it can be, and Godot's default.
const SURFACE_NUMBERS: [(&str, &str, f32, f32); 4] = [
    ("metallic", "METALLIC", 0.0, 0.0),
    ("roughness", "ROUGHNESS", 0.05, 1.0),
    ("specular", "SPECULAR", 0.0, 0.5),
    ("occlusion", "AO", 0.0, 1.0),
];

/// What the graph's scene asks of its shader.
#[derive(Clone, Copy, Default)]
pub struct StageOptions {
    pub faces_camera: bool,
    pub has_main_lamp: bool,
}

pub struct Stages {
    /// Not yet linked.
    pub text: String,
    pub has_vertex: bool,
}

impl Stages {
    /// `varyings` names each of the interface's.
    pub fn write(
        program: &Program,
        interface: &Interface,
        varyings: &[Name],
        options: StageOptions,
    ) -> Result<Stages, Problem> {
        let varyings = || interface.varyings.iter().map(|varying| &varying.name).zip(varyings);
        let stage = if program.is_screen() { "screen" } else { "fragment" };
        let mut fragment_inputs = String::new();
        if !interface.fragment_inputs.is_empty() || !interface.varyings.is_empty() {
            fragment_inputs = fill_inputs(program, stage, &interface.fragment_inputs, options)?;
        }
        fragment_inputs.extend(varyings().map(|(field, varying)| format!("in.{field} = {varying};\n")));

        let mut vertex_stage = String::new();
        if let Some(call) = &interface.vertex_call {
            if !interface.vertex_inputs.is_empty() {
                vertex_stage = fill_inputs(program, "vertex", &interface.vertex_inputs, options)?;
            }
            vertex_stage += &format!("let result = {call};\n");
            vertex_stage.extend(varyings().map(|(field, varying)| format!("{varying} = result.{field};\n")));
            if interface.has_offset {
                vertex_stage += "VERTEX += result.offset;\n";
            }
        }

        let both_stages = [fragment_inputs.as_str(), &vertex_stage].concat();
        let is_read = |name: &&str| tokens(&both_stages).any(|it| it.kind == TokenKind::Word && it.text == *name);
        let passed: Vec<&str> = INPUT_VARYINGS.into_iter().map(|(name, ..)| name).filter(is_read).collect();
        let material = program.material;
        let has_vertex = program.is_screen() || options.faces_camera || !vertex_stage.is_empty() || !passed.is_empty();
        let is_set = |flag: &str| match flag {
            "vertex" => has_vertex,
            "corner" => options.faces_camera,
            "two_passes" => material.draws_back_faces_first(),
            _ if has_blend_flag(program, flag) => true,
            varying => passed.contains(&varying),
        };
        let surface_outputs = surface_outputs(program);
        let values = [
            ("vertex_stage", vertex_stage.as_str()),
            ("fragment_inputs", &fragment_inputs),
            ("fragment_call", &interface.fragment_call),
            ("surface_outputs", &surface_outputs),
            ("alpha", if material.lit { "result.alpha" } else { "result.a" }),
            ("through_fog", if material.fog { " * visibility" } else { "" }),
        ];
        Ok(Stages { text: expand(if program.is_screen() { SCREEN } else { SURFACE }, is_set, &values), has_vertex })
    }

    /// Links what they use, and gives their text.
    pub fn link(&self, linker: &mut Linker) -> String {
        let link = |item: Item| linker.rewrite(&item.text, &item.locals, Variant::PLAIN) + "\n\n";
        Module::split(&self.text).into_iter().map(link).collect()
    }
}

/// Whether one of the templates' flags for lighting, blending and fog is set.
fn has_blend_flag(program: &Program, flag: &str) -> bool {
    let Material { blend, lit, fog, .. } = program.material;
    match flag {
        "lit" => lit,
        // A march's colour is its light over its alpha, and so is often far above 1.
        "unlit_march" => !lit && program.fragment.instructions().any(|id| matches!(program[id].op, Op::Loop(_))),
        "fog" => fog,
        "own_fog" => has_own_fog(program),
        "scaled_past_fog" => fog && !lit && matches!(blend, Blend::Additive | Blend::Premultiplied),
        "covers" => matches!(blend, Blend::Alpha | Blend::Premultiplied),
        "opaque" => blend == Blend::Opaque,
        "alpha" => blend == Blend::Alpha,
        "additive" => blend == Blend::Additive,
        "premultiplied" => blend == Blend::Premultiplied,
        "multiply" => blend == Blend::Multiply,
        _ => false,
    }
}

/// Printed functions, of which `fragment()` is the last, with the lines that depend on the renderer.
pub fn with_ending(program: &Program, functions: &str) -> String {
    let ending = expand(ENDING, |flag| !program.is_screen() && has_blend_flag(program, flag), &[]);
    functions.trim_end().trim_end_matches('}').to_owned() + &ending.replace('%', "#")
}

/// Whether the shader writes `FOG`. Godot's own fades every colour to the fog's, and lighting cannot be scaled past it.
pub fn has_own_fog(program: &Program) -> bool {
    let material = program.material;
    match material.blend {
        _ if program.is_screen() => false,
        Blend::Opaque | Blend::Alpha => false,
        Blend::Multiply => true,
        Blend::Additive => material.lit,
        Blend::Premultiplied => material.lit && material.fog,
    }
}

/// Statements that make `in`.
fn fill_inputs(program: &Program, stage: &str, fields: &[Name], options: StageOptions) -> Result<String, Problem> {
    let cull = program.material.cull;
    let is_set = |flag: &str| match flag {
        "back_faces" => cull != Cull::Back,
        "lamp" => options.has_main_lamp,
        _ => flag == stage,
    };
    let expression = |inputs: &Module, field: &str| {
        Some(Header::parse(&inputs.items.get(&input_function(field))?.text)?.expression()?.to_owned())
    };
    let plain = Module::parse(&expand(INPUTS, is_set, &[]));
    let shared = ["position", "screen_uv", "world_from_local"]
        .map(|field| (field, expression(&plain, field).expect("every stage has these")));
    let mut values: Vec<(&str, &str)> = shared.iter().map(|(field, value)| (*field, value.as_str())).collect();
    let front_face = match cull {
        Cull::Back => "1.0",
        Cull::Front => "0.0",
        Cull::Off => "f32(is_front())",
    };
    values.push(("front_face", front_face));
    let inputs = Module::parse(&expand(INPUTS, is_set, &values));
    let mut statements = String::from("var in: Inputs;\n");
    for field in fields {
        let Some(value) = expression(&inputs, field) else {
            let problem = Problem::error(format!("this reads `{field}`, which the export for Godot does not supply"));
            return Err(at_user_of(problem, program, &input_function(field)));
        };
        statements += &format!("in.{field} = {value};\n");
    }
    Ok(statements)
}

/// Statements that give Godot's lighting each field of `Surface` that it would not have by default.
fn surface_outputs(program: &Program) -> String {
    let mut text = String::new();
    for (field, id) in &program.outputs.surface {
        if let Some((_, built_in, least, default)) = SURFACE_NUMBERS.into_iter().find(|number| number.0 == field) {
            text += &match constant(program, *id) {
                Some([value, ..]) if *value == default => continue,
                Some([value, ..]) if (least..=1.0).contains(value) => format!("{built_in} = result.{field};\n"),
                _ => format!("{built_in} = clamp(result.{field}, {least:?}, 1.0);\n"),
            };
        } else if field == "emission" {
            if !constant(program, *id).is_some_and(|color| color.iter().all(|channel| *channel == 0.0)) {
                text += "EMISSION = to_output(result.emission);\n";
            }
        } else if program.function_of(*id).is_none_or(|function| function.name != "node_normal") {
            text += "NORMAL = normalize((VIEW_MATRIX * vec4f(result.normal, 0.0)).xyz);\n";
        }
    }
    text
}

/// The components of a value that is written in the code.
pub fn constant(program: &Program, id: Id) -> Option<&[f32]> {
    let slot = &program.slots[program.slot_of(id)?];
    (!slot.is_variable).then(|| slot.value.components())
}
