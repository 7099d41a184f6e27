//! Works out from a program how each texture must be read: as colour or as data, and what its alpha means.

mod flow;
mod infer;
mod split;
mod uses;

pub(super) use infer::{OutputPorts, infer_image_uses};
