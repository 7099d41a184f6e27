//! What the viewport shows of single nodes: their thumbnails, and their readings at a pixel.

use super::atlas::{Caption, Thumbnails};
use super::inspector::{Inspector, Wires};
use super::readings::Readings;
use super::state::Viewport;
use super::thumbnails::{ThumbnailPainter, ThumbnailRequest};
use crate::base::{Name, Value};
use crate::compile::IterationChoices;
use crate::document::Wire;
use crate::render::materials::variant::SlotValues;
use crate::render::scene::compiled::CompiledScene;
use crate::render::scene::view::View;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Previews {
    pub painter: ThumbnailPainter,
    inspector: Inspector,
    /// Searches for the first non-finite value.
    pub searcher: Inspector,
    /// Counts the changes to what they are of, other than to the view.
    version: u64,
    /// What that was after the last change that was not just a keyed parameter's, as time goes by.
    pub edited_version: u64,
    /// The scene's own, as it was given.
    pub edited_values: Arc<SlotValues>,
    iterations: IterationChoices,
}

impl Previews {
    pub fn new(scene: &CompiledScene) -> Previews {
        Previews { edited_values: scene.values.clone(), ..Previews::default() }
    }

    pub fn clear(&mut self) {
        (self.painter, self.inspector, self.searcher) = Default::default();
    }

    pub fn outdate(&mut self) {
        self.version += 1;
        self.edited_version = self.version;
        self.painter.outdate();
        self.inspector.outdate();
        self.searcher.outdate();
    }

    /// The scene with the picked iterations, and with its thumbnail's range for a node that is shown alone.
    pub fn added_to(&self, scene: &CompiledScene) -> CompiledScene {
        let previews = &scene.this.program.previews;
        let picked = previews.loops.iter().filter(|picked| self.iterations.contains_key(&picked.path));
        let iterations = picked.map(|picked| (picked.slot, Value::Float(picked.iteration(&self.iterations) as f32)));
        let range = previews.shown.as_ref().and_then(|shown| {
            let range = self.painter.thumbnails.as_ref()?.captions.get(&shown.wire)?.range;
            Some((shown.range_slot, Value::Vec3(range.for_shader(shown.width))))
        });
        let mut scene = scene.clone();
        scene.values = self.edited_values.clone();
        for (slot, value) in iterations.chain(range) {
            Arc::make_mut(&mut scene.values).insert(slot, value);
        }
        scene
    }
}

impl Viewport {
    /// Which iteration of each loop the previews show. Does nothing if they are the same.
    pub fn pick_iterations(&mut self, choices: &IterationChoices) {
        if self.previews.iterations == *choices {
            return;
        }
        self.previews.iterations = choices.clone();
        let scene = self.previews.added_to(&self.renderer.compiled);
        if self.renderer.program().is_preview {
            self.renderer.set_compiled(scene);
            self.outdate();
        } else {
            // The graph's own picture reads none of them, and need not be drawn again.
            self.renderer.compiled = scene;
            self.previews.outdate();
        }
    }

    /// Which of the pixel's layers [`Viewport::inspect`] reads, in place of the strongest.
    pub fn pick_layer(&mut self, layer: Option<usize>) {
        self.previews.inspector.pick_layer(layer);
    }

    /// Of the node that is shown alone, once [`Viewport::thumbnails`] has measured it.
    pub fn shown_caption(&self) -> Option<&Caption> {
        self.previews.painter.thumbnails.as_ref()?.captions.get(&self.renderer.program().previews.shown.as_ref()?.wire)
    }

    /// Grows with [`Viewport::version`], and when an iteration is picked.
    pub fn previews_version(&self) -> u64 {
        self.previews.version
    }

    /// While they are marked, the first node that is infinite or NaN at some such pixel.
    pub fn first_non_finite(&self) -> Option<&Name> {
        self.painter.non_finite_pixel.and(self.previews.searcher.readings.as_ref())?.first_non_finite.as_ref()
    }

    /// Whether the thumbnails that were last asked for will get no better.
    pub fn thumbnails_are_settled(&self) -> bool {
        !self.previews.painter.is_unfinished
    }

    #[cfg(feature = "editor")]
    pub fn thumbnails_are_too_costly(&self) -> bool {
        self.previews.painter.is_too_costly
    }

    /// A thumbnail for each wire, of at most `size` pixels. Until new ones are ready, the last stay.
    ///
    /// A node that is shown alone always gets one, since it is shown over that thumbnail's range.
    pub fn thumbnails(&mut self, wires: &[Wire], size: [u32; 2]) -> Option<&Thumbnails> {
        let shown = self.renderer.program().previews.shown.as_ref().map(|shown| shown.wire.clone());
        let wires: Vec<Wire> = shown.into_iter().filter(|shown| !wires.contains(shown)).chain(wires.to_vec()).collect();
        self.previews.painter.is_unfinished = !wires.is_empty();
        let view = self.view().filter(|_| !wires.is_empty())?;
        if self.renderer.can_draw() {
            let request = ThumbnailRequest {
                wires: &wires,
                view: View { size, ..view },
                iterations: &self.previews.iterations,
                version: self.previews.version,
                edited_version: self.previews.edited_version,
                picture_is_due: self.needs_picture,
                is_idle: self.is_idle(),
            };
            let range = self.shown_caption().map(|caption| caption.range);
            self.previews.painter.update(&mut self.renderer, request, &self.pacer, &mut self.submitter);
            if self.shown_caption().map(|caption| caption.range) != range {
                let scene = self.previews.added_to(&self.renderer.compiled);
                self.renderer.set_compiled(scene);
                self.needs_picture = true;
            }
        }
        self.previews.painter.thumbnails.as_ref()
    }

    /// The wires' values at a pixel of the last view. They take a frame or so to come; until then, the last stay.
    pub fn inspect(&mut self, pixel: [u32; 2], wires: &[Wire]) -> Option<&Readings> {
        let view = self.view()?;
        self.previews.inspector.run(&mut self.renderer, &mut self.submitter, view, pixel, Wires::These(wires));
        self.previews.inspector.readings.as_ref()
    }

    /// Whether what [`Viewport::inspect`] last gave was of the graph and scene as last set.
    pub fn readings_are_current(&self) -> bool {
        self.previews.inspector.is_current()
    }
}
