//! Toggles, whole numbers, choices and groups.

mod fixing;
pub mod values;

use crate::support::project;
use fogwire::project::Project;

/// Red is the style's number, green is 0.8 or 0.1 by the toggle, and blue a tenth of the bands. The names would break
/// a careless writer.
pub const STYLED: &str = r#"(version: 1, name: "Styled", params: {
    "glow": (value: Bool(false), group: "Flat look"),
    "bands": (value: Int(3), range: (1, 8)),
    "style": (value: Choice("hard"), choices: ["soft", "hard", "2 \"dots\", */;\n</p>", "self"], group: "Flat look"),
    "gain": (value: Float(1), group: "*/ \"$fields\n"),
}, nodes: {
    "red": (op: "switch", inputs: {"choice": Param("style"), "soft": Float(0.2), "hard": Float(0.5),
        "2 \"dots\", */;\n</p>": Float(0.9), "self": Float(0.05)}),
    "green": (op: "branch", inputs: {"condition": Param("glow"), "if_true": Float(0.8), "if_false": Float(0.1)}),
    "blue": (op: "multiply", inputs: {"a": Param("bands"), "b": Float(0.1)}),
    "color": (op: "combine", inputs: {"x": Wire("red"), "y": Wire("green"), "z": Wire("blue")}),
    "scaled": (op: "multiply", inputs: {"a": Wire("color.vec3"), "b": Param("gain")}),
    "out": (op: "output", inputs: {"color": Wire("scaled")}),
})"#;
pub const DOTS: &str = "2 \"dots\", */;\n</p>";

pub fn styled() -> Project {
    project(STYLED)
}

/// Two squares that fill the view: the left has the defaults, and the right its own values.
pub const SIDE_BY_SIDE: &str = r#"(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), objects: [
    (mesh: Plane, at: (-1, 0, 0), scale: (2, 1, 2), material: This),
    (mesh: Plane, at: (1, 0, 0), scale: (2, 1, 2), material: This, set: {"glow": Bool(true), "bands": Int(7), "style": Choice("soft")})])"#;
pub const DEFAULT_COLOR: [f32; 3] = [0.5, 0.1, 0.3];
pub const OWN_COLOR: [f32; 3] = [0.2, 0.8, 0.7];
