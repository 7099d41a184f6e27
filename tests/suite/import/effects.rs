//! Whole graphs: their pictures beside our own, their outputs and their render state.

use super::fixture::{LAYOUTS, Layout, Unity, texture_reference, warnings, write_asset};
use crate::nodes::rig::decode_srgb;
use crate::support::{PLANE, assert_close, builtin, probe_centre, stage};
use fogwire::base::{Kind, Location, Value};
use fogwire::document::{Blend, Cull, Domain, Material};
use fogwire::project::Project;
use fogwire::render::Evaluator;
use serde_json::{Value as Json, json};
use std::sync::Arc;

fn picture(project: Project, scene: &str) -> Vec<f32> {
    let mut stage = stage(project, scene);
    stage.linear_picture(&stage.view([48, 48], 0.0), Evaluator::Compiled).unwrap().into_raw()
}

fn assert_same_picture(imported: Project, ours: Project, scene: &str) {
    let (imported, ours) = (picture(imported, scene), picture(ours, scene));
    let worst = imported.iter().zip(&ours).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
    let levels: std::collections::BTreeSet<i32> = ours.iter().map(|x| (x * 50.0) as i32).collect();
    assert!(worst < 3e-3 && levels.len() > 10, "they differ by {worst}, and ours has {} levels", levels.len());
}

#[test]
fn a_depth_fog_matches_ours() {
    for (layout, lens) in LAYOUTS.into_iter().zip(["Perspective(60)", "Orthographic(4)"]) {
        let mut unity = Unity::default();
        let depth = unity.plain("SceneDepth UV:ScreenPosition > Out:Vector1", &[]);
        let far = unity.plain("Camera > Far_Plane:Vector1 Position:Vector3", &[]);
        let behind = unity.plain("Multiply <A~ <B~ > Out~", &[depth, far]);
        let raw = unity.add("ScreenPosition > Out:Vector4", json!({"m_ScreenSpaceType": 1}), &[]);
        let own = unity.plain("Split <In~ > A:Vector1 R:Vector1", &[raw]);
        let thickness = unity.plain("Subtract <A~ <B~ > Out~", &[behind, own]);
        let threshold = unity.property("Vector1", "Threshold", json!({"m_Value": 1}), "Vector1");
        let scaled = unity.plain("Multiply <A~ <B~ > Out~", &[thickness, threshold]);
        let d = unity.plain("Saturate <In~ > Out~", &[scaled]);
        // d³(6d² - 15d + 10), by Horner's rule.
        let mut eased = unity.plain("Multiply <A~ B:DynamicValue=6 > Out~", &[d]);
        for term in [-15, 10, 0, 0] {
            let sum = unity.plain(&format!("Add <A~ B:DynamicVector={term} > Out~"), &[eased]);
            eased = unity.plain("Multiply <A~ <B~ > Out~", &[sum, d]);
        }
        let color = unity.property("Color", "Color", json!({"m_Value": {"r": 1, "g": 1, "b": 1, "a": 0.5}}), "Vector4");
        let most = unity.plain("Split <In~ > A:Vector1 R:Vector1", &[color]);
        let alpha = unity.plain("Multiply <A~ <B~ > Out~", &[most, eased]);
        unity.finish(
            layout,
            "Unlit",
            "<BaseColor:ColorRGB <Alpha:Vector1",
            json!({"m_SurfaceType": 1}),
            &[color, alpha],
        );
        let scene = format!(
            "(version: 1, camera: (eye: (0, 3, 3), target: (0, 0, 0), lens: {lens}), objects: [
                (mesh: Plane, scale: (20, 1, 20), material: This),
                (mesh: Sphere, scale: (3, 3, 3), at: (0, -1, 0), material: Flat(0.1, 0, 0))])"
        );
        assert_same_picture(unity.import(layout).project(), builtin("vertical_fog"), &scene);
    }
}

