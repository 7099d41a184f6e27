//! The HLSL file: the core functions inside the entry functions and host of `shaders/unity`, printed.

use super::functions::{CustomFunction, FunctionSlot, Peer, Stage, possible_slots, words};
use super::plan::{Plan, Shading};
use super::presets::{self, PresetMaterial};
use super::properties::{self, Property};
use crate::base::Problem;
use crate::codegen::{
    Core, Entry, EntryOptions, GradientParams, Language, PrintOptions, Printed, at_user_of, linker, print,
};
use crate::document::Blend;
use crate::wgsl::{Module, expand};
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

const HOST: &str = include_str!("../../../shaders/unity/host.wgsl");
const ENTRY: &str = include_str!("../../../shaders/unity/entry.wgsl");
const EXTERNS: &str = include_str!("../../../shaders/unity/externs.wgsl");
const PIPELINE: &str = include_str!("../../../shaders/unity/pipeline.hlsl");
const DERIVATIVES: &str = include_str!("../../../shaders/unity/derivatives.hlsl");

/// Macros of Unity's shader library that a variable could be named after.
const MACROS: &str = "real real2 real3 real4 real2x2 real2x3 real2x4 real3x2 real3x3 real3x4 real4x3 real4x4 \
    fixed fixed2 fixed3 fixed4 fixed2x2 fixed3x3 fixed4x4 PI TWO_PI FOUR_PI HALF_PI INV_PI INV_TWO_PI INV_FOUR_PI \
    INV_HALF_PI LOG2_E INV_SQRT2 SQRT2 FLT_EPS FLT_MIN FLT_MAX FLT_INF HALF_EPS HALF_MIN HALF_MAX INT_MAX UINT_MAX";

pub(super) struct Shader {
    pub text: String,
    pub properties: Vec<Property>,
    pub presets: Vec<PresetMaterial>,
    pub functions: Vec<CustomFunction>,
    /// Whether the graph's own nodes read the main light's shadow.
    pub reads_shadow: bool,
    /// Whether they read the other lights.
    pub reads_lamps: bool,
    pub warnings: Vec<Problem>,
}

pub(super) fn write(plan: &Plan) -> Result<Shader, Problem> {
    let program = plan.program;
    let host = Module::parse(&expand(HOST, |_| plan.shading == Shading::Fullscreen, &[]));
    let mut linker = linker(program, Some(&host));
    let core = Core::write_with(program, &mut linker, GradientParams::Lookup);
    let properties = properties::list(plan, &core);
    let presets = presets::list(plan, &core, &properties);
    let slots = possible_slots(&properties, &core.interface.varyings);
    let template = entry_template(plan, &core, &slots);
    let entry = Entry::from_template(&template, &mut linker, &core.interface, &EntryOptions::default());
    if let Some(binding) = entry.bindings.first() {
        let problem = Problem::error(format!("this reads the binding `{}`, which Unity does not have", binding.name()));
        return Err(at_user_of(problem, program, binding.name()));
    }
    let lookups: String = core.gradient_lookups.iter().map(|lookup| lookup.definition()).collect();
    let wgsl =
        format!("{}{}{}{lookups}{}{}", core.structs, core.functions, core.helpers, entry.text, linker.take_text());

    let mut stages = vec![(Stage::Fragment, "Fragment")];
    if core.interface.vertex_call.is_some() || plan.faces_camera() {
        stages.insert(0, (Stage::Vertex, "Vertex"));
    }
    let roots = Vec::from_iter(stages.iter().map(|(_, word)| format!("Unity{word}")));
    let roots = Vec::from_iter(roots.iter().map(String::as_str));
    let calls = core.interface.vertex_call.iter().chain([&core.interface.fragment_call]);
    let declarations = slots.iter().map(|slot| format!("@builtin var {}: {};\n", slot.name, slot.ty.wgsl()));
    let options = PrintOptions {
        externs: &format!("{EXTERNS}{}", String::from_iter(declarations)),
        aliases: &Vec::from_iter(properties.iter().flat_map(|property| property.aliases.clone())),
        inline: &Vec::from_iter(calls.filter_map(|call| call.split('(').next())),
        prefix: &format!("{}_", plan.stem.to_snake_case()),
        reserved: &Vec::from_iter(MACROS.split_whitespace()),
        flip_v: true,
        ..PrintOptions::new(Language::Hlsl, &roots)
    };
    let printed = print(&wgsl, &options).map_err(|unsupported| unsupported.blame(program))?;

    let mut code = printed.declarations.clone();
    let mut functions = Vec::new();
    for (stage, word) in stages {
        let root = printed.roots.iter().find(|root| root.name.ends_with(word)).expect("each root is printed");
        let function = CustomFunction::new(format!("{}{word}", plan.stem), stage, &slots, &root.body);
        code += &function.definition(&root.body);
        functions.push(function);
    }
    Ok(Shader {
        text: file_text(plan, &printed, &code),
        properties,
        presets,
        functions,
        reads_shadow: printed.uses("FogwireShadow"),
        reads_lamps: printed.uses("FogwireLampCount"),
        warnings: core.frozen_warnings(program),
    })
}

