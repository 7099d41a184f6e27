//! `live.txt`, from which a running program loads a later export. `shaders/bevy/module/live.rs.template` reads it.

use super::fields::{Contents, Field, ImageField};
use super::plan::{Phase, Plan};
use crate::codegen::gradient_bytes;
use crate::export::exporter::OutputFile;

pub(super) const FILE: &str = "live.txt";

pub(super) fn write(plan: &Plan, shaders: &[OutputFile]) -> String {
    let mut text =
        String::from("# A debug build reads this while it runs, to show each new export without a restart.\n");
    for need in needs(plan) {
        text += &format!("needs {need}\n");
    }
    for shader in shaders {
        text += &format!("shader {} {:016x}\n", shader.name, fnv(&shader.bytes));
    }
    for Field { name, binding, contents, .. } in &plan.fields {
        text += &match contents {
            Contents::Numbers { offset, default } => {
                let bytes =
                    gradient_bytes(default).unwrap_or_else(|| bytemuck::cast_slice(default.components()).into());
                let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                format!("numbers {name} {binding} {offset} {hex}\n")
            }
            Contents::Image(ImageField { file, is_srgb, is_smooth, wrap, anisotropy, .. }) => {
                let hash = xxhash_rust::xxh3::xxh3_64(&file.bytes);
                format!("image {name} {binding} {} {hash:016x} {is_srgb} {is_smooth} {wrap} {anisotropy}\n", file.name)
            }
        };
    }
    text
}

/// What is compiled into the program. It takes an export whose needs are all among those of its own.
fn needs(plan: &Plan) -> Vec<String> {
    let material = plan.program.material;
    let phase = match plan.phase {
        Phase::Opaque => "Bevy's own prepass shader",
        Phase::OpaqueWithPrepass => "a prepass shader of its own",
        Phase::Transmissive => "to be drawn between the opaque and the transparent objects",
        Phase::Transparent => "to be drawn with the transparent objects",
        Phase::Screen => "to be drawn over the screen",
    };
    let mut needs = vec![
        format!(
            "the module that Fogwire {} writes for Bevy {}",
            env!("CARGO_PKG_VERSION"),
            plan.dialect.bevy_version()
        ),
        format!("the blend {:?}", material.blend),
        format!("the cull {:?}", material.cull),
        format!("the order {}", material.order),
        format!("the depth test {}", if material.depth_test { "on" } else { "off" }),
        format!("the resolution {}", if material.is_reduced() { material.resolution.0 } else { 1.0 }),
        phase.into(),
    ];
    let optional = [
        (plan.phase == Phase::OpaqueWithPrepass && plan.program.discards(), "to clip pixels in the prepass"),
        (plan.requirements.depth, "the scene's depth"),
        (plan.reads_picture(), "a copy of the picture"),
        (plan.requirements.bloom, "bloom"),
        (plan.has_vertex_lights, "the lights in its vertex shader"),
        (plan.has_vertex_depth, "the scene's depth in its vertex shader"),
    ];
    needs.extend(optional.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, need)| need.into()));
    needs
}

/// FNV-1a, which the reader computes in one line.
fn fnv(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3))
}
