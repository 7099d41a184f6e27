//! Keeps a texture that is read at a flipbook's UVs from showing the frames around.

use super::gradients::Gradient;
use super::lowering::Lowering;
use crate::base::Value;
use crate::compile::instruction::Id;
use crate::library::Type;

/// One picture of a sheet.
#[derive(Clone, Copy)]
pub struct Frame {
    texture: Id,
    /// Its corners: the low one in `xy`, and the high one in `zw`.
    bounds: Id,
}

impl Lowering<'_> {
    /// The frame that a call reads, if it has a texture and its input `uv` comes from a flipbook, mirrored or not.
    pub(super) fn flipbook_frame(&mut self, inputs: &[Type], args: &[Id], uv: usize) -> Option<Frame> {
        let texture = args[inputs.iter().position(|ty| *ty == Type::Texture)?];
        let mut source = args[uv];
        let mut mirrors = Vec::new();
        loop {
            let name = self.builder.function_of(source)?.name.clone();
            match name.as_str() {
                "node_flipbook" => break,
                "node_flip_v" | "node_one_minus" => mirrors.push(name),
                _ => return None,
            }
            source = self.builder[source].args[0];
        }
        let [_, columns, rows, frame] = self.builder[source].args[..] else { return None };
        let [a, b] = [0.0, 1.0].map(|corner| {
            let corner = self.builder.number(&Value::Vec2([corner; 2]));
            let corner = self.builder.helper("node_flipbook", &[corner, columns, rows, frame], "corner");
            mirrors.iter().rev().fold(corner, |corner, mirror| self.builder.helper(mirror, &[corner], "corner"))
        });
        Some(Frame { texture, bounds: self.builder.helper("frame_bounds", &[a, b], "frame") })
    }

    /// The UVs and the gradient to read with.
    pub(super) fn keep_in_frame(
        &mut self,
        Frame { texture, bounds }: Frame,
        uv: Id,
        gradient: Gradient,
    ) -> (Id, Gradient) {
        let limit = |lowering: &mut Self, own, other| {
            lowering.builder.helper("frame_slope", &[texture, bounds, own, other], "frame_slope")
        };
        let dx = limit(self, gradient.dx, gradient.dy);
        let dy = limit(self, gradient.dy, gradient.dx);
        (self.builder.helper("frame_uv", &[texture, bounds, uv, dx, dy], "frame_uv"), Gradient { dx, dy })
    }

    /// Changes the arguments of Sample Texture Level.
    pub(super) fn keep_level_in_frame(&mut self, args: &mut [Id]) {
        if let Some(Frame { texture, bounds }) = self.flipbook_frame(&[Type::Texture], args, 1) {
            args[2] = self.builder.helper("frame_level", &[texture, bounds, args[2]], "frame_level");
            args[1] = self.builder.helper("frame_uv_at_level", &[texture, bounds, args[1], args[2]], "frame_uv");
        }
    }
}
