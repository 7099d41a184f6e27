//! The file formats that an export's meshes, images and manifest are written in.

mod dds;
mod deflate;
mod glb;
mod json;
mod ktx2;
mod mesh;
mod picture;

pub(super) use self::dds::dds;
pub(super) use self::ktx2::ktx2;
pub(super) use deflate::deflated;
pub(super) use glb::glb;
pub(super) use json::json_text;
pub(super) use mesh::{mesh_attributes, raw_mesh};
pub(super) use picture::{picture, picture_extension};
