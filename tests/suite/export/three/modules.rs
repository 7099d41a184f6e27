//! The module as an app's code sees it: parameters, images, names and types.

use super::app::{App, Setting};
use crate::export::presets::Varied;
use crate::export::{AWKWARD_NAMES, awkward, export, root, run, text_of};
use crate::support::{PLANE, builtin, project};
use fogwire::export::Target;
use fogwire::project::Project;
use serde_json::json;
use std::path::Path;
use std::process::Command;

/// Shows a parameter of each kind in a band of its own.
fn with_every_kind() -> Project {
    project(
        r#"(version: 1, params: {
            "gain": (value: Float(0.2), range: (0, 1), doc: "How bright */ it is."), "tint": (value: Color(1, 0, 0, 0.5)),
            "shift": (value: Vec2(0, 0)), "paint": (value: Texture(path: "builtin:white")), "spare": (value: Texture(path: "builtin:red")),
            "ease": (value: Curve(points: [(0, 0), (1, 1)])),
            "linear": (value: Gradient(stops: [(0, (0, 0, 0, 1))])), "steps": (value: Gradient(stops: [(0, (0, 0, 0, 1))], blend: Steps)),
            "oklab": (value: Gradient(stops: [(0, (0, 0, 0, 1))], blend: Oklab)), "srgb": (value: Gradient(stops: [(0, (0, 0, 0, 1))], blend: Srgb)),
        }, nodes: {"uv": (op: "uv"),
            "a": (op: "gradient_sample", inputs: {"gradient": Param("linear"), "t": Wire("uv")}),
            "b": (op: "gradient_sample", inputs: {"gradient": Param("steps"), "t": Wire("uv")}),
            "c": (op: "gradient_sample", inputs: {"gradient": Param("oklab"), "t": Wire("uv")}),
            "d": (op: "gradient_sample", inputs: {"gradient": Param("srgb"), "t": Wire("uv")}),
            "e": (op: "curve_sample", inputs: {"curve": Param("ease"), "t": Wire("uv")}),
            "f": (op: "texture_sample", inputs: {"texture": Param("paint")}),
            "band": (op: "expression", text: "select(select(select(a, b, uv.y > 0.125), select(c, d, uv.y > 0.375), uv.y > 0.25), select(select(vec4f(e), f, uv.y > 0.625), select(tint * tint.a, vec4f(shift, gain, 1.0), uv.y > 0.875), uv.y > 0.75), uv.y > 0.5)",
                inputs: {"uv": Wire("uv"), "a": Wire("a"), "b": Wire("b"), "c": Wire("c"), "d": Wire("d"), "e": Wire("e"), "f": Wire("f"),
                    "tint": Param("tint"), "shift": Param("shift"), "gain": Param("gain")}),
            "out": (op: "output", inputs: {"color": Wire("band")})})"#,
    )
}

#[test]
fn parameters_change_at_run_time_and_bad_values_are_refused() {
    let mut app = App::new();
    let paint = app.folder.join("paint.png");
    image::RgbImage::from_fn(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 128].into()).save(&paint).unwrap();
    let stops = "stops: [(0.9, (0, 0.2, 1, 1)), (0.1, (1, 0.1, 0, 1)), (0.5, (0.1, 0.8, 0.1, 1))]";
    let changed = format!(
        r#"(version: 1, camera: (eye: (0, 2, 0), target: (0, 0, 0), lens: Orthographic(1)), objects: [(mesh: Plane, material: This, set: {{
            "gain": Float(0.7), "tint": Color(0, 1, 1, 0.5), "shift": Vec2(0.3, 0.1), "paint": Texture(path: {paint:?}),
            "ease": Curve(points: [(0.1, 0.8), (0.3, 0.2), (0.6, 0.1), (0.9, 1)]), "linear": Gradient({stops}),
            "steps": Gradient({stops}, blend: Steps), "oklab": Gradient({stops}, blend: Oklab), "srgb": Gradient({stops}, blend: Srgb)}})])"#
    );
    let script = "await frame();
        const stops = [[0.9, [0, 0.2, 1]], [0.1, new THREE.Color(1, 0.1, 0)], [0.5, [0.1, 0.8, 0.1, 1]]];
        const paint = await new THREE.TextureLoader().loadAsync('/files/paint.png');
        Object.assign(material.parameters, {gain: 0.7, tint: 'cyan', shift: new THREE.Vector2(0.3, 0.1), paint, spare: paint,
            ease: [[0.3, 0.2], [0.1, 0.8], [0.6, 0.1], [0.9, 1]], linear: stops, steps: stops, oklab: stops, srgb: stops});
        const copy = material.clone();
        const copied = copy.parameters.gain;
        Object.assign(copy.parameters, {gain: 0, tint: 0, linear: [[0, 'red']]});
        const attempts = [{gain: NaN}, {shift: [1]}, {linear: []}, {paint: 'paint.png'}, {gian: 1}];
        const refusals = attempts.map((values) => { try { Object.assign(material.parameters, values); } catch (error) { return error.message; } });
        return {copied, refusals, untouched: paint.flipY && paint.colorSpace === ''};";
    let expected = Setting::new(with_every_kind(), &changed).picture();
    app.add("changed", &Setting::new(with_every_kind(), PLANE), json!({"script": script}), Some(expected));
    for (name, result) in app.draw() {
        assert_eq!((&result["copied"], &result["untouched"]), (&json!(0.7), &json!(true)), "{name}");
        for (refusal, parameter) in
            result["refusals"].as_array().unwrap().iter().zip(["gain", "shift", "linear", "paint", "gian"])
        {
            assert!(refusal.as_str().is_some_and(|message| message.contains(parameter)), "{name}: {result}");
        }
    }
}

