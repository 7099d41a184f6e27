//! What a node is: its ports, its words, and what computes it.

use super::deferred::DeferredDiscard;
use super::loops::Loops;
use crate::base::{Curve, Gradient, Location, Name, Texture, Value, Volume};
use crate::document::{Graph, Param, Wire};
use crate::wgsl::{Evaluator, Module, VaryingInputs};
use heck::ToTitleCase;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A number whose width follows what the node is given.
    Any,
    Float,
    Vec2,
    Vec3,
    Vec4,
    /// Three components, edited as a colour.
    Rgb,
    /// Four components, edited as a colour.
    Color,
    Gradient,
    Curve,
    Texture,
    Volume,
    /// Ties the end of a repeat zone to its start.
    Zone,
}

impl Type {
    pub fn of(value: &Value) -> Type {
        match value {
            Value::Color(_) => Type::Color,
            Value::Gradient(_) => Type::Gradient,
            Value::Curve(_) => Type::Curve,
            Value::Texture(_) => Type::Texture,
            Value::Volume(_) => Type::Volume,
            Value::Bool(_) | Value::Int(_) | Value::Choice(_) => Type::Float,
            number => Type::with_width(number.components().len() as u8),
        }
    }

    pub fn with_width(width: u8) -> Type {
        [Type::Float, Type::Vec2, Type::Vec3, Type::Vec4][usize::from(width) - 1]
    }

    /// The components of a fixed-width number.
    pub fn width(self) -> Option<u8> {
        match self {
            Type::Float => Some(1),
            Type::Vec2 => Some(2),
            Type::Vec3 | Type::Rgb => Some(3),
            Type::Vec4 | Type::Color => Some(4),
            _ => None,
        }
    }

    pub fn is_number(self) -> bool {
        self == Type::Any || self.width().is_some()
    }

    /// Whether an output of type `given` can be wired to an input of this type.
    pub fn accepts(self, given: Type) -> bool {
        self == given || self.is_number() && given.is_number()
    }

    pub fn name(self) -> &'static str {
        match self {
            Type::Any => "any",
            Type::Float => "float",
            Type::Vec2 => "vec2",
            Type::Vec3 => "vec3",
            Type::Vec4 => "vec4",
            Type::Rgb => "rgb",
            Type::Color => "color",
            Type::Gradient => "gradient",
            Type::Curve => "curve",
            Type::Texture => "texture",
            Type::Volume => "volume",
            Type::Zone => "zone",
        }
    }

    /// What a message calls it, where any width would do.
    pub fn noun(self) -> &'static str {
        if self.is_number() { "number" } else { self.name() }
    }

    /// The default of a port that states none.
    pub fn zero(self) -> Value {
        match self {
            Type::Any | Type::Float | Type::Zone => Value::Float(0.0),
            Type::Vec2 => Value::Vec2([0.0; 2]),
            Type::Vec3 => Value::Vec3([0.0; 3]),
            Type::Vec4 => Value::Vec4([0.0; 4]),
            Type::Rgb | Type::Color => Value::Color([0.0, 0.0, 0.0, 1.0]),
            Type::Gradient => Value::Gradient(Gradient::default()),
            Type::Curve => Value::Curve(Curve::default()),
            Type::Texture => Value::Texture(Texture::new("builtin:white")),
            Type::Volume => Value::Volume(Volume { path: "builtin:white".into(), slices: 1 }),
        }
    }
}

/// The node that an input reads when nothing is wired to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Unwired {
    pub op: Name,
    pub port: Option<Name>,
}

impl Unwired {
    /// From `op` or `op.port`.
    pub fn parse(text: &str) -> Unwired {
        let Wire { node, port } = Wire::parse(text);
        Unwired { op: node, port }
    }
}

