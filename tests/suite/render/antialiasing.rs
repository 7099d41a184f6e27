//! A scene's `antialias`.

use super::{from_above, surface};
use crate::support::stage;
use fogwire::render::Evaluator;

#[test]
fn an_edge_behind_a_graph_that_reads_depth_is_smooth_and_has_no_fringe() {
    // Red fog hides a green floor, but not a black box that stands in front of both.
    let fog = surface(
        "blend: Alpha",
        r#""color": Vec3(1, 0, 0), "alpha": Wire("thickness")"#,
        r#""thickness": (op: "depth_diff")"#,
    );
    let objects = "(mesh: Plane, scale: (20, 1, 20), material: Flat(0, 1, 0)),
        (mesh: Cube, at: (0, 3, 0), rotate: (0, 20, 0), material: Flat(0, 0, 0)),
        (mesh: Plane, at: (0, 2, 0), scale: (20, 1, 20), material: This)";
    let mut smooth = stage(fog.clone(), &from_above("antialias: true,", objects));
    let view = smooth.view([32, 32], 0.0);
    let picture = smooth.linear_picture(&view, Evaluator::Compiled).unwrap();
    assert!(picture.pixels().all(|pixel| pixel[1] == 0.0));

    let on_edge: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[0] > 0.0 && pixel[0] < 1.0).collect();
    assert!(on_edge.len() > 20);
    let mut plain = stage(fog, &from_above("", objects));
    for &(x, y, _) in &on_edge[..6] {
        assert_eq!(smooth.probe_pixel(&view, [x, y]).unwrap(), plain.probe_pixel(&view, [x, y]).unwrap());
    }
}
