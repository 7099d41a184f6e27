//! Exported pages in headless Chromium.

use super::presets::{ICE, Varied};
use super::{AWKWARD_NAMES, AWKWARD_TITLE, SIZE, Shipped, awkward, decibels, export, open, root, run};
use crate::support::{PLANE, builtin, nodes, project};
use fogwire::export::{Options, Target, files};
use serde_json::{Value, json};
use std::process::Command;

/// Makes the visits that `hosts/web/drive.cjs` describes. Fails if a page logs an error or asks for another file.
pub fn visit(visits: Vec<Value>) -> Vec<Value> {
    let printed = run(Command::new(root().join("scripts/page-shots")).arg(json!(visits).to_string()));
    let reports: Vec<Value> = serde_json::from_str(&printed).unwrap();
    for (visit, report) in visits.iter().zip(&reports) {
        assert_eq!(report["errors"], json!([]), "{}", visit["page"]);
        assert!(report["message"] == "" || visit["no_webgpu"] == true, "{}: {}", visit["page"], report["message"]);
    }
    reports
}

#[test]
fn every_shipped_graph_is_drawn_as_fogwire_draws_it() {
    let (folder, all) = (tempfile::tempdir().unwrap(), Vec::from_iter(Shipped::all()));
    let path = |shipped: &Shipped, extension| folder.path().join(shipped.name).with_extension(extension);
    let visits = all.iter().map(|shipped| {
        shipped.export(Target::Html, &path(shipped, "html")).write().unwrap();
        let steps = json!([{"picture": path(shipped, "png")}]);
        json!({"page": path(shipped, "html"), "address": "time=1.5&panel=off", "size": SIZE, "steps": steps})
    });
    for (shipped, report) in all.iter().zip(visit(visits.collect())) {
        assert_eq!(report["controls"], json!(Vec::from_iter(shipped.project.graph.params.keys())));
        shipped.assert_drawn_in(&path(shipped, "png"), 1.5);
    }
}

#[test]
fn blends_two_draws_and_dither_are_as_in_fogwire() {
    let folder = tempfile::tempdir().unwrap();
    let path = |blended: &Shipped, extension| folder.path().join(blended.name).with_extension(extension);
    let visits = Shipped::blended().map(|blended| {
        blended.export(Target::Html, &path(&blended, "html")).write().unwrap();
        let steps = json!([{"picture": path(&blended, "png")}]);
        json!({"page": path(&blended, "html"), "address": "time=0&panel=off", "size": SIZE, "steps": steps})
    });
    visit(visits.collect());
    for blended in Shipped::blended() {
        blended.assert_drawn_and_dithered_in(&path(&blended, "png"));
    }
}

#[test]
fn an_environment_lights_and_shows() {
    let folder = tempfile::tempdir().unwrap();
    let [page, picture] = ["out.html", "out.png"].map(|name| folder.path().join(name));
    let lit = Shipped::in_environment();
    lit.export(Target::Html, &page).write().unwrap();
    visit(vec![json!({"page": page, "address": "time=0&panel=off", "size": SIZE, "steps": [{"picture": picture}]})]);
    lit.assert_drawn_in(&picture, 0.0);
}

#[test]
fn controls_work_and_names_stay_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let tinted = project(
        r#"(version: 1, params: {"gain": (value: Float(0.2), range: (0, 1)), "paint": (value: Texture(path: "builtin:white"))},
        nodes: {"texel": (op: "texture_sample", inputs: {"texture": Param("paint")}),
            "scaled": (op: "multiply", inputs: {"a": Wire("texel"), "b": Param("gain")}),
            "out": (op: "output", inputs: {"color": Wire("scaled")})})"#,
    );
    export(&tinted, Target::Html, &path("tinted.html")).write().unwrap();
    export(&awkward(), Target::Html, &path("awkward.html")).write().unwrap();
    let steps = json!([
        {"picture": path("0.png")},
        {"picture": path("1.png"), "slider": "gain"},
        {"picture": path("2.png"), "file": ["paint", root().join("assets/textures/red.png")]},
        {"picture": path("3.png"), "drag": true},
    ]);
    let page = |name, steps| json!({"page": path(name), "address": "time=0", "size": [200, 300], "steps": steps});
    let mut without_webgpu = page("tinted.html", json!([]));
    without_webgpu["no_webgpu"] = true.into();
    let reports = visit(vec![page("tinted.html", steps), page("awkward.html", json!([])), without_webgpu]);

    let pictures = ["0.png", "1.png", "2.png", "3.png"].map(|name| open(&path(name)));
    let [dim, bright, red, _] =
        pictures.each_ref().map(|picture| picture[(picture.width() / 2, picture.height() / 2)].0);
    assert!(bright[1] > dim[1] + 80, "the slider took {dim:?} to {bright:?}");
    assert!(red[0] > 200 && red[1] < 100, "the chosen picture gave {red:?}");
    assert!(decibels(&pictures[2], &pictures[3]) < 35.0, "a drag did not orbit");
    assert_eq!(reports[1]["title"], AWKWARD_TITLE);
    assert_eq!(reports[1]["controls"], json!(AWKWARD_NAMES));
    assert!(reports[2]["message"].as_str().unwrap().contains("needs WebGPU"));
}

