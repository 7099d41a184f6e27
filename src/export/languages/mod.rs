//! GLSL and HLSL from the printer, and MSL and SPIR-V from naga. Each has the manifest and files of a WGSL export.

mod exporter;
mod translate;

pub(super) use exporter::Language;
