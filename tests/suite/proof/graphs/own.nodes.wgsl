//! Nodes that use the parts of WGSL that the library does not.

const WEIGHTS = array<f32, 3>(0.25, -0.5, 1.0);
const LIMIT = 3;
alias Triple = vec3<f32>;

struct Particle {
    place: Triple,
    sample: f32,
    history: array<vec2f, 2>,
}

/// Integer division and remainder round toward zero.
fn node_integers(a: vec4f, b: vec4f) -> vec4f {
    let n = vec4i(a * 9.0);
    let d = i32(abs(b.x) * 3.0) + 1;
    let wrapped = (u32(abs(n.w)) - 7u) % 5u;
    return vec4f(f32(n.x / d), f32(n.y % d), f32(clamp(n.z, -2, 3) * sign(n.x) + max(n.y, -1)), f32(wrapped)) * 0.25;
}

/// Shifts and masks.
fn node_bits(a: vec4f) -> vec4f {
    var n = vec2u(abs(a.xy) * 100.0);
    n = (n << vec2u(3u, 1u)) ^ (~n.yx >> vec2u(27u));
    n.x |= 0x11u;
    n.y &= 0xf7u;
    let negative = i32(a.z * 20.0) >> 2u;
    return vec4f(vec2f(n % 13u), f32(negative), f32(bitcast<u32>(a.w) >> 29u)) * 0.25;
}

/// Counts and finds bits.
fn node_bit_functions(a: vec4f) -> vec4f {
    let n = u32(abs(a.x) * 1000.0) + 1u;
    let counts = vec3u(countOneBits(n), firstLeadingBit(n) + firstTrailingBit(n), reverseBits(n) >> 29u);
    let fields = extractBits(n, 2u, 3u) + insertBits(1u, n, 1u, 2u) + countLeadingZeros(n) % 4u + countTrailingZeros(n);
    return vec4f(vec3f(counts), f32(fields)) * 0.125;
}

/// Square matrices.
fn node_matrices(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    var m = mat3x3f(a.xyz, b.xyz, c.xyz);
    m[1].z = 0.5;
    m[2] += a.wwx;
    let turn = mat2x2f(a.x, a.y, b.z, b.w) * mat2x2f(c.xy, c.zw);
    let product = m * c.wzy - b.wzy * (transpose(m) * 0.5 + m);
    return vec4f(product.xy, determinant(m) + product.z, turn[1][0]) * 0.25;
}

/// Matrices that are not square.
fn node_oblong_matrices(a: vec4f, b: vec4f, c: vec4f) -> vec4f {
    let tall = mat2x3f(a.xyz, b.xyz);
    let wide = mat4x2f(a.zw, b.zw, c.xy, c.zw);
    return ((tall * wide * c).xyzx + vec4f(c.xyz * tall, (transpose(tall) * b.wzy).y, wide[3].x)) * 0.125;
}

fn total(values: array<f32, 3>) -> f32 {
    return values[0] + values[1] * 2.0 + values[2] * 3.0;
}

/// Arrays, with indices that vary.
fn node_arrays(a: vec4f, b: vec4f) -> vec4f {
    var values: array<f32, 3>;
    var weights = WEIGHTS;
    for (var i = 0; i < LIMIT; i++) {
        values[i] += a[i] * weights[i];
    }
    let index = u32(b.x + 2.0) % 3u;
    var copy = values;
    copy[index] = 1.0;
    var v = b;
    v[index] = -1.0;
    var corners = array(a.xy, a.zw, b.xy);
    return vec4f(total(values), total(copy), corners[index].y, v.x + v.z);
}

fn advance(particle: ptr<function, Particle>, by: f32) {
    (*particle).history[1] = (*particle).place.xy;
    (*particle).place += by;
}

fn bump(count: ptr<function, f32>) -> f32 {
    *count += 1.0;
    return *count;
}

/// Structs and pointers.
fn node_pointers(a: vec4f, b: vec4f) -> vec4f {
    var particle = Particle(a.xyz, a.w, array(b.xy, b.zw));
    let before = particle;
    advance(&particle, b.x);
    let place = &particle.place;
    (*place).z *= 0.5;
    var count = Particle().sample;
    let first = bump(&count);
    let second = bump(&count);
    return vec4f(particle.history[1] - before.history[1], particle.place.z, first - second * before.sample);
}

/// A switch, in a loop that skips and leaves.
fn node_control(a: vec4f) -> vec4f {
    var sum = vec4f();
    for (var i = 0; i < 6; i++) {
        if a.y > 0.0 && i == 1 {
            continue;
        } else if f32(i) > a.z + 4.0 {
            break;
        }
        switch (i + i32(a.x + 2.0)) % 5 {
            case 0, 3: { sum.x += 0.5; }
            default: { sum.y -= 0.25; }
            case 1: {
                if a.w < 0.0 { break; }
                sum.z += 1.0;
            }
        }
        sum.w += 0.125;
    }
    if a.w > 1.5 { return -sum; }
    return sum;
}

/// Vectors of booleans.
fn node_booleans(a: vec4f, b: vec4f) -> vec4f {
    let less = a < b;
    let both = (less & (a > vec4f(-1.0))) | !less.wzyx;
    let picked = select(a, b, both);
    let whole = select(vec2i(1, 2), vec2i(-1, 0), less.xy);
    return vec4f(picked.xy + vec2f(whole), f32(all(less.xy) != any(less.zw)), dot(vec4f(both), picked));
}

/// Its names are keywords or built-ins elsewhere.
fn node_keywords(a: vec4f, b: vec4f) -> vec4f {
    let float = a.x;
    let half = float * 0.5;
    let lerp = mix(half, a.y, 0.25);
    let frac = fract(lerp);
    let input = b.x + frac;
    let out = input * 0.5;
    let flat = out - b.y;
    let TIME = flat + a.z;
    let PI = 3.0;
    let gl_FragCoord = TIME / PI;
    let texture = gl_FragCoord + b.z;
    let a__b = texture * 0.5;
    let matrix = a__b - a.w;
    let float3 = vec3f(matrix, lerp, flat);
    let mul = mat2x2f(a.xy, b.xy) * float3.xy;
    {
        let half = half + 1.0;
        return vec4f(mul * 0.5, float3.z, half);
    }
}

/// Reads an image in the less usual ways.
fn node_texels(image: Texture, image_sampler: sampler, a: vec4f) -> vec4f {
    let size = textureDimensions(image);
    let texel = textureLoad(image, vec2u(abs(a.xy) * 100.0) % size, 0);
    let sloped = textureSampleGrad(image, image_sampler, a.zw, vec2f(0.01, 0.0), vec2f(0.0, 0.01));
    return texel - sloped + textureSampleLevel(image, image_sampler, a.yz, 0.0) * f32(size.x) * 0.125;
}
