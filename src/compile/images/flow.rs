//! Follows uses backward, from the values that have them to the values that those are computed from.

use super::uses::{ComponentUses, Uses, add_uses};
use crate::compile::instruction::{Id, Instruction, Op};
use crate::compile::program::Program;
use crate::library::{Function, Library, Port, Type};
use rustc_hash::FxHashMap;

/// The library's inputs of these names take data, on whichever node.
const DATA_PORTS: [&str; 9] =
    ["uv", "uvw", "position", "normal", "direction", "light_dir", "view_dir", "height", "shininess"];
/// These nodes, and those whose op starts with `normal_`, take nothing but data.
const DATA_NODES: [&str; 7] =
    ["noise_texture", "triplanar_normal", "parallax", "parallax_occlusion", "tangent_to_world", "reflect", "refract"];

/// What a function does with one of its inputs.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Data,
    Mask,
    /// It is a colour, whatever becomes of the result.
    Color,
    /// Only a texture's size is read.
    Size,
    /// The result is the texture's four channels.
    Texels,
    /// Each component scales the same one of the result.
    Factor,
    /// Each component gives the same one of the result, 0 where it is 0.
    Shaped,
    /// Each component goes into the same one of the result.
    Term,
    /// `mix`'s `b`, and what `alpha_over` and `blend` lay on top.
    Layer,
    /// Each output is one component.
    Split,
    SplitAlpha,
    /// It becomes the result's components from this one on.
    Placed(usize),
    /// Any component may go into any of the result.
    Mixed,
}

/// Which read of a texture a value is computed from.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    None,
    Read(Id),
    Several,
}

pub struct Flow<'a> {
    program: &'a Program,
    /// For each input of each callee.
    roles: Vec<Vec<Role>>,
    sources: Vec<Source>,
    /// For each instruction.
    pub uses: Vec<ComponentUses>,
    /// By the number of a loop, and the index of one of its carried values.
    carried: FxHashMap<(u32, u32), ComponentUses>,
}

