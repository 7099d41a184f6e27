//! Seeded names, WGSL and graphs that keep to the edges of what is allowed, and often go over.

use crate::random_graph::Generator;
use fastrand::Rng;
use fogwire::base::{Gradient, Name, Texture, Value};
use fogwire::document::{Blend, Domain, Graph, Input, Node, Param};
use fogwire::library::Library;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Every word that either naga knows, every name of the library and the entry points, and text that is no name.
pub static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let keywords = naga::keywords::wgsl::RESERVED.iter().chain(newest_naga::keywords::wgsl::RESERVED);
    let builtins = newest_naga::keywords::wgsl::BUILTIN_IDENTIFIERS;
    let library = Library::builtin().module.items.keys().map(Name::as_str).filter(|name| !name.starts_with("node_"));
    let generated = "in v params values gradients tape vertex fragment result surface color clip offset to_eye instance \
        position normal uv corner front index depth_sample vs_main fs_main main graph graph_fragment unknown_zero \
        bevy bevy_view bevy_bounds scene scene_depth light_volume shadow sample asm compile node_divide_f32 value \
        value_2 before Params Inputs Varyings T gl_Position float4 half kernel device cbuffer SV_Target _ __a 1 0x1 -";
    let text = [
        "",
        " ",
        "größe",
        "名前",
        "🙂",
        "a\nb",
        "a\u{2028}b",
        "\u{202e}",
        "*/",
        "/*",
        "//",
        "\"",
        "\\",
        "$name",
        "#if x",
    ];
    let more = ["#{X}", "var<uniform> x: f32", "@group(2)", "</script>", "a~1", "~", "\0"];
    let all =
        keywords.chain(builtins).copied().chain(library).chain(generated.split_whitespace()).chain(text).chain(more);
    all.map(str::to_owned).chain(["long".repeat(100)]).collect()
});

const EXTREMES: [f32; 10] = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.4e38, -3.4e38, 1e-40, 1e20];

/// The WGSL types that expressions are made in.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Float,
    Vector,
    Int,
    Uint,
    Bool,
}

/// In a pattern, `F`, `V`, `I`, `U` and `B` stand for an expression of that type, and `S` for statements.
fn patterns(ty: Type, is_leaf: bool) -> &'static str {
    match (ty, is_leaf) {
        (Type::Float, true) => {
            "a; a; b.x; c; 0.0; 0.0; 1.0; -1.0; 0.5; 0.5f; 2; 0; -2.0; 3e38; 3e38f; 1e-30; 1e20f; 100.0"
        }
        (Type::Vector, true) => "b; b; b.zyx; vec3f(); vec3f(1.0); vec3(0, 1, 2); vec3(-1.0); vec3f(3e38)",
        (Type::Int, true) => "i32(a); 0; 1; -1; 2i; 3; 31; 200; 2147483647; -2147483647",
        (Type::Uint, true) => "u32(a); 0u; 1u; 3u; 31u; 32u; 0x7f800000u; 0xffffffffu; 1",
        (Type::Bool, true) => "true; false; a > 0.0; c < 1.0",
        (Type::Float, false) => {
            "F + F; F-F; F * F; F / F; F % F; (F); -F; f32(I); f32(U); f32(B); V.y; V[I]; (V)[U]; sqrt(F); log(F); log2(F); \
            exp(F); exp2(F); pow(F, F); inverseSqrt(F); asin(F); acos(F); acosh(F); atanh(F); sinh(F); tan(F); atan2(F, F); \
            clamp(F, F, F); smoothstep(F, F, F); mix(F, F, F); fma(F, F, F); step(F, F); min(F, F); abs(F); sign(F); \
            fract(F); round(F); degrees(F); saturate(F); ldexp(F, I); length(V); dot(V, V); distance(V, V); select(F, F, B); \
            bitcast<f32>(U); dpdx(F); fwidth(F); modf(F).whole; frexp(F).fract; quantizeToF16(F); unpack2x16float(U).y; \
            array<f32, 2>(F, F)[I]; determinant(mat2x2f(F, F, F, F)); unpack4x8unorm(U).x"
        }
        (Type::Vector, false) => {
            "V + V; V * F; F / V; V % V; (V); -V; vec3f(F); vec3(F, F, F); vec3f(V.xy, F); vec3f(vec3i(I)); normalize(V); \
            cross(V, V); reflect(V, V); refract(V, V, F); faceForward(V, V, V); pow(V, V); sqrt(V); clamp(V, V, V); \
            smoothstep(V, V, V); mix(V, V, F); select(V, V, (V) < (V)); mat3x3f(V, V, V) * V; dpdy(V); vec3f(vec3i(V) / I)"
        }
        (Type::Int, false) => {
            "I + I; I - I; I * I; I / I; I % I; (I); -I; ~I; I << U; I >> U; I & I; I | I; I ^ I; i32(F); i32(U); abs(I); \
            clamp(I, I, I); max(I, I); extractBits(I, U, U); bitcast<i32>(F); firstLeadingBit(I)"
        }
        (Type::Uint, false) => {
            "U + U; U - U; U * U; U / U; U % U; (U); ~U; U << U; U >> U; U & U; U | U; u32(F); u32(I); clamp(U, U, U); \
            insertBits(U, U, U, U); countOneBits(U); pack2x16float(V.xy); pack4x8unorm(vec4f(F)); bitcast<u32>(F)"
        }
        (Type::Bool, false) => {
            "F < F; F >= F; F == F; I != I; U > U; B && B; B || B; (B) & (B); B == B; !(B); (B); any((V) > (V)); bool(F)"
        }
    }
}

