//! The declarations that differ from graph to graph, other than its shaders. `shaders/three/graph.d.ts` lists them.

use super::assets::{Encoding, ImageFile, MeshFile};
use super::exporter::Three;
use super::plan::Plan;
use super::presets;
use super::script::{Declaration, comment, number, numbers, quoted};
use crate::base::{Filter, GradientBlend, Value, Wrap};
use crate::codegen::VertexAttribute;
use crate::compile::Slot;
use crate::document::{Blend, Cull};
use crate::export::exporter::OutputFile;
use crate::frame::COARSEST_BLOOM_HEIGHT;
use crate::scene::ParticleRandom;

pub(super) fn tables(plan: &Plan) -> Vec<Declaration> {
    let base = match (plan.renderer, plan.program.material.lit) {
        (Three::Nodes, false) => constant("NodeBase", "THREE.NodeMaterial"),
        (Three::Nodes, true) => constant("NodeBase", "THREE.MeshPhysicalNodeMaterial"),
        (Three::WebGl, false) => constant("WebGLBase", "THREE.ShaderMaterial"),
        (Three::WebGl, true) => constant("WebGLBase", "THREE.MeshStandardMaterial"),
    };
    let bloom = format!("{{ threshold: {}, coarsestHeight: {COARSEST_BLOOM_HEIGHT} }}", number(plan.bloom_threshold));
    let from_mesh = plan.program.params().iter().filter(|param| param.mesh_input.is_some());
    let from_mesh: Vec<String> = from_mesh.map(|param| quoted(&param.name)).collect();
    let mut tables = vec![
        constant("NAME", &quoted(&plan.program.name)),
        parameters(plan),
        constant("RENDER_STATE", &object(render_state(plan))),
        constant("OBJECT_SETTINGS", &object_settings(plan)),
        images("IMAGES", &plan.images),
        images("PRESET_IMAGES", &plan.preset_images.files),
        presets::table(plan),
        constant("BLOOM", &bloom),
        constant("MESH_PARAMETERS", &format!("[{}]", from_mesh.join(", "))),
    ];
    tables.extend(plan.mesh.iter().flat_map(mesh));
    tables.push(base);
    tables
}

fn constant(name: &str, value: &str) -> Declaration {
    Declaration::leaf(name, format!("const {name} = {value};"))
}

/// With a line for each entry.
fn object(entries: impl IntoIterator<Item = String>) -> String {
    format!("{{\n{}}}", entries.into_iter().map(|entry| format!("  {entry},\n")).collect::<String>())
}

/// A parameter's group, doc and range, on one line.
pub(super) fn describe(param: &Slot) -> String {
    let range = param.range.map(|(low, high)| format!("From {low} to {high}.")).unwrap_or_default();
    let group = if param.group.is_empty() { String::new() } else { format!("[{}] ", param.group) };
    comment(&format!("{group}{} {range}", param.doc))
}

fn parameters(plan: &Plan) -> Declaration {
    let mut text = String::from("function addParameters(graph) {\n");
    let mut mentions = Vec::new();
    for (slot, param) in plan.program.params().iter().enumerate() {
        let (function, arguments) = parameter_call(plan, slot, &mut mentions).unwrap_or(("addUnused", String::new()));
        let description = describe(param);
        if !description.is_empty() {
            text += &format!("  // {description}\n");
        }
        let arguments = if arguments.is_empty() { arguments } else { format!(", {arguments}") };
        text += &format!("  {function}(graph, {}{arguments});\n", quoted(&param.name));
        mentions.push(function);
    }
    let is_parameter = |image: &&ImageFile| {
        let mut own = plan.shaders.uniforms.iter().filter(|(_, uniform)| uniform.name == image.uniform);
        own.any(|(slot, _)| plan.program.slots[*slot].param().is_some())
    };
    for image in plan.images.iter().filter(|image| !is_parameter(image)) {
        text += &format!("  addImage(graph, \"{}\");\n", image.uniform);
        mentions.push("addImage");
    }
    Declaration::leaf("addParameters", text + "}").mentioning(&mentions)
}

