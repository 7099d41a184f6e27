//! Runs many nodes on many inputs with one shader.
//!
//! The picture is cut into tiles, and each shows one output of one node. Within a tile the inputs change from one
//! 2 by 2 block of pixels to the next, by sums that are exact in 32-bit floats, so Rust knows them without asking.

use super::case::{Case, Feed};
use super::rig::{self, At, Image, SIDE};
use fogwire::base::value::widen;
use fogwire::base::{Location, Value};
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::library::{Library, Port, Signature, Type};
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use glam::{Vec2, Vec4, vec2};
use image::Rgba32FImage;

pub const TILE: u32 = 32;
const ACROSS: u32 = SIDE / TILE;
pub const TILES: usize = (ACROSS * ACROSS) as usize;
/// No node has more inputs.
const SOURCES: usize = 8;

/// One output of a node at one width.
#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub case: &'a Case,
    pub width: u8,
    pub output: usize,
}

impl Tile<'_> {
    pub fn signature(&self) -> &'static Signature {
        Library::builtin().signature(self.case.op).unwrap_or_else(|| panic!("there is no node `{}`", self.case.op))
    }

    pub fn name(&self) -> String {
        format!("{}.{} at width {}", self.case.op, self.signature().outputs[self.output].name, self.width)
    }

    pub fn lanes(&self, port: &Port) -> usize {
        port.ty.width().unwrap_or(self.width).into()
    }

    /// Unless the case says, an input covers its choices, its slider, or a little past -1..1.
    pub fn feed(&self, port: &Port) -> Feed {
        let given = self.case.feeds.iter().rfind(|(name, _)| port.name == *name);
        given.map(|(_, feed)| feed.clone()).unwrap_or_else(|| match (port.ty, port.range) {
            (Type::Texture, _) => Feed::Fixed(Image::value()),
            (Type::Volume, _) => Feed::Fixed(Image::volume()),
            _ if options(port) > 0 => Feed::Within(0.0, options(port) as f32),
            (_, Some((low, high))) => Feed::Within(low, high),
            (Type::Rgb | Type::Color, _) => Feed::Within(0.0, 1.0),
            _ => Feed::Within(-2.0, 2.0),
        })
    }

    /// The inputs at a pixel, as the graph computes them.
    pub fn inputs(&self, at: &At) -> Vec<Vec4> {
        let local = at.pixel % TILE as f32;
        let number = (local / 2.0).floor().dot(vec2(1.0, (TILE / 2) as f32));
        let input = |(index, port): (usize, &Port)| {
            let share = share(index, number);
            let value = match self.feed(port) {
                Feed::Within(low, high) if options(port) > 0 => (share * (high - low) + low).floor(),
                Feed::Within(low, high) => share * (high - low) + low,
                Feed::Unit => (share.truncate() - 0.5).normalize().extend(0.0),
                Feed::Fixed(value) => widen(value.components()).into(),
                Feed::From("ramp") => (local / TILE as f32).extend(0.0).extend(0.0),
                Feed::From("position") => at.position.extend(0.0),
                Feed::From("normal") => at.normal.extend(0.0),
                Feed::From("uv") => at.uv.extend(0.0).extend(0.0),
                Feed::From("screen_uv") => at.screen_uv.extend(0.0).extend(0.0),
                Feed::From(other) => panic!("nothing says what `{other}` gives"),
            };
            Vec4::from(std::array::from_fn(|lane| if lane < self.lanes(port) { value[lane] } else { 0.0 }))
        };
        self.signature().inputs.iter().enumerate().map(input).collect()
    }
}

/// Every output of each case, at each of the widths that it can have. A compound node has its first three lanes read.
pub fn tiles<'a>(cases: &'a [Case], widths: &[u8]) -> Vec<Tile<'a>> {
    let mut tiles = Vec::new();
    for case in cases {
        let tile = Tile { case, width: 1, output: 0 };
        let flexible = || tile.signature().inputs.iter().filter(|port| port.ty == Type::Any);
        let is_on_ramp = flexible().any(|port| matches!(tile.feed(port), Feed::From(_)));
        for &width in if is_on_ramp {
            &[2]
        } else if flexible().count() > 0 {
            widths
        } else {
            &[3]
        } {
            tiles.extend((0..tile.signature().outputs.len()).map(|output| Tile { case, width, output }));
        }
    }
    tiles
}

