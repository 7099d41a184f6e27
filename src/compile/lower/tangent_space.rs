//! Finds the UVs whose axes a tangent-space normal is in.

use super::lowering::Lowering;
use crate::compile::instruction::{Id, Op};
use crate::library::Type;
use rustc_hash::FxHashSet;

impl Lowering<'_> {
    /// The UVs of the first normal map that a value comes from.
    pub(super) fn uv_of_normal_map(&self, normal: Id) -> Option<Id> {
        let name = |id: Id| self.builder.function_of(id).map_or("", |function| function.name.as_str());
        let decodes = |id: Id| {
            matches!(name(id), "node_normal_unpack" | "node_normal_reconstruct_z")
                || name(id).contains("normal_from_texture")
        };
        let reads = |id: Id| self.builder[id].args.first().is_some_and(|arg| self.builder.ty(*arg) == Type::Texture);
        let read = self.first_upstream(self.first_upstream(normal, decodes)?, reads)?;
        let uv = *self.builder[read].args.get(1).filter(|uv| self.builder.ty(**uv) == Type::Vec2)?;
        // A flipbook's UVs stand still at the edge of the frame once they are held within it.
        Some(if name(uv).starts_with("frame_uv") { self.builder[uv].args[2] } else { uv })
    }

    /// Goes through first inputs first, and into no finished loop.
    fn first_upstream(&self, value: Id, is_wanted: impl Fn(Id) -> bool) -> Option<Id> {
        let mut seen = FxHashSet::default();
        let mut stack = vec![value];
        while let Some(id) = stack.pop() {
            if is_wanted(id) {
                return Some(id);
            }
            let args = &self.builder[id].args;
            match self.builder[id].op {
                _ if !seen.insert(id) => {}
                Op::Call { .. } | Op::Convert => stack.extend(args.iter().rev()),
                Op::Branch => stack.extend(args[1..].iter().rev()),
                _ => {}
            }
        }
        None
    }
}
