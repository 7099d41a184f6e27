//! Each field of `Inputs` as one expression of Godot's built-ins, for one stage. `wgsl::expand` fills this in.
//!
//! `$position`, `$screen_uv` and `$world_from_local` stand for those inputs. In `vertex()`, `VERTEX` and `NORMAL` are in
//! world space; in `fragment()` they are in view space.

#if vertex
fn input_position() { return VERTEX; }
fn input_normal() { return normalize(NORMAL); }
fn input_screen_uv() { return screen_uv_of(VERTEX); }
fn input_to_eye() { return CAMERA_POSITION_WORLD - VERTEX; }
fn input_view_dir() { return toward_camera(VERTEX); }
fn input_eye_depth() { return -(VIEW_MATRIX * vec4f(VERTEX, 1.0)).z; }
fn input_front_face() { return 1.0; }
fn input_world_from_local() { return MODEL_MATRIX; }
fn input_local_from_world() { return inverse(MODEL_MATRIX); }
#endif

#if fragment
fn input_position() { return (INV_VIEW_MATRIX * vec4f(VERTEX, 1.0)).xyz; }
fn input_screen_uv() { return SCREEN_UV; }
fn input_to_eye() { return (INV_VIEW_MATRIX * vec4f(-VERTEX, 0.0)).xyz; }
fn input_eye_depth() { return -VERTEX.z; }
fn input_view_dir() { return (INV_VIEW_MATRIX * vec4f(select(VIEW, vec3f(0.0, 0.0, 1.0), PROJECTION_MATRIX[3].w == 1.0), 0.0)).xyz; }
//! In `fragment()`, `MODEL_MATRIX` lacks the transform of a particle or of a MultiMesh's instance.
fn input_world_from_local() { return world_from_local; }
fn input_local_from_world() { return local_from_world; }
fn input_front_face() { return $front_face; }
#if back_faces
fn input_normal() { return normalize((INV_VIEW_MATRIX * vec4f(select(-NORMAL, NORMAL, FRONT_FACING), 0.0)).xyz); }
#else
fn input_normal() { return normalize((INV_VIEW_MATRIX * vec4f(NORMAL, 0.0)).xyz); }
#endif
#endif

#if screen
fn input_position() { return host_scene_position(SCREEN_UV); }
fn input_normal() { return INV_VIEW_MATRIX[2].xyz; }
fn input_screen_uv() { return SCREEN_UV; }
fn input_to_eye() { return CAMERA_POSITION_WORLD - $position; }
fn input_view_dir() { return toward_camera($position); }
fn input_eye_depth() { return host_scene_depth(SCREEN_UV); }
fn input_front_face() { return 1.0; }
fn input_uv() { return SCREEN_UV; }
fn input_uv2() { return SCREEN_UV; }
fn input_tangent() { return vec4f(INV_VIEW_MATRIX[0].xyz, 1.0); }
fn input_particle() { return vec2f(0.0); }
fn input_vertex_color() { return vec4f(1.0); }
fn input_world_from_local() { return no_transform(); }
fn input_local_from_world() { return no_transform(); }
fn input_bounds_min() { return vec3f(0.0); }
fn input_bounds_max() { return vec3f(0.0); }
#else
fn input_uv() { return UV; }
fn input_uv2() { return UV2; }
fn input_tangent() { return world_tangent; }
fn input_particle() { return age_and_random; }
fn input_vertex_color() { return COLOR; }
fn input_bounds_min() { return box_corner($world_from_local, mesh_min, mesh_max, -1.0); }
fn input_bounds_max() { return box_corner($world_from_local, mesh_min, mesh_max, 1.0); }
#endif

fn input_time() { return TIME; }
fn input_screen_size() { return VIEWPORT_SIZE; }
fn input_camera_position() { return CAMERA_POSITION_WORLD; }
fn input_world_from_view() { return INV_VIEW_MATRIX; }
fn input_clip_from_world() { return with_y_up(PROJECTION_MATRIX) * VIEW_MATRIX; }
fn input_orthographic() { return PROJECTION_MATRIX[3].w; }
fn input_ray_origin() { return near_point($screen_uv); }
fn input_scene_depth() { return host_scene_depth($screen_uv); }
fn input_scene_position() { return host_scene_position($screen_uv); }
fn input_scene_color() { return host_scene_color($screen_uv); }
fn input_ambient() { return ambient_light_color; }
fn input_fog() { return distance_fog; }

#if lamp
fn input_light_direction() { return light_at(main_lamp(), $position).direction; }
fn input_light_color() { return light_at(main_lamp(), $position).color; }
#else
fn input_light_direction() { return main_light_direction; }
fn input_light_color() { return main_light_color; }
#endif