#[test]
fn the_beam_matches_ours() {
    let mut ours = builtin("lighthouse_beam");
    let params = &mut Arc::make_mut(&mut ours.graph).params;
    for (name, value) in [("mist", 0.0), ("flare", 0.0), ("fade_in", 0.0), ("brightness", 1.0)] {
        params[name].value = Value::Float(value);
    }
    let (Value::Gradient(edge), &[r, g, b, _]) = (&params["edge"].value, params["color"].value.components()) else {
        panic!()
    };
    let keys: Vec<Json> = edge.stops.iter().map(|(time, color)| json!({"x": color[0], "w": time})).collect();

    let mut unity = Unity::default();
    let [view, normal] = ["ViewDirection", "NormalVector"].map(|class| {
        let vector = unity.add(&format!("{class} > Out:Vector3"), json!({"m_Space": 2}), &[]);
        unity.plain("Normalize <In~ > Out~", &[vector])
    });
    let facing = unity.plain("DotProduct <A~ <B~ > Out:Vector1", &[view, normal]);
    let either_side = unity.plain("Absolute <In~ > Out~", &[facing]);
    let gradient = unity.add("Gradient > Out:Gradient", json!({"m_SerializableColorKeys": keys}), &[]);
    let soft = unity.add(
        "SampleGradient <Gradient:GradientInput <Time:Vector1 > Out:Vector4",
        json!({"m_SGVersion": 1}),
        &[gradient, either_side],
    );
    let texture = unity.property("Texture2D", "Length", json!({"m_Value": texture_reference("length")}), "Texture2D");
    let along = unity
        .plain("SampleTexture2D <Texture:Texture2DInput UV:UV Sampler:SamplerState > R:Vector1 G:Vector1", &[texture]);
    let alpha = unity.plain("Multiply <A~ <B~ > Out~", &[soft, along]);
    let color =
        unity.property("Color", "Color", json!({"m_ColorMode": 1, "m_Value": {"r": r, "g": g, "b": b}}), "Vector4");
    let state = json!({"m_SurfaceType": 1, "m_AlphaMode": 2, "m_RenderFace": 0});
    unity.finish(Layout::New, "Unlit", "<BaseColor:ColorRGB <Alpha:Vector1", state, &[color, alpha]);

    let folder = tempfile::tempdir().unwrap();
    let length = Location::new("builtin:beam_length").read(Kind::Texture).unwrap().into_owned();
    write_asset(
        &folder.path().join("Assets/Art/length.png"),
        &length,
        "  sRGBTexture: 0\n  textureSettings:\n    wrapU: 1\n",
    );
    let file = unity.save(Layout::New, &folder.path().join("Assets/Shaders/Beam.shadergraph"));
    let imported = fogwire::import::unity(&file, &folder.path().join("beam.ron")).unwrap();
    assert_eq!(warnings(&imported), [""; 0]);
    let scene =
        "(version: 1, camera: (eye: (0.3, 0.8, 1.5), target: (0, 0.5, 0)), objects: [(mesh: Cone(), material: This)])";
    assert_same_picture(imported.project(), ours, scene);
}

#[test]
fn a_lit_surface_keeps_its_inputs() {
    for layout in LAYOUTS {
        let mut unity = Unity::default();
        let normal = unity.vector(&[0.6, 0.0, 0.8]);
        let slots = "BaseColor:ColorRGB=0.5,1,0 <NormalTS:Normal@3 Metallic=0.25 Smoothness=0.875
            Occlusion=0.5 Emission:ColorRGB=0,0,1";
        let imported = unity.finish(layout, "Lit", slots, Json::Null, &[normal]).import(layout);
        assert_eq!(imported.graph.settings.material, Material { lit: true, ..Material::default() });
        let mut stage = stage(imported.project(), PLANE);
        let ports = ["color", "normal", "metallic", "roughness", "occlusion", "emission"];
        let values = ports.map(|port| probe_centre(&mut stage, &format!("out.{port}"))).concat();
        assert_close(&values, &[decode_srgb(0.5), 1.0, 0.0, 0.6, 0.8, 0.0, 0.25, 0.125, 0.5, 0.0, 0.0, 1.0], 1e-4);
    }
}

