//! Baking nodes to textures and volumes to six-way flipbooks, and the node that lights those.

use crate::support::{assert_close, fogwire, nodes, probe_centre, stage};
use fogwire::base::{Location, Value, linear_from_srgb};
use fogwire::document::Graph;
use fogwire::project::Project;
use fogwire::render::Evaluator;
use image::Rgba32FImage;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    /// `graph.ron` has these nodes, and is on a cube of side 2 at (3, 1, 0).
    fn new(nodes: &str) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        let material = "material: (blend: Alpha, cull: Front, depth_test: false)";
        folder.write("graph.ron", &format!(r#"(version: 1, scene: "scene.ron", {material}, nodes: {{{nodes}}})"#));
        folder.write("scene.ron", &scene_of("(mesh: Cube, at: (3, 1, 0), scale: (2, 2, 2), material: This)", ""));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// Gives what it says.
    #[track_caller]
    fn run(&self, status: i32, command: &str) -> String {
        let output = fogwire(self.0.path(), &command.split(' ').collect::<Vec<_>>());
        let said = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(status), "{command}: {said}");
        said
    }

    fn image(&self, name: &str) -> Rgba32FImage {
        image::open(self.0.path().join(name)).unwrap().into_rgba32f()
    }

    fn project(&self, name: &str) -> Project {
        Project::load(&Location::new(self.0.path().join(name))).unwrap()
    }

    fn picture(&self, graph: &str, scene: &str, time: f32) -> Rgba32FImage {
        let mut stage = stage(self.project(graph), scene);
        stage.linear_picture(&stage.view([32; 2], time), Evaluator::Compiled).unwrap()
    }
}

/// Seen from +Z, with the cube of [`Folder::new`] filling the picture.
fn scene_of(object: &str, more: &str) -> String {
    let camera = "camera: (eye: (3, 1, 9), target: (3, 1, 0), lens: Orthographic(2))";
    format!("(version: 1, {camera}, shadows: false, objects: [{object}], {more})")
}

/// The RMS difference in colour, as a share of the reference's RMS.
fn error(picture: &Rgba32FImage, reference: &Rgba32FImage) -> f32 {
    let pairs = || picture.pixels().zip(reference.pixels()).flat_map(|(a, b)| (0..3).map(|at| (a[at], b[at])));
    (pairs().map(|(a, b)| (a - b).powi(2)).sum::<f32>() / pairs().map(|(_, b)| b * b).sum::<f32>()).sqrt()
}

const SHOWS_MARCH: &str = r#""out": (op: "output", inputs: {"color": Wire("it.color"), "alpha": Wire("it.alpha")}),"#;

#[test]
fn an_even_box_in_a_subgraph_bakes_to_single_scattering_in_unitys_layout() {
    let folder = Folder::new(&format!(r#""it": (op: "haze.ron", inputs: {{"density": Float(0.8)}}), {SHOWS_MARCH}"#));
    folder.write(
        "haze.ron",
        r#"(version: 1, params: {"density": (value: Float(9))}, nodes: {"here": (op: "position"),
        "heat": (op: "expression", text: "vec3f(2.0, 1.0, 0.0) * p.y", inputs: {"p": Wire("here")}),
        "march": (op: "lit_volume", inputs: {"density": Param("density"), "multiple_scattering": Float(0),
            "albedo": Color(0.5, 0.25, 0.5, 1), "emission": Wire("heat"), "steps": Int(24)}),
        "result": (op: "result", inputs: {"color": Wire("march.color"), "alpha": Wire("march.alpha")})})"#,
    );
    folder.run(0, "bake-six-way graph.ron -o puff.ron --size 8");
    let [positive, negative] = ["puff_positive.png", "puff_negative.png"].map(|name| folder.image(name));
    assert_eq!(positive.dimensions(), (8, 8), "what does not change has one frame");
    let depth = 1.6_f32;
    let alpha = 1.0 - (-depth).exp();
    let [back, front] = [depth * (-depth).exp() / alpha, (1.0 - (-2.0 * depth).exp()) / (2.0 * alpha)];
    for (x, y, texel) in positive.enumerate_pixels() {
        let [u, v] = [x, y].map(|index| (index as f32 + 0.5) / 8.0);
        let [right, top, left, bottom] = [1.0 - u, v, u, 1.0 - v].map(|way| (-depth * way).exp());
        let other = negative[(x, y)];
        let lights = [texel[0], texel[1], texel[2], other[0], other[1], other[2]].map(linear_from_srgb);
        assert_close(&lights, &[right, top, back, left, bottom, front].map(|share| 0.5 * 0.25 * share), 2e-3);
        assert_close(&[texel[3], other[3]], &[alpha, (1.0 - v) * 16.0 / 15.0], 4e-3);
    }
    let graph = folder.project("puff.ron").graph;
    assert_close(graph.params["tint"].value.components(), &[1.0, 0.5, 1.0, 1.0], 1e-3);
    let Value::Gradient(glow) = &graph.params["glow"].value else { panic!("no gradient") };
    assert_close(&glow.color_at(0.6), &[0.6 * 3.75, 0.6 * 1.875, 0.0, 1.0], 1e-2);
    assert_eq!(folder.run(0, "check puff.ron"), "");
}

