//! The graphs of the proof cases.

use crate::nodes::batch::{self, TILE, TILES, Tile, Wiring, number};
use crate::nodes::case::{Case, case};
use crate::nodes::formulas::{color, mapping, math, mesh, noise, shape, surface, vector};
use crate::nodes::rig::{At, SIDE};
use crate::random_graph::{Generator, SMOOTH};
use fogwire::base::{Location, Value};
use fogwire::codegen::ShaderRequirements;
use fogwire::document::{Graph, Input, Material, Node, Param};

/// The files that the graphs use, besides the rig's images.
pub const FILES: [(&str, &str); 2] =
    [("own.nodes.wgsl", include_str!("graphs/own.nodes.wgsl")), ("part.ron", include_str!("graphs/part.ron"))];

/// Graphs whose nodes named `show ...` are shown. Their nodes `a`, `b` and `c` are given vectors from -2 to 2.
const WRITTEN: [(&str, &str); 4] = [
    ("flow", include_str!("graphs/flow.ron")),
    ("parameters", include_str!("graphs/parameters.ron")),
    ("own_nodes", include_str!("graphs/own_nodes.ron")),
    ("expressions", include_str!("graphs/expressions.ron")),
];

const LIGHT_OPS: [&str; 6] = ["main_light", "main_light_shadow", "ambient_light", "environment", "fog", "toon_light"];

/// Names that would break a careless writer of some language or file format.
const AWKWARD_NAMES: [&str; 40] = [
    "target",
    "mix",
    "2x",
    "a b",
    "a_b",
    "A B",
    "größe",
    "日本",
    "two\nlines",
    "*/",
    "/* //",
    "ends in \\",
    "\"quoted\"",
    "`${x}`",
    "</script>",
    "#define",
    "[resource]",
    "a: b",
    "in",
    "out",
    "float",
    "half",
    "uniform",
    "sampler",
    "lerp",
    "main",
    "gl_Position",
    "a__b",
    "_",
    "TIME",
    "ALBEDO",
    "PI",
    "_Time",
    "uv",
    "position",
    "color",
    "opacity",
    "constructor",
    "__proto__",
    "shader",
];

const AWKWARD_TEXT: &str = "</script> */ \"; `${fail()}` \\\n#error {0} %s $data \u{2028}fn x() { \\";

/// The rows at the bottom of a tile that show the fourth component.
const W_ROWS: u32 = TILE / 4;

pub struct Sheet {
    pub name: String,
    pub graph: Graph,
    /// What each tile shows.
    pub tiles: Vec<String>,
}

pub fn shows_w(row: u32) -> bool {
    row % TILE >= TILE - W_ROWS
}

/// The value that a colour's component stands for.
pub fn unsqueeze(shown: f32) -> f32 {
    let signed = shown * 2.0 - 1.0;
    signed / (1.0 - signed.abs())
}

impl Sheet {
    fn new(name: &str, mut wiring: Wiring, shown: Vec<(String, Input)>) -> Sheet {
        assert!(shown.len() <= TILES, "{name} has too many values");
        let (tiles, values): (Vec<String>, Vec<Input>) = shown.into_iter().unzip();
        let values = values.into_iter().map(|value| wiring.at_width(value, 4)).collect();
        let value = wiring.tiled(values);
        let local = wiring.local();
        let pick = format!("mix(value.xyz, value.www, step({}.0, local.y))", TILE - W_ROWS);
        let picked = wiring.insert(expression(&pick).with("value", value).with("local", local));
        let color = wiring.insert(expression("0.5 + 0.5 * x / (1.0 + abs(x))").with("x", Input::wire(&picked)));
        let Wiring(mut graph) = wiring;
        graph.nodes.insert("out".into(), Node::new("output").with("color", Input::wire(&color)));
        graph.settings.material = Material { fog: false, ..Material::default() };
        graph.settings.scene = Some("rig.scene.ron".into());
        Sheet { name: name.to_owned(), graph, tiles }
    }
}

fn expression(text: &str) -> Node {
    Node { text: text.to_owned(), ..Node::new("expression") }
}

pub fn all(without: &[&str]) -> Vec<Sheet> {
    let mut sheets = library(without);
    sheets.extend(WRITTEN.map(|(name, text)| written(name, text)));
    sheets.push(awkward_names());
    sheets.extend((0..4).map(|seed| random(seed, without)));
    sheets
}

