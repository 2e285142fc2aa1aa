// The edge between a file, whose offsets count UTF-8 bytes, and the editor, whose positions count UTF-16 units.

/** A file's text as the editor holds it. */
export class EditorText {
  /** Set when every line ends in CRLF, which the editor then holds as LF. Any other CR stays a visible character. */
  readonly crlf: boolean;
  readonly doc: string;
  /** The position and the offset just after each character that takes more bytes than units. */
  private breaks: { positions: number[]; offsets: number[] } | undefined;

  constructor(readonly text: string) {
    this.crlf = text.includes("\r\n") && !/(?<!\r)\n/.test(text);
    this.doc = this.crlf ? text.replaceAll("\r\n", "\n") : text;
  }

  static fromDoc(doc: string, crlf: boolean): EditorText {
    return new EditorText(crlf ? doc.replaceAll("\n", "\r\n") : doc);
  }

  positionOf(offset: number): number {
    const { positions, offsets } = this.index();
    const at = lastAtMost(offsets, offset);
    const next = positions[at + 1] ?? this.doc.length;
    return Math.min(next, (positions[at] ?? 0) + offset - (offsets[at] ?? 0));
  }

  offsetOf(position: number): number {
    const { positions, offsets } = this.index();
    const at = lastAtMost(positions, position);
    return (offsets[at] ?? 0) + position - (positions[at] ?? 0);
  }

  private index(): { positions: number[]; offsets: number[] } {
    if (this.breaks) return this.breaks;
    const positions = [0];
    const offsets = [0];
    let surplus = 0;
    for (const { 0: wide, index } of this.doc.matchAll(this.crlf ? /[\n\P{ASCII}]/gu : /\P{ASCII}/gu)) {
      surplus += wide.charCodeAt(0) < 0x800 ? 1 : 2;
      positions.push(index + wide.length);
      offsets.push(index + wide.length + surplus);
    }
    return (this.breaks = { positions, offsets });
  }
}

function lastAtMost(sorted: number[], value: number): number {
  let [low, high] = [0, sorted.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? 0) <= value) low = middle;
    else high = middle;
  }
  return low;
}

/** The one replacement that turns `before` into `after` and keeps their common ends. */
export function difference(before: string, after: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(before.length, after.length);
  const fromEnd = (text: string, start: number, end: number) => text.slice(text.length - end, text.length - start);
  const head = agreeingLength(shorter, (start, end) => before.slice(start, end) === after.slice(start, end));
  const tail = agreeingLength(shorter - head, (start, end) => fromEnd(before, start, end) === fromEnd(after, start, end));
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}

/** Goes in ever smaller blocks, since comparing megabytes of output by the character would hold up typing. */
function agreeingLength(most: number, agree: (start: number, end: number) => boolean): number {
  let length = 0;
  for (const block of [4096, 64, 1]) {
    while (length + block <= most && agree(length, length + block)) length += block;
  }
  return length;
}
