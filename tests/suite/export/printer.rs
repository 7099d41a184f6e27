//! The printer by itself: what its GLSL and HLSL compute, against the WGSL specification, and how its text reads.

use super::spirv::{Canvas, Draw, Spirv};
use crate::support::tint_faults;
use fogwire::codegen::{Language, PrintOptions, Printed, print};
use image::Rgba32FImage;

/// Each is true by the specification. `n`, `u` and `x` are 1 as an `i32`, a `u32` and an `f32`, known only as it runs.
const TRUTHS: &[&str] = &[
    "x * (1 / 2) == 0.0 && x / 2 == 0.5 && f32(7 % 4) == 3.0",
    "COUNT * x == 3.0 && COUNT * u == 3u && LARGE * u == 4000000000u && LEVELS[1] * x == 2.0",
    "0x1.8p1 * x == 3.0 && .5 * x == 0.5f && 2.f * x == 2e0 && 0xffu * u == 255u",
    "-7.5 * x % 2.0 == -1.5 && all(vec2f(7.5, -7.5) * x % -2.0 == vec2f(1.5, -1.5)) && HALF == 0.5",
    "-7 * n % 3 == -1 && 7 * n % -3 == 1 && -7 * n / 2 == -3",
    "round(2.5 * x) == 2.0 && round(3.5 * x) == 4.0 && sign(-0.5 * x) / 2.0 == -0.5",
    "(-8 * n) >> u == -4 && (u << 31u) >> 31u == 1u && (n << 4) == 16",
    "2.0 - (x - 3.0) == 4.0 && 8.0 / (2.0 * x * 2.0) == 2.0 && - -x == 1.0 && ((u | 2u) & 6u) == 2u",
    "dot(vec3i(1, 2, 3), vec3i(n, -n, 2)) == 5 && abs(u) == 1u && fma(x, 2.0, 3.0) == 5.0",
    "bitcast<u32>(x) == 0x3f800000u && bitcast<f32>(0x40000000 * n) == 2.0 && bitcast<u32>(-n) == 0xffffffffu",
    "countOneBits(0xf0f1u * u) == 9u && countOneBits(-n) == 32 && reverseBits(u) == 0x80000000u",
    "countLeadingZeros(u) == 31u && countLeadingZeros(u - 1u) == 32u && countTrailingZeros(8u * u) == 3u",
    "firstLeadingBit(9u * u) == 3u && firstLeadingBit(-n) == -1 && firstLeadingBit(-9 * n) == 3",
    "firstTrailingBit(12 * n) == 2 && firstTrailingBit(u - 1u) == 0xffffffffu",
    "extractBits(0xf0u * u, 3u, 3u) == 6u && extractBits(0xf0 * n, 4u, 4u) == -1 && extractBits(u, 0u, 0u) == 0u",
    "insertBits(0xffu * u, 2u, 2u, 3u) == 0xebu && insertBits(u, 5u, 0u, 32u) == 5u",
    "pack4x8unorm(vec4f(x, 0.0, 0.2, 2.0)) == 0xff3300ffu && pack4x8snorm(vec4f(x, -x, 0.0, 0.0)) == 0x817fu",
    "all(unpack4x8unorm(0xff0000ffu * u).yz == vec2f()) && unpack4x8snorm(0x80u * u).x == -1.0",
    "pack2x16unorm(vec2f(x, 0.0)) == 0xffffu && pack2x16snorm(vec2f(-x, x)) == 0x7fff8001u",
    "unpack2x16snorm(0x8000u * u).x == -1.0 && unpack2x16unorm(0xffffu * u).y == 0.0",
    "pack2x16float(vec2f(x, -2.0)) == 0xc0003c00u && all(unpack2x16float(0xc0003c00u * u) == vec2f(1.0, -2.0))",
    "modf(-2.25 * x).fract == -0.25 && all(modf(vec2f(2.5, -1.5) * x).whole == vec2f(2.0, -1.0))",
    "frexp(12.0 * x).fract == 0.75 && frexp(12.0 * x).exp == 4 && ldexp(3.0 * x, 2) == 12.0",
    "abs(asinh(-x) + 0.8813736) < 1e-4 && abs(acosh(2.0 * x) - 1.3169579) < 1e-4 && abs(atanh(0.5 * x) - 0.5493061) < 1e-4",
    "all(mat2x3f(1, 2, 3, 4, 5, 6) * vec2f(x, 2.0) == vec3f(9, 12, 15)) && (vec3f(x) * mat2x3f(1, 2, 3, 4, 5, 6)).y == 15.0",
    "(mat2x2f(1, 2, 3, 4) * mat2x2f(0, x, 2, 0))[1].y == 4.0 && mat3x2f()[2].y * x == 0.0",
    "all(select(vec2i(1, 2), vec2i(3, 4), vec2(x > 0.0, x < 0.0)) == vec2i(3, 2)) && any(!vec2(true, x < 0.0))",
    "both_sides_run(x < 0.0) == 2",
    "Pair().second[1] * x == 0.0 && swapped(array(x, 2.0))[0] == 2.0 && Pair(x, swapped(array(3.0, x))).second[1] == 3.0",
    "pointer_keeps_its_place(n) == 5.0",
];

