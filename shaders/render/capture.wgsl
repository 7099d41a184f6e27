//! The end of an interpreter that stores values instead of drawing. `render/capture/passes.rs` runs its phases.

const FIND_NEAREST = 0u;
const LIST_LAYERS = 1u;
const STORE_CHOSEN = 2u;
const STORE_EVERY_LAYER = 3u;

// A layer with less weight and less opacity hardly changes an 8-bit picture.
const LEAST_COVERAGE = 0.002;

struct CaptureSettings {
    origin: vec2u,
    size: vec2u,
    phase: u32,
    // Of one layer, under `STORE_EVERY_LAYER`.
    tiles: u32,
    // The entries that `layers` has room for.
    entries: u32,
    // Each is 0 or 1.
    sorts_by_depth: u32,
    tests_depth: u32,
    back_faces_first: u32,
}

@group(3) @binding(0) var<uniform> capture_settings: CaptureSettings;
// Entries of four words. The first entry counts the layers. One follows for each pixel, with its last layer's entry
// and the key of its chosen one. Each layer then has its key, its weight and opacity, and the entry of the one before;
// or under `STORE_EVERY_LAYER` its key, its draw, and 1 if the scene hides it. A higher key is nearer the viewer.
@group(3) @binding(1) var<storage, read_write> capture_layers: array<atomic<u32>>;
@group(3) @binding(2) var<storage, read_write> capture_results: array<vec4f>;
// Under `STORE_CHOSEN` the layers are bound here instead: FXC lets no loop's length depend on a writable buffer.
@group(3) @binding(3) var<storage, read> capture_chosen: array<vec4u>;

var<private> is_stored: bool;
var<private> first_result: u32;
var<private> result_stride: u32;
// The first two tiles: under `LIST_LAYERS`, the weight and the opacity.
var<private> layer_coverage: vec2f;

fn write_layer(entry: u32, words: vec4u) {
    atomicStore(&capture_layers[entry * 4u], words.x);
    atomicStore(&capture_layers[entry * 4u + 1u], words.y);
    atomicStore(&capture_layers[entry * 4u + 2u], words.z);
    atomicStore(&capture_layers[entry * 4u + 3u], words.w);
}

fn any_in_quad(holds: bool) -> bool {
    let own = f32(holds);
    let row = min(own + abs(dpdxFine(own)), 1.0);
    return row + abs(dpdyFine(row)) > 0.0;
}

// `order` is that of the draw and of the triangle's first vertex.
fn capture_fragment(in: Inputs, clip: vec4f, order: vec2u) -> vec4f {
    let pixel = vec2u(clip.xy) - capture_settings.origin;
    let pixels = capture_settings.size.x * capture_settings.size.y;
    let index = pixel.y * capture_settings.size.x + pixel.x;
    let head = (1u + index) * 4u;
    let phase = capture_settings.phase;
    let side = capture_settings.back_faces_first * u32(is_front_face);
    let drawn_key = vec2u(order.x * 2u + side, order.y + 1u);
    let key = select(drawn_key, vec2u(0u, bitcast<u32>(clip.z) + 1u), capture_settings.sorts_by_depth != 0u);
    // With some slack for an overlay, whose depth another shader has computed.
    let is_hidden = capture_settings.tests_depth != 0u && clip.z * 1.00001 < raw_scene_depth(vec2i(clip.xy));

    var is_wanted = false;
    if all(pixel < capture_settings.size) {
        if phase == FIND_NEAREST {
            atomicMax(&capture_layers[head + 2u], key.y);
        } else if phase == LIST_LAYERS {
            is_wanted = !is_hidden;
        } else if phase == STORE_CHOSEN {
            is_wanted = all(key == capture_chosen[1u + index].yz);
            is_stored = is_wanted;
            first_result = index;
            result_stride = pixels;
        } else {
            is_wanted = true;
            let layer = atomicAdd(&capture_layers[0], 1u);
            is_stored = 1u + pixels + layer < capture_settings.entries;
            first_result = layer * capture_settings.tiles;
            result_stride = 1u;
            if is_stored {
                write_layer(1u + pixels + layer, vec4u(key, order.x, u32(is_hidden)));
            }
        }
    }
    if phase != FIND_NEAREST {
        // A pixel's derivatives need its neighbours' values.
        run_fragment(in, any_in_quad(is_wanted));
    }
    if phase == LIST_LAYERS && is_wanted && any(layer_coverage >= vec2f(LEAST_COVERAGE)) {
        let entry = 1u + pixels + atomicAdd(&capture_layers[0], 1u);
        if entry < capture_settings.entries {
            // Weights only count against each other. Scaled up, the faintest still fit a half float.
            let coverage = pack2x16float(min(layer_coverage * vec2f(16.0, 1.0), vec2f(60000.0)));
            write_layer(entry, vec4u(key, coverage, atomicExchange(&capture_layers[head], entry)));
        }
    }
    return vec4f(0.0);
}

// A thumbnail's `w` is 1, or 2 where a loop has ended before the iteration that is shown.
fn store_result(tile: u32, value: vec4f, is_reached: bool) {
    layer_coverage = select(layer_coverage, value.xx, vec2u(tile) == vec2u(0u, 1u));
    if is_stored {
        let w = select(value.w, select(2.0, 1.0, is_reached), capture_settings.phase == STORE_CHOSEN);
        capture_results[first_result + tile * result_stride] = vec4f(value.xyz, w);
    }
}
