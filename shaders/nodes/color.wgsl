/// How bright a linear colour looks.
/// @alias rgb to bw, grayscale, greyscale, luma
fn node_luminance(color: Rgb) -> f32 { return dot(color, vec3f(0.2126, 0.7152, 0.0722)); }

/// A colour's hue, saturation and value. Hue runs from 0 to 1, starting at red.
/// @title RGB to HSV
/// @alias separate hsv, colorspace conversion
fn node_rgb_to_hsv(color: Rgb) -> vec3f {
    let value = max(color.r, max(color.g, color.b));
    let chroma = value - min(color.r, min(color.g, color.b));
    let sixths = node_divide_vec3(color.gbr - color.brg, vec3f(chroma)) + vec3f(0.0, 2.0, 4.0);
    let hue = select(select(sixths.b, sixths.g, color.g == value), sixths.r, color.r == value);
    return vec3f(fract(hue / 6.0), node_divide_f32(chroma, value), value);
}

/// The colour with this hue, saturation and value. Hue repeats every 1, starting at red.
/// @title HSV to RGB
/// @alias combine hsv, colorspace conversion, rainbow
/// @param hsv = (0, 1, 1)
fn node_hsv_to_rgb(hsv: vec3f) -> Rgb {
    let pure = saturate(abs(fract(hsv.x - vec3f(0.0, 1.0, 2.0) / 3.0) * 6.0 - 3.0) - 1.0);
    return hsv.z * (1.0 - hsv.y * (1.0 - pure));
}

/// Decodes sRGB numbers, such as a paint program shows, into linear light.
/// @title sRGB to Linear
/// @alias gamma, colorspace conversion
fn node_srgb_to_linear(color: vec3f) -> Rgb { return linear_from_srgb(color); }

/// Encodes linear light as sRGB numbers.
/// @title Linear to sRGB
/// @alias gamma, colorspace conversion
fn node_linear_to_srgb(color: Rgb) -> vec3f { return srgb_from_linear(color); }

/// Moves a colour round the colour wheel.
/// @alias hue, hue saturation value, hue rotate
/// @param color = (1, 0, 0)
/// @param turns = 0.5 in 0..1  A third takes red to green.
fn node_hue_shift(color: Rgb, turns: f32) -> Rgb {
    return node_hsv_to_rgb(node_rgb_to_hsv(color) + vec3f(turns, 0.0, 0.0));
}

/// Makes a colour greyer or more vivid, at the same brightness.
/// @alias desaturate, vibrance
/// @param amount = 1 in 0..2  0 is grey, and 1 changes nothing.
fn node_saturation(color: Rgb, amount: f32) -> Rgb { return mix(vec3f(node_luminance(color)), color, amount); }

/// Pushes a colour away from middle grey, or pulls it in.
/// @alias brightness contrast
/// @param amount = 1 in 0..3  1 changes nothing.
/// @param pivot = 0.2176 in 0..1  The grey that stays as it is.
fn node_contrast(color: Rgb, amount: f32, pivot: f32) -> Rgb {
    return (color - pivot) * amount + pivot;
}

/// Brightens or darkens a colour as a camera does.
/// @alias brightness, intensity, ev
/// @param color = 1
/// @param stops in -4..4  Each one doubles the light.
fn node_exposure(color: Rgb, stops: f32) -> Rgb {
    return color * exp2(min(stops, 127.0));
}

/// A colour's negative.
/// @alias invert colors, negative
/// @param amount = 1 in 0..1
fn node_invert_color(color: Rgb, amount: f32) -> Rgb { return mix(color, 1.0 - color, amount); }

/// Makes each channel from a mixture of all three.
/// @alias color matrix, sepia, matrix multiply
/// @param red = (1, 0, 0)  How much red, green and blue go into red.
/// @param green = (0, 1, 0)
/// @param blue = (0, 0, 1)
fn node_channel_mixer(color: Rgb, red: vec3f, green: vec3f, blue: vec3f) -> Rgb {
    return color * mat3x3f(red, green, blue);
}