/// The template with all filled in but what [`Entry`] fills.
fn entry_template(plan: &Plan, core: &Core, slots: &[FunctionSlot]) -> String {
    let is_screen = plan.shading == Shading::Fullscreen;
    let has_fog = plan.program.material.fog && !is_screen;
    let is_set = |flag: &str| match flag {
        "screen" => is_screen,
        "lit" => plan.shading.is_lit(),
        "specular_workflow" => plan.shading == Shading::Specular,
        "fog" => has_fog,
        "corner" => plan.faces_camera(),
        "normal_faces_camera" => plan.faces_camera() || is_screen,
        "moves_vertices" => plan.faces_camera() || core.interface.has_offset,
        _ => unreachable!("the template has no flag `{flag}`"),
    };
    let interpolators = slots.iter().filter(|slot| slot.peer == Peer::Interpolator).zip(&core.interface.varyings);
    let writes = interpolators.clone().map(|(slot, varying)| format!("{} = v.{};\n", slot.name, varying.name));
    let reads = interpolators.map(|(slot, varying)| format!("v.{} = {};\n", varying.name, slot.name));
    let (base_color, alpha) = unlit_outputs(plan.program.material.blend, has_fog);
    let values = [
        ("write_interpolators", String::from_iter(writes)),
        ("read_interpolators", String::from_iter(reads)),
        ("base_color", base_color),
        ("alpha", alpha.into()),
    ];
    let kept = ["$varying_fields", "$vertex_stage", "$fragment_inputs", "$fragment_call"];
    let mut values = Vec::from_iter(values.iter().map(|(name, value)| (*name, value.as_str())));
    values.extend(kept.map(|placeholder| (&placeholder[1..], placeholder)));
    expand(ENTRY, is_set, &values)
}

/// Where alpha only scales the colour, the shader applies it: an 8-bit target would hold the colour to 1 first, and
/// only some of Unity's targets apply it under Multiply.
fn unlit_outputs(blend: Blend, has_fog: bool) -> (String, &'static str) {
    let in_fog = |fades_to: &str| {
        if has_fog { format!("mix(color.rgb, {fades_to}, haze.w)") } else { "color.rgb".into() }
    };
    match blend {
        Blend::Opaque | Blend::Alpha => (in_fog("haze.rgb"), "color.a"),
        Blend::Premultiplied => (in_fog("haze.rgb * color.a"), "color.a"),
        Blend::Additive => (format!("{} * color.a", in_fog("vec3f(0.0)")), "1.0"),
        Blend::Multiply => (format!("mix(vec3f(1.0), {}, color.a)", in_fog("vec3f(1.0)")), "1.0"),
    }
}

fn file_text(plan: &Plan, printed: &Printed, code: &str) -> String {
    let title = format!("{}: exported by Fogwire, for {}.", plan.program.name, plan.file("shadergraph"));
    let header = [title].into_iter().chain(plan.setup());
    let mut text: String = header.map(|line| Language::Hlsl.comment(&line).trim_end().to_owned() + "\n").collect();
    let mut body = String::new();
    for paragraph in PIPELINE.split("\n\n") {
        // Each has its own guard, since other exports in the same shader have it too.
        if let Some(function) = printed.externs.iter().find(|name| paragraph.contains(&format!(" {name}("))) {
            body += &guarded(function, &format!("{}\n", paragraph.trim_end()));
            body += "\n";
        }
    }
    let derivatives = ["ddy", "ddy_coarse", "ddy_fine"].into_iter();
    let derivatives = Vec::from_iter(derivatives.filter(|name| words(code).any(|word| word == *name)));
    for name in &derivatives {
        let function = format!("Fogwire{}", name.to_upper_camel_case());
        body += &guarded(&function, &DERIVATIVES.replace("$function", &function).replace("$name", name));
        body += &format!("#define {name} {function}\n\n");
    }
    body += code;
    body.extend(derivatives.iter().map(|name| format!("#undef {name}\n")));
    text += "\n";
    text + &guarded(&format!("{}Graph", plan.stem), &format!("\n{body}"))
}

fn guarded(name: &str, text: &str) -> String {
    let guard = format!("{}_INCLUDED", name.to_shouty_snake_case());
    format!("#ifndef {guard}\n#define {guard}\n{text}#endif\n")
}
