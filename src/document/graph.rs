//! A graph: nodes, parameters and material settings. It may be broken; the compiler finds out.

use super::animation::Animation;
use super::file_order::FileOrder;
use super::input::{Input, Inputs};
use super::resolution::Resolution;
use crate::base::comments::Comments;
use crate::base::location::BUILTIN;
use crate::base::{Location, Name, OrderedMap, Problem, Value, is_default, is_yes, yes};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Starts the random part of a new node's id, so that two people's additions have different ids.
const ID_SUFFIX: char = '~';
/// What grouping calls a subgraph and its node. It is no name of the user's, whichever file the subgraph is saved as.
pub const NEW_SUBGRAPH: &str = "subgraph";

/// Values for some of a graph's parameters, by name.
pub type Preset = OrderedMap<Name, Value>;
/// By name, in the order that menus show them.
pub type Presets = OrderedMap<Name, Preset>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub settings: Settings,
    /// In the order that panels and subgraph ports show them.
    pub params: OrderedMap<Name, Param>,
    pub presets: Presets,
    /// In no particular order.
    pub nodes: OrderedMap<Name, Node>,
    pub frames: OrderedMap<Name, Frame>,
    /// Top-left corners on the canvas. A node without one is placed automatically.
    pub layout: OrderedMap<Name, [f32; 2]>,
    pub comments: Comments,
    pub file_order: FileOrder,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub name: String,
    /// What the graph does: its tooltip when it is used as a node.
    pub doc: String,
    pub scene: Option<String>,
    pub material: Material,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    #[serde(skip_serializing_if = "is_default")]
    pub domain: Domain,
    #[serde(skip_serializing_if = "is_default")]
    pub blend: Blend,
    #[serde(skip_serializing_if = "is_default")]
    pub cull: Cull,
    #[serde(skip_serializing_if = "is_default")]
    pub lit: bool,
    #[serde(skip_serializing_if = "is_yes")]
    pub depth_test: bool,
    /// Whether the scene's distance fog applies. A sky turns it off.
    #[serde(skip_serializing_if = "is_yes")]
    pub fog: bool,
    /// Higher draws later.
    #[serde(skip_serializing_if = "is_default")]
    pub order: i32,
    /// It applies only to a blended graph.
    #[serde(skip_serializing_if = "is_default")]
    pub resolution: Resolution,
}

impl Material {
    /// Whether it is shaded at less than the picture's size, and then enlarged.
    pub fn is_reduced(&self) -> bool {
        self.blend != Blend::Opaque && self.resolution.is_valid() && self.resolution != Resolution::FULL
    }

    /// Whether nearer opaque objects hide it.
    pub fn tests_depth(&self) -> bool {
        self.depth_test && self.domain == Domain::Surface
    }

    /// Whether each object takes two draws, since it shows both sides and no depth test puts them in order.
    pub fn draws_back_faces_first(&self) -> bool {
        let order_matters = match self.blend {
            Blend::Opaque => !self.depth_test,
            Blend::Alpha | Blend::Premultiplied => true,
            Blend::Additive | Blend::Multiply => false,
        };
        order_matters && self.cull == Cull::Off && self.domain == Domain::Surface
    }
}

