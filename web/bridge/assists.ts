// Hover and completion, which the editor asks of the engine directly.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  autocompletion,
  insertCompletionText,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { type EditorView, type Tooltip, hoverTooltip } from "@codemirror/view";

import { element, prose } from "./dom";
import { callEngine } from "./engine";
import type { EditorText } from "./offsets";

/** The file in the editor, and the JSON of the scenario that it belongs to. */
export interface EditedFile {
  scenario: string;
  file: string;
  text: EditorText;
}

interface Hover {
  place: { start: number; end: number };
  function?: { name: string; signature: string; help: string } | null;
  stages: { expression: string; go_type: string; value: string }[];
}

interface Completions {
  start: number;
  end: number;
  choices: { text: string; kind: string; detail: string; help: string }[];
}

export function assists(edited: () => EditedFile | undefined): Extension {
  return [
    hoverTooltip((_view, position) => hover(edited(), position), { hoverTime: 250, hideOnChange: true }),
    autocompletion({ override: [(context) => complete(edited(), context)], icons: false }),
  ];
}

async function ask<T>(method: string, { scenario, file, text }: EditedFile, position: number): Promise<T | undefined> {
  // A failure needs no notice here: the render of the same scenario reports it.
  const answer = callEngine(method, method, [scenario, file, text.offsetOf(position)]).catch(() => undefined);
  return (await answer) as T | undefined;
}

async function hover(edited: EditedFile | undefined, position: number): Promise<Tooltip | null> {
  const found = edited && (await ask<Hover>("hover", edited, position));
  if (!edited || !found) return null;
  const [pos, end] = [edited.text.positionOf(found.place.start), edited.text.positionOf(found.place.end)];
  return { pos, end, create: () => ({ dom: describe(found) }) };
}

function describe({ function: called, stages }: Hover): HTMLElement {
  const rows = stages.map(({ expression, go_type, value }) =>
    element("tr", "", element("td", "", expression), element("td", "type", go_type), element("td", "", value)),
  );
  const tip = element("div", "hover");
  tip.role = "tooltip";
  if (called) tip.append(element("code", "signature", called.signature), prose(called.help));
  if (rows.length > 0) tip.append(element("table", "samples", ...rows));
  return tip;
}

async function complete(edited: EditedFile | undefined, context: CompletionContext): Promise<CompletionResult | null> {
  // Unasked, the list opens only where a name is being typed, so that Enter after a space still ends the line.
  if (!context.explicit && !context.matchBefore(/[\p{L}\d_.$/]|[ (]\\?"/u)) return null;
  const found = edited && (await ask<Completions>("complete", edited, context.pos));
  if (!edited || !found?.choices.length) return null;
  // The choices are matched against what stands before the cursor, but one that is taken replaces the whole word.
  const rest = Math.max(0, edited.text.positionOf(found.end) - context.pos);
  const apply = (view: EditorView, choice: Completion, from: number, to: number): void => {
    const replacement = insertCompletionText(view.state, choice.label, from, Math.min(to + rest, view.state.doc.length));
    view.dispatch({ ...replacement, annotations: pickedCompletion.of(choice) });
  };
  const options = found.choices.map(({ text, kind, detail, help }) => ({
    label: text,
    type: kind,
    detail,
    apply,
    info: help ? () => prose(help) : undefined,
  }));
  return { from: edited.text.positionOf(found.start), options };
}