/// CAT02 cone responses to the daylight of chromaticity `x`, with `green` added to its y.
fn daylight_cones(x: f32, green: f32) -> vec3f {
    let y = (2.87 - 3.0 * x) * x - 0.2751 + green;
    return vec3f(x, y, 1.0 - x - y) / y * mat3x3f(
        0.7328, 0.4296, -0.1624,
        -0.7036, 1.6975, 0.0061,
        0.003, 0.0136, 0.9834,
    );
}

/// Makes a colour warmer or cooler, and pinker or greener.
/// @alias color temperature
/// @param color = 1
/// @param temperature in -1..1  Above 0 is yellower, below is bluer.
/// @param tint in -1..1  Above 0 is pinker, below is greener.
fn node_white_balance(color: Rgb, temperature: f32, tint: f32) -> Rgb {
    let warmth = clamp(temperature, -1.2, 1.2);
    let light = daylight_cones(0.31271 - warmth / select(12.0, 6.0, warmth < 0.0), clamp(tint, -1.2, 1.2) / 12.0);
    // Linear sRGB to those cone responses, and back.
    let cones = color * mat3x3f(
        0.390473, 0.549904, 0.008902,
        0.070926, 0.963107, 0.001358,
        0.023143, 0.128012, 0.936052,
    );
    let balanced = cones * daylight_cones(0.31271, 0.0) / light;
    return balanced * mat3x3f(
        2.858311, -1.628708, -0.024819,
        -0.210435, 1.158415, 0.00032,
        -0.04189, -0.118154, 1.068887,
    );
}

/// 1 where a colour is close to `key`, and 0 elsewhere.
/// @alias chroma key, color key
/// @param range = 0.1 in 0..1  How far from the key still counts in full.
/// @param softness = 0.1 in 0..1  Of the fade beyond that.
fn node_color_mask(color: Rgb, key: Rgb, range: f32, softness: f32) -> f32 {
    return node_sphere_mask_vec3(color, key, range, softness);
}

/// Swaps one colour, and those close to it, for another.
/// @alias recolor
/// @param replacement = 1
/// @param range = 0.1 in 0..1  How far from the key is still replaced in full.
/// @param softness = 0.1 in 0..1  Of the fade beyond that.
fn node_replace_color(color: Rgb, key: Rgb, replacement: Rgb, range: f32, softness: f32) -> Rgb {
    return mix(color, replacement, node_color_mask(color, key, range, softness));
}

/// The colour of a glowing body, with its strongest channel at 1: embers at 1500 K, daylight at 6500 K.
/// @alias kelvin, fire color, heat
/// @param kelvin = 2500 in 1000..15000
fn node_blackbody(kelvin: f32) -> Rgb {
    // Krystek's fit of the Planckian locus, in CIE 1960 coordinates.
    let k = clamp(kelvin, 1000.0, 15000.0);
    let powers = vec3f(1.0, k, k * k);
    let cie_u = dot(powers, vec3f(0.860117757, 1.54118254e-4, 1.28641212e-7))
        / dot(powers, vec3f(1.0, 8.42420235e-4, 7.08145163e-7));
    let cie_v = dot(powers, vec3f(0.317398726, 4.22806245e-5, 4.20481691e-8))
        / dot(powers, vec3f(1.0, -2.89741816e-5, 1.61456053e-7));
    let xyz = vec3f(3.0 * cie_u, 2.0 * cie_v, 4.0 - cie_u - 10.0 * cie_v);
    let rgb = max(xyz * mat3x3f(3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057), vec3f(0.0));
    return rgb / max(rgb.r, max(rgb.g, rgb.b));
}

/// A smooth cycle of colours from one number, with a cosine for each channel.
/// @alias iridescence, rainbow
/// @param t = 0.5 in 0..1
/// @param middle = 0.5
/// @param swing = 0.5
/// @param frequency = 1
/// @param phase = (0, 0.33, 0.67)
fn node_cosine_palette(t: f32, middle: Rgb, swing: Rgb, frequency: vec3f, phase: vec3f) -> Rgb {
    return middle + swing * cos((cycle_share_vec3(vec3f(t), frequency) + fract(phase)) * TAU);
}

