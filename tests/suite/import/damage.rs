//! Files that are not graphs, are cut short, are too large, or have been changed at random.

use super::fixture::{LAYOUTS, Layout, Unity};
use fogwire::compile::{Options, compile};
use fogwire::import::{self, Imported, MAX_FILE_BYTES, MAX_NODES};
use serde_json::{Value as Json, json};
use std::path::Path;

fn convert(folder: &Path, text: &[u8]) -> Result<Imported, String> {
    std::fs::write(folder.join("Test.shadergraph"), text).unwrap();
    import::unity(&folder.join("Test.shadergraph"), &folder.join("test.ron")).map_err(|problem| problem.to_string())
}

fn assert_refused(text: &[u8], cause: &str) {
    let message = convert(tempfile::tempdir().unwrap().path(), text).map(drop).unwrap_err();
    assert!(message.contains("Test.shadergraph") && message.contains(cause), "{message}");
}

fn chain(length: usize, layout: Layout) -> Unity {
    let mut unity = Unity::default();
    let start = unity.property("Vector1", "Start", json!({"m_Value": 1}), "Vector1");
    let end = (0..length).fold(start, |last, _| unity.plain("Sine <In~ > Out~", &[last]));
    unity.finish(layout, "Unlit", "<BaseColor:ColorRGB", Json::Null, &[end]);
    unity
}

