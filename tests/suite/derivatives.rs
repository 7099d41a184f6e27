//! Mip levels, slopes and normals after a jump, in a loop, on a displaced surface and far from the origin.

use crate::support::{assert_close, assert_valid_wgsl, gpu, program, scene};
use fogwire::base::Location;
use fogwire::codegen::{Function, Language, wgsl};
use fogwire::document::{Graph, Input, Node, Wire};
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use glam::{Vec2, Vec3, vec2, vec3};
use image::{Rgba, Rgba32FImage, RgbaImage};

/// Pixels across a picture. It is twice an odd number, so that jumps fall inside the hardware's quads.
const SIDE: u32 = 50;

const NODES: &str = "
fn node_wrap(uv: vec2f) -> vec2f { if uv.x > 0.5 { return uv - vec2f(0.5, 0.0); } return uv; }
fn node_own_tiles(in: Inputs) -> vec2f { return fract(in.uv * 2.0); }
fn node_read(texture: Texture, s: sampler, uv: vec2f) -> vec4f { return node_texture_sample(texture, s, uv); }
fn node_read_tiles(texture: Texture, s: sampler, uv: vec2f) -> vec4f {
    return (textureSample(texture, s, fract(uv * 2.0)) + textureSample(texture, s, fract(uv * 2.0).yx)) * 0.5;
}";

/// The files that the graphs read.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, side: u32, texel: &dyn Fn(u32, u32) -> [u8; 3]| {
        let image = RgbaImage::from_fn(side, side, |x, y| {
            let [r, g, b] = texel(x, y);
            Rgba([r, g, b, 255])
        });
        image.save(folder.path().join(name)).unwrap();
    };
    save("half.png", 8, &|x, _| [if x < 4 { 255 } else { 0 }; 3]);
    save("fine.png", 256, &|x, y| [(x + y) as u8 % 2 * 255; 3]);
    // (0.6, 0, 0.8)
    save("tilted.png", 4, &|_, _| [204, 128, 230]);
    save("sheet.png", 256, &|x, y| if (x / 64, y / 64) == (1, 1) { [0, 255, 0] } else { [255, 0, 0] });
    std::fs::write(folder.path().join("own.nodes.wgsl"), NODES).unwrap();
    let part = r#"(version: 1, params: {"uv": (value: Vec2(0, 0))}, nodes: {"t": (op: "tiles", inputs: {"uv": Param("uv"),
        "count": Vec2(2, 2)}), "result": (op: "result", inputs: {"uv": Wire("t")})})"#;
    std::fs::write(folder.path().join("part.ron"), part).unwrap();
    folder
}

/// A mesh of side 1 that fills the view from above, `far` from the origin along X and Z.
fn from_above(mesh: &str, far: f32) -> String {
    format!(
        "(version: 1, camera: (eye: ({far}, 3, {far}), target: ({far}, 0, {far}), lens: Orthographic(1)),
        objects: [(mesh: {mesh}, at: ({far}, 0, {far}), material: This)])"
    )
}

/// The values of the node `shown`, compiled and interpreted. `uv` and `position` are nodes too.
fn pictures(nodes: &str, output: &str, scene_text: &str) -> [Rgba32FImage; 2] {
    let folder = folder();
    let file = folder.path().join("graph.ron");
    let text = format!(
        r#"(version: 1, material: (cull: Off), params: {{"count": (value: Float(2))}}, nodes: {{"uv": (op: "uv"),
        "position": (op: "position"), {nodes}, "out": (op: "output", inputs: {{"color": Wire("shown"), {output}}})}})"#
    );
    std::fs::write(&file, text).unwrap();
    let project = Project::load(&Location::new(file)).unwrap_or_else(|problem| panic!("{problem}"));
    let program = program(&project);
    assert_valid_wgsl([
        (nodes.into(), wgsl(&program).text),
        (nodes.into(), Function::new(&program).unwrap().text(Language::Wgsl, &[]).unwrap()),
    ]);
    let mut stage = SceneRenderer::new(gpu(), project, scene(scene_text), Location::new("scene.ron"));
    stage.finish_loading().unwrap_or_else(|problems| panic!("{:#?}", problems.0));
    [Evaluator::Compiled, Evaluator::Interpreted]
        .map(|evaluator| stage.values(&stage.view([SIDE; 2], 0.0), Some(&Wire::parse("shown")), evaluator).unwrap())
}