#[test]
fn a_link_keeps_the_values_and_reset_undoes_them() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let tinted = project(
        r#"(version: 1, params: {"a&b=ä": (value: Float(0.2), range: (0, 1)), "ramp": (value: Gradient(stops: [(0, (1, 0, 0, 1)), (0.6, (0, 0, 1, 1))]))},
        nodes: {"color": (op: "gradient_sample", inputs: {"gradient": Param("ramp")}),
            "scaled": (op: "multiply", inputs: {"a": Wire("color"), "b": Param("a&b=ä")}),
            "out": (op: "output", inputs: {"color": Wire("scaled")})})"#,
    );
    export(&tinted, Target::Html, &path("page.html")).write().unwrap();
    let page =
        |address, steps| json!({"page": path("page.html"), "address": address, "size": [200, 300], "steps": steps});
    let changes = json!([
        {"picture": path("first.png")},
        {"picture": path("changed.png"), "slider": "a&b=ä"},
        {"picture": path("changed.png"), "slider": "ramp, stop 2"},
        {"picture": path("changed.png"), "drag": true},
        {"picture": path("linked.png"), "follow_link": true},
        {"picture": path("reset.png"), "button": "Reset"},
        {"picture": path("reset link.png"), "follow_link": true},
    ]);
    let typed = json!([{"picture": path("typed.png")}]);
    let damaged = json!([{"picture": path("damaged.png")}]);
    let reports = visit(vec![
        page("time=0", changes),
        page("time=0&set.a%26b%3D%C3%A4=1&set.ramp=1,0,1,0,1,0,0,1,0,1", typed),
        page("time=1e99&set.a%26b%3D%C3%A4=1e99&set.ramp=1,2&camera=0,0,x,0,0,0&set.__proto__=1", damaged),
    ]);

    let likeness = |a, b| decibels(&open(&path(a)), &open(&path(b)));
    assert!(likeness("first.png", "changed.png") < 30.0);
    assert!(likeness("changed.png", "linked.png") > 50.0);
    for picture in ["reset.png", "reset link.png", "damaged.png"] {
        assert!(likeness("first.png", picture) > 50.0, "{picture}");
    }
    assert_eq!(reports[0]["address"], "#time=0");
    let typed = open(&path("typed.png"));
    let [red, green, ..] = typed[(typed.width() / 2, typed.height() / 2)].0;
    assert!(green > 200 && red < 100, "{red}, {green}");
}

#[test]
fn a_manifests_descriptors_go_to_webgpu_unchanged() {
    let folder = tempfile::tempdir().unwrap();
    let (images, _, _images_folder) = crate::render::images::every_kind();
    let mut exports = vec![(images, Options::default())];
    exports.push((builtin("vertical_fog"), Options { multisampled: true, ..Options::default() }));
    let chosen = ["dissolve", "height_fog", "lit_particles_live", "cloud_bank"];
    for shipped in Shipped::all().filter(|shipped| chosen.contains(&shipped.name)).chain(Shipped::blended()) {
        exports.push((shipped.project, Options { scene: Some(shipped.scene), ..Options::default() }));
    }
    let manifests = exports.iter().enumerate().map(|(index, (project, options))| {
        files(project, options, &folder.path().join(format!("{index}.wgsl"))).unwrap().write().unwrap();
        folder.path().join(format!("{index}.json"))
    });
    let page = folder.path().join("page.html");
    export(&nodes(""), Target::Html, &page).write().unwrap();
    let manifests = Vec::from_iter(manifests);
    visit(vec![json!({"page": page, "address": "time=0", "size": [8, 8], "steps": [], "manifests": manifests})]);
}

