//! What the printer calls where a language lacks one of WGSL's functions or operators.
//!
//! `T` is the type of the first argument, and `F`, `I` and `U` are floats, signed and unsigned numbers of its width.

// With the sign of `a`.
fn float_remainder(a: T, b: T) -> T { return a - b * trunc(a / b); }

// With the sign of `a`.
fn signed_remainder(a: T, b: T) -> T { return a - b * (abs(a) / abs(b) * sign(a) * sign(b)); }

// This engine's textures start at the bottom.
fn flip_v(uv: vec2f) -> vec2f { return vec2f(uv.x, 1.0 - uv.y); }

// This engine's textures start at the bottom.
fn load_flipped(image: texture_2d<f32>, texel: vec2i, level: i32) -> vec4f {
    return textureLoad(image, vec2i(texel.x, i32(textureDimensions(image, level).y) - 1 - texel.y), level);
}

// Exported textures have every level.
fn count_levels(size: T) -> u32 { return firstLeadingBit(max(size.x, size.y)) + 1u; }

fn size_of_texture(image: texture_2d<f32>, level: u32) -> vec2u {
    var size: vec3u;
    GetDimensions(image, level, size.x, size.y, size.z);
    return size.xy;
}

fn size_of_depth(image: texture_depth_2d, level: u32) -> vec2u {
    var size: vec3u;
    GetDimensions(image, level, size.x, size.y, size.z);
    return size.xy;
}

fn size_of_volume(image: texture_3d<f32>, level: u32) -> vec3u {
    var size: vec4u;
    GetDimensions(image, level, size.x, size.y, size.z, size.w);
    return size.xyz;
}

fn pack_halves(v: vec2f) -> u32 { return f32tof16(v.x) | (f32tof16(v.y) << 16u); }

fn unpack_halves(bits: u32) -> vec2f { return vec2f(f16tof32(bits & 0xffffu), f16tof32(bits >> 16u)); }

fn asinh(x: F) -> F { return sign(x) * log(abs(x) + sqrt(x * x + 1.0)); }

fn acosh(x: F) -> F { return log(x + sqrt(x * x - 1.0)); }

fn atanh(x: F) -> F { return 0.5 * log((1.0 + x) / (1.0 - x)); }

fn ldexp(x: F, exponent: I) -> F { return x * exp2(F(exponent)); }

struct Modf {
    fract: F,
    whole: F,
}

fn modf(x: F) -> Modf { return Modf(x - trunc(x), trunc(x)); }

struct Frexp {
    fract: F,
    exp: I,
}

fn frexp(x: F) -> Frexp {
    let bits = bitcast<U>(x);
    let fraction = bitcast<F>((bits & U(0x807fffffu)) | U(0x3f000000u));
    let exponent = I((bits >> U(23u)) & U(255u)) - I(126);
    return Frexp(select(fraction, x, x == F(0.0)), select(exponent, I(0), x == F(0.0)));
}

fn quantizeToF16(x: F) -> F { return bitcast<F>((bitcast<U>(x) + U(0x1000u)) & U(0xffffe000u)); }

fn countOneBits(x: T) -> T {
    var counts = U(x) - ((U(x) >> U(1u)) & U(0x55555555u));
    counts = (counts & U(0x33333333u)) + ((counts >> U(2u)) & U(0x33333333u));
    counts = (counts + (counts >> U(4u))) & U(0x0f0f0f0fu);
    return T((counts * U(0x01010101u)) >> U(24u));
}

fn countLeadingZeros(x: T) -> T {
    var filled = U(x);
    for (var shift = 1u; shift < 32u; shift *= 2u) {
        filled |= filled >> U(shift);
    }
    return T(countOneBits(~filled));
}

fn countTrailingZeros(x: T) -> T { return T(countOneBits(~U(x) & (U(x) - U(1u)))); }

fn firstLeadingBit(x: T) -> T { return T(31) - countLeadingZeros(select(x, ~x, x < T(0))); }

fn firstTrailingBit(x: T) -> T { return select(countTrailingZeros(x), ~x, x == T(0)); }

fn reverseBits(x: T) -> T {
    var reversed = U(0u);
    for (var bit = 0u; bit < 32u; bit++) {
        reversed = (reversed << U(1u)) | ((U(x) >> U(bit)) & U(1u));
    }
    return T(reversed);
}

fn extractBits(x: T, offset: u32, count: u32) -> T {
    let start = min(offset, 32u);
    let kept = min(count, 32u - start);
    if kept == 0u {
        return T(0);
    }
    return T(U(x) << U(32u - start - kept)) >> U(32u - kept);
}

fn insertBits(x: T, bits: T, offset: u32, count: u32) -> T {
    let start = min(offset, 32u);
    let kept = min(count, 32u - start);
    if kept == 0u {
        return x;
    }
    let mask = U((0xffffffffu >> (32u - kept)) << start);
    return T((U(x) & ~mask) | ((U(bits) << U(start)) & mask));
}

fn pack4xU8(v: vec4u) -> u32 {
    let bytes = (v & vec4u(255u)) << vec4u(0u, 8u, 16u, 24u);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

fn pack4xI8(v: vec4i) -> u32 { return pack4xU8(vec4u(v)); }

fn pack4xU8Clamp(v: vec4u) -> u32 { return pack4xU8(min(v, vec4u(255u))); }

fn pack4xI8Clamp(v: vec4i) -> u32 { return pack4xI8(clamp(v, vec4i(-128), vec4i(127))); }

fn unpack4xU8(bits: u32) -> vec4u { return (vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u); }

fn unpack4xI8(bits: u32) -> vec4i { return vec4i(vec4u(bits) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u); }

fn dot4U8Packed(a: u32, b: u32) -> u32 { return dot(unpack4xU8(a), unpack4xU8(b)); }

fn dot4I8Packed(a: u32, b: u32) -> i32 { return dot(unpack4xI8(a), unpack4xI8(b)); }

fn pack4x8unorm(v: vec4f) -> u32 { return pack4xU8(vec4u(saturate(v) * 255.0 + 0.5)); }

fn pack4x8snorm(v: vec4f) -> u32 { return pack4xI8(vec4i(floor(clamp(v, vec4f(-1.0), vec4f(1.0)) * 127.0 + 0.5))); }

fn unpack4x8unorm(bits: u32) -> vec4f { return vec4f(unpack4xU8(bits)) / 255.0; }

fn unpack4x8snorm(bits: u32) -> vec4f { return max(vec4f(unpack4xI8(bits)) / 127.0, vec4f(-1.0)); }

fn pack2x16unorm(v: vec2f) -> u32 {
    let halves = vec2u(saturate(v) * 65535.0 + 0.5);
    return halves.x | (halves.y << 16u);
}

fn pack2x16snorm(v: vec2f) -> u32 {
    let halves = vec2u(vec2i(floor(clamp(v, vec2f(-1.0), vec2f(1.0)) * 32767.0 + 0.5)));
    return (halves.x & 0xffffu) | (halves.y << 16u);
}

fn unpack2x16unorm(bits: u32) -> vec2f { return vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 65535.0; }

fn unpack2x16snorm(bits: u32) -> vec2f {
    return max(vec2f(vec2i(vec2u(bits << 16u, bits)) >> vec2u(16u)) / 32767.0, vec2f(-1.0));
}
