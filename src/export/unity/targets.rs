//! The render state, as each pipeline's target saves it.

use super::objects::{Objects, merged};
use super::plan::{Plan, Shading};
use crate::document::{Blend, Cull};
use serde_json::{Value, json};

/// `CompareFunction`.
const LESS_OR_EQUAL: u8 = 4;
const ALWAYS: u8 = 8;
/// `NormalDropOffSpace`.
const WORLD_SPACE: u8 = 2;

/// Gives references to the targets.
pub(super) fn add(plan: &Plan, objects: &mut Objects) -> Vec<Value> {
    let mut targets = vec![universal(plan, objects)];
    if plan.suits_built_in() {
        targets.push(built_in(plan, objects));
    }
    targets
}

/// Whether the master stack has an Alpha Clip Threshold. The function discards by itself, but only with this does
/// Unity call it in the depth and shadow passes.
pub(super) fn clips(plan: &Plan) -> bool {
    plan.program.discards() && plan.shading != Shading::Fullscreen
}

/// `AlphaMode`. An opaque graph that reads the scene is blended with an alpha of 1.
fn alpha_mode(blend: Blend) -> u8 {
    match blend {
        Blend::Opaque | Blend::Alpha => 0,
        Blend::Premultiplied => 1,
        Blend::Additive => 2,
        Blend::Multiply => 3,
    }
}

fn surface_state(plan: &Plan) -> Value {
    let material = plan.program.material;
    let forces_depth_write = plan.is_transparent && material.blend == Blend::Opaque;
    let render_face = match material.cull {
        Cull::Off => 0,
        Cull::Front => 1,
        Cull::Back => 2,
    };
    json!({
        "m_AllowMaterialOverride": false,
        "m_SurfaceType": u8::from(plan.is_transparent),
        "m_ZTestMode": if material.depth_test { LESS_OR_EQUAL } else { ALWAYS },
        "m_ZWriteControl": u8::from(forces_depth_write),
        "m_AlphaMode": alpha_mode(material.blend),
        "m_RenderFace": render_face,
        "m_AlphaClip": clips(plan),
        "m_CustomEditorGUI": "",
    })
}

fn lit_state(plan: &Plan) -> Value {
    json!({"m_WorkflowMode": u8::from(plan.shading == Shading::Metallic), "m_NormalDropOffSpace": WORLD_SPACE})
}

fn universal(plan: &Plan, objects: &mut Objects) -> Value {
    let blend = plan.program.material.blend;
    let mut data = Vec::new();
    // Version 2 is the one whose Premultiply leaves the colour as it is.
    let (kind, version, fields) = match plan.shading {
        Shading::Unlit => ("Unlit", 2, json!({})),
        Shading::Metallic | Shading::Specular => {
            ("Lit", 2, merged(lit_state(plan), json!({"m_ClearCoat": false, "m_BlendModePreserveSpecular": false})))
        }
        Shading::Fullscreen => {
            let fields = json!({
                "m_Version": 0,
                "m_fullscreenMode": 0,
                "m_BlendMode": if blend == Blend::Opaque { 0 } else { alpha_mode(blend) + 1 },
                "m_EnableStencil": false,
                "m_DepthWrite": false,
                "m_AllowMaterialOverride": false,
                "m_DepthTestMode": 0,
            });
            data.push(objects.add("fullscreen data", "Rendering.Fullscreen.ShaderGraph.FullscreenData", 0, fields));
            ("Fullscreen", 0, json!({}))
        }
    };
    let class = format!("Rendering.Universal.ShaderGraph.Universal{kind}SubTarget");
    let own = json!({
        "m_Datas": data,
        "m_ActiveSubTarget": objects.add("universal sub-target", &class, version, fields),
        "m_CastShadows": blend == Blend::Opaque,
        "m_ReceiveShadows": true,
        "m_SupportsLODCrossFade": false,
        "m_SupportVFX": false,
    });
    let fields = merged(own, surface_state(plan));
    objects.add("universal target", "Rendering.Universal.ShaderGraph.UniversalTarget", 1, fields)
}

fn built_in(plan: &Plan, objects: &mut Objects) -> Value {
    let (kind, fields) = if plan.shading.is_lit() { ("Lit", lit_state(plan)) } else { ("Unlit", json!({})) };
    let class = format!("Rendering.BuiltIn.ShaderGraph.BuiltIn{kind}SubTarget");
    let own = json!({"m_ActiveSubTarget": objects.add("built-in sub-target", &class, 0, fields)});
    objects.add("built-in target", "Rendering.BuiltIn.ShaderGraph.BuiltInTarget", 2, merged(own, surface_state(plan)))
}
