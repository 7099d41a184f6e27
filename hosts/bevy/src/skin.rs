//! Takes a mesh apart, and gives it the skin and the morph targets that put it together again.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::mesh::VertexAttributeValues;
use bevy::mesh::morph::{MeshMorphWeights, MorphAttributes};
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;

const MORPH_WEIGHTS: [f32; 2] = [0.5, 0.25];

/// The object looks as it did only if the shader applies the morph targets, and then the skin.
pub fn rig(world: &mut World, object: Entity, skinned: bool, morphed: bool) {
    let handle = world.get::<Mesh3d>(object).expect("an object has a mesh").id();
    let mut mesh = world.resource::<Assets<Mesh>>().get(handle).expect("the mesh is kept").clone();
    let [mut positions, mut normals] = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL].map(|attribute| {
        let values = mesh.attribute(attribute).and_then(VertexAttributeValues::as_float3);
        Vec::from_iter(values.expect("the mesh has it").iter().copied().map(Vec3::from))
    });
    if skinned {
        let joints = [
            Transform::from_xyz(0.4, 0.0, 0.0).with_rotation(Quat::from_rotation_z(1.0)),
            Transform::from_xyz(0.0, -0.3, 0.2).with_rotation(Quat::from_rotation_x(-2.0)),
        ];
        let mut indices = Vec::new();
        for (position, normal) in positions.iter_mut().zip(&mut normals) {
            let index = u16::from(position.x > 0.0);
            let undo = joints[usize::from(index)].compute_affine().inverse();
            *position = undo.transform_point3(*position);
            *normal = undo.transform_vector3(*normal);
            indices.push([1 - index, index, 0, 0]);
        }
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[0.0, 1.0, 0.0, 0.0]; indices.len()]);
        mesh.insert_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, VertexAttributeValues::Uint16x4(indices));
        let joints = joints.map(|joint| world.spawn((joint, ChildOf(object))).id()).to_vec();
        let inverse_bindposes = world.add_asset(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY; 2]));
        world.entity_mut(object).insert(SkinnedMesh { inverse_bindposes, joints });
    }
    if morphed {
        let mut targets = Vec::new();
        for (weight, direction) in MORPH_WEIGHTS.into_iter().zip([Vec3::Y, Vec3::X]) {
            for (position, normal) in positions.iter_mut().zip(&mut normals) {
                let change = direction * (0.5 + position.z);
                *position -= change * weight;
                *normal -= change * weight;
                targets.push(MorphAttributes::new(change, change, Vec3::ZERO));
            }
        }
        mesh.set_morph_targets(targets);
        world.entity_mut(object).insert(MeshMorphWeights::Value { weights: MORPH_WEIGHTS.into() });
    }
    mesh.insert_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, normals);
    let mesh = Mesh3d(world.add_asset(mesh));
    world.entity_mut(object).insert((mesh, NoFrustumCulling));
}
