//! Decides which draws go in which pass, and in what order.

use super::drawable::{Drawable, Queue};
use super::pass::{COARSEST_BLOOM_HEIGHT, DistanceSort, Pass};
use super::reduction::{ReducedObjects, Reduction};
use crate::codegen::ShaderRequirements;
use crate::document::{Blend, Domain};

/// Everything that a picture draws.
#[derive(Clone, Debug, Default)]
pub struct Drawables {
    pub objects: Vec<Drawable>,
    /// In the order that they run.
    pub screen_graphs: Vec<Drawable>,
    /// A graph reads shadows, and a light casts some.
    pub has_shadow_map: bool,
    /// The scene's panorama is its background.
    pub has_background: bool,
}

impl Drawables {
    /// The passes of the whole picture.
    pub fn passes(&self) -> Vec<Pass> {
        let mut passes = self.linear_picture(self.screen_graphs.len());
        passes.push(Pass::ToneMap);
        passes
    }

    /// The passes that draw only what the graph being shown reads, so that its nodes' values can be found: the opaque
    /// scene without it, or for a screen graph the picture before it.
    pub fn backdrop_passes(&self, domain: Domain, reads: ShaderRequirements) -> Vec<Pass> {
        let mut passes = Vec::new();
        if domain == Domain::Screen {
            passes = self.linear_picture(self.screen_graphs.iter().take_while(|graph| !graph.uses_this).count());
        } else if reads.scene() {
            passes.extend(self.shadow_map());
            passes.push(self.opaque(|object| !object.uses_this));
        } else if reads.shadow {
            passes.extend(self.shadow_map());
        }
        passes.extend(inputs_for(reads));
        passes
    }

    /// The indices of the objects that cast shadows.
    pub fn shadow_casters(&self) -> Vec<usize> {
        self.objects_where(Drawable::casts_shadow)
    }

    /// The objects, and then this many of the screen graphs.
    fn linear_picture(&self, screen_graphs: usize) -> Vec<Pass> {
        let mut passes = Vec::from_iter(self.shadow_map());
        passes.push(self.opaque(|_| true));
        passes.extend(self.late());
        for (index, graph) in self.screen_graphs[..screen_graphs].iter().enumerate() {
            passes.extend(inputs_for(graph.reads()));
            passes.push(Pass::ScreenGraph { index, reduced: Reduction::of(graph.material) });
        }
        passes
    }

    fn shadow_map(&self) -> Option<Pass> {
        self.has_shadow_map.then(|| Pass::ShadowMap { objects: self.shadow_casters() })
    }

    /// Within an `order`, those that ignore depth come last, so that they show over the rest.
    fn opaque(&self, is_drawn: impl Fn(&Drawable) -> bool) -> Pass {
        let objects = self.objects_where(|object| object.queue == Queue::Opaque && is_drawn(object));
        let back_faces_first = self.with_two_draws(&objects);
        let groups = self.grouped(objects, |object| (object.material.order, !object.material.depth_test));
        Pass::Objects {
            clear: true,
            sort: DistanceSort::FrontToBack,
            groups,
            back_faces_first,
            background: self.has_background,
            reduced: Vec::new(),
        }
    }

    /// Unblended ones come first, whatever their `order`, since they write depth.
    fn late(&self) -> Vec<Pass> {
        let objects = self.objects_where(|object| object.queue == Queue::Late);
        let Some(reads) = objects.iter().map(|&index| self.objects[index].reads()).reduce(|a, b| a | b) else {
            return Vec::new();
        };
        let back_faces_first = self.with_two_draws(&objects);
        let reduced = self.reduced(&objects);
        let groups = self.grouped(objects, |object| (object.material.blend != Blend::Opaque, object.material.order));
        let pass = Pass::Objects {
            clear: false,
            sort: DistanceSort::BackToFront,
            groups,
            back_faces_first,
            background: false,
            reduced,
        };
        inputs_for(reads).chain([pass]).collect()
    }

    fn reduced(&self, objects: &[usize]) -> Vec<ReducedObjects> {
        let mut all: Vec<ReducedObjects> = Vec::new();
        for &index in objects {
            let Some(reduction) = Reduction::of(self.objects[index].material) else { continue };
            match all.iter_mut().find(|known| known.reduction == reduction) {
                Some(known) => known.objects.push(index),
                None => all.push(ReducedObjects { objects: vec![index], reduction }),
            }
        }
        all
    }

    fn with_two_draws(&self, objects: &[usize]) -> Vec<usize> {
        objects.iter().copied().filter(|&index| self.objects[index].material.draws_back_faces_first()).collect()
    }

    fn objects_where(&self, is_wanted: impl Fn(&Drawable) -> bool) -> Vec<usize> {
        (0..self.objects.len()).filter(|&index| is_wanted(&self.objects[index])).collect()
    }

    /// A group for each key, lowest first.
    fn grouped<Key: Ord>(&self, mut objects: Vec<usize>, key: impl Fn(&Drawable) -> Key) -> Vec<Vec<usize>> {
        let key = |index: &usize| key(&self.objects[*index]);
        objects.sort_by_key(key);
        objects.chunk_by(|a, b| key(a) == key(b)).map(<[usize]>::to_vec).collect()
    }
}

/// The passes that give a shader what it reads of the picture so far.
fn inputs_for(reads: ShaderRequirements) -> impl Iterator<Item = Pass> {
    let bloom = Pass::Bloom { coarsest_height: COARSEST_BLOOM_HEIGHT };
    let passes =
        [reads.depth.then_some(Pass::CopyDepth), reads.color.then_some(Pass::CopyColor), reads.bloom.then_some(bloom)];
    passes.into_iter().flatten()
}