/// The top-left pixel of a tile.
pub fn corner(index: usize) -> [u32; 2] {
    [index as u32 % ACROSS * TILE, index as u32 / ACROSS * TILE]
}

/// The step and the start of an input's sequence: odd multiples of 1/4096, and half of that.
fn sequence(input: usize) -> (Vec4, Vec4) {
    let mut random = fastrand::Rng::with_seed(input as u64 + 3);
    let mut lanes =
        |extra: f32| Vec4::from([(); 4].map(|()| ((random.u32(200..1848) * 2 + 1) as f32 + extra) / 4096.0));
    (lanes(0.0), lanes(0.5))
}

/// What [`Wiring::shares`] gives an input at a count.
pub fn share(input: usize, count: f32) -> Vec4 {
    let (step, start) = sequence(input);
    (step * count + start).fract()
}

pub fn number(x: f32) -> Input {
    Value::Float(x).into()
}

#[derive(Default)]
pub struct Wiring(pub Graph);

impl Wiring {
    /// Adds a node with its first inputs in order, and gives a wire from its first output.
    pub fn add<const N: usize>(&mut self, op: &str, inputs: [Input; N]) -> Input {
        let ports = Library::builtin().signature(op).unwrap().inputs.iter().map(|port| port.name.clone());
        Input::wire(&self.insert(Node { inputs: ports.zip(inputs).collect(), ..Node::new(op) }))
    }

    pub fn insert(&mut self, node: Node) -> String {
        let id = format!("{}_{}", node.op, self.0.nodes.len());
        self.0.nodes.insert(id.as_str().into(), node);
        id
    }

    /// The place within the tile, in pixels.
    pub fn local(&mut self) -> Input {
        let pixel = self.add("pixel_position", []);
        self.add("modulo", [pixel, number(TILE as f32)])
    }

    /// For each input, four numbers from 0 to 1 that change with `count`.
    pub fn shares(&mut self, count: &Input) -> Vec<Input> {
        let share = |(step, start): (Vec4, Vec4)| {
            let sum = self.add(
                "multiply_add",
                [count.clone(), Value::Vec4(step.into()).into(), Value::Vec4(start.into()).into()],
            );
            self.add("fract", [sum])
        };
        (0..SOURCES).map(sequence).map(share).collect()
    }

    /// Counts blocks of pixels of this side, along the rows of a tile.
    pub fn count(&mut self, side: u32) -> Input {
        let local = self.local();
        let scaled = self.add("divide", [local, number(side as f32)]);
        let block = self.add("floor", [scaled]);
        self.add("dot", [block, Value::Vec2([1.0, (TILE / side) as f32]).into()])
    }

    pub fn at_width(&mut self, value: Input, lanes: usize) -> Input {
        self.add(["float", "vec2", "vec3", "vec4"][lanes - 1], [value])
    }

    /// Adds a tile's node, with each input from `feed`, and gives its output as four lanes.
    pub fn tile(&mut self, tile: &Tile, mut feed: impl FnMut(&mut Wiring, usize, &Port) -> Input) -> Input {
        let signature = tile.signature();
        let inputs =
            signature.inputs.iter().enumerate().map(|(index, port)| (port.name.clone(), feed(self, index, port)));
        let node = Node { inputs: inputs.collect(), ..Node::new(tile.case.op) };
        let wire = Input::wire(&format!("{}.{}", self.insert(node), signature.outputs[tile.output].name));
        self.at_width(wire, 4)
    }

