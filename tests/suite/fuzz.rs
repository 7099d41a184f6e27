//! Seeded mutations of valid files: whatever they do to a parser or the compiler, it must not panic.
//!
//! `FOGWIRE_FUZZ_SECONDS=600 scripts/test --release fuzz` runs these for that long. Other tests that
//! call [`seeds`] do the same.

use fogwire::base::{Kind, Location, Problems};
use fogwire::compile::{Options, compile};
use fogwire::document::Graph;
use fogwire::export::{self, Target};
use fogwire::library::{NodeFile, expression_function};
use fogwire::project::Project;
use fogwire::scene::Scene;
use std::time::Instant;

const PIECES: [&str; 44] = [
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ",",
    ":",
    ";",
    "\"",
    "\\",
    "r#\"",
    "//",
    "/*",
    "*/",
    "///",
    "\n",
    "\r\n",
    "é",
    "雲",
    "\u{2028}",
    "0",
    "-1",
    "1e99",
    "NaN",
    "4294967296",
    ".",
    "@",
    "<",
    ">",
    "T",
    "Some(",
    "fn ",
    "struct ",
    "return ",
    "@param ",
    " in ",
    " of ",
    "_vec2",
    "muted: true, op",
    "repeat",
    "zone",
    "result",
    "Inputs",
];

/// Changes a few words, or lines, of `text`.
fn mutate(text: &str, random: &mut fastrand::Rng) -> String {
    let mut words: Vec<&str> = match random.u32(0..4) {
        0 => text.split_inclusive('\n').collect(),
        // Whole quoted names mostly stay valid RON, and so reach the compiler.
        1 => return swap_names(text, random),
        _ => text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_').collect(),
    };
    for _ in 0..random.u32(1..4) {
        let (at, other) = (random.usize(0..words.len()), words[random.usize(0..words.len())]);
        match random.u32(0..9) {
            0 => words.truncate(at + 1),
            1 | 2 => words[at] = "",
            3 | 4 => words[at] = other,
            5 => words.insert(at, other),
            _ => words.insert(at, PIECES[random.usize(0..PIECES.len())]),
        }
    }
    words.concat()
}

fn swap_names(text: &str, random: &mut fastrand::Rng) -> String {
    let mut parts: Vec<&str> = text.split('"').collect();
    for _ in 0..random.usize(1..6).min(parts.len() / 2) {
        let [to, from] = [(); 2].map(|()| random.usize(0..parts.len() / 2) * 2 + 1);
        parts[to] = parts[from];
    }
    parts.join("\"")
}

/// The seeds up to `quick`, or fresh ones for as long as `FOGWIRE_FUZZ_SECONDS` asks.
pub fn seeds(quick: u64) -> impl Iterator<Item = u64> {
    let seconds: Option<u64> = std::env::var("FOGWIRE_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let (start, first) = (Instant::now(), if seconds.is_some() { fastrand::u64(..1 << 60) } else { 0 });
    (first..).take_while(move |seed| {
        let goes_on = seconds.map_or(*seed < quick, |seconds| start.elapsed().as_secs() < seconds);
        if !goes_on {
            println!("{} inputs", seed - first);
        }
        goes_on
    })
}

pub fn fuzz(samples: &[&str], quick: u64, test: impl Fn(&str)) {
    for seed in seeds(quick) {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = mutate(samples[random.usize(0..samples.len())], &mut random);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&text)));
        assert!(outcome.is_ok(), "seed {seed} fails on:\n{text}");
    }
}

fn shipped(kind: Kind, folders: &[&str]) -> Vec<&'static str> {
    folders
        .iter()
        .flat_map(|folder| kind.builtins(folder))
        .map(|(_, bytes)| std::str::from_utf8(bytes).unwrap())
        .collect()
}

#[test]
fn graphs() {
    let file = Location::new("a.ron");
    let keyed = r#"(version: 1,
        params: {"a": (value: Float(1.0), animation: (keys: [(0.0, Float(0.0)), (2.0, Float(3.0))], repeat: true))},
        nodes: {"out": (op: "output", inputs: {"color": Param("a")})})"#;
    fuzz(&[shipped(Kind::Graph, &["", "nodes", "parts"]), vec![keyed; 4]].concat(), 600, |text| {
        let Ok(graph) = Graph::from_ron(text, &file) else { return };
        graph.params.values().for_each(|param| _ = param.value_at(2.5));
        let saved = graph.to_ron();
        assert_eq!(Graph::from_ron(&saved, &file).unwrap().to_ron(), saved);
        let program = compile(
            Project::new(graph, file.clone()).source(),
            &Options { live: text.len() % 2 == 0, ..Options::default() },
        );
        fogwire::wgsl::validate(&fogwire::codegen::wgsl(&program).text).unwrap();
    });
}

