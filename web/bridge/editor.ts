// CodeMirror behind an interface of whole texts and byte offsets. It keeps no history: undo belongs to the page.
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment, EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView, type ViewUpdate, highlightSpecialChars, lineNumbers } from "@codemirror/view";

import { colours, neverRan, setNeverRan, setTraced, traced, whitespace } from "./decorations";
import { prose } from "./dom";
import { whenAidsArrive } from "./late-aids";
import { EditorText, difference } from "./offsets";
import "./styles";
import type { Syntax } from "./syntax";

interface Settings {
  label: string;
  syntax: Syntax;
  read_only: boolean;
  whitespace: boolean;
}

interface ByteRange {
  start: number;
  end: number;
}

interface Problem {
  span: ByteRange;
  severity: "error" | "warning" | "hint";
  title: string;
}

/** Marks a change that came from the page, and so is not reported back to it. */
const fromPage = Annotation.define<boolean>();

export class Editor {
  private readonly view: EditorView;
  private readonly settings = new Compartment();
  private readonly stopWaiting: () => void;
  private text = new EditorText("");
  private crlf = false;
  private edited: { scenario: string; file: string } | undefined;
  private pointed: number | undefined;

  /** `onPoint` gets the offset under the mouse or the cursor, or `undefined` when there is none any more. */
  constructor(
    parent: HTMLElement,
    private readonly onChange: (text: string) => void,
    private readonly onPoint: (offset: number | undefined) => void,
  ) {
    this.view = new EditorView({ parent, extensions: this.extensions() });
    this.stopWaiting = whenAidsArrive(
      ({ aids }) => {
        const edited = () => this.edited && { ...this.edited, text: this.text };
        this.view.dispatch({ effects: StateEffect.appendConfig.of(aids(edited)) });
        parent.dataset.aided = "";
      },
      (notice) => this.edited && parent.prepend(notice),
    );
  }

  configure({ label, syntax, read_only, whitespace: showWhitespace }: Settings): void {
    const extensions = [
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorState.readOnly.of(read_only),
      colours(syntax),
      showWhitespace ? whitespace : [],
    ];
    this.view.dispatch({ effects: this.settings.reconfigure(extensions) });
  }

  setText(text: string): void {
    if (text !== this.text.text) this.text = new EditorText(text);
    const { doc, crlf } = this.text;
    this.crlf = crlf;
    const shown = this.view.state.doc.toString();
    if (shown === doc) return;
    const changes = difference(shown, doc);
    // After an undo, the cursor goes to what changed.
    const follow = this.view.hasFocus && !this.view.state.readOnly;
    const selection = follow ? { anchor: changes.from + changes.insert.length } : undefined;
    this.view.dispatch({ changes, selection, scrollIntoView: follow, annotations: fromPage.of(true) });
  }

  /** Turns on hover and completion. */
  setEditedFile(scenario: string, file: string): void {
    this.edited = { scenario, file };
  }

  setProblems(problems: Problem[]): void {
    const diagnostics = problems.map(
      (problem): Diagnostic => ({
        ...this.range(problem.span),
        severity: problem.severity,
        message: problem.title,
        renderMessage: () => prose(problem.title),
      }),
    );
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  setNeverRan(spans: ByteRange[]): void {
    this.view.dispatch({ effects: setNeverRan.of(spans.map((span) => this.range(span))) });
  }

  setTraced(spans: ByteRange[]): void {
    this.view.dispatch({ effects: setTraced.of(spans.map((span) => this.range(span))) });
  }

  /** Scrolls to an offset without taking the focus. */
  show(offset: number): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(this.text.positionOf(offset)) });
  }

  select(start: number, end: number): void {
    const { from, to } = this.range({ start, end });
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.view.focus();
  }

  destroy(): void {
    this.stopWaiting();
    this.view.destroy();
  }

  private range({ start, end }: ByteRange): { from: number; to: number } {
    return { from: this.text.positionOf(start), to: this.text.positionOf(end) };
  }

  private extensions(): Extension {
    return [
      this.settings.of([]),
      // Without this, CodeMirror would turn every line end into LF.
      EditorState.lineSeparator.of("\n"),
      EditorView.clipboardInputFilter.of((pasted, state) => this.filterPaste(pasted, state)),
      EditorView.lineWrapping,
      lineNumbers(),
      highlightSpecialChars(),
      traced,
      neverRan,
      EditorView.updateListener.of((update) => this.report(update)),
      EditorView.domEventHandlers({
        mousemove: (event, view) => this.point(positionUnder(event, view)),
        mouseleave: () => this.point(undefined),
        blur: () => this.point(undefined),
        beforeinput: typeOverSelection,
        // Dropped files are the page's to open.
        drop: (event) => Boolean(event.dataTransfer?.files.length),
      }),
    ];
  }

  /** Text that replaces the whole file brings its own line ends. Any other takes those of the file. */
  private filterPaste(pasted: string, { selection, doc }: EditorState): string {
    if (selection.main.to - selection.main.from < doc.length) return pasted.replaceAll("\r\n", "\n");
    const whole = new EditorText(pasted);
    this.crlf = whole.crlf;
    return whole.doc;
  }

  private report(update: ViewUpdate): void {
    if (update.transactions.some((transaction) => transaction.annotation(fromPage))) return;
    if (update.docChanged) {
      this.text = EditorText.fromDoc(update.state.doc.toString(), this.crlf);
      this.point(undefined);
      this.onChange(this.text.text);
    } else if (update.selectionSet) {
      this.point(update.state.selection.main.head);
    }
  }

  private point(position: number | undefined): void {
    if (position === this.pointed) return;
    this.pointed = position;
    this.onPoint(position === undefined ? undefined : this.text.offsetOf(position));
  }
}

/** Left to the browser, the new text would get the old one's colour in a style attribute, which the policy forbids. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || !data || view.state.selection.main.empty || view.state.readOnly) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

/** The position of the character under the mouse, where there is one. */
function positionUnder({ clientX: x, clientY: y }: MouseEvent, view: EditorView): number | undefined {
  const nearest = view.posAtCoords({ x, y }, false);
  return [nearest, nearest - 1].find((position) => {
    const box = position >= 0 && view.coordsForChar(position);
    return box && x >= box.left && x <= box.right && y >= box.top - 3 && y <= box.bottom + 3;
  });
}
