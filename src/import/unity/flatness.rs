//! Tells a graph that is flat by nature, which a sphere would only distort.

use super::converter::Converter;
use super::file::Node;
use super::render_state::RenderState;
use crate::document::{Blend, Domain};

const QUAD_SCENE: &str = "builtin:plain/plane";
/// The nodes that draw or bend a figure within the square of UVs.
const FIGURES: [&str; 10] = [
    "Ellipse",
    "Polygon",
    "Rectangle",
    "RoundedPolygon",
    "RoundedRectangle",
    "PolarCoordinates",
    "RadialShear",
    "Spherize",
    "Twirl",
    "Flipbook",
];
/// Kinds of node, and of unwired slot, whose value depends on the mesh's form.
const FORM_READERS: [&str; 12] = [
    "Position",
    "Normal",
    "NormalVector",
    "Tangent",
    "TangentVector",
    "Bitangent",
    "BitangentVector",
    "ViewDirection",
    "ViewVector",
    "NormalFromHeight",
    "ParallaxMapping",
    "ParallaxOcclusionMapping",
];

/// What a value depends on.
#[derive(Clone, Copy, Default)]
pub struct Dependence {
    uv: bool,
    figure: bool,
    form: bool,
    /// On what is behind the surface, which an upright quad hardly meets.
    depth: bool,
}

impl Dependence {
    pub fn with(self, other: Dependence) -> Dependence {
        Dependence {
            uv: self.uv || other.uv,
            figure: self.figure || other.figure,
            form: self.form || other.form,
            depth: self.depth || other.depth,
        }
    }
}

impl Converter<'_> {
    /// Of a node whose sources are converted.
    pub fn dependence_of(&self, node: &Node) -> Dependence {
        let unwired = || node.inputs.iter().filter(|slot| slot.source.is_none()).map(|slot| slot.kind());
        let own = Dependence {
            uv: node.kind() == "UV" || unwired().any(|kind| kind == "UV"),
            figure: FIGURES.contains(&node.kind()),
            depth: node.kind().contains("SceneDepth"),
            // The Tangent node is the trigonometric function.
            form: node.kind() != "Tangent" && FORM_READERS.contains(&node.kind())
                || unwired().any(|kind| FORM_READERS.contains(&kind)),
        };
        let sources = node.inputs.iter().filter_map(|slot| slot.source);
        sources.fold(own, |all, source| all.with(self.dependences[source.node]))
    }

    /// Of what is wired into the nodes that a graph ends in. To move a vertex or tilt a normal is to change the form.
    pub fn dependence_of_ends(&self, ends: &[usize]) -> Dependence {
        let slots = ends.iter().flat_map(|&end| &self.file.nodes[end].inputs);
        let wired = slots.filter_map(|slot| {
            let shapes = Dependence { form: FORM_READERS.contains(&slot.kind()), ..Dependence::default() };
            Some(self.dependences[slot.source?.node].with(shapes))
        });
        wired.fold(Dependence::default(), Dependence::with)
    }

    /// A lit, opaque pattern is a surface's finish, and stays on the sphere unless it draws a figure.
    pub fn choose_scene(&mut self, state: &RenderState, ends: &[usize]) {
        let material = self.graph.settings.material;
        let Dependence { uv, figure, form, depth } = self.dependence_of_ends(ends);
        let is_flat_kind = state.is_sprite_or_canvas()
            || ["Decal", "UISubTarget", "CustomRenderTexture", "CustomTexture"]
                .iter()
                .any(|kind| state.has_class(kind));
        let is_picture = uv && !form && (figure || !depth && (!material.lit || material.blend != Blend::Opaque));
        if material.domain == Domain::Surface && (is_flat_kind || is_picture) {
            self.graph.settings.scene = Some(QUAD_SCENE.into());
        }
    }
}
