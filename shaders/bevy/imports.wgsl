//! The top of a Bevy shader. Bevy's names get a prefix, so that no node's variable can be taken for one of them.
//!
//! `wgsl::expand` reads `#if`, `#else` and `#endif`. Bevy's own conditions are `#ifdef` and `#ifndef`, and each ends at
//! an `#endif` with a comment. They and the imports are then put in the syntax of the Bevy version.
import bevy_pbr::render::mesh_view_bindings::view as bevy_view;
#if surface
import bevy_pbr::render::mesh_bindings::mesh as bevy_meshes;
import bevy_pbr::render::{mesh_functions as bevy_mesh, morph as bevy_morph, skinning as bevy_skinning};
#endif
#if prepass
import bevy_pbr::prepass::bindings::previous_view_uniforms as bevy_previous_view;
import bevy_pbr::prepass::io as bevy_prepass;
import bevy_render::globals::Globals as BevyGlobals;

@group(0) @binding(1) var<uniform> bevy_globals: BevyGlobals;
#else
import bevy_pbr::prepass::utils as bevy_prepass;
import bevy_pbr::render::mesh_view_bindings as bevy_scene;
import bevy_pbr::render::mesh_view_bindings::{globals as bevy_globals, lights as bevy_lights};
import bevy_pbr::render::{clustered_forward as bevy_clusters, mesh_view_types as bevy_types, shadows as bevy_shadows};
#ifdef DISTANCE_FOG
import bevy_pbr::render::mesh_view_bindings::fog as bevy_fog;
#endif // DISTANCE_FOG
#if surface
import bevy_pbr::render::{pbr_functions as bevy_shading, pbr_types as bevy_material};
#ifdef TONEMAP_IN_SHADER
import bevy_core_pipeline::tonemapping as bevy_tonemapping;
#endif // TONEMAP_IN_SHADER
#endif
#endif

