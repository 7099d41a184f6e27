//! What changes a graph's values with no compile: its presets, which of them is shown, and its keys.

use super::compiled::CompiledScene;
use super::draw_item::DrawItem;
use super::renderer::SceneRenderer;
use crate::base::{Location, Name, OrderedMap};
use crate::document::{Graph, Param, Presets};
use crate::render::materials::variant::Overrides;
use crate::scene::OwnValues;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variations {
    presets: Presets,
    animated: OrderedMap<Name, Param>,
    /// For the objects that name no preset. `None` is the defaults.
    pub shown: Option<Name>,
    pub comparison: Option<Comparison>,
}

/// A second preset, which the right of the picture shows.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// `None` is the defaults.
    pub preset: Option<Name>,
    /// Where the two meet, from 0 at the left edge to 1 at the right.
    pub divider: f32,
}

/// Which of two compared presets. With no comparison, there is only the left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Left,
    Right,
}

impl Variations {
    /// With the defaults shown.
    pub fn of(graph: &Graph) -> Variations {
        Variations::with_presets(graph, |_| true)
    }

    /// With only some of its presets.
    pub fn with_presets(graph: &Graph, is_wanted: impl Fn(&Name) -> bool) -> Variations {
        let presets = graph.presets.iter().filter(|(name, _)| is_wanted(name));
        let presets = presets.map(|(name, preset)| (name.clone(), graph.fitted(preset))).collect();
        let animated = graph.animated_params().map(|(name, param)| (name.clone(), param.clone()));
        Variations { presets, animated: animated.collect(), ..Variations::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.presets.is_empty() && self.animated.is_empty()
    }

    fn differs_between(&self, from: f32, to: f32) -> bool {
        self.animated.values().any(|param| param.value_at(from) != param.value_at(to))
    }
}

impl CompiledScene {
    /// That of the graph being shown.
    pub(crate) fn comparison(&self) -> Option<&Comparison> {
        self.variations.get(&self.this.project.file)?.comparison.as_ref()
    }

    /// All that stands in for the values that an item's graph was compiled with.
    pub(crate) fn overrides<'a>(&'a self, item: &'a DrawItem, time: f32, side: Side) -> Overrides<'a> {
        let material = item.loaded_slot().map(|slot| &slot.material);
        let mut own = OwnValues { material, ..OwnValues::new(&item.set, &self.file) };
        let file = self.graph_file(item);
        if let Some(Variations { presets, animated, shown, comparison }) = self.variations.get(file) {
            let shown = comparison.as_ref().filter(|_| side == Side::Right).map_or(shown, |other| &other.preset);
            let preset = [&item.preset, shown].into_iter().flatten().find_map(|name| presets.get(name));
            own.preset = preset.map(|preset| (preset, file));
            own.keys = Some((animated, time));
        }
        Overrides { own, edited: item.graph.is_none().then_some(&*self.values) }
    }

    fn graph_file<'a>(&'a self, item: &'a DrawItem) -> &'a Location {
        item.graph.as_ref().unwrap_or(&self.this.project.file)
    }
}

impl SceneRenderer {
    /// Has keyed parameters take their values at this time, at the next binding. Tells whether any changes.
    pub(crate) fn set_time(&mut self, time: f32) -> bool {
        let before = std::mem::replace(&mut self.time, time);
        let variations = self.compiled.variations.clone();
        let mut has_changed = false;
        for (file, _) in variations.iter().filter(|(_, variations)| variations.differs_between(before, time)) {
            has_changed |= *file == self.compiled.this.project.file;
            has_changed |= self.outdate_items_of(file);
        }
        has_changed
    }

    /// Call with the scene that was drawn before this one.
    pub(super) fn follow_variations(&mut self, old: &CompiledScene) {
        let new = self.compiled.variations.clone();
        for file in new.keys().chain(old.variations.keys()) {
            if new.get(file) != old.variations.get(file) {
                self.outdate_items_of(file);
            }
        }
    }

    /// Tells whether the graph has any.
    fn outdate_items_of(&mut self, file: &Location) -> bool {
        let mut has_any = false;
        for item in &mut self.items {
            if self.compiled.graph_file(item) == file {
                item.is_stale = true;
                has_any = true;
            }
        }
        has_any
    }
}
