//! MikkTSpace tangents, which are those that Blender, Substance and the engines bake and read normal maps with.
//!
//! Around a vertex, the triangles that join edge to edge and whose UVs wind the same way form a fan. They share the
//! mean of their tangents, weighed by their angles there. Each vertex is solved by itself, on every core. The tests
//! compare the result with `bevy_mikktspace`, which takes several times as long.

use super::weld::Welder;
use crate::scene::geometry::{Geometry, Vertex};
use crate::scene::model::Shape;
use crate::scene::tangents::perpendicular;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

struct Surface<'a> {
    geometry: &'a Geometry,
    uv_set: u8,
    /// For each vertex, a number that it shares with those of the same position, normal and UV.
    ids: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Corner {
    /// Its place among the indices.
    index: u32,
    /// Zero where the UVs give no direction.
    tangent: [f32; 4],
}

/// A triangle, as seen from one of its corners.
struct Wedge {
    /// Its place among the vertex's corners.
    corner: usize,
    /// The ids of the triangle's next and previous vertex.
    ends: [u32; 2],
    /// The wedges across the edges to those.
    neighbours: [Option<usize>; 2],
    /// The tangent's `w`. `None` if the UVs have no area, and then it joins any fan.
    handedness: Option<f32>,
    /// As long as its angle is wide.
    tangent: Vec3,
    is_in_fan: bool,
}

/// Lists that one vertex after another fills.
#[derive(Default)]
struct Scratch {
    wedges: Vec<Wedge>,
    /// For each of the two ends, every wedge after its id there.
    edges: [Vec<(u32, usize)>; 2],
    fan: Vec<usize>,
}

impl Shape {
    /// Vertices are split where their triangles disagree, as along the seam of mirrored UVs.
    pub(super) fn add_tangents(&mut self, uv_set: u8) {
        let surface = Surface::new(&self.geometry, uv_set);
        let (mut corners, places) = surface.corners_by_vertex();
        let id = |corner: &Corner| surface.id_at(corner.index as usize);
        let by_vertex = corners.par_chunk_by_mut(|a, b| id(a) == id(b));
        by_vertex.for_each_init(Scratch::default, |scratch, corners| surface.solve(corners, scratch));

        let mut welder = Welder::default();
        for (&index, place) in self.geometry.indices.iter().zip(places) {
            let vertex = Vertex { tangent: corners[place as usize].tangent, ..self.geometry.vertices[index as usize] };
            welder.add_corner(self.points[index as usize], vertex);
        }
        welder.replace_vertices_of(self);
        self.geometry.vertices.par_iter_mut().for_each(straighten_tangent);
    }
}

/// Where the UVs give no direction, any that lies in the surface will do.
fn straighten_tangent(vertex: &mut Vertex) {
    let tangent = Vec4::from(vertex.tangent);
    let along_u = perpendicular(tangent.truncate(), Vec3::from(vertex.normal).normalize_or(Vec3::Y));
    vertex.tangent = along_u.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 }).into();
}

/// With `v` upward, as MikkTSpace has it.
fn uv_of(vertex: &Vertex, uv_set: u8) -> Vec2 {
    let [u, v] = if uv_set == 0 { vertex.uv } else { vertex.uv2 };
    Vec2::new(u, -v)
}