const HELPERS: &str = "
    const COUNT = 3;
    const LARGE = 4000000000;
    const LEVELS = array(1, 2);
    const HALF = 2.5 % 2.0;
    struct Pair { first: f32, second: array<f32, COUNT - 1> }
    var<private> calls: i32;
    fn counted() -> f32 { calls++; return 1.0; }
    fn both_sides_run(test: bool) -> i32 { _ = select(counted(), counted(), test); return calls; }
    fn swapped(pair: array<f32, 2>) -> array<f32, 2> { return array(pair[1], pair[0]); }
    fn pointer_keeps_its_place(start: i32) -> f32 {
        var values: array<f32, 3>;
        var at = start;
        let place = &values[at];
        at++;
        *place += 5.0;
        return values[1];
    }";

fn printed(wgsl: &str, options: &PrintOptions) -> Printed {
    print(wgsl, options).unwrap_or_else(|unsupported| panic!("{unsupported:?}"))
}

#[test]
fn glsl_and_hlsl_compute_what_wgsl_says() {
    let cases: String =
        TRUTHS.iter().enumerate().map(|(at, truth)| format!("case {at}: {{ return {truth}; }}\n")).collect();
    let wgsl = format!(
        "{HELPERS} fn holds(which: i32, x: f32) -> bool {{
            let n = i32(x); let u = u32(x); switch which {{ {cases} default: {{ return true; }} }} }}"
    );
    let text = |language| printed(&wgsl, &PrintOptions::new(language, &["holds"])).text();
    let faults = tint_faults([("as written".to_owned(), wgsl.clone()), ("printed".to_owned(), text(Language::Wgsl))]);
    assert_eq!(faults, []);

    let glsl_main = "layout(location = 0) out vec4 color;
        void main() { color = vec4(holds(int(gl_FragCoord.x), ceil(gl_FragCoord.y))); }";
    let hlsl_main =
        "float4 main(float4 at : SV_Position) : SV_Target { return holds(int(at.x), ceil(at.y)) ? 1.0 : 0.0; }";
    let es = "#version 310 es\nprecision highp float;\nprecision highp int;";
    let shaders = [
        ("GLSL", format!("#version 450\n{}{glsl_main}", text(Language::Glsl)), &["-S", "frag"][..]),
        ("GLSL ES", format!("{es}\n{}{glsl_main}", text(Language::GlslEs)), &["-S", "frag"]),
        ("HLSL", text(Language::Hlsl) + hlsl_main, &["-S", "frag", "-D", "-e", "main"]),
    ];
    let vertex = "#version 450\nlayout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0.0, 1.0); }";
    let vertex = Spirv::compile(vertex, &["-S", "vert"]);
    for (language, shader, arguments) in shaders {
        let empty = Rgba32FImage::new(32, 1);
        let canvas = Canvas::new(&empty, &empty);
        canvas.draw(&Draw::covering(&vertex, &Spirv::compile(&shader, arguments), Vec::new()));
        let picture = canvas.picture();
        let untrue = (0..).zip(TRUTHS).filter(|(at, _)| picture[(*at, 0)].0[0] != 1.0).map(|(_, truth)| truth);
        assert_eq!(Vec::from_iter(untrue), [&""; 0], "{language}");
    }
}