impl std::fmt::Display for Unwired {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        Wire { node: self.op.clone(), port: self.port.clone() }.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    pub name: Name,
    pub ty: Type,
    pub doc: String,
    /// An input's value when the graph gives none, unless `unwired` is set.
    pub default: Value,
    pub unwired: Option<Unwired>,
    /// What a slider should cover. Values outside it are allowed.
    pub range: Option<(f32, f32)>,
    /// What a `Choice` can be here. The node is given the index.
    pub choices: Vec<Name>,
}

impl Port {
    /// A subgraph's input.
    pub fn of_param(name: &str, param: &Param) -> Port {
        let port = Port::new(name, Type::of(&param.value));
        let unwired = param.unwired.as_deref().map(Unwired::parse).or(port.unwired).filter(|_| port.ty.is_number());
        Port {
            doc: param.doc.clone(),
            default: param.value.clone(),
            unwired,
            range: param.range,
            choices: param.choices.clone(),
            ..port
        }
    }

    /// Whether a value gives the node what its default would.
    pub fn is_default(&self, value: &Value) -> bool {
        self.shown(value) == self.default
    }

    /// A value as the port's own control shows it: a number stands for the toggle, whole number or choice that it is.
    pub fn shown(&self, value: &Value) -> Value {
        let number = value.as_number(&self.choices);
        number.and_then(|number| self.default.with_number(number, &self.choices)).unwrap_or_else(|| value.clone())
    }

    pub fn new(name: &str, ty: Type) -> Port {
        let unwired = (matches!(name, "uv" | "position") && ty.is_number()).then(|| Unwired::parse(name));
        Port {
            name: name.into(),
            ty,
            doc: String::new(),
            default: ty.zero(),
            unwired,
            range: None,
            choices: Vec::new(),
        }
    }
}

/// The inputs of `output` that only lighting reads, in the order of the fields of `Surface`.
pub const SURFACE_PORTS: [&str; 6] = ["normal", "metallic", "roughness", "specular", "emission", "occlusion"];

/// The nodes that are not functions, and that the compiler knows by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
pub enum Primitive {
    Output,
    Result,
    At,
    AtStretch,
    PerVertex,
    Unclamp,
    Branch,
    Switch,
    Repeat,
    RepeatEnd,
    Expression,
    MeshMaterial,
    /// Gives its one input, of whatever type.
    Pass,
    Note,
    /// Stands for a node that an importer could not convert.
    Unsupported,
}

/// What a node's WGSL function takes in one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The input with this index.
    Port(usize),
    /// The sampler of the texture at the input with this index.
    Sampler(usize),
    /// The `Inputs` struct.
    Inputs,
}

/// The WGSL function that computes a node.
#[derive(Debug, Default)]
pub struct Function {
    pub name: Name,
    /// The user's file that declares it; `None` for the built-in library.
    pub module: Option<Arc<Module>>,
    pub arguments: Vec<Argument>,
    pub inputs: Vec<Type>,
    pub outputs: Vec<Type>,
    /// The field of the returned struct for each output; empty if it returns a plain value.
    pub fields: Vec<Name>,
    pub derivatives: bool,
    /// Whether nearly equal inputs can give very different values.
    pub jumps: bool,
    pub varying_inputs: VaryingInputs,
    pub discards: bool,
    /// For one that discards, the same without doing so.
    pub deferred: Option<DeferredDiscard>,
    pub operations: u32,
    pub texture_reads: u32,
    /// Whether it is the text of an Expression node, which is written where it is used.
    pub is_typed: bool,
    /// Whether it has a loop of unknown length, for which its caller must first call `restart_loops`.
    pub has_open_loops: bool,
    pub loops: Loops,
    /// The inputs that decide whether it takes a derivative, and so must be the same for every pixel.
    pub uniform_inputs: Vec<usize>,
    /// For each width, made when first needed. `None` if the newest naga cannot read the function.
    pub(super) evaluators: [OnceLock<Option<Box<Evaluator>>>; 4],
    /// See [`Function::with_explicit_inputs`].
    pub(super) explicit: OnceLock<Arc<Function>>,
    /// See [`Function::reads`].
    pub(super) reads: OnceLock<Option<Reads>>,
}