impl<'a> Flow<'a> {
    pub fn new(program: &'a Program, roots: impl IntoIterator<Item = (Id, Uses)>) -> Flow<'a> {
        let mut flow = Flow {
            program,
            roles: program.callees.iter().map(|callee| roles(&callee.function)).collect(),
            sources: Vec::with_capacity(program.instructions.len()),
            uses: vec![ComponentUses::default(); program.instructions.len()],
            carried: FxHashMap::default(),
        };
        for (id, instruction) in (0..).map(Id).zip(&program.instructions) {
            flow.sources.push(flow.source_of(id, instruction));
        }
        for (id, uses) in roots {
            flow.add(id, [uses; 4]);
        }
        while flow.propagate() {}
        flow
    }

    fn source_of(&self, id: Id, instruction: &Instruction) -> Source {
        if self.reads_texels(id) {
            return Source::Read(id);
        }
        instruction.args.iter().fold(Source::None, |all, arg| match (all, self.sources[arg.index()]) {
            (Source::None, only) | (only, Source::None) => only,
            (one, other) if one == other => one,
            _ => Source::Several,
        })
    }

    /// Whether the instruction's value is a texture's four channels.
    pub fn reads_texels(&self, id: Id) -> bool {
        matches!(self.program[id].op, Op::Call { callee, .. } if self.roles[callee as usize].contains(&Role::Texels))
    }

    fn add(&mut self, id: Id, mut uses: ComponentUses) {
        let width = usize::from(self.program[id].width().max(1));
        uses[width..].fill(Uses::NONE);
        add_uses(&mut self.uses[id.index()], uses);
    }

    /// Goes once through the program. Gives whether a loop carries something new back to its start.
    fn propagate(&mut self) -> bool {
        let program = self.program;
        let mut has_changed = false;
        for id in (0..program.instructions.len() as u32).rev().map(Id) {
            let own = self.uses[id.index()];
            let carried = match program[id].op {
                Op::Carried { of_loop, index } => Some((of_loop, index)),
                Op::LoopResult(index) => Some((program.loop_number(program[id].args[0]), index)),
                _ => None,
            };
            if let Some(carried) = carried {
                has_changed |= add_uses(self.carried.entry(carried).or_default(), own);
            }
            for (index, &arg) in program[id].args.iter().enumerate() {
                self.add(arg, self.of_argument(id, index, own));
            }
        }
        has_changed
    }

    /// The uses of an instruction's argument, if `own` are those of its value.
    pub fn of_argument(&self, id: Id, index: usize, own: ComponentUses) -> ComponentUses {
        let instruction = &self.program[id];
        let all = Uses::of_all(&own);
        match instruction.op {
            Op::Call { callee, output } => {
                self.of_input(instruction, index, self.roles[callee as usize][index], output, own)
            }
            Op::Convert if self.program[instruction.args[0]].width() == 1 => [all; 4],
            Op::Branch if index == 0 => [as_mask(all); 4],
            Op::Convert | Op::Branch | Op::PerVertex => own,
            Op::Loop(number) => {
                let count = instruction.loop_parts().first.len();
                if index == 0 || index > 2 * count {
                    return ComponentUses::default();
                }
                self.carried.get(&(number, ((index - 1) % count) as u32)).copied().unwrap_or_default()
            }
            _ => ComponentUses::default(),
        }
    }

    fn of_input(&self, call: &Instruction, index: usize, role: Role, output: u32, own: ComponentUses) -> ComponentUses {
        let all = Uses::of_all(&own);
        let arg = &self.program[call.args[index]];
        let loosen = |uses: Uses| uses.without(Uses::OPACITY | Uses::CLIPPED);
        let from = |first: usize, count: usize| {
            std::array::from_fn(|component| match component.checked_sub(first) {
                Some(own_component) if own_component < count => own[own_component],
                _ => Uses::NONE,
            })
        };
        match role {
            Role::Data => [Uses::DATA; 4],
            Role::Size => ComponentUses::default(),
            Role::Texels => [of_texture(Uses::of_all(&own[..3]), own[3]); 4],
            _ if arg.ty == Type::Texture => [of_texture(all, Uses::NONE); 4],
            Role::Mask => [as_mask(all); 4],
            Role::Color if all == Uses::NONE => own,
            Role::Color => [Uses::COLOR | all.only(Uses::SHOWN); 4],
            Role::Factor => own,
            Role::Shaped => own.map(|uses| uses.without(Uses::CLIPPED)),
            Role::Layer if self.is_laid_by_own_alpha(call) => own.map(|uses| match uses.has(Uses::SHOWN) {
                true => loosen(uses.without(Uses::SHOWN)) | Uses::SHOWN_BY_OWN_ALPHA,
                false => uses,
            }),
            // A fade between two reads is clear wherever both are.
            Role::Term | Role::Layer if self.is_fade_between_reads(call) => own,
            Role::Term | Role::Layer => own.map(loosen),
            Role::Split => from(output as usize, 1),
            Role::SplitAlpha if output == 0 => from(0, 3),
            Role::SplitAlpha => from(3, 1),
            Role::Placed(first) => std::array::from_fn(|at| own.get(first + at).copied().unwrap_or_default()),
            Role::Mixed => [loosen(all); 4],
        }
    }

    /// For the call of a function that has a `Layer`, whose arguments are the base, the layer, and perhaps a weight.
    fn is_laid_by_own_alpha(&self, call: &Instruction) -> bool {
        let source = |index: usize| self.sources[call.args[index].index()];
        matches!(source(1), Source::Read(_))
            && source(0) != source(1)
            && call.args.get(2).is_none_or(|weight| source(2) == source(1) && self.scales_with_alpha(*weight))
    }

    /// Whether a number is a fourth component, or that times something.
    fn scales_with_alpha(&self, id: Id) -> bool {
        let id = if self.program[id].op == Op::Convert { self.program[id].args[0] } else { id };
        let is_alpha = |id: &Id| match self.program[*id].op {
            Op::Call { callee, output } => {
                matches!((&self.roles[callee as usize][..], output), ([Role::Split], 3) | ([Role::SplitAlpha], 1))
            }
            _ => false,
        };
        let is_product = self.program.function_of(id).and_then(library_op) == Some("multiply");
        is_alpha(&id) || is_product && self.program[id].args.iter().any(is_alpha)
    }

    fn is_fade_between_reads(&self, call: &Instruction) -> bool {
        let Op::Call { callee, .. } = call.op else { return false };
        library_op(&self.program.callees[callee as usize].function) == Some("mix")
            && call.args[..2].iter().all(|arg| self.sources[arg.index()] != Source::None)
    }
}

/// The use that one read makes of its texture.
fn of_texture(rgb: Uses, alpha: Uses) -> Uses {
    if rgb.has(Uses::DATA | Uses::MASK) && !rgb.has(Uses::COLOR) {
        return Uses::DATA;
    }
    let is_opacity_another = rgb.has(Uses::SHOWN_BY_OPACITY) && !alpha.has(Uses::OPACITY);
    Uses::COLOR | rgb.only(Uses::DATA) | if is_opacity_another { Uses::SHOWN_ALWAYS } else { rgb.only(Uses::SHOWN) }
}

fn as_mask(uses: Uses) -> Uses {
    if uses == Uses::NONE { Uses::NONE } else { Uses::MASK }
}

/// The node whose function this is, or whose function that takes gradients.
fn library_op(function: &Function) -> Option<&str> {
    let name = function.name.as_str();
    name.strip_prefix("node_").or(name.strip_suffix("_grad")).filter(|_| function.module.is_none())
}

fn roles(function: &Function) -> Vec<Role> {
    let signature = library_op(function).and_then(|op| Library::builtin().signature(op));
    let role = |(index, ty): (usize, &Type)| match signature {
        Some(node) if index < node.inputs.len() => {
            library_role(&node.op, index, &node.inputs[index], &function.outputs)
        }
        // The gradients of a coordinate.
        Some(_) if function.inputs.contains(&Type::Texture) => Role::Data,
        None if function.module.is_none() && function.name == "displaced_normal" => Role::Data,
        // What the compiler adds reads only sizes, and nothing is known of a user's function but its types.
        None if *ty == Type::Texture && function.module.is_none() => Role::Size,
        None if *ty == Type::Texture && function.outputs == [Type::Color] => Role::Texels,
        _ => Role::Mixed,
    };
    function.inputs.iter().enumerate().map(role).collect()
}

fn library_role(op: &str, index: usize, port: &Port, outputs: &[Type]) -> Role {
    let gives_color = outputs.iter().all(|ty| matches!(ty, Type::Rgb | Type::Color));
    if op.starts_with("normal_") || DATA_NODES.contains(&op) || DATA_PORTS.contains(&port.name.as_str()) {
        return Role::Data;
    }
    match (op, index) {
        ("texture_size" | "texture_level", _) => Role::Size,
        _ if port.ty == Type::Texture && gives_color => Role::Texels,
        ("linear_to_srgb", _) => Role::Color,
        ("split", _) => Role::Split,
        ("split_alpha", _) => Role::SplitAlpha,
        ("combine", _) => Role::Placed(index),
        ("set_alpha", _) => Role::Placed(3 * index),
        ("multiply" | "saturate" | "min" | "float" | "vec2" | "vec3" | "vec4" | "color", _) | ("divide", 0) => {
            Role::Factor
        }
        ("power" | "sqrt" | "dither", 0) | ("step", 1) | ("smoothstep" | "smootherstep" | "linear_step", 2) => {
            Role::Shaped
        }
        ("mix" | "blend", 2) => Role::Mask,
        ("mix" | "blend" | "alpha_over", 1) => Role::Layer,
        ("alpha_over", _) => Role::Term,
        _ if port.ty == Type::Any && outputs == [Type::Any] => Role::Term,
        _ if gives_color && !matches!(port.ty, Type::Rgb | Type::Color | Type::Vec3) => Role::Mask,
        _ => Role::Mixed,
    }
}
