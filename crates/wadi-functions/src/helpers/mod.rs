//! consul-template's own functions that read no store.

mod collections;
mod encoding;
mod math;
mod network;
mod scratch;
mod sockaddr;
mod text;

pub use collections::explode_into;

use crate::Group;

pub static GROUPS: &[Group] = &[
    Group { title: "Text", functions: text::FUNCTIONS },
    Group { title: "Parsing and encoding", functions: encoding::FUNCTIONS },
    Group { title: "Lists and maps", functions: collections::FUNCTIONS },
    Group { title: "Lists and maps", functions: scratch::FUNCTIONS },
    Group { title: "Arithmetic", functions: math::FUNCTIONS },
    Group { title: "The host", functions: sockaddr::FUNCTIONS },
];