const STATEMENTS: &str = "n += F;| n += F;| n = F;| let x = F; n += x;| let a = F; n += a;| let helper = helper(F); n += helper;|\
    var w = V; w[I] = F; n += w.x;| n += textureSample(t, s, V.xy).x;| n += helper(F);| n += LIMIT;| n += in.time;|\
    if B { S }| if B { S } else { S }| if B { return n; }| if B { discard; }| if n > F { S }|\
    for (var i = 0; i < 3; i++) { S }| for (var i = 0; i < 3; i++) { S if B { break; } }|\
    for (var i = 0; i < I; i++) { S }| for (var i = 0u; i < 2u; i++) { if B { continue; } S }|\
    switch I { case 0: { S } default: { S } }| add_to(&n, F);| n += node_smoothstep_f32(F, F, F);| sin(F);| _ = F;";

fn fill(random: &mut Rng, pattern: &str, depth: u32) -> String {
    let mut text = String::new();
    for token in fogwire::wgsl::tokens(pattern) {
        text += &match token.text {
            "F" => expression(random, Type::Float, depth),
            "V" => expression(random, Type::Vector, depth),
            "I" => expression(random, Type::Int, depth),
            "U" => expression(random, Type::Uint, depth),
            "B" => expression(random, Type::Bool, depth),
            "S" => statement(random, depth.saturating_sub(1)),
            other => other.into(),
        };
    }
    text
}

fn pick<'a>(random: &mut Rng, list: &'a str, separator: char) -> &'a str {
    random.choice(list.split(separator).collect::<Vec<_>>()).unwrap().trim()
}

/// Over the floats `a` and `c`, and the vector `b`. Now and then a part has the wrong type.
pub fn expression(random: &mut Rng, ty: Type, depth: u32) -> String {
    let any = [Type::Float, Type::Vector, Type::Int, Type::Uint, Type::Bool][random.usize(..5)];
    let ty = if random.u32(..40) == 0 { any } else { ty };
    let is_leaf = depth == 0 || random.u32(..4) == 0;
    let pattern = pick(random, patterns(ty, is_leaf), ';');
    fill(random, pattern, depth.saturating_sub(1))
}

fn statement(random: &mut Rng, depth: u32) -> String {
    let pattern = pick(random, STATEMENTS, '|');
    format!("{{ {} }}\n", fill(random, pattern, depth.min(1)))
}

/// A file whose `node_it` has the inputs `a`, `b` and `c`.
pub fn node_file(random: &mut Rng) -> String {
    let limit = pick(random, "1.0; 0.0; 2; 1.0 / 3.0; pow(2.0, 3.0); pow(-2.0, 2.0)", ';');
    let helper = pick(random, "x; dpdx(x); x / LIMIT; smoothstep(0.0, LIMIT, x)", ';');
    let body = match random.u32(..4) {
        0 => format!("return {};", expression(random, Type::Float, 1)),
        count => format!("var n = 0.0;\n{}return n;", (0..count).map(|_| statement(random, 1)).collect::<String>()),
    };
    format!(
        "const LIMIT = {limit};\nfn helper(x: f32) -> f32 {{ return {helper}; }}\n\
        fn add_to(sum: ptr<function, f32>, x: f32) {{ *sum += x; }}\n\
        fn node_it(in: Inputs, a: f32, b: vec3f, c: f32, t: Texture, s: sampler) -> f32 {{\n{body}\n}}\n"
    )
}

pub fn extreme(random: &mut Rng, width: usize) -> Value {
    Value::from_components(&(0..width).map(|_| random.choice(EXTREMES).unwrap()).collect::<Vec<_>>()).unwrap()
}

