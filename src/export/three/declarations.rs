//! The module's type declarations.

use super::exporter::Three;
use super::plan::Plan;
use super::presets;
use super::script::{comment, quoted};
use super::tables::describe;
use crate::base::Value;

pub(super) fn write(plan: &Plan) -> String {
    let (package, base) = match (plan.renderer, plan.program.material.lit) {
        (Three::Nodes, false) => ("three/webgpu", "NodeMaterial"),
        (Three::Nodes, true) => ("three/webgpu", "MeshPhysicalNodeMaterial"),
        (Three::WebGl, false) => ("three", "ShaderMaterial"),
        (Three::WebGl, true) => ("three", "MeshStandardMaterial"),
    };
    let mut accessors = String::new();
    let mut values = String::new();
    for param in plan.program.params() {
        let description = describe(param);
        let doc = if description.is_empty() { description } else { format!("  /** {description} */\n") };
        let name = quoted(&param.name);
        let names = param.choices.iter().map(|choice| quoted(choice)).collect::<Vec<_>>().join(" | ");
        let (read, written) = types(&param.declared(&param.value), &names);
        values += &format!("{doc}  {name}?: {written};\n");
        accessors += &if read == written {
            format!("{doc}  {name}: {read};\n")
        } else {
            format!("{doc}  get {name}(): {read};\n  set {name}(value: {written});\n")
        };
    }
    let mesh = "\n/** The mesh that the effect was made for, with the material on it. */\n\
        export function createMesh(material: GraphMaterial): Promise<THREE.Mesh<THREE.BufferGeometry, GraphMaterial>>;\n";
    let mesh_values = "\n/** What Mesh Material reads, from one of three's materials, as values for `createMaterial`. */\n\
        export function meshValues(source: THREE.Material): ParameterValues;\n";
    format!(
        r#"// {name}: exported by Fogwire.
import type * as THREE from "{package}";

/** Numbers in an array or a vector are linear RGB or RGBA. A colour without an alpha leaves the alpha as it is. */
export type ColorValue = THREE.ColorRepresentation | THREE.Vector4 | readonly number[];

/** What the parameters can be set to. */
export interface ParameterValues {{
{values}}}

export interface GraphParameters {{
{accessors}}}

export interface GraphMaterial extends THREE.{base} {{
  /** Set one, and the next frame shows it. */
  readonly parameters: GraphParameters;
  /** In seconds. While it is null, a clock runs from the first frame. */
  time: number | null;
}}

/** Makes the material. `values` replace the defaults of its parameters. */
export default function createMaterial(values?: ParameterValues): Promise<GraphMaterial>;
{presets}{mesh}{mesh_values}"#,
        presets = presets::declarations(plan),
        mesh_values = if plan.is_set("mesh_material") { mesh_values } else { "" },
        name = comment(&plan.program.name),
        mesh = if plan.is_set("mesh") { mesh } else { "" },
    )
}

/// What a parameter reads as, and what it can be set to. `names` is the union of its choices.
fn types<'a>(value: &Value, names: &'a str) -> (&'a str, &'a str) {
    match value {
        Value::Float(_) | Value::Int(_) => ("number", "number"),
        Value::Bool(_) => ("boolean", "boolean"),
        Value::Choice(_) => (names, names),
        Value::Vec2(_) => ("THREE.Vector2", "THREE.Vector2 | readonly [number, number]"),
        Value::Vec3(_) => ("THREE.Vector3", "THREE.Vector3 | readonly [number, number, number]"),
        Value::Vec4(_) => ("THREE.Vector4", "THREE.Vector4 | readonly [number, number, number, number]"),
        Value::Color(_) => ("THREE.Vector4", "ColorValue"),
        Value::Gradient(_) => (
            "readonly (readonly [number, readonly number[]])[]",
            "readonly (readonly [position: number, color: ColorValue])[]",
        ),
        Value::Curve(_) => {
            ("readonly (readonly [number, number])[]", "readonly (readonly [input: number, output: number])[]")
        }
        Value::Texture(_) => ("THREE.Texture", "THREE.Texture"),
        Value::Volume(_) => ("THREE.Data3DTexture", "THREE.Data3DTexture"),
    }
}
