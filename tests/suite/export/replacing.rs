//! Exporting over earlier exports and users' files: Fogwire replaces and removes only what it wrote.

use super::export;
use super::writing::{assert_refused, contents, folder};
use crate::support::{builtin, fogwire, nodes};
use fogwire::export::{Files, Target};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const MINE: &str = "// Mine, though it mentions Fogwire.";

/// Exports to `line`'s options in `folder`, and fails the test if that fails.
#[track_caller]
fn succeed(folder: &Path, line: &str) {
    let output = fogwire(folder, &["export"].into_iter().chain(line.split(' ')).collect::<Vec<_>>());
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
}

/// What `out` holds after only this export.
fn fresh(line: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let folder = folder();
    succeed(folder.path(), line);
    contents(&folder.path().join("out"))
}

/// Two exports to one name that differ in every file that they share. Only the first has a texture.
fn two_exports(path: &Path) -> [Files; 2] {
    ["lighthouse_beam", "vertical_fog"].map(|name| export(&builtin(name), Target::Wgsl, path))
}

/// A line of a record, as another record has it, for a file of this name.
#[cfg(unix)]
fn renamed(record: &str, old_name: &str, name: &str) -> String {
    let line = record.lines().find(|line| line.ends_with(&format!("{old_name:?}"))).unwrap();
    line.replace(&format!("{old_name:?}"), &format!("{name:?}")) + "\n"
}

#[test]
fn each_file_that_fogwire_names_is_kept_if_it_is_the_users_or_was_edited() {
    for line in ["-o out/a.wgsl", "--target glsl -o out/a", "--target bevy -o out"] {
        let arguments: Vec<_> = line.split(' ').collect();
        let expected = fresh(&format!("graph.ron {line}"));
        let files = expected.iter().filter(|(name, bytes)| !bytes.is_empty() && *name != Path::new("a.wgsl"));
        for (name, _) in files {
            let folder = folder();
            let path = folder.path().join("out").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            // First before any export, and then after one.
            for _ in 0..2 {
                fs::write(&path, MINE).unwrap();
                assert_refused(&folder, &arguments, 1, name.to_str().unwrap());
                succeed(folder.path(), &format!("graph.ron --force {line}"));
                assert!(contents(&folder.path().join("out")) == expected, "{name:?}");
            }
        }
    }
}

#[test]
fn every_conflict_is_named_and_the_main_file_is_none() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    let [first, second] = two_exports(&at("a.wgsl"));
    assert!(!first.main_file_changed());
    first.write().unwrap();
    assert!(!second.main_file_changed() && second.conflicts().is_empty());
    for name in ["a.wgsl", "a.json", "a.mesh.glb"] {
        fs::write(at(name), MINE).unwrap();
    }
    assert!(second.main_file_changed());
    assert_eq!(second.conflicts(), [at("a.json"), at("a.mesh.glb")]);
    let message = second.write().unwrap_err().message;
    assert!(message.contains("a.json") && message.contains("a.mesh.glb") && !message.contains("a.wgsl"), "{message}");
    second.overwrite().unwrap();
    assert!(second.files.iter().all(|(path, bytes)| fs::read(path).unwrap() == *bytes));
}

#[test]
fn a_page_is_one_file_and_an_edit_to_it_is_still_seen() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.html");
    let [first, second] = [nodes(""), builtin("vertical_fog")].map(|project| export(&project, Target::Html, &path));
    first.write().unwrap();
    assert!(!second.main_file_changed() && fs::read_dir(&folder).unwrap().count() == 1);
    fs::write(&path, MINE).unwrap();
    assert!(second.main_file_changed());
}

#[test]
fn exporting_again_in_a_clone_leaves_what_a_first_export_would() {
    let beside = [
        "graph.ron -o out/a",
        "builtin:vertical_fog -o out/a",
        "graph.ron --target glsl -o out/a",
        "builtin:lighthouse_beam --effect-only -o out/a",
        "graph.ron --target html -o out/a",
        "builtin:vertical_fog -o out/a",
        "graph.ron --function -o out/a",
    ];
    let bevy = ["graph.ron --target bevy -o out", "builtin:vertical_fog --target bevy-0.20 -o out"];
    for lines in [&beside[..], &bevy] {
        let mut last: BTreeMap<PathBuf, Vec<u8>> = BTreeMap::new();
        for line in lines {
            let clone = folder();
            for (name, bytes) in last.iter().filter(|(_, bytes)| !bytes.is_empty()) {
                let path = clone.path().join("out").join(name);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                // As git does with `autocrlf`.
                let with_crlf = || String::from_utf8_lossy(bytes).replace('\n', "\r\n").into_bytes();
                fs::write(path, if bytes.contains(&0) { bytes.clone() } else { with_crlf() }).unwrap();
            }
            succeed(clone.path(), line);
            last = contents(&clone.path().join("out"));
            assert!(last == fresh(line), "{line}: {:?}", last.keys());
        }
    }
}

