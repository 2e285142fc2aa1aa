// All that the Rust crate imports from JavaScript; `src/bridge.rs` declares the other side.
export { Draft, deleteDrafts, draftToResume, listDrafts } from "./drafts";
export { Editor } from "./editor";
export { callEngine } from "./engine";
export { readChosenFiles, readDroppedFiles, saveFile } from "./files";
export { joinHost } from "./host";
export { recall, remember } from "./memory";
export { loadTransfer } from "./modules";
export { prepareOffline } from "./offline";
export { hostNotices, keepCurrentInView } from "./view";
