//! Generates an interpreter's WGSL. Its cases call the same node functions as a compiled shader.

use super::tape::{FIRST_CALL, FIRST_VARYING};
use super::vocabulary::{Opcode, Vocabulary};
use crate::codegen::{
    Entry, EntryOptions, Group, Image, Interface, MaterialBinding, Space, Table, Varying, declare_bindings,
    indexed_gradient, linker_for,
};
use crate::compile::{MAX_ITERATIONS, MAX_VARYINGS};
use crate::library::{Argument, Type};
use crate::wgsl::{Header, Linker, Module, RESTART_LOOPS, Variant, expand};
use smol_str::format_smolstr;

const MAIN: &str = include_str!("../../../shaders/render/interpreter.wgsl");
const LOOP: &str = include_str!("../../../shaders/render/interpreter_loop.wgsl");

/// No pixel runs more steps, so no tape can hang the GPU.
pub const MOST_STEPS: u64 = 400_000;
/// Up to here registers are chosen by comparisons, which keeps them out of memory.
const FEW_REGISTERS: u32 = 16;

/// What an interpreter shader does around the tape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Duties {
    pub entry: EntryOptions,
    /// It runs a tape for each vertex too.
    pub vertex: bool,
    /// It stores values in group 3 and draws nothing.
    pub results: bool,
}

pub fn write(vocabulary: &Vocabulary, duties: Duties) -> (String, Vec<MaterialBinding>) {
    let mut linker = linker_for(vocabulary.opcodes.iter().map(|opcode| &*opcode.function), None);
    let image = |index: usize| {
        let [texture, sampler] = ["texture", "sampler"].map(|kind| format_smolstr!("tape_{kind}_{index}"));
        Image { slot: index, texture, sampler, is_volume: index >= vocabulary.textures }
    };
    let images: Vec<Image> = (0..vocabulary.textures + vocabulary.volumes).map(image).collect();
    let space = if vocabulary.is_long { Space::Storage } else { Space::Uniform };
    let tables = [Table::Tape, Table::Gradients].map(|table| MaterialBinding::Table(table, space));
    let bindings = MaterialBinding::list(tables, &images);
    linker.require("Gradient", Variant::PLAIN);

    let varyings: Vec<Varying> = (0..if duties.vertex { MAX_VARYINGS } else { 0 })
        .map(|index| Varying { name: format_smolstr!("varying_{index}"), width: 4 })
        .collect();
    let mut code = String::new();
    for (name, is_vertex) in
        [("run_fragment", false), ("run_vertex", true)].into_iter().take(1 + usize::from(duties.vertex))
    {
        let calls = vocabulary
            .opcodes
            .iter()
            .map(|opcode| call(opcode, is_vertex, (vocabulary, &images), &mut linker))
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
            ("most_passes", &format!("{MAX_ITERATIONS}.0")),
        ];
        code += &expand(LOOP, |flag| if flag == "vertex" { is_vertex } else { duties.results && !is_vertex }, &values);
    }
    // `Inputs` needs a field even if no opcode reads one.
    let mut inputs = linker.inputs();
    inputs.extend(inputs.is_empty().then(|| "time".into()));
    let interface = Interface {
        fragment_call: "interpret_fragment(in, v.clip)".into(),
        vertex_call: duties.vertex.then(|| "interpret_vertex(in)".into()),
        vertex_inputs: if duties.vertex { inputs.clone() } else { Vec::new() },
        fragment_inputs: inputs,
        has_offset: true,
        varyings,
    };

    let registers = 0..vocabulary.registers - 1;
    let varying_operands: Vec<_> =
        (0..MAX_VARYINGS).map(|index| format!("operand(tape[{}][{}])", 4 + index / 4, index % 4)).collect();
    let values: [(&str, &str); 6] = [
        ("registers", &vocabulary.registers.to_string()),
        ("registers_u", &format!("{}u", vocabulary.registers)),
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
        ("fragment_result", if duties.entry.lit { "Surface" } else { "vec4f" }),
        ("varying_operands", &varying_operands.join(", ")),
    ];
    let is_set = |flag: &str| match flag {
        "few_registers" => vocabulary.registers <= FEW_REGISTERS,
        "results" => duties.results,
        "vertex" => duties.vertex,
        _ => duties.entry.lit,
    };
    code.extend(Module::split(&expand(MAIN, is_set, &values)).iter().flat_map(|item| [item.text.as_str(), "\n"]));
    code.extend([
        declare_bindings(Group::default(), &bindings, &images),
        interface.structs(&linker),
        Entry::write(&mut linker, &interface, &duties.entry).text,
    ]);
    code += &linker.take_text();
    (code, bindings)
}

/// The statements that put the opcode's result in `out`, from the operands `a`, `b`, `c` and those in the words after.
fn call(
    opcode: &Opcode,
    is_vertex: bool,
    (vocabulary, images): (&Vocabulary, &[Image]),
    linker: &mut Linker,
) -> String {
    let function = &*opcode.function;
    let variant = Variant { width: opcode.width, flat: opcode.flat || is_vertex, blend: opcode.blend };
    let is_image = |ty: &&Type| matches!(ty, Type::Texture | Type::Volume);
    let image = |input: usize| {
        let index = usize::from(opcode.images[function.inputs[..input].iter().filter(is_image).count()]);
        &images[index + if function.inputs[input] == Type::Volume { vocabulary.textures } else { 0 }]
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
