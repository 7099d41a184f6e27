//! What a material does in an app: blending, finding the scene, meshes, lights and shadows.

use super::app::{App, Setting};
use crate::export::Shipped;
use crate::support::project;
use fogwire::scene::{Lens, Scene};
use serde_json::json;
use tempfile::TempDir;

const FROM_ABOVE: &str = "version: 1, camera: (eye: (0, 4, 0), target: (0, 0, 0), lens: Orthographic(2.25))";

/// Writes a graph for a scene's other objects, and gives their `material`.
fn scenery(folder: &TempDir, name: &str, graph: &str) -> String {
    let path = folder.path().join(name);
    std::fs::write(&path, graph).unwrap();
    format!("Graph({path:?})")
}

#[test]
fn blends_sides_order_and_fog_are_as_in_fogwire() {
    let mut app = App::new();
    for Shipped { name, project, scene: (scene, _) } in Shipped::blended() {
        let mut ball = Setting { scene: Scene::clone(&scene), ..Setting::new(project.clone(), crate::support::PLANE) };
        ball.scene.fog = None;
        app.expect_same(name, &ball, json!({}));
        // At 1 / density, three's squared fog is as thick as Fogwire's.
        let far = Setting::new(
            project,
            "(version: 1, camera: (eye: (0, 10, 0), target: (0, 0, 0), lens: Perspective(2)), background: (0.1, 0.2, 0.3),
            fog: (color: (0.2, 0.3, 0.1), density: 0.1), objects: [(mesh: Plane, material: This)])",
        );
        let script = "scene.fog = new THREE.FogExp2(new THREE.Color(0.2, 0.3, 0.1), 0.1);";
        app.expect_same(&format!("{name}_in_fog"), &far, json!({"script": script}));
    }

    let folder = tempfile::tempdir().unwrap();
    let tinted = |settings: &str, color: &str| {
        format!(
            r#"(version: 1, material: ({settings}),
            nodes: {{"out": (op: "output", inputs: {{"color": Vec3{color}, "alpha": Float(0.8)}})}})"#
        )
    };
    let nearer = scenery(&folder, "red.ron", &tinted("blend: Alpha", "(1, 0, 0)"));
    let scene = format!(
        "({FROM_ABOVE}, objects: [(mesh: Plane, material: This), (mesh: Plane, at: (0.5, 1, 0), material: {nearer}),
            (mesh: Plane, at: (-0.5, 2, 0), material: Flat(0, 0, 1))])"
    );
    let on_top = Setting::new(project(&tinted("blend: Alpha, order: 1, depth_test: false", "(0, 1, 0)")), &scene);
    app.expect_same("order", &on_top, json!({"script": "await frame();"}));
    app.draw();
}

#[test]
fn the_scene_is_found_however_it_is_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let floor = scenery(
        &folder,
        "floor.ron",
        r#"(version: 1, nodes: {"place": (op: "position"),
        "color": (op: "expression", text: "sin(place * 2.0) * 0.4 + 0.5", inputs: {"place": Wire("place")}),
        "out": (op: "output", inputs: {"color": Wire("color")})})"#,
    );
    let graph = project(
        r#"(version: 1, material: (blend: Alpha), nodes: {"gap": (op: "depth_diff"), "uv": (op: "screen_uv"),
        "mirrored": (op: "one_minus", inputs: {"x": Wire("uv")}), "far": (op: "scene_position"),
        "seen": (op: "scene_color_at", inputs: {"screen_uv": Wire("mirrored")}),
        "color": (op: "expression", text: "vec3f(gap * 0.4, seen.x, far.z * 0.2 + 0.5)",
            inputs: {"gap": Wire("gap"), "seen": Wire("seen"), "far": Wire("far")}),
        "out": (op: "output", inputs: {"color": Wire("color"), "alpha": Float(0.7)})})"#,
    );
    // No edge is in view, so smoothing changes nothing.
    let mut setting = Setting::new(
        graph,
        &format!(
            "(version: 1, camera: (eye: (0, 3, 1), target: (0, 0, 0), lens: Perspective(30)), objects: [
            (mesh: Plane, scale: (8, 1, 8), material: This),
            (mesh: Plane, at: (0, -1, 0), rotate: (15, 0, 10), scale: (8, 1, 8), material: {floor})])"
        ),
    );
    let elsewhere_first = "const own = renderer.getRenderTarget();
        renderer.setRenderTarget(new THREE.WebGLRenderTarget(32, 32, {samples: 4})); await frame();
        renderer.setRenderTarget(own); renderer.setSize(16, 16); await frame(); renderer.setSize(128, 72);";
    let own_depth = "const target = renderer.getRenderTarget();
        target.depthTexture = new THREE.DepthTexture(128, 72, THREE.FloatType);
        target.dispose();
        renderer.setRenderTarget(target);";
    let half_floats = json!({"antialias": true, "outputBufferType": 1016});
    let ways = [
        ("canvas", json!({})),
        ("antialias", json!({"options": {"antialias": true}})),
        ("stencil", json!({"options": {"stencil": true}})),
        ("reversed", json!({"options": {"reversedDepthBuffer": true}})),
        ("logarithmic", json!({"options": {"logarithmicDepthBuffer": true}})),
        ("tone_mapped", json!({"options": half_floats, "script": "renderer.toneMapping = THREE.LinearToneMapping;"})),
        ("target", json!({"target": {}})),
        ("multisampled_target", json!({"target": {"samples": 4, "stencilBuffer": true}})),
        ("depth_texture", json!({"target": {}, "script": own_depth})),
        ("after_others", json!({"script": elsewhere_first})),
    ];
    let mut app = App::new();
    let expected = setting.picture();
    for (name, fields) in ways {
        app.add(name, &setting, fields, Some(expected.clone()));
    }
    setting.scene.camera.lens = Lens::Orthographic(2.0);
    app.expect_same("orthographic", &setting, json!({}));
    app.draw();
}