#[test]
fn other_files_get_a_clear_error() {
    assert_refused(b"", "empty");
    assert_refused(b"%YAML 1.1\n--- !u!21", "not a Unity shader graph");
    assert_refused(br#"{"name": "package"}"#, "not a Unity shader graph");
    assert_refused(b"\x89PNG\r\n", "not UTF-8");
    assert_refused(br#"{"m_SerializableNodes": []}"#, "no master node");
    assert_refused(format!(r#"{{"m_Nodes": {}"#, "[".repeat(100_000)).as_bytes(), "recursion limit");
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for text in LAYOUTS.map(|layout| chain(2, layout).text(layout)) {
        let between_objects = text.match_indices("\n\n").map(|(at, _)| at);
        for length in (1..text.trim_end().len()).step_by(41).chain(between_objects) {
            assert!(
                convert(folder.path(), &text.as_bytes()[..length]).is_err_and(|message| message.contains("cut short")),
                "at {length}"
            );
        }
    }
}

#[test]
fn ordinary_variations_read_like_a_clean_file() {
    let folder = tempfile::tempdir().unwrap();
    for text in LAYOUTS.map(|layout| chain(2, layout).text(layout)) {
        let graph = |text: &str| convert(folder.path(), text.as_bytes()).unwrap().graph;
        assert_eq!(graph(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), graph(&text));
        assert_eq!(graph(&text.replace("\": 200", "\": Infinity").replace("\": 80", "\": NaN")), graph(&text));
    }
}

#[test]
fn a_matrix_whose_row_is_no_vector_becomes_a_placeholder() {
    let mut unity = Unity::default();
    let matrix = unity.add("MatrixConstruction M0:SamplerState M1=1,2,3,4 > 2x2:Matrix2", json!({"m_Axis": 1}), &[]);
    let product = unity.plain("Multiply <A~ B~1,10 > Out~", &[matrix]);
    let imported =
        unity.finish(Layout::New, "Unlit", "<BaseColor:ColorRGB", Json::Null, &[product]).import(Layout::New);
    assert!(imported.warnings.to_string().contains("a row is not a vector"), "{}", imported.warnings);
}

#[test]
fn a_cycle_is_named() {
    let mut unity = Unity::default();
    unity.plain("Sine <In~ > Out~", &[super::fixture::Out(0, 899)]);
    assert_refused(unity.text(Layout::New).as_bytes(), "`Sine` form a cycle");
}

#[test]
fn limits_are_stated_and_everything_below_them_converts() {
    let folder = tempfile::tempdir().unwrap();
    let longest = convert(folder.path(), chain(MAX_NODES - 2, Layout::New).text(Layout::New).as_bytes()).unwrap();
    assert_eq!(longest.graph.nodes.len(), MAX_NODES - 1);
    let entries = vec![json!({}); MAX_NODES + 1];
    assert_refused(json!({"m_SerializableNodes": entries}).to_string().as_bytes(), "limit is 10000");

    let file = folder.path().join("Huge.shadergraph");
    std::fs::File::create(&file).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert!(import::unity(&file, &folder.path().join("huge.ron")).unwrap_err().message.contains("limit of 64 MB"));

    // Each subgraph uses the next twice, which must not take 2 to the power of 40 conversions.
    for depth in 0..40 {
        let mut unity = Unity::default();
        let halves =
            [(); 2].map(|()| unity.subgraph(&format!("level{}", depth + 1), &[], "> Sum:Vector1", Json::Null, &[]));
        let sum = unity.plain("Add <A~ <B~ > Out~", &halves);
        unity.plain("SubGraphOutput <Sum:Vector1", &[sum]);
        unity.save(Layout::New, &folder.path().join(format!("level{depth}.shadersubgraph")));
    }
    let nested =
        import::unity(&folder.path().join("level0.shadersubgraph"), &folder.path().join("nested.ron")).unwrap();
    assert!(nested.subgraphs.len() == 31 && nested.warnings.to_string().contains("nest 32 deep"));
}

/// Replaces one value somewhere in the JSON, or in the JSON inside one of its strings.
fn mutate(json: &mut Json, donors: &[Json], random: &mut fastrand::Rng) {
    if let Some(mut inner) =
        json.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok()).filter(Json::is_object)
    {
        mutate(&mut inner, donors, random);
        *json = inner.to_string().into();
        return;
    }
    let children: Vec<&mut Json> = match json {
        Json::Array(items) if random.u8(..16) > 0 => items.iter_mut().collect(),
        Json::Object(fields) if random.u8(..16) > 0 => fields.values_mut().collect(),
        _ => Vec::new(),
    };
    if let Some(child) = random.choice(children) {
        return mutate(child, donors, random);
    }
    let is_alike = |donor: &&Json| std::mem::discriminant(*donor) == std::mem::discriminant(json);
    *json = match random.u8(..4) {
        0 => random
            .choice([
                json!(null),
                json!(-1),
                json!(1e300),
                json!(-3e38),
                json!(""),
                json!([]),
                json!({}),
                json!("a.b~\n"),
            ])
            .unwrap(),
        1 if json.is_number() => json!(random.u8(..6)),
        _ => (0..20).filter_map(|_| random.choice(donors)).find(is_alike).cloned().unwrap_or_default(),
    };
}

fn leaves(json: &Json, found: &mut Vec<Json>) {
    match json {
        Json::Array(items) => items.iter().for_each(|item| leaves(item, found)),
        Json::Object(fields) => fields.values().for_each(|field| leaves(field, found)),
        Json::String(text) if text.starts_with('{') => leaves(&serde_json::from_str(text).unwrap(), found),
        leaf => found.push(leaf.clone()),
    }
}

#[test]
fn a_fuzzed_file_is_refused_or_becomes_a_graph_without_errors() {
    let (folder, samples) = (tempfile::tempdir().unwrap(), super::nodes::samples().collect::<Vec<_>>());
    let mut converted = 0;
    for seed in crate::fuzz::seeds(300) {
        let mut random = fastrand::Rng::with_seed(seed);
        let layout = random.choice(LAYOUTS).unwrap();
        let text = random.choice(&samples).unwrap().excerpt(&mut random, layout).text(layout);
        let mut objects: Vec<Json> =
            serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect();
        let mut donors = Vec::new();
        objects.iter().for_each(|object| leaves(object, &mut donors));
        for _ in 0..random.u8(..6) {
            let index = random.usize(..objects.len());
            mutate(&mut objects[index], &donors, &mut random);
        }
        let text: String = objects.iter().map(Json::to_string).collect();
        if let Ok(imported) = convert(folder.path(), text.as_bytes()) {
            let program = compile(imported.project().source(), &Options::default());
            assert!(
                !program.problems.has_errors(),
                "seed {seed}: {:?}\n{}",
                program.problems.0,
                imported.graph.to_ron()
            );
            converted += 1;
        }
    }
    assert!(converted > 100);
}
