//! Textures are read as the graph uses them.

use crate::support::{PLANE, assert_close, probe_centre, program, project, stage};
use fogwire::base::Location;
use fogwire::compile::{Options, compile};
use fogwire::document::Wire;
use fogwire::project::Project;
use fogwire::render::{Evaluator, SceneRenderer};
use image::{ImageBuffer, Luma, Rgba, Rgba32FImage, RgbaImage};
use tempfile::TempDir;

/// The byte 128, as it is and decoded from sRGB.
const DATA: f32 = 128.0 / 255.0;
const COLOR: f32 = 0.215_86;

/// Holds the images that the tests read.
struct Folder(TempDir);

impl Folder {
    fn new() -> Folder {
        let folder = tempfile::tempdir().unwrap();
        let save = |name: &str, side, texel: &dyn Fn(u32, u32) -> [u8; 4]| {
            RgbaImage::from_fn(side, side, |x, y| Rgba(texel(x, y))).save(folder.path().join(name)).unwrap();
        };
        save("grey.png", 4, &|_, _| [128, 128, 128, 255]);
        save("flat.png", 4, &|_, _| [128, 128, 255, 255]);
        save("checks.png", 64, &|x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
        save("disc.png", 64, &|x, y| {
            if x.abs_diff(31).pow(2) + y.abs_diff(31).pow(2) < 400 { [255; 4] } else { [0; 4] }
        });
        save("bars.png", 256, &|x, _| [if x % 16 < 5 { 255 } else { 0 }; 4]);
        save("lanes.png", 64, &|x, _| if x % 32 < 16 { [255; 4] } else { [0, 0, 0, 255] });
        ImageBuffer::from_pixel(2, 2, Rgba([65535_u16, 65535, 65535, 13107]))
            .save(folder.path().join("deep.png"))
            .unwrap();
        let reader = r#"(version: 1, params: {"map": (value: Texture(path: "builtin:white"))}, nodes: {
            "read": (op: "texture_sample", inputs: {"texture": Param("map")}),
            "result": (op: "result", inputs: {"value": Wire("read")})})"#;
        std::fs::write(folder.path().join("reader.ron"), reader).unwrap();
        Folder(folder)
    }

    /// A graph in which the node `t` samples the parameter `paint`, and `s` splits that. `settings` end in a comma.
    fn graph(&self, image: &str, settings: &str, output: &str, nodes: &str) -> Project {
        let text = format!(
            r#"(version: 1, {settings} params: {{"paint": (value: Texture(path: {image})), "cutoff": (value: Float(0.5))}}, nodes: {{
            "t": (op: "texture_sample", inputs: {{"texture": Param("paint")}}), "s": (op: "split_alpha", inputs: {{"color": Wire("t")}}),
            "out": (op: "output", inputs: {{{output}}}), {nodes}}})"#
        );
        let file = self.0.path().join("graph.ron");
        std::fs::write(&file, text).unwrap();
        Project::load(&Location::new(file)).unwrap()
    }

    /// A plane that fills the picture, with these values of its own.
    fn plane_with(&self, set: &str) -> String {
        PLANE.replace("material: This", &format!("material: This, set: {{{set}}}"))
    }

    fn texture(&self, name: &str) -> String {
        format!("Texture(path: {:?})", self.0.path().join(name))
    }
}

/// The linear picture, compiled and interpreted.
fn pictures(stage: &mut SceneRenderer, size: [u32; 2]) -> [Rgba32FImage; 2] {
    [Evaluator::Compiled, Evaluator::Interpreted].map(|by| stage.linear_picture(&stage.view(size, 0.0), by).unwrap())
}