#[test]
fn vertices_move_in_unitys_object_space() {
    for layout in LAYOUTS {
        let mut unity = Unity::default();
        let position = unity.plain("Position > Out:Vector3", &[]);
        let moved = unity.plain("Add <A~ B:DynamicVector=0.1,0.25,0.2,0 > Out~", &[position]);
        let imported =
            unity.finish(layout, "Unlit", "<Vertex.Position:Position@0", Json::Null, &[moved]).import(layout);
        let mut stage = stage(imported.project(), &PLANE.replace("mesh: Plane", "mesh: Plane, scale: (2, 2, 2)"));
        assert_close(&probe_centre(&mut stage, "out.offset"), &[0.2, 0.5, -0.4], 1e-4);
    }
}

#[test]
fn the_normal_does_not_follow_moved_vertices() {
    let mut unity = Unity::default();
    let position = unity.plain("Position > Out:Vector3", &[]);
    let x = unity.plain("Split <In~ > R:Vector1 G:Vector1", &[position]);
    let moved = unity.plain("Add <A~ <B~ > Out~", &[position, x]);
    let imported =
        unity.finish(Layout::New, "Lit", "<Vertex.Position:Position@0", Json::Null, &[moved]).import(Layout::New);
    assert_close(&probe_centre(&mut stage(imported.project(), PLANE), "out.normal"), &[0.0, 1.0, 0.0], 1e-4);
}

#[test]
fn ddy_runs_up_the_screen() {
    let mut unity = Unity::default();
    let position = unity.add("Position > Out:Vector3", json!({"m_Space": 2}), &[]);
    let slopes = ["DDY", "DDX"].map(|class| unity.plain(&format!("{class} <In~ > Out~"), &[position]));
    let across = unity.plain("CrossProduct <A:Vector3 <B:Vector3 > Out:Vector3", &slopes);
    let normal = unity.plain("Normalize <In~ > Out~", &[across]);
    let imported = unity.finish(Layout::New, "Unlit", "<BaseColor:ColorRGB", Json::Null, &[normal]).import(Layout::New);
    assert_close(&probe_centre(&mut stage(imported.project(), PLANE), "out.color"), &[0.0, 1.0, 0.0], 1e-4);
}

#[test]
fn a_custom_interpolator_and_a_vertex_normal_come_from_the_vertices() {
    let mut unity = Unity::default();
    let (given, normal) = (unity.vector(&[0.25, 0.5]), unity.vector(&[0.0, 3.0, 4.0]));
    unity.add("Block <Wave:Vector2", json!({"m_SerializedDescriptor": "VertexDescription.Wave#2"}), &[given]);
    let read = unity.add("CustomInterpolator > Out:Vector2", json!({"customBlockNodeName": "Wave"}), &[]);
    let imported = unity
        .finish(Layout::New, "Lit", "<BaseColor:ColorRGB <Vertex.Normal:Normal@0", Json::Null, &[read, normal])
        .import(Layout::New);
    assert_eq!(warnings(&imported), [""; 0]);
    let mut stage = stage(imported.project(), PLANE);
    assert_close(
        &["out.color", "out.normal"].map(|port| probe_centre(&mut stage, port)).concat(),
        &[0.25, 0.5, 0.0, 0.0, 0.6, -0.8],
        1e-4,
    );
}

