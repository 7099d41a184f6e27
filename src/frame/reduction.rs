//! How a blended graph is shaded at a share of the picture's size. Its serialised form is part of the manifest's format.

use crate::codegen::BlendState;
use crate::document::{Blend, Material, Resolution};
use serde::Serialize;

/// Draws that have the same one, and follow each other, make one layer. A layer takes five passes:
///
/// 1. `fit_planes` finds the opaque surface behind each texel, and the small depth buffer.
/// 2. The draws go into the small layer, which starts as `clear`.
/// 3. `denoise` filters that.
/// 4. `enlarge` puts it into the picture with `blend`, and marks each pixel that it could fill in a depth buffer.
/// 5. The draws go into the picture, where that buffer lets them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Reduction {
    pub resolution: Resolution,
    /// Whether opaque objects hide the draws. If so, the passes read the depth so far, and otherwise its copy.
    pub depth_test: bool,
    pub clear: [f64; 4],
    pub blend: BlendState,
}

/// The objects of a pass that have one reduction.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReducedObjects {
    /// In rising order.
    pub objects: Vec<usize>,
    #[serde(flatten)]
    pub reduction: Reduction,
}

impl Reduction {
    /// `None` for a graph that is shaded in full.
    pub fn of(material: Material) -> Option<Reduction> {
        // Every other blend leaves premultiplied colour in an empty layer.
        let (clear, blend) =
            if material.blend == Blend::Multiply { (1.0, Blend::Multiply) } else { (0.0, Blend::Premultiplied) };
        let reduction = Reduction {
            resolution: material.resolution,
            depth_test: material.tests_depth(),
            clear: [clear; 4],
            blend: BlendState::of(blend)?,
        };
        material.is_reduced().then_some(reduction)
    }
}

impl ReducedObjects {
    /// The reduction that one of these gives an object.
    pub fn find(all: &[ReducedObjects], object: usize) -> Option<Reduction> {
        all.iter().find(|reduced| reduced.objects.binary_search(&object).is_ok()).map(|reduced| reduced.reduction)
    }
}
