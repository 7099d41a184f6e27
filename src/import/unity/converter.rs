//! The state of one file's conversion. Each kind of node adds its methods in a file of its own.

use super::binding::Binding;
use super::builder::Builder;
use super::file::{File, Node, Slot, SlotRef};
use super::flatness::Dependence;
use super::importer::{Importer, Interface};
use super::materials::Material;
use super::term::{Outcome, Term, common_width};
use crate::base::{GradientBlend, Location, Problem};
use crate::document::Graph;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Converter<'a> {
    pub file: &'a File,
    pub location: &'a Location,
    pub importer: &'a mut Importer,
    pub builder: Builder,
    /// Its settings and parameters. The nodes are added last.
    pub graph: Graph,
    pub interface: Interface,
    /// By the id of the property, keyword or dropdown.
    pub properties: FxHashMap<&'a str, Outcome>,
    pub bindings: Vec<Binding<'a>>,
    /// The material that gave the defaults, and those that became presets.
    pub material: Option<&'a Material>,
    pub preset_materials: Vec<&'a Material>,
    /// The warnings of textures that have been given for a material.
    pub texture_faults: FxHashSet<String>,
    /// Of each node that has been converted, by its index.
    pub dependences: Vec<Dependence>,
    /// How this file's gradients blend, unless they are fixed or perceptual.
    pub gradient_blend: GradientBlend,
    /// The node being converted, and the width of its dynamic slots.
    pub node: &'a Node,
    pub width: u8,
    /// The built nodes to keep even though nothing reads them.
    pub roots: Vec<usize>,
    /// The GUIDs of the HLSL files whose text a placeholder already keeps.
    pub quoted: FxHashSet<String>,
    /// What is at each output that has been converted.
    pub outputs: FxHashMap<SlotRef, Term>,
}

impl Converter<'_> {
    pub fn warn(&mut self, message: String) {
        self.importer.warnings.insert(Problem::warning(message).in_file(self.location), ());
    }

    pub fn warn_of_node(&mut self, difference: &str) {
        self.warn(format!("`{}`: {difference}", self.node.title()));
    }

    pub fn enter(&mut self, index: usize) {
        self.node = &self.file.nodes[index];
        self.builder.start(index);
        let dynamic = self.node.inputs.iter().filter(|slot| slot.is_dynamic());
        self.width = common_width(dynamic.filter_map(|slot| Some(self.wired(slot)?.width())));
    }

    pub fn wired(&self, slot: &Slot) -> Option<&Term> {
        self.outputs.get(&slot.source?)
    }
}