impl Default for Material {
    fn default() -> Self {
        let (domain, blend, cull, resolution) = Default::default();
        Material { domain, blend, cull, lit: false, depth_test: yes(), fog: yes(), order: 0, resolution }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Blend {
    #[default]
    Opaque,
    Alpha,
    Additive,
    Premultiplied,
    Multiply,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cull {
    #[default]
    Back,
    Front,
    Off,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Domain {
    #[default]
    Surface,
    /// Runs over the finished linear picture, before tone mapping.
    Screen,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Param {
    pub value: Value,
    #[serde(skip_serializing_if = "is_default")]
    pub range: Option<(f32, f32)>,
    /// What a `Choice` can be. A shader reads the index.
    #[serde(skip_serializing_if = "is_default")]
    pub choices: Vec<Name>,
    /// The heading that it is shown under, if any.
    #[serde(skip_serializing_if = "is_default")]
    pub group: String,
    /// In a subgraph: the `op` or `op.port` that this input reads when nothing is wired to it.
    #[serde(skip_serializing_if = "is_default")]
    pub unwired: Option<Name>,
    #[serde(skip_serializing_if = "is_default")]
    pub doc: String,
    #[serde(skip_serializing_if = "is_default")]
    pub animation: Animation,
    /// Whether an export writes its value in the code. No file holds this.
    #[serde(skip)]
    pub is_fixed: bool,
}

impl Param {
    pub fn new(value: Value) -> Self {
        Param {
            value,
            range: None,
            choices: Vec::new(),
            group: String::new(),
            unwired: None,
            doc: String::new(),
            animation: Animation::default(),
            is_fixed: false,
        }
    }

    /// A dropdown, set to the choice at `index`, or else to the first.
    pub fn choice(choices: Vec<Name>, index: usize) -> Self {
        let chosen = choices.get(index).or(choices.first()).cloned().unwrap_or_default();
        Param { choices, ..Param::new(Value::Choice(chosen)) }
    }

    /// A toggle's, a whole number's or a choice's value, as typed on the command line.
    pub fn parse(&self, text: &str) -> Result<Value, Problem> {
        self.value.parse_discrete(text, &self.choices)
    }

    /// `given` as a value of this parameter's kind.
    pub fn fit(&self, given: &Value) -> Result<Value, Problem> {
        self.value.fit(given, &self.choices)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// A library node, a graph file, or `file.wgsl#name`.
    pub op: Name,
    pub inputs: Inputs,
    /// The words of a note, the code of an expression, or what a placeholder stands for.
    pub text: String,
    /// A muted node passes its first input through.
    pub muted: bool,
    /// The names of the portals that start here, by output. A portal that has none is called after its node.
    pub portals: BTreeMap<Name, Name>,
}

impl Node {
    /// What it is called until its user renames it.
    pub fn id_stem(&self) -> &str {
        if let Some(path) = self.subgraph() {
            return display_name(path.rsplit(['/', '\\', ':']).next().unwrap_or(path).trim_end_matches(".ron"));
        }
        self.custom().map_or(self.op.as_str(), |(_, function)| function)
    }

    /// Whether an id says more of it than its kind and a number.
    pub fn is_named_by(&self, id: &str) -> bool {
        if self.subgraph().is_some() && is_generated(id) && display_name(id) == NEW_SUBGRAPH {
            return false;
        }
        let suffix = id.strip_prefix(self.id_stem()).map(display_name);
        !suffix.is_some_and(|suffix| suffix.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_'))
    }

    pub fn new(op: impl Into<Name>) -> Self {
        Node { op: op.into(), ..Node::default() }
    }

    pub fn with(mut self, port: &str, input: impl Into<Input>) -> Self {
        self.inputs.set(port, input.into());
        self
    }

    /// For a Repeat End, the node that its `zone` is wired to.
    pub fn zone_start(&self) -> Option<&Name> {
        let zone = (self.op == "repeat_end").then(|| self.inputs.wires().find(|(port, _)| *port == "zone"))??;
        Some(&zone.1.node)
    }

    /// The graph file that this node uses, as written.
    pub fn subgraph(&self) -> Option<&str> {
        let op = self.op.as_str();
        let is_ron = op.as_bytes().last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".ron"));
        (is_ron || op.starts_with(BUILTIN)).then_some(op)
    }

    /// The WGSL file and the node in it that this node uses, as written.
    pub fn custom(&self) -> Option<(&str, &str)> {
        self.op.rsplit_once('#').filter(|_| self.subgraph().is_none())
    }
}

/// A titled box that follows the nodes in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Frame {
    pub title: String,
    /// sRGB, 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub color: Option<[f32; 3]>,
    pub nodes: Vec<Name>,
}

/// Its nodes are in no particular order: a file lists some on the frame, and names the frame on the others.
impl PartialEq for Frame {
    fn eq(&self, other: &Frame) -> bool {
        let members = |frame: &Frame| frame.nodes.iter().cloned().collect::<FxHashSet<Name>>();
        self.title == other.title && self.color == other.color && members(self) == members(other)
    }
}

impl Graph {
    /// An id that no node or frame has, such as `mix~k3f9`.
    pub fn fresh_id(&self, stem: &str) -> Name {
        let stem = display_name(stem).replace('.', "_");
        loop {
            let random: String = (0..4).map(|_| fastrand::digit(36)).collect();
            let id = Name::from(format!("{stem}{ID_SUFFIX}{random}"));
            if !self.nodes.contains_key(&id) && !self.frames.contains_key(&id) {
                return id;
            }
        }
    }

    /// Rewrites every path for a move from one file to another, so that it leads where it did.
    pub fn relocate(&mut self, from: &Location, to: &Location) {
        self.map_paths(|written| to.refer_to(&from.join(written)));
    }

    /// Replaces the path of each file that the graph names: its scene, subgraphs, node files and images.
    pub fn map_paths(&mut self, mut moved: impl FnMut(&str) -> String) {
        self.settings.scene = self.settings.scene.as_deref().map(&mut moved);
        for node in self.nodes.values_mut() {
            if let Some(path) = node.subgraph() {
                node.op = moved(path).into();
            } else if let Some((path, name)) = node.custom() {
                node.op = format!("{}#{name}", moved(path)).into();
            }
        }
        let inputs = self.nodes.values_mut().flat_map(|node| node.inputs.iter_mut());
        let values = inputs.filter_map(|(_, input)| if let Input::Value(value) = input { Some(value) } else { None });
        let defaults = self.params.values_mut().map(|param| &mut param.value);
        for value in values.chain(defaults).chain(self.presets.values_mut().flat_map(Preset::values_mut)) {
            if let Some(path) = value.path_mut() {
                *path = moved(path);
            }
        }
    }
}

/// An id without the random part that [`Graph::fresh_id`] gave it.
pub fn display_name(id: &str) -> &str {
    id.bytes().rposition(|byte| byte == ID_SUFFIX as u8).map_or(id, |at| &id[..at])
}

/// Whether [`Graph::fresh_id`] made this id.
pub(super) fn is_generated(id: &str) -> bool {
    id.contains(ID_SUFFIX)
}