#[test]
fn render_state_carries_over() {
    let (old, new, plain) = (Layout::Old, Layout::New, Material::default());
    let alpha = Material { blend: Blend::Alpha, ..plain };
    let rows = [
        (old, "Unlit", json!({"m_SurfaceType": 0, "m_AlphaMode": 2}), plain, 0),
        (
            old,
            "Unlit",
            json!({"m_SurfaceType": 1, "m_AlphaMode": 2, "m_TwoSided": true}),
            Material { blend: Blend::Additive, cull: Cull::Off, ..plain },
            0,
        ),
        (
            old,
            "HDLit",
            json!({"m_SurfaceType": 1, "m_BlendMode": 1}),
            Material { blend: Blend::Additive, lit: true, ..plain },
            0,
        ),
        (old, "SpriteUnlit", json!({}), Material { cull: Cull::Off, ..alpha }, 0),
        (new, "SpriteLit", json!({}), Material { cull: Cull::Off, ..alpha }, 1),
        (
            new,
            "Unlit",
            json!({"m_RenderFace": 1, "m_ZTestMode": 8}),
            Material { cull: Cull::Front, depth_test: false, ..plain },
            0,
        ),
        (
            new,
            "Unlit",
            json!({"m_SurfaceType": 1, "m_AlphaMode": 1}),
            Material { blend: Blend::Premultiplied, ..plain },
            0,
        ),
        (new, "Unlit", json!({"m_SurfaceType": 1, "m_AlphaMode": 3}), Material { blend: Blend::Multiply, ..plain }, 0),
        (new, "Unlit", json!({"m_SurfaceType": 1, "m_ZWriteControl": 1, "m_ZTestMode": 5}), alpha, 2),
        (new, "Fullscreen", json!({}), Material { domain: Domain::Screen, ..plain }, 0),
    ];
    for (layout, model, state, material, warned) in rows {
        let imported = Unity::default()
            .finish(layout, model, "BaseColor:ColorRGB=1,0,0 Alpha=0.5", state.clone(), &[])
            .import(layout);
        assert_eq!(
            (imported.graph.settings.material, warnings(&imported).len()),
            (material, warned),
            "{model} {state}"
        );
    }
}

#[test]
fn blending_and_clipping_give_unitys_pixels() {
    let scene = PLANE.replace("objects: [", "objects: [(mesh: Plane, at: (0, -1, 0), material: Flat(0.5, 0.5, 0.5)), ");
    let rows = [
        (Layout::New, json!({"m_SurfaceType": 1}), 0.2 * 0.25 + 0.5 * 0.75),
        (Layout::New, json!({"m_SurfaceType": 1, "m_AlphaMode": 1}), 0.2 + 0.5 * 0.75),
        (Layout::New, json!({"m_SurfaceType": 1, "m_AlphaMode": 2}), 0.2 * 0.25 + 0.5),
        (Layout::New, json!({"m_SurfaceType": 1, "m_AlphaMode": 3}), 0.5 * (0.2 * 0.25 + 0.75)),
        (Layout::New, json!({"m_AlphaClip": false}), 0.2),
        (Layout::New, json!({"m_AlphaClip": true}), 0.5),
        (Layout::Old, json!({}), 0.5),
        (
            Layout::Old,
            json!({"m_SurfaceType": 1, "AlphaClipThreshold": {"m_DefaultValue": 0.5}}),
            0.2 * 0.25 + 0.5 * 0.75,
        ),
    ];
    for (layout, state, expected) in rows {
        let mut unity = Unity::default();
        let color = unity.vector(&[0.2]);
        unity.finish(layout, "Unlit", "<BaseColor:ColorRGB Alpha=0.25 AlphaClipThreshold=0.5", state, &[color]);
        assert_close(&picture(unity.import(layout).project(), &scene)[24 * 49 * 4..][..1], &[expected], 2e-3);
    }
}

#[test]
fn a_threshold_of_0_clips_a_negative_alpha() {
    let mut unity = Unity::default();
    let alpha = unity.vector(&[-0.25]);
    let blocks = "BaseColor:ColorRGB=1,1,1 <Alpha:Vector1 AlphaClipThreshold=0";
    unity.finish(Layout::New, "Unlit", blocks, json!({"m_AlphaClip": true}), &[alpha]);
    assert_eq!(picture(unity.import(Layout::New).project(), PLANE)[24 * 49 * 4], 0.0);
}

#[test]
fn a_full_screen_graph_reads_the_picture() {
    let mut unity = Unity::default();
    let source = unity.add("UniversalSampleBuffer UV:ScreenPosition > Output:Vector4", json!({"m_BufferType": 2}), &[]);
    let negative = unity.plain("OneMinus <In~ > Out~", &[source]);
    let imported =
        unity.finish(Layout::New, "Fullscreen", "<BaseColor:ColorRGB", Json::Null, &[negative]).import(Layout::New);
    let scene = PLANE.replace("This)]", "Flat(0.25, 0.5, 1))], post: [This]");
    assert_close(&picture(imported.project(), &scene)[24 * 49 * 4..][..3], &[0.75, 0.5, 0.0], 2e-3);
}