impl Surface<'_> {
    fn new(geometry: &Geometry, uv_set: u8) -> Surface<'_> {
        let mut known = FxHashMap::with_capacity_and_hasher(geometry.vertices.len(), FxBuildHasher);
        let id = |(index, vertex): (u32, &Vertex)| {
            let key = [vertex.position, vertex.normal, uv_of(vertex, uv_set).extend(0.0).into()];
            // Adding 0 turns -0 into 0.
            *known.entry(key.map(|numbers| numbers.map(|number| (number + 0.0).to_bits()))).or_insert(index)
        };
        Surface { geometry, uv_set, ids: (0..).zip(&geometry.vertices).map(id).collect() }
    }

    fn id_at(&self, index: usize) -> u32 {
        self.ids[self.geometry.indices[index] as usize]
    }

    /// Every corner, with those of a vertex together and in order; and for each index, where its corner is.
    fn corners_by_vertex(&self) -> (Vec<Corner>, Vec<u32>) {
        let count = self.geometry.indices.len();
        let mut ends = vec![0; self.ids.len()];
        (0..count).for_each(|index| ends[self.id_at(index) as usize] += 1);
        (1..ends.len()).for_each(|id| ends[id] += ends[id - 1]);
        let mut corners = vec![Corner::default(); count];
        let mut places = vec![0; count];
        for index in (0..count).rev() {
            let end = &mut ends[self.id_at(index) as usize];
            *end -= 1;
            places[index] = *end;
            corners[*end as usize].index = index as u32;
        }
        (corners, places)
    }

    /// `None` if two of the triangle's corners are in one place.
    fn wedge(&self, corner: usize, index: usize) -> Option<Wedge> {
        let indices = [0, 1, 2].map(|step| index - index % 3 + (index + step) % 3);
        let [own, next, previous] = indices.map(|index| &self.geometry.vertices[self.geometry.indices[index] as usize]);
        if own.position == next.position || own.position == previous.position || next.position == previous.position {
            return None;
        }
        let [a, b] = [next, previous].map(|end| Vec3::from(end.position) - Vec3::from(own.position));
        let [uv_a, uv_b] = [next, previous].map(|end| uv_of(end, self.uv_set) - uv_of(own, self.uv_set));
        let area = uv_a.perp_dot(uv_b);
        let along_u = (a * uv_b.y - b * uv_a.y).normalize_or_zero();
        let has_direction = area.is_normal() && along_u != Vec3::ZERO && b * uv_a.x != a * uv_b.x;
        let handedness = has_direction.then_some(area.signum());

        let flattened = |vector: Vec3| vector.reject_from_normalized(own.normal.into()).normalize_or_zero();
        let angle = flattened(a).dot(flattened(b)).clamp(-1.0, 1.0).acos();
        Some(Wedge {
            corner,
            ends: [self.id_at(indices[1]), self.id_at(indices[2])],
            neighbours: [None; 2],
            handedness,
            tangent: handedness.map_or(Vec3::ZERO, |sign| flattened(along_u) * (sign * angle)),
            is_in_fan: false,
        })
    }

    /// Gives tangents to the corners of one vertex.
    fn solve(&self, corners: &mut [Corner], Scratch { wedges, edges, fan }: &mut Scratch) {
        wedges.clear();
        wedges.extend(corners.iter().enumerate().filter_map(|(at, corner)| self.wedge(at, corner.index as usize)));
        link_neighbours(wedges, edges);
        for first in 0..wedges.len() {
            let Some(handedness) = wedges[first].handedness.filter(|_| !wedges[first].is_in_fan) else { continue };
            gather_fan(wedges, first, fan);
            let tangent = fan.iter().map(|at| wedges[*at].tangent).sum::<Vec3>().extend(handedness).into();
            fan.iter().for_each(|at| corners[wedges[*at].corner].tangent = tangent);
        }
        // A corner that has no wedge takes the tangent of the first that has.
        let Some(first) = wedges.first().map(|wedge| corners[wedge.corner].tangent) else { return };
        let mut with_wedges = wedges.iter().map(|wedge| wedge.corner).peekable();
        for (at, corner) in corners.iter_mut().enumerate() {
            if with_wedges.next_if_eq(&at).is_none() {
                corner.tangent = first;
            }
        }
    }
}

/// Pairs each edge that leaves the vertex with one that arrives from the same place.
fn link_neighbours(wedges: &mut [Wedge], edges: &mut [Vec<(u32, usize)>; 2]) {
    for (end, edges) in edges.iter_mut().enumerate() {
        edges.clear();
        edges.extend(wedges.iter().enumerate().map(|(at, wedge)| (wedge.ends[end], at)));
        edges.sort_unstable();
    }
    let mut arriving = edges[1].iter().peekable();
    for &(id, leaving) in &edges[0] {
        while arriving.next_if(|(other, _)| *other < id).is_some() {}
        if let Some(&(_, neighbour)) = arriving.next_if(|(other, _)| *other == id) {
            wedges[leaving].neighbours[0] = Some(neighbour);
            wedges[neighbour].neighbours[1] = Some(leaving);
        }
    }
}

/// Lists in `fan` the wedges that join `first`, both ways round the vertex.
fn gather_fan(wedges: &mut [Wedge], first: usize, fan: &mut Vec<usize>) {
    let handedness = wedges[first].handedness;
    let joins = |wedge: &Wedge| !wedge.is_in_fan && (wedge.handedness.is_none() || wedge.handedness == handedness);
    wedges[first].is_in_fan = true;
    fan.clear();
    fan.push(first);
    for way in 0..2 {
        let mut last = first;
        while let Some(next) = wedges[last].neighbours[way].filter(|next| joins(&wedges[*next])) {
            wedges[next].is_in_fan = true;
            fan.push(next);
            last = next;
        }
    }
}
