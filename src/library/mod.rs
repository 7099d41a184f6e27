//! What nodes there are, and what they may read: Fogwire's own, users' files of WGSL, and expressions.

mod annotations;
mod builtin;
mod cast;
mod deferred;
mod derived;
mod estimate;
mod expression;
mod host;
mod loops;
mod mesh_inputs;
mod node_file;
mod product;
mod signature;

pub use builtin::Library;
pub use cast::Cast;
pub use derived::input_reader;
pub use expression::expression_function;
pub use host::{BindingType, HostBinding, HostFunction, TextureType};
pub use loops::MAX_NODE_ITERATIONS;
pub use mesh_inputs::{MeshInput, MeshMap};
pub use node_file::{NodeFile, without_file_hash};
pub use product::{Factor, Product};
pub use signature::{
    Argument, Body, Function, Port, Primitive, Reads, STAND_IN, SURFACE_PORTS, Signature, Type, Unwired,
};