#[test]
fn images_are_read_as_fogwire_reads_them() {
    let (project, scene_text, folder) = crate::render::images::every_kind();
    let [page, picture] = ["page.html", "page.png"].map(|name| folder.path().join(name));
    export(&project, Target::Html, &page).write().unwrap();
    visit(vec![json!({"page": page, "address": "time=0&panel=off", "size": SIZE, "steps": [{"picture": picture}]})]);
    let mut stage = crate::support::stage(project, &scene_text);
    let decibels = decibels(&stage.picture(&stage.view(SIZE, 0.0)).unwrap(), &open(&picture));
    assert!(decibels >= 35.0, "{decibels:.1} dB");
}

#[test]
fn slots_and_moving_particles_are_as_in_fogwire() {
    let (project, scene_text, folder) = crate::render::slots::every_input();
    let [page, picture] = ["page.html", "page.png"].map(|name| folder.path().join(name));
    export(&project, Target::Html, &page).write().unwrap();
    visit(vec![json!({"page": page, "address": "time=5.5&panel=off", "size": SIZE, "steps": [{"picture": picture}]})]);
    let mut stage = crate::support::stage(project, &scene_text);
    let decibels = decibels(&stage.picture(&stage.view(SIZE, 5.5)).unwrap(), &open(&picture));
    assert!(decibels >= 35.0, "{decibels:.1} dB");
}

/// Mesa stops a shader after 65,535 iterations in all, so only the browser's driver can show this.
#[test]
fn loops_take_no_iterations_from_each_other() {
    let nest = |id: &str, first: &str| {
        format!(
            r#""{id}": (op: "repeat", inputs: {{"count": Param("side"), "n": {first}}}),
            "{id}_inner": (op: "repeat", inputs: {{"count": Param("side"), "n": Wire("{id}.n")}}),
            "{id}_more": (op: "add", inputs: {{"a": Wire("{id}_inner.n"), "b": Float(1)}}),
            "{id}_row": (op: "repeat_end", inputs: {{"zone": Wire("{id}_inner.zone"), "n": Wire("{id}_more")}}),
            "{id}_end": (op: "repeat_end", inputs: {{"zone": Wire("{id}.zone"), "n": Wire("{id}_row")}}),"#
        )
    };
    let graph = format!(
        r#"(version: 1, scene: "scene.ron", params: {{"side": (value: Float(200))}}, nodes: {{{}{}
        "c": (op: "a.wgsl#count", inputs: {{"first": Wire("b_end"), "side": Param("side")}}),
        "d": (op: "a.wgsl#count", inputs: {{"first": Wire("c"), "side": Param("side")}}),
        "all": (op: "expression", text: "vec3f(f32(n != 160000.0), f32(n == 160000.0), 0.0)", inputs: {{"n": Wire("d")}}),
        "out": (op: "output", inputs: {{"color": Wire("all")}})}})"#,
        nest("a", "Float(0)"),
        nest("b", r#"Wire("a_end")"#),
    );
    let file = "fn node_count(first: f32, side: f32) -> f32 {
        var n = first;
        for (var i = 0.0; i < side * side; i += 1.0) { n += 1.0; }
        return n;
    }";
    let (project, folder) = crate::compile::files(&[("main.ron", &graph), ("a.wgsl", file), ("scene.ron", PLANE)]);
    let [page, picture] = ["page.html", "page.png"].map(|name| folder.path().join(name));
    export(&project, Target::Html, &page).write().unwrap();
    visit(vec![json!({"page": page, "address": "time=0&panel=off", "size": [8, 8], "steps": [{"picture": picture}]})]);
    assert_eq!(open(&picture)[(4, 4)].0, [0, 255, 0, 255]);
}