/// The function of `parameters.js` that adds a parameter, and its arguments after the name. `None` if it has no uniform.
fn parameter_call(plan: &Plan, slot: usize, mentions: &mut Vec<&str>) -> Option<(&'static str, String)> {
    let Plan { program, shaders, .. } = plan;
    let param = &program.slots[slot];
    if param.image.is_some() {
        let own = shaders.uniforms.iter().filter(|(slot, _)| program.slots[*slot].param() == Some(&param.name));
        let names: Vec<String> = own.map(|(_, uniform)| quoted(&uniform.name)).collect();
        return (!names.is_empty()).then(|| ("addTexture", format!("[{}]", names.join(", "))));
    }
    let uniform = quoted(shaders.uniform(slot)?);
    let range = || shaders.core.gradient_lookups.iter().find(|row| row.slot == slot).map(|row| numbers(&row.range));
    Some(match &param.declared(&param.value) {
        Value::Bool(is_on) => ("addChoice", format!("{uniform}, [false, true], {is_on}")),
        Value::Int(value) => ("addInteger", format!("{uniform}, {value}")),
        Value::Choice(chosen) => {
            let choices: Vec<String> = param.choices.iter().map(|choice| quoted(choice)).collect();
            ("addChoice", format!("{uniform}, [{}], {}", choices.join(", "), quoted(chosen)))
        }
        Value::Float(value) => ("addNumber", format!("{uniform}, {}", number(*value))),
        Value::Color(color) => ("addColor", format!("{uniform}, {}", numbers(color))),
        Value::Gradient(gradient) => {
            let blend = match gradient.blend {
                GradientBlend::Linear => "blendLinear",
                GradientBlend::Steps => "blendSteps",
                GradientBlend::Oklab => "blendOklab",
                GradientBlend::Srgb => "blendSrgb",
            };
            mentions.push(blend);
            let stop =
                |(position, color): &(f32, [f32; 4])| format!("    [{}, {}],\n", number(*position), numbers(color));
            let stops: String = gradient.sorted().iter().map(stop).collect();
            ("addGradient", format!("{uniform}, {}, {blend}, [\n{stops}  ]", range()?))
        }
        Value::Curve(curve) => {
            let points: Vec<String> = curve.points.iter().map(|point| numbers(point)).collect();
            ("addCurve", format!("{uniform}, {}, [{}]", range()?, points.join(", ")))
        }
        vector => ("addVector", format!("{uniform}, {}", numbers(vector.components()))),
    })
}

fn render_state(plan: &Plan) -> Vec<String> {
    let material = plan.program.material;
    let is_screen = plan.program.is_screen();
    let blending = match material.blend {
        Blend::Opaque => "No",
        Blend::Alpha | Blend::Premultiplied => "Normal",
        Blend::Additive => "Additive",
        Blend::Multiply => "Multiply",
    };
    let side = match material.cull {
        _ if is_screen => "Double",
        Cull::Back => "Front",
        Cull::Front => "Back",
        Cull::Off => "Double",
    };
    let mut state = vec![
        format!("transparent: {}", plan.is_late()),
        format!("blending: THREE.{blending}Blending"),
        format!("premultipliedAlpha: {}", material.blend != Blend::Opaque),
        format!("side: THREE.{side}Side"),
        format!("forceSinglePass: {}", is_screen || !material.draws_back_faces_first()),
        format!("depthTest: {}", material.depth_test && !is_screen),
        format!("depthWrite: {}", material.blend == Blend::Opaque && !is_screen),
        format!("fog: {}", plan.is_set("fog")),
    ];
    // What it reads of a canvas is tone-mapped already, and a tint is not light.
    if plan.renderer == Three::WebGl && plan.is_set("screen|multiply") {
        state.push("toneMapped: false".into());
    }
    state
}