#[test]
fn a_file_of_the_last_export_stays_if_it_was_edited_or_is_now_an_input() {
    let folder = folder();
    let at = |name: &str| folder.path().join(name);
    succeed(folder.path(), "graph.ron -o a.wgsl");
    fs::write(at("a.json"), MINE).unwrap();
    fs::write(at("graph.ron"), fs::read_to_string(at("graph.ron")).unwrap().replace("paint.png", "a.paint.png"))
        .unwrap();
    succeed(folder.path(), "graph.ron --function --force -o a.wgsl");
    assert_eq!(fs::read_to_string(at("a.json")).unwrap(), MINE);
    assert!(at("a.paint.png").exists() && !at("a.mesh.glb").exists());
}

#[test]
fn exports_with_one_stem_share_files_until_the_last_drops_them() {
    let folder = folder();
    let texture = folder.path().join("a.paint.png");
    succeed(folder.path(), "graph.ron --target hlsl -o a.hlsl");
    image::RgbaImage::new(2, 2).save(folder.path().join("paint.png")).unwrap();
    succeed(folder.path(), "graph.ron -o a.wgsl");
    succeed(folder.path(), "builtin:vertical_fog --function -o a.wgsl");
    assert!(texture.exists() && folder.path().join("a.json").exists());
    succeed(folder.path(), "builtin:vertical_fog --target hlsl -o a.hlsl");
    assert!(!texture.exists());
}

#[test]
fn files_with_the_right_bytes_need_no_record() {
    let folder = folder();
    succeed(folder.path(), "graph.ron -o a.wgsl");
    let record = folder.path().join("a.wgsl.fogwire");
    let before = contents(folder.path());
    fs::remove_file(&record).unwrap();
    assert_refused(&folder, &["--scene", "builtin:stage", "-o", "a.wgsl"], 1, "a.mesh.glb");
    succeed(folder.path(), "graph.ron -o a.wgsl");
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_record_with_a_merge_conflict_accepts_the_files_of_either_side() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("a.wgsl.fogwire");
    let [ours, theirs] = two_exports(&folder.path().join("a.wgsl"));
    let [our_record, their_record] = [&ours, &theirs].map(|files| {
        files.write().unwrap();
        fs::read_to_string(&record).unwrap()
    });
    fs::write(&record, format!("<<<<<<< HEAD\n{our_record}=======\n{their_record}>>>>>>> theirs\n")).unwrap();
    fs::write(&ours.files[1].0, &ours.files[1].1).unwrap();
    export(&nodes(""), Target::Wgsl, &folder.path().join("a.wgsl")).write().unwrap();
    assert!(!fs::read_to_string(&record).unwrap().contains("<<<"));
}

#[cfg(unix)]
#[test]
fn a_forged_record_reaches_no_other_file() {
    use std::os::unix::fs::symlink;
    let folder = folder();
    let at = |name: &str| folder.path().join(name);
    succeed(folder.path(), "graph.ron --effect-only -o out/a.wgsl");
    // Each holds what the record says that Fogwire wrote there.
    let victims = ["outside.png", "out/notes.txt", "out/b.json", "out/a.backup.json", "elsewhere/x.png", "target.png"];
    fs::create_dir(at("elsewhere")).unwrap();
    for name in victims {
        fs::copy(at("out/a.json"), at(name)).unwrap();
    }
    symlink("../elsewhere", at("out/a.scene")).unwrap();
    symlink("../target.png", at("out/a.link.png")).unwrap();
    let outside = at("outside.png");
    let names = ["../outside.png", "a.scene/../outside.png", outside.to_str().unwrap(), "notes.txt", "b.json"];
    let names = names.into_iter().chain(["a.backup.json", "a.scene/x.png", "a.link.png", "", ".", "\0"]);
    let record = fs::read_to_string(at("out/a.wgsl.fogwire")).unwrap();
    let forged: String = names.map(|name| renamed(&record, "a.json", name)).collect();
    fs::write(at("out/a.wgsl.fogwire"), record + &forged).unwrap();
    let manifest = fs::read(at("out/a.json")).unwrap();

    assert_refused(&folder, &["-o", "out/a.wgsl"], 1, "a.scene/finish.wgsl");
    fs::remove_file(at("out/a.json")).unwrap();
    symlink("../target.png", at("out/a.json")).unwrap();
    assert_refused(&folder, &["--target", "glsl", "-o", "out/a.wgsl"], 1, "a.json");
    succeed(folder.path(), "graph.ron --target glsl --force -o out/a.wgsl");
    assert!(victims.iter().all(|name| fs::read(at(name)).unwrap() == manifest));
    assert!(at("out/a.link.png").is_symlink() && !at("out/a.json").is_symlink());
}

#[test]
fn a_killed_export_never_blocks_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.wgsl");
    let last = export(&nodes(""), Target::Wgsl, &path);
    last.write().unwrap();
    let expected = contents(folder.path());
    let record = folder.path().join("a.wgsl.fogwire");
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..20 {
        let before = fs::read(&record).unwrap();
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_fogwire"));
        let mut child = command.args(["export", "builtin:lighthouse_beam", "-o"]).arg(&path).spawn().unwrap();
        // The record is the first file to change, so the kill lands among the others.
        while fs::read(&record).unwrap() == before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros(100));
        }
        std::thread::sleep(std::time::Duration::from_micros(random.u64(0..3000)));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(!last.main_file_changed());
        last.write().unwrap();
        let mut found = contents(folder.path());
        // A kill leaves the hidden files that were being written.
        found.retain(|name, _| !name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
        assert!(found == expected, "{:?}", found.keys());
    }
}