#[test]
fn what_a_sample_feeds_decides_whether_it_is_srgb() {
    let folder = Folder::new();
    let through = |op: &str, port: &str| format!(r#""n": (op: "{op}", inputs: {{"{port}": Wire("t")}})"#);
    let looped = r#""start": (op: "repeat", inputs: {"count": Float(2), "a": Float(0), "b": Wire("s.rgb")}),
        "n": (op: "repeat_end", inputs: {"zone": Wire("start.zone"), "a": Wire("start.b"), "b": Wire("start.b")})"#;
    for (output, nodes, expected) in [
        ("", String::new(), COLOR),
        (r#""color": Wire("t")"#, String::new(), COLOR),
        (r#""emission": Wire("t")"#, String::new(), COLOR),
        (r#""color": Wire("s.rgb"), "roughness": Wire("s.alpha")"#, String::new(), COLOR),
        (r#""color": Wire("t"), "alpha": Wire("n")"#, through("luminance", "color"), COLOR),
        (r#""roughness": Wire("n")"#, through("linear_to_srgb", "color"), COLOR),
        (r#""roughness": Wire("t")"#, String::new(), DATA),
        (r#""roughness": Wire("t.g")"#, String::new(), DATA),
        (r#""color": Wire("t.r")"#, String::new(), COLOR),
        (r#""color": Wire("t.out"), "roughness": Wire("t.a")"#, String::new(), COLOR),
        (r#""metallic": Wire("n.z")"#, through("split", "x"), DATA),
        (r#""occlusion": Wire("n")"#, through("one_minus", "x"), DATA),
        (
            r#""offset": Wire("n")"#,
            r#""n": (op: "multiply", inputs: {"a": Wire("t"), "b": Vec3(0, 1, 0)})"#.into(),
            DATA,
        ),
        (r#""alpha": Wire("t")"#, String::new(), DATA),
        (r#""color": Wire("n")"#, through("mix", "t"), DATA),
        (r#""color": Wire("n")"#, through("flow_map", "flow"), DATA),
        (r#""color": Wire("n")"#, through("texture_sample", "uv"), DATA),
        ("", through("normal_unpack", "color"), DATA),
        ("", through("normal_from_height", "height"), DATA),
        ("", through("parallax", "height"), DATA),
        (r#""roughness": Wire("n.a")"#, looped.into(), DATA),
    ] {
        let mut stage = stage(folder.graph(r#""grey.png""#, "material: (lit: true),", output, &nodes), PLANE);
        let read = probe_centre(&mut stage, "t")[0];
        assert!((read - expected).abs() < 2e-3, "{output} {nodes}: {read}");
    }
    let fixed = folder.graph(r#""grey.png", always_srgb: true"#, "", r#""roughness": Wire("t")"#, "");
    assert_close(&probe_centre(&mut stage(fixed, PLANE), "t")[..1], &[COLOR], 2e-3);
}

#[test]
fn a_samples_channels_share_one_read() {
    let output = r#""metallic": Wire("t.r"), "roughness": Wire("t.g"), "occlusion": Wire("t.a")"#;
    let folder = Folder::new();
    let code =
        fogwire::codegen::wgsl(&program(&folder.graph(r#""grey.png""#, "material: (lit: true),", output, ""))).text;
    assert_eq!(code.matches("textureSample(paint").count(), 1, "{code}");
    assert!(["t.r", "t.g", "t.a"].iter().all(|channel| code.contains(channel)) && !code.contains("t_r"), "{code}");
}

#[test]
fn a_normal_map_is_data_wherever_its_file_comes_from() {
    let folder = Folder::new();
    let map = |texture: &str| format!(r#""n": (op: "normal_map", inputs: {{"texture": {texture}}})"#);
    let inside = r#""r": (op: "reader.ron", inputs: {"map": Param("paint")}), "u": (op: "normal_unpack", inputs: {"color": Wire("r")}),
        "n": (op: "swizzle", inputs: {"value": Wire("u"), "y": Float(2), "z": Float(1)})"#;
    let set = folder.plane_with(&format!(r#""paint": {}"#, folder.texture("flat.png")));
    for (image, nodes, scene) in [
        (r#""grey.png""#, map(r#"Texture(path: "flat.png")"#), PLANE),
        (r#""flat.png""#, map(r#"Param("paint")"#), PLANE),
        (r#""builtin:red""#, map(r#"Param("paint")"#), &set),
        (r#""builtin:red", srgb: false"#, map(r#"Param("paint")"#), &set),
        (r#""flat.png""#, inside.into(), PLANE),
    ] {
        let mut stage = stage(folder.graph(image, "material: (lit: true),", r#""normal": Wire("n")"#, &nodes), scene);
        assert_close(&probe_centre(&mut stage, "n")[..3], &[0.0, 1.0, 0.0], 0.01);
    }
}

#[test]
fn one_sample_can_be_both_colour_and_data() {
    let folder = Folder::new();
    let nodes = r#""half": (op: "multiply", inputs: {"a": Wire("t"), "b": Float(0.5)}),
        "u": (op: "normal_unpack", inputs: {"color": Wire("half")}),
        "both": (op: "expression", text: "vec3f(c.r, u.x + 1.0, 0.0)", inputs: {"c": Wire("half"), "u": Wire("u")})"#;
    let graph = folder.graph(r#""grey.png""#, "", r#""color": Wire("both")"#, nodes);
    assert_eq!(program(&graph).images().len(), 2);
    // Fine checks average to a half either way, which encoding a colour again would not give.
    let checks = folder.plane_with(&format!(r#""paint": {}"#, folder.texture("checks.png")));
    for (scene, expected) in [(PLANE, [COLOR / 2.0, DATA]), (&checks, [0.25, 0.5])] {
        for picture in pictures(&mut stage(graph.clone(), scene), [8, 8]) {
            assert_close(&picture[(4, 4)].0[..2], &expected, 5e-3);
        }
    }
    let live = compile(graph.source(), &Options { live: true, ..Options::default() });
    assert_eq!(live.node_of(live.value_of(&Wire::parse("both")).unwrap()), "both");
}

#[test]
fn heights_and_flows_are_data_where_the_compiler_takes_their_slopes() {
    let folder = Folder::new();
    image::GrayImage::from_fn(256, 1, |x, _| Luma([x as u8])).save(folder.0.path().join("ramp.png")).unwrap();
    let nodes = r#""lift": (op: "multiply", inputs: {"a": Wire("t"), "b": Vec3(0, 1, 0)}),
        "jumpy": (op: "fract", inputs: {"x": Wire("t")}), "moved": (op: "noise_texture", inputs: {"uv": Wire("jumpy")}),
        "color": (op: "diffuse", inputs: {"wrap": Wire("moved")})"#;
    let graph = folder.graph(r#""ramp.png""#, "", r#""offset": Wire("lift"), "color": Wire("color")"#, nodes);
    assert_eq!(program(&graph).images().len(), 2);
    let normal = probe_centre(&mut stage(graph, &PLANE.replace("Plane", "Grid(cells: 8)")), "out.normal");
    assert_close(&normal, &[-0.707, 0.707, 0.0], 0.02);
}

#[test]
fn a_colour_wired_to_the_normal_is_a_problem() {
    let folder = Folder::new();
    for (wire, count) in [("t", 1), ("s.rgb", 1), ("n", 0)] {
        let output = format!(r#""normal": Wire("{wire}")"#);
        let graph = folder.graph(r#""flat.png""#, "material: (lit: true),", &output, r#""n": (op: "normal_map")"#);
        let problems = program(&graph).problems.0;
        assert_eq!(problems.iter().filter(|problem| problem.message.contains("direction")).count(), count, "{wire}");
    }
}

#[test]
fn coverage_leaves_no_fringe_and_packed_channels_stay_exact() {
    let folder = Folder::new();
    let white = PLANE.replace("objects", "background: (1, 1, 1), objects");
    let decal = r#""n": (op: "mix", inputs: {"a": Float(1), "b": Wire("s.rgb"), "t": Wire("s.alpha")})"#;
    let over = r#""n": (op: "alpha_over", inputs: {"under": Float(1), "over": Wire("t")})"#;
    for (settings, output, nodes) in [
        ("material: (blend: Alpha),", r#""color": Wire("s.rgb"), "alpha": Wire("s.alpha")"#, ""),
        ("", r#""color": Wire("t"), "alpha": Wire("s.alpha"), "alpha_clip": Float(0.3)"#, ""),
        ("", r#""color": Wire("n")"#, decal),
        ("", r#""color": Wire("n")"#, over),
    ] {
        let mut stage = stage(folder.graph(r#""disc.png""#, settings, output, nodes), &white);
        for picture in [5, 24, 150].into_iter().flat_map(|side| pictures(&mut stage, [side; 2])) {
            assert!(picture.pixels().all(|pixel| pixel[0] > 0.99), "{output} {nodes} at {}", picture.width());
        }
    }
    let inverse = r#""n": (op: "one_minus", inputs: {"x": Wire("s.alpha")})"#;
    let tinted = r#""n": (op: "mix", inputs: {"a": Wire("s.rgb"), "b": Float(1), "t": Wire("s.alpha")})"#;
    for (settings, output, nodes) in [
        ("", r#""color": Wire("t")"#, ""),
        ("material: (lit: true),", r#""color": Wire("t"), "roughness": Wire("s.alpha")"#, ""),
        ("material: (blend: Alpha),", r#""color": Wire("t"), "alpha": Wire("n")"#, inverse),
        ("material: (blend: Alpha),", r#""roughness": Wire("t"), "alpha": Wire("s.alpha")"#, ""),
        ("", r#""color": Wire("n")"#, tinted),
    ] {
        let mut stage = stage(folder.graph(r#""disc.png""#, settings, output, nodes), PLANE);
        let corner = stage.probe(&stage.view([64, 64], 0.0), [2, 2], &Wire::parse("t")).unwrap();
        assert_eq!(corner, [0.0; 4], "{output} {nodes}");
    }
}

#[test]
fn a_cutout_keeps_its_coverage_at_a_distance() {
    let folder = Folder::new();
    for (alpha, cutoff) in [("s.alpha", 0.5), ("s.alpha", 0.3), ("t", 0.6)] {
        let output = format!(r#""alpha": Wire("{alpha}"), "alpha_clip": Param("cutoff")"#);
        let scene = folder.plane_with(&format!(r#""cutoff": Float({cutoff})"#));
        let mut stage = stage(folder.graph(r#""bars.png""#, "", &output, ""), &scene);
        for picture in [13, 23, 45, 250].into_iter().flat_map(|side| pictures(&mut stage, [side; 2])) {
            let covered =
                picture.pixels().filter(|pixel| pixel[0] > 0.5).count() as f32 / picture.pixels().len() as f32;
            assert!((covered - 5.0 / 16.0).abs() < 0.1, "{alpha} over {cutoff} at {}: {covered}", picture.width());
        }
    }
}

#[test]
fn a_cutout_keeps_its_coverage_at_a_slant() {
    let folder = Folder::new();
    // A pixel covers two texels along the bars, and thirty-two across them.
    let nodes = r#""far": (op: "tiling_offset", inputs: {"tiling": Vec2(15.7, 1)}),
        "n": (op: "texture_sample", inputs: {"texture": Param("paint"), "uv": Wire("far")})"#;
    let graph = folder.graph(r#""bars.png""#, "", r#""alpha": Wire("n"), "alpha_clip": Float(0.5)"#, nodes);
    for picture in pictures(&mut stage(graph, PLANE), [128, 128]) {
        let covered = picture.pixels().filter(|pixel| pixel[0] > 0.5).count() as f32 / (128.0 * 128.0);
        assert_close(&[covered], &[5.0 / 16.0], 0.06);
    }
}

#[test]
fn all_sixteen_bits_reach_the_shader() {
    let folder = Folder::new();
    for value in [40_000_u16, 40_001, 40_012] {
        ImageBuffer::from_pixel(2, 2, Luma([value])).save(folder.0.path().join("height.png")).unwrap();
        let stored = f32::from(value) / 65535.0;
        for (output, expected) in [("", ((stored + 0.055) / 1.055).powf(2.4)), (r#""roughness": Wire("t")"#, stored)] {
            let mut stage = stage(folder.graph(r#""height.png""#, "", output, ""), PLANE);
            assert_close(&probe_centre(&mut stage, "t")[..1], &[expected], 2e-6);
        }
    }
}

#[test]
fn stripes_that_run_into_the_distance_stay_sharp() {
    let folder = Folder::new();
    // A pixel covers one texel across the stripes, and sixteen along them.
    let nodes = r#""far": (op: "tiling_offset", inputs: {"tiling": Vec2(1, 16)}),
        "n": (op: "texture_sample", inputs: {"texture": Param("paint"), "uv": Wire("far")})"#;
    let mut stage = stage(folder.graph(r#""lanes.png""#, "", r#""color": Wire("n")"#, nodes), PLANE);
    for picture in pictures(&mut stage, [64, 64]) {
        assert_close(&[picture[(13, 30)][0], picture[(18, 30)][0]], &[1.0, 0.0], 0.05);
    }
}

#[test]
fn a_graph_without_such_uses_reads_each_texture_once() {
    let graph = project(
        r#"(version: 1, params: {"noise": (value: Texture(path: "builtin:noise", srgb: false))}, nodes: {
        "t": (op: "texture_sample", inputs: {"texture": Param("noise")}),
        "out": (op: "output", inputs: {"color": Wire("t"), "offset": Wire("t")})})"#,
    );
    assert_eq!(program(&graph).images().len(), 1);
}

/// For exports to draw: a cut-out with a texture that is used both ways and a 16-bit one, and its scene's text.
pub fn every_kind() -> (Project, String, TempDir) {
    let folder = Folder::new();
    let nodes = r#""u": (op: "normal_unpack", inputs: {"color": Wire("t")}),
        "disc": (op: "texture_sample", inputs: {"texture": Texture(path: "disc.png")}),
        "deep": (op: "texture_sample", inputs: {"texture": Texture(path: "deep.png")}),
        "all": (op: "expression", text: "vec3f(t.r, u.x + 0.5, deep.a * deep.b)", inputs: {"t": Wire("t"), "u": Wire("u"), "deep": Wire("deep")}),
        "color": (op: "multiply", inputs: {"a": Wire("all"), "b": Wire("disc")}),
        "cover": (op: "split_alpha", inputs: {"color": Wire("disc")})"#;
    let scene = folder.plane_with(&format!(r#""paint": {}"#, folder.texture("grey.png")));
    std::fs::write(folder.0.path().join("scene.ron"), &scene).unwrap();
    let settings = r#"scene: "scene.ron", material: (blend: Alpha),"#;
    let graph =
        folder.graph(r#""flat.png""#, settings, r#""color": Wire("color"), "alpha": Wire("cover.alpha")"#, nodes);
    (graph, scene, folder.0)
}

#[test]
fn a_rendered_exr_is_premultiplied_once_unless_it_is_data() {
    let folder = Folder::new();
    for (blend, flags, red) in [("Alpha", &[][..], 0.25), ("Alpha", &["--data"], 1.0), ("Premultiplied", &[], 1.0)] {
        folder.graph(r#""grey.png""#, &format!("material: (blend: {blend}),"), r#""alpha": Float(0.25)"#, "");
        let arguments = [&["render", "graph.ron", "--flat", "--size", "4x4", "-o", "out.exr"], flags].concat();
        assert!(crate::support::fogwire(folder.0.path(), &arguments).status.success());
        let picture = image::open(folder.0.path().join("out.exr")).unwrap().into_rgba32f();
        assert_eq!(picture[(1, 1)].0, [red, red, red, 0.25], "{blend} {flags:?}");
    }
}