/// A random graph of library nodes, with extreme values, users' code, hostile names and any kind of material.
/// It may use `node_it` of `a.nodes.wgsl`.
pub fn graph(seed: u64) -> Graph {
    let mut random = Rng::with_seed(seed);
    let mut graph = Generator::graph(seed, 10, &[]);
    for node in graph.nodes.values_mut().filter(|node| !node.op.starts_with("repeat") && node.op != "output") {
        let ports: Vec<Name> = node.inputs.iter().map(|(port, _)| port.clone()).collect();
        let is_constant = random.u32(..4) == 0;
        for port in ports.iter().filter(|_| is_constant) {
            let width = random.usize(1..=4);
            node.inputs.set(port, extreme(&mut random, width).into());
        }
        node.muted = random.u32(..20) == 0;
    }
    graph.params.insert("ramp".into(), Param::new(Value::Gradient(Gradient::default())));
    graph.params.insert("image".into(), Param::new(Value::Texture(Texture::new("builtin:noise"))));

    // A chain from the old colour to the new, so that every link is in the shader.
    let mut last = graph.nodes["out"].inputs.get("color").unwrap().clone();
    for index in 0..6 {
        let node = match random.u32(..8) {
            0 | 1 => {
                let node = Node { text: expression(&mut random, Type::Float, 2), ..Node::new("expression") };
                graph.nodes.insert(format!("scalar{index}").into(), Node::new("length").with("x", last));
                let node = node.with("a", Input::wire(&format!("scalar{index}"))).with("c", extreme(&mut random, 1));
                node.with("b", Input::wire("position0"))
            }
            2 => Node::new("a.nodes.wgsl#it").with("a", last).with("c", extreme(&mut random, 1)),
            3 | 4 => Node::new("per_vertex").with("x", last),
            5 => Node::new("gradient_sample").with("t", last).with("gradient", Input::Param("ramp".into())),
            6 => Node::new("texture_sample").with("uv", last).with("texture", Input::Param("image".into())),
            _ => Node::new(["texture_sample", "noise_texture"][random.usize(..2)]).with("uv", last),
        };
        graph.nodes.insert(format!("link{index}").into(), node);
        last = Input::wire(&format!("link{index}"));
    }
    let port = ["color", "color", "offset", "alpha_clip", "emission"][random.usize(..5)];
    graph.nodes["out"].inputs.set(port, last);
    let material = &mut graph.settings.material;
    material.lit = random.bool();
    material.blend = [Blend::Opaque, Blend::Alpha, Blend::Additive][random.usize(..3)];
    material.domain = if random.u32(..6) == 0 { Domain::Screen } else { Domain::Surface };
    graph.settings.name = random.choice(&*NAMES).unwrap().clone();
    rename(&mut graph, || random.choice(&*NAMES).unwrap().as_str().into());
    graph
}

/// Gives every node, parameter and carried value a name from `next`, where that name is free.
fn rename(graph: &mut Graph, mut next: impl FnMut() -> Name) {
    let mut new_names = |old: Vec<Name>| {
        let mut names: BTreeMap<Name, Name> = BTreeMap::new();
        for name in &old {
            let new = next();
            let is_free = !old.contains(&new) && names.values().all(|taken| *taken != new);
            names.insert(name.clone(), if is_free { new } else { name.clone() });
        }
        names
    };
    let ids = new_names(graph.nodes.keys().cloned().collect());
    let params = new_names(graph.params.keys().cloned().collect());
    let carried = new_names(vec!["p".into(), "q".into()]);
    let is_loop = |node: &Node| node.op.starts_with("repeat");
    let port_of = |node: &Node, port: &Name| carried.get(port).filter(|_| is_loop(node)).unwrap_or(port).clone();

    let old = std::mem::take(&mut graph.nodes);
    for (id, node) in &old {
        let mut renamed = Node { inputs: Default::default(), ..node.clone() };
        for (port, input) in node.inputs.iter() {
            let mut input = input.clone();
            match &mut input {
                Input::Wire(wire) => {
                    wire.port = wire.port.as_ref().map(|port| port_of(&old[&wire.node], port));
                    wire.node = ids[&wire.node].clone();
                }
                Input::Param(name) => *name = params[name].clone(),
                Input::Value(_) => {}
            }
            renamed.inputs.set(&port_of(node, port), input);
        }
        graph.nodes.insert(ids[id].clone(), renamed);
    }
    let documented = |(name, param): (Name, Param)| (params[&name].clone(), Param { doc: next().into(), ..param });
    graph.params = std::mem::take(&mut graph.params).into_iter().map(documented).collect();
}
