//! The top of a Bevy shader. Bevy's names get a prefix, so that no node's variable can be taken for one of them.
//!
//! `wgsl::expand` reads `#if`, `#else` and `#endif`. Bevy's own conditions are told apart by the comment after them.
#import bevy_pbr::mesh_bindings::mesh as bevy_meshes
#import bevy_pbr::mesh_functions as bevy_mesh
#import bevy_pbr::mesh_view_bindings::view as bevy_view
#if prepass
#import bevy_pbr::prepass_bindings::previous_view_uniforms as bevy_previous_view
#import bevy_pbr::prepass_io as bevy_prepass
#import bevy_render::globals::Globals as BevyGlobals

@group(0) @binding(1) var<uniform> bevy_globals: BevyGlobals;
#else
#import bevy_pbr::mesh_view_bindings as bevy_scene
#import bevy_pbr::mesh_view_bindings::{fog as bevy_fog, globals as bevy_globals, lights as bevy_lights}
#import bevy_pbr::{mesh_view_types as bevy_types, pbr_functions as bevy_shading, pbr_types as bevy_material}
#import bevy_pbr::{prepass_utils as bevy_prepass, shadows as bevy_shadows}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping as bevy_tonemapping
#endif // TONEMAP_IN_SHADER
#endif

