// What makes the editor comfortable: key bindings, search, hover and completion.
import { acceptCompletion } from "@codemirror/autocomplete";
import { indentLess, indentMore, insertNewlineKeepIndent, standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { type EditorView, type KeyBinding, activateHover, closeHoverTooltips, keymap } from "@codemirror/view";

import { type EditedFile, assists } from "./assists";

// Tab moves the focus, as everywhere else on the page, unless it accepts a completion.
const KEYS: KeyBinding[] = [
  { key: "Enter", run: insertNewlineKeepIndent },
  { key: "Tab", run: acceptCompletion },
  { key: "Mod-]", run: indentMore },
  { key: "Mod-[", run: indentLess },
  { key: "Mod-i", run: hoverAtCursor, preventDefault: true },
  { key: "Escape", run: closeHover },
  ...standardKeymap,
  ...searchKeymap,
];

function hoverAtCursor(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1);
  return true;
}

function closeHover(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  return false;
}

export function aids(edited: () => EditedFile | undefined): Extension {
  return [search({ top: true }), assists(edited), keymap.of(KEYS)];
}
