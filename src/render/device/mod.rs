//! The adapter: its device and targets, submitting to it, and how long its work takes.

pub mod adapters;
pub mod bands;
pub mod gpu;
pub mod mesa;
pub mod pacing;
pub mod readback;
pub mod submitter;
pub mod targets;
pub mod timer;
