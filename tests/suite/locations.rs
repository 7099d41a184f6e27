//! One file has one identity, however it is reached.
#![cfg(unix)]

use fogwire::base::Location;
use std::fs;
use std::os::unix::fs::symlink;
use tempfile::TempDir;

/// `disk/project` holds `graph.ron` and `assets`, a link to `store`. `shortcut` is a link to the project.
fn folders() -> (TempDir, impl Fn(&str) -> Location) {
    let root = TempDir::new().unwrap();
    let top = root.path().to_owned();
    fs::create_dir_all(top.join("disk/project")).unwrap();
    fs::create_dir(top.join("store")).unwrap();
    fs::write(top.join("disk/project/graph.ron"), "").unwrap();
    symlink(top.join("disk/project"), top.join("shortcut")).unwrap();
    symlink(top.join("store"), top.join("disk/project/assets")).unwrap();
    symlink(top.join("disk/project/graph.ron"), top.join("link.ron")).unwrap();
    (root, move |name: &str| Location::new(top.join(name)))
}

#[test]
fn every_way_to_a_file_gives_one_location_whether_or_not_it_exists() {
    let (_root, at) = folders();
    for way in ["shortcut/graph.ron", "link.ron", "shortcut/../project/./graph.ron", "disk/none/../project/graph.ron"] {
        assert_eq!(at(way), at("disk/project/graph.ron"), "{way}");
    }
    assert_eq!(at("shortcut/new/part.ron"), at("disk/project/new/part.ron"));
    assert_ne!(at("shortcut/part.ron"), at("part.ron"));
}

#[test]
fn paths_in_a_linked_graph_start_beside_the_real_file() {
    let (_root, at) = folders();
    assert_eq!(at("link.ron").join("noise.png"), at("disk/project/noise.png"));
}

#[test]
fn a_written_path_keeps_the_links_inside_a_project_and_drops_those_that_lead_to_it() {
    let (_root, at) = folders();
    for graph in ["shortcut/graph.ron", "link.ron", "disk/project/graph.ron"] {
        for folder in ["shortcut", "disk/project"] {
            for written in ["part.ron", "assets/noise.png"] {
                assert_eq!(at(graph).refer_to(&at(&format!("{folder}/{written}"))), written);
            }
        }
        assert_eq!(at(graph).refer_to(&at("store/noise.png")), "../../store/noise.png");
    }
}

#[test]
fn a_file_named_like_a_built_in_stays_a_file() {
    let (_root, at) = folders();
    let (graph, odd) = (at("graph.ron"), at("builtin:noise.png"));
    assert_eq!(graph.join(&graph.refer_to(&odd)), odd);
}
