// Colours three languages that sit one inside the other: a pack's [[ ]], HCL, and a task's {{ }}.
//
// Each layer paints its characters and then blanks them, just as each is gone before the next one is read.

export interface Syntax {
  pack: boolean;
  hcl: boolean;
  /** The delimiters of a task's template, which in HCL is found inside strings. */
  delimiters?: [string, string];
}

export const TOKENS = [
  "",
  "comment",
  "string",
  "number",
  "keyword",
  "function",
  "variable",
  "field",
  "punctuation",
  "delimiter",
  "pack-delimiter",
  "interpolation",
] as const;

type Token = (typeof TOKENS)[number];
/** The first rule that matches at a position names the token there. */
type Rules = [Token, RegExp][];

const ACTION_RULES: Rules = [
  ["comment", /\/\*[^]*?(?:\*\/|$)/y],
  ["string", /\\"(?:[^"\n])*"|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'/y],
  ["keyword", /(?:if|else|end|range|with|define|template|block|break|continue)\b/y],
  ["number", /(?:true|false|nil)\b|\d[\w.]*/y],
  ["variable", /\$[\p{L}\d_]*/uy],
  ["field", /\.[\p{L}\d_]*/uy],
  ["function", /[\p{L}_][\p{L}\d_]*/uy],
  ["punctuation", /\S/y],
];

const HCL_RULES: Rules = [
  ["comment", /(?:#|\/\/).*|\/\*[^]*?(?:\*\/|$)/y],
  ["number", /(?:true|false|null)\b(?!-)|\d[\d.]*/y],
  ["keyword", /(?:for|in|if|else|endif|endfor)(?![\w-])|[\w-]+(?=(?:[ \t]+(?:"[^"\n]*"|[\w-]+))*[ \t]*\{)/y],
  ["function", /[\w-]+(?=\()/y],
  ["variable", /(?:var|local)\.[\w-]+/y],
  ["", /[\w-]+/y],
  ["punctuation", /\S/y],
];

/** Stands in for text of an outer layer. It is a space to the rules, and ends no line. */
const BLANK = "\t";
/** Interpolations nested deeper than this are left plain. */
const MAX_DEPTH = 16;

/** For each UTF-16 unit of the text, the index of its token in `TOKENS`. */
export function tokenize(text: string, { pack, hcl, delimiters }: Syntax): Uint8Array {
  const painter = new Painter(text.length, delimiters);
  const inner = pack ? painter.actions(text, 0, ["[[", "]]"], "pack-delimiter") : text;
  if (hcl) painter.hcl(inner, 0, 0);
  else if (delimiters) painter.actions(inner, 0, delimiters, "delimiter");
  return painter.tokens;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

class Painter {
  readonly tokens: Uint8Array;

  constructor(
    length: number,
    private readonly delimiters: [string, string] | undefined,
  ) {
    this.tokens = new Uint8Array(length);
  }

  /** Paints the actions of a text that starts at `base`, and returns it with them blanked. */
  actions(text: string, base: number, [left, right]: [string, string], delimiter: Token): string {
    let rest = "";
    for (let start = text.indexOf(left); start >= 0; start = text.indexOf(left, rest.length)) {
      let at = start + left.length + Number(text.startsWith("- ", start + left.length));
      this.paint(delimiter, base + start, base + at);
      while (at < text.length && !text.startsWith(right, at) && !text.startsWith(`-${right}`, at)) {
        at = this.token(ACTION_RULES, text, at, base);
      }
      const end = at < text.length ? text.indexOf(right, at) + right.length : at;
      this.paint(delimiter, base + at, base + end);
      rest += text.slice(rest.length, start) + BLANK.repeat(end - start);
    }
    return rest + text.slice(rest.length);
  }

  /** Paints HCL to the end of the text or, in an interpolation, to its closing brace. Returns where it stopped. */
  hcl(text: string, from: number, depth: number): number {
    let [at, braces] = [from, 0];
    while (at < text.length) {
      const character = text[at];
      const heredoc = character === "<" && matchAt(/<<-?([\w-]+)\r?\n/y, text, at);
      if (heredoc) {
        const body = at + heredoc[0].length;
        const close = matchAt(new RegExp(`^[ \\t]*${heredoc[1]}[ \\t]*$`, "gm"), text, body);
        const bodyEnd = close?.index ?? text.length;
        this.paint("keyword", at, body);
        this.literal(text.slice(0, bodyEnd), body, false, depth);
        at = bodyEnd + (close?.[0].length ?? 0);
        this.paint("keyword", bodyEnd, at);
      } else if (character === '"') {
        const end = Math.min(this.literal(text, at + 1, true, depth) + 1, text.length);
        this.paint("string", at, end);
        at = end;
      } else {
        braces += Number(character === "{") - Number(character === "}");
        if (depth > 0 && braces < 0) break;
        at = this.token(HCL_RULES, text, at, 0);
      }
    }
    return at;
  }

  /** Paints the interpolations and actions in a string's or heredoc's body, and returns where that ends. */
  private literal(text: string, from: number, quoted: boolean, depth: number): number {
    const notable = quoted ? /\$\$\{|%%\{|\\.|[$%]\{|["\n]|$/g : /\$\$\{|%%\{|[$%]\{|$/g;
    let body = "";
    for (;;) {
      const { 0: found = "", index = text.length } = matchAt(notable, text, from + body.length) ?? {};
      body += text.slice(from + body.length, index);
      if (found.length < 2) break;
      if (/^[$%]\{/.test(found) && depth < MAX_DEPTH) {
        const end = Math.min(this.hcl(text, index + 2, depth + 1) + 1, text.length);
        this.paint("interpolation", index, end);
        body += BLANK.repeat(end - index);
      } else {
        body += found;
      }
    }
    if (this.delimiters) this.actions(body, from, this.delimiters, "delimiter");
    return from + body.length;
  }

  private token(rules: Rules, text: string, at: number, base: number): number {
    if (text.charCodeAt(at) <= 32) return at + 1;
    for (const [token, pattern] of rules) {
      const length = matchAt(pattern, text, at)?.[0].length;
      if (length) {
        this.paint(token, base + at, base + at + length);
        return at + length;
      }
    }
    return at + 1;
  }

  /** What an outer layer has painted stays. */
  private paint(token: Token, from: number, to: number): void {
    const index = TOKENS.indexOf(token);
    for (let at = from; at < to; at++) this.tokens[at] ||= index;
  }
}
