//! Gives lighting the normal of the side that is seen, in a material that shows back faces.

use super::lowering::Lowering;
use crate::base::Name;
use crate::compile::instruction::{Id, Op};
use crate::document::{Cull, Domain};
use crate::library::Library;
use smallvec::smallvec;

impl Lowering<'_> {
    pub(super) fn two_sided(&mut self, normal: Id) -> Id {
        let material = self.root.graph.settings.material;
        let may_face_away = match material.cull {
            Cull::Back => false,
            // This is how a volume is drawn. Normals that are worked out inside it have nothing to do with its box.
            Cull::Front if !material.depth_test => self.is_mesh_normal(normal),
            Cull::Front | Cull::Off => true,
        };
        if !may_face_away || material.domain == Domain::Screen {
            return normal;
        }
        let function = Library::builtin().function("two_sided_normal");
        self.builder.call(function, 1, 0, smallvec![normal], || Name::new_static("seen_normal"))
    }

    fn is_mesh_normal(&self, id: Id) -> bool {
        let Op::Call { callee, .. } = self.builder.instructions[id.index()].op else { return false };
        self.builder.callees[callee as usize].function.name == Library::builtin().function("normal").name
    }
}