/// A user's function, split so that its textures can be read with gradients that are given to it.
#[derive(Debug)]
pub struct Reads {
    /// For each read, a function of the same inputs that gives its UVs.
    pub uvs: Vec<Arc<Function>>,
    /// The function with two more inputs for each read: its UVs' slopes to the right and downward.
    pub with_gradients: Arc<Function>,
}

/// A placeholder's input `gives NAME` makes an output `NAME`, which passes it on.
pub const STAND_IN: &str = "gives ";

#[derive(Clone, Debug)]
pub enum Body {
    Function(Arc<Function>),
    Primitive(Primitive),
    Subgraph(Location),
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub op: Name,
    pub title: String,
    pub category: String,
    pub doc: String,
    /// Other names that a search should find it by.
    pub aliases: Vec<String>,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// Valid only in a graph whose domain is `Screen`.
    pub screen_only: bool,
    /// The input that is given the normal of the side that is seen.
    pub two_sided_input: Option<usize>,
    pub body: Body,
}

impl Signature {
    /// A graph used as a node: its parameters are the inputs, and the inputs of its `result` node the outputs.
    pub fn of_graph(op: &str, graph: &Graph, location: &Location) -> Signature {
        let inputs = graph.params.iter().map(|(name, param)| Port::of_param(name, param));
        let result = graph.nodes.iter().filter(|(_, node)| node.op == "result").min_by_key(|(id, _)| *id);
        let outputs = result.into_iter().flat_map(|(_, node)| node.inputs.iter());
        let name = &graph.settings.name;
        Signature {
            op: op.into(),
            title: if name.is_empty() {
                crate::document::display_name(&location.stem()).to_title_case()
            } else {
                name.clone()
            },
            category: "Subgraph".into(),
            doc: graph.settings.doc.clone(),
            aliases: Vec::new(),
            inputs: inputs.collect(),
            outputs: outputs.map(|(name, _)| Port::new(name, Type::Any)).collect(),
            screen_only: false,
            two_sided_input: None,
            body: Body::Subgraph(location.clone()),
        }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        if let Body::Primitive(primitive) = self.body { Some(primitive) } else { None }
    }

    /// Whether a user names this node's inputs: any input written on it is a port.
    pub fn has_open_inputs(&self) -> bool {
        use Primitive::*;
        matches!(self.primitive(), Some(Result | Repeat | Expression | Unsupported))
    }

    /// Whether the outputs after the first are its four channels, which the function does not return itself.
    pub fn has_channels(&self) -> bool {
        matches!(&self.body, Body::Function(function) if function.outputs.len() < self.outputs.len())
    }

    /// For a placeholder, the index of the input that each output passes on, and that output's name.
    pub fn stand_ins(&self) -> impl Iterator<Item = (usize, &str)> {
        let inputs = self.inputs.iter().take_while(|_| self.primitive() == Some(Primitive::Unsupported));
        inputs.enumerate().filter_map(|(index, port)| Some((index, port.name.strip_prefix(STAND_IN)?)))
    }

    /// The index of an input, in any letter case.
    pub fn input(&self, name: &str) -> Option<usize> {
        find(&self.inputs, name)
    }

    /// The index of an output, in any letter case.
    pub fn output(&self, name: &str) -> Option<usize> {
        find(&self.outputs, name)
    }
}

fn find(ports: &[Port], name: &str) -> Option<usize> {
    // Names are a few letters long, which is less work than a call to `memcmp`.
    let exact = ports.iter().position(|port| port.name.len() == name.len() && port.name.bytes().eq(name.bytes()));
    exact.or_else(|| ports.iter().position(|port| port.name.eq_ignore_ascii_case(name)))
}
