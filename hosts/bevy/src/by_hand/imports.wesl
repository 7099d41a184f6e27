import bevy_pbr::prepass::utils::prepass_depth;
import bevy_pbr::render::forward_io::VertexOutput;
import bevy_pbr::render::mesh_functions::get_world_from_local;
import bevy_pbr::render::mesh_view_bindings::{fog, globals, view};
import bevy_pbr::render::pbr_functions::apply_fog;

