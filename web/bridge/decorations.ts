// What the editor draws over its text: colours, traced ranges, actions that never ran and line ends.
import { type Extension, RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  ViewPlugin,
  type ViewUpdate,
  highlightWhitespace,
} from "@codemirror/view";

import { type Syntax, TOKENS, tokenize } from "./syntax";

/** Colouring starts from the top of the file, so it stops where that would slow typing down. */
const MAX_COLOURED = 300_000;
/** Read past the viewport, so that a token that crosses its edge is seen whole. */
const LOOKAHEAD = 2_000;

const TOKEN_MARKS = TOKENS.map((token) => Decoration.mark({ class: `token-${token}` }));
const TRACED = Decoration.mark({ class: "traced" });
const NEVER_RAN = Decoration.mark({ class: "never-ran" });
const LINE_END = Decoration.line({ class: "ends-in-newline" });

function inViewport(decorate: (view: EditorView, builder: RangeSetBuilder<Decoration>) => void): Extension {
  const build = (view: EditorView): DecorationSet => {
    const builder = new RangeSetBuilder<Decoration>();
    decorate(view, builder);
    return builder.finish();
  };
  return ViewPlugin.define(
    (view) => ({
      decorations: build(view),
      update(update: ViewUpdate): void {
        if (update.docChanged || update.viewportChanged) this.decorations = build(update.view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

export function colours(syntax: Syntax): Extension {
  if (!syntax.pack && !syntax.hcl && !syntax.delimiters) return [];
  return inViewport(({ state, viewport }, builder) => {
    if (viewport.from > MAX_COLOURED) return;
    const to = Math.min(viewport.to, MAX_COLOURED);
    const tokens = tokenize(state.sliceDoc(0, to + LOOKAHEAD), syntax);
    for (let start = viewport.from, end = start; start < to; start = end) {
      const token = tokens[start];
      while (end < to && tokens[end] === token) end++;
      const mark = token && TOKEN_MARKS[token];
      if (mark) builder.add(start, end, mark);
    }
  });
}

export const whitespace: Extension = [
  highlightWhitespace(),
  inViewport(({ state, viewportLineBlocks }, builder) => {
    for (const { from, to } of viewportLineBlocks) {
      if (to < state.doc.length) builder.add(from, from, LINE_END);
    }
  }),
];

function marked(mark: Decoration, ranges: { from: number; to: number }[]): DecorationSet {
  const filled = ranges.filter(({ from, to }) => from < to);
  return Decoration.set(
    filled.map(({ from, to }) => mark.range(from, to)),
    true,
  );
}

export const setTraced = StateEffect.define<{ from: number; to: number }[]>();

export const traced = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const ranges = transaction.effects.find((effect) => effect.is(setTraced))?.value;
    if (!ranges) return transaction.docChanged ? Decoration.none : marks;
    return marked(TRACED, ranges);
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});

export const setNeverRan = StateEffect.define<{ from: number; to: number }[]>();

/** The marks move with the text until the engine has caught up, so that they do not flicker. */
export const neverRan = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes }) {
    const ranges = effects.find((effect) => effect.is(setNeverRan))?.value;
    return ranges ? marked(NEVER_RAN, ranges) : marks.map(changes);
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});