#[test]
fn images_are_read_as_fogwire_reads_them_and_names_stay_text() {
    let mut app = App::new();
    let (images, scene, _folder) = crate::render::images::every_kind();
    let mut setting = Setting::new(images, &scene);
    setting.scene.objects[0].set.clear();
    app.expect_same("my `images` 100% #1 ${x}", &setting, json!({}));

    let mut names = awkward();
    let first = names.graph.params[0].clone();
    for name in ["__proto__", "constructor", "`${fail()}`\\"] {
        std::sync::Arc::make_mut(&mut names.graph).params.insert(name.into(), first.clone());
    }
    app.expect_same(
        "names",
        &Setting::new(names, PLANE),
        json!({"script": "return Object.keys(material.parameters);"}),
    );
    for (name, keys) in app.draw().into_iter().filter(|(name, _)| name.starts_with("names")) {
        assert_eq!(
            keys,
            json!([&AWKWARD_NAMES[..], &["__proto__", "constructor", "`${fail()}`\\"]].concat()),
            "{name}"
        );
    }
}

#[test]
fn the_declarations_pass_the_type_checker_and_catch_mistakes() {
    let modules = run(Command::new(root().join("scripts/npm-tools")).arg("three"));
    let modules = Path::new(modules.trim());
    // The checker finds three's types only in a node_modules above the code.
    let folder = tempfile::tempdir_in(modules.parent().unwrap()).unwrap();
    for (target, package) in [(Target::Three, "three/webgpu"), (Target::ThreeWebGl, "three")] {
        let name = target.name();
        for (graph, stem) in [(with_every_kind(), "kinds"), (awkward(), "names"), (builtin("sliced_sphere"), "lit")] {
            export(&graph, target, &folder.path().join(format!("{name}-{stem}.js"))).write().unwrap();
        }
        export(&Varied::new().case.project, target, &folder.path().join(format!("{name}-varied.js"))).write().unwrap();
        let app = format!(
            r#"import * as THREE from "{package}";
            import createKinds from "./{name}-kinds.js";
            import createNames from "./{name}-names.js";
            import createLit, {{ createMesh }} from "./{name}-lit.js";
            import createVaried, {{ loadPreset, presetNames }} from "./{name}-varied.js";
            Object.assign((await createVaried(await loadPreset("Lava"))).parameters, await loadPreset(presetNames[1]));
            // @ts-expect-error
            await loadPreset("Larva");
            const kinds = await createKinds({{ gain: 1, tint: "red", linear: [[0, 0xffffff]], ease: [[0, 1]] }});
            kinds.parameters.shift = [1, 2];
            kinds.parameters.shift.x = kinds.parameters.tint.w;
            kinds.parameters.paint = new THREE.Texture();
            kinds.time = null;
            (await createNames()).parameters["two\nlines"] = 1;
            const lit = await createMesh(await createLit());
            lit.material.parameters.size = lit.material.envMapIntensity;
            new THREE.Scene().add(new THREE.Mesh(new THREE.BoxGeometry(), kinds.clone()), lit);
            // @ts-expect-error
            await createKinds({{ gian: 1 }});
            // @ts-expect-error
            kinds.parameters.shift = [1, 2, 3];
            "#
        );
        std::fs::write(folder.path().join(format!("{name}.mts")), app).unwrap();
    }
    let mut checker = Command::new(modules.join(".bin/tsc"));
    checker.args(["--noEmit", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "preserve"]);
    run(checker.args(["three.mts", "three-webgl.mts"]).current_dir(folder.path()));
}

#[test]
fn a_module_has_only_what_its_graph_uses() {
    for target in [Target::Three, Target::ThreeWebGl] {
        let [fog, particles, cloud] = ["vertical_fog", "lit_particles", "cloud_bank"]
            .map(|name| export(&builtin(name), target, Path::new("effect.js")));
        for word in ["loadImages", "lightsOf", "\"corner\"", "animator", "Shadow("] {
            assert!([&particles, &cloud].iter().any(|files| text_of(files, "effect.js").contains(word)), "{word}");
            assert!(!text_of(&fog, "effect.js").contains(word), "{word}");
        }
        let text = text_of(&particles, "effect.js");
        assert!(!text.contains("// #"));
        assert!(
            text.lines()
                .filter_map(|line| line.split_once(" from \""))
                .all(|(before, path)| before.starts_with("//") || path.starts_with("three"))
        );
    }
}
