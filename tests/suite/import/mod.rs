//! The Unity importer, on small files that the tests write.

mod damage;
mod effects;
mod files;
mod fixture;
mod materials;
mod nodes;
mod sheet;