#[test]
fn names_comments_and_loops_stay_and_the_unused_goes() {
    let wgsl = "
        // Never called.
        fn unused() -> f32 { return 0.0; }

        // Adds up the layers. C:\\
        fn layers(in: vec2f, sample: f32) -> f32 {
            var total = 0.0;
            // Each is half as strong.
            for (var octave = 0u; octave < 4; octave++) {
                total += (in.x + sample) * f32(octave); // Not yet scaled.
            }

            if total > 1 || total < 0 && in.y > 0 { return 1; } else if total > 0.5 { discard; }
            return total;
        }";
    let expected = "\
// Adds up the layers. C:\\.
float layers(vec2 inputs, float sample_value) {
    float total = 0.0;
    // Each is half as strong.
    for (uint octave = 0u; octave < 4u; octave++) {
        // Not yet scaled.
        total += (inputs.x + sample_value) * float(octave);
    }

    if (total > 1.0 || (total < 0.0 && inputs.y > 0.0)) {
        return 1.0;
    } else if (total > 0.5) {
        discard;
    }
    return total;
}
";
    assert_eq!(printed(wgsl, &PrintOptions::new(Language::Glsl, &["layers"])).text(), expected);
}

#[test]
fn an_engines_variables_reach_helpers_and_carriers_dissolve() {
    let wgsl = "
        struct Inputs { depth: f32, uv: vec2f }
        var<private> reads: i32;
        fn look(image: texture_2d<f32>, uv: vec2f) -> f32 { reads++; return textureLoad(image, vec2i(uv), 0).x * VIEW.z; }
        fn core(in: Inputs) -> vec4f {
            let tint = params.tint * in.depth;
            return vec4f(tint, look(noise_texture, in.uv));
        }
        fn fragment() {
            var in: Inputs;
            in.depth = -VIEW.z;
            in.uv = UV;
            let color = core(in);
            ALBEDO = color.rgb;
            ALPHA = color.a;
        }";
    let externs = "var tint: vec3f; var noise: texture_2d<f32>;
        @builtin var VIEW: vec3f; @builtin var UV: vec2f; @builtin var ALBEDO: vec3f; @builtin var ALPHA: f32;";
    let aliases = [("params.tint", "tint"), ("noise_texture", "noise")].map(|(from, to)| (from.into(), to.into()));
    let options = PrintOptions {
        externs,
        aliases: &aliases,
        inline: &["core"],
        ..PrintOptions::new(Language::Godot, &["fragment"])
    };
    let expected = "\
float look_noise(vec2 uv, vec3 view, inout int reads) {
	reads++;
	return texelFetch(noise, ivec2(uv), 0).x * view.z;
}

void fragment() {
	int reads = 0;
	float depth = -VIEW.z;
	vec3 tint_2 = tint * depth;
	float color = look_noise(UV, VIEW, reads);
	ALBEDO = tint_2;
	ALPHA = color;
}
";
    assert_eq!(printed(wgsl, &options).text(), expected);
}

#[test]
fn what_a_language_lacks_is_refused_by_its_function() {
    let wgsl = "fn grid() -> f32 { var cells: array<array<f32, 2>, 2>; return cells[1][1]; } fn root() -> f32 { return grid(); }";
    let refusal = print(wgsl, &PrintOptions::new(Language::Godot, &["root"])).unwrap_err();
    assert_eq!((refusal.declaration.as_str(), refusal.message.contains("arrays of arrays")), ("grid", true));
    assert!(printed(wgsl, &PrintOptions::new(Language::Hlsl, &["root"])).text().contains("float cells[2][2]"));
}
