//! Converts other editors' files, and models' materials, into graphs.
//!
//! Converting writes nothing. [`Imported::write`] does, once the caller has dealt with [`Imported::conflicts`].

mod imported;
mod slot;
mod unity;

pub use imported::Imported;
#[cfg(feature = "editor")]
pub(crate) use slot::convert_slot;
pub use slot::slot_material;
pub use unity::{MAX_FILE_BYTES, MAX_NODES, MAX_PROPERTIES, MAX_SUBGRAPHS, is_unity_file, unity};
