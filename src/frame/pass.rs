//! One step of a picture. Its serialised form is part of the manifest's format.

use super::reduction::{ReducedObjects, Reduction};
use serde::Serialize;

/// Bloom halves the picture until it is at most this many pixels high.
pub const COARSEST_BLOOM_HEIGHT: u32 = 8;

/// Objects and screen graphs are given by their index in [`Drawables`](super::Drawables).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Pass {
    /// Draws the objects' depth as each light that casts shadows sees it.
    ShadowMap { objects: Vec<usize> },
    /// Draws the groups in order, into the picture and its depth. Only `sort` orders the objects of one group.
    Objects {
        clear: bool,
        sort: DistanceSort,
        groups: Vec<Vec<usize>>,
        /// The objects that take two draws when their turn comes: back faces, then front faces. In rising order.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        back_faces_first: Vec<usize>,
        /// After the objects, the panorama is drawn where they are not.
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        background: bool,
        /// The objects that are shaded at a reduced resolution. Drawing them like the rest gives their picture in full.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        reduced: Vec<ReducedObjects>,
    },
    /// Copies the depth so far to where shaders read it.
    CopyDepth,
    /// Copies the picture so far to where shaders read it.
    CopyColor,
    /// Blurs the bright parts of the picture so far, into where shaders read them.
    Bloom { coarsest_height: u32 },
    /// Draws a screen graph over the picture.
    ScreenGraph {
        index: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        reduced: Option<Reduction>,
    },
    /// Turns the linear picture into the one to show.
    ToneMap,
}

/// An order that changes as the camera or the objects move, so whoever draws the pass works it out. Ties keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DistanceSort {
    /// By the distance from the eye to the farthest corner of each object's box. Small and near things then come first,
    /// and the depth test spares the sky and the ground most of their pixels.
    FrontToBack,
    /// By the depth of the centre of each object's box along the camera's axis, as blending needs.
    BackToFront,
}
