//! Generates an interpreter's WGSL. Its cases call the same node functions as a compiled shader.

use super::features::Features;
use super::opcode::Opcode;
use super::opcode_set::OpcodeSet;
use super::tape::{FIRST_CALL, FIRST_VARYING};
use crate::codegen::{
    Entry, Group, Image, Interface, MaterialBinding, Space, Table, Varying, declare_bindings, environment_items,
    indexed_gradient, linker_for, reduced_items,
};
use crate::compile::{MAX_ITERATIONS, MAX_VARYINGS};
use crate::library::{Argument, Type};
use crate::wgsl::{Header, Linker, Module, RESTART_LOOPS, Variant, expand};
use smol_str::format_smolstr;

const MAIN: &str = include_str!("../../../shaders/render/interpreter.wgsl");
const CAPTURE: &str = include_str!("../../../shaders/render/capture.wgsl");
const LOOP: &str = include_str!("../../../shaders/render/interpreter_loop.wgsl");

/// No pixel runs more steps, so no tape can hang the GPU.
pub const MOST_STEPS: u64 = 400_000;
/// Up to here registers are chosen by comparisons, which keeps them out of memory.
const FEW_REGISTERS: u32 = 16;

pub fn write(opcode_set: &OpcodeSet, features: Features) -> (String, Vec<MaterialBinding>) {
    let host =
        Module::new([environment_items(features.environment), reduced_items(features.entry.reduced)].concat(), None);
    let mut linker = linker_for(opcode_set.opcodes.iter().map(|opcode| &*opcode.function), Some(&host));
    let image = |index: usize| {
        let [texture, sampler] = ["texture", "sampler"].map(|kind| format_smolstr!("tape_{kind}_{index}"));
        Image { slot: index, texture, sampler, is_volume: index >= opcode_set.textures }
    };
    let images: Vec<Image> = (0..opcode_set.textures + opcode_set.volumes).map(image).collect();
    let space = if opcode_set.is_long { Space::Storage } else { Space::Uniform };
    let tables = [Table::Tape, Table::Gradients].map(|table| MaterialBinding::Table(table, space));
    let bindings = MaterialBinding::list(tables, &images);
    linker.require("Gradient", Variant::PLAIN);
    if features.results {
        linker.require("is_front_face", Variant::PLAIN);
        linker.require("raw_scene_depth", Variant::PLAIN);
    }

    let varyings: Vec<Varying> = (0..if features.vertex { MAX_VARYINGS } else { 0 })
        .map(|index| Varying { name: format_smolstr!("varying_{index}"), width: 4 })
        .collect();
    let mut code = String::new();
    for is_vertex in [false].into_iter().chain(features.vertex.then_some(true)) {
        let name = if is_vertex { "run_vertex" } else { "run_fragment" };
        let calls = opcode_set
            .opcodes
            .iter()
            .map(|opcode| call(opcode, is_vertex, opcode_set, &images, &mut linker))
            .zip(FIRST_CALL..);
        let reads = varyings
            .iter()
            .filter(|_| !is_vertex)
            .map(|varying| format!("out = in.{};", varying.name))
            .zip(FIRST_VARYING..);
        let cases: String =
            reads.chain(calls).map(|(statements, opcode)| format!("case {opcode}u: {{ {statements} }}\n")).collect();
        let values = [
            ("name", name),
            ("cases", &cases),
            ("most_steps", &format!("{MOST_STEPS}u")),
            ("most_iterations", &format!("{MAX_ITERATIONS}.0")),
        ];
        code +=
            &expand(LOOP, |flag| if flag == "vertex" { is_vertex } else { features.results && !is_vertex }, &values);
    }
    // `Inputs` needs a field even if no opcode reads one.
    let mut inputs = linker.inputs();
    if inputs.is_empty() {
        inputs.push("time".into());
    }
    let order = if features.entry.draw_order { "v.order" } else { "vec2u()" };
    let fragment_call = if features.results {
        format!("capture_fragment(in, v.clip, {order})")
    } else {
        "interpret_fragment(in)".into()
    };
    let interface = Interface {
        fragment_call,
        vertex_call: features.vertex.then(|| "interpret_vertex(in)".into()),
        vertex_inputs: if features.vertex { inputs.clone() } else { Vec::new() },
        fragment_inputs: inputs,
        has_offset: true,
        varyings,
    };

    let registers = 0..opcode_set.registers - 1;
    let varying_operands: Vec<_> =
        (0..MAX_VARYINGS).map(|index| format!("operand(tape[{}][{}])", 4 + index / 4, index % 4)).collect();
    let values: [(&str, &str); 6] = [
        ("registers", &opcode_set.registers.to_string()),
        ("registers_u", &format!("{}u", opcode_set.registers)),
        (
            "read_register",
            &registers
                .clone()
                .map(|at| format!("value = select(value, registers[{at}], register_index == {at}u);\n"))
                .collect::<String>(),
        ),
        (
            "write_register",
            &registers
                .map(|at| format!("registers[{at}] = select(registers[{at}], out, index == {at}u);\n"))
                .collect::<String>(),
        ),
        ("fragment_result", if features.entry.lit { "Surface" } else { "vec4f" }),
        ("varying_operands", &varying_operands.join(", ")),
    ];
    let is_set = |flag: &str| match flag {
        "few_registers" => opcode_set.registers <= FEW_REGISTERS,
        "results" => features.results,
        "vertex" => features.vertex,
        _ => features.entry.lit,
    };
    let main = expand(MAIN, is_set, &values) + if features.results { CAPTURE } else { "" };
    code.extend(Module::split(&main).iter().flat_map(|item| [item.text.as_str(), "\n"]));
    code.extend([
        declare_bindings(Group::default(), &bindings, &images),
        interface.structs(&linker),
        Entry::write(&mut linker, &interface, &features.entry).text,
    ]);
    code += &linker.take_text();
    (code, bindings)
}

