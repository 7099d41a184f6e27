//! The normal of a surface whose vertices the graph moves.

use super::gradients::Gradient;
use super::lowering::Lowering;
use super::shift::Shift;
use crate::base::Value;
use crate::compile::instruction::{Id, Op};
use crate::library::Type;
use smallvec::smallvec;

/// How far to each side the offset is computed again, in UV. It spans texels, so that 8-bit heights show no terraces.
const UV_STEP: f32 = 1.0 / 256.0;

#[derive(Clone, Copy)]
pub enum Displacement {
    /// There is no offset, or it is still being lowered, and reads the mesh's own normal.
    None,
    /// The offset, whose normal nothing has asked for yet.
    Offset(Id),
    Normal(Id),
}

impl Lowering<'_> {
    /// `None` if the mesh's own normal holds.
    pub(super) fn displaced_normal(&mut self) -> Option<Id> {
        if let Displacement::Offset(offset) = self.displacement {
            self.displacement = self.normal_after(offset).map_or(Displacement::None, Displacement::Normal);
        }
        let Displacement::Normal(normal) = self.displacement else { return None };
        Some(normal)
    }

    fn normal_after(&mut self, offset: Id) -> Option<Id> {
        let inputs = self.variation(offset).inputs;
        let [by_position, by_uv, by_color] = ["position", "uv", "vertex_color"].map(|field| inputs.contains(field));
        if !(by_position || by_uv || by_color) {
            return None;
        }
        let mut normal = self.read_input("normal");
        if by_position {
            normal = self.normal_by_position(offset, normal);
        }
        // A vertex does not know how UVs and colours change around it, so the pixel finishes those.
        let Gradient { dx, dy } = if by_uv {
            self.gradient_by_uv(offset)
        } else if by_position {
            return Some(normal);
        } else {
            let interpolated = self.per_vertex(offset, "vertex_offset");
            self.hardware_gradient(interpolated)
        };
        let surface = self.input_gradient("to_eye");
        let along = self.builder.helper("node_subtract", &[surface.dx, dx], "along");
        let across = self.builder.helper("node_subtract", &[surface.dy, dy], "across");
        Some(self.builder.helper("displaced_normal", &[normal, along, across, dx, dy], "displaced_normal"))
    }

    fn normal_by_position(&mut self, offset: Id, normal: Id) -> Id {
        let step = self.builder.helper("position_step", &[], "step");
        let tangent = self.builder.helper("any_tangent", &[normal], "tangent");
        let bitangent = self.builder.helper("node_cross", &[normal, tangent], "bitangent");
        let [along, across] = [tangent, bitangent].map(|axis| self.offset_slope(offset, "position", axis, step));
        let tilted = self.builder.helper("displaced_normal", &[normal, tangent, bitangent, along, across], "normal");
        let interpolated = self.per_vertex(tilted, "displaced_normal");
        self.builder.helper("node_normalize", &[interpolated], "displaced_normal")
    }

    fn gradient_by_uv(&mut self, offset: Id) -> Gradient {
        let step = self.builder.number(&Value::Float(UV_STEP));
        let [by_u, by_v] = [[1.0, 0.0], [0.0, 1.0]].map(|axis| {
            let axis = self.builder.number(&Value::Vec2(axis));
            let slope = self.offset_slope(offset, "uv", axis, step);
            self.per_vertex(slope, "offset_slope")
        });
        let uv = self.input_gradient("uv");
        let [dx, dy] = [uv.dx, uv.dy].map(|uv| self.builder.helper("chained_slope", &[by_u, by_v, uv], "offset_slope"));
        Gradient { dx, dy }
    }

    /// How much the offset changes for one unit along `axis` of a field of `Inputs`.
    fn offset_slope(&mut self, offset: Id, field: &'static str, axis: Id, step: Id) -> Id {
        let length = self.builder.convert(step, self.builder.ty(axis));
        let forward = self.builder.helper("node_multiply", &[axis, length], "forward");
        let backward = self.builder.helper("node_negate", &[forward], "backward");
        let [ahead, behind] = [forward, backward].map(|by| self.shift(offset, Shift::Input { field, offset: by }));
        self.builder.helper("vertex_slope", &[offset, ahead, behind, step], "offset_slope")
    }

    fn per_vertex(&mut self, value: Id, label: &str) -> Id {
        self.builder.emit(Op::PerVertex, smallvec![value], Type::Vec3, || label.into())
    }
}
