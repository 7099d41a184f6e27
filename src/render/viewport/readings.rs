//! What the inspector has read at a pixel: each layer's share of it, and the nodes' values on one of them.

use crate::base::Name;
use crate::compile::{Id, Program};
use crate::document::{Blend, Wire};
use crate::render::capture::passes::{HEADER_ENTRIES, LayerEntry};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Nodes' values at one pixel, on one surface that uses the graph. Empty where none does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Readings {
    pub values: FxHashMap<Wire, Vec<f32>>,
    /// The wires whose loop ends before the picked iteration. They have the values of its last.
    pub ended: FxHashSet<Wire>,
    /// How many iterations a loop makes up to and with the picked one, by its index among the picked loops.
    pub iterations_made: FxHashMap<usize, u32>,
    pub layers: Layers,
    /// Of the nodes read, the first to be infinite or NaN.
    pub first_non_finite: Option<Name>,
}

/// The surfaces of a graph that blends or clips, at one pixel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    /// From the front to the back.
    pub list: Vec<Layer>,
    /// The one that the values are of.
    pub shown: usize,
    /// The one with the largest share, or the first whose colour is not finite.
    pub strongest: usize,
    /// How many more there are than there was room for.
    pub left_out: usize,
}

impl Layers {
    /// Whether there are some, and opaque objects hide them all.
    pub fn are_hidden(&self) -> bool {
        !self.list.is_empty() && self.list.iter().all(|layer| layer.is_hidden)
    }
}

/// All its numbers are finite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// Among the scene's objects.
    pub object: usize,
    /// Of all the light that the graph puts in the pixel, from 0 to 1.
    pub share: f32,
    pub opacity: f32,
    /// Before lighting. `None` if it is infinite or NaN.
    pub color: Option<[f32; 3]>,
    /// Whether an opaque object is in front of it.
    pub is_hidden: bool,
}

/// How to read what an inspection has stored.
pub(super) struct StoredLayout {
    pub program: Arc<Program>,
    pub wires: Vec<Wire>,
    /// The instruction of each tile. The wires' come first.
    pub tiles: Vec<Option<Id>>,
    /// The object of each draw.
    pub objects: Vec<usize>,
    /// The layers that there is room for.
    pub room: usize,
}

/// Every layer's values at a pixel.
pub(super) struct StoredLayers {
    layout: StoredLayout,
    tile_of: FxHashMap<Id, usize>,
    texels: Vec<[f32; 4]>,
    /// From the front to the back, each with its first texel.
    entries: Vec<(LayerEntry, usize)>,
    left_out: usize,
}

impl StoredLayers {
    /// `bytes` are the entries, and then the values.
    pub fn read(layout: StoredLayout, bytes: &[u8]) -> StoredLayers {
        let (entries, texels) = bytes.split_at((HEADER_ENTRIES + layout.room) * size_of::<LayerEntry>());
        let entries: Vec<LayerEntry> = bytemuck::pod_collect_to_vec(entries);
        let count = entries[0].key[0] as usize;
        let kept = count.min(layout.room);
        let tiles = layout.tiles.len();
        let mut entries: Vec<_> = (0..kept).map(|layer| (entries[HEADER_ENTRIES + layer], layer * tiles)).collect();
        entries.sort_by_key(|(entry, _)| std::cmp::Reverse(entry.key));
        StoredLayers {
            tile_of: layout.tiles.iter().enumerate().filter_map(|(tile, id)| Some(((*id)?, tile))).collect(),
            texels: bytemuck::pod_collect_to_vec(&texels[..kept * tiles * size_of::<[f32; 4]>()]),
            left_out: count - kept,
            layout,
            entries,
        }
    }

    /// On the layer with this index, or else the strongest.
    pub fn readings(&self, picked: Option<usize>) -> Readings {
        let mut readings = Readings { layers: self.layers(picked), ..Readings::default() };
        let layer = readings.layers.shown;
        if self.entries.is_empty() {
            return readings;
        }
        let program = &self.layout.program;
        let mut non_finite = Vec::new();
        for (wire, id) in self.layout.wires.iter().zip(&self.layout.tiles) {
            let Some(id) = *id else { continue };
            let components = &self.value(layer, id)[..program[id].width().into()];
            if !components.iter().all(|component| component.is_finite()) {
                non_finite.push(id);
            }
            readings.values.insert(wire.clone(), components.to_vec());
            let Some(iterated) = program.previews.iterated.get(&id) else { continue };
            if self.value(layer, iterated.is_reached)[0] == 0.0 {
                readings.ended.insert(wire.clone());
            }
            let made = iterated.loops.iter().map(|(picked, made)| (*picked, self.value(layer, *made)[0] as u32));
            readings.iterations_made.extend(made);
        }
        // Nodes that only pass a value on share its instruction, which names the node that made it. What a loop
        // computes comes before its results, though the copy for one iteration comes after them.
        let first = non_finite.into_iter().min_by_key(|id| program.previews.original(*id));
        readings.first_non_finite = first.map(|id| program.node_of(id).clone());
        readings
    }

    fn value(&self, layer: usize, id: Id) -> [f32; 4] {
        self.texels[self.entries[layer].1 + self.tile_of[&id]]
    }

    fn layers(&self, picked: Option<usize>) -> Layers {
        let Some(coverage) = self.layout.program.previews.coverage else { return Layers::default() };
        let mut list = Vec::with_capacity(self.entries.len());
        let mut visibility = 1.0;
        for (layer, (entry, _)) in self.entries.iter().enumerate() {
            let [red, green, blue, _] = self.value(layer, coverage.color);
            let [weight, opacity] = [coverage.weight, coverage.opacity].map(|id| self.value(layer, id)[0]);
            let color = [red, green, blue, weight].iter().all(|it| it.is_finite()).then_some([red, green, blue]);
            let [weight, opacity] = [weight, opacity].map(|it| if it.is_finite() { it.min(1e30) } else { 0.0 });
            let is_hidden = entry.is_hidden != 0;
            let share = if is_hidden { 0.0 } else { weight * visibility };
            if !is_hidden {
                visibility *= 1.0 - opacity;
            }
            list.push(Layer { object: self.layout.objects[entry.draw as usize], share, opacity, color, is_hidden });
        }
        let total: f32 = list.iter().map(|layer| layer.share).sum();
        for layer in list.iter_mut().filter(|_| total > 0.0) {
            layer.share /= total;
        }
        // A blended NaN spoils the pixel whatever its share.
        let is_blended = coverage.material.blend != Blend::Opaque;
        let spoiled = list.iter().position(|layer| is_blended && layer.color.is_none() && !layer.is_hidden);
        let largest = (0..list.len()).rev().max_by(|a, b| list[*a].share.total_cmp(&list[*b].share));
        let strongest = spoiled.or(largest).unwrap_or(0);
        let shown = picked.map_or(strongest, |picked| picked.min(list.len().saturating_sub(1)));
        Layers { list, shown, strongest, left_out: self.left_out }
    }
}