/// The statements that put the opcode's result in `out`, from the operands `a`, `b`, `c` and those in the words after.
fn call(opcode: &Opcode, is_vertex: bool, opcode_set: &OpcodeSet, images: &[Image], linker: &mut Linker) -> String {
    let function = &*opcode.function;
    let variant = Variant { width: opcode.width, flat: opcode.flat || is_vertex, blend: opcode.blend };
    let is_image = |ty: &&Type| matches!(ty, Type::Texture | Type::Volume);
    let image = |input: usize| {
        let index = usize::from(opcode.images[function.inputs[..input].iter().filter(is_image).count()]);
        &images[index + if function.inputs[input] == Type::Volume { opcode_set.textures } else { 0 }]
    };
    let width = |ty: Type| ty.width().unwrap_or(opcode.width);
    let arguments = function.arguments.iter().map(|argument| match *argument {
        Argument::Inputs => "in".into(),
        Argument::Sampler(input) => image(input).sampler.to_string(),
        Argument::Port(input) if is_image(&&function.inputs[input]) => image(input).texture.to_string(),
        Argument::Port(input) => {
            let operand = match function.inputs[..input].iter().filter(|ty| !is_image(ty)).count() {
                index @ 0..3 => ["a", "b", "c"][index].to_owned(),
                index => format!("operand(tape[more + {}u][{}])", (index - 3) / 4, (index - 3) % 4),
            };
            match function.inputs[input] {
                Type::Gradient | Type::Curve => format!("u32({operand}.x)"),
                _ if let Some(cast) = function.cast(input) => cast.of(&format!("{operand}.x")),
                ty => format!("{operand}.{}", &"xyzw"[..width(ty).into()]),
            }
        }
    });
    let arguments = arguments.collect::<Vec<_>>().join(", ");

    let (item, variant) = linker.resolve(&function.name, variant).expect("a node's function is in its module");
    let header = Header::parse(&item.text).expect("a node is a function");
    let gradients: Vec<_> = header.gradients().map(indexed_gradient).collect();
    let name = if gradients.is_empty() {
        linker.require(&function.name, variant).expect("it was resolved")
    } else {
        let name = format_smolstr!("tape_{}", variant.name_of(item));
        linker.specialise(item, variant, &name, &gradients);
        name
    };
    let field = function.fields.get(opcode.output as usize).map(|field| format!(".{field}")).unwrap_or_default();
    let padding = ", 0.0".repeat(usize::from(4 - width(function.outputs[opcode.output as usize])));
    let restart = function.has_open_loops.then(|| linker.require(RESTART_LOOPS, Variant::PLAIN)).flatten();
    let restart = restart.map(|name| format!("{name}(); ")).unwrap_or_default();
    format!("{restart}out = vec4f({name}({arguments}){field}{padding});")
}