#[test]
fn any_mesh_gives_the_graph_its_inputs() {
    let graph = project(
        r#"(version: 1, nodes: {"uv": (op: "uv"), "normal": (op: "normal"), "origin": (op: "object_origin"),
        "tint": (op: "vertex_color"), "place": (op: "position"),
        "lift": (op: "expression", text: "vec3f(uv.y * 0.25, 0.0, 0.0)", inputs: {"uv": Wire("uv")}),
        "color": (op: "expression", text: "vec3f(uv.y * tint.g, normal.z * 0.5 + 0.3, place.y - origin.x * 0.25 + 0.4)", inputs: {
            "uv": Wire("uv"), "normal": Wire("normal"), "origin": Wire("origin"), "tint": Wire("tint"), "place": Wire("place")}),
        "out": (op: "output", inputs: {"color": Wire("color"), "offset": Wire("lift")})})"#,
    );
    let setting = Setting::new(
        graph,
        &format!(
            "({FROM_ABOVE}, objects: [(mesh: Plane, at: (-1, 0, 0), rotate: (30, 0, 0), material: This),
            (mesh: Plane, at: (1, 0, 0), rotate: (-20, 0, 0), scale: (1.5, 1, 2), material: This)])"
        ),
    );
    let shared = "meshes[1].material = material;";
    let own_geometry = format!("{shared} mesh.geometry = new THREE.PlaneGeometry().rotateX(-Math.PI / 2);");
    let marked =
        format!("{own_geometry} mesh.geometry = mesh.geometry.toNonIndexed(); mesh.geometry.userData.flipV = true;");
    let instanced = "const all = new THREE.InstancedMesh(mesh.geometry, material, 2);
        meshes.forEach((one, index) => all.setMatrixAt(index, one.matrix));
        scene.remove(...meshes).add(all);";
    let skinned = "const geometry = mesh.geometry.clone();
        const each = (...values) => Array(geometry.attributes.position.count).fill(values).flat();
        geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(each(0, 0, 0, 0), 4));
        geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(each(1, 0, 0, 0), 4));
        const [body, bone] = [new THREE.SkinnedMesh(geometry, material), new THREE.Bone()];
        body.add(bone).bind(new THREE.Skeleton([bone]));
        body.position.copy(mesh.position);
        bone.quaternion.copy(mesh.quaternion);
        scene.remove(mesh).add(body);";
    let mut app = App::new();
    let scripts = [
        ("as_gltf", shared),
        ("own", &own_geometry),
        ("marked", &marked),
        ("instanced", instanced),
        ("skinned", skinned),
    ];
    for (name, script) in scripts {
        app.expect_same(name, &setting, json!({"script": script}));
    }
    app.draw();
}

#[test]
fn lights_and_shadows_are_threes() {
    let folder = tempfile::tempdir().unwrap();
    let floor = |stage: &str| {
        let graph = format!(
            r#"(version: 1, nodes: {{"shadow": (op: "main_light_shadow"), "light": (op: "main_light"),
            "early": (op: "per_vertex", inputs: {{"x": Wire("shadow")}}),
            "color": (op: "expression", text: "light * (0.2 + 0.1 * shadow)", inputs: {{"light": Wire("light.color"), "shadow": Wire("{stage}")}}),
            "out": (op: "output", inputs: {{"color": Wire("color")}})}})"#
        );
        scenery(&folder, &format!("{stage}.ron"), &graph)
    };
    // Its shadow shows that it has moved, and that half of it is clipped.
    let caster = project(
        r#"(version: 1, material: (lit: true, cull: Off), nodes: {"uv": (op: "uv"),
        "out": (op: "output", inputs: {"color": Vec3(0.3, 0.2, 0.1), "alpha": Wire("uv"), "alpha_clip": Float(0.5),
            "offset": Vec3(0, 0, 0.5)})})"#,
    );
    let mut app = App::new();
    for stage in ["shadow", "early"] {
        let scene = format!(
            "({FROM_ABOVE}, lights: [Sun(direction: (1, -1, 0), color: (1, 0.8, 0.6))], objects: [
            (mesh: Plane, at: (-1, 1, -0.5), material: This),
            (mesh: Grid(cells: 32), scale: (4.1, 1, 3), material: {}, shadow: false),
            (mesh: Cube, at: (0, -3, 0), scale: (4, 1, 4), material: Flat(0, 0, 0))])",
            floor(stage)
        );
        app.expect_same(stage, &Setting::new(caster.clone(), &scene), json!({"script": "await frame();"}));
    }
    let shiny = project(
        r#"(version: 1, material: (lit: true), params: {"metal": (value: Float(0))}, nodes: {
        "out": (op: "output", inputs: {"color": Vec3(0.6, 0.3, 0.1), "roughness": Float(0.4), "metallic": Param("metal"),
            "specular": Float(0.8), "emission": Vec3(0, 0.02, 0.1), "occlusion": Float(0.5)})})"#,
    );
    let scene = format!(
        r#"({FROM_ABOVE}, ambient: (0.1, 0.1, 0.1), shadows: false, lights: [Sun(direction: (1, -2, 0), color: (0.5, 0.5, 0.5)),
            Point(position: (0, 2, 1), color: (0, 1, 2))],
        objects: [(mesh: Sphere, at: (-1, 0, 0), scale: (1.8, 1.8, 1.8), material: This),
            (mesh: Sphere, at: (1, 0, 0), material: This, set: {{"metal": Float(1)}})])"#
    );
    app.expect_same("shiny", &Setting::new(shiny, &scene), json!({}));
    app.draw();
}