/// Lays one see-through colour over another.
/// @alias composite, over, layer
fn node_alpha_over(under: Color, over: Color) -> Color {
    let shown = saturate(under.a) * (1.0 - saturate(over.a));
    let alpha = saturate(over.a) + shown;
    return vec4f(mix(over.rgb, under.rgb, node_divide_f32(shown, alpha)), alpha);
}

/// Takes a 4 by 4 pattern of thresholds from a value. As alpha, with `alpha_clip` set to 0, it fades without blending.
/// @alias bayer, screen door, stipple
/// @param x = 0.5 in 0..1
/// @param pixel = @pixel_position
fn node_dither(x: T, pixel: vec2f) -> T {
    let cell = bitcast<vec2u>(vec2i(floor(pixel)));
    let mixed = cell.x ^ cell.y;
    let rank = ((mixed & 1u) << 3u) | ((cell.x & 1u) << 2u) | (mixed & 2u) | ((cell.x & 2u) >> 1u);
    return x - f32(rank + 1u) / 17.0;
}

/// Combines two layers as a paint program does.
/// @alias blend mode, mix color, overlay, screen, soft light, dodge, burn, darken, lighten
/// @param base = 0.5
/// @param layer = 0.5
/// @param opacity = 1 in 0..1
/// @param mode = overlay of normal|darken|multiply|burn|linear_burn|lighten|screen|dodge|add|overlay|soft_light|hard_light|vivid_light|linear_light|pin_light|hard_mix|difference|exclusion|negation|subtract|divide
fn node_blend(base: T, layer: T, opacity: f32, mode: f32) -> T {
    return mix(base, blend_mode(base, layer, mode), opacity);
}

fn blend_mode(base: T, layer: T, mode: f32) -> T {
    let is_light = layer > T(0.5);
    let lift = layer * 2.0 - 1.0;
    switch i32(mode) {
        case 1: { return min(base, layer); }
        case 2: { return base * layer; }
        case 3: { return color_burn(base, layer); }
        case 4: { return base + layer - 1.0; }
        case 5: { return max(base, layer); }
        case 6: { return base + layer - base * layer; }
        case 7: { return color_dodge(base, layer); }
        case 8: { return base + layer; }
        case 9: { return hard_light(layer, base); }
        case 10: { return base + lift * select(base - base * base, node_sqrt(base) - base, is_light); }
        case 11: { return hard_light(base, layer); }
        case 12: { return select(color_burn(base, layer * 2.0), color_dodge(base, lift), is_light); }
        case 13: { return select(max(base + lift, T(0.0)), min(base + lift, T(1.0)), layer >= T(0.5)); }
        case 14: { return select(min(base, layer * 2.0), max(base, lift), is_light); }
        case 15: { return step(1.0 - base, layer); }
        case 16: { return abs(base - layer); }
        case 17: { return base + layer - 2.0 * base * layer; }
        case 18: { return 1.0 - abs(1.0 - base - layer); }
        case 19: { return base - layer; }
        case 20: { return node_divide(base, layer); }
        default: { return layer; }
    }
}

fn color_burn(base: T, layer: T) -> T {
    return saturate(1.0 - (1.0 - base) / max(layer, T(1e-6)));
}

fn color_dodge(base: T, layer: T) -> T {
    return saturate(base / max(1.0 - layer, T(1e-6)));
}

fn hard_light(base: T, layer: T) -> T {
    return select(2.0 * base * layer, 1.0 - 2.0 * (1.0 - base) * (1.0 - layer), layer > T(0.5));
}

fn srgb_from_linear(rgb: vec3f) -> vec3f {
    return select(1.055 * pow(max(rgb, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055, rgb * 12.92, rgb <= vec3f(0.0031308));
}

fn linear_from_srgb(rgb: vec3f) -> vec3f {
    return select(pow((max(rgb, vec3f(0.04)) + 0.055) / 1.055, vec3f(2.4)), rgb / 12.92, rgb <= vec3f(0.04045));
}
