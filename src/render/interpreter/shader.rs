//! Generates an interpreter's WGSL.

use super::code::StageCodes;
use super::dispatch;
use super::features::{Features, Output};
use super::opcode_set::OpcodeSet;
use super::statements::Statements;
use super::tape::{FIRST_VARYING_WORD, Tape};
use super::unrolled;
use crate::codegen::{
    Entry, Group, Image, Interface, MaterialBinding, Space, Table, Varying, declare_bindings, environment_items,
    linker_for, reduced_items,
};
use crate::compile::MAX_VARYINGS;
use crate::wgsl::{Module, Variant, expand};
use smol_str::format_smolstr;

const MAIN: &str = include_str!("../../../shaders/render/interpreter.wgsl");
const CAPTURE: &str = include_str!("../../../shaders/render/capture.wgsl");
const G_BUFFER: &str = include_str!("../../../shaders/render/g_buffer.wgsl");
const PREPASS: &str = include_str!("../../../shaders/render/prepass.wgsl");
const DEFERRED: &str = include_str!("../../../shaders/render/deferred.wgsl");

/// No pixel runs more steps, so no tape can hang the GPU.
pub const MOST_STEPS: u64 = 400_000;
/// Up to here registers are chosen by comparisons, which keeps them out of memory.
const FEW_REGISTERS: u32 = 16;

/// How a shader runs its steps.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// Those of any tape.
    Loop,
    /// Just these, as ordinary statements that read their constants from this tape.
    Unrolled(&'a StageCodes, &'a Tape),
}

pub fn write(opcode_set: &OpcodeSet, features: Features, form: Form) -> (String, Vec<MaterialBinding>) {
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
    let has_results = features.output == Output::Results;
    if has_results {
        linker.require("is_front_face", Variant::PLAIN);
        linker.require("raw_scene_depth", Variant::PLAIN);
    } else if features.output != Output::Forward {
        Module::split(G_BUFFER).iter().for_each(|item| linker.add(item));
    }

    let varyings: Vec<Varying> = (0..if features.vertex { MAX_VARYINGS } else { 0 })
        .map(|index| Varying { name: format_smolstr!("varying_{index}"), width: 4 })
        .collect();
    let mut code = String::new();
    for is_vertex in [false].into_iter().chain(features.vertex.then_some(true)) {
        let name = if is_vertex { "run_vertex" } else { "run_fragment" };
        let mut statements = Statements { linker: &mut linker, images: &images, is_vertex };
        code += &match form {
            Form::Unrolled(codes, tape) => {
                unrolled::function(name, codes.both()[usize::from(is_vertex)], tape, &mut statements)
            }
            Form::Loop => dispatch::function(name, opcode_set, features, &mut statements),
        };
    }
    // `Inputs` needs a field even if no opcode reads one.
    let mut inputs = linker.inputs();
    if inputs.is_empty() {
        inputs.push("time".into());
    }
    let order = if features.entry.draw_order { "v.order" } else { "vec2u()" };
    let fragment_call = match features.output {
        Output::Results => format!("capture_fragment(in, v.clip, {order})"),
        Output::Deferred => "interpret_fragment(in, is_wanted)".into(),
        Output::Forward | Output::Prepass => "interpret_fragment(in, true)".into(),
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
    let varying_operands: Vec<_> = (0..MAX_VARYINGS)
        .map(|index| format!("operand(tape[{}][{}])", FIRST_VARYING_WORD + index / 4, index % 4))
        .collect();
    let kept_outputs = opcode_set.kept_outputs();
    let read_output = |at| format!("value = select(value, kept_outputs[{at}], index == {at}.0);\n");
    let values: [(&str, &str); 8] = [
        ("kept_outputs", &kept_outputs.to_string()),
        ("read_output", &String::from_iter((1..kept_outputs).map(read_output))),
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
        "kept_outputs" => kept_outputs > 0,
        "results" => has_results,
        "vertex" => features.vertex,
        _ => features.entry.lit,
    };
    let main = expand(MAIN, is_set, &values) + if has_results { CAPTURE } else { "" };
    code.extend(Module::split(&main).iter().flat_map(|item| [item.text.as_str(), "\n"]));
    code.extend([declare_bindings(Group::default(), &bindings, &images), interface.structs(&linker)]);
    let entry = match features.output {
        Output::Forward | Output::Results => Entry::write(&mut linker, &interface, &features.entry),
        Output::Prepass => {
            Entry::from_template(&Entry::surface_template_with(PREPASS), &mut linker, &interface, &features.entry)
        }
        Output::Deferred => Entry::from_template(DEFERRED, &mut linker, &interface, &features.entry),
    };
    code += &entry.text;
    code += &linker.take_text();
    (code, bindings)
}