#[test]
fn a_checkbox_and_a_list_work_and_a_link_keeps_them_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let scene = Some((crate::support::scene(PLANE), fogwire::base::Location::new("scene.ron")));
    let options = Options { target: Target::Html, scene, ..Options::default() };
    files(&crate::discrete::styled(), &options, &path("page.html")).unwrap().write().unwrap();
    let page =
        |address, steps| json!({"page": path("page.html"), "address": address, "size": [200, 700], "steps": steps});
    let changes = json!([
        {"picture": path("changed.png"), "checkbox": "glow"},
        {"picture": path("changed.png"), "select": ["style", "soft"]},
        {"picture": path("changed.png"), "slider": "bands"},
        {"picture": path("linked.png"), "follow_link": true},
    ]);
    let damaged = json!([{"picture": path("damaged.png")}]);
    let reports = visit(vec![page("time=0", changes), page("time=0&set.glow=2&set.style=9&set.bands=1.5", damaged)]);
    assert_eq!(reports[0]["controls"], json!(["bands", "glow", "style", "gain"]));
    assert_eq!(reports[0]["address"], "#set.glow=true&set.style=soft&set.bands=8&time=0");
    let changed = [0.2, 0.8, 0.8];
    for (name, expected) in
        [("changed.png", changed), ("linked.png", changed), ("damaged.png", crate::discrete::DEFAULT_COLOR)]
    {
        let picture = open(&path(name));
        super::assert_color(&picture, [picture.width() / 2, picture.height() / 2], expected);
    }
}

#[test]
fn presets_are_chosen_in_the_menu_and_kept_in_the_link() {
    let varied = Varied::new();
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    varied.case.export(Target::Html, &path("page.html")).write().unwrap();
    let steps = json!([
        {"picture": path("defaults.png")},
        {"picture": path("lava.png"), "preset": "Lava"},
        {"picture": path("ice.png"), "preset": ICE},
        {"picture": path("linked.png"), "follow_link": true},
        {"picture": path("reset.png"), "button": "Reset"},
    ]);
    let typed = json!([{"picture": path("typed.png")}]);
    visit(vec![
        json!({"page": path("page.html"), "address": "time=0", "size": [200, 300], "steps": steps}),
        json!({"page": path("page.html"), "address": "time=0&panel=off&preset=Lava", "size": SIZE, "steps": typed}),
    ]);
    varied.under("Lava").assert_drawn_in(&path("typed.png"), 0.0);
    let likeness = |a, b| decibels(&open(&path(a)), &open(&path(b)));
    assert!(likeness("defaults.png", "lava.png") < 30.0 && likeness("lava.png", "ice.png") < 30.0);
    assert!(likeness("ice.png", "linked.png") > 50.0 && likeness("defaults.png", "reset.png") > 50.0);
}

/// Runs the page's `Backlog` for ten simulated seconds at 60 Hz. Gives the frames drawn, and the longest that one took.
fn simulate_backlog(frame_ms: u32, poll_ms: u32) -> [u32; 2] {
    let backlog = std::fs::read_to_string(root().join("shaders/web/backlog.js")).unwrap();
    let script = format!(
        "{backlog}
        const [backlog, queue] = [new Backlog(), []];
        let [frames, longest, busyUntil] = [0, 0, 0];
        for (let now = 0; now < 10000; now++) {{
          while (now % {poll_ms} === 0 && queue[0]?.end <= now) {{
            const took = now - queue.shift().start;
            backlog.finish(took);
            longest = Math.max(longest, took);
          }}
          if (now * 60 % 1000 >= 60 || backlog.isFull) continue;
          backlog.add();
          frames++;
          busyUntil = Math.max(busyUntil, now) + {frame_ms};
          queue.push({{ start: now, end: busyUntil }});
        }}
        console.log(JSON.stringify([frames, longest]));"
    );
    serde_json::from_str(&run(Command::new("node").args(["--input-type=module", "--eval", &script]))).unwrap()
}

#[test]
fn a_browser_that_reports_finished_work_late_keeps_the_frame_rate_and_a_slow_gpu_gets_no_queue() {
    assert_eq!(simulate_backlog(2, 1)[0], 600);
    let [frames, _] = simulate_backlog(2, 100);
    assert!(frames > 560, "{frames}");
    for poll_ms in [1, 100] {
        let [_, longest] = simulate_backlog(500, poll_ms);
        assert!(longest <= 500 + poll_ms, "{longest}");
        let [_, longest] = simulate_backlog(40, poll_ms);
        assert!(longest <= 300, "{longest}");
    }
}
