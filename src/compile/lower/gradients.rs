//! Gives a node its gradients where the hardware's derivatives would be wrong: across a jump, and in a loop.
//!
//! The library's function `NAME_grad` does what `node_NAME` does, from the gradients that its further inputs name.

use super::builder::Args;
use super::lowering::Lowering;
use super::shift::Shift;
use crate::base::{Name, Value};
use crate::compile::instruction::{Id, Op};
use crate::compile::limits::MAX_EXPANDED;
use crate::library::{Function, Library, Port, Type};
use crate::wgsl::VaryingInputs;
use smallvec::smallvec;
use std::sync::Arc;

/// How far to each side a value is computed again, in pixels. Jumps that lie twice this apart are still avoided.
/// A smaller step loses digits, and a round one would fall on a whole number of tiles.
const STEP: f32 = 0.13;

/// How much a value changes for one pixel to the right, and for one down.
#[derive(Clone, Copy)]
pub struct Gradient {
    pub dx: Id,
    pub dy: Id,
}

impl Lowering<'_> {
    /// Calls a node's function.
    #[inline]
    pub(super) fn call(
        &mut self,
        function: &Arc<Function>,
        width: u8,
        output: u32,
        mut args: Args,
        label: impl FnOnce() -> Name,
    ) -> Id {
        let mut function = function;
        if (function.derivatives || function.texture_reads > 0) && self.builder.instructions.len() < MAX_EXPANDED {
            let with_gradients = match function.module {
                None => self.add_gradients(function, &mut args),
                Some(_) => self.add_read_gradients(function, width, &mut args),
            };
            function = with_gradients.unwrap_or(function);
        }
        self.builder.call(function, width, output, args, label)
    }

    /// If the call needs gradients, adds them to its arguments and gives the function that takes them.
    fn add_gradients<'f>(&mut self, function: &'f Function, args: &mut Args) -> Option<&'f Arc<Function>> {
        if function.name == "node_texture_sample_level" {
            self.keep_level_in_frame(args);
        }
        let (with_gradients, ports) =
            Library::builtin().helper(&format!("{}_grad", function.name.strip_prefix("node_")?))?;
        let (own, added) = ports.split_at(args.len());
        let input = own.iter().position(|port| added[0].name.strip_suffix("_dx") == Some(&port.name));
        let input = input.expect("the first that is added is an input's gradient");
        let frame = self.flipbook_frame(&function.inputs, args, input);
        if frame.is_none() && !self.needs_gradients(&own[input], added, args, args[input]) {
            return None;
        }

        let value = args[input];
        let is_smooth = !is_coordinate(&own[input]) && self.builder[value].loops.is_empty();
        let variation = self.variation(value);
        let is_field = variation.inputs == VaryingInputs::of("position") && !variation.jumps && !variation.is_costly;
        let is_bump_field = is_smooth && is_field && added.iter().any(|port| port.name == "surface_dx");
        let mut gradient = if is_bump_field {
            self.field_gradient(value)
        } else if is_smooth {
            self.hardware_gradient(value)
        } else {
            self.gradient(value)
        };
        if let Some(frame) = frame {
            (args[input], gradient) = self.keep_in_frame(frame, value, gradient);
        }
        args.extend([gradient.dx, gradient.dy]);
        for port in &added[2..] {
            let (name, axis) = port.name.rsplit_once('_').expect("the name has two parts");
            if let Some(other) = own.iter().position(|port| port.name == name) {
                let Gradient { dx, dy } = self.gradient(args[other]);
                args.push(if axis == "dx" { dx } else { dy });
                continue;
            }
            let field = match name {
                // Far from the origin the position is coarse, which cancels out if the value has the same errors.
                "surface" if variation.inputs.contains("position") && !is_bump_field => "position",
                "surface" => "to_eye",
                "mesh_uv" => "uv",
                _ => {
                    args.push(self.displaced_normal().unwrap_or_else(|| self.read_input("normal")));
                    continue;
                }
            };
            let Gradient { dx, dy } = self.input_gradient(field);
            args.push(if axis == "dx" { dx } else { dy });
        }
        Some(with_gradients)
    }

    /// The same for a user's node, which can compute its UVs in any way.
    fn add_read_gradients<'f>(
        &mut self,
        function: &'f Function,
        width: u8,
        args: &mut Args,
    ) -> Option<&'f Arc<Function>> {
        let is_in_loop = self.is_in_loop(args);
        let variations: Vec<_> = args.iter().map(|arg| self.variation(*arg)).collect();
        let is_needed = if is_in_loop {
            !variations.iter().any(|variation| variation.follows_ray())
        } else {
            function.jumps || variations.iter().any(|variation| variation.jumps)
        };
        let reads = is_needed.then(|| function.reads())??;
        let own = args.clone();
        for uv in &reads.uvs {
            let uv = self.builder.call(uv, width, 0, own.clone(), || "read_uv".into());
            let Gradient { dx, dy } = self.gradient(uv);
            args.extend([dx, dy]);
        }
        Some(&reads.with_gradients)
    }

    fn is_in_loop(&self, args: &[Id]) -> bool {
        args.iter().any(|arg| !self.builder[*arg].loops.is_empty())
    }

    /// `value` is what `port` is given, and `added` are the further inputs of the function that takes gradients.
    fn needs_gradients(&mut self, port: &Port, added: &[Port], args: &[Id], value: Id) -> bool {
        let variation = self.variation(value);
        if self.is_in_loop(args) {
            // The points of a march are far apart, and it reads the finest level.
            return !variation.follows_ray();
        }
        let takes = |name: &str| added.iter().any(|port| port.name == name);
        variation.jumps && is_coordinate(port)
            || takes("surface_dx") && variation.inputs.contains("position")
            || takes("base_normal") && self.displaced_normal().is_some()
    }

    /// The slope of a value on the side where it does not jump.
    pub(super) fn gradient(&mut self, mut value: Id) -> Gradient {
        while let Some(uv) = self.gradient_source(value) {
            value = uv;
        }
        let variation = self.variation(value);
        if !variation.varies() {
            let zero = self.builder.zero();
            let zero = self.builder.convert(zero, self.builder.ty(value));
            return Gradient { dx: zero, dy: zero };
        }
        if !variation.jumps && self.builder[value].loops.is_empty() {
            return self.hardware_gradient(value);
        }
        let mut step = self.builder.number(&Value::Float(STEP));
        if variation.inputs.contains("position") {
            step = self.builder.helper("pixel_step", &[step], "step");
        }
        let mut slope = |[x, y]: [f32; 2], label: &str| {
            let [ahead, behind] = [1.0, -1.0].map(|side| {
                let pixels = self.pixels(step, [x * side + 0.0, y * side + 0.0]);
                self.shift(value, Shift::Pixels(pixels))
            });
            self.builder.helper("pixel_slope", &[value, ahead, behind, step], label)
        };
        Gradient { dx: slope([1.0, 0.0], "dx"), dy: slope([0.0, 1.0], "dy") }
    }

    /// The gradient of a number that depends on the position alone. Only where a pixel is too small for the position's
    /// digits is the number computed again, farther off.
    fn field_gradient(&mut self, value: Id) -> Gradient {
        let hardware = self.hardware_gradient(value);
        let surface = self.input_gradient("to_eye");
        let mut slope = |hardware: Id, pixel: Id| {
            let is_coarse = self.builder.helper("pixel_is_coarse", &[pixel], "is_coarse");
            let forward = self.builder.helper("pixel_stretched", &[pixel], "forward");
            let backward = self.builder.helper("node_negate", &[forward], "backward");
            let [ahead, behind] =
                [forward, backward].map(|offset| self.shift(value, Shift::Input { field: "position", offset }));
            let wide = self.builder.helper("pixel_share", &[ahead, behind, pixel, forward], "wide_slope");
            self.builder.emit(Op::Branch, smallvec![is_coarse, wide, hardware], Type::Float, || "slope".into())
        };
        Gradient { dx: slope(hardware.dx, surface.dx), dy: slope(hardware.dy, surface.dy) }
    }

    fn pixels(&mut self, step: Id, direction: [f32; 2]) -> Id {
        if self.builder.function_of(step).is_none() {
            return self.builder.number(&Value::Vec2(direction.map(|component| component * STEP)));
        }
        let direction = self.builder.number(&Value::Vec2(direction));
        self.builder.helper("pixel_offset", &[direction, step], "pixels")
    }

    pub(super) fn hardware_gradient(&mut self, value: Id) -> Gradient {
        Gradient {
            dx: self.builder.helper("pixel_dx", &[value], "dx"),
            dy: self.builder.helper("pixel_dy", &[value], "dy"),
        }
    }

    /// The gradient of a field of `Inputs`. That of `to_eye` is negated, which makes it a finer one of the position.
    pub(super) fn input_gradient(&mut self, field: &str) -> Gradient {
        let mut value = self.read_input(field);
        if field == "to_eye" {
            value = self.builder.helper("node_negate", &[value], "from_eye");
        }
        self.hardware_gradient(value)
    }
}

/// A jump in a coordinate is a seam. One in any other value, such as a height, is an edge that should show.
fn is_coordinate(port: &Port) -> bool {
    matches!(port.name.as_str(), "uv" | "position")
}