#[test]
fn toggles_and_choices() {
    let file = Location::new("a.ron");
    fuzz(&[crate::discrete::STYLED], 600, |text| {
        let Ok(graph) = Graph::from_ron(text, &file) else { return };
        let mut project = Project::new(graph, file.clone());
        for name in ["glow", "style"].into_iter().take(text.len() % 3) {
            _ = project.fix(name, None);
        }
        let program = compile(project.source(), &Options::default());
        fogwire::wgsl::validate(&fogwire::codegen::wgsl(&program).text).unwrap();
    });
}

#[test]
fn scenes_and_reports() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    let file = Location::new(&path);
    fuzz(&shipped(Kind::Scene, &[""]), 400, |text| match Scene::from_ron(text, &file) {
        Ok(scene) => assert_eq!(Scene::from_ron(&scene.to_ron(), &file).unwrap().to_ron(), scene.to_ron()),
        Err(problem) => {
            std::fs::write(&path, text).unwrap();
            assert!(Problems::from(problem).to_string().contains("a.ron"));
        }
    });
}

#[test]
fn node_files_and_expressions() {
    let samples = [
        include_str!("../../shaders/nodes/marching.wgsl"),
        include_str!("../../shaders/nodes/gradient.wgsl"),
        include_str!("../../shaders/nodes/texture.wgsl"),
        crate::compile::custom::FILE,
        crate::discrete::values::TYPED_NODES,
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.wgsl");
    fuzz(&samples, 300, |text| {
        text.lines().take(40).for_each(|line| {
            drop(expression_function(line.trim().trim_start_matches("return").trim_end_matches(';'), &[("x", 3)]))
        });
        std::fs::write(&path, text).unwrap();
        let nodes = match NodeFile::load(&Location::new(&path)) {
            Ok(nodes) => nodes,
            Err(problem) => return assert!(Problems::from(problem).to_string().contains("a.wgsl")),
        };
        // A file that is accepted must give valid shaders.
        for op in nodes.signatures.keys() {
            let graph = format!(
                r#"(version: 1, nodes: {{"n": (op: "a.wgsl#{op}"), "out": (op: "output", inputs: {{"color": Wire("n")}})}})"#
            );
            let file = Location::new(folder.path().join("a.ron"));
            let program =
                compile(Project::new(Graph::from_ron(&graph, &file).unwrap(), file).source(), &Options::default());
            fogwire::wgsl::validate(&fogwire::codegen::wgsl(&program).text).unwrap();
        }
    });
}

/// Whatever WGSL `check` accepts is printed in every language, or refused on its node.
#[test]
fn printer() {
    let graph = r#"(version: 1, nodes: {"depth": (op: "eye_depth"), "place": (op: "position"),
        "it": (op: "a.nodes.wgsl#it", inputs: {"a": Wire("depth"), "b": Wire("place"), "c": Float(2)}),
        "out": (op: "output", inputs: {"color": Wire("it")})})"#;
    for seed in seeds(150) {
        let mut random = fastrand::Rng::with_seed(seed);
        let whole = crate::compile::hostile::node_file(&mut random);
        let text = if random.bool() { whole } else { mutate(&whole, &mut random) };
        let (project, folder) = crate::compile::files(&[("a.ron", graph), ("a.nodes.wgsl", &text)]);
        if compile(project.source(), &Options::default()).problems.has_errors() {
            continue;
        }
        for target in [Target::Glsl, Target::Hlsl, Target::Godot, Target::Three, Target::Unity] {
            let options = export::Options { target, effect_only: true, ..export::Options::default() };
            let run = || export::files(&project, &options, &folder.path().join("out"));
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
            let context = format!("{target:?} with seed {seed}:\n{text}");
            if let Err(problems) = outcome.unwrap_or_else(|_| panic!("{context}")) {
                assert!(problems.0.iter().any(|problem| problem.node().is_some()), "{problems}{context}");
            }
        }
    }
}

#[test]
fn models() {
    use crate::scene::models::{FBX, OBJ, limb, load};
    let folder = tempfile::tempdir().unwrap();
    let gltf = format!("{:#}", limb().0);
    for (name, sample) in [("a.gltf", gltf.as_str()), ("a.fbx", FBX), ("a.obj", OBJ)] {
        let path = folder.path().join(name);
        fuzz(&[sample], 500, |text| {
            std::fs::write(&path, text).unwrap();
            let Ok(model) = load(&path) else { return };
            let count = model.geometry.vertices.len();
            assert!(model.geometry.indices.iter().all(|index| (*index as usize) < count));
            assert!(model.clips().iter().all(|clip| model.posed(clip, 0.7).len() == count));
        });
    }
}
