//! What recorded cases cannot show: the examples, the host, the limits and properties of the codecs.

mod codecs;
mod examples;
mod extremes;
mod host;
mod limits;
mod prices;
mod support;
