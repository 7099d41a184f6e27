//! The bindings of the material's group.
//!
//! They do not depend on the graph, so that a running program can take a later export's shader.

pub(super) const PARAMS: u32 = 0;
/// The struct `BevySettings` of `shaders/bevy/bindings.wgsl`, and after it what only the Rust reads.
pub(super) const SETTINGS: u32 = 1;
pub(super) const BOUNDS_OFFSETS: [usize; 2] = [0, 16];
pub(super) const LIGHT_VOLUME_OFFSETS: [usize; 2] = [32, 48];
pub(super) const BLOOM_THRESHOLD_OFFSET: usize = 64;
const SETTINGS_BYTES: u32 = 80;
/// Each image takes two bindings: its texture's, then its sampler's.
const FIRST_TEXTURE: u32 = 10;
const FIRST_VOLUME: u32 = 500;

/// A debug build binds spare images until it has this many. Metal has 16 samplers, and Bevy may take the rest.
const ROOMY_IMAGES: usize = 7;
const SPARE_TEXTURES: usize = 3;
const SPARE_PARAMS_BYTES: usize = 4096;

/// Of the texture that is this many after the first of its kind.
pub(super) fn image_binding(is_volume: bool, index: usize) -> u32 {
    let first = if is_volume { FIRST_VOLUME } else { FIRST_TEXTURE };
    first + 2 * index as u32
}

/// The numbers that the templates name.
pub(super) fn placeholders(params_bytes: usize, textures: usize, volumes: usize) -> Vec<(&'static str, String)> {
    // A buffer cannot be empty.
    let params_bytes = params_bytes.max(16);
    let room = ROOMY_IMAGES.saturating_sub(textures + volumes);
    let spare_textures = room.min(SPARE_TEXTURES);
    let sizes = [
        ("params_bytes", params_bytes),
        ("live_params_bytes", (params_bytes + SPARE_PARAMS_BYTES).min(crate::codegen::UNIFORM_BYTES)),
        ("textures", textures),
        ("live_textures", textures + spare_textures),
        ("volumes", volumes),
        ("live_volumes", volumes + usize::from(room > spare_textures)),
    ];
    let bindings = [
        ("params_binding", PARAMS),
        ("settings_binding", SETTINGS),
        ("settings_bytes", SETTINGS_BYTES),
        ("lights_binding", 2),
        ("depth_binding", 3),
        ("sampler_binding", 4),
        ("picture_binding", 5),
        ("bloom_binding", 6),
        ("first_texture", FIRST_TEXTURE),
        ("first_volume", FIRST_VOLUME),
    ];
    let sizes = sizes.map(|(name, number)| (name, number.to_string()));
    sizes.into_iter().chain(bindings.map(|(name, number)| (name, number.to_string()))).collect()
}
