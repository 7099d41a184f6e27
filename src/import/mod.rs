//! Converts other editors' files into graphs.
//!
//! Converting writes nothing. [`Imported::write`] does, once the caller has dealt with [`Imported::conflicts`].

mod imported;
mod unity;

pub use imported::Imported;
pub use unity::{MAX_FILE_BYTES, MAX_NODES, MAX_PROPERTIES, MAX_SUBGRAPHS, is_unity_file, unity};
