//! Saves that are cut short or refused.

use fogwire::base::write_atomic;
use fogwire::document::Graph;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Run by the test below, as the process to kill. It saves two versions of a file in turn.
fn save_for_ever(path: &Path) -> ! {
    let versions = [b'a', b'b'].map(|byte| vec![byte; 300_000]);
    loop {
        versions.iter().for_each(|version| write_atomic(path, version).unwrap());
    }
}

#[test]
fn a_killed_save_leaves_the_old_file_or_the_new() {
    if let Some(path) = std::env::var_os("FOGWIRE_TEST_SAVE_TO") {
        save_for_ever(Path::new(&path));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.ron");
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..200 {
        fs::write(&path, "before").unwrap();
        let mut saver = Command::new(std::env::current_exe().unwrap());
        saver
            .args(["--exact", "safety::a_killed_save_leaves_the_old_file_or_the_new"])
            .env("FOGWIRE_TEST_SAVE_TO", &path);
        let mut saver = saver.stdout(std::process::Stdio::null()).spawn().unwrap();
        // From its first save on it does nothing else, so the kill lands inside one.
        let start = Instant::now();
        while fs::metadata(&path).unwrap().len() == 6 && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_micros(200));
        }
        std::thread::sleep(Duration::from_micros(random.u64(0..3000)));
        saver.kill().unwrap();
        saver.wait().unwrap();
        let saved = fs::read(&path).unwrap();
        assert!(saved.len() == 300_000 && saved.iter().all(|byte| *byte == saved[0]));
    }
}

#[test]
fn a_read_only_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.ron");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(Graph::blank().save(&path).unwrap_err().message.contains("read-only"));
    assert_eq!(fs::read(&path).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_keeps_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real.ron", "link.ron"].map(|name| folder.path().join(name));
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    Graph::blank().save(&link).unwrap();
    assert!(link.is_symlink() && Graph::load(&fogwire::base::Location::new(&real)).unwrap() == Graph::blank());
}

#[cfg(windows)]
#[test]
fn a_save_waits_for_a_reader_and_gives_up_on_one_that_stays() {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.ron");
    let entries = || fs::read_dir(folder.path()).unwrap().count();
    fs::write(&path, "old").unwrap();
    let reader = fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(&path).unwrap();
    assert!(write_atomic(&path, b"new").unwrap_err().message.contains("another program has it open"));
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), entries()), ("old", 1));
    std::thread::scope(|scope| {
        let save = scope.spawn(|| write_atomic(&path, b"new"));
        while entries() == 1 && !save.is_finished() {
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_millis(100));
        drop(reader);
        save.join().unwrap().unwrap();
    });
    assert_eq!((fs::read_to_string(&path).unwrap().as_str(), entries()), ("new", 1));
}