fn object_settings(plan: &Plan) -> String {
    let order = (plan.render_order() != 0.0).then(|| format!("renderOrder: {}", plan.render_order()));
    let culling = plan.is_unbounded().then(|| "frustumCulled: false".to_owned());
    let settings: Vec<String> = order.into_iter().chain(culling).collect();
    if settings.is_empty() { "{}".into() } else { format!("{{ {} }}", settings.join(", ")) }
}

/// In the form that bundlers follow. They take the path as it is written, so no more is encoded than must be.
fn url(file: &OutputFile) -> String {
    let encode =
        |c: char| if "%#?\\".contains(c) || c.is_ascii_control() { format!("%{:02X}", c as u8) } else { c.into() };
    format!("new URL({}, import.meta.url)", quoted(&format!("./{}", file.name.chars().map(encode).collect::<String>())))
}

fn images(name: &str, images: &[ImageFile]) -> Declaration {
    let loader = |image: &ImageFile| match image.encoding {
        Encoding::Picture => "loadPicture",
        Encoding::Mipmaps => "loadMipmaps",
        Encoding::Volume => "loadVolume",
    };
    let entry = |image: &ImageFile| {
        let ImageFile { uniform, sampling, size, levels, is_float, is_color, .. } = image;
        let wrap = match sampling.wrap {
            Wrap::Repeat => "Repeat",
            Wrap::Clamp => "ClampToEdge",
            Wrap::Mirror => "MirroredRepeat",
        };
        let mut lines = vec![
            format!("url: {}, load: {}", url(&image.file), loader(image)),
            format!(
                "isColor: {is_color}, wrap: THREE.{wrap}Wrapping, isSmooth: {}, anisotropy: {}",
                sampling.filter == Filter::Linear,
                sampling.max_anisotropy
            ),
        ];
        if image.encoding != Encoding::Picture {
            lines.push(format!("layout: {{ size: {size:?}, levels: {levels}, isFloat: {is_float} }}"));
        }
        format!("{uniform}: {}", object(lines).replace('\n', "\n  "))
    };
    constant(name, &object(images.iter().map(entry))).mentioning(&Vec::from_iter(images.iter().map(loader)))
}

fn mesh(mesh: &MeshFile) -> Vec<Declaration> {
    let [min, max] = mesh.bounds.map(|corner| numbers(&corner.to_array()));
    let by_attribute = |value: fn(VertexAttribute) -> usize| {
        let present =
            VertexAttribute::ALL.into_iter().filter(|one| mesh.faces_camera || *one != VertexAttribute::Corner);
        present.map(|attribute| format!("{}: {}", attribute.name(), value(attribute))).collect::<Vec<_>>().join(", ")
    };
    let layout = [
        format!("stride: {}", VertexAttribute::STRIDE),
        format!("offsets: {{ {} }}", by_attribute(VertexAttribute::offset)),
        format!("components: {{ {} }}", by_attribute(|attribute| attribute.components().into())),
    ];
    let mut tables = vec![
        constant("MESH", &object([format!("url: {}", url(&mesh.file)), format!("min: {min}"), format!("max: {max}")])),
        constant("VERTEX_LAYOUT", &object(layout)),
    ];
    if let Some((emitter, eye)) = &mesh.particles {
        let fields = [
            format!("count: {}", emitter.count),
            format!("seed: {}", emitter.seed),
            format!("life: {}", number(emitter.life)),
            format!("area: {}", numbers(&emitter.area.to_array())),
            format!("velocity: {}", numbers(&emitter.velocity.to_array())),
            format!("spread: {}", numbers(&emitter.spread.to_array())),
            format!("size: {}", numbers(&emitter.size.to_array())),
            format!("turn: {}", number(emitter.turn)),
            format!("color: {}", numbers(&emitter.color)),
            format!(
                "random: {{ increment: \"{:#x}\", mask: \"{:#x}\" }}",
                ParticleRandom::INCREMENT,
                ParticleRandom::MASK
            ),
        ];
        tables.extend([constant("EMITTER", &object(fields)), constant("FIRST_EYE", &numbers(&eye.to_array()))]);
    }
    tables
}
