//! Tells whether two programs compute the same values in the same way, whatever their nodes are called.

use crate::compile::{Id, Op, Outputs, Program, Slot};
use rustc_hash::FxHashSet;

/// Compares the outputs and the watched values, and all that they are computed from.
pub(super) fn are_equivalent(left: &Program, right: &Program) -> bool {
    let left_roots = roots(left);
    let right_roots = roots(right);
    if left.material != right.material || left_roots.len() != right_roots.len() {
        return false;
    }
    let mut pending = Vec::new();
    for pair in left_roots.into_iter().zip(right_roots) {
        match pair {
            (Some(a), Some(b)) => pending.push((a, b)),
            (None, None) => {}
            _ => return false,
        }
    }
    let mut seen = FxHashSet::default();
    // Each program numbers its own loops. A loop is always reached before its body.
    let mut same_loops = FxHashSet::default();
    while let Some((a, b)) = pending.pop() {
        if !seen.insert((a, b)) {
            continue;
        }
        let a = &left[a];
        let b = &right[b];
        let is_same_op = match (a.op, b.op) {
            (Op::Slot(a), Op::Slot(b)) => is_same_slot(&left.slots[a as usize], &right.slots[b as usize]),
            (Op::Call { callee: a, output: a_output }, Op::Call { callee: b, output: b_output }) => {
                let a = &left.callees[a as usize];
                let b = &right.callees[b as usize];
                a_output == b_output && a.width == b.width && a.function.name == b.function.name
            }
            (Op::Loop(a), Op::Loop(b)) => {
                same_loops.insert((a, b));
                true
            }
            (Op::Index(a), Op::Index(b)) => same_loops.contains(&(a, b)),
            (Op::Carried { of_loop: a, index: a_index }, Op::Carried { of_loop: b, index: b_index }) => {
                a_index == b_index && same_loops.contains(&(a, b))
            }
            (a, b) => a == b,
        };
        if !is_same_op || a.ty != b.ty || a.args.len() != b.args.len() {
            return false;
        }
        pending.extend(a.args.iter().copied().zip(b.args.iter().copied()));
    }
    true
}

fn roots(program: &Program) -> Vec<Option<Id>> {
    let Outputs { color, alpha, alpha_clip, surface, offset } = &program.outputs;
    let mut roots = vec![Some(*color), *alpha, *alpha_clip, *offset];
    roots.extend(surface.iter().map(|(_, id)| Some(*id)));
    roots.extend(&program.watched);
    roots
}

fn is_same_slot(a: &Slot, b: &Slot) -> bool {
    if a.is_param || b.is_param {
        return a.is_param == b.is_param && a.name == b.name;
    }
    // A colour and a vector of the same numbers are one constant.
    if !a.value.components().is_empty() {
        return a.value.components() == b.value.components();
    }
    // Each file writes an image's path from its own folder.
    let without_path = |slot: &Slot| {
        let mut value = slot.value.clone();
        if let Some(path) = value.path_mut() {
            path.clear();
        }
        value
    };
    a.image == b.image && without_path(a) == without_path(b)
}
