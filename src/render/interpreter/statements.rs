//! The WGSL of one step. It calls the same node functions as a compiled shader.

use super::opcode::Opcode;
use super::step::{Action, Control};
use crate::codegen::{Image, indexed_gradient};
use crate::compile::MAX_ITERATIONS;
use crate::library::{Argument, Type};
use crate::wgsl::{Header, Linker, RESTART_LOOPS, Variant};
use smol_str::format_smolstr;

pub struct Statements<'a, 'b> {
    pub linker: &'a mut Linker<'b>,
    /// The textures, and then the volumes.
    pub images: &'a [Image],
    pub is_vertex: bool,
}

impl Statements<'_, '_> {
    /// Those that put a step's result in `out`. `operand` gives the `vec4f` of the operand with an index.
    pub fn computing(&mut self, action: &Action, out: &str, operand: impl Fn(usize) -> String) -> String {
        let value = match action {
            Action::Call(opcode) => return self.call(opcode, out, operand),
            Action::Varying(index) => format!("in.varying_{index}"),
            Action::Control(Control::Move) => operand(0),
            Action::Control(Control::Pad) => format!("vec4f({}.xyz, 1.0)", operand(0)),
            Action::Control(Control::Select) => {
                format!("select({}, {}, {}.x != 0.0)", operand(2), operand(1), operand(0))
            }
            Action::Control(Control::StartLoop) => {
                format!("vec4f(floor(clamp({}.x, 0.0, {MAX_ITERATIONS}.0)), 0.0, 0.0, 0.0)", operand(0))
            }
            Action::Control(Control::FinishIteration) => {
                let [state, stop] = [0, 1].map(operand);
                format!("vec4f(select(max({state}.x - 1.0, 0.0), 0.0, {stop}.x != 0.0), {state}.y + 1.0, 0.0, 0.0)")
            }
            Action::Control(Control::Index) => format!("{}.yyyy", operand(0)),
            Action::Control(Control::Output) => format!("kept_output({}.x)", operand(0)),
            Action::Control(control) => unreachable!("{control:?} has no result"),
        };
        format!("{out} = {value};")
    }

    fn call(&mut self, opcode: &Opcode, out: &str, operand: impl Fn(usize) -> String) -> String {
        let Statements { linker, images, is_vertex } = self;
        let function = &*opcode.function;
        let variant = Variant { width: opcode.width, flat: opcode.flat || *is_vertex, blend: opcode.blend };
        let is_image = |ty: &&Type| matches!(ty, Type::Texture | Type::Volume);
        let image = |input: usize| {
            let index = opcode.images[function.inputs[..input].iter().filter(is_image).count()];
            let mut of_kind = images.iter().filter(|image| image.is_volume == (function.inputs[input] == Type::Volume));
            of_kind.nth(index.into()).expect("the set has the opcode's images")
        };
        let width = |ty: Type| ty.width().unwrap_or(opcode.width);
        let arguments = function.arguments.iter().map(|argument| match *argument {
            Argument::Inputs => "in".into(),
            Argument::Sampler(input) => image(input).sampler.to_string(),
            Argument::Port(input) if is_image(&&function.inputs[input]) => image(input).texture.to_string(),
            Argument::Port(input) => {
                let operand = operand(function.inputs[..input].iter().filter(|ty| !is_image(ty)).count());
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
        let padded = |value: &str, output: usize| {
            let field = function.fields.get(output).map(|field| format!(".{field}")).unwrap_or_default();
            format!("vec4f({value}{field}{})", ", 0.0".repeat(usize::from(4 - width(function.outputs[output]))))
        };
        let restart = function.has_open_loops.then(|| linker.require(RESTART_LOOPS, Variant::PLAIN)).flatten();
        let restart = restart.map(|name| format!("{name}(); ")).unwrap_or_default();
        let call = format!("{name}({arguments})");
        if let Some(output) = opcode.output {
            return format!("{restart}{out} = {};", padded(&call, output as usize));
        }
        let keep = |output| format!("kept_outputs[{output}] = {};", padded("outputs", output));
        format!("{{ {restart}let outputs = {call}; {} }}", String::from_iter((0..function.outputs.len()).map(keep)))
    }
}
