//! Disks that refuse, and inputs past the limits, under the caps that Linux can set on a process.
#![cfg(target_os = "linux")]

use fogwire::document::MAX_NODES;
use std::fs;
use std::path::Path;
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_fogwire");

/// A chain of `sin` nodes, not formatted.
fn chain(count: usize) -> String {
    let links = (1..count).map(|n| format!("\"n{n}\":(op:\"sin\",inputs:{{\"x\":Wire(\"n{}\")}}),\n", n - 1));
    let end = format!("\"out\":(op:\"output\",inputs:{{\"color\":Wire(\"n{}\")}})", count - 1);
    format!("(version:1,nodes:{{\"n0\":(op:\"time\"),\n{}{end}}})", links.collect::<String>())
}

/// Runs the program under the shell's `ulimit` options, and gives its status and stderr.
fn limited(folder: &Path, limits: &[&str], arguments: &str) -> (Option<i32>, String) {
    let limits: String = limits.iter().map(|limit| format!("ulimit {limit}; ")).collect();
    let script = format!("trap '' XFSZ; {limits}exec \"$0\" {arguments} >/dev/null");
    let output = Command::new("bash").args(["-c", &script, PROGRAM]).current_dir(folder).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn a_disk_that_fills_up_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ron"), chain(100)).unwrap();
    let (status, message) = limited(folder.path(), &["-f 1"], "fmt a.ron");
    assert!(status == Some(1) && message.contains("cannot write"), "{message}");
    assert_eq!(fs::read_to_string(folder.path().join("a.ron")).unwrap(), chain(100));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// The caps are on processor time and on data, so a busy machine cannot fail them. They suit an unoptimised build.
#[test]
fn each_limit_is_refused_within_a_cap_on_time_and_memory() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let with_node = |node: &str| {
        format!("(version: 1, nodes: {{\"n\": {node}, \"out\": (op: \"output\", inputs: {{\"color\": Wire(\"n\")}})}})")
    };
    let with_mesh = |mesh: &str| {
        format!("(version: 1, camera: (eye: (0, 0, 1), target: (0, 0, 0)), objects: [(mesh: {mesh}, material: This)])")
    };
    fs::File::create(folder.path().join("huge.ron")).unwrap().set_len(1 << 33).unwrap();
    write("most.ron", &chain(100_000));
    write(
        "many.ron",
        &format!(
            "(version:1,nodes:{{{}}})",
            (0..=MAX_NODES).map(|n| format!("\"{n}\":(op:\"uv\"),")).collect::<String>()
        ),
    );
    write("broken.ron", &chain(20_000).replace("Wire(\"n", "Wire(\"m").replace("\"sin\"", "\"sine\""));
    write("brackets.ron", &"(".repeat(1_000_000));
    write("passes.ron", &with_node("(op: \"raymarch\", inputs: {\"steps\": Float(1e9)})"));
    write("endless.ron", &with_node("(op: \"texture_sample\", inputs: {\"texture\": Texture(path: \"/dev/zero\")})"));
    write("image.ron", &with_node("(op: \"texture_sample\", inputs: {\"texture\": Texture(path: \"wide.hdr\")})"));
    write("wide.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 60000 +X 60000\n");
    write("particles.ron", &with_mesh("Particles(count: 4000000000)"));
    write("grid.ron", &with_mesh("Grid(cells: 100000)"));
    write("grids.ron", &with_mesh(&format!("{}Plane", "Grid(cells: 1000), material: This), (mesh: ".repeat(900))));
    write("objects.ron", &with_mesh(&format!("{}Plane", "Cube, material: This), (mesh: ".repeat(10_000))));
    let balls = with_mesh(&format!("{}Plane", "Sphere, material: Flat(0, 0, 0)), (mesh: ".repeat(9_000)));
    write("balls.ron", &balls.replace("objects:", "light_volume: (min: (0, 0, 0), max: (1, 1, 1)), objects:"));
    for level in 0..30 {
        let inner = format!("(op: \"{}.ron\")", level + 1);
        write(
            &format!("{level}.ron"),
            &format!(
                "(version: 1, nodes: {{\"a\": {inner}, \"b\": {inner}, \"r\": (op: \"result\", inputs: {{\"y\": Wire(\"a\")}})}})"
            ),
        );
    }
    write("30.ron", "(version: 1, nodes: {\"r\": (op: \"result\", inputs: {\"y\": Float(1)})})");

    let caps = ["-t 30", "-d 600000"];
    assert_eq!(limited(folder.path(), &caps, "check most.ron"), (Some(0), String::new()));
    let cases = [
        ("check huge.ron", "128 MB"),
        ("check many.ron", "limit is 250000"),
        ("check broken.ron", "more"),
        ("check brackets.ron", "brackets.ron:1:"),
        ("check passes.ron", "limit is 1024"),
        ("check endless.ron", "not a file"),
        ("check image.ron", "16384"),
        ("check particles.ron", "100000"),
        ("check grid.ron", "cells"),
        ("check grids.ron", "limit is 10000000"),
        ("check objects.ron", "10000"),
        ("bake balls.ron -o a.exr", "limit of 10000000"),
        ("check 0.ron", "limit of 1000000"),
        ("render builtin:vertical_fog --size 100000x100000 -o a.png", "8192"),
    ];
    for (arguments, cause) in cases {
        let (status, message) = limited(folder.path(), &caps, arguments);
        assert!(
            status == Some(1) && message.contains(cause),
            "{arguments}: {status:?} {}",
            &message[..message.len().min(600)]
        );
    }
}
