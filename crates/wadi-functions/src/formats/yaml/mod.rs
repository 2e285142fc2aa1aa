//! YAML 1.1 as go-yaml v2 reads and writes it.

mod emit;
mod events;
mod read;
mod scalar;
mod write;

pub use emit::{Emitter, Scalar, Style};
pub use events::Events;
pub use read::{check, parse};
pub use write::write;
