//! Reading, refusing and writing scene files.

use super::{here, parse};
use fogwire::base::{Kind, Location, Place};
use fogwire::scene::{Material, Mesh, Scene, ToneMap};
use glam::Vec3;

#[test]
fn a_bare_scene_adds_nothing_to_the_picture() {
    let scene = parse("objects: [(mesh: Cube, material: This)]").unwrap();
    assert_eq!((scene.background, scene.ambient, scene.fog), (Vec3::ZERO, Vec3::ZERO, None));
    assert_eq!((scene.tone_map, scene.exposure, scene.antialias), (ToneMap::None, 1.0, false));
    assert_eq!(scene, Scene::new(scene.camera, vec![fogwire::scene::Object::new(Mesh::Cube, Material::This)]));
}

#[test]
fn shipped_scenes_load_build_and_save() {
    let in_folder = |folder| Kind::Scene.builtins(folder).map(move |(name, _)| format!("{folder}/{name}"));
    for name in
        Kind::Scene.builtins("").map(|(name, _)| name.to_owned()).chain(in_folder("plain")).chain(in_folder("studio"))
    {
        let file = Location::new(format!("builtin:{name}"));
        let scene = Scene::load(&file).unwrap();
        assert_eq!(Scene::from_ron(&scene.to_ron(), &file).unwrap().objects, scene.objects, "{name}");
        for object in &scene.objects {
            object.mesh.build(&file).unwrap();
        }
    }
}

#[test]
fn saving_keeps_every_field_and_comment() {
    let scene = parse(
        r#"fog: (color: (1, 1, 1), density: 0.1), tone_map: Aces, exposure: 2, antialias: true, shadows: false,
        bloom_threshold: 3, post: [This, Graph("a.ron")], light_volume: (min: (0, 0, 0), max: (1, 1, 1)),
        lights: [Point(position: (0, 1, 0), color: (1, 1, 1))],
        objects: [
            // The smoke.
            (name: "a", mesh: Particles(count: 3), material: Flat(1, 0, 0), spin: 5, shadow: false, set: {"x": Float(2)}),
        ]"#,
    )
    .unwrap();
    let text = scene.to_ron();
    assert!(text.contains("        // The smoke.\n        (name: \"a\""), "{text}");
    assert_eq!(Scene::from_ron(&text, &here()).unwrap(), scene);
}

#[test]
fn values_that_cannot_be_drawn_are_refused_at_their_place() {
    let object = |fields: &str| format!("objects: [(mesh: Cube, material: This), (material: This, {fields})]");
    let light = |light: &str| format!("objects: [], lights: [{light}]");
    let cases = [
        (object("mesh: Cube, scale: (1, 0, 1)"), "objects 1 scale"),
        (object("mesh: Cube, at: (NaN, 0, 0)"), "objects 1 at"),
        (object("mesh: Cube, rotate: (1e99, 0, 0)"), "objects 1 rotate"),
        (object("mesh: Cube, set: {\"k\": Float(inf)}"), "objects 1 set k"),
        (object("mesh: Slices(count: 0)"), "objects 1 mesh count"),
        (object("mesh: Grid(cells: 4000000000)"), "objects 1 mesh cells"),
        (object("mesh: Particles(count: 100001)"), "objects 1 mesh count"),
        (object("mesh: Particles(life: 0)"), "objects 1 mesh life"),
        (object("mesh: Lathe(outline: [(1, 0)])"), "objects 1 mesh outline"),
        (light("Sun(direction: (0, 0, 0), color: (1, 1, 1))"), "lights 0 direction"),
        (light("Point(position: (0, 0, 0), color: (1, 1, 1), range: 0)"), "lights 0 range"),
        (light(&"Sun(direction: (0, -1, 0), color: (1, 1, 1)),".repeat(17)), "lights"),
        ("objects: [], post: [Flat(1, 1, 1)]".into(), "post"),
        ("objects: [], fog: (color: (1, 1, 1), density: -1)".into(), "fog density"),
        ("objects: [], light_volume: (min: (0, 0, 0), max: (1, 0, 1))".into(), "light_volume max"),
        (
            "objects: [], light_volume: (min: (0, 0, 0), max: (1, 1, 1), resolution: 0)".into(),
            "light_volume resolution",
        ),
    ];
    for (fields, place) in cases {
        let problem = parse(&fields).unwrap_err();
        assert_eq!(problem.place, Place::Path(place.split(' ').map(Into::into).collect()), "{fields}");
        assert_eq!(problem.file, Some(here()));
    }
}

#[test]
fn a_camera_must_look_somewhere_through_a_real_lens() {
    for camera in ["(0, 0, 1)", "(0, 0, 0), lens: Perspective(180)", "(0, 0, 0), lens: Orthographic(0)"] {
        let text = format!("(version: 1, camera: (eye: (0, 0, 1), target: {camera}), objects: [])");
        let Place::Path(path) = Scene::from_ron(&text, &here()).unwrap_err().place else { panic!("{camera}") };
        assert_eq!(path[0], "camera");
    }
}

#[test]
fn a_misspelt_field_gets_a_suggestion() {
    for (fields, meant) in [
        ("objects: [], ambiant: (1, 1, 1)", "ambient"),
        ("objects: [(mesh: Slices(cuont: 3), material: This)]", "count"),
        ("objects: [(mesh: Particles(sede: 3), material: This)]", "seed"),
        ("objects: [(mesh: Spere, material: This)]", "Sphere"),
    ] {
        assert_eq!(parse(fields).unwrap_err().help, Some(format!("did you mean `{meant}`?")));
    }
}

#[test]
fn a_moved_scene_still_finds_its_files() {
    let mut scene = parse(
        r#"post: [Graph("builtin:bloom_dirt")],
        objects: [(mesh: Gltf("m.glb"), material: Graph("g.ron"), set: {"t": Texture(path: "art\\t.png")})]"#,
    )
    .unwrap();
    scene.relocate(&Location::new("a/scene.ron"), &Location::new("b/scene.ron"));
    let object = &scene.objects[0];
    assert_eq!(object.mesh, Mesh::Model("../a/m.glb".into()));
    assert_eq!(object.material, Material::Graph("../a/g.ron".into()));
    assert_eq!(object.set["t"].path(), Some("../a/art/t.png"));
    assert_eq!(scene.post, [Material::Graph("builtin:bloom_dirt".into())]);
}

#[test]
fn an_object_turns_about_x_then_y_then_z_and_then_spins() {
    let scene = parse("objects: [(mesh: Cube, material: This, at: (5, 0, 0), rotate: (90, 90, 0), spin: 45)]").unwrap();
    let tip = |time| scene.objects[0].world_from_local(time).transform_point3(Vec3::Y);
    // X takes +Y to +Z, Y takes that to +X, and two seconds of spin take that to -Z.
    assert!(tip(0.0).abs_diff_eq(Vec3::new(6.0, 0.0, 0.0), 1e-5));
    assert!(tip(2.0).abs_diff_eq(Vec3::new(5.0, 0.0, -1.0), 1e-5));
}