#[test]
fn a_graph_reads_a_models_own_material_tangents_and_particles() {
    let mut app = App::new();
    let [paint, bumps] = ["paint.png", "bumps.png"].map(|name| app.folder.join(name));
    image::RgbImage::from_fn(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 128].into()).save(&paint).unwrap();
    image::RgbImage::from_fn(8, 8, |x, y| [90 + 10 * x as u8, 190 - 5 * y as u8, 230].into()).save(&bumps).unwrap();
    let own = project(
        r#"(version: 1, nodes: {"own": (op: "mesh_material"),
        "color": (op: "expression", text: "color * roughness + normal * 0.2 + 0.2",
            inputs: {"color": Wire("own.color"), "normal": Wire("own.normal"), "roughness": Wire("own.roughness")}),
        "out": (op: "output", inputs: {"color": Wire("color")})})"#,
    );
    let with = |set: &str| {
        format!("({FROM_ABOVE}, objects: [(mesh: Plane, rotate: (0, 30, 0), material: This, set: {{{set}}})])")
    };
    let set = format!(
        r#""mesh_color": Color(1, 0.5, 1, 1), "mesh_roughness": Float(0.7), "mesh_color_map": Texture(path: {paint:?}),
        "mesh_normal_map": Texture(path: {bumps:?}), "mesh_color_uv_axes": Vec4(0.5, 0, 0, 0.5), "mesh_color_uv_offset": Vec3(0.1, 0.3, 0)"#
    );
    let expected = Setting::new(own.clone(), &with(&set)).picture();
    for (name, tangents) in [("derived", ""), ("given", "mesh.geometry.computeTangents();")] {
        let script = format!(
            "const [map, normalMap] = await Promise.all(['paint', 'bumps'].map((name) => new THREE.TextureLoader().loadAsync(`/files/${{name}}.png`)));
            map.repeat.set(0.5, 0.5);
            map.offset.set(0.1, 0.2);
            const source = new THREE.MeshStandardMaterial({{color: new THREE.Color(1, 0.5, 1), roughness: 0.7, map, normalMap}});
            mesh.geometry = new THREE.PlaneGeometry().rotateX(-Math.PI / 2); {tangents}
            mesh.material = await module.default(module.meshValues(source));"
        );
        app.add(name, &Setting::new(own.clone(), &with("")), json!({"script": script}), Some(expected.clone()));
    }
    let aging = project(
        r#"(version: 1, material: (blend: Alpha), nodes: {"life": (op: "particle"), "right": (op: "tangent"),
        "color": (op: "expression", text: "vec3f(age, random, right.x * 0.5 + 0.5)",
            inputs: {"age": Wire("life.age"), "random": Wire("life.random"), "right": Wire("right")}),
        "out": (op: "output", inputs: {"color": Wire("color"), "alpha": Float(0.2)})})"#,
    );
    let scene = "(version: 1, camera: (eye: (0, 1, 3), target: (0, 1, 0)), objects: [(mesh: Particles(count: 6), material: This)])";
    app.expect_same("particles", &Setting { time: 2.5, ..Setting::new(aging, scene) }, json!({}));
    app.draw();
}

#[test]
fn toggles_whole_numbers_and_choices_take_their_own_types() {
    let mut app = App::new();
    let setting = Setting::new(crate::discrete::styled(), crate::discrete::SIDE_BY_SIDE);
    let script = "const { parameters } = material;
        const refused = Object.entries({ glow: 'yes', bands: 2.5, style: 'sotf' }).filter(([name, value]) => {
            try { parameters[name] = value; return false; } catch { return true; }
        });
        return [refused.length, parameters.glow, parameters.bands, parameters.style];";
    app.expect_same("styled", &setting, json!({"script": script}));
    for (name, result) in app.draw() {
        assert_eq!(result, json!([3, false, 3, "hard"]), "{name}");
    }
}
