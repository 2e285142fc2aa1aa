// All that the Rust crate imports from JavaScript; `src/bridge.rs` declares the other side.
export { Editor } from "./editor";
export { callEngine } from "./engine";
export { readChosenFiles, readDroppedFiles } from "./files";