#[test]
fn a_turned_sprite_is_lit_as_the_marched_volume_is() {
    let ball = |lump: f32| {
        format!(
            r#""here": (op: "world_to_object"),
            "density": (op: "expression", inputs: {{"p": Wire("here")}},
                text: "8.0 * saturate(1.0 - 3.0 * length(p)) + {lump:?} * saturate(1.0 - 7.0 * distance(p, vec3f(0.25, 0.15, 0.1)))"),
            "it": (op: "lit_volume", inputs: {{"density": Wire("density"), "albedo": Color(0.8, 0.8, 0.8, 1)}}), {SHOWS_MARCH}"#
        )
    };
    let object = |mesh: &str, turns: &str| {
        format!("(mesh: {mesh}, at: (3, 1, 0), scale: (2, 2, 2), rotate: ({turns}), material: This)")
    };
    // At a third of its life, a particle is opaque. It starts at a random angle.
    let particle = "(at: (3, 1, 0), material: This, mesh: Particles(count: 1, seed: 3, life: 3, area: (0, 0, 0),
        velocity: (0, 0, 0), spread: (0, 0, 0), size: (2, 2)))";
    // Lit Volume probes upward and downward, so it changes a little when it is turned.
    for (name, lump, marched, sprite, along_axes) in [
        ("upright", 12.0, object("Cube", "0, 0, 0"), object("Plane", "90, 0, 0"), 0.015),
        ("on its side", 12.0, object("Cube", "0, 0, 90"), object("Plane", "90, 0, 90"), 0.08),
        ("at an angle", 0.0, object("Cube", "0, 0, 0"), particle.into(), 0.25),
    ] {
        let folder = Folder::new(&ball(lump));
        folder.run(0, "bake-six-way graph.ron -o puff.ron --size 32");
        for (light, most) in [
            ("lights: [Sun(direction: (-1, 0, 0), color: (1, 0.5, 2))]", along_axes),
            ("lights: [Sun(direction: (0, 1, 0), color: (1, 1, 1))]", along_axes),
            ("lights: [Sun(direction: (0, 0, 1), color: (1, 1, 1))]", along_axes),
            ("lights: [Sun(direction: (1, -1, -1), color: (1, 1, 1))]", 0.25),
            ("lights: [Point(position: (-2, 1, 0), color: (25, 25, 25))]", 0.25),
            ("ambient: (1, 1, 1)", 0.1),
        ] {
            let reference = folder.picture("graph.ron", &scene_of(&marched, light), 1.0);
            let error = error(&folder.picture("puff.ron", &scene_of(&sprite, light), 1.0), &reference);
            println!("{:.1}% {name}, under {light}", 100.0 * error);
            assert!(error < most, "{error} {name}, under {light}");
        }
    }
}

#[test]
fn frames_run_along_the_rows_and_a_loop_fades_in_from_its_end() {
    let folder = Folder::new(&format!(
        r#""time": (op: "time"), "density": (op: "multiply", inputs: {{"a": Wire("time"), "b": Float(0.1)}}),
        "it": (op: "raymarch", inputs: {{"density": Wire("density"), "steps": Int(4)}}), {SHOWS_MARCH}"#
    ));
    let alphas = |more: &str| {
        folder.run(0, &format!("bake-six-way graph.ron -o puff.ron --size 2 --grid 3x2 --time 1 --until 7{more}"));
        let sheet = folder.image("puff_positive.png");
        [0, 1, 2, 3, 4, 5].map(|frame| sheet[(frame % 3 * 2, frame / 3 * 2)][3])
    };
    let at = |time: f32| 1.0 - (-0.2 * time).exp();
    assert_close(&alphas(""), &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(at), 3e-3);
    let faded = |time: f32| at(time + 6.0) + (at(time) - at(time + 6.0)) * time / 4.0;
    assert_close(&alphas(" --loop --force"), &[faded(1.0), faded(2.0), faded(3.0), at(4.0), at(5.0), at(6.0)], 3e-3);
    let graph = folder.project("puff.ron").graph;
    let values = ["columns", "rows", "seconds", "loops"].map(|name| graph.params[name].value.clone());
    assert_eq!(values, [Value::Int(3), Value::Int(2), Value::Float(6.0), Value::Bool(true)]);
}

