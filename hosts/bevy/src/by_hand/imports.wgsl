#import bevy_pbr::forward_io::VertexOutput
#import bevy_pbr::mesh_functions::get_world_from_local
#import bevy_pbr::mesh_view_bindings::{fog, globals, view}
#import bevy_pbr::pbr_functions::apply_fog
#import bevy_pbr::prepass_utils::prepass_depth

