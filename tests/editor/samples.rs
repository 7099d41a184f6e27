//! Small graphs and scenes that several tests start from.

/// `glow` scales a parameter into the output's colour.
pub const GLOW: &str = r#"(
    version: 1,
    params: {
        "strength": (value: Float(0.5)),
        "tint": (value: Color(1.0, 0.5, 0.25, 1.0)),
    },
    nodes: {
        "glow": (op: "multiply", inputs: {
            "a": Param("tint"),
            "b": Param("strength"),
        }),
        "out": (op: "output", inputs: {
            "color": Wire("glow"),
        }),
    },
    layout: {
        "glow": (0, 0),
        "out": (300, 0),
    },
)
"#;

/// A subgraph whose one output is its input `amount` times 2.
pub const DOUBLE: &str = r#"(version: 1, params: {"amount": (value: Float(0.125))}, nodes: {
    "twice": (op: "multiply", inputs: {"a": Param("amount"), "b": Float(2.0)}),
    "result": (op: "result", inputs: {"doubled": Wire("twice")}),
}, layout: {"twice": (0, 0), "result": (300, 0)})"#;

/// Wires a constant through `double.ron`.
pub const USES_DOUBLE: &str = r#"(version: 1, name: "Outer", nodes: {
    "seed": (op: "sin", inputs: {"x": Float(0.25)}),
    "part": (op: "double.ron", inputs: {"amount": Wire("seed")}),
    "out": (op: "output", inputs: {"color": Wire("part")}),
}, layout: {"seed": (-300, 0), "part": (0, 0), "out": (300, 0)})"#;

/// A ball that wears the graph in the middle, one that wears `other.ron` to its right, and a lamp above.
pub const SCENE: &str = r#"(version: 1,
    camera: (eye: (0.0, 0.0, 10.0), target: (0.0, 0.0, 0.0), lens: Orthographic(4.0)),
    lights: [Point(position: (0.0, 1.25, 0.0), color: (1.0, 1.0, 1.0))],
    objects: [
        (name: "Ball", mesh: Sphere, material: This),
        (name: "Other", mesh: Sphere, at: (2.0, 0.0, 0.0), material: Graph("other.ron")),
    ],
    light_volume: (min: (-2.0, -2.0, -2.0), max: (2.0, 2.0, 2.0), resolution: 16, slices: 16),
)"#;

/// The graph, shown in `scene.ron`.
pub fn in_scene(graph: &str) -> String {
    graph.replacen("version: 1,", "version: 1, scene: \"scene.ron\",", 1)
}