#[test]
fn six_way_light_weighs_the_sides_by_the_squares_of_a_lights_direction() {
    let graph = nodes(
        r#""it": (op: "six_way_light", inputs: {"positive": Vec3(0.1, 0.2, 0.3), "negative": Vec3(0.4, 0.5, 0.6), "softness": Float(0)})"#,
    );
    // From above, right is +X, top is -Z and back is -Y.
    let scene = "(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), shadows: false,
        ambient: (0, 0, 1), objects: [(mesh: Plane, material: This)],
        lights: [Sun(direction: (-2, 1, 2), color: (9, 0, 0)), Point(position: (-2, 1, 2), color: (0, 81, 0), range: 1000)])";
    let expected = [4.0 * 0.1 + 4.0 * 0.2 + 0.3, 4.0 * 0.4 + 4.0 * 0.5 + 0.6, 4.0 * 2.1 / 6.0];
    assert_close(&probe_centre(&mut stage(graph, scene), "it"), &expected, 2e-3);
}

/// A graph whose colour is `it`, an expression of `uv`, the position `p` and the local position `q`.
fn painted(text: &str) -> Folder {
    let inputs = [("uv", "uv"), ("p", "position"), ("q", "local_position")].into_iter();
    let inputs: Vec<_> = inputs.filter(|(name, _)| text.contains(&format!("{name}."))).collect();
    let sources: String = inputs.iter().map(|(name, op)| format!(r#""{name}": (op: "{op}"),"#)).collect();
    let wires: String = inputs.iter().map(|(name, _)| format!(r#""{name}": Wire("{name}"),"#)).collect();
    Folder::new(&format!(
        r#"{sources} "it": (op: "expression", text: "{text}", inputs: {{{wires}}}),
        "out": (op: "output", inputs: {{"color": Wire("it")}})"#
    ))
}

#[test]
fn a_texture_holds_each_texels_value_in_the_format_that_it_needs() {
    let folder = painted("vec3f(uv.x, uv.y, 0.2)");
    folder.run(0, "bake-texture graph.ron --node it -o data --size 8x4 --data");
    folder.run(0, "bake-texture graph.ron --node it -o color --size 8x4");
    let color = folder.image("color.png");
    for (x, y, texel) in folder.image("data.png").enumerate_pixels() {
        let expected = [(x as f32 + 0.5) / 8.0, (y as f32 + 0.5) / 4.0, 0.2, 1.0];
        assert_close(&texel.0, &expected, 2.5e-3);
        assert_close(&color[(x, y)].0.map(linear_from_srgb), &expected, 5e-3);
    }
    let folder = painted("vec4f(uv.x * 40.0, -uv.y, 3.0, 0.5)");
    folder.run(0, "bake-texture graph.ron --node it -o wide --size 4 --data");
    assert_close(&folder.image("wide.exr")[(3, 0)].0, &[35.0, -0.125, 3.0, 0.5], 1e-4);
    assert!(folder.run(0, "bake-texture graph.ron --node it -o wide.png --size 4").contains("clip"));
}

#[test]
fn a_volume_is_a_strip_over_the_objects_box_or_the_one_given() {
    let folder = painted("vec3f(p.x, p.y, q.z)");
    for (more, low, size) in
        [("", [2.0, 0.0, -1.0], [2.0; 3]), (" -f --box -1,-2,-3,0,4,5", [-1.0, -2.0, -3.0], [1.0, 6.0, 8.0])]
    {
        folder.run(0, &format!("bake-texture graph.ron --node it -o strip --size 4 --slices 3{more}"));
        let strip = folder.image("strip.exr");
        assert_eq!(strip.dimensions(), (12, 4));
        for (x, y, texel) in strip.enumerate_pixels() {
            let shares = [(x % 4, 4.0), (x / 4, 3.0), (y, 4.0)].map(|(index, count)| (index as f32 + 0.5) / count);
            let [x, y, z] = [0, 1, 2].map(|axis| low[axis] + size[axis] * shares[axis]);
            assert_close(&texel.0, &[x, y, z / 2.0, 1.0], 1e-4);
        }
    }
}

#[test]
fn a_sample_in_the_nodes_place_keeps_the_picture() {
    let scene = scene_of("(mesh: Sphere, at: (3, 1, 0), scale: (2, 2, 2), material: This)", "");
    for (text, more) in [
        ("uv.x * uv.y", ""),
        ("uv.yx", ""),
        ("vec3f(uv.x, 0.3, uv.y)", ""),
        ("vec4f(uv.xyx * 5.0, 0.1 + uv.y)", ""),
        ("0.5 + q.x * q.y", " --slices 32"),
        ("vec4f(p.xyx, 0.3)", " --slices 32"),
    ] {
        let folder = painted(text);
        folder
            .run(0, &format!("bake-texture graph.ron --node it -o art/baked --size 64 --replaced new/graph.ron{more}"));
        let Graph { nodes, .. } = &*folder.project("new/graph.ron").graph;
        assert!(!nodes.contains_key("it") && !nodes.contains_key("uv"), "{text}");
        let error = error(&folder.picture("new/graph.ron", &scene, 0.0), &folder.picture("graph.ron", &scene, 0.0));
        assert!(error < 0.015, "{text}: {error}");
    }
}

#[test]
fn a_bake_refuses_what_it_cannot_do_and_replaces_nothing_unasked() {
    let folder = Folder::new(&format!(
        r#""here": (op: "position"), "paint": (op: "texture_sample", inputs: {{"texture": Texture(path: "paint.png")}}),
        "loop": (op: "repeat", inputs: {{"sum": Float(0)}}), "more": (op: "add", inputs: {{"a": Wire("loop.sum"), "b": Float(1)}}),
        "end": (op: "repeat_end", inputs: {{"zone": Wire("loop.zone"), "sum": Wire("more")}}),
        "it": (op: "raymarch"), {SHOWS_MARCH}"#
    ));
    image::RgbImage::new(1, 1).save(folder.0.path().join("paint.png")).unwrap();
    folder.write("mine.png", "mine");
    folder.write("puff_negative.png", "mine");
    let before = ["graph.ron", "paint.png", "mine.png", "puff_negative.png"].map(|name| (name, folder.read(name)));
    for (command, cause) in [
        ("bake-texture graph.ron --node paint -o paint.png --force", "this input"),
        ("bake-texture graph.ron --node paint -o new.png --replaced graph.ron --force", "this input"),
        ("bake-texture graph.ron --node paint -o mine.png", "--force"),
        ("bake-texture graph.ron --node pain -o new.png", "pain"),
        ("bake-texture graph.ron --node more -o new.png", "loop"),
        ("bake-texture graph.ron --node here -o new.png --replaced new.ron", "position"),
        ("bake-texture graph.ron --node here -o new.png --size 4097", "4096"),
        ("bake-texture graph.ron --node here -o new.png --size 256 --slices 65", "16384"),
        ("bake-texture graph.ron --node here -o new.png --slices 4 --box 0,0,0,1,0,1", "corner"),
        ("bake-six-way graph.ron -o graph.ron --force", "this input"),
        ("bake-six-way graph.ron -o puff.ron", "puff_negative.png"),
        ("bake-six-way graph.ron -o new.png", ".ron"),
        ("bake-six-way graph.ron -o new.ron --node here", "holds none"),
        ("bake-six-way graph.ron -o new.ron --grid 8 --size 513", "4096"),
        ("bake-six-way graph.ron -o new.ron --grid 0x1", "1 to 16"),
        ("bake-six-way graph.ron -o new.ron --until -1", "after it starts"),
        ("bake-six-way builtin:toon -o new.ron", "no volume"),
    ] {
        let said = folder.run(1, command);
        assert!(said.contains(cause), "{command}: {said}");
    }
    assert!(before.iter().all(|(name, bytes)| folder.read(name) == *bytes));
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), before.len() + 1);
}

#[test]
fn progress_only_rises_and_a_bake_stops_when_it_is_told_to() {
    use fogwire::bake::{FlipbookRecipe, Recipe, Subject};
    let folder = Folder::new(&format!(r#""it": (op: "raymarch", inputs: {{"steps": Int(4)}}), {SHOWS_MARCH}"#));
    let scene_file = Location::new(folder.0.path().join("scene.ron"));
    let scene = fogwire::scene::Scene::load(&scene_file).unwrap().into();
    let subject = Subject { project: folder.project("graph.ron"), scene, scene_file };
    let usual = FlipbookRecipe::usual(&subject, None).unwrap();
    let recipe = Recipe::Flipbook(FlipbookRecipe { side: 2, grid: [2, 2], loops: true, ..usual });
    let mut shares = Vec::new();
    let stopped = recipe.bake(crate::support::gpu(), &subject, &folder.0.path().join("puff.ron"), &mut |share| {
        shares.push(share);
        share < 0.6
    });
    assert!(stopped.is_err() && shares.is_sorted() && shares.len() > 4, "{shares:?}");
    assert_eq!(shares.iter().filter(|share| **share >= 0.6).count(), 1);
}