fn library(without: &[&str]) -> Vec<Sheet> {
    let mut surroundings = surface::cases();
    // These have no formula here, and need none: an engine is compared with Fogwire.
    surroundings.extend(["refraction", "main_light_shadow", "raymarch"].map(|op| {
        let case = case(op, |_: At| 0.0).from("position", "position").from("normal", "normal");
        let case = case.fixed("box_min", Value::Float(-3.0)).fixed("box_max", Value::Float(3.0));
        case.within("offset", -0.02, 0.02).within("density", 0.0, 0.5).fixed("steps", Value::Float(6.0))
    }));
    let (lights, others): (Vec<Case>, _) = surroundings.into_iter().partition(|case| LIGHT_OPS.contains(&case.op));
    let (scene, surface) = others.into_iter().partition(reads_scene);
    // An engine that lacks the mesh's further attributes leaves out all that needs them, by the name of the sheet.
    let mut of_mesh = mesh::cases();
    of_mesh.push(case("mesh_material", |_: At| 0.0));
    let mut volume = Vec::from(crate::render::lit_volume::OPS.map(|op| {
        let case = case(op, |_: At| 0.0).from("position", "position").unit(&["light_dir"]);
        let case = case.fixed("box_min", Value::Float(-3.0)).fixed("box_max", Value::Float(3.0));
        let case = case.fixed("first", Value::Float(0.0)).fixed("shadow_steps", Value::Float(2.0));
        let case = case.within("density", 0.0, 0.5).within("anisotropy", -0.6, 0.6).within("exit", 4.0, 5.0);
        // An engine may have no shadows here, so the lights are looked at above the plane.
        let case = match op {
            "next_light" => case.fixed("position", Value::Vec3([0.5, 4.0, 2.0])),
            "lit_volume" => case.fixed("box_min", Value::Vec3([-3.0, 2.5, -3.0])).fixed("box_max", Value::Float(5.0)),
            _ => case,
        };
        case.fixed("steps", Value::Float(6.0))
    }));
    let six_way = case("six_way_light", |_: At| 0.0).unit(&["tangent", "bitangent"]);
    let six_way = six_way.fixed("position", Value::Vec3([0.5, 4.0, 2.0]));
    volume.push(six_way.within("positive", 0.0, 0.5).within("negative", 0.0, 0.5));
    // The most tiles on a sheet keeps a software driver's compile to a few seconds.
    let groups = [
        ("math", math::cases(), TILES),
        ("vector", vector::cases(), TILES),
        ("color", color::cases(), TILES),
        ("mapping", mapping::cases(), 12),
        ("shape", shape::cases(), TILES),
        ("noise", noise::cases(), 16),
        ("surface", surface, TILES),
        ("mesh", of_mesh, TILES),
        ("scene", scene, TILES),
        ("lights", lights, TILES),
        ("volume", volume, TILES),
    ];
    let mut sheets = Vec::new();
    for (group, mut cases, most) in groups {
        cases.retain(|case| !without.contains(&case.op) && !without.contains(&group));
        let tiles = batch::tiles(&cases, &[1, 3]);
        let count = tiles.len().div_ceil(most);
        for (index, part) in tiles.chunks(tiles.len().div_ceil(count.max(1)).max(1)).enumerate() {
            let name = if count == 1 { group.to_owned() } else { format!("{group}_{index}") };
            sheets.push(of_tiles(&name, part));
        }
    }
    sheets
}

fn reads_scene(case: &Case) -> bool {
    let nodes = format!(r#""it": (op: "{}"), "out": (op: "output", inputs: {{"color": Wire("it")}})"#, case.op);
    ShaderRequirements::of(&crate::support::program(&crate::support::nodes(&nodes))).scene()
}

fn of_tiles(name: &str, tiles: &[Tile]) -> Sheet {
    let (mut wiring, values) = batch::wire(tiles);
    let show = |(tile, value): (&Tile, Input)| match tile.case.op {
        // Squeezing would hide an error in numbers this large.
        "pixel_position" | "screen_size" => (tile.name(), wiring.add("divide", [value, number(SIDE as f32)])),
        _ => (tile.name(), value),
    };
    let shown = tiles.iter().zip(values).map(show).collect();
    Sheet::new(name, wiring, shown)
}

fn written(name: &str, text: &str) -> Sheet {
    let graph = Graph::from_ron(text, &Location::new(name)).unwrap_or_else(|problem| panic!("{problem}"));
    let shown = |id: &str| Some((id.strip_prefix("show ")?.to_owned(), Input::wire(id)));
    let shown = graph.nodes.keys().filter_map(|id| shown(id)).collect();
    let mut wiring = Wiring(graph);
    let count = wiring.count(2);
    for (id, share) in ["a", "b", "c"].into_iter().zip(wiring.shares(&count)) {
        let spread = Node::new("multiply_add").with("a", share).with("b", number(4.0)).with("c", number(-2.0));
        wiring.0.nodes.insert(id.into(), spread);
    }
    Sheet::new(name, wiring, shown)
}

/// Each name is a parameter's, and that of the node that reads it.
fn awkward_names() -> Sheet {
    let mut wiring = Wiring::default();
    wiring.0.settings.name = AWKWARD_TEXT.to_owned();
    wiring.0.settings.doc = AWKWARD_TEXT.to_owned();
    wiring.0.nodes.insert("about".into(), Node { text: AWKWARD_TEXT.to_owned(), ..Node::new("note") });
    let uv = wiring.add("uv", []);
    let mut shown = Vec::new();
    for (index, name) in AWKWARD_NAMES.into_iter().enumerate() {
        let value = Value::Float(index as f32 / 16.0 - 1.0);
        wiring.0.params.insert(name.into(), Param { doc: AWKWARD_TEXT.to_owned(), ..Param::new(value) });
        let id = if name == "out" { "inout" } else { name };
        let sum = Node::new("add").with("a", uv.clone()).with("b", Input::Param(name.into()));
        wiring.0.nodes.insert(id.into(), sum);
        // Used twice, it is sure to become a variable.
        shown.push((format!("{name:?}"), wiring.add("multiply", [Input::wire(id), Input::wire(id)])));
    }
    Sheet::new("awkward_names", wiring, shown)
}

/// Leaves out the nodes that turn a rounding error in the position into another value altogether.
fn random(seed: u64, without: &[&str]) -> Sheet {
    let unstable = ["ddx", "ddy", "fwidth", "antialiased_step", "classify", "branch", "dither", "power"];
    let mut ops = SMOOTH.to_vec();
    if seed % 2 == 1 {
        ops.extend([math::cases, vector::cases, color::cases].iter().flat_map(|cases| cases()).map(|case| case.op));
    }
    ops.retain(|op| !unstable.contains(op) && !without.contains(op));
    let (graph, wires) = Generator::graph_and_wires(seed, 48, &ops);
    // Not every value, so that some are needed only in one loop or on one side of a branch.
    let shown = wires.iter().rev().step_by(3).take(16).map(|wire| (wire.clone(), Input::wire(wire)));
    Sheet::new(&format!("random_{seed}"), Wiring(graph), shown.collect())
}
