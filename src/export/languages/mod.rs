//! GLSL, HLSL, MSL and SPIR-V, which naga translates from the WGSL. Each has the manifest and files of a WGSL export.

mod exporter;
mod translate;

pub(super) use exporter::Language;
