//! Fogwire: a node-graph shader editor, and the compiler that turns its graphs into WGSL.
//!
//! ```
//! use fogwire::export::{Shader, ShaderOptions};
//!
//! let shader = Shader::from_file("graphs/vertical_fog.ron", &ShaderOptions::default())?;
//! assert!(shader.text.contains("@fragment"));
//! # Ok::<(), fogwire::base::Problems>(())
//! ```
//!
//! | Feature | Gives |
//! |---|---|
//! | None | [`export::Shader`]: a graph's WGSL, for a build script. |
//! | `gpu` | `export::files` for every target, `import::unity`, and the command line. |
//! | `editor`, the default | The window. |
//! | `internals` | The rest of the crate, for its own tests and benchmarks. It changes in any release. |

#![cfg_attr(not(feature = "internals"), warn(missing_docs))]
// Tests use parts that the program does not, and the editor uses parts that the compiler alone does not.
#![cfg_attr(not(feature = "internals"), allow(unused_imports))]
#![cfg_attr(not(any(feature = "internals", feature = "editor")), allow(dead_code))]

/// A `use` that is public only with the feature `internals`.
macro_rules! internal_use {
    ($($tree:tt)*) => {
        #[cfg(feature = "internals")]
        pub use $($tree)*;
        #[cfg(not(feature = "internals"))]
        pub(crate) use $($tree)*;
    };
}

pub mod base;
#[cfg(feature = "gpu")]
#[doc(hidden)]
pub mod cli;
pub mod export;
#[cfg(feature = "gpu")]
pub mod import;
pub mod project;
pub mod scene;

#[cfg(all(feature = "gpu", feature = "internals"))]
pub mod bake;
#[cfg(all(feature = "gpu", not(feature = "internals")))]
mod bake;
#[cfg(feature = "internals")]
pub mod codegen;
#[cfg(not(feature = "internals"))]
mod codegen;
#[cfg(feature = "internals")]
pub mod compile;
#[cfg(not(feature = "internals"))]
mod compile;
#[cfg(feature = "internals")]
pub mod document;
#[cfg(not(feature = "internals"))]
mod document;
#[cfg(feature = "internals")]
pub mod edit;
#[cfg(not(feature = "internals"))]
mod edit;
#[cfg(all(feature = "editor", feature = "internals"))]
pub mod editor;
#[cfg(all(feature = "editor", not(feature = "internals")))]
mod editor;
#[cfg(all(feature = "gpu", feature = "internals"))]
pub mod frame;
#[cfg(all(feature = "gpu", not(feature = "internals")))]
mod frame;
#[cfg(feature = "internals")]
pub mod library;
#[cfg(not(feature = "internals"))]
mod library;
#[cfg(all(feature = "gpu", feature = "internals"))]
pub mod render;
#[cfg(all(feature = "gpu", not(feature = "internals")))]
mod render;
#[cfg(all(feature = "gpu", feature = "internals"))]
pub mod task;
#[cfg(all(feature = "gpu", not(feature = "internals")))]
mod task;
#[cfg(feature = "gpu")]
mod watch;
#[cfg(feature = "internals")]
pub mod wgsl;
#[cfg(not(feature = "internals"))]
mod wgsl;