    /// Each value in its own tile. They repeat after the next power of 4.
    pub fn tiled(&mut self, mut values: Vec<Input>) -> Input {
        let pixel = self.add("pixel_position", []);
        let scaled = self.add("divide", [pixel, number(TILE as f32)]);
        let tile = self.add("floor", [scaled]);
        let mut index = self.add("dot", [tile, Value::Vec2([1.0, ACROSS as f32]).into()]);
        while values.len() > 1 {
            let digit = self.add("modulo", [index.clone(), number(4.0)]);
            let choose = |four: &[Input]| {
                let nth = |n: usize| four[n % four.len()].clone();
                self.add("choose", [digit.clone(), nth(0), nth(1), nth(2), nth(3)])
            };
            values = values.chunks(4).map(choose).collect();
            let quarter = self.add("multiply", [index, number(0.25)]);
            index = self.add("floor", [quarter]);
        }
        values.remove(0)
    }

    /// Draws each value in its own tile.
    pub fn draw(mut self, values: Vec<Input>, evaluator: Evaluator) -> Rgba32FImage {
        let Input::Wire(wire) = &self.tiled(values) else { unreachable!() };
        self.0.nodes.insert("out".into(), Node::new("output"));
        values_in_rig(self.0, wire, evaluator)
    }
}

/// A wire's value at every pixel of the rig.
pub fn values_in_rig(graph: Graph, wire: &Wire, evaluator: Evaluator) -> Rgba32FImage {
    let folder = tempfile::tempdir().unwrap();
    rig::write_files(folder.path());
    let project = Project::new(graph, Location::new(folder.path().join("graph.ron")));
    let scene = Location::new(folder.path().join("rig.scene.ron"));
    let (mut stage, _) = SceneRenderer::load(crate::support::gpu(), project, Some(&scene)).unwrap();
    let view = stage.view([SIDE; 2], rig::TIME);
    stage.values(&view, Some(wire), evaluator).unwrap()
}

/// Draws the tiles with the inputs that [`Tile::inputs`] gives.
pub fn draw(tiles: &[Tile], evaluator: Evaluator) -> Rgba32FImage {
    let (wiring, values) = wire(tiles);
    wiring.draw(values, evaluator)
}

/// A graph with the tiles' nodes, and the value of each.
pub fn wire(tiles: &[Tile]) -> (Wiring, Vec<Input>) {
    let mut wiring = Wiring::default();
    let count = wiring.count(2);
    let shares = wiring.shares(&count);
    let values = tiles.iter().map(|tile| {
        wiring.tile(tile, |wiring, index, port| {
            let value = match tile.feed(port) {
                Feed::Fixed(value) if value.components().is_empty() => return value.into(),
                Feed::Fixed(value) => value.into(),
                Feed::Within(low, high) => {
                    let spread =
                        wiring.add("multiply_add", [shares[index % SOURCES].clone(), number(high - low), number(low)]);
                    if options(port) == 0 { spread } else { wiring.add("floor", [spread]) }
                }
                Feed::Unit => {
                    let centered =
                        wiring.add("subtract", [shares[index % SOURCES].clone(), Value::Vec3([0.5; 3]).into()]);
                    wiring.add("normalize", [centered])
                }
                Feed::From("ramp") => {
                    let local = wiring.local();
                    wiring.add("divide", [local, number(TILE as f32)])
                }
                Feed::From(op) => wiring.add(op, []),
            };
            wiring.at_width(value, tile.lanes(port))
        })
    });
    let values = values.collect();
    (wiring, values)
}

/// The centre of one pixel in each block of a tile.
pub fn samples(index: usize) -> impl Iterator<Item = Vec2> {
    let [x, y] = corner(index);
    (0..TILE * TILE / 4).map(move |n| vec2((x + n * 2 % TILE) as f32 + 0.5, (y + n * 2 / TILE * 2) as f32 + 0.5))
}

/// How many values a toggle or a dropdown has; 0 for any other port.
pub fn options(port: &Port) -> usize {
    if matches!(port.default, fogwire::base::Value::Bool(_)) { 2 } else { port.choices.len() }
}
