//! The meshes that come from formulas.

use crate::scene::geometry::{Geometry, Vertex};
use glam::{Mat4, Quat, Vec2, Vec2Swizzles, Vec3};
use std::f32::consts::{PI, TAU};

pub(super) fn grid(cells: u32) -> Geometry {
    let mut geometry = Geometry::default();
    geometry.add_sheet(cells, cells, |column, row| {
        let uv = Vec2::new(column as f32, row as f32) / cells as f32;
        Vertex::new(Vec3::new(uv.x - 0.5, 0.0, uv.y - 0.5), Vec3::Y, uv)
    });
    geometry
}

pub(super) fn cube() -> Geometry {
    let mut geometry = Geometry::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let down = right.cross(normal);
        geometry.add_sheet(1, 1, |column, row| {
            let uv = Vec2::new(column as f32, row as f32);
            Vertex::new(normal / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal, uv)
        });
    }
    geometry
}

/// A point of an outline to turn about Y, as radius and height.
#[derive(Clone, Copy)]
struct Ring {
    point: Vec2,
    normal: Vec2,
    v: f32,
}

/// Turns rings, listed from the top down, about Y. `u` goes once round, with its seam at -Z.
fn revolve(geometry: &mut Geometry, sides: u32, rings: &[Ring]) {
    geometry.add_sheet(sides, rings.len() as u32 - 1, |side, row| {
        let Ring { point, normal, v } = rings[row as usize];
        // Both edges of the seam use one angle, so that no crack opens.
        let (sin, cos) = ((side % sides) as f32 / sides as f32 * TAU).sin_cos();
        let turn = |flat: Vec2| Vec3::new(-flat.x * sin, flat.y, -flat.x * cos);
        Vertex::new(turn(point), turn(normal), Vec2::new(side as f32 / sides as f32, v))
    });
}

/// A surface of revolution whose outline is a function of a number that runs from 0 to 1.
fn revolved(sides: u32, rows: u32, ring: impl Fn(f32) -> Ring) -> Geometry {
    let mut geometry = Geometry::default();
    revolve(&mut geometry, sides, &(0..=rows).map(|row| ring(row as f32 / rows as f32)).collect::<Vec<_>>());
    geometry
}

pub(super) fn sphere(rows: u32) -> Geometry {
    revolved(2 * rows, rows, |v| {
        let normal = Vec2::from_angle(v * PI).yx().max(Vec2::new(0.0, -1.0));
        Ring { point: normal / 2.0, normal, v }
    })
}

pub(super) fn torus() -> Geometry {
    const TUBE: f32 = 0.15;
    revolved(96, 48, |v| {
        let normal = Vec2::from_angle(PI - v.fract() * TAU);
        Ring { point: Vec2::new(0.5 - TUBE, 0.0) + normal * TUBE, normal, v }
    })
}

pub(super) fn cone(start: f32, end: f32, length: f32) -> Geometry {
    let normal = Vec2::new(length, start - end).normalize();
    revolved(48, 16, |down| {
        // The rings crowd toward the lamp, where the quads are least like rectangles and would shear the UVs.
        let v = (1.0 - down) * (1.0 - down);
        Ring { point: Vec2::new(start + (end - start) * v, length * v), normal, v }
    })
}

/// Corners sharper than about 30 degrees stay sharp, and so do the edges of a lathe with few sides.
pub(super) fn lathe(outline: &[Vec2], sides: u32) -> Geometry {
    let normal = |edge: usize| Some((*outline.get(edge)? - *outline.get(edge + 1)?).perp().normalize_or(Vec2::X));
    let whole: f32 = outline.windows(2).map(|edge| edge[0].distance(edge[1])).sum();
    let mut geometry = Geometry::default();
    let mut v = 1.0;
    for (edge, ends) in outline.windows(2).enumerate() {
        let own = normal(edge).unwrap_or_default();
        let ring = |point, beside: Option<Vec2>, v| {
            let normal = beside.filter(|other| other.dot(own) > 0.86).map_or(own, |other| (own + other).normalize());
            Ring { point, normal, v }
        };
        let low = ring(ends[0], edge.checked_sub(1).and_then(normal), v);
        v -= ends[0].distance(ends[1]) / whole.max(f32::MIN_POSITIVE);
        revolve(&mut geometry, sides, &[ring(ends[1], normal(edge + 1), v), low]);
    }
    if sides <= 12 { geometry.faceted() } else { geometry }
}

/// A ball with chips knocked off it by seeded planes.
pub(super) fn rock(seed: u32) -> Geometry {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut chip = || {
        let direction = Vec3::from_array(std::array::from_fn(|_| random.f32() - 0.5)).normalize_or(Vec3::Y);
        direction / (0.36 + 0.14 * random.f32())
    };
    let chips: [Vec3; 28] = std::array::from_fn(|_| chip());
    let mut geometry = sphere(7);
    for vertex in &mut geometry.vertices {
        let outward = Vec3::from(vertex.normal);
        let closeness = chips.iter().map(|chip| chip.dot(outward)).fold(1.0 / 0.6, f32::max);
        vertex.position = (outward / closeness).into();
    }
    geometry.faceted()
}

/// Boulders on a spiral, the tallest in the middle, each half sunk in the ground.
pub(super) fn crag(seed: u32, count: u32) -> Geometry {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut geometry = Geometry::default();
    for index in 0..count {
        let out = (index as f32 / count as f32).sqrt();
        let place = Vec2::from_angle(index as f32 * GOLDEN_ANGLE + random.f32()) * out * 0.45;
        let width = (1.5 - out) * (0.9 + 0.5 * random.f32()) / (count as f32).sqrt();
        let height = 2.3 * (1.0 - out * (0.65 + 0.3 * random.f32()));
        let turn = Quat::from_rotation_y(random.f32() * TAU);
        let size = Vec3::new(width, height, width);
        let at = Vec3::new(place.x, 0.0, place.y);
        geometry.append(rock(random.u32(..)).transformed(Mat4::from_scale_rotation_translation(size, turn, at)));
    }
    geometry
}

pub(super) fn slices(count: u32, gap: f32, size: f32) -> Geometry {
    let mut geometry = Geometry::default();
    for slice in 0..count {
        let offset = (slice as f32 - (count / 2) as f32) * gap;
        geometry.add_sprite(Vec3::ZERO, [1.0; 4], |corner| (corner * size).extend(offset));
    }
    geometry
}