/// Checks every pixel for which `expected` gives a value. It is given the pixel's place, from 0 to 1.
#[track_caller]
fn assert_pixels(name: &str, pictures: [Rgba32FImage; 2], tolerance: f32, expected: impl Fn(Vec2) -> Option<Vec3>) {
    let mut checked = 0;
    for (x, y, pixel) in pictures.iter().flat_map(|picture| picture.enumerate_pixels()) {
        let Some(expected) = expected((vec2(x as f32, y as f32) + 0.5) / SIDE as f32) else { continue };
        let actual = Vec3::from_slice(&pixel.0);
        assert!(actual.abs_diff_eq(expected, tolerance), "{name}: {actual} at {x},{y} is not {expected}");
        checked += 1;
    }
    assert!(checked > 100, "{name}");
}

fn expression(id: &str, text: &str, input: &str) -> String {
    format!(r#""{id}": (op: "expression", text: "{text}", inputs: {{"a": Wire("{input}")}})"#)
}

fn read(id: &str, op: &str, image: &str, uv: &str) -> String {
    format!(
        r#""{id}": (op: "{op}", inputs: {{"texture": Texture(path: "{image}.png", srgb: false), "uv": Wire("{uv}")}})"#
    )
}

/// A magnified texture should be read at its finest level.
fn assert_finest_level(jump: &str, op: &str, scene_text: &str) {
    let nodes = format!(
        r#"{jump}, {}, {}, "shown": (op: "subtract", inputs: {{"a": Wire("read"), "b": Wire("finest")}})"#,
        read("read", op, "half", "jump"),
        read("finest", "texture_sample_level", "half", "jump"),
    );
    // The middle of polar coordinates is minified.
    let expected = |at: Vec2| (at.distance(Vec2::splat(0.5)) > 0.1).then_some(Vec3::ZERO);
    // An anisotropic filter may blur a little where it magnifies, as SwiftShader's does. A seam is off by 0.5.
    assert_pixels(jump, pictures(&nodes, "", scene_text), 0.05, expected);
}

#[test]
fn a_texture_has_no_seam_after_a_jump() {
    let jumps = [
        r#""jump": (op: "polar")"#.into(),
        r#""jump": (op: "tiles", inputs: {"count": Vec2(2, 2), "stagger": Float(0.3)})"#.into(),
        r#""jump": (op: "pixelate", inputs: {"count": Vec2(2, 2)})"#.into(),
        r#""jump": (op: "modulo", inputs: {"a": Wire("uv"), "b": Float(0.5)})"#.into(),
        r#""jump": (op: "own.nodes.wgsl#wrap")"#.into(),
        r#""jump": (op: "own.nodes.wgsl#own_tiles")"#.into(),
        r#""jump": (op: "part.ron")"#.into(),
        expression("jump", "select(a, a + 0.4, a.x > 0.5)", "uv"),
        expression("jump", "(a * 2.0) % 1.0", "uv"),
        expression("right", "a.x > 0.5", "uv")
            + r#", "far": (op: "add", inputs: {"a": Wire("uv"), "b": Float(0.4)}),
            "jump": (op: "branch", inputs: {"condition": Wire("right"), "if_true": Wire("far"), "if_false": Wire("uv")})"#,
        expression("next", "fract(a * 1.5)", "loop.at")
            + r#", "loop": (op: "repeat", inputs: {"count": Param("count"), "at": Wire("uv")}),
            "jump": (op: "repeat_end", inputs: {"zone": Wire("loop.zone"), "at": Wire("next")})"#,
    ];
    for jump in jumps {
        assert_finest_level(&jump, "texture_sample", &from_above("Plane", 0.0));
    }
    assert_finest_level(r#""jump": (op: "polar")"#, "own.nodes.wgsl#read", &from_above("Plane", 0.0));
    assert_finest_level(&expression("jump", "fract(a.xz)", "position"), "texture_sample", &from_above("Plane", 1e4));
}

#[test]
fn a_texture_is_still_minified_after_a_jump() {
    let tiles = r#""jump": (op: "tiles", inputs: {"count": Vec2(40, 40)}), "#;
    for nodes in [
        tiles.to_owned() + &read("shown", "texture_sample", "fine", "jump"),
        r#""jump": (op: "pixelate", inputs: {"count": Vec2(256, 256)}), "#.to_owned()
            + &read("shown", "texture_sample", "fine", "jump"),
        read("shown", "own.nodes.wgsl#read_tiles", "fine", "uv"),
    ] {
        assert_pixels(&nodes, pictures(&nodes, "", &from_above("Plane", 0.0)), 0.02, |_| Some(Vec3::splat(0.5)));
    }
}

#[test]
fn a_users_node_and_a_pattern_have_no_seam() {
    let nodes = read("shown", "own.nodes.wgsl#read_tiles", "half", "uv");
    // Bilinear filtering of 4 texels of 1 and then 4 of 0.
    let half = |u: f32| (2.5 - ((u * 2.0 + 0.25).fract() * 8.0 - 4.0).abs()).clamp(0.0, 1.0);
    let expected = |at: Vec2| Some(Vec3::splat((half(at.x) + half(at.y)) / 2.0));
    assert_pixels(&nodes, pictures(&nodes, "", &from_above("Plane", 0.0)), 0.02, expected);

    // The angle jumps from -0.5 to 0.5 in the middle of a square.
    let nodes =
        r#""jump": (op: "polar"), "shown": (op: "checkerboard", inputs: {"uv": Wire("jump"), "count": Vec2(0.1, 3)})"#;
    let near_jump = |at: Vec2| at.y < 0.3 && (at.x - 0.5).abs() < 0.045;
    let expected = |at: Vec2| near_jump(at).then_some(Vec3::splat(if at.x < 0.5 { 0.2 } else { 0.8 }));
    assert_pixels(nodes, pictures(nodes, "", &from_above("Plane", 0.0)), 0.02, expected);
}

#[test]
fn a_shape_has_no_line_between_tiles() {
    for op in ["ellipse", "rectangle", "polygon", "star", "ring"] {
        // The UVs jump from far outside the shape to just outside it.
        let jump = expression("jump", "vec2f(select(9.0, 0.99, a.x > 0.5), 0.5)", "uv");
        let nodes = format!(r#"{jump}, "shown": (op: "{op}", inputs: {{"uv": Wire("jump")}})"#);
        assert_pixels(op, pictures(&nodes, "", &from_above("Plane", 0.0)), 0.0, |_| Some(Vec3::ZERO));
    }
}

#[test]
fn distant_dots_fade_to_their_area() {
    let nodes = r#""shown": (op: "dots", inputs: {"count": Vec2(100, 100), "size": Float(0.6)})"#;
    let area = Vec3::splat(std::f32::consts::PI * 0.3 * 0.3);
    assert_pixels(nodes, pictures(nodes, "", &from_above("Plane", 0.0)), 0.001, |_| Some(area));
}

#[test]
fn a_graph_with_no_jump_takes_no_gradients() {
    let project = crate::support::nodes(
        r#""time": (op: "time"), "beat": (op: "floor", inputs: {"x": Wire("time")}), "noise": (op: "noise_2d"),
        "moved": (op: "tiling_offset", inputs: {"tiling": Wire("beat"), "offset": Wire("noise")}),
        "twirl": (op: "twirl", inputs: {"uv": Wire("moved")}), "read": (op: "texture_sample", inputs: {"uv": Wire("twirl")}),
        "out": (op: "output", inputs: {"color": Wire("read")})"#,
    );
    let text = wgsl(&program(&project)).text;
    assert!(text.contains("textureSample(") && !text.contains("dpdx"), "{text}");
}

#[test]
fn a_flipbook_shows_one_frame() {
    let flipbook = r#""frame": (op: "flipbook", inputs: {"uv": Wire("tiles"), "frame": Float(5)})"#;
    for (count, op) in
        [(1, "texture_sample"), (3, "texture_sample"), (70, "texture_sample"), (1, "texture_sample_level")]
    {
        let tiles = format!(r#""tiles": (op: "tiles", inputs: {{"count": Vec2({count}, {count})}})"#);
        let nodes = format!("{tiles}, {flipbook}, {}", read("shown", op, "sheet", "frame"));
        assert_pixels(&nodes, pictures(&nodes, "", &from_above("Plane", 0.0)), 0.01, |_| Some(Vec3::Y));
    }
}

#[test]
fn a_flipbook_shows_one_frame_at_a_grazing_angle() {
    let floor = "(version: 1, camera: (eye: (0, 1, 0), target: (5, 0, 4), lens: Perspective(15)),
        objects: [(mesh: Plane, scale: (200, 1, 200), material: This)])";
    let nodes = r#""tiles": (op: "tiles", inputs: {"count": Vec2(200, 200)}),
        "frame": (op: "flipbook", inputs: {"uv": Wire("tiles"), "frame": Float(5)}), "#
        .to_owned()
        + &read("shown", "texture_sample", "sheet", "frame");
    assert_pixels(&nodes, pictures(&nodes, "", floor), 0.01, |_| Some(Vec3::Y));
}

/// A loop of two iterations that gives the last one's `body`. It carries the UVs as `loop.at`, and doubles them.
fn in_loop(body: &str, stop: &str) -> String {
    format!(
        r#""loop": (op: "repeat", inputs: {{"count": Float(2), "last": Vec3(0, 0, 0), "at": Wire("uv")}}),
        "moved": (op: "add", inputs: {{"a": Wire("uv"), "b": Wire("loop.index")}}), {}, {}, {body},
        "end": (op: "repeat_end", inputs: {{"zone": Wire("loop.zone"), "last": Wire("body"), "at": Wire("twice"), {stop}}}),
        "shown": (op: "reroute", inputs: {{"x": Wire("end.last")}})"#,
        expression("twice", "a * 2.0", "loop.at"),
        expression("right", "a.x > 0.5", "uv"),
    )
}

#[test]
fn reads_and_slopes_work_in_a_loop() {
    let plane = from_above("Plane", 0.0);
    let bump = r#""body": (op: "normal_from_height", inputs: {"height": Wire("moved"), "strength": Float(1)})"#;
    for stop in ["", r#""stop": Wire("right")"#] {
        for (op, uv) in [("texture_sample", "moved"), ("texture_sample", "loop.at"), ("own.nodes.wgsl#read", "loop.at")]
        {
            let nodes = in_loop(&read("body", op, "fine", uv), stop);
            assert_pixels(&nodes, pictures(&nodes, "", &plane), 0.02, |_| Some(Vec3::splat(0.5)));
        }
        let nodes = in_loop(bump, stop);
        assert_pixels(&nodes, pictures(&nodes, "", &plane), 0.01, |_| Some(vec3(-1.0, 1.0, 0.0).normalize()));

        let nodes = in_loop(r#""body": (op: "ddx", inputs: {"x": Wire("loop.at")})"#, stop);
        let scale = |at: Vec2| if at.x > 0.5 && !stop.is_empty() { 1.0 } else { 2.0 };
        assert_pixels(&nodes, pictures(&nodes, "", &plane), 1e-4, |at| Some(Vec3::X * scale(at) / SIDE as f32));
    }
    let nodes = in_loop(&expression("body", "dpdy(a)", "loop.at"), "").replace("Float(2)", r#"Param("count")"#);
    assert_pixels(&nodes, pictures(&nodes, "", &plane), 1e-4, |_| Some(Vec3::Y * 2.0 / SIDE as f32));
}

#[test]
fn an_unwired_normal_follows_the_offset() {
    // Flat bumps give the normal that they are laid on.
    let shown = r#""shown": (op: "normal_from_height")"#;
    let bowl = |at: Vec2| Some(vec3(0.5 - at.x, 1.0, 0.0).normalize());
    let cases = [
        ("vec3f(0.0, 0.5 * a.x * a.x, 0.0)", "position", 0.0),
        ("vec3f(0.0, 0.5 * (a.x - 0.5) * (a.x - 0.5), 0.0)", "uv", 0.0),
        ("vec3f(0.0, 0.5 * a.x * a.x, 0.0)", "local", 0.0),
        ("vec3f(0.0, 0.5 * (a.x - 1e4) * (a.x - 1e4), 0.0)", "position", 1e4),
        ("vec3f(0.0, 0.5 * (a.x - 0.5) * (a.x - 0.5), 0.0)", "uv", 1e4),
    ];
    for (text, input, far) in cases {
        let nodes = format!(r#""local": (op: "local_position"), {}, {shown}"#, expression("offset", text, input));
        let pictures = pictures(&nodes, r#""offset": Wire("offset")"#, &from_above("Grid(cells: 8)", far));
        assert_pixels(&nodes, pictures, 0.02, bowl);
    }
    let slope = expression("offset", "vec3f(0.0, a.x, 0.0)", "position");
    for (op, expected) in [("normal", Vec3::Y), ("normal_map", vec3(-1.0, 1.0, 0.0).normalize())] {
        let nodes = format!(r#"{slope}, "shown": (op: "{op}")"#);
        let pictures = pictures(&nodes, r#""offset": Wire("offset")"#, &from_above("Grid(cells: 8)", 0.0));
        assert_pixels(op, pictures, 0.02, |_| Some(expected));
    }
}

#[test]
fn a_displaced_surface_is_lit_by_its_slope() {
    let project = crate::support::project(&format!(
        r#"(version: 1, material: (lit: true), nodes: {{"position": (op: "position"), {},
        "out": (op: "output", inputs: {{"offset": Wire("offset"), "specular": Float(0)}})}})"#,
        expression("offset", "vec3f(0.0, a.x, 0.0)", "position")
    ));
    let lit = from_above("Grid(cells: 4)", 0.0)
        .replace("objects", "lights: [Sun(direction: (0, -1, 0), color: (1, 1, 1))], objects");
    let mut stage = crate::support::stage(project, &lit);
    let picture = stage.linear_picture(&stage.view([9, 9], 0.0), Evaluator::Compiled).unwrap();
    assert_close(&picture[(4, 4)].0[..3], &[0.5f32.sqrt(); 3], 0.01);
}

#[test]
fn a_normal_map_follows_its_uvs() {
    let by_hand = read("texel", "texture_sample", "tilted", "at")
        + r#", "unpacked": (op: "normal_unpack", inputs: {"color": Wire("texel")}),
        "shown": (op: "tangent_to_world", inputs: {"x": Wire("unpacked")})"#;
    let below = from_above("Plane", 0.0).replace("(0, 3, 0)", "(0, -3, 0)");
    let cases = [
        ("-a", Vec3::NEG_X),
        ("vec2f(-a.x, a.y)", Vec3::NEG_X),
        ("a.yx", Vec3::Z),
        ("fract(a.yx * 2.0)", Vec3::Z),
        ("floor(a * 4.0)", Vec3::X),
    ];
    for (text, right) in cases {
        for (reader, scene_text) in
            [(&read("shown", "normal_map", "tilted", "at"), &below), (&by_hand, &from_above("Plane", 0.0))]
        {
            let nodes = format!("{}, {reader}", expression("at", text, "uv"));
            assert_pixels(&nodes, pictures(&nodes, "", scene_text), 0.01, |_| Some(right * 0.6 + Vec3::Y * 0.8));
        }
    }
}

#[test]
fn normals_hold_far_from_the_origin() {
    // A pixel is about as wide as the steps in which the position goes.
    let far = "(version: 1, camera: (eye: (10000, 0.1, 10000), target: (10000, 0, 10000), lens: Perspective(40)),
        objects: [(mesh: Plane, at: (10000, 0, 10000), rotate: (0, 30, 0), material: This)])";
    let right = vec3(30f32.to_radians().cos(), 0.0, -0.5);
    let cases = [
        (read("shown", "normal_map", "tilted", "uv"), right * 0.6 + Vec3::Y * 0.8),
        (r#""shown": (op: "tangents")"#.into(), right),
        (r#""shown": (op: "face_normal")"#.into(), Vec3::Y),
        (
            r#""shown": (op: "normal_from_height", inputs: {"height": Wire("position"), "strength": Float(0.5)})"#
                .into(),
            vec3(-0.5, 1.0, 0.0).normalize(),
        ),
        (
            r#""shown": (op: "normal_from_height", inputs: {"height": Wire("uv"), "strength": Float(1)})"#.into(),
            (Vec3::Y - right).normalize(),
        ),
    ];
    for (nodes, expected) in cases {
        assert_pixels(&nodes, pictures(&nodes, "", far), 0.01, |_| Some(expected));
    }
}

#[test]
fn modulo_is_below_its_divisor() {
    // Whole multiples of divisors with no exact reciprocal, and numbers just below 0.
    let nodes = expression("b", "vec3f(floor(a.x * 50.0) + 30.0, 1.0, -1.0)", "uv")
        + r#", "row": (op: "expression", text: "vec3f(b.x * floor(a.y * 50.0), -1e-9, 1e-9)", inputs: {"a": Wire("uv"), "b": Wire("b")}),
        "shown": (op: "modulo", inputs: {"a": Wire("row"), "b": Wire("b")})"#;
    for picture in pictures(&nodes, "", &from_above("Plane", 0.0)) {
        for Rgba([whole, below, above, _]) in picture.pixels() {
            assert!(
                *whole == 0.0 && (0.0..1.0).contains(below) && (0.0..1.0).contains(&-above),
                "{whole} {below} {above}"
            );
        }
    }
}

/// Adds nodes that each read some of the values before them, and gives the last one's id.
fn add_random(graph: &mut Graph, mut values: Vec<String>, depth: u32, random: &mut fastrand::Rng) -> String {
    const OPS: [&str; 8] =
        ["fract", "polar", "pixelate", "flipbook", "parallax", "texture_sample", "normal_map", "ddx"];
    for _ in 0..4 {
        let id = format!("n{}_{depth}", graph.nodes.len());
        let [a, b] =
            [3, values.len()].map(|recent| Input::wire(&values[random.usize(values.len() - recent..values.len())]));
        let node = match random.u8(..4) {
            0 if depth < 2 => {
                let start = format!("{id}_start");
                graph.nodes.insert(start.as_str().into(), Node::new("repeat").with("value", a));
                let inner = [values.clone(), vec![format!("{start}.index"), format!("{start}.value")]].concat();
                let next = add_random(graph, inner, depth + 1, random);
                Node::new("repeat_end")
                    .with("zone", Input::wire(&format!("{start}.zone")))
                    .with("value", Input::wire(&next))
            }
            1 => Node::new("add").with("a", a).with("b", b),
            _ => {
                let op = OPS[random.usize(..OPS.len())];
                Node::new(op).with(if matches!(op, "fract" | "ddx") { "x" } else { "uv" }, a)
            }
        };
        graph.nodes.insert(id.as_str().into(), node);
        values.push(id);
    }
    values.pop().unwrap()
}

#[test]
fn any_mix_of_jumps_reads_loops_and_an_offset_gives_a_valid_shader() {
    for seed in 0..150 {
        let mut graph = Graph::default();
        graph.settings.material.lit = true;
        let inputs = ["vertex_color", "position", "uv"];
        graph.nodes.extend(inputs.map(|op| (op.into(), Node::new(op))));
        let last = add_random(&mut graph, inputs.map(String::from).into(), 0, &mut fastrand::Rng::with_seed(seed));
        graph.nodes.insert("read".into(), Node::new("texture_sample").with("uv", Input::wire(&last)));
        let output = Node::new("output").with("color", Input::wire("read")).with("offset", Input::wire(&last));
        graph.nodes.insert("out".into(), output);
        let text = wgsl(&program(&Project::new(graph, Location::new("a.ron")))).text;
        fogwire::wgsl::validate(&text).unwrap_or_else(|invalid| panic!("seed {seed}: {invalid:?}"));
    }
}
